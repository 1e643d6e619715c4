//! The one table of the 256 opcodes.

use std::sync::LazyLock;

use super::{Mnemonic, Mode};
use opproof_base::{Behaviour, Op, Row, Table};

/// The coverage table. A row's index is its opcode.
pub static TABLE: Table = Table::new("65816", rows);

/// The way of a conditional branch that goes to its target.
pub const TAKEN: &str = "taken";

/// The way of a conditional branch that carries on.
pub const NOT_TAKEN: &str = "not_taken";

/// One row of the table.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Opcode {
    /// The instruction's first byte.
    pub code: u8,
    /// The operation.
    pub mnemonic: Mnemonic,
    /// How it finds its operand.
    pub mode: Mode,
}

/// Where running goes after an instruction.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Control {
    /// To the next instruction.
    Next,
    /// To the operand or to the next instruction.
    Branch,
    /// To the operand.
    Jump,
    /// To an address that is read from memory.
    JumpIndirect,
    /// To the operand, and later back to the next instruction.
    Call,
    /// To an address that is read from memory, and later back to the next instruction.
    CallIndirect,
    /// To an address that is pulled from the stack.
    Return,
    /// To an interrupt handler, which may return to the next instruction.
    Interrupt,
    /// Nowhere.
    Stop,
}

impl Opcode {
    /// The row of an opcode byte.
    pub const fn of(code: u8) -> Self {
        OPCODES[code as usize]
    }

    /// The rows of a mnemonic, in the order of their bytes.
    pub fn all_of(mnemonic: Mnemonic) -> &'static [Self] {
        static ROWS: LazyLock<Vec<Vec<Opcode>>> = LazyLock::new(|| {
            let mut rows = vec![Vec::new(); Mnemonic::ALL.len()];
            OPCODES.iter().for_each(|&row| rows[row.mnemonic as usize].push(row));
            rows
        });
        &ROWS[mnemonic as usize]
    }

    /// The row, as coverage counts it.
    pub const fn op(self) -> Op {
        TABLE.op(self.code as usize)
    }

    /// Its effect on control flow.
    pub const fn control(self) -> Control {
        use Mnemonic::*;
        match (self.mnemonic, self.mode) {
            (Bcc | Bcs | Beq | Bmi | Bne | Bpl | Bvc | Bvs, _) => Control::Branch,
            (Bra | Brl, _) | (Jmp, Mode::Absolute) | (Jml, Mode::Long) => Control::Jump,
            (Jmp | Jml, _) => Control::JumpIndirect,
            (Jsl, _) | (Jsr, Mode::Absolute) => Control::Call,
            (Jsr, _) => Control::CallIndirect,
            (Rti | Rtl | Rts, _) => Control::Return,
            (Brk | Cop, _) => Control::Interrupt,
            (Stp, _) => Control::Stop,
            _ => Control::Next,
        }
    }
}

fn rows() -> Vec<Row> {
    let row = |opcode: &Opcode| {
        let Opcode { code, mnemonic, mode } = *opcode;
        let repeats = Opcode::all_of(mnemonic).len() > 1;
        let name = mnemonic.name();
        let name = if repeats { format!("{name}_{code:02x}") } else { name.to_owned() };
        let mut row = Row::new(name, code.into(), Behaviour::Modelled);
        row.layout = mode.layout().to_owned();
        row.summary = mnemonic.summary().to_owned();
        if opcode.control() == Control::Branch {
            row.ways = &[TAKEN, NOT_TAKEN];
        }
        row
    };
    OPCODES.iter().map(row).collect()
}

