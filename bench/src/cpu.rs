//! The 65816 core against the crate `wdc65816`, on one program in flat memory.

use std::hint::black_box;

use anyhow::{Result, ensure};
use opproof::core::run_65816;
use wdc65816::{HasAddressBus, Processor, StatusRegister};

use crate::measure::{Figure, Target};

const INSTRUCTIONS: u64 = 10_000_000;
const START: usize = 0x8000;
const MEMORY: usize = 1 << 24;

/// A loop of loads, stores, arithmetic, stack work, calls and branches, at both register widths.
#[rustfmt::skip]
const PROGRAM: &[u8] = &[
    0xA2, 0x00, 0x00,       // start: ldx #0
    0xBD, 0x00, 0x20,       // loop:  lda $2000,x
    0x18,                   //        clc
    0x69, 0x37, 0x13,       //        adc #$1337
    0x45, 0x10,             //        eor $10
    0x9F, 0x00, 0x20, 0x00, //        sta $00:2000,x
    0x20, 0x1C, 0x80,       //        jsr mix
    0xE8, 0xE8,             //        inx, inx
    0xE0, 0x00, 0x02,       //        cpx #$200
    0xD0, 0xE9,             //        bne loop
    0x80, 0xE4,             //        bra start
    0x48,                   // mix:   pha
    0xE2, 0x20,             //        sep #$20
    0x2A,                   //        rol
    0x85, 0x10,             //        sta $10
    0xC2, 0x20,             //        rep #$20
    0x7A,                   //        ply
    0x60,                   //        rts
];

struct Flat<'m>(&'m mut [u8; MEMORY]);

impl HasAddressBus for Flat<'_> {
    fn read(&mut self, address: usize) -> u8 {
        self.0[address % MEMORY]
    }

    fn write(&mut self, address: usize, value: u8) {
        self.0[address % MEMORY] = value;
    }

    fn io(&mut self) {}
}

pub(crate) fn against_wdc65816() -> Result<Vec<Figure>> {
    let (ours, theirs) =
        (|| run_65816(black_box(PROGRAM), INSTRUCTIONS), || run(black_box(PROGRAM)));
    let expected = theirs();
    let check = |registers| {
        ensure!(registers == expected, "the two processors end with other registers");
        Ok(())
    };
    let work = "Ten million 65816 instructions";
    let baseline = ("wdc65816", || check(theirs()));
    Ok(vec![Figure::timed(work, || check(ours()), baseline, Target::Faster(1.0))?])
}

fn run(program: &[u8]) -> [u16; 3] {
    let mut bytes = vec![0; MEMORY];
    bytes[START..][..program.len()].copy_from_slice(program);
    let mut memory = Flat(bytes.first_chunk_mut().expect("it was made this long"));
    let p = StatusRegister::from_byte(0, false);
    let mut cpu = Processor { pc: START as u16, s: 0x01FF, p, ..Processor::default() };
    (0..INSTRUCTIONS).for_each(|_| cpu.step(&mut memory));
    [[cpu.a, cpu.b], [cpu.xl, cpu.xh], [cpu.yl, cpu.yh]].map(u16::from_le_bytes)
}
