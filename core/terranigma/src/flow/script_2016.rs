//! The control flow of a script for the table of January 2016.

use std::collections::HashMap;

use crate::listing::script_2016::Labels;
use crate::model::script_2016::Stream;
use crate::tables::script_2016::{Effect, Field};
use opproof_base::flow::{Flow, FlowNode};

pub(crate) fn of(stream: &Stream<'_>) -> Flow {
    let (labels, mut flow, mut loop_start) = (Labels::of(stream), Flow::default(), None);
    let indices: HashMap<_, _> = stream.placed().map(|(address, _)| address).zip(0..).collect();
    for (index, (address, instruction)) in stream.placed().enumerate() {
        let (opcode, mut next) = (instruction.opcode, Vec::new());
        if !matches!(opcode.effect, Effect::Jump | Effect::Choice | Effect::Finish) {
            next.push((index + 1, ""));
        }
        match opcode.effect {
            Effect::LoopBegin => loop_start = Some(index + 1),
            Effect::LoopNext => next.extend(loop_start.map(|start| (start, "again"))),
            Effect::SkipIfClear => next.push((index + 2, "skip")),
            _ => {}
        }
        for (name, field, value) in instruction.fields() {
            let target =
                field.address(value, address).filter(|_| matches!(field, Field::Target(_)));
            let way = if name == "target" { "jump" } else { name };
            next.extend(target.and_then(|target| indices.get(&target)).map(|&to| (to, way)));
        }
        let text = format!("{} {}", opcode.op().name(), labels.operands(instruction, address));
        let mut node = FlowNode::new(address, text.trim_end().to_owned());
        next.retain(|&(to, _)| to < stream.instructions.len());
        node.next = next.into_iter().map(|(to, way)| (to, way.to_owned())).collect();
        flow.nodes.push(node);
    }
    flow.entries.extend(flow.nodes.first().map(|_| ("start".to_owned(), 0)));
    flow
}
