//! The one table of the 256 script commands. Each is written `02`, its code, then its operands.

use opproof_base::{Behaviour, Evidence, Op, Row, Table};
use opproof_w65816::Opcode;

/// The opcode that carries every command.
pub(crate) const COP: u8 = 0x02;

/// The coverage table. A row's index is its code.
pub(crate) static TABLE: Table =
    Table::carried_by("terranigma-commands", rows, Opcode::of(COP).op());

/// One row of the table. When its name, operands or passage change, its old ones go to
/// [`former`](super::former).
#[derive(Debug)]
pub(crate) struct Definition {
    pub(crate) command: Command,
    pub(crate) name: &'static str,
    pub(crate) passage: Passage,
    pub(crate) behaviour: Behaviour,
    pub(crate) evidence: Evidence,
    /// `name:type` in byte order; `?` if the length is not known; `-` if there is no such command.
    pub(crate) operands: &'static str,
    pub(crate) summary: &'static str,
}

/// How running passes through a command.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Passage {
    /// It carries on in the same turn.
    Next,
    /// It carries on, or goes to a target.
    Branch,
    /// It carries on, or skips a fixed number of bytes.
    Skip,
    /// It never carries on.
    Jump,
    /// It goes to a target, which may come back.
    Call,
    /// It goes back after a call, or carries on if there was none.
    Return,
    /// It goes back to the start of the loop, or carries on after the last pass.
    Loop,
    /// As `Loop`, but each further pass starts in the next turn.
    LoopYield,
    /// It ends the turn, and carries on in a later one.
    Yield,
    /// It ends the turn until its condition holds.
    Wait,
    /// It runs frames itself while the world stands still.
    Block,
    /// It carries on, or deletes the actor.
    MayEnd,
    /// It ends the turn as `RTL` does.
    End,
    /// Nobody has said. It is taken to carry on.
    Unknown,
}

/// Each passage by its name in the `flow` column of a command table.
pub(crate) const PASSAGES: [(&str, Passage); 15] = [
    ("next", Passage::Next),
    ("branch", Passage::Branch),
    ("skip", Passage::Skip),
    ("jump", Passage::Jump),
    ("call", Passage::Call),
    ("return", Passage::Return),
    ("loop", Passage::Loop),
    ("loop_yield", Passage::LoopYield),
    ("yield", Passage::Yield),
    ("wait", Passage::Wait),
    ("block", Passage::Block),
    ("may_end", Passage::MayEnd),
    ("end", Passage::End),
    ("?", Passage::Unknown),
    ("branch?", Passage::Unknown),
];

impl Passage {
    pub(crate) fn name(self) -> &'static str {
        PASSAGES.iter().find(|row| row.1 == self).map_or("?", |row| row.0)
    }
}

impl Command {
    /// The command that a code stands for.
    pub(crate) const fn of(code: u8) -> Self {
        DEFINITIONS[code as usize].command
    }

    pub(crate) const fn code(self) -> u8 {
        self as u8
    }

    /// The built-in row.
    pub(crate) const fn definition(self) -> &'static Definition {
        &DEFINITIONS[self as usize]
    }

    /// The row, as coverage counts it.
    pub(crate) const fn op(self) -> Op {
        TABLE.op(self as usize)
    }

    /// Whether it is known to take a slot for a new entity.
    pub(crate) const fn starts_entity(self) -> bool {
        matches!(self.code(), 0x99..=0xA6 | 0xE6..=0xE8 | 0xEA)
    }

    /// The ways in which it can go on, each of which the coverage gate wants to see traced.
    pub(crate) const fn ways(self) -> &'static [&'static str] {
        use Command::*;
        match (self, self.definition().passage) {
            (Choice, _) => &["cancel", "option"],
            (SwitchFacing, _) => &["down", "up", "left", "right", "next"],
            (SwitchPlayerX, _) => &["left", "level", "right"],
            (SwitchPlayerY, _) => &["above", "level", "below"],
            (SwitchPlayerAxis, _) => &["horizontal", "vertical"],
            (WaitFlag | SetTileAt | SetTile | CopyCells | WaitOnScreen | TakePlayer, _)
            | (WaitPose | WaitRepeats | WaitPoseLive | WaitRepeatsLive, _) => &["wait", "next"],
            (_, Passage::Branch | Passage::Return) => &["jump", "next"],
            (_, Passage::Skip) => &["skip", "next"],
            (_, Passage::Loop | Passage::LoopYield) => &["again", "next"],
            (_, Passage::MayEnd) => &["delete", "next"],
            _ => &[],
        }
    }
}

impl Definition {
    /// Whether nobody has said what the command is for.
    pub(crate) fn is_unexplained(&self) -> bool {
        self.summary == "not known"
    }
}

fn rows() -> Vec<Row> {
    let row = |definition: &Definition| {
        let Definition { command, name, behaviour, evidence, operands, summary, .. } = *definition;
        let mut row = Row::new(name, command.code().into(), behaviour);
        row.layout = match operands {
            "?" => "length not known",
            "-" => "not a command",
            known => known,
        }
        .to_owned();
        row.summary = summary.to_owned();
        row.ways = command.ways();
        row.is_unused = operands == "-";
        // Of a command with no length, there is no reading that could rest on anything.
        row.evidence = (behaviour != Behaviour::Stops).then_some(evidence);
        row
    };
    DEFINITIONS.iter().map(row).collect()
}

