//! Two ROMs as `diff` sees them: only what has changed, with hooked code as code.

use opproof_base::{Dice, Options, Site};

use crate::{ROM, codec, hex, image, lines};

/// The lines of each version after its release and checksum.
fn compared(old: &[u8], new: &[u8]) -> [String; 2] {
    codec(ROM).decode_changes([old, new], &Options::default()).unwrap().map(|version| {
        let lines = lines(&version.listing(Site::alone()));
        let after_checksum = lines.rsplit_once("complement=").unwrap().1;
        after_checksum.split_once(" / ").map_or("", |(_, rest)| rest).to_owned()
    })
}

fn rom(pieces: &[(u32, &str)]) -> Vec<u8> {
    let pieces: Vec<_> = pieces.iter().map(|&(address, bytes)| (address, hex(bytes))).collect();
    image(&pieces.iter().map(|(address, bytes)| (*address, &bytes[..])).collect::<Vec<_>>())
}

#[test]
fn a_hook_its_new_code_and_what_it_replaced_are_code() {
    let old = rom(&[(0x80_8040, "EAEAEA AD3412 E8 C8 60")]);
    let new = rom(&[(0x80_8040, "EAEAEA 220001FE C8 60"), (0xFE_0100, "A90000 8D0006 6B 4142")]);
    let expected = [
        "block $80:8043 size=4 { / lda $1234 / inx / }",
        "block $80:8043 size=4 { / jsl sub_FE0100 / } / block $FE:0100 size=7 { / sub_FE0100: / \
         lda #$0000 / sta $0600 / rtl / } / data $FE:0107 { / bytes 4142 / }",
    ];
    assert_eq!(compared(&old, &new), expected);
    assert_eq!(compared(&new, &old), [expected[1], expected[0]]);
    assert_eq!(codec(ROM).hooks(&old, &new, &Options::default()), [0x80_8043]);
}

#[test]
fn each_of_the_four_jumps_is_a_hook_also_after_other_code() {
    for jump in ["200090", "4C0090", "22009088", "5C009088", "EA E220 22009088"] {
        let new = rom(&[(0x88_8000, jump), (0x88_9000, "E8 6B")]);
        let [old, new] = compared(&rom(&[]), &new);
        assert!(
            old.is_empty() && new.ends_with("inx / rtl / }") && !new.contains("bytes"),
            "{new}"
        );
    }
}

#[test]
fn a_jump_of_which_only_the_operand_changed_is_a_hook() {
    let old = rom(&[(0x88_8000, "22009088")]);
    let [_, new] = compared(&old, &rom(&[(0x88_8000, "220090FE"), (0xFE_9000, "E8 6B")]));
    assert!(new.starts_with("block $88:8000 size=4 { / jsl sub_FE9000 / }"), "{new}");
}

#[test]
fn new_code_is_read_with_the_widths_under_which_it_ends() {
    let new = rom(&[(0x88_8000, "22009088"), (0x88_9000, "E8 A901 6B")]);
    assert!(compared(&rom(&[]), &new)[1].ends_with("inx / lda #$01 / rtl / }"));
}

#[test]
fn changed_text_stays_data_at_its_address() {
    // The space and the two letters after it read as `jsr $6948`, which has changed as well.
    let old = rom(&[(0xC8_1000, "5555555555"), (0xC8_6947, "55555555")]);
    let new = rom(&[(0xC8_1000, "2048694849"), (0xC8_6947, "4148686B")]);
    let expected = "data $C8:1000 { / bytes 2048694849 / } / data $C8:6947 { / bytes 4148686B / }";
    assert_eq!(compared(&old, &new)[1], expected);
}

#[test]
fn only_the_blocks_that_changed_are_listed() {
    let (old, mut new) = (crate::rom::village(), crate::rom::village());
    new[0x8_8100] = 0xCA;
    let block = |first| {
        format!(
            "block $88:8100 size=3 {{ / sub_888100: / {first} / branch_888100_1: / iny / rts / }}"
        )
    };
    assert_eq!(compared(&old, &new), [block("inx"), block("dex")]);
    assert_eq!(codec(ROM).hooks(&old, &new, &Options::default()), [0_u32; 0]);
}

#[test]
fn every_changed_byte_is_listed_in_one_of_the_versions() {
    for seed in 0..12 {
        let entropy = Dice::entropy(seed, 0);
        let (old, mut dice) = (crate::rom::village(), Dice::new(&entropy));
        let (mut new, mut changed) = (old.clone(), Vec::new());
        let places = [0x3_8002, 0x3_9000, 0x8_8005, 0x8_8100, 0x8_FFF0, 0x9_0000, 0x3F_FFD0];
        for _ in 0..12 {
            let [at, to] = [(); 2].map(|()| dice.pick(&places) + dice.below(3) * 8);
            let jump = [*dice.pick(&[0x20, 0x22, 0x4C, 0x5C]), to as u8, (to >> 8) as u8];
            let bytes = [dice.bytes(0..=3), jump.into(), vec![0xC0 | (to >> 16) as u8]].concat();
            new[at..][..bytes.len()].copy_from_slice(&bytes);
            changed.extend(at..at + bytes.len());
        }
        let versions = codec(ROM).decode_changes([&old, &new], &Options::default()).unwrap();
        let trees = versions.map(|version| version.tree(Site::alone()));
        for offset in changed.into_iter().filter(|&offset| old[offset] != new[offset]) {
            assert!(trees.iter().any(|tree| tree.locate(offset).is_some()), "{seed}: {offset:X}");
        }
    }
}

#[test]
fn the_blank_space_of_a_grown_rom_is_no_change() {
    let new = crate::exhirom::grown(8);
    let [old, new] = compared(&new[..4 << 20], &new);
    assert!(old.is_empty() && new.starts_with("block $48:8000") && !new.contains("bytes"), "{new}");
}
