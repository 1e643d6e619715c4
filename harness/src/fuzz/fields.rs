//! The numbers in a file, found through the fields of its tree.

use opproof_base::Dice;
use opproof_base::tree::{Field, Mark, Tree};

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
    for field in all(tree).into_iter().filter(|field| field.mark != Mark::Derived) {
        let number = bytes.get_mut(field.span.clone()).filter(|it| it.len() <= NUMBER_BYTES);
        if let Some([low @ .., last]) = number.filter(|_| dice.one_in(rarity)) {
            low.fill(other);
            *last = high;
        }
    }
    bytes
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
    use std::collections::BTreeSet;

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
