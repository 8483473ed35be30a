//! Draws one line at the bottom of a terminal, which says what is taking a long time.

use super::visible;
use std::collections::BTreeMap;
use std::io::{IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, Instant};
use unicode_width::UnicodeWidthChar;

/// A step that is over sooner is never shown.
const SHOW_AFTER: Duration = Duration::from_secs(1);
const REDRAW_INTERVAL: Duration = Duration::from_millis(100);
/// The line is kept short, because a line that wraps cannot be drawn over.
const COLUMNS: usize = 60;

pub struct Screen {
    /// A step that began later has a higher key.
    steps: BTreeMap<u64, RunningStep>,
    is_drawn: bool,
}

struct RunningStep {
    started: Instant,
    message: String,
}

static SCREEN: Mutex<Screen> = Mutex::new(Screen { steps: BTreeMap::new(), is_drawn: false });

fn screen() -> MutexGuard<'static, Screen> {
    SCREEN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Takes the line off the terminal, and keeps it off for as long as the result lives.
pub fn hide() -> MutexGuard<'static, Screen> {
    let mut screen = screen();
    screen.erase();
    screen
}

impl Screen {
    fn erase(&mut self) {
        if self.is_drawn {
            draw("");
            self.is_drawn = false;
        }
    }

    /// Shows the latest slow step, because it is the most specific one.
    fn redraw(&mut self) {
        let slow = self.steps.values().rfind(|step| step.started.elapsed() >= SHOW_AFTER);
        if let Some(step) = slow {
            draw(&format!("{} s: {}", step.started.elapsed().as_secs(), step.message));
            self.is_drawn = true;
        }
    }
}

fn draw(text: &str) {
    let mut line = String::new();
    let mut width = 0;
    for letter in visible::line(text).chars() {
        width += letter.width().unwrap_or(0);
        if width > COLUMNS {
            break;
        }
        line.push(letter);
    }
    // Spaces erase the old line, because an old Windows console would print an escape sequence.
    let _ = std::io::stderr().write_all(format!("\r{:COLUMNS$}\r{line}\r", "").as_bytes());
}

fn start_painter() {
    if !std::io::stderr().is_terminal() {
        return;
    }
    std::thread::spawn(|| {
        loop {
            std::thread::sleep(REDRAW_INTERVAL);
            screen().redraw();
        }
    });
}

/// A step is work that may be slow. After its first second, a terminal shows it until it is dropped.
#[must_use = "the step ends when it is dropped"]
pub struct Step(u64);

impl Step {
    pub fn start(message: impl Into<String>) -> Self {
        static PAINTER: Once = Once::new();
        PAINTER.call_once(start_painter);
        let mut screen = screen();
        let id = screen.steps.last_key_value().map_or(0, |(last, _)| last + 1);
        screen.steps.insert(id, RunningStep { started: Instant::now(), message: message.into() });
        Step(id)
    }

    pub fn update(&self, message: impl Into<String>) {
        if let Some(step) = screen().steps.get_mut(&self.0) {
            step.message = message.into();
        }
    }
}

impl Drop for Step {
    fn drop(&mut self) {
        hide().steps.remove(&self.0);
    }
}
