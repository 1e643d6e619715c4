//! The 84 commands. Everything that knows a command reads its row here.

use std::fmt;

use opproof_base::Behaviour;

use super::parameter::Kind::*;
use super::parameter::Parameter;
use super::slot::Context;
use super::uid::TableId::*;
use super::values::{
    ACTOR_EFFECTS, BUTTONS, CARD_TYPES, DECK_GROUPS, DOORS, FAIRY_CHANGES, LOCKS, MOVES, NPC_TYPES,
    OPPONENTS, PRIZES, SCENE_OBJECTS, SOLIDITY, SPECIALS, SUB_GAMES, TURNS, VOICES,
};

/// One row of the command table.
#[derive(Debug)]
pub(crate) struct Spec {
    pub(crate) command: Command,
    pub(crate) byte: u8,
    pub(crate) name: &'static str,
    pub(crate) parameters: &'static [Parameter],
    pub(crate) contexts: &'static [Context],
    pub(crate) control: Control,
    pub(crate) behaviour: Behaviour,
    pub(crate) summary: &'static str,
}

/// What a command does to the order in which lines run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Control {
    Next,
    Pause,
    /// A pause with no time limit.
    Halt,
    End,
    Condition,
    Skip,
    Jump,
}

const ALL: &[Context] = &[Context::Npc, Context::Item, Context::Dialog, Context::Dance];
const NPC_OR_DIALOG: &[Context] = &[Context::Npc, Context::Dialog];
const NPC: &[Context] = &[Context::Npc];
const DIALOG: &[Context] = &[Context::Dialog];
const ITEM: &[Context] = &[Context::Item];
const DANCE: &[Context] = &[Context::Dance];
const NONE: &[Context] = &[];

/// Spellings of other tools that differ from a name in more than letter case.
pub(crate) const ALIASES: [(&str, Command); 4] = [
    ("enterWizform", Command::Wizform),
    ("enterSpell", Command::Spell),
    ("fightInArena", Command::PlayInArena),
    ("removeBehaviour", Command::RemoveBehavior),
];

// Derived inside the macro, these two would count as new code after every change to a row, and all
// that they are inlined into would be compiled again.
impl PartialEq for Command {
    fn eq(&self, other: &Self) -> bool {
        *self as u8 == *other as u8
    }
}

impl fmt::Debug for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(SPECS[*self as usize].name)
    }
}

