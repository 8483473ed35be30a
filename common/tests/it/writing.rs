//! Tests `Output` on a real standard output.

use crate::process::Program;
use common::output::Print;
use common::prelude::*;
use common::random::Random;

/// Writes each value to an `Output`, if it has one, and collects the text that is expected.
struct Recorder {
    out: Option<Output>,
    expected: String,
    random: Random,
}

impl Recorder {
    fn write(&mut self, value: impl Print, text: &str) {
        let ends_line = self.random.chance(50);
        self.expected += text;
        if ends_line {
            self.expected.push('\n');
        }
        match &mut self.out {
            Some(out) if ends_line => out.line(value),
            Some(out) => out.put(value),
            None => {}
        }
    }

    /// Writes every type's bounds, the numbers around each power of ten, and random numbers.
    fn write_integers(&mut self) {
        macro_rules! write_types {
            ($($type:ty)*) => {$(
                let mut values = vec![<$type>::MIN, <$type>::MAX];
                for power in (0..39).filter_map(|exponent| <$type>::checked_pow(10, exponent)) {
                    values.extend([power - 1, power, power + 1, power.wrapping_neg()]);
                }
                for _ in 0..2000 {
                    let shift = self.random.range(0..<$type>::BITS);
                    values.push(self.random.range::<$type>(..) >> shift);
                }
                for value in values {
                    self.write(value, &value.to_string());
                }
            )*};
        }
        write_types!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);
        for number in 0..30_000 {
            self.write(number, &number.to_string());
        }
    }

    /// Writes texts of many lengths, so that the buffer fills up at many different places.
    fn write_texts(&mut self) {
        for _ in 0..1000 {
            let len = self.random.range(0..=1024_usize) >> self.random.range(0..10);
            let word = self.random.string(len, "a \0한🦀");
            self.write(&word, &word);
            let letter = *self.random.pick(&['\0', 'é', '🦀']);
            let mixed = (letter, "", [[1, 2], [3, 4]], vec![0; 0], -0.5);
            self.write(mixed, &format!("{letter}  1 2 3 4  -0.5"));
            self.write(format_args!("{len:5}"), &format!("{len:5}"));
        }
        let longer_than_the_buffer = "한".repeat(50_000);
        self.write(&longer_than_the_buffer, &longer_than_the_buffer);
    }
}

/// Returns the text that the values should give.
fn write_seeded_values(out: Option<Output>) -> String {
    let mut recorder = Recorder { out, expected: String::new(), random: Random::new(1) };
    recorder.write_integers();
    recorder.write_texts();
    recorder.expected
}

#[test]
fn output_is_what_display_gives() {
    let mut program = Program::new("writing::output_is_what_display_gives", || {
        write_seeded_values(Some(Output::stdout()));
    });
    program.on("").prints(&write_seeded_values(None));
}

#[test]
fn collections_are_printed_with_spaces_or_one_item_a_line() {
    let name = "writing::collections_are_printed_with_spaces_or_one_item_a_line";
    let mut program = Program::new(name, || {
        let mut out = Output::stdout();
        let mut queue = VecDeque::from([2, 3]);
        queue.push_front(1);
        out.line(&mut queue);
        out.line(BTreeSet::from(["b", "a"]));
        out.lines(&queue);
        out.lines(BTreeMap::from([('x', 1), ('y', 2)]));
        out.lines((1..3).map(|n| [n, -n]));
        out.lines([0; 0]);
    });
    program.on("").prints("1 2 3\na b\n1\n2\n3\nx 1\ny 2\n1 -1\n2 -2\n");
}

#[test]
fn an_iterator_is_printed_like_a_list() {
    let mut program = Program::new("writing::an_iterator_is_printed_like_a_list", || {
        let mut out = Output::stdout();
        out.line_of([2, 1].iter().rev().map(|node| node + 1));
        out.line_of((0..2).chain((0..=2).rev()));
        out.line_of(0..0);
        out.put(7);
        out.line(());
    });
    program.on("").prints("2 3\n0 1 2 1 0\n\n7\n");
}

