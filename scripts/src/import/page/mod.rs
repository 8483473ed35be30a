//! Reads a Baekjoon problem's page, as a browser saves it.

mod elements;
mod tolerance;

use super::statement::{self, Quirk, Statement};
use crate::problem::cases::NamedCase;
use crate::problem::{Address, Number};
use anyhow::{Context, Result, bail, ensure};
use elements::{Elements, Field};

/// The classes of the labels beside the title.
const LABELS: [(&str, Quirk); 5] = [
    ("problem-label-spj", Quirk::SpecialJudge),
    ("problem-label-interactive", Quirk::Interactive),
    ("problem-label-partial", Quirk::PartialScore),
    ("problem-label-func", Quirk::Function),
    ("problem-label-two-steps", Quirk::TwoSteps),
];

/// solved.ac's ranks, from the easiest. Each has five levels, from 5 up to 1.
const RANKS: [&str; 6] = ["Bronze", "Silver", "Gold", "Platinum", "Diamond", "Ruby"];
const LEVELS_PER_RANK: usize = 5;

/// How the page writes one of the limits.
struct LimitFormat {
    name: &'static str,
    cell: Field,
    units: &'static [&'static str],
    /// The words in front of a subtask's own limit.
    subtask_label: &'static str,
}

const TIME: LimitFormat = LimitFormat {
    name: "time limit",
    cell: Field::InfoCell(0),
    units: &["초", "sec"],
    subtask_label: "시간 제한:",
};

const MEMORY: LimitFormat = LimitFormat {
    name: "memory limit",
    cell: Field::InfoCell(1),
    units: &["MB"],
    subtask_label: "메모리 제한:",
};

pub fn parse(html: &str) -> Result<Statement> {
    let page = Elements::collect(html);
    let Some(title) = page.fields.get(&Field::Title) else {
        bail!(
            "it is not a problem page, perhaps a login or error page; \
             open the problem and save it again as HTML, not MHTML"
        );
    };
    ensure!(!page.is_cut_short(), "the page is cut short");
    let mut parsed = Statement {
        title: Some(title.trim().to_owned()),
        time_limit_ms: Some(statement::time_limit(TIME.read(&page)? * 1000.0)?),
        memory_limit_mb: Some(statement::memory_limit(MEMORY.read(&page)?)?),
        tier: page.tier_icon.as_deref().and_then(tier_of_icon),
        tags: tags(&page),
        quirks: quirks(&page),
        samples: samples(&page)?,
        ..Statement::default()
    };
    if let Some(id) = &page.problem_id {
        parsed.address = Some(Address::from(id.trim().parse::<Number>()?));
    }
    // Without a special judge the output is compared exactly, whatever the text says.
    if parsed.quirks.contains(&Quirk::SpecialJudge)
        && let Some(text) = page.fields.get(&Field::OutputSection)
    {
        parsed.float_tolerance = tolerance::stated_in(text);
    }
    Ok(parsed)
}

impl LimitFormat {
    /// Reads the limit from its cell. If the cell points to the subtasks, their largest limit counts.
    fn read(&self, page: &Elements) -> Result<f64> {
        let cell = page.fields.get(&self.cell);
        let cell = cell.with_context(|| format!("the page has no {}", self.name))?.trim();
        let mut limit = self.leading_value(cell);
        if limit.is_none() && cell.contains("서브태스크") {
            let after_labels = page.text.split(self.subtask_label).skip(1);
            limit = after_labels.filter_map(|text| self.leading_value(text)).reduce(f64::max);
        }
        limit.with_context(|| format!("cannot read the {} `{cell}`", self.name))
    }

    /// Reads the number at the start of a text such as `0.25 초 (추가 시간 없음)`.
    fn leading_value(&self, text: &str) -> Option<f64> {
        let text = text.trim_start();
        let end = text.find(|letter: char| !letter.is_ascii_digit() && letter != '.')?;
        let (number, rest) = text.split_at(end);
        if !self.units.iter().any(|unit| rest.trim_start().starts_with(unit)) {
            return None;
        }
        number.parse().ok()
    }
}

