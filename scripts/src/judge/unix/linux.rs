//! What only Linux does, or does its own way.

use crate::judge::supervisor::Usage;
use std::time::Duration;
use std::{fs, io};

/// `ru_maxrss` is in kilobytes.
pub const MAXRSS_UNIT: u64 = 1024;

/// Makes this process the parent of any orphan below it, even one that left the process group.
pub fn adopt_descendants() -> io::Result<()> {
    // SAFETY: this option takes no pointers.
    super::retry(|| unsafe { libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1) })
}

pub fn die_with_parent() {
    // SAFETY: this option takes no pointers.
    unsafe { libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL) };
}

/// Kills and reaps until this process has no children.
pub fn stop_orphans() {
    loop {
        // SAFETY: a null status pointer is allowed.
        match unsafe { libc::waitpid(-1, std::ptr::null_mut(), libc::WNOHANG) } {
            -1 => return,
            0 => {
                let orphans = children_by_scan(std::process::id() as libc::pid_t);
                if orphans.is_empty() {
                    return;
                }
                orphans.into_iter().for_each(super::kill);
                std::thread::sleep(Duration::from_millis(1));
            }
            _ => {}
        }
    }
}

/// The sum over the program and its descendants.
pub fn usage(pid: libc::pid_t) -> Usage {
    // SAFETY: `sysconf` takes no pointers.
    let [ticks_per_second, page] =
        [libc::_SC_CLK_TCK, libc::_SC_PAGESIZE].map(|name| unsafe { libc::sysconf(name) } as u64);
    let (mut total, mut pending) = (Usage::default(), vec![pid]);
    while let Some(pid) = pending.pop() {
        let Some(stat) = Stat::read(pid) else { continue };
        total.cpu += Duration::from_millis(stat.ticks * 1000 / ticks_per_second);
        total.memory += stat.resident_pages * page;
        pending.extend(children(pid));
    }
    total
}

/// Quick, but empty on a kernel built without these files.
fn children(pid: libc::pid_t) -> Vec<libc::pid_t> {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    let lists: Vec<_> = threads
        .filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok())
        .collect();
    lists
        .iter()
        .flat_map(|list| list.split_whitespace())
        .filter_map(|pid| pid.parse().ok())
        .collect()
}

fn children_by_scan(parent: libc::pid_t) -> Vec<libc::pid_t> {
    let pids = fs::read_dir("/proc")
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    pids.filter(|&pid| Stat::read(pid).is_some_and(|stat| stat.parent == parent)).collect()
}

struct Stat {
    parent: libc::pid_t,
    /// User and system time, with that of the children that it has waited for.
    ticks: u64,
    resident_pages: u64,
}

impl Stat {
    fn read(pid: libc::pid_t) -> Option<Self> {
        let text = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
        let fields: Vec<_> = text.rsplit_once(')')?.1.split_whitespace().collect();
        // Numbered as in proc(5), where the state after the name is field 3.
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        Some(Stat {
            parent: field(4)? as libc::pid_t,
            ticks: (14..=17).map(field).sum::<Option<u64>>()?,
            resident_pages: field(24)?,
        })
    }
}
