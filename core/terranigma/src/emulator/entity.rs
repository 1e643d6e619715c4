//! Entities, and the fields that they have in work RAM.

use std::fmt;

use super::memory::{PLAYER_X, PLAYER_Y, PLAYER_Y_OFFSET, Ram};
use opproof_w65816::long;

/// How many entities there is room for, the player included.
pub(super) const SLOTS: usize = 64;
pub(super) const SLOT_BYTES: u16 = 0x40;

/// An entity's 16-bit address, as X holds it. A script can put anything there.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Entity(pub(super) u16);

/// A word, unless its name says otherwise, at a fixed distance from every entity's address.
#[derive(Debug, Clone, Copy)]
pub(super) struct Field {
    /// What a trace calls it.
    pub(super) name: &'static str,
    offset: u32,
}

/// What the engine keeps for an entity at an address that nobody has published.
#[derive(Clone, Copy, Default, Hash)]
pub(super) struct UnplacedFields {
    /// Tells a loop that starts at `$0000` of its bank from none.
    pub(super) has_loop: bool,
    pub(super) hit_target: u16,
    pub(super) hit_resume: Option<u32>,
}

pub(super) const X: Field = near("x", 0x00);
pub(super) const Y: Field = near("y", 0x02);
pub(super) const STATUS: Field = near("status", 0x04);
pub(super) const CONTROL: Field = near("control", 0x06);
pub(super) const SPRITE: Field = near("sprite", 0x08);
pub(super) const RESUME: Field = near("resume", 0x0A);
pub(super) const SLEEP: Field = near("sleep", 0x0E);
pub(super) const FACING: Field = near("facing", 0x14);
pub(super) const ANIMATION_STEP: Field = near("animation_step", 0x20);
pub(super) const REPEATS: Field = near("repeats", 0x22);
pub(super) const PARAMETER: Field = near("parameter", 0x26);
pub(super) const PREVIOUS: Field = near("previous", 0x2C);
pub(super) const NEXT: Field = near("next", 0x2E);
pub(super) const LOOP_START: Field = far("loop_start", 0x0000);
pub(super) const LOOP_COUNT: Field = far("loop_count", 0x0002);
pub(super) const RETURN_POINT: Field = far("return_point", 0x0004);
pub(super) const POSE: Field = far("pose", 0x0008);
pub(super) const PARENT: Field = far("parent", 0x001E);
pub(super) const ON_TALK: Field = far("on_talk", 0x0020);
pub(super) const ON_WALL: [Field; 4] = [
    far("on_wall_left", 0x1002),
    far("on_wall_right", 0x1004),
    far("on_wall_up", 0x1006),
    far("on_wall_down", 0x1008),
];
pub(super) const PROFILE: Field = far("profile", 0x1022);
pub(super) const GROUP: Field = far("group", 0x102E);
pub(super) const COPY_ROW_BYTE: Field = far("copy_row", 0x201A);
pub(super) const CALLBACK_BANK_BYTE: Field = far("callback_bank", 0x2020);

// The bits of `STATUS`.
pub(super) const HIDDEN: u16 = 1 << 15;
pub(super) const OFF_SCREEN: u16 = 1 << 14;
pub(super) const CAN_BE_HIT: u16 = 1 << 9;
pub(super) const HURT: u16 = 1 << 6;

/// The bit of `CONTROL` that makes the scheduler pass an entity over.
pub(super) const PAUSED: u16 = 1 << 10;

// The bits of `SPRITE`.
pub(super) const FLIPPED: u16 = 1 << 15;
pub(super) const MIRRORED: u16 = 1 << 14;
pub(super) const PRIORITY: u16 = 0x3000;
pub(super) const PALETTE: u16 = 0x0E00;

// The values of `FACING`.
pub(super) const DOWN: u16 = 0;
pub(super) const UP: u16 = 1;
pub(super) const LEFT: u16 = 2;
pub(super) const RIGHT: u16 = 3;

/// The pixels along the side of a map cell.
pub(super) const CELL: u16 = 16;

/// The first field of each of an entity's blocks.
const BLOCKS: [Field; 4] = [X, far("", 0x0000), far("", 0x1000), far("", 0x2000)];

