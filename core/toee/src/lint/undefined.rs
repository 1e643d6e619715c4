//! Finds names that are defined nowhere, where all that could define them is at hand.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::ptr;

use super::census::Census;
use super::code::{Code, Scopes};
use super::links::some_of;
use super::rules::UNDEFINED_NAME;
use crate::install::{Install, Meaning, ScriptFile};
use crate::python::ast::{Expr, ExprKind, Name, Node, Span, StmtKind};
use crate::python::engine;
use crate::tables::event::San;
use opproof_base::game::{Report, Severity};
use opproof_base::text::excerpt;

/// The folder and the file that hold the constants of the engine's module `toee`.
const CONSTANTS: (&str, &str) = ("templeplus/lib/templeplus", "constants.py");

/// TemplePlus gives every script this object, beside the names of `toee` and `utilities`.
const CHEATS: &str = "cheats";

#[derive(Default)]
struct Search<'c> {
    /// The first use of each undefined name in each function, test or effect.
    undefined: Vec<Use<'c>>,
    /// The names that a module which is not at hand could define.
    unverified: BTreeSet<&'c str>,
    /// The names that some code sets in another module: `other.name = 1`.
    set_from_outside: HashSet<&'c str>,
    /// All names and attributes that the mod uses. A function that is not among them is dead.
    mentioned: HashSet<&'c str>,
    verdicts: HashMap<(Option<&'c Path>, &'c str), Verdict>,
}

struct Use<'c> {
    code: &'c Code<'c>,
    name: &'c Name,
    span: Span,
    /// The innermost function with a name that it lies in.
    function: Option<&'c str>,
}

#[derive(Clone, Copy)]
enum Verdict {
    Defined,
    Unverified,
    Undefined,
}

pub(super) fn check(census: &Census<'_>, report: &mut Report) {
    let constants: Vec<_> = census.modules.iter().map(|m| engine_constants(&m.install)).collect();
    let mut search = Search::default();
    census.code.iter().for_each(|code| search.add(code, constants[code.module].as_ref()));
    for used in search.undefined.iter().filter(|u| !search.set_from_outside.contains(&**u.name)) {
        let name = excerpt(used.name);
        let hint = match (&used.code.field, &**used.name) {
            (Some(_), "triggerer") => "; a dialog calls the player `pc`",
            (Some(_), "attachee") => "; a dialog calls its speaker `npc`",
            _ => "",
        };
        let mut message = format!("`{name}` is not defined{hint}");
        let unused = used.function.filter(|function| !search.may_run(function));
        message
            .extend(unused.map(|function| format!("; nothing here calls {}", excerpt(function))));
        let finding = report.add(&UNDEFINED_NAME, used.code.place(used.span), message);
        if unused.is_some() {
            finding.severity = Severity::Warning;
        }
    }
    if !search.unverified.is_empty() {
        report.note(format!(
            "names that could come from a module that is not at hand, such as utilities.py, were \
             not checked ({}); --scripts adds the folder that has it",
            some_of(&search.unverified)
        ));
    }
}

impl<'c> Search<'c> {
    fn add(&mut self, code: &'c Code<'c>, constants: Option<&ScriptFile>) {
        let (mut seen, mut guarded_until) = (HashSet::new(), 0);
        code.visit(&mut |node, scopes| match node {
            Node::Stmt(statement) => {
                self.note_statement(&statement.kind, scopes);
                guarded_until = guarded_until.max(end_of_guard(&statement.kind).unwrap_or(0));
            }
            Node::Expr(expression @ Expr { kind: ExprKind::Name(name), span }) => {
                self.mentioned.insert(name);
                if scopes.is_local(name) || span.start < guarded_until {
                    return;
                }
                let script = code.script.as_ref().map(|script| &*script.path);
                let verdict = self.verdicts.entry((script, name));
                let innermost = scopes.definitions().next_back().map(ptr::from_ref);
                match verdict.or_insert_with(|| judge(expression, name, code, scopes, constants)) {
                    Verdict::Unverified => _ = self.unverified.insert(name),
                    Verdict::Undefined if seen.insert((name, innermost)) => {
                        let mut functions = scopes.definitions().map(|function| &*function.name);
                        let function = functions.rfind(|name| is_identifier(name));
                        self.undefined.push(Use { code, name, span: *span, function });
                    }
                    Verdict::Undefined | Verdict::Defined => {}
                }
            }
            Node::Expr(Expr { kind: ExprKind::Attribute(_, name), .. }) => {
                self.mentioned.insert(name);
            }
            Node::Expr(_) => {}
        });
    }

    fn note_statement(&mut self, statement: &'c StmtKind, scopes: &Scopes<'c>) {
        match statement {
            StmtKind::Assign { targets, .. } => {
                for target in targets {
                    if let ExprKind::Attribute(object, name) = &target.kind
                        && matches!(scopes.value(object), Meaning::Module(..))
                    {
                        self.set_from_outside.insert(name);
                    }
                }
            }
            // The body of a class runs when its file is imported.
            StmtKind::Class { definition, .. } => _ = self.mentioned.insert(&definition.name),
            _ => {}
        }
    }

    /// The engine calls handlers, special methods, and the functions of spells, such as `OnEndSpellCast`.
    fn may_run(&self, function: &str) -> bool {
        self.mentioned.contains(function)
            || San::named(function).is_some()
            || ["__", "On"].iter().any(|start| function.starts_with(start))
    }
}

fn judge(
    expression: &Expr,
    name: &str,
    code: &Code<'_>,
    scopes: &Scopes<'_>,
    constants: Option<&ScriptFile>,
) -> Verdict {
    let is_constant = match constants.and_then(|file| file.source(code.install.world)) {
        Some(outline) if outline.module.is_ok() => outline.globals.get(name).is_some(),
        _ => engine::looks_like_constant(name),
    };
    let is_special = name == CHEATS || (name.starts_with("__") && name.ends_with("__"));
    if is_constant || is_special || engine::is_builtin(name) || engine::is_object(name) {
        return Verdict::Defined;
    }
    let own = code.script.as_ref().and_then(|script| script.source(code.install.world));
    if own.is_some_and(|outline| outline.globals.get(name).is_some()) {
        return Verdict::Defined;
    }
    match scopes.value(expression) {
        Meaning::Undefined => Verdict::Undefined,
        Meaning::Unverified => Verdict::Unverified,
        _ => Verdict::Defined,
    }
}

/// TemplePlus's list of constants, if a layer has it.
fn engine_constants(install: &Install<'_>) -> Option<ScriptFile> {
    let (folder, name) = CONSTANTS;
    install.files_in(folder).get(name).cloned().map(ScriptFile::outside)
}

/// Where the body of a `try` ends that expects a name to be missing.
fn end_of_guard(statement: &StmtKind) -> Option<usize> {
    let StmtKind::Try { handlers, .. } = statement else { return None };
    let mut expects_it = false;
    for class in handlers.iter().flat_map(|handler| &handler.class) {
        Node::Expr(class).walk(&mut |node| {
            expects_it |=
                matches!(node, Node::Expr(e) if e.name().is_some_and(|n| &**n == "NameError"));
        });
    }
    handlers.first().filter(|_| expects_it).map(|handler| handler.span.start)
}

/// A `lambda` has no such name.
fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| first.is_alphabetic() || first == '_')
}
