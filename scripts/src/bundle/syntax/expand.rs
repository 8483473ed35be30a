//! Expands one call of a `macro_rules!`, without hygiene.

use super::matcher::{self, Binding, Bindings, Repetition};
use super::{Token, macros, shapes};

/// The number of tokens that may still be written. A call that needs more is not expanded.
pub struct ExpansionBudget(usize);

impl Default for ExpansionBudget {
    fn default() -> Self {
        ExpansionBudget(50_000)
    }
}

impl ExpansionBudget {
    /// Returns `None` if too little is left.
    fn spend(&mut self, tokens: usize) -> Option<()> {
        self.0 = self.0.checked_sub(tokens)?;
        Some(())
    }
}

/// Fills in the first arm that matches `arguments`. It does not expand the calls in the result.
///
/// `$crate` becomes `crate`. Matched fragments stay opaque until [`matcher::flatten`] opens them.
pub fn once(
    arms: &[Token],
    arguments: &[Token],
    budget: &mut ExpansionBudget,
) -> Option<Vec<Token>> {
    for arm in macros::arms(arms) {
        if let Some(bindings) = matcher::bind(&arm.matcher.inner, arguments) {
            let mut transcriber = Transcriber { bindings, iterations: Vec::new(), budget };
            let mut expansion = Vec::new();
            transcriber.write(&arm.template.inner, &mut expansion)?;
            return Some(expansion);
        }
    }
    None
}

/// Writes out the right side of an arm. Its methods return `None` if that cannot be done.
struct Transcriber<'a> {
    bindings: Bindings<'a>,
    /// The current iteration of each repetition that is being written, from the outermost.
    iterations: Vec<usize>,
    budget: &'a mut ExpansionBudget,
}

impl Transcriber<'_> {
    fn write(&mut self, mut template: &[Token], output: &mut Vec<Token>) -> Option<()> {
        while let Some((token, rest)) = template.split_first() {
            self.budget.spend(1)?;
            if let Some(repetition) = Repetition::at(template) {
                self.write_repetition(&repetition, output)?;
                template = &template[repetition.len..];
            } else if let [name, after @ ..] = rest
                && name.is_ident()
                && token.is("$")
            {
                self.write_variable(name, output)?;
                template = after;
            } else {
                let mut copy = Token::new(token.kind, token.text).with_trivia(token.place.trivia);
                self.write(&token.inner, &mut copy.inner)?;
                output.push(copy);
                template = rest;
            }
        }
        Some(())
    }

    fn write_repetition(&mut self, repetition: &Repetition, output: &mut Vec<Token>) -> Option<()> {
        for iteration in 0..self.iteration_count(repetition.body)? {
            if iteration > 0 {
                output.extend_from_slice(repetition.separator);
            }
            self.iterations.push(iteration);
            self.write(repetition.body, output)?;
            self.iterations.pop();
        }
        Some(())
    }

    fn write_variable(&mut self, name: &Token, output: &mut Vec<Token>) -> Option<()> {
        match current_binding(name, &self.bindings, &self.iterations) {
            Some(Binding::One(tokens)) => {
                self.budget.spend(count_deep(tokens))?;
                output.extend_from_slice(tokens);
            }
            None if name.is("crate") => output.push(name.clone()),
            _ => return None,
        }
        Some(())
    }

    /// A repetition is written as often as the first repeated variable in its body has matched.
    fn iteration_count(&self, body: &[Token]) -> Option<usize> {
        for (index, token) in body.iter().enumerate() {
            if shapes::ends_with_dollar(&body[..index])
                && let Some(Binding::Many(matches)) =
                    current_binding(token, &self.bindings, &self.iterations)
            {
                return Some(matches.len());
            }
            if let Some(count) = self.iteration_count(&token.inner) {
                return Some(count);
            }
        }
        None
    }
}

/// Returns what the variable stands for in these iterations of the enclosing repetitions.
fn current_binding<'a>(
    name: &Token,
    bindings: &'a Bindings,
    iterations: &[usize],
) -> Option<&'a Binding> {
    let mut binding = bindings.get(name.text)?;
    for &iteration in iterations {
        if let Binding::Many(matches) = binding {
            binding = matches.get(iteration)?;
        }
    }
    Some(binding)
}

fn count_deep(tokens: &[Token]) -> usize {
    tokens.iter().map(|token| 1 + count_deep(&token.inner)).sum()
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
            once(&arms, &parse_code("pub y1 [a, b,] y2 []"), &mut ExpansionBudget(1000)).unwrap(),
        );
        assert_same_code(&expanded, "pub mod y1 { mod a; mod b; } mod y2 {}");
    }
}
