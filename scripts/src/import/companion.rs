//! The message that the Competitive Companion browser extension sends.

use super::{Sample, Site, Statement, memory_limit, time_limit};
use crate::problem::Number;
use anyhow::{Context, Result, ensure};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Message {
    name: String,
    url: String,
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    #[serde(default)]
    interactive: bool,
    tests: Vec<Test>,
}

#[derive(Deserialize)]
struct Test {
    input: String,
    output: String,
}

pub fn parse(json: &str) -> Result<Statement> {
    let message: Message =
        serde_json::from_str(json).context("it is not a Competitive Companion message")?;
    ensure!(
        !message.tests.iter().any(|test| test.input.contains('\0') || test.output.contains('\0')),
        "a sample holds a NUL byte"
    );
    let samples = message
        .tests
        .into_iter()
        .zip(1..)
        .map(|(test, position)| Sample::official(position, test.input, test.output));
    Ok(Statement {
        site: Number::from_url(&message.url)
            .map_or(Site::Other { url: message.url }, Site::Baekjoon),
        title: Some(message.name),
        time_limit_ms: message.time_limit.map(time_limit).transpose()?,
        memory_limit_mb: message.memory_limit.map(memory_limit).transpose()?,
        is_special_judge: false,
        is_interactive: message.interactive,
        samples: samples.collect(),
    })
}
