//! From a row of the command table to what it does. A new row does not compile until it is here.

use super::{Arg, Call, Then};
use crate::emulator::entity::{FLIPPED, MIRRORED, PALETTE, PRIORITY};
use crate::emulator::list::Position;
use crate::emulator::memory::{LOCKED_BUTTONS, SOUND_PORT_2, SOUND_PORT_3};
use crate::tables::commands::Command;
use opproof_base::trace::Stop;

/// The frames that the game takes to go on once a track has loaded.
const MUSIC_FRAMES: u16 = 3;

impl Call<'_, '_, '_> {
    pub(super) fn run(&mut self) -> Result<Then, Stop> {
        use Command::*;
        let (before, after) = (Position::Before(self.actor), Position::After(self.actor));
        Ok(match self.invocation.command {
            Command::Call => self.call(self.target(Arg::Target)),
            Return => self.return_(),
            LoopBegin => self.loop_begin(),
            LoopNext => self.loop_next()?,
            LoopNextYield => self.loop_next_yield()?,
            JumpOrigin => self.jump_origin(),
            Switch => self.switch()?,
            ResumeHere => self.resume_here(),
            SetResume => self.set_resume(),
            Yield => self.yield_to(self.next),
            YieldTo => self.sleep_then(self.target(Arg::Target), 0),
            Sleep => self.sleep_then(self.next, self.arg(Arg::Frames)),
            SleepThen => self.sleep_then(self.target(Arg::Target), self.arg(Arg::Frames)),
            OnTalk => self.on_talk(),
            OnHit => self.on_hit(),
            HitReturn => self.hit_return()?,
            OnWall => self.on_wall(),

            WriteFlag => self.write_flag(),
            WaitFlag => self.test(Self::flag_matches, Self::retry_if),
            IfFlag => self.test(Self::flag_matches, Self::jump_if),
            IfFlags => self.test(Self::chain_holds, Self::jump_if),
            IfMap => self.test(Self::map_matches, Self::jump_if),
            IfCounter => self.test(Self::counter_matches, Self::jump_if),
            DeleteIfFlag => self.test(Self::flag_matches, Self::delete_if),
            DeleteIfFlags => self.test(Self::chain_holds, Self::delete_if),
            DeleteIfMap => self.test(Self::map_matches, Self::delete_if),
            SetCounter => self.set_counter(),
            Wait0648 => self.wait_0648(),
            Random => self.random(),

            Place => self.place(),
            AddX | AddY | AddXy => self.add_xy(),
            FlipVOn => self.change_sprite(|bits| bits | FLIPPED),
            FlipVOff => self.change_sprite(|bits| bits & !FLIPPED),
            FlipVToggle => self.change_sprite(|bits| bits ^ FLIPPED),
            MirrorOn => self.change_sprite(|bits| bits | MIRRORED),
            MirrorOff => self.change_sprite(|bits| bits & !MIRRORED),
            MirrorToggle => self.change_sprite(|bits| bits ^ MIRRORED),
            Priority => self.replace_sprite_bits(PRIORITY),
            Palette => self.replace_sprite_bits(PALETTE),
            Pose | RepeatPose => self.pose(None),
            PoseMove | RepeatPoseMove => self.pose(Some(self.arg(Arg::Pose))),
            PoseMoveBy | RepeatPoseMoveBy => self.pose(Some(self.arg(Arg::Movement))),
            WaitPose | WaitPoseLive => self.wait_pose(),
            WaitRepeats | WaitRepeatsLive => self.wait_repeats(),
            AnimateAndEnd => Then::EndTurn,
            WaitOnScreen => self.wait_on_screen(),
            WalkToColumn | WalkToRow => self.walk_to()?,
            Move => self.record("move"),
            MovementBase => self.record("movement_base"),
            SetArt => self.record("art"),
            SetProfile => self.record("profile"),

            SpawnFirst => self.spawn_orphan(),
            SpawnLast => self.spawn(Position::Last),
            SpawnBefore | SpawnBeforeFlags | SpawnAt => self.spawn(before),
            SpawnAfter | SpawnAfterFlags | SpawnAfterAt => self.spawn(after),
            GroupSpawnBefore => self.group_spawn(before),
            GroupSpawnAfter | GroupSpawnAfterFlags | GroupSpawnAfterAt => self.group_spawn(after),
            Delete => self.delete(),
            DeleteGroup => self.delete_group(),

            PadLock => self.pad_lock(),
            PadUnlock => self.set_pad_lock(self.word(LOCKED_BUTTONS) & !self.arg(Arg::Mask)),
            PadTest => self.pad_test()?,
            IfPadAll => self.if_pad_all()?,
            IfPadAny => self.held(self.arg(Arg::Mask)).map(|held| self.jump_if(held != 0))?,
            IfPadNone => self.held(self.arg(Arg::Mask)).map(|held| self.jump_if(held == 0))?,
            SwitchFacing => self.switch_facing(),
            SwitchPlayerX => self.by_distance(Self::switch_player_x)?,
            SwitchPlayerY => self.by_distance(Self::switch_player_y)?,
            SwitchPlayerAxis => self.by_distance(Self::switch_player_axis)?,
            IfPlayerWithin => self.by_distance(Self::if_player_within)?,
            IfPlayerAhead => {
                self.by_distance(|call| call.test(Self::player_is_ahead, Self::jump_if))?
            }
            IfPlayerAt => self.if_player_in(self.one_cell())?,
            IfPlayerInArea => self.if_player_in(self.area())?,
            IfPlayerNearArea => self.if_player_in(self.area().around(self.cell(self.actor)))?,
            IfObjectInArea => self.if_object_in(self.area()),
            IfObjectNearArea => self.if_object_in(self.area().around(self.cell(self.object()))),
            IfPlayerBusy => self.if_player_busy()?,
            FacePlayer | FacePlayerPosed => self.face_player()?,
            TakePlayer => self.take_player(),

            Text | TextFar => self.record("text"),
            TextBlock => self.text_block()?,
            TextRun => self.wait(self.engine.inputs.setup.text_frames.get()),
            Choice => self.choice()?,
            Warp => self.warp(),
            WarpByTable => self.warp_by_table(),
            GiveItem => self.give_item()?,
            PresentItem => self.present_item(),
            TakeItem => self.take_item(),
            IfNoRoom | IfTile | IfWallUp | IfWallDown | IfWallLeft | IfWallRight => {
                self.ask().map(|answer| self.jump_if(answer))?
            }
            Occupy => self.record("occupy"),
            Vacate => self.record("vacate"),
            SetCollision => self.record("collision"),
            SetTile | SetTileAt => self.set_tile(),
            CopyCells => self.copy_cells(),
            Music => self.record("music"),
            MusicFade => self.record("music_fade"),
            MusicWait => self.wait(MUSIC_FRAMES),
            Sound2 => self.sound(SOUND_PORT_2),
            Sound3 => self.sound(SOUND_PORT_3),
            SoundBoth => self.sound_both(),
            LoadColours => self.record("colours"),
            PpuWrite => self.record("ppu"),
            CircleWindow => self.circle_window(),
            PaletteFade => self.palette_fade(),

            // Too little is known of these to do more than record them.
            Cmd8a => {
                self.record("command");
                self.yield_to(self.next)
            }
            Cmd93 | LineWait | OrbitWait | CameraWait | EaseWait => {
                self.record("command");
                self.wait(1)
            }
            IfRespawnMap | IfPlayerInPixels | IfPlayerAtOffset | SetBonepinWarp | Seagull
            | Cmd18 | SetRespawn | Cmd1d | Cmd1e | Wander | Cmd27 | Set2018 | IfPadNone2
            | OnPad | MusicKept | Cmd34 | Cmd35 | OccupyCell | VacateCell | ClearCollision
            | Cmd41 | Cmd45 | Cmd4c | Hdma | Cmd4f | Cmd50 | Cmd51 | Cmd52 | Cmd53 | Cmd57
            | Cmd5b | Cmd5c | Cmd5d | Cmd5e | Cmd62 | RingWindow | Cmd67 | Cmd69 | SpinWindow
            | Fade6b | LabelFar | Cmd6d | Fade6e | Quake | Cmd70 | Cmd72 | Cmd73 | Cmd74
            | Cmd75 | Cmd77 | BackgroundFade | PlayerPose | PlayerPoseMove | Cmd88
            | RepeatPlayerPose | Cmd8b | Cmd8c | Cmd8d | Cmd90 | Cmd94 | Cmd95 | Cmd96 | Cmd98
            | Cmd9d | Cmd9e | Cmd9f | CmdA3 | CmdA5 | CmdA6 | CmdA8 | SpawnEffect | CmdAb
            | CmdAc | CmdAd | EndEffect | CmdC6 | CmdC7 | CmdC8 | CmdC9 | CmdCa
            | SetPlayerControl | LineStart | CmdCe | CmdCf | OrbitStart | CmdD5 | CmdDb | CmdDc
            | CameraStart | CmdE0 | CmdE1 | CmdE2 | CmdE3 | CmdE9 | CmdEc | EaseStart | CmdEf => {
                self.record("command")
            }

            // These cannot be read, unless a user's row says how.
            Cmd4d | Cmd68 | Unused79 | Unused7a | Unused7b | Cmd7c | Unused7d | Unused7e
            | Unused7f | Cmd92 | CmdA9 | OutsideTableF0 | OutsideTableF1 | OutsideTableF2
            | OutsideTableF3 | OutsideTableF4 | OutsideTableF5 | OutsideTableF6
            | OutsideTableF7 | OutsideTableF8 | OutsideTableF9 | OutsideTableFa
            | OutsideTableFb | OutsideTableFc | OutsideTableFd | OutsideTableFe
            | OutsideTableFf => self.run_own()?,
        })
    }

    /// Hands the result of a test to what acts on it.
    fn test(&mut self, test: fn(&mut Self) -> bool, act: fn(&mut Self, bool) -> Then) -> Then {
        let holds = test(self);
        act(self, holds)
    }
}
