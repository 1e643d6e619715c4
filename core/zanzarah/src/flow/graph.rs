//! The control flow of a script and of those that it starts, with the text that the player reads.

use std::collections::BTreeMap;

use opproof_base::Result;
use opproof_base::flow::{Flow, FlowNode};
use opproof_base::trace::Start;

use super::paths::{Paths, Way};
use crate::emulator::Setup;
use crate::install::{Library, selected_row};
use crate::limits;
use crate::model::{Instruction, LabelSearch, Opening, Program, Script, Scripts, Table, Value};
use crate::tables::{Command, Control, Slot};

pub(crate) fn of_script(script: &Script<'_>, start: &Start<'_>) -> Result<Flow> {
    let setup: Setup = start.scenario.setup()?;
    let opening = Opening::of_script(script, setup.slot, Scripts::default(), start);
    Ok(draw(&opening, setup.label_search, &Library::new(start.site, start.options)))
}

pub(crate) fn of_table(table: &Table<'_>, start: &Start<'_>) -> Result<Flow> {
    let setup: Setup = start.scenario.setup()?;
    let opening = Opening::of_table(table, selected_row(table, start)?.as_deref(), setup.slot)?;
    Ok(draw(&opening, setup.label_search, &Library::new(start.site, start.options)))
}

fn draw(opening: &Opening, search: LabelSearch, library: &Library<'_>) -> Flow {
    let (mut flow, mut entries, mut handovers) = (Flow::default(), BTreeMap::new(), Vec::new());
    let mut slots = vec![opening.slot];
    slots.extend((opening.slot == Slot::Init).then_some(Slot::Update));
    let mut done = 0;
    while let Some(&slot) = slots.get(done) {
        done += 1;
        let Some(program) = opening.scripts.get(slot) else { continue };
        let first = flow.nodes.len();
        let entry = add_program(program, search, library, &mut flow);
        entries.insert(slot, entry);
        flow.entries.push((program.name.to_string(), entry));
        for (node, instruction) in
            (first..).zip(program.instructions.iter().filter(|i| is_drawn(i)))
        {
            for &(slot, way) in started_by(instruction) {
                handovers.push((node, slot, way));
                slots.extend((!slots.contains(&slot)).then_some(slot));
            }
        }
    }
    for (node, slot, way) in handovers {
        flow.nodes[node].next.extend(entries.get(&slot).map(|&entry| (entry, way.to_owned())));
    }
    flow
}

/// The other scripts of the NPC that an instruction can start.
fn started_by(instruction: &Instruction) -> &'static [(Slot, &'static str)] {
    match instruction.command {
        Some(Command::Fight | Command::PlayInArena) => &[(Slot::Win, "won"), (Slot::Lose, "lost")],
        Some(Command::StartPrelude) => &[(Slot::Trigger, "dialog")],
        _ => &[],
    }
}

/// Jumps and skips pass over labels, else and endIf without running them, so they are only edges.
fn is_drawn(instruction: &Instruction) -> bool {
    !matches!(instruction.command, Some(Command::Label | Command::Else | Command::EndIf))
}

/// Adds a node for each instruction that is drawn, and returns the one at which running starts.
fn add_program(
    program: &Program,
    search: LabelSearch,
    library: &Library<'_>,
    flow: &mut Flow,
) -> usize {
    let (paths, instructions) = (Paths::of(program, search), &program.instructions);
    if !paths.has_all_edges {
        let limit = limits::exceeded(0, "edges for each line", limits::FLOW_WORK_PER_LINE);
        flow.cut_short = Some(limit.within(&program.name));
    }
    let mut next_node = flow.nodes.len() + instructions.iter().filter(|i| is_drawn(i)).count();
    // For each place, the node that runs first from there.
    let end = next_node;
    let mut nodes = vec![end; instructions.len() + 1];
    for (at, instruction) in instructions.iter().enumerate().rev() {
        nodes[at] = if is_drawn(instruction) {
            next_node -= 1;
            next_node
        } else if instruction.control(program.slot.context()) == Control::Skip {
            nodes[instruction.skip_to]
        } else {
            nodes[at + 1]
        };
    }
    let mut has_end = nodes[0] == end;
    for (instruction, edges) in instructions.iter().zip(&paths.edges).filter(|(i, _)| is_drawn(i)) {
        let mut node = FlowNode::new(instruction.line, instruction.text());
        node.within = Some(program.name.to_string());
        node.note = text_of(instruction, library);
        // Only a branch needs an arrow to the end.
        let shown = edges.iter().filter(|&&(to, way)| nodes[to] != end || way != Way::On);
        node.next = shown.map(|&(to, way)| (nodes[to], name_of(way, program, library))).collect();
        has_end |= node.next.iter().any(|&(to, _)| to == end);
        flow.nodes.push(node);
    }
    if has_end {
        let mut node =
            FlowNode::new(instructions.last().map_or(0, |last| last.line) + 1, "end".into());
        (node.within, node.is_end) = (Some(program.name.to_string()), true);
        flow.nodes.push(node);
    }
    nodes[0]
}

fn name_of(way: Way, program: &Program, library: &Library<'_>) -> String {
    match way {
        Way::On => String::new(),
        Way::Named(name) => name.to_owned(),
        Way::Label(label) => format!("label {label}"),
        Way::Choice(at) => {
            let choice = &program.instructions[at];
            text_of(choice, library).unwrap_or_else(|| choice.text())
        }
    }
}

/// The text or the name behind the first UID of an instruction.
fn text_of(instruction: &Instruction, library: &Library<'_>) -> Option<String> {
    let mut parameters = instruction.command?.spec().parameters.iter().enumerate();
    parameters.find_map(|(position, parameter)| match instruction.value(position)? {
        Value::Uid(uid) => library.text(uid, parameter.kind.tables()),
        _ => None,
    })
}
