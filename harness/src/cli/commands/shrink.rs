//! `opproof shrink`.

use std::fs;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail};
use clap::Args;
use opproof_base::laws::Law;
use opproof_base::text::printable;
use opproof_base::{Registry, Setting, World, shrink};
use serde::Serialize;

use crate::against::{self, Minimal, Verdict};
use crate::cli::against::ToolFlags;
use crate::cli::flags::{FormatFlags, WorldFlags};
use crate::conformance::{Case, CaseResult, Content, LoadedCase, Plan, Selection};
use crate::exit::say;
use crate::fuzz::Judge;
use crate::output::GameFile;
use crate::symptom::Symptom;
use crate::{Status, config, disk, hex, panics};

/// A candidate counts as hanging once it has taken the time limit divided by this.
const CANDIDATE_SHARE: u32 = 10;

/// Minimises a failing file, and keeps the law that it breaks and the cause
#[derive(Debug, Args)]
#[command(after_help = "Examples:
  opproof shrink crash.mob -o small.mob
  opproof shrink _fb0x05.fbs --against 'my-tool --rewrite' -o findings/")]
pub(super) struct Shrink {
    /// The file, or `-` for standard input
    file: PathBuf,
    /// Writes the first cause's file here in place of standard output; a folder gets one for each
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Describes the results as JSON, with their bytes in hex
    #[arg(long)]
    json: bool,
    /// Keeps only the tool's failures whose cause holds this text
    #[arg(long, value_name = "TEXT", requires = "tool")]
    cause: Option<String>,
    #[command(flatten)]
    tool: ToolFlags,
    #[command(flatten)]
    format: FormatFlags,
    #[command(flatten)]
    world: WorldFlags,
}

/// A minimal file for one cause.
#[derive(Serialize)]
struct Finding {
    law: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    verdict: Option<Verdict>,
    cause: String,
    bytes: usize,
    #[serde(flatten)]
    minimal: Minimal,
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<String>,
}

impl Shrink {
    pub(super) fn run(self, registry: &Registry) -> Result<Status> {
        let shown = disk::show(&self.file);
        if self.file.is_dir() {
            bail!("{shown} is a folder; name one of the files that `conformance` fails");
        }
        let (paths, overrides) = (vec![self.file.clone()], self.format.overrides(registry)?);
        let selection = Selection { paths, overrides, ..Selection::default() };
        let case = Plan::new(&selection, None, registry)?.cases.remove(0);
        let loaded = case.load().map_err(|failure| anyhow!("{shown}: {}", failure.message))?;
        self.output_file()
            .map_or(Ok(()), |path| self.game_file(&[], &case).check(path, registry))?;
        let (size, time) = (loaded.bytes.len(), self.tool.shrink_time);
        let mut findings: Vec<_> = match self.tool.tool()? {
            None => match minimise_fatal(&case, &loaded, self.tool.timeout, time)? {
                Some(finding) => vec![finding],
                None => minimise(&case, &loaded, &self.world.world()?).into_iter().collect(),
            },
            Some(tool) => {
                let is_wanted = |cause: &str| cause.contains(self.cause.as_deref().unwrap_or(""));
                let results = against::shrink(&case, loaded, &tool, time, is_wanted)?;
                results.into_iter().filter_map(Finding::of_result).collect()
            }
        };
        if findings.is_empty() {
            let how = if self.cause.is_some() { " with this cause" } else { "" };
            say(format_args!(
                "{} does not fail{how}, so there is nothing to shrink",
                printable(&shown)
            ));
        }
        for (index, finding) in findings.iter_mut().enumerate() {
            let what = finding.verdict.map_or(format!("law `{}`", finding.law), |v| v.to_string());
            say(format_args!("{what}: {}", printable(&finding.cause)));
            let bytes = hex::decode(&finding.minimal.hex).unwrap_or_default();
            finding.path = self.deliver(index, &bytes, &case, registry)?;
            let place = finding.path.as_ref().map(|path| format!(", in {}", printable(path)));
            say(format_args!(
                "  {size} bytes shrunk to {}{}",
                finding.bytes,
                place.unwrap_or_default()
            ));
            say(finding.minimal.to_lines().trim_end());
        }
        if self.json {
            let format = case.codec.name();
            let json = serde_json::json!({"version": 1, "format": format, "original_bytes": size, "findings": findings});
            disk::write(Path::new("-"), format!("{json:#}\n").as_bytes())?;
        } else if findings.last().is_some_and(|last| last.path.is_none())
            && (findings.len() > 1 || std::io::stdout().is_terminal())
        {
            say("give -o FILE to keep the first file, or -o FOLDER/ to keep each");
        }
        Ok(Status::of(!findings.is_empty()))
    }

