//! A sector's 64 by 64 tiles, held as runs of equal ones.

use std::ops::Range;

use crate::spelling::{generate_junk, parse_bytes, show_junk};
use opproof_base::bytes::Reader;
use opproof_base::listing::{Atom, Line, Lister, Token};
use opproof_base::{Dice, ErrorKind, Result};

pub(super) const SIDE: usize = 64;
pub(super) const COUNT: usize = SIDE * SIDE;
const TILE_SIZE: usize = 16;

/// The runs in order. The first starts at 0, and no two neighbours have the same tile.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Tiles(Vec<Run>);

#[derive(Debug, Clone, Copy, PartialEq)]
struct Run {
    start: usize,
    tile: Tile,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
struct Tile {
    /// The material that footsteps sound on.
    material: u8,
    padding: [u8; 3],
    flags: u32,
    tail: [u8; 8],
}

impl Tiles {
    pub(super) const SIZE: usize = COUNT * TILE_SIZE;

    pub(super) fn read(reader: &mut Reader<'_>) -> Result<Self> {
        let tiles = reader.take(Self::SIZE, "the table of tiles")?.as_chunks::<TILE_SIZE>().0;
        let mut start = 0;
        let runs = tiles.chunk_by(|tile, next| tile == next).map(|equal| {
            start += equal.len();
            Run { start: start - equal.len(), tile: Tile::from_bytes(equal[0]) }
        });
        Ok(Self(runs.collect()))
    }

    pub(super) fn write(&self, out: &mut Vec<u8>) {
        let start = out.len();
        out.resize(start + Self::SIZE, 0);
        let tiles = out[start..].as_chunks_mut::<TILE_SIZE>().0;
        self.runs().for_each(|(range, tile)| tiles[range].fill(tile.to_bytes()));
    }

    pub(super) fn show(&self, out: &mut Lister<'_>) {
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
    pub(super) fn parse_line(&mut self, line: &mut Line<'_>) -> Result<()> {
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

    pub(super) fn generate(dice: &mut Dice<'_>) -> Self {
        let mut tiles = Self(vec![Run { start: 0, tile: Tile { material: 2, ..Tile::default() } }]);
        for _ in 0..dice.below(6) {
            let start = dice.below(COUNT);
            let (padding, tail) = (generate_junk(dice), generate_junk(dice));
            let flags = if dice.one_in(2) { dice.u32() } else { 0 };
            let tile = Tile { material: dice.range(0..=15), padding, flags, tail };
            tiles.paint(start..COUNT.min(start + dice.range(1..=200)), tile);
        }
        tiles
    }

    fn runs(&self) -> impl Iterator<Item = (Range<usize>, Tile)> {
        let ends = self.0.iter().skip(1).map(|run| run.start).chain([COUNT]);
        self.0.iter().zip(ends).map(|(run, end)| (run.start..end, run.tile))
    }

    /// Sets the tiles in `range`, which must not be empty.
    fn paint(&mut self, range: Range<usize>, tile: Tile) {
        let first = self.0.partition_point(|run| run.start < range.start);
        let last = first + self.0[first..].partition_point(|run| run.start <= range.end);
        let (before, after) = (self.0[..first].last(), self.0[last - 1].tile);
        let painted = before.is_none_or(|run| run.tile != tile);
        let resumed = range.end < COUNT && after != tile;
        let runs = [
            painted.then_some(Run { start: range.start, tile }),
            resumed.then_some(Run { start: range.end, tile: after }),
        ];
        self.0.drain(first..last);
        runs.into_iter().flatten().rev().for_each(|run| self.0.insert(first, run));
    }
}

impl Default for Tiles {
    fn default() -> Self {
        Self(vec![Run { start: 0, tile: Tile::default() }])
    }
}

/// Reads a tile's `x=` or `y=` within its sector.
pub(super) fn parse_coordinate(line: &mut Line<'_>, name: &str) -> Result<usize> {
    let token = line.required(name)?;
    match token.int()? {
        coordinate @ 0..SIDE => Ok(coordinate),
        _ => Err(token.error(ErrorKind::Range, format!("`{name}` is from 0 to 63 in a sector"))),
    }
}

impl Tile {
    fn from_bytes(bytes: [u8; TILE_SIZE]) -> Self {
        let [material, p0, p1, p2, f0, f1, f2, f3, tail @ ..] = bytes;
        Self { material, padding: [p0, p1, p2], flags: u32::from_le_bytes([f0, f1, f2, f3]), tail }
    }

    fn to_bytes(self) -> [u8; TILE_SIZE] {
        let mut bytes = [self.material; TILE_SIZE];
        bytes[1..4].copy_from_slice(&self.padding);
        bytes[4..8].copy_from_slice(&self.flags.to_le_bytes());
        bytes[8..].copy_from_slice(&self.tail);
        bytes
    }
}
