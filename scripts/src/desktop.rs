//! Uses the clipboard, the browser and the editor. A machine need not have any of them.

use anyhow::{Context, Result};
use std::ffi::OsString;
use std::fs::File;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

/// Reads an environment variable. An empty one counts as not set.
fn variable(name: &str) -> Option<OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}

fn is_set(name: &str) -> bool {
    variable(name).is_some()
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
    let Ok(mut child) = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn() else {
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
    run(command, Duration::from_secs(5)) == DesktopResult::Succeeded
}

#[cfg(windows)]
fn copy_to_system_clipboard(file: &Path) -> bool {
    let Ok(text) = std::fs::read_to_string(file) else { return false };
    clipboard_win::set_clipboard_string(&text).is_ok()
}

/// Another program does the copying, because on X11 the text is lost when its owner exits.
#[cfg(unix)]
fn copy_to_system_clipboard(file: &Path) -> bool {
    let works = |program: &str, args: &[&str]| copy_with(Command::new(program).args(args), file);
    if cfg!(target_os = "macos") && works("pbcopy", &[]) {
        return true;
    }
    if is_set("WAYLAND_DISPLAY") && works("wl-copy", &["--type", "text/plain;charset=utf-8"]) {
        return true;
    }
    is_set("DISPLAY")
        && (works("xclip", &["-selection", "clipboard"])
            || works("xsel", &["--clipboard", "--input"]))
}

/// Opens an address, and says whether a browser took it.
pub fn open(url: &str) -> bool {
    let Some(mut command) = browser() else { return false };
    // A browser that was not open before goes on running, so that is no failure.
    run(command.arg(url).stdin(Stdio::null()), Duration::from_secs(1)) != DesktopResult::Failed
}

/// Chooses the program that `BROWSER` names, or else the system's own way to open an address.
fn browser() -> Option<Command> {
    if let Some(program) = variable("BROWSER") {
        return Some(Command::new(program));
    }
    if cfg!(windows) {
        let mut command = Command::new("rundll32");
        command.arg("url.dll,FileProtocolHandler");
        return Some(command);
    }
    if cfg!(target_os = "macos") {
        return Some(Command::new("open"));
    }
    // Without a display, xdg-open would start a text browser that nobody sees.
    if is_set("DISPLAY") || is_set("WAYLAND_DISPLAY") {
        return Some(Command::new("xdg-open"));
    }
    None
}

/// Starts the editor that `VISUAL` or `EDITOR` names, on this terminal.
pub fn edit(file: &Path) -> Result<Child> {
    let name = ["VISUAL", "EDITOR"].into_iter().find(|name| is_set(name));
    let name = name.context("set VISUAL or EDITOR to your editor, such as `code`")?;
    let editor = std::env::var(name)?;
    let (program, arguments) = split_command_line(&editor);
    let start =
        |program: &str| Command::new(program).args(arguments.split_whitespace()).arg(file).spawn();
    let mut child = start(program);
    // On Windows `code` is a batch file, which is found only by its whole name.
    if cfg!(windows) && child.is_err() {
        child = start(&format!("{program}.cmd"));
    }
    child.with_context(|| format!("cannot start `{editor}`, which {name} names"))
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
