//! What spans the files of a mod: lint and cross-references.

use std::path::{Path, PathBuf};

use crate::{Setting, World};

/// The checks of one game that look at more than one file.
pub trait Game: Send + Sync {
    /// The game's name in lower case.
    fn name(&self) -> &'static str;

    /// The names of the formats whose files it checks. See [`Game::has_format`].
    fn formats(&self) -> &'static [&'static str] {
        &[]
    }

    /// Whether it checks the files of a format. A game that names no formats checks those whose
    /// names begin with its own.
    fn has_format(&self, format: &str) -> bool {
        match self.formats() {
            [] => format.starts_with(self.name()),
            formats => formats.contains(&format),
        }
    }

    /// The flags by which users name the game's other files. [`World::named`] gives their paths.
    fn path_flags(&self) -> &'static [PathFlag] {
        &[]
    }

    /// Its lint rules. The reference page is made from these.
    fn rules(&self) -> &'static [&'static Rule];

    /// Finds the mistakes in a mod. The harness reports files that do not decode.
    fn lint(&self, files: &Mod<'_>, report: &mut Report);

    /// Lists who uses each flag, UID or script id.
    fn references(&self, files: &Mod<'_>) -> Vec<Reference>;

    /// Its readers of files that are no format, by name, so that fuzzers reach them too.
    fn readers(&self) -> &'static [Reader] {
        &[]
    }

    /// The value of each of its limits, and what it limits. Fuzzers try both sides of each.
    fn limits(&self) -> &'static [(u64, &'static str)] {
        &[]
    }
}

/// The name of a reader, and a function that runs it on any bytes.
pub type Reader = (&'static str, fn(&[u8]));

/// A flag of the command line that names a file or folder, and may be repeated.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct PathFlag {
    /// The flag without its dashes, which is also its role in the [`World`].
    pub name: &'static str,
    /// What `--help` shows in place of the path, such as `DIR`.
    pub value_name: &'static str,
    /// What `--help` says of it.
    pub help: &'static str,
    /// The extensions of the files that the game looks for in such a folder, if they are known.
    pub extensions: &'static [&'static str],
}

/// The files of one game that the user asked about.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Mod<'a> {
    /// The files that have one of the game's formats or are its sources, sorted by path.
    pub files: &'a [ModFile],
    /// The files and folders that the user named, as absolute paths.
    pub roots: &'a [PathBuf],
    /// Everything that can be read.
    pub world: &'a World,
}

/// A recognised file.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct ModFile {
    /// Its absolute path.
    pub path: PathBuf,
    /// The name of its format.
    pub format: &'static str,
    /// How to decode and run it.
    pub setting: Setting,
}

/// A kind of mistake.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rule {
    /// Its name, such as `missing-label`.
    pub name: &'static str,
    /// The severity of its findings, unless one says otherwise.
    pub severity: Severity,
    /// What it finds.
    pub summary: &'static str,
    /// Why that matters in the game.
    pub why: &'static str,
    /// How to mend it.
    pub mend: &'static str,
}

/// How bad a finding is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// It breaks in play.
    Error,
    /// It is suspect.
    Warning,
}

/// What a lint run found.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The mistakes, in any order. The harness sorts them by place.
    pub findings: Vec<Finding>,
    /// What could not be checked and why, each said once.
    pub notes: Vec<String>,
}

/// One mistake.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Finding {
    /// The rule that it breaks.
    pub rule: &'static Rule,
    /// How bad it is.
    pub severity: Severity,
    /// Where it is.
    pub place: Place,
    /// What is wrong.
    pub message: String,
    /// Findings of one rule that share this text are shown as one on a terminal.
    pub fold: Option<String>,
}

/// A place in a mod.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Place {
    /// The file's absolute path.
    pub path: PathBuf,
    /// The byte offset, by which the harness finds the line to show.
    pub offset: usize,
    /// The place in the game's terms, such as `NPC 906C8804, trigger, line 7`.
    pub location: String,
}

/// One use of a flag, a UID or a script id.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Reference {
    /// What kind of thing is used, such as `flag`.
    pub kind: &'static str,
    /// Its number, by which the list is sorted and searched.
    pub id: u32,
    /// The number as listings spell it, such as `$100`.
    pub subject: String,
    /// How it is used, such as `sets`.
    pub role: &'static str,
    /// Where it is used.
    pub place: Place,
    /// What the game calls the thing, if that is known.
    pub name: Option<String>,
}

impl PathFlag {
    /// The flag `--name VALUE_NAME`.
    pub const fn new(name: &'static str, value_name: &'static str, help: &'static str) -> Self {
        Self { name, value_name, help, extensions: &[] }
    }

    /// The same flag, with a warning for a folder that holds no file with any of these extensions.
    #[must_use]
    pub const fn looking_for(self, extensions: &'static [&'static str]) -> Self {
        Self { extensions, ..self }
    }
}

impl<'a> Mod<'a> {
    /// Groups the files found under `roots`; `world` supplies the files around them.
    pub fn new(files: &'a [ModFile], roots: &'a [PathBuf], world: &'a World) -> Self {
        Self { files, roots, world }
    }
}

impl ModFile {
    /// Describes the file at an absolute path, which has not been read yet.
    pub fn new(path: impl Into<PathBuf>, format: &'static str, setting: Setting) -> Self {
        Self { path: path.into(), format, setting }
    }
}

impl Rule {
    /// Declares a rule. Its three texts are whole sentences, which findings and the reference show.
    pub const fn new(
        name: &'static str,
        severity: Severity,
        summary: &'static str,
        why: &'static str,
        mend: &'static str,
    ) -> Self {
        Self { name, severity, summary, why, mend }
    }
}

impl Report {
    /// Adds a finding with its rule's severity, and returns it for changes.
    pub fn add(&mut self, rule: &'static Rule, place: Place, message: String) -> &mut Finding {
        let index = self.findings.len();
        self.findings.push(Finding { rule, severity: rule.severity, place, message, fold: None });
        &mut self.findings[index]
    }

    /// Says once what could not be checked.
    pub fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}

impl Place {
    /// The byte at `offset` of a file, which people know as `location`.
    pub fn new(path: &Path, offset: usize, location: impl Into<String>) -> Self {
        Self { path: path.to_owned(), offset, location: location.into() }
    }
}

impl Reference {
    /// One use of the thing with this `kind` and `id`. Set [`Reference::name`] if it has one.
    pub fn new(
        kind: &'static str,
        id: u32,
        subject: String,
        role: &'static str,
        place: Place,
    ) -> Self {
        Self { kind, id, subject, role, place, name: None }
    }
}
