//! Registers, memory, the ends of a trace, a user's rows, and the scenario's keys.

use super::*;
use crate::tables::address::ROM_BYTES;
use crate::tables::spec::Spec;
use crate::testing::registry;
use opproof_base::trace::{End, Scenario};
use opproof_base::{Options, Result};

fn run_bytes(bytes: &[u8], rows: &[&str], scenario: &str) -> Result<Trace> {
    let command_rows = rows.iter().map(|&row| row.to_owned()).collect();
    let mut options = Options::default();
    options.origin = Some(0x88_8000);
    options.command_rows = command_rows;
    let document = registry().find("terranigma-script")?.decode(bytes, &options)?;
    document.trace(&Scenario::parse(scenario)?, Site::alone())
}

fn addresses(trace: &Trace) -> Vec<u32> {
    trace.steps.iter().map(|step| step.at - 0x88_8000).collect()
}

#[test]
fn a_turn_starts_with_the_same_registers() {
    let script = "sta $2100 / stx $2100 / sty $2100 / php / phb / pla / sta $2100 / tsc / sta $2100 / \
                  sec / ldy #$0005 / pha / animate_and_end";
    assert_eq!(shown(&trace(script, "frames = 2")), [0, 0x1040, 0, 0x0081, 0x01FC].repeat(2));
}

#[test]
fn a_command_leaves_its_address_in_a_and_the_entity_in_y() {
    let script = "sec / occupy / sta $2100 / sty $2100 / lda $36 / rol a / sta $2100 / rtl";
    assert_eq!(shown(&trace(script, "frames = 1")), [0x8003, 0x1040, 1]);
}

#[test]
fn only_the_outermost_rtl_ends_the_turn() {
    assert_eq!(frames("jsl sub / nop / rtl / sub: / rtl", "frames = 2"), [1, 2]);
    assert_eq!(frames("jsr sub / rtl / sub: / yield / nop / rtl", "frames = 2"), [2]);
}

#[test]
fn memory_has_its_mirrors() {
    let script = "lda #$1234 / sta $1FFE / sta $7E:2000 / sta $7F:FFFE";
    let places = [
        "$7E:1FFE", "$3F:1FFE", "$81:2000", "$7F:FFFE", "$C8:8001", "$08:8001", "$89:8001", "$0DEA",
    ];
    assert_eq!(words(script, "", &places), [0x1234, 0x1234, 0, 0x1234, 0x1234, 0x1234, 0, 0x1000]);
}

#[test]
fn a_file_in_work_ram_can_read_and_change_itself() {
    // The store turns the two `stp` into `nop`.
    let listing = "//! opproof 1 terranigma-script origin=0x7E8000\n\
                   lda $7E:8012\nsta $2100\nlda #$EAEA\nsta $7E:8012\n\
                   inx\ndex\ninx\ndex\nstp\nstp\nrtl\n";
    let trace = testing::trace("terranigma-script", listing, "frames = 1", Site::alone());
    assert_eq!((shown(&trace), nops(&trace).len(), trace.end), (vec![0xDBDB], 2, End::Frames));
}

#[test]
fn the_reason_for_an_end_names_the_place() {
    for (bytes, reason) in [
        (&[0x5C, 0x34, 0x12, 0x7E][..], "$1040 goes to $7E:1234, which is not at hand"),
        (&[0xEA, 0xA9, 0x00], "the bytes at hand end inside what starts at $88:8001"),
        (&[0xEA, 0x02], "the bytes at hand end inside what starts at $88:8001"),
        (&[0xAD, 0xC0, 0x06, 0x29], "the bytes at hand end inside what starts at $88:8003"),
        (&[0x02, 0xA7, 0x6B], "no entity is left"),
        (&[0x02, 0x15, 0x6B], "the map changes"),
    ] {
        assert_eq!(run_bytes(bytes, &[], "").unwrap().reason, reason);
    }
}

#[test]
fn a_trace_says_why_it_ends() {
    for (bytes, end, steps) in [
        (&[0x6B][..], End::Frames, 60),
        (&[0x80, 0xFE], End::Budget, 10_000),
        (&[0x00, 0xDB, 0xCB, 0x02, 0xA7, 0x6B], End::Finished, 4),
        (&[], End::Outside, 0),
        (&[0xEA], End::Outside, 1),
        (&[0xA9, 0x00], End::Outside, 0),
        (&[0x02, 0x07, 0x00], End::Outside, 0),
        (&[0x5C, 0x00, 0x00, 0x7E], End::Outside, 1),
        (&[0x02, 0x22, 0x01, 0x00], End::Unknown, 1),
        (&[0xDB], End::Fault, 1),
        (&[0x38, 0xFB], End::Fault, 2),
        (&[0xE2, 0x10, 0x02, 0xBC], End::Fault, 2),
        (&[0x8A, 0x5B, 0x02, 0xBC], End::Fault, 3),
    ] {
        let trace = run_bytes(bytes, &[], "").unwrap();
        assert_eq!((trace.end, trace.steps.len()), (end, steps), "{bytes:02X?}");
    }
}

