//! `probe`, on an engine of our own with handlers that are right, and wrong on purpose.

use opproof_base::Options;
use opproof_base::probe::Agreement::{Agrees, Differs, Learnt, Undecided};
use opproof_base::probe::{Probe, ProbedRow};

use crate::engine::{RIGHT, rom, rom_with_jump};
use crate::{ROM, SCRIPT, codec, decode, hex, image, with_rows};

pub(crate) fn probe_image(rom: &[u8], options: &Options) -> Probe {
    codec(ROM).decode(rom, options).unwrap().probe().unwrap()
}

fn probe(handlers: &[(u8, &str)]) -> Probe {
    probe_image(&rom(handlers, &[]), &Options::default())
}

/// The row of each of `handlers`, which have different codes.
fn rows<const N: usize>(handlers: [(u8, &str); N]) -> [ProbedRow; N] {
    let probe = probe(&handlers);
    handlers.map(|(code, _)| probe.rows[usize::from(code)].clone())
}

#[test]
fn right_handlers_agree_and_missing_ones_are_undecided() {
    for row in probe(&RIGHT).rows {
        let is_there = RIGHT.iter().any(|handler| u32::from(handler.0) == row.op);
        assert_eq!(row.verdict, if is_there { Agrees } else { Undecided }, "{row:?}");
        assert_eq!(row.compared.contains(&"writes"), is_there, "{row:?}");
    }
}

#[test]
fn a_row_has_the_length_targets_exits_and_writes_that_were_seen() {
    let probe = probe(&RIGHT);
    for (code, length, targets, exits, writes) in [
        (0x00, Some(3), &[0][..], "call", "$7F:0004,X to $7F:0006,X"),
        (0x08, Some(4), &[2], "carry on, branch", ""),
        (0x2A, Some(2), &[], "carry on", "$7E:0454 to $7E:0455, $7E:045E to $7E:045F"),
        (0x5F, Some(8), &[0, 2, 4, 6], "carry on, branch", ""),
        (0xBF, None, &[0], "yield", "$000A,X to $000C,X, $000E,X to $000F,X"),
        (0xC1, Some(2), &[], "yield", "$000A,X to $000C,X, $000E,X to $000F,X"),
    ] {
        let row = &probe.rows[code];
        let found = (row.length, &row.targets[..], row.exits.join(", "), row.writes.join(", "));
        assert_eq!(found, (length, targets, exits.to_owned(), writes.to_owned()), "{row:?}");
    }
}

#[test]
fn each_wrong_handler_differs_and_says_how() {
    let wrong = [
        (0x02, "WORD / sta $7F:0002,x / NEXT", "at $7F:0000,X where the model has"),
        (0x14, "WORD / WORD / WORD / WORD / NEXT", "where the model has"),
        (0x18, "WORD / WORD / NEXT", "the handler's length is 4, but the table's is 6"),
        (0x21, "WORD / sta $7F:1060 / NEXT", "the handler leaves"),
        (0x29, "WORD / trb $045E / stz $0500 / NEXT", "$00 at $7E:0500 where the model has $01"),
        (0x2E, "WORD / and $0454 / bne on / JUMP / on: WORD / NEXT", "but the model carries on"),
        (0x2F, "lda $0454 / bne on / JUMP / on: WORD / WORD / NEXT", "address at offset 0"),
        (0x30, "BYTE / RESUME / END", "exit is `yield`, but the table's flow is `next`"),
        (0x36, "BYTE / sta $04B7 / NEXT", "at $7E:04B8"),
        (0xB2, "WORD / sec / adc $0002,x / sta $0002,x / NEXT", "$01 at $0002,X"),
        (0xB6, "lda #$BFFF / and $0008,x / sta $0008,x / inx / NEXT", "changes X from $1040"),
        (0xBC, "lda $50 / sta $000A,x / NEXT", "at $000C,X"),
        (0xBD, "RESUME / NEXT", "but the table's flow is `yield`"),
    ];
    for (row, (.., expected)) in rows(wrong.map(|it| (it.0, it.1))).into_iter().zip(wrong) {
        assert_eq!(row.verdict, Differs, "{row:?}");
        assert!(row.differences.iter().any(|text| text.contains(expected)), "{row:?}");
    }
}

