//! Compares the reader with `split_whitespace`, `lines` and `parse`, wherever a read ends.

use super::{Reader, CHUNK};
use crate::random::Random;
use std::fmt::{Debug, Display};
use std::io::{self, Read};
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::str::FromStr;

type Source<'a> = Box<dyn FnMut(&mut [u8]) -> io::Result<usize> + 'a>;

const WORDS: [&str; 9] =
    ["7", "-12", "1234567", "12345678", "0123456789abcdef", "가나", "é", "🦀", "\0\x1a\x7f!"];
const SPACES: [&str; 9] = [" ", " ", "\n", "\n", "\r\n", "\r", "\t", "\x0b", "\u{3000}"];

/// Makes a reader that gets `text` in reads of at most `size` bytes.
fn in_chunks(text: &str, size: usize) -> Reader<Source<'_>> {
    let mut rest = text.as_bytes();
    Reader::new(Box::new(move |buffer| (&mut rest).take(size as u64).read(buffer)))
}

/// Makes a reader that gets `text` in two reads, of which the first has `cut` bytes.
fn cut_at(text: &str, cut: usize) -> Reader<Source<'_>> {
    let (first, second) = text.as_bytes().split_at(cut);
    let mut both = first.chain(second);
    Reader::new(Box::new(move |buffer| both.read(buffer)))
}

/// Calls `check` with many texts. Each comes with a reader that gets it in chunks of a random size.
fn on_random_texts(check: impl Fn(&str, &mut Reader<Source>, &mut Random)) {
    for seed in 0..1000 {
        let mut random = Random::new(seed);
        let mut text = String::new();
        for _ in 0..random.size(0..=60) {
            let pieces = if random.chance(55) { &WORDS } else { &SPACES };
            text.push_str(random.pick::<&str>(pieces));
        }
        let sent = if random.chance(30) { format!("\u{feff}{text}") } else { text.clone() };
        let most = *random.pick(&[4, 40, 400]);
        check(&text, &mut in_chunks(&sent, random.size(1..=most)), &mut random);
    }
}

#[test]
fn tokens_are_those_of_split_whitespace() {
    on_random_texts(|text, reader, _| {
        for (index, line) in text.lines().enumerate() {
            for token in line.split_whitespace() {
                assert_eq!(reader.token(), Some(token), "{text:?}");
                assert_eq!(reader.line_number(), index + 1, "{text:?}");
            }
        }
        assert_eq!(reader.token(), None, "{text:?}");
    });
}

#[test]
fn lines_are_those_of_lines() {
    on_random_texts(|text, reader, _| {
        for (index, line) in text.lines().enumerate() {
            assert_eq!(reader.next_line(), Some(line), "{text:?}");
            assert_eq!(reader.line_number(), index + 1, "{text:?}");
        }
        assert_eq!(reader.next_line(), None, "{text:?}");
    });
}

/// Splits `text` after its first line break, or at its end.
fn split_line(text: &str) -> (&str, &str) {
    text.split_at(text.find('\n').map_or(text.len(), |end| end + 1))
}

#[test]
fn tokens_integers_lines_and_at_end_mix_in_any_order() {
    on_random_texts(|text, reader, random| {
        let mut rest = text;
        let mut after_token = false;
        for _ in 0..40 {
            if random.chance(30) {
                assert_eq!(reader.at_end(), rest.trim().is_empty(), "{text:?}");
            } else if random.chance(60) {
                let token = rest.split_whitespace().next();
                match token.map(str::parse::<i64>) {
                    Some(Ok(number)) => assert_eq!(reader.integer::<i64>(), number, "{text:?}"),
                    _ => assert_eq!(reader.token(), token, "{text:?}"),
                }
                rest = &rest.trim_start()[token.map_or(0, str::len)..];
                after_token = true;
            } else {
                let (rest_of_line, next_lines) = split_line(rest);
                if after_token && rest_of_line.trim().is_empty() {
                    rest = next_lines;
                }
                assert_eq!(reader.next_line(), rest.lines().next(), "{text:?}");
                rest = split_line(rest).1;
                after_token = false;
            }
        }
    });
}

