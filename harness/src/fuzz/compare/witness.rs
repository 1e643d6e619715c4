//! Witnesses of differences, as cases in `corpus/FORMAT/changes/`.
//!
//! A witness is called `ASPECT-ROW-DIGEST`. Its one snapshot has its listing and that aspect, so
//! that blessing it shows the reviewer what the fuzzer saw.

use std::path::Path;

use anyhow::{Context, Result};
use opproof_base::text::printable;
use opproof_base::{Codec, Registry};

use super::group::Group;
use super::observe::{observe, summary_of};
use super::versions::render;
use super::wire::{Aspect, records};
use crate::conformance::LINT_FOLDER;
use crate::fuzz::input::{Input, Kind};
use crate::fuzz::saved;
use crate::fuzz::seeds::Seeds;
use crate::{disk, text_diff};

/// The folder of witnesses in `corpus/FORMAT/`.
pub(crate) const CHANGES_FOLDER: &str = "changes";

/// The most lines of one aspect in a snapshot, and the most characters of a line.
const SNAPSHOT_LINES: usize = 120;
const SNAPSHOT_CHARACTERS: usize = 400;

/// The text of the snapshot of the witness at `path`.
pub(crate) fn witness_snapshot(registry: &Registry, format: &str, path: &Path) -> Result<String> {
    let (codec, mut text) = (registry.find(format)?, String::new());
    let (aspects, inputs) = load(registry, codec, path)?;
    for input in inputs {
        let answer = input.ask(codec, &aspects, true, |request| observe(registry, request));
        for of_aspect in records(&answer).chunk_by(|a, b| a.aspect == b.aspect) {
            let whole = render(of_aspect);
            let lines = whole.lines().take(SNAPSHOT_LINES);
            let shown: String =
                lines.map(|line| text_diff::cut(line, SNAPSHOT_CHARACTERS) + "\n").collect();
            text += format!("== {} {}", of_aspect[0].aspect, printable(&input.path)).trim_end();
            text += &format!("\n{shown}");
            if shown.len() < whole.len() {
                text += &format!("... cut from {}\n", summary_of(whole.as_bytes()));
            }
        }
    }
    Ok(text)
}

/// The start of the names of a group's witnesses.
pub(super) fn name_prefix(Group { aspect, row, .. }: &Group) -> String {
    let words = row.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    match words.collect::<Vec<_>>().join("_") {
        row if row.is_empty() => format!("{aspect}-"),
        row => format!("{aspect}-{row}-"),
    }
}

/// The aspect and the row that the name of a witness gives.
pub(super) fn named_for(path: &Path) -> Option<(Aspect, &str)> {
    let mut words = path.file_name()?.to_str()?.split('-');
    Some((Aspect::named(words.next()?)?, words.next().unwrap_or_default()))
}

/// The aspects that the snapshots of a case of any kind show, and the inputs that it stands for.
pub(super) fn inputs_of(
    registry: &Registry,
    codec: &Codec,
    corpus: &Seeds,
    path: &Path,
) -> Result<(Vec<Aspect>, Vec<Input>)> {
    match path.parent().and_then(Path::file_name) {
        Some(folder) if folder == CHANGES_FOLDER => load(registry, codec, path),
        Some(folder) if folder == LINT_FOLDER => {
            // Lint sees the whole mod, whichever of its files is asked about.
            Ok((
                vec![Aspect::Lint],
                saved::load(registry, codec, path)?.into_iter().take(1).collect(),
            ))
        }
        _ => Ok((Aspect::Trace.with_its_causes(), corpus.of_case(path)?)),
    }
}

/// The aspects that the snapshot of a witness shows, and the inputs that it stands for.
pub(super) fn load(
    registry: &Registry,
    codec: &Codec,
    path: &Path,
) -> Result<(Vec<Aspect>, Vec<Input>)> {
    let (aspect, _) =
        named_for(path).context("the name of a witness starts with an aspect, such as `trace-`")?;
    let inputs = match aspect {
        Aspect::Generate => vec![Input::new(Kind::Generated, &disk::read_named(path)?)],
        Aspect::Parse | Aspect::Encode if !path.is_dir() => {
            vec![Input::new(Kind::Text, &disk::read_named(path)?)]
        }
        _ => saved::load(registry, codec, path)?,
    };
    Ok((aspect.with_its_causes(), inputs))
}
