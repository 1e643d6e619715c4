//! A row of the command table, with its operands parsed.

use std::sync::LazyLock;

use super::commands::{Command, DEFINITIONS, Definition, Passage};
use super::layout::{Layout, Unreadable};

/// How one command is read.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Spec {
    pub(crate) name: String,
    pub(crate) passage: Passage,
    pub(crate) layout: Result<Layout, Unreadable>,
}

static BUILT_IN: LazyLock<Vec<Spec>> = LazyLock::new(|| {
    let spec = |&Definition { name, passage, operands, .. }: &Definition| {
        let layout = match operands {
            "?" => Err(Unreadable::UnknownLength),
            "-" => Err(Unreadable::Unusable),
            _ => Ok(Layout::parse(operands).expect("the built-in layouts are well formed")),
        };
        Spec { name: name.to_owned(), passage, layout }
    };
    DEFINITIONS.iter().map(spec).collect()
});

impl Spec {
    pub(crate) fn built_in(command: Command) -> &'static Self {
        &BUILT_IN[usize::from(command.code())]
    }
}
