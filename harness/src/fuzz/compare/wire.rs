//! The bytes in which two versions of the formats are asked about an input, and answer.
//!
//! This file and `observe.rs` are also compiled against any merge base. So they may use only the
//! standard library and the API of the first release, which `super::api` names.

use std::fmt::{self, Display};
use std::io::Write;

use super::api::bytes::{Put, Reader};
use super::api::{Options, Result};

/// The `at` of a record that has no place.
pub(crate) const NOWHERE: u32 = u32::MAX;

/// Something that a user can see of an input. Earlier ones are the causes of later ones.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Aspect {
    /// The bytes that text parses to, or the error.
    Parse,
    /// Whether a file is accepted, or the error.
    Decode,
    Listing,
    Opaque,
    Warnings,
    Trace,
    /// Traces that take other answers than those of the scenario, as `--all-paths` does.
    Paths,
    Flow,
    Lint,
    Xref,
    /// The keys, spans and marks that `diff` goes by.
    Tree,
    Json,
    /// What `--select` gives.
    Parts,
    /// What `decode --as` gives. This aspect and those up to `Generate` are the newer ones.
    Export,
    /// The members of an archive, and their bytes.
    Members,
    /// What applying a patch gives, and the patches that are made between two files.
    Patch,
    /// What a format tells `diff` of two versions of a file.
    Diff,
    /// The verdicts of `probe`.
    Probe,
    /// What `encode` makes of a listing in its mod, or of a part that goes `--into` a file.
    Encode,
    /// The file that a generator makes of its choices.
    Generate,
    /// The rows of the format's tables, whatever the input.
    Rows,
    /// Whether the base's listing and JSON still give the file. No version observes this alone.
    Stored,
    /// How the work grows with the file. No version observes this alone.
    Cost,
}

/// What is asked of one version.
#[derive(Debug, Clone)]
pub(crate) struct Request<'a> {
    pub(crate) aspects: Vec<Aspect>,
    /// Whether each line is a record with its row. Whole texts are quicker to make and compare.
    pub(crate) by_row: bool,
    /// The file in question, and then the other files of its mod.
    pub(crate) files: Vec<File<'a>>,
}

/// One file of a [`Request`].
#[derive(Debug, Clone)]
pub(crate) struct File<'a> {
    /// Its path in the mod. A first part `@FLAG` is handed over as the flag `--FLAG`.
    pub(crate) path: &'a str,
    /// The name of its format, or nothing.
    pub(crate) format: &'a str,
    pub(crate) options: Options,
    /// The text of a scenario file.
    pub(crate) scenario: &'a str,
    pub(crate) bytes: &'a [u8],
}

/// One line of an answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Record<'a> {
    pub(crate) aspect: Aspect,
    /// Its offset or address, which helps to find the row to blame.
    pub(crate) at: u32,
    /// The row, kind of line or lint rule that it is about.
    pub(crate) row: &'a str,
    /// What must stay exactly as it is.
    pub(crate) fact: &'a str,
    /// Words for people, which may be reworded.
    pub(crate) message: &'a str,
}

/// An answer that is being written.
#[derive(Debug, Default)]
pub(crate) struct Answer(pub(crate) Vec<u8>);

impl Aspect {
    #[rustfmt::skip]
    pub(crate) const ALL: [Self; 23] = {
        use Aspect::*;
        [
            Parse, Decode, Listing, Opaque, Warnings, Trace, Paths, Flow, Lint, Xref, Tree, Json,
            Parts, Export, Members, Patch, Diff, Probe, Encode, Generate, Rows, Stored, Cost,
        ]
    };

    fn read(code: u8) -> Option<Self> {
        Self::ALL.get(usize::from(code)).copied()
    }
}

