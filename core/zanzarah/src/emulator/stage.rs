//! What stays the same through a run: the scenario, the database and the scripts.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use super::facts::Fact;
use super::hints::Hints;
use super::placement::Placement;
use super::setup::{Id, Setup};
use crate::install::Library;
use crate::model::{Opening, Program, Script, Scripts, Table};
use crate::tables::{Stock, TableId, Uid};

pub(super) struct Stage<'v> {
    pub(super) setup: Setup,
    pub(super) opening: Opening,
    pub(super) library: Library<'v>,
    /// The trigger that places the NPC, if a scene at hand has one.
    pub(super) placement: Option<Placement>,
    /// The table that is being traced. Its rows come before those of the library.
    table: Option<&'v Table<'v>>,
    rows: RefCell<HashMap<Uid, Option<Scripts>>>,
    hints: OnceCell<Hints>,
}

impl<'v> Stage<'v> {
    pub(super) fn new(
        mut setup: Setup,
        opening: Opening,
        library: Library<'v>,
        table: Option<&'v Table<'v>>,
    ) -> Self {
        let (rows, hints) = Default::default();
        let placement = Placement::find(&setup.npc, &opening, library.site());
        if let Some(placement) = &placement {
            (setup.npc.scene, setup.npc.trigger) = (placement.scene, Some(placement.trigger));
        }
        Self { setup, opening, library, placement, table, rows, hints }
    }

    pub(super) fn hints(&self) -> &Hints {
        self.hints.get_or_init(|| {
            Hints::gather(&self.opening.scripts, &self.library, |uid| self.scripts_of(uid))
        })
    }

    /// The starting value of a fact that the scenario does not give.
    pub(super) fn default_of(&self, fact: Fact) -> i32 {
        match (fact, &self.placement) {
            (Fact::Modifier, Some(placement)) => placement.modifier,
            _ => fact.default(),
        }
    }

    pub(super) fn has_npc_table(&self) -> bool {
        self.table.is_some() || self.library.has_table(TableId::Npcs)
    }

    pub(super) fn scripts_of(&self, uid: Uid) -> Option<Scripts> {
        let find = || match self.table.and_then(|table| table.row(uid)) {
            Some(row) => Some(Scripts::of_row(row)),
            None => self.library.row(TableId::Npcs, uid).as_ref().map(Scripts::of_row),
        };
        self.rows.borrow_mut().entry(uid).or_insert_with(find).clone()
    }

    pub(super) fn element_of(&self, fairy: i32) -> Option<i32> {
        self.setup.elements.get(&Id(fairy)).copied().or_else(|| self.library.element_of(fairy))
    }
}

pub(super) fn stock_program(stock: Stock) -> Rc<Program> {
    let name = format!("default:{}", stock.name());
    Rc::new(Program::new(&name, stock.slot(), &Script::read(&stock.stored())))
}
