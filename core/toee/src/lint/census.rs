//! Everything in a mod that attaches a script, each once and in the file that stores it.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::assignments::{Assignment, assignments_in};
use super::code::Code;
use super::lines::CheckedDialog;
use crate::install::{DialogFile, Install, Prototype, Prototypes};
use crate::model::attachment::Attachment;
use crate::model::object::Object;
use crate::model::owner::{OwnerKind, Placed, ScriptOwner, Slot, attached, prototype_label};
use crate::model::sector::Sector;
use crate::tables::event::San;
use crate::tables::format_names;
use opproof_base::DirEntry;
use opproof_base::game::{Mod, ModFile, Place};

pub(super) struct Census<'a> {
    /// Those with maps come first.
    pub(super) modules: Vec<Module<'a>>,
    pub(super) uses: Vec<Use>,
    pub(super) dialogs: Vec<CheckedDialog>,
    pub(super) code: Vec<Code<'a>>,
    pub(super) assignments: Vec<Assignment>,
    roots: &'a [PathBuf],
}

/// The files at hand that share their layers.
pub(super) struct Module<'a> {
    pub(super) install: Install<'a>,
    pub(super) placed: Vec<OnMap<'a>>,
    pub(super) tables: Vec<&'a Path>,
    dialogs: Vec<&'a Path>,
}

/// An object, a tile script or a sector script.
pub(super) struct OnMap<'a> {
    pub(super) file: &'a Path,
    pub(super) is_whole_file: bool,
    pub(super) owner: ScriptOwner,
}

/// A script tied to an event.
pub(super) struct Use {
    /// An index into the modules.
    pub(super) module: usize,
    pub(super) user: User,
    pub(super) san: San,
    pub(super) attachment: Attachment,
    /// Whether it is a `san_trap` slot with no type of trap. That never springs, so mods keep
    /// other ids in it.
    pub(super) is_marker: bool,
    pub(super) place: Place,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum User {
    Object,
    Ground,
    Prototype { heirs: usize },
    Python,
}

impl<'a> Census<'a> {
    pub(super) fn take(files: &Mod<'a>) -> Self {
        let (uses, dialogs, code, assignments) = Default::default();
        let mut census =
            Self { modules: modules(files), uses, dialogs, code, assignments, roots: files.roots };
        census.add_code();
        census.uses = [census.on_maps(), census.in_tables(), census.in_python()]
            .into_iter()
            .flatten()
            .collect();
        census
    }

    /// Whether a file is among those that the user asked about.
    pub(super) fn is_asked_about(&self, file: &Path) -> bool {
        self.roots.iter().any(|root| file.starts_with(root))
    }

    /// Whether the base game's dialogs are at hand, so that an id with no file has none at all.
    pub(super) fn has_base_dialogs(&self, install: &Install<'_>) -> bool {
        install.has_base_scripts()
            && install.files_in("dlg").values().any(|path| !self.is_asked_about(path))
    }

    fn on_maps(&self) -> Vec<Use> {
        let mut uses = Vec::new();
        for (module, Module { placed, .. }) in self.modules.iter().enumerate() {
            for OnMap { file, owner, .. } in placed {
                let user = if matches!(owner.kind, OwnerKind::Ground) {
                    User::Ground
                } else {
                    User::Object
                };
                let slots = attached(&owner.slots);
                uses.extend(slots.map(|slot| Use::of_slot(module, user, file, &owner.label, slot)));
            }
        }
        uses
    }

    /// The winning rows of the tables at hand, and the rows of others that an object inherits.
    fn in_tables(&self) -> Vec<Use> {
        let mut heirs: HashMap<(&Path, u32), usize> = HashMap::new();
        for (_, number, row) in self.modules.iter().flat_map(Module::heirs) {
            *heirs.entry((&row.table, number)).or_default() += 1;
        }
        let (mut uses, mut taken) = (Vec::new(), HashSet::new());
        let mut take = |module, number, row: &Prototype| {
            if taken.insert((row.table.clone(), number)) {
                let user =
                    User::Prototype { heirs: *heirs.get(&(&row.table, number)).unwrap_or(&0) };
                let label = prototype_label(number);
                uses.extend(
                    attached(&row.slots).map(|s| Use::of_slot(module, user, &row.table, &label, s)),
                );
            }
        };
        for (index, module) in self.modules.iter().enumerate() {
            module.heirs().for_each(|(_, number, row)| take(index, number, row));
        }
        // A table is judged by the layers of the first module that loads it.
        let mut waiting: HashSet<_> = self.modules.iter().flat_map(|m| m.tables.clone()).collect();
        for (index, module) in self.modules.iter().enumerate() {
            let prototypes = module.install.prototypes();
            let rows = prototypes.iter().filter(|(_, row)| waiting.contains(&*row.table));
            rows.for_each(|(number, row)| take(index, number, row));
            prototypes.tables.iter().for_each(|table| _ = waiting.remove(&**table));
        }
        for (index, module) in self.modules.iter().enumerate() {
            for &table in module.tables.iter().filter(|table| waiting.contains(*table)) {
                let alone =
                    Prototypes::load(module.install.world, &[DirEntry::new(table.into(), false)]);
                alone.iter().for_each(|(number, row)| take(index, number, row));
            }
        }
        uses
    }

