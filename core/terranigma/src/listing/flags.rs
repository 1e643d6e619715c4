//! Flag words as number and sense: `$026:set`, or a chain such as `$101&$103|$105:clear`.
//!
//! A bit that the sense and the operator do not account for stays in the number.

use std::fmt;

use super::Term;
use crate::limits;
use crate::tables::layout::{Kind, Values};
use opproof_base::{ErrorKind, Result};

const SENSE: u32 = 0x8000;

/// The operators in the order in which the engine tests their bits.
const OPERATORS: [(char, u32); 3] = [('|', 0x4000), ('&', 0x2000), ('^', 0x1000)];

/// What joins the words of a spawn list's chain, whose operators are not documented.
const COMMA: (char, u32) = (',', 0);

pub(super) fn write(kind: Kind, words: &[u32], f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let Some((last, joined)) = words.split_last() else { return Ok(()) };
    for word in joined {
        let operator = operators(kind).iter().find(|(_, bit)| word & bit != 0);
        let (sign, bit) = operator.unwrap_or(&COMMA);
        write!(f, "${:03X}{sign}", word & !bit)?;
    }
    let is_set = (last & SENSE != 0) == (kind == Kind::Flag);
    write!(f, "${:03X}:{}", last & !SENSE, if is_set { "set" } else { "clear" })
}

pub(super) fn parse(kind: Kind, term: Term<'_>, values: &mut Values) -> Result<()> {
    let (mut rest, is_set) = match term.text.rfind(':').map(|index| term.around(index)) {
        Some((numbers, sense)) if sense.text.eq_ignore_ascii_case("set") => (numbers, true),
        Some((numbers, sense)) if sense.text.eq_ignore_ascii_case("clear") => (numbers, false),
        _ => return Err(term.expected("a flag and its sense, such as `$026:set` or `$026:clear`")),
    };
    let too_large = |number: Term<'_>| {
        number.error(ErrorKind::Range, "this number has bits that would change how the chain joins")
    };
    let operator_in = |text: &str| {
        text.char_indices().find_map(|(index, c)| {
            operators(kind).iter().find(|(sign, _)| *sign == c).map(|&(_, bit)| (index, bit))
        })
    };
    let start = values.len();
    while let Some((index, bit)) = operator_in(rest.text) {
        let (number, after) = rest.around(index);
        let word = number.number(0..=0x7FFF)? as u32;
        if kind == Kind::ListChain && !kind.continues(word) {
            let message = "a word that another follows needs one of bits 11 to 14";
            return Err(number.error(ErrorKind::Range, message));
        } else if kind == Kind::Chain && word >= bit {
            return Err(too_large(number));
        }
        values.push(word | bit);
        rest = after;
    }
    let word = rest.number(0..=0x7FFF)? as u32;
    let word = if is_set == (kind == Kind::Flag) { word | SENSE } else { word };
    if !operators(kind).is_empty() && kind.continues(word) {
        return Err(too_large(rest));
    }
    values.push(word);
    if values.len() - start > limits::CHAIN_WORDS {
        return Err(limits::exceeded(term.offset, "the words of a chain", limits::CHAIN_WORDS));
    }
    Ok(())
}

fn operators(kind: Kind) -> &'static [(char, u32)] {
    match kind {
        Kind::Chain => &OPERATORS,
        Kind::ListChain => &[COMMA],
        _ => &[],
    }
}
