//! The commands in force: the built-in table, with a user's own rows laid over it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::address::advance;
use super::commands::{Command, DEFINITIONS, Passage};
use super::former;
use super::layout::{Layout, Operand, Unreadable, Values};
use super::spec::Spec;
use super::user_rows;
use opproof_base::{Options, Result};

/// How every command is read. It is cheap to clone.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct CommandSet(Option<Arc<BTreeMap<Command, Spec>>>);

/// A command with its operands.
#[derive(Debug, Clone)]
pub(crate) struct Invocation<'s> {
    pub(crate) command: Command,
    pub(crate) passage: Passage,
    pub(crate) layout: &'s Layout,
    pub(crate) values: Values,
}

impl CommandSet {
    /// The built-in commands, and the user's rows that `options` holds.
    pub(crate) fn new(options: &Options) -> Result<Self> {
        let own = user_rows::parse(&options.command_rows)?;
        Ok(Self((!own.is_empty()).then(|| Arc::new(own))))
    }

    pub(crate) fn spec(&self, command: Command) -> &Spec {
        self.0.as_ref().and_then(|own| own.get(&command)).unwrap_or(Spec::built_in(command))
    }

    /// The operands that a line which calls `command` by `name` may have in a listing of the first
    /// release, besides those in force: the former ones, or the present length as raw bytes.
    pub(crate) fn former_layouts(&self, command: Command, name: &str) -> Vec<Layout> {
        let Some(former) = former::spec(command) else { return Vec::new() };
        let len = self.spec(command).layout.as_ref().ok().and_then(Layout::fixed_len);
        let is_former = former.name.eq_ignore_ascii_case(name) && !self.is_redefined(command);
        // A command of unknown length was written as its bare name.
        let layout = is_former.then(|| former.layout.unwrap_or_default());
        layout.into_iter().chain(len.map(Layout::raw)).collect()
    }

    /// The commands as the first release read them, with the same rows of the user's.
    pub(crate) fn as_first_released(&self) -> Self {
        let changed = DEFINITIONS.iter().map(|row| row.command);
        let mut specs: BTreeMap<_, _> =
            changed.filter_map(|command| Some((command, former::spec(command)?))).collect();
        specs.extend(self.0.iter().flat_map(|own| (**own).clone()));
        Self(Some(Arc::new(specs)))
    }

    /// All commands, in the order of their codes.
    pub(crate) fn specs(&self) -> impl Iterator<Item = (Command, &Spec)> {
        DEFINITIONS.iter().map(|row| (row.command, self.spec(row.command)))
    }

    /// The command to which one of the user's rows gives `name`.
    pub(crate) fn named_by_user(&self, name: &str) -> Option<Command> {
        let mut own = self.0.as_ref()?.iter();
        own.find(|(_, spec)| spec.name.eq_ignore_ascii_case(name)).map(|(&command, _)| command)
    }

    /// Whether the user gave `command` other operands or another flow, so that what is known of
    /// the built-in one says nothing about it.
    pub(crate) fn is_redefined(&self, command: Command) -> bool {
        let (own, built_in) = (self.spec(command), Spec::built_in(command));
        !std::ptr::eq(own, built_in)
            && (own.passage != built_in.passage || own.layout != built_in.layout)
    }

    /// Reads the command whose `02` lies at `address`. `byte` gives its bytes, the `02` being
    /// number 0. With no address, a switch table cannot be seen to stop short.
    pub(crate) fn read(
        &self,
        address: Option<u32>,
        mut byte: impl FnMut(usize) -> Option<u8>,
    ) -> Result<Invocation<'_>, Unreadable> {
        let command = Command::of(byte(1).ok_or(Unreadable::CutOff)?);
        let Spec { passage, layout, .. } = self.spec(command);
        let layout = layout.as_ref().map_err(|&reason| reason)?;
        let values = layout.read(address.map(|at| advance(at, 2)), |index| byte(index + 2))?;
        Ok(Invocation { command, passage: *passage, layout, values })
    }
}

