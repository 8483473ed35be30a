//! Starting, measuring and stopping a program on Linux and macOS.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
mod kernel;

pub use kernel::adopt_descendants;

use super::Limits;
use super::runner::Exit;
use super::supervisor::Usage;
use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

/// The terminal signals its foreground group only.
pub fn hide_from_ctrl_c(command: &mut Command) {
    command.process_group(0);
}

pub struct Process {
    pid: libc::pid_t,
    /// Disconnects when the program has exited.
    running: Receiver<()>,
}

impl Process {
    pub fn spawn(mut command: Command, limits: Limits) -> io::Result<Self> {
        let prepare = move || {
            // Lowers or raises the soft limit as far as the hard one allows.
            let set = |resource, wanted: u64| {
                let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
                // SAFETY: both calls get a pointer to a live `rlimit`.
                unsafe {
                    if libc::getrlimit(resource, &mut limit) == 0 {
                        limit.rlim_cur = limit.rlim_max.min(wanted as libc::rlim_t);
                        libc::setrlimit(resource, &limit);
                    }
                }
            };
            set(libc::RLIMIT_CORE, 0);
            // In case the supervisor itself is killed.
            set(libc::RLIMIT_CPU, limits.time.as_secs() + 3);
            if cfg!(target_os = "linux") {
                set(libc::RLIMIT_STACK, limits.memory);
            }
            kernel::die_with_parent();
            Ok(())
        };
        // SAFETY: between fork and exec, `prepare` makes only system calls and does not allocate.
        let pid =
            unsafe { command.process_group(0).pre_exec(prepare) }.spawn()?.id() as libc::pid_t;
        let (sender, running) = mpsc::channel();
        std::thread::spawn(move || {
            // SAFETY: zeroes are a valid `siginfo_t`, which `waitid` fills. `WNOWAIT` leaves the process
            // unreaped, so its number cannot go to another before `finish` has signalled the group.
            let _ = retry(|| unsafe {
                libc::waitid(
                    libc::P_PID,
                    pid as libc::id_t,
                    &mut std::mem::zeroed(),
                    libc::WEXITED | libc::WNOWAIT,
                )
            });
            drop(sender);
        });
        Ok(Process { pid, running })
    }

    pub fn exits_within(&self, time: Duration) -> bool {
        self.running.recv_timeout(time) != Err(RecvTimeoutError::Timeout)
    }

    pub fn usage(&self) -> Usage {
        kernel::usage(self.pid)
    }

    /// Stops the program if it still runs, and all that it started.
    pub fn finish(self) -> io::Result<(Exit, Usage)> {
        kill(-self.pid);
        kill(self.pid);
        let _ = self.running.recv();
        let mut status = 0;
        // SAFETY: zeroes are a valid `rusage`.
        let mut used: libc::rusage = unsafe { std::mem::zeroed() };
        // SAFETY: both pointers are to live values, and the process is this one's child.
        retry(|| unsafe { libc::wait4(self.pid, &mut status, 0, &mut used) })?;
        kernel::stop_orphans();
        let time =
            |value: libc::timeval| Duration::new(value.tv_sec as u64, value.tv_usec as u32 * 1000);
        let usage = Usage {
            cpu: time(used.ru_utime) + time(used.ru_stime),
            memory: used.ru_maxrss as u64 * kernel::MAXRSS_UNIT,
        };
        let exit = match libc::WIFSIGNALED(status) {
            true => Exit::Killed(signal_name(libc::WTERMSIG(status))),
            false => Exit::Code(libc::WEXITSTATUS(status)),
        };
        Ok((exit, usage))
    }
}

fn kill(target: libc::pid_t) {
    // SAFETY: takes no pointers. Callers name only an unreaped child or its group.
    unsafe { libc::kill(target, libc::SIGKILL) };
}

fn retry(mut call: impl FnMut() -> libc::c_int) -> io::Result<()> {
    while call() == -1 {
        let error = io::Error::last_os_error();
        if error.kind() != io::ErrorKind::Interrupted {
            return Err(error);
        }
    }
    Ok(())
}

fn signal_name(signal: libc::c_int) -> String {
    let name = match signal {
        libc::SIGABRT => "SIGABRT (abort)",
        libc::SIGBUS => "SIGBUS (bad memory access)",
        libc::SIGFPE => "SIGFPE (arithmetic fault)",
        libc::SIGILL => "SIGILL (illegal instruction)",
        libc::SIGINT => "SIGINT",
        libc::SIGKILL => "SIGKILL",
        libc::SIGPIPE => "SIGPIPE",
        libc::SIGSEGV => "SIGSEGV (bad memory access)",
        libc::SIGTERM => "SIGTERM",
        libc::SIGTRAP => "SIGTRAP",
        _ => return format!("signal {signal}"),
    };
    name.to_owned()
}
