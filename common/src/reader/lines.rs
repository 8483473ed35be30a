//! Reads whole lines, and looks for the end of the input.

use super::{Reader, AFTER_TOKEN, HAS_MOVED, STOPPED_AT};
use crate::stdout;
use std::io::BufRead;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::Mutex;

/// White space that `at_end` took from std's buffer to see what follows. It may be empty lines or
/// the start of a line, so `next_line` must still return it.
struct Lookahead {
    spaces: Vec<u8>,
    stopped_at: usize,
}

static LOOKAHEAD: Mutex<Lookahead> = Mutex::new(Lookahead { spaces: Vec::new(), stopped_at: 0 });

impl<S: BufRead> Reader<S> {
    /// Reads the rest of this line, or the next line if the rest after a token is blank.
    pub fn next_line(&mut self) -> Option<String> {
        self.skip_byte_order_mark();
        let mut line = self.take_lookahead();
        if let Some(len) = first_line_len(&line) {
            keep_lookahead(line.split_off(len));
        } else {
            let is_after_token = AFTER_TOKEN.load(Relaxed);
            self.take_rest_of_line(&mut line);
            if is_after_token && line.iter().all(u8::is_ascii_whitespace) {
                line.clear();
                self.take_rest_of_line(&mut line);
            }
        }
        let mut line = String::from_utf8(line).expect("the input is not UTF-8");
        line.truncate(line.lines().next()?.len());
        Some(line)
    }

    /// Tells whether only white space is left.
    pub fn at_end(&mut self) -> bool {
        // A program that calls only this and reads through std would find each reply of an
        // interactive judge at the same address. So `lock` cannot notice that the buffer has moved.
        static LAST_CALL_AT: AtomicUsize = AtomicUsize::new(0);
        if LAST_CALL_AT.load(Relaxed) == STOPPED_AT.load(Relaxed) {
            stdout::send_if_any();
        }
        let has_ended = self.look_past_spaces();
        LAST_CALL_AT.store(STOPPED_AT.load(Relaxed), Relaxed);
        has_ended
    }

    /// Tells whether the input ends behind the white space, and loses none of that.
    fn look_past_spaces(&mut self) -> bool {
        self.skip_byte_order_mark();
        if !self.rest().iter().all(u8::is_ascii_whitespace) {
            return false;
        }
        let mut spaces = self.take_lookahead();
        let is_after_token = AFTER_TOKEN.load(Relaxed);
        self.take_while(u8::is_ascii_whitespace, &mut spaces);
        let has_ended = self.rest().is_empty();
        // `next_line` skips the rest of a token's line if it is blank.
        if is_after_token {
            if let Some(len) = first_line_len(&spaces) {
                spaces.drain(..len);
            } else if has_ended {
                spaces.clear();
            }
        }
        keep_lookahead(spaces);
        has_ended
    }

    /// Returns what `at_end` has kept, unless something has been read since.
    fn take_lookahead(&mut self) -> Vec<u8> {
        // This notices a read through std.
        self.rest();
        let mut kept = LOOKAHEAD.lock().unwrap();
        if AFTER_TOKEN.load(Relaxed) || kept.stopped_at != STOPPED_AT.load(Relaxed) {
            kept.spaces.clear();
        }
        std::mem::take(&mut kept.spaces)
    }

    /// Moves the input to `line`, up to and including the next line break.
    fn take_rest_of_line(&mut self, line: &mut Vec<u8>) {
        self.take_while(|&byte| byte != b'\n', line);
        let left = self.rest().len();
        if left > 0 {
            self.skip(1);
            line.push(b'\n');
        }
        // The buffer is empty now, so the next read may wait, in this call or in a later one.
        if left == 1 {
            stdout::send_if_any();
            HAS_MOVED.store(true, Relaxed);
        }
        AFTER_TOKEN.store(false, Relaxed);
    }
}

/// Counts the bytes up to and including the first line break, if there is one.
fn first_line_len(text: &[u8]) -> Option<usize> {
    Some(text.iter().position(|&byte| byte == b'\n')? + 1)
}

fn keep_lookahead(spaces: Vec<u8>) {
    *LOOKAHEAD.lock().unwrap() = Lookahead { spaces, stopped_at: STOPPED_AT.load(Relaxed) };
    AFTER_TOKEN.store(false, Relaxed);
}
