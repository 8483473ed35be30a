//! `test --watch`. It polls: that works the same on every system, network drive and editor.

use super::{Outcome, test};
use crate::helper::RefereeFiles;
use crate::problem::Problem;
use crate::problem::settings::SettingsFile;
use crate::problem::source::Chosen;
use crate::toolchain::cargo;
use crate::toolchain::manifest::Manifest;
use crate::{files, report};
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

const PAUSE: Duration = Duration::from_millis(100);

#[derive(PartialEq)]
struct Stamp {
    modified: Option<SystemTime>,
    len: u64,
}

type Snapshot = BTreeMap<PathBuf, Stamp>;

pub fn run(args: &test::Args) -> Result<Outcome> {
    let mut watched = foreseen(args)?;
    loop {
        // Taken first, so that a save during the run is not missed.
        let (started, mut before) = (SystemTime::now(), snapshot(&watched));
        let mut sources = Vec::new();
        if let Err(error) = test::run(args, &mut sources) {
            report::error(&error);
        }
        // A manifest may be half edited; what was watched so far still is.
        let all = foreseen(args).unwrap_or_default().into_iter().chain(sources);
        let new: BTreeSet<_> = all.filter(|path| !watched.contains(path)).collect();
        for (path, stamp) in snapshot(&new) {
            if !stamp.modified.is_some_and(|time| (started..SystemTime::now()).contains(&time)) {
                before.entry(path).or_insert(stamp);
            }
        }
        watched.extend(new);
        // The run itself may have written these.
        let locks = watched.iter().filter(|path| path.ends_with("Cargo.lock")).cloned().collect();
        before.extend(snapshot(&locks));
        report::say("watching for changes; Ctrl-C stops");
        wait_for_change(&watched, before);
        report::say("");
    }
}

/// What the result depends on, as far as that is known without a build.
fn foreseen(args: &test::Args) -> Result<BTreeSet<PathBuf>> {
    let (workspace, chosen) = args.choices.select()?;
    let mut paths = BTreeSet::from_iter(args.cases.clone());
    paths.insert(workspace.root.join("Cargo.lock"));
    add_manifests(&workspace.root, &mut paths);
    for Chosen { source, .. } in chosen {
        paths.extend(source.own_samples_dirs());
        paths.insert(SettingsFile::beside(&source).path);
        add_manifests(source.home(), &mut paths);
        paths.insert(source.file.clone());
        let Ok(problem) = Problem::load(source) else { continue };
        paths.insert(problem.samples_dir());
        if let Ok(referees) = RefereeFiles::find(&workspace, &problem) {
            paths.extend(referees.source_paths());
        }
    }
    Ok(paths)
}

/// Follows path dependencies by itself, as Cargo says nothing of them while one manifest is broken.
fn add_manifests(dir: &Path, paths: &mut BTreeSet<PathBuf>) {
    let Ok(dir) = files::absolute(dir) else { return };
    if !paths.insert(dir.join("Cargo.toml")) {
        return;
    }
    paths.insert(dir.join("src").join("lib.rs"));
    let Ok(manifest) = Manifest::read(&dir) else { return };
    let tables = ["dependencies", "dev-dependencies", "workspace.dependencies"];
    let entries = tables.into_iter().flat_map(|table| cargo::entries(manifest.get(table)));
    for path in entries.filter_map(|entry| entry.get("path")?.as_str()) {
        add_manifests(&dir.join(path), paths);
    }
}

/// Returns once something has changed and then stayed still, as a save in several steps does.
fn wait_for_change(watched: &BTreeSet<PathBuf>, mut last: Snapshot) {
    let mut has_changed = false;
    loop {
        let started = Instant::now();
        let now = snapshot(watched);
        if has_changed && now == last {
            return;
        }
        has_changed |= now != last;
        last = now;
        std::thread::sleep(PAUSE.max(started.elapsed() * 10));
    }
}

fn snapshot(roots: &BTreeSet<PathBuf>) -> Snapshot {
    let mut stamps = Snapshot::new();
    roots.iter().for_each(|root| add(root, &mut stamps));
    stamps
}

fn add(path: &Path, stamps: &mut Snapshot) {
    let Ok(found) = fs::metadata(path) else { return };
    if found.is_file() {
        stamps.insert(path.to_owned(), Stamp { modified: found.modified().ok(), len: found.len() });
    }
    for entry in fs::read_dir(path).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        // A link to a folder could lead in a circle.
        let is_linked_dir =
            entry.file_type().is_ok_and(|kind| kind.is_symlink()) && entry.path().is_dir();
        if !(is_linked_dir || name == "target" || name.starts_with('.') || name.ends_with('~')) {
            add(&entry.path(), stamps);
        }
    }
}
