//! Checks that each `begin_dialog` names a line of the NPC in the dialog that it opens.
//!
//! The dialog is that of the NPC's `san_dialog` slot, so a call is checked only where the NPC is
//! known: it is a dialog's `npc`, a handler's attachee, or one of those handed on to a function.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::ptr;

use super::assignments::Assignment;
use super::census::Census;
use super::code::{Code, Scopes};
use super::lines::CheckedDialog;
use super::links::some_of;
use super::rules::MISSING_DIALOG_LINE;
use crate::install::{Meaning, Names, dialog_id};
use crate::model::owner::attached;
use crate::python::ast::{
    ArgumentKind, Expr, ExprKind, Function, Name, Node, Span, Stmt, StmtKind,
};
use crate::python::{method_call, names_in_target};
use crate::tables::event::San;
use opproof_base::game::Report;

/// A variable that holds an NPC.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum NpcVariable {
    /// `npc` in the dialog of this id.
    InDialog(i32),
    /// The parameter of a function, by its place.
    Parameter(*const Function, usize),
}

/// A call of `begin_dialog` with a constant key.
struct Call<'c> {
    code: &'c Code<'c>,
    span: Span,
    npc: NpcVariable,
    key: i32,
}

/// The calls of a mod, and what is needed to tell whose dialog each opens.
#[derive(Default)]
struct Survey<'c> {
    calls: Vec<Call<'c>>,
    /// How many calls have an NPC or a line that cannot be told.
    unchecked: usize,
    /// For each parameter, the variables whose NPC is passed to it.
    passed: HashMap<NpcVariable, HashSet<NpcVariable>>,
    /// The parameters that their function assigns something else to.
    reassigned: HashSet<NpcVariable>,
    /// For the first parameter of each handler, the ids of the dialogs that its attachees have.
    attachees: HashMap<NpcVariable, BTreeSet<i32>>,
    /// For each file, the dialogs that it switches NPCs to. `None` stands for a computed id.
    switches: HashMap<&'c Path, BTreeSet<Option<i32>>>,
}

pub(super) fn check(census: &Census<'_>, report: &mut Report) {
    let mut survey = Survey::default();
    census.code.iter().for_each(|code| survey.add(code));
    if !survey.calls.is_empty() {
        survey.add_handlers(census);
    }
    for Assignment { san, script, place, .. } in &census.assignments {
        if san.is_none_or(|san| san == San::DIALOG) && *script != Some(0) {
            survey.switches.entry(&place.path).or_default().insert(*script);
        }
    }
    let (mut dialogs, mut ids_of, mut absent) = (HashMap::new(), HashMap::new(), BTreeSet::new());
    let mut unchecked = survey.unchecked;
    for call in &survey.calls {
        let ids = ids_of.entry((call.npc, call.code.path()));
        let Some(ids) = ids.or_insert_with(|| survey.dialog_ids(call)) else {
            unchecked += 1;
            continue;
        };
        let mut faults = Vec::new();
        for &id in ids.iter() {
            let files = dialogs.entry((call.code.module, id));
            let files = files.or_insert_with(|| dialogs_for(call.code, id));
            if files.is_empty() && census.has_base_dialogs(&call.code.install) {
                faults.push(Some(format!("of dialog {id}, which has no file in dlg/")));
            } else if files.is_empty() {
                absent.insert(id);
                faults.push(None);
            }
            faults.extend(files.iter().map(|dialog| {
                Some(format!("of {}, {}", dialog.file.name(), dialog.fault_of_target(call.key)?))
            }));
        }
        // Where the NPC can have several dialogs, the line may be meant for only one of them.
        if let Some([fault, ..]) = faults.into_iter().collect::<Option<Vec<_>>>().as_deref() {
            let message = format!("begin_dialog starts at {} {fault}", call.key);
            report.add(&MISSING_DIALOG_LINE, call.code.place(call.span), message);
        }
    }
    if !absent.is_empty() {
        let ids = some_of(&absent);
        report
            .note(format!("begin_dialog was not checked for dialogs that are not at hand ({ids})"));
    }
    if unchecked > 0 {
        report.note(format!(
            "begin_dialog was not checked where its line or its NPC's dialog cannot be told ({unchecked} in all)"
        ));
    }
}

impl<'c> Survey<'c> {
    fn add(&mut self, code: &'c Code<'c>) {
        code.visit(&mut |node, scopes| {
            let variable = |expression: &Expr| npc_variable(expression.name()?, code, scopes);
            match node {
                Node::Stmt(statement) => self.add_statement(statement, code, scopes),
                Node::Expr(Expr { kind: ExprKind::Call(callee, arguments), span }) => {
                    if let Some([npc, key]) = method_call(node, "begin_dialog").as_deref() {
                        match variable(npc).zip(scopes.number(key)) {
                            Some((npc, key)) => {
                                self.calls.push(Call { code, span: *span, npc, key })
                            }
                            None => self.unchecked += 1,
                        }
                    }
                    let plain = arguments.iter().take_while(|a| a.kind == ArgumentKind::Positional);
                    let npcs =
                        plain.enumerate().filter_map(|(at, a)| Some((at, variable(&a.value)?)));
                    let npcs: Vec<_> = npcs.collect();
                    if !npcs.is_empty()
                        && let Meaning::Function(_, function) = scopes.value(callee)
                    {
                        for (place, npc) in npcs {
                            let parameter = NpcVariable::Parameter(function, place);
                            self.passed.entry(parameter).or_default().insert(npc);
                        }
                    }
                }
                Node::Expr(_) => {}
            }
        });
    }

