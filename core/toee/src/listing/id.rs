//! The listing of an object id.

use super::spelling::{parse_bytes, show_junk};
use crate::model::object::id::{ObjectId, Target};
use opproof_base::Result;
use opproof_base::listing::{Line, Lister, Token};

impl ObjectId {
    /// Adds it to a line, in whose bytes it lies at `at`.
    pub(crate) fn show(&self, at: usize, out: &mut Lister<'_>) {
        out.arg("id", format_args!("{}", self.target())).span(at..at + Self::SIZE);
        self.show_junk(at, out);
        if let Target::Unknown { kind, .. } = self.target() {
            out.warn(format_args!("no id in a file has the kind {kind}"));
        }
    }

    pub(crate) fn show_junk(&self, at: usize, out: &mut Lister<'_>) {
        show_junk("junk", &self.junk(), at + 2, out);
        match &self.target() {
            Target::Null { tail } => show_junk("tail", tail, at + 8, out),
            Target::Prototype { tail, .. } => show_junk("tail", tail, at + 12, out),
            _ => {}
        }
    }

    pub(crate) fn parse(token: Token<'_>, line: &mut Line<'_>) -> Result<Self> {
        let mut target = Target::from_text(token.word()).ok_or_else(|| {
            token.expected("an id: null, a GUID such as G_0123ABCD_..., proto:N or at:X,Y,N,MAP")
        })?;
        match &mut target {
            Target::Null { tail } => *tail = parse_bytes("tail", line)?,
            Target::Prototype { tail, .. } => *tail = parse_bytes("tail", line)?,
            _ => {}
        }
        Ok(Self::new(target, parse_bytes("junk", line)?))
    }
}
