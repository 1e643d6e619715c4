//! The game as a whole: which files lint and cross-references look at.

use super::{Bps, Ips, Rom, Script, Spawns};
use crate::lint::{Decoded, rules};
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

    fn rules(&self) -> &'static [&'static Rule] {
        &rules::ALL
    }

    fn lint(&self, files: &Mod<'_>, report: &mut Report) {
        let others = each_decoded(files, |file, format| {
            file.lint(report);
            if format == Rom::info().name {
                file.note_checksum(&files.world.show(file.path), report);
            }
        });
        for format in others {
            report.note(match [Ips::info().name, Bps::info().name].contains(&format) {
                true => {
                    "the code of a patch is checked only in its ROM; name that with --onto".into()
                }
                false => format!("the game does not use {format}, so no rule applies to it"),
            });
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
fn each_decoded(files: &Mod<'_>, mut visit: impl FnMut(&Decoded<'_>, &str)) -> Vec<&'static str> {
    let mut others = Vec::new();
    for file in files.files {
        let Some(bytes) = files.world.read(&file.path) else { continue };
        let options = &file.setting.options;
        let decoded = match file.format {
            name if name == Script::info().name => Script::decode(&bytes, options),
            name if name == Spawns::info().name => Spawns::decode(&bytes, options),
            name if name == Rom::info().name => Rom::decode(&bytes, options).map(|rom| rom.program),
            name => {
                others.push(name);
                continue;
            }
        };
        if let Ok(program) = &decoded {
            let skipped = bytes.len() - program.space.len;
            visit(&Decoded { path: &file.path, program, skipped }, file.format);
        }
    }
    others
}
