//! Measures how a slow solution's time grows with the size of its input.

use super::sources::{LargeInput, Sources};
use crate::judge::Limits;
use crate::stress::trial::TrialRunner;
use crate::terminal::Step;
use anyhow::Result;
use std::time::Duration;

/// The smallest input has every size halved this many times.
const MOST_HALVINGS: u32 = 12;
/// A shorter time is mostly noise.
const MEASURABLE: Duration = Duration::from_millis(15);
/// The sizes stop growing at this time, so that the user does not wait long.
const LONG_ENOUGH: Duration = Duration::from_millis(250);
/// Even a cubic solution's last run ends within this time.
const LONGEST_RUN: Duration = Duration::from_secs(3);

struct Measurement {
    halvings: u32,
    time: Duration,
}

/// Returns one sentence, or `None` if the input has no smaller sizes that can be timed.
pub fn describe(
    sources: &Sources,
    input: &LargeInput,
    limits: Limits,
    runner: &mut TrialRunner,
) -> Result<Option<String>> {
    let _step = Step::start("measuring how the time grows");
    let mut measurements = Vec::new();
    for halvings in (1..=MOST_HALVINGS).rev() {
        let Some(text) = sources.halved(input, halvings, runner)? else { continue };
        let run = runner.run_solution(&text, Limits { time: LONGEST_RUN, ..limits })?;
        if run.exceeded.is_some() {
            break;
        }
        if run.succeeded() {
            measurements.push(Measurement { halvings, time: run.cpu });
        }
        if run.cpu > LONG_ENOUGH {
            break;
        }
    }
    let [.., smaller, larger] = &measurements[..] else { return Ok(None) };
    Ok(sentence(smaller, larger, limits.time))
}

fn sentence(smaller: &Measurement, larger: &Measurement, limit: Duration) -> Option<String> {
    if smaller.halvings != larger.halvings + 1 || smaller.time < MEASURABLE {
        return None;
    }
    let ratio = larger.time.as_secs_f64() / smaller.time.as_secs_f64();
    // The nearest whole power predicts better than the ratio, whose noise would be multiplied.
    let power = ratio.log2().round();
    let seconds = larger.time.as_secs_f64() * 2_f64.powf(power).powf(larger.halvings.into());
    let growth = match power as i32 {
        ..=0 => return None,
        1 => "about linear",
        2 => "about quadratic",
        3 => "about cubic",
        _ => "worse than cubic",
    };
    let mut sentence = format!("twice the size takes {ratio:.1} times as long, so it is {growth}");
    // If the prediction is within the limit, something else makes the largest input slow.
    if power <= 3.0 && seconds > limit.as_secs_f64() {
        sentence += &format!(", and the largest input would take {}", rough_time(seconds));
    }
    Some(sentence)
}

fn rough_time(seconds: f64) -> String {
    if seconds < 10.0 {
        format!("{seconds:.1} s")
    } else if seconds < 600.0 {
        format!("{seconds:.0} s")
    } else if seconds < 36_000.0 {
        format!("{:.0} minutes", seconds / 60.0)
    } else {
        format!("{:.0} hours", seconds / 3600.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sentence_for(smaller_ms: u64, larger_ms: u64, halvings: u32) -> Option<String> {
        let smaller =
            Measurement { halvings: halvings + 1, time: Duration::from_millis(smaller_ms) };
        let larger = Measurement { halvings, time: Duration::from_millis(larger_ms) };
        sentence(&smaller, &larger, Duration::from_secs(1))
    }

    #[test]
    fn the_growth_is_named_and_carried_on_to_the_largest_size() {
        assert_eq!(
            sentence_for(190, 780, 3).unwrap(),
            "twice the size takes 4.1 times as long, so it is about quadratic, \
             and the largest input would take 50 s"
        );
        assert!(
            sentence_for(50, 400, 5)
                .unwrap()
                .ends_with("cubic, and the largest input would take 218 minutes")
        );
        assert!(sentence_for(20, 2000, 1).unwrap().ends_with("worse than cubic"));
        assert!(sentence_for(100, 210, 1).unwrap().ends_with("about linear"));
    }

    #[test]
    fn noise_gives_no_sentence() {
        assert_eq!(sentence_for(2, 300, 1), None);
        assert_eq!(sentence_for(300, 310, 1), None);
    }
}
