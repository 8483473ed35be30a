//! The prelude's `input!` and `read_value!`. They have proconio's syntax, and use the shared reader.
//!
//! proconio parses every number with `str::parse`, and makes a bundle much larger. So these macros
//! read the usual types themselves:
//!
//! ```text
//! input! { n: usize, words: [String; n] }
//!
//! let n = stdin.reader().integer::<usize>();
//! let words = (0..n).map(|_| stdin.reader().parse::<String>()).collect::<Vec<_>>();
//! ```
//!
//! Everything else goes to proconio, such as your own type, `[u8]` or `from source`. A bundle keeps
//! only the rules that its program uses.

#[doc(hidden)]
#[macro_export]
macro_rules! prelude_input {
    // Each `@read` rule reads one value.
    (@read $stdin:ident i8) => { $stdin.reader().integer::<i8>() };
    (@read $stdin:ident i16) => { $stdin.reader().integer::<i16>() };
    (@read $stdin:ident i32) => { $stdin.reader().integer::<i32>() };
    (@read $stdin:ident i64) => { $stdin.reader().integer::<i64>() };
    (@read $stdin:ident i128) => { $stdin.reader().integer::<i128>() };
    (@read $stdin:ident isize) => { $stdin.reader().integer::<isize>() };
    (@read $stdin:ident u8) => { $stdin.reader().integer::<u8>() };
    (@read $stdin:ident u16) => { $stdin.reader().integer::<u16>() };
    (@read $stdin:ident u32) => { $stdin.reader().integer::<u32>() };
    (@read $stdin:ident u64) => { $stdin.reader().integer::<u64>() };
    (@read $stdin:ident u128) => { $stdin.reader().integer::<u128>() };
    (@read $stdin:ident usize) => { $stdin.reader().integer::<usize>() };
    (@read $stdin:ident Usize1) => { $stdin.reader().index() };
    (@read $stdin:ident f64) => { $stdin.reader().parse::<f64>() };
    (@read $stdin:ident char) => { $stdin.reader().parse::<char>() };
    (@read $stdin:ident String) => { $stdin.reader().parse::<String>() };
    (@read $stdin:ident Bytes) => { $stdin.reader().expect_token().as_bytes().to_vec() };
    (@read $stdin:ident Chars) => { $stdin.reader().expect_token().chars().collect::<Vec<_>>() };
    (@read $stdin:ident [$kind:tt; $len:expr]) => {
        (0..$len).map(|_| $crate::prelude_input!(@read $stdin $kind)).collect::<Vec<_>>()
    };
    (@read $stdin:ident ($($kind:tt),*)) => {
        ($($crate::prelude_input!(@read $stdin $kind),)*)
    };
    (@read $stdin:ident $($kind:tt)*) => {
        $crate::proconio::read_value!(from &mut $stdin, $($kind)*)
    };

    // Each `@bind` rule declares one variable, and goes on with the rest of the list.
    (@bind $stdin:ident) => {};
    (@bind $stdin:ident mut $name:tt: $kind:tt $(, $($rest:tt)*)?) => {
        let mut $name = $crate::prelude_input!(@read $stdin $kind);
        $crate::prelude_input!(@bind $stdin $($($rest)*)?);
    };
    (@bind $stdin:ident $name:tt: $kind:tt $(, $($rest:tt)*)?) => {
        let $name = $crate::prelude_input!(@read $stdin $kind);
        $crate::prelude_input!(@bind $stdin $($($rest)*)?);
    };
    (@bind $stdin:ident $($rest:tt)*) => {
        $crate::proconio::input! { from &mut $stdin, $($rest)* }
    };

    (from $source:expr, $($rest:tt)*) => {
        $crate::proconio::input! { from $source, $($rest)* }
    };
    ($($rest:tt)*) => {
        let mut stdin = $crate::stdin::lock();
        $crate::prelude_input!(@bind stdin $($rest)*);
        ::std::mem::drop(stdin);
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! prelude_read_value {
    (from $source:expr, $($rest:tt)*) => {
        $crate::proconio::read_value!(from $source, $($rest)*)
    };
    ($($rest:tt)*) => {{
        let mut stdin = $crate::stdin::lock();
        $crate::prelude_input!(@read stdin $($rest)*)
    }};
}
