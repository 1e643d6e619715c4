//! `opproof shrink`, on our own laws and against other tools.

mod common;

use common::Sandbox;

#[test]
fn a_file_that_does_not_fail_is_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.assemble("a.aed", "zanzarah-aed", "HeadBoneID 7");
    sandbox.run("shrink a.aed -o small.aed").exits(1).complains("a.aed does not fail");
    assert!(!sandbox.path("small.aed").exists());
    sandbox.run("shrink missing.aed").exits(2);
    sandbox.run("shrink .").exits(2).complains("folder");
}

#[test]
fn a_damaged_file_keeps_its_error_and_is_not_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.assemble("a.aed", "zanzarah-aed", &"HeadBoneID 7\n".repeat(30));
    let mut damaged = sandbox.read("a.aed");
    damaged[28 + 20 * 20 + 5] = b'X';
    sandbox
        .write("actor", &damaged)
        .write("opproof.toml", "[[files]]\nglob = 'actor'\nformat = 'zanzarah-aed'");
    let small = sandbox.run("shrink actor").exits(0).complains("law `expect`").bytes;
    assert_eq!(small.len(), 28 + 4, "only the header and an empty, unknown name should be left");
    assert_eq!(sandbox.read("actor"), damaged);
    sandbox.pipe(&["decode", "-", "--format", "zanzarah-aed"], &small).complains("unknown section");
    sandbox.run("shrink actor -o actor").exits(0);
    assert_eq!(sandbox.read("actor"), small);
}

#[cfg(unix)]
#[test]
fn each_kind_of_difference_gets_its_own_minimal_file() {
    let sandbox = Sandbox::new();
    let row = |n| format!("row {n}1 {{\nstring \"text\"\nreference 1 0x41\ninteger 5\n}}\n");
    let listing = (1..=3).map(row).collect::<String>() + "trailing {\nbytes 0102410304\n}";
    sandbox.assemble("t.fbs", "zanzarah-fbs", &listing);
    let shrink = |more: &[&str]| {
        sandbox.pipe(&[&["shrink", "t.fbs", "--against", "tr A B"], more].concat(), b"").exits(0)
    };
    let found = shrink(&["-o", "found/", "--json"]).json();
    assert_eq!(found["findings"][0]["cause"], "it changes the second word of a reference cell");
    assert_eq!(sandbox.read("found/min1-t.fbs").len(), 4 + 8 + 20, "one row of one cell");
    assert_eq!(sandbox.read("found/min2-t.fbs"), b"\0\0\0\0A");
    assert_eq!(shrink(&["--cause", "bytes"]).bytes, b"\0\0\0\0A");
    sandbox.run("shrink t.fbs --against cat").exits(1).complains("does not fail");
}

#[test]
fn a_minimal_file_fails_alike_where_it_is_put_and_replaces_no_earlier_one() {
    let sandbox = Sandbox::new();
    let rule = "[[files]]\nglob = '*'\nformat = 'zanzarah-aed'\ncode_page = 'gbk'\n\
                reject = { kind = 'version' }";
    sandbox.write("mod/opproof.toml", rule).write("mod/actor", "cut");
    sandbox.write("mod/actor.x.scenario.toml", "seed = 1").write("found/min1-actor", "earlier");
    for (output, written) in [("found/", "found/min2-actor"), ("small.bin", "small.bin")] {
        sandbox.run(&format!("shrink mod/actor -o {output}")).exits(0).complains("rule is added");
        sandbox.run(&format!("conformance {written}")).exits(1).prints("not as version");
        assert_eq!(sandbox.text(&format!("{written}.x.scenario.toml")), "seed = 1");
    }
    assert_eq!(sandbox.text("found/min1-actor"), "earlier");
    assert!(sandbox.text("opproof.toml").contains("code_page = \"gbk\""));
}
