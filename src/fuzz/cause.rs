//! Tells from a failure what went wrong, so that one bug is followed and reported as one.

use super::judge::{CRASH, HANG, MEMORY};
use crate::conformance::Failure;

/// What a failure keeps while its input is minimised.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Cause {
    /// A panic, at this place in the source.
    Panic(String),
    Hang,
    Memory,
    /// The process ended in another way, as on a stack overflow.
    Crash,
    /// A law, and the first words of the message, which say which of its checks failed.
    Law(String, String),
}

impl Cause {
    pub(super) fn of(Failure { law, message, .. }: &Failure) -> Self {
        if let Some(rest) = message.strip_prefix("panicked at ") {
            return Self::Panic(rest.split(": ").next().unwrap_or(rest).to_owned());
        }
        let deaths = [(HANG, Self::Hang), (MEMORY, Self::Memory), (CRASH, Self::Crash)];
        let death = deaths.into_iter().find(|(start, _)| message.starts_with(start));
        let is_plain = |word: &&str| word.chars().all(char::is_alphabetic);
        let words: Vec<_> = message.split(' ').take_while(is_plain).take(3).collect();
        death.map_or_else(|| Self::Law(law.clone(), words.join(" ")), |(_, cause)| cause)
    }

    /// Whether the process came through, so that the format's code can be run without a guard.
    pub(super) fn is_survived(&self) -> bool {
        matches!(self, Self::Panic(_) | Self::Law(..))
    }

    /// Whether both may be one bug as it shows in a file and in a container of that file. Which
    /// law a lost byte breaks first depends on the kind of input that found it.
    pub(super) fn resembles(&self, other: &Self) -> bool {
        let is_loss = |cause: &Self| matches!(cause, Self::Law(law, _) if law != "trace");
        self == other || is_loss(self) && is_loss(other)
    }

    /// A word for the name of a file.
    pub(super) fn word(&self) -> &str {
        match self {
            Self::Panic(_) => "panic",
            Self::Hang => "hang",
            Self::Memory => "memory",
            Self::Crash => "crash",
            Self::Law(law, _) => law,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cause(law: &str, message: &str) -> Cause {
        Cause::of(&Failure::new(law, 0, message))
    }

    #[test]
    fn a_panic_is_known_by_its_place_and_not_by_its_numbers() {
        let panic = |place, index| cause("total", &format!("panicked at {place}: index {index}"));
        assert_eq!(panic("a.rs:1:2", 7), panic("a.rs:1:2", 8));
        assert!(!panic("a.rs:1:2", 7).resembles(&panic("a.rs:9:2", 7)));
    }

    #[test]
    fn the_checks_of_one_law_are_told_apart() {
        let refused = cause("listing", "its JSON is refused at `x`: no");
        assert_eq!(refused, cause("listing", "its JSON is refused at `y`: never"));
        assert_ne!(refused, cause("listing", "its listing is refused at `x`: no"));
    }
}
