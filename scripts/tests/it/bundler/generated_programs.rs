//! Checks on seeded, generated programs that a bundle prints the same as Cargo's build.
//!
//! A program has a few modules in libraries of three editions, and statements that use a part of
//! them. Its names come from short lists, so that they collide. It would still compile without any
//! of its optional items, such as a `Drop`, an override or a shadowing method, but it would print
//! something else.
//!
//! Several programs share one workspace and one bundle, which saves runs of the compiler. Each name
//! ends in its program's seed, so that no program keeps the code of another. The templates below
//! have three placeholders:
//!
//! | Placeholder | Is replaced by |
//! |---|---|
//! | `SEED` | The program's seed |
//! | `NUM` | The number of the module |
//! | `TYPE` | A way to spell the module's main type |
//!
//! `PSKIT_SEEDS=2000` makes the ignored test try more programs, and `PSKIT_SEEDS=17..18` just one.

use crate::support::quick::{Quick, cargo_output};
use crate::support::{Sandbox, in_parallel};
use fastrand::Rng;
use std::ops::Range;

const PROGRAMS_PER_BUNDLE: u64 = 20;
const MODULES_PER_PROGRAM: usize = 3;
/// There is one library for each edition, and each depends on those before it.
const LIBRARY_EDITIONS: [&str; 3] = ["2018", "2021", "2024"];
const TYPE_NAMES: [&str; 2] = ["Node_SEED", "Table_SEED"];
const METHOD_NAMES: [&str; 3] = ["len_SEED", "cost_SEED", "score_SEED"];
/// This word stands in methods that never run, but that have the names of methods that do.
const DECOY: &str = "decoy";

/// Each of these function bodies compiles on every edition, but its result depends on the edition.
const EDITION_SENSITIVE_BODIES: [&str; 5] = [
    "let cell = std::cell::RefCell::new(vec![0; 0]);
     let held = if let Some(x) = cell.borrow().first() { *x } else { cell.try_borrow_mut().is_err() as usize };
     held",
    "let sum = [1u8].into_iter().map(|x| std::mem::size_of_val(&x)).sum(); sum",
    "let list: Box<[u8]> = Box::new([1]);
     let sum = list.into_iter().map(|x| std::mem::size_of_val(&x)).sum(); sum",
    "let pair = (std::rc::Rc::new(0), Guard_SEED); let take = move || drop(pair.0); take();
     println!(\"taken\"); 0",
    "macro_rules! arm { ($p:pat) => { 1 }; ($($t:tt)*) => { 2 }; } arm!(1 | 2)",
];

/// A place for an `impl` where the pruner could overlook it.
#[derive(Clone, Copy)]
struct ImplPlace {
    /// `IMPL` stands for the `impl`, and `UNIQUE` for a number that no other place has.
    surroundings: &'static str,
    /// This is how the `impl` spells its type there.
    spelling: &'static str,
}

const IMPL_PLACES: [ImplPlace; 8] = [
    ImplPlace { surroundings: "mod sideUNIQUE { IMPL }", spelling: "super::TYPE" },
    ImplPlace {
        surroundings: "mod sideUNIQUE { type AliasUNIQUE = crate::mNUM_SEED::TYPE; IMPL }",
        spelling: "AliasUNIQUE",
    },
    ImplPlace {
        surroundings: "mod sideUNIQUE { use super::TYPE as OtherUNIQUE; IMPL }",
        spelling: "OtherUNIQUE",
    },
    ImplPlace { surroundings: "fn idleUNIQUE() { IMPL }", spelling: "TYPE" },
    ImplPlace {
        surroundings: "macro_rules! makeUNIQUE { ($t:ty) => { IMPL } } makeUNIQUE!(TYPE);",
        spelling: "$t",
    },
    ImplPlace {
        surroundings: "mod sideUNIQUE {
            pub struct SpareUNIQUE;
            macro_rules! eachUNIQUE { ($($t:ty),*) => { $(IMPL)* } }
            eachUNIQUE!(SpareUNIQUE, super::TYPE);
        }",
        spelling: "$t",
    },
    ImplPlace {
        surroundings: "mod sideUNIQUE {
            macro_rules! passUNIQUE { ($label:ident: $item:item) => { $item } }
            passUNIQUE!(label: IMPL);
        }",
        spelling: "super::TYPE",
    },
    ImplPlace {
        surroundings: "mod sideUNIQUE {
            macro_rules! peelUNIQUE {
                (never) => {};
                ([$($inner:tt)*]) => { peelUNIQUE!($($inner)*); };
                ($t:ident) => { IMPL };
            }
            peelUNIQUE!([[TYPE]]);
        }",
        spelling: "super::$t",
    },
];

