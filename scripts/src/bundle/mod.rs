//! Turns a program and its dependencies into one source file. Nothing here runs the program.
//!
//! The [`Bundler`] runs the passes in this order:
//! `graph` → `load` → `prune` by names → `edition` → `prune` by rustc → `link` → `layout`.

mod bundler;
mod cfg;
mod crate_id;
mod crates;
pub mod edition;
mod error;
mod finished;
pub mod graph;
mod layout;
mod licence;
mod link;
mod load;
mod macro_graph;
mod native;
mod platform_probe;
mod prune;
mod self_descriptions;
mod sources;
mod syntax;

pub use bundler::{Bundler, PruningLevel, RustcPruning, Selection};
pub use error::LoadError;
pub use finished::{Bundle, Location};
pub use layout::LibraryFormat;
pub use platform_probe::PlatformProbe;
pub use sources::Sources;
pub use syntax::REFUSAL_PREFIX;
