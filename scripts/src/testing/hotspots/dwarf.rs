//! Turns addresses into positions in the bundle, wherever the linker is not Microsoft's.

use super::Position;
use crate::files;
use crate::toolchain::compile::SOURCE_NAME;
use addr2line::gimli::{self, EndianSlice, NativeEndian};
use anyhow::{Context, Result};
use object::{Object, ObjectSection, ObjectSymbol};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// Lists the positions of each address, innermost first. An address in inlined code has several.
pub fn positions(
    program: &Path,
    addresses: &BTreeSet<u64>,
) -> Result<BTreeMap<u64, Vec<Position>>> {
    let content = if cfg!(target_os = "macos") {
        files::read(&program.with_extension("dSYM").join("Contents/Resources/DWARF/Main"))?
    } else {
        files::read(program)?
    };
    let file = object::File::parse(content.as_slice())?;
    // macOS puts an underscore before each name.
    let is_origin = |name: &str| name.ends_with("PSKIT_ORIGIN");
    let origin = file.symbols().find(|symbol| symbol.name().is_ok_and(is_origin));
    let origin = origin.context("the program has no probe")?.address();
    let dwarf = gimli::Dwarf::load(|id| match file.section_by_name(id.name()) {
        Some(section) => section.data().map(|data| EndianSlice::new(data, NativeEndian)),
        None => Ok(EndianSlice::default()),
    })?;
    let context = addr2line::Context::from_dwarf(dwarf)?;

    let mut positions: BTreeMap<u64, Vec<Position>> = BTreeMap::new();
    for &address in addresses {
        let mut frames = context.find_frames(origin.wrapping_add(address)).skip_all_loads()?;
        while let Some(frame) = frames.next()? {
            if let Some(location) = frame.location
                && location.file.is_some_and(|file| Path::new(file).ends_with(SOURCE_NAME))
                && let Some(line) = location.line
            {
                let column = location.column.unwrap_or(1);
                positions.entry(address).or_default().push(Position { line, column });
            }
        }
    }
    Ok(positions)
}
