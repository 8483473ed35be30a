//! Reads the message that the Competitive Companion browser extension sends.
//!
//! The editor extension CPH keeps the same message in a `.prob` file, and adds the user's own cases.

use super::statement::{self, Quirk, Statement};
use crate::problem::Address;
use crate::problem::cases::NamedCase;
use anyhow::{Context, Result, ensure};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CompanionMessage {
    name: String,
    url: String,
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    #[serde(default)]
    interactive: bool,
    input: Option<Channel>,
    output: Option<Channel>,
    tests: Vec<CompanionTest>,
    batch: Option<Batch>,
    /// Only CPH writes this: the path of the solution.
    src_path: Option<String>,
    /// CPH sets this when the user made the problem by hand.
    #[serde(default)]
    local: bool,
}

#[derive(Deserialize)]
struct Batch {
    id: Option<String>,
}

/// Where the input comes from, or where the output goes. A standard stream has neither field.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Channel {
    file_name: Option<String>,
    pattern: Option<String>,
}

impl Channel {
    fn file(&self) -> Option<String> {
        self.file_name.clone().or(self.pattern.clone())
    }
}

#[derive(Deserialize)]
struct CompanionTest {
    input: String,
    output: String,
}

pub fn parse(json: &str) -> Result<Statement> {
    let message: CompanionMessage =
        serde_json::from_str(json).context("it is not a Competitive Companion message")?;
    let mut parsed = Statement {
        address: Address::of_titled(&message.url, &message.name),
        title: Some(message.name.clone()),
        quirks: message.quirks(),
        samples: message.samples()?,
        batch: message.batch.as_ref().and_then(|batch| batch.id.clone()),
        ..Statement::default()
    };
    // The extension sends 0 for a limit that it could not read.
    let unknown = |limit: &str| format!("the message has no {limit} limit, so none was set");
    match message.time_limit {
        Some(0.0) => parsed.notes.push(unknown("time")),
        Some(milliseconds) => parsed.time_limit_ms = Some(statement::time_limit(milliseconds)?),
        None => {}
    }
    match message.memory_limit {
        Some(0.0) => parsed.notes.push(unknown("memory")),
        Some(megabytes) => parsed.memory_limit_mb = Some(statement::memory_limit(megabytes)?),
        None => {}
    }
    if message.is_from_cph() && !message.local {
        let note = "CPH keeps your own cases among the samples; \
                    rename those from `official-N`, or Git ignores them";
        parsed.notes.push(note.to_owned());
    }
    Ok(parsed)
}

impl CompanionMessage {
    fn is_from_cph(&self) -> bool {
        self.src_path.is_some()
    }

    fn quirks(&self) -> Vec<Quirk> {
        let mut quirks = Vec::new();
        if self.interactive {
            quirks.push(Quirk::Interactive);
        }
        if let Some(file) = self.input.as_ref().and_then(Channel::file) {
            quirks.push(Quirk::ReadsFile(file));
        }
        if let Some(file) = self.output.as_ref().and_then(Channel::file) {
            quirks.push(Quirk::WritesFile(file));
        }
        quirks
    }

    fn samples(&self) -> Result<Vec<NamedCase>> {
        let mut samples = Vec::new();
        for (test, position) in self.tests.iter().zip(1..) {
            let input = test.input.clone();
            let output = test.output.clone();
            ensure!(!input.contains('\0') && !output.contains('\0'), "a sample holds a NUL byte");
            let own_name = format!("cph-{position}");
            if self.is_from_cph() && output.trim().is_empty() {
                // CPH stores an empty output where the user typed no answer.
                samples.push(statement::sample(own_name, input, None));
            } else if self.local {
                samples.push(statement::sample(own_name, input, Some(output)));
            } else {
                samples.push(statement::official_sample(position, input, output));
            }
        }
        Ok(samples)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::{Value, json};

    fn parse_with(fields: Value) -> Statement {
        let tests = json!([{ "input": "1", "output": "2" }, { "input": "3", "output": "" }]);
        let mut message = json!({ "name": "B. Sum", "url": "", "tests": tests });
        message.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        parse(&message.to_string()).unwrap()
    }

    fn answers(statement: &Statement) -> Vec<(&str, Option<&str>)> {
        let samples = statement.samples.iter();
        samples.map(|sample| (&*sample.name, sample.case.answer.as_deref())).collect()
    }

    #[test]
    fn an_empty_output_is_an_answer_except_in_cph() {
        let sent = parse_with(json!({}));
        assert_eq!(answers(&sent), [("official-1", Some("2\n")), ("official-2", Some(""))]);
        let stored = parse_with(json!({ "srcPath": "a.rs" }));
        assert_eq!(answers(&stored), [("official-1", Some("2\n")), ("cph-2", None)]);
        assert!(stored.notes[0].contains("Git ignores"));
        let own = parse_with(json!({ "srcPath": "a.rs", "local": true }));
        assert_eq!(answers(&own), [("cph-1", Some("2\n")), ("cph-2", None)]);
    }

    #[test]
    fn a_limit_of_zero_is_unknown_and_loses_nothing_else() {
        let statement = parse_with(json!({ "timeLimit": 0, "memoryLimit": 15.6 }));
        assert_eq!((statement.time_limit_ms, statement.memory_limit_mb), (None, Some(16)));
        assert_eq!(statement.samples.len(), 2);
        assert!(statement.notes[0].contains("no time limit"));
        let statement = parse_with(json!({ "timeLimit": 1000, "memoryLimit": 0 }));
        assert_eq!((statement.time_limit_ms, statement.memory_limit_mb), (Some(1000), None));
    }

    #[test]
    fn the_title_picks_a_problem_of_a_contests_page() {
        let statement = parse_with(json!({ "url": "https://codeforces.com/contest/7/problems" }));
        assert_eq!(statement.address.unwrap().name, "cf-7b");
    }
}
