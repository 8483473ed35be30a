//! Tests when and in which order the text of `println!` and `Output` is sent.

use crate::process::Program;
use common::prelude::*;
use common::{print, println};
use std::fmt;
use std::io::{stdin, stdout};
use std::process::exit;

/// Its `Display` runs the function, and then writes `x`.
struct Calls(fn());

impl fmt::Display for Calls {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0();
        formatter.write_str("x")
    }
}

fn line_from_std() -> String {
    stdin().lines().next().unwrap().unwrap()
}

#[test]
fn println_takes_what_std_takes() {
    fn with_a_temporary_at_the_end() {
        let cell = std::cell::RefCell::new(4);
        println!("{}", cell.borrow())
    }

    let mut program = Program::new("printing::println_takes_what_std_takes", || {
        let name = "한";
        print!("{name}{{}} {:>width$}", 1, width = 2,);
        println!();
        println!(concat!("{0}", "{0:?}"), 'a');
        with_a_temporary_at_the_end();
        println!("{}", name.repeat(50_000));
    });
    program.on("").prints(&format!("한{{}}  1\na'a'\n4\n{}\n", "한".repeat(50_000)));
}

#[test]
fn println_and_output_keep_their_order_on_any_thread() {
    let name = "printing::println_and_output_keep_their_order_on_any_thread";
    let mut program = Program::new(name, || {
        let mut out = Output::stdout();
        for number in 0..30_000 {
            match number % 3000 {
                1 => with_stack_mb(1, || println!("{number}")),
                2 => with_stack_mb(1, || out.line(number)),
                _ if number % 7 < 3 => println!("{number}"),
                _ => out.line(number),
            }
        }
    });
    program.on("").prints(&(0..30_000).map(|number| format!("{number}\n")).collect::<String>());
}

#[test]
fn an_exit_on_any_thread_loses_nothing() {
    let mut program = Program::new("printing::an_exit_on_any_thread_loses_nothing", || {
        input! { way: String }
        let mut out = Output::stdout();
        out.line(1);
        println!("2");
        out.put(3);
        match way.as_str() {
            "plain" => {}
            "thread" => with_stack_mb(1, || exit(0)),
            "display" => print!("{}", Calls(|| exit(0))),
            "locked" => {
                let _locks = (stdin().lock(), stdout().lock());
                exit(0);
            }
            "reading" => {
                let _lock = stdin().lock();
                with_stack_mb(1, || exit(0));
            }
            _ => unreachable!(),
        }
        exit(0);
    });
    for way in ["plain", "thread", "display", "locked", "reading"] {
        program.on(way).prints("1\n2\n3");
    }
}

#[test]
fn an_output_may_live_in_a_thread_local() {
    thread_local!(static OUT: std::cell::RefCell<Output> = Output::stdout().into());

    let mut program = Program::new("printing::an_output_may_live_in_a_thread_local", || {
        let print_twice = || OUT.with(|out| out.borrow_mut().lines([1, 2]));
        with_stack_mb(1, print_twice);
        print_twice();
    });
    program.on("").prints("1\n2\n1\n2\n");
}

#[cfg(target_os = "linux")]
#[test]
fn a_thread_for_each_case_leaves_no_buffer_behind() {
    let name = "printing::a_thread_for_each_case_leaves_no_buffer_behind";
    let mut program = Program::new(name, || {
        for _ in 0..1000 {
            with_stack_mb(1, || (0..2).for_each(|number| print!("{number}")));
        }
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        let (_, peak) = status.split_once("VmHWM:").unwrap();
        let kilobytes: usize = peak.split_whitespace().next().unwrap().parse().unwrap();
        assert!(kilobytes < 32_000, "{kilobytes} KB");
    });
    program.on("").prints(&"01".repeat(1000));
}

#[test]
fn a_panic_inside_println_loses_nothing() {
    let mut program = Program::new("printing::a_panic_inside_println_loses_nothing", || {
        println!("1");
        println!("2");
        println!("{}", Calls(|| panic!("on purpose")));
    });
    assert_eq!(program.on("").fails_with("on purpose").stdout, "1\n2\n");
}

#[test]
fn an_argument_may_print_or_read() {
    let mut program = Program::new("printing::an_argument_may_print_or_read", || {
        let print_and_return = || {
            println!("1");
            2
        };
        println!("{} {}", print_and_return(), read_value!(u8));
        println!("<{}>", Calls(|| print!("{}", read_value!(u8))));
    });
    program.on("3 4").prints("1\n2 3\n<4x>\n");
}

