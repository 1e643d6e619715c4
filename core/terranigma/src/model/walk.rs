//! The decoder. It follows control flow, and reads a byte at most once for each tracked state.

use std::cell::Cell;
use std::collections::VecDeque;
use std::ops::Range;

use super::claims::{Claim, Claims, Start};
use super::fault::{Fault, Problem};
use super::item::{Instruction, Item, Placed};
use super::program::Program;
use super::reading::{
    instruction_of, options_of, read_choices, read_data, read_instruction, shape_of,
};
use super::stretches::touches;
use super::tracked::Tracked;
use crate::limits;
use crate::tables::address::{LAST, Space, in_bank, rom_offset};
use crate::tables::command_set::CommandSet;
use crate::tables::commands::{COP, Command};
use crate::tables::layout::{MOST_OPTIONS, Pointee, Unreadable, Values};
use crate::tables::shape::Shape;
use opproof_base::{Error, ErrorKind, Options, Result};

/// The shortest run of `$00` or of `$FF` that is taken to be a ROM's unused space.
pub(crate) const BLANK_BYTES: usize = 16;

pub(crate) struct Walker<'a> {
    /// The bytes at hand, in file order. Only a patch has more than one piece.
    pieces: Vec<Piece<'a>>,
    space: Space,
    commands: CommandSet,
    is_rom: bool,
    /// The sorted stretches in which new items may start, if not anywhere.
    fence: Option<Vec<Range<usize>>>,
    claims: Claims,
    faults: Vec<Fault>,
    /// Lists, headers and tables of known size. They go first, so that no code runs over them.
    data: Vec<Task>,
    code: Vec<Task>,
    /// Choice tables of unknown size. They go last, so that known code cuts them short.
    guesses: VecDeque<Task>,
}

