//! The states from which a handler and the model are run.

use std::rc::Rc;

use crate::emulator::entity::{Entity, FACING, RESUME, RETURN_POINT, X, Y};
use crate::emulator::list::Position;
use crate::emulator::memory::{PLAYER_ENTITY, PLAYER_X, PLAYER_Y, RAM_BYTES, Ram};
use crate::emulator::scheduler::registers_at_start;
use crate::emulator::state::{Phase, State, Turn};
use crate::tables::commands::Command;
use opproof_base::Dice;

/// The operand bytes that are varied. Zeros follow them.
pub(super) const OPERAND_BYTES: usize = 48;

/// Where the command lies. The operands of the first cross a page, which shows a carry that is lost.
pub(super) const ADDRESSES: [u32; 2] = [0xBE_C3FB, 0xB5_E961];

/// Lists of entities, as slots, each with the slot of the one that runs the command.
const LISTS: [(&[u16], u16); 5] =
    [(&[1], 1), (&[2, 5, 3], 5), (&[7, 1], 7), (&[4, 9], 9), (&[1], 1)];

/// The status register: all clear, carry set, a narrow accumulator, and N, V and Z set.
const STATUSES: [u8; 4] = [0x00, 0x01, 0x20, 0xC2];

/// Bytes that make words equal, and sit at the edges of masks, far more often than random ones.
const COMMON_BYTES: [u8; 8] = [0x00, 0x00, 0x00, 0x01, 0x02, 0x7F, 0x80, 0xFF];

/// Work RAM and operands. It is cheap to clone.
#[derive(Clone)]
pub(super) struct Seed {
    pub(super) background: Rc<Vec<u8>>,
    /// Places in work RAM, with values that replace those of the background.
    pub(super) changes: Vec<(u32, u8)>,
    pub(super) operands: [u8; OPERAND_BYTES],
    pub(super) status: u8,
    /// The address of the command's `02`.
    pub(super) at: u32,
    /// An index into [`LISTS`].
    pub(super) list: usize,
}

/// How a run of bytes is made up.
#[derive(Clone, Copy)]
enum Fill {
    Words(u16),
    /// No two bytes alike, so that an address which is read from them names its offset.
    CountingFrom(u8),
    Random,
    Common,
}

impl Seed {
    /// Every kind of work RAM with every kind of operands. They are the same in every run.
    pub(super) fn starting_set() -> Vec<Self> {
        use Fill::*;
        let plain = [Words(0), Words(0xFFFF), Words(1)];
        let rams = [&plain[..], &[Random; 4], &[Common; 3], &[Words(2), Words(3)]].concat();
        let counting = [CountingFrom(0x11), CountingFrom(0x91), Words(0x0100)];
        let operands = [&counting[..], &plain, &[Random; 5], &[Common; 5]].concat();
        let backgrounds = (0..).zip(&rams).map(|(id, fill)| fill.bytes(RAM_BYTES as usize, id));
        let backgrounds: Vec<_> = backgrounds.map(Rc::new).collect();

        // The order mixes them, since a slow handler does not get through all.
        let seed = |index: usize| {
            let (round, ram) = (index / rams.len(), index % rams.len());
            let fill = operands[(round + ram) % operands.len()];
            let bytes = fill.bytes(OPERAND_BYTES, (rams.len() + index) as u64);
            Self {
                background: Rc::clone(&backgrounds[ram]),
                changes: Vec::new(),
                operands: std::array::from_fn(|offset| bytes[offset]),
                status: STATUSES[round % STATUSES.len()],
                at: ADDRESSES[index / 7 % ADDRESSES.len()],
                list: index % LISTS.len(),
            }
        };
        (0..rams.len() * operands.len()).map(seed).collect()
    }

    /// The plainest seed, in which all work RAM and all operands are 0.
    pub(super) fn zeros() -> Self {
        let (background, operands) = (Rc::new(vec![0; RAM_BYTES as usize]), [0; OPERAND_BYTES]);
        Self { background, changes: Vec::new(), operands, status: 0, at: ADDRESSES[0], list: 0 }
    }

    /// The entity that runs the command.
    pub(super) fn actor(&self) -> Entity {
        Entity::in_slot(LISTS[self.list].1)
    }

    /// The emulator's state when `command` is about to run.
    pub(super) fn state(&self, command: Command) -> State {
        let (actor, mut ram) = (self.actor(), Ram::over(Rc::clone(&self.background)));
        self.changes.iter().for_each(|&(place, value)| ram.set_byte(place, value));
        let mut cpu = registers_at_start(actor, self.at);
        cpu.p = self.status.into();
        let phase = Phase::Running(Turn { entity: actor, is_talk: false, has_begun: true });
        let mut state = State { cpu, ram, phase, ..State::default() };

        state.clear_list();
        if command == Command::TakePlayer {
            state.link(Entity::PLAYER, Position::Last);
        }
        for &slot in LISTS[self.list].0 {
            state.link(Entity::in_slot(slot), Position::Last);
        }
        state.unplaced.entry(actor).or_default().has_loop = true;
        self.make_plausible(command, &mut state.ram);
        state
    }

    /// Takes out what cannot happen in the game, where a handler owes the model no agreement.
    fn make_plausible(&self, command: Command, ram: &mut Ram) {
        use Command::*;
        let actor = self.actor();
        ram.set_word(PLAYER_ENTITY, Entity::PLAYER.0);
        // A handler may count on the resume point being in the script's bank, as the real
        // `wait_flag` does. The real `resume_here` is known to store the bank.
        if command != ResumeHere {
            ram.set_byte(actor.place(RESUME) + 2, (self.at >> 16) as u8);
        }
        let return_point = ram.pointer(actor, RETURN_POINT);
        if return_point & 0xFFFF == 0 || return_point >> 16 == 0 {
            ram.set_pointer(actor, RETURN_POINT, 0);
        }
        if matches!(
            command,
            IfPlayerAhead | IfPlayerWithin | SwitchPlayerX | SwitchPlayerY | SwitchPlayerAxis
        ) {
            ram.set(actor, FACING, ram.get(actor, FACING) % 4);
            for place in [actor.place(X), actor.place(Y), PLAYER_X, PLAYER_Y] {
                ram.set_word(place, ram.word(place) % 0x1000);
            }
        }
    }
}

impl Fill {
    /// Makes `len` bytes. Those that are drawn at random depend only on `id`.
    fn bytes(self, len: usize, id: u64) -> Vec<u8> {
        let random = || (0..).flat_map(|block| Dice::entropy(id, block)).take(len);
        match self {
            Self::Words(word) => word.to_le_bytes().repeat(len / 2),
            Self::CountingFrom(first) => (first..=u8::MAX).take(len).collect(),
            Self::Random => random().collect(),
            Self::Common => {
                random().map(|byte| COMMON_BYTES[usize::from(byte) % COMMON_BYTES.len()]).collect()
            }
        }
    }
}
