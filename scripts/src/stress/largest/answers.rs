//! Asks a reference for the answers to the largest inputs, without waiting long for a slow one.

use crate::files::{self, CacheFolder};
use crate::judge::protocol::{Launch, Limit};
use crate::judge::runner::Runner;
use crate::judge::{ANSWER, INPUT, Limits, ROOM_TO_FAIL};
use crate::stress::cache;
use crate::stress::reference::Reference;
use crate::text;
use anyhow::Result;
use std::path::Path;
use std::time::Duration;

pub enum Reply {
    Answer(String),
    /// A solution that the judge has accepted fails this input, so the judge has no input like it.
    BeyondTheJudge,
    Unknown,
}

enum Ending {
    Answer(String),
    OverLimit,
    Crash,
}

pub struct Answerer<'a> {
    reference: &'a Reference,
    cache_dir: &'a Path,
    runner: Runner,
    limits: Limits,
    /// The reference is not asked any more once this is zero.
    time_left: Duration,
}

impl<'a> Answerer<'a> {
    pub fn start(
        reference: &'a Reference,
        mut limits: Limits,
        time_for_own: Duration,
        cache_dir: &'a Path,
    ) -> Result<Self> {
        if !reference.helper.file.language.is_compiled() {
            // Baekjoon gives Python about this much more.
            limits.time = limits.time * 3 + Duration::from_secs(2);
            limits.memory = limits.memory.max(1 << 30);
        }
        let time_left = if reference.is_own() { time_for_own } else { Duration::MAX };
        Ok(Answerer { reference, cache_dir, runner: Runner::start(cache_dir)?, limits, time_left })
    }

    pub fn ask(&mut self, input: &str) -> Result<Reply> {
        if self.time_left.is_zero() {
            return Ok(Reply::Unknown);
        }
        let is_own = self.reference.is_own();
        // The user's own reference may read other files, which a key in the cache would miss.
        let ending = if is_own { self.run(input)? } else { self.run_or_recall(input)? };
        // A collection's Python may have been accepted under PyPy, so its time says nothing.
        let is_fast = self.reference.helper.file.language.is_compiled();
        Ok(match ending {
            Ending::Answer(answer) => Reply::Answer(answer),
            Ending::Crash if !is_own => Reply::BeyondTheJudge,
            Ending::OverLimit if !is_own && is_fast => Reply::BeyondTheJudge,
            Ending::Crash => Reply::Unknown,
            Ending::OverLimit => {
                self.time_left = Duration::ZERO;
                Reply::Unknown
            }
        })
    }

    /// An entry without an answer stands for a run that used up its own CPU time or memory.
    fn run_or_recall(&mut self, input: &str) -> Result<Ending> {
        let key = (self.reference.helper.identity(), self.limits.time, self.limits.memory, input);
        let entry = CacheFolder::new(&cache::dir(self.cache_dir), key);
        let file = entry.path().join(ANSWER);
        if entry.is_usable() {
            if !file.exists() {
                return Ok(Ending::OverLimit);
            }
            return Ok(Ending::Answer(files::read_utf8(&file)?));
        }
        let ending = self.run(input)?;
        match &ending {
            Ending::Answer(answer) => {
                entry.get_or_fill(|dir| files::write_scratch(&dir.join(ANSWER), answer))?;
            }
            Ending::OverLimit => {
                entry.get_or_fill(|_| Ok(()))?;
            }
            // The machine may have caused it.
            Ending::Crash => {}
        }
        Ok(ending)
    }

    fn run(&mut self, input: &str) -> Result<Ending> {
        let limits = Limits { time: self.limits.time.min(self.time_left), ..self.limits };
        self.runner.write(INPUT, input.as_bytes())?;
        let run =
            self.runner.run(&Launch { limits, ..self.reference.helper.launch() }, INPUT, ANSWER)?;
        self.time_left = self.time_left.saturating_sub(run.cpu + run.idle);
        if run.exceeded.is_some_and(|limit| limit != Limit::Time || run.cpu > run.idle) {
            return Ok(Ending::OverLimit);
        }
        if !run.succeeded() {
            self.runner.ensure_room(ROOM_TO_FAIL)?;
            return Ok(Ending::Crash);
        }
        Ok(text::case_text(&self.runner.read(ANSWER)?).map_or(Ending::Crash, Ending::Answer))
    }
}
