//! Chooses the crates to load, and puts a stand-in where a crate's own source cannot go.

use super::loader::Loader;
use super::{crate_names, proconio};
use crate::bundle::LoadError;
use crate::bundle::crates::Crates;
use crate::bundle::graph::{CrateId, Form, Graph};
use crate::bundle::syntax::{Token, parse_code, refusal_item};
use std::collections::{BTreeMap, HashSet};

/// Loads the program and each dependency that loaded code names. Like rustc, it ignores the others.
pub fn load(loader: &mut Loader) -> Result<Crates, LoadError> {
    let program = source_or_stand_in(CrateId::PROGRAM, loader)?;
    let mut names = crate_names::path_roots(&program.inner);
    names.extend(loader.known_macros.crates_in_arguments().iter().cloned());
    let mut crates = Crates { program, libraries: BTreeMap::new() };
    while let Some(id) = next_named_dependency(&crates, &names, loader.graph) {
        let body = source_or_stand_in(id, loader)?;
        names.extend(crate_names::path_roots(&body.inner));
        crates.libraries.insert(id, body);
    }
    Ok(crates)
}

/// Returns a dependency that has one of `names` and is not loaded yet.
fn next_named_dependency(
    crates: &Crates,
    names: &HashSet<String>,
    graph: &Graph,
) -> Option<CrateId> {
    for loaded in crates.ids() {
        for (name, dependency) in &graph[loaded].dependencies {
            if names.contains(name) && !crates.libraries.contains_key(dependency) {
                return Some(*dependency);
            }
        }
    }
    None
}

/// Returns the crate's code as one block. A crate that cannot be inlined becomes a refusal, which
/// counts only if code that stays in the bundle names the crate.
fn source_or_stand_in(id: CrateId, loader: &mut Loader) -> Result<Token, LoadError> {
    let owner = &loader.graph[id];
    // A huge crate counts as empty until pruning shows that it is used. See `graph/huge_crates.rs`.
    if owner.is_postponed {
        return Ok(Token::block(Vec::new()));
    }
    loader.graph.ensure_scripts_have_run(id)?;
    let cause = match &owner.form {
        Form::Source => match loader.load_crate(id) {
            Ok(body) => return Ok(body),
            Err(error) if owner.is_local => return Err(error),
            // The user cannot mend a published crate, and may not need it.
            Err(error) => error.to_string(),
        },
        Form::ProcMacro if proconio::is_imitated(owner) => {
            return Ok(Token::block(parse_code(proconio::STAND_IN)));
        }
        Form::ProcMacro => "it is a procedural macro, which runs inside the compiler".into(),
        Form::Native(names) => format!("it links the native library {}", names.join(", ")),
        Form::Unbuilt => "its build script runs only on the judge's platform".into(),
    };
    let message = format!("cannot inline {}: {cause}", owner.label());
    Ok(Token::block(refusal_item(&message)))
}
