//! The game: its formats, its flags, lint and cross-references.

use opproof_base::game::{Game, Mod, PathFlag, Reference, Report, Rule};

use crate::lint;
use crate::tables::names;

pub(crate) struct Zanzarah;

impl Game for Zanzarah {
    fn name(&self) -> &'static str {
        "zanzarah"
    }

    fn formats(&self) -> &'static [&'static str] {
        &[names::SCRIPT, names::ACTOR, names::TABLE, names::INDEX, names::ARCHIVE, names::SCENE]
    }

    fn path_flags(&self) -> &'static [PathFlag] {
        const {
            &[
                PathFlag::new("database", "DIR", "The folder of ZanZarah's database tables")
                    .looking_for(&["fbs"]),
                PathFlag::new("actors", "DIR", "A folder of ZanZarah's actor files")
                    .looking_for(&["aed", "pak"]),
                PathFlag::new("scenes", "DIR", "A folder or an archive of ZanZarah's scenes")
                    .looking_for(&["scn", "pak"]),
            ]
        }
    }

    fn limits(&self) -> &'static [(u64, &'static str)] {
        crate::limits::ALL
    }

    fn rules(&self) -> &'static [&'static Rule] {
        lint::rules::RULES
    }

    fn lint(&self, files: &Mod<'_>, report: &mut Report) {
        lint::files::check(files, report);
    }

    fn references(&self, files: &Mod<'_>) -> Vec<Reference> {
        lint::references::list(files)
    }
}
