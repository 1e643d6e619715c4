//! Files as people save them, and as earlier releases wrote them.

mod common;

use std::fs;

use common::{Sandbox, repository};
use sha2::{Digest, Sha256};

/// The ways in which editors save one text.
fn variants(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let crlf = text.replace('\n', "\r\n");
    let marked = format!("\u{FEFF}{crlf}");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
    vec![
        ("CRLF", crlf.clone().into()),
        ("a byte order mark", marked.clone().into()),
        ("UTF-16", utf16(u16::to_le_bytes)),
        ("big-endian UTF-16", utf16(u16::to_be_bytes)),
        ("tabs", text.replace("    ", "\t").replace(" = ", "\t=\t").into()),
        ("trailing spaces", text.replace('\n', " \t\n").into()),
        ("no final line end", text.trim_end().into()),
        ("blank lines", format!("\n{}", text.replace('\n', "\n\n")).into()),
    ]
}

/// Checks that a command prints the same for every variant of `file`, and returns that.
#[track_caller]
fn same_for_all(sandbox: &Sandbox, file: &str, text: &str, command: &str) -> Vec<u8> {
    let expected = sandbox.write(file, text).run(command).exits(0).bytes;
    for (name, bytes) in variants(text) {
        let ran = sandbox.write(file, bytes).run(command);
        assert!(ran.bytes == expected, "{file} with {name}: {}", ran.stderr);
    }
    expected
}

/// The files in `tests/stored` are never changed: a new version adds a folder beside the old ones.
#[test]
fn stored_listings_and_json_of_every_format_give_their_bytes_however_they_are_saved() {
    let sandbox = Sandbox::new();
    let digests = fs::read_to_string(repository("tests/stored/1/digests")).unwrap();
    assert_eq!(digests.lines().count(), 12);
    for (digest, format) in digests.lines().filter_map(|line| line.split_once(' ')) {
        let stored = |form: &str| repository(&format!("tests/stored/1/{format}.{form}"));
        for form in ["txt", "json"] {
            let text = fs::read_to_string(stored(form)).unwrap().replace("\r\n", "\n");
            let bytes = same_for_all(&sandbox, "saved", &text, "encode saved");
            let actual: String = Sha256::digest(bytes).iter().map(|b| format!("{b:02x}")).collect();
            assert_eq!(actual, digest, "{format}.{form}");
        }
    }
}

#[test]
fn long_form_scripts_give_the_same_bytes() {
    let command = "encode saved --format zanzarah-script";
    for text in [
        "ifNpcModifierHasValue.1\n    goto.2\nendIf\n",
        "ifNpcModifierHasValue 1\n    goto 2\nendIf\n",
    ] {
        assert_eq!(same_for_all(&Sandbox::new(), "saved", text, command), b"U.1\nK.2\n7\n");
    }
}

#[test]
fn scenarios_and_configurations_give_the_same_trace() {
    let sandbox = Sandbox::new();
    sandbox.assemble("a.bin", "zanzarah-script", "ifNpcModifierHasValue.4\nexit");
    let keys = "version = 1\n[[files]]\nglob = 'a.bin'\nformat = 'zanzarah-script'\nset = { slot = 'win' }\n";
    let configured = same_for_all(&sandbox, "opproof.toml", keys, "trace a.bin");
    assert!(configured.starts_with(b"win 1"));
    let keys = "version = 1\n[npc]\nmodifier = 4\n";
    let traced = same_for_all(&sandbox, "s.toml", keys, "trace a.bin --scenario s.toml");
    assert!(String::from_utf8(traced).unwrap().contains("-> true"));
}

#[test]
fn text_that_cannot_be_read_is_refused_with_the_cause() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.txt", b"//! opproof 1 zanzarah-aed\nModelFilename_Body \"\xE9\"")
        .write("a.aed", "old");
    let ran = sandbox.run("encode a.txt -o a.aed").exits(1);
    ran.complains("a.txt: line 2, column 21").complains("save it as UTF-8");
    assert_eq!(sandbox.text("a.aed"), "old");
}
