//! The spellings of other assemblers: those that are read too, and those that are left to asar.

use super::Term;
use super::pending::{Form, Pending};
use crate::tables::words::{WORDS, Word};
use opproof_base::listing::Line;
use opproof_base::{Error, ErrorKind, Result};
use opproof_w65816::Mnemonic;

/// The first word of a line as another assembler spells it.
#[derive(Clone, Copy)]
pub(super) enum Spelling {
    /// An instruction, with the bytes of its operand if a suffix says so.
    Instruction(Mnemonic, Option<usize>),
    /// A list of numbers of so many bytes each.
    Numbers(usize),
}

#[rustfmt::skip]
const ASAR_DIRECTIVES: [&str; 50] = [
    "arch", "asar", "assert", "autoclean", "bank", "base", "check", "cleartable", "dd", "dpbase",
    "else", "elseif", "endif", "endmacro", "endstruct", "exhirom", "exlorom", "fastrom", "fill",
    "fillbyte", "fillword", "for", "freecode", "freedata", "freespace", "function", "header",
    "hirom", "if", "incbin", "include", "includeonce", "incsrc", "lorom", "macro", "math",
    "namespace", "norom", "optimize", "org", "pad", "padbyte", "print", "pullpc", "pushpc", "skip",
    "struct", "table", "warnings", "warnpc",
];

const USE_ASAR: &str = "this is asar's syntax, which opproof does not assemble: assemble the \
                        source with asar, and open the ROM or the patch that it makes";

impl Spelling {
    pub(super) fn of(word: &str) -> Option<Self> {
        let word = word.to_ascii_lowercase();
        let (name, size) = match word.split_once('.') {
            Some((name, suffix)) => (name, Some(size_of(suffix)?)),
            None => (&*word, None),
        };
        match (name, WORDS.get(name)) {
            (_, Some(&Word::Mnemonic(mnemonic))) => Some(Self::Instruction(mnemonic, size)),
            ("bge", _) => Some(Self::Instruction(Mnemonic::Bcs, size)),
            ("blt", _) => Some(Self::Instruction(Mnemonic::Bcc, size)),
            _ => word.strip_prefix('d').and_then(size_of).map(Self::Numbers),
        }
    }
}

/// The bytes of a list of numbers and labels of `size` bytes each. Labels are left to `pending`.
pub(super) fn numbers<'t>(
    size: usize,
    list: Term<'t>,
    pending: &mut Vec<Pending<'t>>,
) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for term in list.split_at_commas() {
        let (label, form) = match (size, term.text.starts_with('^')) {
            (1, true) => (term.skip(1), Form::Bank),
            (3, _) => (term, Form::Far),
            _ => (term, Form::Low),
        };
        let number = match label.mention()? {
            Some(_) if size == 1 && form != Form::Bank => return Err(term.expected("a byte")),
            Some(mention) => {
                pending.push(Pending { value: bytes.len(), mention, form });
                0
            }
            None => term.either_sign(size)?,
        };
        bytes.extend_from_slice(&number.to_le_bytes()[..size]);
    }
    Ok(bytes)
}

/// Explains the error of a line if that is written in a way that only asar reads.
pub(super) fn explain(text: &str, offset: usize, error: Error) -> Error {
    let code = text.split(';').next().unwrap_or_default();
    let code = code.split("//").next().unwrap_or_default().trim();
    let (first, operand) = code.split_once(char::is_whitespace).unwrap_or((code, ""));
    let operand = operand.trim_start();
    let is_nameless_label = Spelling::of(first).is_some()
        && !operand.is_empty()
        && operand.trim_matches(['+', '-']).is_empty();
    let is_repeat = operand.starts_with('#') && repeats(first);
    let is_asar = is_directive(first)
        || first.starts_with(['!', '%', '.', '+', '-', '?'])
        || operand.starts_with(['.', '='])
        || operand.contains('!')
        || code.contains(" : ")
        || is_nameless_label
        || is_repeat;
    if is_asar { Error::new(ErrorKind::Syntax, offset, USE_ASAR) } else { error }
}

/// The error for a line outside any block whose name is none of `known`.
pub(super) fn unknown_line(line: &Line<'_>, known: &[&str]) -> Error {
    explain(line.name(), line.offset(), line.unknown("line", known))
}

fn is_directive(word: &str) -> bool {
    ASAR_DIRECTIVES.iter().any(|directive| directive.eq_ignore_ascii_case(word))
}

/// Whether asar reads a number after this instruction as how often to write it.
fn repeats(word: &str) -> bool {
    let names = ["nop", "asl", "lsr", "rol", "ror", "inc", "dec", "inx", "iny", "dex", "dey"];
    names.iter().any(|name| name.eq_ignore_ascii_case(word))
}

fn size_of(letter: &str) -> Option<usize> {
    ["b", "w", "l"].iter().position(|&known| known == letter).map(|index| index + 1)
}
