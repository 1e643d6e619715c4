//! The script of one tile.

use super::tiles::{self, SIDE, parse_coordinate};
use crate::attachment::Attachment;
use crate::spelling::{generate_junk, parse_bytes, show_junk};
use opproof_base::bytes::{Put, Reader};
use opproof_base::listing::{Line, Lister, Token};
use opproof_base::{Dice, ErrorKind, Result};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct TileScript {
    changed: u32,
    tile: u32,
    pub(crate) attachment: Attachment,
    /// A pointer from the run that saved the file.
    junk: [u8; 4],
}

impl TileScript {
    pub(super) const SIZE: usize = 24;

    pub(super) fn read(reader: &mut Reader<'_>) -> Result<Self> {
        let what = "a tile script";
        let [changed, tile] = reader.u32s(what)?;
        let attachment = Attachment::read(reader, what)?;
        Ok(Self { changed, tile, attachment, junk: reader.array(what)? })
    }

    pub(super) fn write(&self, out: &mut Vec<u8>) {
        out.put_u32(self.changed);
        out.put_u32(self.tile);
        self.attachment.write(out);
        out.put(&self.junk);
    }

    pub(super) fn show(&self, index: usize, out: &mut Lister<'_>) {
        let (x, y) = (self.tile as usize % SIDE, self.tile as usize / SIDE);
        out.line("tile_script").about("tile script").key(format_args!("{x},{y}"));
        out.program(super::Part::TileScript(index)).size(Self::SIZE);
        self.attachment.show(8, out);
        out.named("x", x).span(4..8).named("y", y).span(4..8);
        out.named_if(self.changed != 0, "changed", self.changed).span(0..4);
        show_junk("junk", &self.junk, 20, out);
        if y >= SIDE {
            out.warn("this tile lies outside the sector");
        }
    }

    pub(super) fn parse(line: &mut Line<'_>) -> Result<Self> {
        let attachment = Attachment::parse(line)?;
        let (x, y) = (parse_coordinate(line, "x")? as u32, line.required("y")?);
        let row = y.int::<u32>()?.checked_mul(SIDE as u32);
        let tile = x + row.ok_or_else(|| y.error(ErrorKind::Range, "no tile has this `y`"))?;
        let changed = line.named_or("changed", 0, Token::int)?;
        Ok(Self { changed, tile, attachment, junk: parse_bytes("junk", line)? })
    }

    pub(super) fn generate(dice: &mut Dice<'_>) -> Self {
        let (changed, tile) = (dice.range(0..=1), dice.below(tiles::COUNT) as u32);
        Self { changed, tile, attachment: Attachment::generate(dice), junk: generate_junk(dice) }
    }
}
