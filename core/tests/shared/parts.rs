//! The laws `part` and `text` fail where they should.

use std::cell::Cell;

use opproof_core::laws::{self, Case, Cause, Form, Law};
use opproof_core::listing::{Lister, Parser};
use opproof_core::{Codec, Dice, Error, ErrorKind, Format, Info, Options, Result, Setting};

thread_local! {
    static INSERTS: Cell<usize> = const { Cell::new(0) };
}

/// Each byte is a part, keyed by its place. Putting `!` back doubles it, `#` cannot be put back,
/// and `?` only parses.
struct Shelf;

impl Format for Shelf {
    type Value<'a> = Vec<u8>;

    fn info() -> Info {
        Info::new("shelf", "", "bin")
    }

    fn decode(bytes: &[u8], _: &Options) -> Result<Vec<u8>> {
        match memchr::memchr(b'?', bytes) {
            Some(offset) => Err(Error::new(ErrorKind::Value, offset, "no ?")),
            None => Ok(bytes.to_vec()),
        }
    }

    fn encode(value: &Vec<u8>, out: &mut Vec<u8>) {
        out.extend(value);
    }

    fn show(value: &Vec<u8>, out: &mut Lister<'_>) {
        for (index, &byte) in value.iter().enumerate() {
            out.line("item").arg("code", byte).key(index).size(1);
        }
    }

    fn parse<'a>(listing: &mut Parser<'_>, _: &Options) -> Result<Self::Value<'a>> {
        let mut value = Vec::new();
        listing.lines(|_, line| line.arg("a code")?.int().map(|byte| value.push(byte)))?;
        Ok(value)
    }

    fn generate<'a>(_: &mut Dice<'_>, _: &mut Setting) -> Self::Value<'a> {
        Vec::new()
    }

    fn select<'a>(value: &Self::Value<'a>, part: &str, _: &Options) -> Result<Self::Value<'a>> {
        Ok(vec![value[part.parse::<usize>().unwrap()]])
    }

    fn insert<'a>(
        shelf: &mut Self::Value<'a>,
        edited: Self::Value<'a>,
        _: &str,
        _: &Options,
    ) -> Result<()> {
        INSERTS.set(INSERTS.get() + 1);
        if edited == b"#" {
            return Err(Error::new(ErrorKind::Part, 0, "no #"));
        }
        shelf.extend(edited.into_iter().filter(|&byte| byte == b'!'));
        Ok(())
    }
}

fn broken_law(bytes: &[u8]) -> Option<(Law, Cause)> {
    let outcome = laws::check(&Case::new(&Codec::of::<Shelf>(), bytes, &Options::default()));
    outcome.violation.map(|violation| (violation.law, violation.cause))
}

#[test]
fn a_part_that_does_not_go_back_as_it_was_breaks_the_law() {
    assert_eq!(broken_law(b"abcde"), None);
    for bytes in [b"!bcdefg", b"abc!efg", b"abcdef!"] {
        assert_eq!(broken_law(bytes), Some((Law::Part, Cause::Changed(Form::Part))));
    }
}

#[test]
fn a_part_that_cannot_be_put_back_breaks_the_law() {
    assert!(matches!(broken_law(b"a#c"), Some((Law::Part, Cause::Refused(Form::Part, _)))));
}

#[test]
fn a_file_of_many_parts_is_rebuilt_only_a_few_times() {
    for (size, rebuilds) in [(1_000, 5), (70_000, 2)] {
        INSERTS.set(0);
        assert_eq!((broken_law(&vec![b'a'; size]), INSERTS.get()), (None, rebuilds));
    }
}

#[test]
fn accepted_text_must_give_a_file_that_decodes() {
    let check = |text| laws::text(&Codec::of::<Shelf>(), text, &Options::default());
    assert_eq!(check("item 97").unwrap().unwrap().encode(), b"a");
    assert!(check("item many").unwrap().is_none());
    let violation = check("item 97\nitem 63").unwrap_err();
    assert_eq!((violation.law, violation.offset), (Law::Text, 1));
}
