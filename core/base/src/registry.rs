//! The formats and games that a program knows.

use std::path::Path;

use crate::game::Game;
use crate::{Codec, Error, Format, Result, Suite, Table};

/// A set of formats and games, which another crate can add to.
#[derive(Default)]
pub struct Registry {
    codecs: Vec<Codec>,
    games: Vec<Box<dyn Game>>,
}

impl Registry {
    /// Adds a format.
    pub fn add<F: Format>(&mut self) {
        self.codecs.push(Codec::of::<F>());
    }

    /// Adds a format of expectations.
    pub fn add_suite<S: Suite>(&mut self) {
        self.codecs.push(Codec::of_suite::<S>());
    }

    /// Adds the checks that span a game's files.
    pub fn add_game(&mut self, game: impl Game + 'static) {
        self.games.push(Box::new(game));
    }

    /// All formats, in the order in which they were added.
    pub fn codecs(&self) -> &[Codec] {
        &self.codecs
    }

    /// All games, in the order in which they were added.
    pub fn games(&self) -> impl Iterator<Item = &dyn Game> {
        self.games.iter().map(|game| &**game)
    }

    /// The tables of all formats, each once, sorted by name.
    pub fn tables(&self) -> Vec<&'static Table> {
        let mut tables: Vec<_> = self.codecs.iter().flat_map(|c| c.info().tables.clone()).collect();
        tables.sort_by_key(|table| table.name());
        tables.dedup_by_key(|table| table.name());
        tables
    }

    /// The format called `name`.
    pub fn find(&self, name: &str) -> Result<&Codec> {
        let names = self.codecs.iter().map(Codec::name);
        let found = self.codecs.iter().find(|codec| codec.name() == name);
        found.ok_or_else(|| Error::unknown_name(0, "format", name, names))
    }

    /// The format that a file's name shows it to be, in any letter case.
    pub fn recognise(&self, path: &Path) -> Option<&Codec> {
        let name = FileName::of(path);
        let patterns =
            self.codecs.iter().flat_map(|c| c.info().patterns.iter().map(move |p| (c, p)));
        patterns.filter(|(_, p)| name.fits(p)).max_by_key(|(_, p)| p.len()).map(|(codec, _)| codec)
    }
}

/// A file's name and that of its folder, in lower case.
pub(crate) struct FileName {
    name: String,
    folder: String,
}

impl FileName {
    pub(crate) fn of(path: &Path) -> Self {
        let lower =
            |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        Self { name: lower(path), folder: path.parent().map(lower).unwrap_or_default() }
    }

    /// Whether it fits one of [`Info::patterns`](crate::Info::patterns).
    pub(crate) fn fits(&self, pattern: &str) -> bool {
        match pattern.split_once('/') {
            Some((folder, pattern)) => self.folder == folder && name_fits(&self.name, pattern),
            None => name_fits(&self.name, pattern),
        }
    }
}

fn name_fits(name: &str, pattern: &str) -> bool {
    match pattern.split_once('*') {
        Some((start, end)) => name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => name == pattern,
    }
}

impl std::fmt::Debug for Registry {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(&self.codecs).finish()
    }
}
