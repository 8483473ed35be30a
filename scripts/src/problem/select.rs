//! Finds the programs that the user meant by a number, a name, an address, a folder or a file.

use super::inventory::with_own_cases;
use super::source::Chosen;
use super::workspace::{dir_of, is_file_name};
use super::{Address, Number, Source, Workspace, number_in_path};
use crate::files;
use crate::toolchain::manifest::Manifest;
use anyhow::{Result, anyhow, bail, ensure};
use cargo_metadata::{Package, Target};
use std::path::{Path, PathBuf};

impl Workspace {
    /// Finds the one program that `selector` names. Without a selector, the current folder decides.
    pub fn select(&self, selector: Option<&str>, bin: Option<&str>) -> Result<Chosen> {
        if let Some(selector) = selector {
            return self.look_up(selector, bin);
        }
        if let Some(bin) = bin
            && self.is_at_root()
        {
            return self.select_binary(bin);
        }
        match self.current_package() {
            Some(dir) => Source::in_package(dir, bin),
            None => bail!("name a problem, or run this inside a problem's folder"),
        }
    }

    /// Works like [`Self::select`], but the workspace's root means every problem, and a contest's
    /// package means each program that has cases of its own. The list is empty if the workspace
    /// has no problem yet.
    pub fn select_all(&self, selectors: &[String], bin: Option<&str>) -> Result<Vec<Chosen>> {
        if selectors.is_empty() && bin.is_none() && self.is_at_root() {
            let problems = self.all_problems()?;
            if !problems.is_empty() || self.current_package().is_none() {
                return Ok(problems);
            }
        }
        if selectors.is_empty() {
            return self.select_program_or_contest(None, bin);
        }
        let mut chosen = Vec::new();
        for selector in selectors {
            self.ensure_holds(selector)?;
            chosen.extend(self.select_program_or_contest(Some(selector), bin)?);
        }
        Ok(chosen)
    }

    /// Fails if `selector` is a path into another workspace. Its program would be built with the wrong
    /// libraries, and could get a false verdict.
    fn ensure_holds(&self, selector: &str) -> Result<()> {
        if !is_file_name(selector) && !Manifest::is_in(Path::new(selector)) {
            return Ok(());
        }
        let other = Workspace::find(Some(selector))?;
        // Files outside any Cargo project have no libraries, so they may be in different folders.
        let has_libraries = Manifest::is_in(&self.root) || Manifest::is_in(&other.root);
        ensure!(
            !has_libraries || files::same(&self.root, &other.root),
            "{selector} is not in the same workspace as the first problem, which is in {}; \
             use one command for each workspace",
            self.root.display()
        );
        Ok(())
    }

    fn select_program_or_contest(
        &self,
        selector: Option<&str>,
        bin: Option<&str>,
    ) -> Result<Vec<Chosen>> {
        let error = match self.select(selector, bin) {
            Ok(chosen) => return Ok(vec![chosen]),
            Err(error) => error,
        };
        // A contest's package has no default binary, so selecting one program fails there.
        if let Some(dir) = selector.map(Path::new).or(self.current_package())
            && bin.is_none()
            && Manifest::is_in(dir)
        {
            let tasks = with_own_cases(&Source::all_in(&files::absolute(dir)?).unwrap_or_default());
            if !tasks.is_empty() {
                return Ok(tasks);
            }
        }
        Err(error)
    }

