//! The operands that the model reads, each with the modelled rows that have it.
//!
//! The compiler looks each one up in the command table, so an operand that is renamed or removed
//! there does not compile until it is changed here too.

use crate::tables::command_set::Invocation;
use crate::tables::commands::Command;
use crate::tables::layout::Kind;

macro_rules! args {
    ($($arg:ident $name:literal in $($command:ident)+,)*) => {
        /// An operand of a built-in row.
        #[derive(Debug, Clone, Copy)]
        pub(super) enum Arg {
            $($arg,)*
        }

        impl Arg {
            pub(super) fn named(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$arg),)*
                    _ => None,
                }
            }

            pub(super) fn name(self) -> &'static str {
                match self {
                    $(Self::$arg => $name,)*
                }
            }

            /// Its place among the operands of `command`, if that has it.
            fn index(self, command: Command) -> Option<usize> {
                match (self, command) {
                    $($((Self::$arg, Command::$command) => {
                        // A named constant is checked by `cargo check` too, and a block is not.
                        const INDEX: usize = index_in_row(Command::$command, $name);
                        Some(INDEX)
                    })+)*
                    _ => None,
                }
            }
        }
    };
}

args! {
    Above "above" in SwitchPlayerY,
    Below "below" in SwitchPlayerY,
    Bottom "bottom" in IfPlayerInArea IfPlayerNearArea IfObjectInArea IfObjectNearArea,
    Callback "callback" in OnTalk OnWall,
    Catalog "catalog" in Choice,
    Column "column" in Place WalkToColumn SetTileAt,
    Count "count" in LoopBegin RepeatPose RepeatPoseMove RepeatPoseMoveBy,
    Counter "counter" in IfCounter SetCounter,
    Direction "direction" in PadTest,
    Distance "distance" in IfPlayerWithin,
    Down "down" in SwitchFacing,
    Dx "dx" in IfTile SetTile CopyCells SpawnAt SpawnAfterAt AddX AddXy GroupSpawnAfterAt,
    Dy "dy" in IfTile SetTile CopyCells SpawnAt SpawnAfterAt AddY AddXy GroupSpawnAfterAt,
    Facing "facing" in IfPlayerInArea IfPlayerNearArea IfPlayerAt IfObjectInArea IfObjectNearArea
        Place,
    Flag "flag" in WaitFlag WriteFlag IfFlag DeleteIfFlag,
    Flags "flags" in IfFlags DeleteIfFlags SpawnFirst SpawnBeforeFlags SpawnLast SpawnAfterFlags
        SpawnAfterAt GroupSpawnAfterFlags GroupSpawnAfterAt,
    Frames "frames" in WaitOnScreen SleepThen Sleep,
    Full "full" in GiveItem,
    High "high" in Switch,
    Horizontal "horizontal" in SwitchPlayerAxis,
    Item "item" in GiveItem TakeItem IfNoRoom PresentItem,
    Left "left" in IfPlayerInArea IfPlayerNearArea IfObjectInArea IfObjectNearArea SwitchFacing
        SwitchPlayerX,
    Length "length" in IfPlayerAhead,
    Level "level" in SwitchPlayerX SwitchPlayerY,
    Limit "limit" in CopyCells,
    Low "low" in Switch,
    Map "map" in IfMap Warp DeleteIfMap,
    Mask "mask" in PadUnlock PadLock IfPadAll IfPadAny IfPadNone,
    Mask097c "mask_097c" in IfPlayerBusy,
    Mask097e "mask_097e" in IfPlayerBusy,
    Mode "mode" in Warp IfPlayerAhead,
    Movement "movement" in PoseMoveBy RepeatPoseMoveBy,
    Object "object" in IfObjectInArea IfObjectNearArea,
    Pose "pose" in FacePlayerPosed WalkToColumn WalkToRow PresentItem Pose PoseMove PoseMoveBy
        RepeatPose RepeatPoseMove RepeatPoseMoveBy,
    Radius "radius" in CircleWindow,
    Resume "resume" in OnHit,
    Right "right" in IfPlayerInArea IfPlayerNearArea IfObjectInArea IfObjectNearArea SwitchFacing
        SwitchPlayerX,
    Row "row" in Place WalkToRow SetTileAt,
    Script "script" in SpawnFirst SpawnBefore SpawnBeforeFlags SpawnAt SpawnLast SpawnAfter
        SpawnAfterFlags SpawnAfterAt TakePlayer GroupSpawnAfter GroupSpawnAfterFlags
        GroupSpawnAfterAt GroupSpawnBefore,
    Selector "selector" in Warp,
    Sleep "sleep" in CopyCells,
    Sound "sound" in Sound3 Sound2 PresentItem,
    Sounds "sounds" in SoundBoth,
    Table "table" in Choice,
    Target "target" in Call JumpOrigin IfFlag IfFlags IfMap IfPlayerInArea IfPlayerNearArea
        IfPlayerAt IfObjectInArea IfObjectNearArea FacePlayer FacePlayerPosed IfPadAll IfPadAny
        IfPadNone IfTile IfCounter IfNoRoom Wait0648 PadTest OnHit IfPlayerBusy SleepThen YieldTo
        SetResume IfWallUp IfWallDown IfWallLeft IfWallRight IfPlayerAhead IfPlayerWithin,
    Targets "targets" in Switch,
    Tile "tile" in IfTile SetTileAt SetTile,
    Top "top" in IfPlayerInArea IfPlayerNearArea IfObjectInArea IfObjectNearArea,
    Up "up" in SwitchFacing,
    Value "value" in IfCounter SetCounter Wait0648 Priority Palette,
    Vertical "vertical" in SwitchPlayerAxis,
    Width "width" in CopyCells IfPlayerAhead,
    X "x" in IfPlayerAt Warp,
    Y "y" in IfPlayerAt Warp,
    Zone "zone" in SwitchPlayerX SwitchPlayerY,
}

