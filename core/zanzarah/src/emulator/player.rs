//! The player's cards, deck and pixies.

use std::collections::BTreeSet;

use opproof_base::Result;
use opproof_base::trace::Stop;

use super::facts::{Card, CardType, DECK_SLOTS, Fact, NONE, PIXIE_BATCH};
use super::setup::Id;
use super::step::Step;
use crate::model::Instruction;

/// A fairy that comes to lead the deck gets this level, and any other gets the second.
const LEVELS: (i32, i32) = (9, 3);
/// The elements that a first fairy can have (nature, water, stone), with its spell.
const FIRST_SPELLS: [(i32, i32); 3] = [(1, 0), (3, 10), (7, 30)];
const FAIRY_KINDS: i32 = 77;
/// What a player who has every fairy gets for a present.
const CONSOLATION: (Card, i64) = (Card(CardType::Item, 13), 20);

impl Step<'_, '_> {
    pub(super) fn if_player_has_cards(&mut self, at: &Instruction, count: i32, kind: i32, id: i32) {
        let Some(kind) = CardType::from_number(kind) else { return };
        if kind == CardType::Fairy && count != -1 {
            return self.if_equal(at, Fact::Deck(0), id);
        }
        let held = self.count(Card(kind, id));
        self.log.event("read").with(Fact::Cards(Card(kind, id)).to_string(), held);
        let holds = match (kind, count) {
            (CardType::Fairy, _) => held > 0,
            (_, 0) => held == 0,
            _ => held >= count.into(),
        };
        self.branch(at, holds);
    }

    pub(super) fn if_player_has_specials(&mut self, at: &Instruction, test: i32, value: i32) {
        let holds = match test {
            0 => self.hand_over_pixies(),
            1 => (self.read(Fact::Deck(0)) == NONE) == (value == 0),
            2 => {
                let fairies = self.named_fairies().into_iter();
                let named: i64 = fairies.map(|id| self.count(Card(CardType::Fairy, id))).sum();
                named + i64::from(self.read(Fact::OtherFairies)) >= value.into()
            }
            _ => {
                let (stage, fairies) = (self.stage, self.named_fairies().into_iter());
                let mut fitting = fairies.filter(|&id| stage.element_of(id) == Some(value));
                fitting.any(|id| self.count(Card(CardType::Fairy, id)) > 0)
                    || self.holds("player.elements", value)
            }
        };
        self.branch(at, holds);
    }

    fn hand_over_pixies(&mut self) -> bool {
        let held = self.read(Fact::Pixies);
        if held >= PIXIE_BATCH {
            self.write(Fact::Pixies, held - PIXIE_BATCH);
            self.log.event("pixies").with("count", held - PIXIE_BATCH);
        }
        held >= PIXIE_BATCH
    }

    /// The ids of all fairies that the scenario or a script names.
    fn named_fairies(&mut self) -> BTreeSet<i32> {
        let mut ids: BTreeSet<_> = self.stage.hints().fairies().collect();
        ids.extend(self.stage.setup.player.fairies.keys().map(|id| id.0));
        ids.extend(
            self.state.cards.changed().filter(|c| c.0 == CardType::Fairy).map(|card| card.1),
        );
        ids.extend(
            (0..DECK_SLOTS).map(|slot| self.starting(Fact::Deck(slot))).filter(|&id| id != NONE),
        );
        ids
    }

    pub(super) fn give_player_cards(&mut self, count: i32, kind: i32, id: i32) -> Result<(), Stop> {
        match CardType::from_number(kind) {
            Some(CardType::Fairy) => self.give_fairies(count.max(0), id)?,
            Some(kind) => self.add_cards(Card(kind, id), count.max(0).into()),
            None => {}
        }
        Ok(())
    }

    pub(super) fn give_player_present(&mut self) -> Result<(), Stop> {
        match (0..FAIRY_KINDS).find(|&id| self.count(Card(CardType::Fairy, id)) == 0) {
            Some(id) => self.give_fairies(1, id)?,
            None => self.add_cards(CONSOLATION.0, CONSOLATION.1),
        }
        Ok(())
    }

