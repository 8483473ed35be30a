//! Reads the few keys that matter here from a collection's `metadata.yaml`.
//!
//! ```yaml
//! timeLimitMs: 2000
//! memoryLimitMb: 256
//! isSpecialJudge: false
//! codes:
//!   correct_old.cpp: cpp14
//! ```

use std::collections::HashMap;
use std::time::Duration;

#[derive(Debug, Default, PartialEq)]
pub struct ProblemMetadata {
    pub time_limit: Option<Duration>,
    /// The limit is in bytes.
    pub memory_limit: Option<u64>,
    pub is_special_judge: bool,
    /// This maps a file's name to the version of its language.
    pub versions: HashMap<String, String>,
}

impl ProblemMetadata {
    /// Skips every line that it does not understand, because all of the keys are optional.
    pub fn parse(yaml: &str) -> Self {
        let mut metadata = ProblemMetadata::default();
        let mut section = "";
        for line in yaml.lines() {
            let line = line.split('#').next().unwrap_or_default();
            let Some((key, value)) = line.split_once(':') else { continue };
            let key = unquoted(key);
            let value = unquoted(value);
            if line.starts_with(' ') {
                if section == "codes" {
                    metadata.versions.insert(key.to_owned(), value.to_owned());
                }
                continue;
            }
            section = key;
            let number = value.parse::<u32>().ok().map(u64::from);
            match key {
                "timeLimitMs" => metadata.time_limit = number.map(Duration::from_millis),
                "memoryLimitMb" => metadata.memory_limit = number.map(|megabytes| megabytes << 20),
                "isSpecialJudge" => metadata.is_special_judge = value == "true",
                _ => {}
            }
        }
        metadata
    }
}

fn unquoted(text: &str) -> &str {
    text.trim().trim_matches(['"', '\''])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn limits_and_versions_are_read_and_other_keys_are_skipped() {
        let yaml = "title: \"a: b\"\ntimeLimitMs: 500 # short\nisSpecialJudge: true\n\
                    codes:  # pins\n  \"correct.cpp\": cpp14\n\nauthors:\n  correct.py: someone\n";
        let expected = ProblemMetadata {
            time_limit: Some(Duration::from_millis(500)),
            memory_limit: None,
            is_special_judge: true,
            versions: HashMap::from([("correct.cpp".to_owned(), "cpp14".to_owned())]),
        };
        assert_eq!(ProblemMetadata::parse(yaml), expected);
    }
}