impl Display for Aspect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl<'a> Request<'a> {
    pub(crate) fn pack(&self) -> Vec<u8> {
        let mut out = vec![u8::from(self.by_row)];
        out.put_sized(&Vec::from_iter(self.aspects.iter().map(|&aspect| aspect as u8)));
        for file in &self.files {
            [file.path, file.format, file.scenario]
                .iter()
                .for_each(|t| out.put_sized(t.as_bytes()));
            put_options(&mut out, &file.options);
            out.put_sized(file.bytes);
        }
        out
    }

    pub(crate) fn unpack(packed: &'a [u8]) -> Result<Self> {
        let mut reader = Reader::new(packed);
        let by_row = reader.u8("the detail")? != 0;
        let aspects =
            reader.sized("the aspects")?.iter().copied().filter_map(Aspect::read).collect();
        let mut files = Vec::new();
        while !reader.rest().is_empty() {
            let (path, format, scenario) =
                (text(&mut reader)?, text(&mut reader)?, text(&mut reader)?);
            let options = read_options(&mut reader)?;
            files.push(File { path, format, options, scenario, bytes: reader.sized("a file")? });
        }
        Ok(Self { aspects, by_row, files })
    }
}

impl Answer {
    pub(crate) fn add(
        &mut self,
        aspect: Aspect,
        at: usize,
        row: &str,
        fact: impl Display,
        message: impl Display,
    ) {
        self.0.push(aspect as u8);
        self.0.put_u32(at as u32);
        self.0.put_sized(row.as_bytes());
        self.put_text(&fact);
        self.put_text(&message);
    }

    fn put_text(&mut self, text: &dyn Display) {
        self.0.put_u32(0);
        let start = self.0.len();
        _ = write!(self.0, "{text}");
        let len = (self.0.len() - start) as u32;
        self.0[start - 4..start].copy_from_slice(&len.to_le_bytes());
    }
}

/// The records of an [`Answer`].
pub(crate) fn records(answer: &[u8]) -> Vec<Record<'_>> {
    let mut reader = Reader::new(answer);
    let next = || {
        let (aspect, at) = (Aspect::read(reader.u8("").ok()?)?, reader.u32("").ok()?);
        let mut text = || text(&mut reader).ok();
        Some(Record { aspect, at, row: text()?, fact: text()?, message: text()? })
    };
    std::iter::from_fn(next).collect()
}

pub(crate) fn put_options(out: &mut Vec<u8>, options: &Options) {
    let Options { origin, entries, table, code_page, command_rows, .. } = options;
    put_numbers(out, origin.as_slice());
    put_numbers(out, entries);
    out.put_sized(table.as_slice());
    out.put_sized(code_page.map(|page| page.to_string()).unwrap_or_default().as_bytes());
    out.put_sized(command_rows.join("\n").as_bytes());
}

pub(crate) fn read_options(reader: &mut Reader<'_>) -> Result<Options> {
    let mut options = Options::default();
    options.origin = numbers(reader)?.first().copied();
    options.entries = numbers(reader)?;
    options.table = reader.sized("the table")?.first().copied();
    options.code_page = Some(text(reader)?).filter(|t| !t.is_empty()).and_then(|t| t.parse().ok());
    let rows = text(reader)?;
    if !rows.is_empty() {
        let rows = rows.split(['\r', '\n']).filter(|row| !row.trim().is_empty());
        options.command_rows = rows.map(Into::into).collect();
    }
    Ok(options)
}

pub(crate) fn put_numbers(out: &mut Vec<u8>, numbers: &[u32]) {
    out.put_len(size_of_val(numbers));
    numbers.iter().for_each(|&number| out.put_u32(number));
}

pub(crate) fn numbers(reader: &mut Reader<'_>) -> Result<Vec<u32>> {
    Ok(match reader.sized("numbers")? {
        // Most lists are empty, and every run of a fuzzer reads a dozen.
        [] => Vec::new(),
        bytes => bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect(),
    })
}

/// Bytes that are not UTF-8 count as no text.
pub(crate) fn text<'a>(reader: &mut Reader<'a>) -> Result<&'a str> {
    Ok(std::str::from_utf8(reader.sized("a text")?).unwrap_or_default())
}
