//! Script commands: their rows, the kinds of their arguments, and where they may run.

mod table;
mod values;

use std::fmt;

pub(super) use table::{Command, SPECS};

use super::animation::Animation;
use super::slot::Slot;
use super::uid::TableId;
use opproof_base::{Behaviour, Op, Row, Table};

pub(super) static COMMANDS: Table =
    Table::new("zanzarah-commands", || SPECS.iter().map(Spec::row).collect());

/// The results of a duel, as scenarios and traces name them.
pub(super) const DUEL_RESULTS: &[&str] = &["won", "caught", "lost", "fled"];

/// One row of the command table.
#[derive(Debug)]
pub(crate) struct Spec {
    pub(super) command: Command,
    pub(super) byte: u8,
    pub(super) name: &'static str,
    pub(super) parameters: &'static [Parameter],
    pub(super) contexts: &'static [Context],
    pub(super) control: Control,
    pub(super) behaviour: Behaviour,
    summary: &'static str,
}

#[derive(Debug)]
pub(super) struct Parameter {
    pub(super) name: &'static str,
    pub(super) kind: Kind,
}

/// What an argument holds. Its position decides this, never its look.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Int,
    /// A number that the game's own scripts leave out.
    Optional,
    /// An index from 0 to this.
    UpTo(i32),
    Label,
    Enum(values::Values),
    /// Yes or no, with the names of 0 and 1.
    Flag(values::Values),
    /// An enumeration whose unlisted values are faults.
    Strict(values::Values),
    Camera,
    Animation,
    /// A row of one of these tables.
    Uid(&'static [TableId]),
    Word,
    /// Exactly `0` for this NPC or `1` for the player, or else the UID of an NPC.
    Who,
    Unknown,
}

/// What a command does to the order in which lines run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Control {
    Next,
    Pause,
    /// A pause with no time limit.
    Halt,
    End,
    Condition,
    Skip,
    Jump,
}

/// The game has one interpreter for each context, and each knows only some commands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Context {
    Npc,
    Item,
    Dialog,
    Dance,
}

impl Command {
    /// The command with this long name or alias, in any letter case.
    pub(super) fn from_name(name: &str) -> Option<Self> {
        Self::from_exact_name(name).or_else(|| {
            let mut names =
                SPECS.iter().map(|spec| (spec.name, spec.command)).chain(table::ALIASES);
            names.find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, command)| command)
        })
    }

    pub(super) fn spec(self) -> &'static Spec {
        &SPECS[self as usize]
    }

    pub(super) fn name(self) -> &'static str {
        self.spec().name
    }

    pub(super) fn op(self) -> Op {
        COMMANDS.op(self as usize)
    }

    pub(super) fn runs_in(self, context: Context) -> bool {
        self.spec().contexts.contains(&context)
    }

    /// The parameter at `position`. Extra arguments have one of no known kind.
    pub(super) fn parameter(self, position: usize) -> &'static Parameter {
        let extra = &Parameter { name: "extra argument", kind: Kind::Unknown };
        self.spec().parameters.get(position).unwrap_or(extra)
    }

    /// What is wrong with giving it `count` arguments, if anything.
    pub(super) fn miscount(self, count: usize) -> Option<String> {
        let parameters = self.spec().parameters;
        let needed = parameters.iter().filter(|p| p.kind != Kind::Optional).count();
        if (needed..=parameters.len()).contains(&count) {
            return None;
        }
        let names: Vec<_> = parameters.iter().take(needed).map(|p| p.name).collect();
        let takes = match needed {
            0 => "no arguments".to_owned(),
            1 => format!("1 argument ({})", names[0]),
            _ => format!("{needed} arguments ({})", names.join(", ")),
        };
        Some(format!("{} takes {takes}, but has {count}", self.name()))
    }

    /// Says that it cannot run in `slot`.
    pub(super) fn misplaced_in(self, slot: Slot) -> String {
        let (name, context) = (self.name(), slot.context());
        match self.spec().contexts {
            [] => format!("{name} runs in no context"),
            _ => {
                let home = self.spec().context_names();
                format!("{name} needs the context {home}, but {slot} scripts run in {context}")
            }
        }
    }

    fn ways(self) -> &'static [&'static str] {
        match self {
            Self::WaitForUser => &["click", "page", "yes", "no", "shop", "lottery", "choice"],
            Self::Fight | Self::PlayInArena => DUEL_RESULTS,
            Self::GotoLabelByRandom => &["jump", "stay"],
            Self::SubGame => &["solved", "cancelled"],
            Self::ChangeWaypoint => &["arrived", "refused"],
            Self::MoveSystem => &["arrived", "stayed"],
            _ if self.spec().control == Control::Condition => &["true", "false"],
            _ => &[],
        }
    }
}

