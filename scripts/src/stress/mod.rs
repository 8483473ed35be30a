//! Looks for a small input on which a solution fails.
//!
//! [`run`] in `session.rs` takes these steps:
//!
//! 1. `plan` chooses the helpers' files, and `programs` builds them.
//! 2. `reference` takes the first reference that passes the stored cases.
//! 3. `search` makes inputs, and `trial` judges the solution on each of them.
//! 4. After a failure, `shrink` makes it smaller and `counterexample` shows and saves it.
//!    Otherwise `keep` may save some of the inputs that passed.
//!
//! The same seed gives the same result on any number of cores.

mod counterexample;
mod keep;
mod plan;
mod programs;
mod recipe;
mod reference;
mod search;
mod session;
mod shrink;
mod trial;

pub use plan::{ReferenceChoice, StressGoal, StressOptions};
pub use session::{StressResult, run};
