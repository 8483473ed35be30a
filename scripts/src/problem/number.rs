//! A problem's number on Baekjoon Online Judge.

use anyhow::{Context, Result};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Number(u32);

impl std::str::FromStr for Number {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        Number::parse(text)
            .with_context(|| format!("`{text}` is not a problem number, such as 1000"))
    }
}

impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl Number {
    /// Reads plain digits. Other spellings, such as `+1` and `01`, are not a problem's number.
    pub fn parse(text: &str) -> Option<Self> {
        if text.starts_with(['0', '+']) {
            return None;
        }
        text.parse().ok().map(Number)
    }

    pub fn get(self) -> u32 {
        self.0
    }

    /// The judge's problems start at 1000, and have at most five digits.
    pub fn is_plausible(&self) -> bool {
        (1000..100_000).contains(&self.0)
    }

    /// Reads the number in a package name such as `boj-1000`.
    pub fn of_package(name: &str) -> Option<Self> {
        Number::parse(name.strip_prefix("boj-")?)
    }

    pub fn package_name(self) -> String {
        format!("boj-{self}")
    }
}
