//! How much the model claims of each command, and so what a handler can contradict.

use crate::tables::command_set::CommandSet;
use crate::tables::commands::Command;
use opproof_base::Behaviour;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Fidelity {
    /// The model claims the flow and every write.
    Whole,
    /// It claims the flow and some writes. The rest of the effect is on something that is not kept.
    Part,
    /// The effect needs a running game, or is only described. Just the table is a claim.
    Described,
    /// Nothing is claimed but the table's row.
    TableOnly,
}

impl Fidelity {
    pub(super) fn of(command: Command, commands: &CommandSet) -> Self {
        use Command::*;
        let definition = command.definition();
        match command {
            _ if commands.is_redefined(command) || definition.is_unexplained() => Self::TableOnly,
            _ if definition.behaviour != Behaviour::Modelled || command.starts_entity() => {
                Self::Described
            }
            Place | PoseMove | PoseMoveBy | RepeatPoseMove | RepeatPoseMoveBy | OnHit
            | TakePlayer | Move | MovementBase | SetArt | SetProfile | Occupy | Vacate
            | SetCollision | TakeItem | Music | MusicFade | LoadColours | PpuWrite => Self::Part,
            Choice | Text | TextFar | TextBlock | TextRun | MusicWait | GiveItem | IfNoRoom
            | IfTile | SetTile | SetTileAt | CopyCells | IfWallUp | IfWallDown | IfWallLeft
            | IfWallRight | HitReturn | WaitPose | WaitRepeats | WaitPoseLive | WaitRepeatsLive
            | AnimateAndEnd => Self::Described,
            _ => Self::Whole,
        }
    }

    /// Whether a handler that does something else than the model shows the model to be wrong.
    pub(super) fn is_modelled(self) -> bool {
        matches!(self, Self::Whole | Self::Part)
    }
}
