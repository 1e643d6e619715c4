//! Turns the lines of a listing into items. No line's length depends on a label, so one pass
//! places everything, and the labels are filled in at the end.

use std::collections::HashMap;

use super::pending::{Form, Pending};
use super::spellings::{self, Spelling};
use super::term::Mention;
use super::{Term, instruction, operands};
use crate::limits;
use crate::model::item::{Item, Placed};
use crate::model::program::Program;
use crate::model::rom::Map;
use crate::model::tracked::Tracked;
use crate::tables::address::{LAST, Long, MIRROR_BITS, Space};
use crate::tables::command_set::CommandSet;
use crate::tables::commands::{COP, Command};
use crate::tables::shape::Shape;
use crate::tables::words::{WORDS, Word, is_identifier};
use opproof_base::listing::{Line, Parser, RawLine, Token};
use opproof_base::text::excerpt;
use opproof_base::{Error, ErrorKind, Result};

pub(crate) struct Assembler<'t> {
    commands: CommandSet,
    items: Vec<Placed<'static>>,
    /// For each item, the offset of its line in the listing.
    lines: Vec<u32>,
    labels: HashMap<&'t str, u32>,
    /// The labels to fill in, each with the index of its item.
    pending: Vec<(usize, Pending<'t>)>,
    offset: usize,
    address: u32,
    /// The widths that the lines so far would leave if they ran from top to bottom.
    widths: Tracked,
    /// The offsets of lines that give a command a former length, each with what to say of it.
    outdated: Vec<(usize, String)>,
}

/// A program that remembers the lines that it came from.
pub(crate) struct Assembled {
    pub(crate) program: Program<'static>,
    /// For each item, the offset of its line in the listing.
    lines: Vec<u32>,
}

impl<'t> Assembler<'t> {
    pub(crate) fn new(commands: CommandSet, address: u32) -> Self {
        let (items, lines, labels, pending, outdated) = Default::default();
        let widths = Tracked::WIDE;
        Self { commands, items, lines, labels, pending, offset: 0, address, widths, outdated }
    }

    /// The offset of the next item.
    pub(crate) fn offset(&self) -> usize {
        self.offset
    }