/// Bytes that lie at an offset. No item reaches from one piece into the next.
#[derive(Clone, Copy)]
pub(crate) struct Piece<'a> {
    pub(crate) offset: usize,
    pub(crate) bytes: &'a [u8],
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
        let space = Space::file(origin(options)?, bytes.len());
        Ok(Self::of_space(bytes, space, CommandSet::new(options)?))
    }

    /// A walker of a file whose bytes have the addresses of `space`.
    pub(crate) fn of_space(bytes: &'a [u8], space: Space, commands: CommandSet) -> Self {
        Self { is_rom: false, ..Self::of_pieces(vec![Piece { offset: 0, bytes }], space, commands) }
    }

    /// A walker of a ROM without its copier header.
    pub(crate) fn of_rom(bytes: &'a [u8], commands: CommandSet) -> Self {
        Self::of_pieces(vec![Piece { offset: 0, bytes }], Space::rom(bytes.len()), commands)
    }

    /// A walker of a ROM of which only some sorted `pieces` are known.
    pub(crate) fn of_pieces(pieces: Vec<Piece<'a>>, space: Space, commands: CommandSet) -> Self {
        let claims = Claims::new(pieces.last().map_or(0, |last| last.offset + last.bytes.len()));
        let (fence, faults, data, code, guesses) = Default::default();
        Self { pieces, space, commands, is_rom: true, fence, claims, faults, data, code, guesses }
    }

    /// Reads the file's first byte as a `pointee`, and all that it leads to.
    pub(crate) fn walk_from_start(&mut self, pointee: Pointee) {
        self.schedule(Task::root(self.space.address(0), pointee, 0));
        self.run();
    }

    /// Reads the code at each of `entries`, and all that it leads to.
    pub(crate) fn walk_entries(&mut self, entries: &[u32]) {
        entries.iter().for_each(|&entry| self.walk_entry(entry, Tracked::WIDE));
    }

    /// Reads the code that is entered at `address` in `state`, and all that it leads to.
    pub(crate) fn walk_entry(&mut self, address: u32, state: Tracked) {
        let is_at_hand = |offset: &usize| address <= LAST && !self.bytes_from(*offset).is_empty();
        match self.space.offset(address).filter(is_at_hand) {
            Some(offset) => {
                self.schedule(Task { state, ..Task::root(address, Pointee::Code, offset) })
            }
            None => self.fault(0, self.space.address(0), Problem::EntryOutside(address)),
        }
        self.run();
    }

    /// Reads the words at `addresses` as the maps' pointers, and all that they lead to.
    pub(crate) fn walk_maps(&mut self, addresses: impl Iterator<Item = u32>) {
        for (address, offset) in addresses.filter_map(|at| Some((at, rom_offset(at)?))) {
            let bytes = self.bytes_from(offset);
            let word = Values::from_slice(&[u16::from_le_bytes([bytes[0], bytes[1]]).into()]);
            let placed = self.claim(offset, address, Item::Data(Shape::Map, word.into()));
            self.follow(&placed, Tracked::WIDE);
        }
        self.run();
    }

    /// From now on, paths end silently where they leave the sorted `stretches`.
    pub(crate) fn stay_within(&mut self, stretches: Vec<Range<usize>>) {
        self.fence = Some(stretches);
    }

    /// Whether the byte at `offset` is part of an item.
    pub(crate) fn has_decoded(&self, offset: usize) -> bool {
        !self.claims.is_free(offset)
    }

    /// The length of the instruction or command that starts at `address`.
    pub(crate) fn code_len_at(&self, address: u32) -> Option<usize> {
        self.len_of(None, address)
    }

    /// How many options the choice table at `address` was read with.
    pub(crate) fn options_at(&self, address: u32) -> Option<usize> {
        self.len_of(Some(Shape::Choices), address).map(|len| len / 2 - 1)
    }

    fn len_of(&self, shape: Option<Shape>, address: u32) -> Option<usize> {
        let offset = self.space.offset(address)?;
        match self.claims.at(offset) {
            Claim::Start(start) if start.shape == shape => Some(self.claims.len_at(offset)),
            _ => None,
        }
    }

    /// The items in file order, with whatever lies between them as opaque ones.
    pub(crate) fn finish(self) -> Program<'a> {
        let mut starts = self.claims.starts().into_iter().map(|it| it as usize).peekable();
        let mut items = Vec::with_capacity(starts.len() + self.pieces.len());
        for &Piece { offset: first, bytes } in &self.pieces {
            let gap = |start: usize, end: usize| {
                let item =
                    (start < end).then(|| Item::opaque(&bytes[start - first..end - first]))?;
                Some(Placed::new(start, self.space.address(start), item, &self.commands))
            };
            let (mut done, end) = (first, first + bytes.len());
            while let Some(placed) = starts.next_if(|&at| at < end).and_then(|at| self.item_at(at))
            {
                items.extend(gap(done, placed.offset));
                done = placed.end();
                items.push(placed);
            }
            items.extend(gap(done, end));
        }

        let whole = self.pieces.first().map(|piece| piece.bytes);
        let whole = whole.filter(|bytes| bytes.len() == self.space.len);
        let mut program = Program::new(self.space, self.commands, items).decoded_from(whole);
        let mut faults = self.faults;
        // Another path may have known the width after all.
        faults.retain(|f| f.problem != Problem::WidthUnknown || self.claims.is_free(f.offset));
        for index in program.loop_ends(|index| program.items[index].item.is_record()) {
            let Placed { offset, address, .. } = program.items[index];
            faults.push(Fault { offset, address, problem: Problem::ListLoop });
        }
        faults.sort_unstable();
        faults.dedup_by_key(|fault| (fault.offset, fault.problem));
        let by_item = faults.chunk_by(|first, second| first.offset == second.offset);
        let reported = by_item.flat_map(|faults| faults.iter().take(limits::FAULTS_PER_ITEM));
        program.faults = reported.copied().collect();
        program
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
            self.check_is_rom(task.address, task.from);
            return;
        };
        match self.claims.at(offset) {
            Claim::Start(start) => self.revisit(offset, start, task),
            Claim::Inside => self.blame(task, Problem::Inside(task.address)),
            Claim::Free => self.first_visit(offset, task),
        }
    }

    fn first_visit(&mut self, offset: usize, task: Task) {
        let bytes = self.bytes_from(offset);
        let is_fenced_off =
            self.fence.as_ref().is_some_and(|it| !touches(it, &(offset..offset + 1)));
        if bytes.is_empty() || is_fenced_off {
            return;
        }
        let may_look_blank = || match task.pointee {
            Pointee::Actor | Pointee::ShortActor => true,
            Pointee::Record => Shape::of_record(bytes[0]) == Some(Shape::EndList),
            _ => false,
        };
        if self.is_rom && is_blank(bytes) && !may_look_blank() {
            self.blame(task, Problem::Blank(task.address));
            return;
        }
        let address = if self.is_rom { task.address } else { self.space.address(offset) };
        match self.read(bytes, offset, address, task) {
            Ok(item) => {
                let placed = self.claim(offset, address, item);
                self.check_choices(&placed, task);
                self.follow(&placed, task.state);
            }
            Err(problem) => self.fault(offset, address, problem),
        }
    }

    fn revisit(&mut self, offset: usize, start: Start, task: Task) {
        let fits = match task.pointee {
            Pointee::Code | Pointee::Entry => start.shape.is_none(),
            Pointee::Record => start.shape.and_then(Shape::tag).is_some(),
            pointee => start.shape == shape_of(pointee),
        };
        if !fits {
            self.blame(task, Problem::Inside(task.address));
            return;
        }
        if start.states & task.state.bit() != 0 {
            return;
        }
        let Some(placed) = self.item_at(offset) else { return };
        if let Item::Instruction(Instruction { opcode, operand_len, .. }) = placed.item {
            match task.state.operand_len(opcode.mode) {
                Some(len) if len == usize::from(operand_len) => {}
                Some(_) => {
                    self.fault(offset, placed.address, Problem::WidthConflict);
                    return;
                }
                None => return,
            }
        }
        self.follow(&placed, task.state);
    }

    /// Schedules all that an item leads to, so that the next item comes first.
    fn follow(&mut self, placed: &Placed<'_>, state: Tracked) {
        self.claims.add_state(placed.offset, state.bit());
        let commands = self.commands.clone();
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
            let options = placed.catalog(link, &commands).map_or(0, options_of);
            let (address, pointee, from) = (link.to, link.pointee, placed.offset);
            self.schedule(Task { address, pointee, state, from, options });
        }
    }

    /// Reads a new item from the `bytes` at `offset`.
    fn read(
        &self,
        bytes: &[u8],
        offset: usize,
        address: u32,
        task: Task,
    ) -> Result<Item<'a>, Problem> {
        let left_in_bank = 0x1_0000 - (address as usize & 0xFFFF);
        let bytes = &bytes[..bytes.len().min(left_in_bank)];
        let is_blocked = Cell::new(false);
        let byte = |index: usize| {
            let byte = *bytes.get(index)?;
            is_blocked.set(self.has_decoded(offset + index));
            (!is_blocked.get()).then_some(byte)
        };
        let read = match task.pointee {
            Pointee::Code | Pointee::Entry if bytes[0] == COP => {
                self.read_command(address, byte).map_err(|reason| {
                    let command = bytes.get(1).map(|&code| Command::of(code));
                    command.map_or(Problem::Code(reason), |it| Problem::Command(it, reason))
                })
            }
            Pointee::Code | Pointee::Entry => {
                read_instruction(bytes[0], task.state, byte).map(Item::Instruction)
            }
            Pointee::Choices => read_choices(address, task.options, byte)
                .map(|targets| Item::Data(Shape::Choices, targets.into()))
                .map_err(Problem::Code),
            pointee => read_data(pointee, bytes[0], byte),
        };
        read.map_err(|problem| if is_blocked.get() { Problem::Overlap } else { problem })
    }

    /// Reads the item that starts at `offset` once more.
    fn item_at(&self, offset: usize) -> Option<Placed<'a>> {
        let Claim::Start(start) = self.claims.at(offset) else { return None };
        let address = self.address_of(offset, start);
        let bytes = &self.bytes_from(offset)[..self.claims.len_at(offset)];
        let byte = |index: usize| bytes.get(index).copied();
        let item = match start.shape {
            None if bytes[0] == COP => self.read_command(address, byte).ok()?,
            None => Item::Instruction(instruction_of(bytes[0], bytes.len() - 1, byte)?),
            Some(shape) => {
                let skipped = usize::from(shape.tag().is_some());
                let values = shape.layout().read(Some(address), |index| byte(skipped + index));
                Item::Data(shape, values.ok()?.into())
            }
        };
        Some(Placed::new(offset, address, item, &self.commands))
    }

    fn read_command(
        &self,
        address: u32,
        byte: impl Fn(usize) -> Option<u8>,
    ) -> Result<Item<'a>, Unreadable> {
        let read = self.commands.read(self.space.origin.map(|_| address), byte)?;
        Ok(Item::Command(read.command, read.values.into()))
    }

    /// The bytes at hand from `offset` to the end of its piece.
    fn bytes_from(&self, offset: usize) -> &'a [u8] {
        let before = &self.pieces[..self.pieces.partition_point(|piece| piece.offset <= offset)];
        before.last().and_then(|piece| piece.bytes.get(offset - piece.offset..)).unwrap_or_default()
    }

    fn address_of(&self, offset: usize, start: Start) -> u32 {
        in_bank(u32::from(start.bank) << 16, self.space.address(offset))
    }

    fn claim(&mut self, offset: usize, address: u32, item: Item<'a>) -> Placed<'a> {
        let placed = Placed::new(offset, address, item, &self.commands);
        self.claims.claim(offset..placed.end(), placed.item.shape(), (address >> 16) as u8);
        placed
    }

    /// Reports a table that ends before the options that its catalog is known to offer.
    fn check_choices(&mut self, placed: &Placed<'_>, task: Task) {
        if let Item::Data(Shape::Choices, targets) = &placed.item
            && task.options < MOST_OPTIONS
            && targets.len() <= task.options
        {
            self.fault(placed.offset, placed.address, Problem::ShortChoices(targets.len() - 1));
        }
    }

    /// Reports a target that is no ROM, unless the file does not lie in ROM either.
    fn check_is_rom(&mut self, target: u32, from: usize) {
        let is_outside = match self.is_rom {
            true => self.space.offset(target).is_none(),
            false => {
                self.space.origin.and_then(rom_offset).is_some() && rom_offset(target).is_none()
            }
        };
        if is_outside {
            self.blame(Task::root(target, Pointee::Code, from), Problem::NotRom(target));
        }
    }

    /// Reports the item that led to a task, or the task's own place if none did.
    fn blame(&mut self, task: Task, problem: Problem) {
        let address = match self.claims.at(task.from) {
            Claim::Start(start) => self.address_of(task.from, start),
            _ => task.address,
        };
        self.fault(task.from, address, problem);
    }

    fn fault(&mut self, offset: usize, address: u32, problem: Problem) {
        self.faults.push(Fault { offset, problem, address });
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
