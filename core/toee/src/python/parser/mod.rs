//! A recursive-descent parser of Python 2.7. It also refuses what CPython's compiler refuses after
//! parsing, such as a `break` outside a loop, since either keeps a script from being imported.

mod compound;
mod cursor;
mod encoding;
mod expressions;
mod literals;
mod operators;
mod simple;
mod tokenizer;

use cursor::Parser;
use encoding::Encoding;
pub(crate) use tokenizer::line_at;
use tokenizer::{Kind, syntax_error};

use super::ast::{Expr, Module, Stmt};
use opproof_base::Result;

/// Parses a file as the game does: in any code page, with any line ends, and up to a zero byte.
pub(crate) fn parse_module(source: &[u8]) -> Result<Module> {
    let Encoding { start, is_utf8 } = Encoding::of(source)?;
    let mut parser = Parser::new(source, start);
    parser.is_utf8 = is_utf8;
    let mut body = Vec::new();
    loop {
        match parser.token.kind {
            Kind::End => return Ok(Module { body, futures: parser.futures }),
            // A lone backslash before a blank line, which Python allows outside blocks.
            Kind::Newline => parser.advance(),
            _ => parser.statement(&mut body)?,
        }
    }
}

/// Parses the test of a line of dialog, which is one expression.
pub(crate) fn parse_test(source: &[u8]) -> Result<Expr> {
    let mut parser = Parser::trimmed(source);
    let test = parser.test_list()?;
    let end = parser.previous.span.end;
    parser.end_of_line()?;
    if parser.token.kind != Kind::End {
        return Err(parser.expected("the end of the test"));
    }
    fault_after_test(&source[end..]).map_or(Ok(test), |cause| Err(syntax_error(end, cause)))
}

/// The game does not trim the end of a test, and Python adds no line end to it as it does to a file.
fn fault_after_test(rest: &[u8]) -> Option<&'static str> {
    let is_indentation = |line: &[u8]| line.iter().all(|byte| matches!(byte, b' ' | b'\t'));
    match rest.iter().rposition(|byte| matches!(byte, b'\n' | b'\r')) {
        None if rest.trim_ascii() == b"\\" => Some("a test cannot end in a backslash"),
        Some(end) if end + 1 < rest.len() && !rest.contains(&b'\\') => {
            is_indentation(&rest[end + 1..]).then_some("the test ends in a line of indentation")
        }
        _ => None,
    }
}

/// Parses one piece of a dialog's effect. Python reads its first statement and ignores the rest.
pub(crate) fn parse_effect(source: &[u8]) -> Result<Vec<Stmt>> {
    let (mut parser, mut body) = (Parser::trimmed(source), Vec::new());
    if source.trim_ascii().is_empty() {
        return Ok(body);
    }
    let (start, is_compound) = (parser.token.span.start, parser.at_compound_statement());
    parser.statement(&mut body)?;
    // Python wants an empty line after a block, and the game trims every piece.
    if is_compound && (parser.previous.kind, parser.token.kind) != (Kind::Dedent, Kind::End) {
        let cause = "a statement with a body, such as `if`, cannot stand on one line of an effect";
        return Err(syntax_error(start, cause));
    }
    Ok(body)
}