#[test]
fn a_difference_comes_with_the_smallest_state_that_shows_it() {
    let [row] = rows([(0x2A, "WORD / tsb $045E / NEXT")]);
    let expected = "the handler leaves $01 at $7E:0454 where the model has $00; with the command \
                    at $BE:C3FB, operands 01 00, X = $1040, $01 at $7E:0454 and all other RAM 0";
    assert_eq!(row.differences, [expected]);
}

#[test]
fn a_handler_that_is_wrong_for_one_value_is_found() {
    let [operand, memory] = rows([
        (0x29, "WORD / cmp #$5A3C / beq on / trb $045E / on: NEXT"),
        (0x21, "lda $0A40 / cmp #$1234 / bne on / stz $0500 / on: WORD / sta $7F:0020,x / NEXT"),
    ]);
    assert!(operand.differences[0].contains("operands 3C 5A,"), "{operand:?}");
    assert!(memory.differences[0].contains("$34 at $7E:0A40, $12 at $7E:0A41"), "{memory:?}");
}

#[test]
fn what_was_not_run_or_not_compared_does_not_agree() {
    let cases = [
        (0x07, "top: bra top", "loops for ever"),
        (0x08, "top: inc $0500 / bra top", "not done after 20000 instructions"),
        (0x09, "top: lda $4210 / bpl top / NEXT", "needs hardware"),
        (0x0A, "bytes FF times=95", "blank space"),
        (0x0B, "stp", "stops the processor"),
        (0x0C, "jml $7E:2000", "not ROM"),
        (0x1D, "WORD / sta $0500 / NEXT", "does more than is modelled"),
        (0x29, "WORD / trb $045E / beq on / jsl $90:8000 / on: NEXT", "blank space"),
        (0x2A, "WORD / trb $0454 / tsb $045E / sta $2100 / NEXT", "writes to hardware"),
        (0x30, "BYTE / NEXT", "not modelled in full"),
        (0x6F, "NEXT", "not modelled in full"),
        (0xBC, "RESUME / cpx #$0000 / bne on / stz $0500 / on: NEXT", "reaches a part"),
    ];
    for (row, (.., reason)) in rows(cases.map(|it| (it.0, it.1))).into_iter().zip(cases) {
        assert_eq!(row.verdict, Undecided, "{row:?}");
        assert!(row.reason.as_ref().unwrap().contains(reason), "{row:?}");
    }
}

#[test]
fn a_row_that_claims_only_a_length_agrees_in_that() {
    let [row] = rows([(0x1D, "WORD / NEXT")]);
    assert_eq!((row.verdict, row.compared), (Agrees, vec!["length"]));
}

#[test]
fn a_length_is_where_control_goes_and_not_what_was_read() {
    let skip = "lda $50 / clc / adc #$000B / sta $02,s / rti";
    let [read_ahead, unread, rare, unskipped, varying] = rows([
        (0x4D, "BYTE / sta $0500 / NEXT"),
        (0x68, skip),
        (
            0x7C,
            "WORD / and #$0FFF / cmp $0A00 / bne on / lda $0A10 / cmp #$4321 / bne on / JUMP / on: WORD / BYTE / NEXT",
        ),
        (0x92, "BYTE / lda $0454 / beq on / JUMP / on: NEXT"),
        (0xA9, "BYTE / bne on / WORD / on: NEXT"),
    ]);
    let seen = |row: &ProbedRow| (row.verdict, row.length, row.targets.clone());
    assert_eq!(seen(&read_ahead), (Learnt, Some(1), vec![]));
    assert_eq!(seen(&unread), (Learnt, Some(11), vec![]));
    assert_eq!(seen(&rare), (Learnt, Some(5), vec![2]));
    assert_eq!(seen(&unskipped), (Learnt, Some(1), vec![1]));
    assert!(unskipped.reason.unwrap().contains("does not step over its target at 1"));
    assert_eq!((seen(&varying), varying.at_least), ((Undecided, None, vec![]), Some(1)));
}

