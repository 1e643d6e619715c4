//! Finds actor files by name, loose or in an archive.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;

use opproof_base::{Site, World};

use super::places::{archive_at, search_order};
use crate::model::{Actor, actor_name, read_actor, read_directory};
use crate::tables::Animation;

/// The actors that a script can name. Earlier stores hide later ones.
#[derive(Default)]
pub(crate) struct Actors {
    stores: Vec<Arc<ActorStore>>,
    /// Whether the user has said where the actors are.
    are_named: bool,
}

/// The actors in one file or folder, by their names in lower case.
#[derive(Default)]
struct ActorStore {
    actors: HashMap<Vec<u8>, Arc<Animations>>,
    has_archive: bool,
}

/// The files of an actor's body animations by type, or `None` if the actor does not decode.
pub(crate) struct Animations(Option<BTreeMap<i32, Vec<u8>>>);

impl Actors {
    /// The actors in a mod's own folders and archives. They are merged once, so that a lookup
    /// costs the same however many folders the mod has.
    pub(crate) fn of_mod(world: &World, places: &[&Path]) -> Self {
        let mut merged = ActorStore::default();
        for store in places.iter().rev().map(|place| ActorStore::shared(world, place)) {
            merged.actors.extend(store.actors.clone());
            merged.has_archive |= store.has_archive;
        }
        Self { stores: vec![Arc::new(merged)], are_named: false }
    }

    /// The mod's `own` actors, then those in the named places, then those around the file at `site`.
    pub(crate) fn around(site: Site<'_>, own: &Self) -> Self {
        let Some((world, file)) = site.get() else { return Self::default() };
        let places = search_order(world, file, "actors", &["Models", "ActorsEx"]);
        let others = places.iter().map(|place| ActorStore::shared(world, place));
        let stores = own.stores.iter().cloned().chain(others);
        let stores = stores.filter(|store| !store.actors.is_empty()).collect();
        Self { stores, are_named: world.named("actors").next().is_some() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.stores.is_empty()
    }

    /// Whether they can be taken for all that there are. The game's own are in an archive.
    pub(crate) fn are_complete(&self) -> bool {
        self.are_named || self.stores.iter().any(|store| store.has_archive)
    }

    pub(crate) fn find(&self, name: &[u8]) -> Option<&Animations> {
        let name = name.to_ascii_lowercase();
        self.stores.iter().find_map(|store| store.actors.get(&name)).map(Arc::as_ref)
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &[u8]> {
        self.stores.iter().flat_map(|store| store.actors.keys().map(Vec::as_slice))
    }
}

impl Animations {
    /// Of two animations of one type, the last counts.
    fn of(actor: Option<Actor<'_>>) -> Self {
        let file = |(animation, file): (Animation, &[u8])| (animation.0, file.to_vec());
        Self(actor.map(|actor| actor.body_animations().map(file).collect()))
    }

    pub(crate) fn file(&self, animation: Animation) -> Option<&[u8]> {
        self.0.as_ref()?.get(&animation.0).map(Vec::as_slice)
    }

    /// Whether the actor's file does not decode.
    pub(crate) fn is_damaged(&self) -> bool {
        self.0.is_none()
    }

    /// Whether the actor is known to have no such animation.
    pub(crate) fn lacks(&self, animation: Animation) -> bool {
        !self.is_damaged() && self.file(animation).is_none()
    }
}

impl ActorStore {
    fn shared(world: &World, place: &Path) -> Arc<Self> {
        world.shared(place, || Self::read(world, place))
    }

    /// Reads an actor file or an archive, or a folder's actor files and its `DATA_0.PAK`.
    fn read(world: &World, path: &Path) -> Self {
        let mut store = Self::default();
        store.add_loose(world, path);
        world.list(path).iter().for_each(|entry| store.add_loose(world, &entry.path));
        if let Some(archive) = archive_at(world, path) {
            store.add_archive(world, &archive);
        }
        store
    }

    fn add_loose(&mut self, world: &World, path: &Path) {
        let Some(name) = actor_name(path.as_os_str().as_encoded_bytes()) else { return };
        let Some(bytes) = world.read(path) else { return };
        let actor = Actor::read(&bytes).ok();
        self.actors.insert(name.to_ascii_lowercase(), Arc::new(Animations::of(actor)));
    }

    fn add_archive(&mut self, world: &World, path: &Path) {
        let bytes = world.read(path).unwrap_or_default();
        let Ok((directory, _)) = read_directory(&bytes) else { return };
        self.has_archive = true;
        for entry in directory {
            let Some(name) = actor_name(entry.path) else { continue };
            let read = || Animations::of(read_actor(&bytes[entry.span]).ok().map(|(_, a)| a));
            self.actors.entry(name.to_ascii_lowercase()).or_insert_with(|| Arc::new(read()));
        }
    }
}
