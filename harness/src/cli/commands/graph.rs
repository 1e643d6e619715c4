//! `opproof graph`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use opproof_base::Registry;

use super::onto::OntoFlags;
use super::trace::refusal;
use crate::cli::flags::{FormatFlags, OutputFlags, ScenarioFlags, WorldFlags};
use crate::exit::{in_file, warn};
use crate::{Status, graph, ignored};

/// Draws a script's control flow or dialog tree
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  opproof graph _fb0x05.fbs --select 906C8804 --dot | dot -Tsvg")]
pub(super) struct Graph {
    /// The file, `-` for standard input, or `default:NAME` for a program built into a game
    file: PathBuf,
    /// Writes DOT for Graphviz, as is done for `-o FILE.dot`
    #[arg(long, conflicts_with_all = ["mermaid", "json"])]
    dot: bool,
    /// Writes Mermaid, which is the default
    #[arg(long, conflicts_with = "json")]
    mermaid: bool,
    /// Keeps only the instructions that show text, branch or end the script
    #[arg(long)]
    dialog: bool,
    #[command(flatten)]
    scenario: ScenarioFlags,
    #[command(flatten)]
    format: FormatFlags,
    #[command(flatten)]
    onto: OntoFlags,
    #[command(flatten)]
    world: WorldFlags,
    #[command(flatten)]
    output: OutputFlags,
}

impl Graph {
    pub(super) fn run(self, registry: &Registry) -> Result<Status> {
        self.output.check(registry)?;
        let input = self.onto.open(&self.file, &self.format.overrides(registry)?, registry)?;
        let (scenario, world) = (self.scenario.over(&input.setting.scenario)?, self.world.world()?);
        self.world.warn_of_unused([&input.codec], registry);
        ignored::keys(&scenario, &input.codec).for_each(warn);
        let flow = input.decode()?.flow(&scenario, input.site(&world));
        let mut flow = flow.map_err(|error| refusal(error, &input, &self.scenario))?;
        if let Some(limit) = flow.cut_short.take() {
            return Err(in_file(&input.shown)(limit).into());
        }
        let graph = graph::Graph::of(&if self.dialog { graph::dialog_of(&flow) } else { flow });
        let extension = self.output.file().and_then(|file| file.extension());
        let is_dot_file =
            extension.is_some_and(|extension| extension == "dot" || extension == "gv");
        if self.output.json {
            self.output.write_json(&graph)?;
        } else if self.dot || (is_dot_file && !self.mermaid) {
            self.output.write(&graph.dot())?;
        } else {
            let mermaid = graph.mermaid();
            if let Some(cause) = graph.over_mermaid_limit(&mermaid) {
                warn(format_args!("{cause}; use --dot, or draw less with --dialog or --select"));
            }
            self.output.write(&mermaid)?;
        }
        Ok(Status::Success)
    }
}
