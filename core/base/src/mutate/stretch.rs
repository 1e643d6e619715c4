//! Brings a length or a count in a file to a chosen size, through its listing.

use super::{ATTEMPTS, any, spelt_like};
use crate::edit::{Editable, FieldPlace, number_in};
use crate::tree::Node;
use crate::{Codec, Dice, Options};

/// Sizes just above these no longer fit some common width or buffer.
const SMALL_BOUNDARIES: [usize; 8] = [15, 31, 63, 127, 255, 255, 511, 1023];
const LARGE_BOUNDARIES: [usize; 4] = [2047, 4095, 0x7FFF, 0xFFFF];

/// How many times the listing's room the file itself may grow by, since a short line can stand for
/// a long run of bytes.
const FILE_ROOM: usize = 8;

/// A length or a count that is worth trying: mostly one at a boundary, and seldom a large one.
pub fn boundary_size(dice: &mut Dice<'_>) -> usize {
    match dice.below(8) {
        0..=3 => dice.pick(&SMALL_BOUNDARIES) + dice.below(3),
        4 => dice.pick(&LARGE_BOUNDARIES) + dice.below(3),
        5 => 2 + dice.below(100),
        _ => 100 + dice.below(1500),
    }
}

/// Makes one string, run of bytes, list or block of a file `size` long.
///
/// The listing grows by at most `room` bytes, and copied lines add at most eight times that to the
/// file. The same dice pick the same place for any size that fits. Gives nothing if the file does
/// not decode, or if the format refused each place tried.
pub fn stretch(
    codec: &Codec,
    bytes: &[u8],
    options: &Options,
    size: usize,
    room: usize,
    dice: &mut Dice<'_>,
) -> Option<Vec<u8>> {
    let file = Editable::new(codec, bytes, options)?;
    let has_line = |node: &&Node| !node.lines.is_empty();
    let mut lines = Vec::new();
    file.tree.walk(&mut |parents, node| lines.push((parents.last().copied(), node)));
    lines.retain(|(_, node)| has_line(node));
    let values: Vec<_> = lines.iter().flat_map(|(_, node)| file.written(node)).collect();
    let strings: Vec<_> = values.iter().filter(|value| value.field.text.starts_with('"')).collect();

    let mut attempt = || {
        let (place, text) = match dice.below(8) {
            0..=2 if !strings.is_empty() => lengthened(any(&strings, dice)?, size),
            0 | 1 | 3 => lengthened(any(&values, dice)?, size),
            4 => {
                let value = any(&values, dice)?;
                let (place, last) = (value.value.end, value.field.text.rsplit(',').next()?);
                let has_name = value.whole.len() > value.value.len() + 1;
                let item = match has_name {
                    true => format!(",{last}"),
                    false => file.tree.listing[value.whole.clone()].to_owned(),
                };
                (item.len() * size <= room).then(|| (place..place, item.repeat(size.max(1) - 1)))?
            }
            way => {
                let &(parent, node) = any(&lines, dice)?;
                let siblings = parent.map_or(&file.tree.nodes, |parent| &parent.children);
                let missing = size.saturating_sub(siblings.iter().filter(has_line).count());
                let end = file.place(node).end;
                let fits = file.text(node).len() * missing <= room
                    && node.span.len() * missing <= FILE_ROOM * room;
                fits.then(|| (end..end, copies(&file, node, missing, way == 7)))?
            }
        };
        (text.len() <= room).then(|| file.rebuild([(place, &*text)]))?
    };
    (0..ATTEMPTS).filter_map(|_| attempt()).find(|stretched| stretched != bytes)
}

/// A value that stands for `size` bytes, and its place.
fn lengthened(value: &FieldPlace<'_>, size: usize) -> (std::ops::Range<usize>, String) {
    let (text, span) = (&value.field.text, &value.field.span);
    let is_hex = text.bytes().all(|byte| byte.is_ascii_hexdigit());
    let longer = match text.strip_prefix('"').and_then(|text| text.strip_suffix('"')) {
        Some(string) if string.is_ascii() && !string.contains('\\') => {
            format!("\"{}\"", padded(string, size))
        }
        Some(_) => format!("\"{}\"", padded("", size)),
        None if is_hex && (text.len() == 2 * span.len() || value.field.name == "bytes") => {
            "61".repeat(size)
        }
        // A format that keeps the spelling of its numbers takes leading zeros.
        None if is_hex => "0".repeat(size.saturating_sub(text.len())) + text,
        None => padded(text, size),
    };
    (value.value.clone(), longer)
}

fn padded(text: &str, size: usize) -> String {
    text.chars().chain(std::iter::repeat('a')).take(size).collect()
}

/// Copies of a node's lines. If they are `numbered`, the first number counts up, as ids do.
fn copies(file: &Editable<'_>, node: &Node, count: usize, numbered: bool) -> String {
    let (listing, whole) = (&file.tree.listing, file.place(node));
    let Some(place) = file.numbers(node).into_iter().next().filter(|_| numbered) else {
        return file.text(node).repeat(count);
    };
    let (before, after) = (&listing[whole.start..place.start], &listing[place.end..whole.end]);
    let model = &listing[place];
    let first = number_in(model).unwrap_or(0);
    let copy = |step| [before, &spelt_like(model, first.wrapping_add(step)), after].concat();
    (1..=count as i64).map(copy).collect()
}
