//! What comes of running a game's own command handlers and comparing them with our model.

use serde::Serialize;

/// The result of [`Format::probe`](crate::Format::probe). Its JSON holds none of the game's code,
/// so that it can be shared.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Probe {
    /// The version of the JSON.
    pub version: u32,
    /// One for each entry of the game's table of handlers.
    pub rows: Vec<ProbedRow>,
    /// Where the engine was found, for people.
    #[serde(skip)]
    pub engine: String,
    /// What was learnt, as the text of a user's command table.
    #[serde(skip)]
    pub command_table: String,
}

/// What one handler was seen to do.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ProbedRow {
    /// The command's code.
    pub op: u32,
    /// The command's name.
    pub name: String,
    /// How the handler compares with the table and the model.
    pub verdict: Agreement,
    /// The bytes of its operands, if the handler was seen to step over them, always equally far.
    pub length: Option<usize>,
    /// The bytes of operands that it was seen to use, if it has no `length`.
    pub at_least: Option<usize>,
    /// The offsets in the operands of the addresses that it goes to.
    pub targets: Vec<usize>,
    /// The ways in which it was seen to leave.
    pub exits: Vec<&'static str>,
    /// The memory that it was seen to write.
    pub writes: Vec<String>,
    /// What was held against the table and the model.
    pub compared: Vec<&'static str>,
    /// Each kind of difference, with the smallest state that was found to show it.
    pub differences: Vec<String>,
    /// Why it is undecided, or what else limits the verdict.
    pub reason: Option<String>,
    /// From how many states the handler ran to its end.
    pub runs: usize,
}

/// The verdict on one row.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Agreement {
    /// The handler and the model did the same from every state that was tried.
    Agrees,
    /// The handler contradicts the table or the model.
    Differs,
    /// The table lacks the command's length, and the handler showed it.
    Learnt,
    /// Too little could be run or compared to say.
    #[default]
    Undecided,
}

impl Probe {
    /// A result with no description of the engine and no command table. Set those fields.
    pub fn new(rows: Vec<ProbedRow>) -> Self {
        Self { version: 1, rows, engine: String::new(), command_table: String::new() }
    }
}

impl Agreement {
    /// Its name, as the JSON has it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Agrees => "agrees",
            Self::Differs => "differs",
            Self::Learnt => "learnt",
            Self::Undecided => "undecided",
        }
    }
}
