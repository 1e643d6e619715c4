//! ZanZarah's listings, dialects and edits, against bytes that are built here field by field.

mod api;
mod archives;
mod definitions;
mod exploring;
mod game_like;
mod graph;
mod real;
mod refusals;
mod scenes;
mod scripts;
mod surroundings;
mod tables;
mod texts;
mod tree;

use std::path::Path;

use opproof_base::laws::{self, Case};
use opproof_base::listing::Source;
use opproof_base::trace::Scenario;
use opproof_base::{Codec, Dice, Document, ErrorKind, MemoryFiles, Options, Result, Site, World};

#[test]
fn modules_import_only_from_earlier_layers() {
    opproof_testing::layers::check(env!("CARGO_MANIFEST_DIR"), opproof_testing::layers::GAME);
}

fn registry() -> opproof_base::Registry {
    opproof_testing::registry_of(opproof_zanzarah::register)
}

/// The one real scene, which has another name in the repository that it is fetched from.
fn real_scene() -> Option<Vec<u8>> {
    let files = std::fs::read_dir(opproof_testing::real("zanzarah-scenes")?).unwrap();
    let mut paths = files.map(|file| file.unwrap().path());
    Some(
        std::fs::read(paths.find(|path| path.extension() == Some("scn".as_ref())).unwrap())
            .unwrap(),
    )
}

fn codec(name: &str) -> Codec {
    registry().find(&format!("zanzarah-{name}")).unwrap().clone()
}

fn encode(format: &str, listing: &str) -> Result<Vec<u8>> {
    Ok(codec(format).parse(listing, &Options::default())?.encode())
}

/// The bytes of a listing in which `;` stands for a line end.
#[track_caller]
fn assemble(format: &str, listing: &str) -> Vec<u8> {
    encode(format, &listing.replace(';', "\n")).unwrap_or_else(|error| panic!("{error}"))
}

fn decode<'a>(format: &str, bytes: &'a [u8]) -> Document<'a> {
    codec(format).decode(bytes, &Options::default()).unwrap()
}

fn scenario(keys: &str) -> Scenario {
    Scenario::parse(&keys.replace(';', "\n")).unwrap()
}

/// The listing of an NPC with its first scripts, from Trigger on.
fn scripted(uid: &str, scripts: &[&str]) -> String {
    let slots = ["trigger", "init", "update", "win", "lose"].iter().zip(scripts);
    let cells: String = slots.map(|(slot, text)| format!("script {slot} {{;{text};}};")).collect();
    format!("row {uid} {{; reference 11; {cells} }};")
}

/// The listing of a file that obeys every law, without its head.
#[track_caller]
fn listing(format: &str, bytes: &[u8]) -> String {
    let outcome = laws::check(&Case::new(&codec(format), bytes, &Options::default()));
    assert_eq!(outcome.violation, None);
    outcome.listing.unwrap().split_once('\n').unwrap().1.to_owned()
}

/// Selects a part, replaces `old` with `new` in its listing, and puts it back.
fn edit(
    format: &str,
    bytes: &[u8],
    options: &Options,
    part: &str,
    [old, new]: [&str; 2],
) -> Result<Vec<u8>> {
    let codec = codec(format);
    let listing = codec.decode(bytes, options)?.select(part)?.listing(Site::alone());
    assert!(listing.contains(old), "{listing}");
    codec.insert(bytes, &Source::read(&listing.replace(old, new))?, &Options::default())
}

/// Puts the lines of a part, in which `;` stands for a line end, into a container.
fn insert(format: &str, container: &[u8], lines: &str) -> Result<Vec<u8>> {
    insert_as("any", format, container, lines)
}

/// As [`insert`], for a listing that was made from the part `name`.
fn insert_as(name: &str, format: &str, container: &[u8], lines: &str) -> Result<Vec<u8>> {
    let part = format!("//! opproof 1 zanzarah-{format} part={name}\n{}", lines.replace(';', "\n"));
    codec(format).insert(container, &Source::read(&part)?, &Options::default())
}

/// The most plain bytes in one piece of a large file.
const PIECE: usize = 1 << 20;

fn pieces(format: &str, bytes: &[u8]) -> Vec<Vec<u8>> {
    let mut pieces = Vec::new();
    assert!(decode(format, bytes).pieces(&mut |piece| pieces.push(piece.encode())));
    pieces
}

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn sized(bytes: &[u8]) -> Vec<u8> {
    [&words(&[bytes.len() as u32]), bytes].concat()
}

fn string(column: u32, text: &[u8]) -> Vec<u8> {
    [words(&[0, column]), sized(&[text, b"\0"].concat())].concat()
}

fn npc(uid: u32, trigger: &[u8]) -> Vec<u8> {
    [words(&[uid, 3, 3, 3, 8, 0x11, 0xBEEF]), string(24, trigger), string(25, b"O.1\r\n")].concat()
}

fn table(rows: &[Vec<u8>]) -> Vec<u8> {
    [words(&[rows.len() as u32]), rows.concat(), b"junk".to_vec()].concat()
}

fn archive(entries: &[(&str, u32, u32)], data: &[u8]) -> Vec<u8> {
    let record = |&(path, offset, size): &(&str, _, _)| {
        [sized(path.as_bytes()), words(&[offset, size])].concat()
    };
    [words(&[0, entries.len() as u32]), entries.iter().flat_map(record).collect(), data.to_vec()]
        .concat()
}
