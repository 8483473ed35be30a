//! Lists the keys that a file of settings may have, and checks their values.

use super::judging::Judging;
use crate::judge::compare::Tolerance;
use crate::toolchain::manifest::Manifest;
use anyhow::{Result, anyhow, bail};
use serde::de::{DeserializeOwned, Error as _, IntoDeserializer};
use serde::{Deserialize, Deserializer};
use std::path::PathBuf;
use toml_edit::Value;

pub const LONGEST_TIME_MS: u64 = 3_600_000;
pub const MOST_MEMORY_MB: u64 = 65_536;
const MOST_SOURCE_KB: u64 = 1 << 20;

/// A problem's keys, as one file has them.
#[derive(Default, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct ProblemKeys {
    pub title: Option<String>,
    pub url: Option<String>,
    pub tier: Option<String>,
    pub tags: Option<Vec<String>>,
    pub special_judge: Option<bool>,
    pub time_limit_ms: Option<WholeNumber<LONGEST_TIME_MS>>,
    pub memory_limit_mb: Option<WholeNumber<MOST_MEMORY_MB>>,
    pub trust_checker: Option<bool>,
    float_tolerance: Option<AllowedError>,
    absolute_tolerance: Option<AllowedError>,
    relative_tolerance: Option<AllowedError>,
    ignore_case: Option<bool>,
    checker: Option<String>,
    interactor: Option<String>,
}

impl ProblemKeys {
    /// Returns `None` if the file says nothing about judging. The way of judging is one choice, so
    /// a file that has any key for it inherits none of the others.
    pub fn judging(&self) -> Result<Option<Judging>> {
        let tolerance = self.tolerance()?;
        let comparison =
            Judging::Compare { tolerance, ignore_case: self.ignore_case == Some(true) };
        let (key, judging) = match (&self.interactor, &self.checker) {
            (Some(interactor), checker) => {
                let checker = checker.as_ref().map(PathBuf::from);
                ("interactor", Judging::Interactor { interactor: interactor.into(), checker })
            }
            (None, Some(checker)) => ("checker", Judging::Checker(checker.into())),
            (None, None) if tolerance.is_none() && self.ignore_case.is_none() => {
                return Ok(None);
            }
            (None, None) => return Ok(Some(comparison)),
        };
        if let Some(other_key) = comparison.key() {
            bail!("`{key}` and `{other_key}` are both set, but the {key} decides alone");
        }
        Ok(Some(judging))
    }

    fn tolerance(&self) -> Result<Option<Tolerance>> {
        match (self.float_tolerance, self.absolute_tolerance, self.relative_tolerance) {
            (None, None, None) => Ok(None),
            (Some(AllowedError(error)), None, None) => {
                Ok(Some(Tolerance::absolute_or_relative(error)))
            }
            (None, absolute, relative) => Ok(Some(Tolerance {
                absolute: absolute.unwrap_or_default().0,
                relative: relative.unwrap_or_default().0,
            })),
            (Some(_), ..) => bail!(
                "`float-tolerance` allows both kinds of error, so it cannot stand beside \
                 `absolute-tolerance` or `relative-tolerance`"
            ),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct WorkspaceKeys {
    pub source_limit_kb: Option<WholeNumber<MOST_SOURCE_KB>>,
    pub template: Option<String>,
    pub collection: Option<String>,
}

/// Reads the table at a dotted path. A missing table is the same as an empty one.
pub fn read_table<Keys: Default + DeserializeOwned>(
    manifest: &Manifest,
    path: &str,
) -> Result<Keys> {
    let Some(item) = manifest.get(path) else {
        return Ok(Keys::default());
    };
    let Ok(table @ Value::InlineTable(_)) = item.clone().into_value() else {
        bail!("`{path}` must be a table");
    };
    Keys::deserialize(table.into_deserializer()).map_err(|error| {
        // The error names its key on a second line, and uses Rust's word for a key.
        let message = error.to_string().trim_end().replace('\n', " ");
        anyhow!(message.replacen("unknown field", "unknown key", 1))
    })
}

#[derive(Clone, Copy)]
pub struct WholeNumber<const MAX: u64>(pub u64);

impl<'de, const MAX: u64> Deserialize<'de> for WholeNumber<MAX> {
    fn deserialize<D: Deserializer<'de>>(value: D) -> Result<Self, D::Error> {
        match u64::deserialize(value) {
            Ok(number) if (1..=MAX).contains(&number) => Ok(WholeNumber(number)),
            _ => Err(D::Error::custom(format!("expected a whole number from 1 to {MAX}"))),
        }
    }
}

#[derive(Clone, Copy, Default)]
struct AllowedError(f64);

impl<'de> Deserialize<'de> for AllowedError {
    fn deserialize<D: Deserializer<'de>>(value: D) -> Result<Self, D::Error> {
        match f64::deserialize(value) {
            Ok(number) if (0.0..1.0).contains(&number) => Ok(AllowedError(number)),
            _ => Err(D::Error::custom("expected a number from 0 to below 1")),
        }
    }
}
