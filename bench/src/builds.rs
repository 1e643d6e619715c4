//! The processor time of builds, in a copy of the work tree and in one of the first release.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::checkout::{Checkout, RELEASE};
use crate::files_in;
use crate::measure::{Figure, Quantity, Target};

/// The start of a row in ZanZarah's table of commands, up to the name of its first operand.
const ROW: &str = r#"PlaySound "playSound" ("#;

/// How often each side makes each edit. Its best time counts, as a few seconds are easily disturbed.
const TURNS: usize = 5;

pub(crate) fn conformance() -> Result<Vec<Figure>> {
    let sides = [Checkout::of_work_tree()?, Checkout::of_release()?];
    let first = best_times(&sides, 1, |checkout, _| {
        checkout.delete("target")?;
        Ok(checkout.xtask("conformance")?.time)
    })?;
    let after_row = best_times(&sides, TURNS, |checkout, _| {
        edit_table(checkout, |code| code.replace(ROW, &format!("{ROW}re_")))?;
        Ok(checkout.xtask("conformance --bless")?.time)
    })?;
    let after_function = best_times(&sides, TURNS, |checkout, turn| {
        edit_table(checkout, |code| code.to_owned() + &new_function(turn))?;
        Ok(checkout.xtask("conformance")?.time)
    })?;
    Ok(vec![
        figure("The first `cargo xtask conformance`", first, 2.0 / 3.0),
        figure("The same after a changed table row", after_row, 1.0 / 3.0),
        figure("The same after a new function in a game", after_function, 1.0 / 3.0),
    ])
}

pub(crate) fn pull_request() -> Result<Vec<Figure>> {
    let time = |checkout: Checkout| {
        checkout.delete("target")?;
        edit_table(&checkout, |code| code.to_owned() + &new_function(0))?;
        let steps = ["conformance", "fuzz --changed HEAD --time 10", "review HEAD"];
        steps.into_iter().map(|step| Ok(checkout.xtask(step)?.time)).sum::<Result<Duration>>()
    };
    let times = [time(Checkout::of_work_tree()?)?, time(Checkout::of_release()?)?];
    Ok(vec![figure("The first pull request: conformance, 10 s of fuzzing, review", times, 0.5)])
}

/// Lets the sides take turns at some work, and gives the shortest time of each.
fn best_times(
    sides: &[Checkout; 2],
    turns: usize,
    work: impl Fn(&Checkout, usize) -> Result<Duration>,
) -> Result<[Duration; 2]> {
    let mut best = [Duration::MAX; 2];
    for turn in 0..turns {
        for (checkout, best) in sides.iter().zip(&mut best) {
            *best = work(checkout, turn)?.min(*best);
        }
    }
    Ok(best)
}

/// `#[used]` keeps the compiler from dropping the function before it has made code for it.
fn new_function(turn: usize) -> String {
    format!(
        "
fn added_by_the_bench_{turn}(number: u32) -> String {{ number.to_string() }}
#[used]
static ADDED_BY_THE_BENCH_{turn}: fn(u32) -> String = added_by_the_bench_{turn};
"
    )
}

fn figure(work: &str, times: [Duration; 2], share: f64) -> Figure {
    let [ours, released] = times.map(Quantity::Time);
    let work = format!("{work}, in processor time");
    Figure { work, ours, baseline: (RELEASE, released), target: Target::AtMost(share) }
}

/// Rewrites the file that holds [`ROW`].
fn edit_table(checkout: &Checkout, edit: impl FnOnce(&str) -> String) -> Result<()> {
    let has_row = |path: &Path| fs::read_to_string(path).is_ok_and(|code| code.contains(ROW));
    let mut files = files_in(&checkout.root.join("core")).into_iter();
    let path = files.find(|path| has_row(path)).with_context(|| format!("no file has `{ROW}`"))?;
    Ok(fs::write(&path, edit(&fs::read_to_string(&path)?))?)
}
