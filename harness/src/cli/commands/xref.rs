//! `opproof xref`.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use opproof_base::Registry;
use opproof_base::game::Reference;
use opproof_base::text::{excerpt, printable};
use serde_json::{Value, json};

use super::onto::OntoFlags;
use crate::Status;
use crate::cli::flags::{FormatFlags, OutputFlags, WorldFlags};
use crate::exit::{say, warn};
use crate::lint::Files;

/// Lists who uses each event flag, UID or script id
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  opproof xref hack.sfc --id 0x100")]
pub(super) struct Xref {
    /// The mod's folders or files
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Lists only this one, spelt as listings do, as a number (hex after 0x or $) or by its name; repeat it for more
    #[arg(long = "id", value_name = "ID", visible_alias = "select")]
    ids: Vec<String>,
    #[command(flatten)]
    format: FormatFlags,
    #[command(flatten)]
    onto: OntoFlags,
    #[command(flatten)]
    world: WorldFlags,
    #[command(flatten)]
    output: OutputFlags,
}

impl Xref {
    pub(super) fn run(self, registry: &Registry) -> Result<Status> {
        self.output.check(registry)?;
        let overrides = self.format.overrides(registry)?;
        let files = self.onto.find(&self.paths, &overrides, self.world.world()?, registry)?;
        files.warn_of_unused_rules();
        self.world.warn_of_unused(files.formats(), registry);
        for (place, cause) in files.unreadable() {
            warn(format_args!("{} is left out: {cause}", files.show(&place.path)));
        }
        let mut uses = files.references()?;
        uses.retain(|used| self.ids.is_empty() || self.ids.iter().any(|id| names(id, used)));
        for id in self.ids.iter().filter(|id| !uses.iter().any(|used| names(id, used))) {
            warn(format_args!("no use was found of `{id}`"));
        }
        if uses.is_empty() && self.ids.is_empty() {
            say("no use was found");
        }
        match self.output.json {
            true => self.output.write_json(&json(&uses, &files))?,
            false => self.output.write(&text(&uses, &files))?,
        }
        Ok(Status::Success)
    }
}

fn names(id: &str, used: &Reference) -> bool {
    let hex = ["0x", "0X", "$"].iter().find_map(|prefix| id.strip_prefix(prefix));
    let number = hex.map_or_else(|| id.parse(), |digits| u32::from_str_radix(digits, 16));
    let (typed, listed) = (id.trim_start_matches('0'), used.subject.trim_start_matches('0'));
    let is_name = used.name.as_ref().is_some_and(|name| name.to_lowercase() == id.to_lowercase());
    typed.eq_ignore_ascii_case(listed) || number == Ok(used.id) || is_name
}

fn text(uses: &[Reference], files: &Files<'_>) -> String {
    let mut out = String::new();
    for uses in uses.chunk_by(|a, b| (a.kind, a.id) == (b.kind, b.id)) {
        let name = uses.iter().find_map(|used| used.name.as_deref());
        let name = name.map(|name| format!(" ({})", excerpt(name))).unwrap_or_default();
        _ = writeln!(out, "{} {}{name}", uses[0].kind, printable(&uses[0].subject));
        let width = uses.iter().map(|used| used.role.len()).max().unwrap_or(0);
        for Reference { role, place, .. } in uses {
            let place = format!("{}: {}", files.show(&place.path), place.location);
            _ = writeln!(out, "  {role:width$}  {}", printable(&place));
        }
    }
    out
}

fn json(uses: &[Reference], files: &Files<'_>) -> Value {
    let uses = uses.iter().map(|Reference { kind, id, subject, role, place, name, .. }| {
        json!({
            "kind": kind, "id": id, "subject": subject, "name": name, "role": role,
            "path": files.show(&place.path), "location": place.location, "offset": place.offset,
        })
    });
    json!({"version": 1, "references": uses.collect::<Vec<_>>()})
}
