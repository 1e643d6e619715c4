//! Changes to listings and to other text, which keep most of its syntax.

use std::collections::BTreeSet;
use std::ops::Range;

use opproof_base::Dice;

use super::sweep::Replacement;

/// A decimal number, and the first and the further digits of one in hex.
type Extreme = (&'static str, char, &'static str);

const EXTREMES: [Extreme; 7] = [
    ("2147483647", 'F', "F"),
    ("2147483647", '7', "F"),
    ("-2147483648", '8', "0"),
    ("-1", 'F', "F"),
    ("0", '0', "0"),
    ("255", 'F', "F"),
    ("65535", '0', "F"),
];

/// The longest item that is repeated.
const ITEM_BYTES: usize = 64;

/// Deletes, copies or moves lines of a text, or adds a line of `donor`.
pub(super) fn change_lines(text: &[u8], donor: &[u8], dice: &mut Dice<'_>) -> Vec<u8> {
    let (mut lines, foreign) = (lines_of(text), lines_of(donor));
    let (from, to) = (dice.below(lines.len()), dice.below(lines.len()));
    let indented;
    match dice.below(6) {
        0 => _ = lines.remove(from),
        1 => _ = lines.drain(from.min(to)..from.max(to)),
        2 => lines.insert(to, lines[from]),
        3 => lines.swap(from, to),
        _ => {
            let indent = lines[to].len() - lines[to].trim_ascii_start().len();
            indented = [&lines[to][..indent], dice.pick(&foreign).trim_ascii_start()].concat();
            lines.insert(to, &indented);
        }
    }
    lines.join(&b'\n')
}

/// A text that has `count` copies of one line, unless that is very long. Any `line` stands for one
/// of its lines.
pub(super) fn repeat_line(text: &[u8], line: usize, count: usize) -> Option<Vec<u8>> {
    /// Thousands of copies of a longer line would take more memory than an input may.
    const LINE_BYTES: usize = 1024;
    let mut lines = lines_of(text);
    let index = line % lines.len();
    let repeated = Some(lines[index]).filter(|line| line.len() <= LINE_BYTES)?;
    lines.splice(index..=index, std::iter::repeat_n(repeated, count));
    Some(lines.join(&b'\n'))
}

/// A text that has `count` copies of one item, such as a cell or an argument, with its separator.
pub(super) fn repeat_item(text: &[u8], count: usize, dice: &mut Dice<'_>) -> Option<Vec<u8>> {
    let starts_item = |&at: &usize| !text[at].is_ascii_alphanumeric() && text[at] != text[at + 1];
    let starts = Vec::from_iter((0..text.len().saturating_sub(1)).filter(starts_item));
    let (before, rest) = text.split_at(*starts.get(dice.below(starts.len()))?);
    let ends_item = |&byte: &u8| byte == rest[0] || byte == b'\n';
    let len = 1 + rest[1..].iter().take(ITEM_BYTES).take_while(|byte| !ends_item(byte)).count();
    Some([before, &rest[..len].repeat(count), rest].concat())
}

fn lines_of(text: &[u8]) -> Vec<&[u8]> {
    text.split(|&byte| byte == b'\n').collect()
}

