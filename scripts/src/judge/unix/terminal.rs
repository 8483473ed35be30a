//! Hands the user's own streams to a program, through the supervisor.

use super::signals::retry_if_interrupted;
use serde::{Deserialize, Serialize};
use std::fs::{File, Metadata};
use std::io;
use std::os::fd::{AsFd, AsRawFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

pub type Stream = OwnedFd;

pub fn duplicate(stream: impl AsFd) -> io::Result<Stream> {
    stream.as_fd().try_clone_to_owned()
}

/// Says whether standard output and standard error lead to one place.
pub fn outputs_are_joined() -> bool {
    match (metadata_of(io::stdout()), metadata_of(io::stderr())) {
        (Ok(stdout), Ok(stderr)) => stdout.dev() == stderr.dev() && stdout.ino() == stderr.ino(),
        _ => false,
    }
}

fn metadata_of(stream: impl AsFd) -> io::Result<Metadata> {
    File::from(duplicate(stream)?).metadata()
}

/// This holds what a program needs to run as if the user had started it.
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
            // SAFETY: the call takes no pointers, and the descriptor is open.
            retry_if_interrupted(|| unsafe { libc::fcntl(stream, libc::F_SETFD, 0) })?;
        }
        // SAFETY: the call takes no arguments.
        Ok(Terminal { streams, group: unsafe { libc::getpgrp() } })
    }

    pub(super) fn attach(self, command: &mut Command) {
        // SAFETY: this process inherited the descriptors for this one use.
        let [stdin, stdout, stderr] = self.streams.map(|raw| unsafe { Stream::from_raw_fd(raw) });
        command.stdin(stdin).stdout(stdout).stderr(stderr).process_group(self.group);
    }
}

/// Starts the command in a group of its own, because Ctrl-C reaches only the foreground group.
pub fn hide_from_ctrl_c(command: &mut Command) {
    command.process_group(0);
}
