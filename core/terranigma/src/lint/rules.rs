//! The kinds of mistake.

use opproof_base::game::{Rule, Severity};

pub(crate) static ALL: [&Rule; 8] = [
    &UNKNOWN_LENGTH,
    &BAD_TARGET,
    &WIDTH_CONFLICT,
    &NESTED_LOOP,
    &NESTED_CALL,
    &ENDLESS_LOOP,
    &NARROW_INDEX,
    &OPEN_PUSH,
];

pub(super) static UNKNOWN_LENGTH: Rule = Rule::new(
    "unknown-length",
    Severity::Warning,
    "A command, operand or spawn record whose length is not known. It is an error if the game has \
     no such command.",
    "Nothing after it on that path is decoded or checked, and labels in those bytes do not move \
     with an edit. A command that the game lacks sends the CPU astray.",
    "Give the length in your own command table, set the widths with `rep` or `sep` after `plp`, \
     or name the code after it in `entries`.",
);

pub(super) static BAD_TARGET: Rule = Rule::new(
    "bad-target",
    Severity::Error,
    "An address that is not ROM, lies inside an instruction, or is blank space in a ROM; a choice \
     table that is cut short.",
    "The game runs, or shows as text, bytes that were never meant for that.",
    "Use a label. In banks $80 to $BF, only addresses from $8000 are ROM.",
);

pub(super) static WIDTH_CONFLICT: Rule = Rule::new(
    "width-conflict",
    Severity::Error,
    "An immediate operand that is reached both with an 8-bit and with a 16-bit register.",
    "On one of the paths the CPU takes a byte too many or too few, and runs the rest out of step.",
    "Put a `rep` or `sep` where the paths meet. Every turn starts with 16-bit registers.",
);

pub(super) static NESTED_LOOP: Rule = Rule::new(
    "nested-loop",
    Severity::Error,
    "A `loop_begin` inside another loop, or in a routine that a loop calls. It is a warning if \
     the outer loop has no end of its own.",
    "An entity has one loop. The inner one takes its count and its start, so the end of the outer \
     one finds a count of 0 and goes back to the wrong place.",
    "Count one of the loops yourself, in a scratch field such as `$0024,x`.",
);

pub(super) static NESTED_CALL: Rule = Rule::new(
    "nested-call",
    Severity::Error,
    "A `call` in a routine that was itself entered with `call`. It is a warning if the routine \
     never returns afterwards.",
    "An entity has one return point. The inner call takes it, so the outer `return` runs on into \
     whatever follows it.",
    "Jump to the inner routine, or use `jsr` if it never ends the turn.",
);

pub(super) static ENDLESS_LOOP: Rule = Rule::new(
    "endless-loop",
    Severity::Error,
    "A loop that never ends the turn and has no way out, or a spawn list that loops.",
    "The game freezes, because nothing else runs until a script ends its turn.",
    "Put a `yield`, a `sleep` or a wait into the loop, or a branch out of it.",
);

pub(super) static NARROW_INDEX: Rule = Rule::new(
    "narrow-index",
    Severity::Error,
    "A command that is reached with 8-bit index registers.",
    "The engine keeps the entity's address in X, and looks the handler up through X. With 8 bits \
     it works on the wrong memory, or runs the wrong handler.",
    "Narrow only the accumulator, with `sep #$20`. Otherwise save X first, and restore it after a \
     `rep #$10` before the command.",
);

pub(super) static OPEN_PUSH: Rule = Rule::new(
    "open-push",
    Severity::Warning,
    "A command that can end the turn while something that the script pushed is still on the stack.",
    "The engine ends a turn with `rtl`, which takes the pushed bytes for its address. The stack \
     does not last until the next turn either.",
    "Pull before the command, or keep the value in a scratch field such as `$0024,x`.",
);
