//! The decoder. It follows control flow, and reads a byte at most once for each tracked state.

use std::cell::Cell;
use std::collections::VecDeque;

use super::fault::{Fault, Problem};
use super::item::{Instruction, Item, Placed};
use super::program::Program;
use super::tracked::Tracked;
use crate::limits;
use crate::tables::address::{LAST, Space, advance, rom_offset};
use crate::tables::command_set::CommandSet;
use crate::tables::commands::{COP, Command};
use crate::tables::layout::{MOST_OPTIONS, Pointee, Unreadable, Values};
use crate::tables::shape::Shape;
use opproof_base::{Error, ErrorKind, Options, Result};
use opproof_w65816::Opcode;

/// So many bytes of `$00` or of `$FF` in a row are taken to be a ROM's unused space.
pub(crate) const BLANK_BYTES: usize = 16;

/// The catalogs of choices below this have two options.
pub(crate) const KNOWN_CATALOGS: u32 = 2;

pub(crate) struct Walker<'a> {
    bytes: &'a [u8],
    space: Space,
    commands: CommandSet,
    is_rom: bool,
    /// For each byte, 0 or the number from 1 of the item that holds it.
    owners: Vec<u32>,
    /// Each item, with the set of states that it has been reached with.
    found: Vec<(Placed<'a>, u32)>,
    faults: Vec<Fault>,
    /// Lists, headers and tables of known size. They go first, so that no code runs over them.
    data: Vec<Task>,
    code: Vec<Task>,
    /// Choice tables of unknown size. They go last, so that known code cuts them short.
    guesses: VecDeque<Task>,
}

#[derive(Clone, Copy)]
struct Task {
    address: u32,
    pointee: Pointee,
    state: Tracked,
    /// The offset of the item that leads here.
    from: usize,
    /// The most options of a choice table.
    options: usize,
}

impl<'a> Walker<'a> {
    /// A walker of a file that lies at the origin of `options`.
    pub(crate) fn of_file(bytes: &'a [u8], options: &Options) -> Result<Self> {
        let space = Space { origin: origin(options)?, len: bytes.len() };
        Ok(Self::new(bytes, space, CommandSet::new(options)?, false))
    }

    /// A walker of a file whose bytes have the addresses of `space`.
    pub(crate) fn of_space(bytes: &'a [u8], space: Space, commands: CommandSet) -> Self {
        Self::new(bytes, space, commands, false)
    }

    /// A walker of a ROM without its copier header.
    pub(crate) fn of_rom(bytes: &'a [u8], commands: CommandSet) -> Self {
        Self::new(bytes, Space::ROM, commands, true)
    }

    /// Reads the file's first byte as a `pointee`, and all that it leads to.
    pub(crate) fn walk_from_start(&mut self, pointee: Pointee) {
        self.schedule(Task::root(self.space.address(0), pointee, 0));
        self.run();
    }

    /// Reads the code at each of `entries`, and all that it leads to.
    pub(crate) fn walk_entries(&mut self, entries: &[u32]) {
        for &entry in entries {
            match self.space.offset(entry).filter(|_| entry <= LAST) {
                Some(offset) => self.schedule(Task::root(entry, Pointee::Code, offset)),
                None => self.fault(0, Problem::EntryOutside(entry)),
            }
            self.run();
        }
    }

    /// Reads the words at `addresses` as the maps' pointers, and all that they lead to.
    pub(crate) fn walk_maps(&mut self, addresses: impl Iterator<Item = u32>) {
        for (address, offset) in addresses.filter_map(|at| Some((at, rom_offset(at)?))) {
            let word = u16::from_le_bytes([self.bytes[offset], self.bytes[offset + 1]]);
            let item = Item::Data(Shape::Map, [word.into()].into_iter().collect());
            let index = self.claim(offset, address, item);
            self.follow(index, Tracked::WIDE);
        }
        self.run();
    }

    /// The items in file order, with whatever lies between them as opaque ones.
    pub(crate) fn finish(mut self) -> Program<'a> {
        self.found.sort_unstable_by_key(|(placed, _)| placed.offset);
        let (mut items, mut start) = (Vec::with_capacity(self.found.len() + 1), 0);
        let gap = |start: usize, end: usize| {
            let item = Item::Opaque(self.bytes[start..end].into());
            let address = self.space.address(start);
            (start < end).then_some(Placed { offset: start, address, len: end - start, item })
        };
        for (placed, _) in self.found {
            items.extend(gap(start, placed.offset));
            start = placed.end();
            items.push(placed);
        }
        items.extend(gap(start, self.bytes.len()));

