//! Handlers as one graph, with the functions of their files that they call and the dialogs that
//! they begin.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::dialog::dialog_flow;
use super::python::add_function;
use crate::emulator::Entry;
use crate::install::{Install, Meaning, Names};
use crate::python::ast::Function;
use crate::python::{Program, Term};
use opproof_base::flow::Flow;
use opproof_base::text::CodePage;
use opproof_base::trace::Start;
use opproof_base::{Error, ErrorKind, Result};

struct Graph<'g> {
    install: &'g Install<'g>,
    code_page: CodePage,
    flow: Flow,
    /// The first node of each function that is drawn.
    functions: HashMap<*const Function, usize>,
    /// The same for each dialog, by its id.
    dialogs: HashMap<i32, usize>,
    /// The lines of dialogs that no goto leads to.
    dialog_entries: Vec<(String, usize)>,
}

/// The graph of the handlers that events on objects start.
pub(crate) fn object_flow(entries: &[Entry], start: &Start<'_>) -> Result<Flow> {
    let install = Install::at(start.site);
    let (mut graph, scripts) = (Graph::new(&install, start), install.scripts());
    for Entry { label, san, script, dialog } in entries {
        let Some(file) = scripts.with_id(*script).first() else { continue };
        if let Meaning::Function(home, handler) =
            Names::new(install.world, scripts).global(file, san.name())
            && let Some(program) = home.program(install.world)
        {
            graph.add_entry(format!("{label} {san}"), &program, handler, Some(*dialog));
        }
    }
    graph.finish("no handler is at hand to draw; --scripts adds the base game's")
}

/// The graph of the `selected` function of a script, or else of all its functions.
pub(crate) fn script_flow(
    program: &Program,
    id: Option<i32>,
    selected: Option<Arc<Function>>,
    start: &Start<'_>,
) -> Result<Flow> {
    program.outline.module.as_ref().map_err(Clone::clone)?;
    let install = Install::at(start.site);
    let mut graph = Graph::new(&install, start);
    for function in program.functions() {
        if selected.as_ref().is_none_or(|selected| Arc::ptr_eq(selected, function)) {
            graph.add_entry(function.name.to_string(), program, function, id);
        }
    }
    graph.finish("the script has no function to draw")
}

impl<'g> Graph<'g> {
    fn new(install: &'g Install<'g>, start: &Start<'_>) -> Self {
        let code_page = start.options.code_page.unwrap_or_default();
        let (flow, functions, dialogs, dialog_entries) = Default::default();
        Self { install, code_page, flow, functions, dialogs, dialog_entries }
    }

    fn add_entry(
        &mut self,
        name: String,
        program: &Program,
        entry: &Function,
        dialog: Option<i32>,
    ) {
        let mut waiting = vec![(None, entry)];
        while let Some((caller, function)) = waiting.pop() {
            let (key, next) = (std::ptr::from_ref(function), self.flow.nodes.len());
            let head = *self.functions.entry(key).or_insert(next);
            match caller {
                Some(caller) => self.link(caller, head, "calls"),
                None => self.flow.entries.push((name.clone(), head)),
            }
            if head != next {
                continue;
            }
            let links = add_function(&mut self.flow.nodes, program, function);
            for (node, callee) in links.calls.into_iter().rev() {
                if let Some(Term::Function(callee)) = program.outline.globals.get(&callee) {
                    waiting.push((Some(node), &**callee));
                }
            }
            for (node, key) in links.dialog_lines {
                if let Some(line) = dialog.and_then(|id| self.dialog_line(id, key)) {
                    self.link(node, line, "begins");
                }
            }
        }
    }

    /// The node of a line. Its dialog is drawn when it is first needed.
    fn dialog_line(&mut self, id: i32, key: i32) -> Option<usize> {
        let file = self.install.dialogs(id).into_iter().next()?;
        let place = file.loaded.find(key)?;
        let first = *self.dialogs.entry(id).or_insert_with(|| {
            let (first, mut dialog) =
                (self.flow.nodes.len(), dialog_flow(&file, None, self.code_page));
            dialog
                .nodes
                .iter_mut()
                .flat_map(|node| &mut node.next)
                .for_each(|(to, _)| *to += first);
            self.flow.nodes.append(&mut dialog.nodes);
            self.dialog_entries
                .extend(dialog.entries.into_iter().map(|(name, to)| (name, first + to)));
            first
        });
        Some(first + place)
    }

    fn link(&mut self, from: usize, to: usize, label: &str) {
        let (edges, edge) = (&mut self.flow.nodes[from].next, (to, label.to_owned()));
        if edges.last() != Some(&edge) {
            edges.push(edge);
        }
    }

    fn finish(mut self, why_empty: &str) -> Result<Flow> {
        if self.flow.nodes.is_empty() {
            return Err(Error::new(ErrorKind::Part, 0, why_empty));
        }
        let edges = self.flow.nodes.iter().flat_map(|node| &node.next);
        let reached: HashSet<_> = edges.map(|(to, _)| *to).collect();
        self.dialog_entries.retain(|(_, line)| !reached.contains(line));
        self.flow.entries.append(&mut self.dialog_entries);
        Ok(self.flow)
    }
}
