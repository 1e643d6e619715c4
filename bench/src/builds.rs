//! The processor time of builds, in a copy of the work tree and in one of the first release.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tempfile::{TempDir, tempdir};

use crate::files_in;
use crate::measure::{Figure, Quantity, Target};

/// The commit that the work tree is measured against.
const RELEASE: &str = "fe9493e";

/// The start of a row in ZanZarah's table of commands, up to the name of its first operand.
const ROW: &str = r#"PlaySound "playSound" ("#;

/// `#[used]` keeps the compiler from dropping the function before it has made code for it.
const NEW_FUNCTION: &str = "
fn added_by_the_bench(number: u32) -> String { number.to_string() }
#[used]
static ADDED_BY_THE_BENCH: fn(u32) -> String = added_by_the_bench;
";

/// The unit of the times in `/proc`, on every architecture that Linux runs on today.
const TICK: Duration = Duration::from_millis(10);

/// A repository of its own, with nothing built.
struct Checkout(TempDir);

pub(crate) fn conformance() -> Result<Vec<Figure>> {
    let times = |checkout: Checkout| {
        let first = checkout.xtask("conformance")?;
        let table = checkout.edit_table(|code| code.replace(ROW, &format!("{ROW}re_")))?;
        let after_row = checkout.xtask("conformance --bless")?;
        fs::write(&table, fs::read_to_string(&table)? + NEW_FUNCTION)?;
        anyhow::Ok([first, after_row, checkout.xtask("conformance")?])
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
        checkout.edit_table(|code| code.to_owned() + NEW_FUNCTION)?;
        let steps = ["conformance", "fuzz --changed HEAD --time 10", "review HEAD"];
        steps.into_iter().map(|step| checkout.xtask(step)).sum::<Result<Duration>>()
    };
    let times = [time(Checkout::of_work_tree()?)?, time(Checkout::of_release()?)?];
    Ok(vec![figure("The first pull request: conformance, 10 s of fuzzing, review", times, 0.5)])
}

fn figure(work: &str, times: [Duration; 2], share: f64) -> Figure {
    let [ours, released] = times.map(Quantity::Time);
    let work = format!("{work}, in processor time");
    Figure { work, ours, baseline: (RELEASE, released), target: Target::AtMost(share) }
}

impl Checkout {
    fn of_release() -> Result<Self> {
        Self::of_commit(RELEASE)
    }

    fn of_work_tree() -> Result<Self> {
        // This commit holds the changes to tracked files, and touches neither them nor a branch.
        let stash = Command::new("git").args(["stash", "create"]).output()?.stdout;
        let stash = String::from_utf8(stash)?;
        Self::of_commit(Some(stash.trim()).filter(|commit| !commit.is_empty()).unwrap_or("HEAD"))
    }

    fn of_commit(commit: &str) -> Result<Self> {
        let checkout = Self(tempdir()?);
        let repository = std::env::current_dir()?;
        run(checkout
            .command("git", "clone --quiet --shared --no-checkout")
            .arg(repository)
            .arg("."))?;
        run(checkout.command("git", "checkout --quiet --detach").arg(commit))?;
        run(&mut checkout.command("cargo", "fetch --quiet --locked"))?;
        Ok(checkout)
    }

    /// Rewrites the file that holds [`ROW`], and gives its path.
    fn edit_table(&self, edit: impl FnOnce(&str) -> String) -> Result<PathBuf> {
        let has_row = |path: &Path| fs::read_to_string(path).is_ok_and(|code| code.contains(ROW));
        let mut files = files_in(&self.0.path().join("core")).into_iter();
        let path =
            files.find(|path| has_row(path)).with_context(|| format!("no file has `{ROW}`"))?;
        fs::write(&path, edit(&fs::read_to_string(&path)?))?;
        Ok(path)
    }

    /// The processor time of a task, with that of all the programs that it starts.
    fn xtask(&self, arguments: &str) -> Result<Duration> {
        let before = time_of_children()?;
        run(&mut self.command("cargo", &format!("xtask {arguments}")))?;
        Ok(time_of_children()? - before)
    }

    fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split(' ')).current_dir(self.0.path());
        // Real data is no part of a build, and a shared folder or cache would not be empty.
        command.env_remove("OPPROOF_REAL").env_remove("CARGO_TARGET_DIR").env("RUSTC_WRAPPER", "");
        command
    }
}

fn run(command: &mut Command) -> Result<()> {
    let ran = command.stdout(Stdio::null()).output()?;
    ensure!(ran.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&ran.stderr));
    Ok(())
}

/// The user and system time of all the children that have ended.
fn time_of_children() -> Result<Duration> {
    let facts = fs::read_to_string("/proc/self/stat").context("only Linux tells processor time")?;
    // `cutime` and `cstime` are the 14th and 15th field after the program's name.
    let after_name = facts.rsplit(')').next().unwrap_or_default().split_whitespace();
    let ticks = after_name.skip(13).take(2).map(str::parse::<u32>).sum::<Result<u32, _>>()?;
    Ok(TICK * ticks)
}
