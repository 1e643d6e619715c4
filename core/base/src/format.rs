//! What a format implements.

use std::fmt::Debug;
use std::path::Path;

use crate::archive::{ArchiveFormat, ReadAt};
use crate::flow::Flow;
use crate::listing::{Lister, Parser};
use crate::patch::Patcher;
use crate::probe::Probe;
use crate::trace::{Run, Scenario, Start};
use crate::{DecodeOption, Dice, Error, ErrorKind, Options, Result, Site, Table};

/// A file format. One implementation and one line in a [`Registry`](crate::Registry) give it
/// replay, snapshots, coverage, fuzzing, generation, diff and the command line.
///
/// The methods with a default are capabilities that a format may lack.
pub trait Format: 'static {
    /// The decoded file. It holds every oddity as a field, and may borrow from the input.
    type Value<'a>: Debug + PartialEq;

    /// The format's name and tables, and how its files are recognised.
    fn info() -> Info;

    /// Reads bytes. It must never panic, and its memory must be linear in the input.
    fn decode<'a>(bytes: &'a [u8], options: &Options) -> Result<Self::Value<'a>>;

    /// Appends the bytes of a value to an empty buffer, building them from its fields.
    fn encode(value: &Self::Value<'_>, out: &mut Vec<u8>);

    /// Describes a value line by line. This one walk gives the listing, the JSON, the tree, the
    /// ops for coverage and the count of opaque bytes.
    fn show(value: &Self::Value<'_>, out: &mut Lister<'_>);

    /// Reads what [`Format::show`] wrote, and refuses whatever could not be encoded.
    fn parse<'a>(listing: &mut Parser<'_>, options: &Options) -> Result<Self::Value<'a>>;

    /// Makes a valid value, and puts the options and the scenario that it needs into `setting`.
    fn generate<'a>(dice: &mut Dice<'_>, setting: &mut Setting) -> Self::Value<'a>;

    /// As [`Format::generate`], but laid out as the game's own files are, with none of the
    /// oddities that the format merely allows. Other tools can be expected to read these.
    fn generate_game_like<'a>(
        _dice: &mut Dice<'_>,
        _setting: &mut Setting,
    ) -> Option<Self::Value<'a>> {
        None
    }

    /// Sets the options that a file's name implies. The name is in lower case.
    fn options_from_name(_name: &str, _options: &mut Options) {}

    /// Turns what a person calls a part, such as a name that the files around `site` hold, into
    /// what [`Format::select`] takes.
    fn resolve_part(
        _value: &Self::Value<'_>,
        part: &str,
        _options: &Options,
        _site: Site<'_>,
    ) -> Result<String> {
        Ok(part.to_owned())
    }

    /// A container that holds only the named part.
    fn select<'a>(
        _value: &Self::Value<'a>,
        _part: &str,
        _options: &Options,
    ) -> Result<Self::Value<'a>> {
        Err(lacks::<Self>("parts to select"))
    }

    /// How much further into the whole file the named part lies than into a container of its own.
    /// If it lies less far in, the difference wraps around.
    fn part_shift(_value: &Self::Value<'_>, _part: &str, _options: &Options) -> Result<usize> {
        Ok(0)
    }

    /// Puts an edited result of [`Format::select`] back, or adds it, and changes nothing else.
    fn insert<'a>(
        _container: &mut Self::Value<'a>,
        _edited: Self::Value<'a>,
        _part: &str,
        _options: &Options,
    ) -> Result<()> {
        Err(lacks::<Self>("parts to put back"))
    }

    /// Hands a large container over as small ones that hold all its content between them, so
    /// that its listing is never in memory at once. Returns false if the format cannot do so.
    fn pieces(_value: &Self::Value<'_>, _each: &mut dyn FnMut(Self::Value<'_>)) -> bool {
        false
    }

    /// Starts the emulator.
    fn start<'v>(_value: &'v Self::Value<'_>, _start: &Start<'v>) -> Result<Run<'v>> {
        Err(lacks::<Self>("emulator"))
    }

    /// The control flow of the value, or of the part that `start` selects.
    fn flow(_value: &Self::Value<'_>, _start: &Start<'_>) -> Result<Flow> {
        Err(lacks::<Self>("control flow"))
    }

    /// Runs the command handlers that the file itself holds, and compares them with our model.
    fn probe(_value: &Self::Value<'_>) -> Result<Probe> {
        Err(lacks::<Self>("command handlers to probe"))
    }

    /// The value in the syntax of another tool. `syntax` is one of [`Info::exports`].
    fn export(_value: &Self::Value<'_>, _syntax: &str, _options: &Options) -> Result<String> {
        Err(lacks::<Self>("other syntax than its listing"))
    }

    /// Reads two versions of a file for `diff`, if their listings would bury what has changed.
    /// The two values list only the stretches that differ.
    fn decode_changes<'a>(
        _versions: [&'a [u8]; 2],
        _options: &Options,
    ) -> Option<[Self::Value<'a>; 2]> {
        None
    }

    /// The addresses at which the change from `old` to `new` seems to bring code that the decoder
    /// does not reach with `options`.
    fn hooks(_old: &[u8], _new: &[u8], _options: &Options) -> Vec<u32> {
        Vec::new()
    }

    /// Mends the checksum that a file holds of itself, and that the encoder leaves as it is.
    fn fix_checksum(_file: &mut [u8]) -> Result<()> {
        Err(lacks::<Self>("checksum to mend"))
    }

    /// How to apply and make its files, if they are patches.
    fn patcher() -> Option<&'static dyn Patcher> {
        None
    }

    /// Programs that are built into the game, which the command line takes as `default:NAME`.
    fn builtins() -> Vec<Builtin> {
        Vec::new()
    }

    /// Byte strings that a fuzzer should try: signatures, section names, opcodes.
    fn dictionary() -> Vec<Vec<u8>> {
        Vec::new()
    }
}

