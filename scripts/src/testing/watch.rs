//! Notices changes to files, for `test --watch`. It polls, because that works in the same way on
//! every system, network drive and editor.

use super::suite::TestTargets;
use crate::files;
use crate::helper::RefereeFiles;
use crate::problem::settings::SettingsFile;
use crate::problem::{Problem, Source, Workspace};
use crate::toolchain::cargo;
use crate::toolchain::manifest::Manifest;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, DirEntry};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

const SHORTEST_PAUSE: Duration = Duration::from_millis(100);

/// A file counts as changed when its stamp does.
#[derive(PartialEq)]
struct FileStamp {
    modified: Option<SystemTime>,
    len: u64,
}

type Snapshot = BTreeMap<PathBuf, FileStamp>;

#[derive(Default)]
pub struct WatchList {
    /// A change in one of these files or folders starts a run.
    pub inputs: BTreeSet<PathBuf>,
    /// A change in one of these folders starts a run only if it adds a problem.
    pub problem_folders: Vec<PathBuf>,
}

pub struct Watcher {
    /// These files and folders are watched. None is ever dropped, because a half-edited manifest
    /// can hide paths that still matter.
    paths: BTreeSet<PathBuf>,
    run_started: SystemTime,
    /// This is the state of the files that the last run saw.
    tested: Snapshot,
    problem_folders: Vec<PathBuf>,
    /// This is the state of those folders when they were last searched for problems.
    searched: Snapshot,
}

impl Watcher {
    pub fn new(list: WatchList) -> Self {
        Watcher {
            paths: list.inputs,
            run_started: SystemTime::now(),
            tested: Snapshot::new(),
            problem_folders: list.problem_folders,
            searched: Snapshot::new(),
        }
    }

    /// Call this before a run, so that a save during the run is not missed.
    pub fn start_run(&mut self) {
        self.run_started = SystemTime::now();
        self.tested = snapshot(&self.paths);
        self.searched = snapshot(&self.problem_folders);
    }

    /// Call this after a run, with the paths that the run turned out to depend on.
    pub fn finish_run(&mut self, inputs: BTreeSet<PathBuf>) {
        let run_time = self.run_started..SystemTime::now();
        for (path, stamp) in snapshot(inputs.difference(&self.paths)) {
            // A file that was saved during the run is left out, so that it counts as changed.
            if !stamp.modified.is_some_and(|time| run_time.contains(&time)) {
                self.tested.entry(path).or_insert(stamp);
            }
        }
        self.paths.extend(inputs);
        // The run itself may have written a lock file, and that must not start another run.
        let lock_files = self.paths.iter().filter(|path| path.ends_with("Cargo.lock"));
        self.tested.extend(snapshot(lock_files));
    }

    /// Returns the files that have changed, once all files have stayed still, because a save may take
    /// several steps. `list_inputs` is slow, so it is called only when a problem may have been added.
    pub fn wait_for_change(
        &mut self,
        list_inputs: impl Fn() -> BTreeSet<PathBuf>,
    ) -> BTreeSet<PathBuf> {
        let mut changed_files = BTreeSet::new();
        loop {
            let started = Instant::now();
            let current = snapshot(&self.paths);
            let folders = snapshot(&self.problem_folders);
            // With very many files the pause grows, so that polling takes a tenth of a core at most.
            let pause = SHORTEST_PAUSE.max(started.elapsed() * 10);
            if current != self.tested {
                changed_files.extend(changes(&self.tested, &current));
                self.tested = current;
            } else if !changed_files.is_empty() {
                return changed_files;
            } else if folders != self.searched {
                // A new problem's files are not in `tested`, so the next round sees them as changed.
                self.paths.extend(list_inputs());
                self.searched = folders;
            }
            std::thread::sleep(pause);
        }
    }
}

/// Lists the files that were added, edited or removed.
fn changes(old: &Snapshot, new: &Snapshot) -> Vec<PathBuf> {
    let all_files = new.keys().chain(old.keys());
    all_files.filter(|&path| old.get(path) != new.get(path)).cloned().collect()
}

