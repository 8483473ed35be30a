//! Warns of what passes here, and may still fail on the judge.

use super::tester::{Tested, TestedCase};
use crate::builder::Builder;
use crate::bundle::Bundle;
use crate::judge::protocol::{Launch, Probe, Run};
use crate::judge::{INPUT, Verdict};
use crate::report::{self, streams};
use crate::site::Site;
use crate::terminal::Step;
use crate::toolchain::compile::Variant;
use anyhow::Result;

/// Linux gives the main thread this much stack, unless a judge asks for more.
const USUAL_STACK: u64 = 8 << 20;

pub fn warn(builder: &Builder, site: &Site, tested: &mut Tested) -> Result<()> {
    let _step = Step::start("checking the stack and reserved memory");
    warn_about_stderr(tested);
    warn_about_stack(builder, tested)?;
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

fn warn_about_stack(builder: &Builder, tested: &mut Tested) -> Result<()> {
    let stack = USUAL_STACK;
    // The used part of a stack is resident, so a case with little memory cannot have a deep stack.
    let may_be_deep = |run: &Run| run.succeeded() && run.peak_memory > stack;
    if !tested.cases.iter().any(|case| may_be_deep(&case.run)) {
        return Ok(());
    }
    let program = builder.variant(&tested.built.solution, Variant::Stack(stack))?;
    let mut launch = Launch::new(&program, tested.built.limits);
    launch.probe = Some(Probe::Stack(stack));
    if let Some(name) = first_to_crash(tested, &launch, may_be_deep)? {
        report::warn(&format!(
            "case {name} needs more than {} MB of the main thread's stack, which the judge may not give; \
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
    if let Some(name) = first_to_crash(tested, &launch, Run::succeeded)? {
        report::warn(&format!(
            "case {name} reserves more than the limit of {} MB, and the judge may count even memory \
             that is never touched; reserve less in vectors, arrays and threads",
            limit >> 20
        ));
    }
    Ok(())
}

/// Runs the cases whose first run `is_suspect` again with `launch`, and names the first that crashes.
fn first_to_crash(
    tested: &mut Tested,
    launch: &Launch,
    is_suspect: impl Fn(&Run) -> bool,
) -> Result<Option<String>> {
    for case in tested.cases.iter().filter(|case| is_suspect(&case.run)) {
        tested.runner.write(INPUT, case.files.read()?.input.as_bytes())?;
        let judged = tested.built.judge(&mut tested.runner, launch, None)?;
        if judged.verdict == Verdict::RuntimeError {
            return Ok(Some(case.files.name.clone()));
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
