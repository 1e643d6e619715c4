//! Long runs of plain bytes: 32 to a line, with repeats folded.

use super::{Atom, Line, Lister};
use crate::tree::Mark;
use crate::{Result, limits};

const LINE_BYTES: usize = 32;

impl Lister<'_> {
    /// Lists `bytes` as lines called `name`, and moves the cursor past them. No bytes, no line.
    pub fn blob(&mut self, name: &str, bytes: &[u8], mark: Mark) {
        if self.is_silent() && !bytes.is_empty() {
            self.line(name).mark(mark).size(bytes.len());
            return;
        }
        let mut rest = bytes;
        while let Some(&first) = rest.first() {
            let run = run_length(&rest[..rest.len().min(limits::RUN_BYTES)], first);
            let size = if run >= LINE_BYTES { run } else { rest.len().min(LINE_BYTES) };
            self.line(name).mark(mark).size(size);
            if run >= LINE_BYTES {
                self.arg("bytes", Atom::Bytes(&[first])).named("times", run);
            } else {
                self.arg("bytes", Atom::Bytes(&rest[..size]));
            }
            rest = &rest[size..];
        }
    }
}

/// How many bytes at the start are `byte`. Whole chunks compare much faster than single bytes.
fn run_length(bytes: &[u8], byte: u8) -> usize {
    let chunks = bytes.as_chunks::<LINE_BYTES>().0;
    let whole =
        chunks.iter().take_while(|&chunk| *chunk == [byte; LINE_BYTES]).count() * LINE_BYTES;
    whole + bytes[whole..].iter().take_while(|&&other| other == byte).count()
}

impl Line<'_> {
    /// Appends the bytes of a line that [`Lister::blob`] wrote. They may be split by spaces.
    pub fn blob(&mut self, out: &mut Vec<u8>) -> Result<()> {
        let mut bytes = self.arg("bytes")?.bytes()?;
        while let Some(more) = self.optional_arg() {
            bytes.extend(more.bytes()?);
        }
        if let Some(token) = self.named("times") {
            let times: usize = token.int()?;
            if times.saturating_mul(bytes.len().max(1)) > limits::RUN_BYTES {
                return Err(limits::exceeded(
                    token.offset(),
                    "the bytes of one line",
                    limits::RUN_BYTES,
                ));
            }
            bytes = bytes.repeat(times);
        }
        if (out.len() + bytes.len()) as u64 > limits::FILE_BYTES {
            return Err(limits::exceeded(self.offset(), "the bytes of a file", limits::FILE_BYTES));
        }
        out.extend_from_slice(&bytes);
        Ok(())
    }
}
