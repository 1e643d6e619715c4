//! What an item does to the fairy that it is used on.

use super::facts::Fact;
use super::step::Step;
use crate::model::Instruction;

impl Step<'_, '_> {
    pub(super) fn modify_wizform(&mut self, at: &Instruction, what: i32, value: i32) {
        let target = &mut self.state.target;
        let healed = target.hp.saturating_add(value).min(target.max_hp).max(0);
        let (name, value, field) = match what {
            0 => ("hp", if target.hp > 0 { healed } else { target.hp }, &mut target.hp),
            1 => ("xp", target.xp.saturating_add(value), &mut target.xp),
            2 => ("status", 0, &mut target.status),
            8 => ("xp", target.next_level_xp.saturating_sub(1), &mut target.xp),
            16 => ("hp", target.max_hp / 3, &mut target.hp),
            17 => ("mana", target.max_mana, &mut target.mana),
            7 => {
                self.log.event("target").with("id", value);
                return self.write(Fact::Target, value);
            }
            18 => {
                self.log.event("target").with("renamed", true);
                self.state.happened.insert("the target is renamed".to_owned());
                return;
            }
            // The rest are reserved, or known by name only.
            _ => {
                self.record("target", at);
                self.log.not_modelled();
                return;
            }
        };
        *field = value;
        self.log.event("target").with(name, value);
        self.state.lasting.insert(format!("target.{name}"), value.to_string());
    }
}
