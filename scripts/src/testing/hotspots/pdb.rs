//! Turns addresses into positions in the bundle, from the file that Microsoft's linker writes.

use super::Position;
use crate::toolchain::compile::SOURCE_NAME;
use anyhow::{Context, Result, bail};
use pdb2::{AddressMap, FallibleIterator, LineInfo, ModuleInfo, PDB, SymbolData};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::Path;

/// Lists the positions of each address, innermost first. An address in inlined code has several.
pub fn positions(
    program: &Path,
    addresses: &BTreeSet<u64>,
) -> Result<BTreeMap<u64, Vec<Position>>> {
    let mut pdb = PDB::open(File::open(program.with_extension("pdb"))?)?;
    let address_map = pdb.address_map()?;
    let strings = pdb.string_table()?;
    let origin = origin(&mut pdb, &address_map)?;
    let in_image: BTreeSet<u64> =
        addresses.iter().map(|&address| origin.wrapping_add(address)).collect();

    let mut positions: BTreeMap<u64, Vec<Position>> = BTreeMap::new();
    let debug_information = pdb.debug_information()?;
    let mut modules = debug_information.modules()?;
    while let Some(module) = modules.next()? {
        // The modules of `std` are large, and none holds a line of the bundle.
        if !module.module_name().contains("Main.") {
            continue;
        }
        let Some(module) = pdb.module_info(&module)? else { continue };
        let line_program = module.line_program()?;
        for line in lines_of(&module)?.into_iter().rev() {
            let Some(start) = line.offset.to_rva(&address_map) else { continue };
            let start = u64::from(start.0);
            for address in in_image.range(start..start + u64::from(line.length.unwrap_or(0))) {
                let file = line_program.get_file_info(line.file_index)?.name;
                if Path::new(file.to_string_lossy(&strings)?.as_ref()).ends_with(SOURCE_NAME) {
                    // This format has no columns.
                    let position = Position { line: line.line_start, column: 1 };
                    positions.entry(address.wrapping_sub(origin)).or_default().push(position);
                }
            }
        }
    }
    Ok(positions)
}

fn origin(pdb: &mut PDB<File>, address_map: &AddressMap) -> Result<u64> {
    let table = pdb.global_symbols()?;
    let mut symbols = table.iter();
    while let Some(symbol) = symbols.next()? {
        if let Ok(SymbolData::Public(public)) = symbol.parse()
            && public.name.as_bytes() == b"PSKIT_ORIGIN"
        {
            let address = public.offset.to_rva(address_map).context("the origin has no address")?;
            return Ok(u64::from(address.0));
        }
    }
    bail!("the program has no probe")
}

/// Lists the lines of each function, and after them those of the code that is inlined into it.
fn lines_of(module: &ModuleInfo) -> Result<Vec<LineInfo>> {
    let line_program = module.line_program()?;
    let inlinees: BTreeMap<_, _> =
        module.inlinees()?.map(|inlinee| Ok((inlinee.index(), inlinee))).collect()?;
    let mut lines = Vec::new();
    let mut function_start = Default::default();
    let mut symbols = module.symbols()?;
    while let Some(symbol) = symbols.next()? {
        match symbol.parse() {
            Ok(SymbolData::Procedure(function)) => {
                function_start = function.offset;
                lines.extend(line_program.lines_for_symbol(function_start).collect::<Vec<_>>()?);
            }
            Ok(SymbolData::InlineSite(site)) => {
                if let Some(inlinee) = inlinees.get(&site.inlinee) {
                    lines.extend(inlinee.lines(function_start, &site).collect::<Vec<_>>()?);
                }
            }
            _ => {}
        }
    }
    Ok(lines)
}
