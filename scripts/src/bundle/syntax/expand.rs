//! Expands one call of a `macro_rules!`, without hygiene.

use super::matcher::{self, Binding, Bindings, Repetition};
use super::{Kind, Token};

/// How many tokens may still be written. Past that, a call counts as not understood.
pub struct Budget(usize);

impl Default for Budget {
    fn default() -> Self {
        Budget(50_000)
    }
}

impl Budget {
    fn spend(&mut self, tokens: usize) -> Option<()> {
        self.0.checked_sub(tokens).map(|left| self.0 = left)
    }
}

/// The first arm that fits, filled in, with `$crate` as `crate`. Fragments stay sealed until
/// [`matcher::flatten`].
pub fn once(arms: &[Token], arguments: &[Token], budget: &mut Budget) -> Option<Vec<Token>> {
    let (bindings, template) = arms
        .split(|token| token.is(";"))
        .find_map(|arm| Some((matcher::bind(&arm.first()?.inner, arguments)?, arm.last()?)))?;
    let mut made = Vec::new();
    transcribe(&template.inner, &bindings, &mut Vec::new(), &mut made, budget)?;
    Some(made)
}

/// `turns` counts, for each repetition that we are in, how often it has been written.
fn transcribe(
    mut template: &[Token],
    bindings: &Bindings,
    turns: &mut Vec<usize>,
    out: &mut Vec<Token>,
    budget: &mut Budget,
) -> Option<()> {
    while let Some((token, rest)) = template.split_first() {
        budget.spend(1)?;
        let variable = rest.first().filter(|_| token.is("$"));
        if let Some(repetition) = Repetition::at(template) {
            for turn in 0..times(repetition.body, bindings, turns)? {
                out.extend_from_slice(if turn > 0 { repetition.separator } else { &[] });
                turns.push(turn);
                transcribe(repetition.body, bindings, turns, out, budget)?;
                turns.pop();
            }
            template = &template[repetition.len..];
        } else if let Some(name) = variable.filter(|name| name.kind == Kind::Ident) {
            match lookup(name, bindings, turns) {
                Some(Binding::One(tokens)) => {
                    budget.spend(size(tokens))?;
                    out.extend_from_slice(tokens);
                }
                None if name.is("crate") => out.push(name.clone()),
                _ => return None,
            }
            template = &rest[1..];
        } else {
            let mut copy = Token::new(token.kind, &token.text).with_trivia(&token.place.trivia);
            transcribe(&token.inner, bindings, turns, &mut copy.inner, budget)?;
            out.push(copy);
            template = rest;
        }
    }
    Some(())
}

fn size(tokens: &[Token]) -> usize {
    tokens.iter().map(|token| 1 + size(&token.inner)).sum()
}

fn lookup<'a>(name: &Token, bindings: &'a Bindings, turns: &[usize]) -> Option<&'a Binding> {
    turns.iter().try_fold(bindings.get(name.text.as_str())?, |binding, &turn| match binding {
        Binding::Many(each) => each.get(turn),
        Binding::One(_) => Some(binding),
    })
}

/// How often a repetition is written: as often as any variable in it repeats.
fn times(body: &[Token], bindings: &Bindings, turns: &[usize]) -> Option<usize> {
    body.iter().enumerate().find_map(|(index, token)| {
        let is_variable = index > 0 && body[index - 1].is("$");
        match lookup(token, bindings, turns).filter(|_| is_variable) {
            Some(Binding::Many(each)) => Some(each.len()),
            _ => times(&token.inner, bindings, turns),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::syntax::{assert_same_code, parse_code};

    #[test]
    fn the_first_matching_arm_is_filled_in() {
        let arms = parse_code(
            "(none) => {};
            ($($v:vis $year:ident [$($day:tt),* $(,)?])+) => { $($v mod $year { $(mod $day;)* })+ }",
        );
        let expanded = matcher::flatten(
            once(&arms, &parse_code("pub y1 [a, b,] y2 []"), &mut Budget(1000)).unwrap(),
        );
        assert_same_code(&expanded, "pub mod y1 { mod a; mod b; } mod y2 {}");
    }
}
