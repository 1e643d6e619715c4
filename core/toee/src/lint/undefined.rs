//! Finds names that are defined nowhere, where all that could define them is at hand.

use std::collections::{BTreeSet, HashSet};
use std::ptr;

use super::census::Census;
use super::code::{Code, Scopes};
use super::links::some_of;
use super::rules::UNDEFINED_NAME;
use crate::install::{ENGINE_MODULE, Install, Meaning, ScriptFile};
use crate::python::ast::{Argument, Expr, ExprKind, Function, Node, Span, Stmt, StmtKind};
use crate::python::{Bindings, engine};
use crate::tables::event::San;
use opproof_base::game::{Report, Severity};
use opproof_base::text::excerpt;

/// The folder and the file that hold the constants of the engine's module `toee`.
const CONSTANTS: (&str, &str) = ("templeplus/lib/templeplus", "constants.py");

/// TemplePlus gives every script this object, beside the names of `toee` and `utilities`.
const CHEATS: &str = "cheats";

/// What is gathered from all the code of a mod.
#[derive(Default)]
struct Search<'c> {
    /// The first use of each undefined name in each function, test or effect.
    undefined: Vec<UndefinedName<'c>>,
    /// The names that a module which is not at hand could define.
    unverified: BTreeSet<&'c str>,
    /// The names that some code sets in another module (`other.name = 1`), or probes for.
    set_from_outside: HashSet<&'c str>,
    /// All names and attributes that the mod uses. A function that is not among them is dead.
    mentioned: HashSet<&'c str>,
}

struct UndefinedName<'c> {
    code: &'c Code<'c>,
    name: &'c str,
    /// The module in which it is looked up, if the code names one.
    module: Option<String>,
    span: Span,
    /// The innermost function with a name that it lies in.
    function: Option<&'c str>,
}

