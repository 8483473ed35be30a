//! Resolves what a macro's body says about its surroundings.
//!
//! `cfg(feature)`, `env!`, `include!` and `crate::` in a body refer to the crate and the file that
//! *call* the macro. So the body is loaded once for each of those, and [`picker`] joins the results.

use super::picker::{self, Version};
use super::{Context, Loader, Scope};
use crate::bundle::crates::Crates;
use crate::bundle::graph::{CrateId, Graph};
use crate::bundle::macro_graph::MacroGraph;
use crate::bundle::sources::Sources;
use crate::bundle::syntax::edit::{self, Edit};
use crate::bundle::syntax::{FileId, Origin, Region, Token, mentions, walk};
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

const CONTEXT_WORDS: &[&str] =
    &["cfg", "cfg_attr", "crate", "env", "option_env", "include", "include_str", "include_bytes"];

pub fn resolve(
    crates: &mut Crates,
    macros: &MacroGraph,
    context: &Context,
    sources: &mut Sources,
) -> Result<()> {
    let (calls, mut pickers) = (Calls::of(crates, macros, context.graph), BTreeSet::new());
    for (owner, body) in crates.iter_mut() {
        each_definition(&mut body.inner, &mut |name, arms, is_exported| {
            let Some(origin) = arms.place.origin.filter(|_| mentions(&arms.inner, CONTEXT_WORDS))
            else {
                return Ok(());
            };
            let sites = calls.sites(name, Site { owner, origin }, is_exported).into_iter();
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
    Site { owner: caller, origin }: Site,
    arms: &[Token],
    context: &Context,
    sources: &mut Sources,
) -> Result<Version> {
    let (scope, mut arms) = (Scope::of_macro(origin), arms.to_vec());
    Loader::new(context, caller, sources).expand(&mut arms, &scope)?;
    edit::rewrite_deep(&mut arms, scope.region, &mut |spot| {
        let is_root =
            spot.region.is_compiled() && spot.token().is("crate") && !spot.follows(&["$"]);
        is_root
            .then(|| Edit::new(1, vec![Token { caller: Some(caller), ..spot.token().clone() }]))?
    });
    Ok(Version { caller, arms })
}

#[derive(Clone, Copy)]
struct Site {
    owner: CrateId,
    origin: Origin,
}

/// Where each macro is called from.
struct Calls<'a> {
    macros: &'a MacroGraph,
    graph: &'a Graph,
    by_name: HashMap<String, Vec<Site>>,
    defined_in: HashSet<(String, FileId)>,
}

impl<'a> Calls<'a> {
    fn of(crates: &Crates, macros: &'a MacroGraph, graph: &'a Graph) -> Self {
        let (by_name, defined_in) = Default::default();
        let mut calls = Calls { macros, graph, by_name, defined_in };
        for (owner, body) in crates.iter() {
            for spot in walk::spots(&body.inner) {
                let Some((name, origin)) = spot.token().name().zip(spot.token().place.origin)
                else {
                    continue;
                };
                let is_passed = spot.region == Region::Call && macros.may_be_passed(name);
                if is_passed || (spot.call().is_some() && spot.region.is_outside_definitions()) {
                    calls.by_name.entry(name.to_owned()).or_default().push(Site { owner, origin });
                }
                let defined = spot.definition().map(|found| (found.name.to_owned(), origin.file));
                calls.defined_in.extend(defined);
            }
        }
        calls
    }

    /// One for each crate and file whose calls may expand the macro. Without any, its own `home`.
    fn sites(&self, name: &str, home: Site, is_exported: bool) -> Vec<Site> {
        let entries = self.macros.leading_to([name]).into_iter();
        let calls = entries.filter_map(|entry| self.by_name.get(entry)).flatten();
        let distinct: BTreeMap<_, _> = calls.map(|&it| ((it.owner, it.origin.file), it)).collect();
        let sees_it = |&Site { owner, origin }: &Site| match is_exported {
            true => self.graph.closure(owner).contains(&home.owner),
            false if origin.file == home.origin.file => owner == home.owner,
            false => owner == home.owner && !self.defined_in.contains(&(name.into(), origin.file)),
        };
        let sites: Vec<_> = distinct.into_values().filter(sees_it).collect();
        if sites.is_empty() { vec![home] } else { sites }
    }
}