    /// Reads the scripts and dialogs that the user asked about, each in the first module that has it.
    fn add_code(&mut self) {
        let mut taken = HashSet::new();
        for (module, Module { install, dialogs, .. }) in self.modules.iter().enumerate() {
            let mut scripts = Code::of_scripts(module, install);
            scripts.retain(|code| self.is_asked_about(code.path()));
            self.code.extend(scripts.into_iter().filter(|c| taken.insert(c.path().to_owned())));
            for file in dialogs.iter().filter_map(|path| DialogFile::read(install.world, path)) {
                let dialog = CheckedDialog::new(file);
                self.code.extend(Code::of_dialog(module, install, &dialog.file, dialog.places()));
                self.dialogs.push(dialog);
            }
        }
        self.assignments = self.code.iter().flat_map(assignments_in).collect();
    }

    fn in_python(&self) -> Vec<Use> {
        let used = |assigned: &Assignment| {
            let (san, script) = (assigned.san?, assigned.script.filter(|&script| script != 0)?);
            Some(Use {
                module: assigned.module,
                user: User::Python,
                san,
                attachment: Attachment { script, ..Attachment::default() },
                is_marker: san == San::TRAP && !assigned.sets_counter,
                place: assigned.place.clone(),
            })
        };
        self.assignments.iter().filter_map(used).collect()
    }
}

impl<'a> Module<'a> {
    pub(super) fn objects(&self) -> impl Iterator<Item = (&OnMap<'a>, Placed)> {
        self.placed.iter().filter_map(|on_map| match on_map.owner.kind {
            OwnerKind::Object(placed) => Some((on_map, placed)),
            _ => None,
        })
    }

    /// The objects that inherit their attachments, each with its prototype.
    pub(super) fn heirs(&self) -> impl Iterator<Item = (&OnMap<'a>, u32, &Prototype)> {
        self.objects().filter(|(_, placed)| placed.array_offset.is_none()).filter_map(
            |(on_map, placed)| {
                Some((on_map, placed.prototype, self.install.prototypes().get(placed.prototype)?))
            },
        )
    }

    /// Takes in a file. The harness reports those that do not decode.
    fn add(&mut self, file: &'a ModFile) -> Option<()> {
        let path = &*file.path;
        let on_map = |is_whole_file, owner| OnMap { file: path, is_whole_file, owner };
        if file.format == format_names::PROTOS {
            self.tables.push(path);
        } else if file.format == format_names::DIALOG {
            self.dialogs.push(path);
        } else if file.format == format_names::MOB {
            let object = Object::read_file(&self.install.world.read(path)?).ok()?;
            self.placed.push(on_map(true, ScriptOwner::of_object(&object, 0, 0)));
        } else if file.format == format_names::SECTOR {
            let sector = Sector::read(&self.install.world.read(path)?).ok()?;
            self.placed.extend(ScriptOwner::of_sector(&sector).map(|owner| on_map(false, owner)));
        }
        Some(())
    }
}

impl OnMap<'_> {
    pub(super) fn place(&self, offset: usize) -> Place {
        Place::new(self.file, offset, &self.owner.label)
    }
}

impl Use {
    fn of_slot(module: usize, user: User, file: &Path, label: &str, slot: &Slot) -> Self {
        let place = Place::new(file, slot.offset, format!("{label}, {}", slot.san));
        let is_marker = slot.san == San::TRAP && slot.attachment.counters.0[0] == 0;
        Self { module, user, san: slot.san, attachment: slot.attachment, is_marker, place }
    }
}

fn modules<'a>(files: &Mod<'a>) -> Vec<Module<'a>> {
    let mut modules = BTreeMap::new();
    // A root may be a layer that holds nothing but scripts.
    let roots = files.roots.iter().map(|root| (&**root, None));
    let folders = files.files.iter().map(|file| match file.format {
        format_names::ARCHIVE => (&*file.path, None),
        _ => (file.path.parent().unwrap_or(&file.path), Some(file)),
    });
    for (folder, file) in folders.chain(roots) {
        let install = Install::around(files.world, folder);
        let module = modules.entry(install.module().to_owned());
        let (placed, tables, dialogs) = Default::default();
        let module = module.or_insert(Module { install, placed, tables, dialogs });
        file.filter(|file| !module.install.hides(&file.path)).map(|file| module.add(file));
    }
    let mut modules: Vec<_> = modules.into_values().collect();
    modules.sort_by_key(|module| {
        (module.placed.is_empty(), !module.install.has_core(), module.tables.is_empty())
    });
    modules
}
