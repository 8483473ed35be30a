//! Runs the cases again under the judge's conditions, where those differ from the ones here.
//!
//! What is known to fail on the judge is a fault, and stops `submit`. What only may fail is a warning.

use super::firewall;
use super::tester::{Tested, TestedCase};
use crate::builder::Builder;
use crate::bundle::Bundle;
use crate::judge::protocol::{Launch, Probe, Run};
use crate::judge::{INPUT, Verdict};
use crate::problem::Problem;
use crate::report::{self, backtrace, streams, verdicts};
use crate::site::Site;
use crate::terminal::Step;
use crate::toolchain::compile::Variant;
use anyhow::Result;

/// Linux gives the main thread this much stack, so this is assumed where a judge's size is unknown.
const USUAL_STACK: u64 = 8 << 20;

/// This file in the runner's folder holds a case's input with CR LF at the end of each line.
const CR_LF_INPUT: &str = "cr-lf-input";

/// Prints the warnings, and returns a sentence for each fault.
pub fn check(builder: &Builder, problem: &Problem, tested: &mut Tested) -> Result<Vec<String>> {
    let _step = Step::start("checking overflows, the stack and reserved memory");
    let site = problem.site();
    let mut faults = Vec::new();
    warn_about_stderr(tested);
    warn_about_overflow(builder, tested)?;
    if let Some(message) = stack_overflow(builder, site, tested)? {
        if site.stack_bytes.is_some() {
            faults.push(message);
        } else {
            report::warn(&message);
        }
    }
    // macOS enforces no limit on reserved memory.
    if !cfg!(target_os = "macos") {
        warn_about_reserved_memory(tested)?;
    }
    if site.has_firewall {
        warn_about_firewall(&tested.built.solution.bundle);
    }
    // An interactive solution reads the interactor's lines, and not the case's.
    if site.has_cr_lf_input && problem.settings.judging.interactor().is_none() {
        faults.extend(failure_with_cr_lf(site, tested)?);
    }
    Ok(faults)
}

/// Shows the first case that passes only while its lines end with LF.
fn failure_with_cr_lf(site: &Site, tested: &mut Tested) -> Result<Option<String>> {
    let Tested { built, runner, cases, .. } = tested;
    // The first run has judged the time, and a second one near the limit would only add noise.
    let launch = Launch { limits: built.limits.for_helpers(), ..built.launch() };
    for TestedCase { files, .. } in cases.iter().filter(|case| !case.verdict.is_failure()) {
        let case = files.read()?;
        runner.write(INPUT, case.input.as_bytes())?;
        runner.write(CR_LF_INPUT, case.input.replace('\n', "\r\n").as_bytes())?;
        let judged =
            built.judge_with_stdin(runner, &launch, CR_LF_INPUT, case.answer.as_deref())?;
        if judged.verdict.is_failure() {
            report::print(&verdicts::case_line(&format!("{} with CR LF", files.name), &judged));
            report::print(&verdicts::explanation(&judged, &built.solution.bundle));
            return Ok(Some(format!(
                "case {} fails when its lines end with CR LF, as on {}; \
                 read with `input!`, or call `trim_end()` on each line",
                files.name, site.name
            )));
        }
    }
    Ok(None)
}

fn warn_about_stderr(tested: &Tested) {
    let is_noisy = |case: &&TestedCase| case.run.succeeded() && !case.run.stderr.is_empty();
    let Some(case) = tested.cases.iter().find(is_noisy) else { return };
    let tail = streams::stderr_tail(&case.run.stderr, &tested.built.solution.bundle);
    report::warn(&format!(
        "case {} wrote to standard error, which takes time on the judge too; \
         remove each `dbg!` and `eprintln!`\n  {:.100}",
        case.files.name,
        tail.lines().next_back().unwrap_or_default()
    ));
}

