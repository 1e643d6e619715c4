//! `probe`: runs each of a ROM's handlers from many states, learns what it does, and holds the
//! table and the model against it.

mod compare;
mod fidelity;
mod findings;
mod mutate;
mod observe;
mod places;
mod seed;
mod shrink;
mod table_out;

use std::collections::{HashSet, VecDeque};

use self::compare::Comparison;
use self::findings::Findings;
use self::observe::Prober;
use self::seed::Seed;
use super::handler::{COP_VECTOR, Stuck};
use crate::limits;
use crate::model::program::Program;
use crate::tables::address::{Long, advance, in_bank};
use crate::tables::commands::Command;
use opproof_base::probe::Probe;
use opproof_base::{Error, ErrorKind, Result};
use opproof_w65816::Mode;

/// The game's table of handlers has this many words.
const TABLE_ENTRIES: u8 = 0xF0;

/// A handler is given up once it has run out of steps this often.
const MOST_TIMEOUTS: usize = 8;

pub(crate) fn run(program: &Program<'_>) -> Result<Probe> {
    let engine = describe_engine(program)?;
    let seeds = Seed::starting_set();
    let in_table = |&command: &Command| {
        command.code() < TABLE_ENTRIES || program.commands.spec(command).layout.is_ok()
    };
    let commands = (0..=u8::MAX).map(Command::of).filter(in_table);
    let findings: Vec<_> = commands.map(|command| explore(program, command, &seeds)).collect();
    let mut probe = Probe::new(findings.iter().map(Findings::row).collect());
    (probe.engine, probe.command_table) = (engine, table_out::text(&findings));
    Ok(probe)
}

/// Follows the COP vector to the dispatcher's jump, and says where that is.
fn describe_engine(program: &Program<'_>) -> Result<String> {
    let trial = Prober::new(program, Command::of(0)).run(&Seed::zeros());
    let Some(jump) = trial.dispatch_jump().map(|index| trial.handler.steps[index]) else {
        let cause = match trial.handler.end {
            Ok(_) => "returns without looking a handler up".to_owned(),
            Err(stuck) => stuck.to_string(),
        };
        let message =
            format!("no dispatcher was found: the code that the COP vector names {cause}");
        return Err(Error::new(ErrorKind::Value, COP_VECTOR as usize, message));
    };
    let at = jump.before.counter();
    let byte = |index| u32::from(program.byte(advance(at, index)).unwrap_or(0));
    let table = Long(in_bank(at, byte(2) << 8 | byte(1)));
    Ok(match jump.opcode.mode {
        Mode::AbsoluteXIndirect => format!("the dispatcher's table of handlers lies at {table}"),
        _ => format!("the dispatcher jumps to its handlers at {}", Long(at)),
    })
}

/// Runs one handler from the starting seeds, and from changes of each seed that takes a new path.
fn explore<'p>(program: &'p Program<'p>, command: Command, seeds: &[Seed]) -> Findings<'p> {
    let mut prober = Prober::new(program, command);
    let mut findings = Findings::new(&program.commands, command);
    let mut queue: VecDeque<_> = seeds.iter().cloned().collect();
    let (mut paths, mut differing, mut runs) = (HashSet::new(), Vec::new(), 0);
    while let Some(seed) = queue.pop_front() {
        let trial = prober.run(&seed);
        let comparison = Comparison::of(&mut prober, &seed, &trial);
        findings.add(&trial, &comparison);
        runs += 1;
        if let Some(difference) = comparison.difference
            && findings.differences.insert(difference.kind, difference.text).is_none()
        {
            differing.push((difference.kind, seed.clone()));
        }
        let is_hopeless = trial.own_steps().is_empty()
            || findings.stuck.get(&Stuck::OutOfSteps) == Some(&MOST_TIMEOUTS);
        if is_hopeless || prober.steps > limits::PROBE_STEPS {
            findings.is_cut_short = runs < seeds.len();
            break;
        }
        if paths.insert(trial.path()) {
            let room = limits::PROBE_RUNS.saturating_sub(runs + queue.len());
            let same_path = mutate::on_the_same_path(&seed, &trial, seeds).into_iter();
            queue.extend(same_path.chain(mutate::neighbours(&seed, &trial)).take(room));
        }
    }
    for (kind, seed) in differing {
        let smallest = shrink::describe_smallest(&mut prober, seed, kind);
        findings.differences.extend(smallest.map(|text| (kind, text)));
    }
    findings
}
