//! Running a program: machines, the answers that they ask for, scenarios and traces.

mod answers;
mod machine;
mod record;
mod scenario;

pub use answers::{Answer, Answers, Outside, Question};
pub use machine::{Log, Machine, Run, Start, Stop};
pub use record::{Datum, End, Event, Step, Trace};
pub use scenario::Scenario;
