//! The fuzz targets, which all come from the registry.

use opproof_base::game::Reader;
use opproof_base::{Codec, Error, Registry, Table};

/// Something that reads bytes from outside.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Target {
    /// A format, with its listing, JSON, generator and emulator.
    Format(Codec),
    /// `opproof.toml`.
    Config,
    /// Scenario files and `--set`.
    Scenario,
    /// A game's reader of files that are no format.
    Reader {
        /// The game's name.
        game: &'static str,
        /// The reader.
        reader: Reader,
    },
}

impl Target {
    /// All targets, the formats first.
    pub fn all(registry: &Registry) -> Vec<Self> {
        let formats = registry.codecs().iter().cloned().map(Self::Format);
        let readers = registry.games().flat_map(|game| {
            game.readers().iter().map(|&reader| Self::Reader { game: game.name(), reader })
        });
        formats.chain(readers).chain([Self::Config, Self::Scenario]).collect()
    }

    /// The target called `name`.
    pub fn find(registry: &Registry, name: &str) -> anyhow::Result<Self> {
        let all = Self::all(registry);
        let unknown = || Error::unknown_name(0, "fuzz target", name, all.iter().map(Self::name));
        let found = all.iter().find(|target| target.name() == name).cloned();
        found.ok_or_else(|| anyhow::anyhow!("{}", unknown().message()))
    }

    /// Its name, which is also that of its folder in `corpus/`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Format(codec) => codec.name(),
            Self::Config => "config",
            Self::Scenario => "scenario",
            Self::Reader { reader: (name, _), .. } => name,
        }
    }

    /// Its format, if it is one.
    pub fn codec(&self) -> Option<&Codec> {
        match self {
            Self::Format(codec) => Some(codec),
            _ => None,
        }
    }

    /// The tables whose rows it can reach.
    pub fn tables(&self) -> &[&'static Table] {
        self.codec().map_or(&[], |codec| &codec.info().tables)
    }

    /// Whether it has every table of `other`, as a container has those of the files in it.
    pub fn holds(&self, other: &Self) -> bool {
        let has = |table: &&Table| self.tables().iter().any(|own| own.name() == table.name());
        !other.tables().is_empty() && other.tables().iter().all(has)
    }
}
