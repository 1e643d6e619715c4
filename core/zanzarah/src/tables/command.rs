//! What follows from a command's row: its names, its arguments and where it may run.

use opproof_base::{Op, Row, Table};

use super::commands::{ALIASES, Command, Control, SPECS, Spec};
use super::parameter::{Kind, Parameter};
use super::slot::{Context, Slot};
use super::uid::TableId;

pub(crate) static COMMANDS: Table =
    Table::new("zanzarah-commands", || SPECS.iter().map(Spec::row).collect());

/// The results of a duel, as scenarios and traces name them.
pub(crate) const DUEL_RESULTS: &[&str] = &["won", "caught", "lost", "fled"];

impl Command {
    /// The command with this long name or alias, in any letter case.
    pub(crate) fn from_name(name: &str) -> Option<Self> {
        Self::from_exact_name(name).or_else(|| {
            let mut names = SPECS.iter().map(|spec| (spec.name, spec.command)).chain(ALIASES);
            names.find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, command)| command)
        })
    }

    pub(crate) fn spec(self) -> &'static Spec {
        &SPECS[self as usize]
    }

    pub(crate) fn name(self) -> &'static str {
        self.spec().name
    }

    pub(crate) fn op(self) -> Op {
        COMMANDS.op(self as usize)
    }

    pub(crate) fn runs_in(self, context: Context) -> bool {
        self.spec().contexts.contains(&context)
    }

    /// The parameter at `position`. Extra arguments have one of no known kind.
    pub(crate) fn parameter(self, position: usize) -> &'static Parameter {
        let extra = &Parameter { name: "extra argument", kind: Kind::Unknown };
        self.spec().parameters.get(position).unwrap_or(extra)
    }

    /// How many arguments it must be given.
    pub(crate) fn needed_arguments(self) -> usize {
        self.spec().parameters.iter().filter(|p| p.kind != Kind::Optional).count()
    }

    /// The item, spell or fairy that it names by card id, given its arguments as numbers.
    pub(crate) fn card(self, [first, second, third]: [i32; 3]) -> Option<(TableId, i32)> {
        const TRANSFORM: i32 = 7;
        let tables = [TableId::Items, TableId::Spells, TableId::Fairies];
        match self {
            Self::GivePlayerCards | Self::IfPlayerHasCards | Self::RemovePlayerCards => {
                Some((*tables.get(usize::try_from(second).ok()?)?, third))
            }
            Self::SetupGambling if second == 1 => Some((TableId::Spells, third)),
            Self::Spell => Some((TableId::Spells, third)),
            Self::Wizform => Some((TableId::Fairies, second)),
            Self::DefaultWizForm if first >= 0 => Some((TableId::Fairies, first)),
            Self::IfIsWizform => Some((TableId::Fairies, first)),
            Self::ModifyWizform if first == TRANSFORM => Some((TableId::Fairies, second)),
            Self::CreateDynamicItems => Some((TableId::Items, first)),
            _ => None,
        }
    }

    /// What is wrong with giving it `count` arguments, if anything.
    pub(crate) fn miscount(self, count: usize) -> Option<String> {
        let parameters = self.spec().parameters;
        let needed = self.needed_arguments();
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
    pub(crate) fn misplaced_in(self, slot: Slot) -> String {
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
