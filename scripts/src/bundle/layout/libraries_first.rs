//! Makes rustc read the libraries before the program, although they follow it in the text.
//!
//! A macro swaps the two. It stands on the program's first line, so that no line moves.
//!
//! ```text
//! macro_rules! __libs_first { .. } __libs_first! { {     // start_program
//!     fn main() { .. }
//! }                                                      // end_program
//! mod __libs { .. }
//! }                                                      // end_libraries
//! ```

use crate::bundle::syntax::print::Printer;
use crate::bundle::syntax::{Kind, Token, attributes, mentions, parse_code};

const OPENING: &str = "macro_rules! __libs_first { ({ $($own:tt)* } $($libs:tt)*) => \
                       { $($libs)* $($own)* } } __libs_first! { {";

pub fn start_program(program: &mut Vec<Token>) {
    attributes::prepend_items(program, vec![Token::new(Kind::Raw, OPENING)]);
    // The program's exported macros now come out of a macro, and rustc objects to a path to those.
    if mentions(program, &["macro_export"]) {
        let allow = "#![allow(macro_expanded_macro_exports_accessed_by_absolute_paths)]";
        program.splice(..0, parse_code(allow));
    }
}

pub fn end_program(printer: &mut Printer) {
    printer.write("}\n");
}

pub fn end_libraries(printer: &mut Printer) {
    printer.write("}\n");
}
