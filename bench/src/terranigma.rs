//! How the laws scale on Terranigma's files: banks of solid code, and large patches.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use opproof::core::{Dice, registry};
use tempfile::tempdir;

use crate::measure::{Figure, Quantity, Target};
use crate::replay::{conformance, peak_memory};

const BANK: usize = 0x1_0000;
const ROM_BYTES: usize = 4 << 20;

/// A patch of the usual size changes so many stretches of up to 256 bytes, as a translation does.
const USUAL_CHANGES: usize = 1_500;

/// Eight instructions and a command, in 17 bytes: `lda #$1234`, `sta $0600`, `inx`, `clc`, `adc $12`,
/// `bne` to the next, `tay`, `dey` and `pose 1`.
const CODE: [u8; 17] = *b"\xA9\x34\x12\x8D\x00\x06\xE8\x18\x65\x12\xD0\x00\xA8\x88\x02\x80\x01";

pub(crate) fn scaling() -> Result<Vec<Figure>> {
    let folder = tempdir()?;
    let (few, many) = (write_code(folder.path(), 6)?, write_code(folder.path(), 60)?);
    let mut figures = vec![
        Figure {
            work: "Memory for 60 banks of Terranigma code".to_owned(),
            ours: Quantity::Bytes(peak_memory(&many)?),
            baseline: ("the limit", Quantity::Bytes(300 << 20)),
            target: Target::AtMost(1.0),
        },
        tenfold("60 banks of Terranigma code, against 6", &many, &few)?,
    ];
    for kind in ["IPS", "BPS"] {
        let [usual, large] = [1, 10].map(|times| write_patch(folder.path(), kind, times));
        figures.push(tenfold(
            &format!("Ten times the changes in a patch, as {kind}"),
            &large?,
            &usual?,
        )?);
    }
    Ok(figures)
}

fn tenfold(work: &str, large: &Path, usual: &Path) -> Result<Figure> {
    let baseline = ("the usual size", || conformance(usual, &[]));
    Figure::timed(work, || conformance(large, &[]), baseline, Target::AtMost(12.0))
}

/// Writes a folder with one script that fills `banks`, each of which jumps to the next.
fn write_code(parent: &Path, banks: u8) -> Result<PathBuf> {
    const NOP: u8 = 0xEA;
    const JML: u8 = 0x5C;
    let bank = |index: u8| {
        let mut bytes = CODE.repeat((BANK - 4) / CODE.len());
        bytes.resize(BANK - 4, NOP);
        bytes.extend([JML, 0, 0, 0xC0 + (index + 1) % banks]);
        bytes
    };
    let folder = parent.join(format!("{banks}-banks"));
    fs::create_dir(&folder)?;
    fs::write(folder.join("code.bin"), (0..banks).flat_map(bank).collect::<Vec<_>>())?;
    let rule =
        "[[files]]\nglob = \"code.bin\"\nformat = \"terranigma-script\"\norigin = 0xC00000\n";
    fs::write(folder.join("opproof.toml"), rule)?;
    Ok(folder)
}

/// Writes a patch that puts noise into a blank ROM, in `times` as many places as is usual.
fn write_patch(folder: &Path, kind: &str, times: usize) -> Result<PathBuf> {
    let (old, mut new) = (vec![0; ROM_BYTES], vec![0; ROM_BYTES]);
    let changes = times * USUAL_CHANGES;
    for (index, place) in (0..).zip(new.chunks_exact_mut(ROM_BYTES / changes)) {
        let noise = Dice::entropy(2, index);
        let len = 1 + usize::from(noise[0]);
        place[..len].copy_from_slice(&noise[1..=len]);
    }
    let path = folder.join(format!("{changes}.{kind}"));
    let patcher = registry().recognise(&path).and_then(|codec| codec.patcher());
    fs::write(&path, patcher.context("no format of patches has this name")?.make(&old, &new)?)?;
    Ok(path)
}
