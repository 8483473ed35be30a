//! Resolves what a macro's body says about its surroundings.
//!
//! `cfg(feature)`, `env!`, `include!` and `crate::` in a body refer to the crate and the file that
//! *call* the macro. So the body is loaded once for each of those, and [`picker`] joins the results.

use super::picker::{self, Version};
use super::{Context, Loader, Scope};
use crate::bundle::crates::Crates;
use crate::bundle::graph::Graph;
use crate::bundle::macro_graph::{CallSite, MacroGraph};
use crate::bundle::sources::Sources;
use crate::bundle::syntax::edit::{self, Edit};
use crate::bundle::syntax::{Region, Token, mentions};
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};

const CONTEXT_WORDS: &[&str] =
    &["cfg", "cfg_attr", "crate", "env", "option_env", "include", "include_str", "include_bytes"];

pub fn resolve(
    crates: &mut Crates,
    macros: &MacroGraph,
    context: &Context,
    sources: &mut Sources,
) -> Result<()> {
    let mut pickers = BTreeSet::new();
    for (owner, body) in crates.iter_mut() {
        each_definition(&mut body.inner, &mut |name, arms, is_exported| {
            let Some(origin) = arms.place.origin.filter(|_| mentions(&arms.inner, CONTEXT_WORDS))
            else {
                return Ok(());
            };
            let sites =
                callers(name, CallSite { owner, origin }, is_exported, macros, context.graph)
                    .into_iter();
            let versions = sites.map(|site| as_called_from(site, &arms.inner, context, sources));
            arms.inner = picker::join(versions.collect::<Result<_>>()?, name, &mut pickers);
            Ok(())
        })?;
    }
    for (id, body) in crates.iter_mut().filter(|(id, _)| pickers.contains(id)) {
        picker::define(&mut body.inner, id);
    }
    Ok(())
}

/// Calls `visit` with the name, the arms and whether it is exported, for each outermost definition.
fn each_definition(
    tokens: &mut [Token],
    visit: &mut impl FnMut(&str, &mut Token, bool) -> Result<()>,
) -> Result<()> {
    edit::try_each_group(tokens, Region::Code, |before, group, inside| match (inside, before) {
        (Region::Arms { exported }, [.., name]) => {
            visit(name.name().unwrap_or(&name.text), group, exported)
        }
        _ => each_definition(&mut group.inner, visit),
    })
}

fn as_called_from(
    CallSite { owner: caller, origin }: CallSite,
    arms: &[Token],
    context: &Context,
    sources: &mut Sources,
) -> Result<Version> {
    let (scope, mut arms) = (Scope::of_macro(origin), arms.to_vec());
    Loader::new(context, caller, sources).expand(&mut arms, &scope)?;
    edit::rewrite_deep(&mut arms, scope.region, &mut |cursor| {
        let is_root =
            cursor.region.is_compiled() && cursor.token().is("crate") && !cursor.follows(&["$"]);
        is_root.then(|| {
            Some(Edit::replace(1, vec![Token { caller: Some(caller), ..cursor.token().clone() }]))
        })?
    });
    Ok(Version { caller, arms })
}

/// One call for each crate and file that may expand the macro. Without any, its own `home`.
fn callers(
    name: &str,
    home: CallSite,
    is_exported: bool,
    macros: &MacroGraph,
    graph: &Graph,
) -> Vec<CallSite> {
    let distinct: BTreeMap<_, _> =
        macros.call_sites(name).map(|it| ((it.owner, it.origin.file), it)).collect();
    let sees_it = |&CallSite { owner, origin }: &CallSite| match is_exported {
        true => graph.closure(owner).contains(&home.owner),
        false if origin.file == home.origin.file => owner == home.owner,
        false => owner == home.owner && !macros.is_defined_in(name, origin.file),
    };
    let sites: Vec<_> = distinct.into_values().filter(sees_it).collect();
    if sites.is_empty() { vec![home] } else { sites }
}
