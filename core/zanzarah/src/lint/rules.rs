//! The lint rules. Errors are what breaks in play.

use opproof_base::game::Rule;
use opproof_base::game::Severity::*;

macro_rules! rules {
    ($($rule:ident $name:literal $severity:ident $summary:literal $why:literal $mend:literal;)*) => {
        $(pub(super) static $rule: Rule = Rule::new($name, $severity, $summary, $why, $mend);)*
        pub(crate) static RULES: &[&Rule] = &[$(&$rule),*];
    };
}

rules! {
    UNKNOWN_COMMAND "unknown-command" Error
        "A line is not a command byte followed by arguments after dots."
        "The game reads only the stored form: no long names, comments or indentation."
        "Correct or remove the line. `opproof encode` turns the long form into the stored one.";
    WRONG_CONTEXT "wrong-context" Error
        "A command stands in a slot whose context does not know it."
        "The game raises an error when it reaches the line."
        "Move the command to a slot of its context. From Update, startPrelude opens the dialog.";
    ARGUMENT_COUNT "argument-count" Warning
        "A command has too few or too many arguments."
        "What the game reads for a missing argument is not known, and other tools refuse the line."
        "Give the command the arguments that the message names.";
    BAD_ARGUMENT "bad-argument" Error
        "An argument does not parse or is out of range. An unlisted value that may work is a warning."
        "The command cannot do what was meant."
        "Write numbers in decimal and UIDs in hex, within the values that the command takes.";
    MISSING_LABEL "missing-label" Error
        "A jump, choice, button, mini game or random range leads to a label that is not defined."
        "The script cannot go on when that way is taken."
        "Add the label to this script, or correct the number.";
    DUPLICATE_LABEL "duplicate-label" Warning
        "A script defines a label twice."
        "Jumps reach only one of the two, and the sources disagree on which."
        "Give one of them a new number.";
    NESTED_CONDITION "nested-condition" Warning
        "A condition stands inside the block of another."
        "Blocks do not nest: a skip stops at the first else or endIf, so the rest of the outer block runs anyway."
        "Leave the outer block with goto, and test the second condition at the label.";
    UNREACHABLE "unreachable" Warning
        "No path leads to some lines."
        "They never run, which often means that a jump or a label is wrong."
        "Jump to them, or remove them.";
    ENDLESS_LOOP "endless-loop" Error
        "A loop has no pause and no way out."
        "A script runs until it pauses, so the game freezes."
        "Add idle (in a dialog, waitForUser or delay) or a way out.";
    DANGLING_UID "dangling-uid" Error
        "A script names a row that its table does not hold. In a reference cell it is a warning."
        "The game has no text, card or NPC to use there."
        "Add the row, or correct the UID.";
    DUPLICATE_UID "duplicate-uid" Warning
        "Two rows of a table have the same UID."
        "Only one of them can be found, and it is not known which the game takes."
        "Remove one row, or give it a new UID with the same last digit.";
    WRONG_ROW_COUNT "wrong-row-count" Warning
        "A table counts more or fewer rows than it holds."
        "Rows beyond the count are never read, and a count that is too high reads past the file."
        "Decode the table, remove `missing_rows` and encode it; or raise the count in its first 4 bytes.";
    TRAILING_BYTES "trailing-bytes" Warning
        "Bytes follow the end of a table, the index, a scene or a loose actor file."
        "They are often the rest of a longer version that a tool wrote over, and other tools drop them."
        "Decode the file, remove `trailing` and encode it.";
    MISSING_ACTOR "missing-actor" Error
        "setModel or a fairy names an actor file that is not there. With only loose actors at hand it is a warning."
        "The game cannot load the model."
        "Add the AED file, or correct the name. Give the base game's actors with --actors.";
    MISSING_ANIMATION "missing-animation" Warning
        "playAnimation asks for a type that the NPC's actor has no file for."
        "The NPC has nothing to play."
        "Pick a type that the actor has, or add an AnimationFilename_Body section to it.";
    MALFORMED_ROW "malformed-row" Error
        "An NPC lacks some of its cells, or a script is no string. Other missing or mistyped cells are a warning."
        "The game finds cells by position, and other tools stop at such a row."
        "Copy a whole row of the same table, and change that.";
    UID_OF_ANOTHER_TABLE "uid-of-another-table" Warning
        "The last digit of a row's UID names another table than the one that holds it."
        "Tools that go by that digit do not find the row, or refuse the table."
        "Give the row a UID that ends as the message says, and correct its users, which `opproof xref` lists.";
    UNKNOWN_CARD "unknown-card" Error
        "A script hands out an item, spell or fairy that its table lacks. Testing for one or taking it is a warning."
        "The game has no row to make the card from."
        "Correct the card id, or add the row. A listing gives each row's id in a comment.";
    DUPLICATE_CARD_ID "duplicate-card-id" Warning
        "Two items, spells or fairies have the same card id."
        "Scripts and saved games name cards by that id, so only one of the two can be found."
        "Give one of them a free id. The cell holds the id times 65536, plus 256 for a spell or 512 for a fairy.";
    DISPUTED_COUNT "disputed-count" Warning
        "ifPlayerHasCards has a negative count."
        "zzdocs gives -1 a meaning for fairies only, while zzre reads any negative count as one card that is not in use."
        "Use a count of 1 for an item or a spell. For a fairy, try the script in the game.";
    OFFER_WITHOUT_CURRENCY "offer-without-currency" Error
        "A path reaches an offer with no tradingCurrency since the last shop."
        "There is no shop to add the offer to."
        "Start each shop with tradingCurrency.";
    TALK_NEVER_SHOWN "talk-never-shown" Warning
        "No path leads from a talk to a waitForUser before the next talk or the end."
        "talk only queues a page, so the player never sees this one."
        "Add waitForUser after it.";
    SPELL_IN_EMPTY_SLOT "spell-in-empty-slot" Warning
        "spell names a deck slot that no earlier line has put a fairy in."
        "There is no fairy to take the spell, and zzre stops with an error."
        "Correct the slot, or put wizform before it.";
    MISSING_NPC "missing-npc" Error
        "A trigger of a scene places an NPC that the NPC table lacks."
        "The game has no scripts or model for it."
        "Correct the trigger's `npc=`, or add the row.";
    MISSING_TRIGGER "missing-trigger" Error
        "A script names a trigger that is not in the scene which places its NPC."
        "The command has no place to act on. It is a warning if another scene of that NPC has the trigger, or if the command's effect is not known."
        "Correct the id, or add the trigger to the scene.";
    MISSING_WAYPOINT "missing-waypoint" Error
        "changeWaypoint leads to a waypoint that is not in the scene which places the NPC. Other uses of one are a warning."
        "The NPC has nowhere to walk."
        "Correct the number, or add a trigger with `kind=waypoint` and that `number=` or `group=`.";
    MISSING_CAMERA "missing-camera" Error
        "setCamera names a camera that is not in the scene which places the NPC."
        "The camera has no place to go."
        "Correct the mode's last two digits, or add a trigger with `kind=camera` and that `number=`.";
    DUPLICATE_TRIGGER "duplicate-trigger" Warning
        "Two triggers of a scene have the same id."
        "Scripts and saved games name a trigger by its id, so they cannot tell the two apart."
        "Give one of them a free id.";
    UNKNOWN_SECTION "unknown-section" Warning
        "A scene has a section whose layout opproof does not know."
        "Sections have no sizes, so nothing after it can be read or checked."
        "If the game loads the scene, allow this rule. Otherwise the file is damaged at this place.";
}
