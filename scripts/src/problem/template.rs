//! Writes a problem's name, title and address into the text of its new solution.

use super::Address;
use crate::text;

/// What is known of a problem when its solution is created.
pub struct Heading {
    pub address: Option<Address>,
    pub title: Option<String>,
}

impl Heading {
    /// Returns the doc comment that stands above a built-in starter.
    pub(super) fn comment(&self) -> String {
        let mut title = Vec::new();
        if let Some(number) = self.address.as_ref().and_then(Address::number) {
            title.push(number.to_string());
        }
        title.extend(self.title.clone());
        let mut paragraphs = Vec::new();
        if !title.is_empty() {
            paragraphs.push(comment_line(&format!("# {}", title.join(" "))));
        }
        if let Some(address) = &self.address {
            paragraphs.push(comment_line(&format!("<{}>", address.page)));
        }
        if paragraphs.is_empty() {
            return String::new();
        }
        paragraphs.join("//!\n") + "\n"
    }

    /// Replaces `{{name}}`, `{{title}}` and `{{url}}` in the user's template. What is not known
    /// becomes empty, and every other byte stays.
    pub(super) fn fill_in(&self, template: &[u8], name: &str) -> Vec<u8> {
        let placeholders = [
            ("{{name}}", name),
            ("{{title}}", self.title.as_deref().unwrap_or_default()),
            ("{{url}}", self.address.as_ref().map_or("", |address| &address.page)),
        ];
        let mut filled = Vec::new();
        for line in template.split_inclusive(|&byte| byte == b'\n') {
            let mut position = 0;
            while position < line.len() {
                let (before, rest) = line.split_at(position);
                let next = placeholders.iter().find(|(key, _)| rest.starts_with(key.as_bytes()));
                if let Some((key, value)) = next {
                    filled.extend(escape(value, before).bytes());
                    position += key.len();
                } else {
                    filled.push(line[position]);
                    position += 1;
                }
            }
        }
        filled
    }
}

fn comment_line(text: &str) -> String {
    format!("//! {}\n", text::single_line(text).trim_end())
}

/// Keeps a value from ending the comment or the string that it is put in. `before` is the start of
/// its line in the template.
fn escape(value: &str, before: &[u8]) -> String {
    let value = text::single_line(value);
    let before = String::from_utf8_lossy(before);
    let starts_as_comment = before.trim_start().starts_with(['/', '*']);
    if !starts_as_comment && before.matches('"').count() % 2 == 1 {
        return value.replace('\\', "\\\\").replace('"', "\\\"");
    }
    value.replace("*/", "* /").replace("/*", "/ *")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fill_in(template: &str, title: &str) -> String {
        let heading =
            Heading { address: Address::parse("https://boj.kr/1000"), title: Some(title.into()) };
        String::from_utf8(heading.fill_in(template.as_bytes(), "boj-1000")).unwrap()
    }

    #[test]
    fn only_the_three_placeholders_are_replaced() {
        assert_eq!(
            fill_in("// {{name}} {{title}} {{url}}\r\n{{ name }} {{x}} {{{name}}}", "{{url}}"),
            "// boj-1000 {{url}} https://boj.kr/1000\r\n{{ name }} {{x}} {boj-1000}"
        );
    }

    #[test]
    fn a_title_never_becomes_code() {
        let template = "// {{title}}\n/* {{title}} */\nconst T: &str = \"{{title}}\";";
        for title in ["a\nfn x() {}", "*/ fn x() {} /*", "/*/", "\"; fn x() {} //", "a\\"] {
            let file = syn::parse_file(&fill_in(template, title)).expect(title);
            assert_eq!(file.items.len(), 1, "{title}");
        }
    }
}
