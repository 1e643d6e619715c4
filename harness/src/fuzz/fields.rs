//! The numbers in a file, found through the fields of its tree.

use std::collections::BTreeSet;
use std::ops::Range;

use opproof_base::Dice;
use opproof_base::tree::{Field, Mark, Tree};

use super::sweep::Replacement;

/// The high byte and the other bytes of the highest and lowest numbers, with and without a sign.
const EXTREMES: [(u8, u8); 4] = [(0xFF, 0xFF), (0x7F, 0xFF), (0x80, 0), (0, 0)];
/// A longer field is not taken for a number.
const NUMBER_BYTES: usize = 4;

/// A binary file in which some numbers are at an extreme.
///
/// A listing is refused whole if one of its values is out of range, while bytes always fit.
pub(super) fn with_extremes(bytes: &[u8], tree: &Tree, dice: &mut Dice<'_>) -> Vec<u8> {
    let (mut bytes, rarity) = (bytes.to_vec(), *dice.pick(&[2, 4, 16]));
    let (high, other) = *dice.pick(&EXTREMES);
    for span in number_spans(tree, bytes.len()).filter(|_| dice.one_in(rarity)) {
        bytes[span.clone()].copy_from_slice(&extreme(high, other, span.len()));
    }
    bytes
}

/// For each number of a binary file, the numbers beside it and each extreme.
pub(super) fn boundary_values(bytes: &[u8], tree: &Tree) -> Vec<Replacement> {
    let mut all = Vec::new();
    for span in number_spans(tree, bytes.len()) {
        let (old, width) = (&bytes[span.clone()], span.len());
        let number = old.iter().rfold(0, |number, &byte| number << 8 | i64::from(byte));
        let beside = [number - 1, number + 1].map(|it| it.to_le_bytes()[..width].to_vec());
        let extremes = EXTREMES.map(|(high, other)| extreme(high, other, width));
        let values: BTreeSet<_> = beside.into_iter().chain(extremes).collect();
        all.extend(values.into_iter().filter(|new| new != old).map(|new| (span.clone(), new)));
    }
    all
}

fn extreme(high: u8, other: u8, width: usize) -> Vec<u8> {
    std::iter::repeat_n(other, width - 1).chain([high]).collect()
}

fn number_spans(tree: &Tree, file_size: usize) -> impl Iterator<Item = Range<usize>> {
    let fields = all(tree).into_iter().filter(|field| field.mark != Mark::Derived);
    let spans = fields.map(|field| field.span.clone());
    spans.filter(move |span| (1..=NUMBER_BYTES).contains(&span.len()) && span.end <= file_size)
}

/// One of the numbers that a file's listing shows.
pub(super) fn any_number(tree: &Tree, dice: &mut Dice<'_>) -> Option<i64> {
    let number = |field: &Field| {
        let digits = ["#$", "$", "0x"].into_iter().find_map(|it| field.text.strip_prefix(it));
        i64::from_str_radix(digits.unwrap_or(&field.text), digits.map_or(10, |_| 16)).ok()
    };
    let numbers: Vec<_> = all(tree).into_iter().filter_map(number).collect();
    numbers.get(dice.below(numbers.len())).copied()
}

fn all(tree: &Tree) -> Vec<&Field> {
    let mut fields = Vec::new();
    tree.walk(&mut |_, node| fields.extend(&node.fields));
    fields
}

#[cfg(test)]
mod tests {
    use opproof_base::{Options, Site};

    use super::*;

    /// `lda #$1234`, `ldx #$0005` and `rtl`.
    const CODE: &[u8] = b"\xA9\x34\x12\xA2\x05\x00\x6B";

    fn results<T: Ord>(draw: impl Fn(&Tree, &mut Dice<'_>) -> T) -> BTreeSet<T> {
        let codec = opproof_core::registry().find("terranigma-script").unwrap().clone();
        let tree = codec.decode(CODE, &Options::default()).unwrap().tree(Site::alone());
        (0..300).map(|index| draw(&tree, &mut Dice::new(&Dice::entropy(0, index)))).collect()
    }

    #[test]
    fn operands_go_to_their_extremes_and_opcodes_stay() {
        let files = results(|tree, dice| with_extremes(CODE, tree, dice));
        assert!(files.contains(&b"\xA9\xFF\xFF\xA2\xFF\xFF\x6B"[..]));
        assert!(files.contains(&b"\xA9\x34\x12\xA2\x00\x80\x6B"[..]));
        assert!(files.iter().all(|file| [file[0], file[3], file[6]] == [0xA9, 0xA2, 0x6B]));
    }

    #[test]
    fn the_numbers_of_a_file_are_its_operands() {
        assert_eq!(results(any_number), BTreeSet::from([Some(5), Some(0x1234)]));
    }
}
