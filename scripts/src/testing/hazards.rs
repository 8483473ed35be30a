//! Warns of what passes here, and may still fail on the judge.

use super::tester::{Tested, TestedCase};
use crate::builder::Builder;
use crate::bundle::Bundle;
use crate::judge::protocol::{Launch, Probe, Run};
use crate::judge::{INPUT, Verdict};
use crate::report::{self, backtrace, streams};
use crate::site::Site;
use crate::terminal::Step;
use crate::toolchain::compile::Variant;
use anyhow::Result;

/// Linux gives the main thread this much stack, so this is assumed where a judge's size is unknown.
const USUAL_STACK: u64 = 8 << 20;

pub fn warn(builder: &Builder, site: &Site, tested: &mut Tested) -> Result<()> {
    let _step = Step::start("checking overflows, the stack and reserved memory");
    warn_about_stderr(tested);
    warn_about_overflow(builder, tested)?;
    warn_about_stack(builder, site, tested)?;
    // macOS enforces no limit on reserved memory.
    if !cfg!(target_os = "macos") {
        warn_about_reserved_memory(tested)?;
    }
    warn_about_firewall(&tested.built.solution.bundle, site);
    Ok(())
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

fn warn_about_stack(builder: &Builder, site: &Site, tested: &mut Tested) -> Result<()> {
    let stack = site.stack_bytes.unwrap_or(USUAL_STACK);
    // The used part of a stack is resident, so a case with little memory cannot have a deep stack.
    let may_be_deep = |run: &Run| run.succeeded() && run.peak_memory > stack;
    if !tested.cases.iter().any(|case| may_be_deep(&case.run)) {
        return Ok(());
    }
    let program = builder.variant(&tested.built.solution, Variant::Stack(stack))?;
    let mut launch = Launch::new(&program, tested.built.limits);
    launch.probe = Some(Probe::Stack(stack));
    if let Some(CaseCrash { case_name, .. }) = first_crash(tested, &launch, may_be_deep, |_| true)?
    {
        report::warn(&format!(
            "case {case_name} needs more than {} MB of the main thread's stack, which the judge may not give; \
             move the work to a thread with a larger one: `std::thread::Builder::new().stack_size(..)`",
            stack >> 20
        ));
    }
    Ok(())
}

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

fn warn_about_firewall(bundle: &Bundle, site: &Site) {
    for (line, number) in bundle.text().lines().zip(1..) {
        let lowercase = line.to_ascii_lowercase();
        for pattern in site.blocked_text {
            let Some(start) = lowercase.find(pattern) else { continue };
            let column = line[..start].chars().count() as u32 + 1;
            let origin = match bundle.locate(number, column) {
                Some(location) => format!(" ({}:{})", location.file, location.line),
                None => String::new(),
            };
            report::warn(&format!(
                "line {number} of the bundle{origin} holds `{}`, \
                 which the judge's firewall is reported to reject",
                &line[start..start + pattern.len()]
            ));
        }
    }
}