#[test]
fn a_grid_is_printed_one_row_a_line() {
    let mut program = Program::new("writing::a_grid_is_printed_one_row_a_line", || {
        let mut out = Output::stdout();
        let letters = Grid::new(2, 2, vec!['별', ' ', '#', '.']);
        out.line(&letters);
        out.line(Grid::new(2, 2, vec![10, -2, 0, 4]));
        out.put(Grid::new(2, 1, vec!["a", "b"]));
    });
    program.on("").prints("별 \n#.\n10 -2\n0 4\na\nb");
}

#[test]
fn an_own_type_is_printed_anywhere() {
    struct Fraction(i32, i32);

    impl Print for Fraction {
        fn print(&self, out: &mut Output, end: u8) {
            out.put(self.0);
            write!(out, "/").unwrap();
            self.1.print(out, end);
        }
    }

    let mut program = Program::new("writing::an_own_type_is_printed_anywhere", || {
        let mut out = Output::stdout();
        let any: [&dyn Print; 2] = [&Fraction(1, 2), &'x'];
        out.line((Fraction(3, 4), any));
        out.line(Grid::from_fn(1, 2, |_| Fraction(5, 6)));
    });
    program.on("").prints("3/4 1/2 x\n5/6 5/6\n");
}

#[test]
fn a_panic_loses_no_output() {
    let mut program = Program::new("writing::a_panic_loses_no_output", || {
        let mut out = Output::stdout();
        out.line(1);
        with_stack_mb(1, || {
            out.put(2);
            panic!("on purpose")
        })
    });
    assert_eq!(program.on("").fails_with("on purpose").stdout, "1\n2");
}

#[test]
fn several_outputs_keep_the_order_of_their_writes() {
    let name = "writing::several_outputs_keep_the_order_of_their_writes";
    let mut program = Program::new(name, || {
        let mut random = Random::new(1);
        let mut outputs = [Output::stdout(), Output::stdout(), Output::stdout()];
        let mut current = 0;
        for number in 0..40_000 {
            // The later numbers stay with one output, so that its buffer also fills up.
            if number < 3000 {
                current = random.range(0..3);
            }
            match number % 1000 {
                1 => Output::stdout().line(number),
                2 if number < 3000 => with_stack_mb(1, || Output::stdout().line(number)),
                _ => outputs[current].line(number),
            }
        }
    });
    let expected: String = (0..40_000).map(|number| format!("{number}\n")).collect();
    program.on("").prints(&expected);
}

#[test]
fn a_flush_also_writes_what_another_output_holds() {
    let name = "writing::a_flush_also_writes_what_another_output_holds";
    let mut program = Program::new(name, || {
        let mut first = Output::stdout();
        let mut second = Output::stdout();
        first.write_all(b"1").unwrap();
        second.flush().unwrap();
        print!("2");
        writeln!(second, "3").unwrap();
        first.flush().unwrap();
        std::process::exit(0);
    });
    program.on("").prints("123\n");
}

#[test]
fn threads_that_write_at_once_lose_no_line() {
    let mut program = Program::new("writing::threads_that_write_at_once_lose_no_line", || {
        std::thread::scope(|scope| {
            for name in ["a", "b", "c"] {
                scope.spawn(move || {
                    let mut out = Output::stdout();
                    for number in 0..20_000 {
                        out.line((name, number));
                        writeln!(out, "{name} {number}").unwrap();
                    }
                });
            }
        });
    });
    let output = program.on("").stdout;
    for name in ["a", "b", "c"] {
        let lines: Vec<_> = output.lines().filter(|line| line.starts_with(name)).collect();
        let expected: Vec<_> = (0..40_000).map(|index| format!("{name} {}", index / 2)).collect();
        assert!(lines == expected, "the lines of {name} are damaged");
    }
}
