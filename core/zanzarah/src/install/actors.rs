//! Finds actor files by name, loose or in an archive.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use opproof_base::{Site, World};

use crate::model::{Actor, actor_name, read_actor, read_directory};
use crate::tables::Animation;

/// The actors that a script can name. Earlier sources hide later ones.
#[derive(Default)]
pub(crate) struct Actors {
    sources: Vec<Arc<ActorStore>>,
    /// Whether the user has said where the actors are.
    are_named: bool,
}

/// The actors in one file or folder, by their names in lower case.
#[derive(Default)]
struct ActorStore {
    actors: HashMap<Vec<u8>, Animations>,
    has_archive: bool,
}

/// The files of an actor's body animations by type, or `None` if the actor does not decode.
pub(crate) struct Animations(Option<BTreeMap<i32, Vec<u8>>>);

impl Actors {
    /// The actors in the `own` files, then in the named places, then around the file at `site`.
    pub(crate) fn around(site: Site<'_>, own: &[&Path]) -> Self {
        let Some((world, file)) = site.get() else { return Self::default() };
        let mut places: Vec<PathBuf> = own.iter().map(|path| path.to_path_buf()).collect();
        for named in world.named("actors") {
            places.push(named.to_owned());
            places.extend(installed_below(world, named));
        }
        places.extend(file.parent().map(Path::to_owned));
        // The database lies in `Data`, beside `Resources`.
        places
            .extend(file.ancestors().skip(1).take(2).flat_map(|root| installed_below(world, root)));
        let read = |path: &PathBuf| world.shared(path, || ActorStore::read(world, path));
        let sources = places.iter().map(read).filter(|source| !source.actors.is_empty()).collect();
        Self { sources, are_named: world.named("actors").next().is_some() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.sources.is_empty()
    }

    /// Whether they can be taken for all that there are. The game's own are in an archive.
    pub(crate) fn are_complete(&self) -> bool {
        self.are_named || self.sources.iter().any(|source| source.has_archive)
    }

    pub(crate) fn find(&self, name: &[u8]) -> Option<&Animations> {
        let name = name.to_ascii_lowercase();
        self.sources.iter().find_map(|source| source.actors.get(&name))
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &[u8]> {
        self.sources.iter().flat_map(|source| source.actors.keys().map(Vec::as_slice))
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
    /// Reads an actor file or an archive, or a folder's actor files and its `DATA_0.PAK`.
    fn read(world: &World, path: &Path) -> Self {
        let mut source = Self::default();
        source.add_loose(world, path);
        world.list(path).iter().for_each(|entry| source.add_loose(world, &entry.path));
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pak")) {
            source.add_archive(world, path);
        } else if let Some(archive) = world.child(path, "DATA_0.PAK") {
            source.add_archive(world, &archive.path);
        }
        source
    }

    fn add_loose(&mut self, world: &World, path: &Path) {
        let Some(name) = actor_name(path.as_os_str().as_encoded_bytes()) else { return };
        let Some(bytes) = world.read(path) else { return };
        let actor = Actor::read(&bytes).ok();
        self.actors.insert(name.to_ascii_lowercase(), Animations::of(actor));
    }

    fn add_archive(&mut self, world: &World, path: &Path) {
        let bytes = world.read(path).unwrap_or_default();
        let Ok((directory, _)) = read_directory(&bytes) else { return };
        self.has_archive = true;
        for entry in directory {
            let Some(name) = actor_name(entry.path) else { continue };
            let read = || Animations::of(read_actor(&bytes[entry.span]).ok().map(|(_, a)| a));
            self.actors.entry(name.to_ascii_lowercase()).or_insert_with(read);
        }
    }
}

/// Where a game that is installed at `root` has its actors: loose ones, then the archive's folder.
fn installed_below(world: &World, root: &Path) -> Vec<PathBuf> {
    let Some(resources) = world.child(root, "Resources") else { return Vec::new() };
    let loose =
        world.child(&resources.path, "Models").and_then(|m| world.child(&m.path, "ActorsEx"));
    loose.into_iter().chain([resources]).map(|folder| folder.path).collect()
}
