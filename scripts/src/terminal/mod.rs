//! The two things that every layer may need of the terminal: a progress line, and text that is safe to show.

pub mod progress;
pub mod visible;

pub use progress::Step;
