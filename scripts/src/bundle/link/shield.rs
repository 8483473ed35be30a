//! Keeps the program's macros out of the libraries, which follow it in the text and so would see them.

use crate::bundle::macros;
use crate::bundle::syntax::walk::{self, Edit, Region};
use crate::bundle::syntax::{Token, at_bare_name, attributes, code, is_std_macro};
use std::collections::BTreeSet;

pub fn leaking_macros(program: &[Token]) -> BTreeSet<String> {
    macros::defined_outside_blocks(program).into_iter().map(str::to_owned).collect()
}

/// `exported` gives the path of the exported macro that the library means by a name.
pub fn protect(
    library: &mut Vec<Token>,
    leaking: &BTreeSet<String>,
    exported: impl Fn(&str) -> Option<String>,
) {
    for name in leaking {
        if !macros::called_in(library).contains(name.as_str()) {
            continue;
        }
        if is_std_macro(name) {
            let forward = format!(
                "\nmacro_rules! {name} {{ ($($all:tt)*) => {{ ::std::{name}! {{ $($all)* }} }} }}"
            );
            let start = attributes::inner_len(library);
            library.splice(start..start, code(&forward));
        } else if let Some(path) = exported(name).filter(|_| !has_private_macro(library, name)) {
            walk::rewrite_deep(library, Region::Code, &mut |before, rest, region| {
                let runs_here =
                    region.is_compiled() && region != Region::Template { exported: true };
                (runs_here && at_bare_name(before) && walk::macro_call(rest) == Some(name))
                    .then(|| Edit::new(1, code(&path)))?
            });
        }
    }
}

fn has_private_macro(library: &mut [Token], name: &str) -> bool {
    let mut found = false;
    macros::each_definition(library, &mut |defined, _, exported| {
        found |= defined == name && !exported
    });
    found
}
