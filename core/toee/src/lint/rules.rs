//! The lint rules of ToEE.

use opproof_base::game::Rule;
use opproof_base::game::Severity::{Error, Warning};

pub(crate) static ALL: [&Rule; 9] = [
    &MISSING_SCRIPT,
    &MISSING_HANDLER,
    &DUPLICATE_SCRIPT_ID,
    &DEAD_EVENT,
    &HIDDEN_ATTACHMENT,
    &UNKNOWN_PROTOTYPE,
    &UNKNOWN_TRAP,
    &MISNAMED_OBJECT,
    &DUPLICATE_GUID,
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
    "Define the function at the top level of the script, or remove the attachment.",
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
