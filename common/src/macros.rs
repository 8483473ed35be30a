//! The prelude's `input!` and `read_value!`. They have proconio's syntax, and use the shared reader.
//!
//! proconio parses every number with `str::parse`, and makes a bundle much larger. So these macros
//! read the usual types themselves:
//!
//! ```text
//! input! { n: usize, word: String }
//!
//! let mut stdin = reader::lock();
//! let n = stdin.integer::<usize>();
//! let word = stdin.token();
//! drop(stdin);
//! ```
//!
//! Everything else goes to proconio, such as your own type, `[u8]` or `from source`. A bundle keeps
//! only the rules that its program uses.

#[doc(hidden)]
#[macro_export]
macro_rules! prelude_input {
    // Each `@read` rule reads one value.
    (@read $stdin:ident i8) => { $stdin.integer::<i8>() };
    (@read $stdin:ident i16) => { $stdin.integer::<i16>() };
    (@read $stdin:ident i32) => { $stdin.integer::<i32>() };
    (@read $stdin:ident i64) => { $stdin.integer::<i64>() };
    (@read $stdin:ident i128) => { $stdin.integer::<i128>() };
    (@read $stdin:ident isize) => { $stdin.integer::<isize>() };
    (@read $stdin:ident u8) => { $stdin.integer::<u8>() };
    (@read $stdin:ident u16) => { $stdin.integer::<u16>() };
    (@read $stdin:ident u32) => { $stdin.integer::<u32>() };
    (@read $stdin:ident u64) => { $stdin.integer::<u64>() };
    (@read $stdin:ident u128) => { $stdin.integer::<u128>() };
    (@read $stdin:ident usize) => { $stdin.integer::<usize>() };
    (@read $stdin:ident Usize1) => { $stdin.index() };
    (@read $stdin:ident f64) => { $stdin.parse::<f64>() };
    (@read $stdin:ident char) => { $stdin.parse::<char>() };
    (@read $stdin:ident String) => { $stdin.token() };
    (@read $stdin:ident Bytes) => { $stdin.token().into_bytes() };
    (@read $stdin:ident Chars) => { $stdin.token().chars().collect::<Vec<_>>() };
    (@read $stdin:ident [$kind:tt; $len:expr]) => {{
        // The length may itself read, so it is computed without the lock.
        ::std::mem::drop($stdin);
        let indices = 0..$len;
        $stdin = $crate::reader::lock();
        let mut items = Vec::with_capacity(indices.size_hint().0);
        for _ in indices {
            items.push($crate::prelude_input!(@read $stdin $kind));
        }
        items
    }};
    (@read $stdin:ident ($($kind:tt),*)) => {
        ($($crate::prelude_input!(@read $stdin $kind),)*)
    };
    (@read $stdin:ident $kind:ident) => {
        <$kind as $crate::readable::Named<_>>::read(&mut $crate::readable::Tokens::new(&mut $stdin))
    };
    (@read $stdin:ident $($kind:tt)*) => {
        $crate::proconio::read_value!(from $crate::readable::Tokens::new(&mut $stdin), $($kind)*)
    };

    // Each `@bind` rule declares one variable, and goes on with the rest of an unusual list.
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
        $crate::proconio::input! { from $crate::readable::Tokens::new(&mut $stdin), $($rest)* }
    };

    (from $source:expr, $($rest:tt)*) => {
        $crate::proconio::input! { from $source, $($rest)* }
    };
    // In the usual list, each variable is a name with or without `mut`, and each type is one token.
    ($($($variable:ident)+: $kind:tt),+ $(,)?) => {
        let mut stdin = $crate::reader::lock();
        $(let $($variable)+ = $crate::prelude_input!(@read stdin $kind);)+
        ::std::mem::drop(stdin);
    };
    ($($rest:tt)*) => {
        let mut stdin = $crate::reader::lock();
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
        let mut stdin = $crate::reader::lock();
        $crate::prelude_input!(@read stdin $($rest)*)
    }};
}
