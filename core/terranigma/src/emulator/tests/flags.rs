//! Flags, chains, counters, the map's number and the random generator.

use super::*;

/// Flag `$026` is mask `$40` of the byte at `$06C4`. These are bytes, so that bit 15 is plain.
const BIT_15_CLEAR: &str = "2600";
const BIT_15_SET: &str = "2680";
const FLAG_CLEAR: &str = "frames = 3";
const FLAG_SET: &str = "frames = 3\nflags = [0x26]";

/// What `outcome` gives with bit 15 clear and then set, each with the flag clear and then set.
fn by_bit_15_and_flag<T>(outcome: impl Fn(&str, &str) -> T) -> [[T; 2]; 2] {
    [BIT_15_CLEAR, BIT_15_SET].map(|word| [FLAG_CLEAR, FLAG_SET].map(|flag| outcome(word, flag)))
}

/// Whether the script is still there after a command in bytes.
fn survives(bytes: &str, scenario: &str) -> bool {
    !frames(&format!("bytes {bytes} / nop / {END}"), scenario).is_empty()
}

/// Whether a command in bytes jumps, given a target after it.
fn bytes_jump(bytes: &str, scenario: &str) -> bool {
    let target = (bytes.len() / 2 + 3) as u8;
    !frames(&format!("bytes {bytes}{target:02X}80 / rtl / nop / {END}"), scenario).is_empty()
}

#[test]
fn bit_15_of_07_is_the_new_state() {
    let written = |word: &str, flag: &str| words(&format!("bytes 0207{word}"), flag, &["$06C4"])[0];
    assert_eq!(by_bit_15_and_flag(written), [[0, 0], [0x40, 0x40]]);
}

#[test]
fn bit_15_of_08_is_the_state_in_which_it_jumps() {
    let jumped = by_bit_15_and_flag(|word, flag| bytes_jump(&format!("0208{word}"), flag));
    assert_eq!(jumped, [[true, false], [false, true]]);
}

#[test]
fn bit_15_of_48_is_the_state_in_which_it_deletes() {
    let deleted = by_bit_15_and_flag(|word, flag| !survives(&format!("0248{word}"), flag));
    assert_eq!(deleted, [[true, false], [false, true]]);
}

#[test]
fn bit_15_of_05_waits_for_a_clear_flag() {
    let went_on = by_bit_15_and_flag(|word, flag| survives(&format!("0205{word}"), flag));
    assert_eq!(went_on, [[false, true], [true, false]]);
}

#[test]
fn bit_15_of_09_and_47_acts_on_a_clear_flag() {
    let jumped = by_bit_15_and_flag(|word, flag| bytes_jump(&format!("0209{word}"), flag));
    assert_eq!(jumped, [[false, true], [true, false]]);
    let deleted = by_bit_15_and_flag(|word, flag| !survives(&format!("0247{word}"), flag));
    assert_eq!(deleted, [[false, true], [true, false]]);
}

#[test]
fn bit_15_of_a_spawn_record_jumps_on_a_clear_flag() {
    let jumped = by_bit_15_and_flag(|word, flag| {
        let list = format!(
            "list header=0 / bytes FA{word}0880 / end_list / spawn_fe parameter=0 actor=actor / \
             end_list / actor: / actor_header pose=0 flags_04=0 flags_06=0 / nop / {END}"
        );
        !nops(&trace_as("terranigma-spawns", &list, flag)).is_empty()
    });
    assert_eq!(jumped, [[false, true], [true, false]]);
}

/// Whether a chain holds when those of `flags` are set that the bits of `set` pick.
fn holds(chain: &[u16], flags: &[u16], set: usize) -> bool {
    let bytes: String = chain.iter().map(|word| format!("{:04X}", word.swap_bytes())).collect();
    let picked = flags.iter().enumerate().filter(|(index, _)| set >> index & 1 != 0);
    let scenario =
        format!("frames = 1\nflags = {:?}", Vec::from_iter(picked.map(|(_, flag)| flag)));
    let jumped = bytes_jump(&format!("0209{bytes}"), &scenario);
    assert_eq!(survives(&format!("0247{bytes}"), &scenario), !jumped);
    jumped
}

#[test]
fn the_first_published_chain_is_all_five_set() {
    let chain = [0x2101, 0x2103, 0x2105, 0x2107, 0x0589];
    let flags = [0x101, 0x103, 0x105, 0x107, 0x589];
    assert_eq!(Vec::from_iter((0..32).filter(|&set| holds(&chain, &flags, set))), [31]);
}

#[test]
fn the_second_published_chain_is_not_xor() {
    let results = [0, 1, 2, 3].map(|set| holds(&[0x1023, 0x8109], &[0x023, 0x109], set));
    assert_eq!(results, [true, false, false, true]);
}

