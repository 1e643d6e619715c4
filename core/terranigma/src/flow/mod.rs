//! The control flow of a program, item by item.

pub(crate) mod script_2016;

use crate::listing::{Labels, Printer, blocks};
use crate::model::item::{Item, Link, Route, Slot};
use crate::model::program::Program;
use crate::model::rom::Cartridge;
use crate::tables::commands::{Command, Passage};
use crate::tables::layout::Kind;
use crate::tables::shape::Shape;
use opproof_base::flow::{Flow, FlowNode};

/// The flow of a script or a spawn list.
pub(crate) fn of_file(program: &Program<'_>, entries: &[u32]) -> Flow {
    let roots = [&[program.space.address(0)], entries].concat();
    of(program, &Labels::of_file(program, entries), &roots)
}

/// The flow of a ROM, or of a part of one, that is entered at `roots`.
pub(crate) fn of_rom(cartridge: &Cartridge<'_>, roots: &[u32]) -> Flow {
    let labels = Labels::of_rom(&cartridge.program, roots, &blocks::of(cartridge));
    of(&cartridge.program, &labels, roots)
}

/// The flow of a program that is entered at `roots`. Its nodes are the instructions and the
/// records of spawn lists: the headers and tables between them are passed through.
fn of(program: &Program<'_>, labels: &Labels<'_>, roots: &[u32]) -> Flow {
    let items = &program.items;
    let is_node = |&index: &usize| items[index].item.is_code() || items[index].item.is_record();
    let indices: Vec<_> = (0..items.len()).filter(is_node).collect();
    let nodes_at = |index: usize, label: String| {
        let found = through_data(program, index, label).into_iter();
        found.filter_map(|(index, label)| Some((indices.binary_search(&index).ok()?, label)))
    };
    let (printer, loop_starts) = (Printer::new(program, labels), loop_starts(program));
    let mut flow = Flow::default();
    let mut starts: Vec<_> = roots.iter().filter_map(|&root| program.starting_at(root)).collect();
    for &index in &indices {
        let mut node = FlowNode::new(items[index].address, printer.line(&items[index]));
        node.is_data = items[index].item.is_record();
        for (link, next) in program.successors(index) {
            let Some(next) = next else { continue };
            match link.route {
                Route::Start => starts.push(next),
                _ => node.next.extend(nodes_at(next, edge_label(program, index, &link))),
            }
        }
        if let Some(Passage::Loop | Passage::LoopYield) =
            items[index].item.passage(&program.commands)
        {
            node.next
                .extend(loop_starts[index].into_iter().flat_map(|s| nodes_at(s, "again".into())));
        }
        flow.nodes.push(node);
    }
    let mut is_listed = vec![false; indices.len()];
    for start in starts {
        let name = labels.at(items[start].offset).unwrap_or("start");
        for (node, _) in nodes_at(start, String::new()) {
            if !std::mem::replace(&mut is_listed[node], true) {
                flow.entries.push((name.to_owned(), node));
            }
        }
    }
    flow
}

/// The item at `index`, or what it leads to if it is a header or a table.
fn through_data(program: &Program<'_>, index: usize, label: String) -> Vec<(usize, String)> {
    let item = &program.items[index].item;
    if item.is_code() || item.is_record() {
        return vec![(index, label)];
    }
    let mut found = Vec::new();
    for (link, next) in program.successors(index) {
        let Some(next) = next else { continue };
        let label = match link.slot {
            Some(Slot { name: "cancel", .. }) => "cancel".to_owned(),
            Some(Slot { name: "options", index, .. }) => format!("option {index}"),
            _ => label.clone(),
        };
        // Only a map leads to more data, so damaged tables cannot send this round in circles.
        match item.shape() {
            Some(Shape::Map) if program.items[next].item.shape() == Some(Shape::List) => {
                found.extend(through_data(program, next, label));
            }
            _ => found.push((next, label)),
        }
    }
    found
}

fn edge_label(program: &Program<'_>, from: usize, link: &Link<'_>) -> String {
    let (item, commands) = (&program.items[from].item, &program.commands);
    let Some(Slot { name, index, .. }) = link.slot else {
        return if link.route == Route::Next { "" } else { "arrived" }.to_owned();
    };
    if let Some((layout, values)) = item.operands(commands)
        && let Some((operand, cases)) = layout.fields(values).last()
        && operand.kind == Kind::Cases
        && let Some(case) = index.checked_sub(values.len() - cases.len())
    {
        return (values[index - case - 2] as usize + case).to_string();
    }
    match (link.route, name) {
        (Route::Call, _) => "call",
        (_, "target") if item.follower(commands).is_some() => "yes",
        (_, "target") => "",
        _ => name,
    }
    .to_owned()
}

/// For each item, the start of the first loop that is found to be open there.
fn loop_starts(program: &Program<'_>) -> Vec<Option<usize>> {
    let mut starts = vec![None; program.items.len()];
    let begins =
        |index: usize| matches!(program.items[index].item, Item::Command(Command::LoopBegin, _));
    for begin in (0..starts.len()).filter(|&index| begins(index)) {
        let Some((_, Some(start))) = program.successors(begin).next() else { continue };
        let mut pending = vec![start];
        while let Some(index) = pending.pop() {
            if starts[index].is_none() && !begins(index) {
                starts[index] = Some(start);
                let onward = program.successors(index).filter(|(it, _)| it.route != Route::Start);
                pending.extend(onward.filter_map(|(_, next)| next));
            }
        }
    }
    starts
}
