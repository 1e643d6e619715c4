//! Findings as a compiler would show them.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use opproof_base::game::{Finding, Report, Severity};
use opproof_base::text::printable;

use super::Files;
use super::excerpt::{Excerpt, Excerpts};
use crate::exit::{BAD, GOOD, ODD};

/// The warnings, then the errors, the notes and the counts, with colours.
pub(crate) fn terminal(report: &Report, files: &Files<'_>) -> String {
    fn fold_key(finding: &Finding) -> Option<(&str, Severity, &str)> {
        Some((finding.rule.name, finding.severity, finding.fold.as_deref()?))
    }
    let mut folded: HashMap<_, usize> = HashMap::new();
    report
        .findings
        .iter()
        .filter_map(fold_key)
        .for_each(|key| *folded.entry(key).or_default() += 1);

    // Errors come last, where a terminal still shows them.
    let (errors, warnings): (Vec<_>, Vec<_>) =
        report.findings.iter().partition(|finding| finding.severity == Severity::Error);
    let (mut out, mut shown, mut excerpts) = (String::new(), HashSet::new(), Excerpts::new(files));
    for finding in warnings.iter().chain(&errors) {
        let key = fold_key(finding);
        if key.is_none_or(|key| shown.insert(key)) {
            let alike = key.map_or(0, |key| folded[&key] - 1);
            let path = files.show(&finding.place.path);
            _ = writeln!(out, "{}\n", render(finding, &path, excerpts.at(&finding.place), alike));
        }
    }
    report.notes.iter().for_each(|note| _ = writeln!(out, "note: {}", printable(note)));

    let counted = |count, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let style = if !errors.is_empty() {
        BAD
    } else if !warnings.is_empty() {
        ODD
    } else {
        GOOD
    };
    let (errors, warnings) = (counted(errors.len(), "error"), counted(warnings.len(), "warning"));
    _ = writeln!(out, "{style}{errors}, {warnings}{style:#} in {}", counted(files.count(), "file"));
    out
}

fn render(finding: &Finding, path: &str, excerpt: Option<Excerpt>, alike: usize) -> String {
    let level = if finding.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let (message, location) = (printable(&finding.message), printable(&finding.place.location));
    let (title, path) = (level.primary_title(message).id(finding.rule.name), printable(path));
    let mut group = match &excerpt {
        Some(Excerpt { text, span, line, is_listing }) => {
            let path = if *is_listing { format!("{path} (listing)").into() } else { path };
            let pointer = AnnotationKind::Primary.span(span.clone()).label(location);
            title.element(Snippet::source(text).path(path).line_start(*line).annotation(pointer))
        }
        None => title.element(Origin::path(format!("{path}: {location}"))),
    };
    if let Some(fold) = finding.fold.as_deref().filter(|_| alike > 0) {
        let more = format!("and {alike} more like it ({}), which --json lists", printable(fold));
        group = group.element(Level::NOTE.message(more));
    }
    let group = group.element(Level::NOTE.message(finding.rule.why));
    Renderer::styled().render(&[group.element(Level::HELP.message(finding.rule.mend))])
}
