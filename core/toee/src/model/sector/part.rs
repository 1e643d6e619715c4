//! The parts of a sector that can be selected, traced and put back.

use std::fmt;

use super::{Sector, TileScript, Version};
use opproof_base::text::excerpt;
use opproof_base::{Error, ErrorKind, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    TileScript(usize),
    Script,
    Object(usize),
}

impl Sector {
    /// All its parts with their offsets, in the order of the file.
    pub(crate) fn parts(&self) -> impl Iterator<Item = (Part, usize)> {
        let offsets = (self.tile_scripts_offset()..).step_by(TileScript::SIZE);
        let scripts = (0..self.tile_scripts.len()).map(Part::TileScript).chain([Part::Script]);
        let mut end = self.objects_offset();
        scripts.zip(offsets).chain(self.objects.iter().enumerate().map(move |(index, object)| {
            let offset = end;
            end += object.size();
            (Part::Object(index), offset)
        }))
    }

    pub(crate) fn find(&self, name: &str) -> Result<Part> {
        let number = |digits: &str, len| digits.parse().ok().filter(|&index: &usize| index < len);
        let part = match name.strip_prefix("tile#") {
            Some(index) => number(index, self.tile_scripts.len()).map(Part::TileScript),
            None if name == "sector" => Some(Part::Script),
            None => number(name, self.objects.len())
                .or_else(|| (0..self.objects.len()).find(|&n| self.objects[n].is_called(name, n)))
                .map(Part::Object),
        };
        part.ok_or_else(|| {
            refusal(format!(
                "there is no part `{}`: this sector has {} objects (0, 1, ...), {} tile scripts \
                 (tile#0, ...) and its own script (sector)",
                excerpt(name),
                self.objects.len(),
                self.tile_scripts.len()
            ))
        })
    }

    /// An empty sector with only that part.
    pub(crate) fn only(&self, part: Part) -> Self {
        let mut only = Self::default();
        match part {
            Part::TileScript(index) => only.tile_scripts.extend(self.tile_scripts.get(index)),
            Part::Script => only.script = self.script,
            Part::Object(index) => only.objects.extend(self.objects.get(index).cloned()),
        }
        only
    }

    /// How much further in that part lies here than in a sector that has only it. In an old
    /// version it can lie less far in.
    pub(crate) fn shift_of(&self, part: Part) -> usize {
        let alone = match part {
            Part::TileScript(_) => Part::TileScript(0),
            Part::Script => Part::Script,
            Part::Object(_) => Part::Object(0),
        };
        let offset = |sector: &Self, part| {
            sector.parts().find(|&(other, _)| other == part).map_or(0, |(_, offset)| offset)
        };
        offset(self, part).wrapping_sub(offset(&self.only(part), alone))
    }

    /// Replaces the part called `name`. An object or tile script just past the last is added.
    pub(crate) fn put_back(&mut self, edited: Self, name: &str) -> Result<()> {
        let new = [Part::Object(self.objects.len()), Part::TileScript(self.tile_scripts.len())];
        let new = new.into_iter().find(|part| part.to_string() == name);
        let part = new.map_or_else(|| self.find(name), Ok)?;
        let (alone, count, needed) = match part {
            Part::TileScript(_) => {
                (Part::TileScript(0), edited.tile_scripts.len(), Version::TILE_SCRIPTS)
            }
            Part::Script => (Part::Script, 1, Version::SECTOR_SCRIPT),
            Part::Object(_) => (Part::Object(0), edited.objects.len(), Version::OLDEST),
        };
        if count != 1 || edited.only(alone) != edited {
            return Err(refusal(format!(
                "the listing must hold the part `{part}` and nothing else"
            )));
        }
        if self.version < needed {
            return Err(refusal(format!("this sector's version has no room for `{part}`")));
        }
        match part {
            Part::TileScript(index) => replace(&mut self.tile_scripts, index, edited.tile_scripts),
            Part::Script => self.script = edited.script,
            Part::Object(index) => replace(&mut self.objects, index, edited.objects),
        }
        Ok(())
    }
}

fn replace<T>(list: &mut Vec<T>, index: usize, edited: Vec<T>) {
    list.splice(index..list.len().min(index + 1), edited);
}

fn refusal(message: String) -> Error {
    Error::new(ErrorKind::Part, 0, message)
}

impl fmt::Display for Part {
    /// Its name, as `--select` takes it.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TileScript(index) => write!(f, "tile#{index}"),
            Self::Script => f.write_str("sector"),
            Self::Object(index) => index.fmt(f),
        }
    }
}
