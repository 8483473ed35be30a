//! Disguises a bundle, so that this machine's rustc rejects it where the judge's system would.
//!
//! A real check for Windows needs that system's standard library, which few users have installed.
//! So the *probe* gives a capital letter to each name that belongs to this machine's system:
//!
//! | In the bundle | In the probe for Windows | Effect |
//! |---|---|---|
//! | `#[cfg(unix)]`, `#[cfg(windows)]` | `#[cfg(Unix)]`, `#[cfg(Windows)]` | Only `Windows` is set |
//! | `std::os::unix` | `std::os::Unix` | The module does not exist |
//! | `extern "C" { fn mmap(..); }` | `extern "C" { fn Mmap(..); }` | A call of `mmap` fails |
//!
//! Every token keeps its position, so an error in the probe is at the same place in the bundle.

use super::syntax::lex::lex;
use super::syntax::print::{Style, to_text};
use super::syntax::{Token, ends_with, intern, items};
use crate::site::Platform;

/// The values of these `cfg` options tell the systems apart.
const SYSTEM_OPTIONS: &[&str] = &["unix", "windows", "target_family", "target_os", "target_env"];

/// Fast solutions declare these C functions, and Windows has none of them.
#[rustfmt::skip]
const UNIX_FUNCTIONS: &[&str] = &[
    "mmap", "munmap", "mprotect", "madvise", "sbrk", "getrlimit", "setrlimit", "getchar_unlocked",
    "putchar_unlocked", "fread_unlocked", "fwrite_unlocked",
];

/// This lists what one system has and lacks.
struct SystemNames {
    /// These set the disguised [`SYSTEM_OPTIONS`].
    cfg_flags: &'static [&'static str],
    /// These are modules of `std::os`.
    own_modules: &'static [&'static str],
    missing_modules: &'static [&'static str],
    missing_functions: &'static [&'static str],
}

const WINDOWS: SystemNames = SystemNames {
    cfg_flags: &[
        "--cfg=Windows",
        "--cfg=Target_family=\"windows\"",
        "--cfg=Target_os=\"windows\"",
        "--cfg=Target_env=\"msvc\"",
    ],
    own_modules: &["windows"],
    missing_modules: &["unix", "fd", "linux", "macos"],
    missing_functions: UNIX_FUNCTIONS,
};

const LINUX: SystemNames = SystemNames {
    cfg_flags: &[
        "--cfg=Unix",
        "--cfg=Target_family=\"unix\"",
        "--cfg=Target_os=\"linux\"",
        "--cfg=Target_env=\"gnu\"",
    ],
    own_modules: &["unix", "fd", "linux"],
    missing_modules: &["windows"],
    missing_functions: &[],
};

pub struct PlatformProbe {
    pub text: String,
    /// rustc needs these flags for the probe.
    pub cfg_flags: &'static [&'static str],
}

impl PlatformProbe {
    /// Returns `None` if there is nothing to check. That is so if the bundle names no system. It is
    /// also so if the bundle uses the judge's part of `std::os`, which does not exist here.
    pub fn of(bundle_text: &str, judge: Platform) -> Option<Self> {
        let names = match judge {
            Platform::Windows => &WINDOWS,
            Platform::Linux => &LINUX,
        };
        // This runs after every edit, and searching the text is much quicker than lexing it.
        let mut telling_words =
            SYSTEM_OPTIONS.iter().chain(names.missing_functions).chain(&["os::"]);
        if !telling_words.any(|word| bundle_text.contains(word)) {
            return None;
        }
        let mut tokens = lex(bundle_text, None).ok()?.inner;
        let mut disguise = Disguise { names, has_changed: false, uses_judges_modules: false };
        disguise.apply(&mut tokens, NameRole::Ordinary);
        if !disguise.has_changed || disguise.uses_judges_modules {
            return None;
        }
        Some(PlatformProbe { text: to_text(&tokens, Style::Verbatim), cfg_flags: names.cfg_flags })
    }
}

/// This says what a name means at its place.
#[derive(Clone, Copy)]
enum NameRole {
    Ordinary,
    CfgOption,
    /// It follows `os::`, or stands in `os::{..}`.
    OsModule,
    /// It is the name of a function without a body.
    DeclaredFunction,
}

struct Disguise {
    names: &'static SystemNames,
    has_changed: bool,
    uses_judges_modules: bool,
}

impl Disguise {
    /// `role_in_list` is the role that the brackets around `tokens` give to a name.
    fn apply(&mut self, tokens: &mut [Token], role_in_list: NameRole) {
        for index in 0..tokens.len() {
            let (before, rest) = tokens.split_at_mut(index);
            let role = role_at(before, rest).unwrap_or(role_in_list);
            let token = &mut rest[0];
            let disguised_names = match role {
                NameRole::Ordinary => &[],
                NameRole::CfgOption => SYSTEM_OPTIONS,
                NameRole::OsModule => self.names.missing_modules,
                NameRole::DeclaredFunction => self.names.missing_functions,
            };
            if token.is_any(disguised_names) {
                let (initial, others) = token.text.split_at(1);
                token.text = intern(&(initial.to_uppercase() + others));
                self.has_changed = true;
            } else if matches!(role, NameRole::OsModule) && token.is_any(self.names.own_modules) {
                self.uses_judges_modules = true;
            }
            self.apply(&mut token.inner, role);
        }
    }
}

/// Returns the role that the tokens `before` give to the first token of `rest`, if they give one.
fn role_at(before: &[Token], rest: &[Token]) -> Option<NameRole> {
    let follows_cfg = ends_with(before, &["cfg"]) || ends_with(before, &["cfg_attr"]);
    if follows_cfg && rest[0].is_parenthesized() {
        Some(NameRole::CfgOption)
    } else if ends_with(before, &["os", "::"]) {
        Some(NameRole::OsModule)
    } else if ends_with(before, &["fn"]) && rest[0].is_ident() && items::body(rest).is_none() {
        Some(NameRole::DeclaredFunction)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn probe_text(source: &str, judge: Platform) -> Option<String> {
        Some(PlatformProbe::of(source, judge)?.text)
    }

    #[test]
    fn the_names_of_the_other_system_are_disguised_in_place() {
        let source = "use std::{os::{fd::A, raw}, io};\n#[cfg(not(unix))] extern { fn mmap(); }";
        let probe = "use std::{os::{Fd::A, raw}, io};\n#[cfg(not(Unix))] extern { fn Mmap(); }";
        assert_eq!(probe_text(source, Platform::Windows).unwrap(), probe);
        let probe = probe_text("use std::os::windows::io;", Platform::Linux);
        assert_eq!(probe.unwrap(), "use std::os::Windows::io;");
    }

    #[test]
    fn the_same_words_in_ordinary_code_need_no_probe() {
        let source = "fn mmap(unix: &[u8], fd: std::os::raw::c_int) { unix.windows(2); }";
        assert_eq!(probe_text(source, Platform::Windows), None);
    }

    #[test]
    fn code_for_the_judges_system_cannot_be_probed() {
        let source = "#[cfg(windows)] use std::os::windows::io::FromRawHandle;";
        assert_eq!(probe_text(source, Platform::Windows), None);
    }
}
