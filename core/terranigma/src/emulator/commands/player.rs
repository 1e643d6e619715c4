//! The player: the pad, and where he stands.

use super::{Arg, Call, Then};
use crate::emulator::engine::{address, word};
use crate::emulator::entity::{CELL, DOWN, Entity, FACING, LEFT, RIGHT, UP, X, Y};
use crate::emulator::list::Position;
use crate::emulator::memory::{
    HELD_BUTTONS, LOCKED_BUTTONS, MAP_KIND, PLAYER_FACING, PLAYER_STATE, PLAYER_X, PLAYER_Y,
    PLAYER_Y_OFFSET,
};
use opproof_base::trace::{Answer, Stop};

/// The bit of a button mask that is no button, and the bit of `MAP_KIND` that it demands.
const ONLY_IN_TOWER: u16 = 0x0001;
const TOWER: u16 = 0x8000;

/// The buttons for down, up, left and right.
const DIRECTION_BUTTONS: [u16; 4] = [0x0400, 0x0800, 0x0200, 0x0100];

/// The bits of the player's state with which he cannot be given a script.
const CANNOT_BE_TAKEN: u16 = 0x0810;

// A facing operand can match any facing, and can invert the whole test.
const ANY_FACING: u16 = 0x7F;
const INVERTS: u16 = 0x80;

/// A rectangle of map cells, edges included.
#[derive(Clone, Copy)]
pub(super) struct Area {
    first: (i16, i16),
    last: (i16, i16),
}

impl Area {
    /// The same rectangle, counted from `cell`.
    pub(super) fn around(self, cell: (i16, i16)) -> Self {
        let moved = |(column, row)| (cell.0 + column, cell.1 + row);
        Self { first: moved(self.first), last: moved(self.last) }
    }

    fn contains(self, (column, row): (i16, i16)) -> bool {
        (self.first.0..=self.last.0).contains(&column)
            && (self.first.1..=self.last.1).contains(&row)
    }
}

