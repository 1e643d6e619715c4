//! Checks that each attachment leads to a handler that can run.

use std::collections::{BTreeSet, HashSet};

use super::assignments::Assignment;
use super::census::{Census, Use, User};
use super::rules::{
    DEAD_EVENT, DUPLICATE_SCRIPT_ID, MISSING_HANDLER, MISSING_SCRIPT, UNKNOWN_TRAP,
};
use crate::install::{Handler, IDS, Install, ScriptFile};
use crate::model::dialog::LoadedLine;
use crate::tables::event::{Caller, San};
use opproof_base::game::{Place, Report, Rule, Severity};

pub(super) fn check(census: &Census<'_>, report: &mut Report) {
    let (absent, unverified, absent_dialogs) = Default::default();
    let mut links = Links { report, absent, unverified, absent_dialogs };
    for used in &census.uses {
        let install = &census.modules[used.module].install;
        links.check_handler(used, install, census);
        links.check_event(used, install);
        links.check_trap(used, install);
    }
    links.note_what_was_not_checked(census);
    note_computed_assignments(census, report);
    check_unattached_duplicates(census, report);
}

struct Links<'r> {
    report: &'r mut Report,
    /// The ids that may have a file among the base game's scripts.
    absent: BTreeSet<i32>,
    /// The ids whose file may import a handler from a module that is not at hand.
    unverified: BTreeSet<i32>,
    /// The ids that scripts assign to `san_dialog`, and that may pick one of the base game's dialogs.
    absent_dialogs: BTreeSet<i32>,
}

impl Links<'_> {
    fn check_handler(&mut self, used: &Use, install: &Install<'_>, census: &Census<'_>) {
        let (id, san) = (used.attachment.script, used.san);
        if used.is_marker && !install.scripts().raise(install.world, san) {
            return;
        }
        // The slot picks a dialog, which needs no handler, and needs a script only for its code.
        let dialogs = if san == San::DIALOG { install.dialogs(id) } else { Vec::new() };
        let has_code = |line: &LoadedLine| line.test().or(line.effect()).is_some();
        match install.scripts().with_id(id) {
            [] if dialogs.iter().any(|dialog| !dialog.loaded.lines().iter().any(has_code)) => {}
            [file] if census.is_asked_about(&file.path) && is_refused(file, install) => {}
            [] if IDS.contains(&id) && !install.has_base_scripts() => _ = self.absent.insert(id),
            [] => self.add(
                &MISSING_SCRIPT,
                used,
                format!("{san} names script {id}, which has no file"),
            ),
            [file] => match install.scripts().handler(install.world, file, san) {
                Handler::Found => {}
                Handler::Missing | Handler::Unverified if !dialogs.is_empty() => {}
                Handler::Unverified => _ = self.unverified.insert(id),
                Handler::Missing
                    if (san, used.user) == (San::DIALOG, User::Python)
                        && !census.has_base_dialogs(install) =>
                {
                    self.absent_dialogs.insert(id);
                }
                Handler::Missing => {
                    let mut message = format!("{} has no function {san}", file.name());
                    if san == San::DIALOG {
                        message += ", and no dialog at hand has its id";
                    }
                    self.add(&MISSING_HANDLER, used, message);
                }
            },
            _ => self.add(&DUPLICATE_SCRIPT_ID, used, rivals(id, install)),
        }
    }

    fn check_event(&mut self, used: &Use, install: &Install<'_>) {
        if used.san.caller() == Caller::Nobody && !install.scripts().raise(install.world, used.san)
        {
            let message = format!(
                "nothing raises {}, which names script {}",
                used.san, used.attachment.script
            );
            self.add(&DEAD_EVENT, used, message);
        }
    }

    fn check_trap(&mut self, used: &Use, install: &Install<'_>) {
        let (San::TRAP, counter @ 1..) = (used.san, used.attachment.counters.0[0]) else { return };
        match install.traps() {
            Some(traps) if traps.get(counter).is_some() => {}
            Some(_) => {
                self.add(&UNKNOWN_TRAP, used, format!("traps.tab has no trap of type {counter}"))
            }
            None => self.report.note(
                "types of trap were not checked where no layer has rules/traps.tab; \
                 --protos adds the base game's rules",
            ),
        }
    }

    /// Only what is known to be on a map and to run there can be an error.
    fn add(&mut self, rule: &'static Rule, used: &Use, mut message: String) {
        match used.user {
            User::Prototype { heirs: 0 } => message += "; no placed object inherits this",
            User::Prototype { heirs: 1 } => message += "; 1 placed object inherits this",
            User::Prototype { heirs } => {
                message += &format!("; {heirs} placed objects inherit this")
            }
            User::Object | User::Ground | User::Python => {}
        }
        let finding = self.report.add(rule, used.place.clone(), message);
        if !matches!(used.user, User::Object | User::Prototype { heirs: 1.. }) {
            finding.severity = Severity::Warning;
            finding.fold = Some(format!("script {}", used.attachment.script));
        }
    }

    fn note_what_was_not_checked(self, census: &Census<'_>) {
        let is_incomplete = census.modules.iter().any(|module| module.install.is_base_doubted());
        if is_incomplete && !self.absent.is_empty() {
            self.report.note(format!(
                "the base game's scripts at hand are plainly incomplete, so script ids with no file \
                 were not checked ({}); --game adds a whole game's folder",
                some_of(&self.absent)
            ));
        } else if !self.absent.is_empty() {
            self.report.note(format!(
                "script ids that are not in this mod were not checked ({}); \
                 --scripts adds the base game's scripts",
                some_of(&self.absent)
            ));
        }
        if !self.absent_dialogs.is_empty() {
            self.report.note(format!(
                "ids that scripts assign to san_dialog were not checked where they have no function \
                 and no dialog at hand ({})",
                some_of(&self.absent_dialogs)
            ));
        }
        if !self.unverified.is_empty() {
            self.report.note(format!(
                "handlers that could come from an absent module, or from one that is no Python, \
                 were not checked (scripts {}); --scripts adds the folder that has it",
                some_of(&self.unverified)
            ));
        }
    }
}

