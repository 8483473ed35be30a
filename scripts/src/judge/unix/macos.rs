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

pub fn usage(pid: libc::pid_t) -> ResourceUsage {
    let mut timebase = Timebase { numerator: 1, denominator: 1 };
    // SAFETY: zeroes are a valid `rusage_info_v2`, which is what this call fills, and both
    // pointers are to live values. On failure they stay as they are.
    let info = unsafe {
        let mut info: libc::rusage_info_v2 = std::mem::zeroed();
        libc::proc_pid_rusage(pid, libc::RUSAGE_INFO_V2, (&raw mut info).cast());
        mach_timebase_info(&mut timebase);
        info
    };
    // These times are in Mach ticks, which are nanoseconds only on Intel.
    let ticks = info.ri_user_time + info.ri_system_time;
    let cpu = Duration::from_nanos(
        ticks * u64::from(timebase.numerator) / u64::from(timebase.denominator),
    );
    // Under pressure macOS compresses a program's pages, and only the footprint still counts them.
    ResourceUsage { cpu, memory: info.ri_resident_size.max(info.ri_phys_footprint) }
}
