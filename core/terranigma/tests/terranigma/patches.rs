//! IPS and BPS patches: listing, applying and making them.

use opproof_base::patch::{MadeFor, Patched, make_checked};
use opproof_base::{Dice, Error, ErrorKind, Options};

use crate::{check_error, codec, decode, entered_at, hex, image, try_assemble, warnings};

const IPS: &str = "terranigma-ips";
const BPS: &str = "terranigma-bps";

fn ips(records: &str) -> Vec<u8> {
    [b"PATCH", &hex(records)[..], b"EOF"].concat()
}

/// A BPS patch with the right checksums, around its three sizes and its actions.
fn bps(body: &str, source: &[u8], target: &[u8]) -> Vec<u8> {
    let checksums = [source, target].map(|file| crc32fast::hash(file).to_le_bytes());
    let patch = [b"BPS1", &hex(body)[..], checksums.as_flattened()].concat();
    [&patch[..], &crc32fast::hash(&patch).to_le_bytes()].concat()
}

fn apply(format: &str, patch: &[u8], base: &[u8], made_for: MadeFor) -> Result<Patched, Error> {
    codec(format).patcher().unwrap().apply(patch, base, made_for)
}

#[track_caller]
fn applied(format: &str, patch: &[u8], base: &[u8]) -> Vec<u8> {
    apply(format, patch, base, MadeFor::Unknown).unwrap().bytes
}

/// A patch that was checked by applying it, and that obeys the laws.
#[track_caller]
fn make(format: &str, old: &[u8], new: &[u8]) -> Vec<u8> {
    let patch = make_checked(codec(format).patcher().unwrap(), old, new).unwrap();
    decode(format, &patch, &Options::default());
    patch
}

fn noise(len: usize) -> Vec<u8> {
    (0..).flat_map(|index| Dice::entropy(3, index)).take(len).collect()
}

#[test]
fn records_apply_in_order_and_the_file_grows_with_zeros() {
    let patch = ips("000002 0002 AABB  000001 0000 0002 CC  000006 0001 DD");
    assert_eq!(applied(IPS, &patch, &[1, 2, 3, 4]), hex("01 CC CC BB 00 00 DD"));
}

#[test]
fn a_size_after_the_end_cuts_the_file_and_never_grows_it() {
    let cut_to = |size| applied(IPS, &[ips("000000 0001 09"), hex(size)].concat(), &[1, 2, 3]);
    assert_eq!(["000002", "000000", "000009"].map(cut_to), [&[9, 2][..], &[], &[9, 2, 3]]);
}

#[test]
fn the_user_says_whether_offsets_count_a_copier_header() {
    let (patch, plain) = (ips("000300 0001 AA"), vec![0; 4 << 20]);
    let headered = [vec![7; 512], plain.clone()].concat();
    for (base, made_for, offset, warned) in [
        (&plain, MadeFor::Unknown, 0x300, 0),
        (&plain, MadeFor::Unheadered, 0x300, 0),
        (&plain, MadeFor::Headered, 0x100, 0),
        (&headered, MadeFor::Unknown, 0x300, 1),
        (&headered, MadeFor::Unheadered, 0x500, 0),
        (&headered, MadeFor::Headered, 0x300, 0),
    ] {
        let (patched, mut expected) = (apply(IPS, &patch, base, made_for).unwrap(), base.clone());
        expected[offset] = 0xAA;
        assert!(patched.bytes == expected && patched.warnings.len() == warned, "{made_for:?}");
    }
}

#[test]
fn every_action_builds_what_it_should() {
    // Keep 2; copy 2 from +4; write `XY`; copy 5 from the result's 4; copy 2 from -4, and from -0.
    let (source, target) = (b"abcdef", b"abefXYXYXYXcdef");
    let patch = bps("86 8F 80  84  86 88  85 5859  93 88  86 89  86 81", source, target);
    assert_eq!(applied(BPS, &patch, source), target);
    let listing = decode(BPS, &patch, &Options::default()).0;
    assert!(listing.contains("source_copy size=2 from=0x000004 minus_zero=yes"), "{listing}");
}

