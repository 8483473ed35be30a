//! What only Linux does, or does its own way.

use crate::judge::supervisor::{Activity, ResourceUsage};
use std::path::{Path, PathBuf};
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
pub fn usage(pid: libc::pid_t) -> ResourceUsage {
    // SAFETY: `sysconf` takes no pointers.
    let [ticks_per_second, page] =
        [libc::_SC_CLK_TCK, libc::_SC_PAGESIZE].map(|name| unsafe { libc::sysconf(name) } as u64);
    let mut total = ResourceUsage::default();
    for stat in family(pid).into_iter().filter_map(Stat::of_process) {
        total.cpu += Duration::from_millis(stat.ticks * 1000 / ticks_per_second);
        total.memory += stat.resident_pages * page;
    }
    total
}

/// Of the program and its descendants.
pub fn activity(program: libc::pid_t) -> Activity {
    let of_process =
        |pid| threads(pid).filter_map(move |thread| thread_activity(&thread, pid == program)).max();
    // With no thread left, it is about to be seen to exit.
    family(program).into_iter().filter_map(of_process).max().unwrap_or(Activity::Working)
}

/// `None` for a thread that has ended.
fn thread_activity(thread: &Path, is_own: bool) -> Option<Activity> {
    match Stat::read(thread)?.state {
        'R' | 'D' => return Some(Activity::Working),
        'Z' | 'X' => return None,
        _ => {}
    }
    // The number of the call, and then its arguments. Some sandboxes do not have this file.
    let Ok(call) = fs::read_to_string(thread.join("syscall")) else {
        return Some(Activity::Waiting);
    };
    let words: Vec<_> = call.split_whitespace().collect();
    Some(match (words.first()?.parse(), &words[1..]) {
        // The word is `running`.
        (Err(_), _) => Activity::Working,
        // It is the supervisor that is slow to read standard error.
        (Ok(libc::SYS_write | libc::SYS_writev), ["0x2", ..]) if is_own => Activity::Working,
        (Ok(libc::SYS_read | libc::SYS_readv | libc::SYS_write | libc::SYS_writev), _) => {
            Activity::OnPipe
        }
        (Ok(libc::SYS_futex), [_, _, _, "0x0", ..]) | (Ok(libc::SYS_wait4), _) => Activity::Parked,
        _ => Activity::Asleep,
    })
}

/// The program and its descendants. Quick, but it finds none on a kernel built without these files.
fn family(program: libc::pid_t) -> Vec<libc::pid_t> {
    let (mut found, mut visited) = (vec![program], 0);
    while let Some(&pid) = found.get(visited) {
        visited += 1;
        for thread in threads(pid) {
            let children = fs::read_to_string(thread.join("children")).unwrap_or_default();
            found.extend(children.split_whitespace().flat_map(str::parse::<libc::pid_t>));
        }
    }
    found
}

fn threads(pid: libc::pid_t) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    entries.map(|thread| thread.path())
}

fn children_by_scan(parent: libc::pid_t) -> Vec<libc::pid_t> {
    let pids = fs::read_dir("/proc")
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    pids.filter(|&pid| Stat::of_process(pid).is_some_and(|stat| stat.parent == parent)).collect()
}

struct Stat {
    state: char,
    parent: libc::pid_t,
    /// User and system time, with that of the children that it has waited for.
    ticks: u64,
    resident_pages: u64,
}

impl Stat {
    fn of_process(pid: libc::pid_t) -> Option<Self> {
        Stat::read(Path::new(&format!("/proc/{pid}")))
    }

    fn read(dir: &Path) -> Option<Self> {
        let text = fs::read_to_string(dir.join("stat")).ok()?;
        let fields: Vec<_> = text.rsplit_once(") ")?.1.split(' ').take(22).collect();
        // Numbered as in proc(5), where the state after the name is field 3.
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        Some(Stat {
            state: fields.first()?.chars().next()?,
            parent: field(4)? as libc::pid_t,
            ticks: (14..=17).map(field).sum::<Option<u64>>()?,
            resident_pages: field(24)?,
        })
    }
}
