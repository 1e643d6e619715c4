//! The releases of the game, and how a ROM shows which one it is.

/// The offset of the title in a ROM.
pub(crate) const TITLE: usize = 0xFFC0;

#[derive(Debug, PartialEq)]
pub(crate) struct Release {
    pub(crate) name: &'static str,
    /// The start of its title, where that is known.
    pub(crate) title: Option<&'static str>,
    crc32: u32,
    /// Scripts that the engine starts itself: the player, pad control, enemy death.
    pub(crate) entries: &'static [u32],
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
        title: Some("TENCHI-JPN"),
        crc32: 0x3CC7_FDF4,
        entries: &[0x84_A12E, 0x84_87C1, 0x85_E27B],
    },
    Release {
        name: "europe",
        title: Some("TERRANIGMA P"),
        crc32: 0x9745_23FF,
        entries: &[0x84_A12E, 0x84_87C1, 0x85_E313],
    },
    Release { name: "germany-rev1", title: None, crc32: 0x6FB8_A4DF, entries: &[] },
    Release { name: "spain", title: None, crc32: 0x00E6_1534, entries: &[] },
];

impl Identity {
    /// Goes by the checksum of a ROM without its copier header, and else by its title.
    pub(crate) fn of(rom: &[u8]) -> Self {
        let crc32 = crc32fast::hash(rom);
        let original = RELEASES.iter().find(|release| release.crc32 == crc32);
        let is_titled = |title: &str| rom[TITLE..].starts_with(title.as_bytes());
        let titled = || RELEASES.iter().find(|release| release.title.is_some_and(is_titled));
        Self { release: original.or_else(titled), is_original: original.is_some() }
    }
}
