//! Finds gdb or lldb, and starts it on a program.

use crate::judge::{Limits, system};
use crate::{files, subprocess};
use anyhow::{Context, Result, bail};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

/// This file holds the program's input. It lies beside the program, and the debugger runs in that
/// folder, so no path has to be quoted in the debugger's own language.
pub const INPUT_NAME: &str = "pskit-debug.in";

/// This file holds the commands that lldb got through a pipe.
const COMMANDS_NAME: &str = "commands.txt";

const CHOICE_VARIABLE: &str = "PSKIT_DEBUGGER";

/// The `rust-` programs come with Rust. They start the debugger so that it can print a `Vec`.
const GDB_FIRST: [&str; 4] = ["rust-gdb", "gdb", "rust-lldb", "lldb"];
/// gdb does not run on Apple's processors, and cannot read the files of Microsoft's linker.
const LLDB_FIRST: [&str; 4] = ["rust-lldb", "lldb", "rust-gdb", "gdb"];

/// Says where the debugged program reads from.
#[derive(Clone, Copy, PartialEq)]
pub enum DebugInput {
    /// It reads the file [`INPUT_NAME`].
    File,
    /// It reads what the user types.
    Terminal,
}

/// Says what happened when a debugger was started without a program.
enum Trial {
    Works,
    Missing,
    Fails(String),
}

pub struct Debugger {
    program: PathBuf,
}

impl Debugger {
    pub fn find() -> Result<Self> {
        if let Some(chosen) = std::env::var_os(CHOICE_VARIABLE)
            && !chosen.is_empty()
        {
            return Debugger::chosen_by_user(chosen.into());
        }
        let prefers_lldb = cfg!(any(target_os = "macos", target_env = "msvc"));
        let candidates = if prefers_lldb { LLDB_FIRST } else { GDB_FIRST };
        let mut broken = None;
        for name in candidates {
            let debugger = Debugger { program: name.into() };
            match debugger.try_alone() {
                Trial::Works => return Ok(debugger),
                // The `rust-` programs also fail when there is no debugger behind them.
                Trial::Fails(cause) if !name.starts_with("rust-") => {
                    broken.get_or_insert(debugger.does_not_start(&cause));
                }
                Trial::Fails(_) | Trial::Missing => {}
            }
        }
        if let Some(message) = broken {
            bail!(message);
        }
        bail!(
            "`debug` needs gdb or lldb, and neither is on the PATH; {}, or set {CHOICE_VARIABLE} \
             to your debugger",
            how_to_install()
        )
    }

    fn chosen_by_user(mut program: PathBuf) -> Result<Self> {
        // The debugger starts in another folder. A bare name is looked up in the PATH.
        if program.components().count() > 1 {
            program = std::path::absolute(program)?;
        }
        let debugger = Debugger { program };
        match debugger.try_alone() {
            Trial::Works => Ok(debugger),
            Trial::Fails(cause) => bail!(debugger.does_not_start(&cause)),
            Trial::Missing => bail!(
                "cannot run {}, which {CHOICE_VARIABLE} names; it must be gdb or lldb",
                debugger.program.display()
            ),
        }
    }

    /// Starts the debugger without a program. It is not enough that the file exists: rustup installs
    /// `rust-gdb` even without gdb, and `rust-lldb` fails if lldb's Python is broken, as on Debian 12.
    fn try_alone(&self) -> Trial {
        let Ok(output) = subprocess::output(Command::new(&self.program).arg("--batch")) else {
            return Trial::Missing;
        };
        if output.status.success() {
            return Trial::Works;
        }
        match String::from_utf8_lossy(&output.stderr).lines().next() {
            Some(line) => Trial::Fails(line.to_owned()),
            None => Trial::Fails(output.status.to_string()),
        }
    }

    fn does_not_start(&self, cause: &str) -> String {
        let mut message =
            format!("{} is installed, but does not start: {cause}", self.program.display());
        if cfg!(windows) && self.is_lldb() {
            message += "\nLLVM's lldb needs one certain version of Python, such as 3.11 for \
                        `python311.dll`; install that version, and put it on the PATH";
        }
        message
    }

    fn is_lldb(&self) -> bool {
        self.program.file_name().unwrap_or_default().to_string_lossy().contains("lldb")
    }

    /// Runs the debugger on the tool's own streams until the user leaves it.
    pub fn run(&self, executable: &Path, input: DebugInput, limits: Limits) -> Result<()> {
        let dir = executable.parent().context("a program has a folder")?;
        let mut command = Command::new(&self.program);
        command.current_dir(dir);
        if self.is_lldb() {
            add_lldb_options(&mut command, input);
            if !io::stdin().is_terminal() {
                pass_piped_commands_to_lldb(&mut command, dir)?;
            }
        } else {
            add_gdb_options(&mut command, input);
        }
        command.arg(executable);

        // Only the memory limit has an effect, as the size of the stack.
        let limits = Limits { time: Duration::MAX, ..limits };
        let name = self.program.display();
        let mut child = system::spawn_debugger(command, limits)
            .with_context(|| format!("cannot run {name}"))?;
        let status = child.wait()?;
        if !status.success() {
            bail!("{name} failed ({status})");
        }
        Ok(())
    }
}

fn add_gdb_options(command: &mut Command, input: DebugInput) {
    command.arg("--quiet");
    if input == DebugInput::File {
        command.arg("--eval-command").arg(format!("set args < {INPUT_NAME}"));
    }
}

fn add_lldb_options(command: &mut Command, input: DebugInput) {
    // lldb's own name for gdb's `break main.rs:5` is `b`. With this alias, both work.
    command.args(["--one-line", "command alias break _regexp-break"]);
    if input == DebugInput::File {
        command.arg("--one-line").arg(format!("settings set target.input-path {INPUT_NAME}"));
    }
}

/// lldb does not wait for a running program to stop before it reads on from a pipe, so it would lose
/// the commands after `run`. It does wait when it reads them from a file.
fn pass_piped_commands_to_lldb(command: &mut Command, dir: &Path) -> Result<()> {
    let commands =
        io::read_to_string(io::stdin()).context("cannot read the debugger's commands")?;
    files::write_scratch(&dir.join(COMMANDS_NAME), commands)?;
    command.args(["--one-line", "settings set auto-confirm true"]);
    command.arg("--one-line").arg(format!(
        "command source --stop-on-error false --stop-on-continue false {COMMANDS_NAME}"
    ));
    Ok(())
}

fn how_to_install() -> &'static str {
    if cfg!(target_os = "macos") {
        "run `xcode-select --install`"
    } else if cfg!(target_env = "msvc") {
        "install LLVM, which has lldb, and the version of Python that it asks for"
    } else if cfg!(windows) {
        "install MinGW-w64, which has gdb"
    } else {
        "run `sudo apt install gdb` or the like"
    }
}
