//! Measures programs and stops their orphans on Linux. The figures come from `/proc`.

use super::signals;
use crate::judge::usage::{Activity, ResourceUsage};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

/// `ru_maxrss` is in kilobytes.
pub const MAXRSS_UNIT: u64 = 1024;

/// Makes this process the parent of any orphan below it, even one that left the process group.
pub fn adopt_descendants() -> io::Result<()> {
    // SAFETY: this option takes no pointers.
    if unsafe { libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1) } == -1 {
        return Err(io::Error::last_os_error());
    }
    Ok(())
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
            // No child is left.
            -1 => return,
            // Some children still run.
            0 => {
                let orphans = children_by_scan(std::process::id() as libc::pid_t);
                if orphans.is_empty() {
                    return;
                }
                for orphan in orphans {
                    signals::kill(orphan);
                }
                std::thread::sleep(Duration::from_millis(1));
            }
            // One child has been reaped.
            _ => {}
        }
    }
}

/// Adds up the usage of the program and its descendants.
pub fn usage(pid: libc::pid_t) -> ResourceUsage {
    // SAFETY: `sysconf` takes no pointers.
    let ticks_per_second = unsafe { libc::sysconf(libc::_SC_CLK_TCK) } as u64;
    // SAFETY: `sysconf` takes no pointers.
    let page_size = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as u64;
    let mut total = ResourceUsage::default();
    for stat in with_descendants(pid).into_iter().filter_map(Stat::of_process) {
        total.cpu += Duration::from_millis(stat.ticks * 1000 / ticks_per_second);
        total.memory += stat.resident_pages * page_size;
    }
    total
}

/// Returns `None`, because on Linux `ru_maxrss` is the right figure.
pub fn peak_memory_before_reaping(_pid: libc::pid_t) -> Option<u64> {
    None
}

#[derive(Clone, Copy, PartialEq)]
enum ThreadOwner {
    Program,
    Descendant,
}

/// Finds the greatest activity among the threads of the program and of its descendants.
pub fn activity(program: libc::pid_t) -> Activity {
    let mut activities = Vec::new();
    for pid in with_descendants(program) {
        let owner = if pid == program { ThreadOwner::Program } else { ThreadOwner::Descendant };
        for thread in threads(pid) {
            activities.extend(thread_activity(&thread, owner));
        }
    }
    // A program without threads has just exited, and that must not count as sleep.
    activities.into_iter().max().unwrap_or(Activity::Working)
}

/// Returns `None` for a thread that has ended.
fn thread_activity(thread: &Path, owner: ThreadOwner) -> Option<Activity> {
    match Stat::read(thread)?.state {
        // The thread can run, or it waits for the disk.
        'R' | 'D' => return Some(Activity::Working),
        // The thread is a zombie, or dead.
        'Z' | 'X' => return None,
        _ => {}
    }
    // This file holds the system call's number and its arguments. Some sandboxes lack the file.
    let Ok(call) = fs::read_to_string(thread.join("syscall")) else {
        return Some(Activity::Waiting);
    };
    let words: Vec<&str> = call.split_whitespace().collect();
    let (number, arguments) = words.split_first()?;
    let Ok(number) = number.parse() else {
        // The file says `running` if the thread has woken up in the meantime.
        return Some(Activity::Working);
    };
    Some(match (number, arguments) {
        // A write to standard error blocks only because the supervisor is slow to read it.
        (libc::SYS_write | libc::SYS_writev, ["0x2", ..]) if owner == ThreadOwner::Program => {
            Activity::Working
        }
        (libc::SYS_read | libc::SYS_readv | libc::SYS_write | libc::SYS_writev, _) => {
            Activity::OnPipe
        }
        // The fourth argument of `futex` is its time-out.
        (libc::SYS_futex, [_, _, _, "0x0", ..]) | (libc::SYS_wait4, _) => Activity::Parked,
        _ => Activity::Asleep,
    })
}

/// Lists the program and its descendants. This is quick, but it finds no descendant on a kernel
/// that was built without the `children` files.
fn with_descendants(program: libc::pid_t) -> Vec<libc::pid_t> {
    let mut visited = Vec::new();
    let mut pending = vec![program];
    while let Some(pid) = pending.pop() {
        visited.push(pid);
        for thread in threads(pid) {
            let children = fs::read_to_string(thread.join("children")).unwrap_or_default();
            pending.extend(children.split_whitespace().flat_map(str::parse::<libc::pid_t>));
        }
    }
    visited
}

fn threads(pid: libc::pid_t) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(format!("/proc/{pid}/task")) else { return Vec::new() };
    entries.flatten().map(|thread| thread.path()).collect()
}

/// Looks at every process of the system. This is slow, but it works on every kernel.
fn children_by_scan(parent: libc::pid_t) -> Vec<libc::pid_t> {
    let Ok(entries) = fs::read_dir("/proc") else { return Vec::new() };
    let mut children = Vec::new();
    for entry in entries.flatten() {
        if let Ok(pid) = entry.file_name().to_string_lossy().parse()
            && Stat::of_process(pid).is_some_and(|stat| stat.parent == parent)
        {
            children.push(pid);
        }
    }
    children
}

/// These are the fields that we need of a `stat` file in `/proc`.
struct Stat {
    state: char,
    parent: libc::pid_t,
    /// This is user and system time, with that of the children that the process has waited for.
    ticks: u64,
    resident_pages: u64,
}

impl Stat {
    fn of_process(pid: libc::pid_t) -> Option<Self> {
        Stat::read(Path::new(&format!("/proc/{pid}")))
    }

    fn read(dir: &Path) -> Option<Self> {
        let text = fs::read_to_string(dir.join("stat")).ok()?;
        // The program's name is in parentheses, and may itself hold spaces and parentheses.
        let (_, after_name) = text.rsplit_once(") ")?;
        let fields: Vec<&str> = after_name.split(' ').take(22).collect();
        // The fields are numbered as in proc(5), where the state after the name is field 3.
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        Some(Stat {
            state: fields.first()?.chars().next()?,
            parent: field(4)? as libc::pid_t,
            ticks: field(14)? + field(15)? + field(16)? + field(17)?,
            resident_pages: field(24)?,
        })
    }
}
