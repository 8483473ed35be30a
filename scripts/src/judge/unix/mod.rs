//! Starting, measuring and stopping a program on Linux and macOS.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
mod kernel;

pub use kernel::{adopt_descendants, stop_orphans};

use super::protocol::{Exit, Launch, Probe};
use super::supervisor::{Activity, ResourceUsage};
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, AsRawFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

pub type Stream = OwnedFd;

pub fn duplicate(stream: impl AsFd) -> io::Result<Stream> {
    stream.as_fd().try_clone_to_owned()
}

/// Whether standard output and standard error end up in one place.
pub fn outputs_are_joined() -> bool {
    let identity = |stream: io::Result<Stream>| {
        File::from(stream.ok()?).metadata().ok().map(|file| (file.dev(), file.ino()))
    };
    let stdout = identity(duplicate(io::stdout()));
    stdout.is_some() && stdout == identity(duplicate(io::stderr()))
}

/// What a program needs to run as if the user had started it.
#[derive(Serialize, Deserialize)]
pub struct Terminal {
    streams: [RawFd; 3],
    /// Only the foreground group may read a terminal.
    group: libc::pid_t,
}

impl Terminal {
    /// Lets the next process that is started inherit the streams.
    pub fn make_inheritable(streams: &[Stream; 3]) -> io::Result<Self> {
        let streams = streams.each_ref().map(AsRawFd::as_raw_fd);
        for stream in streams {
            // SAFETY: takes no pointers, and the descriptor is open.
            retry(|| unsafe { libc::fcntl(stream, libc::F_SETFD, 0) })?;
        }
        // SAFETY: takes no arguments.
        Ok(Terminal { streams, group: unsafe { libc::getpgrp() } })
    }

    fn attach(self, command: &mut Command) {
        // SAFETY: this process inherited the descriptors for this one use.
        let [stdin, stdout, stderr] = self.streams.map(|raw| unsafe { Stream::from_raw_fd(raw) });
        command.stdin(stdin).stdout(stdout).stderr(stderr).process_group(self.group);
    }
}

/// The terminal signals its foreground group only.
pub fn hide_from_ctrl_c(command: &mut Command) {
    command.process_group(0);
}

pub struct Process {
    pid: libc::pid_t,
    /// Disconnects when the program has exited.
    running: Receiver<()>,
    is_reaped: bool,
}

impl Process {
    pub fn spawn(
        mut command: Command,
        launch: &Launch,
        terminal: Option<Terminal>,
    ) -> io::Result<Self> {
        command.process_group(0);
        if let Some(terminal) = terminal {
            terminal.attach(&mut command);
        }
        let Launch { limits, probe, .. } = *launch;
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
            set(libc::RLIMIT_CPU, limits.time.as_secs().saturating_add(3));
            if cfg!(target_os = "linux") {
                set(libc::RLIMIT_STACK, limits.memory);
                match probe {
                    Some(Probe::Stack(bytes)) => set(libc::RLIMIT_STACK, bytes),
                    // Unlike `RLIMIT_AS`, this leaves out the 64 MB that glibc sets aside for a thread.
                    Some(Probe::Reserve(bytes)) => set(libc::RLIMIT_DATA, bytes),
                    Some(Probe::Backtrace) | None => {}
                }
            }
            kernel::die_with_parent();
            Ok(())
        };
        // SAFETY: between fork and exec, `prepare` makes only system calls and does not allocate.
        let pid = unsafe { command.pre_exec(prepare) }.spawn()?.id() as libc::pid_t;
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

    /// Stops the program if it still runs, and its group.
    pub fn finish(mut self) -> io::Result<(Exit, ResourceUsage)> {
        self.reap()
    }

    fn reap(&mut self) -> io::Result<(Exit, ResourceUsage)> {
        self.is_reaped = true;
        kill(-self.pid);
        kill(self.pid);
        let _ = self.running.recv();
        let mut status = 0;
        // SAFETY: zeroes are a valid `rusage`.
        let mut used: libc::rusage = unsafe { std::mem::zeroed() };
        // SAFETY: both pointers are to live values, and the process is this one's child.
        retry(|| unsafe { libc::wait4(self.pid, &mut status, 0, &mut used) })?;
        let time =
            |value: libc::timeval| Duration::new(value.tv_sec as u64, value.tv_usec as u32 * 1000);
        let usage = ResourceUsage {
            cpu: time(used.ru_utime) + time(used.ru_stime),
            memory: used.ru_maxrss as u64 * kernel::MAXRSS_UNIT,
        };
        let exit = match libc::WIFSIGNALED(status) {
            // `ulimit -f` is the machine's limit, and not the judge's.
            true if libc::WTERMSIG(status) == libc::SIGXFSZ => {
                return Err(io::ErrorKind::FileTooLarge.into());
            }
            true => Exit::Killed(signal_name(libc::WTERMSIG(status))),
            false => Exit::Code(libc::WEXITSTATUS(status)),
        };
        Ok((exit, usage))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if !self.is_reaped {
            let _ = self.reap();
        }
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