/// Whether a file has a syntax error, which is reported in the file itself.
fn is_refused(file: &ScriptFile, install: &Install<'_>) -> bool {
    file.source(install.world).is_some_and(|outline| outline.module.is_err())
}

fn note_computed_assignments(census: &Census<'_>, report: &mut Report) {
    let computed = census.assignments.iter().filter(|assigned| {
        assigned.script != Some(0) && (assigned.san.is_none() || assigned.script.is_none())
    });
    let places = computed.map(|Assignment { place, .. }| {
        let line = place.location.split(',').next().unwrap_or_default();
        format!("{} {line}", place.path.file_name().unwrap_or_default().display())
    });
    let places: BTreeSet<_> = places.collect();
    if !places.is_empty() {
        report.note(format!(
            "assignments to .scripts[...] whose event or id is computed were not checked ({})",
            some_of(&places)
        ));
    }
}

/// Reports the mod's own files that share an id, where no attachment has said so already.
fn check_unattached_duplicates(census: &Census<'_>, report: &mut Report) {
    let mut reported: HashSet<_> = census
        .uses
        .iter()
        .map(|used| (used.attachment.script, &census.modules[used.module].install))
        .filter_map(|(id, install)| (install.scripts().with_id(id).len() > 1).then_some(id))
        .collect();
    for install in census.modules.iter().map(|module| &module.install) {
        for (id, files) in install.scripts().ids().filter(|(_, files)| files.len() > 1) {
            let own = files.iter().find(|file| census.is_asked_about(&file.path));
            if let Some(file) = own.filter(|_| reported.insert(id)) {
                let place = Place::new(&file.path, 0, format!("script {id}"));
                report.add(&DUPLICATE_SCRIPT_ID, place, rivals(id, install));
            }
        }
    }
}

fn rivals(id: i32, install: &Install<'_>) -> String {
    let names: Vec<_> = install.scripts().with_id(id).iter().map(|file| file.name()).collect();
    format!("script {id} could be {}", names.join(" or "))
}

/// The first few of some numbers, for a note.
pub(super) fn some_of<T: ToString>(numbers: &BTreeSet<T>) -> String {
    const SHOWN: usize = 5;
    let shown = numbers.iter().take(SHOWN).map(T::to_string).collect::<Vec<_>>().join(", ");
    match numbers.len().saturating_sub(SHOWN) {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
