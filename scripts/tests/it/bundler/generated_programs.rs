//! On seeded, generated programs, a bundle prints what Cargo's build does.
//!
//! A program is a few modules, spread over libraries of three editions, and a function that uses a
//! part of them. Its names come from small pools, so that they collide, and every optional piece is
//! one that it would compile without: a `Drop`, an override, a shadowing method or constant.
//!
//! To save compiler runs, several programs share one workspace and one bundle. Each name ends in its
//! program's seed, so that no program keeps another's code alive.
//! `PSKIT_SEEDS=2000` runs more, and `PSKIT_SEEDS=17..18` just one.

use crate::support::quick::{Quick, cargo_output};
use crate::support::{Sandbox, in_parallel};
use fastrand::Rng;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const PROGRAMS_PER_BUNDLE: usize = 20;
const MODULES: usize = 3;
/// Each library depends on those before it.
const EDITIONS: [u16; 3] = [2018, 2021, 2024];
/// `§` stands for the seed, and `¶` for a module's number.
const TYPES: [&str; 2] = ["Node§", "Table§"];
const METHODS: [&str; 3] = ["len§", "cost§", "score§"];
/// In a method that never runs, but has the name of one that may.
const DECOY: &str = "decoy";

/// Functions that compile on every edition, and tell which one they were compiled on.
const EDITION_TELLERS: [&str; 5] = [
    "let cell = std::cell::RefCell::new(vec![0; 0]);
     let held = if let Some(x) = cell.borrow().first() { *x } else { cell.try_borrow_mut().is_err() as usize };
     held",
    "let sum = [1u8].into_iter().map(|x| std::mem::size_of_val(&x)).sum(); sum",
    "let list: Box<[u8]> = Box::new([1]);
     let sum = list.into_iter().map(|x| std::mem::size_of_val(&x)).sum(); sum",
    "let pair = (std::rc::Rc::new(0), Guard§); let take = move || drop(pair.0); take();
     println!(\"taken\"); 0",
    "macro_rules! arm { ($p:pat) => { 1 }; ($($t:tt)*) => { 2 }; } arm!(1 | 2)",
];

struct Program {
    random: Rng,
    /// Its share of each library.
    libraries: [String; 3],
    statements: String,
    /// Each module so far, by the index of its library.
    homes: Vec<usize>,
}

impl Program {
    fn generate(seed: u64) -> Self {
        let (libraries, statements, homes) = Default::default();
        let mut program = Program { random: Rng::with_seed(seed), libraries, statements, homes };
        (0..MODULES).for_each(|_| program.add_module());
        for text in program.libraries.iter_mut().chain([&mut program.statements]) {
            *text = text.replace('§', &format!("_{seed}"));
        }
        program
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    /// `item` in one of the places where an `impl` can hide, with its type in place of `@`.
    fn hide(&mut self, kind: &str, item: &str) -> String {
        let id = format!("{}§", self.random.u32(..));
        let of = |name: &str| item.replace('@', name);
        match self.random.usize(..11) {
            0 => format!("mod side{id} {{ {} }}", of(&format!("super::{kind}"))),
            1 => format!(
                "mod side{id} {{ type Alias{id} = crate::m¶§::{kind}; {} }}",
                of(&format!("Alias{id}"))
            ),
            2 => format!(
                "mod side{id} {{ use super::{kind} as Other{id}; {} }}",
                of(&format!("Other{id}"))
            ),
            3 => format!("fn idle{id}() {{ {} }}", of(kind)),
            4 => format!(
                "macro_rules! make{id} {{ ($t:ty) => {{ {} }} }} make{id}!({kind});",
                of("$t")
            ),
            5 => format!(
                "mod side{id} {{ pub struct Spare{id};
                    macro_rules! each{id} {{ ($($t:ty),*) => {{ $({})* }} }}
                    each{id}!(Spare{id}, super::{kind}); }}",
                of("$t")
            ),
            6 => format!(
                "mod side{id} {{
                    macro_rules! pass{id} {{ ($label:ident: $item:item) => {{ $item }} }}
                    pass{id}!(label: {}); }}",
                of(&format!("super::{kind}"))
            ),
            7 => format!(
                "mod side{id} {{
                    macro_rules! peel{id} {{
                        (never) => {{}};
                        ([$($inner:tt)*]) => {{ peel{id}!($($inner)*); }};
                        ($t:ident) => {{ {} }};
                    }}
                    peel{id}!([[{kind}]]); }}",
                of("super::$t")
            ),
            _ => of(kind),
        }
    }

    /// A type that derefs to another, a trait, and a twin, which all have the same methods.
    fn items(&mut self, kind: &str) -> String {
        let methods = |visibility: &str, body: &str| {
            METHODS
                .map(|name| format!("{visibility} fn {name}(&self) -> usize {{ {body} }}"))
                .concat()
        };
        let mut items = format!(
            "pub struct {kind}; pub struct Base§; pub struct Twin§; struct Guard§;
            impl Drop for Guard§ {{ fn drop(&mut self) {{ println!(\"guard\") }} }}
            impl std::ops::Deref for {kind} {{ type Target = Base§; fn deref(&self) -> &Base§ {{ &Base§ }} }}
            impl Base§ {{ {} }}
            impl Twin§ {{ pub fn own§(&self) -> usize {{ 6 }} {} }}
            pub trait Weigh¶§ {{ const BASE§: usize = 1; {} }}
            mod defaults§ {{ pub const LIMIT§: usize = 3; pub fn step§() -> usize {{ 4 }} }}
            pub use self::defaults§::*;\n",
            methods("pub", "5"),
            methods("pub", &format!("{DECOY:?}.len()")),
            methods("", "Self::BASE§"),
        );
        let (value, method) = (self.random.u8(100..), self.pick(&METHODS));
        let visibility = self.pick(&["pub", "pub", "pub(crate)"]);
        let overrides = [
            String::new(),
            "const BASE§: usize = 50;".to_owned(),
            format!("fn {}(&self) -> usize {{ 60 }}", self.pick(&METHODS)),
        ];
        let weigh = format!("impl crate::m¶§::Weigh¶§ for @ {{ {} }}", self.pick(&overrides));
        items += &self.hide(kind, &weigh);
        let optional = [
            self.hide(kind, "impl Drop for @ { fn drop(&mut self) { println!(\"drop ¶\") } }"),
            self.hide(
                kind,
                &format!("impl @ {{ {visibility} fn {method}(&self) -> usize {{ {value} }} }}"),
            ),
            self.hide(kind, "impl crate::m¶§::Weigh¶§ for &@ { const BASE§: usize = 70; }"),
            format!("pub const LIMIT§: usize = {value};"),
            format!("pub fn step§() -> usize {{ {value} }}"),
        ];
        items.extend(optional.iter().filter(|_| self.random.bool()).map(|it| format!("\n{it}")));
        items
    }

    fn add_module(&mut self) {
        let (index, home, kind) = (self.homes.len(), self.random.usize(..3), self.pick(&TYPES));
        let earlier = match self.homes.iter().enumerate().rfind(|&(_, &other)| other <= home) {
            Some((earlier, &other)) if other == home => format!("crate::m{earlier}§::report§()"),
            Some((earlier, &other)) => format!("on{}::m{earlier}§::report§()", EDITIONS[other]),
            None => "0".to_owned(),
        };
        let module = format!(
            "pub mod m¶§ {{
                {}
                pub fn edition§() -> usize {{ {} }}
                pub fn report§() -> String {{
                    let own = {kind}.{}();
                    format!(\"{{LIMIT§}} {{own}} {{}}\", {earlier})
                }}
                pub fn generic§<T: Weigh¶§>(value: T) -> usize {{ value.{}() }}
                #[macro_export] macro_rules! call¶§ {{
                    (twice) => {{ 2 * $crate::m¶§::step§() }};
                    (. $method:ident) => {{ $crate::m¶§::{kind}.$method() }};
                    ($function:ident) => {{ $crate::m¶§::$function() }};
                }}
            }}
            pub mod prelude¶§ {{ pub use crate::m¶§::Weigh¶§ as _; }}\n",
            self.items(kind),
            self.pick(&EDITION_TELLERS),
            self.pick(&METHODS),
            self.pick(&METHODS),
        );
        self.libraries[home] += &module.replace('¶', &index.to_string());
        self.homes.push(home);
        let library = format!("on{}", EDITIONS[home]);
        let uses = self.uses(&library, kind);
        self.statements += &uses.replace('¶', &index.to_string());
    }

    fn uses(&mut self, library: &str, kind: &str) -> String {
        let module = format!("{library}::m¶§");
        let import = self.pick(&["m¶§::*", "m¶§::Weigh¶§ as _", "prelude¶§::*", "m¶§::Base§"]);
        let (borrow, method) = (self.pick(&["", "&", "&&"]), self.pick(&METHODS));
        let call = self.pick(&["twice", "step§", "report§", ".len§", ".cost§"]);
        let values = [
            format!("{{ use {library}::{import}; ({borrow}{module}::{kind}).{method}() }}"),
            format!("{module}::report§()"),
            format!("{module}::edition§()"),
            format!("{module}::generic§({module}::{kind})"),
            format!("{module}::Twin§.own§()"),
            format!("{library}::call¶§!({call})"),
        ];
        // Outside macros, where the pruner is at its most precise.
        values.iter().filter(|_| self.random.bool()).map(|it| format!("show({it});\n")).collect()
    }
}

/// Returns how many decoys the bundle still holds.
fn check(seeds: &[u64]) -> usize {
    let programs: Vec<_> = seeds.iter().map(|&seed| Program::generate(seed)).collect();
    let (sandbox, mut dependencies) = (Sandbox::new(), "[dependencies]\n".to_owned());
    for (index, edition) in EDITIONS.iter().enumerate() {
        let source: String = programs.iter().map(|it| it.libraries[index].as_str()).collect();
        sandbox.package(&format!("on{edition}"), &edition.to_string(), &dependencies);
        sandbox.write(&format!("on{edition}/src/lib.rs"), source);
        dependencies += &format!("on{edition} = {{ path = \"../on{edition}\" }}\n");
    }
    let edition = ["2021", "2024"][seeds[0] as usize / PROGRAMS_PER_BUNDLE % 2];
    let run = |(seed, program): (&u64, &Program)| {
        format!("show(\"seed {seed}\");\n{}", program.statements)
    };
    let body: String = seeds.iter().zip(&programs).map(run).collect();
    let show = "fn show(value: impl std::fmt::Display) { println!(\"{value}\") }";
    sandbox.package("program", edition, &dependencies);
    sandbox.write("program/src/main.rs", format!("{show}\nfn main() {{\n{body}}}"));

    let expected = cargo_output(&sandbox, "program", "");
    let bundled = sandbox.pskit(&["bundle", "program"]).exits(0);
    assert!(!bundled.stderr.contains("warning"), "seeds {seeds:?}: {}", bundled.stderr);
    let printed = Quick::compile(&bundled.stdout, edition).run("").exits(0).stdout;
    for (printed, expected) in printed.split("seed ").zip(expected.split("seed ")) {
        assert_eq!(printed, expected, "the first line is the seed");
    }
    assert_eq!(printed, expected);
    bundled.stdout.matches(DECOY).count()
}

#[test]
fn a_bundle_prints_what_cargos_build_does() {
    let range = std::env::var("PSKIT_SEEDS").unwrap_or((2 * PROGRAMS_PER_BUNDLE).to_string());
    let (first, end) = range.split_once("..").unwrap_or(("0", &range));
    let seeds: Vec<u64> = (first.parse().unwrap()..end.parse().unwrap()).collect();
    let kept = AtomicUsize::new(0);
    in_parallel(&seeds.chunks(PROGRAMS_PER_BUNDLE).collect::<Vec<_>>(), |seeds| {
        kept.fetch_add(check(seeds), Relaxed);
    });
    // Only the compiler can tell a decoy from its namesakes, so this shows that it was asked.
    assert_eq!(kept.into_inner(), 0, "of {} decoys", seeds.len() * MODULES * METHODS.len());
}
