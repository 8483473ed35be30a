//! Replaces `mod name;` by the module's file, found by rustc's rules.

use super::{Loader, Scope};
use crate::bundle::syntax::attributes::{self, Attribute};
use crate::bundle::syntax::edit::{Edit, rewrite, try_rewrite};
use crate::bundle::syntax::print::{ONE_LINE, to_text};
use crate::bundle::syntax::{Placement, Token, arguments, parse_code, refusal_item};
use anyhow::{Context, Result, bail};
use std::path::PathBuf;

/// A `path` attribute, with the predicate of its `cfg_attr` if the judge must decide that.
struct PathAttribute {
    condition: Option<String>,
    path: String,
}

impl PathAttribute {
    fn read(attribute: Attribute) -> Option<Self> {
        if attribute.is("path") {
            return Some(PathAttribute { condition: None, path: attribute.value()? });
        }
        let mut parts = attribute.is("cfg_attr").then(|| arguments(attribute.list()))?;
        let condition = Some(to_text(parts.next()?, ONE_LINE));
        let path = parts.find(|part| part[0].is("path"))?.get(2)?.string_value()?;
        Some(PathAttribute { condition, path })
    }
}

impl Loader<'_> {
    pub(super) fn inline_modules(&mut self, tokens: &mut Vec<Token>, scope: &Scope) -> Result<()> {
        try_rewrite(tokens, |before, rest| {
            let head = attributes::may_start_item(before, rest)
                .then(|| attributes::past_visibility(rest))?;
            let [keyword, name, end, ..] = head else { return None };
            let name = (keyword.is("mod") && end.is(";")).then(|| name.name())??;
            let take = rest.len() - head.len() + 3;
            Some(
                self.module_variants(&rest[..take], name, scope)
                    .map(|with| Edit { len: take, replacement: with }),
            )
        })
    }

    /// One copy of the module for each file that the judge's platform might choose.
    fn module_variants(
        &mut self,
        declaration: &[Token],
        name: &str,
        scope: &Scope,
    ) -> Result<Vec<Token>> {
        let Some((semicolon, head)) = declaration.split_last() else { return Ok(Vec::new()) };
        let paths: Vec<_> = attributes::leading(head).filter_map(PathAttribute::read).collect();
        let is_certain = scope.is_certain
            && !attributes::has_leading(head, "cfg")
            && paths.iter().all(|path| path.condition.is_none());
        let scope = &Scope { is_certain, ..scope.clone() };
        let mut head = head.to_vec();
        rewrite(&mut head, |_, rest| {
            Some(Edit::remove(Attribute::at(rest).filter(|found| found.is("path"))?.len))
        });
        let (mut variants, mut ruled_out) = (Vec::new(), Vec::new());
        for path in paths.iter().map(Some).chain([None]) {
            let condition = path.and_then(|path| path.condition.as_ref());
            let tests: Vec<_> = ruled_out.iter().chain(condition).map(String::as_str).collect();
            if !tests.is_empty() {
                variants.extend(parse_code(&format!(" #[cfg(all({}))]", tests.join(", "))));
                // The copies must not each repeat the comments and line breaks in front.
                head[0].place = Placement { trivia: " ".to_owned(), origin: None };
            }
            let mut body =
                self.module_body(name, path.map(|path| path.path.as_str()), semicolon, scope)?;
            body.place = semicolon.clone().with_trivia(" ").place;
            variants.extend(head.iter().cloned().chain([body]));
            let Some(condition) = condition else { break };
            ruled_out.push(format!("not({condition})"));
        }
        Ok(variants)
    }

    fn module_body(
        &mut self,
        name: &str,
        path: Option<&str>,
        at: &Token,
        scope: &Scope,
    ) -> Result<Token> {
        let place = self.sources.describe(at.place.origin);
        let dir = scope.children_dir();
        let candidates = match path {
            Some(path) => vec![scope.dir.join(path)],
            None => vec![dir.join(format!("{name}.rs")), dir.join(name).join("mod.rs")],
        };
        candidates.iter().for_each(|file| self.sources.look_for(file));
        let existing: Vec<&PathBuf> = candidates.iter().filter(|file| file.is_file()).collect();
        let [file] = existing[..] else {
            let shown: Vec<_> =
                candidates.iter().map(|file| self.sources.shown(file, self.owner)).collect();
            let cause = match existing.len() {
                0 => format!("module `{name}` has no file: expected {}", shown.join(" or ")),
                _ => format!("module `{name}` has two files: {}", shown.join(" and ")),
            };
            if scope.is_certain {
                bail!("{place}: {cause}");
            }
            return Ok(Token::group("{", refusal_item(&cause)));
        };
        let mut inside =
            scope.for_file(file).with_context(|| format!("{place}: module `{name}`"))?;
        inside.enter_module(name);
        inside.stem = (path.is_none() && *file == candidates[0]).then(|| name.to_owned());
        let mut body = self.sources.read(file, self.owner)?;
        self.expand(&mut body.inner, &inside)?;
        body.inner.iter_mut().take(1).for_each(|first| first.place.trivia.insert(0, '\n'));
        Ok(body)
    }
}
