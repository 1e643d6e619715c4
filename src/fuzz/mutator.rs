//! Makes the next input from one that the fuzzer has kept.

use clap::ValueEnum;
use opproof_core::{Codec, Dice, Registry, Runs, Site};

use super::input::{Input, Kind};
use super::words::{self, Words};
use super::{Target, scenarios};
use crate::panics;

/// libFuzzer's own mutation. It takes a buffer and how much of it is used, and gives the new size.
pub(super) type ByteMutator<'m> = &'m mut dyn FnMut(&mut [u8], usize) -> usize;

/// By so many bytes one mutation of libFuzzer's can lengthen its input.
const GROWTH: usize = 64;

/// One byte for one character, another alphabet, two multi-byte encodings and UTF-8.
const CODE_PAGES: [&str; 5] = ["windows-1252", "windows-1251", "shift_jis", "gbk", "utf-8"];

#[derive(Debug, Clone, Copy, PartialEq)]
enum Change {
    Bytes,
    Word,
    Structure,
    Extremes,
    Options,
    Scenario,
    Kind,
    Fresh,
}

pub(super) struct Mutator {
    codec: Option<Codec>,
    words: Words,
    /// The only kind to make.
    pinned: Option<Kind>,
}

impl Change {
    const ALL: [Self; 8] = {
        use Change::*;
        [Bytes, Word, Structure, Extremes, Options, Scenario, Kind, Fresh]
    };

    /// Draws a change. Those that decode or generate cost a hundred runs of the `bytes` kind.
    fn draw(kind: Kind, seed: u32) -> Self {
        let weights: [u32; 8] = match kind {
            Kind::Bytes => [476, 20, 4, 0, 4, 0, 7, 1],
            Kind::Case | Kind::Tools => [14, 4, 14, 16, 3, 8, 4, 1],
            Kind::Generated => [56, 0, 0, 0, 0, 0, 4, 4],
            Kind::Text => [24, 28, 8, 0, 0, 0, 3, 1],
        };
        let (roll, mut sum) = (seed % weights.iter().sum::<u32>(), 0);
        let index = weights.iter().position(|weight| {
            sum += weight;
            roll < sum
        });
        Self::ALL[index.unwrap_or_default()]
    }
}

impl Mutator {
    pub(super) fn new(registry: &Registry, target: &Target, pinned: Option<Kind>) -> Self {
        Self { codec: target.codec().cloned(), words: Words::new(registry, target), pinned }
    }

    /// A changed copy of the packed input `data`, packed in at most `room` bytes.
    pub(super) fn mutate(
        &self,
        data: &[u8],
        room: usize,
        seed: u32,
        raw: ByteMutator<'_>,
    ) -> Vec<u8> {
        let mut input = Input::unpack(data);
        if self.codec.is_none() {
            input.kind = Kind::Text;
        }
        let change = match self.pinned {
            Some(pinned) if pinned != input.kind && self.codec.is_some() => Change::Kind,
            _ => Change::draw(input.kind, seed),
        };
        if change != Change::Bytes {
            let entropy = Dice::entropy(seed.into(), 0);
            // A panic here would be blamed on the wrong input. The target meets it soon enough.
            let changed = panics::catch(|| self.apply(change, &input, &mut Dice::new(&entropy)));
            let packed = changed.ok().flatten().map(|changed| changed.pack());
            if let Some(packed) = packed.filter(|packed| packed.len() <= room && packed != data) {
                return packed;
            }
        }
        let in_scenario = change == Change::Scenario && !input.scenario.is_empty();
        let bytes = if in_scenario { &mut input.scenario } else { &mut input.body.literal };
        let len = bytes.len();
        bytes.resize((len + GROWTH.min(room.saturating_sub(data.len()))).max(1), 0);
        let len = raw(bytes, len);
        bytes.truncate(len);
        let mut packed = input.pack();
        packed.truncate(room);
        packed
    }

    fn apply(&self, change: Change, input: &Input, dice: &mut Dice<'_>) -> Option<Input> {
        let mut next = input.clone();
        let literal = &mut next.body.literal;
        match (change, input.kind) {
            (Change::Bytes, _) => return None,
            (Change::Word, Kind::Text) => self.words.replace_token(literal, dice),
            (Change::Word, _) => self.words.splice(literal, dice),
            (Change::Structure, Kind::Text) => *literal = words::shuffle_line(literal, dice),
            (Change::Structure, _) => {
                let (codec, bytes) = (self.codec.as_ref()?, input.bytes());
                let changed = opproof_core::mutate::mutate(codec, &bytes, &input.options, dice);
                next = input.with_body(&changed);
            }
            (Change::Extremes, _) => {
                let (codec, bytes) = (self.codec.as_ref()?, input.bytes());
                let listing = codec.decode(&bytes, &input.options).ok()?.listing(Site::alone());
                let lines = listing.lines().skip_while(|line| line.starts_with("//!"));
                let change = dice.pick(&[words::with_extremes, words::with_extreme_start]);
                let listing = change(&lines.collect::<Vec<_>>().join("\n"), dice);
                next = input.with_body(&codec.parse(&listing, &input.options).ok()?.encode());
            }
            (Change::Options, _) => self.change_options(&mut next, dice)?,
            (Change::Scenario, _) => next.set_scenario(&self.other_scenario(input, dice)?),
            (Change::Kind, _) => next = self.convert(input, dice)?,
            (Change::Fresh, _) => next = self.convert(&fresh(dice), dice)?,
        }
        Some(next)
    }

