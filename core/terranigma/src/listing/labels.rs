//! Names for the places that a program refers to.
//!
//! A name says what the place is for and counts its like, so it survives an edit that moves it.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::ops::Range;

use crate::model::item::{Item, Link, Placed, Route};
use crate::model::patch::code::PatchCode;
use crate::model::program::Program;
use crate::tables::address::{LAST, MIRROR_BITS};
use crate::tables::commands::Command;
use crate::tables::layout::Pointee;

/// The labels of a program.
pub(crate) struct Labels<'p> {
    program: &'p Program<'p>,
    names: BTreeMap<usize, String>,
    /// Whether opaque bytes move with the code, and so get labels.
    labels_opaque: bool,
}

/// What the spelling of an address depends on.
#[derive(Clone, Copy)]
pub(super) struct Context<'l> {
    pub(super) address: u32,
    pub(super) has_origin: bool,
    pub(super) labels: Option<&'l Labels<'l>>,
}

/// An address as a label, as in `name`, `name+2` or `name@C8`.
pub(super) struct LabelledAddress<'l> {
    name: &'l str,
    delta: usize,
    pub(super) bank: Option<u32>,
}

impl<'p> Labels<'p> {
    /// The labels of a script or a spawn list.
    pub(crate) fn of_file(program: &'p Program<'p>, entries: &[u32]) -> Self {
        let mut labels = Self { program, names: BTreeMap::new(), labels_opaque: true };
        let mut counts = HashMap::new();
        for (offset, role) in labels.roles(entries) {
            let name = if offset == 0 { "start".into() } else { numbered(role, "", &mut counts) };
            labels.names.insert(offset, name);
        }
        labels
    }

    /// The labels of a ROM whose items lie in `blocks`. A block never moves, so a name holds its
    /// block's address and counts within the block.
    pub(crate) fn of_rom(
        program: &'p Program<'p>,
        entries: &[u32],
        blocks: &[Range<usize>],
    ) -> Self {
        Self { program, names: BTreeMap::new(), labels_opaque: false }.by_block(entries, blocks)
    }

    /// The labels of a patch. They are named as in a ROM, but bytes move with the code before them.
    pub(crate) fn of_patch(code: &'p PatchCode<'p>, entries: &[u32]) -> Self {
        let labels = Self { program: &code.program, names: BTreeMap::new(), labels_opaque: true };
        labels.by_block(entries, &code.blocks)
    }

    /// Each label with its address, in file order.
    pub(super) fn addresses(&self) -> impl Iterator<Item = (u32, &str)> {
        self.names.iter().filter_map(|(&offset, name)| {
            let (_, placed) = self.anchor(offset)?;
            Some((placed.address.wrapping_add((offset - placed.offset) as u32) & LAST, &**name))
        })
    }

    fn by_block(mut self, entries: &[u32], blocks: &[Range<usize>]) -> Self {
        let (program, roles) = (self.program, self.roles(entries));
        for block in blocks.iter().filter(|block| !block.is_empty()) {
            let (first, last) = (&program.items[block.start], &program.items[block.end - 1]);
            let (place, mut counts) = (format!("_{:06X}", first.address), HashMap::new());
            for (&offset, role) in roles.range(first.offset..last.end()) {
                let name = match offset == first.offset {
                    true => format!("{role}{place}"),
                    false => numbered(role, &place, &mut counts),
                };
                self.names.insert(offset, name);
            }
        }
        self
    }

    /// The label at `offset`, if there is one.
    pub(crate) fn at(&self, offset: usize) -> Option<&str> {
        self.names.get(&offset).map(String::as_str)
    }

    /// The offset of the first label from `offset` on.
    pub(super) fn next_from(&self, offset: usize) -> Option<usize> {
        self.names.range(offset..).next().map(|(&offset, _)| offset)
    }

    /// The label that stands for `target`. Only a `far` one has to say which mirror it means.
    pub(super) fn spell(&self, target: u32, far: bool) -> Option<LabelledAddress<'_>> {
        let offset = self.program.space.offset(target)?;
        let (anchor, placed) = self.anchor(offset)?;
        let own = placed.address.wrapping_add((offset - placed.offset) as u32);
        let bank = (far && (own ^ target) & MIRROR_BITS != 0).then_some(target >> 16);
        Some(LabelledAddress { name: self.at(anchor)?, delta: offset - anchor, bank })
    }

    /// Where the label for the byte at `offset` stands, and the item that holds it.
    fn anchor(&self, offset: usize) -> Option<(usize, &Placed<'_>)> {
        let placed = &self.program.items[self.program.holding(offset)?];
        match placed.item.is_opaque() {
            true => self.labels_opaque.then_some((offset, placed)),
            false => Some((placed.offset, placed)),
        }
    }

    /// What each place that needs a label is for. The first mention decides.
    fn roles(&self, entries: &[u32]) -> BTreeMap<usize, &'p str> {
        let (program, mut roles) = (self.program, BTreeMap::new());
        for placed in &program.items {
            for link in placed.links(&program.commands).iter().filter(|l| l.slot.is_some()) {
                if let Some((anchor, _)) = program.offset_of(link).and_then(|at| self.anchor(at)) {
                    roles.entry(anchor).or_insert_with(|| role(placed, link));
                }
            }
        }
        for index in entries.iter().filter_map(|&entry| program.starting_at(entry)) {
            roles.entry(program.items[index].offset).or_insert("entry");
        }
        roles
    }
}

fn numbered<'r>(role: &'r str, place: &str, counts: &mut HashMap<&'r str, usize>) -> String {
    let count = counts.entry(role).or_default();
    *count += 1;
    format!("{role}{place}_{count}")
}

fn role(from: &Placed<'_>, link: &Link<'_>) -> &'static str {
    let operand = link.slot.map_or("", |slot| slot.name);
    match (link.pointee, &from.item) {
        (Pointee::Code, _) if link.route == Route::Call => "sub",
        (Pointee::Code, Item::Data(..)) if operand == "cancel" => "cancel",
        (Pointee::Code, Item::Data(..)) => "option",
        (Pointee::Code, Item::Command(Command::Switch, _)) => "case",
        (Pointee::Code, _) if link.to >> 16 == from.address >> 16 && link.to <= from.address => {
            "loop"
        }
        (Pointee::Code | Pointee::Record, _) => "branch",
        (Pointee::Entry, Item::Command(Command::OnTalk, _)) => "talk",
        (Pointee::Entry, _) if operand == "script" => "script",
        (Pointee::Entry, _) => "entry",
        (Pointee::Text, _) => "text",
        (Pointee::Choices, _) => "choices",
        (Pointee::Data, _) => "data",
        (Pointee::List, _) => "list",
        (Pointee::Actor | Pointee::ShortActor, _) => "actor",
    }
}

impl fmt::Display for LabelledAddress<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)?;
        if self.delta > 0 {
            write!(f, "+{}", self.delta)?;
        }
        self.bank.map_or(Ok(()), |bank| write!(f, "@{bank:02X}"))
    }
}
