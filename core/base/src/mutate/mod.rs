//! Mutation that knows the structure of a file, mixed with mutation of its bytes.
//!
//! A change to the listing gives a file whose counts, sizes and offsets are right, so it gets past
//! every header. A change to the bytes of one field makes those wrong, one at a time.

mod stretch;

use std::ops::Range;

pub use self::stretch::{boundary_size, stretch};
use crate::dice::BOUNDARIES;
use crate::edit::{Editable, is_decimal, number_in, split_prefix};
use crate::tree::Node;
use crate::{Codec, Dice, Options};

/// How many changes to a listing are tried before the bytes are changed instead.
const ATTEMPTS: usize = 4;

/// Strings that tools lose: none, white space, NULs, line ends and bytes beyond ASCII.
const ODD_STRINGS: [&str; 7] =
    [r#""""#, r#"" a ""#, r#""\x00""#, r#""a\x00b""#, r#""\r\n""#, r#""\xFF""#, r#""\x98""#];

/// Changes a file in one place. The same dice give the same change.
///
/// The result need not be valid, and `bytes` need not be either.
pub fn mutate(codec: &Codec, bytes: &[u8], options: &Options, dice: &mut Dice<'_>) -> Vec<u8> {
    let Some(file) = Editable::new(codec, bytes, options) else {
        return change_bytes(codec, bytes, 0..bytes.len(), dice);
    };
    let nodes = file.nodes();
    if !dice.one_in(4) {
        let lines = with_lines(&nodes);
        let mut attempts = (0..ATTEMPTS).filter_map(|_| change_listing(codec, &file, &lines, dice));
        if let Some(changed) = attempts.find(|changed| changed != bytes) {
            return changed;
        }
    }
    let span = any(&nodes, dice).map(|(_, node)| any_span(node, dice));
    let span = span.filter(|span| span.end <= bytes.len());
    change_bytes(codec, bytes, span.unwrap_or(0..bytes.len()), dice)
}

/// Sets one value of a file's listing to `number`, spelt as the old value is.
///
/// Gives nothing if the file does not decode, or if no value that was tried can hold the number.
pub fn set_number(
    codec: &Codec,
    bytes: &[u8],
    options: &Options,
    number: i64,
    dice: &mut Dice<'_>,
) -> Option<Vec<u8>> {
    let file = Editable::new(codec, bytes, options)?;
    let lines = with_lines(&file.nodes());
    let mut values: Vec<_> = lines.iter().flat_map(|(_, node)| file.numbers(node)).collect();
    (0..ATTEMPTS).find_map(|_| {
        let place = (!values.is_empty()).then(|| values.swap_remove(dice.below(values.len())))?;
        let spelt = spelt_like(&file.tree.listing[place.clone()], number);
        file.rebuild([(place, &*spelt)])
    })
}

/// A node, with the number of blocks around it.
type Nested<'t> = (usize, &'t Node);

fn with_lines<'t>(nodes: &[Nested<'t>]) -> Vec<Nested<'t>> {
    nodes.iter().copied().filter(|(_, node)| !node.lines.is_empty()).collect()
}

