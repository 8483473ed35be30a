//! A job object holds a program and every process that the program starts.

use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle, RawHandle};
use std::time::Duration;
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOB_OBJECT_LIMIT_PROCESS_MEMORY,
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JobObjectBasicAccountingInformation, JobObjectExtendedLimitInformation,
    QueryInformationJobObject, SetInformationJobObject, TerminateJobObject,
};

pub struct JobObject(OwnedHandle);

impl JobObject {
    pub fn new(most_committed: Option<u64>) -> io::Result<Self> {
        // SAFETY: null asks for default security and no name.
        let handle = unsafe { CreateJobObjectW(std::ptr::null(), std::ptr::null()) };
        if handle.is_null() {
            return Err(io::Error::last_os_error());
        }
        // SAFETY: the handle is new, valid and owned by nothing else.
        let job = JobObject(unsafe { OwnedHandle::from_raw_handle(handle) });
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        if let Some(bytes) = most_committed {
            limits.BasicLimitInformation.LimitFlags |= JOB_OBJECT_LIMIT_PROCESS_MEMORY;
            limits.ProcessMemoryLimit = bytes as usize;
        }
        let size = size_of_val(&limits) as u32;
        // SAFETY: the pointer and the size are those of the structure that this class expects.
        ensure_success(unsafe {
            SetInformationJobObject(
                handle,
                JobObjectExtendedLimitInformation,
                (&raw const limits).cast(),
                size,
            )
        })?;
        Ok(job)
    }

    pub fn add(&self, process: RawHandle) -> io::Result<()> {
        // SAFETY: both handles are open.
        ensure_success(unsafe { AssignProcessToJobObject(self.0.as_raw_handle(), process) })
    }

    pub fn terminate(&self) -> io::Result<()> {
        // SAFETY: the handle is open.
        ensure_success(unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) })
    }

    pub fn cpu(&self) -> Duration {
        let mut used = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        let size = size_of_val(&used) as u32;
        // SAFETY: the pointer and the size are those of the structure that this class fills.
        unsafe {
            QueryInformationJobObject(
                self.0.as_raw_handle(),
                JobObjectBasicAccountingInformation,
                (&raw mut used).cast(),
                size,
                std::ptr::null_mut(),
            )
        };
        // Windows counts these times in units of 100 ns.
        Duration::from_nanos((used.TotalUserTime + used.TotalKernelTime) as u64 * 100)
    }
}

/// These calls return zero when they fail.
fn ensure_success(result: i32) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
