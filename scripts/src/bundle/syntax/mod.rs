//! Source code as a tree of tokens that remember their comments and where they came from.
//!
//! Every pass works on tokens, because syn does not look into macros and drops comments. syn only
//! reads the headers of `impl`s, and decides where statements, types and expressions end.
//!
//! The text `f(a, b); // c` becomes three tokens: `f`, a group and `;`. The group has the text `(`
//! and holds `a`, `,` and `b`. The comment is kept as the trivia of whatever comes next.
//!
//! | To | Use |
//! |---|---|
//! | Turn text into tokens, and back | [`lex`], [`print`](mod@print) |
//! | Visit every token, or replace some | [`walk`], [`edit`] |
//! | Recognise a piece of syntax | [`shapes`], [`attributes`], [`item_shape`], [`items`], [`use_tree`], [`control`], [`macros`] |
//! | Expand a call of a `macro_rules!` | [`expand`], [`matcher`] |

pub mod attributes;
pub mod control;
pub mod edit;
pub mod expand;
mod fragment;
mod interner;
mod item_shape;
pub mod items;
pub mod lex;
pub mod macros;
pub mod matcher;
pub mod print;
mod refusal;
mod region;
pub mod shapes;
mod source_map;
#[cfg(test)]
mod testing;
mod token;
pub mod use_tree;
pub mod walk;

pub use interner::intern;
pub use item_shape::{ItemKind, ItemShape, rough_len, split_items};
pub use lex::parse_code;
pub use refusal::{REFUSAL_PREFIX, refusal, refusal_item};
pub use region::Region;
pub use shapes::{
    any_token, arguments, at_argument_start, at_bare_name, at_statement_start, ends_with, mentions,
    starts_with,
};
#[cfg(test)]
pub use testing::{assert_same_code, source_text};
pub use token::{FileId, FragmentKind, Kind, Origin, Placement, Token, escaped, is_std_crate};
