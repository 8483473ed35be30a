//! Measures programs on macOS. A process cannot adopt orphans there, so only a program's process
//! group is stopped with it.

use crate::judge::usage::{Activity, ResourceUsage};
use std::time::Duration;

/// `ru_maxrss` is in bytes.
pub const MAXRSS_UNIT: u64 = 1;

pub fn adopt_descendants() -> std::io::Result<()> {
    Ok(())
}

pub fn die_with_parent() {}

pub fn stop_orphans() {}

pub fn activity(pid: libc::pid_t) -> Activity {
    let size = size_of::<libc::proc_taskinfo>() as libc::c_int;
    // SAFETY: zeroes are a valid `proc_taskinfo`, which is what this call fills, and the pointer
    // and the size are its own. On failure it stays as it is.
    let info = unsafe {
        let mut info: libc::proc_taskinfo = std::mem::zeroed();
        libc::proc_pidinfo(pid, libc::PROC_PIDTASKINFO, 0, (&raw mut info).cast(), size);
        info
    };
    // The count includes threads that wait for a core.
    if info.pti_numrunning > 0 { Activity::Working } else { Activity::Waiting }
}

#[repr(C)]
struct Timebase {
    numerator: u32,
    denominator: u32,
}

// SAFETY: this matches <mach/mach_time.h>. The libc crate has deprecated its own declaration.
unsafe extern "C" {
    fn mach_timebase_info(info: *mut Timebase) -> libc::c_int;
}

/// The memory is the peak of the *footprint*, and not the resident size. macOS leaves freed pages
/// resident until it needs them, so the resident size can be far above what a Linux judge measures.
/// The footprint leaves those pages out, and it includes the pages that macOS has compressed.
pub fn usage(pid: libc::pid_t) -> ResourceUsage {
    let Some(info) = resource_info(pid) else { return ResourceUsage::default() };
    ResourceUsage {
        cpu: duration_of_ticks(info.ri_user_time + info.ri_system_time),
        memory: info.ri_lifetime_max_phys_footprint,
    }
}

/// Returns the peak footprint of a program that has exited. macOS keeps it until the program is
/// reaped. `ru_maxrss` will not do, because it is the peak of the resident size.
pub fn peak_memory_before_reaping(pid: libc::pid_t) -> Option<u64> {
    Some(resource_info(pid)?.ri_lifetime_max_phys_footprint)
}

fn resource_info(pid: libc::pid_t) -> Option<libc::rusage_info_v4> {
    // SAFETY: zeroes are a valid `rusage_info_v4`.
    let mut info: libc::rusage_info_v4 = unsafe { std::mem::zeroed() };
    // SAFETY: the pointer is to a live value of the type that `RUSAGE_INFO_V4` asks for.
    let result =
        unsafe { libc::proc_pid_rusage(pid, libc::RUSAGE_INFO_V4, (&raw mut info).cast()) };
    if result == 0 { Some(info) } else { None }
}

/// Converts Mach ticks, which are nanoseconds only on Intel.
fn duration_of_ticks(ticks: u64) -> Duration {
    let mut timebase = Timebase { numerator: 1, denominator: 1 };
    // SAFETY: the pointer is to a live value, which stays as it is on failure.
    unsafe { mach_timebase_info(&mut timebase) };
    Duration::from_nanos(ticks * u64::from(timebase.numerator) / u64::from(timebase.denominator))
}
