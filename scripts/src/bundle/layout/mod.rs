//! Prints the parts of a bundle in order: the program, its modules, and the libraries.
//!
//! The program's root file comes first, and each of its lines keeps its number. So a judge's message
//! about a line of the bundle also holds for that file.

mod file_modules;
mod libraries_first;

use super::crate_id::CrateId;
use super::crates::Crates;
use super::graph::{Crate, Graph};
use super::link::{CrateOrder, LIBS, Linked};
use super::sources::Sources;
use super::syntax::print::{Printer, SourceMap, Style};
use super::syntax::{FileId, Token, mentions};

/// The program is followed by empty lines, up to a multiple of this many lines.
const LINE_STEP: u32 = 20;

/// Says how the libraries are printed. The program is always printed as it was written.
#[derive(Clone, Copy, PartialEq)]
pub enum LibraryFormat {
    /// The libraries lose their comments, and keep their lines.
    Readable,
    /// The libraries lose every space that they can.
    Minified,
}

pub struct Layout {
    pub text: String,
    pub map: SourceMap,
    /// The first part is the program with its modules. Each further part is a library.
    pub parts: Vec<Part>,
}

/// The size and the end of one crate in the text.
pub struct Part {
    pub owner: CrateId,
    pub bytes: usize,
    pub last_line: u32,
}

impl Part {
    /// Describes all that was printed from the byte `start` on. That must end with a line break.
    fn printed_since(start: usize, owner: CrateId, printer: &Printer) -> Self {
        Part { owner, bytes: printer.text.len() - start, last_line: printer.line() - 1 }
    }
}

pub fn lay_out(linked: Linked, graph: &Graph, sources: &Sources, format: LibraryFormat) -> Layout {
    print_bundle(Printer::new(), linked, graph, sources, format)
}

/// Prints a text that only rustc reads, with short lines.
///
/// rustc reports each use of a library's item in a draft, and each report quotes its whole line. For
/// a table on one long line, the size of the reports would grow with the square of its length.
pub fn lay_out_draft(linked: Linked, graph: &Graph, sources: &Sources) -> Layout {
    print_bundle(Printer::wrapping(), linked, graph, sources, LibraryFormat::Readable)
}

fn print_bundle(
    mut printer: Printer,
    mut linked: Linked,
    graph: &Graph,
    sources: &Sources,
    format: LibraryFormat,
) -> Layout {
    let library_style = library_style(format, &linked.crates);
    let is_reordered = linked.order == CrateOrder::LibrariesFirst;

    if is_reordered {
        libraries_first::start_program(&mut linked.crates.program.inner);
    }
    print_program(&mut printer, &mut linked.crates, sources);
    if is_reordered {
        libraries_first::end_program(&mut printer);
    }
    let mut parts = vec![Part::printed_since(0, CrateId::PROGRAM, &printer)];

    if !linked.crates.libraries.is_empty() {
        if format == LibraryFormat::Readable {
            pad_to_line_step(&mut printer);
        }
        parts.extend(print_libraries(&mut printer, linked, graph, library_style));
    }
    if is_reordered {
        libraries_first::end_libraries(&mut printer);
    }
    Layout { text: printer.text, map: printer.map, parts }
}

/// Keeps the libraries on the same lines while the program grows or shrinks a little. A panic holds its
/// line number, so rustc must optimise all code again that has moved. That doubles the time of a build.
fn pad_to_line_step(printer: &mut Printer) {
    while !printer.line().is_multiple_of(LINE_STEP) {
        printer.write("\n");
    }
}

fn library_style(format: LibraryFormat, crates: &Crates) -> Style {
    let has_stringify = || crates.iter().any(|(_, root)| mentions(&root.inner, &["stringify"]));
    match format {
        LibraryFormat::Readable => Style::Compact,
        LibraryFormat::Minified if has_stringify() => Style::MinifiedOutsideMacros,
        LibraryFormat::Minified => Style::Minified,
    }
}

fn print_program(printer: &mut Printer, crates: &mut Crates, sources: &Sources) {
    let file_modules = file_modules::take_out(crates, sources);
    printer.tokens(&crates.program.inner, Style::KeepLines(FileId::ROOT));
    let final_comments = crates.program.close.trivia.trim_end();
    printer.write(&format!("{final_comments}\n"));
    for module in file_modules {
        printer.tokens(&module, Style::Verbatim);
        printer.write("\n");
    }
}

fn print_libraries(
    printer: &mut Printer,
    linked: Linked,
    graph: &Graph,
    style: Style,
) -> Vec<Part> {
    printer.write("\n// Libraries, inlined by pskit.\n");
    printer.write(&format!("#[allow({})]\nmod {LIBS} {{\n", linked.allowed_lints.join(", ")));
    for item in &linked.prelude_items {
        printer.write(&format!("{item}\n"));
    }
    let mut parts = Vec::new();
    for (id, root) in linked.crates.libraries {
        let start = printer.text.len();
        print_library(printer, linked.modules.name(id), &graph[id], root.inner, style);
        parts.push(Part::printed_since(start, id, printer));
    }
    printer.write("}\n");
    parts
}

fn print_library(
    printer: &mut Printer,
    module_name: &str,
    library: &Crate,
    mut code: Vec<Token>,
    style: Style,
) {
    printer.write(&format!("pub mod {module_name} {{"));
    if !library.is_local {
        printer.write(&format!(" // {} {}", library.package, library.version));
    }
    printer.write("\n");
    if let Some(first) = code.first_mut() {
        first.place.trivia = "";
    }
    printer.tokens(&code, style);
    printer.write("\n}\n");
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::link::link;
    use crate::bundle::syntax::lex::lex;

    fn laid_out(program: &str, library: &str, format: LibraryFormat) -> Layout {
        let mut crates = Crates::of("", library);
        crates.program = lex(program, Some(FileId::ROOT)).unwrap();
        let graph = Graph::example();
        lay_out(link(crates, &graph), &graph, &Sources::new("".as_ref()), format)
    }

    #[test]
    fn a_draft_breaks_long_lines_and_still_maps_to_them() {
        let table = format!("static T: [P; 500] = [{}];", "P{a:1},".repeat(500));
        let mut crates = Crates::of("", &table);
        crates.program = lex(&table, Some(FileId::ROOT)).unwrap();
        let graph = Graph::example();
        let draft = lay_out_draft(link(crates, &graph), &graph, &Sources::new("".as_ref()));
        assert_eq!(draft.text.replace('\n', "").matches(&table).count(), 2);
        assert!(draft.text.lines().all(|line| line.len() < 120), "{}", draft.text);
        let origin = draft.map.origin_exactly((2, 1)).unwrap();
        assert_eq!(origin.line, 1);
        assert_eq!(origin.column as usize, draft.text.find('\n').unwrap() + 1);
    }

    #[test]
    fn the_program_keeps_its_comments_and_a_library_follows_without() {
        let layout = laid_out(
            "// Mine.\nfn main() {}\n",
            "// Theirs.\npub fn f() {}",
            LibraryFormat::Readable,
        );
        let expected_libraries = "\
// Libraries, inlined by pskit.
#[allow(warnings)]
mod __libs {
pub mod lib {
pub fn f() {}
}
}
";
        let padding = "\n".repeat(18);
        assert_eq!(layout.text, format!("// Mine.\nfn main() {{}}\n{padding}{expected_libraries}"));
        let last_lines: Vec<u32> = layout.parts.iter().map(|part| part.last_line).collect();
        assert_eq!(last_lines, [2, 26]);
    }
}