    /// The same file as an input of any kind.
    fn convert(&self, input: &Input, dice: &mut Dice<'_>) -> Option<Input> {
        let codec = self.codec.as_ref()?;
        let kind = self.pinned.unwrap_or_else(|| *dice.pick(Kind::value_variants()));
        if kind == Kind::Generated {
            return Some(fresh(dice));
        }
        let case = input.to_case(codec)?;
        if kind.is_file() {
            return Some(Input { kind, ..case });
        }
        let bytes = case.bytes();
        let document = codec.decode(&bytes, &case.options).ok()?;
        let text = if dice.one_in(3) { document.json() } else { document.listing(Site::alone()) };
        Some(Input::new(kind, text.as_bytes()))
    }

    fn change_options(&self, input: &mut Input, dice: &mut Dice<'_>) -> Option<()> {
        let len = input.bytes().len();
        let options = &mut input.options;
        let origin = options.origin.unwrap_or(0);
        match dice.below(8) {
            0 => options.origin = Some(dice.u32() >> if dice.one_in(8) { 0 } else { 8 }),
            // Addresses wrap at the end of a bank.
            1 => options.origin = Some((origin | 0xFFFF) - dice.below(len.min(0xFFFF) + 1) as u32),
            2 | 3 => options.entries.push(origin.wrapping_add(dice.below(len + 2) as u32)),
            4 => options.table = Some(dice.below(9) as u8),
            5 if self.codec.as_ref()?.info().has_text => {
                options.code_page = dice.pick(&CODE_PAGES).parse().ok();
            }
            6 if !options.command_rows.is_empty() => {
                let mut rows = options.command_rows.join("\n").into_bytes();
                self.words.replace_token(&mut rows, dice);
                let rows = String::from_utf8(rows).ok()?;
                options.command_rows = rows.lines().map(Into::into).collect();
            }
            6 => *options = Default::default(),
            _ => _ = options.entries.pop(),
        }
        Some(())
    }

    fn other_scenario(
        &self,
        input: &Input,
        dice: &mut Dice<'_>,
    ) -> Option<opproof_core::trace::Scenario> {
        let codec = self.codec.as_ref().filter(|codec| codec.info().runs != Runs::Nothing)?;
        match dice.below(8) {
            0 => Some(fresh(dice).to_case(codec)?.scenario()),
            1..=3 => scenarios::changed(&input.scenario(), dice),
            4..=6 => {
                let bytes = input.bytes();
                let document = codec.decode(&bytes, &input.options).ok()?;
                scenarios::answered(&document, &input.scenario(), dice)
            }
            _ => None,
        }
    }
}

/// New choices for the generator. Fewer of them make a smaller file.
fn fresh(dice: &mut Dice<'_>) -> Input {
    let entropy = Dice::entropy(dice.u32().into(), 1);
    Input::new(Kind::Generated, &entropy[..entropy.len() >> dice.range(1..=5)])
}

#[cfg(test)]
mod tests {
    use super::*;

    /// libFuzzer's limit where it has no seeds.
    const ROOM: usize = 4096;

    /// The inputs that a chain of mutations makes from an empty one, with no blind changes.
    fn chain(registry: &Registry, name: &str, pinned: Option<Kind>) -> impl Iterator<Item = Input> {
        let mutator = Mutator::new(registry, &Target::find(registry, name).unwrap(), pinned);
        (0..2000_u32).scan(Vec::new(), move |data, step| {
            *data = mutator.mutate(data, ROOM, step.wrapping_mul(7919), &mut |_, len| len);
            assert!(data.len() <= ROOM);
            Some(Input::unpack(data))
        })
    }

    #[test]
    fn gets_past_the_header_of_every_format_with_no_seed() {
        let registry = opproof_core::registry();
        for codec in registry.codecs().iter().filter(|codec| !codec.is_suite()) {
            let decodes = |input: Input| {
                !input.bytes().is_empty() && codec.decode(&input.bytes(), &input.options).is_ok()
            };
            assert!(chain(&registry, codec.name(), Some(Kind::Case)).any(decodes), "{codec:?}");
        }
    }

    #[test]
    fn makes_every_kind_unless_one_is_pinned() {
        let registry = opproof_core::registry();
        let kinds = |pinned| chain(&registry, "zanzarah-aed", pinned).map(|input| input.kind);
        for kind in Kind::value_variants() {
            assert!(kinds(None).any(|made| made == *kind), "{kind}");
        }
        assert!(kinds(Some(Kind::Bytes)).take(600).all(|made| made == Kind::Bytes));
    }
}