fn warn_about_overflow(builder: &Builder, tested: &mut Tested) -> Result<()> {
    if !tested.cases.iter().any(|case| case.run.succeeded()) {
        return Ok(());
    }
    let program = builder.variant(&tested.built.solution, Variant::OverflowChecks)?;
    let launch = Launch::new(&program, tested.built.limits.for_helpers());
    let overflowed = |run: &Run| run.panicked() && run.stderr.contains("with overflow");
    let Some(crash) = first_crash(tested, &launch, Run::succeeded, overflowed)? else {
        return Ok(());
    };
    let bundle = &tested.built.solution.bundle;
    let place = match backtrace::own_panic_location(&crash.run.stderr, bundle) {
        Some(location) => format!("at {location}"),
        None => "in library code (`test --checked --verbose` names your line)".to_owned(),
    };
    report::warn(&format!(
        "case {} overflows an integer {place}, and the judge's build goes on with a wrong number; \
         use a wider type, or `wrapping_mul` and the like if you want it to wrap",
        crash.case_name
    ));
    Ok(())
}

fn stack_overflow(builder: &Builder, site: &Site, tested: &mut Tested) -> Result<Option<String>> {
    let stack = site.stack_bytes.unwrap_or(USUAL_STACK);
    // The used part of a stack is resident, so a case with little memory cannot have a deep stack.
    let may_be_deep = |run: &Run| run.succeeded() && run.peak_memory > stack;
    if !tested.cases.iter().any(|case| may_be_deep(&case.run)) {
        return Ok(None);
    }
    let program = builder.variant(&tested.built.solution, Variant::Stack(stack))?;
    let mut launch = Launch::new(&program, tested.built.limits);
    launch.probe = Some(Probe::Stack(stack));
    let Some(crash) = first_crash(tested, &launch, may_be_deep, |_| true)? else {
        return Ok(None);
    };
    let gives = if site.stack_bytes.is_some() { "does not give" } else { "may not give" };
    Ok(Some(format!(
        "case {} needs more than {} MB of the main thread's stack, which the judge {gives}; \
         move the work to a thread with a larger one: `std::thread::Builder::new().stack_size(..)`",
        crash.case_name,
        stack >> 20
    )))
}

/// Baekjoon seems to count reserved memory, because trivial Rust programs always score 13,156 KB there.
fn warn_about_reserved_memory(tested: &mut Tested) -> Result<()> {
    let limit = tested.built.limits.memory;
    let mut launch = tested.built.launch();
    launch.probe = Some(Probe::Reserve(limit));
    if let Some(CaseCrash { case_name, .. }) =
        first_crash(tested, &launch, Run::succeeded, |_| true)?
    {
        report::warn(&format!(
            "case {case_name} reserves more than the limit of {} MB, and the judge may count even memory \
             that is never touched; reserve less in vectors, arrays and threads",
            limit >> 20
        ));
    }
    Ok(())
}

struct CaseCrash {
    case_name: String,
    run: Run,
}

/// Takes the cases whose first run `is_suspect`, and runs them again with `launch`. It returns the
/// first crash that `counts`.
fn first_crash(
    tested: &mut Tested,
    launch: &Launch,
    is_suspect: impl Fn(&Run) -> bool,
    counts: impl Fn(&Run) -> bool,
) -> Result<Option<CaseCrash>> {
    for case in tested.cases.iter().filter(|case| is_suspect(&case.run)) {
        tested.runner.write(INPUT, case.files.read()?.input.as_bytes())?;
        let judged = tested.built.judge(&mut tested.runner, launch, None)?;
        if judged.verdict == Verdict::RuntimeError && counts(&judged.run) {
            return Ok(Some(CaseCrash { case_name: case.files.name.clone(), run: judged.run }));
        }
    }
    Ok(None)
}

fn warn_about_firewall(bundle: &Bundle) {
    let text = bundle.text();
    for place in firewall::blocked_text(text) {
        let before = &text[..place.start];
        let line = before.matches('\n').count() as u32 + 1;
        let column = before.chars().rev().take_while(|&letter| letter != '\n').count() as u32 + 1;
        let origin = match bundle.locate(line, column) {
            Some(location) => format!(" ({}:{})", location.file, location.line),
            None => String::new(),
        };
        report::warn(&format!(
            "line {line} of the bundle{origin} holds `{}`, which the judge's firewall is reported \
             to reject; if you get an error 403, use another name or other words there",
            text[place].replace('\n', " ")
        ));
    }
}
