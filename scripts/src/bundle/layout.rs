//! Puts the parts of a bundle in order: the solution, its modules, the libraries, their licences.

use super::crates::Crates;
use super::graph::{CrateId, Graph};
use super::link::{LIBS, Linked};
use super::sources::Sources;
use super::syntax::edit::{self, Edit};
use super::syntax::print::{Printer, SourceMap, Style};
use super::syntax::{FileId, Kind, Token, attributes, macros, mentions};
use std::collections::HashSet;

pub struct Layout {
    pub text: String,
    pub map: SourceMap,
    /// The program with its modules, and then each library.
    pub parts: Vec<Part>,
}

/// Where a crate is in the text.
pub struct Part {
    pub owner: CrateId,
    pub bytes: usize,
    pub last_line: u32,
}

impl Part {
    fn up_to_end(owner: CrateId, start: usize, printer: &Printer) -> Self {
        Part { owner, bytes: printer.text.len() - start, last_line: printer.line() - 1 }
    }
}

pub fn lay_out(
    linked: Linked,
    graph: &Graph,
    sources: &Sources,
    minify: bool,
    notice: &str,
) -> Layout {
    let Linked { mut crates, homes, allowed_lints, preludes, libraries_first } = linked;
    let careful = minify && crates.iter().any(|(_, body)| mentions(&body.inner, &["stringify"]));
    let modules = lift_modules(&mut crates, sources);
    let Crates { program, libraries } = crates;
    let mut printer = Printer::new();
    printer.tokens(&program.inner, Style::KeepLines(FileId::ROOT));
    printer.write(&format!("{}\n", program.close.trivia.trim_end()));
    for module in modules {
        printer.tokens(&module, Style::Verbatim);
        printer.write("\n");
    }
    let closer = if libraries_first { "}\n" } else { "" };
    printer.write(closer);
    let mut parts = vec![Part::up_to_end(CrateId::PROGRAM, 0, &printer)];
    if !libraries.is_empty() {
        let style = if minify { Style::Minified { careful } } else { Style::Compact };
        printer.write("\n// Libraries, inlined by pskit.\n");
        printer.write(&format!("#[allow({})]\nmod {LIBS} {{\n", allowed_lints.join(", ")));
        preludes.iter().for_each(|item| printer.write(&format!("{item}\n")));
        for (id, mut library) in libraries {
            let start = printer.text.len();
            let owner = &graph[id];
            let version = if owner.is_local {
                String::new()
            } else {
                format!(" // {} {}", owner.package, owner.version)
            };
            printer.write(&format!("pub mod {} {{{version}\n", homes.module(id)));
            library.inner.iter_mut().take(1).for_each(|first| first.place.trivia.clear());
            printer.tokens(&library.inner, style);
            printer.write("\n}\n");
            parts.push(Part::up_to_end(id, start, &printer));
        }
        printer.write("}\n");
        printer.write(closer);
        printer.write(notice);
    }
    Layout { text: printer.text, map: printer.map, parts }
}

/// Takes the modules that have their own file out of the root, to be printed after it with their
/// comments. One whose place matters for the scope of a macro stays, and is folded into one line.
fn lift_modules(crates: &mut Crates, sources: &Sources) -> Vec<Vec<Token>> {
    let in_macros = crates.cursors().filter(|cursor| cursor.region.is_template());
    let called_by_macros: HashSet<_> =
        in_macros.filter_map(|it| Some(it.call()?.name.to_owned())).collect();
    let mut lifted = Vec::new();
    edit::rewrite(&mut crates.program.inner, |before, rest| {
        let head =
            attributes::starts_item(before, rest).then(|| attributes::past_visibility(rest))?;
        let [keyword, _, body, after @ ..] = head else { return None };

        let file =
            body.close.origin.filter(|end| keyword.is("mod") && end.file != FileId::ROOT)?.file;
        let shares_macros =
            [rest, &body.inner].iter().any(|it| attributes::has_leading(it, "macro_use"));
        let would_capture = |name: &str| {
            mentions(&body.inner, &[name])
                || called_by_macros.contains(name)
                || macros::is_std(name)
        };
        if shares_macros || macros::defined_outside_blocks(after).into_iter().any(would_capture) {
            return None;
        }
        let mut module = rest[..rest.len() - after.len()].to_vec();
        let (len, name) = (module.len(), &head[1].text);
        module[0].place.trivia = format!("\n// {}\n", sources.file(file).shown);
        lifted.push(module);
        Some(Edit::replace(len, vec![Token::new(Kind::Raw, format!("/* mod {name} is below */"))]))
    });
    lifted
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::link::link;
    use crate::bundle::syntax::lex::lex;

    #[test]
    fn the_program_keeps_its_comments_and_a_library_follows_without() {
        let program = lex("// Mine.\nfn main() {}\n", Some(FileId::ROOT)).unwrap();
        let crates = Crates { program, ..Crates::of("", "// Theirs.\npub fn f() {}") };
        let (graph, sources) = (Graph::example(), Sources::new("".as_ref()));
        let layout = lay_out(link(crates, &graph), &graph, &sources, false, "// Licence\n");
        let expected = "\
// Mine.
fn main() {}

// Libraries, inlined by pskit.
#[allow(warnings)]
mod __libs {
pub mod lib {
pub fn f() {}
}
}
// Licence
";
        assert_eq!(layout.text, expected);
        assert_eq!(Vec::from_iter(layout.parts.iter().map(|part| part.last_line)), [2, 9]);
    }
}
