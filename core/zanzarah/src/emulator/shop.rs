//! Shops and the lottery.

use opproof_base::Result;
use opproof_base::trace::{End, Stop};

use super::facts::{Card, CardType, LOTTERY_COIN, LOTTERY_PRICE, LUCKY_CHARM};
use super::state::{Offer, Prize, Shop};
use super::step::Step;
use crate::limits;
use crate::model::Instruction;
use crate::tables::{TableId, Uid};

/// The percentage of blanks that the lucky charm drops.
const DROPPED_BLANKS: u32 = 80;
const DRAWS_PER_ROUND: usize = 5;

impl Step<'_, '_> {
    pub(super) fn trading_currency(&mut self, at: &Instruction) {
        self.state.pending.shop = Some(Shop { currency: at.uid(0), offers: Vec::new() });
        self.record("shop", at);
    }

    pub(super) fn offer(&mut self, at: &Instruction, kind: CardType) -> Result<(), Stop> {
        let shop = self.state.pending.shop.as_mut();
        let shop = shop.ok_or_else(|| Stop::fault("an offer needs a tradingCurrency before it"))?;
        shop.offers.push(Offer { price: at.int(0), kind, row: at.uid(1) });
        let number = shop.offers.len();
        self.event_of("offer", at).with("type", kind.name()).with("number", number);
        Ok(())
    }

    pub(super) fn visit_shop(&mut self, shop: &Shop) -> Result<(), Stop> {
        let describe = |offer: &Offer| {
            let name = self.stage.library.text(offer.row, &[offer.kind.table()]);
            format!("buy {} for {}", name.unwrap_or_else(|| offer.row.to_string()), offer.price)
        };
        let options: Vec<_> = shop.offers.iter().map(describe).chain(["leave".into()]).collect();
        for _ in 0..self.purchases() {
            let Some(offer) = shop.offers.get(self.ask(&options)?) else { break };
            self.buy(offer, shop.currency);
        }
        self.log.way("shop");
        Ok(())
    }

    fn buy(&mut self, offer: &Offer, currency: Uid) {
        let library = &self.stage.library;
        let coin = library.card_id(TableId::Items, currency).map(|id| Card(CardType::Item, id));
        let card = library.card_id(offer.kind.table(), offer.row).map(|id| Card(offer.kind, id));
        if coin.is_some_and(|coin| !self.pay(coin, offer.price)) {
            return;
        }
        if let Some(card) = card {
            self.add_cards(card, 1);
        }
        if coin.is_none() || card.is_none() {
            self.log.note(
                "the tables of a shop's cards are not at hand, so a purchase is only recorded",
            );
            self.log
                .event("purchase")
                .with("card", offer.row.to_string())
                .with("price", offer.price);
            self.state.happened.insert(format!("bought {} {}", offer.kind.name(), offer.row));
        }
    }

    /// Takes the price, if the player has that much.
    fn pay(&mut self, coin: Card, price: i32) -> bool {
        let held = self.count(coin);
        if held < price.into() {
            self.log.event("refused").with("price", price).with("held", held);
            return false;
        }
        self.add_cards(coin, -i64::from(price.max(0)));
        true
    }

    pub(super) fn setup_gambling(&mut self, count: i32, kind: i32, id: i32) -> Result<(), Stop> {
        let lottery = &mut self.state.pending.lottery;
        let total = lottery.len() + count.max(0) as usize;
        if total > limits::LOTTERY_ENTRIES {
            let reason = format!("the limit on lottery entries is {}", limits::LOTTERY_ENTRIES);
            return Err(Stop::new(End::Budget, reason));
        }
        let prize = (CardType::from_number(kind) == Some(CardType::Spell)).then_some(id);
        lottery.resize(total, prize);
        self.log.event("lottery").with("count", count).with("prize", name_of(prize));
        Ok(())
    }

    pub(super) fn visit_lottery(&mut self) -> Result<(), Stop> {
        let mut entries = std::mem::take(&mut self.state.pending.lottery);
        if self.count(LUCKY_CHARM) > 0 {
            entries = self.drop_blanks(entries)?;
        }
        let options = [format!("play for {LOTTERY_PRICE}"), "leave".into()];
        for _ in 0..self.purchases() {
            if self.ask(&options)? == 1 {
                break;
            }
            if self.pay(LOTTERY_COIN, LOTTERY_PRICE) && !entries.is_empty() {
                self.play_round(&entries)?;
            }
        }
        self.log.way("lottery");
        Ok(())
    }

    fn drop_blanks(&mut self, entries: Vec<Prize>) -> Result<Vec<Prize>, Stop> {
        let mut kept = Vec::new();
        for &prize in &entries {
            if prize.is_some() || self.outside.draw(100, &[0])? >= DROPPED_BLANKS {
                kept.push(prize);
            }
        }
        self.log.event("blanks_dropped").with("count", entries.len() - kept.len());
        Ok(kept)
    }

    fn play_round(&mut self, entries: &[Prize]) -> Result<(), Stop> {
        let is_new =
            |&index: &u32| index == 0 || entries[index as usize] != entries[index as usize - 1];
        let mut distinct: Vec<_> = (0..entries.len() as u32).filter(is_new).collect();
        let mut spells = Vec::new();
        for _ in 0..DRAWS_PER_ROUND {
            let drawn = self.outside.draw(entries.len() as u32, &distinct)?;
            // Only one prize is kept, so the first draw alone leads to every outcome.
            distinct = vec![drawn];
            let prize = entries[drawn as usize];
            self.log.event("draw").with("prize", name_of(prize));
            spells.extend(prize.filter(|spell| !spells.contains(spell)));
        }
        if spells.is_empty() {
            return Ok(());
        }
        let options = spells.iter().map(|spell| format!("keep spell {spell}"));
        let options: Vec<_> = options.chain(["keep none".into()]).collect();
        if let Some(&spell) = spells.get(self.ask(&options)?) {
            self.add_cards(Card(CardType::Spell, spell), 1);
        }
        Ok(())
    }

    /// How often the player may buy or play in one visit. More than once multiplies the paths.
    fn purchases(&self) -> u32 {
        self.stage.setup.purchases.unwrap_or(1)
    }
}

fn name_of(prize: Prize) -> String {
    prize.map_or("blank".to_owned(), |spell| format!("spell {spell}"))
}
