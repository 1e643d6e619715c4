//! The parser of Python: the trees that it builds, and the place and cause of its errors.

use opproof_base::ErrorKind;

use crate::python::ast::{Expr, ExprKind, Node, Scope, StmtKind};
use crate::python::{line_at, parse_effect, parse_module, parse_test};

/// An expression with every operation in brackets.
fn bracketed(source: &str, expression: &Expr) -> String {
    let mut parts = Vec::new();
    Node::Expr(expression).children(&mut |child| {
        if let Node::Expr(child) = child {
            parts.push(bracketed(source, child));
        }
    });
    match parts.is_empty() {
        true => source[expression.span.start..expression.span.end].to_owned(),
        false => format!("({})", parts.join(" ")),
    }
}

#[test]
fn operators_bind_as_in_python() {
    for (source, expected) in [
        (
            "a or b and not c == d | e ^ f & g << h + i * -j ** k",
            "(a (b ((c (d (e (f (g (h (i ((j k))))))))))))",
        ),
        ("a * b + c - d < e <= f", "(((a b) c d) e f)"),
        ("a ** b ** c", "(a (b c))"),
        ("-2 ** 2", "((2 2))"),
        ("-2 * 2", "(-2 2)"),
        ("a if b else c if d else e", "(a b (c d e))"),
        ("not a in b, c is not d", "(((a b)) (c d))"),
        ("a.b(c, d=e)[f:g]", "(((a) c e) (f g))"),
    ] {
        assert_eq!(bracketed(source, &parse_test(source.as_bytes()).unwrap()), expected);
    }
}

#[test]
fn literals_have_their_values() {
    let long = |digits: &str, radix| ExprKind::Long { digits: digits.into(), radix };
    let text = |bytes: &[u8]| ExprKind::Str(bytes.into());
    for (source, expected) in [
        ("017", ExprKind::Int(15)),
        ("0X1e", ExprKind::Int(30)),
        ("0b11", ExprKind::Int(3)),
        ("-9223372036854775808", ExprKind::Int(i64::MIN)),
        ("9223372036854775808", long("9223372036854775808", 10)),
        ("-0x1L", long("-1", 16)),
        ("09.5e1", ExprKind::Float(95.0)),
        (r#"'a\x41\101\n\q' r"\"\n" '\400'"#, text(b"aAA\n\\q\\\"\\n\0")),
        ("'''a\r\nb\\\rc'''", text(b"a\nbc")),
        ("'a' u'b'", ExprKind::Unicode),
    ] {
        assert_eq!(parse_test(source.as_bytes()).unwrap().kind, expected, "{source}");
    }
}

#[test]
fn files_are_read_as_people_save_them() {
    for source in [
        &b"\xEF\xBB\xBFif a:\r\n\tb = '\xE9' # \xFF\r\n        c\r\n"[..],
        b"if a:\r b\r  # c\r\r d",
        b"if a:\n\tb\n  ",
        b"# tab-width: 4\nif a:\n\tb\n    c\n",
        b"a = 1\n\0 whatever",
        b"a\n\\\n\nb\n",
        b"print >>f, `a`, 1if b<>c else 2,\nexec a in b, c\nraise a, b\n",
        b"from __future__ import print_function\nprint(a, end=b)\n",
    ] {
        assert_eq!(parse_module(source).err(), None, "{}", source.escape_ascii());
    }
    let utf16: Vec<_> = "\u{FEFF}a = 1\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for source in [&utf16[..], &utf16[2..]] {
        assert!(parse_module(source).unwrap_err().message().contains("UTF-16"));
    }
}

/// CPython 2.7.18 gives these verdicts.
#[test]
fn a_file_must_be_in_the_encoding_that_it_claims() {
    for (source, cause) in [
        (&b"\xEF\xBB\xBF# coding: cp1252\n"[..], Some("save it without the mark")),
        (b"\xEF\xBB\xBF\r\n# -*- coding=utf8 -*-\n", Some("says `utf8`")),
        (b"\xEF\xBB\xBF# coding: UTF_8\n", None),
        (b"\xEF\xBB\xBFa\n# coding: cp1252\n", None),
        (b"\xEF\xBB\xBFa = u'\xE9'", Some("is not UTF-8")),
        (b"#!python\n# coding: utf-8\na = u'\xE9'", Some("is not UTF-8")),
        (b"# coding: utf-8\na = u'\xC3\xA9\\xE9', '\xE9'", None),
        (b"\n\n# coding: utf-8\na = u'\xE9'", None),
        (b"a = '\xE9' u'b'", Some("only a string of ASCII")),
    ] {
        match (parse_module(source), cause) {
            (Err(error), Some(cause)) => assert!(error.message().contains(cause), "{error}"),
            (parsed, _) => assert_eq!((parsed.err(), cause), (None, None)),
        }
    }
}

