//! A processor and its memory, as a vector has them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Bus, Cpu, Opcode, Widths};
use opproof_base::Dice;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Fields", into = "Fields")]
pub(crate) struct State {
    pub(crate) cpu: Cpu,
    pub(crate) ram: SparseRam,
}

/// The bytes that a vector lists. All others are 0.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct SparseRam(pub(crate) BTreeMap<u32, u8>);

#[derive(Serialize, Deserialize)]
#[serde(expecting = "a state with registers and `ram`")]
struct Fields {
    pc: u16,
    s: u16,
    p: u8,
    a: u16,
    x: u16,
    y: u16,
    dbr: u8,
    d: u16,
    pbr: u8,
    e: u8,
    ram: Vec<(u32, u8)>,
}

impl State {
    /// A native-mode state that is about to run `code`, with a value for each byte that it reads.
    /// Values at which addresses wrap are frequent.
    pub(crate) fn random(dice: &mut Dice<'_>, code: u8) -> Self {
        let [a, x, y, s, d, pc] =
            [(); 6].map(|()| u16::from_le_bytes([edgy_byte(dice), edgy_byte(dice)]));
        let (pbr, dbr, p) = (edgy_byte(dice), edgy_byte(dice), dice.u8());
        let mask = if Widths::of_status(p).wide_index { 0xFFFF } else { 0xFF };
        let cpu =
            Cpu { a, x: x & mask, y: y & mask, s, d, pc, pbr, dbr, p: p.into(), emulation: false };

        let ram = SparseRam(BTreeMap::from([(cpu.counter(), code)]));
        let mut memory = RandomMemory { ram, dice };
        { cpu }.step(&mut memory);
        Self { cpu, ram: memory.ram }
    }

    /// The instruction that is about to run.
    pub(crate) fn opcode(&self) -> Opcode {
        Opcode::of(self.ram.get(self.cpu.counter()))
    }

    /// The state one instruction later.
    pub(crate) fn stepped(&self) -> Self {
        let mut next = self.clone();
        next.cpu.step(&mut next.ram);
        next
    }

    /// Where this state, which came of `initial`, differs from `expected`: in the registers, at
    /// the addresses that `expected` lists, and by writes to addresses that it does not list.
    pub(crate) fn differences(&self, initial: &Self, expected: &Self) -> Vec<String> {
        let registers = registers(&self.cpu).zip(registers(&expected.cpu));
        let registers = registers.filter(|(found, wanted)| found != wanted).map(
            |((name, digits, found), (_, _, wanted))| {
                let digits = usize::from(digits);
                format!("register {name} is ${found:0digits$X}, expected ${wanted:0digits$X}")
            },
        );
        let bytes = expected.ram.0.iter().filter_map(|(&address, &wanted)| {
            let found = self.ram.get(address);
            (found != wanted).then(|| {
                format!(
                    "address {address} (${address:06X}) is ${found:02X}, expected ${wanted:02X}"
                )
            })
        });
        let is_unlisted_write = |(address, value): &(&u32, &u8)| {
            !expected.ram.0.contains_key(address) && initial.ram.0.get(address) != Some(value)
        };
        let unlisted = self.ram.0.iter().filter(is_unlisted_write).map(|(address, value)| {
            format!(
                "address {address} (${address:06X}) is written with ${value:02X}, but `final` \
                 does not list it"
            )
        });
        registers.chain(bytes).chain(unlisted).collect()
    }
}

/// Each register's name, hex digits and value.
fn registers(cpu: &Cpu) -> impl Iterator<Item = (&'static str, u8, u16)> {
    let others = [("pc", 4, cpu.pc), ("pbr", 2, cpu.pbr.into()), ("e", 1, cpu.emulation.into())];
    others.into_iter().chain(cpu.registers())
}

impl SparseRam {
    fn get(&self, address: u32) -> u8 {
        self.0.get(&address).copied().unwrap_or(0)
    }
}

impl Bus for SparseRam {
    fn read(&mut self, address: u32) -> u8 {
        self.get(address)
    }

    fn write(&mut self, address: u32, value: u8) {
        self.0.insert(address, value);
    }
}

/// Makes up each byte when it is first read.
struct RandomMemory<'d, 'e> {
    ram: SparseRam,
    dice: &'d mut Dice<'e>,
}

impl Bus for RandomMemory<'_, '_> {
    fn read(&mut self, address: u32) -> u8 {
        *self.ram.0.entry(address).or_insert_with(|| edgy_byte(self.dice))
    }

    fn write(&mut self, _address: u32, _value: u8) {}
}

fn edgy_byte(dice: &mut Dice<'_>) -> u8 {
    if dice.one_in(3) { *dice.pick(&[0x00, 0x00, 0x7F, 0x80, 0x99, 0xFF, 0xFF]) } else { dice.u8() }
}

impl TryFrom<Fields> for State {
    type Error = String;

    fn try_from(fields: Fields) -> Result<Self, String> {
        let Fields { pc, s, p, a, x, y, dbr, d, pbr, e, ram } = fields;
        if e > 1 {
            return Err(format!("`e` is {e}, and must be 0 or 1"));
        }
        let mut bytes = BTreeMap::new();
        for (address, value) in ram {
            if address >> 24 != 0 {
                return Err(format!("address {address} has more than 24 bits"));
            }
            if bytes.insert(address, value).is_some_and(|earlier| earlier != value) {
                return Err(format!("address {address} is listed with two values"));
            }
        }
        let cpu = Cpu { a, x, y, s, d, pc, pbr, dbr, p: p.into(), emulation: e == 1 };
        Ok(Self { cpu, ram: SparseRam(bytes) })
    }
}

impl From<State> for Fields {
    fn from(State { cpu, ram }: State) -> Self {
        let Cpu { a, x, y, s, d, pc, pbr, dbr, p, emulation } = cpu;
        let (p, e, ram) = (p.into(), emulation.into(), Vec::from_iter(ram.0));
        Self { pc, s, p, a, x, y, dbr, d, pbr, e, ram }
    }
}
