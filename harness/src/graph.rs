//! Control flow as boxes and arrows, for Mermaid and Graphviz.

use std::collections::HashSet;
use std::fmt::Write;

use opproof_base::flow::{Flow, FlowNode};
use opproof_base::text::printable;
use serde::Serialize;

/// Dialog text is broken into lines of about this length.
const TEXT_WIDTH: usize = 48;

/// The most arrows and characters that Mermaid draws, unless a site sets other limits.
const MERMAID_EDGES: usize = 500;
const MERMAID_CHARACTERS: usize = 50_000;

/// Mermaid acts on these words wherever they stand in a line, even between quotes.
const MERMAID_WORDS: [&str; 3] = ["style", "classDef", "direction "];

/// Boxes of instructions that always run in a row, and the arrows between them.
#[derive(Debug, Serialize)]
pub(crate) struct Graph {
    version: u32,
    nodes: Vec<Block>,
    edges: Vec<Edge>,
}

#[derive(Debug, Serialize)]
struct Block {
    /// Whether it names a place where running starts, and holds no instruction.
    entry: bool,
    /// The line or address of its first instruction.
    at: Option<u32>,
    lines: Vec<String>,
}

#[derive(Debug, Serialize)]
struct Edge {
    from: usize,
    to: usize,
    label: String,
}

impl Graph {
    pub(crate) fn of(flow: &Flow) -> Self {
        let nodes = &flow.nodes;
        let mut ways_in = vec![0; nodes.len()];
        let entries = flow.entries.iter().map(|(_, index)| *index);
        let targets = nodes.iter().flat_map(|node| &node.next).map(|(index, _)| *index);
        entries.chain(targets).for_each(|index| ways_in[index] += 1);
        let follows = |index: usize| {
            let only_way = index.checked_sub(1).map(|before| &nodes[before].next[..]);
            ways_in[index] == 1
                && matches!(only_way, Some([(to, l)]) if *to == index && l.is_empty())
        };

        let mut graph = Self { version: 1, nodes: Vec::new(), edges: Vec::new() };
        let mut block_of = Vec::with_capacity(nodes.len());
        for (index, node) in nodes.iter().enumerate() {
            match graph.nodes.last_mut().filter(|_| follows(index)) {
                Some(block) => block.lines.extend(lines(node)),
                None => {
                    graph.nodes.push(Block { entry: false, at: Some(node.at), lines: lines(node) })
                }
            }
            block_of.push(graph.nodes.len() - 1);
        }
        for (index, node) in nodes.iter().enumerate() {
            let leaving = node.next.iter().filter(|(to, _)| !follows(*to));
            graph.edges.extend(leaving.map(|(to, label)| Edge {
                from: block_of[index],
                to: block_of[*to],
                label: label.clone(),
            }));
        }
        for (name, index) in &flow.entries {
            let (from, to) = (graph.nodes.len(), block_of[*index]);
            graph.edges.push(Edge { from, to, label: String::new() });
            graph.nodes.push(Block { entry: true, at: None, lines: vec![name.clone()] });
        }
        graph
    }

    pub(crate) fn dot(&self) -> String {
        let escaped = |text: &str| {
            printable(text).replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;")
        };
        let mut out = "digraph flow {\n    node [shape=box, fontname=monospace];\n".to_owned();
        for (index, block) in self.nodes.iter().enumerate() {
            let (end, shape) = if block.entry { ("", ", shape=oval") } else { (r"\l", "") };
            let label: String = block.lines.iter().map(|line| escaped(line) + end).collect();
            _ = writeln!(out, "    n{index} [label=\"{label}\"{shape}];");
        }
        for Edge { from, to, label } in &self.edges {
            match label.as_str() {
                "" => _ = writeln!(out, "    n{from} -> n{to};"),
                label => _ = writeln!(out, "    n{from} -> n{to} [label=\"{}\"];", escaped(label)),
            }
        }
        out + "}\n"
    }

    pub(crate) fn mermaid(&self) -> String {
        let escaped = |text: &str| -> String {
            let escape = |c: char| match "\"#&<>`|\\$%{}[]*".contains(c) {
                true => format!("#{};", u32::from(c)),
                false => c.to_string(),
            };
            let text: String = printable(text).chars().map(escape).collect();
            MERMAID_WORDS.iter().fold(text, |text, word| {
                text.replace(word, &format!("#{};{}", word.as_bytes()[0], &word[1..]))
            })
        };
        let mut out = "flowchart TD\n".to_owned();
        for (index, block) in self.nodes.iter().enumerate() {
            let (open, close) = if block.entry { ("([", "])") } else { ("[", "]") };
            let lines: Vec<_> = block.lines.iter().map(|line| escaped(line.trim())).collect();
            _ = writeln!(out, "    n{index}{open}\"{}\"{close}", lines.join("<br>"));
        }
        for Edge { from, to, label } in &self.edges {
            match label.as_str() {
                "" => _ = writeln!(out, "    n{from} --> n{to}"),
                label => _ = writeln!(out, "    n{from} -->|\"{}\"| n{to}", escaped(label)),
            }
        }
        out
    }

    /// Which of Mermaid's limits this graph passes, given its text.
    pub(crate) fn over_mermaid_limit(&self, mermaid: &str) -> Option<String> {
        let sizes = [
            (self.edges.len(), MERMAID_EDGES, "edges"),
            (mermaid.encode_utf16().count(), MERMAID_CHARACTERS, "characters"),
        ];
        let (size, limit, unit) = sizes.into_iter().find(|(size, limit, _)| size > limit)?;
        Some(format!("this graph has {size} {unit}, and Mermaid refuses more than {limit}"))
    }
}

/// The flow of only those instructions that show text, that branch, or that end the script.
pub(crate) fn dialog_of(flow: &Flow) -> Flow {
    let is_kept = |node: &FlowNode| node.note.is_some() || node.next.len() != 1;
    let (mut dialog, mut new_index) = (Flow::default(), Vec::new());
    for node in &flow.nodes {
        new_index.push(is_kept(node).then_some(dialog.nodes.len()));
        dialog.nodes.extend(is_kept(node).then(|| node.clone()));
    }
    let next_kept = |mut index: usize| {
        let mut passed = HashSet::new();
        while new_index[index].is_none() && passed.insert(index) {
            index = flow.nodes[index].next[0].0;
        }
        new_index[index]
    };
    for node in &mut dialog.nodes {
        node.next = node.next.drain(..).filter_map(|(to, l)| Some((next_kept(to)?, l))).collect();
    }
    let entries = flow.entries.iter();
    dialog.entries =
        entries.filter_map(|(name, to)| Some((name.clone(), next_kept(*to)?))).collect();
    dialog
}

/// An instruction, and below it what the player reads there.
fn lines(node: &FlowNode) -> Vec<String> {
    let mut lines = vec![node.text.clone()];
    let quoted = node.note.iter().map(|note| format!("\u{201C}{note}\u{201D}")).collect::<String>();
    for (index, word) in quoted.split_whitespace().enumerate() {
        let fits = |line: &&mut String| line.chars().count() + word.chars().count() < TEXT_WIDTH;
        match lines.last_mut().filter(|_| index > 0).filter(fits) {
            Some(line) => _ = write!(line, " {word}"),
            None => lines.push(format!("  {word}")),
        }
    }
    lines
}
