//! The releases of the game, and how a ROM shows which one it is.

use crate::tables::address::ROM_BYTES;

/// The offset of the title in a ROM.
pub(crate) const TITLE: usize = 0xFFC0;

#[derive(Debug, PartialEq)]
pub(crate) struct Release {
    pub(crate) name: &'static str,
    /// How people call it.
    pub(crate) region: &'static str,
    /// The start of its title, where that is known.
    pub(crate) title: Option<&'static str>,
    crc32: u32,
    /// Scripts that the engine starts itself: the player, pad control, enemy death.
    entries: &'static [u32],
}

/// Which release a ROM is, or was made from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Identity {
    pub(crate) release: Option<&'static Release>,
    /// Whether its checksum is that of the release.
    pub(crate) is_original: bool,
}

pub(crate) static RELEASES: [Release; 4] = [
    Release {
        name: "japan",
        region: "Japan",
        title: Some("TENCHI-JPN"),
        crc32: 0x3CC7_FDF4,
        entries: &[0x84_A12E, 0x84_87C1, 0x85_E27B],
    },
    Release {
        name: "europe",
        region: "Europe, English",
        title: Some("TERRANIGMA P"),
        crc32: 0x9745_23FF,
        entries: &[0x84_A12E, 0x84_87C1, 0x85_E313],
    },
    Release {
        name: "germany-rev1",
        region: "Germany, revision 1",
        title: None,
        crc32: 0x6FB8_A4DF,
        entries: &[],
    },
    Release { name: "spain", region: "Spain", title: None, crc32: 0x00E6_1534, entries: &[] },
];

impl Release {
    /// The release whose untouched ROM has this CRC-32, without a copier header.
    pub(crate) fn with_crc32(crc32: u32) -> Option<&'static Self> {
        RELEASES.iter().find(|release| release.crc32 == crc32)
    }

    /// Where the engine starts scripts in a ROM. Every release that has such entries has a known
    /// title, so this need not read the whole ROM.
    pub(crate) fn entries_of(rom: &[u8]) -> &'static [u32] {
        Self::by_title(rom).map_or(&[], |release| release.entries)
    }

    /// An ExHiROM has a second header, which counts where the first tells nothing.
    fn by_title(rom: &[u8]) -> Option<&'static Self> {
        (TITLE..rom.len()).step_by(ROM_BYTES).find_map(|start| {
            let is_titled = |title: &str| rom[start..].starts_with(title.as_bytes());
            RELEASES.iter().find(|release| release.title.is_some_and(is_titled))
        })
    }
}

impl Identity {
    /// Goes by the CRC-32 of a ROM without its copier header, and else by its title.
    pub(crate) fn of(rom: &[u8]) -> Self {
        let crc32 = (rom.len() == ROM_BYTES).then(|| crc32fast::hash(rom));
        let original = crc32.and_then(Release::with_crc32);
        Self {
            release: original.or_else(|| Release::by_title(rom)),
            is_original: original.is_some(),
        }
    }
}
