//! Reads rustc's record of what a compilation needed, to be sure that a bundle stands alone.

use crate::files;
use anyhow::{Result, ensure};
use std::path::Path;

/// Fails if compiling the source in `dir` read another file, or an environment variable of this machine.
/// `--emit=dep-info` must have written its record there.
pub fn ensure_self_contained(dir: &Path) -> Result<()> {
    let record = files::read_utf8(&dir.join("Main.d"))?;
    let inputs = outside_inputs(&record, dir);
    ensure!(
        inputs.is_empty(),
        "the bundle would read {} when the judge compiles it; give `include!` and `env!` a plain string",
        inputs.join(", ")
    );
    Ok(())
}

/// Lists the variables in `record`, and the files that are not in `own_dir`.
fn outside_inputs<'a>(record: &'a str, own_dir: &Path) -> Vec<&'a str> {
    let mut inputs = Vec::new();
    for line in record.lines() {
        if let Some(variable) = line.strip_prefix("# env-dep:") {
            inputs.extend(variable.split('=').next());
        } else if let Some(file) = line.strip_suffix(':') {
            // The record escapes the spaces in a path, so only the folder's name is compared.
            let folder = Path::new(file).parent().and_then(Path::file_name);
            if folder != own_dir.file_name() {
                inputs.push(file);
            }
        }
    }
    inputs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_and_variables_from_outside_are_listed() {
        let record = "/a\\ b/out/Main: /a\\ b/out/Main.rs /data.txt\n\n\
                      /a\\ b/out/Main.rs:\n/data.txt:\n\n# env-dep:HOME=/home/me\n";
        assert_eq!(outside_inputs(record, Path::new("/a b/out")), ["/data.txt", "HOME"]);
    }
}
