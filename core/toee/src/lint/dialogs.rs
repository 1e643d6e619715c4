//! Checks the lines of each dialog: that they load, that their keys fit, and what they offer.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::census::Census;
use super::code::line_place;
use super::lines::CheckedDialog;
use super::rules::{
    BLANK_FOR_WOMEN, DIALOG_STOPS_LOADING, DUPLICATE_DIALOG_KEY, MISREAD_DIALOG_LINE,
    MISSING_DIALOG_LINE, TOO_MANY_REPLIES,
};
use crate::model::dialog::{Field, LoadedLine, Stop};
use crate::python::ast::ExprKind;
use crate::python::parse_test;
use crate::tables::dialog::{Bound, REPLY_ROOM, Speaker};
use opproof_base::game::{Place, Report, Severity};

/// The scores that a player can have. A bound beyond them is a way to switch a reply off.
const INTELLIGENCE: std::ops::RangeInclusive<u32> = 1..=50;

pub(super) fn check(census: &Census<'_>, report: &mut Report) {
    for dialog in &census.dialogs {
        dialog.check_loading(report);
        dialog.check_keys(report);
        dialog.check_gotos(report);
        dialog.check_texts_for_women(report);
        dialog.check_reply_counts(report);
    }
}

impl CheckedDialog {
    fn check_loading(&self, report: &mut Report) {
        let loaded = &self.file.loaded;
        let mut slips = &self.slips[..];
        if let Some(stop) = &loaded.stop {
            let cause = slips.split_last().filter(|(slip, _)| slip.reaches_the_end);
            slips = cause.map_or(slips, |(_, earlier)| earlier);
            self.report_stop(stop, cause.map(|(slip, _)| &loaded.lines()[slip.line]), report);
        } else if loaded.lines().is_empty() {
            let place = Place::new(&self.file.path, 0, "line 1");
            let mut message = "this file has no line of dialog, so it fails to load".to_owned();
            let has = |byte| self.file.bytes.contains(&byte);
            if has(b'{') && has(b'\r') && !has(b'\n') {
                message += "; its lines end in CR alone, so its first comment never ends";
            }
            report.add(&DIALOG_STOPS_LOADING, place, message);
        }
        for line in slips.iter().map(|slip| &loaded.lines()[slip.line]) {
            let message = "this line does not have seven fields that start with a key, so it is \
                           misread, and the lines after it may be too";
            report.add(&MISREAD_DIALOG_LINE, self.place(line, Field::Key), message.to_owned());
        }
    }

    /// Reports a stop at the line that is to blame, which may be an earlier one.
    fn report_stop(&self, stop: &Stop, slip: Option<&LoadedLine>, report: &mut Report) {
        let (text_line, lost) = (self.file.text_line(stop.offset), self.lost_keys.len());
        let loss = match lost {
            0 => String::new(),
            1 => "; 1 line is lost".to_owned(),
            _ => format!("; {lost} lines are lost"),
        };
        let (place, message) = match (slip, stop.key.as_ref().filter(|key| key.has_digits())) {
            (Some(line), _) => (
                self.place(line, Field::Key),
                format!(
                    "this line lacks a field or a brace, or has one too many, so all after it is \
                     misread, and loading stops on line {text_line}: {stop}{loss}"
                ),
            ),
            (None, key) => {
                let key = key.map(|key| format!(", key {}", key.value)).unwrap_or_default();
                let place =
                    Place::new(&self.file.path, stop.offset, format!("line {text_line}{key}"));
                (place, format!("loading stops here: {stop}{loss}"))
            }
        };
        let finding = report.add(&DIALOG_STOPS_LOADING, place, message);
        if lost == 0 && !self.file.loaded.lines().is_empty() {
            finding.severity = Severity::Warning;
        }
    }

