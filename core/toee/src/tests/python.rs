//! What is learnt from a Python file without running it, at the edges of each rule.

use super::SCR;
use crate::install::{Handler, Install, Meaning, Names};
use crate::python::Outline;
use crate::tables::event::San;
use opproof_base::{MemoryFiles, World};

/// Hands over the install of these scripts, of which the first is script 1.
fn with_scripts<T>(source: &str, others: &[(&str, &str)], use_it: impl Fn(&Install<'_>) -> T) -> T {
    let scripts = [("py00001", source)].into_iter().chain(others.iter().copied());
    let add = |files: MemoryFiles, (name, text)| files.with(format!("{SCR}/{name}.py"), text);
    use_it(&Install::around(
        &World::new(scripts.fold(MemoryFiles::default(), add), ""),
        SCR.as_ref(),
    ))
}

fn handler(source: &str, others: &[(&str, &str)]) -> Handler {
    with_scripts(source, others, |install| {
        install.scripts().handler(install.world, &install.scripts().with_id(1)[0], San::USE)
    })
}

fn value_of_x(source: &str, others: &[(&str, &str)]) -> Option<i64> {
    with_scripts(source, others, |install| {
        let mut names = Names::new(install.world, install.scripts());
        let meaning = names.global(&install.scripts().with_id(1)[0], "x");
        if let Meaning::Int(value) = meaning { Some(value) } else { None }
    })
}

#[test]
fn a_handler_is_whatever_the_name_is_last_bound_to() {
    for (source, expected) in [
        ("def san_use(a, t): pass", Handler::Found),
        ("def f(a, t): pass\na = san_use = f", Handler::Found),
        ("san_use = lambda a, t: 1", Handler::Found),
        ("san_use = make(1)", Handler::Found),
        ("if x:\n def san_use(a, t): pass", Handler::Found),
        ("def f():\n global san_use\n san_use = f", Handler::Found),
        ("def san_use(a, t): pass\nif x:\n del san_use", Handler::Found),
        ("def san_use(a, t): pass\ndel san_use", Handler::Missing),
        ("def san_use(a, t): pass\nsan_use = None", Handler::Missing),
        ("san_use = 'text'", Handler::Missing),
        ("x = 1\nsan_use = x", Handler::Missing),
        ("def f():\n def san_use(a, t): pass", Handler::Missing),
        ("class C:\n def san_use(a, t): pass", Handler::Missing),
        ("#def san_use(a, t): pass\n'''\ndef san_use(a, t): pass\n'''", Handler::Missing),
        ("from toee import *", Handler::Missing),
        ("def f():\n from gone import *", Handler::Missing),
        ("from gone import *", Handler::Unverified),
        ("exec text", Handler::Unverified),
        ("def san_use(a, t) pass", Handler::Unverified),
    ] {
        assert_eq!(handler(source, &[]), expected, "{source}");
    }
}

#[test]
fn a_star_takes_the_names_in_all_or_else_the_public_ones() {
    let exported =
        |text: &str| ["a", "b", "_c"].map(|name| Outline::read(text.into()).exports(name));
    assert_eq!(exported(""), [true, true, false]);
    assert_eq!(exported("__all__ = []"), [false; 3]);
    assert_eq!(exported("__all__ = ['a', b]\n__all__ += [\"_c\"]"), [true, false, true]);
}

#[test]
fn constants_are_followed_through_names_and_imports() {
    let others = [("a", "N = 7\nM = N + 1"), ("b", "from a import *\nN = 9"), ("pack/c", "N = 3")];
    for (source, expected) in [
        ("x = 0x1F", Some(31)),
        ("x = 017L", Some(15)),
        ("x = 1\nx = 2", Some(2)),
        ("y = 5\nx = y - 1 + y", Some(9)),
        ("import a\nx = a.M", Some(8)),
        ("import A as other\nx = other.N", Some(7)),
        ("from a import N as x", Some(7)),
        ("from a import *\nfrom b import *\nx = N", Some(9)),
        ("import pack.c\nx = pack.c.N", Some(3)),
        ("from pack import c\nx = c.N", Some(3)),
        ("import toee\nx = toee.san_dying", Some(12)),
        ("x = qs_accepted", Some(2)),
        ("x = 1\nif y: x = 2", None),
        ("x = 1\nx += 1", None),
        ("x = 1\ndef f():\n global x\n x = 2", None),
        ("x = 1\ndef f():\n global x\n print x", Some(1)),
        ("x = y\ny = x", None),
        ("x = 0x7FFFFFFFFFFFFFFF + 1", None),
        ("import gone\nx = gone.N", None),
    ] {
        assert_eq!(value_of_x(source, &others), expected, "{source}");
    }
}

#[test]
fn long_and_branching_chains_of_names_are_cut_short() {
    let chain = |len, link: &str| {
        let links =
            (0..len).map(|n| format!("v{} = {}\n", n + 1, link.replace('#', &n.to_string())));
        format!("v0 = 1\n{}x = v{len}", links.collect::<String>())
    };
    assert_eq!(value_of_x(&chain(30, "v# + v#"), &[]), Some(1 << 30));
    assert_eq!(value_of_x(&chain(10_000, "v#"), &[]), None);
}

#[test]
fn the_last_argument_of_a_call_is_the_event_that_it_raises() {
    for (call, expected) in [
        ("(t, 7)", Some(7)),
        ("(f(g(1), 2), san_hit) + h(8)", Some(7)),
        ("(p[0], my.consts.sn_hit)", Some(7)),
        ("(7, f(8))", None),
        ("(t, 43)", None),
    ] {
        let raises = Outline::read(format!("o.object_script_execute{call}").into()).raises;
        assert_eq!(raises.first().map(|san| san.number()), expected, "{call}");
    }
}
