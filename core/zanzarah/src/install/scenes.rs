//! Finds the scenes of a game or a mod, and the NPCs that they place.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use opproof_base::{Site, World};

use super::places::{archive_at, search_order};
use crate::model::{Record, Scene, SceneEnd, read_directory, stem_before};
use crate::tables::{CAMERA_TRIGGER, DATASET, TRIGGERS, Uid, WAYPOINT_TRIGGER};

/// The scenes at hand. A scene in an earlier store hides one of the same name in a later one.
#[derive(Default)]
pub(crate) struct Scenes(Vec<Arc<SceneStore>>);

/// What scripts can name in one scene.
#[derive(Default)]
pub(crate) struct SceneOutline {
    /// Its file's name in lower case.
    pub(crate) name: String,
    /// The number in that name, or else the one that the file holds.
    pub(crate) number: Option<i32>,
    /// Whether its triggers could be read.
    pub(crate) has_triggers: bool,
    pub(crate) spawns: Vec<Spawn>,
    markers: HashSet<Marker>,
}

/// A trigger that places an NPC.
#[derive(Clone, Copy)]
pub(crate) struct Spawn {
    pub(crate) trigger: i32,
    pub(crate) npc: Uid,
    /// The modifier that the NPC starts with. A wild fairy's trigger gives none.
    pub(crate) modifier: Option<i32>,
}

/// Something in a scene that a script names by its number.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Marker {
    Trigger(i32),
    Waypoint(i32),
    /// The id of a waypoint's trigger, at which zzre has an NPC stand after moveSystem.
    WaypointTrigger(i32),
    WaypointGroup(i32),
    Camera(i32),
}

/// The scenes in one file, folder or archive.
#[derive(Default)]
struct SceneStore {
    scenes: BTreeMap<String, Arc<SceneOutline>>,
    /// The names of the scenes that place each NPC.
    by_npc: HashMap<Uid, BTreeSet<String>>,
    by_number: HashMap<i32, String>,
}

impl Scenes {
    /// The scenes in a mod's own folders and archives, merged into one store.
    pub(crate) fn of_mod(world: &World, places: &[&Path]) -> Self {
        let mut merged = SceneStore::default();
        for store in places.iter().map(|place| SceneStore::shared(world, place)) {
            store.scenes.values().for_each(|scene| merged.add(Arc::clone(scene)));
        }
        Self(vec![Arc::new(merged)])
    }

    /// The mod's `own` scenes, then those in the named places, then those around the file at `site`.
    pub(crate) fn around(site: Site<'_>, own: &Self) -> Self {
        let Some((world, file)) = site.get() else { return Self::default() };
        let places = search_order(world, file, "scenes", &["Worlds"]);
        let others = places.iter().map(|place| SceneStore::shared(world, place));
        Self(own.0.iter().cloned().chain(others).filter(|store| !store.scenes.is_empty()).collect())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn numbered(&self, number: i32) -> Option<&SceneOutline> {
        self.0.iter().find_map(|store| self.visible(store.by_number.get(&number)?))
    }

    /// The scenes that place an NPC, in the order of their names.
    pub(crate) fn placing(&self, npc: Uid) -> impl Iterator<Item = &SceneOutline> {
        let names: BTreeSet<_> =
            self.0.iter().filter_map(|store| store.by_npc.get(&npc)).flatten().collect();
        let scenes = names.into_iter().filter_map(|name| self.visible(name));
        scenes.filter(move |scene| scene.spawns.iter().any(|spawn| spawn.npc == npc))
    }

    fn visible(&self, name: &str) -> Option<&SceneOutline> {
        self.0.iter().find_map(|store| store.scenes.get(name)).map(Arc::as_ref)
    }
}

impl SceneOutline {
    pub(crate) fn has(&self, marker: Marker) -> bool {
        self.markers.contains(&marker)
    }

    /// A scene that does not decode has no triggers, but still hides the one that it replaces.
    fn of(stem: &[u8], bytes: &[u8]) -> Self {
        let stem = String::from_utf8_lossy(stem).to_lowercase();
        let scene = Scene::read(bytes).ok();
        let number = scene_number(&stem, scene.as_ref());
        let mut outline = Self { name: stem + ".scn", number, ..Self::default() };
        let Some(scene) = scene else { return outline };
        outline.has_triggers = matches!(scene.end, SceneEnd::Marker { .. })
            || scene.sections_named(TRIGGERS).next().is_some();
        scene.items_of(TRIGGERS).for_each(|(_, trigger)| outline.add(trigger));
        outline
    }

    fn add(&mut self, trigger: &Record<'_>) {
        let field = |name| trigger.number(name).map(|number| number as i32);
        let [id, number, group] =
            ["id", "number", "group"].map(|name| field(name).unwrap_or_default());
        self.markers.insert(Marker::Trigger(id));
        match trigger.number("kind") {
            Some(CAMERA_TRIGGER) => self.markers.extend([Marker::Camera(number)]),
            Some(WAYPOINT_TRIGGER) => self.markers.extend([
                Marker::Waypoint(number),
                Marker::WaypointTrigger(id),
                Marker::WaypointGroup(group),
            ]),
            _ => {}
        }
        let spawn = |npc| Spawn { trigger: id, npc: Uid(npc), modifier: field("modifier") };
        self.spawns.extend(trigger.number("npc").map(spawn));
    }
}

/// The game loads a scene by the number in `sc_NNNN`, so that comes before the one in the file.
pub(crate) fn scene_number(stem: &str, scene: Option<&Scene<'_>>) -> Option<i32> {
    let in_name = stem.to_lowercase().strip_prefix("sc_").and_then(|digits| digits.parse().ok());
    in_name.or_else(|| Some(scene?.sections_named(DATASET).last()?.1.head.number("scene")? as i32))
}

impl SceneStore {
    fn shared(world: &World, place: &Path) -> Arc<Self> {
        world.shared(place, || Self::read(world, place))
    }

    /// Reads a scene or an archive, or a folder's scenes and its `DATA_0.PAK`.
    fn read(world: &World, place: &Path) -> Self {
        let mut store = Self::default();
        let listed = world.list(place);
        for path in listed.iter().map(|entry| &*entry.path).chain([place]) {
            let Some(stem) = stem_before(b".scn", path.as_os_str().as_encoded_bytes()) else {
                continue;
            };
            world
                .read(path)
                .iter()
                .for_each(|bytes| store.add(SceneOutline::of(stem, bytes).into()));
        }
        let archive =
            archive_at(world, place).and_then(|path| world.read(&path)).unwrap_or_default();
        for entry in read_directory(&archive).map(|(entries, _)| entries).unwrap_or_default() {
            let Some(stem) = stem_before(b".scn", entry.path) else { continue };
            let after_marker = archive[entry.span].get(4..).unwrap_or_default();
            store.add(SceneOutline::of(stem, after_marker).into());
        }
        store
    }

    fn add(&mut self, scene: Arc<SceneOutline>) {
        if self.scenes.contains_key(&scene.name) {
            return;
        }
        for spawn in &scene.spawns {
            self.by_npc.entry(spawn.npc).or_default().insert(scene.name.clone());
        }
        if let Some(number) = scene.number {
            self.by_number.entry(number).or_insert_with(|| scene.name.clone());
        }
        self.scenes.insert(scene.name.clone(), scene);
    }
}
