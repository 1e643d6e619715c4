//! The listing of an attachment.

use crate::install::Install;
use crate::model::attachment::{Attachment, Counters};
use opproof_base::Result;
use opproof_base::listing::{Atom, Line, Lister};

impl Attachment {
    /// Adds it to a line, in whose bytes it lies at `at`.
    pub(crate) fn show(self, at: usize, out: &mut Lister<'_>) {
        out.arg("script", self.script).span(at + 8..at + 12);
        out.named_if(self.flags != 0, "flags", Atom::Hex(self.flags.into(), 1)).span(at..at + 4);
        self.counters.show(out);
        out.span(at + 4..at + 8);
        self.name_file(out);
    }

    /// Names the script's file in a comment, if it lies in the layers around the listed file.
    pub(crate) fn name_file(self, out: &mut Lister<'_>) {
        if self.script != 0 && out.site().get().is_some() {
            for file in Install::at(out.site()).scripts().with_id(self.script) {
                out.comment(file.name());
            }
        }
    }

    pub(crate) fn parse(line: &mut Line<'_>) -> Result<Self> {
        let script = line.arg("a script id")?.int()?;
        let flags = line.named_or("flags", 0, |token| token.int())?;
        Ok(Self { flags, counters: Counters::parse(line)?, script })
    }
}

impl Counters {
    pub(crate) fn show(self, out: &mut Lister<'_>) {
        out.named_if(self != Self::default(), "counters", format_args!("{self}"));
    }

    /// Reads `counters=`. Those that it leaves out are 0.
    pub(crate) fn parse(line: &mut Line<'_>) -> Result<Self> {
        let mut counters = [0; 4];
        for (index, token) in line.named("counters").iter().flat_map(|list| list.list()).enumerate()
        {
            let too_many = || token.expected("at most four counters");
            *counters.get_mut(index).ok_or_else(too_many)? = token.int()?;
        }
        Ok(Self(counters))
    }
}