#[test]
fn a_yield_shows_its_length_wherever_it_keeps_the_next_address() {
    let [other_field, call_next_turn, no_address] = rows([
        (0x4D, "WORD / BYTE / lda $50 / sta $0018,x / END"),
        (0x68, "WORD / sta $000A,x / lda $50 / sta $7F:0004,x / lda $52 / sta $7F:0006,x / END"),
        (0x7C, "lda #$C400 / sta $0018,x / END"),
    ]);
    let seen = |row: &ProbedRow| (row.length, row.targets.clone(), row.exits.join(", "));
    assert_eq!(seen(&other_field), (Some(3), vec![], "yield".into()));
    assert_eq!(seen(&call_next_turn), (Some(2), vec![0], "yield".into()));
    assert_eq!(seen(&no_address), (None, vec![], "end".into()));
}

#[test]
fn a_dispatcher_may_jump_in_any_way() {
    for jump in ["lda $80:9100,x / sta $10 / jmp ($0010)", "lda $80:9100,x / dec a / pha / rts"] {
        let rom = rom_with_jump(jump, &[(0x4D, "WORD / BYTE / NEXT")], &[]);
        let row = &probe_image(&rom, &Options::default()).rows[0x4D];
        assert_eq!((row.verdict, row.length), (Learnt, Some(3)), "{jump}");
    }
}

#[test]
fn the_command_table_decodes_what_the_built_in_one_cannot() {
    let handlers = [
        (0x0B, "WORD / cmp $0600 / bne on / JUMP / on: WORD / NEXT"),
        (0x18, "WORD / NEXT"),
        (0x1D, "WORD / NEXT"),
        (0x4D, "BYTE / RESUME / END"),
        (0x68, "BYTE / FAR"),
        (0x7C, "top: bra top"),
        (0x92, "lda $0454 / bne on / lda $50 / dec a / dec a / sta $000A,x / END / on: NEXT"),
        (0xA9, "END"),
    ];
    let found = probe(&handlers);
    let lines = found.command_table.lines().skip(3);
    let lines = lines.map(|line| line.split('#').next().unwrap().trim().replace('\t', " "));
    let expected = [
        "0B if_respawn_map 4 args:raw2,target:code16 branch",
        "18 cmd_18 2 args:raw2 next",
        "4D cmd_4d 1 args:raw1 yield",
        "68 cmd_68 4 args:raw1,target:code24 jump",
        "92 cmd_92 0 - wait",
        "A9 cmd_a9 0 - end",
    ];
    assert_eq!(Vec::from_iter(lines), expected);
    assert_eq!((found.rows[0x68].length, found.rows[0x68].at_least), (None, Some(4)));

    let options = with_rows(&found.command_table);
    let (listing, _) = decode(SCRIPT, &hex("024D01 0292 0268020B8088 02A9"), &options);
    assert_eq!(
        listing,
        "cmd_4d args=01 / cmd_92 / cmd_68 args=02 target=branch_1 / branch_1: / cmd_a9"
    );

    // With the table in force nothing differs, and a second probe writes it again.
    let again = probe_image(&rom(&handlers, &[]), &options);
    assert!(again.rows.iter().all(|row| row.verdict != Differs));
    assert_eq!((again.rows[0x0B].verdict, again.command_table), (Agrees, found.command_table));
}

#[test]
fn a_rom_without_a_dispatcher_is_refused() {
    for (vector, cause) in [("0000", "not ROM"), ("0080", "blank space"), ("0090", "returns")] {
        let rom = image(&[(0x80_FFE4, &hex(vector)), (0x80_9000, &hex("40"))]);
        let error = codec(ROM).decode(&rom, &Options::default()).unwrap().probe().unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
}
