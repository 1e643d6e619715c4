//! The speed of fuzzing with all kinds of input, against that of the first release.

use anyhow::{Context, Result};

use crate::checkout::{Checkout, RELEASE};
use crate::measure::{Figure, Quantity, Target};

/// Each fuzz target, and how many times the release's runs it should make.
const TARGETS: [(&str, f64); 4] = [
    ("terranigma-rom", 10.0),
    ("toee-protos", 3.0),
    ("terranigma-script", 2.0),
    ("zanzarah-script", 2.0),
];

/// The processor time of each target on each side.
const SECONDS: u32 = 60;

/// What a fuzzer's report says of one target.
#[derive(Debug, PartialEq)]
struct Reached {
    runs_a_second: u64,
    /// The rows that it decoded, and those that it traced, together.
    rows: u64,
}

pub(crate) fn against_release() -> Result<Vec<Figure>> {
    let report = |checkout: Checkout| {
        // The release keeps no inputs between runs, so neither side may start from any.
        checkout.delete("target/fuzz/kept")?;
        let names = TARGETS.map(|(name, _)| name).join(" ");
        anyhow::Ok(checkout.xtask(&format!("fuzz {names} --each {SECONDS}"))?.output)
    };
    let (ours, released) = (report(Checkout::of_work_tree()?)?, report(Checkout::of_release()?)?);
    let mut figures = Vec::new();
    for (name, times) in TARGETS {
        let read = |report| Reached::read(report, name).context("a report lacks a target");
        let (ours, released) = (read(&ours)?, read(&released)?);
        let runs = [ours.runs_a_second, released.runs_a_second];
        figures.push(figure(format!("Fuzzing `{name}`: runs a second"), runs, times));
        let rows = [ours.rows, released.rows];
        figures.push(figure(format!("Fuzzing `{name}`: rows decoded and traced"), rows, 1.0));
    }
    Ok(figures)
}

fn figure(work: String, counts: [u64; 2], times: f64) -> Figure {
    let [ours, released] = counts.map(Quantity::Count);
    Figure { work, ours, baseline: (RELEASE, released), target: Target::AtLeast(times) }
}

impl Reached {
    fn read(report: &str, target: &str) -> Option<Self> {
        // A count of rows is `REACHED/ALL`, or only `REACHED`, or `-` for none.
        let count = |cell: &str| cell.split('/').next().and_then(|n| n.parse().ok()).unwrap_or(0);
        report.lines().find_map(|line| match Vec::from_iter(line.split_whitespace())[..] {
            [name, _seconds, _runs, speed, _edges, decoded, traced] if name == target => {
                Some(Self {
                    runs_a_second: speed.parse().ok()?,
                    rows: count(decoded) + count(traced),
                })
            }
            _ => None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_target_is_read_from_its_own_line() {
        let report = "a-b  1.0  90  90  500  84/84  -\na  2.0  80  40  500  450  506/512\n";
        assert_eq!(Reached::read(report, "a"), Some(Reached { runs_a_second: 40, rows: 956 }));
        assert_eq!(Reached::read(report, "a-b"), Some(Reached { runs_a_second: 90, rows: 84 }));
        assert_eq!(Reached::read(report, "b"), None);
    }
}
