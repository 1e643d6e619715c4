//! The processor time of builds, in a copy of the work tree and in one of the first release.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};

use crate::checkout::{Checkout, RELEASE};
use crate::files_in;
use crate::measure::{Figure, Quantity, Target};

/// The start of a row in ZanZarah's table of commands, up to the name of its first operand.
const ROW: &str = r#"PlaySound "playSound" ("#;

/// `#[used]` keeps the compiler from dropping the function before it has made code for it.
const NEW_FUNCTION: &str = "
fn added_by_the_bench(number: u32) -> String { number.to_string() }
#[used]
static ADDED_BY_THE_BENCH: fn(u32) -> String = added_by_the_bench;
";

pub(crate) fn conformance() -> Result<Vec<Figure>> {
    let times = |checkout: Checkout| {
        checkout.delete("target")?;
        let first = checkout.xtask("conformance")?.time;
        let table = edit_table(&checkout, |code| code.replace(ROW, &format!("{ROW}re_")))?;
        let after_row = checkout.xtask("conformance --bless")?.time;
        fs::write(&table, fs::read_to_string(&table)? + NEW_FUNCTION)?;
        anyhow::Ok([first, after_row, checkout.xtask("conformance")?.time])
    };
    let (ours, released) = (times(Checkout::of_work_tree()?)?, times(Checkout::of_release()?)?);
    let rows = [
        ("The first `cargo xtask conformance`", 2.0 / 3.0),
        ("The same after a changed table row", 1.0 / 3.0),
        ("The same after a new function in a game", 1.0 / 3.0),
    ];
    let row = |index: usize| figure(rows[index].0, [ours[index], released[index]], rows[index].1);
    Ok((0..rows.len()).map(row).collect())
}

pub(crate) fn pull_request() -> Result<Vec<Figure>> {
    let time = |checkout: Checkout| {
        checkout.delete("target")?;
        edit_table(&checkout, |code| code.to_owned() + NEW_FUNCTION)?;
        let steps = ["conformance", "fuzz --changed HEAD --time 10", "review HEAD"];
        steps.into_iter().map(|step| Ok(checkout.xtask(step)?.time)).sum::<Result<Duration>>()
    };
    let times = [time(Checkout::of_work_tree()?)?, time(Checkout::of_release()?)?];
    Ok(vec![figure("The first pull request: conformance, 10 s of fuzzing, review", times, 0.5)])
}

fn figure(work: &str, times: [Duration; 2], share: f64) -> Figure {
    let [ours, released] = times.map(Quantity::Time);
    let work = format!("{work}, in processor time");
    Figure { work, ours, baseline: (RELEASE, released), target: Target::AtMost(share) }
}

/// Rewrites the file that holds [`ROW`], and gives its path.
fn edit_table(checkout: &Checkout, edit: impl FnOnce(&str) -> String) -> Result<PathBuf> {
    let has_row = |path: &Path| fs::read_to_string(path).is_ok_and(|code| code.contains(ROW));
    let mut files = files_in(&checkout.root.join("core")).into_iter();
    let path = files.find(|path| has_row(path)).with_context(|| format!("no file has `{ROW}`"))?;
    fs::write(&path, edit(&fs::read_to_string(&path)?))?;
    Ok(path)
}
