//! Resumes and inspects a process's threads, for which the standard library keeps no handles.

use std::io;
use std::os::windows::io::{AsRawHandle, RawHandle};
use std::process::Child;
use windows_sys::Wdk::System::SystemInformation::{
    NtQuerySystemInformation, SystemProcessInformation,
};
use windows_sys::Win32::Foundation::{NTSTATUS, STATUS_INFO_LENGTH_MISMATCH};
use windows_sys::Win32::System::WindowsProgramming::{
    SYSTEM_PROCESS_INFORMATION, SYSTEM_THREAD_INFORMATION,
};

/// These states are: ready, running, on standby, waiting for the stack to be paged in, and ready
/// but deferred.
const RUNNABLE_STATES: [u32; 5] = [1, 2, 3, 6, 7];

// SAFETY: ntdll has exported this since Windows XP. The documented way to find a thread to resume
// lists every thread of the system, which would double the cost of a short run.
#[link(name = "ntdll")]
unsafe extern "system" {
    fn NtResumeProcess(process: RawHandle) -> NTSTATUS;
}

pub fn resume(child: &Child) -> io::Result<()> {
    // SAFETY: the handle is open for as long as `child` lives.
    match unsafe { NtResumeProcess(child.as_raw_handle()) } {
        0.. => Ok(()),
        status => Err(io::Error::other(format!("it cannot be resumed (status {status:#x})"))),
    }
}

/// Says whether one of the process's threads is on a core, or waits only for a core.
pub fn any_can_run(child: &Child) -> bool {
    let Some(table) = process_table() else { return false };
    let Some(threads) = threads_of(child.id(), &table) else { return false };
    threads.iter().any(|thread| RUNNABLE_STATES.contains(&thread.ThreadState))
}

fn threads_of(pid: u32, table: &[u8]) -> Option<Vec<SYSTEM_THREAD_INFORMATION>> {
    let mut entry = table;
    loop {
        // SAFETY: the structure holds only numbers and raw pointers.
        let process: SYSTEM_PROCESS_INFORMATION = unsafe { read(entry) }?;
        if process.UniqueProcessId as usize == pid as usize {
            let records = entry[size_of_val(&process)..]
                .chunks(size_of::<SYSTEM_THREAD_INFORMATION>())
                .take(process.NumberOfThreads as usize);
            // SAFETY: a thread's structure also holds only numbers and raw pointers.
            return Some(records.filter_map(|bytes| unsafe { read(bytes) }).collect());
        }
        if process.NextEntryOffset == 0 {
            return None;
        }
        entry = entry.get(process.NextEntryOffset as usize..)?;
    }
}

/// Asks for a table with an entry for each process, in which its threads follow the process.
fn process_table() -> Option<Vec<u8>> {
    let mut needed = 512 << 10;
    loop {
        // The buffer is twice as large as needed, because the table can grow between two calls.
        let size = needed * 2;
        let mut table = vec![0; size as usize];
        // SAFETY: the pointer and the size are those of `table`, which the heap aligns for any field.
        let status = unsafe {
            NtQuerySystemInformation(
                SystemProcessInformation,
                table.as_mut_ptr().cast(),
                size,
                &mut needed,
            )
        };
        if status >= 0 {
            return Some(table);
        }
        if status != STATUS_INFO_LENGTH_MISMATCH || needed <= size {
            return None;
        }
    }
}

/// # Safety
///
/// Any bytes must be a valid `T`.
unsafe fn read<T>(bytes: &[u8]) -> Option<T> {
    if bytes.len() < size_of::<T>() {
        return None;
    }
    // SAFETY: there are enough bytes, and the caller promises that they are a valid `T`.
    Some(unsafe { bytes.as_ptr().cast::<T>().read_unaligned() })
}
