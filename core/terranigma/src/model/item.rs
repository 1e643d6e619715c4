//! The pieces that decoded bytes fall into, and the addresses that each of them leads to.

use std::borrow::Cow;
use std::ops::Range;

use smallvec::SmallVec;

use crate::tables::address::{advance, in_bank};
use crate::tables::command_set::CommandSet;
use crate::tables::commands::{COP, Command, Passage};
use crate::tables::layout::{Kind, Layout, Pointee, Values};
use crate::tables::shape::Shape;
use opproof_w65816::{Control, Mode, Opcode};

/// The flags' bytes in work RAM, as far as a saved game holds them.
const FLAG_BYTES: Range<u32> = 0x06C0..0x0800;

/// An item, and where it lies. A large file has millions, so it is kept small.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Placed<'a> {
    pub(crate) offset: usize,
    /// Its address, in the mirror through which it was reached.
    pub(crate) address: u32,
    len: u32,
    pub(crate) item: Item<'a>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Item<'a> {
    Instruction(Instruction),
    Command(Command, Box<Values>),
    Data(Shape, Box<Values>),
    /// Bytes that no path reaches.
    Opaque(Box<Cow<'a, [u8]>>),
}

/// An instruction of the CPU.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Instruction {
    pub(crate) opcode: Opcode,
    /// The bytes after the opcode, as one number.
    pub(crate) operand: u32,
    pub(crate) operand_len: u8,
}

/// An address that an item leads to or mentions.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Link<'s> {
    pub(crate) to: u32,
    pub(crate) pointee: Pointee,
    pub(crate) route: Route,
    /// Where the item holds it, unless it follows from the item's place.
    pub(crate) slot: Option<Slot<'s>>,
    /// Whether it is counted from the item, and so is known without an origin.
    pub(crate) is_relative: bool,
}

/// One of an item's values.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Slot<'s> {
    /// The name of its operand.
    pub(crate) name: &'s str,
    /// Its index among the item's values.
    pub(crate) index: usize,
    /// Its bytes.
    pub(crate) len: usize,
}

/// How a link is followed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Route {
    /// By carrying on.
    Next,
    /// By a jump, a branch or a skip.
    Jump,
    /// By a call that may come back.
    Call,
    /// Apart from this path: later, or by another entity.
    Start,
    /// Not at all, as it is text or data.
    Mention,
}

pub(crate) type Links<'s> = SmallVec<[Link<'s>; 4]>;

impl<'a> Placed<'a> {
    pub(crate) fn new(offset: usize, address: u32, item: Item<'a>, commands: &CommandSet) -> Self {
        Self { offset, address, len: item.len(commands) as u32, item }
    }

    /// How many bytes it has.
    pub(crate) fn len(&self) -> usize {
        self.len as usize
    }

    /// The offset of the byte after it.
    pub(crate) fn end(&self) -> usize {
        self.offset + self.len()
    }

    /// Where it leads, the next item first.
    pub(crate) fn links<'s>(&self, commands: &'s CommandSet) -> Links<'s> {
        let mut links = Links::new();
        let ahead = |extra: usize, pointee, route| {
            let to = advance(self.address, self.len() + extra);
            Link { to, pointee, route, slot: None, is_relative: true }
        };
        links.extend(self.item.follower(commands).map(|pointee| ahead(0, pointee, Route::Next)));
        let passage = self.item.passage(commands);
        if let Item::Instruction(instruction) = self.item {
            links.extend(instruction.link(self.address));
        }
        let Some((layout, values)) = self.item.operands(commands) else { return links };
        if passage == Some(Passage::Skip) {
            links.push(ahead(skipped_bytes(values), Pointee::Code, Route::Jump));
        }
        let fields = layout
            .fields(values)
            .flat_map(|(operand, values)| values.iter().map(move |&value| (operand, value)));
        for (index, (operand, value)) in fields.enumerate() {
            let Some(pointee) = operand.kind.pointee() else { continue };
            let Some(to) = operand.kind.target(value, self.address) else { continue };
            let route = match pointee {
                Pointee::Code if passage == Some(Passage::Call) => Route::Call,
                Pointee::Code | Pointee::Choices | Pointee::Record => Route::Jump,
                Pointee::Text | Pointee::Data => Route::Mention,
                _ => Route::Start,
            };
            let slot = Some(Slot { name: &operand.name, index, len: operand.kind.unit() });
            links.push(Link { to, pointee, route, slot, is_relative: false });
        }
        links
    }

    /// The catalog of the choice table that one of its links leads to. That is the operand before.
    pub(crate) fn catalog(&self, link: &Link<'_>, commands: &CommandSet) -> Option<u32> {
        let slot = link.slot.filter(|_| link.pointee == Pointee::Choices)?;
        let (_, values) = self.item.operands(commands)?;
        Some(values[..slot.index].last().copied().unwrap_or_default())
    }

    pub(crate) fn into_owned(self) -> Placed<'static> {
        let item = match self.item {
            Item::Instruction(instruction) => Item::Instruction(instruction),
            Item::Command(command, values) => Item::Command(command, values),
            Item::Data(shape, values) => Item::Data(shape, values),
            Item::Opaque(bytes) => Item::opaque(bytes.into_owned()),
        };
        Placed { offset: self.offset, address: self.address, len: self.len, item }
    }
}

