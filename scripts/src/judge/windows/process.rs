//! Starts, measures and stops one program.

use super::job::JobObject;
use super::terminal::Terminal;
use super::threads;
use crate::judge::protocol::{Exit, Launch, Probe};
use crate::judge::usage::{Activity, ResourceUsage};
use crate::subprocess;
use std::cell::Cell;
use std::io;
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::time::Duration;
use windows_sys::Win32::Foundation::WAIT_TIMEOUT;
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{CREATE_SUSPENDED, WaitForSingleObject};

pub struct Process {
    child: Child,
    job: JobObject,
    /// This was the CPU time at the last call of `activity`.
    cpu_before: Cell<Duration>,
}

impl Process {
    /// Starts the program in a job of its own, so that its children can be stopped too.
    pub fn spawn(mut command: Command, launch: &Launch) -> io::Result<Self> {
        // A job's limit also counts memory that is only reserved, so it is set only for this probe.
        let most_committed = match launch.probe {
            Some(Probe::Reserve(bytes)) => Some(bytes),
            _ => None,
        };
        let job = JobObject::new(most_committed)?;
        // A running program could exit, or start another one, before it is in the job.
        command.creation_flags(CREATE_SUSPENDED);
        let mut child = subprocess::spawn(&mut command)?;
        if let Err(error) = job.add(child.as_raw_handle()).and_then(|()| threads::resume(&child)) {
            child.kill()?;
            return Err(error);
        }
        Ok(Process { child, job, cpu_before: Cell::default() })
    }

    /// Starts the program on the user's own streams.
    pub fn spawn_attached(
        mut command: Command,
        launch: &Launch,
        terminal: Terminal,
    ) -> io::Result<Self> {
        terminal.attach(&mut command);
        Process::spawn(command, launch)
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
        let has_progressed = self.cpu_before.replace(cpu) < cpu;
        // Listing threads is slow, so it is done only for a program that has made no progress.
        if has_progressed || threads::any_can_run(&self.child) {
            Activity::Working
        } else {
            Activity::Waiting
        }
    }

    /// Stops the program and all that it started, if they still run.
    pub fn finish(mut self) -> io::Result<(Exit, ResourceUsage)> {
        self.job.terminate()?;
        let code = self.child.wait()?.code().unwrap_or(1);
        Ok((exit_of(code), self.usage()))
    }
}

/// Windows reports an exception as an exit code.
fn exit_of(code: i32) -> Exit {
    let exception = match code as u32 {
        0xC000_0005 => "an access violation",
        0xC000_001D => "an illegal instruction",
        0xC000_0094 => "a division by zero",
        0xC000_00FD => "a stack overflow",
        0xC000_0409 => "an abort",
        _ => return Exit::Code(code),
    };
    Exit::Killed(exception.to_owned())
}
