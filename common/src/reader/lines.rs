//! Reads whole lines, and looks for the end of the input.

use super::{Reader, AFTER_TOKEN, BYTE_ORDER_MARK, HAS_MOVED, STOPPED_AT};
use crate::stdout;
use std::io::BufRead;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::Mutex;

/// White space that `at_end` took from std's buffer to see what follows. It may be empty lines or
/// the start of a line, so `next_line` must still return it.
struct Lookahead {
    spaces: String,
    stopped_at: usize,
}

static LOOKAHEAD: Mutex<Lookahead> = Mutex::new(Lookahead { spaces: String::new(), stopped_at: 0 });

impl<S: BufRead> Reader<S> {
    /// Reads the rest of this line, or the next line if the rest after a token is blank.
    pub fn next_line(&mut self) -> Option<String> {
        let mut line = self.take_lookahead();
        if let Some(end) = line.find('\n') {
            keep_lookahead(line.split_off(end + 1));
        } else {
            let is_after_token = AFTER_TOKEN.load(Relaxed);
            self.skip_byte_order_mark();
            line += &self.rest_of_line();
            if is_after_token && line.bytes().all(|byte| byte.is_ascii_whitespace()) {
                line = self.rest_of_line();
            }
        }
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
        let rest = self.rest();
        if !rest.starts_with(BYTE_ORDER_MARK) && !rest.iter().all(u8::is_ascii_whitespace) {
            return false;
        }
        let mut spaces = self.take_lookahead();
        let is_after_token = AFTER_TOKEN.load(Relaxed);
        self.skip_byte_order_mark();
        spaces += &self.take_while(u8::is_ascii_whitespace);
        let has_ended = self.rest().is_empty();
        // `next_line` skips the rest of a token's line if it is blank.
        if is_after_token {
            if let Some(end) = spaces.find('\n') {
                spaces.drain(..=end);
            } else if has_ended {
                spaces.clear();
            }
        }
        keep_lookahead(spaces);
        has_ended
    }

    /// Returns what `at_end` has kept, unless something has been read since.
    fn take_lookahead(&mut self) -> String {
        // This notices a read through std.
        self.rest();
        let mut kept = LOOKAHEAD.lock().unwrap();
        if AFTER_TOKEN.load(Relaxed) || kept.stopped_at != STOPPED_AT.load(Relaxed) {
            kept.spaces.clear();
        }
        std::mem::take(&mut kept.spaces)
    }

    /// Reads up to and including the next line break.
    fn rest_of_line(&mut self) -> String {
        let mut line = self.take_while(|&byte| byte != b'\n');
        let left = self.rest().len();
        if left > 0 {
            self.skip(1);
            line.push('\n');
        }
        // The buffer is empty now, so the next read may wait, in this call or in a later one.
        if left == 1 {
            stdout::send_if_any();
            HAS_MOVED.store(true, Relaxed);
        }
        AFTER_TOKEN.store(false, Relaxed);
        line
    }
}

fn keep_lookahead(spaces: String) {
    *LOOKAHEAD.lock().unwrap() = Lookahead { spaces, stopped_at: STOPPED_AT.load(Relaxed) };
    AFTER_TOKEN.store(false, Relaxed);
}
