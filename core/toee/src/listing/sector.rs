//! The listing of a sector. Parts that are as in an empty sector have no line.

use crate::model::attachment::Attachment;
use crate::model::object::Object;
use crate::model::sector::light::Light;
use crate::model::sector::part::Part;
use crate::model::sector::tile_script::TileScript;
use crate::model::sector::{NO_ROOF, ROOF_SIZE, Roof, SETTINGS, Sector, Version};
use opproof_base::listing::{Atom, Line, Lister, Parser, Token};
use opproof_base::tree::Mark;
use opproof_base::{Error, ErrorKind, Result};

const LINES: [&str; 8] =
    ["light", "tiles", "roof", "version", "tile_script", "sector_script", "settings", "object"];

impl Sector {
    pub(crate) fn show(&self, out: &mut Lister<'_>) {
        out.derived("light count", 4);
        self.lights.iter().for_each(|light| light.show(out));
        self.tiles.show(out);
        match &self.roof {
            Some(roof) => roof.show(out),
            None => out.derived("roof marker", 4),
        }
        if self.version == Version::NEWEST {
            out.derived("version", 4);
        } else {
            out.line("version").arg("version", Atom::Hex(self.version.0.into(), 6)).size(4);
        }
        if self.version >= Version::TILE_SCRIPTS {
            out.derived("tile script count", 4);
            self.tile_scripts.iter().enumerate().for_each(|(index, tile)| tile.show(index, out));
        }
        if self.version >= Version::SECTOR_SCRIPT {
            self.show_script(out);
        }
        if self.version >= Version::SETTINGS {
            self.show_settings(out);
        }
        self.objects.iter().enumerate().for_each(|(index, object)| object.show(Some(index), out));
        out.derived("object count", 4);
    }

    fn show_script(&self, out: &mut Lister<'_>) {
        if self.script == Attachment::default() {
            return out.derived("empty sector script", Attachment::SIZE);
        }
        out.line("sector_script").about("sector script").program(Part::Script);
        self.script.show(0, out.size(Attachment::SIZE));
    }

    fn show_settings(&self, out: &mut Lister<'_>) {
        if self.settings == [0; SETTINGS.len()] {
            return out.derived("empty settings", 4 * SETTINGS.len());
        }
        out.line("settings").size(4 * SETTINGS.len());
        for ((name, value), at) in SETTINGS.into_iter().zip(self.settings).zip((0..).step_by(4)) {
            out.named(name, value).span(at..at + 4);
        }
    }

    pub(crate) fn parse(listing: &mut Parser<'_>) -> Result<Self> {
        let mut sector = Self::default();
        let mut given = [false; LINES.len()];
        // The newest part that a line asks for, as `version` may come after it.
        let mut needed = (Version::OLDEST, 0);
        listing.lines(|listing, line| {
            let kind = line.name_token().choose("line", LINES)?;
            let is_single =
                matches!(LINES[kind], "roof" | "version" | "sector_script" | "settings");
            if std::mem::replace(&mut given[kind], true) && is_single {
                let message = format!("a sector has one `{}`", LINES[kind]);
                return Err(line.error(ErrorKind::Mismatch, message));
            }
            needed = needed.max((sector.take(LINES[kind], listing, line)?, line.offset()));
            Ok(())
        })?;
        if let (version, offset) = needed
            && version > sector.version
        {
            let message = format!("this line needs version {:#X} or later", version.0);
            return Err(Error::new(ErrorKind::Version, offset, message));
        }
        Ok(sector)
    }

    /// Takes a line of one of the [`LINES`], and returns the oldest version that has room for it.
    fn take<'t>(
        &mut self,
        name: &str,
        listing: &mut Parser<'t>,
        line: &mut Line<'t>,
    ) -> Result<Version> {
        match name {
            "light" => self.lights.push(Light::parse(line)?),
            "tiles" => self.tiles.parse_line(line)?,
            "roof" => self.roof = Some(Roof::parse(listing, line)?),
            "version" => {
                let token = line.arg("a version")?;
                self.version = Version::new(token.int()?, token.offset())?;
            }
            "tile_script" => {
                self.tile_scripts.push(TileScript::parse(line)?);
                return Ok(Version::TILE_SCRIPTS);
            }
            "sector_script" => {
                self.script = Attachment::parse(line)?;
                return Ok(Version::SECTOR_SCRIPT);
            }
            "settings" => {
                for (value, name) in self.settings.iter_mut().zip(SETTINGS) {
                    *value = line.named_or(name, 0, Token::int)?;
                }
                return Ok(Version::SETTINGS);
            }
            _ => self.objects.push(Object::parse(listing, line)?),
        }
        Ok(Version::OLDEST)
    }
}

impl Roof {
    fn show(&self, out: &mut Lister<'_>) {
        out.line("roof").named_if(self.marker != 0, "marker", self.marker).span(0..4).size(4);
        if self.marker != 0 {
            out.warn("readers disagree on whether a block follows this marker");
        }
        out.open();
        out.blob("bytes", &self.bytes, Mark::Opaque);
        out.close();
    }

    fn parse<'t>(listing: &mut Parser<'t>, line: &mut Line<'t>) -> Result<Self> {
        let marker = line.named_or("marker", 0, |token| match token.int()? {
            NO_ROOF => {
                Err(token.error(ErrorKind::Value, "the marker 1 says that there is no roof"))
            }
            marker => Ok(marker),
        })?;
        let mut bytes = Vec::new();
        listing.block(line, |_, line| match line.name() {
            "bytes" => line.blob(&mut bytes),
            _ => Err(line.unknown("line", ["bytes"])),
        })?;
        if bytes.len() != ROOF_SIZE {
            let message = format!("a roof has {ROOF_SIZE} bytes, and this has {}", bytes.len());
            return Err(line.error(ErrorKind::Mismatch, message));
        }
        Ok(Self { marker, bytes })
    }
}
