//! A problem page, as a browser saves it.

use super::{Sample, Site, Statement, memory_limit, time_limit};
use anyhow::{Context, Result, bail, ensure};
use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};
use std::collections::BTreeMap;

/// The elements whose text matters.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Field {
    Title,
    /// A cell of the table of limits, from 0.
    Info(usize),
    Input(usize),
    Output(usize),
}

struct Capture {
    field: Field,
    tag: Vec<u8>,
    /// How many elements of that tag are open.
    depth: usize,
    text: Vec<u8>,
}

#[derive(Default)]
struct Page {
    number: Option<String>,
    fields: BTreeMap<Field, String>,
    classes: Vec<String>,
    /// The next cell, while inside the table of limits.
    info_cell: Option<usize>,
    capture: Option<Capture>,
}

impl Page {
    fn start(&mut self, tag: &StartTag<()>) {
        if let Some(capture) = &mut self.capture {
            capture.depth += usize::from(**tag.name == *capture.tag);
            capture.text.extend((**tag.name == *b"br").then_some(b'\n'));
            return;
        }
        let attribute = |name: &str| {
            tag.attributes
                .get(name.as_bytes())
                .map(|value| String::from_utf8_lossy(value).into_owned())
        };
        self.classes
            .extend(attribute("class").unwrap_or_default().split_whitespace().map(str::to_owned));
        if attribute("name").as_deref() == Some("problem-id") {
            self.number = attribute("content");
        }
        let id = attribute("id").unwrap_or_default();
        if id == "problem-info" {
            self.info_cell = Some(0);
        }
        let position = |prefix| id.strip_prefix(prefix)?.parse().ok();
        let field = match (&tag.name[..], &mut self.info_cell) {
            _ if id == "problem_title" => Some(Field::Title),
            (b"td", Some(cell)) => Some(Field::Info(std::mem::replace(cell, *cell + 1))),
            (b"pre", _) => position("sample-input-")
                .map(Field::Input)
                .or(position("sample-output-").map(Field::Output)),
            _ => None,
        };
        self.capture = field.map(|field| Capture {
            field,
            tag: tag.name.to_vec(),
            depth: 1,
            text: Vec::new(),
        });
    }

    fn end(&mut self, name: &[u8]) {
        if name == b"table" {
            self.info_cell = None;
        }
        let Some(capture) = self.capture.as_mut().filter(|capture| capture.tag == name) else {
            return;
        };
        capture.depth -= 1;
        if let Some(done) = self.capture.take_if(|capture| capture.depth == 0) {
            // HTML drops a line break right after `<pre>`.
            let text = done.text.strip_prefix(b"\n").unwrap_or(&done.text);
            self.fields.insert(done.field, String::from_utf8_lossy(text).into_owned());
        }
    }

    /// The number that a cell starts with, as in `0.25 초 (추가 시간 없음)`.
    fn quantity(&self, cell: usize, name: &str, units: &[&str]) -> Result<f64> {
        let text = self
            .fields
            .get(&Field::Info(cell))
            .with_context(|| format!("the page has no {name}"))?
            .trim();
        let unit = text.trim_start_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
        let value = text[..text.len() - unit.len()].parse().ok();
        let has_unit = units.iter().any(|known| unit.trim_start().starts_with(known));
        value.filter(|_| has_unit).with_context(|| format!("cannot read the {name} `{text}`"))
    }

    fn samples(&self) -> Result<Vec<Sample>> {
        let mut samples = Vec::new();
        for (&field, text) in &self.fields {
            match field {
                Field::Input(position) => {
                    let answer = self.fields.get(&Field::Output(position));
                    let answer = answer.with_context(|| {
                        format!("sample {position} has no output; the page may be cut short")
                    })?;
                    samples.push(Sample::official(position, text.clone(), answer.clone()));
                }
                Field::Output(position) => ensure!(
                    self.fields.contains_key(&Field::Input(position)),
                    "sample {position} has no input"
                ),
                Field::Title | Field::Info(_) => {}
            }
        }
        Ok(samples)
    }
}

pub fn parse(html: &str) -> Result<Statement> {
    let mut emitter = DefaultEmitter::default();
    // So that tags inside a script are text.
    emitter.naively_switch_states(true);
    let mut page = Page::default();
    for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
        match (token, &mut page.capture) {
            (Token::StartTag(tag), _) => page.start(&tag),
            (Token::EndTag(tag), _) => page.end(&tag.name),
            (Token::String(text), Some(capture)) => capture.text.extend_from_slice(&text),
            _ => {}
        }
    }
    let Some(title) = page.fields.get(&Field::Title) else {
        bail!(
            "it is not a problem page, perhaps a login or error page; open the problem and save it again as HTML, not MHTML"
        );
    };
    ensure!(page.capture.is_none(), "the page is cut short");
    let has_label = |label: &str| page.classes.iter().any(|class| class == label);
    Ok(Statement {
        site: page
            .number
            .as_deref()
            .map(|number| number.trim().parse())
            .transpose()?
            .map_or(Site::Unknown, Site::Baekjoon),
        title: Some(title.trim().to_owned()),
        time_limit_ms: Some(time_limit(page.quantity(0, "time limit", &["초", "sec"])? * 1000.0)?),
        memory_limit_mb: Some(memory_limit(page.quantity(1, "memory limit", &["MB"])?)?),
        is_special_judge: has_label("problem-label-spj"),
        is_interactive: has_label("problem-label-interactive"),
        samples: page.samples()?,
    })
}
