//! Every layer may need these two things: a progress line, and text that is safe to show.

pub mod progress;
pub mod visible;

pub use progress::Step;
