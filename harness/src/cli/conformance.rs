//! `opproof conformance`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use opproof_base::Registry;

use super::against::AgainstFlags;
use super::flags::{FormatFlags, OutputFlags, WorldFlags, quoted};
use super::report::ReportFlags;
use crate::against::Suite;
use crate::conformance::{self, Plan, Project, Replay, Selection, Shard, identity};
use crate::exit::say;
use crate::{Status, disk, interrupt};

/// Replays files and folders through the laws
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  opproof conformance my-mod --snapshots snapshots")]
pub struct Conformance {
    /// The files and folders to replay; for another tool, by default the built-in cases
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How many cases run at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Replays only the cases whose path, or its end, or a folder in it, matches
    #[arg(long = "filter", value_name = "GLOB")]
    filters: Vec<String>,
    /// Replays share I of N, counted from 1; `report` merges the shares
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Holds listings, traces and errors against the snapshots in this folder
    #[arg(long, value_name = "DIR", conflicts_with = "tool")]
    snapshots: Option<PathBuf>,
    /// Accepts the snapshots as they come out, and removes orphaned ones
    #[arg(long, conflicts_with = "tool")]
    bless: bool,
    #[command(flatten)]
    format: FormatFlags,
    #[command(flatten)]
    world: WorldFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    reports: ReportFlags,
    #[command(flatten)]
    against: AgainstFlags,
}

impl Conformance {
    /// Runs the command. With a project and no paths, it replays that project whole.
    pub fn run(&self, registry: &Registry, project: Option<&Project>) -> Result<Status> {
        interrupt::install();
        self.reports.check(&self.output, registry)?;
        let (selection, tool) = (self.selection(registry)?, self.against.tool.tool()?);
        let suite = match (self.paths.is_empty() && project.is_none(), &tool) {
            (false, _) => None,
            (true, Some(_)) => Some(Suite::unpack(registry, self.format.format.as_deref())?),
            (true, None) => {
                bail!("name a file or folder to replay, as in `opproof conformance my-mod`")
            }
        };
        let project = project.or(suite.as_ref().map(|suite| &suite.project));
        let plan = Plan::new(&selection, project, registry)?;
        // A shard may lack the files of a game that its run has.
        if plan.shard.is_none() && plan.mods.is_empty() {
            self.world.warn_of_unused(plan.cases.iter().map(|case| &case.codec), registry);
        }
        // Traces name the files that they rest on, and snapshots must not depend on where we run.
        let world = match &plan.snapshots {
            Some(snapshots) => self.world.world_from(snapshots.mirrored())?,
            None => self.world.world()?,
        };
        let rerun = |case: &str| self.rerun(case, project);
        let replay = Replay { registry, world: &world, jobs: self.jobs, rerun: &rerun };
        let (mut results, notes) = match tool {
            Some(tool) => (self.against.run(tool, &plan, &selection, &replay)?, Vec::new()),
            None => conformance::run(&plan, &replay)?,
        };
        results.run = plan.all_cases.as_ref().map(|cases| identity::of_run(cases, &rerun("")));
        if self.output.json {
            notes.iter().for_each(say);
            self.output.write_json(&results)?;
        } else {
            self.output.write_styled(&conformance::summary(&results, &notes))?;
        }
        self.reports.write(&results, &plan.cases, registry)?;
        Ok(Status::of(results.passed()))
    }

    fn selection(&self, registry: &Registry) -> Result<Selection> {
        Ok(Selection {
            paths: self.paths.clone(),
            overrides: self.format.overrides(registry)?,
            filters: self.filters.clone(),
            shard: self.shard,
            snapshots: self.snapshots.clone(),
            bless: self.bless,
        })
    }

    /// The command that replays one case as this run does.
    fn rerun(&self, case: &str, project: Option<&Project>) -> String {
        let mut words = Vec::new();
        if project.is_none() && self.snapshots.is_none() {
            words.push(if case.starts_with('-') { format!("./{case}") } else { case.to_owned() });
        } else {
            words.extend(self.paths.iter().map(|path| disk::show(path)));
            words.extend(self.snapshots.iter().flat_map(|s| ["--snapshots".into(), disk::show(s)]));
            words.extend(["--filter".to_owned(), globset::escape(case)]);
        }
        words.extend(self.format.words());
        words.extend(self.world.words());
        words.extend(self.against.tool.words());
        let words: Vec<_> = words.iter().map(|word| quoted(word)).collect();
        let command = project.map_or("opproof conformance", |project| &project.command);
        format!("{command} {}", words.join(" "))
    }
}