    /// The item that was placed last.
    pub(crate) fn last(&self) -> Option<&Placed<'static>> {
        self.items.last()
    }

    /// Goes on in another place.
    pub(crate) fn seek(&mut self, offset: usize, address: u32) {
        (self.offset, self.address, self.widths) = (offset, address, Tracked::WIDE);
    }

    /// Reads a line: a label, an item or both.
    pub(crate) fn line(&mut self, raw: RawLine<'t>) -> Result<()> {
        self.labels_and_item(raw)
            .map_err(|error| spellings::explain(raw.text(), raw.offset(), error))
    }

    fn labels_and_item(&mut self, mut raw: RawLine<'t>) -> Result<()> {
        while !is_comment(raw.text()) {
            let first = raw.text().split([' ', '\t', ';', '/']).next().unwrap_or_default();
            let Some(label) = first.strip_suffix(':') else {
                let mut line = raw.tokens()?;
                self.item(raw, &mut line)?;
                return line.end();
            };
            self.define(Term::new(label, raw.offset()))?;
            raw = raw.skip(first.len());
        }
        Ok(())
    }

    /// Places an item that comes from the listing's offset `line`.
    pub(crate) fn push(&mut self, item: Item<'static>, line: usize) -> Result<()> {
        let placed = Placed::new(self.offset, self.address, item, &self.commands);
        if !placed.item.is_opaque() && (self.address as usize & 0xFFFF) + placed.len() > 0x1_0000 {
            let message = format!("this runs past the end of bank ${:02X}", self.address >> 16);
            return Err(Error::new(ErrorKind::Range, line, message));
        }
        if placed.end() as u64 > limits::FILE_BYTES {
            return Err(limits::exceeded(line, "the bytes of a file", limits::FILE_BYTES));
        }
        self.offset = placed.end();
        self.address = self.address.wrapping_add(placed.len() as u32) & LAST;
        self.widths = self.widths.after(&placed.item);
        if placed.len() > 0 {
            self.items.push(placed);
            self.lines.push(line as u32);
        }
        Ok(())
    }

    /// Fills in the labels, and checks what only then can be checked.
    pub(crate) fn finish(mut self, space: Space, listing: &mut Parser<'_>) -> Result<Assembled> {
        let all_pending = std::mem::take(&mut self.pending);
        all_pending.iter().try_for_each(|(index, pending)| self.resolve(*index, pending, space))?;
        let absolute = all_pending.iter().find(|(_, pending)| pending.form != Form::Relative);
        if let Some((_, pending)) = absolute.filter(|_| space.origin.is_none()) {
            let (label, first) = (pending.mention.label, Long(space.address(0)));
            let message = format!(
                "the listing has no origin, so `{}` is stored as if the file began at {first}; \
                 give its address with --origin, or with `origin=` in the first line",
                excerpt(label.text)
            );
            listing.warn(label.offset, message);
        }
        self.outdated.drain(..).for_each(|(line, message)| listing.warn(line, message));
        if !self.items.is_sorted_by_key(|placed| placed.offset) {
            let mut placed: Vec<_> = self.items.into_iter().zip(self.lines).collect();
            placed.sort_by_key(|(placed, _)| placed.offset);
            (self.items, self.lines) = placed.into_iter().unzip();
        }
        let mut end = 0;
        for (placed, &line) in self.items.iter().zip(&self.lines) {
            if std::mem::replace(&mut end, placed.end()) > placed.offset {
                let message = format!("another block has bytes at {} too", Long(placed.address));
                return Err(Error::new(ErrorKind::Range, line as usize, message));
            }
            self.check_reads_back(placed, space).map_err(|error| error.at(line as usize))?;
        }
        Ok(Assembled { program: Program::new(space, self.commands, self.items), lines: self.lines })
    }

    fn define(&mut self, label: Term<'t>) -> Result<()> {
        if !is_identifier(label.text) || label.text == operands::NONE {
            return Err(label.expected("a label of letters, digits and `_`, other than `none`"));
        }
        if self.labels.insert(label.text, self.address).is_some() {
            let message = format!("the label `{}` is there twice", excerpt(label.text));
            return Err(label.error(ErrorKind::Name, message));
        }
        Ok(())
    }

    fn item(&mut self, raw: RawLine<'t>, line: &mut Line<'t>) -> Result<()> {
        let Some(word) = self.word(line.name()) else { return self.spelt_otherwise(raw, line) };
        let mut pending = Vec::new();
        let item = match word {
            Word::Mnemonic(mnemonic) => {
                let (operand, state) = (whole_operand(raw, line), (self.address, self.widths));
                Item::Instruction(instruction::parse(mnemonic, None, operand, state, &mut pending)?)
            }
            Word::Command(command) => match &self.commands.spec(command).layout {
                Ok(layout) => {
                    let values = operands::parse(layout, line, &mut pending);
                    match values.and_then(|values| line.end().map(|()| values)) {
                        Ok(values) => Item::Command(command, values.into()),
                        Err(error) => {
                            pending.clear();
                            self.former_command(command, raw, line).ok_or(error)?
                        }
                    }
                }
                Err(_) => Item::opaque(vec![COP, command.code()]),
            },
            Word::Shape(shape) => {
                if shape == Shape::Map {
                    check_map_number(line.arg("the map's number")?, self.offset)?;
                }
                Item::Data(shape, operands::parse(shape.layout(), line, &mut pending)?.into())
            }
            Word::Bytes => Item::opaque(line.blob_bytes()?),
        };
        self.push_waiting(item, pending, line)
    }

    /// Reads a line whose first word is not one of ours.
    fn spelt_otherwise(&mut self, raw: RawLine<'t>, line: &mut Line<'t>) -> Result<()> {
        let spelling = Spelling::of(line.name()).ok_or_else(|| self.unknown_word(line))?;
        let (operand, mut pending) = (whole_operand(raw, line), Vec::new());
        let item = match spelling {
            Spelling::Instruction(mnemonic, size) => {
                let state = (self.address, self.widths);
                Item::Instruction(instruction::parse(mnemonic, size, operand, state, &mut pending)?)
            }
            Spelling::Numbers(size) => {
                Item::opaque(spellings::numbers(size, operand, &mut pending)?)
            }
        };
        self.push_waiting(item, pending, line)
    }

    /// Places an item whose `pending` values wait for their labels.
    fn push_waiting(
        &mut self,
        item: Item<'static>,
        pending: Vec<Pending<'t>>,
        line: &Line<'_>,
    ) -> Result<()> {
        self.pending.extend(pending.into_iter().map(|pending| (self.items.len(), pending)));
        self.push(item, line.offset())
    }

    /// The bytes of a line that spells `command` as an earlier release did.
    fn former_command(
        &mut self,
        command: Command,
        raw: RawLine<'t>,
        line: &mut Line<'t>,
    ) -> Option<Item<'static>> {
        self.commands.former_layouts(command, line.name()).iter().find_map(|layout| {
            *line = raw.tokens().ok()?;
            let values = operands::parse(layout, line, &mut Vec::new()).ok()?;
            line.end().ok()?;
            let mut bytes = vec![COP, command.code()];
            layout.write(&values, &mut bytes);
            let present = self.commands.spec(command).layout.as_ref().ok();
            let (written, len) = (bytes.len() - 2, present.and_then(|it| it.fixed_len()));
            if let Some(len) = len.filter(|&len| len != written) {
                let message = format!(
                    "command {:02X} is now known to take {len} bytes, and this line has {written}; \
                     it is stored as written, but decode the file again before you edit near it",
                    command.code()
                );
                self.outdated.push((line.offset(), message));
            }
            Some(Item::opaque(bytes))
        })
    }

    fn word(&self, name: &str) -> Option<Word> {
        let built_in = || WORDS.get(name).or_else(|| WORDS.get(&*name.to_ascii_lowercase()));
        self.commands.named_by_user(name).map(Word::Command).or_else(|| built_in().copied())
    }

    fn unknown_word(&self, line: &Line<'_>) -> Error {
        let mut known: Vec<&str> = WORDS.keys().copied().collect();
        known.extend(self.commands.specs().map(|(_, spec)| spec.name.as_str()));
        known.sort_unstable();
        line.unknown("instruction", known)
    }

    fn resolve(&mut self, index: usize, pending: &Pending<'_>, space: Space) -> Result<()> {
        let Pending { value, mention: Mention { label, delta, mirror }, form } = *pending;
        let Some(address) = self.labels.get(label.text) else {
            let mut known: Vec<_> = self.labels.keys().collect();
            known.sort_unstable();
            return Err(Error::unknown_name(label.offset, "label", label.text, known));
        };
        let mut target = address.wrapping_add(delta as u32) & LAST;
        if let Some(bank) = mirror {
            target = target & !MIRROR_BITS | u32::from(bank) << 16 & MIRROR_BITS;
        }
        let placed = &mut self.items[index];
        let is_in_bank = space.is_same_bank(target, placed.address);
        let stored = match form {
            Form::Near | Form::Relative if !is_in_bank => {
                let (name, at, bank) = (label.text, Long(target), placed.address >> 16);
                let message =
                    format!("`{name}` is at {at}, but this reaches only bank ${bank:02X}");
                return Err(label.error(ErrorKind::Range, message));
            }
            Form::Far => target,
            Form::Bank => target >> 16,
            Form::Near | Form::Relative | Form::Low => target & 0xFFFF,
        };
        match &mut placed.item {
            Item::Instruction(instruction) if form == Form::Relative => {
                instruction::aim(instruction, placed.address, target, label)?;
            }
            Item::Opaque(bytes) => {
                let stored = &stored.to_le_bytes()[..form.len()];
                bytes.to_mut()[value..][..stored.len()].copy_from_slice(stored);
            }
            item => item.set(value, stored),
        }
        Ok(())
    }

    /// Refuses a switch whose table would be read back with another length.
    fn check_reads_back(&self, placed: &Placed<'_>, space: Space) -> Result<()> {
        if !placed.item.is_short_switch(&self.commands) {
            return Ok(());
        }
        let mut bytes = Vec::new();
        placed.item.encode(&self.commands, &mut bytes);
        let address = space.origin.map(|_| placed.address);
        self.commands.read(address, |index| bytes.get(index).copied()).map(drop).map_err(|_| {
            let message = "a switch needs a target for each value from `low` to `high`, unless \
                           the code of one target follows it at once";
            Error::new(ErrorKind::Mismatch, 0, message)
        })
    }
}

