//! Loads the bodies of the macros whose meaning depends on their caller.
//!
//! In a macro's body, `cfg(feature)`, `env!`, `include!` and `crate::` refer to the crate and the
//! file that *call* the macro. So such a body is loaded once for each calling file. A bundle has
//! only one copy of the macro, and so it is refused if the results differ.

use super::loader::Loader;
use crate::bundle::LoadError;
use crate::bundle::crates::Crates;
use crate::bundle::graph::{CrateId, Graph};
use crate::bundle::macro_graph::{CallSite, MacroGraph};
use crate::bundle::syntax::edit::{self, Edit};
use crate::bundle::syntax::print::{Style, to_text};
use crate::bundle::syntax::{Region, Token, any_token, mentions, parse_code, refusal, shapes};
use std::collections::BTreeMap;

/// A body without any of these words means the same to every caller.
const CALLER_DEPENDENT_WORDS: &[&str] =
    &["cfg", "cfg_attr", "crate", "env", "option_env", "include", "include_str", "include_bytes"];

pub fn resolve(
    crates: &mut Crates,
    macros: &MacroGraph,
    graph: &Graph,
    loader: &mut Loader,
) -> Result<(), LoadError> {
    for (owner, body) in crates.iter_mut() {
        each_outermost_macro(&mut body.inner, &mut |definition| {
            if !mentions(&definition.arms.inner, CALLER_DEPENDENT_WORDS) {
                return Ok(());
            }
            let mut versions = Vec::new();
            for call_site in calling_files(&definition, owner, macros, graph) {
                versions.push(load_for_caller(&definition.arms.inner, call_site, loader)?);
            }
            if !versions.is_empty() {
                definition.arms.inner = shared_arms(versions, definition.name);
            }
            Ok(())
        })?;
    }
    Ok(())
}

/// This holds a macro's arms as they were loaded for one calling file.
struct CallerVersion {
    caller: CrateId,
    arms: Vec<Token>,
}

impl CallerVersion {
    fn means_the_same_as(&self, other: &CallerVersion) -> bool {
        // The word `crate` has the same text in every version, but it means the version's caller.
        let names_caller = any_token(&self.arms, &|token| token.caller.is_some());
        if names_caller && self.caller != other.caller {
            return false;
        }
        to_text(&self.arms, Style::Compact) == to_text(&other.arms, Style::Compact)
    }
}

/// Returns the arms that all `versions` agree on, or else one arm that refuses every call.
fn shared_arms(mut versions: Vec<CallerVersion>, macro_name: &str) -> Vec<Token> {
    if versions[1..].iter().all(|version| versions[0].means_the_same_as(version)) {
        return versions.swap_remove(0).arms;
    }
    let cause = format!(
        "`{macro_name}!` means something else to each of its callers, because it has a `crate`, a \
         feature, a variable or a file in it; write `$crate`, or move that part out of the macro"
    );
    let mut arms = parse_code("($($any:tt)*) =>");
    arms.push(Token::block(refusal(&cause)));
    arms
}

/// This is a macro's definition whose arms may be changed.
struct EditableMacro<'a> {
    name: &'a str,
    arms: &'a mut Token,
    is_exported: bool,
}

/// Calls `visit` for each macro that is not defined inside another macro's body.
fn each_outermost_macro(
    tokens: &mut [Token],
    visit: &mut impl FnMut(EditableMacro) -> Result<(), LoadError>,
) -> Result<(), LoadError> {
    edit::try_each_group(tokens, Region::Code, |before, group, region| {
        if let Region::Arms { exported } = region
            && let Some(name_token) = before.last()
        {
            let name = name_token.name().unwrap_or(name_token.text);
            return visit(EditableMacro { name, arms: group, is_exported: exported });
        }
        if !mentions(&group.inner, &["macro_rules"]) {
            return Ok(());
        }
        each_outermost_macro(&mut group.inner, visit)
    })
}

/// Returns one call for each file that may expand the macro. If nothing calls it, the definition
/// itself counts as the call. A macro that the bundler wrote has no place, and gets no call.
fn calling_files(
    definition: &EditableMacro,
    owner: CrateId,
    macros: &MacroGraph,
    graph: &Graph,
) -> Vec<CallSite> {
    let Some(defined_at) = definition.arms.place.origin else { return Vec::new() };
    let mut one_per_file = BTreeMap::new();
    for call in macros.call_sites(definition.name) {
        one_per_file.insert((call.owner, call.origin.file), call);
    }

    let mut calls = Vec::new();
    for call in one_per_file.into_values() {
        let may_mean_this_macro = if definition.is_exported {
            graph.closure(call.owner).contains(&owner)
        } else {
            let file = call.origin.file;
            let has_own_macro =
                file != defined_at.file && macros.is_defined_in(definition.name, file);
            call.owner == owner && !has_own_macro
        };
        if may_mean_this_macro {
            calls.push(call);
        }
    }
    if calls.is_empty() {
        calls.push(CallSite { owner, origin: defined_at });
    }
    calls
}

fn load_for_caller(
    arms: &[Token],
    call_site: CallSite,
    loader: &mut Loader,
) -> Result<CallerVersion, LoadError> {
    let mut arms = arms.to_vec();
    loader.load_macro_arms(&mut arms, call_site)?;
    mark_crate_keywords(&mut arms, call_site.owner);
    Ok(CallerVersion { caller: call_site.owner, arms })
}

/// Notes on each `crate` that it means the crate `caller`. Linking then writes that crate's path.
/// A `$crate` means the crate that defines the macro, so it gets no note.
fn mark_crate_keywords(arms: &mut Vec<Token>, caller: CrateId) {
    edit::rewrite_deep(arms, Region::Arms { exported: true }, &mut |cursor| {
        let means_caller = cursor.token().is("crate")
            && cursor.region.is_compiled()
            && !shapes::ends_with_dollar(cursor.before);
        if !means_caller {
            return None;
        }
        let marked = Token { caller: Some(caller), ..cursor.token().clone() };
        Some(Edit::replace(1, vec![marked]))
    });
}