/// Hands all rows to the macro `$expand`, so that the table and the processor share one list.
macro_rules! with_rows {
    ($expand:ident) => {
        $expand! {
            0x00 Brk Immediate8,
            0x01 Ora DirectXIndirect,
            0x02 Cop Immediate8,
            0x03 Ora Stack,
            0x04 Tsb Direct,
            0x05 Ora Direct,
            0x06 Asl Direct,
            0x07 Ora DirectIndirectLong,
            0x08 Php Implied,
            0x09 Ora ImmediateM,
            0x0A Asl Accumulator,
            0x0B Phd Implied,
            0x0C Tsb Absolute,
            0x0D Ora Absolute,
            0x0E Asl Absolute,
            0x0F Ora Long,
            0x10 Bpl Relative,
            0x11 Ora DirectIndirectY,
            0x12 Ora DirectIndirect,
            0x13 Ora StackIndirectY,
            0x14 Trb Direct,
            0x15 Ora DirectX,
            0x16 Asl DirectX,
            0x17 Ora DirectIndirectLongY,
            0x18 Clc Implied,
            0x19 Ora AbsoluteY,
            0x1A Inc Accumulator,
            0x1B Tcs Implied,
            0x1C Trb Absolute,
            0x1D Ora AbsoluteX,
            0x1E Asl AbsoluteX,
            0x1F Ora LongX,
            0x20 Jsr Absolute,
            0x21 And DirectXIndirect,
            0x22 Jsl Long,
            0x23 And Stack,
            0x24 Bit Direct,
            0x25 And Direct,
            0x26 Rol Direct,
            0x27 And DirectIndirectLong,
            0x28 Plp Implied,
            0x29 And ImmediateM,
            0x2A Rol Accumulator,
            0x2B Pld Implied,
            0x2C Bit Absolute,
            0x2D And Absolute,
            0x2E Rol Absolute,
            0x2F And Long,
            0x30 Bmi Relative,
            0x31 And DirectIndirectY,
            0x32 And DirectIndirect,
            0x33 And StackIndirectY,
            0x34 Bit DirectX,
            0x35 And DirectX,
            0x36 Rol DirectX,
            0x37 And DirectIndirectLongY,
            0x38 Sec Implied,
            0x39 And AbsoluteY,
            0x3A Dec Accumulator,
            0x3B Tsc Implied,
            0x3C Bit AbsoluteX,
            0x3D And AbsoluteX,
            0x3E Rol AbsoluteX,
            0x3F And LongX,
            0x40 Rti Implied,
            0x41 Eor DirectXIndirect,
            0x42 Wdm Immediate8,
            0x43 Eor Stack,
            0x44 Mvp BlockMove,
            0x45 Eor Direct,
            0x46 Lsr Direct,
            0x47 Eor DirectIndirectLong,
            0x48 Pha Implied,
            0x49 Eor ImmediateM,
            0x4A Lsr Accumulator,
            0x4B Phk Implied,
            0x4C Jmp Absolute,
            0x4D Eor Absolute,
            0x4E Lsr Absolute,
            0x4F Eor Long,
            0x50 Bvc Relative,
            0x51 Eor DirectIndirectY,
            0x52 Eor DirectIndirect,
            0x53 Eor StackIndirectY,
            0x54 Mvn BlockMove,
            0x55 Eor DirectX,
            0x56 Lsr DirectX,
            0x57 Eor DirectIndirectLongY,
            0x58 Cli Implied,
            0x59 Eor AbsoluteY,
            0x5A Phy Implied,
            0x5B Tcd Implied,
            0x5C Jml Long,
            0x5D Eor AbsoluteX,
            0x5E Lsr AbsoluteX,
            0x5F Eor LongX,
            0x60 Rts Implied,
            0x61 Adc DirectXIndirect,
            0x62 Per RelativeLong,
            0x63 Adc Stack,
            0x64 Stz Direct,
            0x65 Adc Direct,
            0x66 Ror Direct,
            0x67 Adc DirectIndirectLong,
            0x68 Pla Implied,
            0x69 Adc ImmediateM,
            0x6A Ror Accumulator,
            0x6B Rtl Implied,
            0x6C Jmp AbsoluteIndirect,
            0x6D Adc Absolute,
            0x6E Ror Absolute,
            0x6F Adc Long,
            0x70 Bvs Relative,
            0x71 Adc DirectIndirectY,
            0x72 Adc DirectIndirect,
            0x73 Adc StackIndirectY,
            0x74 Stz DirectX,
            0x75 Adc DirectX,
            0x76 Ror DirectX,
            0x77 Adc DirectIndirectLongY,
            0x78 Sei Implied,
            0x79 Adc AbsoluteY,
            0x7A Ply Implied,
            0x7B Tdc Implied,
            0x7C Jmp AbsoluteXIndirect,
            0x7D Adc AbsoluteX,
            0x7E Ror AbsoluteX,
            0x7F Adc LongX,
            0x80 Bra Relative,
            0x81 Sta DirectXIndirect,
            0x82 Brl RelativeLong,
            0x83 Sta Stack,
            0x84 Sty Direct,
            0x85 Sta Direct,
            0x86 Stx Direct,
            0x87 Sta DirectIndirectLong,
            0x88 Dey Implied,
            0x89 Bit ImmediateM,
            0x8A Txa Implied,
            0x8B Phb Implied,
            0x8C Sty Absolute,
            0x8D Sta Absolute,
            0x8E Stx Absolute,
            0x8F Sta Long,
            0x90 Bcc Relative,
            0x91 Sta DirectIndirectY,
            0x92 Sta DirectIndirect,
            0x93 Sta StackIndirectY,
            0x94 Sty DirectX,
            0x95 Sta DirectX,
            0x96 Stx DirectY,
            0x97 Sta DirectIndirectLongY,
            0x98 Tya Implied,
            0x99 Sta AbsoluteY,
            0x9A Txs Implied,
            0x9B Txy Implied,
            0x9C Stz Absolute,
            0x9D Sta AbsoluteX,
            0x9E Stz AbsoluteX,
            0x9F Sta LongX,
            0xA0 Ldy ImmediateX,
            0xA1 Lda DirectXIndirect,
            0xA2 Ldx ImmediateX,
            0xA3 Lda Stack,
            0xA4 Ldy Direct,
            0xA5 Lda Direct,
            0xA6 Ldx Direct,
            0xA7 Lda DirectIndirectLong,
            0xA8 Tay Implied,
            0xA9 Lda ImmediateM,
            0xAA Tax Implied,
            0xAB Plb Implied,
            0xAC Ldy Absolute,
            0xAD Lda Absolute,
            0xAE Ldx Absolute,
            0xAF Lda Long,
            0xB0 Bcs Relative,
            0xB1 Lda DirectIndirectY,
            0xB2 Lda DirectIndirect,
            0xB3 Lda StackIndirectY,
            0xB4 Ldy DirectX,
            0xB5 Lda DirectX,
            0xB6 Ldx DirectY,
            0xB7 Lda DirectIndirectLongY,
            0xB8 Clv Implied,
            0xB9 Lda AbsoluteY,
            0xBA Tsx Implied,
            0xBB Tyx Implied,
            0xBC Ldy AbsoluteX,
            0xBD Lda AbsoluteX,
            0xBE Ldx AbsoluteY,
            0xBF Lda LongX,
            0xC0 Cpy ImmediateX,
            0xC1 Cmp DirectXIndirect,
            0xC2 Rep Immediate8,
            0xC3 Cmp Stack,
            0xC4 Cpy Direct,
            0xC5 Cmp Direct,
            0xC6 Dec Direct,
            0xC7 Cmp DirectIndirectLong,
            0xC8 Iny Implied,
            0xC9 Cmp ImmediateM,
            0xCA Dex Implied,
            0xCB Wai Implied,
            0xCC Cpy Absolute,
            0xCD Cmp Absolute,
            0xCE Dec Absolute,
            0xCF Cmp Long,
            0xD0 Bne Relative,
            0xD1 Cmp DirectIndirectY,
            0xD2 Cmp DirectIndirect,
            0xD3 Cmp StackIndirectY,
            0xD4 Pei DirectIndirect,
            0xD5 Cmp DirectX,
            0xD6 Dec DirectX,
            0xD7 Cmp DirectIndirectLongY,
            0xD8 Cld Implied,
            0xD9 Cmp AbsoluteY,
            0xDA Phx Implied,
            0xDB Stp Implied,
            0xDC Jml AbsoluteIndirectLong,
            0xDD Cmp AbsoluteX,
            0xDE Dec AbsoluteX,
            0xDF Cmp LongX,
            0xE0 Cpx ImmediateX,
            0xE1 Sbc DirectXIndirect,
            0xE2 Sep Immediate8,
            0xE3 Sbc Stack,
            0xE4 Cpx Direct,
            0xE5 Sbc Direct,
            0xE6 Inc Direct,
            0xE7 Sbc DirectIndirectLong,
            0xE8 Inx Implied,
            0xE9 Sbc ImmediateM,
            0xEA Nop Implied,
            0xEB Xba Implied,
            0xEC Cpx Absolute,
            0xED Sbc Absolute,
            0xEE Inc Absolute,
            0xEF Sbc Long,
            0xF0 Beq Relative,
            0xF1 Sbc DirectIndirectY,
            0xF2 Sbc DirectIndirect,
            0xF3 Sbc StackIndirectY,
            0xF4 Pea Absolute,
            0xF5 Sbc DirectX,
            0xF6 Inc DirectX,
            0xF7 Sbc DirectIndirectLongY,
            0xF8 Sed Implied,
            0xF9 Sbc AbsoluteY,
            0xFA Plx Implied,
            0xFB Xce Implied,
            0xFC Jsr AbsoluteXIndirect,
            0xFD Sbc AbsoluteX,
            0xFE Inc AbsoluteX,
            0xFF Sbc LongX,
        }
    };
}
pub(crate) use with_rows;