impl Assembled {
    /// Moves an error at an offset of the bytes to the line that they come from.
    pub(crate) fn locate(&self, error: Error) -> Error {
        let line = self.line_of(error.offset());
        error.at(line)
    }

    /// The offset in the listing of the line that the byte at `offset` comes from.
    pub(super) fn line_of(&self, offset: usize) -> usize {
        self.program.holding(offset).map_or(0, |index| self.lines[index] as usize)
    }
}

/// Refuses a `map` line at `offset` whose number is not the one of that place.
fn check_map_number(number: Token<'_>, offset: usize) -> Result<()> {
    let written = Map(Term::from(number).unsigned(2)? as u16);
    let message = match Map::listed_at(offset) {
        Some(map) if map == written => return Ok(()),
        Some(map) => format!("this place belongs to map {map}, not to map {written}"),
        None => "this place is in no table of maps".to_owned(),
    };
    Err(number.error(ErrorKind::Mismatch, message))
}

fn is_comment(text: &str) -> bool {
    text.is_empty() || text.starts_with(';') || text.starts_with("//")
}

/// All of a line's plain values as one, so that there may be spaces in an operand.
fn whole_operand<'t>(raw: RawLine<'t>, line: &mut Line<'t>) -> Term<'t> {
    let Some(first) = line.optional_arg() else { return Term::new("", line.offset()) };
    let last = std::iter::from_fn(|| line.optional_arg()).last().unwrap_or(first);
    let span = first.offset() - raw.offset()..last.offset() + last.word().len() - raw.offset();
    Term::new(&raw.text()[span], first.offset())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_may_reach_its_limit_but_not_pass_it() {
        let mut assembler = Assembler::new(CommandSet::default(), 0);
        assembler.seek(limits::FILE_BYTES as usize - 1, 0);
        let mut push = |line| assembler.push(Item::opaque(vec![0]), line);
        assert_eq!(push(10), Ok(()));
        assert_eq!(push(20).map_err(|it| (it.kind(), it.offset())), Err((ErrorKind::Limit, 20)));
    }
}