struct GeneratedProgram {
    seed: u64,
    random: Rng,
    /// This is the program's part of each library.
    library_code: [String; 3],
    /// These statements go into `main`.
    statements: String,
    /// This has the index of the library of each module so far.
    library_of_module: Vec<usize>,
}

impl GeneratedProgram {
    fn new(seed: u64) -> Self {
        let mut program = GeneratedProgram {
            seed,
            random: Rng::with_seed(seed),
            library_code: Default::default(),
            statements: String::new(),
            library_of_module: Vec::new(),
        };
        for _ in 0..MODULES_PER_PROGRAM {
            program.add_module();
        }
        program
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    /// Joins about half of the `lines`.
    fn pick_some(&mut self, lines: &[String]) -> String {
        let mut text = String::new();
        for line in lines {
            if self.random.bool() {
                text += line;
                text += "\n";
            }
        }
        text
    }

    fn add_module(&mut self) {
        let library = self.random.usize(..LIBRARY_EDITIONS.len());
        let type_name = self.pick(&TYPE_NAMES);
        let module = self.module(library);
        let statements = self.statements_using_module(library);

        let number = self.library_of_module.len().to_string();
        let seed = self.seed.to_string();
        let fill_in = |template: &str| {
            template.replace("TYPE", type_name).replace("NUM", &number).replace("SEED", &seed)
        };
        self.library_code[library] += &fill_in(&module);
        self.statements += &fill_in(&statements);
        self.library_of_module.push(library);
    }

    fn module(&mut self, library: usize) -> String {
        let fixed_items = fixed_items();
        let random_items = self.random_items();
        let edition_body = self.pick(&EDITION_SENSITIVE_BODIES);
        let own_method = self.pick(&METHOD_NAMES);
        let generic_method = self.pick(&METHOD_NAMES);
        let earlier_report = self.call_of_earlier_module(library);
        format!(
            "pub mod mNUM_SEED {{
                {fixed_items}
                {random_items}
                pub fn edition_SEED() -> usize {{ {edition_body} }}
                pub fn report_SEED() -> String {{
                    let own = TYPE.{own_method}();
                    format!(\"{{LIMIT_SEED}} {{own}} {{}}\", {earlier_report})
                }}
                pub fn generic_SEED<T: WeighNUM_SEED>(value: T) -> usize {{ value.{generic_method}() }}
                #[macro_export] macro_rules! callNUM_SEED {{
                    (twice) => {{ 2 * $crate::mNUM_SEED::step_SEED() }};
                    (. $method:ident) => {{ $crate::mNUM_SEED::TYPE.$method() }};
                    ($function:ident) => {{ $crate::mNUM_SEED::$function() }};
                }}
            }}
            pub mod preludeNUM_SEED {{ pub use crate::mNUM_SEED::WeighNUM_SEED as _; }}\n"
        )
    }

    /// Returns a call into the latest module that code in `library` can reach, or a constant.
    fn call_of_earlier_module(&self, library: usize) -> String {
        for (number, &other_library) in self.library_of_module.iter().enumerate().rev() {
            if other_library == library {
                return format!("crate::m{number}_SEED::report_SEED()");
            }
            if other_library < library {
                return format!("{}::m{number}_SEED::report_SEED()", library_name(other_library));
            }
        }
        "0".to_owned()
    }

    /// Returns the `impl` of the module's trait, and some items that change what a name means.
    fn random_items(&mut self) -> String {
        let overridden = self.pick(&METHOD_NAMES);
        let overrides = self.pick(&[
            String::new(),
            "const BASE_SEED: usize = 50;".to_owned(),
            format!("fn {overridden}(&self) -> usize {{ 60 }}"),
        ]);
        let trait_impl = format!("impl crate::mNUM_SEED::WeighNUM_SEED for TYPE {{ {overrides} }}");

        let value = self.random.u8(100..);
        let method = self.pick(&METHOD_NAMES);
        let visibility = self.pick(&["pub", "pub", "pub(crate)"]);
        let shadowing_method =
            format!("impl TYPE {{ {visibility} fn {method}(&self) -> usize {{ {value} }} }}");
        let optional_items = [
            self.place_impl("impl Drop for TYPE { fn drop(&mut self) { println!(\"drop NUM\") } }"),
            self.place_impl(&shadowing_method),
            self.place_impl(
                "impl crate::mNUM_SEED::WeighNUM_SEED for &TYPE { const BASE_SEED: usize = 70; }",
            ),
            format!("pub const LIMIT_SEED: usize = {value};"),
            format!("pub fn step_SEED() -> usize {{ {value} }}"),
        ];
        format!("{}\n{}", self.place_impl(&trait_impl), self.pick_some(&optional_items))
    }

    /// Puts an `impl` into one of the [`IMPL_PLACES`], or sometimes leaves it as it is.
    fn place_impl(&mut self, implementation: &str) -> String {
        if self.random.u8(..4) == 0 {
            return implementation.to_owned();
        }
        let place = self.pick(&IMPL_PLACES);
        let unique = format!("{}_SEED", self.random.u32(..));
        let respelt = implementation.replace("TYPE", place.spelling);
        place.surroundings.replace("IMPL", &respelt).replace("UNIQUE", &unique)
    }

    /// The statements call `show` and not `println!`, as the pruner is most precise outside macros.
    fn statements_using_module(&mut self, library: usize) -> String {
        let library = library_name(library);
        let module = format!("{library}::mNUM_SEED");
        let import = self.pick(&[
            "mNUM_SEED::*",
            "mNUM_SEED::WeighNUM_SEED as _",
            "preludeNUM_SEED::*",
            "mNUM_SEED::Base_SEED",
        ]);
        let borrow = self.pick(&["", "&", "&&"]);
        let method = self.pick(&METHOD_NAMES);
        let argument = self.pick(&["twice", "step_SEED", "report_SEED", ".len_SEED", ".cost_SEED"]);
        self.pick_some(&[
            format!("show({{ use {library}::{import}; ({borrow}{module}::TYPE).{method}() }});"),
            format!("show({module}::report_SEED());"),
            format!("show({module}::edition_SEED());"),
            format!("show({module}::generic_SEED({module}::TYPE));"),
            format!("show({module}::Twin_SEED.own_SEED());"),
            format!("show({library}::callNUM_SEED!({argument}));"),
        ])
    }
}

