//! All that the user names is used, or is named as unused.

mod common;

use common::Sandbox;

fn with_script() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("mod/a.zzs", "%\n");
    sandbox
}

#[test]
fn a_second_filter_path_or_file_that_adds_nothing_is_wrong_usage() {
    let sandbox = with_script();
    sandbox.write("docs/readme.txt", "").write("guard.mbo", "");
    let ran = sandbox.run("conformance mod --filter a.zzs --filter b.zzs");
    ran.exits(2).complains("no case matches the filter `b.zzs`");
    sandbox.run("export -o out --filter 0000.aed --filter none").exits(2).complains("`none`");
    for command in ["conformance", "lint", "xref"] {
        sandbox.run(&format!("{command} mod docs")).exits(2).complains("docs: no file of a known");
        sandbox
            .run(&format!("{command} mod guard.mbo"))
            .exits(2)
            .complains("guard.mbo: its format");
    }
    sandbox.write("mod/opproof.toml", "").write("mod/a.x.scenario.toml", "");
    sandbox.run("conformance mod/a.x.scenario.toml mod/a.zzs mod/opproof.toml").exits(0);
    sandbox.run("xref mod --id 7").exits(0).complains("no use was found of `7`");
}

#[test]
fn a_rule_that_applies_to_no_file_is_named_wherever_its_configuration_lies() {
    let sandbox = with_script();
    sandbox.write("mod/towers/a.bin", [0x6B]).write("other/b.bin", [0x6B]);
    let with_rule = |rule: &str, command: &str| {
        let line = format!("{command} mod --deny-warnings");
        sandbox.write("opproof.toml", format!("[[files]]\n{rule}")).run(&line)
    };
    let format = "format = 'terranigma-script'";
    for (glob, cause) in [
        ("mod/tower/*.bin", "matches no file"),
        ("**/*.bim", "matches no file"),
        ("others/b.bin", "matches no file"),
        (r"mod\towers\*.bin", "joined by `/`"),
        ("/mod/towers/*.bin", "starts at the folder"),
    ] {
        for command in ["conformance", "lint"] {
            let ran = with_rule(&format!("glob = '{glob}'\n{format}"), command).exits(1);
            ran.complains(&format!("opproof.toml: the rule for `{glob}`")).complains(cause);
        }
    }
    with_rule("glob = '**/*.bin'\norigin = 0x888000", "lint").exits(1).complains("a `format`");
    for glob in ["MOD/towers/*.bin", "Other/b.bin", "*/b.*"] {
        with_rule(&format!("glob = '{glob}'\n{format}"), "conformance").exits(0);
    }
    sandbox.write("mod/towers/opproof.toml", "");
    with_rule(&format!("glob = 'mod/towers/*.bin'\n{format}"), "conformance").exits(1);
}

#[test]
fn a_scenario_file_that_runs_nothing_is_named() {
    let sandbox = with_script();
    sandbox.assemble("mod/elf.aed", "zanzarah-aed", "HeadBoneID 7");
    sandbox.write("mod/a.shop.scenario.toml", "");
    sandbox.run("conformance mod --deny-warnings").exits(0);
    sandbox.run("conformance mod --deny-warnings --format zanzarah-aed").exits(0);
    sandbox.write("mod/b.shop.scenario.toml", "").write("mod/elf.x.scenario.toml", "");
    let ran = sandbox.run("conformance mod").exits(0);
    ran.complains("mod/b.shop.scenario.toml is not used").complains("elf.x.scenario.toml is not");
}

#[test]
fn a_format_is_not_forced_on_files_of_another_in_silence() {
    let sandbox = Sandbox::new();
    sandbox.write("mod/cut.mob", "w");
    let format = "--format zanzarah-script";
    for command in ["conformance", "lint", "xref"] {
        let ran = sandbox.run(&format!("{command} mod {format}"));
        ran.exits(2).complains("no zanzarah-script file was found");
    }
    for command in ["conformance", "lint", "decode", "trace", "diff mod/cut.mob"] {
        sandbox.run(&format!("{command} mod/cut.mob {format}")).complains("is a toee-mob file");
    }
    let ran = sandbox.write("mod/script", "%\n").run(&format!("conformance mod {format}"));
    ran.prints("1 passed, 0 failed, 1 skipped").complains("other formats (1) are left out");
}

#[test]
fn shards_of_different_files_filters_or_flags_do_not_merge() {
    let sandbox = Sandbox::new();
    for name in ["mod/a.zzs", "mod/b.zzs", "mod/c.zzs", "copy/a.zzs", "copy/b.zzs"] {
        sandbox.write(name, "%\n");
    }
    let merged_with = |second: &str| {
        sandbox.run(&format!("conformance {second} --shard 2/2 --json -o 2.json")).exits(0);
        sandbox.run("report 1.json 2.json --deny-warnings")
    };
    sandbox.run("conformance mod --shard 1/2 --json -o 1.json").exits(0);
    merged_with("mod --jobs 3").exits(0).prints("3 passed");
    for second in ["copy", "mod --filter [ab].zzs", "mod --code-page 1251"] {
        merged_with(second).exits(1).complains("different runs");
    }
    sandbox.write("mod/a.zzs", "Q.1\n");
    merged_with("mod").exits(1).complains("different runs");
}

#[test]
fn generated_files_replay_and_hide_no_rule() {
    let sandbox = Sandbox::new();
    let rule = "[[files]]\nglob = 'towers/*'\nformat = 'terranigma-script'\nset = { flags = [1] }";
    sandbox.write("towers/a.bin", [0x6B]).write("opproof.toml", rule);
    sandbox.run("generate zanzarah-script -o towers").exits(0).complains("are added to");
    let configuration = sandbox.text("opproof.toml");
    sandbox.run("generate zanzarah-script -o towers").exits(0);
    assert_eq!(sandbox.text("opproof.toml"), configuration);
    sandbox.run("conformance . --deny-warnings").exits(0).prints("2 passed");

    sandbox.run("generate zanzarah-script -o fresh").exits(0);
    assert_eq!(sandbox.text("opproof.toml"), configuration);
    sandbox.write("inline/opproof.toml", "files = []").run("generate toee-mob -o inline").exits(2);
    assert_eq!(sandbox.text("inline/opproof.toml"), "files = []");
}

#[test]
fn a_count_of_jobs_past_the_limit_is_cut() {
    with_script().run("conformance mod -j 100000").exits(0).complains("over the limit");
}

#[test]
fn a_path_flag_of_another_game_and_a_part_that_diff_cannot_find_are_named() {
    let sandbox = with_script();
    sandbox.assemble("base/_fb0x06.fbs", "zanzarah-fbs", "row 15 {\ninteger 1\n}");
    for command in ["conformance", "lint", "xref", "decode", "trace", "graph"] {
        let ran = sandbox.run(&format!("{command} mod/a.zzs --scripts mod --database base"));
        assert!(!ran.exits(0).complains("--scripts does nothing").stderr.contains("--database"));
    }
    sandbox.assemble("t.fbs", "zanzarah-fbs", "row 15 {\ninteger 1\n}");
    sandbox.run("diff t.fbs t.fbs --select 15 --deny-warnings").exits(0);
    sandbox.run("diff t.fbs t.fbs --select 25").exits(0).complains("has a part `25`");
    sandbox.run("diff t.fbs t.fbs --origin 8000").exits(0).complains("--origin does nothing");
    sandbox.run("diff mod/a.zzs mod/a.zzs --select 1").exits(0).complains("select");
}