    /// Tries the selector as a file, a package's folder, a member, and a binary of the current package.
    fn look_up(&self, selector: &str, bin: Option<&str>) -> Result<Chosen> {
        let path = Path::new(selector);
        if is_file_name(selector) {
            ensure!(bin.is_none(), "{selector} is a program already, so leave out --bin");
            ensure!(path.is_file(), "there is no file {selector}");
            return Ok(Source::of_file(&files::absolute(path)?)?.into());
        }
        if Manifest::is_in(path) {
            return Source::in_package(&files::absolute(path)?, bin);
        }
        let address = Address::of_selector(selector);
        if let Some(address) = &address
            && let Some(dir) = self.member_for(address)
        {
            return Source::in_package(&dir, bin);
        }
        let name = match selector.parse::<Number>() {
            Ok(number) => number.package_name(),
            Err(_) => selector.to_owned(),
        };
        if let Some(dir) = self.member_in_usual_place(&name) {
            return Source::in_package(&dir, bin);
        }
        let members = self.members()?;
        let mut matching = Vec::from_iter(members);
        matching.retain(|member| {
            member.name.eq_ignore_ascii_case(&name) || dir_of(member).ends_with(selector)
        });
        if let [only] = matching[..] {
            return Source::in_package(&dir_of(only), bin);
        }
        if let [only] = &self.binaries_here_called(&name, selector.parse().ok())?[..]
            && bin.is_none()
        {
            return Ok(only.clone().into());
        }
        let hint = match address {
            Some(_) => format!("; `new {selector}` creates it"),
            None => hint_for_missing(selector, members),
        };
        Err(anyhow!("there is no problem `{selector}` in {}{hint}", self.root.display()))
    }

    /// Finds the member that is named after `address`, or else one that has it as its `url`.
    fn member_for(&self, address: &Address) -> Option<PathBuf> {
        // The name of an address of an unknown form may also be another problem's.
        if address.is_exact
            && let Some(dir) = self.member_in_usual_place(&address.name)
        {
            return Some(dir);
        }
        self.members_at(address).into_iter().next()
    }

    /// Returns the current package's binaries that have this name, or this number in their name.
    fn binaries_here_called(&self, name: &str, number: Option<Number>) -> Result<Vec<Source>> {
        let Some(dir) = self.current_package() else {
            return Ok(Vec::new());
        };
        let mut sources = Source::all_in(dir)?;
        sources.retain(|source| {
            let stem = source.stem();
            let has_number = number.is_some() && number_in_path::leading_number(&stem) == number;
            has_number || stem == name || source.name() == name
        });
        Ok(sources)
    }

    /// At the workspace's root, `--bin` looks in every member, as it does in Cargo.
    fn select_binary(&self, bin: &str) -> Result<Chosen> {
        let mut error = anyhow!("no package here has a binary `{bin}`");
        if let Some(root_package) = self.current_package() {
            match Source::in_package(root_package, Some(bin)) {
                Ok(chosen) => return Ok(chosen),
                Err(root_error) => error = root_error,
            }
        }
        let mut owners = Vec::from_iter(self.members()?);
        owners.retain(|member| {
            member.targets.iter().any(|target| target.is_bin() && target.name == bin)
        });
        match owners[..] {
            [] => Err(error),
            [only] => Source::in_package(&dir_of(only), Some(bin)),
            [one, other, ..] => bail!(
                "`{}` and `{}` both have a binary `{bin}`; name the package too",
                one.name,
                other.name
            ),
        }
    }
}

/// Returns the end of the message for a problem that does not exist.
fn hint_for_missing(selector: &str, members: &[Package]) -> String {
    let mut programs = Vec::new();
    for member in members {
        if member.targets.iter().any(Target::is_bin) {
            programs.push(member.name.as_str());
        }
    }
    let similar = similar_names(selector, programs);
    if !similar.is_empty() {
        return format!("; did you mean {}?", similar.join(" or "));
    }
    match selector.parse::<Number>() {
        Ok(number) => format!("; `new {number}` creates it"),
        Err(_) => String::new(),
    }
}

/// Returns up to three of `names` that `typed` could be a mistake for, the closest first.
fn similar_names<'a>(typed: &str, mut names: Vec<&'a str>) -> Vec<&'a str> {
    let bare = typed.trim_start_matches("boj-");
    let distance = |name: &str| strsim::damerau_levenshtein(bare, name.trim_start_matches("boj-"));
    names.retain(|name| distance(name) <= 2 || name.contains(typed));
    names.sort_by_key(|name| (distance(name), *name));
    names.truncate(3);
    names
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_closest_names_are_suggested_first() {
        let names = vec!["boj-1200", "boj-9999", "boj-1234", "cf-1243abc"];
        assert_eq!(super::similar_names("1243", names), ["boj-1234", "boj-1200", "cf-1243abc"]);
    }
}