/// Returns the items that every module has. The main type derefs to `Base`, and `Base`, `Twin` and
/// the trait all have the same methods.
fn fixed_items() -> String {
    let base_methods = methods("pub", "5");
    let decoy_methods = methods("pub", &format!("{DECOY:?}.len()"));
    let trait_methods = methods("", "Self::BASE_SEED");
    format!(
        "pub struct TYPE; pub struct Base_SEED; pub struct Twin_SEED; struct Guard_SEED;
        impl Drop for Guard_SEED {{ fn drop(&mut self) {{ println!(\"guard\") }} }}
        impl std::ops::Deref for TYPE {{
            type Target = Base_SEED;
            fn deref(&self) -> &Base_SEED {{ &Base_SEED }}
        }}
        impl Base_SEED {{ {base_methods} }}
        impl Twin_SEED {{ pub fn own_SEED(&self) -> usize {{ 6 }} {decoy_methods} }}
        pub trait WeighNUM_SEED {{ const BASE_SEED: usize = 1; {trait_methods} }}
        mod defaults_SEED {{ pub const LIMIT_SEED: usize = 3; pub fn step_SEED() -> usize {{ 4 }} }}
        pub use self::defaults_SEED::*;"
    )
}

/// Returns one method for each of the [`METHOD_NAMES`].
fn methods(visibility: &str, body: &str) -> String {
    let mut text = String::new();
    for name in METHOD_NAMES {
        text += &format!("{visibility} fn {name}(&self) -> usize {{ {body} }}");
    }
    text
}

fn library_name(library: usize) -> String {
    format!("on{}", LIBRARY_EDITIONS[library])
}

/// Writes the libraries, and a package named `program` that runs all the `programs`.
fn write_workspace(programs: &[GeneratedProgram], edition: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let mut dependencies = "[dependencies]\n".to_owned();
    for (library, library_edition) in LIBRARY_EDITIONS.iter().enumerate() {
        let name = library_name(library);
        let mut source = String::new();
        for program in programs {
            source += &program.library_code[library];
        }
        sandbox.package(&name, library_edition, &dependencies);
        sandbox.write(&format!("{name}/src/lib.rs"), source);
        dependencies += &format!("{name} = {{ path = \"../{name}\" }}\n");
    }

    let mut body = String::new();
    for program in programs {
        body += &format!("show(\"seed {}\");\n{}", program.seed, program.statements);
    }
    let show = "fn show(value: impl std::fmt::Display) { println!(\"{value}\") }";
    sandbox.package("program", edition, &dependencies);
    sandbox.write("program/src/main.rs", format!("{show}\nfn main() {{\n{body}}}"));
    sandbox
}

/// Puts the programs of these seeds into one bundle, and compares it with Cargo's build.
fn check_bundle(seeds: Range<u64>) {
    let programs: Vec<_> = seeds.clone().map(GeneratedProgram::new).collect();
    // The edition depends on the seed, so that a failing program can be run again alone.
    let bundle_number = seeds.start / PROGRAMS_PER_BUNDLE;
    let edition = if bundle_number.is_multiple_of(2) { "2021" } else { "2024" };
    let sandbox = write_workspace(&programs, edition);

    let expected = cargo_output(&sandbox, "program", "");
    let bundled = sandbox.pskit(&["bundle", "program"]).exits(0);
    assert!(!bundled.stderr.contains("warning"), "seeds {seeds:?}: {}", bundled.stderr);
    let printed = Quick::compile(&bundled.stdout, edition).run("").exits(0).stdout;
    for (printed_part, expected_part) in printed.split("seed ").zip(expected.split("seed ")) {
        assert_eq!(printed_part, expected_part, "the first line is the seed");
    }
    assert_eq!(printed, expected);
    // Only rustc can tell a decoy from the other methods of its name, so this shows that it was asked.
    assert!(!bundled.stdout.contains(DECOY), "seeds {seeds:?}: an unused method was kept");
}

/// Reads `PSKIT_SEEDS`, which is `END` or `START..END`.
fn seeds_from_environment() -> Option<Range<u64>> {
    let text = std::env::var("PSKIT_SEEDS").ok()?;
    let (start, end) = text.split_once("..").unwrap_or(("0", &text));
    Some(start.parse().unwrap()..end.parse().unwrap())
}

#[test]
fn a_bundle_of_a_few_programs_prints_what_cargos_build_does() {
    check_bundle(0..8);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn bundles_of_many_programs_print_what_cargos_builds_do() {
    let seeds = seeds_from_environment().unwrap_or(0..3 * PROGRAMS_PER_BUNDLE);
    let mut batches = Vec::new();
    for start in seeds.clone().step_by(PROGRAMS_PER_BUNDLE as usize) {
        batches.push(start..seeds.end.min(start + PROGRAMS_PER_BUNDLE));
    }
    in_parallel(&batches, |batch| check_bundle(batch.clone()));
}
