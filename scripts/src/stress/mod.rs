//! Looks for an input on which a solution fails.
//!
//! [`run`] in `session.rs` takes these steps:
//!
//! 1. `plan` chooses the helpers' files, and `programs` builds them.
//! 2. `setup` takes the first reference that passes the stored cases.
//! 3. `search` makes small inputs and `largest` makes large ones. `trial` judges the solution on each.
//! 4. After a failure, `second_opinion` confirms the answer, `shrink` makes the input smaller, and
//!    `counterexample` shows and saves it. Otherwise `keep` may save some of the inputs that passed.
//!
//! [`try_largest_inputs`] in `submission.rs` takes only the large inputs, for `submit`.
//! The same seed gives the same result on any number of cores.

mod backwards;
mod cache;
mod complaint;
mod counterexample;
mod keep;
mod largest;
mod margins;
mod plan;
mod programs;
mod recipe;
mod reference;
mod search;
mod second_opinion;
mod session;
mod setup;
mod shape;
mod shrink;
mod submission;
mod trial;

pub use plan::{ReferenceChoice, StressGoal, StressOptions};
pub use session::{StressResult, run};
pub use submission::try_largest_inputs;
