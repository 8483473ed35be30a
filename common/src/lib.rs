//! The code that the solutions share. A bundle holds only the parts that its solution uses.
//!
//! Start from [`prelude`]. The judge's compiler may be old, so this crate must build on Rust 1.70.

pub mod bfs;
pub mod combinations;
pub mod grid;
mod macros;
pub mod output;
pub mod prelude;
pub mod random;
pub mod stack;
pub mod stdin;

// These are public only so that the macros can reach them.
#[doc(hidden)]
pub mod readable;
#[doc(hidden)]
pub mod reader;
#[doc(hidden)]
pub mod stdout;
#[doc(hidden)]
pub use proconio;

/// Works like std's `print!`, but makes no system call for each line.
#[macro_export]
macro_rules! print {
    ($($argument:tt)*) => {{
        $crate::stdout::print(format_args!($($argument)*), b"");
    }};
}

/// Works like std's `println!`, but makes no system call for each line.
#[macro_export]
macro_rules! println {
    () => {
        $crate::stdout::print(format_args!(""), b"\n")
    };
    ($($argument:tt)*) => {{
        $crate::stdout::print(format_args!($($argument)*), b"\n");
    }};
}
