//! `cargo xtask fuzz`.

mod change;
mod instrument;

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use clap::Args;
use opproof_base::Registry;
use opproof_fuzz::memory;
use opproof_harness::Status;
use opproof_harness::fuzz::{self, Budget, Campaign, Judge, Kind, Report, Target};

use self::instrument::Purpose;
pub(crate) use self::instrument::wrap_compiler;
use crate::{Formats, shell};

#[derive(Debug, Args)]
#[command(after_help = "Example:\n  cargo xtask fuzz --changed")]
pub struct Fuzz {
    /// The formats, or other targets, to fuzz [default: all]
    #[arg(value_name = "FORMAT")]
    targets: Vec<String>,
    /// Fuzzes what differs from BASE, and compares each input with it [default: where the branch left main]
    #[arg(long, value_name = "BASE", num_args = 0..=1)]
    changed: Option<Option<String>>,
    /// The time after building, which is split over the targets and cores
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    time: Duration,
    /// Gives each target this much processor time, in place of --time
    #[arg(long, value_name = "SECONDS", value_parser = seconds, conflicts_with = "time")]
    each: Option<Duration>,
    /// How many targets run at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Seeds the mutations, so that runs start alike [default: a random seed]
    #[arg(long, value_name = "N")]
    seed: Option<NonZeroU32>,
    /// Makes only this kind of input
    #[arg(long)]
    kind: Option<Kind>,
    /// Starts from generated files alone, without those of corpus/
    #[arg(long)]
    no_corpus: bool,
    /// Starts from real files too [default: OPPROOF_REAL]; findings then stay in target/fuzz
    #[arg(long, value_name = "DIR", num_args = 0..=1)]
    real: Option<Option<PathBuf>>,
    /// Starts from this input too, such as a crash that cargo-fuzz found
    #[arg(long = "input", value_name = "FILE")]
    inputs: Vec<PathBuf>,
    /// Stops all targets at the first finding
    #[arg(long)]
    first: bool,
    /// Judges findings in the fuzzer's program, for a checkout that this one was not built from
    #[arg(long, hide = true)]
    other_checkout: bool,
    /// Builds and runs each target's own program, as cargo-fuzz does
    #[arg(long)]
    every_program: bool,
    #[command(flatten)]
    chore: Chore,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "In place of fuzzing")]
struct Chore {
    /// Replays these regression files, or all
    #[arg(long, value_name = "PATH", num_args = 0.., exclusive = true)]
    replay: Option<Vec<PathBuf>>,
    /// Lists the targets
    #[arg(long, exclusive = true)]
    list: bool,
    /// Writes the seeds of each target to DIR/TARGET, for cargo-fuzz and ClusterFuzzLite
    #[arg(long, value_name = "DIR", exclusive = true)]
    export_seeds: Option<PathBuf>,
    /// Runs the input on standard input, for the triage of a finding
    #[arg(long, value_name = "TARGET", exclusive = true, hide = true)]
    judge: Option<String>,
}

impl Fuzz {
    pub(crate) fn run(self, formats: &Formats, registry: &Registry) -> Result<Status> {
        let root = shell::root();
        match &self.chore {
            Chore { judge: Some(target), .. } => {
                memory::rationed(memory::RATION, || fuzz::serve(registry, target))?;
            }
            Chore { replay: Some(paths), .. } => {
                let report = replay(registry, paths)?;
                ensure!(paths.is_empty() || report.replayed() > 0, "that is no regression file");
                return Ok(conclude(&report));
            }
            Chore { export_seeds: Some(dir), .. } => fuzz::export_seeds(registry, &root, dir)?,
            Chore { list: true, .. } => {
                Target::all(registry).iter().for_each(|target| println!("{}", target.name()));
            }
            _ => return Ok(conclude(&self.campaign(formats, registry)?)),
        }
        Ok(Status::Success)
    }

    fn campaign(&self, formats: &Formats, registry: &Registry) -> Result<Report> {
        let named = self.targets.iter().map(|name| Target::find(registry, name));
        let (mut wanted, real) = (named.collect::<Result<Vec<_>>>()?, self.real()?);
        let gather = |base: &Option<String>| change::gather(formats, registry, base.as_deref());
        let (reached, change) = self.changed.as_ref().map(gather).transpose()?.unzip();
        wanted.extend(reached.into_iter().flatten());
        let mut targets = Target::all(registry);
        targets
            .retain(|target| wanted.is_empty() || wanted.iter().any(|w| w.name() == target.name()));

        let names = match self.every_program {
            true => targets.iter().map(Target::name).collect(),
            false => vec![formats.fuzzer_program],
        };
        let purpose = if change.is_some() { Purpose::Change } else { Purpose::Laws };
        let programs = instrument::build(formats, registry, &targets, &names, purpose)?;
        let judge =
            if self.other_checkout { Judge::new(&programs[0], &["--judge"]) } else { judge()? };
        let budget = self.each.map_or(Budget::Total(self.time), Budget::Each);
        let mut campaign = Campaign::new(registry, &judge, &shell::root(), budget);
        campaign.targets = targets.into_iter().zip(programs.into_iter().cycle()).collect();
        (campaign.jobs, campaign.kind, campaign.real) = (self.jobs, self.kind, real);
        (campaign.seed, campaign.use_corpus) = (self.seed.map(Into::into), !self.no_corpus);
        (campaign.change, campaign.stops_at_first) = (change, self.first);
        campaign.inputs.clone_from(&self.inputs);
        campaign.run()
    }

    fn real(&self) -> Result<Option<PathBuf>> {
        let Some(given) = &self.real else { return Ok(None) };
        let from_environment =
            || opproof_harness::conformance::Project::new(shell::root(), "").real;
        let folder = given.clone().or_else(from_environment);
        let folder = folder.ok_or_else(|| anyhow!("--real needs a folder, or OPPROOF_REAL"))?;
        ensure!(folder.is_dir(), "--real: {} is no folder", folder.display());
        Ok(Some(folder))
    }
}

/// Replays the regression files that lie in `paths`, or all, under the limits of the fuzzer.
pub(crate) fn replay(registry: &Registry, paths: &[PathBuf]) -> Result<Report> {
    fuzz::replay(registry, &judge()?, &shell::root(), paths)
}

fn judge() -> Result<Judge> {
    Ok(Judge::new(std::env::current_exe()?, &["fuzz", "--judge"]))
}

fn conclude(report: &Report) -> Status {
    anstream::print!("{report}");
    Status::of(report.passed())
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("expected a number of seconds above 0")
}
