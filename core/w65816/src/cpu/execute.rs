//! From a row of the table to what it does.

use super::control::{BRK_VECTOR, COP_VECTOR};
use super::{Bus, Cpu, Size};
use crate::opcodes::with_rows;
use crate::{Mnemonic, Mode};

impl Cpu {
    /// Runs one instruction. A block move copies one byte, and stays in place until it is done.
    /// `wai` and `stp` only move on: what waiting means is up to the caller.
    #[inline(always)]
    pub fn step(&mut self, bus: &mut impl Bus) {
        // With an arm for each row, the optimiser resolves its mnemonic and mode ahead of time,
        // which leaves one jump an instruction.
        macro_rules! dispatch {
            ($($code:literal $mnemonic:ident $mode:ident,)*) => {
                match self.fetch(bus) {
                    $($code => self.execute(bus, Mnemonic::$mnemonic, Mode::$mode),)*
                }
            };
        }
        with_rows!(dispatch);
    }

    /// Runs an instruction whose opcode has been fetched. A debug build would keep all of this in
    /// each of its 256 copies, so only other builds inline it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn execute(&mut self, bus: &mut impl Bus, mnemonic: Mnemonic, mode: Mode) {
        use Mnemonic::*;

        // Reads an operand, and hands it to a handler.
        macro_rules! with {
            ($read:ident, $handler:ident) => {{
                let operand = self.$read(bus, mode);
                self.$handler(operand);
            }};
        }

        match mnemonic {
            Lda => with!(operand, load_a),
            Ldx => with!(index_operand, load_x),
            Ldy => with!(index_operand, load_y),
            Sta => self.store(bus, mode, self.a, self.a_size()),
            Stx => self.store(bus, mode, self.x, self.index_size()),
            Sty => self.store(bus, mode, self.y, self.index_size()),
            Stz => self.store(bus, mode, 0, self.a_size()),
            Mvn => self.move_byte(bus, 1),
            Mvp => self.move_byte(bus, -1),

            Tax => self.load_x(self.a),
            Tay => self.load_y(self.a),
            Txa => self.load_a(self.x),
            Tya => self.load_a(self.y),
            Txy => self.load_y(self.x),
            Tyx => self.load_x(self.y),
            Tsx => self.load_x(self.s),
            Txs => self.s = self.x,
            Tcs => self.s = self.a,
            Tsc => self.a = self.tested(self.s, Size::Word),
            Tcd => self.d = self.tested(self.a, Size::Word),
            Tdc => self.a = self.tested(self.d, Size::Word),
            Xba => self.xba(),

            Adc => with!(operand, adc),
            Sbc => with!(operand, sbc),
            And => with!(operand, and),
            Eor => with!(operand, eor),
            Ora => with!(operand, ora),
            Cmp => with!(operand, cmp),
            Cpx => with!(index_operand, cpx),
            Cpy => with!(index_operand, cpy),
            Bit => self.bit(bus, mode),
            Inc => self.modify(bus, mode, Self::inc),
            Dec => self.modify(bus, mode, Self::dec),
            Asl => self.modify(bus, mode, Self::asl),
            Lsr => self.modify(bus, mode, Self::lsr),
            Rol => self.modify(bus, mode, Self::rol),
            Ror => self.modify(bus, mode, Self::ror),
            Trb => self.modify(bus, mode, Self::trb),
            Tsb => self.modify(bus, mode, Self::tsb),
            Inx => self.load_x(self.x.wrapping_add(1)),
            Iny => self.load_y(self.y.wrapping_add(1)),
            Dex => self.load_x(self.x.wrapping_sub(1)),
            Dey => self.load_y(self.y.wrapping_sub(1)),

            Pha => self.push(bus, self.a, self.a_size()),
            Phx => self.push(bus, self.x, self.index_size()),
            Phy => self.push(bus, self.y, self.index_size()),
            Phd => self.push(bus, self.d, Size::Word),
            Phb => self.push_byte(bus, self.dbr),
            Phk => self.push_byte(bus, self.pbr),
            Php => self.push_byte(bus, self.p.into()),
            Pea => self.pea(bus),
            Pei => self.pei(bus),
            Per => self.per(bus),
            Pla => self.pla(bus),
            Plx => self.x = self.pull_tested(bus, self.index_size()),
            Ply => self.y = self.pull_tested(bus, self.index_size()),
            Pld => self.d = self.pull_tested(bus, Size::Word),
            Plb => self.dbr = self.pull_tested(bus, Size::Byte) as u8,
            Plp => self.plp(bus),

            Bcc | Bcs | Beq | Bne | Bmi | Bpl | Bvc | Bvs => {
                self.branch(bus, self.condition(mnemonic) == Some(true));
            }
            Bra => self.branch(bus, true),
            Brl => self.brl(bus),
            Jmp => self.jmp(bus, mode),
            Jml => self.jml(bus, mode),
            Jsr => self.jsr(bus, mode),
            Jsl => self.jsl(bus),
            Rts => self.rts(bus),
            Rtl => self.rtl(bus),
            Rti => self.rti(bus),
            Brk => self.interrupt(bus, BRK_VECTOR),
            Cop => self.interrupt(bus, COP_VECTOR),

            Clc => self.p.carry = false,
            Sec => self.p.carry = true,
            Cld => self.p.decimal = false,
            Sed => self.p.decimal = true,
            Cli => self.p.no_irq = false,
            Sei => self.p.no_irq = true,
            Clv => self.p.overflow = false,
            Rep => self.rep(bus),
            Sep => self.sep(bus),
            Xce => self.xce(),
            Wdm => self.pc = self.pc.wrapping_add(1),
            Nop | Wai | Stp => {}
        }
    }
}
