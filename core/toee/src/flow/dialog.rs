//! A dialog as a graph: each of the NPC's lines leads to its replies, and each reply to its goto.

use std::collections::{BTreeMap, HashSet};

use crate::install::DialogFile;
use crate::model::dialog::Line;
use crate::tables::dialog::{Bound, ENGINE_KEYS, Goto, Speaker};
use opproof_base::flow::{Flow, FlowNode};
use opproof_base::text::CodePage;

/// The graph of a dialog, which starts at the key `start` if that is known.
pub(crate) fn dialog_flow(file: &DialogFile, start: Option<i32>, code_page: CodePage) -> Flow {
    let (dialog, within) = (&file.loaded, &*file.name());
    let mut flow = Flow::default();
    flow.nodes = dialog.lines().iter().map(|line| node(line, within, code_page)).collect();
    let (mut missing, mut targets) = (BTreeMap::new(), HashSet::new());
    for (place, line) in dialog.lines().iter().enumerate() {
        let Some(goto) = line.goto() else {
            let condition = |reply: usize| condition(&dialog.lines()[reply], code_page);
            flow.nodes[place].next = dialog.replies(place).map(|r| (r, condition(r))).collect();
            continue;
        };
        let Some(key) = goto.key() else { continue };
        let target = dialog.find(key).unwrap_or_else(|| {
            *missing.entry(key).or_insert_with(|| {
                flow.nodes.push(missing_line(key, within));
                flow.nodes.len() - 1
            })
        });
        let label = if matches!(goto, Goto::Line(_)) { "" } else { "without its effect" };
        flow.nodes[place].next.push((target, label.to_owned()));
        targets.insert(target);
    }

    let start = start.and_then(|key| dialog.find(key));
    flow.entries.extend(start.map(|place| ("start".to_owned(), place)));
    for (place, line) in dialog.lines().iter().enumerate() {
        if line.speaker() == Speaker::Npc && !targets.contains(&place) && Some(place) != start {
            let caller = if ENGINE_KEYS.contains(&line.key.value) { "engine" } else { "script" };
            flow.entries.push((format!("{caller}?"), place));
        }
    }
    flow
}

fn node(line: &Line, within: &str, code_page: CodePage) -> FlowNode {
    let mut text = format!("{} {}", line.speaker().op().name(), line.key.value);
    if let Some(effect) = line.effect() {
        text += &format!(": {}", code_page.lossy(effect).trim());
    }
    if line.goto() == Some(Goto::End) {
        text += " (ends)";
    }
    let mut node = FlowNode::new(line.key.value as u32, text);
    node.within = Some(within.to_owned());
    node.note = Some(code_page.lossy(&line.text).into_owned());
    node
}

/// What must hold for a reply to be offered.
fn condition(reply: &Line, code_page: CodePage) -> String {
    let bound = match reply.bound() {
        None | Some(Bound::AtLeast(1)) => None,
        Some(Bound::AtLeast(score)) => Some(format!("Int >= {score}")),
        Some(Bound::AtMost(score)) => Some(format!("Int <= {score}")),
    };
    let test = reply.test().map(|test| code_page.lossy(test).trim().to_owned());
    bound.into_iter().chain(test).collect::<Vec<_>>().join(", ")
}

fn missing_line(key: i32, within: &str) -> FlowNode {
    let mut node = FlowNode::new(key as u32, format!("no line has the key {key}"));
    (node.within, node.is_end) = (Some(within.to_owned()), true);
    node
}