    /// Writes the file of a finding where it belongs, if anywhere. Returns its path.
    fn deliver(
        &self,
        index: usize,
        bytes: &[u8],
        case: &Case,
        registry: &Registry,
    ) -> Result<Option<String>> {
        let path = match (self.folder(), self.output_file()) {
            (Some(folder), _) => free_path(folder, index, bytes, case),
            _ if index > 0 => return Ok(None),
            (_, Some(path)) => path.to_owned(),
            _ if self.json || std::io::stdout().is_terminal() => return Ok(None),
            _ => return disk::write(Path::new("-"), bytes).map(|()| None),
        };
        disk::make_folders_above(&path)?;
        self.game_file(bytes, case).write(&path, registry)?;
        if path.is_file() {
            make_replayable(&path, case, registry)?;
        }
        Ok(Some(disk::show(&path)))
    }

    /// The folder that `-o` names, if it names one.
    fn folder(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| path.is_dir() || disk::show(path).ends_with('/'))
    }

    /// The file that `-o` names, if it names one.
    fn output_file(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| !disk::is_standard(path) && self.folder().is_none())
    }

    fn game_file<'a>(&'a self, bytes: &'a [u8], case: &'a Case) -> GameFile<'a> {
        let (codec, options) = (Some(&case.codec), &case.setting.options);
        GameFile { bytes, codec, options, in_place_of: Some(&self.file) }
    }
}

/// The path in `folder` for finding number `index`, which replaces no finding of an earlier run.
fn free_path(folder: &Path, index: usize, bytes: &[u8], case: &Case) -> PathBuf {
    // The end of the name stays, since it can tell the format and the table.
    let name = case.name.rsplit('/').next().unwrap_or_default();
    let is_free = |path: &PathBuf| !path.exists() || fs::read(path).is_ok_and(|old| old == bytes);
    let mut paths = (index + 1..).map(|number| folder.join(format!("min{number}-{name}")));
    paths.find(is_free).unwrap_or_default()
}

/// Gives a minimal file the format, the options and the scenarios with which its case failed.
fn make_replayable(path: &Path, case: &Case, registry: &Registry) -> Result<()> {
    let path = disk::absolute(path);
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    if let Content::File { path: original, scenarios } = &case.content
        && !disk::is_same_file(original, &path)
    {
        for (label, scenario) in scenarios {
            let copy = path.with_file_name(format!("{name}.{label}.scenario.toml"));
            if !copy.exists() {
                disk::write(&copy, &disk::read_named(scenario)?)?;
            }
        }
    }
    let folder = path.parent().unwrap_or(&path);
    if let Some(config) = config::describe(folder, &[(name, case.settings())], registry)? {
        say(format_args!("  its rule is added to {}", printable(&disk::show(&config))));
    }
    Ok(())
}

impl Finding {
    fn new(law: impl ToString, cause: String, minimal: Minimal) -> Self {
        let (law, bytes) = (law.to_string(), minimal.hex.len() / 2);
        Self { law, verdict: None, cause, bytes, minimal, path: None }
    }

    fn of_result(result: CaseResult) -> Option<Self> {
        let (law, judgement) = (result.failure?.law, result.judgement?);
        let finding = Self::new(law, judgement.causes.first()?.cause.clone(), judgement.minimal?);
        Some(Self { verdict: Some(judgement.verdict), ..finding })
    }
}

/// Shrinks a file on which opproof itself hangs or dies, by trying each candidate in a child.
fn minimise_fatal(
    case: &Case,
    loaded: &LoadedCase,
    timeout: Duration,
    time: Duration,
) -> Result<Option<Finding>> {
    let judge = Judge::new(std::env::current_exe()?, &["judge"]);
    let mut setting = Setting::default();
    (setting.options, setting.scenario) = (loaded.options.clone(), loaded.scenarios[0].clone());
    let death = |bytes: &[u8], timeout| judge.death(&case.codec, bytes, &setting, timeout);

    let Some(first) = death(&loaded.bytes, timeout)? else { return Ok(None) };
    let started = Instant::now();
    let has_time = || started.elapsed() < time;
    let small = shrink::shrink_bytes(&loaded.bytes, &mut |bytes| {
        has_time()
            && matches!(death(bytes, timeout / CANDIDATE_SHARE), Ok(Some(d)) if d.cause == first.cause)
    });
    let minimal = Minimal { hex: hex::encode(&small), listing: None, finished: has_time() };
    Ok(Some(Finding::new(Law::Total, first.message, minimal)))
}

/// Shrinks a file that breaks one of our own laws.
fn minimise(case: &Case, loaded: &LoadedCase, world: &World) -> Option<Finding> {
    let (codec, options, mut candidate) = (&case.codec, &loaded.options, loaded.clone());
    let mut violation_of = |bytes: &[u8]| {
        bytes.clone_into(&mut candidate.bytes);
        case.check(&candidate, case.site(world)).violation
    };
    let first = violation_of(&loaded.bytes)?;
    let symptom = Symptom::of(&first, codec, &loaded.bytes, options);
    let judge = &mut |bytes: &[u8]| {
        violation_of(bytes)
            .is_some_and(|other| Symptom::of(&other, codec, bytes, options) == symptom)
    };
    let small = panics::catch(|| shrink::shrink(codec, &loaded.bytes, options, judge));
    let small = small.unwrap_or_else(|_| loaded.bytes.clone());
    Some(Finding::new(
        symptom.law,
        symptom.describe(&first.message),
        Minimal::of(codec, &small, options),
    ))
}
