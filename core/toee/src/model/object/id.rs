//! Object ids: a kind, junk, and a body that the kind gives its meaning.

use std::{array, fmt};

use opproof_base::Result;
use opproof_base::bytes::{Put, Reader};

/// It is held in whole words, which are quick to move: the kind in 16 bits with six bytes of junk
/// above it, and then the body, which [`ObjectId::target`] reads.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct ObjectId([u64; 3]);

/// What an id refers to. A `tail` is the junk in the part of the body that its kind leaves unused.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Target {
    Null {
        tail: [u8; 16],
    },
    Prototype {
        number: u32,
        tail: [u8; 12],
    },
    Permanent(Guid),
    /// A tile's x and y, a place in the sector's list of objects, and a map.
    Positional([i32; 4]),
    Unknown {
        kind: u16,
        body: [u8; 16],
    },
}

/// A GUID, with its bytes in the order of Windows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Guid(pub(crate) [u8; 16]);

impl ObjectId {
    pub(crate) const SIZE: usize = 24;

    pub(crate) fn new(target: Target, junk: [u8; 6]) -> Self {
        let (kind, body) = match target {
            Target::Null { tail } => (0, tail),
            Target::Prototype { number, tail } => {
                let mut body = [0; 16];
                body[..4].copy_from_slice(&number.to_le_bytes());
                body[4..].copy_from_slice(&tail);
                (1, body)
            }
            Target::Permanent(guid) => (2, guid.0),
            Target::Positional(place) => {
                (3, array::from_fn(|index| place[index / 4].to_le_bytes()[index % 4]))
            }
            Target::Unknown { kind, body } => (kind, body),
        };
        let ([k0, k1], [j0, j1, j2, j3, j4, j5]) = (u16::to_le_bytes(kind), junk);
        let (head, body) = ([k0, k1, j0, j1, j2, j3, j4, j5], u128::from_le_bytes(body));
        Self([u64::from_le_bytes(head), body as u64, (body >> 64) as u64])
    }

    #[inline(always)]
    pub(crate) fn read(reader: &mut Reader<'_>, what: &str) -> Result<Self> {
        reader.chunk(what).map(Self::from_bytes)
    }

    #[inline(always)]
    pub(crate) fn from_bytes(bytes: &[u8; Self::SIZE]) -> Self {
        Self(array::from_fn(|word| u64::from_le_bytes(bytes.as_chunks().0[word])))
    }

    #[inline]
    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        out.put(self.0.map(u64::to_le_bytes).as_flattened());
    }

    pub(crate) fn kind(&self) -> u16 {
        self.0[0] as u16
    }

    /// The six bytes after the kind, which mean nothing.
    pub(crate) fn junk(&self) -> [u8; 6] {
        let [_, _, junk @ ..] = self.0[0].to_le_bytes();
        junk
    }

    #[inline]
    pub(crate) fn target(&self) -> Target {
        let body @ [n0, n1, n2, n3, tail @ ..] =
            (u128::from(self.0[2]) << 64 | u128::from(self.0[1])).to_le_bytes();
        match self.kind() {
            0 => Target::Null { tail: body },
            1 => Target::Prototype { number: u32::from_le_bytes([n0, n1, n2, n3]), tail },
            2 => Target::Permanent(Guid(body)),
            3 => Target::Positional(array::from_fn(|i| i32::from_le_bytes(body.as_chunks().0[i]))),
            kind => Target::Unknown { kind, body },
        }
    }

    /// Whether it is a handle or a blocked id, which mean something only in a running game.
    pub(crate) fn is_transient(&self) -> bool {
        self.kind() >= 0xFFFE
    }
}

impl Target {
    pub(crate) fn from_text(text: &str) -> Option<Self> {
        Some(match text.split_once(':') {
            None if text == "null" => Self::default(),
            None => Self::Permanent(Guid::from_text(text)?),
            Some(("proto", number)) => {
                Self::Prototype { number: number.parse().ok()?, tail: [0; 12] }
            }
            Some(("at", place)) => {
                let place: Option<Vec<_>> =
                    place.split(',').map(|part| part.parse().ok()).collect();
                Self::Positional(place?.try_into().ok()?)
            }
            Some((kind, body)) => Self::Unknown {
                kind: kind.strip_prefix("kind")?.parse().ok().filter(|&kind| kind > 3)?,
                body: sixteen_bytes(body)?.to_be_bytes(),
            },
        })
    }
}

impl Default for Target {
    fn default() -> Self {
        Self::Null { tail: [0; 16] }
    }
}

impl Guid {
    /// Reads it as the game names files, or with hyphens and no `G_`.
    pub(crate) fn from_text(text: &str) -> Option<Self> {
        let digits = text.strip_prefix("G_").or(text.strip_prefix("g_")).unwrap_or(text);
        let number = sixteen_bytes(&digits.replace(['_', '-'], ""))?;
        Some(Self(swap_windows(number.to_be_bytes())))
    }
}

fn sixteen_bytes(hex: &str) -> Option<u128> {
    let is_hex = hex.len() == 32 && hex.bytes().all(|digit| digit.is_ascii_hexdigit());
    u128::from_str_radix(hex, 16).ok().filter(|_| is_hex)
}

/// Goes between the order of a GUID's text and that of Windows, whose first three parts are swapped.
fn swap_windows(mut bytes: [u8; 16]) -> [u8; 16] {
    [0..4, 4..6, 6..8].into_iter().for_each(|part| bytes[part].reverse());
    bytes
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Null { .. } => f.write_str("null"),
            Self::Prototype { number, .. } => write!(f, "proto:{number}"),
            Self::Permanent(guid) => guid.fmt(f),
            Self::Positional([x, y, place, map]) => write!(f, "at:{x},{y},{place},{map}"),
            Self::Unknown { kind, body } => {
                write!(f, "kind{kind}:{:032X}", u128::from_be_bytes(body))
            }
        }
    }
}

impl fmt::Display for Guid {
    /// Spells it as the name of its `.mob` file does.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let number = u128::from_be_bytes(swap_windows(self.0));
        let [b, c, d] = [80, 64, 48].map(|shift| (number >> shift) as u16);
        let (a, e) = ((number >> 96) as u32, number as u64 & 0xFFFF_FFFF_FFFF);
        write!(f, "G_{a:08X}_{b:04X}_{c:04X}_{d:04X}_{e:012X}")
    }
}
