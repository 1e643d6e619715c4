//! Editing ZanZarah's files through the command line.

mod common;

use common::{Sandbox, repository};

const TABLES: [&str; 4] = ["_fb0x02.fbs", "_fb0x04.fbs", "_fb0x05.fbs", "_fb0x06.fbs"];
const SCENE: &str = "Resources/Worlds/sc_0001.scn";

/// The village as `original` and as `mod`, and the listings that the manual has its reader save.
fn manual() -> Sandbox {
    let (sandbox, read) = (Sandbox::new(), |path: &str| std::fs::read(repository(path)).unwrap());
    for game in ["original", "mod"] {
        for file in TABLES.into_iter().chain(["guard.aed"]) {
            let bytes = read(&format!("corpus/zanzarah-fbs/valid/village/{file}"));
            sandbox.write(format!("{game}/Data/{file}"), bytes);
        }
        sandbox.write(
            format!("{game}/{SCENE}"),
            read("corpus/zanzarah-scn/valid/village/sc_0001.scn"),
        );
    }
    let page = String::from_utf8(read("docs/zanzarah-new-npc.md")).unwrap();
    for block in page.split("```text file=").skip(1) {
        let (name, rest) = block.split_once('\n').unwrap();
        sandbox.write(name.trim(), rest.split("```").next().unwrap());
    }
    sandbox
}

#[test]
fn the_manual_leads_from_a_new_npc_to_patches() {
    let sandbox = manual();
    sandbox.run(&format!("encode place.txt --into mod/{SCENE}")).exits(0);
    sandbox.run("lint mod").exits(1).prints("trigger 5 places the NPC BA4E0004, which");
    sandbox.run("encode name.txt --into mod/Data/_fb0x02.fbs").exits(0);
    sandbox.run("encode baker.txt --into mod/Data/_fb0x05.fbs").exits(0).complains("added 4 texts");
    sandbox.run("lint mod").exits(0).prints("0 errors, 0 warnings");

    let paths = sandbox.run("trace mod/Data/_fb0x05.fbs --select Baker --all-paths").exits(0);
    paths.prints("player.items.8 +1").prints("That was my last one.").prints("outcomes: 3,");
    for file in ["Data/_fb0x02.fbs", "Data/_fb0x05.fbs", "Data/_fb0x06.fbs", SCENE] {
        sandbox.run(&format!("diff original/{file} mod/{file} --patch a.bps")).exits(1);
        sandbox.run(&format!("apply a.bps --onto original/{file} -o original/{file}")).exits(0);
        assert_eq!(sandbox.read(&format!("original/{file}")), sandbox.read(&format!("mod/{file}")));
    }
}

#[test]
fn a_text_in_place_changes_both_files_or_neither() {
    let sandbox = manual();
    let is_unchanged = |file| {
        sandbox.read(&format!("mod/Data/{file}")) == sandbox.read(&format!("original/Data/{file}"))
    };
    sandbox.write("taken.txt", sandbox.text("baker.txt").replace("row BA4E0004", "row 00002004"));
    sandbox.run("encode taken.txt --into mod/Data/_fb0x05.fbs").exits(1).complains("there already");
    assert!(TABLES.into_iter().all(is_unchanged));

    for locked in ["mod/Data/_fb0x05.fbs", "mod/Data/_fb0x06.fbs"] {
        let writable = std::fs::metadata(sandbox.path(locked)).unwrap().permissions();
        let mut read_only = writable.clone();
        read_only.set_readonly(true);
        std::fs::set_permissions(sandbox.path(locked), read_only).unwrap();
        sandbox.run("encode baker.txt --into mod/Data/_fb0x05.fbs").exits(2).complains("read-only");
        assert!(TABLES.into_iter().all(is_unchanged), "{locked}");
        std::fs::set_permissions(sandbox.path(locked), writable).unwrap();
    }
}

#[test]
fn a_result_in_another_folder_gets_its_own_dialog_table() {
    let sandbox = manual();
    let before = sandbox.write("new/readme", "").read("original/Data/_fb0x06.fbs");
    sandbox.run("encode baker.txt --into original/Data/_fb0x05.fbs -o new/_fb0x05.fbs").exits(0);
    assert_eq!(sandbox.read("original/Data/_fb0x06.fbs"), before);
    sandbox.run("decode new/_fb0x06.fbs").prints("Nobody passes").prints("Yes, please.");
}

