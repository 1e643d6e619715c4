//! What is learnt from a Python file, at the edges of each rule.

use crate::python::Outline;

fn read(text: &str) -> Outline {
    Outline::read(text.as_bytes())
}

#[test]
fn a_later_statement_can_take_a_name_away() {
    for (text, expected) in [
        ("a = f; b = f; del a", "b"),
        ("a = b = f\nb = 'text'", "a"),
        ("a = b = c = f\na = b = 0x10", "c"),
        ("a = f\nif x:\n del a", "a"),
        ("a = f(x=1)", "a"),
        ("a += f\nb.c = f", ""),
    ] {
        assert_eq!(Vec::from_iter(read(text).callables).join(" "), expected, "{text}");
    }
}

#[test]
fn a_star_takes_the_names_in_all_or_else_the_public_ones() {
    let exported = |text| ["a", "b", "_c"].map(|name| read(text).exports(name));
    assert_eq!(exported(""), [true, true, false]);
    assert_eq!(exported("__all__ = []"), [false; 3]);
    assert_eq!(exported("__all__ = ['a', b]\n__all__ += [\"_c\"]"), [true, false, true]);
}

#[test]
fn a_function_ends_where_the_indentation_does() {
    for (text, expected) in [
        ("def f():\n from a import *\nfrom b import *", "b"),
        ("class C:\n def f(): pass\n from a import *", ""),
        ("if x:\n def f():\n\n  from a import *\n from b import *", "b"),
        ("if x:\n  def f(): pass\nif y:\n   from a import *", "a"),
        ("if x:\n from a import *; from b import *", "a b"),
        ("if x: from a.B import *", "a.b"),
        ("import a, b\nraise c from d\nimport from", ""),
    ] {
        let source = read(text);
        let modules = source.imports.iter().map(|import| &*import.module);
        assert_eq!(Vec::from_iter(modules).join(" "), expected, "{text}");
    }
}

#[test]
fn the_name_of_a_module_is_cut_to_that_of_a_file() {
    let source = read(&format!("from {} import *", "a".repeat(300)));
    assert_eq!(source.imports[0].module.len(), 255);
}

#[test]
fn ids_are_read_as_python_2_reads_them() {
    for (literal, expected) in [
        ("19", Some(19)),
        ("19L", Some(19)),
        ("0x1F", Some(31)),
        ("0X1fl", Some(31)),
        ("017", Some(15)),
        ("019", None),
        ("2147483648", None),
    ] {
        let source = read(&format!("o.scripts[1] = {literal}"));
        assert_eq!(source.assignments.first().map(|found| found.script), expected, "{literal}");
    }
}

#[test]
fn an_assignment_has_the_line_and_offset_of_its_dot() {
    let source =
        read("\n\r\n\ra.scripts[42] = 1\nb.scripts[43] = 1\n\nc = (\n); d.scripts[0] = 1\n");
    let found = source.assignments.iter().map(|a| (a.san.number(), a.line, a.offset));
    assert_eq!(Vec::from_iter(found), [(42, 4, 5), (0, 8, 51)]);
}

#[test]
fn only_the_last_argument_of_a_short_closed_call_is_raised() {
    // With the last argument and the bracket, 31 others make 64 tokens.
    let after = |others| format!("({}7)", "a, ".repeat(others));
    for (call, expected) in [
        ("(t, 7)", Some(7)),
        ("(f(g(1), 2), san_hit) + h(8)", Some(7)),
        ("(7, f(8))", None),
        ("(t, 7 + 1)", None),
        ("(t, 7", None),
        (&after(31), Some(7)),
        (&after(32), None),
    ] {
        let raises = read(&format!("o.object_script_execute{call}")).raises;
        assert_eq!(raises.first().map(|san| san.number()), expected, "{call}");
    }
}
