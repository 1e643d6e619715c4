//! Traps: what springs them, the roll to notice them, and how they are spent.

use super::setup::Triggerer;
use super::turn::{Cause, SKIP, Turn};
use crate::install::{Trap, Traps};
use crate::tables::event::San;
use crate::tables::field::ObjectType;
use opproof_base::trace::Stop;

/// The flags of a `san_trap` slot.
const LAID_BY_PARTY: u32 = 2;
const SPOTTED_BY_PARTY: u32 = 4;

impl<'t> Turn<'t, '_> {
    pub(super) fn is_sprung_by(&mut self, san: San) -> bool {
        san != San::TRAP && self.armed_trap().is_some_and(|(_, trap)| trap.trigger == Some(san))
    }

    /// Gives a triggerer who is not aware of the trap a roll, and says whether it succeeds.
    pub(super) fn notices_trap(&mut self) -> Result<bool, Stop> {
        if let Some((_, trap)) = self.armed_trap() {
            self.log.event("trap").with("type", trap.name.clone());
        }
        let flags = self.state.slots.get(San::TRAP).flags;
        let in_party = self.plan.setup.triggerer == Triggerer::Party;
        let is_aware = match in_party {
            true => flags & (LAID_BY_PARTY | SPOTTED_BY_PARTY) != 0,
            false => flags & LAID_BY_PARTY == 0,
        };
        if is_aware {
            return Ok(false);
        }
        let notices = self.outside.condition("notices")?;
        self.log.event("roll").with("noticed", notices);
        if notices {
            self.remember(format_args!("the trap is noticed"));
        }
        if notices && in_party {
            self.slot_mut(San::TRAP).flags |= SPOTTED_BY_PARTY;
            self.log.event("set_flags").with("flags", flags | SPOTTED_BY_PARTY);
        }
        Ok(notices)
    }

    pub(super) fn spend_trap(&mut self) -> Result<(), Stop> {
        if self.subject.object_type == Some(ObjectType::TRAP) {
            if self.raise(San::DESTROY, Cause::SpentTrap)? != SKIP {
                self.state.slots.is_destroyed = true;
                self.log.event("destroyed");
            }
        } else if let Some(spent) = self.armed_trap().and_then(|(traps, trap)| traps.spent(trap)) {
            let slot = self.slot_mut(San::TRAP);
            // The game cuts a counter to 8 bits.
            slot.counters.0[0] = spent.number as u8;
            if spent.is_none() {
                (slot.counters.0[0], slot.script) = (0, 0);
            }
            self.log.event("trap_spent").with("becomes", spent.name.clone());
            self.remember(format_args!("the trap becomes {}", spent.name));
        }
        Ok(())
    }

    /// The subject's type of trap, with the table that it is from.
    fn armed_trap(&mut self) -> Option<(&'t Traps, &'t Trap)> {
        let slot = self.state.slots.get(San::TRAP);
        if slot.script == 0 || slot.counters.0[0] == 0 || self.state.slots.is_destroyed {
            return None;
        }
        let Some(traps) = self.plan.install.traps() else {
            self.log.note("no layer has rules/traps.tab, so no event springs a trap");
            return None;
        };
        Some((traps, traps.get(slot.counters.0[0])?))
    }
}
