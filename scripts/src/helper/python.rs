//! Prepares helpers in Python.

use super::tool::ToolSpec;
use super::{HelperFile, cached, read_source};
use crate::files;
use crate::judge::Limits;
use crate::judge::protocol::Launch;
use anyhow::Result;
use std::path::Path;

const INTERPRETER: ToolSpec = ToolSpec {
    title: "Python 3",
    variable: "PYTHON",
    path_in_home: None,
    usual_programs: if cfg!(windows) {
        &["python", "py", "python3"]
    } else {
        &["python3", "python"]
    },
    // This prints the path of the real interpreter. `py` and pyenv's shims would start it as a
    // second process on every run. Python 2 has no `buffer`, and so fails.
    probe: &["-c", "import sys; sys.stdout.buffer.write(sys.executable.encode('utf-8'))"],
};

const LAUNCHER: &str = include_str!("support/launcher.py");

pub fn build(file: &HelperFile, limits: Limits, cache_dir: &Path) -> Result<Launch> {
    let interpreter = INTERPRETER.find()?.identity;
    let source = read_source(&file.path)?;
    let entry = cached(cache_dir, ("python", &source), |dir| {
        files::write_scratch(&dir.join("launcher.py"), LAUNCHER)?;
        files::write_scratch(&dir.join("helper.py"), &source)
    })?;
    let mut launch = Launch::new(Path::new(&interpreter), limits);
    // `-B` keeps Python from writing into the helper's folder, and `-X utf8` makes it print UTF-8
    // on Windows too.
    launch.args.extend(["-B".into(), "-X".into(), "utf8".into()]);
    launch.args.extend([entry.join("launcher.py").into(), file.path.clone().into()]);
    Ok(launch)
}
