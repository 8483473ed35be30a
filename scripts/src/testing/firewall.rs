//! Finds the text that Baekjoon's firewall is reported to answer with an error 403.
//!
//! The firewall takes such text for HTML or JavaScript. Its rules are 941180 and 941160 of the OWASP
//! Core Rule Set, and both ignore the case of letters.

use std::ops::Range;

#[rustfmt::skip]
const BLOCKED_TEXTS: &[&str] = &[
    "-->", "<!--", "<![cdata[", "-moz-binding", "document.cookie", "document.write",
    "window.location", ".parentnode", ".innerhtml",
];

/// These tags are blocked even as the start of a longer word.
const TAG_PREFIXES: &[&str] = &["script", "style", "svg", "marquee", "form"];

/// These tags are blocked as a whole word, unless `>` follows.
#[rustfmt::skip]
const TAG_WORDS: &[&str] = &[
    "animate", "applet", "audio", "base", "bindings", "body", "embed", "frame", "iframe", "imag",
    "image", "img", "imge", "link", "meta", "object", "param", "set", "video",
];

/// This many spaces and signs may stand before each letter of a tag.
const LONGEST_GAP: usize = 8;
const LONGEST_NAMESPACE: usize = 32;

/// Returns the place of each blocked text, in bytes and in order.
pub fn blocked_text(source: &str) -> Vec<Range<usize>> {
    let source = source.to_ascii_lowercase();
    let mut found = Vec::new();
    for text in BLOCKED_TEXTS {
        found.extend(source.match_indices(text).map(|(start, _)| start..start + text.len()));
    }
    for (start, _) in source.match_indices('<') {
        if let Some(rest) = after_tag(&source[start + 1..]) {
            found.push(start..source.len() - rest.len());
        }
    }
    found.sort_by_key(|place| place.start);
    found
}

/// Takes the text after a `<`. If a blocked tag starts there, this returns what follows its name.
fn after_tag(text: &str) -> Option<&str> {
    let text = after_gap(text, &['<', '>']);
    // The name may follow a namespace, as in `<fmt::Formatter`.
    let mut starts = vec![text];
    for (offset, letter) in text.char_indices().take(LONGEST_NAMESPACE + 1) {
        if letter.is_whitespace() || "<>\"'".contains(letter) {
            break;
        }
        if letter == ':' {
            starts.push(&text[offset + 1..]);
        }
    }
    starts.into_iter().find_map(|start| after_tag_name(after_gap(start, &['<', '>'])))
}

fn after_tag_name(text: &str) -> Option<&str> {
    for tag in TAG_WORDS {
        if let Some(rest) = after_letters(text, tag)
            && rest.starts_with(|next: char| !is_in_word(next) && next != '>')
        {
            return Some(rest);
        }
    }
    TAG_PREFIXES.iter().find_map(|tag| after_letters(text, tag))
}

fn after_letters<'a>(mut text: &'a str, letters: &str) -> Option<&'a str> {
    for letter in letters.chars() {
        text = after_gap(text, &[]).strip_prefix(letter)?;
    }
    Some(text)
}

/// Skips spaces and signs, but none of `stops`.
fn after_gap<'a>(mut text: &'a str, stops: &[char]) -> &'a str {
    for _ in 0..LONGEST_GAP {
        match text.strip_prefix(|next: char| !is_in_word(next) && !stops.contains(&next)) {
            Some(rest) => text = rest,
            None => break,
        }
    }
    text
}

fn is_in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

#[cfg(test)]
mod tests {
    use super::blocked_text;

    fn found(source: &str) -> Vec<&str> {
        blocked_text(source).into_iter().map(|place| &source[place]).collect()
    }

    #[test]
    fn a_tag_is_found_through_spaces_and_signs() {
        for (source, text) in [
            ("if digit < base {", "< base"),
            ("// 한글\nwhile a <= link[b]", "<= link"),
            ("i <\n    set.len()", "<\n    set"),
            ("Vec<Set<u8>>", "<Set"),
            ("x < i + m * g;", "< i + m * g"),
            ("Option<fmt::Formatter>", "<fmt::Form"),
            ("a --> b", "-->"),
        ] {
            assert_eq!(found(source), [text]);
        }
    }

    #[test]
    fn ordinary_code_is_not_blocked() {
        for source in ["Vec<Frame>", "i < bases.len()", "base > digit", "a < b_a", "a < 가", "<"] {
            assert_eq!(found(source), [""; 0], "{source}");
        }
    }
}
