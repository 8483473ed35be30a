//! Tells where a token stands with respect to macros.

use super::{Token, attributes, ends_with, macros, starts_with};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Region {
    /// Ordinary code, outside every macro.
    Code,
    /// The arguments of a macro call in ordinary code.
    Call,
    /// The body of a `macro_rules!`, which is the list of its arms.
    Arms { exported: bool },
    /// The left side of an arm.
    Matcher,
    /// The right side of an arm.
    Template { exported: bool },
    /// The arguments of `stringify!`, which are text and must not change.
    Quoted,
}

impl Region {
    /// Returns the region inside the group that stands between `before` and `after`.
    pub fn inside(self, before: &[Token], after: &[Token]) -> Region {
        match self {
            Region::Matcher | Region::Quoted => self,
            // The left side of an arm is the one that `=>` follows.
            Region::Arms { .. } if starts_with(after, &["="]) => Region::Matcher,
            Region::Arms { exported } => Region::Template { exported },
            Region::Code | Region::Call | Region::Template { .. } => self.inside_code(before),
        }
    }

    fn inside_code(self, before: &[Token]) -> Region {
        // Most groups fail this one test, which all the tests below imply.
        if !matches!(before, [.., earlier, last] if last.is("!") || earlier.is("!") || earlier.is("$"))
        {
            return self;
        }
        if ends_with(before, &["stringify", "!"]) {
            return Region::Quoted;
        }
        if let Some(start) = macros::definition_start(before) {
            let exported = attributes::has_preceding(&before[..start], "macro_export")
                || self == Region::Template { exported: true };
            return Region::Arms { exported };
        }
        match self {
            Region::Code if macros::callee(before).is_some() => Region::Call,
            _ => self,
        }
    }

    /// Tells whether the tokens here end up as code, and are not only matched or quoted.
    pub fn is_compiled(self) -> bool {
        matches!(self, Region::Code | Region::Call | Region::Template { .. })
    }

    /// Tells whether the tokens here are code that is in no `macro_rules!`.
    pub fn is_outside_definitions(self) -> bool {
        matches!(self, Region::Code | Region::Call)
    }

    pub fn is_template(self) -> bool {
        matches!(self, Region::Template { .. })
    }
}
