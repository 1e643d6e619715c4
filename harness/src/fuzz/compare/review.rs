//! What a review asks of the merge base.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use opproof_base::{Codec, Registry};

use super::observe::observe;
use super::versions::render;
use super::wire::{Aspect, Record, records};
use super::witness;
use super::worker::{Job, Sample, Worker};
use crate::fuzz::input::Input;
use crate::fuzz::seeds::Seeds;

/// The processor time that the base gets for one answer.
const PATIENCE: Duration = Duration::from_secs(5);

/// A row of a table, as either version has it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct RowShape {
    pub(crate) table: String,
    pub(crate) name: String,
    pub(crate) code: u32,
    /// Its operands or storage, and what the emulator does with it.
    pub(crate) layout: String,
}

impl Worker {
    /// The rows that a format has at the base, and those that it has now.
    pub(crate) fn both_rows(
        &self,
        registry: &Registry,
        codec: &Codec,
    ) -> Result<[Vec<RowShape>; 2]> {
        let shape = |row: Record<'_>| {
            let (table, name, layout) =
                (row.message.into(), row.row.into(), row.fact.trim().into());
            (row.aspect == Aspect::Rows).then_some(RowShape { table, name, code: row.at, layout })
        };
        let answers = self.both_answers(registry, codec, &Input::default(), &[Aspect::Rows])?;
        Ok(answers.map(|answer| records(&answer).into_iter().filter_map(shape).collect()))
    }

    /// What the base makes of the case at `path`, and what this checkout does, as text.
    pub(crate) fn both_results(
        &self,
        registry: &Registry,
        codec: &Codec,
        corpus: &Seeds,
        path: &Path,
    ) -> Result<[String; 2]> {
        let (aspects, inputs) = witness::inputs_of(registry, codec, corpus, path)?;
        let mut texts = [String::new(), String::new()];
        for input in &inputs {
            let answers = self.both_answers(registry, codec, input, &aspects)?;
            texts
                .iter_mut()
                .zip(answers)
                .for_each(|(text, answer)| *text += &render(&records(&answer)));
        }
        Ok(texts)
    }

    fn both_answers(
        &self,
        registry: &Registry,
        codec: &Codec,
        input: &Input,
        aspects: &[Aspect],
    ) -> Result<[Vec<u8>; 2]> {
        let old = self.run(&Job::AskBase(Sample::new(codec, input, aspects)), PATIENCE)?;
        Ok([old, input.ask(codec, aspects, true, |request| observe(registry, request))])
    }
}