/// The icon `1.svg` is Bronze 5 and `30.svg` is Ruby 1. `0.svg` means that there is no tier yet.
///
/// Only the file's name counts, because a browser that saves a whole page changes the folder.
fn tier_of_icon(address: &str) -> Option<String> {
    let file_name = address.rsplit('/').next()?;
    let (number, _) = file_name.split_once(".svg")?;
    let index = number.parse::<usize>().ok()?.checked_sub(1)?;
    let rank = RANKS.get(index / LEVELS_PER_RANK)?;
    Some(format!("{rank} {}", LEVELS_PER_RANK - index % LEVELS_PER_RANK))
}

fn tags(page: &Elements) -> Vec<String> {
    let mut tags = Vec::new();
    for (field, text) in &page.fields {
        if matches!(field, Field::Tag(_)) && !text.trim().is_empty() {
            tags.push(text.trim().to_owned());
        }
    }
    tags
}

fn quirks(page: &Elements) -> Vec<Quirk> {
    let mut quirks = Vec::new();
    for (label, quirk) in LABELS {
        if page.classes.iter().any(|class| class == label) {
            quirks.push(quirk);
        }
    }
    if let Some(languages) = page.fields.get(&Field::Languages) {
        let languages = languages.trim();
        if !languages.is_empty() && !languages.contains("Rust") {
            quirks.push(Quirk::ForbidsRust(languages.to_owned()));
        }
    }
    quirks
}

fn samples(page: &Elements) -> Result<Vec<NamedCase>> {
    let mut samples = Vec::new();
    for (&field, text) in &page.fields {
        match field {
            Field::SampleInput(position) => {
                let Some(answer) = page.fields.get(&Field::SampleOutput(position)) else {
                    bail!("sample {position} has no output; the page may be cut short");
                };
                samples.push(statement::official_sample(position, text.clone(), answer.clone()));
            }
            Field::SampleOutput(position) => {
                let has_input = page.fields.contains_key(&Field::SampleInput(position));
                ensure!(has_input, "sample {position} has no input");
            }
            _ => {}
        }
    }
    Ok(samples)
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEAD: &str = "<span id=problem_title>A</span>\
        <table id=problem-info><td>0.5 초 (추가 시간 없음)<td>128 MB</table>";

    #[test]
    fn an_icon_names_the_tier() {
        for (icon, tier) in [
            ("https://host/tier/1.svg", Some("Bronze 5")),
            ("./1000번_ A+B_files/12.svg", Some("Gold 4")),
            ("tier/30.svg?v=2", Some("Ruby 1")),
            ("tier/0.svg", None),
            ("tier/31.svg", None),
            ("tier/relative-0.svg", None),
        ] {
            assert_eq!(tier_of_icon(icon).as_deref(), tier, "{icon}");
        }
    }

    #[test]
    fn only_the_first_icon_and_the_links_of_the_tags_section_count() {
        let page = parse(&format!(
            "<img class=solvedac-tier src=tier/6.svg>{HEAD}<img class=solvedac-tier src=tier/9.svg>\
             <section id=problem_tags><a class=show-spoiler>보기</a>\
             <a class='spoiler-link'> 수학 </a><a class='spoiler-link'>구현</a></section>\
             <a class=spoiler-link>other</a>"
        ));
        let page = page.unwrap();
        assert_eq!(page.tier.as_deref(), Some("Silver 5"));
        assert_eq!(page.tags, ["수학", "구현"]);
        assert_eq!((page.time_limit_ms, page.memory_limit_mb), (Some(500), Some(128)));
    }

    #[test]
    fn a_tolerance_needs_the_output_section_and_a_special_judge() {
        let label = "<span class='problem-label problem-label-spj'></span>";
        let sentence = "<div><p>답은 10<sup>-9</sup> 이상</p><p>오차는 10<sup>-6</sup></p></div>";
        let tolerance = |label: &str, id: &str| {
            parse(&format!("{HEAD}{label}<div id={id}>{sentence}</div>")).unwrap().float_tolerance
        };
        assert_eq!(tolerance(label, "problem_output").unwrap().absolute, 1e-6);
        assert_eq!(tolerance(label, "problem_input"), None);
        assert_eq!(tolerance("", "problem_output"), None);
    }
}