macro_rules! commands {
    ($($code:literal $command:ident $name:literal $passage:ident $behaviour:ident
        $evidence:ident $operands:literal $summary:literal,)*) => {
        /// A command. Its discriminant is its code.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u8)]
        pub(crate) enum Command {
            $($command = $code,)*
        }

        /// All rows, in the order of their codes.
        pub(crate) static DEFINITIONS: [Definition; 256] = [$(Definition {
            command: Command::$command,
            name: $name,
            passage: Passage::$passage,
            behaviour: Behaviour::$behaviour,
            evidence: Evidence::$evidence,
            operands: $operands,
            summary: $summary,
        },)*];
    };
}

// Code, variant, name, passage, what the emulator does, evidence, operands and summary.
commands! {
    0x00 Call "call" Call Modelled Documents "target:code24"
        "keep the address after the command as the actor's one return point, then run target",
    0x01 Return "return" Return Modelled Documents ""
        "go to the kept return point and forget it; with none kept, carry on",
    0x02 LoopBegin "loop_begin" Next Modelled RealBytes "count:u16"
        "keep the following address and count, in $7F:0000,X and $7F:0002,X, as the actor's one loop",
    0x03 LoopNextYield "loop_next_yield" LoopYield Modelled RealBytes ""
        "count down; if not zero, make the loop start the resume point and end the turn",
    0x04 LoopNext "loop_next" Loop Modelled Documents ""
        "count down; if not zero, go to the loop start at once",
    0x05 WaitFlag "wait_flag" Wait Modelled RealHandler "flag:awaited_flag"
        "bit 15 clear: wait until the flag is set; bit 15 set: until it is clear",
    0x06 JumpOrigin "jump_origin" Jump Modelled Documents "target:code24"
        "go to target and make it the resume point",
    0x07 WriteFlag "write_flag" Next Modelled RealHandler "flag:flag"
        "bit 15 set: set the flag; bit 15 clear: clear it",
    0x08 IfFlag "if_flag" Branch Modelled RealBytes "flag:flag, target:code16"
        "jump when the flag's state equals bit 15",
    0x09 IfFlags "if_flags" Branch Modelled Documents "flags:chain, target:code16"
        "jump when the flag chain is true",
    0x0A IfMap "if_map" Branch Modelled Documents "map:u16, target:code16"
        "jump when the low 15 bits equal the current map; bit 15 inverts",
    0x0B IfRespawnMap "if_respawn_map" Unknown Event Documents "args:raw4"
        "test the respawn map kept at $0600",
    0x0C IfPlayerInArea "if_player_in_area" Branch Event Documents "facing:u8, left:u8, top:u8, right:u8, bottom:u8, target:code16"
        "jump on the player being inside a rectangle of map cells",
    0x0D IfPlayerNearArea "if_player_near_area" Branch Event Documents "facing:u8, left:s8, top:s8, right:s8, bottom:s8, target:code16"
        "as `if_player_in_area`, in cells relative to the actor, edges included",
    0x0E IfPlayerInPixels "if_player_in_pixels" Unknown Event Documents "args:raw11"
        "as `if_player_in_area`, in pixels",
    0x0F IfPlayerAt "if_player_at" Branch Event Documents "facing:u8, x:s8, y:s8, target:code16"
        "jump when the player is at a cell; facing $7F matches any; bit 7 of facing inverts",
    0x10 IfPlayerAtOffset "if_player_at_offset" Unknown Event Documents "args:raw5"
        "as `if_player_at`, relative to the actor",
    0x11 IfObjectInArea "if_object_in_area" Branch Event Documents "object:u8, facing:u8, left:u8, top:u8, right:u8, bottom:u8, target:code16"
        "`if_player_in_area` for the entity at $1000 + object * $40",
    0x12 IfObjectNearArea "if_object_near_area" Branch Event Documents "object:u8, facing:u8, left:s8, top:s8, right:s8, bottom:s8, target:code16"
        "meant as `if_player_near_area` for another entity; reported broken, it compares that entity with itself",
    0x13 Place "place" Next Modelled Documents "column:s8, row:s8, facing:u8"
        "move the actor to (column*16+8, row*16), put facing in +$14, mirror it only when facing is 2, and lift its `occupy` mark",
    0x14 Warp "warp" Next Modelled RealHandler "map:u16, mode:u8, selector:u8, x:u16, y:u16"
        "queue a map change: store map, mode, selector, x and y as words at $047C, $0484, $0490, $0492 and $0494; the player arrives near (x+8, y+16)",
    0x15 WarpByTable "warp_by_table" Next Event Documents ""
        "as `warp`, with the record chosen from $8D:BA41 by the actor's $7F:101E",
    0x16 SetBonepinWarp "set_bonepin_warp" Unknown Event Documents "a:u16, b:u8, c:u16, d:u16"
        "store the Bone Pin destination at $0608",
    0x17 Seagull "seagull" Unknown Event Documents "to:u8, x:u16, y:u16"
        "seagull ride from (x, y), with its map change",
    0x18 Cmd18 "cmd_18" Unknown Event Documents "args:raw6" "not known",
    0x19 SetRespawn "set_respawn" Next Event Documents "args:raw14"
        "fill the re-entry record $0600-$060F",
    0x1A Choice "choice" Jump Modelled RealBytes "catalog:u8, table:table16"
        "block until the player answers, then jump through table[answer]; 0 is cancel",
    0x1B Text "text" Wait Modelled RealBytes "text:text16"
        "request a message; retries each frame while the window is busy",
    0x1C TextFar "text_far" Wait Modelled RealBytes "text:text24b" "as `text`, from any bank",
    0x1D Cmd1d "cmd_1d" Unknown Event Documents "args:raw2" "not known",
    0x1E Cmd1e "cmd_1e" Unknown Event Documents "args:raw3" "not known",
    0x1F TextBlock "text_block" Block Modelled RealBytes ""
        "show the requested message to its end while the world stands still",
    0x20 TextRun "text_run" Wait Modelled Documents ""
        "advance the requested message one step a frame until it ends",
    0x21 OnTalk "on_talk" Next Modelled RealHandler "callback:entry16"
        "register the interaction callback in $7F:0020,X; 0 removes it",
    0x22 Switch "switch" Branch Modelled Documents "low:u8, high:u8, targets:cases"
        "jump through targets[value - low], value being entity +$26; above high, carry on after the table",
    0x23 FacePlayer "face_player" Branch Event RealBytes "target:code16"
        "if the player stands next to the actor and faces it: turn, resume at target next frame",
    0x24 FacePlayerPosed "face_player_posed" Branch Event Documents "pose:u8, target:code16"
        "as `face_player` with its own pose base",
    0x25 Random "random" Next Modelled RealBytes "" "step the random generator at $0408-$0417",
    0x26 Wander "wander" Next Event Documents "area:raw4"
        "start a random one-cell step inside a rectangle of cells",
    0x27 Cmd27 "cmd_27" Unknown Event Documents "args:raw6" "not known",
    0x28 Set2018 "set_2018" Unknown Event Documents "value:u8" "store value in $7F:2018",
    0x29 PadUnlock "pad_unlock" Next Modelled RealHandler "mask:u16"
        "clear mask in the pad lock $045E",
    0x2A PadLock "pad_lock" Next Modelled RealHandler "mask:u16"
        "set mask in the pad lock $045E, and clear it in the held buttons $0454 at once",
    0x2B IfPadAll "if_pad_all" Branch Modelled Documents "mask:u16, target:code16"
        "jump when every button of mask is held ($0454); mask bit 0 is no button, but also demands bit 15 of $048A",
    0x2C IfPadNone2 "if_pad_none_2" Unknown Event Documents "args:raw4"
        "second form of the no-button test",
    0x2D OnPad "on_pad" Unknown Event Documents "mask:u16, word:u16, code:u24"
        "run far code when the buttons match mask",
    0x2E IfPadAny "if_pad_any" Branch Modelled Documents "mask:u16, target:code16"
        "jump when any button of mask is held",
    0x2F IfPadNone "if_pad_none" Branch Modelled Documents "mask:u16, target:code16"
        "jump when no button of mask is held",
    0x30 Music "music" Next Modelled Documents "track:u8" "play a track",
    0x31 MusicFade "music_fade" Next Modelled Documents "track:u8" "fade out, then play a track",
    0x32 MusicKept "music_kept" Next Event Documents "track:u8"
        "play a track and remember it; $FF replays the remembered one",
    0x33 MusicWait "music_wait" Wait Modelled Documents ""
        "wait for the track to load ($04B8 = $FFFF), then three frames",
    0x34 Cmd34 "cmd_34" Unknown Event Documents "args:raw1" "not known",
    0x35 Cmd35 "cmd_35" Unknown Event Documents "args:raw1" "not known",
    0x36 Sound3 "sound_3" Next Modelled RealBytes "sound:u8" "store in $04B7 (audio port 3)",
    0x37 Sound2 "sound_2" Next Modelled Documents "sound:u8" "store in $04B6 (audio port 2)",
    0x38 SoundBoth "sound_both" Next Modelled Documents "sounds:u16"
        "store the word at $04B6 (both ports)",
    0x39 WalkToColumn "walk_to_column" Skip Event Documents "pose:u8, vector:u8, column:s8"
        "start a horizontal step; on arrival skip the next 6 bytes (10 when pose bit 7 is set)",
    0x3A WalkToRow "walk_to_row" Skip Event Documents "pose:u8, vector:u8, row:s8"
        "as `walk_to_column`, vertical",
    0x3B Occupy "occupy" Next Modelled RealBytes "" "mark the actor's cell as solid",
    0x3C Vacate "vacate" Next Modelled Documents "" "remove that mark",
    0x3D OccupyCell "occupy_cell" Next Event Documents "mode:u8, x:s8, y:s8"
        "mark another cell; mode 0: relative to the actor",
    0x3E VacateCell "vacate_cell" Next Event Documents "mode:u8, x:s8, y:s8" "unmark another cell",
    0x3F SetCollision "set_collision" Next Modelled Documents "attribute:u8, x:s8, y:s8"
        "set the collision attribute (bits 0-5) of the cells under the actor's box, placed at (x, y) cells; attribute bit 7: from the map's corner, else from the actor",
    0x40 ClearCollision "clear_collision" Next Event Documents "mode:u8, x:s8, y:s8"
        "clear the attributes of the cells under the actor's box",
    0x41 Cmd41 "cmd_41" Unknown Event Documents "args:raw4" "not known",
    0x42 IfTile "if_tile" Branch Modelled Documents "dx:s8, dy:s8, tile:u16, target:code16"
        "jump when the cell at this offset from the actor's cell holds tile (low 9 bits)",
    0x43 SetTileAt "set_tile_at" Wait Modelled Documents "column:s8, row:s8, tile:u16"
        "as `set_tile`, absolute cell",
    0x44 SetTile "set_tile" Wait Modelled RealBytes "dx:s8, dy:s8, tile:u16"
        "replace the cell at this offset from the actor's cell, then wait; tile bits 0-8 tile, bit 9 second layer, bits 10-15 frames to wait (0: carry on at once)",
    0x45 Cmd45 "cmd_45" Unknown Event Documents "" "not known",
    0x46 CopyCells "copy_cells" Wait Modelled RealBytes "width:u8, limit:u8, sx:s8, sy:s8, dx:s8, dy:s8, sleep:u8"
        "r is the byte $7F:201A,X; while r <= limit: copy row r/16 (width+1 cells) from (sx, sy) to (dx, dy), add 16 to r and retry next turn; then put sleep in +$0E and carry on in the same turn",
    0x47 DeleteIfFlags "delete_if_flags" MayEnd Modelled Documents "flags:chain"
        "delete the actor and end when the flag chain is true",
    0x48 DeleteIfFlag "delete_if_flag" MayEnd Modelled RealBytes "flag:flag"
        "delete the actor and end when the flag's state equals bit 15",
    0x49 DeleteIfMap "delete_if_map" MayEnd Modelled Documents "map:u16"
        "delete the actor and end when the low 15 bits equal the current map; bit 15 inverts",
    0x4A IfCounter "if_counter" Branch Modelled RealBytes "counter:u8, value:u16, target:code16"
        "compare the word at $0640 + (counter & $3F) with value, unsigned; jump when it is above and counter has bit 7, below and counter has bit 6, or equal and counter has neither",
    0x4B SetCounter "set_counter" Next Modelled RealBytes "counter:u8, value:u16"
        "store value in the word at $0640 + (counter & $3F); counter bit 7: BCD add instead, capped at $9999; bit 6: BCD subtract, floored at 0",
    0x4C Cmd4c "cmd_4c" Unknown Event Documents "args:raw5" "not known",
    0x4D Cmd4d "cmd_4d" Unknown Stops Documents "?" "not known",
    0x4E Hdma "hdma" Next Event RealBytes "table:data24, register:u8"
        "queue an HDMA table for PPU register $21xx, for this frame",
    0x4F Cmd4f "cmd_4f" Unknown Event Documents "args:raw4" "not known",
    0x50 Cmd50 "cmd_50" Unknown Event Documents "args:raw3" "not known",
    0x51 Cmd51 "cmd_51" Unknown Event Documents "args:raw1" "not known",
    0x52 Cmd52 "cmd_52" Unknown Event Documents "args:raw1" "not known",
    0x53 Cmd53 "cmd_53" Unknown Event Documents "args:raw2" "not known",
    0x54 GiveItem "give_item" Branch Modelled Documents "item:u8, full:code16"
        "give an item; jump when it does not fit",
    0x55 TakeItem "take_item" Next Modelled Documents "item:u8"
        "remove one of an item, if any is held",
    0x56 IfNoRoom "if_no_room" Branch Modelled Documents "item:u8, target:code16"
        "jump when the item would not fit",
    0x57 Cmd57 "cmd_57" Unknown Event Documents "args:raw3" "not known",
    0x58 Wait0648 "wait_0648" Branch Event Documents "value:u8, target:code16"
        "described as waiting until $0648 equals value, then jumping",
    0x59 WaitOnScreen "wait_on_screen" Wait Modelled RealBytes "frames:u8"
        "while entity +$04 bit 14 (off screen) is set, retry after frames+1 frames",
    0x5A LoadColours "load_colours" Next Modelled RealBytes "source:data24b, index:u8, count:u8"
        "copy count colours to the palette buffer at $7F:0600 + 2*index",
    0x5B Cmd5b "cmd_5b" Unknown Event Documents "args:raw5" "not known",
    0x5C Cmd5c "cmd_5c" Unknown Event Documents "args:raw3" "not known",
    0x5D Cmd5d "cmd_5d" Unknown Event Documents "args:raw5" "not known",
    0x5E Cmd5e "cmd_5e" Unknown Event Documents "args:raw6" "not known",
    0x5F SwitchFacing "switch_facing" Branch Modelled Documents "down:code16, up:code16, left:code16, right:code16"
        "jump by the player's facing $0956; 4 or more carries on",
    0x60 PresentItem "present_item" Next Event Documents "item:u8, pose:u16, sound:u8"
        "give an item, with the player's pose and a fanfare",
    0x61 PadTest "pad_test" Branch Event Documents "direction:u8, moves:raw3, target:code16"
        "jump while that direction (0 down, 1 up, 2 left, 3 right) is held",
    0x62 Cmd62 "cmd_62" Unknown Event Documents "args:raw1" "not known",
    0x63 CircleWindow "circle_window" Next Event Documents "shape:u8, radius:u8"
        "start a circular window around the actor; the radius goes to $0474",
    0x64 RingWindow "ring_window" Next Event Documents "shape:u8, radius:u8"
        "open an elliptic window",
    0x65 OnHit "on_hit" Next Modelled Documents "target:entry16, resume:entry24"
        "set +$04 bit 9 (can be hit) and clear the combat profile $7F:1022,X; a hit sends the script to target; `hit_return` goes to resume",
    0x66 HitReturn "hit_return" Jump Modelled Documents ""
        "go to the resume address given to `on_hit`",
    0x67 Cmd67 "cmd_67" Unknown Event Documents "args:raw1" "not known",
    0x68 Cmd68 "cmd_68" Unknown Stops Documents "?" "not known",
    0x69 Cmd69 "cmd_69" Unknown Event Documents "" "not known",
    0x6A SpinWindow "spin_window" Next Event Documents "shape:u8, speed:u8"
        "start a rotating polygon window",
    0x6B Fade6b "fade_6b" Unknown Event Documents "word:u16"
        "part of a fade; the word looks like an in-bank address",
    0x6C LabelFar "label_far" Next Event Documents "args:raw3"
        "draw a label from a 24-bit text address",
    0x6D Cmd6d "cmd_6d" Unknown Event Documents "" "not known",
    0x6E Fade6e "fade_6e" Unknown Event Documents "" "follows `fade_6b` in a fade",
    0x6F Quake "quake" Unknown Event Documents "" "shake the screen",
    0x70 Cmd70 "cmd_70" Unknown Event Documents "args:raw4" "not known",
    0x71 IfPlayerBusy "if_player_busy" Branch Event Documents "mask_097e:u16, mask_097c:u16, target:code16"
        "jump when the player is busy or dead, or either mask matches its word",
    0x72 Cmd72 "cmd_72" Unknown Event Documents "args:raw3" "not known",
    0x73 Cmd73 "cmd_73" Unknown Event Documents "args:raw3" "not known",
    0x74 Cmd74 "cmd_74" Unknown Event Documents "args:raw3" "not known",
    0x75 Cmd75 "cmd_75" Unknown Event Documents "args:raw4" "not known",
    0x76 PpuWrite "ppu_write" Next Modelled RealBytes "register:u8, value:u8"
        "write value to $21xx at the next vertical blank",
    0x77 Cmd77 "cmd_77" Unknown Event Documents "" "not known",
    0x78 BackgroundFade "background_fade" Unknown Event Documents "args:raw1"
        "update a background fade",
    0x79 Unused79 "unused_79" Unknown Stops Documents "-" "unused",
    0x7A Unused7a "unused_7a" Unknown Stops Documents "-" "unused",
    0x7B Unused7b "unused_7b" Unknown Stops Documents "-" "unused",
    0x7C Cmd7c "cmd_7c" Unknown Stops Documents "?" "not known",
    0x7D Unused7d "unused_7d" Unknown Stops Documents "-" "unused",
    0x7E Unused7e "unused_7e" Unknown Stops Documents "-" "unused",
    0x7F Unused7f "unused_7f" Unknown Stops Documents "-" "unused",
    0x80 Pose "pose" Next Modelled RealBytes "pose:u8"
        "put pose in $7F:0008,X and zero +$20; the resume point becomes the next instruction",
    0x81 PoseMove "pose_move" Next Modelled Documents "pose:u8"
        "as `pose`, and start the movement of the same number",
    0x82 PoseMoveBy "pose_move_by" Next Modelled Documents "pose:u8, movement:u8"
        "as `pose`, and start the given movement",
    0x83 PlayerPose "player_pose" Next Event Documents "pose:u8, resource:u8"
        "select one of the player's animations",
    0x84 PlayerPoseMove "player_pose_move" Next Event RealBytes "pose:u8, movement:u8, resource:u8"
        "as `player_pose`, with a movement",
    0x85 RepeatPose "repeat_pose" Next Modelled RealBytes "count:u8, pose:u8"
        "put count in entity +$22, then as `pose`",
    0x86 RepeatPoseMove "repeat_pose_move" Next Modelled Documents "count:u8, pose:u8"
        "put count in entity +$22, then as `pose_move`",
    0x87 RepeatPoseMoveBy "repeat_pose_move_by" Next Modelled RealBytes "count:u8, pose:u8, movement:u8"
        "put count in entity +$22, then as `pose_move_by`",
    0x88 Cmd88 "cmd_88" Unknown Event Documents "args:raw3" "not known",
    0x89 RepeatPlayerPose "repeat_player_pose" Next Event RealBytes "args:raw4"
        "play one of the player's animations a number of times",
    0x8A Cmd8a "cmd_8a" Yield Event RealBytes "args:raw1" "start a palette cycle by number",
    0x8B Cmd8b "cmd_8b" Unknown Event Documents "args:raw2" "not known",
    0x8C Cmd8c "cmd_8c" Unknown Event Documents "args:raw1" "not known",
    0x8D Cmd8d "cmd_8d" Unknown Event Documents "args:raw2" "not known",
    0x8E WaitPose "wait_pose" Wait Modelled RealBytes ""
        "step the animation; until it ends, end the turn and leave the resume point alone; then zero +$20 and carry on",
    0x8F WaitRepeats "wait_repeats" Wait Modelled RealBytes ""
        "as `wait_pose`, but at each end count entity +$22 down and, unless it is now 0, start the animation again in the same turn",
    0x90 Cmd90 "cmd_90" Unknown Event Documents "" "not known",
    0x91 AnimateAndEnd "animate_and_end" End Modelled Documents ""
        "play the animation one step and end the turn as RTL does",
    0x92 Cmd92 "cmd_92" Unknown Stops Documents "?" "not known",
    0x93 Cmd93 "cmd_93" Wait Event RealBytes ""
        "step the palette cycle each frame, and carry on at its end",
    0x94 Cmd94 "cmd_94" Unknown Event Documents "" "not known",
    0x95 Cmd95 "cmd_95" Unknown Event Documents "" "not known",
    0x96 Cmd96 "cmd_96" Unknown Event Documents "" "not known",
    0x97 PaletteFade "palette_fade" Unknown Event Documents "args:raw8"
        "palette operation; the last byte becomes the sleep count",
    0x98 Cmd98 "cmd_98" Unknown Event Documents "args:raw10" "not known",
    0x99 SpawnFirst "spawn_first" Next Modelled RealBytes "script:entry24, flags:u16"
        "start an actor at the head of the list, with no parent link; flags becomes the child's +$04",
    0x9A SpawnBefore "spawn_before" Next Modelled Documents "script:entry24"
        "start an actor just before this one in the list",
    0x9B SpawnBeforeFlags "spawn_before_flags" Next Modelled Documents "script:entry24, flags:u16"
        "as `spawn_before`; flags becomes the child's +$04",
    0x9C SpawnAt "spawn_at" Next Modelled Documents "script:entry24, dx:s16, dy:s16"
        "as `spawn_before`, at an offset in pixels; dx is negated when this one is mirrored",
    0x9D Cmd9d "cmd_9d" Next Event Documents "script:entry24, args:raw4, flags:u16" "spawn a child",
    0x9E Cmd9e "cmd_9e" Next Event Documents "script:entry24, args:raw4"
        "spawn a child, linked before this one",
    0x9F Cmd9f "cmd_9f" Next Event Documents "script:entry24, args:raw4, flags:u16" "spawn a child",
    0xA0 SpawnLast "spawn_last" Next Modelled Documents "script:entry24, flags:u16"
        "start an actor at the end of the list; flags becomes the child's +$04",
    0xA1 SpawnAfter "spawn_after" Next Modelled Documents "script:entry24"
        "start an actor just after this one in the list; it gets its first turn in this frame",
    0xA2 SpawnAfterFlags "spawn_after_flags" Next Modelled Documents "script:entry24, flags:u16"
        "as `spawn_after`; flags becomes the child's +$04",
    0xA3 CmdA3 "cmd_a3" Next Event Documents "script:entry24, args:raw4"
        "spawn a child, linked after this one",
    0xA4 SpawnAfterAt "spawn_after_at" Next Modelled Documents "script:entry24, dx:s16, dy:s16, flags:u16"
        "as `spawn_after_flags`, at an offset; dx is negated when this one is mirrored",
    0xA5 CmdA5 "cmd_a5" Next Event Documents "script:entry24, args:raw4"
        "spawn a child, linked after this one",
    0xA6 CmdA6 "cmd_a6" Next Event Documents "script:entry24, args:raw4, flags:u16" "spawn a child",
    0xA7 Delete "delete" Next Modelled RealBytes ""
        "unlink the entity at X; execution carries on, usually into an RTL",
    0xA8 CmdA8 "cmd_a8" Unknown Event Documents "args:raw1" "not known",
    0xA9 CmdA9 "cmd_a9" Unknown Stops Documents "?" "not known",
    0xAA SpawnEffect "spawn_effect" Next Event Documents "script:entry24" "start an effect entity",
    0xAB CmdAb "cmd_ab" Unknown Event Documents "args:raw5" "not known",
    0xAC CmdAc "cmd_ac" Unknown Event Documents "args:raw4" "not known",
    0xAD CmdAd "cmd_ad" Unknown Event Documents "args:raw6" "not known",
    0xAE EndEffect "end_effect" Next Event Documents "" "unlink the effect entity",
    0xAF Move "move" Next Modelled RealBytes "movement:u8"
        "start a movement and keep the animation",
    0xB0 MovementBase "movement_base" Next Modelled Documents "base:u8, table:base_table"
        "choose the movement table: $4000 + base*$1000 in bank $7F, or with $FF the 24-bit address that follows",
    0xB1 AddX "add_x" Next Modelled Documents "dx:s16" "add to x; negated when mirrored",
    0xB2 AddY "add_y" Next Modelled Documents "dy:s16" "add to y",
    0xB3 AddXy "add_xy" Next Modelled Documents "dx:s16, dy:s16" "`add_x`, then add to y",
    0xB4 FlipVOn "flip_v_on" Next Modelled Documents "" "set entity +$08 bit 15",
    0xB5 FlipVOff "flip_v_off" Next Modelled Documents "" "clear entity +$08 bit 15",
    0xB6 MirrorOff "mirror_off" Next Modelled RealBytes "" "clear entity +$08 bit 14",
    0xB7 MirrorOn "mirror_on" Next Modelled RealBytes "" "set entity +$08 bit 14",
    0xB8 MirrorToggle "mirror_toggle" Next Modelled Documents "" "toggle entity +$08 bit 14",
    0xB9 FlipVToggle "flip_v_toggle" Next Modelled Documents "" "toggle entity +$08 bit 15",
    0xBA Priority "priority" Next Modelled Documents "value:u8"
        "entity +$08 = (+$08 & $CFFF) or (value << 8)",
    0xBB Palette "palette" Next Modelled Documents "value:u8"
        "entity +$08 = (+$08 & $F1FF) or (value << 8)",
    0xBC ResumeHere "resume_here" Next Modelled RealHandler ""
        "make the next instruction the resume point and carry on",
    0xBD Yield "yield" Yield Modelled Documents ""
        "end the turn; resume at the next instruction; the sleep count is left as it is",
    0xBE SleepThen "sleep_then" Jump Modelled Documents "target:code24, frames:u16"
        "end the turn; resume at target with sleep count frames",
    0xBF YieldTo "yield_to" Jump Modelled Documents "target:code24"
        "zero the sleep count and end the turn; resume at target next frame",
    0xC0 SetResume "set_resume" Next Modelled RealBytes "target:entry24"
        "make target the resume point, zero the sleep count and carry on",
    0xC1 Sleep "sleep" Yield Modelled RealBytes "frames:u16"
        "end the turn; resume at the next instruction frames+1 frames later",
    0xC2 IfWallUp "if_wall_up" Branch Modelled Documents "target:code16"
        "jump when the cell above the actor's box is solid",
    0xC3 IfWallDown "if_wall_down" Branch Modelled Documents "target:code16"
        "as `if_wall_up`, below",
    0xC4 IfWallLeft "if_wall_left" Branch Modelled Documents "target:code16"
        "as `if_wall_up`, to the left",
    0xC5 IfWallRight "if_wall_right" Branch Modelled Documents "target:code16"
        "as `if_wall_up`, to the right",
    0xC6 CmdC6 "cmd_c6" Unknown Event Documents "" "not known",
    0xC7 CmdC7 "cmd_c7" Unknown Event Documents "args:raw2" "not known",
    0xC8 CmdC8 "cmd_c8" Unknown Event Documents "args:raw2" "not known",
    0xC9 CmdC9 "cmd_c9" Unknown Event Documents "args:raw2" "not known",
    0xCA CmdCa "cmd_ca" Unknown Event Documents "args:raw2" "not known",
    0xCB SetPlayerControl "set_player_control" Next Event Documents "kind:u8, script:entry24"
        "point the player's control entity ($0DEE) at a script",
    0xCC LineStart "line_start" Next Event Documents "legs:u8, pose:u8, speed:u8, limit:u8, movement:u8"
        "start a straight move to ($7F:2004,X, $7F:2006,X); movement $FF is none",
    0xCD LineWait "line_wait" Wait Event Documents "" "step that move each frame until it ends",
    0xCE CmdCe "cmd_ce" Unknown Event Documents "args:raw9" "not known",
    0xCF CmdCf "cmd_cf" Unknown Event Documents "" "not known",
    0xD0 OrbitStart "orbit_start" Next Event Documents "pose:u16, a:u16, dx:s16, dy:s16, angle:u16, radius:u16, turn:s8, grow:s8, b:u16"
        "start circling a centre; 1024 angle units make a turn",
    0xD1 OrbitWait "orbit_wait" Wait Event Documents "" "step the orbit each frame until it ends",
    0xD2 IfPlayerAhead "if_player_ahead" Branch Modelled Documents "width:u8, length:u8, mode:u8, target:code16"
        "jump when ($0966, $0968) is in the box that reaches length pixels from the actor along its facing +$14 and width to each side, edges included; mode $7F or $FF: any facing, 0: only face to face, 1: only not face to face, others: never",
    0xD3 SwitchPlayerX "switch_player_x" Jump Modelled Documents "zone:u16, left:code16, level:code16, right:code16"
        "d = $0966 - x; jump to left when d < -zone, to right when d > zone, else to level",
    0xD4 SwitchPlayerY "switch_player_y" Jump Modelled Documents "zone:u16, above:code16, level:code16, below:code16"
        "as `switch_player_x`, with d = $0968 + 8 - y",
    0xD5 CmdD5 "cmd_d5" Unknown Event Documents "args:raw2" "not known",
    0xD6 IfPlayerWithin "if_player_within" Branch Modelled RealBytes "distance:u8, target:code16"
        "jump when ($0966, $0968) is at most distance pixels from the actor's (x, y) on both axes",
    0xD7 SwitchPlayerAxis "switch_player_axis" Jump Modelled Documents "horizontal:code16, vertical:code16"
        "jump by the axis on which ($0966, $0968) is farther from the actor's (x, y); a tie is vertical",
    0xD8 SetArt "set_art" Next Modelled RealBytes "packet:data24" "use another animation packet",
    0xD9 SetProfile "set_profile" Next Modelled Documents "profile:u8"
        "use combat profile (profile & $7F); bit 7 clear also resets life",
    0xDA OnWall "on_wall" Next Modelled Documents "callback:entry16"
        "put callback in the four wall callbacks $7F:1002,X to $7F:1008,X (left, right, up, down); each is cleared when it fires",
    0xDB CmdDb "cmd_db" Unknown Event Documents "args:raw7" "not known",
    0xDC CmdDc "cmd_dc" Unknown Event Documents "args:raw5" "pan the camera",
    0xDD CameraStart "camera_start" Next Event RealBytes "reuse:u8, absolute:u8, x0:s8, y0:s8, x1:s8, y1:s8, speed:u8"
        "set up a camera move in cells; reuse not 0 waits for the running one",
    0xDE CameraWait "camera_wait" Wait Event RealBytes "speed:u8"
        "move the camera back to its focus and wait",
    0xDF TakePlayer "take_player" Wait Modelled Documents "script:entry24"
        "wait while $097C & $0810, then give the player this script",
    0xE0 CmdE0 "cmd_e0" Unknown Event Documents "args:raw1" "not known",
    0xE1 CmdE1 "cmd_e1" Unknown Event Documents "args:raw2" "not known",
    0xE2 CmdE2 "cmd_e2" Unknown Event Documents "" "not known",
    0xE3 CmdE3 "cmd_e3" Unknown Event Documents "" "not known",
    0xE4 WaitPoseLive "wait_pose_live" Wait Modelled Documents ""
        "as `wait_pose`, but the script reruns from its resume point every frame meanwhile",
    0xE5 WaitRepeatsLive "wait_repeats_live" Wait Modelled Documents ""
        "as `wait_repeats`, but the script reruns from its resume point every frame meanwhile",
    0xE6 GroupSpawnAfter "group_spawn_after" Next Modelled Documents "script:entry24"
        "as `spawn_after`; the child joins this actor's group",
    0xE7 GroupSpawnAfterFlags "group_spawn_after_flags" Next Modelled Documents "script:entry24, flags:u16"
        "as `spawn_after_flags`, in the group",
    0xE8 GroupSpawnAfterAt "group_spawn_after_at" Next Modelled Documents "script:entry24, dx:s16, dy:s16, flags:u16"
        "as `spawn_after_at`, in the group",
    0xE9 CmdE9 "cmd_e9" Unknown Event Documents "args:raw9" "not known",
    0xEA GroupSpawnBefore "group_spawn_before" Next Modelled Documents "script:entry24"
        "as `spawn_before`, in the group",
    0xEB DeleteGroup "delete_group" Next Modelled Documents ""
        "a group's root deletes the other members; any other actor does nothing",
    0xEC CmdEc "cmd_ec" Unknown Event Documents "args:raw8"
        "blend sprite colours one step a frame; the operands are from, to, count and index",
    0xED EaseStart "ease_start" Next Event Documents "pose:u8, dx:s16, dy:s16"
        "start an eased move by an offset",
    0xEE EaseWait "ease_wait" Wait Event Documents "speed:u8"
        "step the eased move each frame until it ends",
    0xEF CmdEf "cmd_ef" Unknown Event Documents "args:raw1" "not known",
    0xF0 OutsideTableF0 "outside_table_f0" Unknown Stops Documents "-"
        "past the end of the handler table",
    0xF1 OutsideTableF1 "outside_table_f1" Unknown Stops Documents "-"
        "past the end of the handler table",
    0xF2 OutsideTableF2 "outside_table_f2" Unknown Stops Documents "-"
        "past the end of the handler table",
    0xF3 OutsideTableF3 "outside_table_f3" Unknown Stops Documents "-"
        "past the end of the handler table",
    0xF4 OutsideTableF4 "outside_table_f4" Unknown Stops Documents "-"
        "past the end of the handler table",
    0xF5 OutsideTableF5 "outside_table_f5" Unknown Stops Documents "-"
        "past the end of the handler table",
    0xF6 OutsideTableF6 "outside_table_f6" Unknown Stops Documents "-"
        "past the end of the handler table",
    0xF7 OutsideTableF7 "outside_table_f7" Unknown Stops Documents "-"
        "past the end of the handler table",
    0xF8 OutsideTableF8 "outside_table_f8" Unknown Stops Documents "-"
        "past the end of the handler table",
    0xF9 OutsideTableF9 "outside_table_f9" Unknown Stops Documents "-"
        "past the end of the handler table",
    0xFA OutsideTableFa "outside_table_fa" Unknown Stops Documents "-"
        "past the end of the handler table",
    0xFB OutsideTableFb "outside_table_fb" Unknown Stops Documents "-"
        "past the end of the handler table",
    0xFC OutsideTableFc "outside_table_fc" Unknown Stops Documents "-"
        "past the end of the handler table",
    0xFD OutsideTableFd "outside_table_fd" Unknown Stops Documents "-"
        "past the end of the handler table",
    0xFE OutsideTableFe "outside_table_fe" Unknown Stops Documents "-"
        "past the end of the handler table",
    0xFF OutsideTableFf "outside_table_ff" Unknown Stops Documents "-"
        "past the end of the handler table",
}
