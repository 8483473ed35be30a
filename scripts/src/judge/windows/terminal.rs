//! Hands the user's own streams to a program, through the supervisor.

use serde::{Deserialize, Serialize};
use std::io::{self, IsTerminal};
use std::os::windows::io::{AsHandle, AsRawHandle, FromRawHandle, OwnedHandle, RawHandle};
use std::os::windows::process::CommandExt;
use std::process::Command;
use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP;

pub type Stream = OwnedHandle;

pub fn duplicate(stream: impl AsHandle) -> io::Result<Stream> {
    stream.as_handle().try_clone_to_owned()
}

/// Says whether standard output and standard error lead to one place. Windows can tell that only
/// of a console.
pub fn outputs_are_joined() -> bool {
    io::stdout().is_terminal() && io::stderr().is_terminal()
}

/// This holds what a program needs to run as if the user had started it.
#[derive(Serialize, Deserialize)]
pub struct Terminal {
    streams: [usize; 3],
}

impl Terminal {
    /// Lets the next process that is started inherit the streams.
    pub fn make_inheritable(streams: &[Stream; 3]) -> io::Result<Self> {
        let streams = streams.each_ref().map(AsRawHandle::as_raw_handle);
        for stream in streams {
            // SAFETY: the handle is open.
            if unsafe { SetHandleInformation(stream, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) }
                == 0
            {
                return Err(io::Error::last_os_error());
            }
        }
        Ok(Terminal { streams: streams.map(|stream| stream as usize) })
    }

    pub(super) fn attach(self, command: &mut Command) {
        // SAFETY: this process inherited the handles for this one use.
        let [stdin, stdout, stderr] =
            self.streams.map(|raw| unsafe { Stream::from_raw_handle(raw as RawHandle) });
        command.stdin(stdin).stdout(stdout).stderr(stderr);
    }
}

/// Starts the command in a new process group, because such a group ignores Ctrl-C.
pub fn hide_from_ctrl_c(command: &mut Command) {
    command.creation_flags(CREATE_NEW_PROCESS_GROUP);
}
