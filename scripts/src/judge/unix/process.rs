//! Starts, measures and stops one program.

use super::kernel;
use super::signals::{self, retry_if_interrupted};
use super::terminal::Terminal;
use crate::judge::protocol::{Exit, Launch, Limits, Probe};
use crate::judge::usage::{Activity, ResourceUsage};
use crate::subprocess;
use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

pub struct Process {
    pid: libc::pid_t,
    /// This channel disconnects when the program has exited.
    running: Receiver<()>,
    is_reaped: bool,
}

impl Process {
    /// Starts the program in a process group of its own, so that its children can be stopped too.
    pub fn spawn(mut command: Command, launch: &Launch) -> io::Result<Self> {
        command.process_group(0);
        Process::start(command, launch)
    }

    /// Starts the program on the user's own streams.
    pub fn spawn_attached(
        mut command: Command,
        launch: &Launch,
        terminal: Terminal,
    ) -> io::Result<Self> {
        terminal.attach(&mut command);
        Process::start(command, launch)
    }

    fn start(mut command: Command, launch: &Launch) -> io::Result<Self> {
        let Launch { limits, probe, .. } = *launch;
        let prepare = move || {
            set_resource_limits(limits, probe);
            kernel::die_with_parent();
            Ok(())
        };
        // SAFETY: between fork and exec, `prepare` makes only system calls and does not allocate.
        unsafe { command.pre_exec(prepare) };
        let pid = subprocess::spawn(&mut command)?.id() as libc::pid_t;
        let (sender, running) = mpsc::channel();
        std::thread::spawn(move || {
            wait_without_reaping(pid);
            drop(sender);
        });
        Ok(Process { pid, running, is_reaped: false })
    }

    pub fn exits_within(&self, time: Duration) -> bool {
        self.running.recv_timeout(time) != Err(RecvTimeoutError::Timeout)
    }

    pub fn usage(&self) -> ResourceUsage {
        kernel::usage(self.pid)
    }

    pub fn activity(&self) -> Activity {
        kernel::activity(self.pid)
    }

    /// Stops the program and its process group, if they still run.
    pub fn finish(mut self) -> io::Result<(Exit, ResourceUsage)> {
        self.reap()
    }

    fn reap(&mut self) -> io::Result<(Exit, ResourceUsage)> {
        self.is_reaped = true;
        signals::kill(-self.pid);
        signals::kill(self.pid);
        let _ = self.running.recv();
        let peak_memory = kernel::peak_memory_before_reaping(self.pid);
        let mut status = 0;
        // SAFETY: zeroes are a valid `rusage`.
        let mut used: libc::rusage = unsafe { std::mem::zeroed() };
        // SAFETY: both pointers are to live values, and the process is this one's child.
        retry_if_interrupted(|| unsafe { libc::wait4(self.pid, &mut status, 0, &mut used) })?;
        let usage = ResourceUsage {
            cpu: duration_of(used.ru_utime) + duration_of(used.ru_stime),
            memory: peak_memory.unwrap_or(used.ru_maxrss as u64 * kernel::MAXRSS_UNIT),
        };
        Ok((exit_of(status)?, usage))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if !self.is_reaped {
            let _ = self.reap();
        }
    }
}

/// Runs in the new process, before the program does.
pub(super) fn set_resource_limits(limits: Limits, probe: Option<Probe>) {
    // This is a closure because the type of `resource` differs between C libraries.
    let set_soft_limit = |resource, wanted: u64| {
        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: both calls get a pointer to a live `rlimit`.
        unsafe {
            if libc::getrlimit(resource, &mut limit) == 0 {
                limit.rlim_cur = limit.rlim_max.min(wanted as libc::rlim_t);
                libc::setrlimit(resource, &limit);
            }
        }
    };
    set_soft_limit(libc::RLIMIT_CORE, 0);
    // This stops an endless loop even if the supervisor itself is killed.
    set_soft_limit(libc::RLIMIT_CPU, limits.time.as_secs().saturating_add(3));
    if cfg!(target_os = "linux") {
        set_soft_limit(libc::RLIMIT_STACK, limits.memory);
        match probe {
            Some(Probe::Stack(bytes)) => set_soft_limit(libc::RLIMIT_STACK, bytes),
            // Unlike `RLIMIT_AS`, this leaves out the 64 MB that glibc sets aside for a thread.
            Some(Probe::Reserve(bytes)) => set_soft_limit(libc::RLIMIT_DATA, bytes),
            Some(Probe::Backtrace) | None => {}
        }
    }
}

/// Waits for the process to exit. It stays unreaped, so that no other process can get its number
/// before [`Process::finish`] has signalled the group.
fn wait_without_reaping(pid: libc::pid_t) {
    let options = libc::WEXITED | libc::WNOWAIT;
    // SAFETY: zeroes are a valid `siginfo_t`, which `waitid` fills.
    let _ = retry_if_interrupted(|| unsafe {
        libc::waitid(libc::P_PID, pid as libc::id_t, &mut std::mem::zeroed(), options)
    });
}

fn duration_of(time: libc::timeval) -> Duration {
    Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64)
}

fn exit_of(status: libc::c_int) -> io::Result<Exit> {
    if !libc::WIFSIGNALED(status) {
        return Ok(Exit::Code(libc::WEXITSTATUS(status)));
    }
    match libc::WTERMSIG(status) {
        // `ulimit -f` is a limit of this machine, and not of the judge.
        libc::SIGXFSZ => Err(io::ErrorKind::FileTooLarge.into()),
        signal => Ok(Exit::Killed(signals::name(signal))),
    }
}
