//! A recursive-descent parser of Python 2.7. It also refuses what CPython's compiler refuses after
//! parsing, such as a `break` outside a loop, since either keeps a script from being imported.

mod compound;
mod cursor;
mod expressions;
mod literals;
mod operators;
mod simple;
mod tokenizer;

use cursor::Parser;
pub(crate) use tokenizer::line_at;
use tokenizer::{Kind, syntax_error};

use super::ast::{Expr, Module, Stmt};
use opproof_base::{Error, ErrorKind, Result};

/// Parses a file as the game does: in any code page, with any line ends, and up to a zero byte.
pub(crate) fn parse_module(source: &[u8]) -> Result<Module> {
    if let [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [0, 1..=255, ..] | [1..=255, 0, ..] = source {
        let cause =
            "the file is saved as UTF-16, which Python cannot read; save it as ANSI or UTF-8";
        return Err(Error::new(ErrorKind::Encoding, 0, cause));
    }
    const UTF8_MARK: &[u8] = b"\xEF\xBB\xBF";
    let start = if source.starts_with(UTF8_MARK) { UTF8_MARK.len() } else { 0 };
    let mut parser = Parser::new(source, start);
    let mut body = Vec::new();
    while parser.token.kind != Kind::End {
        parser.statement(&mut body)?;
    }
    Ok(Module { body, futures: parser.futures })
}

/// Parses the test of a line of dialog, which is one expression.
pub(crate) fn parse_test(source: &[u8]) -> Result<Expr> {
    let mut parser = Parser::trimmed(source);
    let test = parser.test_list()?;
    parser.end_of_line()?;
    match parser.token.kind {
        Kind::End => Ok(test),
        _ => Err(parser.expected("the end of the test")),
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
