//! The game as a whole: which files lint and cross-references look at.

use super::{Bps, Ips, Rom, Script, Spawns};
use crate::lint::{DecodedFile, rules};
use crate::model::patch::code::{PatchCode, Write};
use crate::model::program::Program;
use opproof_base::Format;
use opproof_base::game::{Game, Mod, Reference, Report, Rule};

pub(crate) struct Terranigma;

impl Game for Terranigma {
    fn name(&self) -> &'static str {
        "terranigma"
    }

    fn formats(&self) -> &'static [&'static str] {
        &[
            "terranigma-script",
            "terranigma-spawns",
            "terranigma-rom",
            "terranigma-ips",
            "terranigma-bps",
            "terranigma-2016",
        ]
    }

    fn limits(&self) -> &'static [(u64, &'static str)] {
        crate::limits::ALL
    }

    fn rules(&self) -> &'static [&'static Rule] {
        &rules::ALL
    }

    fn lint(&self, files: &Mod<'_>, report: &mut Report) {
        let others = each_decoded(files, |file, format| {
            file.lint(report);
            if format == Rom::info().name {
                file.note_checksum(&files.world.show(file.path), report);
            } else if [Ips::info().name, Bps::info().name].contains(&format) {
                report.note(
                    "of a patch alone only the code that --entry leads to is checked; to check all \
                     of it in its ROM, name that with --onto",
                );
            }
        });
        for format in others {
            report.note(format!("the game does not use {format}, so no rule applies to it"));
        }
    }

    fn references(&self, files: &Mod<'_>) -> Vec<Reference> {
        let mut found = Vec::new();
        each_decoded(files, |file, _| file.references(&mut found));
        found
    }
}

/// Visits the files that hold the game's own encoding, and that decode. Gives the formats of
/// the files that hold another.
fn each_decoded(
    files: &Mod<'_>,
    mut visit: impl FnMut(&DecodedFile<'_>, &str),
) -> Vec<&'static str> {
    let mut others = Vec::new();
    for file in files.files {
        let Some(bytes) = files.world.read(&file.path) else { continue };
        let (path, format, options) = (&*file.path, file.format, &file.setting.options);
        let mut visit = |program: &Program<'_>, file_offset: &dyn Fn(usize) -> usize| {
            visit(&DecodedFile { path, program, file_offset }, format);
        };
        let mut visit_patch = |writes: Vec<Write<'_>>| {
            let code = PatchCode::read(&writes, options);
            visit(&code.program, &|offset| code.offset_in(&bytes, offset));
        };
        let program = match format {
            name if name == Script::info().name => Script::decode(&bytes, options).ok(),
            name if name == Spawns::info().name => Spawns::decode(&bytes, options).ok(),
            name if name == Rom::info().name => {
                Rom::decode(&bytes, options).ok().map(|it| it.program)
            }
            name if name == Ips::info().name => {
                Ips::decode(&bytes, options).iter().for_each(|patch| visit_patch(patch.writes()));
                continue;
            }
            name if name == Bps::info().name => {
                Bps::decode(&bytes, options).iter().for_each(|patch| visit_patch(patch.writes()));
                continue;
            }
            name => {
                others.push(name);
                continue;
            }
        };
        if let Some(program) = &program {
            let header = bytes.len() - program.space.len;
            visit(program, &|offset| header + offset);
        }
    }
    others
}
