//! Markdown on how the snapshots of two checkouts differ, by format and by row.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use opproof_base::{Op, Registry};
use walkdir::WalkDir;

use super::blame::Blame;
use super::escape::{code, fenced, markup};
use super::rows::RowChanges;
use crate::config::Configs;
use crate::diff::changed_runs;
use crate::fuzz::{Seeds, Worker};
use crate::{disk, text_diff};

/// The most that GitHub takes in one comment.
pub const COMMENT_CHARACTERS: usize = 65_536;

/// So many lines of one snapshot's diff are shown.
const DIFF_LINES: usize = 30;
/// So many removed or added lines in a row are shown.
const RUN_LINES: usize = 10;
/// So many rows are named in the title of a group.
const TITLE_ROWS: usize = 8;
/// The base is asked about so many new cases. A comment has no room for more.
const NEW_CASES: usize = 100;
/// The room kept for the note on what was left out.
const NOTE_CHARACTERS: usize = 200;

/// A snapshot that was added, changed or removed.
struct Change {
    /// Its path below `snapshots/`.
    path: PathBuf,
    old: Option<String>,
    new: Option<String>,
    /// What the base makes of its case, if that is new.
    at_base: String,
}

/// The changes that are about the same rows of one format.
struct Group {
    format: String,
    /// The rows, as the title names them.
    rows: Vec<String>,
    changes: Vec<Change>,
}

/// What changed in `snapshots/` from the project in `base` to that in `head`, with folded diffs.
///
/// The text has at most `room` characters, and says what it leaves out to stay so short.
pub fn snapshot_changes(
    base: &Path,
    head: &Path,
    registry: &Registry,
    room: usize,
) -> Result<String> {
    write_changes([base, head], registry, room, None, &RowChanges::default())
}

/// As [`snapshot_changes`], with what the base makes of each new case, and rows' former names.
pub fn snapshot_changes_with_base(
    [base, head]: [&Path; 2],
    registry: &Registry,
    room: usize,
    worker: &Worker,
    rows: &RowChanges,
) -> Result<String> {
    write_changes([base, head], registry, room, Some(worker), rows)
}

fn write_changes(
    roots: [&Path; 2],
    registry: &Registry,
    room: usize,
    worker: Option<&Worker>,
    rows: &RowChanges,
) -> Result<String> {
    let roots = roots.map(disk::absolute);
    let mut changes = changes(&roots)?;
    worker.map(|worker| ask_base(&mut changes, &roots, registry, worker)).transpose()?;
    if changes.is_empty() {
        return Ok("## Snapshots\n\nNo snapshot has changed.\n".to_owned());
    }
    let count = |verb| changes.iter().filter(|change| change.verb() == verb).count();
    let counts = ["changed", "added", "removed"].map(|verb| format!("{} {verb}", count(verb)));
    let title = format!("## Snapshots\n\n{}.\n", counts.join(", "));
    let room = room.saturating_sub(title.len() + NOTE_CHARACTERS);
    Ok(title + &fit(&groups(changes, &roots, registry, rows), room))
}

fn changes(roots: &[PathBuf; 2]) -> Result<Vec<Change>> {
    let [mut old, mut new] = [read_all(&roots[0])?, read_all(&roots[1])?];
    let paths: BTreeSet<_> = old.keys().chain(new.keys()).cloned().collect();
    let change = |path| Change {
        old: old.remove(&path),
        new: new.remove(&path),
        at_base: String::new(),
        path,
    };
    Ok(paths.into_iter().map(change).filter(|change| change.old != change.new).collect())
}

/// The text of each snapshot of a project, without insta's head.
fn read_all(root: &Path) -> Result<BTreeMap<PathBuf, String>> {
    let folder = root.join("snapshots");
    let paths = WalkDir::new(&folder).into_iter().flatten().map(|entry| entry.into_path());
    let read = |path: PathBuf| {
        let unread = || format!("cannot read {}", disk::show(&path));
        let bytes = disk::read_regular(&path).with_context(unread)?;
        let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
        let head_and_body = text.strip_prefix("---\n").and_then(|rest| rest.split_once("\n---\n"));
        let body = head_and_body.map_or(&*text, |(_, body)| body);
        Ok((disk::relative(&path, &folder), body.trim_end().to_owned()))
    };
    paths.filter(|path| path.extension().is_some_and(|e| e == "snap")).map(read).collect()
}