/// How many bytes a walk skips on arrival, which bit 7 of its first operand decides.
pub(crate) fn skipped_bytes(values: &[u32]) -> usize {
    if values.first().is_some_and(|pose| pose & 0x80 != 0) { 10 } else { 6 }
}

impl<'a> Item<'a> {
    pub(crate) fn opaque(bytes: impl Into<Cow<'a, [u8]>>) -> Self {
        Self::Opaque(Box::new(bytes.into()))
    }

    pub(crate) fn is_code(&self) -> bool {
        matches!(self, Self::Instruction(_) | Self::Command(..))
    }

    pub(crate) fn is_opaque(&self) -> bool {
        matches!(self, Self::Opaque(_))
    }

    /// Whether it is a record of a spawn list.
    pub(crate) fn is_record(&self) -> bool {
        self.shape().and_then(Shape::tag).is_some()
    }

    pub(crate) fn shape(&self) -> Option<Shape> {
        if let Self::Data(shape, _) = self { Some(*shape) } else { None }
    }

    /// How running passes through it, if it is a command.
    pub(crate) fn passage(&self, commands: &CommandSet) -> Option<Passage> {
        if let Self::Command(command, _) = self {
            Some(commands.spec(*command).passage)
        } else {
            None
        }
    }

    /// The first word of its line in a listing.
    pub(crate) fn name<'s>(&self, commands: &'s CommandSet) -> &'s str {
        match self {
            Self::Instruction(instruction) => instruction.opcode.mnemonic.name(),
            Self::Command(command, _) => &commands.spec(*command).name,
            Self::Data(shape, _) => shape.name(),
            Self::Opaque(_) => "bytes",
        }
    }

    /// The layout and values of a command or of data.
    pub(crate) fn operands<'s>(&self, commands: &'s CommandSet) -> Option<(&'s Layout, &[u32])> {
        match self {
            Self::Command(command, values) => {
                Some((commands.spec(*command).layout.as_ref().ok()?, values))
            }
            Self::Data(shape, values) => Some((shape.layout(), values)),
            Self::Instruction(_) | Self::Opaque(_) => None,
        }
    }

    /// Changes its value number `index`. An instruction has only one.
    pub(crate) fn set(&mut self, index: usize, value: u32) {
        match self {
            Self::Instruction(instruction) => instruction.operand = value,
            Self::Command(_, values) | Self::Data(_, values) => values[index] = value,
            Self::Opaque(_) => {}
        }
    }

    /// How many bytes come before its operands.
    pub(crate) fn prefix_len(&self) -> usize {
        match self {
            Self::Instruction(_) => 1,
            Self::Command(..) => 2,
            Self::Data(..) | Self::Opaque(_) => self.is_record().into(),
        }
    }

    pub(crate) fn encode(&self, commands: &CommandSet, out: &mut Vec<u8>) {
        match self {
            Self::Instruction(Instruction { opcode, operand, operand_len }) => {
                out.push(opcode.code);
                out.extend_from_slice(&operand.to_le_bytes()[..usize::from(*operand_len)]);
            }
            Self::Command(command, _) => out.extend([COP, command.code()]),
            Self::Data(shape, _) => out.extend(shape.tag()),
            Self::Opaque(bytes) => out.extend_from_slice(bytes),
        }
        if let Some((layout, values)) = self.operands(commands) {
            layout.write(values, out);
        }
    }

    /// What comes straight after it, unless it never carries on.
    pub(crate) fn follower(&self, commands: &CommandSet) -> Option<Pointee> {
        match self {
            Self::Instruction(instruction) => match instruction.opcode.control() {
                Control::Jump | Control::JumpIndirect | Control::Return | Control::Stop => None,
                _ => Some(Pointee::Code),
            },
            Self::Command(..) => match self.passage(commands)? {
                Passage::Jump | Passage::End => None,
                // The engine would carry on in the middle of the first target's code.
                _ if self.is_short_switch(commands) => None,
                _ => Some(Pointee::Code),
            },
            Self::Data(Shape::Map | Shape::Choices | Shape::EndList, _) | Self::Opaque(_) => None,
            Self::Data(Shape::ActorHeader | Shape::ShortHeader, _) => Some(Pointee::Code),
            Self::Data(..) => Some(Pointee::Record),
        }
    }

    /// Whether it has a switch table with fewer targets than values.
    pub(crate) fn is_short_switch(&self, commands: &CommandSet) -> bool {
        self.operands(commands).is_some_and(|(layout, values)| layout.missing_cases(values) > 0)
    }

    fn len(&self, commands: &CommandSet) -> usize {
        let operands = self.operands(commands).map_or(0, |(layout, values)| layout.len(values));
        match self {
            Self::Instruction(instruction) => instruction.len(),
            Self::Opaque(bytes) => bytes.len(),
            Self::Command(..) | Self::Data(..) => self.prefix_len() + operands,
        }
    }
}

