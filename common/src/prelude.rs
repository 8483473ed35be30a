//! The names that nearly every solution needs. `docs/recipes.md` shows how to use them.
//!
//! ```no_run
//! #[macro_use]
//! extern crate common;
//!
//! use common::prelude::*;
//!
//! fn main() {
//!     input! { a: i64, b: i64 }
//!     println!("{}", a + b);
//! }
//! ```
//!
//! `#[macro_use]` replaces std's `print!` and `println!` in every module. This module cannot do
//! that, because rustc calls a name ambiguous if both std and a `*` import offer it.

pub use crate::grid::{Grid, Pos, DIRS4, DIRS8};
pub use crate::output::Output;
pub use crate::stack::with_stack_mb;
pub use crate::stdin::{at_end, read_flags, read_grid, read_line};
pub use crate::stdout::{flush_each_line, FlushWaiting as _};
pub use crate::{prelude_input as input, prelude_read_value as read_value};
pub use proconio::marker::{Bytes, Chars, Isize1, Usize1};
pub use rustc_hash::{FxHashMap, FxHashSet};
pub use std::cmp::Reverse;
pub use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, VecDeque};
pub use std::io::Write as _;
