//! The encoding of every opcode, against an assembler that shares nothing with our tables.

use std::process::Command;

use crate::{ORIGIN, SCRIPT, at, codec, try_assemble};
use opproof_base::Site;

/// Our line for an opcode that is followed by `12 34 56`, after `setup` has chosen the widths.
fn our_line(setup: [u8; 2], code: u8) -> (String, Vec<u8>) {
    // A `COP` would be read as a command, so its line is written out.
    if code == 0x02 {
        return ("cop #$12".to_owned(), vec![0x02, 0x12]);
    }
    let bytes = [&setup[..], &[code, 0x12, 0x34, 0x56]].concat();
    let tree = codec(SCRIPT).decode(&bytes, &at(ORIGIN)).unwrap().tree(Site::alone());
    let node = tree.locate(2).unwrap().node;
    (node.text.clone(), bytes[node.span.clone()].to_vec())
}

/// The same line as ca65 spells it.
fn their_line(line: &str) -> String {
    let line = line.replace("$56:3412", "$563412");
    match line.split_once(' ') {
        Some((name @ ("mvn" | "mvp"), banks)) => format!("{name} #{}", banks.replace(',', ",#")),
        Some((name @ ("brk" | "cop" | "wdm"), byte)) => format!("{name} {}", &byte[1..]),
        _ => line,
    }
}

/// The bytes that ca65 and ld65 make of `source`, unless they are not installed.
fn their_bytes(source: &str) -> Option<Vec<u8>> {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("ca65");
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("all.s"), source).unwrap();
    let runs: [&[&str]; 2] =
        [&["ca65", "all.s"], &["ld65", "-t", "none", "-o", "all.bin", "all.o"]];
    for run in runs {
        let output = Command::new(run[0]).args(&run[1..]).current_dir(&folder).output().ok()?;
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
    Some(std::fs::read(folder.join("all.bin")).unwrap())
}

#[test]
fn all_opcodes_at_all_widths_encode_as_ca65_has_them() {
    let (mut source, mut lines) = (".p816\n".to_owned(), Vec::new());
    for (narrow, directives) in
        [(0x00, ".a16\n.i16"), (0x10, ".a16\n.i8"), (0x20, ".a8\n.i16"), (0x30, ".a8\n.i8")]
    {
        source += &format!("{directives}\n");
        for code in 0..=255 {
            let (line, bytes) = our_line([0xE2, narrow], code);
            let ours = try_assemble(SCRIPT, &format!("sep #{narrow} / {line}"), &at(ORIGIN));
            assert_eq!(ours.unwrap()[2..], bytes, "{line}");
            source += &format!(".org $8002\n{}\n", their_line(&line));
            lines.push((line, bytes));
        }
    }
    let Some(theirs) = their_bytes(&source) else {
        assert!(std::env::var_os("OPPROOF_REQUIRE_TOOLS").is_none(), "ca65 is not installed");
        return eprintln!("skipped: ca65 is not installed");
    };
    let mut rest = &theirs[..];
    for (line, bytes) in lines {
        assert_eq!(rest.split_off(..bytes.len()), Some(&bytes[..]), "{line}");
    }
    assert_eq!(rest.len(), 0);
}
