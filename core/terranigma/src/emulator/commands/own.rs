//! Commands that a user's row defines. Only their flow is known, so only that is followed.

use super::{Call, Then};
use crate::tables::commands::Passage;
use crate::tables::layout::Pointee;
use opproof_base::trace::{End, Stop};

impl Call<'_, '_, '_> {
    pub(super) fn run_own(&mut self) -> Result<Then, Stop> {
        let name = self.engine.inputs.program.commands.spec(self.invocation.command).name.clone();
        self.record("command");
        self.engine.log.detail("command", "row", name);
        Ok(match self.invocation.passage {
            Passage::Next | Passage::Skip | Passage::Unknown => Then::Next,
            Passage::Branch => self.first_chosen(&self.targets())?.map_or(Then::Next, Then::Goto),
            Passage::Jump => Then::Goto(self.forced_target()?),
            Passage::Call => self.forced_target().map(|target| self.call(target))?,
            Passage::Return => self.return_(),
            Passage::Loop => self.loop_next()?,
            Passage::LoopYield => self.loop_next_yield()?,
            Passage::Yield | Passage::Wait => self.yield_to(self.next),
            Passage::Block => self.text_block()?,
            Passage::MayEnd => self.ask().map(|answer| self.delete_if(answer))?,
            Passage::End => Then::EndTurn,
        })
    }

    /// The target of a command that always leaves. The last one needs no condition.
    fn forced_target(&mut self) -> Result<u32, Stop> {
        let targets = self.targets();
        let unknown = || Stop::new(End::Unknown, "the command leaves, and its row has no target");
        let (&last, others) = targets.split_last().ok_or_else(unknown)?;
        Ok(self.first_chosen(others)?.unwrap_or(last))
    }

    /// The first target for which the scenario's next condition holds.
    fn first_chosen(&mut self, targets: &[u32]) -> Result<Option<u32>, Stop> {
        for &target in targets {
            if self.ask()? {
                return Ok(Some(target));
            }
        }
        Ok(None)
    }

    fn targets(&self) -> Vec<u32> {
        let fields = self.invocation.fields();
        let code = fields.filter(|(operand, _)| operand.kind.pointee() == Some(Pointee::Code));
        code.flat_map(|(operand, values)| {
            values.iter().filter_map(|&value| operand.kind.target(value, self.at))
        })
        .collect()
    }
}
