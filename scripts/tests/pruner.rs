//! On seeded, generated programs, a pruned bundle prints what the unpruned one does.
//!
//! Names come from small pools, so that they collide, and every optional piece is one that the
//! program would compile without: a `Drop`, an override, a shadowing method or constant.

mod support;

use fastrand::Rng;
use support::{Binary, Sandbox, in_parallel};

const MODULES: usize = 12;
const TYPES: [&str; 4] = ["Node", "Range", "Iter", "Table"];
const METHODS: [&str; 4] = ["len", "capacity", "cost", "score"];

struct Generated {
    library: String,
    main: String,
}

/// An `impl` in one of the places where it can hide, naming its type in one of several ways.
fn hide(random: &mut Rng, module: usize, kind: &str, write: impl Fn(&str) -> String) -> String {
    let id = random.u32(..);
    match random.usize(..7) {
        0 => format!("mod side{id} {{ {} }}", write(&format!("super::{kind}"))),
        1 => format!(
            "mod side{id} {{ type Alias{id} = crate::m{module}::{kind}; {} }}",
            write(&format!("Alias{id}"))
        ),
        2 => format!(
            "mod side{id} {{ use super::{kind} as Other{id}; {} }}",
            write(&format!("Other{id}"))
        ),
        3 => format!("fn idle{id}() {{ {} }}", write(kind)),
        4 => format!(
            "macro_rules! make{id} {{ ($t:ty) => {{ {} }} }} make{id}!({kind});",
            write("$t")
        ),
        _ => write(kind),
    }
}

fn module(random: &mut Rng, index: usize, main: &mut String) -> String {
    let (kind, method) = (TYPES[random.usize(..4)], METHODS[random.usize(..4)]);
    let value = random.u8(..) as usize;
    let mut body = format!(
        "pub struct {kind}(pub Vec<u8>);
        impl std::ops::Deref for {kind} {{ type Target = Vec<u8>; fn deref(&self) -> &Vec<u8> {{ &self.0 }} }}
        pub trait Weigh{index} {{ const BASE: usize = 1; fn cost(&self) -> usize {{ Self::BASE }} fn score(&self) -> usize {{ 2 }} }}
        mod defaults {{ pub const LIMIT: usize = 3; pub fn step() -> usize {{ 4 }} }}
        pub use defaults::*;\n"
    );
    let overrides =
        ["", "const BASE: usize = 50;", "fn score(&self) -> usize { 60 }"][random.usize(..3)];
    body += &hide(random, index, kind, |name| {
        format!("impl crate::m{index}::Weigh{index} for {name} {{ {overrides} }}")
    });
    let optional = [
        hide(random, index, kind, |name| {
            format!(
                "impl Drop for {name} {{ fn drop(&mut self) {{ println!(\"drop {index}\") }} }}"
            )
        }),
        hide(random, index, kind, |name| {
            format!("impl {name} {{ pub fn {method}(&self) -> usize {{ {value} }} }}")
        }),
        format!("pub const LIMIT: usize = {value};"),
        format!("pub fn step() -> usize {{ {value} }}"),
    ];
    body.extend(optional.iter().filter(|_| random.bool()).map(|piece| format!("\n{piece}")));
    let earlier = if index > 0 && random.bool() {
        format!("super::m{}::report()", random.usize(..index))
    } else {
        "\"\"".to_owned()
    };
    body += &format!(
        "\npub fn report() -> String {{ format!(\"{{LIMIT}} {{}}\", {earlier}) }}
        #[macro_export] macro_rules! call{index} {{ (twice) => {{ 2 * $crate::m{index}::step() }}; ($f:ident) => {{ $crate::m{index}::$f() }}; }}"
    );
    let import =
        [format!("m{index}::*"), format!("m{index}::Weigh{index} as _"), "prelude::*".to_owned()];
    let uses = [
        format!(
            "{{ use library::{}; library::m{index}::{kind}(vec![1]).{method}() }}",
            import[random.usize(..3)]
        ),
        format!("library::m{index}::report()"),
        format!("library::call{index}!({})", ["twice", "step", "report"][random.usize(..3)]),
    ];
    main.extend(
        uses.iter()
            .filter(|_| random.usize(..3) == 0)
            .map(|value| format!("println!(\"{{}}\", {value});\n")),
    );
    format!("pub mod m{index} {{\n{body}\n}}\n")
}

fn generate(seed: u64) -> Generated {
    let (mut random, mut main) = (Rng::with_seed(seed), String::new());
    let modules: String = (0..MODULES).map(|index| module(&mut random, index, &mut main)).collect();
    let prelude: String =
        (0..MODULES).map(|index| format!("pub use crate::m{index}::Weigh{index} as _;")).collect();
    // Outside macros, where the pruner is at its most precise.
    let main = main.replace("println!(\"{}\", ", "show(");
    Generated {
        library: format!("{modules}pub mod prelude {{ {prelude} }}"),
        main: format!(
            "fn show(value: impl std::fmt::Display) {{ println!(\"{{value}}\") }}\nfn main() {{\n{main}}}"
        ),
    }
}

#[test]
fn pruning_never_changes_the_output() {
    let seeds: Vec<u64> =
        (0..std::env::var("PSKIT_SEEDS").map_or(16, |count| count.parse().unwrap())).collect();
    in_parallel(&seeds, |&seed| {
        let (sandbox, Generated { library, main }) = (Sandbox::new(), generate(seed));
        sandbox.package("library", "2021", "");
        sandbox.write("library/src/lib.rs", library);
        sandbox.package("program", "2021", "[dependencies]\nlibrary = { path = \"../library\" }");
        sandbox.write("program/src/main.rs", main);
        let pruned =
            sandbox.pskit(&["bundle", "program"]).exits(0).omits("does not compile").stdout;
        let whole = sandbox.pskit(&["bundle", "program", "--no-prune"]).exits(0).stdout;
        assert!(pruned.len() < whole.len(), "seed {seed}");
        let output = |source: &str| Binary::compile(source, "2021").run("").exits(0).stdout;
        assert_eq!(output(&pruned), output(&whole), "seed {seed}");
    });
}