fn snapshot<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Snapshot {
    let mut stamps = Snapshot::new();
    for path in paths {
        add_stamps(path, &mut stamps);
    }
    stamps
}

fn add_stamps(path: &Path, stamps: &mut Snapshot) {
    let Ok(metadata) = fs::metadata(path) else { return };
    if metadata.is_file() {
        let stamp = FileStamp { modified: metadata.modified().ok(), len: metadata.len() };
        stamps.insert(path.to_owned(), stamp);
        return;
    }
    let Ok(entries) = fs::read_dir(path) else { return };
    for entry in entries.flatten() {
        if !is_ignored(&entry) {
            add_stamps(&entry.path(), stamps);
        }
    }
}

/// Build output and editors' own files are ignored. So is a link to a folder, which could lead in
/// a circle.
fn is_ignored(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy().into_owned();
    let is_link = entry.file_type().is_ok_and(|kind| kind.is_symlink());
    name == "target"
        || name.starts_with('.')
        || name.ends_with('~')
        || (is_link && entry.path().is_dir())
}

/// Leaves out the problems that a change to these files cannot affect.
pub fn affected(
    workspace: &Workspace,
    mut targets: TestTargets,
    changed_files: &BTreeSet<PathBuf>,
) -> TestTargets {
    if changed_files.is_empty() || targets.sources.len() == 1 || !targets.library_files.is_empty() {
        return targets;
    }
    let mut owners = Vec::new();
    let mut without_owner = changed_files.clone();
    for source in &targets.sources {
        let mut inputs = known_inputs(workspace, vec![source.clone()]);
        if source.is_default() && source.home() != workspace.root {
            inputs.insert(source.home().to_owned());
        }
        let is_input = |file: &PathBuf| file.ancestors().any(|path| inputs.contains(path));
        if changed_files.iter().any(is_input) {
            owners.push(source.clone());
            without_owner.retain(|file| !is_input(file));
        }
    }
    if without_owner.is_empty() {
        targets.sources = owners;
    } else if changed_files.iter().all(|file| is_module(file)) {
        // Only a problem's bundle shows whether it uses a library's module.
        targets.library_files = changed_files.iter().cloned().collect();
    }
    targets
}

fn is_module(file: &Path) -> bool {
    file.is_file() && file.extension() == Some("rs".as_ref()) && !file.ends_with("build.rs")
}

/// Lists what the results of these problems depend on, as far as that is known without a build.
pub fn known_inputs(workspace: &Workspace, sources: Vec<Source>) -> BTreeSet<PathBuf> {
    let mut paths = BTreeSet::from([workspace.root.join("Cargo.lock")]);
    add_manifests(&workspace.root, &mut paths);
    for source in sources {
        paths.insert(source.file.clone());
        paths.insert(SettingsFile::beside(&source).path);
        paths.extend(source.own_samples_dirs());
        add_manifests(source.home(), &mut paths);
        let Ok(problem) = Problem::load(source) else { continue };
        paths.insert(problem.samples_dir());
        if let Ok(referees) = RefereeFiles::find(workspace, &problem) {
            paths.extend(referees.source_paths());
        }
    }
    paths
}

/// Follows path dependencies without Cargo, which lists none of them while one manifest is broken.
fn add_manifests(dir: &Path, paths: &mut BTreeSet<PathBuf>) {
    let Ok(dir) = files::absolute(dir) else { return };
    let is_new = paths.insert(dir.join("Cargo.toml"));
    if !is_new {
        return;
    }
    paths.insert(dir.join("src").join("lib.rs"));
    let Ok(manifest) = Manifest::read(&dir) else { return };
    for table in ["dependencies", "dev-dependencies", "workspace.dependencies"] {
        for dependency in cargo::entries(manifest.get(table)) {
            if let Some(path) = dependency.get("path").and_then(|path| path.as_str()) {
                add_manifests(&dir.join(path), paths);
            }
        }
    }
}
