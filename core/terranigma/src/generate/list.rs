//! Generated spawn lists, and the actors that they name.

use std::ops::Range;

use super::Draft;
use crate::model::item::Item;
use crate::tables::layout::Pointee;
use crate::tables::shape::Shape;

impl Draft<'_, '_> {
    /// Adds a spawn list, and gives the indices of its items.
    pub(crate) fn list(&mut self) -> Range<usize> {
        let first = self.data(Shape::List);
        self.records(true);
        let jumps = (first..self.items.len())
            .filter(|&index| self.items[index].item.shape() == Some(Shape::JumpIf));
        // As in the game, each jump leads to more records beyond the end.
        for jump in jumps.collect::<Vec<_>>() {
            let last =
                self.items[jump].item.operands(&self.commands).map_or(0, |it| it.1.len() - 1);
            self.items[jump].item.set(last, self.address & 0xFFFF);
            self.records(false);
        }
        first..self.items.len()
    }

    /// Adds an actor for each of `records` that names one. Later scripts call earlier ones.
    pub(crate) fn actors(&mut self, records: Range<usize>) {
        let (commands, mut scripts) = (self.commands.clone(), Vec::new());
        for record in records {
            for link in self.items[record].links(&commands) {
                let (header, slot) = match (link.pointee, link.slot) {
                    (Pointee::Actor, Some(slot)) => (Shape::ActorHeader, slot),
                    (Pointee::ShortActor, Some(slot)) => (Shape::ShortHeader, slot),
                    _ => continue,
                };
                self.items[record].item.set(slot.index, self.address);
                self.data(header);
                let script = self.address;
                self.code(8, &scripts);
                scripts.push(script);
            }
        }
    }

    fn records(&mut self, may_jump: bool) {
        let is_drawn = |shape: &Shape| match shape {
            Shape::JumpIf => may_jump,
            Shape::EndList => false,
            shape => shape.tag().is_some(),
        };
        let shapes: Vec<_> = Shape::all().filter(is_drawn).collect();
        for _ in 0..self.dice.range(1..=if may_jump { 5 } else { 2 }) {
            let shape = *self.dice.pick(&shapes);
            self.data(shape);
        }
        self.data(Shape::EndList);
        // A map's name may follow.
        let name = self.dice.bytes(0..=3);
        self.opaque(&name);
    }

    fn data(&mut self, shape: Shape) -> usize {
        let values = self.values(shape.layout());
        self.push(Item::Data(shape, values.into()))
    }
}
