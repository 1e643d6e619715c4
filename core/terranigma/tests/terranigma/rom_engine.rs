//! Traces whose commands run through a ROM's own handlers.

use opproof_base::trace::{End, Scenario, Trace, explore};
use opproof_base::{Options, Site};

use crate::engine::{RIGHT, SCRIPT_ADDRESS, rom};
use crate::{ORIGIN, ROM, SCRIPT, assemble, at, codec};

fn scenario(engine: &str, keys: &str) -> Scenario {
    Scenario::parse(&format!("engine = '{engine}'\nselect = '{SCRIPT_ADDRESS:X}'\n{keys}")).unwrap()
}

fn trace(handlers: &[(u8, &str)], script: &str, engine: &str, keys: &str) -> Trace {
    let rom = rom(handlers, &assemble(script));
    let document = codec(ROM).decode(&rom, &Options::default()).unwrap();
    document.trace(&scenario(engine, keys), Site::alone()).unwrap()
}

/// The effects of each step, after the start of its turn.
fn effects(trace: &Trace) -> Vec<String> {
    let steps = trace.steps.iter().map(|step| {
        let events = step.events.iter().filter(|event| event.kind != "turn");
        Vec::from_iter(events.map(ToString::to_string)).join("; ")
    });
    steps.collect()
}

#[test]
fn right_handlers_take_the_same_path_as_the_model() {
    let script = "loop_begin 2 / sleep 1 / loop_next / write_flag $026:set / \
                  if_flag $026:set on / stp / on: if_flag $027:set last / stp / \
                  last: warp 3 0 0 0 0 / rtl";
    let [model, rom] = ["model", "rom"].map(|it| trace(&RIGHT, script, it, "flags = [0x27]"));
    let path = |trace: &Trace| Vec::from_iter(trace.steps.iter().map(|step| (step.at, step.way)));
    assert_eq!((path(&rom), rom.end), (path(&model), End::Finished));
    assert!(!rom.to_string().contains("fallback"), "{rom}");
    assert!(effects(&rom)[5].ends_with("flag number=$026 set=yes"), "{rom}");
}

#[test]
fn a_handler_decides_and_can_run_a_command_of_unknown_length() {
    let handlers = [(0x2A, "WORD / sta $0500 / NEXT"), (0x4D, "BYTE / NEXT")];
    let trace = trace(&handlers, "pad_lock $0800 / bytes 024DDB / rtl", "rom", "frames = 1");
    let expected =
        ["handler next=$888004; write at=$7E0500 value=$0800", "handler next=$888007", ""];
    assert_eq!(effects(&trace), expected);
}

#[test]
fn the_model_takes_over_where_a_handler_cannot_finish() {
    let handlers = [
        (0x07, "inc $0500 / top: lda $4210 / bpl top / NEXT"),
        (0xA1, "WORD / BYTE / NEXT"),
        (0xB7, "txa / sta $002E,x / NEXT"),
    ];
    let script = "write_flag $026:set / ldy $0500 / spawn_after it / mirror_on / it: bytes 024D";
    let trace = trace(&handlers, script, "rom", "");
    let effects = effects(&trace);
    let causes =
        [(0, "needs hardware"), (2, "no free slot"), (3, "breaks the list"), (4, "not ROM")];
    for (step, cause) in causes {
        assert!(effects[step].starts_with("fallback") && effects[step].contains(cause), "{trace}");
    }
    assert!(effects[0].ends_with("flag number=$026 set=yes") && effects[1].contains("y=$0000"));
    assert_eq!(trace.end, End::Unknown);
}

#[test]
fn an_entity_that_a_handler_unlinks_is_deleted() {
    let trace = trace(&[(0xA7, "stz $0DFA / stz $0DFC / NEXT")], "delete / rtl", "rom", "");
    assert_eq!((trace.steps.len(), &*trace.reason), (2, "no entity is left"));
}

#[test]
fn all_paths_tries_the_flags_that_a_handler_tests() {
    let rom = rom(&RIGHT, &assemble("if_flag $027:set end / write_flag $026:set / end: rtl"));
    let document = codec(ROM).decode(&rom, &Options::default()).unwrap();
    let found = explore(&document, &scenario("rom", "frames = 1"), Site::alone()).unwrap();
    assert_eq!(found.outcomes.len(), 2);
}

#[test]
fn a_file_that_is_no_rom_has_no_handlers() {
    let document = codec(SCRIPT).decode(&[0x6B], &at(ORIGIN)).unwrap();
    let error = document.trace(&scenario("rom", ""), Site::alone()).unwrap_err();
    assert!(error.message().contains("needs a ROM"), "{error}");
}

/// The manual and the tests of the command line use this image.
#[test]
fn the_engine_in_the_corpus_is_made_of_these_handlers() {
    let mut handlers = RIGHT.to_vec();
    handlers.retain(|handler| [0x07, 0x08, 0xC1].contains(&handler.0));
    handlers.extend([
        (0x1F, "top: lda $4210 / bpl top / NEXT"),
        (0x2A, "WORD / tsb $045E / NEXT"),
        (0x30, "BYTE / sta $0500 / NEXT"),
        (0x4D, "BYTE / cmp $0956 / bne on / JUMP / on: WORD / NEXT"),
    ]);
    let script = "write_flag $026:set / mirror_on / sleep 1 / bytes 024D001080 / stp / rtl";
    let expected = rom(&handlers, &assemble(script));
    let path = "/../../corpus/terranigma-rom/valid/small_engine.sfc";
    let path = env!("CARGO_MANIFEST_DIR").to_owned() + path;
    if std::env::var_os("OPPROOF_WRITE_ENGINE").is_some() {
        std::fs::write(&path, &expected).unwrap();
    }
    let is_same = std::fs::read(path).unwrap() == expected;
    assert!(is_same, "run this test with OPPROOF_WRITE_ENGINE=1 to write the image again");
}
