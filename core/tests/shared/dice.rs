//! The choices of generators, and the files that a seed stands for.

use opproof_core::{Dice, registry};

#[test]
fn each_draw_takes_the_next_bytes() {
    let mut dice = Dice::new(&[1, 2, 3, 4, 5, 6, 7, 13, 2, 3, 4, 2, 8, 9]);
    assert_eq!((dice.u8(), dice.u16(), dice.u32()), (1, 0x0302, 0x0706_0504));
    assert_eq!((dice.below(10), dice.one_in(3), dice.one_in(3)), (3, true, false));
    assert_eq!((*dice.pick(b"abc"), dice.bytes(0..=3)), (b'b', vec![8, 9]));
}

#[test]
fn dice_that_have_run_out_give_the_lowest_answers() {
    let mut dice = Dice::new(&[]);
    assert_eq!((dice.range(3..=9), dice.below(0), dice.one_in(2)), (3, 0, false));
    assert_eq!(dice.bytes(1..=5), [0]);
}

/// A failing generated case is reported by its seed, and a `.dice` regression holds choices. Both
/// lose their meaning when a generator changes, so one who changes it must say so in `seeds.txt`.
#[test]
fn a_seed_stands_for_the_same_files_as_before() {
    let checksums = registry()
        .codecs()
        .iter()
        .map(|codec| {
            let (mut sum, mut room) = (crc32fast::Hasher::new(), 24 << 20);
            for index in 0..200 {
                let file = codec.generate(&mut Dice::new(&Dice::entropy(3, index)));
                let (options, scenario) = (&file.setting.options, &file.setting.scenario);
                let setting =
                    (options.origin, &options.entries, options.table, scenario.to_string());
                sum.update(&file.bytes);
                sum.update(format!("{setting:?}").as_bytes());
                let Some(left) = usize::checked_sub(room, file.bytes.len()) else { break };
                room = left;
            }
            format!("{} {:08x}\n", codec.name(), sum.finalize())
        })
        .collect::<String>();
    assert_eq!(checksums, include_str!("seeds.txt").replace('\r', ""), "now:\n{checksums}");
}
