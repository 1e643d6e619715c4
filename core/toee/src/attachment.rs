//! An attachment: the script that one event runs, with its flags and counters.

use std::fmt;

use super::install::Install;
use opproof_base::bytes::{Put, Reader};
use opproof_base::listing::{Atom, Line, Lister};
use opproof_base::{Dice, Result};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Attachment {
    pub(super) flags: u32,
    pub(super) counters: Counters,
    /// The script's id, where 0 means none.
    pub(super) script: i32,
}

/// An attachment's four counters. In a `san_trap` slot the first is the type of trap.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Counters(pub(super) [u8; 4]);

impl Attachment {
    pub(super) const SIZE: usize = 12;

    pub(super) fn read(reader: &mut Reader<'_>, what: &str) -> Result<Self> {
        let (flags, counters) = (reader.u32(what)?, Counters(reader.array(what)?));
        Ok(Self { flags, counters, script: reader.i32(what)? })
    }

    pub(super) fn from_bytes(bytes: &[u8; Self::SIZE]) -> Self {
        let [flags, counters, script] = std::array::from_fn(|word| bytes.as_chunks().0[word]);
        let (flags, script) = (u32::from_le_bytes(flags), i32::from_le_bytes(script));
        Self { flags, counters: Counters(counters), script }
    }

    pub(super) fn write(self, out: &mut Vec<u8>) {
        out.put_u32(self.flags);
        out.put(&self.counters.0);
        out.put_i32(self.script);
    }

    /// Adds it to a line, in whose bytes it lies at `at`.
    pub(super) fn show(self, at: usize, out: &mut Lister<'_>) {
        out.arg("script", self.script).span(at + 8..at + 12);
        out.named_if(self.flags != 0, "flags", Atom::Hex(self.flags.into(), 1)).span(at..at + 4);
        self.counters.show(out);
        out.span(at + 4..at + 8);
        self.name_file(out);
    }

    /// Names the script's file in a comment, if it lies in the layers around the listed file.
    pub(super) fn name_file(self, out: &mut Lister<'_>) {
        if self.script != 0 && out.site().get().is_some() {
            for file in Install::at(out.site()).scripts().with_id(self.script) {
                out.comment(file.name());
            }
        }
    }

    pub(super) fn parse(line: &mut Line<'_>) -> Result<Self> {
        let script = line.arg("a script id")?.int()?;
        let flags = line.named_or("flags", 0, |token| token.int())?;
        Ok(Self { flags, counters: Counters::parse(line)?, script })
    }

    pub(super) fn generate(dice: &mut Dice<'_>) -> Self {
        let script = match dice.below(12) {
            10 => 0,
            11 => dice.u32() as i32,
            _ => dice.range(1..=999),
        };
        let flags = if dice.one_in(6) { *dice.pick(&[2, 4, 0x8000_0001]) } else { 0 };
        let counters = Counters(if dice.one_in(4) { dice.array() } else { [0; 4] });
        Self { flags, counters, script }
    }
}

impl Counters {
    pub(super) fn show(self, out: &mut Lister<'_>) {
        out.named_if(self != Self::default(), "counters", format_args!("{self}"));
    }

    /// Reads `counters=`. Those that it leaves out are 0.
    pub(super) fn parse(line: &mut Line<'_>) -> Result<Self> {
        let mut counters = [0; 4];
        for (index, token) in line.named("counters").iter().flat_map(|list| list.list()).enumerate()
        {
            let too_many = || token.expected("at most four counters");
            *counters.get_mut(index).ok_or_else(too_many)? = token.int()?;
        }
        Ok(Self(counters))
    }
}

impl fmt::Display for Counters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [first, second, third, fourth] = self.0;
        write!(f, "{first},{second},{third},{fourth}")
    }
}
