//! What changes during a run. The explorer of all paths clones and hashes it.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use super::cards::Cards;
use super::facts::{CardType, DECK_SLOTS, Fact};
use super::setup::{Duel, Target};
use super::stage::{Stage, stock_program};
use crate::model::{Instruction, Program, Scripts};
use crate::tables::{Command, Slot, Stock, Uid};

#[derive(Clone, Default, Hash)]
pub(super) struct State {
    pub(super) has_begun: bool,
    pub(super) scripts: Scripts,
    /// The running scripts, by [`Lane`].
    pub(super) threads: [Option<Thread>; 3],
    /// A duel whose script starts when the dialog has ended.
    pub(super) duel: Option<Duel>,
    /// Whether the dialog has run its last line, and stays open until the new row's Init is over.
    pub(super) is_dialog_closing: bool,
    pub(super) is_player_dead: bool,
    /// Whether the player's death has kept a script from going on or from starting.
    pub(super) is_cut_short: bool,
    /// The line at which a script began a wait that never ends.
    pub(super) stuck_at: Option<u32>,
    /// The starting values that the scenario left open, as they were answered.
    pub(super) asked: BTreeMap<Fact, i32>,
    pub(super) written: BTreeMap<Fact, i32>,
    /// The answers to whether a list of the scenario holds an item.
    pub(super) held: BTreeMap<(&'static str, i32), bool>,
    pub(super) cards: Cards,
    pub(super) pending: Pending,
    /// The last thing that the NPC said, which tells apart the ends of a dialog tree.
    pub(super) last_text: Option<Uid>,
    pub(super) npc: Npc,
    pub(super) target: Target,
    /// The lasting changes that no script can read back, by what they change.
    pub(super) lasting: BTreeMap<String, String>,
    /// What has happened that matters to the player, such as the result of a duel.
    pub(super) happened: BTreeSet<String>,
}

/// The scripts that can be under way at once. An earlier one runs first, and the later ones rest.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lane {
    Init,
    /// A dialog, or the script of an item or a dance.
    Dialog,
    Update,
}

#[derive(Clone, Hash)]
pub(super) struct Thread {
    pub(super) program: Rc<Program>,
    /// The index of an instruction. A thread that has run past the last one is over.
    pub(super) next: usize,
}

/// What a dialog has set up for waitForUser.
#[derive(Clone, Default, Hash)]
pub(super) struct Pending {
    /// The text of the page that is queued.
    pub(super) page: Option<Uid>,
    /// The labels of Yes and No, if pages have those buttons.
    pub(super) yes_no: Option<(i32, i32)>,
    pub(super) shop: Option<Shop>,
    pub(super) lottery: Vec<Prize>,
    /// The label and the text of each choice.
    pub(super) choices: Vec<(i32, Uid)>,
}

#[derive(Clone, Hash)]
pub(super) struct Shop {
    pub(super) currency: Uid,
    pub(super) offers: Vec<Offer>,
}

#[derive(Clone, Hash)]
pub(super) struct Offer {
    pub(super) price: i32,
    pub(super) kind: CardType,
    pub(super) row: Uid,
}

/// A lottery entry: the id of a spell, or a blank.
pub(super) type Prize = Option<i32>;

#[derive(Clone, Default, Hash)]
pub(super) struct Npc {
    pub(super) is_removed: bool,
    pub(super) model: Option<Arc<[u8]>>,
    pub(super) deck: [Option<Fairy>; DECK_SLOTS as usize],
}

/// A fairy of the NPC. Only its level is ever read, and a random one's is not known.
#[derive(Clone, Copy, Hash)]
pub(super) struct Fairy {
    pub(super) level: Option<i32>,
}

impl State {
    pub(super) fn launch(&mut self, lane: Lane, slot: Slot) {
        let thread = |program: &Rc<Program>| Thread { program: program.clone(), next: 0 };
        self.threads[lane as usize] = self.scripts.get(slot).map(thread);
    }

    /// Starts the script in `slot`, or `stock` if there is none.
    pub(super) fn open_dialog(&mut self, slot: Option<Slot>, stock: Stock) {
        let own = slot.and_then(|slot| self.scripts.get(slot).cloned());
        let program = own.unwrap_or_else(|| stock_program(stock));
        self.threads[Lane::Dialog as usize] = Some(Thread { program, next: 0 });
    }
}

impl Npc {
    /// Where the run does not start with Init, the model is the one that Init would have set.
    pub(super) fn at_start(stage: &Stage<'_>) -> Self {
        let init =
            stage.opening.scripts.get(Slot::Init).filter(|_| stage.opening.slot != Slot::Init);
        let mut models =
            init.iter().flat_map(|init| init.all(Command::SetModel)).map(Instruction::word);
        let only = models.next().filter(|first| models.all(|other| other == *first));
        let model = stage.setup.npc.model.as_ref().map(|name| name.as_bytes().into()).or(only);
        let mut npc = Self { model, ..Self::default() };
        npc.deck[0] = stage.setup.npc.level.map(|level| Fairy { level: Some(level) });
        npc
    }

    pub(super) fn first_level(&self) -> Option<i32> {
        self.deck.iter().flatten().next()?.level
    }
}
