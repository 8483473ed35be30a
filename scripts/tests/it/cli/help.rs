//! What the tool says about itself.

use crate::support::{PSKIT, run};

#[test]
fn help_version_and_completions_need_no_workspace() {
    let pskit = |args: &[&str]| {
        run(std::process::Command::new(PSKIT).args(args).current_dir(std::env::temp_dir()), "")
    };
    pskit(&["--help"]).exits(0).says("Examples:");
    pskit(&["--version"]).exits(0).says(env!("CARGO_PKG_VERSION"));
    for shell in ["bash", "zsh", "fish", "powershell"] {
        pskit(&["completions", shell]).exits(0).says("minify");
    }
}
