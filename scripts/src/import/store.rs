//! Puts a statement into a problem, and says what is special about that problem.

use super::statement::{Quirk, Statement};
use crate::files;
use crate::problem::cases::{Added, Store};
use crate::problem::settings::one_line_string;
use crate::problem::{Problem, gitignore};
use crate::toolchain::manifest::Manifest;
use anyhow::{Result, ensure};
use std::path::Path;
use toml_edit::{Array, Value};
use walkdir::WalkDir;

/// What to tell the user after an import.
#[derive(Default)]
pub struct Summary {
    pub lines: Vec<String>,
    pub warnings: Vec<String>,
}

impl Summary {
    fn note(&mut self, text: &str) {
        self.lines.push(format!("note: {text}"));
    }
}

impl Statement {
    /// Whether `problem` was made for this statement.
    pub fn describes(&self, problem: &Problem) -> bool {
        let Some(address) = &self.address else { return false };
        if problem.settings.address.as_ref() != Some(address) {
            return false;
        }
        // An address of an unknown form may be that of a whole contest, so the titles must agree too.
        address.is_exact || !self.has_other_title_than(problem)
    }

    fn has_other_title_than(&self, problem: &Problem) -> bool {
        match (&self.title, &problem.settings.title) {
            (Some(given), Some(own)) => given != own,
            _ => false,
        }
    }

    /// Adds the settings and the cases to `problem`.
    pub fn store(&self, mut problem: Problem) -> Result<Summary> {
        if let Some(address) = &self.address {
            problem.detach_if_other_problem(address);
        }
        self.ensure_same_problem(&problem)?;
        let mut summary = Summary { lines: Vec::new(), warnings: self.warnings.clone() };
        summary.lines = problem.settings_file().set(self.settings_for(&problem)?)?;
        self.store_tags(&problem, &mut summary)?;
        if !self.quirks.contains(&Quirk::Interactive) {
            self.store_samples(&problem, &mut summary)?;
        }
        for path in &self.downloads {
            if is_only_data(path, &problem) && gitignore::ignore_if_untracked(path)? {
                let shown = files::display_from_cwd(path);
                summary.note(&format!("{shown} is now in .gitignore, so that it is not published"));
            }
        }
        self.add_notes(&problem, &mut summary);
        Ok(summary)
    }

    /// One problem may be on two judges, but another address on the same judge is another problem.
    fn ensure_same_problem(&self, problem: &Problem) -> Result<()> {
        let Some(given) = &self.address else { return Ok(()) };
        let Some(own) = &problem.settings.address else { return Ok(()) };
        if !given.is_on_same_judge(own) {
            return Ok(());
        }
        if given.is_exact && own.is_exact {
            ensure!(given == own, "that is problem {}, not {}", given.label(), own.label());
        } else {
            // An unknown judge may have several addresses for one problem, so the titles decide.
            ensure!(
                given == own || !self.has_other_title_than(problem),
                "that is the problem at {}, not the one at {}",
                given.page,
                own.page
            );
        }
        Ok(())
    }

    /// The title and the limits replace the old ones. Any other key is only added.
    fn settings_for(&self, problem: &Problem) -> Result<Vec<(&'static str, Value)>> {
        let old = &problem.settings;
        let mut settings = Vec::new();
        if let Some(title) = &self.title {
            settings.push(("title", one_line_string(title)?));
        }
        if let Some(address) = &self.address
            && lacks_url(problem)
        {
            settings.push(("url", one_line_string(&address.page)?));
        }
        if let Some(milliseconds) = self.time_limit_ms {
            settings.push(("time-limit-ms", Value::from(milliseconds as i64)));
        }
        if let Some(megabytes) = self.memory_limit_mb {
            settings.push(("memory-limit-mb", Value::from(megabytes as i64)));
        }
        if let Some(tier) = &self.tier
            && old.tier.is_none()
        {
            settings.push(("tier", one_line_string(tier)?));
        }
        if self.quirks.contains(&Quirk::SpecialJudge) && old.special_judge.is_none() {
            settings.push(("special-judge", Value::from(true)));
        }
        if let Some(tolerance) = self.float_tolerance
            && old.judging.is_plain()
        {
            let error = tolerance.absolute.max(tolerance.relative);
            settings.push((tolerance.key(), format!("{error:e}").parse()?));
        }
        Ok(settings)
    }