impl Arg {
    /// Its type and its values, if the command has it.
    pub(super) fn field<'i>(self, invocation: &'i Invocation<'_>) -> Option<(Kind, &'i [u32])> {
        let (operand, values) = invocation.fields().nth(self.index(invocation.command)?)?;
        Some((operand.kind, values))
    }

    /// The words of a chain or of a switch table.
    pub(super) fn values<'i>(self, invocation: &'i Invocation<'_>) -> &'i [u32] {
        self.field(invocation).map_or(&[], |(_, values)| values)
    }
}

/// The place of `name` in a row's `name:type, name:type`. It runs only at compile time.
const fn index_in_row(command: Command, name: &str) -> usize {
    let (mut row, mut unmatched) =
        (command.definition().operands.as_bytes(), Some(name.as_bytes()));
    let mut index = 0;
    while let [byte, rest @ ..] = row {
        unmatched = match (*byte, unmatched) {
            (b':', Some([])) => return index,
            (b' ', _) => {
                index += 1;
                Some(name.as_bytes())
            }
            (byte, Some([wanted, others @ ..])) if byte == *wanted => Some(others),
            _ => None,
        };
        row = rest;
    }
    panic!("the command table has no operand of this name in this row");
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tables::spec::Spec;

    #[test]
    fn an_operand_is_found_where_the_decoder_puts_it() {
        for command in (0..=u8::MAX).map(Command::of) {
            let operands = Spec::built_in(command).layout.iter().flat_map(|layout| &layout.0);
            for (index, operand) in operands.enumerate() {
                let found = Arg::named(&operand.name).and_then(|arg| arg.index(command));
                assert!(found.is_none_or(|found| found == index), "{command:?} {}", operand.name);
            }
        }
        assert_eq!(Arg::Target.index(Command::IfFlag), Some(1));
        assert_eq!(Arg::Target.index(Command::WriteFlag), None);
    }

    #[test]
    #[should_panic = "no operand of this name"]
    fn the_start_of_a_name_is_not_taken_for_it() {
        index_in_row(Command::IfFlags, "flag");
    }
}
