//! Running a program: machines, the answers that they ask for, scenarios and traces.

mod answers;
mod explore;
mod frontier;
mod machine;
mod record;
mod scenario;
mod trail;

pub use answers::{Answer, Answers, Outside, Question};
pub use explore::{Exploration, PathOutcome, explore, routes};
pub use machine::{Log, Machine, Run, Start, Stop};
pub use record::{Datum, End, Event, Step, Trace};
pub use scenario::Scenario;
