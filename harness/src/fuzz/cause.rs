//! What the fuzzer concludes from the cause of a failure.

use opproof_base::laws::Cause;

use crate::conformance::Failure;

impl Failure {
    /// Whether both are the same fault, whatever their offsets and wording.
    pub(super) fn is_same_fault(&self, other: &Self) -> bool {
        (&self.law, &self.cause) == (&other.law, &other.cause)
    }

    /// Whether both may be one bug as it shows in a file and in a container of that file. Which
    /// law a lost byte breaks first depends on the kind of input that found it.
    pub(super) fn resembles(&self, other: &Self) -> bool {
        self.is_same_fault(other) || self.is_loss() && other.is_loss()
    }

    /// Whether the process came through, so that the format's code can be run without a guard.
    pub(super) fn is_survived(&self) -> bool {
        !matches!(self.cause, Cause::Hang | Cause::Memory | Cause::Crash)
    }

    /// A word for the name of a file.
    pub(super) fn word(&self) -> &str {
        match self.cause {
            Cause::Panic(_) => "panic",
            Cause::Hang => "hang",
            Cause::Memory => "memory",
            Cause::Crash => "crash",
            _ => &self.law,
        }
    }

    fn is_loss(&self) -> bool {
        matches!(self.cause, Cause::Changed(_) | Cause::Refused(..) | Cause::Field { .. })
    }
}

#[cfg(test)]
mod tests {
    use opproof_base::laws::{Form, Law, Violation};

    use super::*;
    use crate::panics;

    #[test]
    fn a_panic_is_known_by_its_place_and_not_by_its_words() {
        let failure = |work: &dyn Fn()| Failure::from(&panics::total(work).unwrap_err());
        let here = |words: &str| panic!("{words}");
        assert!(failure(&|| here("one")).is_same_fault(&failure(&|| here("another"))));
        assert!(!failure(&|| here("one")).resembles(&failure(&|| panic!("one"))));
    }

    #[test]
    fn the_checks_of_one_law_are_told_apart_by_their_cause_alone() {
        let failure = |form, message| {
            Failure::from(&Violation::new(Law::Listing, 0, message).because(Cause::Changed(form)))
        };
        assert!(failure(Form::Json, "one").is_same_fault(&failure(Form::Json, "reworded")));
        assert!(!failure(Form::Json, "one").is_same_fault(&failure(Form::Listing, "one")));
    }
}