macro_rules! commands {
    ($($byte:literal $variant:ident $name:literal ($($parameter:ident: $kind:expr),*)
        $contexts:ident $control:ident $behaviour:ident $summary:literal;)*) => {
        #[derive(Clone, Copy, Eq)]
        pub(crate) enum Command {
            $($variant),*
        }

        impl Command {
            pub(crate) fn from_byte(byte: u8) -> Option<Self> {
                match byte {
                    $($byte => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// The command that a listing spells exactly so.
            pub(crate) fn from_exact_name(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }

        pub(crate) static SPECS: &[Spec] = &[$(Spec {
            command: Command::$variant,
            byte: $byte,
            name: $name,
            parameters: &[$(Parameter { name: stringify!($parameter), kind: $kind }),*],
            contexts: $contexts,
            control: Control::$control,
            behaviour: Behaviour::$behaviour,
            summary: $summary,
        }),*];
    };
}

commands! {
    b'!' Say "say" (text: Uid(&[Dialog]), silent: Flag(VOICES)) DIALOG Next Modelled
        "shows a subtitle";
    b'"' Choice "choice" (target: Label, text: Uid(&[Dialog, Texts])) DIALOG Next Modelled
        "adds an answer, which leads to the label when it is picked";
    b'#' WaitForUser "waitForUser" () DIALOG Pause Modelled
        "opens the pending page, shop, lottery or choices, and waits for the player";
    b'$' Label "label" (id: Label) ALL Next Modelled
        "marks a place to jump to";
    b'%' Exit "exit" () ALL End Modelled
        "ends the script";
    b'&' SetCamera "setCamera" (mode: Camera) NPC_OR_DIALOG Next Modelled
        "switches the camera";
    b'\'' Wizform "wizform" (deckSlot: UpTo(4), fairyId: Int, level: Int) NPC Next Modelled
        "puts a fairy with no spells in the NPC's deck";
    b'(' Spell "spell" (deckSlot: UpTo(4), spellSlot: UpTo(3), spellId: Int) NPC Next Modelled
        "gives a spell to a fairy in the NPC's deck";
    b')' ChangeWaypoint "changeWaypoint" (from: Int, to: Int) NPC_OR_DIALOG Pause Modelled
        "walks to a waypoint, unless the NPC stands at another than `from`";
    b'*' Fight "fight" (arenaScene: Int, group: Flag(OPPONENTS)) DIALOG End Modelled
        "starts a duel, whose result starts Win or Lose; arena -1 is drawn by level";
    b'+' LookAtPlayer "lookAtPlayer" (tenths: Int, mode: Enum(TURNS)) NPC Pause Modelled
        "faces the player for a time";
    b',' ChangeDatabase "changeDatabase" (row: Uid(&[Npcs])) DIALOG Next Modelled
        "gives the NPC the scripts of another row, and runs its Init";
    b'-' RemoveNpc "removeNpc" () NPC_OR_DIALOG Next Modelled
        "removes the NPC and closes its dialog";
    b'.' CatchWizform "catchWizform" () DIALOG Pause Event
        "by its name, the player takes the beaten fairy";
    b'0' KillPlayer "killPlayer" () DIALOG Next Modelled
        "kills the player";
    b'1' GivePlayerCards "givePlayerCards" (count: Int, cardType: Strict(CARD_TYPES), id: Int) DIALOG Next Modelled
        "gives the player cards; a fairy also gets a deck slot, a level and a spell";
    b'2' TradingItem "tradingItem" (price: Int, card: Uid(&[Items])) DIALOG Next Modelled
        "offers an item";
    b'3' TradingSpell "tradingSpell" (price: Int, card: Uid(&[Spells])) DIALOG Next Modelled
        "offers a spell";
    b'4' TradingWizform "tradingWizform" (price: Int, card: Uid(&[Fairies])) DIALOG Next Modelled
        "offers a fairy";
    b'5' TradingCurrency "tradingCurrency" (currency: Uid(&[Items])) DIALOG Next Modelled
        "starts a shop that is paid in that item";
    b'6' IfPlayerHasCards "ifPlayerHasCards" (count: Int, cardType: Strict(CARD_TYPES), id: Int) DIALOG Condition Modelled
        "tests for at least so many cards (0: none); for a fairy, whether it is owned (-1) or leads the deck";
    b'7' EndIf "endIf" () ALL Next Modelled
        "stops a skip";
    b'8' Else "else" () ALL Skip Modelled
        "skips to just past the next else or endIf";
    b'9' RemovePlayerCards "removePlayerCards" (count: Int, cardType: Enum(CARD_TYPES), id: Int) DIALOG Next Modelled
        "takes so many items, or every copy of a spell or fairy";
    b':' MoveSystem "moveSystem" (mode: Strict(MOVES), group: Int) NPC Pause Modelled
        "walks to a free waypoint of a group";
    b';' ModifyWizform "modifyWizform" (what: Enum(FAIRY_CHANGES), value: Int) ITEM Next Modelled
        "changes the fairy that the item is used on";
    b'<' LockUserInput "lockUserInput" (mode: Enum(LOCKS)) NPC_OR_DIALOG Next Modelled
        "takes control from the player, or gives it back";
    b'=' IfTriggerIsActive "ifTriggerIsActive" (trigger: Int) NPC_OR_DIALOG Condition Modelled
        "tests whether the player is setting off a trigger";
    b'>' ModifyTrigger "modifyTrigger" (enable: Int, id: Int, trigger: Int) DIALOG Next Event
        "by its name, changes a trigger";
    b'?' MovementSpeed "movementSpeed" (tenths: Int) NPC Next Modelled
        "sets the NPC's speed";
    b'@' IfPlayerHasSpecials "ifPlayerHasSpecials" (test: Strict(SPECIALS), value: Int) DIALOG Condition Modelled
        "tests pixies (and takes five), the deck or the fairies owned";
    b'A' PlayAnimation "playAnimation" (animation: Animation, tenths: Int) NPC_OR_DIALOG Next Modelled
        "plays an animation of the NPC; outside a dialog it waits for a time above 0";
    b'B' SetupGambling "setupGambling" (count: Int, cardType: Enum(PRIZES), id: Int) DIALOG Next Modelled
        "adds lottery entries; all but spells are blanks";
    b'C' SetModel "setModel" (actor: Word) NPC Next Modelled
        "loads the actor file of that name";
    b'D' IfIsWizform "ifIsWizform" (fairyId: Int) ITEM Condition Modelled
        "tests which fairy the item is used on";
    b'E' StartPrelude "startPrelude" () NPC Pause Modelled
        "starts the NPC's Trigger script";
    b'F' NpcWizFormEscapes "npcWizFormEscapes" () DIALOG Pause Event
        "by its name, the wild fairy flees";
    b'G' Dance "dance" (arg1: Unknown) DANCE Next Event
        "belongs to an unused rhythm game";
    b'H' SetGlobal "setGlobal" (variable: UpTo(48), value: Int) ALL Next Modelled
        "sets a global variable";
    b'I' BeginIfGlobal "beginIf_global" (variable: UpTo(48), value: Int) ALL Condition Event
        "tests a global variable; equality is assumed";
    b'J' Talk "talk" (text: Uid(&[Dialog]), unused: Optional) DIALOG Next Modelled
        "queues a dialog page for the next waitForUser";
    b'K' Goto "goto" (target: Label) ALL Jump Modelled
        "jumps to a label";
    b'L' GotoRandomLabel "gotoRandomLabel" (count: Int, first: Label) ALL Jump Modelled
        "jumps to one of `count` labels from `first` on";
    b'M' Ask "ask" (arg1: Unknown, arg2: Unknown, arg3: Unknown) DIALOG Next Event
        "not known";
    b'N' ChafferWizForms "chafferWizForms" (text1: Uid(&[Dialog]), text2: Uid(&[Dialog]), text3: Uid(&[Dialog])) DIALOG Pause Event
        "by its name, bargains over fairies";
    b'O' SetNpcType "setNpcType" (type: Enum(NPC_TYPES)) NPC Next Modelled
        "sets the kind of NPC";
    b'P' DeployNpcAtTrigger "deployNpcAtTrigger" (trigger: Int, who: Who) NPC_OR_DIALOG Next Modelled
        "moves this NPC (0), the player (1) or another NPC to a trigger";
    b'Q' Delay "delay" (tenths: Int) DIALOG Pause Modelled
        "waits";
    b'R' GotoLabelByRandom "gotoLabelByRandom" (stayPercent: Int, target: Label) ALL Jump Modelled
        "jumps, or goes on with the given chance";
    b'S' IfCloseToWaypoint "ifCloseToWaypoint" (waypoint: Int) NPC Condition Modelled
        "tests the NPC's waypoint";
    b'T' RemoveWizForms "removeWizForms" () DIALOG Next Modelled
        "empties the NPC's deck";
    b'U' IfNpcModifierHasValue "ifNpcModifierHasValue" (value: Int) NPC_OR_DIALOG Condition Modelled
        "tests the NPC's modifier";
    b'V' SetNpcModifier "setNpcModifier" (scene: Int, trigger: Int, value: Int) NPC_OR_DIALOG Next Modelled
        "sets the modifier of an NPC; negative numbers mean this scene and this NPC";
    b'W' DefaultWizForm "defaultWizForm" (fairyId: Int, deckSlot: Int, level: Int) NPC Next Modelled
        "puts a fairy with random spells in the NPC's deck; a negative id draws from a wild group";
    b'X' Idle "idle" () NPC Pause Modelled
        "waits a tenth of a second";
    b'Y' IfPlayerIsClose "ifPlayerIsClose" (squaredDistance: Int) NPC_OR_DIALOG Condition Modelled
        "tests whether the squared distance to the player is below the value";
    b'Z' IfNumberOfNpcsIs "ifNumberOfNpcsIs" (count: Int, row: Uid(&[Npcs])) DIALOG Condition Event
        "tests how many NPCs of a row are in the scene; equality is assumed";
    b'[' StartEffect "startEffect" (effect: Int, trigger: Int) DIALOG Next Event
        "by its name, shows an effect at a trigger";
    b'\\' SetTalkLabels "setTalkLabels" (yes: Label, no: Label, buttons: Strict(BUTTONS)) DIALOG Next Modelled
        "sets the buttons of later pages, and the labels of Yes and No";
    b']' SetCollision "setCollision" (solid: Flag(SOLIDITY)) NPC Next Modelled
        "makes the NPC solid or not";
    b'^' TradeWizform "tradeWizform" (id: Int) DIALOG Next Event
        "by its name, swaps a fairy";
    b'_' CreateDynamicItems "createDynamicItems" (itemId: Int, count: Int, trigger: Int) NPC_OR_DIALOG Next Modelled
        "drops items at a trigger, or at the NPC if it is negative";
    b'`' PlayVideo "playVideo" (video: Int) DIALOG Pause Event
        "by its name, plays a film";
    b'a' RemoveNpcAtTrigger "removeNpcAtTrigger" (trigger: Int) DIALOG Next Modelled
        "removes the NPC that a trigger spawned";
    b'b' Revive "revive" () NPC_OR_DIALOG Next Modelled
        "refills the mana of the NPC's deck, or in a dialog of the player's";
    b'c' LookAtTrigger "lookAtTrigger" (duration: Int, trigger: Int) NPC Next Modelled
        "faces a trigger";
    b'd' IfTriggerIsEnabled "ifTriggerIsEnabled" (trigger: Int) NPC_OR_DIALOG Condition Event
        "by its name, tests whether a trigger is enabled";
    b'e' PlaySound "playSound" (sound: Int) NPC_OR_DIALOG Next Modelled
        "plays a sound; outside a dialog, a random one of a pixie";
    b'f' PlayInArena "playInArena" (arg1: Int, unused: Int) DIALOG Pause Event
        "by its name, starts the duel with a wild fairy";
    b'g' StartActorEffect "startActorEffect" (effect: Enum(ACTOR_EFFECTS)) NPC Next Modelled
        "attaches an effect to the NPC";
    b'h' EndActorEffect "endActorEffect" () NPC_OR_DIALOG Next Event
        "by its name, removes the NPC's effect";
    b'i' CreateSceneObjects "createSceneObjects" (kind: Enum(SCENE_OBJECTS)) DIALOG Next Event
        "by its name, spawns scene objects";
    b'j' EvolveWizForm "evolveWizForm" (arg1: Unknown) NONE Next Faults
        "not known; no context accepts it";
    b'k' RemoveBehavior "removeBehavior" (id: Int) DIALOG Next Event
        "by its name, removes a behaviour from a scene model";
    b'l' UnlockDoor "unlockDoor" (door: Int, metal: Flag(DOORS)) DIALOG Next Event
        "by its name, unlocks a door";
    b'm' EndGame "endGame" () DIALOG Next Event
        "by its name, finishes the game";
    b'n' DefaultDeck "defaultDeck" (group: Enum(DECK_GROUPS), level: Int, unused: Int) NPC Next Modelled
        "fills the NPC's deck at random, a little below a level";
    b'o' SubGame "subGame" (game: Strict(SUB_GAMES), size: Int, won: Label) DIALOG Pause Modelled
        "starts a mini game, and jumps if it is solved";
    b'p' ModifyEffect "modifyEffect" (unused1: Int, unused2: Int, unused3: Int) DIALOG Next Modelled
        "does nothing";
    b'q' PlayPlayerAnimation "playPlayerAnimation" (animation: Animation, unused: Int) DIALOG Next Modelled
        "plays an animation of the player";
    b'r' CreateDynamicModel "createDynamicModel" (unused1: Int, unused2: Int, unused3: Int) DIALOG Next Event
        "by its name, spawns a model";
    b's' PlayAmyVoice "playAmyVoice" (sample: Word) DIALOG Next Modelled
        "plays a voice file of the heroine";
    b't' DeploySound "deploySound" (sound: Int, trigger: Int) DIALOG Next Event
        "by its name, plays a sound at a trigger";
    b'u' GivePlayerPresent "givePlayerPresent" (unused: Int) DIALOG Next Modelled
        "gives the first fairy not yet owned, or else 20 of item 13";
}
