//! Reads what `cargo tree` prints.
//!
//! With [`FORMAT`], each line has a package's depth, its features and its label:
//!
//! ```text
//! 0||boj-1000 v0.1.0 (/home/me/boj-1000)
//! 1|default,std|rustc-hash v2.1.1
//! ```

use super::units::Unit;
use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::{Metadata, Node, Package, PackageId};

pub const FORMAT: [&str; 2] = ["--prefix=depth", "--format=|{f}|{p}"];

#[derive(Debug, PartialEq)]
struct TreeLine<'a> {
    depth: usize,
    /// These are separated by commas.
    features: &'a str,
    label: &'a str,
}

impl<'a> TreeLine<'a> {
    /// Returns `None` for a line that names no package, such as `[dev-dependencies]`.
    fn parse(line: &'a str) -> Option<Self> {
        let (depth, rest) = line.split_once('|')?;
        let (features, label) = rest.split_once('|')?;
        // `(*)` marks a package whose dependencies were listed before.
        Some(TreeLine {
            depth: depth.parse().ok()?,
            features,
            label: label.trim_end_matches(" (*)"),
        })
    }
}

/// A dependency, with the name that its parent's code uses for it.
struct NamedDependency<'a> {
    name: &'a str,
    package: &'a Package,
}

pub fn node<'a>(metadata: &'a Metadata, id: &PackageId) -> Result<&'a Node> {
    let mut nodes = metadata.resolve.iter().flat_map(|resolve| &resolve.nodes);
    nodes.find(|node| node.id == *id).with_context(|| format!("Cargo did not resolve {id}"))
}

/// Returns one unit for each package in the tree. The unit of `root` is the first.
pub fn read(tree: &str, root: &Package, metadata: &Metadata) -> Result<Vec<Unit>> {
    let mut units: Vec<Unit> = Vec::new();
    let mut ancestors: Vec<usize> = Vec::new();
    for line in tree.lines().filter_map(TreeLine::parse) {
        ancestors.truncate(line.depth);
        // A procedural macro's own dependencies run in the compiler, and not in the program.
        if ancestors.iter().any(|&index| units[index].is_proc_macro()) {
            continue;
        }
        let index = match ancestors.last() {
            Some(&parent) => add_dependency(&mut units, parent, line.label, metadata)?,
            None => find_or_add(&mut units, root, metadata),
        };
        units[index].features.extend(line.features.split_terminator(',').map(str::to_owned));
        ancestors.push(index);
    }
    ensure!(!units.is_empty(), "`cargo tree` printed nothing for `{}`", root.name);
    Ok(units)
}

/// Makes the package with this label a dependency of the unit at `parent`, and returns its index.
fn add_dependency(
    units: &mut Vec<Unit>,
    parent: usize,
    label: &str,
    metadata: &Metadata,
) -> Result<usize> {
    let dependency = find_dependency(label, &units[parent].package, metadata)?;
    let index = find_or_add(units, dependency.package, metadata);
    // A package may be its own dev-dependency, and a package without a library has no name in code.
    if index != parent && !dependency.name.is_empty() {
        units[parent].dependencies.insert(dependency.name.to_owned(), index);
    }
    Ok(index)
}

fn find_or_add(units: &mut Vec<Unit>, package: &Package, metadata: &Metadata) -> usize {
    if let Some(index) = units.iter().position(|unit| unit.package.id == package.id) {
        return index;
    }
    units.push(Unit::new(package, metadata));
    units.len() - 1
}

fn find_dependency<'a>(
    label: &str,
    parent: &Package,
    metadata: &'a Metadata,
) -> Result<NamedDependency<'a>> {
    // With the space, version 1.0.1 does not match the start of 1.0.10.
    let label = format!("{label} ");
    let mut candidates = Vec::new();
    for edge in &node(metadata, &parent.id)?.deps {
        let package = &metadata[&edge.pkg];
        if label.starts_with(&format!("{} v{} ", package.name, package.version)) {
            candidates.push(NamedDependency { name: &edge.name, package });
        }
    }
    if candidates.len() > 1 {
        candidates.retain(|candidate| has_source_of(&label, candidate.package));
    }
    if candidates.len() != 1 {
        bail!("cannot tell which dependency of `{}` is {label}", parent.name);
    }
    Ok(candidates.remove(0))
}

/// A label ends with the package's source in brackets, unless that is crates.io.
fn has_source_of(label: &str, package: &Package) -> bool {
    match &package.source {
        Some(source) if source.is_crates_io() => !label.contains('('),
        Some(_) => label.contains('('),
        None => {
            let dir = package.manifest_path.parent();
            dir.is_some_and(|dir| label.contains(&format!("({dir})")))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_has_a_depth_features_and_a_label() {
        let expected = TreeLine { depth: 12, features: "default,std", label: "a v1.0.0 (/x|y)" };
        assert_eq!(TreeLine::parse("12|default,std|a v1.0.0 (/x|y) (*)"), Some(expected));
        assert_eq!(TreeLine::parse("[dev-dependencies]"), None);
    }
}
