//! The listing of a sector's tiles and tile scripts.

use super::spelling::{parse_bytes, show_junk};
use crate::model::attachment::Attachment;
use crate::model::sector::part::Part;
use crate::model::sector::tile_script::TileScript;
use crate::model::sector::tiles::{COUNT, SIDE, TILE_SIZE, Tile, Tiles};
use opproof_base::listing::{Atom, Line, Lister, Token};
use opproof_base::{ErrorKind, Result};

impl Tiles {
    pub(crate) fn show(&self, out: &mut Lister<'_>) {
        if *self == Self::default() {
            return out.derived("blank tiles", Self::SIZE);
        }
        for (range, tile) in self.runs() {
            let (x, y) = (range.start % SIDE, range.start / SIDE);
            out.line("tiles").key(format_args!("{x},{y}")).size(range.len() * TILE_SIZE);
            out.named("x", x).named("y", y).named_if(range.len() > 1, "count", range.len());
            out.named("material", tile.material).span(0..1);
            out.named_if(tile.flags != 0, "flags", Atom::Hex(tile.flags.into(), 8)).span(4..8);
            show_junk("padding", &tile.padding, 1, out);
            show_junk("tail", &tile.tail, 8, out);
        }
    }

    /// Reads a `tiles` line, which paints over what earlier lines have said.
    pub(crate) fn parse_line(&mut self, line: &mut Line<'_>) -> Result<()> {
        let start = parse_coordinate(line, "x")? + SIDE * parse_coordinate(line, "y")?;
        let count = line.named_or("count", 1, |token| match token.int()? {
            count if (1..=COUNT - start).contains(&count) => Ok(count),
            _ => {
                let message = format!("a run from this tile has 1 to {} tiles", COUNT - start);
                Err(token.error(ErrorKind::Range, message))
            }
        })?;
        let tile = Tile {
            material: line.required("material")?.int()?,
            flags: line.named_or("flags", 0, Token::int)?,
            padding: parse_bytes("padding", line)?,
            tail: parse_bytes("tail", line)?,
        };
        self.paint(start..start + count, tile);
        Ok(())
    }
}

impl TileScript {
    pub(crate) fn show(&self, index: usize, out: &mut Lister<'_>) {
        let (x, y) = (self.tile as usize % SIDE, self.tile as usize / SIDE);
        out.line("tile_script").about("tile script").key(format_args!("{x},{y}"));
        out.program(Part::TileScript(index)).size(Self::SIZE);
        self.attachment.show(8, out);
        out.named("x", x).span(4..8).named("y", y).span(4..8);
        out.named_if(self.changed != 0, "changed", self.changed).span(0..4);
        show_junk("junk", &self.junk, 20, out);
        if y >= SIDE {
            out.warn("this tile lies outside the sector");
        }
    }

    pub(crate) fn parse(line: &mut Line<'_>) -> Result<Self> {
        let attachment = Attachment::parse(line)?;
        let (x, y) = (parse_coordinate(line, "x")? as u32, line.required("y")?);
        let row = y.int::<u32>()?.checked_mul(SIDE as u32);
        let tile = x + row.ok_or_else(|| y.error(ErrorKind::Range, "no tile has this `y`"))?;
        let changed = line.named_or("changed", 0, Token::int)?;
        Ok(Self { changed, tile, attachment, junk: parse_bytes("junk", line)? })
    }
}

/// Reads a tile's `x=` or `y=` within its sector.
fn parse_coordinate(line: &mut Line<'_>, name: &str) -> Result<usize> {
    let token = line.required(name)?;
    match token.int()? {
        coordinate @ 0..SIDE => Ok(coordinate),
        _ => Err(token.error(ErrorKind::Range, format!("`{name}` is from 0 to 63 in a sector"))),
    }
}