/// What a child takes over from its parent: a first field, and a number of bytes.
const INHERITED: [(Field, u32); 3] = [(X, 0x18), (far("", 0x0022), 6), (PROFILE, 2)];

/// A field in bank `$7E`.
const fn near(name: &'static str, offset: u32) -> Field {
    Field { name, offset }
}

/// A field in bank `$7F`.
const fn far(name: &'static str, offset: u32) -> Field {
    Field { name, offset: 0x1_0000 + offset }
}

/// Where a script or a spawn list puts an actor that it places by cell.
pub(super) fn position_of_cell(column: u16, row: u16) -> (u16, u16) {
    (column.wrapping_mul(CELL) + CELL / 2, row.wrapping_mul(CELL))
}

impl Entity {
    /// The link that leads nowhere.
    pub(super) const NONE: Self = Self(0);
    pub(super) const PLAYER: Self = Self(0x1000);
    /// The traced script, or the first actor of a spawn list.
    pub(super) const FIRST: Self = Self::in_slot(1);

    pub(super) const fn in_slot(slot: u16) -> Self {
        Self(Self::PLAYER.0 + slot * SLOT_BYTES)
    }

    /// Its number, if it is the address of a slot.
    pub(super) fn slot(self) -> Option<usize> {
        let offset =
            self.0.checked_sub(Self::PLAYER.0).filter(|offset| offset % SLOT_BYTES == 0)?;
        Some(usize::from(offset / SLOT_BYTES)).filter(|&slot| slot < SLOTS)
    }

    /// Where one of its fields lies in work RAM.
    pub(super) fn place(self, field: Field) -> u32 {
        u32::from(self.0) + field.offset
    }
}

impl Ram {
    pub(super) fn get(&self, entity: Entity, field: Field) -> u16 {
        self.word(entity.place(field))
    }

    pub(super) fn set(&mut self, entity: Entity, field: Field, value: u16) {
        self.set_word(entity.place(field), value);
    }

    /// A field that holds an address, and then its bank.
    pub(super) fn pointer(&self, entity: Entity, field: Field) -> u32 {
        long(self.byte(entity.place(field) + 2), self.get(entity, field))
    }

    pub(super) fn set_pointer(&mut self, entity: Entity, field: Field, address: u32) {
        self.set(entity, field, address as u16);
        self.set_byte(entity.place(field) + 2, (address >> 16) as u8);
    }

    pub(super) fn resume_point(&self, entity: Entity) -> u32 {
        self.pointer(entity, RESUME)
    }

    pub(super) fn set_resume_point(&mut self, entity: Entity, address: u32) {
        self.set_pointer(entity, RESUME, address);
    }

    /// Moves the player's entity, and the copy of its position that commands read.
    pub(super) fn place_player(&mut self, x: u16, y: u16) {
        self.set(Entity::PLAYER, X, x);
        self.set(Entity::PLAYER, Y, y);
        self.set_word(PLAYER_X, x);
        self.set_word(PLAYER_Y, y.wrapping_sub(PLAYER_Y_OFFSET));
    }

    /// Makes `script` the resume point of a new entity, and its bank that of the callbacks.
    pub(super) fn give_script(&mut self, entity: Entity, script: u32) {
        self.set_resume_point(entity, script);
        self.set_byte(entity.place(CALLBACK_BANK_BYTE), (script >> 16) as u8);
    }

    /// Zeroes the slot of `child`, and copies into it what every child has of its parent.
    pub(super) fn inherit(&mut self, child: Entity, parent: Entity) {
        // A parent that has deleted itself may get its own slot for its child, so it is read first.
        let offsets = INHERITED.iter().flat_map(|&(field, len)| field.offset..field.offset + len);
        let inherited: Vec<_> =
            offsets.map(|offset| (offset, self.byte(u32::from(parent.0) + offset))).collect();
        BLOCKS.into_iter().for_each(|block| self.clear_page(child.place(block)));
        for (offset, value) in inherited {
            self.set_byte(u32::from(child.0) + offset, value);
        }
    }
}

impl fmt::Display for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "${:04X}", self.0)
    }
}
