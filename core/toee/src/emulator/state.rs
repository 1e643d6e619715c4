//! What a run is given at its start, and what it changes.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

use super::game::{Knowledge, Progress};
use super::python::{ByAddress, Heap, Id};
use super::setup::{Gender, Returned, Setup};
use super::subject::{Slots, Subject};
use crate::install::{DialogFile, Install};
use crate::limits;
use crate::python::Program;
use crate::python::ast::Function;
use opproof_base::text::CodePage;

/// What does not change in a run.
pub(super) struct Plan<'v> {
    pub(super) setup: Setup,
    pub(super) install: Install<'v>,
    pub(super) subjects: Vec<Subject>,
    pub(super) alone: Option<Alone>,
    pub(super) notes: Vec<String>,
    pub(super) max_steps: usize,
    pub(super) code_page: CodePage,
    pub(super) imports: RefCell<ImportCache>,
}

/// A script or a dialog that is traced with no object. It stands in for any file with its id.
pub(super) enum Alone {
    /// `function` is the one that the user has selected, unless that is a handler.
    Script {
        id: i32,
        program: Arc<Program>,
        function: Option<Arc<Function>>,
    },
    Dialog {
        id: i32,
        file: Arc<DialogFile>,
    },
}

#[derive(Default)]
pub(super) struct ImportCache {
    /// The heap after a script was imported into an empty one, and the script's globals.
    pub(super) by_script: HashMap<i32, (Rc<Heap>, Id)>,
    /// The operations that went into all of them, which bounds their memory.
    pub(super) work: usize,
}

#[derive(Clone, Default, Hash)]
pub(super) struct State {
    /// The subject at hand, and how many events it has had.
    pub(super) subject: usize,
    pub(super) turn: usize,
    pub(super) slots: Slots,
    /// The results that were asked for, by their keys. A handler always ends in the same way.
    pub(super) results: BTreeMap<String, Returned>,
    /// The scripts whose import has failed. The game logs that once and never tries again.
    pub(super) failed_imports: BTreeSet<i32>,
    pub(super) outcome: Vec<String>,
    pub(super) heap: Rc<Heap>,
    /// Whether any script has been imported into that heap.
    pub(super) has_imported: bool,
    pub(super) progress: Progress,
    /// The line at which a script has begun a conversation with the subject.
    pub(super) begun_dialog: Option<i32>,
    pub(super) conversation: Option<Conversation>,
    /// For each cause, the first line of dialog whose code it has ended. Keeping all such lines would
    /// give a search an outcome for each set of them.
    pub(super) cut_lines: BTreeMap<Cut, i32>,
    /// The first question that `choices` did not answer, if the trace went on to other events.
    pub(super) unanswered: Option<String>,
    /// What was asked about the start, by scenario key. It holds for all events of the run.
    pub(super) knowledge: Rc<BTreeMap<String, Knowledge>>,
    pub(super) starting_flags: BTreeMap<i64, bool>,
    pub(super) starts_in_combat: Option<bool>,
    pub(super) gender: Option<Gender>,
    pub(super) work: Work,
}

#[derive(Clone, Hash)]
pub(super) struct Conversation {
    /// The script in which its tests and effects run.
    pub(super) script: i32,
    pub(super) file: ByAddress<DialogFile>,
    pub(super) next: Next,
}

/// What comes next. Lines are named by their places among those that the engine has loaded.
#[derive(Clone, Hash)]
pub(super) enum Next {
    NpcLine { place: usize, runs_effect: bool },
    Choice { offered: Vec<usize> },
}

/// The operations that Python has done. States that differ only in them go on alike.
#[derive(Clone, Default)]
pub(super) struct Work(pub(super) usize);

impl Plan<'_> {
    /// The operations that Python and conversations may do in the whole trace.
    pub(super) fn max_work(&self) -> usize {
        limits::PYTHON_WORK + limits::PYTHON_WORK_PER_STEP * self.max_steps
    }

    /// The file that a script gets when it imports `name`.
    pub(super) fn module_named(&self, name: &str) -> Option<Arc<Program>> {
        match &self.alone {
            Some(Alone::Script { program, .. }) if program.stem().eq_ignore_ascii_case(name) => {
                Some(Arc::clone(program))
            }
            _ => self.install.module_named(name),
        }
    }
}

impl State {
    /// Puts the game back to its start for a `subject`. What was set so far stays in the outcome.
    pub(super) fn restart(&mut self, subject: &Subject) {
        self.slots = subject.starting_slots();
        self.outcome.extend(std::mem::take(&mut self.progress).changes());
        (self.heap, self.has_imported) = (Rc::default(), false);
    }
}

impl Hash for Work {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

/// Why Python code did not come to its end.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Cut {
    Exception,
    Unmodelled,
}

impl Cut {
    /// What an outcome says of code that ends so.
    pub(super) fn describe(self) -> &'static str {
        match self {
            Self::Exception => "raises an exception",
            Self::Unmodelled => "is not modelled to its end",
        }
    }
}
