//! Frames and turns: who runs next, and what the scenario does to them in between.

use super::engine::Engine;
use super::entity::{
    CALLBACK_BANK_BYTE, CONTROL, Entity, HURT, NEXT, OFF_SCREEN, ON_TALK, ON_WALL, PAUSED, SLEEP,
    SLOTS, STATUS,
};
use super::memory::{HELD_BUTTONS, LIST_HEAD, LOCKED_BUTTONS, NEXT_MAP};
use super::state::{Change, Phase, Turn};
use crate::tables::address::in_bank;
use opproof_base::trace::{End, Stop};
use opproof_w65816::{Cpu, long};

const DATA_BANK: u8 = 0x81;

/// The stack pointer when a turn begins. The engine's return address lies above it.
const STACK_IN_TURN: u16 = 0x01FC;
pub(super) const STACK_AFTER_TURN: u16 = 0x01FF;

/// The scenario's keys for bumps, in the order of the wall callbacks.
const BUMP_KEYS: [&str; 4] = ["bumps.left", "bumps.right", "bumps.up", "bumps.down"];

/// The registers with which a turn of `entity` starts at `script`.
pub(super) fn registers_at_start(entity: Entity, script: u32) -> Cpu {
    let mut cpu = Cpu { x: entity.0, s: STACK_IN_TURN, dbr: DATA_BANK, ..Cpu::default() };
    cpu.jump(script);
    cpu
}

impl Engine<'_, '_> {
    /// Runs one instruction, or does the next piece of work between turns.
    pub(super) fn advance(&mut self) -> Result<(), Stop> {
        self.state.phase = match self.state.phase {
            Phase::PlacingActors => self.place_first_actors().map(|()| self.first_frame())?,
            Phase::FrameStart => self.start_frame()?,
            Phase::Collisions => self.collide(),
            Phase::Visit(entity) => self.visit(entity)?,
            Phase::Running(turn) => return self.instruction(turn),
        };
        Ok(())
    }

    /// Says in which frame a turn begins, on its first step.
    pub(super) fn announce(&mut self, turn: Turn) {
        if !turn.has_begun {
            self.log.event(if turn.is_talk { "talk" } else { "turn" }).with("frame", *self.frame);
            self.state.phase = Phase::Running(Turn { has_begun: true, ..turn });
        }
    }

    pub(super) fn end_turn(&mut self, turn: Turn) {
        // The next turn sets every register, so states that differ only in them are the same.
        self.state.cpu = Cpu::default();
        self.state.phase = if turn.is_talk {
            Phase::Collisions
        } else {
            Phase::Visit(Entity(self.state.ram.get(turn.entity, NEXT)))
        };
    }

    /// Lets frames go by in which nothing runs.
    pub(super) fn pass_frames(&mut self, count: u16) -> Result<(), Stop> {
        let frames = self.inputs.setup.frames;
        let later = self.frame.checked_add(count.into()).filter(|&frame| frame <= frames);
        *self.frame = later.ok_or_else(|| Stop::new(End::Frames, format!("frames is {frames}")))?;
        Ok(())
    }

    /// Adds the change of map that is queued, if one is, to the outcome of the run.
    pub(super) fn note_warp(&mut self) {
        if let map @ 1.. = self.state.ram.word(NEXT_MAP) {
            self.state.changes.insert(Change::Warps(Some(map)));
        }
    }

    fn first_frame(&mut self) -> Phase {
        self.keep_off_screen();
        Phase::FrameStart
    }

