//! Decoding and encoding real files, against binrw and feezfuzz.

use std::fs;
use std::hint::black_box;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use opproof::core::{Codec, Options, registry};

use crate::binrw_layouts::{Actor, Object, Table, round_trip};
use crate::measure::{Figure, Quantity, Target, time};
use crate::{files_in, real};

const TABLE: &str = "zanzarah/fbs/_fb0x01.fbs";

/// A small file is taken so often in one timing that this many bytes go through.
const TIMED_BYTES: usize = 400_000;

type RoundTrip = fn(&[u8]) -> binrw::BinResult<Vec<u8>>;

pub(crate) fn against_binrw() -> Result<Vec<Figure>> {
    let mut objects = files_in(&real("toee")?);
    objects.retain(|path| path.extension().is_some_and(|extension| extension == "mob"));
    Ok(vec![
        compare("the FBS table", "zanzarah-fbs", &[real(TABLE)?], round_trip::<Table>)?,
        compare(
            "the AED file",
            "zanzarah-aed",
            &files_in(&real("zanzarah/aed")?),
            round_trip::<Actor>,
        )?,
        compare("the objects", "toee-mob", &objects, round_trip::<Object>)?,
    ])
}

pub(crate) fn against_feezfuzz() -> Result<Vec<Figure>> {
    let (path, codec) = (real(TABLE)?, registry().find("zanzarah-fbs")?.clone());
    let (bytes, options) = (fs::read(&path)?, codec.options_from_name("_fb0x01.fbs"));
    let python = std::env::var_os("OPPROOF_PYTHON").unwrap_or("python3".into());
    let script = include_str!("../time_feezfuzz.py");
    let ran = Command::new(python).args(["-c", script]).arg(&path).output().context("no Python")?;
    ensure!(ran.status.success(), "Python has no feezfuzz; see docs/adapters.md");
    let theirs = Duration::from_secs_f64(String::from_utf8(ran.stdout)?.trim().parse()?);

    let mut once = || ours(&codec, &bytes, &options).map(|bytes| drop(black_box(bytes)));
    let best = (0..500).try_fold(Duration::MAX, |best, _| time(&mut once).map(|t| best.min(t)))?;
    Ok(vec![Figure {
        work: "Decode and encode the FBS table".to_owned(),
        ours: Quantity::Time(best),
        baseline: ("feezfuzz", Quantity::Time(theirs)),
        target: Target::Faster(100.0),
    }])
}

fn compare(what: &str, format: &str, paths: &[PathBuf], theirs: RoundTrip) -> Result<Figure> {
    let codec = registry().find(format)?.clone();
    let name = paths.first().and_then(|path| path.file_name()).context("there is no such file")?;
    let options = codec.options_from_name(&name.to_string_lossy());
    let files = paths.iter().map(fs::read).collect::<Result<Vec<_>, _>>()?;
    for file in &files {
        ensure!(ours(&codec, file, &options)? == *file && theirs(file)? == *file, "bytes are lost");
    }
    let times = (TIMED_BYTES / files.iter().map(Vec::len).sum::<usize>()).max(1);
    let all = || std::iter::repeat_n(&files, times).flatten().map(black_box);
    Figure::timed(
        format!(
            "Decode and encode {what}{}",
            if times > 1 { format!(", {times} times") } else { String::new() }
        ),
        || all().try_for_each(|file| ours(&codec, file, &options).map(|out| drop(black_box(out)))),
        ("binrw", || Ok(all().try_for_each(|file| theirs(file).map(|out| drop(black_box(out))))?)),
        Target::Faster(3.0),
    )
}

fn ours(codec: &Codec, bytes: &[u8], options: &Options) -> Result<Vec<u8>> {
    Ok(codec.decode(bytes, options)?.encode())
}