    fn check_keys(&self, report: &mut Report) {
        let mut first_with_key = HashMap::new();
        for (_, line) in self.lines() {
            let first = *first_with_key.entry(line.key.value).or_insert(line);
            if !std::ptr::eq(first, line) {
                let text_line = self.file.text_line(first.offset_of(Field::Key));
                let message = format!("line {text_line} has the key {} too", line.key.value);
                report.add(&DUPLICATE_DIALOG_KEY, self.place(line, Field::Key), message);
            }
        }
    }

    fn check_gotos(&self, report: &mut Report) {
        for (_, line) in self.lines() {
            let Some(key) = line.goto().and_then(|goto| goto.key()) else { continue };
            if let Some(fault) = self.fault_of_target(key) {
                let message = format!("{} goes to {key}, {fault}", line.key.value);
                report.add(&MISSING_DIALOG_LINE, self.place(line, Field::Goto), message);
            }
        }
    }

    fn check_texts_for_women(&self, report: &mut Report) {
        // For each key, whether all the replies that lead there ask for the player's gender.
        let mut is_gendered = HashMap::new();
        for (_, line) in self.lines() {
            let asks = memchr::memmem::find(line.test().unwrap_or_default(), b"gender").is_some();
            if let Some(key) = line.goto().and_then(|goto| goto.key()) {
                *is_gendered.entry(key).or_insert(true) &= asks;
            }
        }
        for (_, line) in self.lines().filter(|(_, line)| line.is_blank_for_women()) {
            if is_gendered.get(&line.key.value) != Some(&true) {
                let message = format!("{} has no text for a female player", line.key.value);
                report.add(&BLANK_FOR_WOMEN, self.place(line, Field::Female), message).fold =
                    Some(self.file.name());
            }
        }
    }

    fn check_reply_counts(&self, report: &mut Report) {
        let (loaded, sound) = (&self.file.loaded, HashSet::<_>::from_iter(self.places()));
        // An NPC's line with a goto sells a rumour, and offers none of its replies.
        let speaks = |line: &LoadedLine| line.speaker() == Speaker::Npc && line.goto().is_none();
        for (place, line) in self.lines().filter(|(_, line)| speaks(line)) {
            let replies = loaded.replies(place).take_while(|reply| sound.contains(reply));
            let replies = replies.map(|reply| &loaded.lines()[reply]);
            let sure: Vec<_> = replies.filter(|reply| reply.test().is_none_or(is_true)).collect();
            if let Some(message) = overflow(line, &sure) {
                report.add(&TOO_MANY_REPLIES, self.place(line, Field::Key), message);
            }
        }
    }

    fn place(&self, line: &LoadedLine, field: Field) -> Place {
        line_place(&self.file, line, line.offset_of(field))
    }
}

/// Says for whom more of a line's `replies` pass their bounds than there is room for.
fn overflow(line: &LoadedLine, replies: &[&LoadedLine]) -> Option<String> {
    let offered = |score: u32| {
        replies.iter().filter(move |reply| reply.bound().is_some_and(|bound| bound.allows(score)))
    };
    let bounds = replies.iter().filter_map(|reply| reply.bound());
    let scores: BTreeSet<_> =
        bounds.map(Bound::score).filter(|s| INTELLIGENCE.contains(s)).collect();
    let score = scores.into_iter().rev().max_by_key(|&score| offered(score).count())?;
    let first_hidden = offered(score).nth(REPLY_ROOM)?.key.value;
    let is_for_all = offered(score).all(|reply| reply.bound() == Some(Bound::AtLeast(1)));
    let whom = if is_for_all { String::new() } else { format!(" at Intelligence {score}") };
    Some(format!(
        "{} offers {} replies{whom}, and there is room for {REPLY_ROOM}; those from {first_hidden} \
         on are not shown",
        line.key.value,
        offered(score).count()
    ))
}

/// Whether a test is a constant that always holds.
fn is_true(test: &[u8]) -> bool {
    parse_test(test).is_ok_and(|test| match test.kind {
        ExprKind::Int(value) => value != 0,
        ExprKind::Name(name) => &*name == "True",
        _ => false,
    })
}
