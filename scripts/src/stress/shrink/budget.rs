//! Decides when one stage of shrinking gives up.

use std::time::{Duration, Instant};

/// A stage may spend this many small trials. They are counted rather than timed, so that a seed
/// gives the same result every time.
const TRIALS: usize = 4000;
/// A trial costs this much more if it ends at a limit, or if a helper fails in it.
const SLOW_TRIAL: usize = 400;
/// A trial costs one more for each this many bytes of its input.
const BYTES_PER_TRIAL: usize = 200_000;
/// In an input that is longer than this, only a cut of a hundredth counts as a gain.
const READABLE_BYTES: usize = 1000;

/// Says how long a stage goes on without a gain. Both the time and the trials must be used up.
#[derive(Clone, Copy)]
pub struct Patience {
    pub time: Duration,
    pub trials: usize,
}

/// Where a method takes `time_used`, that is the time that all programs have used so far.
pub struct Budget {
    patience: Patience,
    spent: usize,
    last_gain: Gain,
}

/// A moment at which shrinking was still worth the wait.
struct Gain {
    len: usize,
    at: Instant,
    time_used: Duration,
    trials_since: usize,
}

impl Gain {
    fn now(len: usize, time_used: Duration) -> Self {
        Gain { len, at: Instant::now(), time_used, trials_since: 0 }
    }
}

impl Budget {
    pub fn new(patience: Patience, len: usize, time_used: Duration) -> Self {
        Budget { patience, spent: 0, last_gain: Gain::now(len, time_used) }
    }

    pub fn charge_trial(&mut self, input_len: usize) {
        self.spent += 1 + input_len / BYTES_PER_TRIAL;
        self.last_gain.trials_since += 1;
    }

    pub fn charge_slow_trial(&mut self) {
        self.spent += SLOW_TRIAL;
    }

    pub fn record_improvement(&mut self, len: usize, time_used: Duration) {
        if len <= READABLE_BYTES || len * 100 <= self.last_gain.len * 99 {
            self.last_gain = Gain::now(len, time_used);
        }
    }

    pub fn is_exhausted(&self, time_used: Duration) -> bool {
        let is_out_of_patience = self.time_without_gain(time_used) > self.patience.time
            && self.last_gain.trials_since >= self.patience.trials;
        self.spent > TRIALS || is_out_of_patience
    }

    fn time_without_gain(&self, time_used: Duration) -> Duration {
        if self.last_gain.len <= READABLE_BYTES {
            // Only the programs' own time counts, so that a busy machine does not spoil the result.
            time_used - self.last_gain.time_used
        } else {
            // Much of the work on a long input is this process's own.
            self.last_gain.at.elapsed()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PATIENCE: Patience = Patience { time: Duration::from_secs(10), trials: 1 };

    #[test]
    fn a_gain_renews_the_patience() {
        let mut budget = Budget::new(PATIENCE, 100, Duration::ZERO);
        assert!(!budget.is_exhausted(Duration::from_secs(11)), "no trial has been made");
        budget.charge_trial(100);
        assert!(budget.is_exhausted(Duration::from_secs(11)));
        budget.record_improvement(99, Duration::from_secs(9));
        budget.charge_trial(99);
        assert!(!budget.is_exhausted(Duration::from_secs(11)));
    }

    #[test]
    fn about_ten_slow_trials_use_it_up() {
        let mut budget = Budget::new(PATIENCE, 100, Duration::ZERO);
        for _ in 0..10 {
            assert!(!budget.is_exhausted(Duration::ZERO));
            budget.charge_trial(100);
            budget.charge_slow_trial();
        }
        assert!(budget.is_exhausted(Duration::ZERO));
    }
}