#[test]
fn a_choice_table_stops_short_also_in_a_file_without_an_origin() {
    let bytes = [0x02, 0x1A, 2, 5, 0, 11, 0, 11, 0, 11, 0, 0x02, 0xA7, 0x6B];
    let registry = registry();
    let script = registry.find("terranigma-script").unwrap();
    let document = script.decode(&bytes, &Options::default()).unwrap();
    let end = |answer: u32| {
        let scenario = Scenario::parse(&format!("choices = [{answer}]")).unwrap();
        document.trace(&scenario, Site::alone()).unwrap().end
    };
    assert_eq!([2, 3, 300].map(end), [End::Finished, End::Fault, End::Fault]);
}

#[test]
fn every_command_runs_with_any_operands_or_stops_as_unknown() {
    for row in &DEFINITIONS {
        for fill in [0x00, 0x7F, 0x80, 0xFF] {
            let bytes = [&[0x02, row.command.code()][..], &[fill; 24]].concat();
            let trace = run_bytes(&bytes, &[], "max_steps = 2\nplayer.x = 65535").unwrap();
            let Some(step) = trace.steps.first() else { continue };
            let stops = Spec::built_in(row.command).layout.is_err();
            assert_eq!(step.failed && trace.end == End::Unknown, stops, "{}", row.name);
            assert_eq!(step.modelled, row.behaviour == Behaviour::Modelled, "{}", row.name);
        }
    }
}

#[test]
fn a_users_row_gives_a_command_its_length_and_flow() {
    let bytes = [0x02, 0x4C, 0x05, 0x80, 0x6B, 0x6B];
    let run = |row, scenario: &str| {
        run_bytes(&bytes, &[row], &format!("frames = 2\n{scenario}")).unwrap()
    };
    assert_eq!(addresses(&run("4C guess 2", "")), [0, 4, 0, 4]);
    assert_eq!(addresses(&run("4C guess 2 to:code16 branch", "conditions = [true]")), [0, 5, 0, 4]);
    assert_eq!(addresses(&run("4C guess 2 to:code16 jump", "")), [0, 5, 0, 5]);
    assert_eq!(addresses(&run("4C guess 2 - yield", "")), [0, 4]);
    assert_eq!(addresses(&run("4C guess 2 - end", "")), [0, 0]);
    assert_eq!(run("4C guess 2 - may_end", "conditions = [true]").end, End::Finished);
    assert_eq!(run("4C guess 2 - jump", "").end, End::Unknown);
}

#[test]
fn a_users_row_can_call_return_loop_and_block() {
    let run =
        |bytes: &[u8], rows: &[&str]| addresses(&run_bytes(bytes, rows, "frames = 1").unwrap());
    let rows = ["4C there 2 to:code16 call", "4D back 0 - return"];
    assert_eq!(run(&[0x02, 0x4C, 0x05, 0x80, 0x6B, 0x02, 0x01], &rows), [0, 5, 4]);
    assert_eq!(run(&[0x02, 0x4C, 0x05, 0x80, 0x6B, 0x02, 0x4D], &rows), [0, 5, 4]);

    let twice = [0x02, 0x02, 0x02, 0x00, 0xEA, 0x02, 0x4C, 0x02, 0xA7, 0x6B];
    for (flow, frames) in [("loop", &[1, 1][..]), ("loop_yield", &[1, 2]), ("skip", &[1])] {
        let trace = run_bytes(&twice, &[&format!("4C guess 0 - {flow}")], "").unwrap();
        assert_eq!(Vec::from_iter(nops(&trace).iter().map(|nop| nop.1)), frames, "{flow}");
        assert!(trace.steps.iter().all(|step| step.way.is_none()), "{trace}");
    }

    let blocked = run_bytes(&[0x02, 0x4C, 0x6B], &["4C guess 0 - block"], "text_frames = 3");
    assert_eq!(events(&blocked.unwrap().steps[0]), "command row=guess; block frames=3");
}

#[test]
fn a_users_row_takes_a_condition_for_each_target_that_it_can_pass_over() {
    let bytes = [0x02, 0x4C, 0x0B, 0x80, 0x09, 0x80, 0x0A, 0x80, 0x6B, 0x6B, 0x6B, 0x6B];
    let goes_to = |flow| {
        let row = format!("4C guess 6 text:text16,one:code16,two:code16 {flow}");
        ["[true, true]", "[false, true]", "[]"].map(|answers| {
            let scenario = format!("frames = 1\nconditions = {answers}");
            addresses(&run_bytes(&bytes, &[&row], &scenario).unwrap())[1]
        })
    };
    assert_eq!(["branch", "jump", "call"].map(goes_to), [[9, 10, 8], [9, 10, 10], [9, 10, 10]]);
}

