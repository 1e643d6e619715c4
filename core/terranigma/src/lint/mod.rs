//! The mistakes that can be found in scripts, spawn lists and ROMs without playing.

mod paths;
mod references;
mod registers;
pub(crate) mod rules;

use std::path::Path;

use crate::model::fault::Problem;
use crate::model::program::Program;
use crate::model::rom::image::{self, WrongChecksum};
use crate::tables::address::Long;
use crate::tables::layout::Unreadable;
use opproof_base::game::{Place, Reference, Report, Severity};
use paths::Paths;

/// A decoded file of a mod.
pub(crate) struct DecodedFile<'a> {
    pub(crate) path: &'a Path,
    pub(crate) program: &'a Program<'a>,
    /// Where a byte of the program lies in the file.
    pub(crate) file_offset: &'a dyn Fn(usize) -> usize,
}

impl DecodedFile<'_> {
    pub(crate) fn lint(&self, report: &mut Report) {
        if self.program.space.origin.is_none() {
            report.note(
                "in files without an origin only relative branches are followed and checked; \
                 give one with --origin or in opproof.toml",
            );
        }
        self.report_faults(report);
        self.report_paths(report);
    }

    /// Notes a wrong checksum of a ROM that is called `shown`. The console itself ignores it.
    pub(crate) fn note_checksum(&self, shown: &str, report: &mut Report) {
        if let Some(wrong) = image::wrong_checksum(self.program.image()) {
            let WrongChecksum { stored, complement, right } = wrong;
            report.note(format!(
                "{shown}: the checksum in the ROM's header is wrong: it is ${stored:04X} with the \
                 complement ${complement:04X}, and should be ${right:04X} with ${:04X}; `encode` \
                 and `apply` mend it with --fix-checksum",
                !right
            ));
        }
    }

    /// Adds each use of an event flag to `found`.
    pub(crate) fn references(&self, found: &mut Vec<Reference>) {
        references::each_use(self.program, |offset, flag, role| {
            let name = format!("${flag:03X}");
            found.push(Reference::new("flag", flag, name, role, self.place(offset)));
        });
    }

    fn report_faults(&self, report: &mut Report) {
        for fault in &self.program.faults {
            let rule = match fault.problem {
                // A fragment may end anywhere.
                Problem::Command(_, Unreadable::CutOff) | Problem::Code(_) => continue,
                Problem::EntryOutside(_) => continue,
                Problem::Command(..) | Problem::Record(_) => &rules::UNKNOWN_LENGTH,
                Problem::UnknownRecord(_) | Problem::WidthUnknown => &rules::UNKNOWN_LENGTH,
                Problem::Overlap | Problem::Inside(_) => &rules::BAD_TARGET,
                Problem::NotRom(_) | Problem::Blank(_) => &rules::BAD_TARGET,
                Problem::ShortChoices(_) => &rules::BAD_TARGET,
                Problem::WidthConflict => &rules::WIDTH_CONFLICT,
                Problem::ListLoop => &rules::ENDLESS_LOOP,
            };
            let finding = report.add(
                rule,
                self.place_at(fault.offset, fault.address),
                fault.problem.to_string(),
            );
            match fault.problem {
                Problem::Command(_, Unreadable::Unusable) => finding.severity = Severity::Error,
                Problem::Command(..) => finding.fold = Some(finding.message.clone()),
                _ => {}
            }
        }
    }

    fn report_paths(&self, report: &mut Report) {
        let (paths, items) = (Paths::new(self.program), &self.program.items);
        let place = |index: usize| self.place(items[index].offset);
        let (nested, mut abandoned) = (paths.nested_loops(), paths.abandoned_loops());
        abandoned.retain(|inner, _| !nested.contains_key(inner));
        for (inner, outer) in abandoned {
            let outer = place(outer).location;
            let message =
                format!("this starts a loop, but the one of {outer} never came to its end");
            report.add(&rules::NESTED_LOOP, place(inner), message).severity = Severity::Warning;
        }
        for (inner, outer) in nested {
            let outer = place(outer).location;
            let message = format!("this starts a loop while the one of {outer} is running");
            report.add(&rules::NESTED_LOOP, place(inner), message);
        }
        for (inner, (outer, is_needed)) in paths.nested_calls() {
            let outer = place(outer).location;
            let message = format!("this overwrites the return point of the call at {outer}");
            let finding = report.add(&rules::NESTED_CALL, place(inner), message);
            if !is_needed {
                finding.severity = Severity::Warning;
            }
        }
        let misuses = registers::misuses(&paths);
        for (command, sep) in misuses.narrow_index {
            let sep = place(sep).location;
            let message = format!(
                "a command needs 16-bit index registers, but they are 8 bits wide since {sep}"
            );
            report.add(&rules::NARROW_INDEX, place(command), message);
        }
        for (command, push) in misuses.open_push {
            let push = place(push).location;
            let message = format!("this can yield while the push at {push} is still open");
            report.add(&rules::OPEN_PUSH, place(command), message);
        }
        for end in paths.endless_loops() {
            let message = "this closes a loop that has no pause and no way out".to_owned();
            report.add(&rules::ENDLESS_LOOP, place(end), message);
        }
    }

    /// The place of the item at `offset`.
    fn place(&self, offset: usize) -> Place {
        let holder = self.program.holding(offset).map(|index| &self.program.items[index]);
        self.place_at(offset, holder.map_or(0, |it| it.address + (offset - it.offset) as u32))
    }

    fn place_at(&self, offset: usize, address: u32) -> Place {
        let location = match self.program.space.origin {
            Some(_) => Long(address).to_string(),
            None => format!("offset {offset}"),
        };
        Place::new(self.path, (self.file_offset)(offset), location)
    }
}
