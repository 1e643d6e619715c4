//! ROMs that were grown to 6 or 8 MiB, and the checksum of a ROM of any size.

use opproof_base::listing::Source;
use opproof_base::trace::Scenario;
use opproof_base::{Options, Site};

use crate::rom::{changes, edit, select};
use crate::{ROM, codec, decode, hex, image, lines, warnings};

/// Map 1 has an actor that calls `$48:8000` and `$08:9000`, which lie in the new part.
pub(crate) fn grown(mebibytes: usize) -> Vec<u8> {
    let mut rom = image(&[
        (0x83_8002, &hex("0090")),
        (0x83_9000, &hex("0100 FE 00 008088 FF")),
        (0x88_8000, &hex("0000000000 22008048 22009008 6B")),
    ]);
    rom.extend(vec![0; (mebibytes - 4) << 20]);
    rom[0x48_8000..][..5].copy_from_slice(&hex("0207 0180 6B"));
    rom[0x48_9000..][..2].copy_from_slice(&hex("E8 6B"));
    rom
}

#[test]
fn the_banks_below_80_show_the_new_part() {
    for (mebibytes, header) in [(6, 0), (8, 512)] {
        let rom = [vec![7; header], grown(mebibytes)].concat();
        let (listing, survey) = decode(ROM, &rom, &Options::default());
        assert!(listing.contains(&format!("exhirom size={}", mebibytes << 20)));
        assert!(
            listing.contains("block $48:8000 size=5 { / sub_488000: / write_flag"),
            "{listing}"
        );
        assert_eq!((survey.ops.last().unwrap().1, warnings(&survey)), (header + 0x48_9001, vec![]));
    }
}

#[test]
fn a_trace_runs_the_code_of_the_new_part() {
    let (rom, mut scenario) = (grown(8), Scenario::default());
    scenario.set("select", "map:1").set("frames", 1);
    let document = codec(ROM).decode(&rom, &Options::default()).unwrap();
    let trace = document.trace(&scenario, Site::alone()).unwrap();
    let steps: Vec<_> = trace.steps.iter().map(|step| step.at).collect();
    assert_eq!(
        steps,
        [0x88_8005, 0x48_8000, 0x48_8004, 0x88_8009, 0x08_9000, 0x08_9001, 0x88_800D]
    );
}

#[test]
fn a_part_goes_back_to_where_its_addresses_lead() {
    let rom = grown(6);
    let added = [("$001:set", "$002:set"), ("inx", "jml new\n}\nblock $5F:0000 {\nnew:")];
    let edited =
        edit(&rom, "1", &[added[0], ("size=2 {\n    sub_089000", "{\nsub_089000"), added[1]]);
    let expected = [(0x48_8002, 2), (0x48_9000, 0x5C), (0x48_9001, 0), (0x48_9003, 0x5F)];
    assert_eq!(changes(&rom, &edited.unwrap()), [&expected[..], &[(0x5F_0000, 0x6B)]].concat());

    let part = select(&rom, "48:8000").unwrap();
    assert!(lines(&part).starts_with("exhirom size=6291456 / block $48:8000"));
    let refused =
        codec(ROM).insert(&rom[..4 << 20], &Source::read(&part).unwrap(), &Options::default());
    assert!(refused.unwrap_err().message().contains("$48:8000 is outside the ROM"));
    assert!(select(&rom, "60:8000").unwrap_err().message().contains("outside the ROM"));
}

#[test]
fn the_checksum_is_the_sum_of_all_bytes_that_the_console_sees() {
    // Each header adds $1FE, and the last 2 MiB of 6 count twice.
    for (mebibytes, header, sum) in
        [(4, 0, 0x1FF_u16), (4, 512, 0x1FF), (6, 0, 0x5FF), (8, 0, 0x3FF)]
    {
        let mut rom = [vec![7; header], vec![0; mebibytes << 20]].concat();
        rom[header] = 1;
        if mebibytes > 4 {
            rom[5 << 20] = 2;
        }
        let mut expected = rom.clone();
        for field in (header + 0xFFDC..rom.len()).step_by(4 << 20) {
            expected[field..][..4]
                .copy_from_slice([!sum, sum].map(u16::to_le_bytes).as_flattened());
        }
        codec(ROM).fix_checksum(&mut rom).unwrap();
        assert_eq!(changes(&expected, &rom), [], "{mebibytes} MiB");
    }
}