#[test]
fn a_corrected_row_loses_the_built_in_effect_and_a_renamed_one_keeps_it() {
    let first_step =
        |row| run_bytes(&[0x02, 0x07, 0x01, 0x80, 0x6B], &[row], "").unwrap().steps.remove(0);
    let (corrected, renamed) = (first_step("07 shorter 1"), first_step("07 put_flag 2"));
    assert_eq!((corrected.modelled, corrected.events[1].kind), (false, "command"));
    assert_eq!((renamed.modelled, renamed.events[1].kind), (true, "flag"));
}

#[test]
fn a_file_can_be_started_at_an_address_in_it() {
    let run = |part| run_bytes(&[0xDB, 0x6B], &[], &format!("frames = 1\nselect = '{part}'"));
    assert_eq!(addresses(&run("$88:8001").unwrap()), [1]);
    assert_eq!(addresses(&run("0x888001").unwrap()), [1]);
    for part in ["888002", "887FFF", "1888000", "start"] {
        let message = format!("`{part}` is no address in this file, which starts at $88:8000");
        assert_eq!(run(part).unwrap_err().message(), message);
    }
}

#[test]
fn a_wrong_scenario_is_refused_with_its_cause() {
    for (scenario, cause) in [
        ("flag = [1]", "unknown field `flag`"),
        ("flags = [0x8026]", "0x8026 is no flag"),
        ("frames = -1", "invalid value"),
        ("text_frames = 0", "nonzero"),
        ("counters.64 = 1", "a counter is a number from 0 to 63"),
        ("ram = [{ at = 0x2100, bytes = [1] }]", "0x2100 is not in work RAM"),
        ("entity = 0x1041", "an entity lies at"),
        ("entity = 0x0FC0", "an entity lies at"),
        ("entity = 0x2000", "an entity lies at"),
        ("flags = [0x1000]", "0x1000 is no flag"),
        ("pad = [{ buttons = ['z'] }]", "unknown variant `z`"),
        ("conditions = [1]", "expected a boolean"),
    ] {
        let error = run_bytes(&[0x6B], &[], scenario).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
}

#[test]
fn a_rom_is_started_at_a_map_a_header_or_code() {
    let mut rom = vec![0; ROM_BYTES];
    let mut put = |offset: usize, bytes: &[u8]| rom[offset..][..bytes.len()].copy_from_slice(bytes);
    put(0x03_8000 + 2 * 0x0B, &[0x00, 0x90]);
    put(0x03_9000, &[0, 0, 0xFE, 0, 0x00, 0x80, 0x88, 0xFF]);
    // The list of map $0D lacks its end.
    put(0x03_8000 + 2 * 0x0D, &[0x00, 0x91]);
    put(0x03_9100, &[0, 0, 0xFE, 0, 0x00, 0x80, 0x88]);
    // A header with pose 7, and code that shows the map and the pose.
    put(0x08_8000, &[7, 0, 0, 0, 0, 0xAD, 0x7E, 0x04, 0x8D, 0x00, 0x21]);
    put(0x08_800B, &[0xBF, 0x08, 0x00, 0x7F, 0x8D, 0x00, 0x21, 0x02, 0xA7, 0x6B]);
    let registry = registry();
    let document =
        registry.find("terranigma-rom").unwrap().decode(&rom, &Options::default()).unwrap();
    let run = |scenario| document.trace(&Scenario::parse(scenario).unwrap(), Site::alone());

    assert_eq!(shown(&run("select = 'map:0B'").unwrap()), [0x0B, 7]);
    assert_eq!(shown(&run("select = '88:8000'").unwrap()), [0, 7]);
    assert_eq!(shown(&run("select = 'C8:8005'").unwrap()), [0, 0]);
    let endless = run("select = 'map:0D'").unwrap();
    assert_eq!(endless.reason, "the spawn list runs into blank space at $83:9107");
    assert!(run("select = 'map:0C'").unwrap_err().message().contains("has no spawn list"));
    assert!(run("").unwrap_err().message().contains("select"));
}

#[test]
fn the_ports_multiply_and_divide_at_once() {
    let results = ["$4214", "$80:4216"];
    assert_eq!(words("lda #$FFFE / sta $4202", "", &results), [0, 0xFE * 0xFF]);
    let divide =
        |by| format!("lda #1000 / sta $4204 / sep #$20 / lda #{by} / sta $4206 / rep #$20");
    assert_eq!(words(&divide(7), "", &results), [142, 6]);
    assert_eq!(words(&divide(0), "", &results), [0xFFFF, 1000]);
    assert_eq!(words("lda #$0607 / sta $7E:4202", "", &["$4216", "$7E:4202"]), [0, 0x0607]);
}