/// Replaces a name, number, string or operator by one of the same sort from `donor`.
pub(super) fn swap_lexeme(text: &mut Vec<u8>, donor: &[u8], dice: &mut Dice<'_>) -> Option<()> {
    let own = lexemes(text);
    let (sort, place) = own.get(dice.below(own.len()))?.clone();
    let mut foreign = lexemes(donor);
    foreign.retain(|(other, _)| *other == sort);
    let (_, other) = foreign.get(dice.below(foreign.len()))?.clone();
    text.splice(place, donor[other].iter().copied());
    Some(())
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Lexeme {
    Name,
    Number,
    String,
    Operator,
}

/// The lexemes of text in the syntax that most languages share, without brackets and separators.
fn lexemes(text: &[u8]) -> Vec<(Lexeme, Range<usize>)> {
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    let is_operator = |byte: u8| b"+-*/%<>=!&|^~".contains(&byte);
    let (mut all, mut start) = (Vec::new(), 0);
    while let Some(&first) = text.get(start) {
        let rest = &text[start + 1..];
        let run = |fits: &dyn Fn(u8) -> bool| rest.iter().take_while(|&&byte| fits(byte)).count();
        let (sort, more) = match first {
            b'0'..=b'9' => (Some(Lexeme::Number), run(&|byte| is_word(byte) || byte == b'.')),
            b'"' | b'\'' => {
                let len = run(&|byte| byte != first && byte != b'\n');
                if rest.get(len) == Some(&first) {
                    (Some(Lexeme::String), len + 1)
                } else {
                    (None, 0)
                }
            }
            _ if is_word(first) => (Some(Lexeme::Name), run(&is_word)),
            _ if is_operator(first) => (Some(Lexeme::Operator), run(&is_operator)),
            _ => (None, 0),
        };
        all.extend(sort.map(|sort| (sort, start..start + 1 + more)));
        start += 1 + more;
    }
    all
}

/// Sets one run of digits in a text to `number`, in hex if it follows `$` or `0x`.
pub(super) fn replace_number(text: &mut Vec<u8>, number: i64, dice: &mut Dice<'_>) -> Option<()> {
    let starts: Vec<_> = starts_of_numbers(text).collect();
    let start = *starts.get(dice.below(starts.len()))?;
    let is_hex = text[..start].ends_with(b"$") || text[..start].ends_with(b"0x");
    let continues = if is_hex { u8::is_ascii_hexdigit } else { u8::is_ascii_digit };
    let len = text[start..].iter().take_while(|byte| continues(byte)).count();
    let spelt = match dice.below(12) {
        _ if is_hex => format!("{number:0len$X}"),
        // Readers disagree about these spellings.
        1 => format!("0{number}"),
        2 => format!("0{number:o}"),
        3 => format!("{number:#x}"),
        _ => number.to_string(),
    };
    text.splice(start..start + len, spelt.into_bytes());
    Some(())
}

/// For each decimal number of a text, the numbers beside it and the extremes of 32 bits.
pub(super) fn boundary_values(text: &[u8]) -> Vec<Replacement> {
    let mut all = Vec::new();
    for start in starts_of_numbers(text) {
        let digits = text[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let span = start..start + digits;
        let Ok(old) = String::from_utf8_lossy(&text[span.clone()]).parse::<u32>() else { continue };
        let old = i64::from(old);
        let values = BTreeSet::from([old - 1, old + 1, 0, -1, i32::MAX.into(), i32::MIN.into()]);
        let values = values.into_iter().filter(|&new| new != old);
        all.extend(values.map(|new| (span.clone(), new.to_string().into_bytes())));
    }
    all
}

fn starts_of_numbers(text: &[u8]) -> impl Iterator<Item = usize> {
    let is_digit = |index: usize| text.get(index).is_some_and(u8::is_ascii_digit);
    (0..text.len()).filter(move |&index| is_digit(index) && !is_digit(index.wrapping_sub(1)))
}

/// Makes one token of a text `size` bytes long, by repeating its last byte.
pub(super) fn lengthen_token(text: &mut Vec<u8>, size: usize, dice: &mut Dice<'_>) -> Option<()> {
    let token = token_at(text, dice.below(text.len()));
    let last = *text[token.clone()].last()?;
    text.splice(token.end..token.end, std::iter::repeat_n(last, size.checked_sub(token.len())?));
    Some(())
}

/// A listing in which some numbers are the highest or lowest that their spelling suggests.
pub(super) fn with_extremes(listing: &str, dice: &mut Dice<'_>) -> String {
    let rarity = *dice.pick(&[2, 4, 16]);
    with_numbers(listing, || dice.one_in(rarity).then(|| *dice.pick(&EXTREMES)))
}

/// A listing that starts with a few of its lines, in each of which all numbers are at one extreme.
///
/// An overflow often needs two large operands in a command that runs, and early lines do run.
pub(super) fn with_extreme_start(listing: &str, dice: &mut Dice<'_>) -> String {
    let mut lines: Vec<_> = listing.lines().map(str::to_owned).collect();
    let indent = |line: &str| line.len() - line.trim_start().len();
    let has_number = |line: &&String| with_numbers(line, || Some(EXTREMES[0])) != **line;
    let numbered: Vec<_> = lines.iter().filter(has_number).cloned().collect();
    for _ in 0..dice.range(1..=3).min(numbered.len()) {
        let (line, extreme) = (dice.pick(&numbered), *dice.pick(&EXTREMES));
        let first = lines.iter().position(|other| indent(other) == indent(line));
        lines.insert(first.unwrap_or(0), with_numbers(line, || Some(extreme)));
    }
    lines.join("\n")
}

/// Replaces each number for which `choose` gives an extreme.
fn with_numbers(listing: &str, mut choose: impl FnMut() -> Option<Extreme>) -> String {
    let mut out = String::with_capacity(listing.len());
    for piece in listing.split_inclusive([' ', '=', ',', '.', '\n']) {
        let token = piece.trim_end_matches([' ', ',', '.', '\n']);
        let digits = ["#$", "$", "0x"].into_iter().find_map(|prefix| token.strip_prefix(prefix));
        let digits = digits.filter(|digits| u32::from_str_radix(digits, 16).is_ok());
        let is_number = digits.is_some() || token.parse::<i64>().is_ok();
        match (is_number.then(&mut choose).flatten(), digits) {
            (Some((_, first, rest)), Some(digits)) => {
                out += &token[..token.len() - digits.len()];
                out += &format!("{first}{}", rest.repeat(digits.len() - 1));
            }
            (Some((decimal, ..)), None) => out += decimal,
            (None, _) => out += token,
        }
        out += &piece[token.len()..];
    }
    out
}

/// The run of bytes around `offset` that holds no separator of a listing.
pub(super) fn token_at(text: &[u8], offset: usize) -> Range<usize> {
    let is_edge = |byte: &u8| b" \t\r\n=,\"[]{}()".contains(byte);
    let start = text[..offset].iter().rposition(is_edge).map_or(0, |edge| edge + 1);
    start..text[offset..].iter().position(is_edge).map_or(text.len(), |len| offset + len)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_extreme_line_comes_first_among_those_of_its_depth() {
        let listing = "row {\n    wait\n    draw 2, $10\n}";
        let changed = |index| with_extreme_start(listing, &mut Dice::new(&Dice::entropy(0, index)));
        let wanted = "row {\n    draw 2147483647, $7F\n    wait\n    draw 2, $10\n}";
        assert!((0..100).map(changed).any(|changed| changed == wanted));
    }

    #[test]
    fn an_item_is_repeated_with_its_separator() {
        let repeated = repeat_item(b"1\t\tab\n", 2, &mut Dice::new(&[]));
        assert_eq!(repeated.unwrap(), b"1\t\tab\tab\tab\n");
    }

    #[test]
    fn a_lexeme_gives_way_to_one_of_its_own_sort() {
        let swapped = |index| {
            let mut text = b"f(1.5 + 'a b')".to_vec();
            swap_lexeme(&mut text, b"g[\"x\"] // 7", &mut Dice::new(&Dice::entropy(0, index)));
            String::from_utf8(text).unwrap()
        };
        let all = std::collections::BTreeSet::from_iter((0..50).map(swapped));
        let wanted = ["f(1.5 + \"x\")", "f(1.5 // 'a b')", "f(7 + 'a b')", "g(1.5 + 'a b')"];
        assert_eq!(Vec::from_iter(all), wanted);
    }

    #[test]
    fn numbers_are_found_behind_every_separator_of_a_listing() {
        let changed = with_numbers("a.1.-2 b=0x0A,3\nc #$01 d1", || Some(EXTREMES[3]));
        assert_eq!(changed, "a.-1.-1 b=0xFF,-1\nc #$FF d1");
    }
}
