//! Everything that changes during a run. It is cloned and hashed to explore all paths.

use std::collections::{BTreeMap, BTreeSet};

use super::entity::{Entity, UnplacedFields};
use super::memory::Ram;
use super::slots::Slots;
use opproof_w65816::Cpu;

#[derive(Clone, Default, Hash)]
pub(super) struct State {
    pub(super) cpu: Cpu,
    pub(super) ram: Ram,
    pub(super) phase: Phase,
    pub(super) slots: Slots,
    pub(super) unplaced: BTreeMap<Entity, UnplacedFields>,
    /// Whether the trace ends with this frame.
    pub(super) leaving_map: bool,
    pub(super) changes: BTreeSet<Change>,
}

/// A change that outlasts the script.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Change {
    Flag(u16, bool),
    Gives(u16),
    Takes(u16),
    Warps(Option<u16>),
    Deletes(Entity),
}

/// What the emulator does next.
#[derive(Clone, Copy, Default, Hash)]
pub(super) enum Phase {
    #[default]
    PlacingActors,
    FrameStart,
    /// The scenario's hits and bumps come, and then the list.
    Collisions,
    /// The list is walked on from this entity.
    Visit(Entity),
    Running(Turn),
}

/// A script that is running.
#[derive(Clone, Copy, Hash)]
pub(super) struct Turn {
    pub(super) entity: Entity,
    pub(super) is_talk: bool,
    pub(super) has_begun: bool,
}
