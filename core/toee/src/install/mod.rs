//! The files around an object: a module's layers, and the prototypes, traps and scripts in them.
//!
//! Each is read when it is first needed, and once for all the files of a module.

mod dialogs;
mod game_folder;
mod layers;
mod names;
mod paths;
mod prototypes;
mod scripts;
mod traps;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};

use dialogs::DialogIndex;
pub(super) use dialogs::{DialogFile, dialog_id};
pub(super) use game_folder::GAME_FLAG;
use layers::Layers;
pub(super) use layers::{PROTOS_FLAG, SCRIPTS_FLAG};
pub(super) use names::{ENGINE_MODULE, Handler, Meaning, Names};
pub(super) use prototypes::{Prototype, Prototypes};
pub(super) use scripts::{IDS, ScriptFile, Scripts};
pub(super) use traps::{Trap, Traps};

use crate::python::Program;
use opproof_base::{MemoryFiles, Site, World};

/// A module with everything that the game would load beneath it.
#[derive(Clone)]
pub(super) struct Install<'w> {
    pub(super) world: &'w World,
    shared: Arc<Shared>,
}

struct Shared {
    layers: Layers,
    summary: String,
    /// Whether the base game's scripts are plainly incomplete. Lint may find that out later.
    is_base_doubted: AtomicBool,
    prototypes: OnceLock<Prototypes>,
    scripts: OnceLock<Scripts>,
    traps: OnceLock<Option<Traps>>,
}

/// The module that the files of a folder belong to.
struct ModuleOfFolder(PathBuf);

impl<'w> Install<'w> {
    pub(super) fn at(site: Site<'w>) -> Self {
        static NOWHERE: LazyLock<World> = LazyLock::new(|| World::new(MemoryFiles::default(), ""));
        let (world, file) = site.get().unwrap_or((&NOWHERE, Path::new("")));
        Self::around(world, file.parent().unwrap_or(file))
    }

    /// The install that the files in `folder` belong to.
    pub(super) fn around(world: &'w World, folder: &Path) -> Self {
        let module = world.shared(folder, || ModuleOfFolder(layers::module_of(world, folder)));
        let shared = world.shared(&module.0, || {
            let layers = Layers::find(world, &module.0);
            let is_base_doubted = AtomicBool::new(layers.has_only_fixes);
            let (prototypes, scripts, traps) = Default::default();
            Shared {
                summary: layers.summary(world),
                layers,
                is_base_doubted,
                prototypes,
                scripts,
                traps,
            }
        });
        Self { world, shared }
    }

    /// The folder that holds `maps/`, or would.
    pub(super) fn module(&self) -> &Path {
        &self.shared.layers.module
    }

    /// Whether the module has a `_core` folder, and so is the top of its layers.
    pub(super) fn has_core(&self) -> bool {
        self.shared.layers.has_core(self.world)
    }

    /// Says which layers were chosen.
    pub(super) fn summary(&self) -> &str {
        &self.shared.summary
    }

    /// What the user should know of how the layers were chosen.
    pub(super) fn remarks(&self) -> &[String] {
        &self.shared.layers.remarks
    }

    /// Whether a file lies in an archive beneath another of its path, so that it is never loaded.
    pub(super) fn hides(&self, file: &Path) -> bool {
        self.shared.layers.hides(self.world, file)
    }

    /// Whether the base game's scripts are at hand, so that an id with no file has none at all.
    pub(super) fn has_base_scripts(&self) -> bool {
        self.shared.layers.has_base_scripts && !self.is_base_doubted()
    }

    /// Records that the scripts which pass for the base game's are only a part of them.
    pub(super) fn doubt_base_scripts(&self) {
        self.shared.is_base_doubted.store(self.shared.layers.has_base_scripts, Ordering::Relaxed);
    }

    pub(super) fn is_base_doubted(&self) -> bool {
        self.shared.is_base_doubted.load(Ordering::Relaxed)
    }

    /// The files that the game sees in a folder such as `dlg`, by their names in lower case. A
    /// file hides those of its name in lower layers. [`World::read`] reads each path.
    pub(super) fn files_in(&self, folder: &str) -> Arc<BTreeMap<String, PathBuf>> {
        self.world.shared(&self.module().join(folder), || {
            let mut files = BTreeMap::new();
            for folder in self.shared.layers.folders(self.world, folder) {
                for file in self.world.list(&folder).iter().filter(|entry| !entry.is_folder) {
                    files.entry(file.name().to_lowercase()).or_insert_with(|| file.path.clone());
                }
            }
            files
        })
    }

    pub(super) fn prototypes(&self) -> &Prototypes {
        let Shared { layers, prototypes, .. } = &*self.shared;
        prototypes.get_or_init(|| Prototypes::load(self.world, &layers.rules))
    }

    pub(super) fn scripts(&self) -> &Scripts {
        let Shared { layers, scripts, .. } = &*self.shared;
        scripts.get_or_init(|| Scripts::list(self.world, &layers.scripts))
    }

    /// The dialogs that have an id, in the order of their names.
    pub(super) fn dialogs(&self, id: i32) -> Vec<Arc<DialogFile>> {
        let index = || DialogIndex::of(&self.files_in("dlg"));
        self.world.shared(self.module(), index).read(self.world, id)
    }

    /// The file of a module or a package that a script imports, by its name in any letter case.
    pub(crate) fn module_named(&self, name: &str) -> Option<Arc<Program>> {
        /// The folders beside `scr/` in which TemplePlus looks for modules.
        const FOLDERS: [&str; 5] =
            ["rules/races", "rules", "rules/char_class", "rules/d20_actions", "scr/feats"];
        let (name, scripts) = (name.to_lowercase(), self.scripts());
        if let Some(file) = scripts.module(&format!("{name}.__init__")).or(scripts.module(&name)) {
            return file.program(self.world);
        }
        let in_folder = |folder| self.files_in(folder).get(&format!("{name}.py")).cloned();
        ScriptFile::outside(FOLDERS.into_iter().find_map(in_folder)?).program(self.world)
    }

    /// The types of trap, if a layer has a `traps.tab`.
    pub(super) fn traps(&self) -> Option<&Traps> {
        self.shared.traps.get_or_init(|| Traps::load(self.world, &self.traps_file()?)).as_ref()
    }

    pub(super) fn traps_file(&self) -> Option<PathBuf> {
        Traps::find(self.world, &self.shared.layers.rules)
    }
}
