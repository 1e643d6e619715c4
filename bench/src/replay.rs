//! `opproof conformance` as a whole program: its speed, how it scales, and its memory.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use opproof::Status;
use opproof::core::{Dice, Options, registry};
use tempfile::tempdir;

use crate::measure::{Figure, Quantity, Target};
use crate::{files_in, real};

/// The first word of a child that runs a command line and prints its peak memory.
pub(crate) const PEAK_MEMORY_OF: &str = "--peak-memory-of";

pub(crate) fn real_data() -> Result<Vec<Figure>> {
    let toee = real("toee")?;
    let mut files = files_in(&toee);
    files.retain(|file| registry().recognise(file).is_some());
    let copies = tempdir()?;
    copy(&toee, copies.path(), 10)?;
    Ok(vec![
        Figure::timed(
            "Every law on the ToEE files",
            || conformance(&toee, &[]),
            ("sha256sum", || run(Command::new("sha256sum").args(&files))),
            Target::AtMost(2.0),
        )?,
        Figure::timed(
            "Ten copies of them with `--jobs 2`",
            || conformance(copies.path(), &["--jobs", "2"]),
            ("`--jobs 1`", || conformance(copies.path(), &["--jobs", "1"])),
            Target::Faster(1.7),
        )?,
    ])
}

pub(crate) fn scaling() -> Result<Vec<Figure>> {
    let (toee, folder) = (real("toee")?, tempdir()?);
    let path = |name: &str| folder.path().join(name);
    copy(&toee, &path("one"), 1)?;
    copy(&toee, &path("ten"), 10)?;

    let table = real("zanzarah/fbs/_fb0x01.fbs")?;
    let bytes = fs::read(&table)?;
    let (count, rows) = bytes.split_first_chunk().context("the table is empty")?;
    let count = (10 * u32::from_le_bytes(*count)).to_le_bytes();
    fs::write(path("_fb0x01.fbs"), [&count, &rows.repeat(10)[..]].concat())?;
    fs::write(path("usual.scn"), scene(300)?)?;
    fs::write(path("large.scn"), scene(3_000)?)?;

    let tenfold = |work, large: &Path, small: &Path| {
        let baseline = ("the usual size", || conformance(small, &[]));
        Figure::timed(work, || conformance(large, &[]), baseline, Target::AtMost(12.0))
    };
    Ok(vec![
        tenfold("Ten times the ToEE files", &path("ten"), &path("one"))?,
        tenfold("The FBS table with ten times the rows", &path("_fb0x01.fbs"), &table)?,
        tenfold("A scene with ten times 300 triggers", &path("large.scn"), &path("usual.scn"))?,
    ])
}

/// A scene of so many labelled NPCs. The real one is so small that only the start would be timed.
fn scene(triggers: u32) -> Result<Vec<u8>> {
    let (mut placed, mut labels) = (String::new(), String::new());
    for id in 0..triggers {
        placed += &format!("trigger {id} kind=npc npc={id:X}4 modifier=0 shape=point ");
        placed += &format!("position={id}.37,30.56,13.45 direction=-0.74,-0.56,-0.36\n");
        labels += &format!("object label=ns{id} id={id} class=trigger\n");
    }
    let listing = format!("Triggers {{\n{placed}}}\nScene {{\n{labels}}}");
    Ok(registry().find("zanzarah-scn")?.parse(&listing, &Options::default())?.encode())
}

pub(crate) fn memory() -> Result<Vec<Figure>> {
    const GIB: u64 = 1 << 30;
    let (small, large) = (tempdir()?, tempdir()?);
    let codec = registry().find("zanzarah-aed")?.clone();
    for index in 0..100_000 {
        let folder = small.path().join((index / 1_000).to_string());
        fs::create_dir_all(&folder)?;
        let bytes = codec.generate(&mut Dice::new(&Dice::entropy(0, index))).bytes;
        fs::write(folder.join(format!("{index}.aed")), bytes)?;
    }
    write_archive(&large.path().join("large.pak"), GIB)?;
    let figure = |work: &str, folder: &Path, (name, bytes), times| {
        let (work, ours) = (work.to_owned(), Quantity::Bytes(peak_memory(folder)?));
        let (baseline, target) = ((name, Quantity::Bytes(bytes)), Target::AtMost(times));
        anyhow::Ok(Figure { work, ours, baseline, target })
    };
    Ok(vec![
        figure("Memory for 100,000 small files", small.path(), ("the limit", 256 << 20), 1.0)?,
        figure("Memory for a PAK of 1 GiB", large.path(), ("its size", GIB), 3.0)?,
    ])
}

/// Runs the program as this process's only child, and prints the most memory that it held, in KiB.
#[cfg(target_os = "linux")]
pub(crate) fn report_peak_memory(words: &[String]) -> Result<Status> {
    use nix::sys::resource::{UsageWho, getrusage};
    run(program()?.args(words))?;
    println!("{}", getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss());
    Ok(Status::Success)
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn report_peak_memory(_: &[String]) -> Result<Status> {
    anyhow::bail!("peak memory is measured only on Linux")
}

pub(crate) fn peak_memory(folder: &Path) -> Result<u64> {
    let mut child = Command::new(std::env::current_exe()?);
    let output = child.args([PEAK_MEMORY_OF, "conformance", "--json"]).arg(folder).output()?;
    ensure!(
        output.status.success(),
        "the replay failed: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    let printed = String::from_utf8(output.stdout)?;
    Ok(printed.lines().last().unwrap_or_default().parse::<u64>()? << 10)
}

/// An archive of 256 KiB entries of noise, which no listing can fold.
fn write_archive(path: &Path, size: u64) -> Result<()> {
    const ENTRY: u32 = 256 << 10;
    let count = (size / u64::from(ENTRY)) as u32;
    let mut out = BufWriter::new(File::create(path)?);
    out.write_all(&[0, count].map(u32::to_le_bytes).concat())?;
    for index in 0..count {
        let name = format!(r"..\RESOURCES\{index}.BSP");
        out.write_all(&(name.len() as u32).to_le_bytes())?;
        out.write_all(name.as_bytes())?;
        out.write_all(&[index * ENTRY, ENTRY].map(u32::to_le_bytes).concat())?;
    }
    for index in 0..count {
        let noise = Dice::entropy(1, index.into()).repeat(64);
        out.write_all(&0x101_u32.to_le_bytes())?;
        out.write_all(&noise[4..ENTRY as usize])?;
    }
    Ok(out.flush()?)
}

fn copy(from: &Path, to: &Path, times: usize) -> Result<()> {
    for file in files_in(from) {
        for index in 0..times {
            let target = to.join(index.to_string()).join(file.strip_prefix(from)?);
            fs::create_dir_all(target.parent().unwrap_or(to))?;
            fs::write(target, fs::read(&file)?)?;
        }
    }
    Ok(())
}

pub(crate) fn conformance(path: &Path, flags: &[&str]) -> Result<()> {
    run(program()?.arg("conformance").arg(path).args(flags))
}

fn program() -> Result<Command> {
    Ok(Command::new(std::env::current_exe()?.with_file_name("opproof")))
}

fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().to_string_lossy().into_owned();
    let status = command.stdout(Stdio::null()).status().with_context(|| program.clone())?;
    ensure!(status.success(), "{program} failed");
    Ok(())
}
