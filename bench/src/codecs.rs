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
const TIMED_BYTES: usize = 100_000;

type RoundTrip = fn(&[u8]) -> binrw::BinResult<Vec<u8>>;

/// Real files of one format, and the baseline for them.
struct Sample {
    name: &'static str,
    codec: Codec,
    options: Options,
    files: Vec<Vec<u8>>,
    theirs: RoundTrip,
}

pub(crate) fn against_binrw() -> Result<Vec<Figure>> {
    let mut objects = files_in(&real("toee")?);
    objects.retain(|path| path.extension().is_some_and(|extension| extension == "mob"));
    let actors = files_in(&real("zanzarah/aed")?);
    let samples = [
        Sample::read("the FBS table", "zanzarah-fbs", &[real(TABLE)?], round_trip::<Table>)?,
        Sample::read("the AED file", "zanzarah-aed", &actors, round_trip::<Actor>)?,
        Sample::read("the objects", "toee-mob", &objects, round_trip::<Object<false>>)?,
    ];
    let mut figures = vec![compare("the FBS table, AED file and objects", &samples)?];
    for one in samples.chunks(1) {
        figures.push(compare(&format!("{} alone", one[0].name), one)?);
    }
    let plain = [Sample::read("the objects", "toee-mob", &objects, round_trip::<Object<true>>)?];
    let figure = compare("the objects alone, where binrw keeps arrays as plain bytes", &plain)?;
    figures.push(Figure { target: Target::Faster(4.0), ..figure });
    Ok(figures)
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
        target: Target::Faster(300.0),
    }])
}

impl Sample {
    fn read(
        name: &'static str,
        format: &str,
        paths: &[PathBuf],
        theirs: RoundTrip,
    ) -> Result<Self> {
        let codec = registry().find(format)?.clone();
        let first = paths.first().and_then(|path| path.file_name()).context("no such file")?;
        let options = codec.options_from_name(&first.to_string_lossy());
        let files = paths.iter().map(fs::read).collect::<Result<Vec<_>, _>>()?;
        for file in &files {
            ensure!(
                ours(&codec, file, &options)? == *file && theirs(file)? == *file,
                "bytes are lost"
            );
        }
        Ok(Self { name, codec, options, files, theirs })
    }
}

fn compare(what: &str, samples: &[Sample]) -> Result<Figure> {
    let size: usize = samples.iter().flat_map(|sample| &sample.files).map(Vec::len).sum();
    let times = (TIMED_BYTES / size).max(1);
    let run = |round_trip: fn(&Sample, &[u8]) -> Result<Vec<u8>>| {
        for sample in std::iter::repeat_n(samples, times).flatten() {
            for file in &sample.files {
                black_box(round_trip(sample, black_box(file))?);
            }
        }
        Ok(())
    };
    let repeats = if times > 1 { format!(", {times} times") } else { String::new() };
    Figure::timed(
        format!("Decode and encode {what}{repeats}"),
        || run(|sample, file| ours(&sample.codec, file, &sample.options)),
        ("binrw", || run(|sample, file| Ok((sample.theirs)(file)?))),
        Target::Faster(3.0),
    )
}

fn ours(codec: &Codec, bytes: &[u8], options: &Options) -> Result<Vec<u8>> {
    Ok(codec.decode(bytes, options)?.encode())
}