        let mut program = Program::new(self.space, self.commands, items);
        let mut faults = self.faults;
        // Another path may have known the width after all.
        faults.retain(|f| f.problem != Problem::WidthUnknown || self.owners[f.offset] == 0);
        let loops = program.loop_ends(|index| program.items[index].item.is_record());
        let offsets = loops.into_iter().map(|index| program.items[index].offset);
        faults.extend(offsets.map(|offset| Fault { offset, problem: Problem::ListLoop }));
        faults.sort_unstable();
        faults.dedup();
        let by_item = faults.chunk_by(|first, second| first.offset == second.offset);
        let reported = by_item.flat_map(|faults| faults.iter().take(limits::FAULTS_PER_ITEM));
        program.faults = reported.copied().collect();
        program
    }

    fn new(bytes: &'a [u8], space: Space, commands: CommandSet, is_rom: bool) -> Self {
        let owners = vec![0; bytes.len()];
        let (found, faults, data, code, guesses) = Default::default();
        Self { bytes, space, commands, is_rom, owners, found, faults, data, code, guesses }
    }

    fn schedule(&mut self, task: Task) {
        match task.pointee {
            Pointee::Code | Pointee::Entry => self.code.push(task),
            Pointee::Choices if task.options == MOST_OPTIONS => self.guesses.push_back(task),
            _ => self.data.push(task),
        }
    }

    fn run(&mut self) {
        while let Some(task) =
            self.data.pop().or_else(|| self.code.pop()).or_else(|| self.guesses.pop_front())
        {
            self.visit(task);
        }
    }

    fn visit(&mut self, task: Task) {
        let Some(offset) = self.space.offset(task.address) else {
            return self.check_is_rom(task.address, task.from);
        };
        if let Some(index) = self.owners[offset].checked_sub(1) {
            return self.revisit(index as usize, offset, task);
        }
        let may_look_blank = match task.pointee {
            Pointee::Actor | Pointee::ShortActor => true,
            Pointee::Record => Shape::of_record(self.bytes[offset]) == Some(Shape::EndList),
            _ => false,
        };
        if self.is_rom && !may_look_blank && is_blank(&self.bytes[offset..]) {
            return self.fault(task.from, Problem::Blank(task.address));
        }
        let address = if self.is_rom { task.address } else { self.space.address(offset) };
        match self.read(offset, address, task) {
            Ok(item) => {
                let index = self.claim(offset, address, item);
                self.follow(index, task.state);
            }
            Err(problem) => self.fault(offset, problem),
        }
    }

    fn revisit(&mut self, index: usize, offset: usize, task: Task) {
        let (placed, seen) = &self.found[index];
        let fits = match task.pointee {
            Pointee::Code | Pointee::Entry => placed.item.is_code(),
            Pointee::Record => placed.item.is_record(),
            pointee => placed.item.shape() == shape_of(pointee),
        };
        if placed.offset != offset || !fits {
            return self.fault(task.from, Problem::Inside(task.address));
        }
        if seen & task.state.bit() != 0 {
            return;
        }
        if let Item::Instruction(Instruction { opcode, operand_len, .. }) = placed.item {
            match task.state.operand_len(opcode.mode) {
                Some(len) if len == operand_len => {}
                Some(_) => return self.fault(offset, Problem::WidthConflict),
                None => return,
            }
        }
        self.follow(index, task.state);
    }

    /// Schedules all that an item leads to, so that the next item comes first.
    fn follow(&mut self, index: usize, state: Tracked) {
        self.found[index].1 |= state.bit();
        let (placed, commands) = (self.found[index].0.clone(), self.commands.clone());
        if let Some((address, state)) = state.round_the_loop(placed.item.passage(&commands)) {
            self.schedule(Task { state, ..Task::root(address, Pointee::Code, placed.offset) });
        }
        for link in placed.links(&commands).iter().rev() {
            if !link.is_relative && self.space.origin.is_none() {
                continue;
            }
            if link.pointee == Pointee::Text {
                self.check_is_rom(link.to, placed.offset);
            }
            let Some(state) = state.along(&placed.item, link, &commands) else { continue };
            // A table's catalog is the operand before it.
            let catalog = link.slot.zip(placed.item.operands(&commands));
            let catalog = catalog.and_then(|(slot, (_, values))| values[..slot.index].last());
            self.schedule(Task {
                address: link.to,
                pointee: link.pointee,
                state,
                from: placed.offset,
                options: options_of(catalog.copied().unwrap_or_default()),
            });
        }
    }

    fn read(&self, offset: usize, address: u32, task: Task) -> Result<Item<'a>, Problem> {
        let in_bank = 0x1_0000 - (address as usize & 0xFFFF);
        let bytes = &self.bytes[offset..self.bytes.len().min(offset + in_bank)];
        let is_blocked = Cell::new(false);
        let byte = |index: usize| {
            let byte = *bytes.get(index)?;
            is_blocked.set(self.owners[offset + index] != 0);
            (!is_blocked.get()).then_some(byte)
        };
        let known_address = self.space.origin.map(|_| address);
        let read = match task.pointee {
            Pointee::Code | Pointee::Entry if bytes[0] == COP => {
                let read = self.commands.read(known_address, byte);
                read.map(|read| Item::Command(read.command, read.values)).map_err(|reason| {
                    let command = bytes.get(1).map(|&code| Command::of(code));
                    command.map_or(Problem::Code(reason), |it| Problem::Command(it, reason))
                })
            }
            Pointee::Code | Pointee::Entry => read_instruction(bytes[0], task.state, byte),
            Pointee::Choices => read_choices(address, task.options, byte)
                .map(|targets| Item::Data(Shape::Choices, targets))
                .map_err(Problem::Code),
            pointee => read_data(pointee, bytes[0], byte),
        };
        read.map_err(|problem| if is_blocked.get() { Problem::Overlap } else { problem })
    }

    fn claim(&mut self, offset: usize, address: u32, item: Item<'a>) -> usize {
        let placed = Placed::new(offset, address, item, &self.commands);
        self.owners[offset..placed.end()].fill(self.found.len() as u32 + 1);
        self.found.push((placed, 0));
        self.found.len() - 1
    }

    /// Reports a target that is no ROM, unless the file does not lie in ROM either.
    fn check_is_rom(&mut self, target: u32, from: usize) {
        let lies_in_rom = self.space.origin.and_then(rom_offset).is_some();
        if lies_in_rom && rom_offset(target).is_none() {
            self.fault(from, Problem::NotRom(target));
        }
    }

    fn fault(&mut self, offset: usize, problem: Problem) {
        self.faults.push(Fault { offset, problem });
    }
}

