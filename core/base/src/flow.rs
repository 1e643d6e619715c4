//! Control flow, instruction by instruction. Graphs and the list of unreached lines come from it.

/// The instructions of one or more scripts, and where each can go next.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Flow {
    /// The instructions, in file order.
    pub nodes: Vec<FlowNode>,
    /// Where running starts: a name for people, and an index into `nodes`.
    pub entries: Vec<(String, usize)>,
    /// The limit that was passed, if one was. All nodes are there even so, but not all edges.
    pub cut_short: Option<crate::Error>,
}

/// One instruction.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct FlowNode {
    /// The [`Step::within`](crate::trace::Step::within) of its steps, unless `at` alone tells it.
    pub within: Option<String>,
    /// The [`Step::at`](crate::trace::Step::at) of its steps.
    pub at: u32,
    /// The instruction as a listing shows it.
    pub text: String,
    /// What the player reads there, if it is known.
    pub note: Option<String>,
    /// Where it can go: an index into the nodes, and a label that is empty for plain going on.
    pub next: Vec<(usize, String)>,
    /// Whether it is no instruction, but the end of a script that a branch can run into.
    pub is_end: bool,
    /// Whether it is data that is followed without a step, as a record of a spawn list is.
    pub is_data: bool,
}

impl FlowNode {
    /// An instruction that leads nowhere yet.
    pub fn new(at: u32, text: String) -> Self {
        Self { within: None, at, text, note: None, next: Vec::new(), is_end: false, is_data: false }
    }

    /// Where it is, for people. Without a `within`, its `at` is an address.
    pub fn place(&self) -> String {
        match &self.within {
            Some(within) => format!("{within} {}", self.at),
            None => format!("${:02X}:{:04X}", self.at >> 16, self.at & 0xFFFF),
        }
    }
}
