//! Puts a statement into a problem, and says what is special about it.

use super::{Quirk, Sample, Statement};
use crate::problem::Problem;
use crate::problem::cases::{self, Saved};
use crate::problem::settings::one_line_string;
use anyhow::{Result, ensure};
use toml_edit::Value;

impl Statement {
    /// Whether `problem` was made for this. An address of an unknown form may be a whole contest's.
    pub fn describes(&self, problem: &Problem) -> bool {
        let settings = &problem.settings;
        self.address.as_ref().is_some_and(|address| {
            settings.address.as_ref() == Some(address)
                && (address.is_exact || settings.title.is_none() || settings.title == self.title)
        })
    }

    /// Adds what the problem lacks, and returns what to tell the user.
    pub fn store(&self, mut problem: Problem) -> Result<Vec<String>> {
        if let Some(address) = &self.address {
            problem.detach_if_other_problem(address);
        }
        let own = &problem.settings.address;
        let foreign = own.as_ref().zip(self.address.as_ref()).filter(|(own, found)| own != found);
        if let Some((wanted, found)) = foreign {
            // One problem may well be on two judges, but not twice on one.
            let is_another =
                found.is_exact && wanted.is_exact && found.site.name == wanted.site.name;
            ensure!(!is_another, "that is problem {}, not {}", found.label(), wanted.label());
        }
        let lacks_url = own.as_ref().is_none_or(|own| own.is_implied);
        let mut notes = problem.settings_file().set(self.settings(lacks_url)?)?;
        if !self.quirks.contains(&Quirk::Interactive) {
            notes.push(self.store_samples(&problem)?);
        }
        let advice = self.quirks.iter().filter_map(|quirk| advice(quirk, &problem));
        notes.extend(advice.map(|text| format!("note: {text}")));
        notes.extend(foreign.filter(|_| !lacks_url).map(|(wanted, found)| {
            format!(
                "note: this came from {}, and `submit` still goes to {}",
                found.page, wanted.page
            )
        }));
        Ok(notes)
    }

    fn settings(&self, with_address: bool) -> Result<Vec<(&'static str, Value)>> {
        let url = self.address.as_ref().filter(|_| with_address).map(|address| &*address.page);
        let number = |value: Option<u64>| value.map(|value| Value::from(value as i64));
        let wanted = [
            ("title", self.title.as_deref().map(one_line_string).transpose()?),
            ("url", url.map(one_line_string).transpose()?),
            ("time-limit-ms", number(self.time_limit_ms)),
            ("memory-limit-mb", number(self.memory_limit_mb)),
        ];
        Ok(wanted.into_iter().filter_map(|(key, value)| Some((key, value?))).collect())
    }

    fn store_samples(&self, problem: &Problem) -> Result<String> {
        let (mut store, mut added) = (cases::Store::open(problem.samples_dir())?, 0);
        for Sample { name, case } in &self.samples {
            added += usize::from(matches!(store.save(name, case)?, Saved::New(_)));
        }
        let unanswered = match self.samples.iter().filter(|it| it.case.answer.is_none()).count() {
            count if count == 0 || problem.settings.interactor.is_some() => String::new(),
            count => format!("; {count} with no answer, whose output `test` shows"),
        };
        let present = self.samples.len() - added;
        Ok(format!("samples: {added} added, {present} there already{unanswered}"))
    }
}

fn advice(quirk: &Quirk, problem: &Problem) -> Option<String> {
    const UNJUDGED: &str = "comparing output cannot judge it; `submit --force` goes on regardless";
    let (settings, name) = (&problem.settings, problem.selector());
    Some(match quirk {
        Quirk::SpecialJudge if !settings.rule_keys().is_empty() => return None,
        Quirk::SpecialJudge => format!(
            "this is a special-judge problem, where several answers can be right; \
             `new {name} --checker` adds a checker, or set `float-tolerance = 1e-6` for real numbers"
        ),
        Quirk::Interactive => format!(
            "this problem is interactive, so its samples are transcripts and were not saved as cases; {}",
            match settings.interactor {
                Some(_) => "a case is an input for your interactor".to_owned(),
                None => format!("`new {name} --interactor` adds a program that plays the judge"),
            }
        ),
        Quirk::PartialScore => format!("this problem gives a partial score, so {UNJUDGED}"),
        Quirk::Function => {
            format!("this problem asks for a function, not a program, so {UNJUDGED}")
        }
        Quirk::TwoSteps => format!("this problem runs the solution in two steps, so {UNJUDGED}"),
        Quirk::ForbidsRust(allowed) => {
            format!("this problem does not allow Rust, only {allowed:.200}")
        }
        Quirk::ReadsFile(file) => format!(
            "the judge gives the input in the file `{file:.80}`, but `test` gives it on standard input; \
             read the file if it exists, and standard input if not"
        ),
        Quirk::WritesFile(file) => format!(
            "the judge takes the output from the file `{file:.80}`, but `test` takes standard output"
        ),
    })
}
