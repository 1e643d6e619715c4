//! Generated ROMs: a few maps with their lists and actors, and blank space.

use super::Draft;
use crate::model::item::Item;
use crate::model::rom::map::TABLES;
use crate::model::rom::release::{RELEASES, TITLE};
use crate::model::rom::{COPIER_BYTES, Cartridge, Identity, Map};
use crate::tables::address::{MIRROR_BITS, ROM_BYTES, Space};
use crate::tables::layout::Values;
use crate::tables::shape::Shape;
use opproof_base::{Dice, Setting};

/// Each generated list has this much room after its table.
const LIST_BYTES: u32 = 0x400;

pub(crate) fn cartridge<'a>(dice: &mut Dice<'_>, setting: &mut Setting) -> Cartridge<'a> {
    let copier_header = vec![0; if dice.one_in(3) { COPIER_BYTES } else { 0 }].into();
    let release = dice.pick(&RELEASES[..2]);
    let mut draft = Draft::new(dice, Space::ROM.origin);
    let go_to = |draft: &mut Draft<'_, '_>, address: u32| {
        draft.skip_to((address & !MIRROR_BITS) as usize, address, 0);
    };
    go_to(&mut draft, Space::ROM.address(TITLE));
    draft.opaque(release.title.unwrap_or_default().into());

    let (mut lists, mut map) = (Vec::new(), 0);
    for table in TABLES {
        let places = (1..=draft.dice.range(1..=2)).map(|index| table + 0x1000 + index * LIST_BYTES);
        for place in places.clone() {
            map += draft.dice.range(1..=u32::from(Map::COUNT) / 5);
            go_to(&mut draft, table + 2 * map);
            draft.push(Item::Data(Shape::Map, Values::from_slice(&[place & 0xFFFF])));
        }
        for place in places {
            go_to(&mut draft, place);
            lists.push(draft.list());
        }
    }
    for (bank, records) in (0x88..).step_by(4).zip(lists) {
        let mirror = *draft.dice.pick(&[0x00, 0x00, 0x40]);
        go_to(&mut draft, (bank + mirror) << 16 | 0x8000);
        draft.actors(records);
    }
    draft.skip_to(ROM_BYTES, 0, 0);

    let program = draft.finish(Space::ROM.origin, setting);
    setting.options.origin = None;
    let identity = Some(Identity { release: Some(release), is_original: false });
    Cartridge { copier_header, identity, program, pinned: Vec::new() }
}
