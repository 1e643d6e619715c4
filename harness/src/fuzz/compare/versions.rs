//! Puts one input to both versions of the formats.

use std::fmt::Write;

use opproof_base::{Codec, Options, Registry, Site};

use super::group::{Difference, Group, Sides, first_word_of_line};
use super::observe::{observe, summary_of};
use super::wire::{Aspect, Record, Request, records};
use super::wording::Wording;
use crate::fuzz::input::{Input, Kind};
use crate::text_diff;

/// How many lines of a witness's listing are shown, and how many characters of a line.
const SHOWN_LINES: usize = 12;
const SHOWN_CHARACTERS: usize = 200;

/// The merge base: it takes a packed request, and gives its answer, or nothing if it has none.
pub type Base = Box<dyn Fn(&[u8]) -> Vec<u8>>;

pub(super) struct Versions<'r> {
    pub(super) registry: &'r Registry,
    pub(super) base: Base,
    pub(super) wording: Wording,
    /// Whether the base was built with `observe_newer.rs`.
    pub(super) has_newer_aspects: bool,
}

/// How the two versions differ on one input.
#[derive(Debug, Default)]
pub(super) struct Comparison {
    /// One for each aspect that differs, causes first.
    pub(super) differences: Vec<Difference>,
    /// A message that has only been reworded, as it was and as it is.
    pub(super) reworded: Option<(String, String)>,
}

impl Kind {
    /// What is compared for an input of this kind.
    pub(in crate::fuzz) fn aspects(self) -> &'static [Aspect] {
        let up_to = |last: Aspect| &Aspect::ALL[Aspect::Decode as usize..=last as usize];
        match self {
            Self::Text => &[Aspect::Parse, Aspect::Encode],
            Self::Bytes => up_to(Aspect::Listing),
            Self::Case => up_to(Aspect::Trace),
            Self::Tools | Self::Generated => up_to(Aspect::Probe),
        }
    }
}

impl Aspect {
    /// What must be observed to judge this aspect alone.
    pub(super) fn with_its_causes(self) -> Vec<Self> {
        match self {
            Self::Parse | Self::Generate => vec![self],
            Self::Encode => vec![Self::Parse, self],
            Self::Decode | Self::Listing | Self::Cost => vec![Self::Decode, Self::Listing],
            Self::Stored => vec![Self::Decode, Self::Listing, Self::Json],
            _ => vec![Self::Decode, Self::Listing, self],
        }
    }
}

impl<'r> Versions<'r> {
    pub(super) fn new(registry: &'r Registry, base: Base, wording: Wording) -> Self {
        let no_file = Request { aspects: Vec::new(), by_row: false, files: Vec::new() };
        Self { registry, wording, has_newer_aspects: base(&no_file.pack()) == [1], base }
    }

    /// Whether both versions can observe an aspect.
    pub(super) fn observes(&self, aspect: Aspect) -> bool {
        self.has_newer_aspects || !(Aspect::Export..=Aspect::Generate).contains(&aspect)
    }

    /// Compares the aspects of a file or text. Where the base has no answer, nothing differs.
    pub(super) fn compare(&self, codec: &Codec, input: &Input, aspects: &[Aspect]) -> Comparison {
        let aspects = &Vec::from_iter(aspects.iter().copied().filter(|&a| self.observes(a)));
        let [old, new] = self.answers(codec, input, aspects, false);
        if old.is_empty() || old == new {
            return Comparison::default();
        }
        let [old, new] = self.answers(codec, input, aspects, true);
        if old.is_empty() {
            return Comparison::default();
        }
        let (old, new, bytes) = (records(&old), records(&new), input.bytes());
        let sides = Sides { old: &old, new: &new, wording: &self.wording };
        let mut differences: Vec<_> =
            aspects.iter().filter_map(|&aspect| sides.difference(aspect, &bytes)).collect();
        let is_written_otherwise = |found: &Difference| {
            matches!(found.aspect, Aspect::Decode | Aspect::Listing | Aspect::Json)
        };
        if differences.iter().any(is_written_otherwise)
            && let Some((row, _)) = self.broken_listing(codec, input, &old)
        {
            let mut stored = Difference::new(Aspect::Stored, &row);
            stored.suspects.extend(old.iter().map(|record| record.row.to_owned()));
            differences.insert(0, stored);
        }
        let reworded = sides.reworded().map(|(old, new)| (old.to_owned(), new.to_owned()));
        Comparison { differences, reworded }
    }

