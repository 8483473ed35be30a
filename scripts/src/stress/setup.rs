//! Runs a search with one reference after another, until one lasts to the end.

use super::largest::{self, LargestResult};
use super::plan::StressPlan;
use super::programs::Programs;
use super::reference::{Reference, References};
use super::search::Search;
use super::trial::{Overflow, TrialError, Trials};
use crate::helper::HelperFile;
use crate::report;
use anyhow::Result;
use std::sync::OnceLock;

#[derive(Clone, Copy)]
pub enum Purpose {
    Stress,
    Submission,
}

pub struct Setup<'a> {
    pub plan: &'a StressPlan,
    pub programs: &'a Programs<'a>,
    pub references: References<'a>,
    pub purpose: Purpose,
    pub seed: u64,
}

impl Setup<'_> {
    /// Without candidates, `work` runs without a reference.
    pub fn with_each_reference<T>(
        &self,
        candidates: &[HelperFile],
        work: impl Fn(&Search) -> Result<T, TrialError>,
    ) -> Result<T, TrialError> {
        let Some((last, others)) = candidates.split_last() else {
            return work(&Search::new(&self.trials(None, candidates), self.seed));
        };
        let work_with = |file| {
            let reference = self.references.get(file).map_err(TrialError::Reference)?;
            work(&Search::new(&self.trials(Some(reference), candidates), self.seed))
        };
        for file in others {
            match work_with(file) {
                Err(TrialError::Reference(error)) => {
                    report::warn(&format!("{error:#}\ntrying the next reference"));
                }
                result => return result,
            }
        }
        work_with(last)
    }

    /// Tries the largest inputs, and passes the result to `conclude`. They still show crashes and
    /// limits if no reference works.
    pub fn with_largest_inputs<T>(
        &self,
        conclude: impl Fn(&Search, LargestResult) -> Result<T, TrialError>,
    ) -> Result<T, TrialError> {
        let work = |search: &Search| conclude(search, largest::try_largest(search, self.plan)?);
        match self.with_each_reference(&self.plan.large_references, work) {
            Err(TrialError::Reference(error)) => {
                report::warn(&format!("{error:#}\ntrying the largest inputs without a reference"));
                self.with_each_reference(&[], work)
            }
            result => result,
        }
    }

    fn trials<'b>(
        &'b self,
        reference: Option<&'b Reference>,
        candidates: &'b [HelperFile],
    ) -> Trials<'b> {
        let overflow = match self.purpose {
            Purpose::Stress if reference.is_none_or(Reference::is_own) => Overflow::Fails,
            _ => Overflow::Warns,
        };
        Trials {
            programs: self.programs,
            reference,
            candidates,
            references: &self.references,
            limits: self.plan.limits,
            overflow,
            harmless_overflow: OnceLock::new(),
        }
    }
}
