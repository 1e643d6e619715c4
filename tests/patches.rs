//! `apply`, `--onto`, `diff --patch` and the checksum, as a hacker uses them.

mod common;

use common::{Sandbox, repository};

/// A folder with `game.sfc`, and `hack.sfc` in which some bytes differ.
fn with_hack(changes: &[(usize, &[u8])]) -> Sandbox {
    let sandbox = Sandbox::new();
    let mut rom = std::fs::read(repository("corpus/terranigma-rom/valid/village.sfc")).unwrap();
    sandbox.write("game.sfc", &rom);
    for &(offset, bytes) in changes {
        rom[offset..][..bytes.len()].copy_from_slice(bytes);
    }
    sandbox.write("hack.sfc", rom);
    sandbox
}

#[test]
fn any_two_files_give_a_patch_that_applies() {
    let sandbox = Sandbox::new();
    sandbox.write("old.xyz", "the old text").write("new.xyz", "the new and longer text");
    for patch in ["a.ips", "A.BPS"] {
        sandbox.run(&format!("diff old.xyz new.xyz --patch {patch}")).exits(1);
        sandbox.run(&format!("apply {patch} --onto old.xyz -o out.xyz")).exits(0);
        assert_eq!(sandbox.text("out.xyz"), "the new and longer text");
    }
    sandbox.run("diff old.xyz old.xyz --patch same.ips").exits(0);
    assert_eq!(sandbox.text("same.ips"), "PATCHEOF");
}

#[test]
fn nothing_is_written_over_by_a_slip() {
    let sandbox = Sandbox::new();
    sandbox.write("a.ips", "PATCHEOF").write("b.ips", "PATCH\0\0\0\0\x01xEOF").write("base", "abc");
    sandbox.run("diff a.ips b.ips --patch a.ips").exits(2).complains("an input");
    sandbox.run("diff a.ips b.ips --patch c.txt").exits(2).complains(".ips and .bps");
    sandbox.run("diff . . --patch c.ips").exits(2).complains("two files");
    sandbox.run("apply b.ips --onto base -o b.ips").exits(2);
    sandbox.run("apply base --onto b.ips -o out").exits(1).complains("this is no patch");
    sandbox.run("apply b.ips -o out").exits(2).complains("--onto");
    assert_eq!([sandbox.text("a.ips"), sandbox.text("base")], ["PATCHEOF", "abc"]);
    assert!(!sandbox.path("out").exists());
}

#[test]
fn a_patch_for_another_release_is_refused_by_every_command() {
    let sandbox = with_hack(&[]);
    let patch = repository("corpus/terranigma-bps/valid/for_the_japanese_game.bps");
    sandbox.write("a.bps", std::fs::read(patch).unwrap());
    for command in ["apply -o out.sfc", "decode", "lint", "xref", "trace", "graph"] {
        let ran = sandbox.run(&format!("{command} a.bps --onto game.sfc"));
        ran.exits(1).complains("is for the release `japan`");
    }
    assert!(!sandbox.path("out.sfc").exists());
}

#[test]
fn commands_see_through_onto_what_they_see_in_the_patched_rom() {
    // The actor's `write_flag` names another flag, and its `call` leads into blank space.
    let sandbox = with_hack(&[(0x8_800C, &[0x41]), (0x8_8008, &[0xA0])]);
    sandbox.run("diff game.sfc hack.sfc --patch a.bps").exits(1);
    for command in ["decode", "trace --select map:1", "graph --select map:1", "xref", "lint"] {
        let direct = sandbox.run(&format!("{command} hack.sfc"));
        let through = sandbox.run(&format!("{command} a.bps --onto game.sfc"));
        let expected = (direct.status, direct.stdout.replace("hack.sfc", "a.bps"));
        assert_eq!((through.status, through.stdout), expected, "{command}");
    }
    sandbox.run("lint a.bps --onto game.sfc").exits(1).prints("$88:A000 is blank space");
    sandbox.run("lint a.bps").exits(0).prints("name that with --onto");
}

#[test]
fn a_hook_shows_as_code_in_a_diff_and_is_named_where_it_is_left_out() {
    let sandbox = with_hack(&[(0x8043, &[0x22, 0x00, 0x01, 0xFE]), (0x3E_0100, &[0xE8, 0x6B])]);
    let diff = sandbox.run("diff game.sfc hack.sfc --patch a.ips").exits(1);
    let diff =
        diff.prints("+        jsl sub_FE0100").prints("+        inx").prints("changes: 2 meaning");
    assert!(!diff.stdout.contains("bytes"), "{}", diff.stdout);
    sandbox.run("xref a.ips --onto game.sfc").exits(0).complains("add --entry 808043");
    sandbox.run("decode a.ips --onto game.sfc --entry 808043").exits(0).prints("jsl sub_FE0100");
}

#[test]
fn the_code_of_a_patch_alone_is_checked_from_its_entries() {
    let sandbox = Sandbox::new();
    let listing = "block $FE:0000 {\nbytes 00\n}\nblock $88:8000 {\nwrite_flag $141:set\nbra *\n}";
    sandbox.assemble("a.ips", "terranigma-ips", listing);
    sandbox.run("xref a.ips --entry 888000").exits(0).prints("sets  a.ips: $88:8000");
    let report = sandbox.run("lint a.ips --entry 888000 --json").exits(1).json();
    let finding = ["rule", "location", "offset"].map(|key| report["findings"][0][key].to_string());
    assert_eq!(finding, [r#""endless-loop""#, r#""$88:8004""#, "20"]);
}

#[test]
fn lint_notes_a_wrong_checksum_until_it_is_mended() {
    let sandbox = with_hack(&[]);
    sandbox.write("a.ips", "PATCH\0\0\0\0\x01xEOF");
    sandbox
        .run("lint game.sfc")
        .exits(0)
        .prints("game.sfc: the checksum in the ROM's header is wrong");
    sandbox.run("apply a.ips --onto game.sfc -o applied.sfc --fix-checksum").exits(0);
    sandbox.run("decode game.sfc --select map:1 -o part.txt").exits(0);
    sandbox.run("encode part.txt --into game.sfc -o encoded.sfc --fix-checksum").exits(0);
    let lint = sandbox.run("lint applied.sfc encoded.sfc").exits(0);
    assert!(!lint.stdout.contains("checksum"), "{}", lint.stdout);
    sandbox.run("diff game.sfc encoded.sfc").exits(1).prints("no change of meaning");
}

#[test]
fn a_stop_is_named_in_the_mirror_that_led_to_it() {
    // `jml $90:8000`, where a command stands that the game does not have.
    let sandbox = with_hack(&[(0x9_9000, &[0x5C, 0x00, 0x80, 0x90]), (0x10_8000, &[0x02, 0xF5])]);
    let report = sandbox.run("lint hack.sfc --entry 899000 --json").exits(1).json();
    assert_eq!(report["findings"][0]["location"], "$90:8000");
}
