//! Long runs of plain bytes: 32 to a line, with repeats folded.

use std::borrow::Cow;

use super::{Atom, Line, Lister, RawLine, Token};
use crate::bytes::run_length;
use crate::text::CodePage;
use crate::tree::Mark;
use crate::{ErrorKind, Result, limits};

const LINE_BYTES: usize = 32;

/// The shortest run that an abridged listing gives as `@OFFSET+SIZE` and not as hex.
const POINTED_BYTES: usize = 512;

/// The longest runs of the two bytes that fill unused space.
static BLANK_RUNS: [[u8; limits::RUN_BYTES]; 2] = [[0x00; _], [0xFF; _]];

impl Lister<'_> {
    /// Lists `bytes` as lines called `name`, and moves the cursor past them. No bytes, no line.
    pub fn blob(&mut self, name: &str, bytes: &[u8], mark: Mark) {
        if self.is_silent() && !bytes.is_empty() {
            self.line(name).mark(mark).size(bytes.len());
            return;
        }
        if self.pointer_to(bytes).is_some() {
            for run in bytes.chunks(limits::RUN_BYTES) {
                self.line(name).mark(mark).size(run.len()).arg("bytes", Atom::Bytes(run));
            }
            return;
        }
        let mut rest = bytes;
        while let Some(&first) = rest.first() {
            let run = run_length(&rest[..rest.len().min(limits::RUN_BYTES)]);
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

    /// Makes the listing point into `file` for the long runs of bytes that the value borrows.
    pub(crate) fn abridge(&mut self, file: &[u8]) {
        let start = file.as_ptr().addr();
        self.abridged = Some(start..start + file.len());
    }

    /// What stands for `bytes` in an abridged listing, if they are many and lie in the file.
    pub(super) fn pointer_to(&self, bytes: &[u8]) -> Option<String> {
        let (file, start) = (self.abridged.as_ref()?, bytes.as_ptr().addr());
        (bytes.len() >= POINTED_BYTES && file.contains(&start))
            .then(|| format!("@{}+{}", start - file.start, bytes.len()))
    }
}

impl Line<'_> {
    /// Appends the bytes of a line that [`Lister::blob`] wrote. They may be split by spaces.
    pub fn blob(&mut self, out: &mut Vec<u8>) -> Result<()> {
        let first = self.arg("bytes")?;
        let bytes = match pointed_to(first, self.file) {
            Some(bytes) => bytes.into(),
            None => self.spelt_out(first)?,
        };
        if (out.len() + bytes.len()) as u64 > limits::FILE_BYTES {
            return Err(limits::exceeded(self.offset(), "the bytes of a file", limits::FILE_BYTES));
        }
        if out.try_reserve(bytes.len()).is_err() {
            return Err(self.error(ErrorKind::Limit, "there is not enough memory for these bytes"));
        }
        out.extend_from_slice(&bytes);
        Ok(())
    }

    /// As [`Line::blob`], for one line alone. A run of `00` or of `FF` takes no memory.
    pub fn blob_bytes(&mut self) -> Result<Cow<'static, [u8]>> {
        let first = self.arg("bytes")?;
        pointed_to(first, self.file)
            .map_or_else(|| self.spelt_out(first), |it| Ok(it.to_vec().into()))
    }

    /// The bytes of a line whose `first` value is hex digits.
    fn spelt_out(&mut self, first: Token<'_>) -> Result<Cow<'static, [u8]>> {
        let mut bytes = first.bytes()?;
        while let Some(more) = self.optional_arg() {
            bytes.extend(more.bytes()?);
        }
        let Some(token) = self.named("times") else { return Ok(bytes.into()) };
        let times: usize = token.int()?;
        if times.saturating_mul(bytes.len().max(1)) > limits::RUN_BYTES {
            let name = "the bytes of one line";
            return Err(limits::exceeded(token.offset(), name, limits::RUN_BYTES));
        }
        Ok(match BLANK_RUNS.iter().find(|run| bytes == run[..1]) {
            Some(run) => run[..times].into(),
            None => bytes.repeat(times).into(),
        })
    }
}

/// The bytes of `file` that a word of an abridged listing stands for.
fn pointed_to<'f>(token: Token<'_>, file: Option<&'f [u8]>) -> Option<&'f [u8]> {
    let (file, (offset, size)) = (file?, token.word().strip_prefix('@')?.split_once('+')?);
    file.get(offset.parse().ok()?..)?.get(..size.parse().ok()?)
}

/// Whether a listing or its JSON has enough repeats to stand for more than a file can hold.
pub(super) fn has_many_repeats(text: &str) -> bool {
    let fewest_lines = (limits::FILE_BYTES / limits::RUN_BYTES as u64) as usize;
    text.len() >= fewest_lines * "times".len()
        && memchr::memmem::find_iter(text.as_bytes(), "times").nth(fewest_lines).is_some()
}

/// Refuses a listing whose repeats stand for more than a file can hold, before they take memory.
pub(super) fn check_repeats(listing: &str) -> Result<()> {
    if !has_many_repeats(listing) {
        return Ok(());
    }
    let size_of = |mut line: Line<'_>| {
        let times: u64 = line.named("times")?.int().ok()?;
        let digits = std::iter::from_fn(|| line.optional_arg()).map(|token| token.word().len());
        Some(times.saturating_mul(digits.sum::<usize>() as u64 / 2).min(limits::RUN_BYTES as u64))
    };
    let mut total = 0;
    for raw in RawLine::split(listing, CodePage::default()) {
        total += raw.tokens().ok().and_then(size_of).unwrap_or(0);
        if total > limits::FILE_BYTES {
            return Err(limits::exceeded(raw.offset(), "the bytes of a file", limits::FILE_BYTES));
        }
    }
    Ok(())
}
