//! Source for asar, and labels for debuggers.

use std::process::Command;

use opproof_base::patch::MadeFor;
use opproof_base::{Dice, ErrorKind, Options};

use crate::{ORIGIN, ROM, SCRIPT, SPAWNS, assemble, at, codec, hex};

fn export(format: &str, bytes: &[u8], options: &Options, syntax: &str) -> String {
    codec(format).decode(bytes, options).unwrap().export(syntax).unwrap()
}

/// The file that asar makes of `source`, from nothing and without a word.
fn assembled_by_asar(name: &str, source: &str) -> Vec<u8> {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("asar");
    let (source_file, rom) =
        (folder.join(format!("{name}.asm")), folder.join(format!("{name}.sfc")));
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(&source_file, source).unwrap();
    std::fs::write(&rom, []).unwrap();
    let ran = Command::new("asar").args([&source_file, &rom]).output().unwrap();
    let said = String::from_utf8_lossy(&ran.stderr) + String::from_utf8_lossy(&ran.stdout);
    assert!(ran.status.success() && said.trim().is_empty(), "{said}");
    std::fs::read(rom).unwrap()
}

/// No package has asar, so even CI may lack it. Electron has a tool of the same name.
fn has_asar() -> bool {
    let ran = Command::new("asar").arg("--version").output();
    let is_there = ran.is_ok_and(|ran| ran.stdout.starts_with(b"Asar"));
    if !is_there {
        eprintln!("skipped: asar is not on the PATH");
    }
    is_there
}

#[test]
fn operands_get_their_size_and_a_block_move_is_turned_round() {
    let script = "a: sep #$20 / lda #$01 / lda $0012,x / mvn $7E,$7F / bne a / bne *+40 / \
                  write_flag flag=$026:set / jml a@C8";
    let source = export(SCRIPT, &assemble(script), &at(ORIGIN), "asar");
    let code = source.lines().skip_while(|line| !line.starts_with("org"));
    let code: Vec<_> = code.filter_map(|line| line.split(';').next()).map(str::trim).collect();
    let expected = "org $888000 / start: / sep #$20 / lda.b #$01 / lda.w $0012,x / mvn $7F,$7E / \
                    bne start / db $D0,$26 / cop #$07 : dw $8026 / jml.l $C88000";
    assert_eq!(code.join(" / "), expected);
}

#[test]
fn symbols_have_the_address_through_which_their_code_runs() {
    let symbols = export(ROM, &crate::exhirom::grown(6), &Options::default(), "sym");
    let expected = "[labels]\n83:9000 list_839000\n88:8000 actor_888000\n48:8000 sub_488000\n\
                    08:9000 sub_089000\n";
    assert!(symbols.ends_with(expected), "{symbols}");

    let script = codec(SCRIPT).decode(&[0x6B], &Options::default()).unwrap();
    assert!(script.export("sym").unwrap_err().message().contains("--origin"));
    assert_eq!(script.export("ca65").unwrap_err().kind(), ErrorKind::Unsupported);
}

#[test]
fn asar_assembles_every_opcode_at_every_width() {
    if !has_asar() {
        return;
    }
    let (mut bytes, mut options) = (Vec::new(), at(0xC0_0000));
    for (narrow, code) in
        [0x00, 0x30].into_iter().flat_map(|it| (0..=255).map(move |code| (it, code)))
    {
        options.entries.push(0xC0_0000 + bytes.len() as u32);
        bytes.extend([0xE2, narrow, code, 0xDB, 0x6B, 0x60, 0x6B, 0x6B]);
    }
    assert_eq!(assembled_by_asar("opcodes", &export(SCRIPT, &bytes, &options, "asar")), bytes);
}

#[test]
fn asar_assembles_generated_files_to_the_same_bytes() {
    if !has_asar() {
        return;
    }
    for (format, count) in [(SCRIPT, 60), (SPAWNS, 10), (ROM, 2), ("terranigma-ips", 20)] {
        for index in 0..count {
            let file = codec(format).generate(&mut Dice::new(&Dice::entropy(5, index)));
            let options = &file.setting.options;
            let exported = codec(format).decode(&file.bytes, options).unwrap().export("asar");
            let expected = match (codec(format).patcher(), &exported) {
                (Some(_), Err(error)) if error.message().contains("cut a file short") => continue,
                (Some(patcher), _) => {
                    patcher.apply(&file.bytes, &[], MadeFor::Unknown).unwrap().bytes
                }
                _ if format == ROM => file.bytes[file.bytes.len() % 1024..].to_vec(),
                _ => {
                    [vec![0; options.origin.unwrap_or(0) as usize & 0x3F_FFFF], file.bytes].concat()
                }
            };
            // asar's own files end at 16 MiB.
            if expected.len() <= 16 << 20 {
                let actual = assembled_by_asar(format, &exported.unwrap());
                assert!(actual == expected, "{format} {index}");
            }
        }
    }
}

#[test]
fn asar_assembles_a_grown_rom_and_a_script_outside_the_rom() {
    if !has_asar() {
        return;
    }
    let mut rom = crate::exhirom::grown(8);
    rom[0x7E_7FFF..][..2].copy_from_slice(&[1, 2]);
    assert!(assembled_by_asar("grown", &export(ROM, &rom, &Options::default(), "asar")) == rom);
    let script = hex("EA D0FD 4C0120 0102030405060708");
    for origin in [0x7E_2000, 0x88_FFFA, 0xFF_FFFA] {
        assert_eq!(
            assembled_by_asar("alone", &export(SCRIPT, &script, &at(origin), "asar")),
            script
        );
    }
}
