//! A function of Python as a graph, with a node for each statement.

use crate::python::ast::{Except, Expr, ExprKind, Function, Name, Node, Span, Stmt, StmtKind};
use crate::python::{Program, method_call};
use crate::tables::python::{DONE, FAILS, HOLDS, NEXT};
use opproof_base::flow::FlowNode;

/// Where the statements of a function lead outside it. Each comes with its statement's node.
#[derive(Default)]
pub(super) struct Links {
    /// The functions that it calls by a plain name.
    pub(super) calls: Vec<(usize, Name)>,
    /// The keys that it gives to `begin_dialog` as plain numbers.
    pub(super) dialog_lines: Vec<(usize, i32)>,
}

/// Edges that lead to whatever comes next: the node that each leaves, and its label.
type Exits = Vec<(usize, &'static str)>;

struct Builder<'b> {
    program: &'b Program,
    nodes: &'b mut Vec<FlowNode>,
    links: Links,
    /// The head of each loop that is open, and the `break`s in it.
    loops: Vec<(usize, Exits)>,
}

/// Adds the nodes of a function, of which the first is its `def`.
pub(super) fn add_function(
    nodes: &mut Vec<FlowNode>,
    program: &Program,
    function: &Function,
) -> Links {
    let mut builder = Builder { program, nodes, links: Links::default(), loops: Vec::new() };
    let head = builder.node(function.span, Vec::new());
    builder.nodes[head].is_data = true;
    let exits = builder.block(&function.body, vec![(head, "")]);
    if !exits.is_empty() {
        let end = builder.node(function.span, exits);
        builder.nodes[end].text = "return None".to_owned();
        builder.nodes[end].is_end = true;
    }
    builder.links
}

impl Builder<'_> {
    fn block(&mut self, body: &[Stmt], entries: Exits) -> Exits {
        body.iter().fold(entries, |entries, statement| self.statement(statement, entries))
    }

    fn statement(&mut self, statement: &Stmt, mut entries: Exits) -> Exits {
        if let StmtKind::If { branches, otherwise } = &statement.kind {
            let mut exits = Vec::new();
            for branch in branches {
                let test = self.node(branch.span, entries);
                self.find_links(test, &branch.test);
                exits.extend(self.block(&branch.body, vec![(test, HOLDS)]));
                entries = vec![(test, FAILS)];
            }
            exits.extend(self.block(otherwise, entries));
            return exits;
        }
        let node = self.node(statement.span, entries);
        if let StmtKind::Try { body, handlers, otherwise, finally } = &statement.kind {
            return self.try_statement(node, [body, otherwise, finally], handlers);
        }
        Node::Stmt(statement).children(&mut |child| {
            if let Node::Expr(expression) = child {
                self.find_links(node, expression);
            }
        });
        match &statement.kind {
            StmtKind::While { body, otherwise, .. } | StmtKind::For { body, otherwise, .. } => {
                self.repeat(node, body, otherwise)
            }
            StmtKind::With { body, .. } => self.block(body, vec![(node, "")]),
            StmtKind::Return(_) | StmtKind::Raise(_) => Vec::new(),
            StmtKind::Break | StmtKind::Continue => {
                match self.loops.last_mut() {
                    Some((_, breaks)) if statement.kind == StmtKind::Break => {
                        breaks.push((node, ""))
                    }
                    Some((head, _)) => self.nodes[node].next.push((*head, String::new())),
                    None => {}
                }
                Vec::new()
            }
            _ => vec![(node, "")],
        }
    }

    fn repeat(&mut self, head: usize, body: &[Stmt], otherwise: &[Stmt]) -> Exits {
        self.loops.push((head, Vec::new()));
        let round = self.block(body, vec![(head, NEXT)]);
        self.connect(round, head);
        let mut exits = self.loops.pop().map(|(_, breaks)| breaks).unwrap_or_default();
        exits.extend(self.block(otherwise, vec![(head, DONE)]));
        exits
    }

    /// Any statement of the body may raise, so one edge from the `try` stands for them all.
    fn try_statement(&mut self, head: usize, blocks: [&[Stmt]; 3], handlers: &[Except]) -> Exits {
        let [body, otherwise, finally] = blocks;
        let (unharmed, mut exits) = (self.block(body, vec![(head, "")]), Vec::new());
        for handler in handlers {
            let node = self.node(handler.span, vec![(head, "exception")]);
            exits.extend(self.block(&handler.body, vec![(node, "")]));
        }
        exits.extend(self.block(otherwise, unharmed));
        if exits.is_empty() && !finally.is_empty() {
            self.block(finally, vec![(head, "finally")]);
            return exits;
        }
        self.block(finally, exits)
    }

    fn find_links(&mut self, node: usize, expression: &Expr) {
        Node::Expr(expression).walk(&mut |inner| {
            if let Node::Expr(Expr { kind: ExprKind::Call(callee, _), .. }) = inner {
                self.links.calls.extend(callee.name().map(|name| (node, name.clone())));
            }
            if let Some([_, Expr { kind: ExprKind::Int(key), .. }]) =
                method_call(inner, "begin_dialog").as_deref()
            {
                self.links.dialog_lines.extend(i32::try_from(*key).map(|key| (node, key)));
            }
        });
    }

    fn node(&mut self, span: Span, entries: Exits) -> usize {
        let mut node = FlowNode::new(span.line, self.program.text(span));
        node.within = Some(self.program.name.to_string());
        self.nodes.push(node);
        self.connect(entries, self.nodes.len() - 1);
        self.nodes.len() - 1
    }

    fn connect(&mut self, exits: Exits, target: usize) {
        for (node, label) in exits {
            self.nodes[node].next.push((target, label.to_owned()));
        }
    }
}
