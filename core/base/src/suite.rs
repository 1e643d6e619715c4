//! Files of expectations, such as CPU vectors. They obey only the laws `total` and `expect`.

use serde_json::Value;

use crate::{Dice, Info, Op, Result};

/// A format whose files hold inputs for an emulator, each with its expected result.
pub trait Suite: 'static {
    /// The format's name and tables, and how its files are recognised.
    fn info() -> Info;

    /// Runs every vector of a file and records a verdict for each. With a `stepper`, that runs
    /// them in place of our own emulator.
    fn replay(bytes: &[u8], stepper: Option<Stepper<'_>>, verdicts: &mut Verdicts) -> Result<()>;

    /// Runs one step of our own emulator, from a state to the next, both as a vector has them.
    fn step(initial: &Value) -> Result<Value>;

    /// Makes a valid file.
    fn generate(dice: &mut Dice<'_>) -> Vec<u8>;
}

/// Another implementation of [`Suite::step`]. Its error says why it gave no state.
pub type Stepper<'a> = &'a mut dyn FnMut(&Value) -> Result<Value, String>;

/// The results of the vectors in one file.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Verdicts {
    /// The vectors that ran, in file order.
    pub ran: Vec<Verdict>,
    /// How many the emulator does not cover.
    pub skipped: usize,
}

/// The result of one vector.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Verdict {
    /// Where the vector starts in the file.
    pub offset: usize,
    /// The instruction under test.
    pub op: Op,
    /// The way in which it branched, if it is one of [`Row::ways`](crate::Row::ways).
    pub way: Option<&'static str>,
    /// What differed, naming the vector and the register or address.
    pub mismatch: Option<String>,
}

impl Verdicts {
    /// Records a vector that ran.
    pub fn record(
        &mut self,
        offset: usize,
        op: Op,
        way: Option<&'static str>,
        mismatch: Option<String>,
    ) {
        self.ran.push(Verdict { offset, op, way, mismatch });
    }

    /// The vectors that failed.
    pub fn failures(&self) -> impl Iterator<Item = &Verdict> {
        self.ran.iter().filter(|verdict| verdict.mismatch.is_some())
    }
}