#[test]
fn a_program_may_hold_the_lock_of_stdout() {
    let mut program = Program::new("printing::a_program_may_hold_the_lock_of_stdout", || {
        let _lock = stdout().lock();
        let number = with_stack_mb(1, || read_value!(u8));
        println!("{number}");
        println!("{}", read_value!(u8));
    });
    program.on("1 2").prints("1\n2\n");
}

#[test]
fn text_is_sent_before_the_prelude_waits() {
    let mut program = Program::new("printing::text_is_sent_before_the_prelude_waits", || {
        let mut out = Output::stdout();
        for _ in 0..3 {
            print!("? ");
            out.put(read_value!(u8));
            print!("{}", read_value!(u8));
            print!("{}", read_line().unwrap());
            print!("{}", read_line().unwrap());
        }
    });
    let round = [("", "? "), ("1 2\n", "12"), ("a\n", "a"), ("b\n", "b")];
    program.talks(&round.repeat(3));
}

#[test]
fn text_is_sent_although_std_has_read_the_rest() {
    let mut program = Program::new("printing::text_is_sent_although_std_has_read_the_rest", || {
        for _ in 0..4 {
            print!("{} ", read_value!(u8));
            println!("{}", line_from_std());
        }
        while !at_end() {
            print!("{}", line_from_std());
            println!("!");
        }
    });
    let tokens = [("1 a\n", "1  a\n"); 4];
    let lines = [("b\n", "b!\n"); 4];
    program.talks(&[tokens, lines].concat());
}

#[test]
fn a_flush_through_std_sends_the_text() {
    let mut program = Program::new("printing::a_flush_through_std_sends_the_text", || {
        for _ in 0..2 {
            print!("? ");
            println!("1");
            stdout().flush().unwrap();
            print!("{} ", line_from_std());
            println!("2");
            stdout().lock().flush().unwrap();
            line_from_std();
        }
    });
    program.talks(&[("", "? 1\n"), ("a\n", "a 2\n"), ("\n", "")].repeat(2));
}

#[test]
fn flush_each_line_behaves_like_std() {
    let mut program = Program::new("printing::flush_each_line_behaves_like_std", || {
        flush_each_line();
        let mut out = Output::stdout();
        for _ in 0..2 {
            print!("1");
            out.put(2);
            write!(stdout(), "3").unwrap();
            out.line(4);
            print!("{}?", line_from_std());
            read_line();
        }
    });
    program.talks(&[("", "1234\n"), ("a\n", "a?"), ("\n", "")].repeat(2));
}

/// std's own buffer would send each line, so a line that stays behind shows that ours holds it.
#[test]
fn println_is_buffered() {
    let mut program = Program::new("printing::println_is_buffered", || {
        for _ in 0..100 {
            println!("ours");
        }
        std::println!("std's");
    });
    assert!(program.on("").stdout.ends_with("ours\n"));
}

#[cfg(unix)]
#[test]
fn at_a_terminal_each_line_appears_at_once() {
    use crate::process::Listener;
    use std::fs::File;
    use std::os::fd::FromRawFd;
    use std::process::Stdio;

    extern "C" {
        fn openpty(ours: &mut i32, theirs: &mut i32, _: usize, _: usize, _: usize) -> i32;
    }

    let mut program = Program::new("printing::at_a_terminal_each_line_appears_at_once", || {
        let mut out = Output::stdout();
        println!("one");
        println!("two");
        out.line("three");
        line_from_std();
    });
    let mut ours = 0;
    let mut theirs = 0;
    // SAFETY: The last three arguments may be null. The two descriptors are new, and get one owner.
    let (ours, theirs) = unsafe {
        assert_eq!(openpty(&mut ours, &mut theirs, 0, 0, 0), 0);
        (File::from_raw_fd(ours), File::from_raw_fd(theirs))
    };
    let mut child = program.command.stdin(Stdio::piped()).stdout(theirs).spawn().unwrap();
    Listener::new(ours).wait_for("one\r\ntwo\r\nthree\r\n");
    child.stdin.take().unwrap().write_all(b"\n").unwrap();
    assert!(child.wait().unwrap().success());
}
