//! Uses the clipboard, the browser and the editor. A machine need not have any of them.

use crate::subprocess;
use anyhow::{Context, Result};
use std::ffi::OsString;
use std::fs::File;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// Reads an environment variable. An empty one counts as not set.
fn variable(name: &str) -> Option<OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}

fn is_set(name: &str) -> bool {
    variable(name).is_some()
}

/// Tells whether this is Linux inside Windows. The clipboard and the browser are then Windows' own.
fn is_wsl() -> bool {
    cfg!(target_os = "linux") && (is_set("WSL_DISTRO_NAME") || is_set("WSL_INTEROP"))
}

#[derive(PartialEq)]
enum DesktopResult {
    Succeeded,
    Failed,
    StillRunning,
}

/// Starts a program, and waits for it no longer than `timeout`.
fn run(command: &mut Command, timeout: Duration) -> DesktopResult {
    // The program's children may stay for hours, and must not hold this tool's output open.
    let Ok(mut child) = subprocess::spawn(command.stdout(Stdio::null()).stderr(Stdio::null()))
    else {
        return DesktopResult::Failed;
    };
    let started = Instant::now();
    loop {
        match child.try_wait() {
            Ok(Some(status)) if status.success() => return DesktopResult::Succeeded,
            Ok(Some(_)) | Err(_) => return DesktopResult::Failed,
            Ok(None) if started.elapsed() >= timeout => return DesktopResult::StillRunning,
            Ok(None) => std::thread::sleep(Duration::from_millis(10)),
        }
    }
}

/// Puts a file's text on the clipboard, and says whether that worked. If `PSKIT_CLIPBOARD` names a
/// program, that program gets the text, and the system's clipboard is left alone.
pub fn copy(file: &Path) -> bool {
    match variable("PSKIT_CLIPBOARD") {
        Some(program) => copy_with(&mut Command::new(program), file),
        None => copy_to_system_clipboard(file),
    }
}

/// Runs a program that reads the text from its standard input.
fn copy_with(command: &mut Command, file: &Path) -> bool {
    let Ok(content) = File::open(file) else { return false };
    // pbcopy decodes by the locale, and would garble Korean under another one.
    command.stdin(content).env("LC_ALL", "en_US.UTF-8");
    // PowerShell can take several seconds to start.
    run(command, Duration::from_secs(15)) == DesktopResult::Succeeded
}

#[cfg(windows)]
fn copy_to_system_clipboard(file: &Path) -> bool {
    let Ok(text) = std::fs::read_to_string(file) else { return false };
    clipboard_win::set_clipboard_string(&text).is_ok()
}

/// This script decodes its input as UTF-8. `clip.exe` and PowerShell's own `$input` would decode it
/// by the console's code page, which garbles Korean.
#[cfg(unix)]
const POWERSHELL_COPY: &str = "\
    $reader = [IO.StreamReader]::new([Console]::OpenStandardInput(), [Text.Encoding]::UTF8); \
    Set-Clipboard -Value $reader.ReadToEnd()";

/// Another program does the copying, because on X11 the text is lost when its owner exits.
#[cfg(unix)]
fn copy_to_system_clipboard(file: &Path) -> bool {
    let works = |program: &str, args: &[&str]| copy_with(Command::new(program).args(args), file);
    if cfg!(target_os = "macos") && works("pbcopy", &[]) {
        return true;
    }
    let powershell_args = ["-NoProfile", "-NonInteractive", "-Command", POWERSHELL_COPY];
    if is_wsl() && works("powershell.exe", &powershell_args) {
        return true;
    }
    if is_set("WAYLAND_DISPLAY") && works("wl-copy", &["--type", "text/plain;charset=utf-8"]) {
        return true;
    }
    is_set("DISPLAY")
        && (works("xclip", &["-selection", "clipboard"])
            || works("xsel", &["--clipboard", "--input"]))
}

/// Opens an address, and says whether a browser took it. If `BROWSER` names a program, no other is tried.
pub fn open(url: &str) -> bool {
    if let Some(program) = variable("BROWSER") {
        return open_with(Command::new(program).arg(url));
    }
    if cfg!(target_os = "macos") {
        return open_with(Command::new("open").arg(url));
    }
    // Unlike `cmd /c start`, this does not take a `&` in the address for the end of a command.
    if (cfg!(windows) || is_wsl())
        && open_with(Command::new("rundll32.exe").args(["url.dll,FileProtocolHandler", url]))
    {
        return true;
    }
    // Without a display, xdg-open would start a text browser that nobody sees.
    let has_display = is_set("DISPLAY") || is_set("WAYLAND_DISPLAY");
    has_display && open_with(Command::new("xdg-open").arg(url))
}

fn open_with(command: &mut Command) -> bool {
    // A browser that was not open before goes on running, so that is no failure.
    run(command.stdin(Stdio::null()), Duration::from_secs(1)) != DesktopResult::Failed
}

/// Starts the editor that `VISUAL` or `EDITOR` names, on this terminal, and waits for it.
pub fn edit(file: &Path) -> Result<()> {
    let name = ["VISUAL", "EDITOR"].into_iter().find(|name| is_set(name));
    let name = name.context("set VISUAL or EDITOR to your editor, such as `code`")?;
    let editor = std::env::var(name)?;
    let (program, arguments) = split_command_line(&editor);
    let start = |program: &str| {
        subprocess::spawn(Command::new(program).args(arguments.split_whitespace()).arg(file))
    };
    let mut child = start(program);
    // On Windows `code` is a batch file, which is found only by its whole name.
    if cfg!(windows) && child.is_err() {
        child = start(&format!("{program}.cmd"));
    }
    child.with_context(|| format!("cannot start `{editor}`, which {name} names"))?.wait()?;
    Ok(())
}

/// Splits a command line into its program and its arguments. A path with spaces may stand alone, or
/// in quotes before the arguments.
fn split_command_line(line: &str) -> (&str, &str) {
    if Path::new(line).is_file() {
        return (line, "");
    }
    let parts = match line.chars().next() {
        Some(quote @ ('"' | '\'')) => line[1..].split_once(quote),
        _ => line.split_once(' '),
    };
    parts.unwrap_or((line, ""))
}