/// Returns tokens at and around the bounds of a type, of every length, and almost-numbers.
fn edge_tokens(min: impl Display, max: impl Display) -> Vec<String> {
    let mut tokens = Vec::new();
    for bound in [min.to_string(), max.to_string()] {
        // No bound ends in 9, so some of these last digits give a number just past it.
        for last in '0'..='9' {
            tokens.push(format!("{}{last}", &bound[..bound.len() - 1]));
        }
        tokens.push(format!("{bound}0"));
    }
    for len in 0..=20 {
        for sign in ["", "-", "+"] {
            tokens.push(format!("{sign}1{}", "0".repeat(len)));
            tokens.push(format!("{sign}9{}", "9".repeat(len)));
            tokens.push(format!("{sign}{}7", "0".repeat(len)));
        }
    }
    tokens.extend(["-", "+", "-0", "--1", "-+1", "1-", "1.0", "1e3", "가"].map(String::from));
    tokens
}

/// Checks that `token` gives what `str::parse` gives, if the first read ends at each of `cuts`.
fn check_integer<T>(token: &str, cuts: impl IntoIterator<Item = usize>)
where
    T: TryFrom<i64> + FromStr + PartialEq + Debug,
{
    // The long token at the end leaves room for the path that reads eight digits at a time.
    let text = format!("1 {token}\n0000000000000000002");
    let expected = token.parse::<T>().ok();
    for cut in cuts {
        let mut reader = cut_at(&text, cut.min(text.len()));
        assert_eq!(reader.integer::<u8>(), 1);
        let value = catch_unwind(AssertUnwindSafe(|| reader.integer::<T>())).ok();
        assert_eq!(value, expected, "{token:?} cut at {cut}");
        assert_eq!(reader.integer::<u8>(), 2, "{token:?} cut at {cut}");
    }
}

const UNCUT: [usize; 1] = [usize::MAX];

#[test]
fn every_integer_type_is_read_as_parse_reads_it() {
    macro_rules! check {
        ($($type:ty)*) => {$(
            for token in edge_tokens(<$type>::MIN, <$type>::MAX) {
                check_integer::<$type>(&token, UNCUT);
                if token.parse::<$type>().is_ok() {
                    check_integer::<$type>(&token, 0..token.len() + 20);
                }
            }
            let mut random = Random::new(1);
            for _ in 0..500 {
                let value = random.range::<$type>(..) >> random.range(0..<$type>::BITS);
                check_integer::<$type>(&value.to_string(), [usize::MAX, random.range(0..40)]);
            }
        )*};
    }
    check!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);
}

#[test]
fn a_stray_character_anywhere_in_a_number_is_refused() {
    // `/` and `:` are the neighbours of the digits. The bytes of `°` and `¹` are digits plus 128.
    for stray in ['/', ':', '-', 'x', '\0', '\x1a', '\x7f', '°', '¹', '가'] {
        for place in 1..=18 {
            let mut token = "123456789012345678".to_owned();
            token.insert(place, stray);
            check_integer::<i64>(&token, [usize::MAX, place + 2]);
            check_integer::<u64>(&token[..place + stray.len_utf8()], UNCUT);
        }
    }
}

#[test]
fn a_long_line_does_not_grow_the_buffer() {
    let text = "가 12 ".repeat(100_000);
    let mut reader = in_chunks(&text, CHUNK);
    for _ in 0..100_000 {
        assert_eq!(reader.token(), Some("가"));
        assert_eq!(reader.integer::<u8>(), 12);
    }
    assert!(reader.bytes.capacity() < 3 * CHUNK, "{}", reader.bytes.capacity());
}
