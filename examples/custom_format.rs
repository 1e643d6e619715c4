//! A format of your own, with all of opproof's commands.
//!
//! `tally` is a toy bytecode that counts. Try it:
//!
//! ```sh
//! cargo run --example custom_format -- generate tally --count 20 -o tallies
//! cargo run --example custom_format -- conformance tallies
//! ```

use std::process::ExitCode;

use opproof::core::bytes::Reader;
use opproof::core::listing::{Lister, Parser};
use opproof::core::trace::{Log, Machine, Outside, Run, Start, Stop};
use opproof::core::{
    Behaviour, Dice, Error, ErrorKind, Format, Info, Options, Registry, Result, Row, Runs, Setting,
    Table,
};

fn main() -> ExitCode {
    opproof::cli::main(&registry())
}

fn registry() -> Registry {
    let mut registry = opproof::core::registry();
    registry.add::<Tally>();
    registry
}

struct Tally;

/// An opcode and the one byte that follows it.
type Instruction = (Opcode, u8);

#[derive(Debug, Clone, Copy, PartialEq, Hash)]
enum Opcode {
    Add,
    Ask,
}

/// The one table: decoder, listing, generator and coverage all read it.
const OPCODES: [(Opcode, &str, &[&str]); 2] =
    [(Opcode::Add, "add", &[]), (Opcode::Ask, "ask", &["yes", "no"])];

static TABLE: Table = Table::new("tally", || {
    let row = |(opcode, name, ways)| {
        let mut row = Row::new(name, opcode as u32, Behaviour::Modelled);
        row.ways = ways;
        row
    };
    OPCODES.map(row).into()
});

impl Format for Tally {
    type Value<'a> = Vec<Instruction>;

    fn info() -> Info {
        let mut info = Info::new("tally", "A toy bytecode that counts", "tally");
        (info.patterns, info.tables, info.runs) = (&["*.tally"], vec![&TABLE], Runs::Whole);
        info
    }

    fn decode(bytes: &[u8], _: &Options) -> Result<Vec<Instruction>> {
        let (mut reader, mut program) = (Reader::new(bytes), Vec::new());
        while !reader.rest().is_empty() {
            let unknown = Error::new(ErrorKind::Value, reader.offset(), "unknown opcode");
            let (opcode, ..) = OPCODES.get(usize::from(reader.u8("an opcode")?)).ok_or(unknown)?;
            program.push((*opcode, reader.u8("an operand")?));
        }
        Ok(program)
    }

    fn encode(program: &Vec<Instruction>, out: &mut Vec<u8>) {
        out.extend(program.iter().flat_map(|&(opcode, operand)| [opcode as u8, operand]));
    }

    fn show(program: &Vec<Instruction>, out: &mut Lister<'_>) {
        for &(opcode, operand) in program {
            let op = TABLE.op(opcode as usize);
            out.line(op.name()).op(op).arg("operand", operand).span(1..2).size(2);
        }
    }

    fn parse<'a>(listing: &mut Parser<'_>, _: &Options) -> Result<Self::Value<'a>> {
        let mut program = Vec::new();
        listing.lines(|_, line| {
            let row = line.name_token().choose("opcode", OPCODES.map(|(_, name, _)| name))?;
            program.push((OPCODES[row].0, line.arg("an operand")?.int()?));
            Ok(())
        })?;
        Ok(program)
    }

    fn generate<'a>(dice: &mut Dice<'_>, _: &mut Setting) -> Self::Value<'a> {
        dice.list(1..=8, |dice| (dice.pick(&OPCODES).0, dice.range(0..=3)))
    }

    fn start<'v>(program: &'v Vec<Instruction>, _: &Start<'v>) -> Result<Run<'v>> {
        Ok(Run::new(Counter { program, next: 0, total: 0 }))
    }
}

#[derive(Clone, Hash)]
struct Counter<'v> {
    program: &'v [Instruction],
    next: usize,
    total: u8,
}

impl Machine for Counter<'_> {
    fn step(&mut self, outside: &mut Outside<'_>, log: &mut Log) -> Result<(), Stop> {
        let &(opcode, operand) = self.program.get(self.next).ok_or_else(Stop::finished)?;
        self.next += 1;
        log.step(&"tally".into(), self.next as u32, TABLE.op(opcode as usize));
        log.operands(operand.to_string());
        match opcode {
            Opcode::Add => {
                self.total = self.total.wrapping_add(operand);
                log.event("total").with("value", self.total);
            }
            // On a no, so many instructions are skipped.
            Opcode::Ask if outside.condition("answers")? => _ = log.way("yes"),
            Opcode::Ask => {
                self.next += usize::from(operand);
                log.way("no");
            }
        }
        Ok(())
    }

    fn outcome(&self) -> Vec<String> {
        vec![format!("total {}", self.total)]
    }
}

#[test]
fn the_format_gets_every_command() {
    use opproof::Status::{Failure, Success};

    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let run = |line: &str| {
        let word = |word: &str| word.strip_prefix('@').map_or(word.into(), path);
        let words = ["tally"].into_iter().chain(line.split(' ')).chain(["-o", "@out"]).map(word);
        let status = opproof::cli::run(&registry(), words).unwrap();
        (status, std::fs::read(path("out")).unwrap())
    };
    let prints = |line: &str, status, text: &str| {
        let (actual, out) = run(line);
        let out = String::from_utf8(out).unwrap();
        assert!(actual == status && out.contains(text), "{line}: {actual:?}\n{out}");
    };
    std::fs::write(path("a.txt"), "//! opproof 1 tally\nask 1\nadd 2\nadd 3\n").unwrap();
    assert_eq!(run("encode @a.txt"), (Success, vec![1, 1, 0, 2, 0, 3]));
    std::fs::rename(path("out"), path("a.tally")).unwrap();
    std::fs::write(path("b.tally"), [1, 1, 0, 2, 0]).unwrap();

    prints("decode @a.tally", Success, "ask 1\nadd 2\nadd 3\n");
    prints("trace @a.tally --set answers=[true]", Success, "total value=5");
    prints("trace @a.tally --all-paths", Success, "outcomes: 2");
    prints("conformance @a.tally", Success, "2/2");
    prints("conformance @b.tally", Failure, "offset 5");
    prints("formats tally", Success, "*.tally");
}
