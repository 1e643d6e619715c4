//! Each law must fail where it should, and say where. Some letters set off a fault in this format.

use opproof_core::laws::{self, Case, Expected, Outcome, Rejection};
use opproof_core::listing::{Lister, Parser};
use opproof_core::trace::{End, Log, Machine, Outside, Run, Scenario, Start, Stop};
use opproof_core::tree::Mark;
use opproof_core::{
    Codec, Dice, Error, ErrorKind, Format, Info, Options, Result, Runs, Setting, limits, registry,
};

use crate::puppet::TABLE;

/// Dots are padding, digits are programs that loop, and capitals are faults.
struct Broken;

impl Format for Broken {
    type Value<'a> = Vec<u8>;

    fn info() -> Info {
        let mut info = Info::new("broken", "", "bin");
        info.runs = Runs::Programs;
        info
    }

    fn decode(bytes: &[u8], _: &Options) -> Result<Vec<u8>> {
        match (memchr::memchr(b'R', bytes), bytes.last()) {
            (Some(offset), _) => Err(Error::new(ErrorKind::Value, offset, "no R")),
            (_, Some(b'E')) => Err(Error::new(ErrorKind::Truncated, bytes.len(), "at the end")),
            (_, Some(b'P')) => Err(Error::new(ErrorKind::Truncated, bytes.len() + 1, "past it")),
            _ => Ok(bytes.to_vec()),
        }
    }

    fn encode(value: &Vec<u8>, out: &mut Vec<u8>) {
        out.extend_from_slice(value.strip_suffix(b"D").unwrap_or(value));
        memchr::memchr(b'B', value).into_iter().for_each(|offset| out[offset] = b'b');
    }

    fn show(value: &Vec<u8>, out: &mut Lister<'_>) {
        for &byte in unpadded(value) {
            out.line("letter").arg("code", if byte == b'L' { b'l' } else { byte }).size(1);
            out.named_if(byte == b'N', "new", 1);
            if byte.is_ascii_digit() {
                out.program(char::from(byte));
            }
        }
        // Only a file that starts with `p` keeps its padding.
        if value.starts_with(b"p") && value.ends_with(b".") {
            out.blob("padding", &value[unpadded(value).len()..], Mark::Junk);
        }
    }

    fn parse<'a>(listing: &mut Parser<'_>, _: &Options) -> Result<Self::Value<'a>> {
        let mut value = Vec::new();
        listing.lines(|_, line| match line.name() {
            "padding" => line.blob(&mut value),
            _ => line.arg("a code")?.int().map(|byte| value.push(byte)),
        })?;
        Ok(value)
    }

    fn generate<'a>(dice: &mut Dice<'_>, _: &mut Setting) -> Self::Value<'a> {
        dice.array::<2>().into()
    }

    fn pieces(value: &Vec<u8>, each: &mut dyn FnMut(Vec<u8>)) -> bool {
        unpadded(value).chunks(2).for_each(|piece| each(piece.to_vec()));
        true
    }

    fn start<'v>(value: &'v Vec<u8>, start: &Start<'v>) -> Result<Run<'v>> {
        match start.scenario.part() {
            Some("8") => Err(Error::new(ErrorKind::Part, 0, "no 8")),
            Some("9") => Err(Error::new(ErrorKind::Value, 0, "no 9")),
            _ => Ok(Run::new(Looping(value))),
        }
    }
}

fn unpadded(value: &[u8]) -> &[u8] {
    &value[..memchr::memchr(b'.', value).unwrap_or(value.len())]
}

#[derive(Clone, Hash)]
struct Looping<'v>(&'v [u8]);

impl Machine for Looping<'_> {
    fn step(&mut self, _: &mut Outside<'_>, log: &mut Log) -> Result<(), Stop> {
        log.step(&"loop".into(), 0, TABLE.op(0));
        if self.0.contains(&b'T') {
            log.event("address").with("value", self.0.as_ptr().addr());
        }
        Ok(())
    }
}

fn checked(bytes: &[u8], expected: Expected, scenario: &str) -> Outcome {
    let (codec, options) = (Codec::of::<Broken>(), Options::default());
    let scenarios = [Scenario::parse(scenario).unwrap()];
    let mut case = Case::new(&codec, bytes, &options);
    (case.expected, case.scenarios) = (expected, &scenarios);
    laws::check(&case)
}

fn verdict(bytes: &[u8], expected: Expected) -> String {
    checked(bytes, expected, "max_steps = 2").violation.map(|v| v.to_string()).unwrap_or_default()
}

fn rejected(keys: &str) -> Expected {
    Expected::Rejected(toml::from_str::<Rejection>(keys).unwrap())
}

