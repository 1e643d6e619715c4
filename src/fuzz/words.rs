//! Dictionaries, and the changes that use them.

use opproof_core::{Dice, Registry};

use super::Target;

/// The syntax of listings, JSON and TOML, and the numbers at which a width ends.
const COMMON: &str = r#"{ } [ ] = , " "" // \x00 \xFF \u0000 é я true false null {"hex":"ff"}
    origin= entries= table= code_page= part= windows-1251 gbk shift_jis
    0 1 -1 255 256 32768 65535 65536 0xFFFFFF 0x1000000 2147483648 -2147483649 4294967295
    4294967296 9223372036854775807 1e99 nan $FF $FFFF $80:8000 $FF:FFFF"#;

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

/// The byte strings that are spliced into the inputs of one target.
pub(super) struct Words {
    /// Signatures and opcodes, which the format takes from its tables.
    binary: Vec<Vec<u8>>,
    /// The names of rows, formats and lint rules, with [`COMMON`].
    text: Vec<Vec<u8>>,
}

impl Words {
    pub(super) fn new(registry: &Registry, target: &Target) -> Self {
        let tables = target.codec().map_or_else(|| registry.tables(), |_| target.tables().to_vec());
        let rows = || tables.iter().flat_map(|table| table.rows());
        let mut binary = target.codec().map(|codec| codec.dictionary()).unwrap_or_default();
        if binary.is_empty() {
            binary.extend(rows().map(|row| row.code.to_le_bytes().to_vec()));
        }
        let names: Vec<&str> = match target {
            Target::Config => {
                let rules = registry.games().flat_map(|game| game.rules()).map(|rule| rule.name);
                registry.codecs().iter().map(|codec| codec.name()).chain(rules).collect()
            }
            _ => rows().map(|row| row.name.as_str()).collect(),
        };
        // However long the tables are, a third of the draws is of common words.
        let common = COMMON.split_whitespace();
        let count = common.clone().count().max(names.len() / 2);
        let text = common.cycle().take(count).chain(names).map(Into::into).collect();
        Self { binary, text }
    }

    /// Adds words, so often that they are half of all.
    pub(super) fn favour(&mut self, text: &[Vec<u8>], binary: &[Vec<u8>]) {
        self.text.extend(text.iter().cycle().take(self.text.len()).cloned().collect::<Vec<_>>());
        self.binary
            .extend(binary.iter().cycle().take(self.binary.len()).cloned().collect::<Vec<_>>());
    }

    /// Inserts a word into a file, or writes one over its bytes.
    pub(super) fn splice(&self, bytes: &mut Vec<u8>, dice: &mut Dice<'_>) {
        let word = dice.pick(if self.binary.is_empty() { &self.text } else { &self.binary });
        let start = dice.below(bytes.len() + 1);
        let end = if dice.one_in(2) { start } else { bytes.len().min(start + word.len()) };
        bytes.splice(start..end, word.iter().copied());
    }

    /// Replaces a token of a text by a word or by another of its tokens, or adds one after it.
    pub(super) fn replace_token(&self, text: &mut Vec<u8>, dice: &mut Dice<'_>) {
        let place = token_at(text, dice.below(text.len()));
        let word = match dice.one_in(3) {
            true => text[token_at(text, dice.below(text.len()))].to_vec(),
            false => dice.pick(&self.text).clone(),
        };
        match dice.one_in(4) {
            true => text.splice(place.end..place.end, [b" ", &*word].concat()),
            false => text.splice(place, word),
        };
    }
}

/// Deletes, copies or moves a line of a text.
pub(super) fn shuffle_line(text: &[u8], dice: &mut Dice<'_>) -> Vec<u8> {
    let mut lines: Vec<_> = text.split(|&byte| byte == b'\n').collect();
    let (from, to) = (dice.below(lines.len()), dice.below(lines.len()));
    match dice.below(3) {
        0 => _ = lines.remove(from),
        1 => lines.insert(to, lines[from]),
        _ => lines.swap(from, to),
    }
    lines.join(&b'\n')
}

/// Sets one run of digits in a text to `number`, in hex if it follows `$` or `0x`.
pub(super) fn replace_number(text: &mut Vec<u8>, number: i64, dice: &mut Dice<'_>) -> Option<()> {
    let is_digit = |index: usize| text.get(index).is_some_and(u8::is_ascii_digit);
    let starts = (0..text.len()).filter(|&i| is_digit(i) && !is_digit(i.wrapping_sub(1)));
    let starts: Vec<_> = starts.collect();
    let start = *starts.get(dice.below(starts.len()))?;
    let is_hex = text[..start].ends_with(b"$") || text[..start].ends_with(b"0x");
    let continues = if is_hex { u8::is_ascii_hexdigit } else { u8::is_ascii_digit };
    let len = text[start..].iter().take_while(|byte| continues(byte)).count();
    let spelt = if is_hex { format!("{number:0len$X}") } else { number.to_string() };
    text.splice(start..start + len, spelt.into_bytes());
    Some(())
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

fn token_at(text: &[u8], offset: usize) -> std::ops::Range<usize> {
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
    fn numbers_are_found_behind_every_separator_of_a_listing() {
        let changed = with_numbers("a.1.-2 b=0x0A,3\nc #$01 d1", || Some(EXTREMES[3]));
        assert_eq!(changed, "a.-1.-1 b=0xFF,-1\nc #$FF d1");
    }
}
