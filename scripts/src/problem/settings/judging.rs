//! The ways in which a problem's settings can have an output judged.

use crate::judge::compare::Tolerance;
use std::path::{Path, PathBuf};

/// What decides whether an output is right. The paths start at the problem's folder.
#[derive(Clone, Debug, PartialEq)]
pub enum Judging {
    /// The output is compared with the stored answer.
    Compare { tolerance: Option<Tolerance>, ignore_case: bool },
    /// A program reads the output and decides.
    Checker(PathBuf),
    /// A program talks to the solution and decides. A checker may then read what it wrote.
    Interactor { interactor: PathBuf, checker: Option<PathBuf> },
}

impl Default for Judging {
    fn default() -> Self {
        Judging::Compare { tolerance: None, ignore_case: false }
    }
}

impl Judging {
    /// Returns whether the output is compared with the answer, with no allowance.
    pub fn is_plain(&self) -> bool {
        *self == Judging::default()
    }

    pub fn checker(&self) -> Option<&Path> {
        match self {
            Judging::Checker(checker) => Some(checker),
            Judging::Interactor { checker, .. } => checker.as_deref(),
            Judging::Compare { .. } => None,
        }
    }

    pub fn interactor(&self) -> Option<&Path> {
        match self {
            Judging::Interactor { interactor, .. } => Some(interactor),
            _ => None,
        }
    }

    /// Returns the key that chose this way of judging, for a message.
    pub fn key(&self) -> Option<&'static str> {
        match self {
            Judging::Interactor { .. } => Some("interactor"),
            Judging::Checker(_) => Some("checker"),
            Judging::Compare { tolerance: Some(tolerance), .. } => Some(tolerance.key()),
            Judging::Compare { ignore_case: true, .. } => Some("ignore-case"),
            Judging::Compare { .. } => None,
        }
    }
}