#[test]
fn each_fault_breaks_its_law_at_its_offset() {
    for (bytes, expected) in [
        ("a1", ""),
        ("aaB", "law `bytes`, offset 2: decoding and encoding gives 0x62 in place of 0x42"),
        ("aD", "law `bytes`, offset 1: decoding and encoding gives the end in place of 0x44"),
        ("aL", "law `listing`, offset 1: parsing its listing gives 0x6c in place of 0x4c"),
        (
            "aaNa",
            "law `listing`, offset 2: its listing is refused at `letter 78 new=1`: \
             `letter` has no place for `new=`",
        ),
        ("aR", "law `expect`, offset 1: it does not decode (value): no R"),
        ("aP", "law `total`, offset 3: an error lies past the end: past it"),
        ("8", "law `trace`, offset 0: it cannot be run: no 8"),
    ] {
        assert_eq!(verdict(bytes.as_bytes(), Expected::Valid), expected);
    }
    let unsteady = verdict(b"T1", Expected::Valid);
    let start = "law `trace`, offset 0: a second run, after a round trip, has `loop 0 ";
    assert!(unsteady.starts_with(start), "{unsteady}");
    assert_eq!(checked(b"B", Expected::Valid, "").violation.unwrap().actual.unwrap(), b"b");
}

#[test]
fn an_invalid_case_must_get_the_error_that_it_names() {
    let (value, value_at_1) = (rejected("kind = 'value'"), rejected("kind = 'value'\noffset = 1"));
    for (bytes, expected, cause) in [
        ("aR", value, ""),
        ("aR", value_at_1, ""),
        ("R", value_at_1, "offset 0: it is rejected as value, not as value at 1: no R"),
        ("E", value, "offset 1: it is rejected as truncated, not as value: at the end"),
        ("aa", value_at_1, "offset 1: it decodes, but should be rejected as value"),
    ] {
        let verdict = verdict(bytes.as_bytes(), expected);
        assert_eq!(verdict.trim_start_matches("law `expect`, "), cause);
    }
}

#[test]
fn a_fuzzer_may_get_errors_from_the_decoder_and_for_its_scenario_but_no_others() {
    let passes = |bytes: &str| verdict(bytes.as_bytes(), Expected::Anything).is_empty();
    assert_eq!(["R", "E", "8", "9", "P", "B"].map(passes), [true, true, true, false, false, false]);
}

#[test]
fn a_generated_value_must_come_back() {
    let verdict = |dice: &[u8]| {
        let made = Codec::of::<Broken>().generate(&mut Dice::new(dice));
        made.violation.map(|violation| violation.to_string())
    };
    assert_eq!(verdict(b"aa"), None);
    assert_eq!(verdict(b"aB").unwrap(), "law `value`, offset 1: `66` comes back as `98`");
    assert_eq!(verdict(b"aR").unwrap(), "law `value`, offset 1: its bytes are refused: no R");
}

#[test]
fn a_large_file_obeys_the_listing_law_piece_by_piece_and_as_a_whole() {
    let padded = |start: &[u8], len| [start, &vec![b'.'; len - start.len()]].concat();
    let large = limits::WHOLE_LISTING_BYTES + 1;
    let outcome = checked(&padded(b"pa1", large), Expected::Valid, "max_steps = 2");
    assert_eq!((outcome.violation, outcome.traces[0].len()), (None, 1));
    // This trace differs only between the file and what its listing parses to.
    let outcome = checked(&padded(b"pT1", large), Expected::Valid, "max_steps = 2");
    assert!(outcome.violation.unwrap().to_string().starts_with("law `trace`"));
    // The pieces leave the padding out, and only the whole listing shows that it is lost.
    let outcome = checked(&padded(b"aa1", large), Expected::Valid, "max_steps = 2");
    assert!(outcome.violation.unwrap().to_string().contains("offset 3: parsing"));
    assert_eq!(outcome.listing, None);
    let broken = verdict(&padded(b"aaaLaa", large), Expected::Valid);
    assert!(broken.starts_with("law `listing`, offset 0: in a piece, at its offset 1: "));
}

#[test]
fn each_program_is_traced_unless_one_is_selected() {
    let traced = |scenario| -> Vec<_> {
        let traces = checked(b"1a2", Expected::Valid, scenario).traces.concat().into_iter();
        traces.map(|one| (one.part.unwrap(), one.trace.steps.len(), one.trace.end)).collect()
    };
    assert_eq!(traced("max_steps = 3"), ["1", "2"].map(|part| (part.into(), 3, End::Budget)));
    assert_eq!(traced("max_steps = 4\nselect = '2'"), [("2".into(), 4, End::Budget)]);
}

#[test]
fn a_vector_that_fails_breaks_the_law_expect_unless_a_fuzzer_wrote_it() {
    let (codec, options) = (registry().find("65816-vectors").unwrap().clone(), Options::default());
    let files = (0..).map(|index| codec.generate(&mut Dice::new(&Dice::entropy(0, index))).bytes);
    let is_array =
        |file: &Vec<u8>| file[0] == b'[' && codec.replay(file, None).unwrap().ran.len() > 3;
    let mut vectors: Vec<serde_json::Value> =
        serde_json::from_slice(&{ files }.find(is_array).unwrap()).unwrap();
    let mut spoil = |index: usize, expected| {
        let register = &mut vectors[index]["final"]["a"];
        *register = (register.as_u64().unwrap() ^ (0x100 << index)).into();
        let bytes = serde_json::to_vec(&vectors).unwrap();
        let mut case = Case::new(&codec, &bytes, &options);
        case.expected = expected;
        laws::check(&case).violation.map(|violation| violation.message)
    };
    assert!(!spoil(0, Expected::Valid).unwrap().contains("more)"));
    assert_eq!(spoil(1, Expected::Anything), None);
    assert!(spoil(2, Expected::Valid).unwrap().ends_with(" (and 2 more)"));
}
