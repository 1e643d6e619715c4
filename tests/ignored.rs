//! Flags come from the games, and one that does nothing for a format is named.

mod common;

use common::Sandbox;
use opproof::core::game::{Game, Mod, PathFlag, Reference, Report, Rule};

#[test]
fn an_option_that_no_format_at_hand_reads_gets_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.assemble("mod/a.aed", "zanzarah-aed", "HeadBoneID 7");
    for command in ["decode mod/a.aed", "conformance mod", "lint mod"] {
        let ran = sandbox.run(&format!("{command} --origin 8000 --code-page 1251")).exits(0);
        let ran = ran.complains("warning: --origin does nothing for zanzarah-aed");
        assert!(!ran.stderr.contains("--code-page"), "{}", ran.stderr);
    }
}

#[test]
fn a_scenario_key_that_the_emulator_never_reads_gets_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.assemble("a.bin", "terranigma-script", "rtl").assemble(
        "a.zzs",
        "zanzarah-script",
        "exit",
    );
    let ran = sandbox.run("trace a.bin --format terranigma-script --origin 888000 --set draws=[1]");
    ran.complains("the scenario key `draws` does nothing for terranigma-script");
    assert_eq!(sandbox.run("trace a.zzs --set draws=[1]").exits(0).stderr, "");
}

/// Notes each path that it is given with `--maps`.
struct Atlas;

impl Game for Atlas {
    fn name(&self) -> &'static str {
        "atlas"
    }

    fn formats(&self) -> &'static [&'static str] {
        &["zanzarah-aed"]
    }

    fn path_flags(&self) -> &'static [PathFlag] {
        const { &[PathFlag::new("maps", "DIR", "A folder of maps")] }
    }

    fn rules(&self) -> &'static [&'static Rule] {
        &[]
    }

    fn lint(&self, files: &Mod<'_>, report: &mut Report) {
        let names = files.world.named("maps").flat_map(|path| path.file_name()?.to_str());
        report.note(format!("maps: {}", names.collect::<Vec<_>>().join(" ")));
    }

    fn references(&self, _: &Mod<'_>) -> Vec<Reference> {
        Vec::new()
    }
}

#[test]
fn a_game_from_another_crate_gets_its_own_flag_and_the_formats_that_it_names() {
    let sandbox = Sandbox::new();
    sandbox.assemble("a.aed", "zanzarah-aed", "HeadBoneID 7").write("z/x", "").write("b/x", "");
    let mut registry = opproof::core::registry();
    registry.add_game(Atlas);
    let word = |word: &str| word.strip_prefix('@').map_or(word.into(), |name| sandbox.path(name));
    let words = "opproof lint @a.aed --maps @z --maps @b -o @report.txt".split(' ').map(word);
    opproof::cli::run(&registry, words).unwrap();
    assert!(sandbox.text("report.txt").contains("maps: z b"));
}

#[test]
fn a_named_folder_that_holds_nothing_of_use_gets_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.assemble("head.aed", "zanzarah-aed", "HeadBoneID 7");
    sandbox.write("base/readme.txt", "");
    let decode = "decode head.aed --actors base --deny-warnings";
    let warning = "--actors base does nothing, since it holds no .aed or .pak file";
    sandbox.run(decode).exits(1).complains(warning);
    sandbox.write("base/models/AMY.AED", sandbox.read("head.aed"));
    sandbox.run(decode).exits(0);
}
