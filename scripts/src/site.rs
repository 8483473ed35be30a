//! One description of each online judge.
//!
//! Every fact is second-hand. The addresses come from links in saved pages, and from the source of
//! Competitive Companion and other tools. The comment on each judge names its other sources.

pub struct Site {
    pub name: &'static str,
    /// The judge's host names. Their subdomains count too, and submit pages are on the first.
    pub hosts: &'static [&'static str],
    pub routes: &'static [Route],
    pub platform: Platform,
    pub rust: RustVersion,
    /// The entries for Rust in the judge's list, oldest edition first. It is empty if unknown.
    pub languages: &'static [ListedLanguage],
    /// The crates that are in scope when the judge compiles, by their names in code.
    pub crates: &'static [&'static str],
    /// What the judge passes to rustc with `--cfg`.
    pub cfgs: &'static [&'static str],
    /// The size of the main thread's stack, if it is known.
    pub stack_bytes: Option<u64>,
    /// The largest source that the judge takes, in bytes.
    pub source_limit: usize,
    pub spacing: Spacing,
    /// Whether the lines of an input may end with CR LF.
    pub has_cr_lf_input: bool,
    /// Whether the rules forbid obfuscated code, which may include minified code.
    pub bans_obfuscation: bool,
    /// Whether a firewall rejects source that looks like HTML.
    pub has_firewall: bool,
}

/// One form of a problem's address. `{x}` stands for one segment of the path.
pub struct Route {
    pub page: &'static str,
    pub submit_page: &'static str,
    /// The name of the problem's package.
    pub name: &'static str,
}

/// The system that a judge compiles and runs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Platform {
    Linux,
    Windows,
}

impl Platform {
    /// Returns rustc's name for the platform.
    pub fn target(self) -> &'static str {
        match self {
            Platform::Linux => "x86_64-unknown-linux-gnu",
            Platform::Windows => "x86_64-pc-windows-msvc",
        }
    }
}

/// What is known of a judge's compiler. The number is 89 for Rust 1.89.
#[derive(Clone, Copy)]
pub enum RustVersion {
    Exactly(u32),
    AtLeast(u32),
    Unknown,
}

/// One entry in a judge's list of languages.
pub struct ListedLanguage {
    pub edition: &'static str,
    /// The text that the submit page shows.
    pub name: &'static str,
}

/// The white space that a judge accepts between the right tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spacing {
    /// Any white space is accepted.
    Any,
    /// A space may stand for a line break, and the reverse. A line may end with one more space.
    SpaceOrLineBreak,
    /// Only the white space at the end of a line may differ.
    Exact,
}

impl Site {
    /// Returns whether this is one of the [`KNOWN`] judges.
    pub fn is_known(&self) -> bool {
        !self.hosts.is_empty()
    }

    /// Returns the entry to pick for code on `edition`. If the judge lacks that edition, this is the
    /// next newer one that it has.
    pub fn language(&self, edition: &str) -> Option<&ListedLanguage> {
        let same_or_newer = self.languages.iter().find(|language| language.edition >= edition);
        same_or_newer.or(self.languages.last())
    }

    /// Returns the edition on which the judge compiles code that was written on `edition`.
    pub fn edition_for<'a>(&'a self, edition: &'a str) -> &'a str {
        self.language(edition).map_or(edition, |language| language.edition)
    }

    /// A workspace's own limit replaces the usual one, but never lifts a judge's lower one.
    pub fn source_limit_under(&self, workspace_limit: Option<usize>) -> usize {
        match workspace_limit {
            None => self.source_limit,
            Some(limit) if self.source_limit < USUAL_SOURCE_LIMIT => limit.min(self.source_limit),
            Some(limit) => limit,
        }
    }
}

const USUAL_SOURCE_LIMIT: usize = 512 << 10;

pub static KNOWN: [&Site; 5] = [&BAEKJOON, &CODEFORCES, &ATCODER, &JUNGOL, &DOJ];

