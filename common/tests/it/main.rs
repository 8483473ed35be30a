//! The tests of `common`. They are one program, because each program takes time to link.

mod algorithms;
mod grid;
mod printing;
mod process;
mod random;
mod reading;
mod recipes;
mod writing;
