//! The changes that the mutator can make to a file.

use std::collections::BTreeSet;

use opproof_core::listing::{Atom, Lister, Parser};
use opproof_core::mutate::{boundary_size, mutate, set_number, stretch};
use opproof_core::{Codec, Dice, Error, ErrorKind, Format, Info, Options, Result, Setting};

/// A file is the text of its values, so a mutant shows what was done. One with a NUL is refused.
struct Words;

impl Format for Words {
    type Value<'a> = Vec<String>;

    fn info() -> Info {
        Info::new("words", "", "txt")
    }

    fn decode(bytes: &[u8], _: &Options) -> Result<Vec<String>> {
        let text = str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
        let text = text.ok_or_else(|| Error::new(ErrorKind::Encoding, 0, ""))?;
        Ok(text.split_terminator(' ').map(Into::into).collect())
    }

    fn encode(words: &Vec<String>, out: &mut Vec<u8>) {
        words.iter().for_each(|word| out.extend(word.bytes().chain(*b" ")));
    }

    fn show(words: &Vec<String>, out: &mut Lister<'_>) {
        for word in words {
            let text = word.strip_prefix('\'').map(|text| Atom::Text(text.as_bytes()));
            out.line("word").named("is", text.unwrap_or(Atom::Word(word))).span(0..word.len());
            out.size(word.len() + 1);
        }
    }

    fn parse<'a>(listing: &mut Parser<'_>, _: &Options) -> Result<Self::Value<'a>> {
        let mut words = Vec::new();
        listing.lines(|_, line| line.required("is").map(|is| words.push(is.word().into())))?;
        Ok(words)
    }

    fn generate<'a>(_: &mut Dice<'_>, _: &mut Setting) -> Self::Value<'a> {
        vec!["new".into()]
    }

    fn dictionary() -> Vec<Vec<u8>> {
        vec![b"WW".into()]
    }
}

#[track_caller]
fn assert_reaches(file: &[u8], wanted: &[&[u8]]) -> BTreeSet<Vec<u8>> {
    let (codec, entropy) = (Codec::of::<Words>(), (0..10).flat_map(|i| Dice::entropy(2, i)));
    let entropy: Vec<_> = entropy.collect();
    let mutant = |dice| mutate(&codec, file, &Options::default(), &mut Dice::new(dice));
    let all: BTreeSet<_> = entropy.windows(40).step_by(7).map(mutant).collect();
    for wanted in wanted {
        assert!(all.contains(*wanted), "{}", wanted.escape_ascii());
    }
    all
}

#[test]
fn lines_are_deleted_repeated_swapped_and_taken_from_generated_files() {
    let wanted: [&[u8]; 5] = [b"b ", b"a b b b b ", b"b a ", b"a new b ", b"new b "];
    assert_reaches(b"a b ", &wanted);
    assert_reaches(b"", &[b"new "]);
}

#[test]
fn a_value_becomes_a_neighbour_or_a_boundary_in_its_own_spelling() {
    assert_reaches(b"50 ", &[b"49 ", b"51 ", b"-1 ", b"-128 ", b"65536 ", b"-2147483648 "]);
    assert_reaches(b"0x0019 ", &[b"0x001A ", b"0x0018 ", b"0x7FFF ", b"0xFF80 "]);
    assert_reaches(b"#$5A ", &[b"#$5B ", b"#$FF ", b"#$80 "]);
    assert_reaches(b"5A5A5A ", &[b"5A5A5B ", b"010000 "]);
    assert_reaches(b"name ", &[b"4294967295 "]);
    assert_reaches(b"'text ", &[b" ", br"a\x00b "]);
}

#[test]
fn the_bytes_of_a_file_that_does_not_decode_are_changed_blindly() {
    let wanted: [&[u8]; 8] =
        [b"\0Abc", b"\0abb", b"\xFF\xFF\xFF\x7F", b"\0c", b"\0ababc", b"\0a", b"\0aWWbc", b"\0WWc"];
    let all = assert_reaches(b"\0abc", &wanted);
    assert!(all.iter().any(|mutant| mutant.len() == 12 && mutant.starts_with(b"\0abc")));
}

#[test]
fn the_bytes_of_a_field_or_of_a_whole_line_are_changed_as_one_number() {
    assert_reaches(b"a bc ", &[b"a \xFF\x7F ", b"a \0\0\x01"]);
}

/// What `change` makes of a file with each of many dice.
fn results(change: impl Fn(&Codec, &mut Dice<'_>) -> Option<Vec<u8>>) -> BTreeSet<String> {
    let result = |index| change(&Codec::of::<Words>(), &mut Dice::new(&Dice::entropy(3, index)));
    (0..300).filter_map(result).flat_map(String::from_utf8).collect()
}

#[test]
fn strings_lists_and_blocks_are_stretched_to_the_size() {
    let stretched = |file: &[u8], room| {
        results(|codec, dice| stretch(codec, file, &Options::default(), 4, room, dice))
    };
    let all = stretched(b"7 x ", 100);
    for wanted in ["7 xaaa ", "0007 x ", "7,7,7,7 x ", "7 x x x ", "7 8 9 x "] {
        assert!(all.contains(wanted), "{wanted} is not in {all:?}");
    }
    assert!(stretched(b"'ab ", 100).contains("abaa "));
    assert_eq!(stretched(b"7 x ", 3), BTreeSet::new());
}

#[test]
fn a_number_is_set_in_each_place_and_spelling() {
    let file = b"1,2 x $0A ";
    let all = results(|codec, dice| set_number(codec, file, &Options::default(), 200, dice));
    assert_eq!(Vec::from_iter(all), ["1,2 x $C8 ", "1,200 x $0A ", "200,2 x $0A "]);
}

#[test]
fn sizes_and_numbers_reach_both_sides_of_each_boundary() {
    let entropy: Vec<_> = (0..4).flat_map(|index| Dice::entropy(4, index)).collect();
    let dice = &mut Dice::seeking_boundaries(&entropy);
    let sizes: BTreeSet<_> = (0..2000).map(|_| boundary_size(dice)).collect();
    assert!([255, 256, 0x7FFF, 0x8000, 0xFFFF, 0x1_0000].iter().all(|size| sizes.contains(size)));
    let numbers: BTreeSet<_> = (0..600).map(|_| dice.u32()).collect();
    assert!([0xFF, 0x100, 0x8000, u32::MAX].iter().all(|number| numbers.contains(number)));
    assert!((0..100).any(|_| dice.range(1..=1_000_000) == 1_000_000));
}

#[test]
fn a_short_line_that_stands_for_many_bytes_is_not_copied_beyond_the_room() {
    let (registry, options) = (opproof_core::registry(), Options::default());
    let codec = registry.find("zanzarah-pak").unwrap();
    let file = codec.parse("entry a {\nbytes AB times=60000\n}", &options).unwrap().encode();
    let stretched = (0..50).filter_map(|index| {
        let entropy = Dice::entropy(0, index);
        stretch(codec, &file, &options, 200, 20_000, &mut Dice::new(&entropy))
    });
    let largest = stretched.map(|bytes| bytes.len()).max().unwrap();
    assert!(largest <= file.len() + 8 * 20_000, "{largest}");
}
