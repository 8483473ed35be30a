//! Compares the reader with `split_ascii_whitespace`, `lines` and `parse`, wherever a read ends.

use super::Reader;
use crate::random::Random;
use std::fmt::{Debug, Display};
use std::io::{BufRead, BufReader, Read};
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::str::FromStr;
use std::sync::{Mutex, PoisonError};

type Source<'a> = BufReader<Box<dyn Read + 'a>>;

const WORDS: [&str; 9] =
    ["7", "-12", "1234567", "12345678", "0123456789abcdef", "가나", "é", "🦀", "\0\x1a\x7f!"];
const SPACES: [&str; 9] = [" ", " ", "  ", "\n", "\n", "\n\n", "\r\n", "\r", "\t"];

/// Calls `check` with a reader that gets `text` in reads of at most `size` bytes. The first read
/// also ends after `cut` bytes.
fn with_reader(text: &str, size: usize, cut: usize, check: impl FnOnce(&mut Reader<Source>)) {
    // All readers share their state, as there is only one standard input.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _guard = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
    // This makes them forget the previous text.
    Reader(&b"\n"[..]).next_line();

    let (first, second) = text.as_bytes().split_at(cut.min(text.len()));
    check(&mut Reader(BufReader::with_capacity(size, Box::new(first.chain(second)))));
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
        let most = *random.pick(&[4, 40, 400]);
        let size = random.range(1..=most);
        // Every program writes a byte-order mark in one piece.
        let has_mark = size >= 3 && random.chance(30);
        let sent = if has_mark { format!("\u{feff}{text}") } else { text.clone() };
        with_reader(&sent, size, usize::MAX, |reader| check(&text, reader, &mut random));
    }
}

#[test]
fn tokens_are_those_of_split_ascii_whitespace() {
    on_random_texts(|text, reader, _| {
        for token in text.split_ascii_whitespace() {
            assert_eq!(reader.token(), token, "{text:?}");
        }
        assert!(reader.at_end(), "{text:?}");
    });
}

#[test]
fn lines_are_those_of_lines() {
    on_random_texts(|text, reader, _| {
        for line in text.lines() {
            assert_eq!(reader.next_line().as_deref(), Some(line), "{text:?}");
        }
        assert_eq!(reader.next_line(), None, "{text:?}");
    });
}

/// Splits `text` after its first line break, or at its end.
fn split_line(text: &str) -> (&str, &str) {
    text.split_at(text.find('\n').map_or(text.len(), |end| end + 1))
}

/// What a reader should have left.
struct Model<'a> {
    rest: &'a str,
    after_token: bool,
}

impl Model<'_> {
    fn check_token(&mut self, reader: &mut Reader<Source>) {
        let Some(token) = self.rest.split_ascii_whitespace().next() else { return };
        match token.parse::<i64>() {
            Ok(number) => assert_eq!(reader.integer::<i64>(), number, "{:?}", self.rest),
            Err(_) => assert_eq!(reader.token(), token, "{:?}", self.rest),
        }
        self.rest = &self.rest.trim_start()[token.len()..];
        self.after_token = true;
    }

    fn check_line(&mut self, reader: &mut Reader<Source>) {
        let (rest_of_line, next_lines) = split_line(self.rest);
        if self.after_token && rest_of_line.trim().is_empty() {
            self.rest = next_lines;
        }
        assert_eq!(reader.next_line().as_deref(), self.rest.lines().next(), "{:?}", self.rest);
        self.rest = split_line(self.rest).1;
        self.after_token = false;
    }
}

#[test]
fn tokens_integers_lines_and_at_end_mix_in_any_order() {
    on_random_texts(|text, reader, random| {
        let mut model = Model { rest: text, after_token: false };
        for _ in 0..40 {
            if random.chance(30) {
                assert_eq!(reader.at_end(), model.rest.trim().is_empty(), "{text:?}");
            } else if random.chance(60) {
                model.check_token(reader);
            } else {
                model.check_line(reader);
            }
        }
    });
}

#[test]
fn the_reader_and_std_take_turns() {
    on_random_texts(|text, reader, random| {
        let mut model = Model { rest: text, after_token: false };
        // std would return the byte-order mark, so the reader goes first.
        model.check_line(reader);
        let mut read_by_std = 0;
        for _ in 0..40 {
            // The comment on `STOPPED_AT` explains why such a read through std goes unnoticed.
            let is_unnoticed = read_by_std > 0 && read_by_std % reader.0.capacity() == 0;
            if random.chance(30) {
                let mut line = String::new();
                read_by_std += reader.0.read_line(&mut line).unwrap();
                let (expected, rest) = split_line(model.rest);
                assert_eq!(line, expected, "{text:?}");
                model = Model { rest, after_token: false };
            } else if random.chance(60) && !model.rest.trim().is_empty() {
                model.check_token(reader);
                read_by_std = 0;
            } else if !is_unnoticed {
                model.check_line(reader);
                read_by_std = 0;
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
    // The long token at the end leaves room for `short_integer`.
    let text = format!("1 {token}\n0000000000000000002");
    let expected = token.parse::<T>().ok();
    for cut in cuts {
        with_reader(&text, 100, cut, |reader| {
            assert_eq!(reader.integer::<u8>(), 1);
            let value = catch_unwind(AssertUnwindSafe(|| reader.integer::<T>())).ok();
            assert_eq!(value, expected, "{token:?} cut at {cut}");
            assert_eq!(reader.integer::<u8>(), 2, "{token:?} cut at {cut}");
        });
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
    // `/` and `:` are the neighbours of the digits.
    for stray in ['/', ':', '-', 'x', '\0', '\x1a', '\x7f', '°', '¹', '가'] {
        for place in 1..=18 {
            let mut token = "123456789012345678".to_owned();
            token.insert(place, stray);
            check_integer::<i64>(&token, [usize::MAX, place + 2]);
            check_integer::<u64>(&token[..place + stray.len_utf8()], UNCUT);
        }
    }
}
