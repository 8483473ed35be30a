//! Where a token stands with respect to macros.

use super::{Token, attributes, ends_with, macros};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Region {
    Code,
    /// The arguments of a macro call in ordinary code.
    Call,
    /// A `macro_rules!` body: the list of its arms.
    Arms {
        exported: bool,
    },
    /// The left side of an arm.
    Matcher,
    /// The right side of an arm.
    Template {
        exported: bool,
    },
    /// The arguments of `stringify!`, which are text and must not change.
    Quoted,
}

impl Region {
    /// The region inside the group that stands between `before` and `after`.
    pub fn inside(self, before: &[Token], after: &[Token]) -> Region {
        match self {
            Region::Matcher | Region::Quoted => self,
            Region::Arms { .. } if after.first().is_some_and(|next| next.is("=")) => {
                Region::Matcher
            }
            Region::Arms { exported } => Region::Template { exported },
            _ if ends_with(before, &["stringify", "!"]) => Region::Quoted,
            _ => match macros::definition_start(before) {
                Some(start) => {
                    let exported = attributes::has_preceding(&before[..start], "macro_export")
                        || self == Region::Template { exported: true };
                    Region::Arms { exported }
                }
                None if self == Region::Code && macros::callee(before).is_some() => Region::Call,
                None => self,
            },
        }
    }

    /// Whether the tokens here end up as code, rather than being matched or quoted.
    pub fn is_compiled(self) -> bool {
        self.is_outside_definitions() || self.is_template()
    }

    pub fn is_outside_definitions(self) -> bool {
        matches!(self, Region::Code | Region::Call)
    }

    pub fn is_template(self) -> bool {
        matches!(self, Region::Template { .. })
    }
}