    fn give_fairies(&mut self, count: i32, id: i32) -> Result<(), Stop> {
        let (element, mut left) = (self.stage.element_of(id), count);
        self.add_cards(Card(CardType::Fairy, id), count.into());
        let basic = element.and_then(|e| self.stage.setup.basic_spells.get(&Id(e)).copied());
        for slot in 0..DECK_SLOTS {
            if left == 0 || self.read(Fact::Deck(slot)) != NONE {
                continue;
            }
            left -= 1;
            self.write(Fact::Deck(slot), id);
            let level = if slot == 0 { LEVELS.0 } else { LEVELS.1 };
            self.log.event("deck").with("slot", slot).with("fairy", id).with("level", level);
            let spell = if slot == 0 { element.map(first_spell).transpose()? } else { basic };
            self.give_spells(spell, 1);
        }
        if left > 0 {
            self.give_spells(basic, left);
        }
        Ok(())
    }

    /// Adds the spell that comes with a fairy, if it is known which that is.
    fn give_spells(&mut self, spell: Option<i32>, count: i32) {
        match spell {
            Some(spell) => self.add_cards(Card(CardType::Spell, spell), count.into()),
            None => {
                self.log
                    .event("cards")
                    .with("type", "spell")
                    .with("id", "unknown")
                    .with("change", count);
            }
        }
    }

    /// Of spells and fairies the game takes every copy, whatever the count.
    pub(super) fn remove_player_cards(&mut self, count: i32, kind: i32, id: i32) {
        let card = match CardType::from_number(kind) {
            None => return self.warn(format!("{kind} is no card type, so nothing is taken")),
            Some(CardType::Item) => {
                return self.add_cards(Card(CardType::Item, id), -i64::from(count.max(0)));
            }
            Some(kind) => Card(kind, id),
        };
        self.state.cards.clear(card);
        self.log.event("cards").with("type", card.0.name()).with("id", id).with("count", 0);
        for slot in (0..DECK_SLOTS).filter(|_| card.0 == CardType::Fairy) {
            if self.read(Fact::Deck(slot)) == id {
                self.write(Fact::Deck(slot), NONE);
                self.log.event("deck").with("slot", slot).with("fairy", "none");
            }
        }
    }

    /// How many of a card the player has. A fairy in the starting deck is owned.
    pub(super) fn count(&mut self, card: Card) -> i64 {
        let change = self.state.cards.change_of(card);
        let start =
            if change.is_cleared { 0 } else { starting_count(card, |fact| self.starting(fact)) };
        change.apply(start)
    }

    pub(super) fn add_cards(&mut self, card: Card, count: i64) {
        let source = (self.thread.program.name.clone(), self.thread.next);
        self.state.cards.add(card, count, (!self.stage.hints().reads(card)).then_some(source));
        let change = self.state.cards.change_of(card);
        // The event shows the total without asking for it, as that would multiply the paths.
        let known =
            |fact: Fact| self.stage.setup.given(fact).or(self.state.asked.get(&fact).copied());
        let total =
            change.apply(starting_count(card, |fact| known(fact).unwrap_or(fact.default())));
        let event = self.log.event("cards").with("type", card.0.name()).with("id", card.1);
        event.with("change", count).with("count", total);
    }
}

fn starting_count(card: Card, mut starting: impl FnMut(Fact) -> i32) -> i64 {
    let slots = (0..DECK_SLOTS).filter(|_| card.0 == CardType::Fairy && card.1 != NONE);
    let in_deck = slots.filter(|&slot| starting(Fact::Deck(slot)) == card.1).count();
    i64::from(starting(Fact::Cards(card))).max(in_deck as i64)
}

fn first_spell(element: i32) -> Result<i32, Stop> {
    let spell = FIRST_SPELLS.iter().find(|&&(fitting, _)| fitting == element);
    spell.map(|&(_, spell)| spell).ok_or_else(|| {
        let cause = "only nature, water and stone can lead an empty deck";
        Stop::fault(format!("the game crashes on a first fairy of element {element}: {cause}"))
    })
}
