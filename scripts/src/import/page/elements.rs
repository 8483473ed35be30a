//! Walks through a page's HTML, and collects the few elements that describe the problem.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};
use std::collections::BTreeMap;

/// An element whose text matters.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Field {
    Title,
    /// A cell in the table of limits, counted from 0.
    InfoCell(usize),
    SampleInput(usize),
    SampleOutput(usize),
    /// The paragraph that lists the allowed languages.
    Languages,
    /// The section that describes the output.
    OutputSection,
    /// A topic of the problem, counted from 0.
    Tag(usize),
}

/// The part of the page that the walk is in.
#[derive(Clone, Copy, Default)]
enum Section {
    #[default]
    Other,
    InfoTable {
        next_cell: usize,
    },
    Languages,
    Tags {
        next_tag: usize,
    },
}

/// A field whose end has not come yet.
struct OpenField {
    field: Field,
    tag_name: String,
    /// How many elements with that tag name are open.
    depth: usize,
    text: String,
}

#[derive(Default)]
pub struct Elements {
    pub problem_id: Option<String>,
    /// The address of the first tier icon, which is the problem's. Later ones belong to users.
    pub tier_icon: Option<String>,
    pub fields: BTreeMap<Field, String>,
    /// Every class name on the page.
    pub classes: Vec<String>,
    /// All text of the page.
    pub text: String,
    section: Section,
    open: Option<OpenField>,
}

impl Elements {
    pub fn collect(html: &str) -> Self {
        let mut emitter = DefaultEmitter::default();
        // With this, what looks like a tag inside a script is read as text.
        emitter.naively_switch_states(true);
        let mut elements = Elements::default();
        for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
            match token {
                Token::StartTag(tag) => elements.start_tag(&tag),
                Token::EndTag(tag) => elements.end_tag(&String::from_utf8_lossy(&tag.name)),
                Token::String(text) => elements.add_text(&String::from_utf8_lossy(&text)),
                _ => {}
            }
        }
        elements
    }

    /// Whether the page ends in the middle of a field.
    pub fn is_cut_short(&self) -> bool {
        self.open.is_some()
    }

    fn add_text(&mut self, text: &str) {
        self.text += text;
        if let Some(open) = &mut self.open {
            open.text += text;
        }
    }

    fn start_tag(&mut self, tag: &StartTag<()>) {
        let name = String::from_utf8_lossy(&tag.name);
        if self.open.as_ref().is_some_and(|open| open.is_ended_by(&name)) {
            self.close_field();
        }
        if let Some(open) = &mut self.open {
            open.add_inner_tag(&name);
            return;
        }
        self.note_attributes(tag);
        if let Some(field) = self.field_started_by(&name, tag) {
            let tag_name = name.into_owned();
            self.open = Some(OpenField { field, tag_name, depth: 1, text: String::new() });
        }
    }

    fn note_attributes(&mut self, tag: &StartTag<()>) {
        let classes = attribute(tag, "class").unwrap_or_default();
        self.classes.extend(classes.split_whitespace().map(str::to_owned));
        if self.tier_icon.is_none() && has_class(tag, "solvedac-tier") {
            self.tier_icon = attribute(tag, "src");
        }
        if attribute(tag, "name").as_deref() == Some("problem-id") {
            self.problem_id = attribute(tag, "content");
        }
        match attribute(tag, "id").as_deref() {
            Some("problem-info") => self.section = Section::InfoTable { next_cell: 0 },
            Some("language_restrict") => self.section = Section::Languages,
            Some("problem_tags") => self.section = Section::Tags { next_tag: 0 },
            _ => {}
        }
    }

    fn field_started_by(&mut self, name: &str, tag: &StartTag<()>) -> Option<Field> {
        let id = attribute(tag, "id").unwrap_or_default();
        match (name, self.section) {
            _ if id == "problem_title" => Some(Field::Title),
            _ if id == "problem_output" => Some(Field::OutputSection),
            ("pre", _) => sample_field(&id),
            ("td", Section::InfoTable { next_cell }) => {
                self.section = Section::InfoTable { next_cell: next_cell + 1 };
                Some(Field::InfoCell(next_cell))
            }
            ("p", Section::Languages) => {
                self.section = Section::Other;
                Some(Field::Languages)
            }
            ("a", Section::Tags { next_tag }) if has_class(tag, "spoiler-link") => {
                self.section = Section::Tags { next_tag: next_tag + 1 };
                Some(Field::Tag(next_tag))
            }
            _ => None,
        }
    }

    fn end_tag(&mut self, name: &str) {
        if let ("table", Section::InfoTable { .. }) | ("section", _) = (name, self.section) {
            self.section = Section::Other;
        }
        let Some(open) = &mut self.open else { return };
        if open.tag_name == name {
            open.depth -= 1;
        }
        if open.depth == 0 || open.is_ended_by(name) {
            self.close_field();
        }
    }

    fn close_field(&mut self) {
        let Some(open) = self.open.take() else { return };
        // HTML drops a line break that comes right after `<pre>`.
        let text = open.text.strip_prefix('\n').unwrap_or(&open.text);
        self.fields.insert(open.field, text.to_owned());
    }
}

impl OpenField {
    /// HTML may leave out the end tag of a cell or a paragraph. Then one of these tags ends it.
    fn is_ended_by(&self, tag_name: &str) -> bool {
        match self.field {
            Field::InfoCell(_) => {
                matches!(tag_name, "td" | "th" | "tr" | "tbody" | "tfoot" | "table")
            }
            Field::Languages => matches!(tag_name, "p" | "div" | "section"),
            Field::OutputSection => tag_name == "section" && self.tag_name != "section",
            _ => false,
        }
    }

    fn add_inner_tag(&mut self, tag_name: &str) {
        if tag_name == self.tag_name {
            self.depth += 1;
        }
        match (tag_name, self.field) {
            ("br", _) | ("p" | "li", Field::OutputSection) => self.text.push('\n'),
            // `10<sup>-6</sup>` becomes `10^-6`.
            ("sup", Field::OutputSection) => self.text.push('^'),
            _ => {}
        }
    }
}

fn sample_field(id: &str) -> Option<Field> {
    if let Some(position) = id.strip_prefix("sample-input-") {
        return Some(Field::SampleInput(position.parse().ok()?));
    }
    let position = id.strip_prefix("sample-output-")?;
    Some(Field::SampleOutput(position.parse().ok()?))
}

fn attribute(tag: &StartTag<()>, name: &str) -> Option<String> {
    let value = tag.attributes.get(name.as_bytes())?;
    Some(String::from_utf8_lossy(value).into_owned())
}

fn has_class(tag: &StartTag<()>, class: &str) -> bool {
    attribute(tag, "class").unwrap_or_default().split_whitespace().any(|name| name == class)
}
