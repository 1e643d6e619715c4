//! Finds where two answers differ, and which row is to blame.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::wire::{Aspect, NOWHERE, Record};
use super::wording::Wording;

/// The differences that are taken to have one cause.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Group {
    pub(crate) aspect: Aspect,
    /// The row, kind of line or lint rule. It is empty if no single one is to blame.
    pub(crate) row: String,
    /// The format in which it was first seen. A container shares the groups of its rows.
    pub(crate) format: String,
}

/// How one aspect of an input differs.
#[derive(Debug, Clone)]
pub(crate) struct Difference {
    pub(crate) aspect: Aspect,
    /// The rows to blame, the likeliest first. There is at least one.
    pub(crate) rows: Vec<String>,
    /// The rows whose change could have brought it about.
    pub(crate) suspects: BTreeSet<String>,
    /// Whether both versions refuse the input, so that no rows are known.
    pub(crate) both_refuse: bool,
}

/// The records of the base and of this checkout.
pub(super) struct Sides<'a> {
    pub(super) old: &'a [Record<'a>],
    pub(super) new: &'a [Record<'a>],
    pub(super) wording: &'a Wording,
}

impl Aspect {
    /// Whether a difference in it means that a file is read in another way.
    fn is_reading(self) -> bool {
        self <= Self::Listing
    }

    fn is_running(self) -> bool {
        matches!(self, Self::Trace | Self::Paths)
    }
}

impl Group {
    /// Whether a difference in a format with these `rows` can be put down to this group.
    pub(super) fn explains(&self, difference: &Difference, format: &str, rows: &[&str]) -> bool {
        let (own, other) = (self.aspect, difference.aspect);
        let can_cause = own == other
            || own.is_reading() && (other.is_reading() || other.is_running())
            || own.is_running() && other.is_running();
        let is_suspect = match self.row.as_str() {
            "" => self.format == format && difference.rows.contains(&self.row),
            row => difference.suspects.contains(row),
        };
        let is_of_format = self.format == format || rows.contains(&self.row.as_str());
        can_cause && (is_suspect || difference.both_refuse && is_of_format)
    }
}

impl Difference {
    pub(super) fn new(aspect: Aspect, row: &str) -> Self {
        let (rows, suspects) = (vec![row.to_owned()], BTreeSet::from([row.to_owned()]));
        Self { aspect, rows, suspects, both_refuse: false }
    }

    pub(crate) fn groups<'d>(&'d self, format: &'d str) -> impl Iterator<Item = Group> + 'd {
        self.rows.iter().map(|row| Group {
            aspect: self.aspect,
            row: row.clone(),
            format: format.into(),
        })
    }

    fn suspecting<'r>(mut self, records: impl IntoIterator<Item = &'r Record<'r>>) -> Self {
        let rows: BTreeSet<_> = records.into_iter().map(|record| record.row).collect();
        self.suspects.extend(rows.into_iter().map(str::to_owned));
        self
    }
}

impl<'a> Sides<'a> {
    /// How an aspect differs in more than its wording, if it does. `input` is the file or text.
    pub(super) fn difference(&self, aspect: Aspect, input: &[u8]) -> Option<Difference> {
        let [old, new] = self.of(aspect);
        let index = (0..old.len().max(new.len())).find(|&i| !self.agree(old.get(i), new.get(i)))?;
        let (before, after) = (old.get(index), new.get(index));
        Some(match aspect {
            Aspect::Parse | Aspect::Decode => self.of_verdict(aspect, [before, after], input),
            Aspect::Listing => self.of_listing(),
            Aspect::Trace | Aspect::Paths => {
                // A step at another place only shows that the one before it went another way.
                let same_step = before.zip(after).filter(|(b, a)| b.at == a.at && a.at != NOWHERE);
                let last_step = new[..index].iter().rfind(|record| !record.row.is_empty());
                let culprit = same_step.map(|(_, after)| after).or(last_step).or(after);
                Difference::new(aspect, culprit.map_or("", |record| record.row))
                    .suspecting(new[..index].iter().chain(before).chain(after))
            }
            Aspect::Warnings => {
                let offset = before.into_iter().chain(after).map(|record| record.at).min();
                Difference::new(aspect, self.row_at(offset.unwrap_or(0)))
            }
            _ => {
                // Where one side has a record more, its row is the one whose count differs.
                let count = |side: &[Record<'_>], row| side.iter().filter(|r| r.row == row).count();
                let mut rows = after.into_iter().chain(before).map(|record| record.row);
                let miscounted = rows.clone().find(|row| count(&old, *row) != count(&new, *row));
                Difference::new(aspect, miscounted.or_else(|| rows.next()).unwrap_or_default())
            }
        })
    }

    /// The first message that has only been reworded, as it was and as it is.
    pub(super) fn reworded(&self) -> Option<(&'a str, &'a str)> {
        let mut pairs = self.old.iter().zip(self.new);
        let pair =
            pairs.find(|(old, new)| old.message != new.message && self.agree(Some(old), Some(new)));
        pair.map(|(old, new)| (old.message, new.message))
    }

    fn of(&self, aspect: Aspect) -> [Vec<Record<'a>>; 2] {
        [self.old, self.new]
            .map(|side| side.iter().filter(|r| r.aspect == aspect).copied().collect())
    }

    fn agree(&self, old: Option<&Record<'_>>, new: Option<&Record<'_>>) -> bool {
        old.zip(new).is_some_and(|(old, new)| {
            old.fact == new.fact
                && (old.message == new.message || self.wording.rewords(old.message, new.message))
        })
    }

    /// The row of the line that holds an offset, by whichever side has a listing.
    fn row_at(&self, offset: u32) -> &'a str {
        let [old, new] = self.of(Aspect::Listing);
        let lines = if new.is_empty() { old } else { new };
        let begun = lines.into_iter().filter(|line| line.at <= offset);
        begun.max_by_key(|line| line.at).map_or("", |line| line.row)
    }

