//! A mod is untrusted input: every script must end under a budget, on the smallest usual stack.

use super::handlers::{handler, run, shown, world_with};
use super::{object, trace_in};
use crate::limits;
use opproof_base::trace::End;

/// The main thread of a Windows program has 1 MiB. A build for debugging has far larger frames, so
/// it is held to the 2 MiB that Rust gives any other thread.
const STACK_BYTES: usize = if cfg!(debug_assertions) { 2 << 20 } else { 1 << 20 };

fn on_small_stack(test: impl FnOnce() + Send) {
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, test).unwrap();
    });
}

#[track_caller]
fn check_limit(lines: &str, limit: &str) {
    on_small_stack(|| {
        let trace = run(lines, "");
        assert!(
            trace.end == End::Budget && trace.reason.contains(limit),
            "{lines}: {}",
            trace.reason
        );
    });
}

#[test]
fn every_kind_of_recursion_meets_the_limit_on_depth() {
    let nested = "a = b = ()|for i in range(2000): a, b = (a,), (b,)|";
    for lines in [
        "def f(): return f()|f()",
        "f = lambda: [f() for i in 'a']|f()",
        "def f(x): return sorted([1, 2], key=f)|f(1)",
        "def f(x, y): return sorted([1, 2], f)|f(1, 2)",
        "def f(x): return sum(map(f, (i for i in [1])))|f(1)",
        "def f(): return list(f() for i in 'a')|f()",
        "class A:|\tdef __init__(self): A()|A()",
        "def f():|\ttry:|\t\tfor i in 'a':|\t\t\tif 1: x = {1: '%s' % f()}|\tfinally: pass|f()",
        "def f():|\tclass A: x = f()|f()",
        "class A(object):|\tx = property(lambda a: hasattr(a, 'x'))|A().x",
        "class A:|\tdef __repr__(self): return '%s' % [self]|print A()",
        "def f():|\tx = [0]|\tx[f()] += 1|f()",
        "a, b = [], []|a.append(a)|b.append(b)|a == b",
        "a, b = {}, {}|a[1], b[1] = a, b|a == b",
        "a = iter('a')|for i in range(2000): a = enumerate(a)|list(a)",
        "a = 'a'|for i in range(2000): a = (x for x in a)|list(a)",
        &format!("{nested}a < (b, 1)"),
        &format!("{nested}repr(a)"),
        &format!("{nested}x = {{a: 1}}"),
        &format!("{nested}isinstance(1, a)"),
    ] {
        check_limit(lines, "depth");
    }
}

#[test]
fn ordinary_recursion_has_room() {
    let lines = "def f(n):|\tif n == 0:|\t\treturn 0|\treturn n + f(n - 1)|return f(100)";
    on_small_stack(|| assert_eq!(shown(&run(lines, ""), "result"), "result value=5050"));
}

#[test]
fn events_that_raise_themselves_meet_a_limit() {
    check_limit("attachee.object_script_execute(triggerer, 1)", "limit on");
}

#[test]
fn a_deeply_nested_file_can_be_imported_at_any_depth() {
    let depth = (1..limits::PYTHON_NESTING).rev().find(|&depth| {
        let source = format!("x = {}1{}\n", "[".repeat(depth), "]".repeat(depth));
        crate::python::parse_module(source.as_bytes()).is_ok()
    });
    let nested = format!("x = {}1{}", "[".repeat(depth.unwrap()), "]".repeat(depth.unwrap()));
    for calls in (0..limits::PYTHON_DEPTH / 2).step_by(8) {
        let lines =
            format!("def f(n):|\tif n: return sorted([n - 1], key=f)|\timport nested|f({calls})");
        let world = world_with(&handler(&lines), &[("nested.py", &nested)]);
        on_small_stack(|| {
            let trace = trace_in(&world, &object("npc", 1, "san_use 1"), "");
            assert!(trace.reason.contains("depth") || shown(&trace, "result") == "result value=-1");
            assert!(calls > 0 || trace.end == End::Finished);
        });
    }
}

#[test]
fn huge_values_are_refused_before_they_are_made() {
    for (lines, limit) in [
        ("2 ** 10 ** 9", "bits"),
        ("1 << 10 ** 12", "bits"),
        ("x = 9|while 1: x *= x", "bits"),
        ("range(10 ** 12)", "values"),
        ("[0] * 10 ** 12", "values"),
        ("'ab' * 10 ** 15", "values"),
        ("'%1000000000s' % 1", "values"),
        ("'a'.zfill(10 ** 12)", "values"),
        ("x = 'ab'|while 1: x += x", "values"),
        ("x = 'a' * 10 ** 5|x.replace('a', x)", "values"),
    ] {
        check_limit(lines, limit);
    }
}

#[test]
fn work_without_end_meets_a_limit() {
    check_limit("while 1: pass", "max_steps");
    check_limit("x = [0] * 10 ** 5|while 1: x.reverse()", "operations");
    check_limit("x = 'a' * 10 ** 6|while 1: x.find('b')", "operations");
    check_limit("[attachee.attack(triggerer) for i in xrange(10 ** 9)]", "limit on");
}

#[test]
fn a_list_that_holds_itself_prints_as_in_python() {
    let trace = run("a = [1]|a.append(a)|print a, a == a", "");
    assert_eq!(shown(&trace, "print"), "print text=\"[1, [...]] True\"");
}