/// The walk through one script, test or effect.
struct Walk<'s, 'c> {
    search: &'s mut Search<'c>,
    code: &'c Code<'c>,
    /// TemplePlus's own list of its constants, if that is at hand.
    constants: Option<&'s Bindings>,
    reported: HashSet<(&'c str, Option<*const Function>)>,
    /// The offset up to which the code lies in a `try` that expects a name to be missing.
    guarded_until: usize,
}

pub(super) fn check(census: &Census<'_>, report: &mut Report) {
    let files: Vec<_> = census.modules.iter().map(|m| constants_file(&m.install)).collect();
    let mut search = Search::default();
    for code in &census.code {
        let outline = files[code.module].as_ref().and_then(|file| file.source(code.install.world));
        let constants = outline.filter(|it| it.module.is_ok()).map(|outline| &outline.globals);
        let reported = HashSet::new();
        let mut walk = Walk { search: &mut search, code, constants, reported, guarded_until: 0 };
        code.visit(&mut |node, scopes| match node {
            Node::Stmt(statement) => walk.statement(statement, scopes),
            Node::Expr(expression) => walk.expression(expression, scopes),
        });
    }
    for used in search.undefined.iter().filter(|used| !search.set_from_outside.contains(used.name))
    {
        let mut message = used.message();
        let unused = used.function.filter(|function| !search.may_run(function));
        if let Some(function) = unused {
            message += &format!("; nothing here calls {}", excerpt(function));
        }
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

impl<'c> Walk<'_, 'c> {
    fn statement(&mut self, statement: &'c Stmt, scopes: &Scopes<'c>) {
        self.guarded_until = self.guarded_until.max(end_of_guard(&statement.kind).unwrap_or(0));
        match &statement.kind {
            StmtKind::Assign { targets, .. } => {
                for target in targets {
                    if let ExprKind::Attribute(object, name) = &target.kind
                        && matches!(scopes.value(object), Meaning::Module(..))
                    {
                        self.search.set_from_outside.insert(name);
                    }
                }
            }
            StmtKind::From { module, names } => {
                let Some(importer) = self.code.script.as_deref() else { return };
                for alias in names {
                    self.check_member(importer, module, &alias.name, statement.span, scopes);
                }
            }
            // The body of a class runs when its file is imported.
            StmtKind::Class { definition, .. } => {
                self.search.mentioned.insert(&definition.name);
            }
            _ => {}
        }
    }

    fn expression(&mut self, expression: &'c Expr, scopes: &Scopes<'c>) {
        match &expression.kind {
            ExprKind::Name(name) => {
                self.search.mentioned.insert(name);
                self.check_global(expression, name, scopes);
            }
            ExprKind::Attribute(object, name) => {
                self.search.mentioned.insert(name);
                if let Meaning::Module(importer, module) = scopes.value(object) {
                    self.check_member(importer, &module, name, expression.span, scopes);
                }
            }
            ExprKind::Call(callee, arguments) => {
                self.search.set_from_outside.extend(attribute_in_quotes(callee, arguments));
            }
            _ => {}
        }
    }

    fn check_global(&mut self, expression: &Expr, name: &'c str, scopes: &Scopes<'c>) {
        if scopes.is_local(name) || expression.span.start < self.guarded_until {
            return;
        }
        let own = self.code.script.as_ref().and_then(|file| file.source(self.code.install.world));
        if own.is_some_and(|outline| outline.globals.get(name).is_some()) {
            return;
        }
        match scopes.value(expression) {
            Meaning::Undefined | Meaning::Unverified if self.is_given_by_engine(name) => {}
            Meaning::Undefined => self.add(name, None, expression.span, scopes),
            Meaning::Unverified => _ = self.search.unverified.insert(name),
            _ => {}
        }
    }

    /// Checks `module.name`, or `from module import name`.
    fn check_member(
        &mut self,
        importer: &'c ScriptFile,
        module: &str,
        name: &'c str,
        span: Span,
        scopes: &Scopes<'c>,
    ) {
        let may_lack = match module {
            ENGINE_MODULE => self.constants.is_some(),
            _ => scopes.module_lacks(importer, module, name),
        };
        if may_lack && span.start >= self.guarded_until && !self.is_given_by_engine(name) {
            self.add(name, Some(module), span, scopes);
        }
    }

    /// Whether it is a builtin, a special name, or one of the module `toee`.
    fn is_given_by_engine(&self, name: &str) -> bool {
        let is_constant = match self.constants {
            Some(constants) => constants.get(name).is_some(),
            None => engine::looks_like_constant(name),
        };
        let is_special = name == CHEATS || (name.starts_with("__") && name.ends_with("__"));
        is_constant || is_special || engine::is_object(name) || engine::is_builtin(name)
    }

    fn add(&mut self, name: &'c str, module: Option<&str>, span: Span, scopes: &Scopes<'c>) {
        if self.reported.insert((name, scopes.definitions().next_back().map(ptr::from_ref))) {
            let mut functions = scopes.definitions().map(|function| &*function.name);
            let function = functions.rfind(|name| is_identifier(name));
            let (code, module) = (self.code, module.map(str::to_owned));
            self.search.undefined.push(UndefinedName { code, name, module, span, function });
        }
    }
}

impl UndefinedName<'_> {
    fn message(&self) -> String {
        let detail = match (&self.module, &self.code.field, self.name) {
            (Some(module), ..) => &format!(" in the module {}", excerpt(module)),
            (None, Some(_), "triggerer") => "; a dialog calls the player `pc`",
            (None, Some(_), "attachee") => "; a dialog calls its speaker `npc`",
            _ => "",
        };
        format!("`{}` is not defined{detail}", excerpt(self.name))
    }
}

impl Search<'_> {
    /// The engine calls handlers, special methods, and the functions of spells, such as `OnEndSpellCast`.
    fn may_run(&self, function: &str) -> bool {
        self.mentioned.contains(function)
            || San::named(function).is_some()
            || ["__", "On"].iter().any(|start| function.starts_with(start))
    }
}

/// TemplePlus's list of constants, if a layer has it.
fn constants_file(install: &Install<'_>) -> Option<ScriptFile> {
    let (folder, name) = CONSTANTS;
    install.files_in(folder).get(name).cloned().map(ScriptFile::outside)
}

/// The name in a call such as `hasattr(module, "name")`.
fn attribute_in_quotes<'c>(callee: &Expr, arguments: &'c [Argument]) -> Option<&'c str> {
    callee.name().filter(|name| matches!(&***name, "hasattr" | "setattr"))?;
    let ExprKind::Str(name) = &arguments.get(1)?.value.kind else { return None };
    str::from_utf8(name).ok()
}

/// Where the body of a `try` ends that expects a name to be missing.
fn end_of_guard(statement: &StmtKind) -> Option<usize> {
    const CLASSES: [&str; 3] = ["NameError", "AttributeError", "ImportError"];
    let StmtKind::Try { handlers, .. } = statement else { return None };
    let mut expects_it = false;
    for class in handlers.iter().flat_map(|handler| &handler.class) {
        Node::Expr(class).walk(&mut |node| {
            let Node::Expr(part) = node else { return };
            expects_it |= part.name().is_some_and(|name| CLASSES.contains(&&**name));
        });
    }
    handlers.first().filter(|_| expects_it).map(|handler| handler.span.start)
}

/// A `lambda` has no such name.
fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| first.is_alphabetic() || first == '_')
}
