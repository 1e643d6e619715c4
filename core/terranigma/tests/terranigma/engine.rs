//! An engine of our own in the game's design, for `probe` and for `engine = "rom"`.
//!
//! Its dispatcher, its table and its pointer to the operands lie elsewhere than the game's.

use crate::{SCRIPT, at, image, try_assemble};

const DISPATCHER: u32 = 0x80_9000;
const TABLE: u32 = 0x80_9100;
const HANDLERS: u32 = 0x80_A000;
const HANDLER_BYTES: u32 = 0x60;

/// Where [`rom`] puts a script.
pub(crate) const SCRIPT_ADDRESS: u32 = 0x88_8000;

/// Points `$50` at the operands, keeps the entity in Y, and puts the place in the table in X.
const DISPATCH: &str = "rep #$20 / txy / lda $03,s / sta $51 / lda $02,s / dec a / sta $50 / \
                        lda [$50] / inc $50 / and #$00FF / asl a / tax";

/// What the words in capitals stand for in a handler.
const MACROS: [(&str, &str); 8] = [
    ("BYTE", "lda [$50] / inc $50 / and #$00FF"),
    ("WORD", "lda [$50] / inc $50 / inc $50"),
    ("NEXT", "lda $50 / sta $02,s / rti"),
    ("JUMP", "lda [$50] / sta $02,s / rti"),
    ("FAR", "lda [$50] / sta $02,s / inc $50 / lda [$50] / sta $03,s / rti"),
    ("RESUME", "lda $50 / sta $000A,x / lda $51 / sta $000B,x"),
    ("END", "pla / pla / rtl"),
    // Leaves the flag word in `$54`, the index of the flag's byte in Y, and its mask in A.
    (
        "FLAG",
        "lda [$50] / inc $50 / inc $50 / sta $54 / and #$0007 / tay / lda #$0001 / \
         shift: dey / bmi shifted / asl a / bra shift / shifted: pha / \
         lda $54 / and #$0FFF / lsr a / lsr a / lsr a / tay / pla",
    ),
];

/// Handlers that do what the documents say.
pub(crate) const RIGHT: [(u8, &str); 15] = [
    (
        0x00,
        "lda $50 / clc / adc #$0003 / sta $7F:0004,x / sep #$20 / lda $52 / sta $7F:0006,x / rep #$20 / FAR",
    ),
    (0x02, "WORD / sta $7F:0002,x / lda $50 / sta $7F:0000,x / NEXT"),
    (
        0x04,
        "lda $7F:0002,x / dec a / sta $7F:0002,x / beq done / lda $7F:0000,x / sta $50 / done: NEXT",
    ),
    (
        0x07,
        "FLAG / bit $54 / bmi set / eor #$FFFF / and $06C0,y / bra store / set: ora $06C0,y / store: sta $06C0,y / NEXT",
    ),
    (
        0x08,
        "FLAG / and $06C0,y / beq clear / lda #$8000 / clear: eor $54 / bmi on / JUMP / on: WORD / NEXT",
    ),
    (
        0x0A,
        "WORD / sta $54 / and #$7FFF / cmp $047E / beq same / lda $54 / bmi go / on: WORD / NEXT / same: lda $54 / bmi on / go: JUMP",
    ),
    (
        0x14,
        "WORD / sta $047C / BYTE / sta $0484 / BYTE / sta $0490 / WORD / sta $0492 / WORD / sta $0494 / NEXT",
    ),
    (0x29, "WORD / trb $045E / NEXT"),
    (0x2A, "WORD / trb $0454 / tsb $045E / NEXT"),
    (0x2E, "WORD / and $0454 / beq on / JUMP / on: WORD / NEXT"),
    (
        0x5F,
        "lda $0956 / cmp #$0004 / bcs on / asl a / tay / lda [$50],y / sta $02,s / rti / on: lda $50 / clc / adc #$0008 / sta $02,s / rti",
    ),
    (0xB7, "lda #$4000 / ora $0008,x / sta $0008,x / NEXT"),
    (0xBC, "RESUME / NEXT"),
    (0xBF, "WORD / sta $000A,x / dec $50 / WORD / sta $000B,x / stz $000E,x / END"),
    (0xC1, "WORD / sta $000E,x / RESUME / END"),
];

/// A ROM with these handlers, each of which first puts the entity back in X, and with a script.
pub(crate) fn rom(handlers: &[(u8, &str)], script: &[u8]) -> Vec<u8> {
    rom_with_jump("jmp ($9100,x)", handlers, script)
}

/// As [`rom`], with a dispatcher that ends in `jump`.
pub(crate) fn rom_with_jump(jump: &str, handlers: &[(u8, &str)], script: &[u8]) -> Vec<u8> {
    let assemble = |source: &str, address| {
        let source =
            MACROS.iter().fold(source.to_owned(), |it, (name, code)| it.replace(name, code));
        try_assemble(SCRIPT, &source, &at(address)).unwrap_or_else(|e| panic!("{source}: {e}"))
    };
    let mut pieces = vec![
        (0x80_FFE4, DISPATCHER.to_le_bytes()[..2].to_vec()),
        (DISPATCHER, assemble(&format!("{DISPATCH} / {jump}"), DISPATCHER)),
        (SCRIPT_ADDRESS, script.to_vec()),
    ];
    for &(code, source) in handlers {
        let address = HANDLERS + u32::from(code) * HANDLER_BYTES;
        let bytes = assemble(&format!("tyx / {source}"), address);
        assert!(bytes.len() <= HANDLER_BYTES as usize, "{source} is too long");
        pieces.push((TABLE + 2 * u32::from(code), address.to_le_bytes()[..2].to_vec()));
        pieces.push((address, bytes));
    }
    image(&Vec::from_iter(pieces.iter().map(|(address, bytes)| (*address, &bytes[..]))))
}
