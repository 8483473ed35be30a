//! What passes here, and may yet fail on the judge.

use crate::builder::Builder;
use crate::bundle::Bundle;
use crate::judge::protocol::{Launch, Probe, Run};
use crate::judge::{INPUT, Verdict};
use crate::report::{self, streams};
use crate::terminal::Step;
use crate::testing::tester::{Tested, TestedCase};
use crate::toolchain::compile::Variant;
use anyhow::Result;

/// What Linux gives the main thread, unless a judge asks for more.
const USUAL_STACK: u64 = 8 << 20;

pub fn warn_about_cases(builder: &Builder, tested: &mut Tested) -> Result<()> {
    let _step = Step::start("checking the stack and reserved memory");
    let limits = tested.contestant.limits;
    let is_noisy = |case: &&TestedCase| case.run.succeeded() && !case.run.stderr.is_empty();
    if let Some(TestedCase { files, run, .. }) = tested.cases.iter().find(is_noisy) {
        let tail = streams::stderr_tail(&run.stderr, &tested.contestant.solution.bundle);
        report::warn(&format!(
            "case {} wrote to standard error, which takes time on the judge too; remove each `dbg!` and `eprintln!`\n  {:.100}",
            files.name,
            tail.lines().next_back().unwrap_or_default()
        ));
    }

    // A stack is resident as far as it was used.
    let may_be_deep = |run: &Run| run.peak_memory > USUAL_STACK;
    if tested.cases.iter().any(|case| case.run.succeeded() && may_be_deep(&case.run)) {
        let program = builder.variant(&tested.contestant.solution, Variant::Stack(USUAL_STACK))?;
        let launch =
            Launch { probe: Some(Probe::Stack(USUAL_STACK)), ..Launch::new(&program, limits) };
        if let Some(name) = first_to_crash(tested, &launch, may_be_deep)? {
            report::warn(&format!(
                "case {name} needs more than {} MB of the main thread's stack, which the judge may not give; \
                 move the work to a thread with a larger one: `std::thread::Builder::new().stack_size(..)`",
                USUAL_STACK >> 20
            ));
        }
    }

    // macOS enforces no limit on what is reserved.
    if !cfg!(target_os = "macos") {
        let probe = Some(Probe::Reserve(limits.memory));
        let launch = Launch { probe, ..tested.contestant.launch() };
        if let Some(name) = first_to_crash(tested, &launch, |_| true)? {
            report::warn(&format!(
                "case {name} reserves more than the limit of {} MB, and the judge may count even memory \
                 that is never touched; reserve less in vectors, arrays and threads",
                limits.memory >> 20
            ));
        }
    }
    Ok(())
}

/// The name of the first suspect that ran to its end before, and does not under `launch`.
fn first_to_crash<'a>(
    Tested { contestant, runner, cases }: &'a mut Tested,
    launch: &Launch,
    is_suspect: impl Fn(&Run) -> bool,
) -> Result<Option<&'a str>> {
    for case in cases.iter().filter(|case| case.run.succeeded() && is_suspect(&case.run)) {
        runner.write(INPUT, case.files.read()?.input.as_bytes())?;
        if contestant.judge(runner, launch, None)?.verdict == Verdict::RuntimeError {
            return Ok(Some(&case.files.name));
        }
    }
    Ok(None)
}

pub fn warn_about_firewall(bundle: &Bundle, blocked_text: &[&str]) {
    for (line, number) in bundle.text().lines().zip(1..) {
        let lowered = line.to_ascii_lowercase();
        for pattern in blocked_text {
            let Some(at) = lowered.find(pattern) else { continue };
            let source = bundle.locate(number, line[..at].chars().count() as u32 + 1);
            let source =
                source.map_or(String::new(), |found| format!(" ({}:{})", found.file, found.line));
            let found = &line[at..at + pattern.len()];
            report::warn(&format!(
                "line {number} of the bundle{source} holds `{found}`, which the judge's firewall is reported to reject"
            ));
        }
    }
}
