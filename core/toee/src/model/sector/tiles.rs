//! A sector's 64 by 64 tiles, held as runs of equal ones.

use std::ops::Range;

use opproof_base::Result;
use opproof_base::bytes::Reader;

pub(crate) const SIDE: usize = 64;
pub(crate) const COUNT: usize = SIDE * SIDE;
pub(crate) const TILE_SIZE: usize = 16;

/// The runs in order. The first starts at 0, and no two neighbours have the same tile.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Tiles(Vec<Run>);

#[derive(Debug, Clone, Copy, PartialEq)]
struct Run {
    start: usize,
    tile: Tile,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Tile {
    /// The material that footsteps sound on.
    pub(crate) material: u8,
    pub(crate) padding: [u8; 3],
    pub(crate) flags: u32,
    pub(crate) tail: [u8; 8],
}

impl Tiles {
    pub(crate) const SIZE: usize = COUNT * TILE_SIZE;

    pub(crate) fn filled_with(tile: Tile) -> Self {
        Self(vec![Run { start: 0, tile }])
    }

    pub(crate) fn read(reader: &mut Reader<'_>) -> Result<Self> {
        let tiles = reader.take(Self::SIZE, "the table of tiles")?.as_chunks::<TILE_SIZE>().0;
        let mut start = 0;
        let runs = tiles.chunk_by(|tile, next| tile == next).map(|equal| {
            start += equal.len();
            Run { start: start - equal.len(), tile: Tile::from_bytes(equal[0]) }
        });
        Ok(Self(runs.collect()))
    }

    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        let start = out.len();
        out.resize(start + Self::SIZE, 0);
        let tiles = out[start..].as_chunks_mut::<TILE_SIZE>().0;
        self.runs().for_each(|(range, tile)| tiles[range].fill(tile.to_bytes()));
    }

    pub(crate) fn runs(&self) -> impl Iterator<Item = (Range<usize>, Tile)> {
        let ends = self.0.iter().skip(1).map(|run| run.start).chain([COUNT]);
        self.0.iter().zip(ends).map(|(run, end)| (run.start..end, run.tile))
    }

    /// Sets the tiles in `range`, which must not be empty.
    pub(crate) fn paint(&mut self, range: Range<usize>, tile: Tile) {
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
        Self::filled_with(Tile::default())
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
