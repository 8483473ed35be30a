//! Tests `common::input`, which solutions used before the prelude.

use crate::process::Program;
use common::input::{Input, Number};
use common::prelude::*;

#[test]
fn it_mixes_with_the_prelude() {
    let mut program = Program::new("old_reader::it_mixes_with_the_prelude", || {
        let mut source = Input::stdin();
        input! { from &mut source, a: with Number("first", 1..=9) }
        input! { b: u8, c: u8 }
        let flags = source.flags(2, 2, 'X', '.');
        let line = read_line().unwrap();
        source.finish();
        writeln!(common::output::buffered(), "{a} {b} {c} {:?} {line}", flags.cells()).unwrap();
    });
    let answer = "1 2 3 [true, false, false, true] a b\n";
    program.on("\u{feff}\n1 2\n3\n\nX.\n. X\na b\n").prints(answer);
    for (input, cause) in [
        (&b"\n"[..], "the input ends before the first"),
        (b"10", "the first must be 1 to 9, not 10"),
        (b"\n\xff", "line 2: stream did not contain valid UTF-8"),
        (b"1 2 3 X.", "line 1: the grid must start on a line of its own"),
        (b"1 2 3\nX.\n", "the input ends after 1 of 2 rows"),
        (b"1 2 3\nX.\n\nX\n", "line 4: the row has 1 cells, not 2"),
        (b"1 2 3\nX.\nXx\n", "line 3: cell 'x' is neither 'X' nor '.'"),
        (b"1 2 3\nX.\nX.\na\n\nb", "line 6: there is more input than the header announces"),
    ] {
        assert_eq!(program.on(input).fails_with(&format!("bad input: {cause}")).code, Some(1));
    }
}

#[test]
fn it_leaves_later_lines_to_others() {
    let mut program = Program::new("old_reader::it_leaves_later_lines_to_others", || {
        let mut source = Input::stdin();
        proconio::input! { from &mut source, a: u8 }
        proconio::input! { b: u8 }
        let mut text = "\u{feff}3\r\n\u{3000}\n4 5\n6".as_bytes();
        proconio::input! { from Input::new(&mut text), c: [u8; 2] }
        println!("{a} {b} {c:?} {text:?}");
    });
    program.on("1\n2\n").prints("1 2 [3, 4] [54]\n");
}