#[test]
fn an_npc_is_selected_by_a_name_that_only_it_has() {
    let sandbox = manual();
    let select = |name| sandbox.pipe(&["decode", "mod/Data/_fb0x05.fbs", "--select", name], b"");
    select("GUARD, beaten").exits(0).prints("part=00002004");
    select("Gate guard").exits(1).complains("select one of 00001004, 00002004");
    select("gaurd").exits(1).complains("did you mean `guard`?");
}

#[test]
fn texts_come_back_in_each_code_page_that_is_named_by_its_number() {
    let sandbox = Sandbox::new();
    for (code_page, text, bytes) in [
        ("932", "妖精", &b"\x97\x64\x90\xB8"[..]),
        ("936", "精灵", b"\xBE\xAB\xC1\xE9"),
        ("950", "精靈", b"\xBA\xEB\xC6\x46"),
        ("cp949", "요정", b"\xBF\xE4\xC1\xA4"),
        ("65001", "Fée", b"F\xC3\xA9e"),
    ] {
        sandbox.write("a.txt", format!("row 11 {{\nstring \"{text}\"\n}}"));
        sandbox.run(&format!("encode a.txt --code-page {code_page} -o _fb0x02.fbs")).exits(0);
        assert!(sandbox.read("_fb0x02.fbs").ends_with(&[bytes, b"\0"].concat()), "{code_page}");
        sandbox.run(&format!("decode _fb0x02.fbs --code-page {code_page}")).exits(0).prints(text);
    }
    sandbox.run("decode _fb0x02.fbs").exits(0).prints("FÃ©e").complains("--code-page");
}

#[test]
fn encode_warns_of_an_extra_argument() {
    let encoded =
        Sandbox::new().pipe(&["encode", "-", "--format", "zanzarah-script"], b"delay.1.5");
    encoded.exits(0).complains("delay takes 1 argument (tenths), but has 2");
}

#[test]
fn game_like_files_are_made_only_of_formats_that_have_the_mode() {
    let sandbox = Sandbox::new();
    sandbox.run("generate zanzarah-scn --game-like --count 3 -o scenes").exits(0);
    sandbox.run("conformance scenes").exits(0).prints("3 passed");
    sandbox.run("generate 65816-vectors --game-like").exits(2).complains("zanzarah-aed");
}

#[test]
fn a_part_goes_only_into_a_container_of_its_kind() {
    let sandbox = Sandbox::new();
    sandbox.assemble("_fb0x05.fbs", "zanzarah-fbs", "row 14 {\n}");
    sandbox.run("decode _fb0x05.fbs --select 14 -o part.txt").exits(0);
    // Each of these decodes as a table with no rows.
    for (file, kind) in
        [("a.pak", "zanzarah-pak"), ("_fb0x00.fbs", "index"), ("_fb0x06.fbs", "table 6")]
    {
        sandbox.write(file, [0; 8]);
        sandbox.run(&format!("encode part.txt --into {file}")).exits(1).complains(kind);
        assert_eq!(sandbox.read(file), [0; 8]);
    }
    sandbox.write("copy.bin", [0; 4]).run("encode part.txt --into copy.bin").exits(0);
    assert_eq!(sandbox.read("copy.bin"), sandbox.read("_fb0x05.fbs"));
}

#[test]
fn only_the_comments_of_a_script_may_be_in_a_code_page() {
    let sandbox = Sandbox::new();
    let encode = |text| sandbox.pipe(&["encode", "-", "--format", "zanzarah-script"], text);
    assert_eq!(encode(b"\".0.15 // \"\xC4\xE0\"\r\n//\xFF\nexit").exits(0).bytes, b"\".0.15\n%\n");
    encode(b"exit\nsetModel.\xC4 // a").exits(1).complains("line 2, column 10");
    encode(b"setModel.\"a//\xC4\"").exits(1).complains("not valid UTF-8");
}

#[test]
fn xref_finds_a_uid_as_a_script_spells_it() {
    let sandbox = Sandbox::new();
    sandbox.write("a.zzs", "J.abc0005\n").run("xref a.zzs --id abc0005").exits(0).prints("talk");
}
