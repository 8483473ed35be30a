//! The judge's machine is not this one, so a result close to a limit decides nothing.

use crate::judge::Limits;
use crate::judge::protocol::Run;

/// A result above these limits gets a warning.
pub fn near(limits: Limits) -> Limits {
    Limits { time: limits.time * 7 / 10, memory: limits.memory * 9 / 10, ..limits }
}

/// A result above these limits would fail on any judge.
pub fn far_over(limits: Limits) -> Limits {
    Limits { time: limits.time * 3 / 2, memory: limits.memory * 11 / 10, ..limits }
}

pub fn exceeds(run: &Run, limits: Limits) -> bool {
    run.cpu + run.idle > limits.time || run.peak_memory > limits.memory
}
