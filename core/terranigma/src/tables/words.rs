//! The words that can start a line of a listing.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::commands::{Command, DEFINITIONS};
use super::former;
use super::shape::Shape;
use opproof_w65816::Mnemonic;

/// What the first word of a line stands for.
#[derive(Clone, Copy)]
pub(crate) enum Word {
    Mnemonic(Mnemonic),
    Command(Command),
    Shape(Shape),
    Bytes,
}

/// The built-in words, in lower case.
pub(crate) static WORDS: LazyLock<HashMap<&str, Word>> = LazyLock::new(|| {
    let mnemonics = Mnemonic::ALL.iter().map(|&it| (it.name(), Word::Mnemonic(it)));
    let commands = DEFINITIONS.iter().map(|row| (row.name, Word::Command(row.command)));
    let commands = commands.chain(former::NAMES.map(|(it, name)| (name, Word::Command(it))));
    let shapes = Shape::all().map(|shape| (shape.name(), Word::Shape(shape)));
    mnemonics.chain(commands).chain(shapes).chain([("bytes", Word::Bytes)]).collect()
});

/// Whether `name` starts a line of some other kind than a command's.
pub(crate) fn is_reserved(name: &str) -> bool {
    !matches!(WORDS.get(&*name.to_ascii_lowercase()), None | Some(Word::Command(_)))
}

/// Whether a word can name a command, an operand or a label.
pub(crate) fn is_identifier(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}