impl Call<'_, '_, '_> {
    /// A button that is locked counts as released at once, and not only from the next frame.
    pub(super) fn pad_lock(&mut self) -> Then {
        let mask = self.arg(Arg::Mask);
        let held = self.word(HELD_BUTTONS) & !mask;
        self.engine.state.ram.set_word(HELD_BUTTONS, held);
        self.set_pad_lock(self.word(LOCKED_BUTTONS) | mask)
    }

    /// What the three bytes of `moves` do is not known, so they are only recorded.
    pub(super) fn pad_test(&mut self) -> Result<Then, Stop> {
        self.record("command");
        let button = DIRECTION_BUTTONS.get(usize::from(self.arg(Arg::Direction)));
        let held = button.map_or(Ok(0), |&button| self.held(button))?;
        Ok(self.jump_if(held != 0))
    }

    pub(super) fn set_pad_lock(&mut self, locked: u16) -> Then {
        self.engine.state.ram.set_word(LOCKED_BUTTONS, locked);
        self.engine.log.event("pad").with("locked", word(locked));
        Then::Next
    }

    pub(super) fn if_pad_all(&mut self) -> Result<Then, Stop> {
        let mask = self.arg(Arg::Mask);
        let buttons = mask & !ONLY_IN_TOWER;
        let is_allowed = mask == buttons || self.word(MAP_KIND) & TOWER != 0;
        self.held(buttons).map(|held| self.jump_if(is_allowed && held == buttons))
    }

    /// Which of `buttons` are held. A scenario without a `pad` can still press them for one test.
    pub(super) fn held(&mut self, buttons: u16) -> Result<u16, Stop> {
        let mut held = self.word(HELD_BUTTONS);
        if !self.engine.inputs.setup.has_pad() && self.engine.outside.condition("presses")? {
            held |= buttons & !self.word(LOCKED_BUTTONS);
        }
        Ok(held & buttons)
    }

    pub(super) fn switch_facing(&mut self) -> Then {
        match self.player_facing() {
            DOWN => self.go(Arg::Down),
            UP => self.go(Arg::Up),
            LEFT => self.go(Arg::Left),
            RIGHT => self.go(Arg::Right),
            _ => self.carry_on(),
        }
    }

    /// Runs a test of how far away the player is. While nothing has placed him, the scenario can
    /// name the way instead.
    pub(super) fn by_distance(&mut self, test: fn(&mut Self) -> Then) -> Result<Then, Stop> {
        let is_in_corner = (self.word(PLAYER_X), self.word(PLAYER_Y)) == (0, 0);
        if !is_in_corner || self.engine.inputs.setup.player.is_placed() {
            return Ok(test(self));
        }
        let ways = self.invocation.command.ways();
        let options: Vec<_> = ways.iter().map(|&way| Answer::Word(way.to_owned())).collect();
        Ok(match self.engine.outside.next("ways", &options)?.map(|index| ways[index]) {
            Some(way) => match Arg::named(way) {
                Some(target) => self.go(target),
                None => self.jump_if(way == "jump"),
            },
            None => {
                let advice = "the player stands in the corner: set `player.x` and `player.y`";
                self.engine.log.note(advice);
                test(self)
            }
        })
    }

    pub(super) fn switch_player_x(&mut self) -> Then {
        let (dx, _) = self.distance(0);
        self.switch_zone(dx, Arg::Left, Arg::Right)
    }

    pub(super) fn switch_player_y(&mut self) -> Then {
        let (_, dy) = self.distance(PLAYER_Y_OFFSET);
        self.switch_zone(dy, Arg::Above, Arg::Below)
    }

    pub(super) fn switch_player_axis(&mut self) -> Then {
        let (dx, dy) = self.distance(0);
        self.go(if dx.abs() > dy.abs() { Arg::Horizontal } else { Arg::Vertical })
    }

    pub(super) fn if_player_within(&mut self) -> Then {
        let (dx, dy) = self.distance(0);
        self.jump_if(dx.abs().max(dy.abs()) <= self.arg(Arg::Distance).into())
    }

    pub(super) fn player_is_ahead(&mut self) -> bool {
        let (facing, (dx, dy)) = (self.get(FACING), self.distance(0));
        let (ahead, aside) = match facing {
            DOWN => (dy, dx),
            UP => (-dy, dx),
            LEFT => (-dx, dy),
            RIGHT => (dx, dy),
            _ => return false,
        };
        if !(0..=self.arg(Arg::Length).into()).contains(&ahead)
            || aside.abs() > self.arg(Arg::Width).into()
        {
            return false;
        }
        match self.arg(Arg::Mode) {
            0x7F | 0xFF => true,
            mode @ (0 | 1) => (facing.wrapping_add(self.player_facing()) & 3 == 1) == (mode == 0),
            _ => false,
        }
    }

    /// How the game rounds the player to a cell is not known. It is worked out as for an actor
    /// if the scenario places him, and otherwise the scenario answers.
    pub(super) fn if_player_in(&mut self, area: Area) -> Result<Then, Stop> {
        let holds = if self.engine.inputs.setup.player.is_placed() {
            let facing = self.player_facing();
            self.stands_in(Entity::PLAYER, facing, area)
        } else {
            self.ask()?
        };
        Ok(self.jump_if(holds))
    }

    pub(super) fn if_object_in(&mut self, area: Area) -> Then {
        let object = self.object();
        let facing = match object {
            Entity::PLAYER => self.player_facing(),
            _ => self.engine.state.ram.get(object, FACING),
        };
        self.jump_if(self.stands_in(object, facing, area))
    }

    /// Whether the player is busy or dead is not kept, so the scenario says.
    pub(super) fn if_player_busy(&mut self) -> Result<Then, Stop> {
        let mut masks = PLAYER_STATE.into_iter().zip([Arg::Mask097c, Arg::Mask097e]);
        let holds =
            masks.any(|(place, mask)| self.word(place) & self.arg(mask) != 0) || self.ask()?;
        Ok(self.jump_if(holds))
    }

    pub(super) fn face_player(&mut self) -> Result<Then, Stop> {
        if !self.ask()? {
            return Ok(self.carry_on());
        }
        let then = self.yield_to(self.target(Arg::Target));
        Ok(self.way("jump", then))
    }

    pub(super) fn take_player(&mut self) -> Then {
        let must_wait = self.word(PLAYER_STATE[0]) & CANNOT_BE_TAKEN != 0;
        if !must_wait {
            let script = self.target(Arg::Script);
            let state = &mut *self.engine.state;
            state.ram.set_resume_point(Entity::PLAYER, script);
            if !state.slots.is_listed(Entity::PLAYER) {
                state.link(Entity::PLAYER, Position::First);
            }
            self.engine.log.event("player").with("script", address(script));
        }
        self.retry_if(must_wait)
    }

    /// The entity that the operand `object` numbers.
    pub(super) fn object(&self) -> Entity {
        Entity::in_slot(self.arg(Arg::Object))
    }

    pub(super) fn area(&self) -> Area {
        Area { first: self.corner(Arg::Left, Arg::Top), last: self.corner(Arg::Right, Arg::Bottom) }
    }

    pub(super) fn one_cell(&self) -> Area {
        Area { first: self.corner(Arg::X, Arg::Y), last: self.corner(Arg::X, Arg::Y) }
    }

    pub(super) fn cell(&self, entity: Entity) -> (i16, i16) {
        let along = |field, margin| {
            let pixels = self.engine.state.ram.get(entity, field).wrapping_sub(margin);
            pixels.cast_signed().div_euclid(CELL.cast_signed())
        };
        (along(X, CELL / 2), along(Y, CELL))
    }

    fn corner(&self, column: Arg, row: Arg) -> (i16, i16) {
        (self.arg(column).cast_signed(), self.arg(row).cast_signed())
    }

    fn stands_in(&self, entity: Entity, facing: u16, area: Area) -> bool {
        let operand = self.arg(Arg::Facing);
        let faces = [ANY_FACING, facing].contains(&(operand & !INVERTS));
        (faces && area.contains(self.cell(entity))) != (operand & INVERTS != 0)
    }

    fn player_facing(&mut self) -> u16 {
        self.engine.variable(PLAYER_FACING, "player.facing", [UP, LEFT, RIGHT])
    }

    /// The pixels from the actor to the point that is `lower` below `PLAYER_X` and `PLAYER_Y`.
    fn distance(&self, lower: u16) -> (i32, i32) {
        let from = |field, to: u16| i32::from(to.wrapping_sub(self.get(field)).cast_signed());
        (from(X, self.word(PLAYER_X)), from(Y, self.word(PLAYER_Y).wrapping_add(lower)))
    }

    fn switch_zone(&mut self, distance: i32, before: Arg, beyond: Arg) -> Then {
        let zone = i32::from(self.arg(Arg::Zone));
        self.go(match distance {
            _ if distance < -zone => before,
            _ if distance > zone => beyond,
            _ => Arg::Level,
        })
    }

    /// Goes to a target, by the way that has that operand's name.
    fn go(&mut self, target: Arg) -> Then {
        self.way(target.name(), Then::Goto(self.target(target)))
    }

    pub(super) fn word(&self, place: u32) -> u16 {
        self.engine.state.ram.word(place)
    }
}