impl<'s> Invocation<'s> {
    /// Each operand with its values.
    pub(crate) fn fields(&self) -> impl Iterator<Item = (&'s Operand, &[u32])> {
        self.layout.fields(&self.values)
    }

    /// How far on the engine carries on, counting from the `02`. That is past the whole of a switch
    /// table, even of one that stops short.
    pub(crate) fn stride(&self) -> usize {
        2 + self.layout.len(&self.values) + 2 * self.layout.missing_cases(&self.values)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use opproof_base::Behaviour;

    fn read(address: u32, bytes: &[u8]) -> Result<(Vec<u32>, usize), Unreadable> {
        let commands = CommandSet::default();
        let read = commands.read(Some(address), |index| bytes.get(index).copied())?;
        Ok((read.values.to_vec(), read.stride()))
    }

    #[test]
    fn the_table_has_the_known_totals() {
        let count = |layout: Result<(), Unreadable>| {
            let specs = DEFINITIONS.iter().map(|row| Spec::built_in(row.command));
            specs.filter(|spec| spec.layout.as_ref().map(drop).map_err(|&e| e) == layout).count()
        };
        let kinds = [Ok(()), Err(Unreadable::UnknownLength), Err(Unreadable::Unusable)];
        assert_eq!(kinds.map(count), [229, 5, 22]);
        for (code, row) in (0..=255).zip(&DEFINITIONS) {
            assert_eq!(row.command.code(), code);
            let stops = Spec::built_in(row.command).layout.is_err();
            assert_eq!(row.behaviour == Behaviour::Stops, stops, "{}", row.name);
        }
    }

    #[test]
    fn a_chain_goes_on_while_a_word_joins() {
        let bytes = [2, 0x09, 0x01, 0x40, 0x02, 0x10, 0x03, 0xA0, 0x34, 0x92];
        assert_eq!(read(0, &bytes), Ok((vec![0x4001, 0x1002, 0xA003, 0x9234], 10)));
        assert_eq!(read(0, &bytes[..9]), Err(Unreadable::CutOff));
        assert_eq!(read(0, &[&[2, 0x47][..], &[0x10; 600]].concat()), Err(Unreadable::LongChain));
    }

    #[test]
    fn a_far_text_has_its_bank_first() {
        assert_eq!(read(0, &[2, 0x1C, 0x91, 0x34, 0x82]), Ok((vec![0x91_8234], 5)));
    }

    #[test]
    fn a_switch_table_ends_where_a_target_begins() {
        let bytes = [2, 0x22, 4, 6, 0x08, 0x80, 0x20, 0x80, 0x6B, 0xEA];
        assert_eq!(read(0x88_8000, &bytes), Ok((vec![4, 6, 0x8008, 0x8020], 10)));
        assert_eq!(read(0x88_9000, &bytes), Ok((vec![4, 6, 0x8008, 0x8020, 0xEA6B], 10)));
        assert_eq!(read(0, &[2, 0x22, 6, 4]), Err(Unreadable::BackwardSwitch));
    }

    #[test]
    fn a_movement_base_has_a_table_only_after_ff() {
        assert_eq!(read(0, &[2, 0xB0, 3, 1, 2, 3]), Ok((vec![3], 3)));
        assert_eq!(read(0, &[2, 0xB0, 0xFF, 1, 2, 3]), Ok((vec![0xFF, 0x03_0201], 6)));
    }

    #[test]
    fn other_operands_or_another_flow_redefine_a_command_but_a_name_does_not() {
        for (row, expected) in
            [("30 tune 1", false), ("30 - 2", true), ("30 - 1 - end", true), ("27 - 2", false)]
        {
            let mut options = Options::default();
            options.command_rows = vec![row.into()];
            let commands = CommandSet::new(&options).unwrap();
            assert_eq!(commands.is_redefined(Command::Music), expected, "{row}");
        }
    }

    #[test]
    fn the_engine_steps_over_the_targets_that_a_switch_lacks() {
        let bytes = [2, 0x22, 1, 4, 0x06, 0x80, 0x6B];
        assert_eq!(read(0x88_8000, &bytes), Ok((vec![1, 4, 0x8006], 4 + 2 * 4)));
    }
}