/// What the harness knows of a format.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Info {
    /// The name, as `--format` takes it.
    pub name: &'static str,
    /// One line for people.
    pub summary: &'static str,
    /// The extension of generated files, without the dot.
    pub extension: &'static str,
    /// The file names that are this format, in lower case: `*.aed`, `protos.tab`, `protos/*.tab`.
    /// Where several formats match, the longest pattern wins.
    pub patterns: &'static [&'static str],
    /// The tables whose rows it reports.
    pub tables: Vec<&'static Table>,
    /// What the `trace` law runs.
    pub runs: Runs,
    /// Whether it holds strings, so that the code page matters to its listing.
    pub has_text: bool,
    /// Whether people edit its files as text, so that lint shows their own lines and not a listing.
    pub is_edited_as_text: bool,
    /// The decode options that it reads, by default all. Setting another one gets a warning.
    /// For the code page, [`Info::has_text`] says so instead.
    pub options: &'static [DecodeOption],
    /// Those of the scenario keys `seed`, `draws` and `select` that its emulator never reads.
    /// Setting one gets a warning.
    pub ignored_keys: &'static [&'static str],
    /// Tells its files from others that have such a name, if the name alone does not.
    pub has_signature: Option<fn(&dyn ReadAt) -> bool>,
    /// How it holds other files, if it is an archive.
    pub archive: Option<ArchiveFormat>,
    /// The names of the top-level lines that have no key, and whose order means nothing.
    pub unordered_lines: &'static [&'static str],
    /// Whether the game reads all its files as one table, so that a block with a key means the
    /// same in any of them.
    pub shares_keys: bool,
    /// The syntaxes of other tools that [`Format::export`] writes, as `decode --as` takes them.
    pub exports: &'static [&'static str],
    /// Whether opproof's first release skipped its files, so that snapshots from then lack them.
    pub is_newer_than_first_release: bool,
}

/// What can be traced in a format.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Runs {
    /// Nothing.
    Nothing,
    /// The file as a whole.
    Whole,
    /// Each part that [`Lister::program`] marks.
    Programs,
}

/// What goes with a file's bytes.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Setting {
    /// How to decode it.
    pub options: Options,
    /// How to run it.
    pub scenario: Scenario,
}

/// A program that is built into a game.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Builtin {
    /// What follows `default:` on the command line.
    pub name: &'static str,
    /// The program as a file of its format would hold it.
    pub bytes: Vec<u8>,
    /// The scenario keys that say where it runs.
    pub scenario: Scenario,
}

impl Info {
    /// A format with no patterns, tables, emulator or text. Set those fields where they apply.
    pub fn new(name: &'static str, summary: &'static str, extension: &'static str) -> Self {
        Self {
            name,
            summary,
            extension,
            patterns: &[],
            tables: Vec::new(),
            runs: Runs::Nothing,
            has_text: false,
            is_edited_as_text: false,
            options: DecodeOption::ALL,
            ignored_keys: &[],
            has_signature: None,
            archive: None,
            unordered_lines: &[],
            shares_keys: false,
            exports: &[],
            is_newer_than_first_release: false,
        }
    }

    /// Whether setting a decode option can change anything.
    pub fn reads(&self, option: DecodeOption) -> bool {
        match option {
            DecodeOption::CodePage => self.has_text,
            _ => self.options.contains(&option),
        }
    }

    /// Whether one of its patterns fits a path.
    pub fn has_name(&self, path: &Path) -> bool {
        let name = crate::registry::FileName::of(path);
        self.patterns.iter().any(|pattern| name.fits(pattern))
    }
}

impl Builtin {
    /// A built-in program.
    pub fn new(name: &'static str, bytes: Vec<u8>, scenario: Scenario) -> Self {
        Self { name, bytes, scenario }
    }
}

fn lacks<F: Format + ?Sized>(capability: &str) -> Error {
    Error::new(ErrorKind::Unsupported, 0, format!("{} has no {capability}", F::info().name))
}