    fn start_frame(&mut self) -> Result<Phase, Stop> {
        if self.state.leaving_map {
            return Err(Stop::new(End::Finished, "the map changes"));
        }
        if self.state.slots.is_empty() {
            return Err(Stop::new(End::Finished, "no entity is left"));
        }
        self.pass_frames(1)?;
        let (setup, ram) = (&self.inputs.setup, &mut self.state.ram);
        ram.set_word(HELD_BUTTONS, setup.buttons(*self.frame) & !ram.word(LOCKED_BUTTONS));

        let entity = setup.entity.0;
        let callback = ram.get(entity, ON_TALK);
        if self.fires(entity, "talks", callback) {
            let script = in_bank(self.state.ram.resume_point(entity), callback.into());
            return Ok(self.begin(Turn { entity, is_talk: true, has_begun: false }, script));
        }
        Ok(Phase::Collisions)
    }

    fn collide(&mut self) -> Phase {
        let entity = self.inputs.setup.entity.0;
        self.divert(
            entity,
            "hits",
            self.state.unplaced.get(&entity).map_or(0, |unplaced| unplaced.hit_target),
        );
        for (key, field) in BUMP_KEYS.into_iter().zip(ON_WALL) {
            if self.divert(entity, key, self.state.ram.get(entity, field)) {
                self.state.ram.set(entity, field, 0);
            }
        }
        Phase::Visit(Entity(self.state.ram.word(LIST_HEAD)))
    }

    /// Wakes an entity at a hit or wall callback if that fires, and says whether it did.
    fn divert(&mut self, entity: Entity, key: &str, callback: u16) -> bool {
        let fires = self.fires(entity, key, callback);
        if fires {
            let ram = &mut self.state.ram;
            let bank = ram.byte(entity.place(CALLBACK_BANK_BYTE));
            ram.set_resume_point(entity, long(bank, callback));
            ram.set(entity, SLEEP, 0);
        }
        fires
    }

    /// Whether a callback is set, and the scenario's list `key` holds this frame.
    fn fires(&mut self, entity: Entity, key: &str, callback: u16) -> bool {
        callback != 0
            && self.state.slots.is_listed(entity)
            && self.outside.holds(key, (*self.frame).into())
    }

    /// Walks the list to the next entity whose turn it is, or to the end of the frame.
    fn visit(&mut self, mut entity: Entity) -> Result<Phase, Stop> {
        for _ in 0..=SLOTS {
            if entity == Entity::NONE {
                return Ok(self.end_frame());
            }
            if self.state.slots.is_listed(entity) && self.wakes(entity) {
                let script = self.state.ram.resume_point(entity);
                return Ok(self.begin(Turn { entity, is_talk: false, has_begun: false }, script));
            }
            entity = Entity(self.state.ram.get(entity, NEXT));
        }
        Err(Stop::fault(format!("the list of entities loops at {entity}")))
    }

    /// Counts an entity's sleep down, and says whether it is over.
    fn wakes(&mut self, entity: Entity) -> bool {
        let ram = &mut self.state.ram;
        if ram.get(entity, CONTROL) & PAUSED != 0 || ram.get(entity, STATUS) & HURT != 0 {
            return false;
        }
        let left = ram.get(entity, SLEEP).wrapping_sub(1).cast_signed();
        ram.set(entity, SLEEP, left.max(0).cast_unsigned());
        left < 0
    }

    fn begin(&mut self, turn: Turn, script: u32) -> Phase {
        self.state.cpu = registers_at_start(turn.entity, script);
        Phase::Running(turn)
    }

    fn end_frame(&mut self) -> Phase {
        let ram = &mut self.state.ram;
        for entity in self.state.slots.listed() {
            let status = ram.get(entity, STATUS);
            if status & OFF_SCREEN != 0 {
                ram.set(entity, STATUS, status & !OFF_SCREEN);
            }
        }
        self.keep_off_screen();
        self.note_warp();
        self.state.leaving_map |= self.state.ram.word(NEXT_MAP) != 0;
        Phase::FrameStart
    }

    fn keep_off_screen(&mut self) {
        let (setup, ram) = (&self.inputs.setup, &mut self.state.ram);
        if *self.frame < setup.off_screen {
            ram.set(setup.entity.0, STATUS, ram.get(setup.entity.0, STATUS) | OFF_SCREEN);
        }
    }
}
