//! Starting, measuring and stopping a program on Windows, with job objects.

mod job;
mod threads;

use super::protocol::{Exit, Launch, Probe};
use super::supervisor::{Activity, ResourceUsage};
use crate::files;
use job::JobObject;
use serde::{Deserialize, Serialize};
use std::cell::Cell;
use std::io::{self, IsTerminal};
use std::os::windows::io::{AsHandle, AsRawHandle, FromRawHandle, OwnedHandle, RawHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::time::Duration;
use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation, WAIT_TIMEOUT};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED, WaitForSingleObject,
};

pub type Stream = OwnedHandle;

pub fn duplicate(stream: impl AsHandle) -> io::Result<Stream> {
    stream.as_handle().try_clone_to_owned()
}

/// Whether standard output and standard error end up in one place.
pub fn outputs_are_joined() -> bool {
    io::stdout().is_terminal() && io::stderr().is_terminal()
}

/// What a program needs to run as if the user had started it.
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
            succeeded(unsafe {
                SetHandleInformation(stream, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT)
            })?;
        }
        Ok(Terminal { streams: streams.map(|stream| stream as usize) })
    }

    fn attach(self, command: &mut Command) {
        // SAFETY: this process inherited the handles for this one use.
        let [stdin, stdout, stderr] =
            self.streams.map(|raw| unsafe { Stream::from_raw_handle(raw as RawHandle) });
        command.stdin(stdin).stdout(stdout).stderr(stderr);
    }
}

/// A new process group ignores Ctrl-C.
pub fn hide_from_ctrl_c(command: &mut Command) {
    command.creation_flags(CREATE_NEW_PROCESS_GROUP);
}

/// A program's job holds all its descendants, and ends them when the supervisor's handle closes.
pub fn adopt_descendants() -> io::Result<()> {
    Ok(())
}

pub fn stop_orphans() {}

fn succeeded(result: i32) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

pub struct Process {
    child: Child,
    job: JobObject,
    /// When its activity was last asked for.
    cpu_before: Cell<Duration>,
}

impl Process {
    /// A job can limit only committed memory, which would punish reserving, so the limits are polled.
    pub fn spawn(
        mut command: Command,
        launch: &Launch,
        terminal: Option<Terminal>,
    ) -> io::Result<Self> {
        if let Some(terminal) = terminal {
            terminal.attach(&mut command);
        }
        let job = JobObject::new(match launch.probe {
            Some(Probe::Reserve(bytes)) => Some(bytes),
            _ => None,
        })?;
        // Or it could exit, or start another, before it is in the job.
        command.creation_flags(CREATE_SUSPENDED);
        let mut child = files::retry_if_locked(|| command.spawn())?;
        match job.add(child.as_raw_handle()).and_then(|()| threads::resume(&child)) {
            Ok(()) => Ok(Process { child, job, cpu_before: Cell::default() }),
            Err(error) => child.kill().and(Err(error)),
        }
    }

    pub fn exits_within(&self, time: Duration) -> bool {
        // SAFETY: the handle is open for as long as `child` lives.
        unsafe {
            WaitForSingleObject(self.child.as_raw_handle(), time.as_millis() as u32) != WAIT_TIMEOUT
        }
    }

    pub fn usage(&self) -> ResourceUsage {
        let mut memory = PROCESS_MEMORY_COUNTERS::default();
        // SAFETY: the handle is open, and the pointer and the size are those of `memory`.
        unsafe {
            K32GetProcessMemoryInfo(
                self.child.as_raw_handle(),
                &mut memory,
                size_of::<PROCESS_MEMORY_COUNTERS>() as u32,
            )
        };
        ResourceUsage { cpu: self.job.cpu(), memory: memory.PeakWorkingSetSize as u64 }
    }

    pub fn activity(&self) -> Activity {
        let cpu = self.job.cpu();
        // Listing threads is slow, so it is left for a program that has made no progress.
        match self.cpu_before.replace(cpu) < cpu || threads::any_can_run(&self.child) {
            true => Activity::Working,
            false => Activity::Waiting,
        }
    }

    /// Stops the program if it still runs, and all that it started.
    pub fn finish(mut self) -> io::Result<(Exit, ResourceUsage)> {
        self.job.terminate()?;
        let code = self.child.wait()?.code().unwrap_or(1);
        let exception = match code as u32 {
            0xC000_0005 => "an access violation",
            0xC000_001D => "an illegal instruction",
            0xC000_0094 => "a division by zero",
            0xC000_00FD => "a stack overflow",
            0xC000_0409 => "an abort",
            _ => return Ok((Exit::Code(code), self.usage())),
        };
        Ok((Exit::Killed(exception.to_owned()), self.usage()))
    }
}