    fn of_verdict(
        &self,
        aspect: Aspect,
        verdicts: [Option<&Record<'_>>; 2],
        input: &[u8],
    ) -> Difference {
        let refusals: Vec<_> = verdicts.into_iter().flatten().filter(|v| v.at != NOWHERE).collect();
        let [old, new] = self.of(Aspect::Listing);
        let lines = || old.iter().chain(&new);
        let row = match refusals[..] {
            [refusal] if aspect == Aspect::Decode => self.row_at(refusal.at),
            [refusal] => {
                let word = first_word_of_line(input, refusal.at as usize);
                let is_that_line =
                    |line: &&Record<'_>| first_word_of_line(line.fact.as_bytes(), 0) == word;
                lines().find(is_that_line).map_or("", |line| line.row)
            }
            [] => return Difference { aspect, ..self.of_listing() },
            _ => "",
        };
        let both_refuse = refusals.len() == 2;
        Difference { both_refuse, ..Difference::new(aspect, row) }.suspecting(lines())
    }

    /// Where the lines stand at the same offsets, each that differs is to blame. Otherwise only
    /// the first is, since a row that changes its length takes those after it along.
    fn of_listing(&self) -> Difference {
        let [old, new] = self.of(Aspect::Listing);
        let differs = |(old, new): &(&Record<'_>, &Record<'_>)| !self.agree(Some(old), Some(new));
        let [old_nodes, new_nodes] =
            [&old, &new].map(|side| Vec::from_iter(side.iter().filter(|line| line.at != NOWHERE)));
        let is_aligned = old.len() == new.len() && old.iter().zip(&new).all(|(o, n)| o.at == n.at);
        let mut rows: Vec<&str> = Vec::new();
        if is_aligned {
            rows.extend(old.iter().zip(&new).filter(differs).map(|(_, new)| new.row));
        } else {
            let alike = old_nodes
                .iter()
                .zip(&new_nodes)
                .take_while(|(o, n)| (o.at, o.row) == (n.at, n.row));
            let index = alike.count();
            let (before, after) = (old_nodes.get(index), new_nodes.get(index));
            let is_replaced =
                before.zip(after).is_some_and(|(before, after)| before.at == after.at);
            let previous = index.checked_sub(1).map(|index| (old_nodes[index], new_nodes[index]));
            let culprit = previous.filter(|pair| !is_replaced || differs(pair)).map(|(_, new)| new);
            rows.extend(culprit.or(after.or(before).copied()).map(|line| line.row));
        }
        let mut seen = BTreeSet::new();
        rows.retain(|row| seen.insert(*row));
        let mut difference = Difference::new(Aspect::Listing, rows.first().unwrap_or(&""));
        difference.rows.extend(rows.iter().skip(1).map(|&row| row.to_owned()));
        difference.suspecting(old.iter().chain(&new))
    }
}

/// The first word of the line of a listing that holds `offset`.
pub(super) fn first_word_of_line(text: &[u8], offset: usize) -> &[u8] {
    let before = &text[..offset.min(text.len())];
    let start = before.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
    let mut words = text[start..].trim_ascii_start().split(|byte| b" .\r\n".contains(byte));
    words.next().unwrap_or_default()
}

impl fmt::Display for Group {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { aspect, row, format } = self;
        match row.as_str() {
            "" => write!(f, "{aspect} in {format}"),
            row => write!(f, "{aspect} of `{}` in {format}", opproof_base::text::printable(row)),
        }
    }
}

impl Aspect {
    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|aspect| aspect.to_string() == name)
    }
}

impl Serialize for Aspect {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Aspect {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::named(&String::deserialize(deserializer)?)
            .ok_or_else(|| de::Error::custom("no aspect"))
    }
}
