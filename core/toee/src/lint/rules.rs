//! The lint rules of ToEE.

use opproof_base::game::Rule;
use opproof_base::game::Severity::{Error, Warning};

pub(crate) static ALL: [&Rule; 20] = [
    &MISSING_SCRIPT,
    &MISSING_HANDLER,
    &DUPLICATE_SCRIPT_ID,
    &DEAD_EVENT,
    &HIDDEN_ATTACHMENT,
    &UNKNOWN_PROTOTYPE,
    &UNKNOWN_TRAP,
    &MISNAMED_OBJECT,
    &DUPLICATE_GUID,
    &MISREAD_TABLE,
    &DIALOG_STOPS_LOADING,
    &MISREAD_DIALOG_LINE,
    &MISSING_DIALOG_LINE,
    &DUPLICATE_DIALOG_KEY,
    &BLANK_FOR_WOMEN,
    &TOO_MANY_REPLIES,
    &PYTHON_SYNTAX,
    &UNIMPORTABLE_SCRIPT,
    &HANDLER_ARGUMENTS,
    &UNDEFINED_NAME,
];

pub(super) static MISSING_SCRIPT: Rule = Rule::new(
    "missing-script",
    Error,
    "An attachment names a script id that no file in any layer has.",
    "The game goes on as if nothing were attached, and only its log says so.",
    "Add scr/pyNNNNN*.py with the id in five digits, or correct the id.",
);

pub(super) static MISSING_HANDLER: Rule = Rule::new(
    "missing-handler",
    Error,
    "The attached script neither defines nor imports the event's function.",
    "The game goes on as if nothing were attached, and only its log says so.",
    "Define the function at the top level of the script, or attach a script that has it.",
);

pub(super) static DUPLICATE_SCRIPT_ID: Rule = Rule::new(
    "duplicate-script-id",
    Warning,
    "Files of different names have the same script id.",
    "TemplePlus runs whichever it lists first, which need not be the higher layer's, and \
     OpenTemple stops with an error.",
    "Give one file a free id, or give it the other's name so that it hides it.",
);

pub(super) static DEAD_EVENT: Rule = Rule::new(
    "dead-event",
    Warning,
    "A script is attached to an event that neither the engine nor a script at hand raises.",
    "The handler never runs.",
    "Use an event that the engine raises, or raise this one with object_script_execute.",
);

pub(super) static HIDDEN_ATTACHMENT: Rule = Rule::new(
    "hidden-attachment",
    Warning,
    "An object's own script array lacks an event that its prototype attaches.",
    "An object inherits the whole array or none of it, so the prototype's script does not run.",
    "Add the event to the object: with the prototype's script to keep it, or with 0 to detach it.",
);

pub(super) static UNKNOWN_PROTOTYPE: Rule = Rule::new(
    "unknown-prototype",
    Error,
    "An object's prototype has no row in any table.",
    "The object has nothing to take its model, its values and its scripts from.",
    "Add the row to a table in rules/protos/, or correct the number.",
);

pub(super) static UNKNOWN_TRAP: Rule = Rule::new(
    "unknown-trap",
    Error,
    "The first counter of a san_trap attachment is no type of trap in traps.tab.",
    "The object does not count as trapped, so nothing springs the trap.",
    "Set the counter to a number from the last column of rules/traps.tab, or add the row.",
);

pub(super) static MISNAMED_OBJECT: Rule = Rule::new(
    "misnamed-object",
    Warning,
    "A .mob file is not named after the GUID in it.",
    "Other objects refer to it by the GUID inside, so whoever goes by the name finds the wrong one.",
    "Rename the file, or if it is a copy give the object the GUID of its new name.",
);

pub(super) static DUPLICATE_GUID: Rule = Rule::new(
    "duplicate-guid",
    Warning,
    "Two objects of one module have the same GUID.",
    "Inventories and other references name objects by GUID, and cannot tell the two apart.",
    "Give one of them a new GUID, and rename its file to match.",
);

pub(super) static MISREAD_TABLE: Rule = Rule::new(
    "misread-table",
    Error,
    "A table of prototypes or traps is saved as UTF-16, with a byte order mark, or without tabs.",
    "The game splits single bytes at tabs, so it loses the first row or all of them.",
    "Save it as tab-separated text in the game's code page, with no byte order mark.",
);

pub(super) static DIALOG_STOPS_LOADING: Rule = Rule::new(
    "dialog-stops-loading",
    Error,
    "A dialog has a fault at which the game stops loading it.",
    "The lines from there on do not exist in play, and only the game's log says so.",
    "Give the line seven fields in braces, with the fourth empty or a number other than 0.",
);

pub(super) static MISREAD_DIALOG_LINE: Rule = Rule::new(
    "misread-dialog-line",
    Error,
    "A line of dialog has no key, or has too few or too many fields, and loading goes on.",
    "The game takes any seven fields in a row for a line, so texts are read as keys and code.",
    "Give the line seven fields in braces, with its key in the first.",
);

pub(super) static MISSING_DIALOG_LINE: Rule = Rule::new(
    "missing-dialog-line",
    Error,
    "A goto or a begin_dialog leads to a key that no line has, or to a player's line.",
    "The NPC says nothing and offers no reply, or speaks the player's words.",
    "Name the key of one of the NPC's lines, or add that line. A goto of 0 ends the conversation.",
);

pub(super) static DUPLICATE_DIALOG_KEY: Rule = Rule::new(
    "duplicate-dialog-key",
    Warning,
    "Two lines of a dialog have the same key.",
    "OpenTemple keeps only the later line, and which of them TemplePlus finds is not known.",
    "Give one of them a free key. Replies follow their NPC's line in the order of keys.",
);

pub(super) static BLANK_FOR_WOMEN: Rule = Rule::new(
    "blank-for-women",
    Warning,
    "An NPC's line has a text for male players and none for female ones.",
    "The game does not fall back on the other text, so a woman reads nothing.",
    "Copy the text into the third field.",
);

pub(super) static TOO_MANY_REPLIES: Rule = Rule::new(
    "too-many-replies",
    Warning,
    "More than five replies to one line are sure to be offered together.",
    "The dialog window has room for five, so the last ones cannot be chosen.",
    "Move some replies behind a further line of the NPC, or give them tests.",
);

pub(super) static PYTHON_SYNTAX: Rule = Rule::new(
    "python-syntax",
    Error,
    "A script, or a test or an effect in a dialog, is not Python 2.",
    "No handler of such a script runs, such a test is false, and such an effect is skipped.",
    "Correct the code. A test is one expression, and an effect is cut at every semicolon.",
);

pub(super) static UNIMPORTABLE_SCRIPT: Rule = Rule::new(
    "unimportable-script",
    Error,
    "The name of an object's or a spell's script has a dot before its .py.",
    "Python takes the dot for the way into a package, so the import fails and no handler runs.",
    "Rename the file. If it is a spare copy, move it out of scr/.",
);

pub(super) static HANDLER_ARGUMENTS: Rule = Rule::new(
    "handler-arguments",
    Error,
    "A handler does not take the arguments that the game calls it with.",
    "The call fails before the handler starts, and the game goes on as if nothing were attached.",
    "Give the function two parameters, or three if it is san_spell_cast.",
);

pub(super) static UNDEFINED_NAME: Rule = Rule::new(
    "undefined-name",
    Error,
    "A script, a test or an effect uses a name that nothing defines, or that its module lacks.",
    "Python raises an error there: the rest of the handler is skipped, and a test is false.",
    "Correct the name, or import the module that has it. A dialog has pc and npc.",
);
