//! Tests the prelude's reader on a real standard input.

use crate::process::Program;
use common::prelude::*;
use proconio::source::once::OnceSource;

#[test]
fn tokens_lines_and_grids_mix() {
    let mut program = Program::new("reading::tokens_lines_and_grids_mix", || {
        let mut out = Output::stdout();
        input! { from: Usize1, word: Chars }
        out.line((from, word, read_line().unwrap()));
        out.line(read_grid::<char>(2, 2).cells());
        input! { (a, b): (f64, Isize1), mut list: [u8] }
        list.push(read_value!(u8) + read_value!(u8));
        out.line((a, b, list, read_line().unwrap()));
        for (rows, cols) in [(2, 2), (1, 3), (2, 1), (3, 0)] {
            out.put((read_grid::<i32>(rows, cols).cells(), '|'));
        }
        out.line((at_end(), read_line().is_none()));
    });
    let input = "3 가나\n  두 칸\n#.\n별달\n0.5 0 2 7 8\n1 2 rest\n10 -2\n\n3 4\n101\n12\n34";
    let answer =
        "2 가 나   두 칸\n# . 별 달\n0.5 -1 7 8 3  rest\n10 -2 3 4 |1 0 1 |12 34 | |true true\n";
    program.on(input).prints(answer);
    program.on(format!("\u{feff}{}\r\n", input.replace('\n', "\r\n"))).prints(answer);
}

#[test]
fn bad_input_names_its_cause() {
    let mut program = Program::new("reading::bad_input_names_its_cause", || {
        input! { n: usize, _list: [u8; n] }
        read_grid::<u8>(2, 2);
    });
    for (input, cause) in [
        (&b""[..], "end of input"),
        (b"2\n1", "end of input"),
        (b"2\n\n1 256\n", "`256` as u8"),
        (b"2\n1 -0\n", "`-0` as u8"),
        (b"2\n1\n\xff\n", "UTF-8"),
        (b"2\n1\n\xea\xb0", "UTF-8"),
        (b"0\n1 2\n3\n4\n", "the row has 1 cells, not 2"),
        (b"0\n1 2\n34\n", "the row has 1 cells, not 2"),
        (b"0\n12\n3x\n", "cell \"x\" is no u8"),
        (b"0\n12", "ends inside the grid"),
    ] {
        program.on(input).fails_with(cause);
    }
}

#[test]
fn the_prelude_and_std_take_turns() {
    let mut program = Program::new("reading::the_prelude_and_std_take_turns", || {
        let from_std = || std::io::stdin().lines().next().unwrap().unwrap();
        let mut out = Output::stdout();
        while !at_end() {
            input! { number: u32 }
            let lines = [from_std(), from_std(), read_line().unwrap(), from_std()];
            out.line(format_args!("{number}{}", lines.join("\n")));
        }
    });
    // This is many times the size of std's buffer, so its end falls in many different places.
    let text: String = (0..20_000).map(|number| format!("{number} a\nb c\n\n  d\n")).collect();
    program.on(&text).prints(&text);
}

#[test]
fn a_token_may_be_longer_than_the_buffer() {
    let mut program = Program::new("reading::a_token_may_be_longer_than_the_buffer", || {
        input! { words: [String; 2] }
        Output::stdout().line(words);
    });
    let text = format!("{} {}\n", "a".repeat(200_000), "한".repeat(100_000));
    program.on(&text).prints(&text);
}

#[test]
fn nothing_waits_for_more_than_it_returns() {
    let mut program = Program::new("reading::nothing_waits_for_more_than_it_returns", || {
        let mut out = Output::stdout();
        out.line(read_value!(i32));
        out.line(read_value!(String));
        out.line(read_line().unwrap());
        out.line(read_grid::<u8>(1, 2));
        out.line(at_end());
    });
    program.talks(&[
        ("1 ", "1\n"),
        ("가\n", "가\n"),
        ("a b\n", "a b\n"),
        ("12\n", "1 2\n"),
        ("x", "false\n"),
    ]);
}

#[test]
fn threads_take_turns() {
    let mut program = Program::new("reading::threads_take_turns", || {
        let sum = || {
            let mut total = 0;
            for _ in 0..5000 {
                input! { first: u64, second: u64 }
                assert_eq!(first, second);
                total += first;
            }
            total
        };
        let threads = [(); 4].map(|()| std::thread::spawn(sum));
        let total: u64 = threads.into_iter().map(|thread| thread.join().unwrap()).sum();
        with_stack_mb(1, || Output::stdout().line((total, read_line().unwrap())));
    });
    let pairs: String = (1..=20_000).map(|n| format!("{n} {n}\n")).collect();
    program.on(pairs + "end").prints("200010000 end\n");
}

#[test]
fn the_length_of_a_list_may_be_read() {
    let mut program = Program::new("reading::the_length_of_a_list_may_be_read", || {
        input! { rows: i32, lists: [[u8; read_value!(usize)]; rows] }
        Output::stdout().lines(lists);
    });
    program.on("2  1 7  2 8 9").prints("7\n8 9\n");
}

#[test]
fn an_alias_of_a_tuple_is_read() {
    type Point = (i64, i64);
    type Edge = (Usize1, Usize1, f64);

    let mut program = Program::new("reading::an_alias_of_a_tuple_is_read", || {
        input! { mut points: [Point; 2], edge: Edge }
        points.sort_unstable();
        Output::stdout().line((points[0].1.abs(), edge));
    });
    program.on("3 4 1 -2 5 6 0.5").prints("2 4 5 0.5\n");
}

/// Declares variables of every form with the given `input!`, and formats them.
macro_rules! read_every_form {
    ($($input:ident)::+, $($source:tt)*) => {{
        type Alias = i16;
        $($input)::+! { $($source)*
            signed: (i8, i16, i32, i64, i128, isize),
            unsigned: (u8, u16, u32, u64, u128, usize),
            others: (Usize1, Isize1, f64, f32, char, bool, String, Bytes, Chars, Alias),
            n: usize,
            mut nested: [[(u8, Chars); n]; n - 1],
            (single,): (u8,),
            counted: [u8],
            paths: [std::primitive::u8; 1],
            _: u8,
            path: std::primitive::u8,
            last: [Usize1; 2],
        }
        nested.reverse();
        format!("{:?}", (signed, unsigned, others, nested, single, counted, paths, path, last))
    }};
}

#[test]
fn every_form_gives_what_proconio_gives() {
    let mut program = Program::new("reading::every_form_gives_what_proconio_gives", || {
        Output::stdout().put(read_every_form!(input,));
    });
    let input = "-1 -2 -3 -4 -5 -6 1 2 3 4 5 +6 1 0 2.5 -1e3 가 true é é é -7\n\
                 2 8 ab 9 cd 10 2 11 12 13 14 15 16 17";
    let source = OnceSource::from(input);
    program.on(input).prints(&read_every_form!(proconio::input, from source,));
}

#[test]
fn an_index_of_zero_is_refused() {
    let mut program = Program::new("reading::an_index_of_zero_is_refused", || {
        read_value!(Usize1);
    });
    program.on("0").fails_with("the value 0 as a Usize1");
}
