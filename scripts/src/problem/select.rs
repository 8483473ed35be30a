//! From what the user typed to the programs that were meant.

use super::source::Chosen;
use super::workspace::{dir_of, is_file_name};
use super::{Number, Source, Workspace, cases, own_samples};
use crate::files;
use crate::toolchain::manifest::Manifest;
use anyhow::{Result, anyhow, bail, ensure};
use cargo_metadata::{Package, Target};
use std::path::Path;

impl Workspace {
    /// The program that a number, a name, a folder or a file stands for; without one, where the user stands.
    pub fn select(&self, selector: Option<&str>, bin: Option<&str>) -> Result<Chosen> {
        match (selector, self.current_package(), bin) {
            (Some(selector), ..) => self.look_up(selector, bin),
            (None, Some(dir), _) if bin.is_none() || dir != self.root => {
                Source::in_package(dir, bin)
            }
            (None, _, Some(bin)) => self.select_binary(bin),
            (None, ..) => bail!("name a problem, or run this inside a problem's folder"),
        }
    }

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
        let number = selector.parse::<Number>().ok();
        let name = number.map_or(selector.to_owned(), Number::package_name);
        if let Some(dir) = self.member_in_usual_place(&name) {
            return Source::in_package(&dir, bin);
        }
        let members = self.members()?;
        let is_meant =
            |package: &&Package| *package.name == name || dir_of(package).ends_with(selector);
        if let [only] = members.iter().filter(is_meant).collect::<Vec<_>>()[..] {
            return Source::in_package(&dir_of(only), bin);
        }
        let mut nearby = self.current_package().map_or(Ok(Vec::new()), Source::all_in)?;
        nearby.retain(|source| {
            [source.name(), source.stem()].contains(&name)
                || (number.is_some() && Number::in_name(&source.stem()) == number)
        });
        match (nearby.pop(), bin) {
            (Some(only), None) if nearby.is_empty() => Ok(only.into()),
            _ => Err(self.absent(selector, members)),
        }
    }

    fn absent(&self, selector: &str, members: &[Package]) -> anyhow::Error {
        let distance = |other: &str| {
            strsim::damerau_levenshtein(
                selector.trim_start_matches("boj-"),
                other.trim_start_matches("boj-"),
            )
        };
        let with_binary = members.iter().filter(|it| it.targets.iter().any(Target::is_bin));
        let mut near: Vec<_> = with_binary.map(|it| it.name.as_str()).collect();
        near.retain(|other| distance(other) <= 2 || other.contains(selector));
        near.sort_by_key(|other| (distance(other), *other));
        near.truncate(3);
        let hint = match selector.parse::<Number>() {
            _ if !near.is_empty() => format!("; did you mean {}?", near.join(" or ")),
            Ok(number) => format!("; `new {number}` creates it"),
            Err(_) => String::new(),
        };
        anyhow!("there is no problem `{selector}` in {}{hint}", self.root.display())
    }

    /// At the root, Cargo looks for `--bin` in every member.
    fn select_binary(&self, bin: &str) -> Result<Chosen> {
        let in_root = self.current_package().map(|dir| Source::in_package(dir, Some(bin)));
        if let Some(Ok(chosen)) = in_root {
            return Ok(chosen);
        }
        let mut owners = Vec::from_iter(self.members()?);
        owners.retain(|package| package.targets.iter().any(|it| it.is_bin() && it.name == bin));
        match &owners[..] {
            [] => in_root.unwrap_or_else(|| bail!("no package here has a binary `{bin}`")),
            [only] => Source::in_package(&dir_of(only), Some(bin)),
            [one, other, ..] => bail!(
                "`{}` and `{}` both have a binary `{bin}`; name the package too",
                one.name,
                other.name
            ),
        }
    }

    /// Like [`Self::select`], but a contest's package stands for each program that has cases of its
    /// own, and the workspace's root for every problem.
    pub fn select_all(&self, selectors: &[String], bin: Option<&str>) -> Result<Vec<Chosen>> {
        if selectors.is_empty() && bin.is_none() && self.nearest == self.root {
            let all = self.all_problems()?;
            ensure!(
                !all.is_empty() || self.current_package().is_some(),
                "there are no problems in {}; `new NUMBER` creates one",
                self.root.display()
            );
            if !all.is_empty() {
                return Ok(all);
            }
        }
        let mut chosen = Vec::new();
        let named = selectors.iter().map(|selector| Some(selector.as_str()));
        for selector in named.chain(selectors.is_empty().then_some(None)) {
            let package = selector.map_or(self.current_package(), |it| Some(Path::new(it)));
            let package = package.filter(|dir| bin.is_none() && Manifest::is_in(dir));
            let contest = package.map(files::absolute).transpose()?.map(|dir| with_own_cases(&dir));
            match (self.select(selector, bin), contest.unwrap_or_default()) {
                (Err(_), contest) if !contest.is_empty() => chosen.extend(contest),
                (selected, _) => chosen.push(selected?),
            }
        }
        Ok(chosen)
    }

    /// The packages that are called `boj-*` or have settings or cases, and every other program with cases.
    fn all_problems(&self) -> Result<Vec<Chosen>> {
        let mut found = Vec::new();
        for package in self.members()? {
            let dir = dir_of(package);
            let is_problem = package.name.starts_with("boj-")
                || package.metadata.get("ps").is_some()
                || dir.join("samples").is_dir();
            let others = with_own_cases(&dir);
            let is_contest = !others.is_empty() && !super::holds_cases(&dir.join("samples"));
            if is_problem && !is_contest {
                // Where no binary is the default, each is an attempt on the package's cases.
                let every =
                    || Source::all_in(&dir).unwrap_or_default().into_iter().map(Chosen::from);
                match Source::in_package(&dir, None) {
                    Ok(chosen) => found.push(chosen),
                    Err(_) => found.extend(every()),
                }
            }
            found.extend(others);
        }
        self.add_loose_files(&self.root, &mut found)?;
        found.sort_by_cached_key(|it| {
            (cases::natural_key(&it.source.name()), it.source.file.clone())
        });
        found.dedup_by(|one, other| one.source.file == other.source.file);
        Ok(found)
    }

    /// Those with a `samples/STEM/` beside them.
    fn add_loose_files(&self, dir: &Path, found: &mut Vec<Chosen>) -> Result<()> {
        for path in files::list(dir).unwrap_or_default() {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let is_skipped = name.starts_with('.')
                || name == "target"
                || name == "samples"
                || Manifest::is_in(&path)
                || self.cache_dir.starts_with(&path);
            if let Some(stem) = name.strip_suffix(".rs") {
                if dir.join("samples").join(stem).is_dir() {
                    found.push(Source::of_file(&path)?.into());
                }
            } else if !is_skipped && path.symlink_metadata().is_ok_and(|it| it.is_dir()) {
                self.add_loose_files(&path, found)?;
            }
        }
        Ok(())
    }
}

fn with_own_cases(package_dir: &Path) -> Vec<Chosen> {
    let all = Source::all_in(package_dir).unwrap_or_default().into_iter();
    all.filter(|source| own_samples(source).is_some()).map(Chosen::from).collect()
}
