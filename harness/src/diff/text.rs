//! A difference as people read it, with colours.

use std::collections::BTreeMap;
use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use opproof_base::text::{excerpt, printable};

use super::{Difference, FileDiff, Hunk, Kind, TraceDiff};
use crate::exit::ODD;

const BOLD: Style = Style::new().bold();
const HEADING: Style = AnsiColor::Cyan.on_default();
const REMOVED: Style = AnsiColor::Red.on_default();
const ADDED: Style = AnsiColor::Green.on_default();

/// The most lines that are shown of each side of a hunk.
const HUNK_LINES: usize = 200;
/// In a line longer than this the eye misses a change, so the values that changed are named.
const LONG_LINE: usize = 100;
const NAMED_FIELDS: usize = 8;

/// All files that differ, and then the verdict.
pub(crate) fn text(difference: &Difference) -> String {
    let Difference { files, unchanged, skipped, .. } = difference;
    let mut out: String = files.iter().map(file_text).collect();
    if files.len() + unchanged + skipped > 1 {
        let harmless = files.iter().filter(|file| !file.kind.matters()).count();
        _ = write!(out, "files: {} differ", files.len());
        if harmless > 0 {
            _ = write!(out, " ({harmless} only in junk, spelling or order)");
        }
        _ = writeln!(out, ", {unchanged} equal, {skipped} skipped (no known format)");
    }
    out
}

/// One file: its changes of meaning, where its traces part, and then its other changes.
fn file_text(file: &FileDiff) -> String {
    let mut out = String::new();
    let format = file.format.map(|format| format!(" ({format})")).unwrap_or_default();
    match (&file.old, &file.new) {
        (Some(old), Some(new)) => {
            line(BOLD, "--- ", old, &mut out);
            line(BOLD, "+++ ", &format!("{new}{format}"), &mut out);
        }
        (Some(old), None) => line(BOLD, "removed: ", &format!("{old}{format}"), &mut out),
        (None, Some(new)) => line(BOLD, "added: ", &format!("{new}{format}"), &mut out),
        (None, None) => {}
    }
    file.notes.iter().for_each(|note| line(ODD, "note: ", note, &mut out));
    let (weighty, harmless): (Vec<_>, Vec<_>) = file.hunks.iter().partition(|h| h.kind.matters());
    weighty.iter().for_each(|hunk| hunk_text(hunk, &mut out));
    file.traces.iter().for_each(|traces| trace_text(traces, &mut out));
    harmless.iter().for_each(|hunk| hunk_text(hunk, &mut out));
    if file.old.is_some() && file.new.is_some() && file.format.is_some() && !file.hunks.is_empty() {
        line(BOLD, "", &verdict(file), &mut out);
    }
    out
}

fn hunk_text(hunk: &Hunk, out: &mut String) {
    let place = match (&hunk.within[..], hunk.new_offset.or(hunk.old_offset)) {
        ([], Some(offset)) => format!("offset {offset} ({offset:#x})"),
        ([], None) => "top level".to_owned(),
        (within, _) => within.join(" > "),
    };
    line(HEADING, "@@ ", &format!("{place} @@ {}", hunk.kind.name()), out);
    hunk.before.iter().for_each(|text| line(Style::new(), " ", text, out));
    for (style, sign, lines) in [(REMOVED, "-", &hunk.removed), (ADDED, "+", &hunk.added)] {
        lines.iter().take(HUNK_LINES).for_each(|text| line(style, sign, text, out));
        if let more @ 1.. = lines.len().saturating_sub(HUNK_LINES) {
            line(style, sign, &format!("... {more} more lines, which --json has"), out);
        }
    }
    hunk.after.iter().for_each(|text| line(Style::new(), " ", text, out));
    if hunk.added.iter().any(|text| text.len() > LONG_LINE) {
        for field in hunk.fields.iter().take(NAMED_FIELDS) {
            let [old, new] =
                [&field.old, &field.new].map(|v| excerpt(v.as_deref().unwrap_or("none")));
            if old != new {
                line(HEADING, "= ", &format!("{}: {old} -> {new}", field.name), out);
            }
        }
    }
}

fn trace_text(traces: &TraceDiff, out: &mut String) {
    let TraceDiff { program, set, equal_steps, old, new } = traces;
    let of = program.as_ref().map(|program| format!(" of {program}")).unwrap_or_default();
    let Some((old, new)) = old.as_ref().zip(new.as_ref()) else {
        let agree = format!("{of} agree for all their steps ({equal_steps})");
        line(HEADING, "the traces", &agree, out);
        return;
    };
    let (with, set) = (if set.is_empty() { "" } else { ", given " }, set.join(" "));
    line(HEADING, "the traces", &format!("{of} part at step {}{with}{set}", equal_steps + 1), out);
    line(REMOVED, "  old: ", old, out);
    line(ADDED, "  new: ", new, out);
}

fn verdict(file: &FileDiff) -> String {
    let mut counts: BTreeMap<Kind, usize> = BTreeMap::new();
    file.hunks.iter().for_each(|hunk| *counts.entry(hunk.kind).or_default() += 1);
    let kinds = counts.iter().rev();
    if file.kind.matters() {
        let counts: Vec<_> =
            kinds.map(|(kind, count)| format!("{count} {}", kind.name())).collect();
        return format!("changes: {}", counts.join(", "));
    }
    let kinds: Vec<_> = kinds.map(|(kind, _)| kind.name()).collect();
    format!("no change of meaning: the files differ only in {}", kinds.join(" and "))
}

fn line(style: Style, prefix: &str, text: &str, out: &mut String) {
    _ = writeln!(out, "{style}{prefix}{}{style:#}", printable(text));
}
