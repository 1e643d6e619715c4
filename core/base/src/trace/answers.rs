//! The one interface through which a machine learns anything from outside its program.

use std::fmt;

use super::{End, Stop};

/// A source of answers: a scenario, a fuzzer, or the explorer of all paths.
pub trait Answers {
    /// The answer, or `None` to leave it to the machine's default.
    fn ask(&mut self, question: &Question<'_>) -> Option<Answer>;
}

/// What a machine can ask. Each question names the scenario key that answers it, so whoever gave
/// the answers can write them down as a scenario that replays the same path.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Question<'q> {
    /// The next item of the list `key`.
    Next {
        /// The scenario key, such as `choices`.
        key: &'q str,
        /// Every answer that is allowed.
        options: &'q [Answer],
    },
    /// The starting value of `key`.
    Fact {
        /// The scenario key, with dots, such as `npc.modifier`.
        key: &'q str,
        /// Values that lead to all the ways on. The first is the default; any other is allowed.
        candidates: &'q [Answer],
    },
    /// The starting value of `key`, which may have been asked for before. This lets the explorer
    /// narrow a value down one comparison at a time. A scenario always gives the same answer.
    Refine {
        /// The scenario key.
        key: &'q str,
        /// Values that lead to all the ways on, and that would all have led here. The first is
        /// the last answer, or else the default.
        candidates: &'q [Answer],
    },
    /// Whether the list `key` holds `item` at the start.
    Holds {
        /// The scenario key, such as `flags`.
        key: &'q str,
        /// The number to look for in the list.
        item: i64,
    },
    /// A random number: the next of the list `draws`, or else one from the seed.
    Draw {
        /// The number is below this.
        bound: u32,
        /// Numbers that lead to all the ways on.
        distinct: &'q [u32],
    },
}

/// An answer, as a scenario spells it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Answer {
    /// A TOML integer.
    Int(i64),
    /// True or false.
    Bool(bool),
    /// A TOML string.
    Word(String),
}

/// A machine's side of [`Answers`]. It applies the defaults and refuses answers that do not fit.
pub struct Outside<'a>(&'a mut dyn Answers);

impl<'a> Outside<'a> {
    pub(super) fn new(answers: &'a mut dyn Answers) -> Self {
        Self(answers)
    }

    /// The index among `options` of the next answer of the list `key`. When the list has run out,
    /// the trace ends as `input` and shows `prompt`, which says what could be answered.
    pub fn choose(
        &mut self,
        key: &str,
        options: &[Answer],
        prompt: impl FnOnce() -> String,
    ) -> Result<usize, Stop> {
        self.next(key, options)?
            .ok_or_else(|| Stop::new(End::Input, format!("`{key}` needs an answer: {}", prompt())))
    }

    /// The index among `options` of the next answer of the list `key`, if there is one left.
    pub fn next(&mut self, key: &str, options: &[Answer]) -> Result<Option<usize>, Stop> {
        let Some(answer) = self.0.ask(&Question::Next { key, options }) else { return Ok(None) };
        options.iter().position(|option| *option == answer).map(Some).ok_or_else(|| {
            let options: Vec<_> = options.iter().map(Answer::to_string).collect();
            Stop::fault(format!(
                "`{key}` answers {answer}, which is none of {}",
                options.join(", ")
            ))
        })
    }

    /// The next answer of the list `key` of truth values, or false when it has run out.
    pub fn condition(&mut self, key: &str) -> Result<bool, Stop> {
        Ok(self.next(key, &[Answer::Bool(false), Answer::Bool(true)])? == Some(1))
    }

    /// The starting value of the number `key`. The first of `candidates` is the default.
    ///
    /// Ask when the program first reads the value, and keep it: every question multiplies the paths.
    pub fn number(&mut self, key: &str, candidates: &[i64]) -> i64 {
        let answers: Vec<_> = candidates.iter().copied().map(Answer::Int).collect();
        match self.fact(key, &answers) {
            Some(Answer::Int(value)) => value,
            _ => candidates.first().copied().unwrap_or_default(),
        }
    }

    /// The starting value of `key`, if it is given.
    pub fn fact(&mut self, key: &str, candidates: &[Answer]) -> Option<Answer> {
        self.0.ask(&Question::Fact { key, candidates })
    }

    /// The starting value of `key`, if it is given. See [`Question::Refine`].
    pub fn refine(&mut self, key: &str, candidates: &[Answer]) -> Option<Answer> {
        self.0.ask(&Question::Refine { key, candidates })
    }

    /// Whether the list `key` holds `item` at the start. Ask once, and keep the answer.
    pub fn holds(&mut self, key: &str, item: i64) -> bool {
        self.0.ask(&Question::Holds { key, item }) == Some(Answer::Bool(true))
    }

    /// A random number below `bound`. The numbers in `distinct` lead to all the ways on.
    pub fn draw(&mut self, bound: u32, distinct: &[u32]) -> Result<u32, Stop> {
        match self.0.ask(&Question::Draw { bound, distinct }) {
            None => Ok(0),
            Some(Answer::Int(drawn)) if (0..i64::from(bound)).contains(&drawn) => Ok(drawn as u32),
            Some(drawn) => {
                Err(Stop::fault(format!("`draws` gives {drawn} for a draw below {bound}")))
            }
        }
    }
}

impl fmt::Debug for Outside<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Outside")
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        toml::Value::from(self.clone()).fmt(f)
    }
}

impl From<Answer> for toml::Value {
    fn from(answer: Answer) -> Self {
        match answer {
            Answer::Int(value) => value.into(),
            Answer::Bool(value) => value.into(),
            Answer::Word(value) => value.into(),
        }
    }
}

impl From<&toml::Value> for Answer {
    fn from(value: &toml::Value) -> Self {
        match value {
            toml::Value::Integer(value) => Self::Int(*value),
            toml::Value::Boolean(value) => Self::Bool(*value),
            toml::Value::String(value) => Self::Word(value.clone()),
            other => Self::Word(other.to_string()),
        }
    }
}
