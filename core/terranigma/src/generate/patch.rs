//! Generated patches: records and actions of every kind, at times with a script among them.

use super::Draft;
use crate::model::patch::bps::{Action, Bps, Copied, Side};
use crate::model::patch::ips::{self, Content, Ips, Record};
use crate::tables::address::{EXHIROM_BYTES, ROM_BYTES};
use opproof_base::{Dice, Setting};

/// The address of a generated script, and its offset in a ROM.
const SCRIPT: (u32, usize) = (0x90_8000, 0x10_8000);

/// Offsets at which a bank, a ROM or the reach of IPS ends, and the one that spells `EOF`.
const EDGES: [usize; 8] =
    [0, 0x8000, 0x1_0000, ROM_BYTES, ips::EOF, 0x7E_0000, EXHIROM_BYTES[1], ips::LAST_OFFSET];

/// Numbers at which BPS needs one more byte for a size, or for an action of that size.
const BPS_EDGES: [usize; 6] = [0x20, 0x80, 0x1020, 0x4080, 0x8_1020, 0x20_4080];

pub(crate) fn ips<'a>(dice: &mut Dice<'_>, setting: &mut Setting) -> Ips<'a> {
    let mut records = dice.list(0..=6, |dice| {
        let offset = match dice.below(3) {
            0 => near(dice, &EDGES).min(ips::LAST_OFFSET),
            _ => dice.range(0..=ROM_BYTES),
        };
        let content = match dice.below(32) {
            0..20 => Content::Bytes(dice.bytes(1..=40).into()),
            20..31 => Content::Run { count: dice.range(1..=ips::RECORD_BYTES), byte: dice.u8() },
            _ => Content::Bytes(vec![dice.u8(); near(dice, &[0xFF, 0xFFFD])].into()),
        };
        Record { offset: if offset == ips::EOF { offset - 1 } else { offset }, content }
    });
    if dice.one_in(2) {
        let content = Content::Bytes(script(dice, setting).into());
        records.insert(dice.below(records.len() + 1), Record { offset: SCRIPT.1, content });
    }
    Ips { records, truncation: dice.one_in(4).then(|| dice.range(0..=ips::LAST_OFFSET)) }
}

pub(crate) fn bps<'a>(dice: &mut Dice<'_>, setting: &mut Setting) -> Bps<'a> {
    let (source_crc32, target_crc32) = (dice.u32(), dice.u32());
    let metadata = if dice.one_in(4) { dice.bytes(1..=130) } else { Vec::new() }.into();
    let mut patch = Bps { source_crc32, target_crc32, metadata, ..Bps::default() };
    if dice.one_in(2) {
        let script = Action::TargetRead(script(dice, setting).into());
        (patch.source_size, patch.actions) =
            (ROM_BYTES, vec![Action::SourceRead(SCRIPT.1), script]);
    } else {
        patch.source_size = some_size(dice) - 1;
    }
    let (mut written, mut cursors) = (patch.target_size(), [0; 2]);
    for _ in 0..dice.range(0..=8) {
        let size = some_size(dice);
        let action = match dice.below(4) {
            0 => Action::SourceRead(size),
            1 => Action::TargetRead(dice.bytes(1..=40).into()),
            kind => {
                let (side, last) = match kind {
                    2 => (Side::Source, patch.source_size.saturating_sub(size)),
                    _ => (Side::Target, written.saturating_sub(1)),
                };
                let cursor = cursors[side as usize];
                let from = if dice.one_in(4) { cursor } else { dice.range(0..=last) };
                let is_minus_zero = from == cursor && dice.one_in(2);
                Action::Copy(Copied { side, from, size, is_minus_zero })
            }
        };
        if action.check(patch.source_size, written).is_ok() {
            if let Action::Copy(copied) = action {
                cursors[copied.side as usize] = copied.from + size;
            }
            written += action.size();
            patch.actions.push(action);
        }
    }
    patch
}

/// The bytes of a script, whose entries go into `setting`.
fn script(dice: &mut Dice<'_>, setting: &mut Setting) -> Vec<u8> {
    let (origin, mut own) = (Some(SCRIPT.0), Setting::default());
    let mut draft = Draft::new(dice, origin);
    draft.code(8, &[]);
    let program = draft.finish_file(origin, &mut own);
    setting.options.entries = [vec![SCRIPT.0], own.options.entries].concat();
    program.image().to_vec()
}

fn some_size(dice: &mut Dice<'_>) -> usize {
    if dice.one_in(4) { near(dice, &BPS_EDGES) } else { dice.range(1..=300) }
}

/// A number within 2 of one of `edges`.
fn near(dice: &mut Dice<'_>, edges: &[usize]) -> usize {
    (dice.pick(edges) + dice.below(5)).saturating_sub(2)
}