impl Spec {
    fn row(&self) -> Row {
        let mut row = Row::new(self.name, self.byte.into(), self.behaviour);
        let parameters = self.parameters.iter().map(|p| format!("{}:{}", p.name, p.kind));
        row.layout = parameters.collect::<Vec<_>>().join(", ");
        let (short, contexts) = (char::from(self.byte), self.context_names());
        row.summary = format!("{} (stored as {short}; context: {contexts})", self.summary);
        row.ways = self.command.ways();
        row
    }

    fn context_names(&self) -> String {
        match self.contexts {
            [] => "none".to_owned(),
            [only] => only.to_string(),
            [one, other] => format!("{one} or {other}"),
            _ => "any".to_owned(),
        }
    }
}

impl Parameter {
    /// Says that `value` is not among those listed for it.
    pub(super) fn misfit(&self, value: i32) -> Option<String> {
        let allowed = match self.kind {
            _ if self.kind.name_of(value).is_some() => return None,
            Kind::UpTo(last) if !(0..=last).contains(&value) => format!("from 0 to {last}"),
            Kind::Enum(values) | Kind::Flag(values) | Kind::Strict(values) => {
                let numbers: Vec<_> = values.iter().map(|(number, _)| number.to_string()).collect();
                format!("one of {}", numbers.join(", "))
            }
            Kind::Camera | Kind::Animation => format!("a known {}", self.kind),
            _ => return None,
        };
        Some(format!("{} is {value}, which is not {allowed}", self.name))
    }
}

impl Kind {
    /// The name of a listed value.
    pub(super) fn name_of(self, value: i32) -> Option<&'static str> {
        match self {
            Self::Enum(values) | Self::Flag(values) | Self::Strict(values) => {
                values.iter().find(|(listed, _)| *listed == value).map(|(_, name)| *name)
            }
            Self::Camera => values::camera(value),
            Self::Animation => Animation(value).op().map(Op::name),
            _ => None,
        }
    }

    /// The tables that a UID in this place can name a row of.
    pub(super) fn tables(self) -> &'static [TableId] {
        match self {
            Self::Uid(tables) => tables,
            Self::Who => &[TableId::Npcs],
            _ => &[],
        }
    }

    /// What an argument of this kind must look like, for messages.
    pub(super) fn looks_like(self) -> &'static str {
        match self {
            Self::Uid(_) => "a UID of up to 8 hex digits",
            Self::Who => "0, 1 or the UID of an NPC",
            Self::Word | Self::Unknown => "a word",
            _ => "a whole number of 32 bits",
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int => f.write_str("int"),
            Self::Optional => f.write_str("optional int"),
            Self::UpTo(last) => write!(f, "int(0..{last})"),
            Self::Label => f.write_str("label"),
            Self::Enum(values) | Self::Flag(values) | Self::Strict(values) => {
                let values: Vec<_> = values.iter().map(|(n, name)| format!("{n}={name}")).collect();
                write!(f, "enum({})", values.join("; "))
            }
            Self::Camera => f.write_str("camera mode"),
            Self::Animation => f.write_str("animation type"),
            Self::Uid(tables) => {
                let nouns: Vec<_> = tables.iter().map(|table| table.noun()).collect();
                write!(f, "uid({})", nouns.join(" or "))
            }
            Self::Word => f.write_str("word"),
            Self::Who => f.write_str("0, 1 or uid(NPC)"),
            Self::Unknown => f.write_str("unknown"),
        }
    }
}

impl fmt::Display for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Npc => "npc",
            Self::Item => "item",
            Self::Dialog => "dialog",
            Self::Dance => "dance",
        })
    }
}
