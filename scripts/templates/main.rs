use proconio::input;
use std::io::{self, BufWriter, Write};

fn main() -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    input! {
        n: usize,
    }
    writeln!(out, "{n}")?;
    out.flush()
}