/// Notes beside the first snapshot of each new case what the base makes of that case.
fn ask_base(
    changes: &mut [Change],
    roots: &[PathBuf; 2],
    registry: &Registry,
    worker: &Worker,
) -> Result<()> {
    let corpus = Seeds::find(registry, vec![roots[1].join("corpus")])?;
    let mut asked = BTreeSet::new();
    for change in changes.iter_mut().filter(|change| change.old.is_none()) {
        let case = change.case(roots);
        let [old, new] = roots.each_ref().map(|root| root.join("corpus").join(&case));
        let settings =
            Configs::new(registry).settings_of(&new, None).ok().and_then(|settings| settings.codec);
        let Some(codec) = settings.or_else(|| registry.find(&top_folder(&case)).ok().cloned())
        else {
            continue;
        };
        if old.exists() || !new.exists() || asked.len() == NEW_CASES || !asked.insert(case) {
            continue;
        }
        change.at_base = match worker.both_results(registry, &codec, &corpus, &new) {
            Ok([old, _]) if old.is_empty() => {
                "The base panics on this case, or lacks its format.\n\n".to_owned()
            }
            Ok([old, new]) if old == new => "The base gives the same.\n\n".to_owned(),
            Ok([old, new]) => {
                let diff: Vec<_> = text_diff::unified(&old, &new)
                    .lines()
                    .take(DIFF_LINES)
                    .map(Into::into)
                    .collect();
                format!(
                    "**The base gives another result** (`-`) than this branch (`+`):\n\n{}\n",
                    fenced(&diff)
                )
            }
            Err(error) => {
                format!("The base fails on this case: {}\n\n", code(&format!("{error:#}")))
            }
        };
    }
    Ok(())
}

fn top_folder(case: &Path) -> String {
    disk::show(Path::new(case.iter().next().unwrap_or_default()))
}

fn groups(
    changes: Vec<Change>,
    roots: &[PathBuf; 2],
    registry: &Registry,
    renames: &RowChanges,
) -> Vec<Group> {
    let mut by_case: BTreeMap<_, Vec<_>> = BTreeMap::new();
    changes
        .into_iter()
        .for_each(|change| by_case.entry(change.case(roots)).or_default().push(change));

    let title = |op: Op| match renames.former_name(op.name()) {
        Some(former) => {
            format!("<code>{}</code> (was <code>{}</code>)", markup(op.name()), markup(former))
        }
        None => format!("<code>{}</code>", markup(op.name())),
    };
    let mut configs = Configs::new(registry);
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (case, changes) in by_case {
        let (versions, folder) =
            (roots.each_ref().map(|root| root.join("corpus").join(&case)), top_folder(&case));
        let blame = Blame::new(&versions, registry.find(&folder).ok(), &mut configs);
        let format = blame.codec.as_ref().map_or(folder, |codec| codec.name().to_owned());
        let rows = match changes.iter().all(|change| change.kind() == "lint") {
            true => vec!["Lint".to_owned()],
            false => rows(&changes, &blame).into_iter().map(title).collect(),
        };
        groups.entry((format, rows.is_empty(), rows)).or_default().extend(changes);
    }
    groups.into_iter().map(|((format, _, rows), changes)| Group { format, rows, changes }).collect()
}

/// A changed listing explains the changes in its traces, so it is asked first.
fn rows(changes: &[Change], blame: &Blame) -> BTreeSet<Op> {
    let edits = |kind: &'static str| {
        let of_kind = changes.iter().filter(move |change| change.kind() == kind);
        of_kind.filter_map(|change| Some((change, change.old.as_deref()?, change.new.as_deref()?)))
    };
    let mut rows: BTreeSet<_> =
        edits("listing").flat_map(|(_, old, new)| blame.listing(old, new)).collect();
    if rows.is_empty() {
        rows.extend(
            edits("trace").flat_map(|(change, old, new)| blame.traces(&change.label(), old, new)),
        );
    }
    if rows.is_empty() {
        rows.extend(blame.namesake);
    }
    rows
}

