//! The part of Python that traces run: a row for each construct, function and modelled call.

use std::collections::HashMap;
use std::sync::LazyLock;

use opproof_base::{Behaviour, Op, Row, Table};

macro_rules! constructs {
    ($($variant:ident $name:literal $example:literal,)*) => {
        /// A statement, or a kind of expression.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Construct {
            $($variant,)*
        }

        const CONSTRUCTS: &[(&str, &str)] = &[$(($name, $example)),*];
    };
}

constructs! {
    Expression "do" "f(a)",
    Assign "assign" "a, b = c",
    Update "update" "a += b",
    Print "print" "print a, b",
    Del "del" "del a[b]",
    Pass "pass" "pass",
    Break "break" "break",
    Continue "continue" "continue",
    Return "return" "return a",
    Raise "raise" "raise A(b)",
    Global "global" "global a",
    Assert "assert" "assert a",
    Import "import" "from a import b",
    If "if" "if a: … elif b: … else: …",
    While "while" "while a: … else: …",
    For "for" "for a in b: … else: …",
    Try "try" "try: … except A, b: … else: … finally: …",
    Def "def" "def f(a, b=c, *d, **e): …",
    Class "class" "class A(B): …",
    Unmodelled "other" "exec a",
    Int "int_literal" "0x1F",
    Long "long_literal" "1L",
    Float "float_literal" "0.5",
    Str "string_literal" "'a'",
    Tuple "tuple_literal" "a, b",
    List "list_literal" "[a, b]",
    Dict "dict_literal" "{a: b}",
    ListComprehension "comprehension" "[a for a in b if c]",
    Generator "generator" "(a for a in b)",
    Attribute "attribute" "a.b",
    Subscript "subscript" "a[b]",
    Slice "slice" "a[b:c:d]",
    Call "call" "f(a, b=c, *d)",
    Not "not" "not a",
    Sign "sign" "-a",
    Invert "invert" "~a",
    Sum "add_subtract" "a + b - c",
    Multiply "multiply" "a * b",
    Divide "divide" "a / b // c",
    Modulo "modulo" "a % b",
    Power "power" "a ** b",
    Shift "shift" "a << b >> c",
    Bitwise "bitwise" "a & b ^ c",
    Equality "equality" "a == b != c",
    Order "order" "a < b <= c",
    In "in" "a not in b",
    Is "is" "a is not b",
    And "and" "a and b",
    Or "or" "a or b",
    Conditional "conditional" "a if b else c",
    Lambda "lambda" "lambda a: b",
    Backquotes "backquotes" "`a`",
}

/// The ways on from an `if`, and from the head of a loop.
pub(crate) const HOLDS: &str = "true";
pub(crate) const FAILS: &str = "false";
pub(crate) const NEXT: &str = "next";
pub(crate) const DONE: &str = "done";

/// The built-in functions that are modelled.
const FUNCTIONS: &str = "abs all any bin bool callable chr classmethod cmp dict dir divmod enumerate \
    filter float getattr hasattr hex int isinstance issubclass iter len list long map max min \
    next oct ord pow property range reduce repr reversed round setattr sorted staticmethod str sum super \
    tuple type xrange zip";

/// The methods of strings, lists, tuples and dictionaries that are modelled.
const METHODS: &str = "append capitalize center clear copy count endswith extend find format get \
    has_key index insert isalnum isalpha isdigit islower isspace isupper items iteritems \
    iterkeys itervalues join keys ljust lower lstrip partition pop remove replace reverse rfind \
    rindex rjust rpartition rsplit rstrip setdefault sort split splitlines startswith strip \
    swapcase title update upper values zfill";

/// The attributes and calls of the game that act on the state of a trace.
const GAME: [(&str, &str); 17] = [
    ("global_flags", "reads or sets one of 3,200 flags"),
    ("global_vars", "reads or sets one of 2,000 numbers"),
    ("quests", "reads or sets the `state` of one of 200 quests"),
    ("story_state", "reads or sets the state of the story"),
    ("counters", "reads or sets a counter of the attachment that runs"),
    ("new_sid", "replaces the attachment's script when the handler returns"),
    ("scripts", "reads or sets a script id of the attachee"),
    ("counter_get", "reads a counter of any of the attachee's attachments"),
    ("counter_set", "sets such a counter"),
    ("object_script_execute", "raises an event on the attachee, and gives its result"),
    ("begin_dialog", "ends combat at once, and starts a conversation after the event"),
    ("combat_is_active", "says whether there is a fight"),
    ("random_range", "draws a number"),
    ("party", "gives the party, which starts with the player character"),
    ("group_list", "gives the party, if it is asked of a member"),
    ("stat_level_get", "gives the player character's Intelligence or gender; others are asked"),
    ("anyone", "calls a method on each of a group, up to the first true result"),
];

pub(crate) static PYTHON: Table = Table::new("toee-python", || {
    let constructs = CONSTRUCTS.iter().map(|&(name, example)| {
        let summary = match name {
            "assert" => "is skipped, as the game runs Python optimised",
            "other" => "is outside the subset, and ends the handler",
            _ => "as in Python",
        };
        (name.to_owned(), example.to_owned(), summary)
    });
    let functions = FUNCTIONS.split(' ').map(|name| {
        let summary = if name == "dir" { "only after `in`" } else { "as in Python" };
        (format!("builtin.{name}"), format!("{name}(a)"), summary)
    });
    let methods = (METHODS.split(' '))
        .map(|name| (format!("method.{name}"), format!("a.{name}()"), "as in Python"));
    let game = GAME.map(|(name, summary)| (format!("game.{name}"), name.to_owned(), summary));
    let row = |((name, example, summary), code): ((String, String, &str), u32)| {
        let behaviour = if name == "other" { Behaviour::Event } else { Behaviour::Modelled };
        let mut row = Row::new(name, code, behaviour);
        row.ways = match &*row.name {
            "if" => &[HOLDS, FAILS],
            "while" | "for" => &[NEXT, DONE],
            _ => &[],
        };
        (row.layout, row.summary) = (example, summary.to_owned());
        row
    };
    constructs.chain(functions).chain(methods).chain(game).zip(0..).map(row).collect()
});

impl Construct {
    pub(crate) fn op(self) -> Op {
        PYTHON.op(self as usize)
    }
}

/// The row of a built-in function, if it is modelled.
pub(crate) fn function_row(name: &str) -> Option<Op> {
    row_in("builtin", name)
}

pub(crate) fn method_row(name: &str) -> Option<Op> {
    row_in("method", name)
}

pub(crate) fn game_row(name: &str) -> Option<Op> {
    row_in("game", name)
}

fn row_in(group: &str, name: &str) -> Option<Op> {
    type Groups = HashMap<&'static str, HashMap<&'static str, Op>>;
    static GROUPS: LazyLock<Groups> = LazyLock::new(|| {
        let mut groups = Groups::new();
        for op in PYTHON.ops() {
            if let Some((group, name)) = op.name().split_once('.') {
                groups.entry(group).or_default().insert(name, op);
            }
        }
        groups
    });
    GROUPS.get(group)?.get(name).copied()
}
