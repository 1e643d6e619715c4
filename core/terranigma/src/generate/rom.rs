//! Generated ROMs: a few maps with their lists and actors, and blank space.

use super::Draft;
use crate::model::item::Item;
use crate::model::rom::image::COPIER_BYTES;
use crate::model::rom::map::TABLES;
use crate::model::rom::release::{RELEASES, TITLE};
use crate::model::rom::{Cartridge, Map};
use crate::tables::address::{EXHIROM_BYTES, ROM_BYTES, Space};
use crate::tables::layout::Values;
use crate::tables::shape::Shape;
use opproof_base::{Dice, Setting};

/// Each generated list has this much room after its table.
const LIST_BYTES: u32 = 0x400;

pub(crate) fn cartridge<'a>(dice: &mut Dice<'_>, setting: &mut Setting) -> Cartridge<'a> {
    let copier_header = vec![0; if dice.one_in(3) { COPIER_BYTES } else { 0 }];
    let release = dice.pick(&RELEASES[..2]);
    let space = Space::rom(if dice.one_in(16) { *dice.pick(&EXHIROM_BYTES) } else { ROM_BYTES });
    let mut draft = Draft::new(dice, space.origin);
    let go_to = |draft: &mut Draft<'_, '_>, address: u32| {
        draft.skip_to(space.offset(address).expect("the generator stays in the ROM"), address);
    };
    go_to(&mut draft, space.address(TITLE));
    draft.opaque(release.title.unwrap_or_default().as_bytes());

    let (mut lists, mut map) = (Vec::new(), 0);
    for table in TABLES {
        let places = (1..=draft.dice.range(1..=2)).map(|index| table + 0x1000 + index * LIST_BYTES);
        for place in places.clone() {
            map += draft.dice.range(1..=u32::from(Map::COUNT) / 5);
            go_to(&mut draft, table + 2 * map);
            draft.push(Item::Data(Shape::Map, Values::from_slice(&[place & 0xFFFF]).into()));
        }
        for place in places {
            go_to(&mut draft, place);
            lists.push(draft.list());
        }
    }
    // The actors of a ROM that was grown lie in its new part.
    let first_bank = if space.is_exhirom { 0x08 } else { 0x88 };
    for (bank, records) in (first_bank..).step_by(4).zip(lists) {
        let mirror = *draft.dice.pick(&[0x00, 0x00, 0x40]);
        go_to(&mut draft, (bank + mirror) << 16 | 0x8000);
        draft.actors(records);
    }
    draft.skip_to(space.len, 0);
    Cartridge::whole(copier_header, draft.finish(space, setting))
}