/// Gives the room to the titles first, and then to one diff of each group in turn.
fn fit(groups: &[Group], mut room: usize) -> String {
    let mut take = |text: &String| room.checked_sub(text.len()).map(|left| room = left).is_some();
    let heading = |index: usize| match index.checked_sub(1).map(|before| &groups[before].format) {
        Some(format) if *format == groups[index].format => String::new(),
        _ => format!("\n### {}\n\n", code(&groups[index].format)),
    };
    let emptied = |index: usize| heading(index) + &groups[index].folded(&[]);
    let named = (0..groups.len()).take_while(|&index| take(&emptied(index))).count();

    let mut diffs = vec![Vec::new(); named];
    let mut turns: Vec<_> = (groups[..named].iter().enumerate())
        .flat_map(|(group, Group { changes, .. })| {
            (0..changes.len()).map(move |turn| (turn, group))
        })
        .collect();
    turns.sort_unstable();
    for (turn, group) in turns {
        diffs[group].extend(Some(groups[group].changes[turn].diff()).filter(&mut take));
    }

    let folded = |index: usize| heading(index) + &groups[index].folded(&diffs[index]);
    let mut out: String = (0..named).map(folded).collect();
    let all: usize = groups.iter().map(|group| group.changes.len()).sum();
    if let left_out @ 1.. = all - diffs.iter().map(Vec::len).sum::<usize>() {
        _ = write!(out, "\nTo fit into a comment, this leaves out {left_out} of {all} diffs");
        if named < groups.len() {
            _ = write!(out, ", and the last {} of {} groups", groups.len() - named, groups.len());
        }
        out += ". `git diff` on `snapshots/` shows them.\n";
    }
    out
}

impl Group {
    /// It is never longer than with no diffs, but for the diffs themselves.
    fn folded(&self, diffs: &[String]) -> String {
        let named = &self.rows[..self.rows.len().min(TITLE_ROWS)];
        let title = match self.rows.len() {
            0 => "No single opcode".to_owned(),
            1..=TITLE_ROWS => named.join(", "),
            all => format!("{} and {} more", named.join(", "), all - TITLE_ROWS),
        };
        let count = match (self.changes.len(), self.changes.len() - diffs.len()) {
            (all, 0) => format!("{all}"),
            (all, left_out) => format!("{all}, {left_out} left out"),
        };
        format!("<details><summary>{title} ({count})</summary>\n\n{}</details>\n", diffs.concat())
    }
}

impl Change {
    fn verb(&self) -> &'static str {
        match (&self.old, &self.new) {
            (None, _) => "added",
            (_, None) => "removed",
            _ => "changed",
        }
    }

    /// `listing`, `trace`, `error`, `lint` or `witness`.
    fn kind(&self) -> &str {
        let stem = Path::new(self.path.file_stem().unwrap_or_default());
        stem.extension().and_then(|kind| kind.to_str()).unwrap_or_default()
    }

    /// The label of a trace's scenario, or else the extension of its case.
    fn label(&self) -> String {
        let labelled = self.path.with_extension("").with_extension("");
        labelled.extension().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The path of its case below `corpus/`. A trace's name may have a scenario's label after that.
    fn case(&self, roots: &[PathBuf; 2]) -> PathBuf {
        let case = self.path.with_extension("").with_extension("");
        let unlabelled = case.with_extension("");
        let exists =
            |case: &Path| roots.iter().any(|root| root.join("corpus").join(case).is_file());
        if !exists(&case) && exists(&unlabelled) { unlabelled } else { case }
    }

    /// It has no lines of context, which would name rows that did not change.
    fn diff(&self) -> String {
        let [old, new] = [&self.old, &self.new]
            .map(|text| text.as_deref().unwrap_or_default().lines().collect::<Vec<_>>());
        let mut lines = Vec::new();
        for (removed, added) in changed_runs(&old, &new) {
            lines.push(format!("@@ line {}", added.start + 1));
            for (sign, run) in [('-', &old[removed]), ('+', &new[added])] {
                let shown = run.iter().take(RUN_LINES);
                lines.extend(shown.map(|line| format!("{sign}{line}")));
                let more = run.len().saturating_sub(RUN_LINES);
                lines.extend(
                    (more > 0).then(|| format!("{sign}... {more} more lines are left out")),
                );
            }
        }
        if lines.len() > DIFF_LINES {
            lines.truncate(DIFF_LINES);
            lines.push("... later changes are left out".to_owned());
        }
        let name = format!("snapshots/{}", disk::show(&self.path));
        format!("{} was {}:\n\n{}\n{}", code(&name), self.verb(), fenced(&lines), self.at_base)
    }
}
