//! Starting, measuring and stopping a program on Windows, with job objects.

use super::Limits;
use super::runner::Exit;
use super::supervisor::Usage;
use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle, RawHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::time::Duration;
use windows_sys::Win32::Foundation::{FILETIME, WAIT_TIMEOUT};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectBasicAccountingInformation,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
    TerminateJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, GetCurrentProcess, GetProcessTimes, WaitForSingleObject,
};

/// A new process group ignores Ctrl-C.
pub fn hide_from_ctrl_c(command: &mut Command) {
    command.creation_flags(CREATE_NEW_PROCESS_GROUP);
}

/// Puts the supervisor into a job, so that every descendant ends when it does. That includes one
/// started in the moment before its parent joined a job of its own.
pub fn adopt_descendants() -> io::Result<()> {
    let job = Job::new()?;
    // SAFETY: takes no arguments, and returns a handle that needs no closing.
    job.add(unsafe { GetCurrentProcess() })?;
    // Closing the handle would end this very process. Windows closes it on exit.
    std::mem::forget(job);
    Ok(())
}

fn succeeded(result: i32) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

struct Job(OwnedHandle);

impl Job {
    fn new() -> io::Result<Self> {
        // SAFETY: null asks for default security and no name.
        let handle = unsafe { CreateJobObjectW(std::ptr::null(), std::ptr::null()) };
        succeeded(i32::from(!handle.is_null()))?;
        // SAFETY: the handle is new, valid and owned by nothing else.
        let job = Job(unsafe { OwnedHandle::from_raw_handle(handle) });
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        let size = size_of_val(&limits) as u32;
        // SAFETY: the pointer and the size are those of the structure that this class expects.
        succeeded(unsafe {
            SetInformationJobObject(
                handle,
                JobObjectExtendedLimitInformation,
                (&raw const limits).cast(),
                size,
            )
        })?;
        Ok(job)
    }

    fn add(&self, process: RawHandle) -> io::Result<()> {
        // SAFETY: both handles are open.
        succeeded(unsafe { AssignProcessToJobObject(self.0.as_raw_handle(), process) })
    }

    fn cpu(&self) -> Duration {
        let mut used = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        let (class, size) = (JobObjectBasicAccountingInformation, size_of_val(&used) as u32);
        // SAFETY: the pointer and the size are those of the structure that this class fills.
        unsafe {
            QueryInformationJobObject(
                self.0.as_raw_handle(),
                class,
                (&raw mut used).cast(),
                size,
                std::ptr::null_mut(),
            )
        };
        Duration::from_nanos((used.TotalUserTime + used.TotalKernelTime) as u64 * 100)
    }
}

pub struct Process {
    child: Child,
    job: Job,
}

impl Process {
    /// A job can limit only committed memory, which would punish reserving, so the limits are polled.
    pub fn spawn(mut command: Command, _limits: Limits) -> io::Result<Self> {
        let job = Job::new()?;
        let mut child = command.spawn()?;
        match job.add(child.as_raw_handle()) {
            // A quick program may be over already, and then can join no job.
            Err(error) if child.try_wait()?.is_none() => child.kill().and(Err(error)),
            _ => Ok(Process { child, job }),
        }
    }

    pub fn exits_within(&self, time: Duration) -> bool {
        // SAFETY: the handle is open for as long as `child` lives.
        unsafe {
            WaitForSingleObject(self.child.as_raw_handle(), time.as_millis() as u32) != WAIT_TIMEOUT
        }
    }

    pub fn usage(&self) -> Usage {
        let mut memory = PROCESS_MEMORY_COUNTERS::default();
        // SAFETY: the handle is open, and the pointer and the size are those of `memory`.
        unsafe {
            K32GetProcessMemoryInfo(
                self.child.as_raw_handle(),
                &mut memory,
                size_of::<PROCESS_MEMORY_COUNTERS>() as u32,
            )
        };
        Usage { cpu: self.job.cpu().max(self.own_cpu()), memory: memory.PeakWorkingSetSize as u64 }
    }

    /// The job misses a program that was over before it could join.
    fn own_cpu(&self) -> Duration {
        let [mut created, mut exited, mut kernel, mut user] = [FILETIME::default(); 4];
        // SAFETY: the handle is open, and all four pointers are to live values.
        unsafe {
            GetProcessTimes(
                self.child.as_raw_handle(),
                &mut created,
                &mut exited,
                &mut kernel,
                &mut user,
            )
        };
        let ticks =
            |time: FILETIME| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
        Duration::from_nanos((ticks(kernel) + ticks(user)) * 100)
    }

    /// Stops the program if it still runs, and all that it started.
    pub fn finish(mut self) -> io::Result<(Exit, Usage)> {
        // SAFETY: the handle is open.
        succeeded(unsafe { TerminateJobObject(self.job.0.as_raw_handle(), 1) })?;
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
