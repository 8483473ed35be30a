//! What the system reports about a running program.

use std::time::Duration;

#[derive(Clone, Copy, Default)]
pub struct ResourceUsage {
    pub cpu: Duration,
    /// This is the resident memory, in bytes.
    pub memory: u64,
}

impl ResourceUsage {
    /// Takes the higher time and the higher memory.
    pub fn max(self, other: ResourceUsage) -> ResourceUsage {
        ResourceUsage { cpu: self.cpu.max(other.cpu), memory: self.memory.max(other.memory) }
    }
}

/// This says what a thread is doing. A program's activity is the greatest of its threads'
/// activities, so the order of the variants matters.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only Linux tells waits apart"))]
pub enum Activity {
    /// It waits for another thread or process, with no time-out.
    Parked,
    /// It waits to read or to write.
    OnPipe,
    /// It waits for some time to pass.
    Asleep,
    /// It waits, and the system does not say for what.
    Waiting,
    /// It runs, or it waits only for a core or for the disk.
    Working,
}
