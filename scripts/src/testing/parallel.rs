//! Lets several problems be tested, and several programs be built, side by side.

use crate::terminal::Step;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{PoisonError, RwLock, RwLockReadGuard, mpsc};
use std::thread::ScopedJoinHandle;

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Waits for a thread, and passes its panic on.
pub fn joined<T>(thread: ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Runs `work` for each problem on all cores. `finish` gets the results in the order of `problems`.
pub fn for_each_problem<P: Sync, R: Send>(
    problems: &[P],
    work: impl Fn(&P) -> R + Sync,
    mut finish: impl FnMut(&P, R),
) {
    let next_index = AtomicUsize::new(0);
    let work_until_none_is_left = |sender: mpsc::Sender<(usize, R)>| {
        loop {
            let index = next_index.fetch_add(1, Ordering::Relaxed);
            let Some(problem) = problems.get(index) else { return };
            let _ = sender.send((index, work(problem)));
        }
    };
    std::thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for _ in 0..cores().min(problems.len()) {
            let sender = sender.clone();
            scope.spawn(|| work_until_none_is_left(sender));
        }
        drop(sender);

        let progress = |done: usize| format!("{done} of {} problems done", problems.len());
        let step = Step::start(progress(0));
        let mut waiting = BTreeMap::new();
        let mut finished = 0;
        for (index, result) in results {
            waiting.insert(index, result);
            while let Some(result) = waiting.remove(&finished) {
                finish(&problems[finished], result);
                finished += 1;
            }
            step.update(progress(finished + waiting.len()));
        }
    });
}

/// Each problem that is being tested holds a share of this, so that one can ask the others to wait.
#[derive(Default)]
pub struct SharedMachine(RwLock<()>);

pub struct MachineShare<'a> {
    machine: &'a SharedMachine,
    guard: Option<RwLockReadGuard<'a, ()>>,
}

impl SharedMachine {
    pub fn share(&self) -> MachineShare<'_> {
        let guard = self.0.read().unwrap_or_else(PoisonError::into_inner);
        MachineShare { machine: self, guard: Some(guard) }
    }
}

impl MachineShare<'_> {
    /// Waits until no other problem is being tested, and keeps the others waiting during `work`.
    pub fn alone<T>(&mut self, work: impl FnOnce() -> T) -> T {
        self.guard = None;
        let whole_machine = self.machine.0.write();
        let result = work();
        drop(whole_machine);
        *self = self.machine.share();
        result
    }
}