    fn add_statement(&mut self, statement: &Stmt, code: &'c Code<'c>, scopes: &Scopes<'c>) {
        let (targets, value) = match &statement.kind {
            StmtKind::Assign { targets, value } => (&targets[..], Some(value)),
            StmtKind::For { target, .. } => (std::slice::from_ref(target), None),
            _ => return,
        };
        let mut names = Vec::new();
        targets.iter().for_each(|target| names_in_target(target, &mut names));
        self.reassigned.extend(names.iter().filter_map(|name| npc_variable(name, code, scopes)));

        // In `san_dialog`, a new script id is a new dialog too.
        let is_new_sid = |target: &Expr| match &target.kind {
            ExprKind::Attribute(_, name) => &**name == "new_sid",
            _ => false,
        };
        let id = value.filter(|_| targets.iter().any(is_new_sid)).map(|value| scopes.number(value));
        if let Some(id) = id.filter(|&id| id != Some(0)) {
            self.switches.entry(code.path()).or_default().insert(id);
        }
    }

    fn add_handlers(&mut self, census: &'c Census<'c>) {
        let beside = dialogs_beside_handlers(census);
        for code in census.code.iter().filter(|code| code.field.is_none()) {
            let Some((script, id)) = code.script.as_deref().and_then(|s| Some((s, s.id()?))) else {
                continue;
            };
            let mut names = Names::new(code.install.world, code.install.scripts());
            // The first argument of `san_trap` is a trap, and no attachee.
            for san in San::all().filter(|&san| san != San::TRAP) {
                let Meaning::Function(_, function) = names.global(script, san.name()) else {
                    continue;
                };
                let ids = self.attachees.entry(NpcVariable::Parameter(function, 0)).or_default();
                if san != San::DIALOG {
                    ids.extend(beside.get(&(id, san)).into_iter().flatten());
                }
                if san == San::DIALOG || !code.install.dialogs(id).is_empty() {
                    ids.insert(id);
                }
            }
        }
    }

    /// The ids of the dialogs that a call can open, if they can be told.
    fn dialog_ids(&self, call: &Call<'_>) -> Option<BTreeSet<i32>> {
        let (mut ids, mut seen, mut pending) = (BTreeSet::new(), HashSet::new(), vec![call.npc]);
        while let Some(variable) = pending.pop() {
            if self.reassigned.contains(&variable) || !seen.insert(variable) {
                continue;
            }
            if let NpcVariable::InDialog(id) = variable {
                ids.insert(id);
            }
            ids.extend(self.attachees.get(&variable).into_iter().flatten());
            pending.extend(self.passed.get(&variable).into_iter().flatten());
        }
        ids.first()?;
        for &id in self.switches.get(call.code.path()).into_iter().flatten() {
            ids.insert(id?);
        }
        Some(ids)
    }
}

/// What a name is, if it is a dialog's `npc` or a parameter of the innermost function.
fn npc_variable(name: &Name, code: &Code<'_>, scopes: &Scopes<'_>) -> Option<NpcVariable> {
    let Some(function) = scopes.definitions().next_back() else {
        let dialog = code.field.as_ref().filter(|_| &**name == "npc")?;
        return dialog_id(&dialog.file.path).map(NpcVariable::InDialog);
    };
    // NPCs come first in calls, and the bound keeps a huge function from taking quadratic time.
    const SEARCHED: usize = 16;
    let mut parameters = function.parameters.iter().take(SEARCHED);
    let place = parameters.position(|parameter| parameter.target.name() == Some(name))?;
    Some(NpcVariable::Parameter(ptr::from_ref(function), place))
}

/// For each script id and event, the dialogs of the objects and prototypes that attach it there.
fn dialogs_beside_handlers(census: &Census<'_>) -> HashMap<(i32, San), BTreeSet<i32>> {
    let mut dialogs = HashMap::<_, BTreeSet<_>>::new();
    for module in &census.modules {
        let placed = module.placed.iter().map(|object| &object.owner.slots);
        for slots in placed.chain(module.install.prototypes().iter().map(|(_, row)| &row.slots)) {
            let Some(dialog) = attached(slots).find(|slot| slot.san == San::DIALOG) else {
                continue;
            };
            for slot in attached(slots) {
                let ids = dialogs.entry((slot.attachment.script, slot.san)).or_default();
                ids.insert(dialog.attachment.script);
            }
        }
    }
    dialogs
}

/// The dialogs with an id. To a dialog's own effects that is the dialog itself, wherever it lies.
fn dialogs_for(code: &Code<'_>, id: i32) -> Vec<CheckedDialog> {
    let own = code.field.as_ref().filter(|own| dialog_id(&own.file.path) == Some(id));
    let files = own.map_or_else(|| code.install.dialogs(id), |own| vec![own.file.clone()]);
    files.into_iter().map(CheckedDialog::new).collect()
}