fn change_listing(
    codec: &Codec,
    file: &Editable<'_>,
    lines: &[Nested<'_>],
    dice: &mut Dice<'_>,
) -> Option<Vec<u8>> {
    let Some(&(depth, node)) = any(lines, dice) else {
        let end = file.tree.listing.len();
        return file.rebuild([(end..end, &*generated_lines(codec, 0, dice)?)]);
    };
    let place = file.place(node);
    let after = place.end..place.end;
    match dice.below(7) {
        0 => file.rebuild([(place, "")]),
        1 => file.rebuild([(after, &*file.text(node).repeat(dice.range(1..=3)))]),
        2 => {
            let mut pair = [node, any_at(depth, lines, dice)?];
            pair.sort_by_key(|node| node.lines.start);
            let [first, second] = pair;
            file.rebuild([
                (file.place(first), file.text(second)),
                (file.place(second), file.text(first)),
            ])
        }
        3 => file.rebuild([(after, &*generated_lines(codec, depth, dice)?)]),
        4 => file.rebuild([(place, &*generated_lines(codec, depth, dice)?)]),
        _ => {
            let fields = file.written(node);
            let written = any(&fields, dice)?;
            let value = other_value(&written.field.text, dice);
            file.rebuild([(written.value.clone(), &*value)])
        }
    }
}

/// A line or a block of a new file, from the same depth.
fn generated_lines(codec: &Codec, depth: usize, dice: &mut Dice<'_>) -> Option<String> {
    // A generator can use up any dice, so it gets its own.
    let entropy = Dice::entropy(dice.u32().into(), 0);
    let generated = codec.generate(&mut Dice::new(&entropy));
    let donor = Editable::new(codec, &generated.bytes, &generated.setting.options)?;
    Some(donor.text(any_at(depth, &with_lines(&donor.nodes()), dice)?).to_owned())
}

/// A boundary or a neighbour of a value, spelt as that is.
fn other_value(text: &str, dice: &mut Dice<'_>) -> String {
    if text.starts_with('"') {
        return (*dice.pick(&ODD_STRINGS)).to_owned();
    }
    let value = match number_in(text) {
        Some(old) if dice.one_in(3) => old.wrapping_add(*dice.pick(&[1, -1])),
        _ => *dice.pick(&BOUNDARIES),
    };
    spelt_like(text, value)
}

/// `value` in hex with the prefix and width of `model` if that is hex, and otherwise in decimal.
fn spelt_like(model: &str, value: i64) -> String {
    if number_in(model).is_none() || is_decimal(model) {
        return value.to_string();
    }
    let (prefix, digits) = split_prefix(model);
    let width = digits.len().clamp(1, 16);
    let value = value as u64 & (u64::MAX >> (64 - 4 * width));
    format!("{prefix}{value:0width$X}")
}

/// The bytes of a node, or of one of its fields.
fn any_span(node: &Node, dice: &mut Dice<'_>) -> Range<usize> {
    let field = node.fields.get(dice.below(node.fields.len() + 1));
    field.map(|field| &field.span).filter(|span| !span.is_empty()).unwrap_or(&node.span).clone()
}

fn change_bytes(codec: &Codec, bytes: &[u8], span: Range<usize>, dice: &mut Dice<'_>) -> Vec<u8> {
    let replace = |stretch: Range<usize>, new: &[u8]| {
        [&bytes[..stretch.start], new, &bytes[stretch.end..]].concat()
    };
    if span.is_empty() {
        return replace(span.start..span.start, &dice.bytes(1..=8));
    }
    let at = span.start + dice.below(span.len());
    let few = at..span.end.min(at + dice.range(1..=8));
    match dice.below(9) {
        0 | 1 => replace(at..at + 1, &[bytes[at] ^ 1 << dice.below(8)]),
        2 => replace(at..at + 1, &[bytes[at].wrapping_add(dice.range(1..=255))]),
        3 | 4 => {
            let number = if span.len() <= 8 { span } else { few };
            replace(number.clone(), &dice.pick(&BOUNDARIES).to_le_bytes()[..number.len()])
        }
        5 => replace(few, &[]),
        6 => replace(at..at, &bytes[few]),
        7 if dice.one_in(2) => bytes[..at].to_vec(),
        7 => [bytes, &dice.bytes(1..=8)].concat(),
        _ => {
            let word = any(&codec.dictionary(), dice).cloned();
            let word = word.unwrap_or_else(|| dice.bytes(1..=8));
            let end = if dice.one_in(2) { at } else { bytes.len().min(at + word.len()) };
            replace(at..end, &word)
        }
    }
}

fn any<'i, T>(items: &'i [T], dice: &mut Dice<'_>) -> Option<&'i T> {
    items.get(dice.below(items.len()))
}

fn any_at<'t>(depth: usize, nodes: &[Nested<'t>], dice: &mut Dice<'_>) -> Option<&'t Node> {
    let level: Vec<_> = nodes.iter().filter(|(other, _)| *other == depth).collect();
    any(&level, dice).map(|(_, node)| *node)
}