    /// The tags are not printed, because they give the method away.
    fn store_tags(&self, problem: &Problem, summary: &mut Summary) -> Result<()> {
        let file = problem.settings_file();
        if self.tags.is_empty() || !problem.settings.tags.is_empty() || file.has("tags")? {
            return Ok(());
        }
        let mut tags = Array::new();
        for tag in &self.tags {
            tags.push(one_line_string(tag)?);
        }
        file.set(vec![("tags", Value::from(tags))])?;
        summary.lines.push("tags: saved, and not shown because they are hints".to_owned());
        Ok(())
    }

    fn store_samples(&self, problem: &Problem, summary: &mut Summary) -> Result<()> {
        for prefix in ["official-", "imported-"] {
            if self.samples.iter().any(|sample| sample.name.starts_with(prefix)) {
                gitignore::ignore_cases(&problem.samples_dir(), &format!("{prefix}*"))?;
            }
        }
        let mut added = 0;
        let mut present = 0;
        let mut answered = 0;
        let mut store = Store::open(problem.samples_dir())?;
        for sample in &self.samples {
            match store.import(sample)? {
                Added::New => added += 1,
                Added::Present => present += 1,
                Added::Answer => answered += 1,
                Added::Conflicting { name, other } => {
                    added += 1;
                    summary.warnings.push(format!(
                        "the cases `{name}` and `{other}` have the same input and different \
                         answers; remove the wrong one"
                    ));
                }
            }
        }
        let mut line = format!("samples: {added} added, {present} there already");
        if answered > 0 {
            line += &format!(", {answered} given the missing answer");
        }
        let unanswered = self.samples.iter().filter(|sample| sample.case.answer.is_none()).count();
        if unanswered > 0 && problem.settings.judging.interactor().is_none() {
            line += &format!("; {unanswered} with no answer, whose output `test` shows");
        }
        summary.lines.push(line);
        Ok(())
    }

    fn add_notes(&self, problem: &Problem, summary: &mut Summary) {
        for note in &self.notes {
            summary.note(note);
        }
        let has_own_rule = !problem.settings.judging.is_plain() || self.float_tolerance.is_some();
        for quirk in &self.quirks {
            if *quirk != Quirk::SpecialJudge || !has_own_rule {
                summary.note(&advice(quirk, problem));
            }
        }
        if let Some(given) = &self.address
            && let Some(own) = &problem.settings.address
            && given != own
            && !lacks_url(problem)
        {
            let note =
                format!("this came from {}, and `submit` still goes to {}", given.page, own.page);
            summary.note(&note);
        }
    }
}

/// Returns false for what also holds the user's own work, and for a pipe.
fn is_only_data(path: &Path, problem: &Problem) -> bool {
    let Ok(path) = files::absolute(path) else { return false };
    let is_own_cases = path.ends_with("samples") || path.starts_with(problem.samples_dir());
    if path.is_file() {
        return !is_own_cases;
    }
    if !path.is_dir() || is_own_cases || problem.source.file.starts_with(&path) {
        return false;
    }
    // A contest's package has its authors' solutions too, but deeper down.
    let mut entries = WalkDir::new(&path).max_depth(2).into_iter().flatten();
    !Manifest::is_in(&path) && !entries.any(|entry| entry.path().extension() == Some("rs".as_ref()))
}

/// An address that only follows from the problem's name is not written anywhere.
fn lacks_url(problem: &Problem) -> bool {
    problem.settings.address.as_ref().is_none_or(|address| address.is_implied)
}

fn advice(quirk: &Quirk, problem: &Problem) -> String {
    const UNJUDGED: &str = "comparing output cannot judge it; `submit --force` goes on regardless";
    const TRANSCRIPTS: &str =
        "this problem is interactive, so its samples are transcripts and were not saved as cases";
    let name = problem.selector();
    match quirk {
        Quirk::SpecialJudge => format!(
            "this is a special-judge problem, where several answers can be right; \
             `new {name} --checker` adds a checker, or set `float-tolerance = 1e-6` for real numbers"
        ),
        Quirk::Interactive if problem.settings.judging.interactor().is_some() => {
            format!("{TRANSCRIPTS}; a case is an input for your interactor")
        }
        Quirk::Interactive => {
            format!("{TRANSCRIPTS}; `new {name} --interactor` adds a program that plays the judge")
        }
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
    }
}
