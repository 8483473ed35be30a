//! The one line at the bottom of a terminal that says what is taking so long.

use super::visible;
use std::collections::BTreeMap;
use std::io::{IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, Instant};
use unicode_width::UnicodeWidthChar;

/// A step that is over sooner is never shown.
const QUIET: Duration = Duration::from_secs(1);
const REDRAW: Duration = Duration::from_millis(100);
/// A line that wraps could not be drawn over.
const COLUMNS: usize = 60;

pub struct Screen {
    /// By the order in which they began.
    steps: BTreeMap<u64, (Instant, String)>,
    is_drawn: bool,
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
        if std::mem::take(&mut self.is_drawn) {
            draw("");
        }
    }

    /// The latest step is the most specific one.
    fn redraw(&mut self) {
        let slow = self.steps.values().rfind(|(started, _)| started.elapsed() >= QUIET);
        if let Some((started, message)) = slow {
            draw(&format!("{} s: {message}", started.elapsed().as_secs()));
            self.is_drawn = true;
        }
    }
}

fn draw(text: &str) {
    let mut width = 0;
    let fits = |letter: &char| {
        width += letter.width().unwrap_or(0);
        width <= COLUMNS
    };
    let text: String = visible::bytes(text.as_bytes()).chars().take_while(fits).collect();
    // Spaces instead of an escape sequence, which old Windows consoles would print.
    let _ = std::io::stderr().write_all(format!("\r{:COLUMNS$}\r{text}\r", "").as_bytes());
}

/// Some work that may be slow. From its first second until it is dropped, a terminal shows it.
#[must_use = "the step ends when it is dropped"]
pub struct Step(u64);

impl Step {
    pub fn start(message: impl Into<String>) -> Self {
        static PAINTER: Once = Once::new();
        PAINTER.call_once(|| {
            if std::io::stderr().is_terminal() {
                std::thread::spawn(|| {
                    loop {
                        std::thread::sleep(REDRAW);
                        screen().redraw();
                    }
                });
            }
        });
        let mut screen = screen();
        let id = screen.steps.last_key_value().map_or(0, |(last, _)| last + 1);
        screen.steps.insert(id, (Instant::now(), message.into()));
        Step(id)
    }

    pub fn update(&self, message: impl Into<String>) {
        screen().steps.entry(self.0).and_modify(|(_, shown)| *shown = message.into());
    }
}

impl Drop for Step {
    fn drop(&mut self) {
        hide().steps.remove(&self.0);
    }
}