impl Instruction {
    /// How many bytes it has, with the opcode.
    pub(crate) fn len(self) -> usize {
        1 + usize::from(self.operand_len)
    }

    /// The type of its operand, if that is an address whose bank is known.
    pub(crate) fn pointer(self) -> Option<Kind> {
        let goes = matches!(self.opcode.control(), Control::Branch | Control::Jump | Control::Call);
        let pointee = if goes { Pointee::Code } else { Pointee::Data };
        match self.opcode.mode {
            Mode::Long | Mode::LongX => Some(Kind::Far(pointee)),
            Mode::Absolute if goes => Some(Kind::Near(pointee)),
            Mode::Relative | Mode::RelativeLong | Mode::AbsoluteXIndirect => {
                Some(Kind::Near(pointee))
            }
            _ => None,
        }
    }

    /// The flag in the lowest bit of the byte that it names, if it names a byte of flags.
    pub(crate) fn first_flag(self) -> Option<u32> {
        let (bank, low) = (self.operand >> 16, self.operand & 0xFFFF);
        let is_work_ram = matches!(self.opcode.mode, Mode::Absolute | Mode::Long)
            && matches!(bank, 0x00..=0x3F | 0x7E | 0x80..=0xBF);
        (is_work_ram && FLAG_BYTES.contains(&low)).then(|| (low - FLAG_BYTES.start) * 8)
    }

    /// How far a relative operand reaches from the instruction's first byte.
    pub(crate) fn reach(self) -> Option<i32> {
        match self.opcode.mode {
            Mode::Relative => Some(i32::from(self.operand as i8) + 2),
            Mode::RelativeLong => Some(i32::from(self.operand as i16) + 3),
            _ => None,
        }
    }

    /// The address that its operand names when it lies at `address`.
    pub(crate) fn link(self, address: u32) -> Option<Link<'static>> {
        let (kind, reach) = (self.pointer()?, self.reach());
        let to = match reach {
            Some(reach) => in_bank(address, address.wrapping_add_signed(reach)),
            None => kind.target(self.operand, address)?,
        };
        let (pointee, route) = match (kind.pointee()?, self.opcode.control()) {
            (Pointee::Code, Control::Call) => (Pointee::Code, Route::Call),
            (Pointee::Code, _) => (Pointee::Code, Route::Jump),
            (pointee, _) => (pointee, Route::Mention),
        };
        let slot = Some(Slot { name: "target", index: 0, len: self.operand_len.into() });
        Some(Link { to, pointee, route, slot, is_relative: reach.is_some() })
    }
}
