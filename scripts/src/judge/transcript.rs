//! The end of a conversation between a solution and an interactor, in bounded memory.

use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

const TURNS_KEPT: usize = 16;
const BYTES_KEPT_OF_A_TURN: usize = 4 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Speaker {
    Solution,
    Interactor,
}

/// A turn is what one side printed before the other side printed again.
#[derive(Debug, Serialize, Deserialize)]
struct Turn {
    speaker: Speaker,
    text: Vec<u8>,
    lacks_start: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Transcript {
    turns: VecDeque<Turn>,
    /// These two counts include the bytes that are no longer kept.
    solution_bytes: u64,
    interactor_bytes: u64,
}

pub struct SpokenLine<'a> {
    pub speaker: Speaker,
    /// This includes the line break, if there is one.
    pub text: &'a [u8],
    pub lacks_start: bool,
}

impl Transcript {
    pub fn record(&mut self, speaker: Speaker, text: &[u8]) {
        match speaker {
            Speaker::Solution => self.solution_bytes += text.len() as u64,
            Speaker::Interactor => self.interactor_bytes += text.len() as u64,
        }
        match self.turns.back_mut() {
            Some(turn) if turn.speaker == speaker => turn.text.extend_from_slice(text),
            _ => self.turns.push_back(Turn { speaker, text: text.to_vec(), lacks_start: false }),
        }
        if self.turns.len() > TURNS_KEPT {
            self.turns.pop_front();
        }
        if let Some(turn) = self.turns.back_mut()
            && turn.text.len() > BYTES_KEPT_OF_A_TURN
        {
            turn.text.drain(..turn.text.len() - BYTES_KEPT_OF_A_TURN);
            turn.lacks_start = true;
        }
    }

    pub fn bytes_from(&self, speaker: Speaker) -> u64 {
        match speaker {
            Speaker::Solution => self.solution_bytes,
            Speaker::Interactor => self.interactor_bytes,
        }
    }

    pub fn total_bytes(&self) -> u64 {
        self.solution_bytes + self.interactor_bytes
    }

    pub fn last_speaker(&self) -> Option<Speaker> {
        self.turns.back().map(|turn| turn.speaker)
    }

    /// Returns the last `most` lines, or all lines if there are fewer.
    pub fn last_lines(&self, most: usize) -> Vec<SpokenLine<'_>> {
        let mut lines = Vec::new();
        for turn in &self.turns {
            let mut lacks_start = turn.lacks_start;
            for text in turn.text.split_inclusive(|&byte| byte == b'\n') {
                lines.push(SpokenLine { speaker: turn.speaker, text, lacks_start });
                lacks_start = false;
            }
        }
        lines.split_off(lines.len().saturating_sub(most))
    }
}
