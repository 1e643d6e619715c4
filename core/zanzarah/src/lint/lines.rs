//! The rules that look at one line of a script.

use opproof_base::game::{Report, Severity};

use super::rules::*;
use super::walk::PlacedScript;
use crate::model::{Instruction, Program, Value};
use crate::tables::{Command, Kind};

pub(super) fn check(script: &PlacedScript, report: &mut Report) {
    if script.is_guess {
        report.note(
            "a script with no slot in its name (as in NAME.init.zzs) or in opproof.toml \
             is checked in the context that its commands fit best",
        );
    }
    let program = &script.program;
    for instruction in &program.instructions {
        let mut add = |rule, message| _ = report.add(rule, script.place_of(instruction), message);
        let Some(command) = instruction.command else {
            add(&UNKNOWN_COMMAND, instruction.flaw.clone().unwrap_or_default());
            continue;
        };
        if !command.runs_in(program.slot.context()) {
            add(&WRONG_CONTEXT, command.misplaced_in(program.slot));
        }
        if let Some(message) = command.miscount(instruction.count) {
            add(&ARGUMENT_COUNT, message);
        }
        if command == Command::IfPlayerHasCards && instruction.int(0) < 0 {
            let count = instruction.int(0);
            add(
                &DISPUTED_COUNT,
                format!(
                    "the sources disagree on what ifPlayerHasCards tests with the count {count}"
                ),
            );
        }
        if let Some(message) = missing_labels(instruction, program) {
            add(&MISSING_LABEL, message);
        }
        for (severity, message) in bad_arguments(command, instruction) {
            report.add(&BAD_ARGUMENT, script.place_of(instruction), message).severity = severity;
        }
    }
}

fn bad_arguments(command: Command, instruction: &Instruction) -> Vec<(Severity, String)> {
    let [first, second, _] = instruction.ints();
    let error = |message: String| (Severity::Error, message);
    let mut found: Vec<_> = instruction.flaw.clone().map(error).into_iter().collect();
    for (position, parameter) in command.spec().parameters.iter().enumerate() {
        let Some(Value::Int(value)) = instruction.value(position) else { continue };
        let severity = match parameter.kind {
            Kind::Strict(_) | Kind::UpTo(_) => Severity::Error,
            // The lists of these are known to be incomplete, or are disputed.
            _ if matches!(command, Command::LookAtPlayer | Command::SetCamera) => continue,
            _ => Severity::Warning,
        };
        found.extend(parameter.misfit(value).map(|message| (severity, message)));
    }
    found.extend(match command {
        _ if instruction.flaw.is_some() => None,
        Command::GotoRandomLabel if first < 1 => {
            Some(error(format!("count is {first}, but a draw needs 1 or more")))
        }
        Command::GotoLabelByRandom if !(0..=100).contains(&first) => {
            Some((Severity::Warning, format!("stayPercent is {first}, which is not from 0 to 100")))
        }
        Command::DefaultWizForm if first >= 0 && !(0..=4).contains(&second) => {
            Some(error(format!("deckSlot is {second}, which is not from 0 to 4")))
        }
        _ => None,
    });
    found
}

/// Names the labels that an instruction leads to and the script lacks.
fn missing_labels(instruction: &Instruction, program: &Program) -> Option<String> {
    let (command, [first, second, third]) = (instruction.command?, instruction.ints());
    let labels = match command {
        _ if instruction.flaw.is_some() => return None,
        Command::Goto | Command::Choice => vec![first],
        Command::GotoLabelByRandom => vec![second],
        Command::SubGame => vec![third],
        Command::SetTalkLabels if third == 1 && first == second => vec![first],
        Command::SetTalkLabels if third == 1 => vec![first, second],
        Command::GotoRandomLabel => return missing_in_range(first, second, program),
        _ => return None,
    };
    let missing = labels.iter().filter(|label| !program.labels.contains_key(label));
    let missing: Vec<_> = missing.map(|label| format!("label {label}")).collect();
    (!missing.is_empty()).then(|| {
        format!("{} leads to {}, which this script lacks", command.name(), missing.join(" and "))
    })
}

fn missing_in_range(count: i32, first: i32, program: &Program) -> Option<String> {
    let (last, missing) =
        (i64::from(first) + i64::from(count) - 1, program.first_missing_label(first));
    (missing <= last).then(|| {
        format!(
            "gotoRandomLabel draws from {first} to {last}, but this script lacks label {missing}"
        )
    })
}