#[test]
fn a_false_and_or_an_xor_of_two_false_ends_a_chain() {
    let true_for =
        |chain: [u16; 3]| Vec::from_iter((0..8).filter(|&set| holds(&chain, &[1, 2, 3], set)));
    assert_eq!(true_for([0x2001, 0x4002, 3]), [0b011, 0b111]);
    assert_eq!(true_for([0x1001, 0x4002, 3]), [0b001, 0b010, 0b101, 0b110, 0b111]);
    assert_eq!(true_for([0x4001, 0x2002, 3]), [0b101, 0b110, 0b111]);
    // OR is tested before AND, and AND before XOR.
    assert_eq!(true_for([0x7001, 0x3002, 3]), [0b101, 0b110, 0b111]);
}

#[test]
fn the_listing_spells_the_sense_that_a_command_acts_on() {
    assert!(jumps("if_flag flag=$026:set", FLAG_SET) && jumps("if_flags flags=$026:set", FLAG_SET));
    assert_eq!(frames("delete_if_flag flag=$026:set / nop / rtl", FLAG_SET), NEVER);
    assert_eq!(frames("delete_if_flags flags=$026:clear / nop / rtl", FLAG_SET), [1, 2, 3]);
}

#[test]
fn a_wait_retries_itself_until_another_entity_sets_the_flag() {
    let script = format!(
        "spawn_after script=other / nop / wait_flag flag=$005:set / nop / {END} / \
         other: / sleep frames=2 / write_flag flag=$005:set / {END}"
    );
    assert_eq!(frames(&script, ""), [1, 5]);
}

#[test]
fn plain_loads_and_stores_see_the_flags() {
    assert_eq!(words("nop", "flags = [0, 9, 0xFFF]", &["$06C0", "$7E:08BE"]), [0x0201, 0x8000]);
    assert!(jumps("lda #$0100 / sta $7E:06C0 / if_flag flag=$008:set", ""));
    assert!(jumps("stz $06C0 / if_flag flag=$008:clear", "flags = [8]"));
    let cleared = "write at=$7E06C0 value=$0000; flag number=$008 set=no";
    assert_eq!(effects("stz $06C0", "flags = [8]"), cleared);
}

#[test]
fn bit_15_inverts_a_test_of_the_map() {
    for (operand, map, holds) in
        [(0x000B, 11, true), (0x000B, 12, false), (0x800B, 11, false), (0x800B, 0, true)]
    {
        let scenario = format!("frames = 1\nmap = {map}");
        assert_eq!(jumps(&format!("if_map map={operand}"), &scenario), holds);
        assert_eq!(
            frames(&format!("delete_if_map map={operand} / nop / rtl"), &scenario).is_empty(),
            holds
        );
    }
}

#[test]
fn a_counter_is_compared_without_sign() {
    let below_equal_above = |mode: u8| {
        let command = format!("if_counter counter={} value=$0010", mode | 2);
        [0x0F, 0x10, 0x9000].map(|count| jumps(&command, &format!("counters.2 = {count}")))
    };
    assert_eq!(below_equal_above(0x00), [false, true, false]);
    assert_eq!(below_equal_above(0x40), [true, false, false]);
    assert_eq!(below_equal_above(0x80), [false, false, true]);
    assert_eq!(below_equal_above(0xC0), [true, false, true]);
}

#[test]
fn a_counter_is_stored_or_counted_in_decimal() {
    let after = |mode: u8, count: u16| {
        let command = format!("set_counter counter={} value=$0025", mode | 4);
        words(&command, &format!("counters.4 = {count}"), &["$0644"])[0]
    };
    assert_eq!(after(0x00, 0x1111), 0x0025);
    assert_eq!(
        [after(0x80, 0x0178), after(0xC0, 0x0178), after(0x80, 0x9980)],
        [0x0203, 0x0203, 0x9999]
    );
    assert_eq!([after(0x40, 0x0100), after(0x40, 0x0024)], [0x0075, 0]);
}

#[test]
fn after_subtracting_the_engine_runs_the_value_as_code() {
    let value_of_two_nops = "set_counter counter=$40 value=$EAEA / rtl";
    assert_eq!(frames(value_of_two_nops, "frames = 1"), [1, 1]);
}

#[test]
fn the_random_generator_adds_downwards_and_then_counts() {
    // r0 to r2 start as 01 F0 20. Then r1 = F0 + 20, which carries, and r0 = 01 + 10 + 1.
    assert_eq!(
        words("random", "seed = 0x20F001", &["$0408", "$040A", "$0416"]),
        [0x1012, 0x0020, 0x0100]
    );
    // The first step leaves 1 in r15, and the second hands it down to every byte.
    assert_eq!(words("random / random", "", &["$0408", "$0416"]), [0x0101, 0x0201]);
    // FF is handed down to every byte, and counting then carries through all of them.
    assert_eq!(
        words("random", "ram = [{ at = 0x417, bytes = [0xFF] }]", &["$0408", "$0416"]),
        [0, 0]
    );
}
