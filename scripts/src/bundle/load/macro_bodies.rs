//! Resolves what a macro's body says about its surroundings.
//!
//! `cfg(feature)`, `env!`, `include!` and `crate::` in a body refer to the crate and the file that
//! *call* the macro. A bundle has one copy of the body, so all its callers must agree.

use super::{Crates, Loader, Scope, cfg};
use crate::bundle::graph::{CrateId, Environment, Graph};
use crate::bundle::macros::{self, Definitions};
use crate::bundle::sources::Sources;
use crate::bundle::syntax::attributes::Attribute;
use crate::bundle::syntax::print::{Style, to_text};
use crate::bundle::syntax::walk::{self, Edit, Region};
use crate::bundle::syntax::{
    FileId, Kind, Origin, Token, code, ends, is_std_macro, mentions, refusal, starts,
};
use anyhow::Result;
use std::collections::{BTreeMap, HashMap, HashSet};

/// Followed by a [`CrateId`], this stands for `crate` in a macro that another crate calls.
pub const CALLER_PREFIX: &str = "__pskit_crate_";

const CONTEXT_WORDS: &[&str] =
    &["cfg", "cfg_attr", "crate", "env", "option_env", "include", "include_str", "include_bytes"];

/// One call of a macro for each crate and file that has any.
type CallSites = BTreeMap<(CrateId, FileId), Origin>;

pub fn resolve(
    crates: &mut Crates,
    graph: &Graph,
    environment: &Environment,
    sources: &mut Sources,
) -> Result<()> {
    let definitions = Definitions::collect(crates);
    let mut calls: HashMap<String, CallSites> = HashMap::new();
    let mut defined_in = HashSet::new();
    let (mut passes_predicates, mut matches_docs) = (false, false);
    for (&id, body) in crates.iter() {
        walk::each(&body.inner, Region::Code, &mut |before, rest, region| {
            if let (Region::Code | Region::Call, Some(name), Some(origin)) =
                (region, walk::macro_call(rest), rest[0].place.origin)
            {
                calls
                    .entry(name.to_owned())
                    .or_default()
                    .entry((id, origin.file))
                    .or_insert(origin);
            }
            if let (Some((name, _)), Some(origin)) =
                (macros::definition(rest), rest[0].place.origin)
            {
                defined_in.insert((name.to_owned(), origin.file));
            }
            passes_predicates |= builds_predicate(before, &rest[0]);
            matches_docs |= region == Region::Matcher && rest[0].is("doc");
        });
    }
    for (&id, body) in crates.iter_mut() {
        if passes_predicates {
            pin_feature_arguments(&mut body.inner, Region::Code, graph, id);
        }
        if id != CrateId::PROGRAM {
            walk::rewrite_deep(&mut body.inner, Region::Code, &mut |_, rest, region| {
                let found = Attribute::at(rest)?;
                let embeds_file = found.is("doc") && mentions(found.content, &["include_str"]);
                (((rest[0].kind == Kind::Doc && !matches_docs) || embeds_file)
                    && region.is_compiled())
                .then(|| Edit::remove(found.len))?
            });
        }
        let mut result = Ok(());
        macros::each_definition(&mut body.inner, &mut |name, arms, exported| {
            let Some(home) = arms.place.origin else { return };
            if result.is_err() || !mentions(&arms.inner, CONTEXT_WORDS) {
                return;
            }
            let entries = definitions.leading_to([name]);
            let mut sites: CallSites = entries
                .iter()
                .filter_map(|name| calls.get(*name))
                .flatten()
                .map(|(key, at)| (*key, *at))
                .collect();
            sites.retain(|&(caller, file), _| {
                let has_namesake =
                    !exported && file != home.file && defined_in.contains(&(name.to_owned(), file));
                !has_namesake && (caller == id || (exported && graph.closure(caller).contains(&id)))
            });
            if sites.is_empty() {
                sites.insert((id, home.file), home);
            }
            let versions = sites.iter().map(|(&(caller, _), &site)| {
                let mut loader = Loader::new(graph, caller, environment, sources);
                as_called_from(&mut loader, site, &arms.inner, (caller != id).then_some(caller))
            });
            result = versions
                .collect::<Result<Vec<_>>>()
                .map(|versions| arms.inner = agreed(versions, name));
        });
        result?;
    }
    Ok(())
}

/// Whether `token` makes a `cfg` predicate out of tokens that do not look like one where they stand.
pub fn builds_predicate(before: &[Token], token: &Token) -> bool {
    let is_predicate =
        ends(before, &["cfg"]) || ends(before, &["cfg_attr"]) || ends(before, &["cfg", "!"]);
    token.is("cfg_select") || (is_predicate && mentions(&token.inner, &["$"]))
}

fn as_called_from(
    loader: &mut Loader,
    site: Origin,
    arms: &[Token],
    foreign: Option<CrateId>,
) -> Result<Vec<Token>> {
    let region = Region::Arms { exported: true };
    let mut arms = arms.to_vec();
    let scope = Scope {
        region,
        call_site: Some(site),
        is_certain: false,
        holds_items: false,
        ..Scope::of_crate("")
    };
    loader.expand(&mut arms, &scope)?;
    if let Some(CrateId(caller)) = foreign {
        walk::rewrite_deep(&mut arms, region, &mut |before, rest, region| {
            let is_root =
                region.is_compiled() && starts(rest, &["crate", "::"]) && !ends(before, &["$"]);
            is_root.then(|| Edit::new(1, code(&format!("{CALLER_PREFIX}{caller}"))))?
        });
    }
    Ok(arms)
}

fn agreed(mut versions: Vec<Vec<Token>>, name: &str) -> Vec<Token> {
    versions.dedup_by_key(|arms| to_text(arms, Style::Compact));
    if versions.len() == 1 {
        return versions.remove(0);
    }
    let cause = format!(
        "`{name}!` means different things to its callers, because it uses `cfg(feature)`, `crate::`, \
         `env!` or `include!`; move that part into a function or a constant, or write `$crate::`"
    );
    [code("($($any:tt)*) =>"), vec![Token::group("{", refusal(&cause))]].concat()
}

/// Pins `feature = ".."` where it is handed to a macro that puts it into a `cfg`.
fn pin_feature_arguments(tokens: &mut [Token], region: Region, graph: &Graph, id: CrateId) {
    walk::each_group(tokens, region, |before, group, inside| {
        let is_std = walk::called_macro(before).is_some_and(is_std_macro);
        if !is_std && matches!(inside, Region::Call | Region::Template { exported: false }) {
            walk::rewrite(&mut group.inner, |before, rest| {
                let is_binding =
                    ends(before, &["let"]) || ends(before, &["mut"]) || ends(before, &["$"]);
                (starts(rest, &["feature", "="]) && !is_binding)
                    .then(|| cfg::pin(rest.get(..3)?, &graph[id]))?
            });
        }
        pin_feature_arguments(&mut group.inner, inside, graph, id);
    });
}
