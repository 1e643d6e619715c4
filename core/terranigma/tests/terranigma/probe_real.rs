//! `probe`, on the bytes of the game's own engine that have been published.

use opproof_base::probe::Agreement;
use opproof_base::{Evidence, Options};

use crate::probe::probe_image;
use crate::{SCRIPT, codec, hex, image};

/// The game's table of handlers.
const TABLE: u32 = 0x80_83B2;

/// Where the handler of `pad_lock` starts, in the bytes that it shares with `pad_unlock`.
const PAD_LOCK: u16 = 0x8FF5;

/// A ROM that holds the rows of `engine_jp.tsv`, and a table with the handlers among them.
fn real_engine() -> Option<Vec<u8>> {
    let path = opproof_testing::real("terranigma-engine/engine_jp.tsv")?;
    let mut pieces = vec![(TABLE + 2 * 0x2A, PAD_LOCK.to_le_bytes().to_vec())];
    for line in std::fs::read_to_string(path).unwrap().lines().skip(1) {
        let cells: Vec<_> = line.split('\t').collect();
        let address = u32::from_str_radix(&cells[1].replace(':', ""), 16).unwrap();
        pieces.push((address, hex(cells[4])));
        if let Ok(code) = u32::from_str_radix(cells[0].split('_').next().unwrap(), 16) {
            pieces.push((TABLE + 2 * code, address.to_le_bytes()[..2].to_vec()));
        }
    }
    Some(image(&Vec::from_iter(pieces.iter().map(|(address, bytes)| (*address, &bytes[..])))))
}

#[test]
fn exactly_the_rows_that_rest_on_the_real_handler_agree_with_it() {
    let Some(rom) = real_engine() else { return };
    let (probe, script) = (probe_image(&rom, &Options::default()), codec(SCRIPT));
    for (found, row) in probe.rows.iter().zip(script.info().tables[0].rows()) {
        let is_claimed = row.evidence == Some(Evidence::RealHandler);
        let expected = if is_claimed { Agreement::Agrees } else { Agreement::Undecided };
        assert_eq!(found.verdict, expected, "{found:?}");
    }
    let lengths = [0x05, 0x07, 0x14, 0x21, 0x29, 0x2A, 0x48, 0xBC].map(|op| probe.rows[op].length);
    assert_eq!(lengths, [2, 2, 8, 2, 2, 2, 2, 0].map(Some));
    assert_eq!(probe.rows[0x05].exits, ["carry on", "retry"]);
}

#[test]
fn the_real_pad_lock_and_warp_differ_without_their_stores() {
    let Some(mut rom) = real_engine() else { return };
    // `trb $0454` and `sta $0484` become `nop`.
    for store in [hex("1C5404"), hex("8D8404")] {
        let offset = rom.windows(3).position(|bytes| bytes == store).unwrap();
        rom[offset..][..3].fill(0xEA);
    }
    let probe = probe_image(&rom, &Options::default());
    let differing = probe.rows.iter().filter(|row| row.verdict == Agreement::Differs);
    assert_eq!(Vec::from_iter(differing.map(|row| &*row.name)), ["warp", "pad_lock"]);
}