macro_rules! table {
    ($($code:literal $mnemonic:ident $mode:ident,)*) => {
        [$(Opcode { code: $code, mnemonic: Mnemonic::$mnemonic, mode: Mode::$mode },)*]
    };
}

/// All rows, in the order of their bytes.
pub(crate) static OPCODES: [Opcode; 256] = with_rows!(table);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_opcode_has_its_control_flow_and_only_a_branch_has_ways() {
        for opcode in OPCODES {
            let control = match opcode.code {
                0x10 | 0x30 | 0x50 | 0x70 | 0x90 | 0xB0 | 0xD0 | 0xF0 => Control::Branch,
                0x4C | 0x5C | 0x80 | 0x82 => Control::Jump,
                0x6C | 0x7C | 0xDC => Control::JumpIndirect,
                0x20 | 0x22 => Control::Call,
                0xFC => Control::CallIndirect,
                0x40 | 0x60 | 0x6B => Control::Return,
                0x00 | 0x02 => Control::Interrupt,
                0xDB => Control::Stop,
                _ => Control::Next,
            };
            let ways: &[_] = if control == Control::Branch { &["taken", "not_taken"] } else { &[] };
            assert_eq!((opcode.control(), opcode.op().row().ways), (control, ways), "{opcode:?}");
        }
    }

    #[test]
    fn a_row_has_its_code_in_its_name_if_its_mnemonic_has_several() {
        let row = |code| Opcode::of(code).op().row();
        assert_eq!(
            [0xEA, 0x22, 0x20, 0xFC, 0xB7].map(|code| (&*row(code).name, &*row(code).layout)),
            [
                ("nop", ""),
                ("jsl", "long"),
                ("jsr_20", "word"),
                ("jsr_fc", "(word,x)"),
                ("lda_b7", "[byte],y")
            ]
        );
    }
}
