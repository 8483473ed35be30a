//! Records what loading has seen of the machine, so that a later run can tell whether it still holds.

use super::graph::Environment;
use crate::files::Digest;
use serde::{Deserialize, Serialize};
use std::fs;
use std::path::PathBuf;

#[derive(Clone, Serialize, Deserialize)]
pub enum Input {
    /// A module's file was looked for at this path.
    Presence { path: PathBuf, is_file: bool },
    /// This file was read. The digest is `None` if that failed.
    Content { path: PathBuf, digest: Option<Digest> },
    /// `env!` asked for this variable. The value may be a secret, so only its digest is kept.
    Variable { name: String, digest: Digest },
}

impl Input {
    pub fn path(&self) -> Option<&PathBuf> {
        match self {
            Input::Presence { path, .. } | Input::Content { path, .. } => Some(path),
            Input::Variable { .. } => None,
        }
    }

    /// A file is read again, because its date and its size can stay the same through an edit.
    pub fn is_unchanged(&self, environment: &Environment) -> bool {
        match self {
            Input::Presence { path, is_file } => path.is_file() == *is_file,
            Input::Content { path, digest } => fs::read(path).ok().map(Digest::of) == *digest,
            Input::Variable { name, digest } => Digest::of(environment.variable(name)) == *digest,
        }
    }
}