/// The editions and the compiler's command are from copies of the language page, and the source
/// limit is from a feature request of 2016. The white space is from a solver's notes, and from accepted
/// solutions that rely on it. The firewall is from BaekjoonHub's source.
pub static BAEKJOON: Site = Site {
    name: "Baekjoon",
    hosts: &["acmicpc.net", "boj.kr"],
    routes: &[
        Route { page: "problem/{n}", submit_page: "submit/{n}", name: "boj-{n}" },
        Route { page: "submit/{n}", submit_page: "submit/{n}", name: "boj-{n}" },
        Route { page: "{n}", submit_page: "submit/{n}", name: "boj-{n}" },
        Route {
            page: "contest/problem/{c}/{p}",
            submit_page: "contest/submit/{c}/{p}",
            name: "boj-contest-{c}-{p}",
        },
    ],
    // It offers edition 2024, which came with this version. The older editions may use an older one.
    rust: RustVersion::AtLeast(85),
    languages: &[
        ListedLanguage { edition: "2015", name: "Rust 2015" },
        ListedLanguage { edition: "2018", name: "Rust 2018" },
        ListedLanguage { edition: "2021", name: "Rust 2021" },
        ListedLanguage { edition: "2024", name: "Rust 2024" },
    ],
    spacing: Spacing::SpaceOrLineBreak,
    has_firewall: true,
    ..UNKNOWN
};

/// The `cfg`, the stack and the system are from solvers' copies of the command, which has an option of
/// Microsoft's linker. CR LF is from Polygon's issue tracker, and the white space is that of testlib's
/// usual checker. The source limit is often quoted. The submit page of an EDU course is an inference.
static CODEFORCES: Site = Site {
    name: "Codeforces",
    hosts: &["codeforces.com", "codeforces.net", "codeforces.ml", "codeforc.es"],
    routes: &[
        codeforces("contest/{c}/problem/{p}", "contest/{c}/submit?submittedProblemIndex={p}"),
        codeforces("problemset/problem/{c}/{p}", "contest/{c}/submit?submittedProblemIndex={p}"),
        codeforces("gym/{c}/problem/{p}", "gym/{c}/submit?submittedProblemIndex={p}"),
        codeforces(
            "group/{g}/contest/{c}/problem/{p}",
            "group/{g}/contest/{c}/submit?submittedProblemIndex={p}",
        ),
        codeforces("problemset/gymProblem/{c}/{p}", "gym/{c}/submit?submittedProblemIndex={p}"),
        codeforces(
            "edu/course/{e}/lesson/{l}/{s}/practice/contest/{c}/problem/{p}",
            "edu/course/{e}/lesson/{l}/{s}/practice/contest/{c}/submit?submittedProblemIndex={p}",
        ),
        Route {
            page: "problemsets/acmsguru/problem/{c}/{p}",
            submit_page: "problemsets/acmsguru/submit/{c}/{p}",
            name: "cf-acmsguru-{p}",
        },
    ],
    platform: Platform::Windows,
    rust: RustVersion::Exactly(89),
    languages: &[
        ListedLanguage { edition: "2021", name: "Rust 1.89.0 (2021)" },
        ListedLanguage { edition: "2024", name: "Rust 1.89.0 (2024)" },
    ],
    cfgs: &["ONLINE_JUDGE"],
    stack_bytes: Some(256 << 20),
    source_limit: 64 << 10,
    spacing: Spacing::Any,
    has_cr_lf_input: true,
    bans_obfuscation: true,
    ..UNKNOWN
};

const fn codeforces(page: &'static str, submit_page: &'static str) -> Route {
    Route { page, submit_page, name: "cf-{c}{p}" }
}

