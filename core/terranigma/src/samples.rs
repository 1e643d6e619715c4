//! The real fragments, against what independent readers found in them.

use serde_json::{Value, json};

use crate::formats::{Rom, Script, Spawns};
use crate::model::item::{Item, Placed};
use crate::model::program::Program;
use crate::tables::address::{ROM_BYTES, rom_offset};
use crate::tables::shape::Shape;
use crate::testing;
use opproof_base::{Format, Options};

struct Sample {
    name: String,
    kind: String,
    is_european: bool,
    bytes: Vec<u8>,
    options: Options,
    items: Vec<Value>,
}

fn samples() -> Vec<Sample> {
    let Some(readings) = testing::real("terranigma/expected.json") else { return Vec::new() };
    let read = |name: &str| std::fs::read(readings.with_file_name(name)).unwrap();
    let rules: toml::Table = String::from_utf8(read("opproof.toml")).unwrap().parse().unwrap();
    let expected: Vec<Value> = serde_json::from_slice(&read("expected.json")).unwrap();
    let sample = |entry: &Value| {
        let text = |key: &str| entry[key].as_str().unwrap_or_default().to_owned();
        let name = text("file");
        let rule =
            rules["files"].as_array().unwrap().iter().find(|it| it["glob"].as_str() == Some(&name));
        let entries =
            rule.and_then(|rule| rule.get("entries")).map(|it| it.clone().try_into().unwrap());
        let origin = u32::from_str_radix(&text("address"), 16).ok();
        let mut options = Options::default();
        options.origin = origin;
        options.entries = entries.unwrap_or_default();
        let (bytes, items) = (read(&name), entry["items"].as_array().unwrap().clone());
        Sample {
            name,
            kind: text("kind"),
            is_european: text("revision") == "eu",
            bytes,
            options,
            items,
        }
    };
    expected.iter().map(sample).collect()
}

/// The items in the bytes from `start` on, in the form of `expected.json`.
fn described(program: &Program<'_>, start: usize, len: usize) -> Vec<Value> {
    let describe = |placed: &Placed<'_>| {
        let mut item = match &placed.item {
            Item::Command(command, args) => {
                json!({"cop": format!("{:02X}", command.code()), "args": args})
            }
            Item::Data(Shape::Choices, targets) => json!({"table": targets}),
            Item::Data(Shape::List, header) => json!({"header": header[0]}),
            Item::Data(shape, args) => {
                json!({"record": format!("{:02X}", shape.tag().unwrap()), "args": args})
            }
            Item::Opaque(bytes) => json!({"opaque": bytes.len()}),
            Item::Instruction(it) => json!({"cpu": it.opcode.mnemonic.name().to_uppercase()}),
        };
        if let Item::Instruction(instruction) = placed.item {
            match instruction.link(placed.address).filter(|link| link.is_relative) {
                Some(_) if program.space.origin.is_none() => {}
                Some(link) => item["operand"] = json!(link.to & 0xFFFF),
                None if instruction.operand_len > 0 => item["operand"] = json!(instruction.operand),
                None => {}
            }
        }
        item["offset"] = json!(placed.offset - start);
        item
    };
    let inside =
        program.items.iter().filter(|placed| (start..start + len).contains(&placed.offset));
    inside.map(describe).collect()
}

#[test]
fn every_item_is_as_expected_and_no_byte_is_left() {
    for Sample { name, kind, bytes, options, items, .. } in samples() {
        // A lone record gets a header, to make it a list.
        let start = if kind == "spawn_record" { 2 } else { 0 };
        let file = [&vec![0; start], &bytes[..]].concat();
        let decode = if kind == "script" { Script::decode } else { Spawns::decode };
        let program = decode(&file, &options).unwrap();
        assert_eq!(described(&program, start, bytes.len()), items, "{name}");
        assert_eq!((program.image(), &program.faults[..]), (&file[..], &[][..]), "{name}");
    }
}

#[test]
fn the_fragments_are_found_at_their_addresses_in_a_rom() {
    let placed = |sample: &Sample| sample.options.origin.is_some() && !sample.is_european;
    let samples: Vec<_> = samples().into_iter().filter(placed).collect();
    let (mut rom, mut options) = (vec![0; ROM_BYTES], Options::default());
    let mut put = |address, bytes: &[u8]| {
        rom[rom_offset(address).unwrap()..][..bytes.len()].copy_from_slice(bytes);
    };
    for Sample { name, kind, bytes, options: own, .. } in &samples {
        let address = own.origin.unwrap();
        put(address, bytes);
        if kind == "script" {
            options.entries.extend([address].iter().chain(&own.entries));
        } else if let Some(map) = name.strip_prefix("spawns_map_") {
            let map = u32::from_str_radix(&map[..2], 16).unwrap();
            put(0x83_8000 + 2 * map, &address.to_le_bytes()[..2]);
        }
    }
    let program = Rom::decode(&rom, &options).unwrap().program;
    for Sample { name, bytes, options, items, .. } in samples {
        let start = rom_offset(options.origin.unwrap()).unwrap();
        assert_eq!(described(&program, start, bytes.len()), items, "{name}");
    }
}
