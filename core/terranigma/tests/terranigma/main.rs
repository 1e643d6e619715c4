//! Terranigma's formats, as their users see them.

mod api;
mod assembling;
mod ca65;
mod decoding;
mod engine;
mod exhirom;
mod exports;
mod flow;
mod labels;
mod lint;
mod operands;
mod other_assemblers;
mod patches;
mod probe;
mod probe_real;
mod references;
mod rom;
mod rom_blocks;
mod rom_changes;
mod rom_engine;
mod rom_parts;
mod spawns;
mod spellings;
mod tables;
mod tracking;
mod tree;
mod user_rows;

use opproof_base::laws::{self, Case};
use opproof_base::listing::Survey;
use opproof_base::{Codec, Error, ErrorKind, Options, Site};

const SCRIPT: &str = "terranigma-script";
const SPAWNS: &str = "terranigma-spawns";
const ROM: &str = "terranigma-rom";

/// Where the files of these tests lie, unless they say otherwise.
const ORIGIN: u32 = 0x88_8000;

fn registry() -> opproof_base::Registry {
    opproof_testing::registry_of(opproof_terranigma::register)
}

fn codec(format: &str) -> Codec {
    registry().find(format).unwrap().clone()
}

fn at(origin: u32) -> Options {
    let mut options = Options::default();
    options.origin = Some(origin);
    options
}

fn entered_at(entries: &[u32]) -> Options {
    let mut options = Options::default();
    options.entries = entries.to_vec();
    options
}

fn with_rows(rows: &str) -> Options {
    let mut options = at(ORIGIN);
    options.command_rows = rows.lines().map(str::to_owned).collect();
    options
}

/// Bytes from hex digits, which may be split by spaces.
fn hex(digits: &str) -> Vec<u8> {
    let digits = digits.replace(' ', "");
    let byte = |index| u8::from_str_radix(&digits[index..index + 2], 16).unwrap();
    (0..digits.len()).step_by(2).map(byte).collect()
}

/// The bytes of a listing whose lines are split by ` / `.
fn try_assemble(format: &str, source: &str, options: &Options) -> Result<Vec<u8>, Error> {
    Ok(codec(format).parse(&source.replace(" / ", "\n"), options)?.encode())
}

#[track_caller]
fn assemble(source: &str) -> Vec<u8> {
    try_assemble(SCRIPT, source, &at(ORIGIN)).unwrap_or_else(|error| panic!("{error}"))
}

/// The lines of a listing without head, comments or indentation, split by ` / `.
fn lines(listing: &str) -> String {
    let lines = listing.lines().filter_map(|line| line.split("//").next()).map(str::trim);
    lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" / ")
}

/// The [`lines`] of a file that obeys the laws, and what was counted in it.
#[track_caller]
fn decode(format: &str, bytes: &[u8], options: &Options) -> (String, Survey) {
    let codec = codec(format);
    let outcome = laws::check(&Case::new(&codec, bytes, options));
    assert_eq!(outcome.violation.map(|violation| violation.to_string()), None);
    (lines(&codec.decode(bytes, options).unwrap().listing(Site::alone())), outcome.survey)
}

/// Checks that a script's `listing` is what its own bytes decode to, without a warning.
#[track_caller]
fn check_listed(listing: &str, options: &Options) {
    let bytes = try_assemble(SCRIPT, listing, options).unwrap_or_else(|e| panic!("{listing}: {e}"));
    let (found, survey) = decode(SCRIPT, &bytes, options);
    assert_eq!((found.as_str(), warnings(&survey)), (listing, vec![]));
}

/// Checks the kind, the line and column, and the cause of an error in a listing.
#[track_caller]
fn check_error(error: &Error, kind: ErrorKind, place: (usize, usize), cause: &str) {
    let position = error.position().unwrap();
    assert_eq!((error.kind(), (position.line, position.column)), (kind, place), "{error}");
    assert!(error.message().contains(cause), "{error}");
}

#[track_caller]
fn check_refused(source: &str, kind: ErrorKind, place: (usize, usize), cause: &str) {
    check_error(&try_assemble(SCRIPT, source, &at(ORIGIN)).unwrap_err(), kind, place, cause);
}

fn warnings(survey: &Survey) -> Vec<(usize, &str)> {
    survey.warnings.iter().map(|warning| (warning.offset, warning.message.as_str())).collect()
}

/// A 4 MiB image that is blank but for some bytes at some addresses.
fn image(pieces: &[(u32, &[u8])]) -> Vec<u8> {
    let mut rom = vec![0; 4 << 20];
    for (address, bytes) in [(0xC0_FFC0, &b"TENCHI-JPN"[..])].iter().chain(pieces) {
        rom[*address as usize & 0x3F_FFFF..][..bytes.len()].copy_from_slice(bytes);
    }
    rom
}

#[test]
fn each_module_imports_only_from_earlier_layers() {
    opproof_testing::layers::check(env!("CARGO_MANIFEST_DIR"), opproof_testing::layers::GAME);
}