    /// The input and what each version makes of it, for people.
    pub(super) fn describe(&self, codec: &Codec, input: &Input, aspect: Aspect) -> String {
        let answers = self.answers(codec, input, &aspect.with_its_causes(), true);
        let [old, new] = answers.each_ref().map(|answer| records(answer));
        let only = |side: &[Record<'_>], wanted: &[Aspect]| {
            render(side.iter().filter(|record| wanted.contains(&record.aspect)))
        };
        let diff = |wanted: &[Aspect]| text_diff::unified(&only(&old, wanted), &only(&new, wanted));
        let (shown, verdict) = match aspect {
            Aspect::Decode => {
                let listings = [&new, &old].map(|side| only(side, &[Aspect::Listing]));
                (
                    listings.into_iter().find(|text| !text.is_empty()).unwrap_or_default(),
                    diff(&[aspect]),
                )
            }
            Aspect::Listing => (String::new(), diff(&[aspect])),
            Aspect::Parse => (
                String::from_utf8_lossy(&input.bytes()).into_owned(),
                diff(&[aspect, Aspect::Listing]),
            ),
            Aspect::Encode => {
                (String::from_utf8_lossy(&input.bytes()).into_owned(), diff(&[aspect]))
            }
            Aspect::Stored => {
                let why = self.broken_listing(codec, input, &old).unwrap_or_default().1;
                (only(&old, &[Aspect::Listing]), why)
            }
            _ => (only(&new, &[Aspect::Listing]), diff(&[aspect])),
        };
        let mut out = String::new();
        shown.lines().take(SHOWN_LINES).for_each(|line| _ = writeln!(out, "| {line}"));
        out.extend(shown.lines().nth(SHOWN_LINES).map(|_| "| ...\n"));
        String::from_utf8_lossy(&input.scenario)
            .lines()
            .for_each(|key| _ = writeln!(out, "given {key}"));
        input.neighbours.iter().for_each(|other| _ = writeln!(out, "beside {}", other.file.path));
        (out + &verdict).lines().map(|line| text_diff::cut(line, SHOWN_CHARACTERS) + "\n").collect()
    }

    /// The answers of the base and of this checkout.
    fn answers(
        &self,
        codec: &Codec,
        input: &Input,
        aspects: &[Aspect],
        by_row: bool,
    ) -> [Vec<u8>; 2] {
        input.ask(codec, aspects, by_row, |request| {
            [(self.base)(&request.pack()), observe(self.registry, request)]
        })
    }

    fn base_answer(&self, codec: &Codec, input: &Input, aspects: &[Aspect]) -> Vec<u8> {
        input.ask(codec, aspects, false, |request| (self.base)(&request.pack()))
    }

    /// The row and the cause, if the listing or JSON that the base writes no longer gives the file.
    fn broken_listing(
        &self,
        codec: &Codec,
        input: &Input,
        old: &[Record<'_>],
    ) -> Option<(String, String)> {
        let (written, bytes) =
            (self.base_answer(codec, input, &[Aspect::Listing, Aspect::Json]), input.bytes());
        let lines = || old.iter().filter(|record| record.aspect == Aspect::Listing);
        let mut texts = records(&written);
        texts.retain(|text| text.aspect != Aspect::Decode);
        texts.into_iter().find_map(|Record { aspect, fact: text, .. }| {
            let (line, cause) =
                match codec.parse(text, &Options::default()).map(|value| value.encode()) {
                    Ok(again) => {
                        let offset = opproof_base::bytes::first_difference(&bytes, &again)?;
                        let line = lines()
                            .filter(|line| line.at as usize <= offset)
                            .max_by_key(|line| line.at);
                        let now = codec
                            .decode(&again, &input.options)
                            .map(|file| file.listing(Site::alone()));
                        let diff = now.map(|now| text_diff::unified(&render(lines()), &now));
                        (
                            line,
                            format!(
                                "gives other bytes from offset {offset} on\n{}",
                                diff.unwrap_or_default()
                            ),
                        )
                    }
                    Err(error) => {
                        let word = first_word_of_line(text.as_bytes(), error.offset());
                        let line = lines()
                            .find(|line| first_word_of_line(line.fact.as_bytes(), 0) == word);
                        (line, format!("is refused: {error}"))
                    }
                };
            // What the base itself could not read back is no promise.
            let reread =
                self.base_answer(codec, &Input::new(Kind::Text, text.as_bytes()), &[Aspect::Parse]);
            let was_kept = records(&reread).last()?.fact == summary_of(&bytes);
            let row = line.map_or("", |line| line.row).to_owned();
            was_kept.then(|| (row, format!("the base's {aspect} of this file now {cause}")))
        })
    }
}

impl Comparison {
    /// The first difference that none of the `known` groups explains.
    ///
    /// Once a file is read in another way, all else about it differs too, and says nothing new.
    pub(super) fn unexplained(&self, codec: &Codec, known: &[Group]) -> Option<&Difference> {
        if self.differences.is_empty() {
            return None;
        }
        let tables = codec.info().tables.iter();
        let rows: Vec<_> = tables.flat_map(|table| table.rows()).map(|row| &*row.name).collect();
        let misread = self.differences.iter().position(|found| found.aspect <= Aspect::Listing);
        let mut telling =
            self.differences.iter().take(misread.map_or(usize::MAX, |index| index + 1));
        telling.find(|found| !known.iter().any(|group| group.explains(found, codec.name(), &rows)))
    }
}

/// Records as lines of text.
pub(super) fn render<'a>(records: impl IntoIterator<Item = &'a Record<'a>>) -> String {
    let line = |record: &Record<'_>| match record.message {
        "" => format!("{}\n", record.fact),
        message if record.fact.is_empty() => format!("// {message}\n"),
        message => format!("{}  // {message}\n", record.fact),
    };
    records.into_iter().map(line).collect()
}