#[test]
fn a_further_byte_of_a_number_counts_one_more() {
    let listing = decode(BPS, &bps("007F7E80 80 80", b"", b""), &Options::default()).0;
    assert!(listing.starts_with("source size=4194304 "), "{listing}");
}

#[test]
fn a_patch_for_another_base_is_refused_and_names_its_release() {
    let listing = "source size=4194304 crc32=0x974523FF / source_read size=1 / target crc32=0";
    let patch = try_assemble(BPS, listing, &Options::default()).unwrap();
    let error = apply(BPS, &patch, &image(&[]), MadeFor::Unknown).unwrap_err();
    assert!(error.kind() == ErrorKind::Mismatch && error.message().contains("`europe`"), "{error}");

    let refusal = |patch, base| apply(BPS, patch, base, MadeFor::Unknown).unwrap_err().to_string();
    let (good, lying) = (make(BPS, b"old", b"new"), bps("81 81 80 80", b"a", b"b"));
    assert!(refusal(&good, b"new").ends_with("it has this patch already"));
    assert!(refusal(&lying, b"a").contains("but the patch promises"));
}

#[test]
fn the_checksum_of_the_source_tells_whether_a_copier_header_counts() {
    let (old, new) = (image(&[]), image(&[(0x88_8000, &[0x6B])]));
    let with = |header: u8, rom: &[u8]| [&[header; 512], rom].concat();
    assert!(applied(BPS, &make(BPS, &old, &new), &with(7, &old)) == with(7, &new));
    assert!(applied(BPS, &make(BPS, &with(0, &old), &with(0, &new)), &old) == new);
}