impl Task {
    fn root(address: u32, pointee: Pointee, from: usize) -> Self {
        Self { address, pointee, state: Tracked::WIDE, from, options: 0 }
    }
}

/// The origin that `options` gives, which must be an address.
pub(crate) fn origin(options: &Options) -> Result<Option<u32>> {
    match options.origin {
        Some(origin) if origin > LAST => {
            let message = format!("the origin {origin:#X} has more than the 24 bits of an address");
            Err(Error::new(ErrorKind::Unsupported, 0, message))
        }
        origin => Ok(origin),
    }
}

/// Whether `bytes` start with a ROM's unused space.
pub(crate) fn is_blank(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0; BLANK_BYTES]) || bytes.starts_with(&[0xFF; BLANK_BYTES])
}

fn shape_of(pointee: Pointee) -> Option<Shape> {
    match pointee {
        Pointee::Choices => Some(Shape::Choices),
        Pointee::List => Some(Shape::List),
        Pointee::Actor => Some(Shape::ActorHeader),
        Pointee::ShortActor => Some(Shape::ShortHeader),
        _ => None,
    }
}

fn read_instruction<'a>(
    code: u8,
    state: Tracked,
    byte: impl Fn(usize) -> Option<u8>,
) -> Result<Item<'a>, Problem> {
    let opcode = Opcode::of(code);
    let operand_len = state.operand_len(opcode.mode).ok_or(Problem::WidthUnknown)?;
    let mut bytes = (1..=operand_len).map(|index| Some(u32::from(byte(index)?) << (8 * index - 8)));
    let operand = bytes.try_fold(0, |operand, byte| Some(operand | byte?));
    let operand = operand.ok_or(Problem::Code(Unreadable::CutOff))?;
    Ok(Item::Instruction(Instruction { opcode, operand, operand_len }))
}

/// The most options that a choice of `catalog` has.
pub(crate) fn options_of(catalog: u32) -> usize {
    if catalog < KNOWN_CATALOGS { 2 } else { MOST_OPTIONS }
}

/// Reads a choice table, which ends early where one of its targets or another item begins.
pub(crate) fn read_choices(
    address: u32,
    options: usize,
    byte: impl Fn(usize) -> Option<u8>,
) -> Result<Values, Unreadable> {
    let cancel = byte(0).zip(byte(1)).map(|(low, high)| u16::from_le_bytes([low, high]));
    let past_cancel = cancel.and_then(|cancel| cancel.checked_sub(advance(address, 2) as u16));
    let len = 2 + past_cancel.map_or(usize::MAX, usize::from).min(2 * options);
    let byte = |index| byte(index).filter(|_| index < len);
    Shape::Choices.layout().read(Some(address), byte)
}

fn read_data<'a>(
    pointee: Pointee,
    first: u8,
    byte: impl Fn(usize) -> Option<u8>,
) -> Result<Item<'a>, Problem> {
    let shape = shape_of(pointee).or(Shape::of_record(first));
    let shape = shape.ok_or(Problem::UnknownRecord(first))?;
    let start = usize::from(shape.tag().is_some());
    let in_list = matches!(pointee, Pointee::List | Pointee::Record);
    let values = shape.layout().read(None, |index| byte(start + index));
    Ok(Item::Data(shape, values.map_err(if in_list { Problem::Record } else { Problem::Code })?))
}
