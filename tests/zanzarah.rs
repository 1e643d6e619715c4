//! Editing ZanZarah's files through the command line.

mod common;

use common::Sandbox;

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
