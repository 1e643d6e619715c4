//! An attachment: the script that one event runs, with its flags and counters.

use std::fmt;

use opproof_base::Result;
use opproof_base::bytes::{Put, Reader};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Attachment {
    pub(crate) flags: u32,
    pub(crate) counters: Counters,
    /// The script's id, where 0 means none.
    pub(crate) script: i32,
}

/// An attachment's four counters. In a `san_trap` slot the first is the type of trap.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Counters(pub(crate) [u8; 4]);

impl Attachment {
    pub(crate) const SIZE: usize = 12;

    pub(crate) fn read(reader: &mut Reader<'_>, what: &str) -> Result<Self> {
        let (flags, counters) = (reader.u32(what)?, Counters(reader.array(what)?));
        Ok(Self { flags, counters, script: reader.i32(what)? })
    }

    pub(crate) fn from_bytes(bytes: &[u8; Self::SIZE]) -> Self {
        let [flags, counters, script] = std::array::from_fn(|word| bytes.as_chunks().0[word]);
        let (flags, script) = (u32::from_le_bytes(flags), i32::from_le_bytes(script));
        Self { flags, counters: Counters(counters), script }
    }

    pub(crate) fn write(self, out: &mut Vec<u8>) {
        out.put_u32(self.flags);
        out.put(&self.counters.0);
        out.put_i32(self.script);
    }
}

impl fmt::Display for Counters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [first, second, third, fourth] = self.0;
        write!(f, "{first},{second},{third},{fourth}")
    }
}