#[test]
fn an_error_has_its_line_and_cause() {
    for (source, line, cause) in [
        ("a\nif b\n  c", 2, "expected `:`, but found the end of the line"),
        ("if a = 1: b", 1, "a comparison is written `==`"),
        ("a\n b", 2, "unexpected indent"),
        ("def f():\r\nb", 2, "expected an indented block"),
        ("if a:\n\tb\n    c", 3, "matches that of no outer block"),
        ("a\rb = (1,\r2\r", 2, "the bracket is never closed"),
        ("f(a\nb = 1", 2, "the bracket in line 1 is still open"),
        ("'''\n'''\na = 'b\n'", 3, "the string is never closed"),
        ("a = 09", 1, "this is no number"),
        ("a = '\\x4'", 1, "two hex digits"),
        ("a = b ? c", 1, "`?` has no meaning"),
        ("f() = 1", 1, "cannot assign to a call"),
        ("def f(a, a): pass", 1, "two parameters"),
        ("def f(a=1, b): pass", 1, "no default"),
        ("f(a=1, b)", 1, "cannot follow a named one"),
        ("for a in b:\n def f():\n  break", 3, "`break` outside a loop"),
        ("class A:\n return", 2, "`return` outside a function"),
        ("def f():\n yield 1\n return 2", 3, "a generator cannot return a value"),
        ("a\nfrom __future__ import division", 2, "must come first"),
        ("a\nelse: b", 2, "expected a statement, but found `else`"),
    ] {
        let error = parse_module(source.as_bytes()).unwrap_err();
        assert_eq!(line_at(source.as_bytes(), error.offset()), line, "{source}");
        assert!(error.message().contains(cause), "{source}: {error}");
    }
}

#[test]
fn a_test_is_one_expression_and_a_piece_of_an_effect_one_statement() {
    assert_eq!(parse_test(b" \ta, b # c\n").unwrap().span.start, 2);
    for test in ["a \\\n", "a \n", "a\n \n", "a\n  #"] {
        assert!(parse_test(test.as_bytes()).is_ok(), "{test}");
    }
    for test in ["", "a = 1", "a\nb", "a b", "a\\", "a\\ ", "a\r\n\t"] {
        assert!(parse_test(test.as_bytes()).is_err(), "{test}");
    }
    for (effect, statements) in [(" ", Some(0)), (" a = 1\nb =", Some(1)), ("if a: b", None)] {
        assert_eq!(parse_effect(effect.as_bytes()).ok().map(|body| body.len()), statements);
    }
}

#[test]
fn a_scope_has_the_names_that_its_own_statements_bind() {
    let source = "def f(a, (b, c), *d):\n global g\n g = e = [h for h in (i for i in j)]\n \
                  import k.l\n def m(): n = 1\n del o\n p.q = r[s] = 1";
    let body = parse_module(source.as_bytes()).unwrap().body;
    let StmtKind::Def { function, .. } = &body[0].kind else { panic!() };
    assert_eq!(function.scope.locals.join(" "), "a b c d e h k m o");
    assert_eq!([1, 2, 9].map(|count| function.takes(count)), [false, true, true]);
    assert_eq!(Scope::of(&body).locals.join(" "), "f");
}

#[test]
fn nesting_is_bounded_and_chains_are_not() {
    for opener in
        ["(", "[", "{", "`", "-", "not ", "f(", "a[", "lambda:", "a if b else ", "2**", "a."]
    {
        let error = parse_module(format!("{}a", opener.repeat(5000)).as_bytes()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Limit, "{opener}");
    }
    // This is as deep as CPython goes.
    assert!(parse_test(format!("{}a{}", "(".repeat(92), ")".repeat(92)).as_bytes()).is_ok());
    let chains = format!("if a{}: b\n{}", "+a".repeat(5000), "elif a: b\n".repeat(5000));
    assert!(parse_module(chains.as_bytes()).is_ok());
}
