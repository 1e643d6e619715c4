//! The rules that look at how the lines of a script lead to each other.

use opproof_base::game::Report;

use super::deck;
use super::rules::*;
use super::walk::PlacedScript;
use crate::flow::Paths;
use crate::model::Program;
use crate::tables::{Command, Context, Control, Slot};

/// Checks the scripts of one NPC or item.
pub(super) fn check(scripts: &[&PlacedScript], report: &mut Report) {
    // The deck slots that Init can fill, and its line that keeps Update from ever running.
    let (mut deck_after_init, mut endless_wait) = (None, None);
    for script in scripts {
        duplicate_labels(script, report);
        nested_conditions(script, report);
        let (program, paths) = (&script.program, Paths::of(&script.program, script.search));
        if !paths.is_complete {
            report.note(
                "a script has too many paths to look for unreachable lines and endless loops",
            );
            continue;
        }
        unreachable_lines(script, &paths, report);
        endless_loops(script, &paths, report);
        pending_mistakes(script, &paths, report);
        if program.slot == Slot::Init {
            deck_after_init = Some(deck::check(script, &paths, 0, report));
            endless_wait = unavoidable_halt(program, &paths);
        } else if let (Slot::Update, Some(filled)) =
            (program.slot, deck_after_init.or(deck::of_loose_script(program)))
        {
            deck::check(script, &paths, filled, report);
        }
        if let (Slot::Update, Some(line), Some(first)) =
            (program.slot, endless_wait, program.instructions.first())
        {
            let message = format!(
                "nothing leads to the update script: the wait on line {line} of init has no time limit"
            );
            report.add(&UNREACHABLE, script.place_of(first), message);
        }
    }
}

/// The line of a wait with no time limit, if no path through Init ends in any other way.
fn unavoidable_halt(init: &Program, paths: &Paths) -> Option<u32> {
    let (end, mut halt) = (init.instructions.len(), None);
    for (at, instruction) in
        init.instructions.iter().enumerate().filter(|&(at, _)| paths.reached[at])
    {
        match instruction.control(Context::Npc) {
            Control::Halt => halt = halt.or(Some(instruction.line)),
            Control::Pause | Control::End => return None,
            _ if paths.edges[at].iter().any(|&(to, _)| to == end) => return None,
            _ => {}
        }
    }
    halt
}

/// Reports the pages that are never opened, and the offers that have no shop to go into.
fn pending_mistakes(script: &PlacedScript, paths: &Paths, report: &mut Report) {
    if script.program.slot.context() != Context::Dialog {
        return;
    }
    for (at, instruction) in script.program.instructions.iter().enumerate() {
        if instruction.is(Command::Talk) && paths.reached[at] && !paths.shown_pages.contains(&at) {
            let message = "no waitForUser opens this page before it is replaced or the script ends";
            report.add(&TALK_NEVER_SHOWN, script.place_of(instruction), message.to_owned());
        }
        if paths.stray_offers.contains(&at) {
            let message = "this offer can be reached with no tradingCurrency before it";
            report.add(&OFFER_WITHOUT_CURRENCY, script.place_of(instruction), message.to_owned());
        }
    }
}

fn duplicate_labels(script: &PlacedScript, report: &mut Report) {
    let instructions = &script.program.instructions;
    for (label, places) in &script.program.labels {
        for &again in &places[1..] {
            let message =
                format!("line {} defines label {label} already", instructions[places[0]].line);
            report.add(&DUPLICATE_LABEL, script.place_of(&instructions[again]), message);
        }
    }
}

fn nested_conditions(script: &PlacedScript, report: &mut Report) {
    let mut open = None;
    for instruction in &script.program.instructions {
        match (instruction.control(script.program.slot.context()), open) {
            (Control::Condition, Some(line)) => {
                let message = format!("this condition is inside the block that line {line} opens");
                report.add(&NESTED_CONDITION, script.place_of(instruction), message);
            }
            (Control::Condition | Control::Skip, _) => open = Some(instruction.line),
            _ if instruction.is(Command::EndIf) => open = None,
            _ => {}
        }
    }
}

/// Reports each stretch of unreached lines once, from its first line that does something.
fn unreachable_lines(script: &PlacedScript, paths: &Paths, report: &mut Report) {
    let (program, mut start) = (&script.program, 0usize);
    for stretch in paths.reached.chunk_by(|one, other| one == other) {
        let lines = &program.instructions[start..start + stretch.len()];
        let before = start.checked_sub(1).map(|last| &program.instructions[last]);
        start += stretch.len();
        let Some(before) = before.filter(|_| !stretch[0]) else { continue };
        let control = before.control(program.slot.context());
        // An exit after a command that ends the script in passing is only tidy.
        let is_tidy = control != Control::Jump && !before.is(Command::Exit);
        let mut working = lines.iter().filter(|line| match line.command {
            Some(Command::Label | Command::Else | Command::EndIf) => false,
            Some(Command::Exit) => !is_tidy,
            _ => true,
        });
        let Some(first) = working.next() else { continue };
        let which = match working.next_back() {
            Some(last) => format!("lines {} to {}", first.line, last.line),
            None => "this line".to_owned(),
        };
        let cause = match control {
            Control::Pause | Control::Halt if program.slot == Slot::Init => {
                format!(": Init ends at its first pause, on line {}", before.line)
            }
            Control::Halt => format!(": the wait on line {} has no time limit", before.line),
            _ => String::new(),
        };
        report.add(
            &UNREACHABLE,
            script.place_of(first),
            format!("nothing leads to {which}{cause}"),
        );
    }
}

/// Reports each loop from which no path leads to a pause or an end, at its last line.
fn endless_loops(script: &PlacedScript, paths: &Paths, report: &mut Report) {
    let instructions = &script.program.instructions;
    let escapes = escapes(&script.program, paths);
    let mut walked_from = vec![None; instructions.len()];
    for start in (0..instructions.len()).filter(|&at| paths.reached[at] && !escapes[at]) {
        let (mut at, mut path) = (start, Vec::new());
        while walked_from[at].is_none() {
            walked_from[at] = Some(start);
            path.push(at);
            at = paths.edges[at].first().map_or(at, |&(to, _)| to);
        }
        // Unless the walk has met itself, it has run into a loop that is reported already.
        let cycle = path.iter().skip_while(|&&place| place != at);
        if let (Some(&first), Some(&last)) = (cycle.clone().min(), cycle.max()) {
            let line = instructions[first].line;
            let message = format!("this jump repeats from line {line} for ever, and never pauses");
            report.add(&ENDLESS_LOOP, script.place_of(&instructions[last]), message);
        }
    }
}

/// For each instruction, whether some path from it pauses, faults or ends.
fn escapes(program: &Program, paths: &Paths) -> Vec<bool> {
    let end = program.instructions.len();
    let (mut sources, mut open) = (vec![Vec::new(); end + 1], vec![end]);
    for (at, (instruction, edges)) in program.instructions.iter().zip(&paths.edges).enumerate() {
        edges.iter().for_each(|&(to, _)| sources[to].push(at));
        if edges.is_empty() || instruction.control(program.slot.context()) == Control::Pause {
            open.push(at);
        }
    }
    let mut escapes = vec![false; end + 1];
    while let Some(at) = open.pop() {
        if !std::mem::replace(&mut escapes[at], true) {
            open.extend(&sources[at]);
        }
    }
    escapes
}