#[test]
fn a_small_patch_cannot_ask_for_gigabytes() {
    let listing = "source size=0 crc32=0 / block { / bytes 00 / } / \
                   target_copy from=0 size=4000000000 / target crc32=0";
    let patch = try_assemble(BPS, listing, &Options::default()).unwrap();
    assert_eq!(apply(BPS, &patch, b"", MadeFor::Unknown).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn a_patch_between_any_two_files_gives_the_new_one() {
    for seed in 0..300 {
        let entropy = Dice::entropy(seed, 0);
        let mut dice = Dice::new(&entropy);
        let piece = |dice: &mut Dice<'_>| match dice.one_in(2) {
            true => vec![dice.range(0..=1); dice.range(0..=40)],
            false => dice.bytes(0..=60),
        };
        let mut pieces = dice.list(0..=6, piece);
        let old = pieces.concat();
        for _ in 0..dice.range(0..=3) {
            let at = dice.below(pieces.len() + 1);
            pieces.splice(at..pieces.len().min(at + dice.below(2)), [piece(&mut dice)]);
        }
        for format in [IPS, BPS] {
            assert_eq!(
                applied(format, &make(format, &old, &pieces.concat()), &old),
                pieces.concat()
            );
        }
    }
}

#[test]
fn no_record_is_made_to_start_where_its_offset_spells_eof() {
    const EOF: usize = 0x45_4F46;
    let old = vec![0; 6 << 20];
    let changes = [(EOF, vec![1]), (EOF, vec![1; 99]), (EOF - 0xFFFF, vec![1; 0x1_0020])];
    for (start, bytes) in changes {
        let mut new = old.clone();
        new[start..][..bytes.len()].copy_from_slice(&bytes);
        assert!(make(IPS, &old, &new).len() < 40);
    }
}

#[test]
fn ips_is_refused_for_a_change_beyond_its_reach() {
    let (patcher, old) = (codec(IPS).patcher().unwrap(), vec![0; 17 << 20]);
    for (offset, is_made) in [(0xFF_FFFF, true), (0x100_0000, false)] {
        let mut new = old.clone();
        new[offset] = 1;
        assert_eq!(make_checked(patcher, &old, &new).is_ok(), is_made);
    }
    assert!(patcher.make(&old, &old[..16 << 20]).unwrap_err().message().contains("BPS"));
}

#[test]
fn a_bps_patch_does_not_hold_bytes_that_only_moved() {
    let old = noise(20_000);
    let new = [&old[..100], b"inserted", &old[100..9000], &old[9005..], &[0; 5000]].concat();
    assert!(make(BPS, &old, &new).len() < 60);
}

#[test]
fn code_is_decoded_from_an_entry_and_through_other_records() {
    let patch = ips("3E0100 0004 EA6B4142  008043 0005 220001FE6B");
    let (plain, survey) = decode(IPS, &patch, &Options::default());
    assert!(plain.starts_with("block $FE:0100 offset=0x3E0100 { / bytes EA6B4142 / }"), "{plain}");
    assert_eq!(survey.opaque_bytes, 9);
    let expected = "block $FE:0100 offset=0x3E0100 { / sub_FE0100: / nop / rtl / bytes 4142 / } / \
                    block $80:8043 offset=0x008043 { / entry_808043: / jsl sub_FE0100 / rtl / }";
    for entry in [0x80_8043, 0xC0_8043, 0x00_8043] {
        assert_eq!(decode(IPS, &patch, &entered_at(&[entry])).0, expected);
    }
    let survey = decode(IPS, &patch, &entered_at(&[0x80_8048])).1;
    assert!(warnings(&survey)[0].1.starts_with("the entry $80:8048 lies in no block"));
}

#[test]
fn a_patch_can_be_written_as_a_listing() {
    let listing = "block $80:8043 { / jsl new / } / run offset=0x10 count=3 byte=0xEA / \
                   block $FE:0100 { / new: rtl / } / truncate size=5";
    let expected =
        [ips("008043 0004 220001FE  000010 0000 0003 EA  3E0100 0001 6B"), hex("000005")];
    assert_eq!(try_assemble(IPS, listing, &Options::default()), Ok(expected.concat()));
}

#[test]
fn a_listing_is_refused_where_no_patch_could_hold_it() {
    use ErrorKind::{Mismatch, Range, Syntax};
    let source = "source size=4 crc32=0 / ";
    for (format, listing, kind, place, cause) in [
        (IPS, "block offset=0x454F46 { / nop / }", Range, (1, 1), "spells `EOF`"),
        (IPS, "block offset=0x1000000 { / bytes 00 / }", Range, (1, 1), "16 MiB"),
        (IPS, "block $80:8000 { / }", Range, (1, 1), "at least one byte"),
        (IPS, "block $C0:0000 { / bytes 00 times=65536 / }", Range, (1, 1), "1 to 65535"),
        (IPS, "block $80:8000 offset=1 { / nop / }", Range, (1, 7), "at offset 0x008000"),
        (IPS, "run $7E:0000 count=1 byte=0", Range, (1, 5), "outside the ROM"),
        (IPS, "org $808000", Syntax, (1, 1), "assemble the source with asar"),
        (BPS, &format!("{source}source_read size=5"), Range, (2, 1), "a source of 4"),
        (
            BPS,
            &format!("{source}block offset=1 {{ / nop / }}"),
            Mismatch,
            (2, 1),
            "end at 0x000000",
        ),
        (BPS, "source_read size=1", Syntax, (1, 1), "needs a `source` line"),
    ] {
        let error = try_assemble(format, listing, &Options::default()).unwrap_err();
        check_error(&error, kind, place, cause);
    }
}

#[test]
fn the_real_patches_round_trip_and_agree_with_each_other() {
    let Some(folder) = opproof_testing::real("terranigma-engine") else { return };
    let read = |name: &str| std::fs::read(folder.join(name)).unwrap();
    let (from_script, from_flips) =
        (read("intro_skip_9abd5a4.ips"), read("intro_skip_on_zeros.bps"));
    for (format, patch) in [(IPS, &from_script), (BPS, &from_flips)] {
        let listing = decode(format, patch, &entered_at(&[0x90_886F])).0;
        let parts = ["block $90:886F", "jml branch_FE0000", "block $FE:0000", "warp map="];
        assert!(parts.iter().all(|part| listing.contains(part)), "{listing}");
    }
    let zeros = vec![0; 4 << 20];
    assert!(applied(IPS, &from_script, &zeros) == applied(BPS, &from_flips, &zeros));
    decode(IPS, &read("intro_skip_0cc3aab.ips"), &Options::default());
}