/// The compiler, the crates and the `cfg` are from solvers' copies of the language update of 2025. The
/// stack is from a report of 2021, and the white space is from cargo-compete's issue tracker.
static ATCODER: Site = Site {
    name: "AtCoder",
    hosts: &["atcoder.jp"],
    routes: &[Route {
        page: "contests/{c}/tasks/{p}",
        submit_page: "contests/{c}/submit?taskScreenName={p}",
        name: "at-{p}",
    }],
    rust: RustVersion::Exactly(89),
    languages: &[ListedLanguage { edition: "2024", name: "Rust (rustc 1.89.0)" }],
    crates: ATCODER_CRATES,
    cfgs: &["atcoder"],
    stack_bytes: Some(1 << 30),
    spacing: Spacing::Any,
    ..UNKNOWN
};

#[rustfmt::skip]
const ATCODER_CRATES: &[&str] = &[
    "ac_library", "alga", "amplify", "amplify_derive", "amplify_num", "argio", "ascii", "az",
    "bitset_fixed", "bitvec", "bstr", "btreemultimap", "counter", "easy_ext", "either",
    "fixedbitset", "getrandom", "glidesort", "hashbag", "im_rc", "indexing", "indexmap",
    "itertools", "itertools_num", "lazy_static", "libm", "maplit", "memoise", "multimap",
    "multiversion", "nalgebra", "ndarray", "num", "num_bigint", "num_complex", "num_derive",
    "num_integer", "num_iter", "num_rational", "num_traits", "omniswap", "once_cell",
    "ordered_float", "pathfinding", "permutohedron", "petgraph", "primal", "proconio", "rand",
    "rand_chacha", "rand_core", "rand_distr", "rand_hc", "rand_pcg", "rand_xorshift",
    "rand_xoshiro", "recur_fn", "regex", "rpds", "rustc_hash", "smallvec", "static_assertions",
    "statrs", "superslice", "tap", "text_io", "thiserror", "varisat",
];

static JUNGOL: Site = Site {
    name: "Jungol",
    hosts: &["jungol.co.kr"],
    routes: &[
        Route { page: "problem/{n}", submit_page: "problem/{n}", name: "jungol-{n}" },
        Route {
            page: "contest/{c}/problem/{p}",
            submit_page: "contest/{c}/problem/{p}",
            name: "jungol-contest-{c}-{p}",
        },
    ],
    ..UNKNOWN
};

static DOJ: Site = Site {
    name: "DOJ",
    hosts: &["doj.kr"],
    routes: &[Route {
        page: "{language}/problems/{n}",
        submit_page: "ko/problems/{n}",
        name: "doj-{n}",
    }],
    ..UNKNOWN
};

pub static OTHER: Site = UNKNOWN;

/// What is assumed of a judge where nothing else is known.
const UNKNOWN: Site = Site {
    name: "the judge",
    hosts: &[],
    routes: &[],
    platform: Platform::Linux,
    rust: RustVersion::Unknown,
    languages: &[],
    crates: &[],
    cfgs: &[],
    stack_bytes: None,
    source_limit: USUAL_SOURCE_LIMIT,
    spacing: Spacing::Exact,
    has_cr_lf_input: false,
    bans_obfuscation: false,
    has_firewall: false,
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edition_that_a_judge_lacks_becomes_the_next_one_that_it_has() {
        assert_eq!(BAEKJOON.edition_for("2018"), "2018");
        assert_eq!(CODEFORCES.edition_for("2018"), "2021");
        assert_eq!(CODEFORCES.edition_for("2024"), "2024");
        assert_eq!(ATCODER.edition_for("2021"), "2024");
        assert_eq!(OTHER.edition_for("2015"), "2015");
    }

    #[test]
    fn a_workspace_cannot_lift_a_low_source_limit() {
        assert_eq!(BAEKJOON.source_limit_under(Some(1 << 20)), 1 << 20);
        assert_eq!(CODEFORCES.source_limit_under(Some(1 << 20)), 64 << 10);
        assert_eq!(CODEFORCES.source_limit_under(Some(1000)), 1000);
    }
}
