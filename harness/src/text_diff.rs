//! Short line diffs for messages.

use std::fmt::Write;
use std::ops::Range;

use anstyle::AnsiColor;
use opproof_base::text::printable;
use similar::TextDiff;

const CONTEXT_LINES: usize = 2;
const SHOWN_LINES: usize = 40;
/// The most lines that are compared after the first difference, which bounds the time it takes.
const COMPARED_LINES: usize = 2_000;
pub(crate) const HEX_ROW: usize = 16;

/// The first differences of two texts as a unified diff. It is empty if their lines are equal.
pub(crate) fn unified(old: &str, new: &str) -> String {
    let (old, new): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());
    let equal = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let start = equal.saturating_sub(CONTEXT_LINES);
    let equal_end = old[equal..].iter().rev().zip(new[equal..].iter().rev());
    let skipped_end = equal_end.take_while(|(old, new)| old == new).count();
    let skipped_end = skipped_end.saturating_sub(CONTEXT_LINES);
    let window = |lines: &[&str]| start..(lines.len() - skipped_end).min(start + COMPARED_LINES);
    let diff = TextDiff::from_slices(&old[window(&old)], &new[window(&new)]);

    let mut lines = Vec::new();
    for group in diff.grouped_ops(CONTEXT_LINES) {
        lines.extend(
            group.first().map(|op| format!("@@ line {}", start + op.old_range().start + 1)),
        );
        let changes = group.iter().flat_map(|op| diff.iter_changes(op));
        lines.extend(changes.map(|change| format!("{}{}", change.tag(), change.value())));
    }
    if lines.len() > SHOWN_LINES {
        lines.truncate(SHOWN_LINES);
        lines.push("... and more".to_owned());
    }
    lines.iter().map(|line| format!("{}\n", printable(line))).collect()
}

/// A diff of the rows of hex around `offset`.
pub(crate) fn hex_around(old: &[u8], new: &[u8], offset: usize) -> String {
    let start = (offset / HEX_ROW).saturating_sub(1) * HEX_ROW;
    let rows = start..start + 4 * HEX_ROW;
    unified(&hex_rows(old, rows.clone()), &hex_rows(new, rows))
}

/// The part of `range` that `bytes` has, in rows that start with their offset.
pub(crate) fn hex_rows(bytes: &[u8], range: Range<usize>) -> String {
    let shown = bytes.get(range.start..range.end.min(bytes.len())).unwrap_or_default();
    let mut text = String::new();
    for (index, row) in shown.chunks(HEX_ROW).enumerate() {
        _ = write!(text, "{:08x} ", range.start + index * HEX_ROW);
        row.iter().for_each(|byte| _ = write!(text, " {byte:02x}"));
        text.push('\n');
    }
    text
}

/// `text` made printable, and cut to at most `characters` of its own.
pub(crate) fn cut(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}...", printable(&text[..end])),
        None => printable(text).into_owned(),
    }
}

/// A diff for a terminal, with each line behind `indent`.
pub(crate) fn coloured(diff: &str, indent: &str) -> String {
    let line = |line: &str| {
        let style = match line.bytes().next() {
            Some(b'+') => AnsiColor::Green.on_default(),
            Some(b'-') => AnsiColor::Red.on_default(),
            Some(b'@') => AnsiColor::Cyan.on_default(),
            _ => anstyle::Style::new(),
        };
        format!("{indent}{style}{}{style:#}\n", printable(line))
    };
    diff.lines().map(line).collect()
}
