//! Tests `submit` in WSL. Shell scripts stand in for Windows' programs.
#![cfg(target_os = "linux")]

use crate::support::{PSKIT, Sandbox, run, wait_until};
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

/// The script saves its input, and then its arguments, in files beside itself.
const STAND_IN: &str = "#!/bin/sh\ncat > \"$0.input\"\nprintf '%s\\n' \"$@\" > \"$0.args\"\n";

#[test]
fn submit_copies_and_opens_through_windows_programs() {
    let sandbox = Sandbox::new();
    sandbox.problem("boj-1", "", "// 두 수의 합\nprintln!(\"3\");");
    sandbox.write("Cargo.toml", "[workspace]\nmembers = [\"boj-1\"]\n");
    for program in ["windows/powershell.exe", "windows/rundll32.exe"] {
        sandbox.write(program, STAND_IN);
        fs::set_permissions(sandbox.root.join(program), Permissions::from_mode(0o755)).unwrap();
    }
    let windows = sandbox.root.join("windows");
    let path = format!("{}:{}", windows.display(), std::env::var("PATH").unwrap());

    let mut submit = sandbox.command(PSKIT, &["submit", "1"]);
    submit.env("PATH", path).env("WSL_DISTRO_NAME", "Ubuntu");
    run(submit.env_remove("PSKIT_CLIPBOARD").env_remove("BROWSER"), "").exits(0);

    assert!(sandbox.read("windows/powershell.exe.input").contains("// 두 수의 합\n"));
    let script = sandbox.read("windows/powershell.exe.args");
    assert!(script.contains("OpenStandardInput(), [Text.Encoding]::UTF8"), "{script}");
    // The tool does not wait long for a browser.
    wait_until("the address", || {
        let args = fs::read_to_string(windows.join("rundll32.exe.args")).unwrap_or_default();
        args.starts_with("url.dll,FileProtocolHandler\nhttps://") && args.ends_with("/submit/1\n")
    });
}
