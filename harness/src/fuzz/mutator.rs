//! Makes the next input from one that the fuzzer has kept.

use std::collections::BTreeSet;

use clap::ValueEnum;
use opproof_base::trace::Scenario;
use opproof_base::{Codec, Dice, Registry, Runs, Site, limits, mutate};

use super::compare::observe::{LISTING_SUFFIX, path_of, world_of};
use super::compare::wire::Request;
use super::donors::Donors;
use super::input::{Input, Kind, Neighbour};
use super::seeds::NEIGHBOURS;
use super::words::Words;
use super::{Target, fields, scenarios, text_edits};
use crate::panics;

/// libFuzzer's own mutation. It takes a buffer and how much of it is used, and gives the new size.
pub(super) type ByteMutator<'m> = &'m mut dyn FnMut(&mut [u8], usize) -> usize;

/// The most bytes that one of libFuzzer's mutations can add.
const GROWTH: usize = 64;

/// One byte for one character, another alphabet, two multi-byte encodings and UTF-8.
const CODE_PAGES: [&str; 5] = ["windows-1252", "windows-1251", "shift_jis", "gbk", "utf-8"];

/// The largest length or count that is tried. It lies just above 16 bits.
const LARGEST_SIZE: i64 = 66_000;
/// Repeats take no room in an input. Beyond this size they may grow only slowly, or copies of
/// copies would soon make a file so large that linear work on it counts as a hang.
const LARGEST_REPEATS: usize = 160 << 10;
/// How much a listing may grow in one change: usually, and once in a while.
const ROOM: [usize; 2] = [12 << 10, 140 << 10];

/// The most scenarios of seeds whose keys are lent to an input in one change.
const DONORS_AT_ONCE: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Mutation {
    Bytes,
    Word,
    Structure,
    Extremes,
    Number,
    Size,
    Options,
    Scenario,
    Neighbours,
    Kind,
    Fresh,
}

pub(super) struct Mutator {
    codec: Option<Codec>,
    /// The formats that a neighbour can have.
    codecs: Vec<Codec>,
    words: Words,
    /// The only kind to make.
    pub(super) pinned: Option<Kind>,
    /// The numbers in the lines that are being changed.
    aims: Vec<i64>,
    /// The limits that the manual states.
    limits: Vec<i64>,
    pub(super) donors: Donors,
}

impl Mutation {
    const ALL: [Self; 11] = {
        use Mutation::*;
        [Bytes, Word, Structure, Extremes, Number, Size, Options, Scenario, Neighbours, Kind, Fresh]
    };

    /// Picks one by weights, which are in the order of [`Self::ALL`]. A mutation that decodes or
    /// generates costs a hundred runs of the `bytes` kind, so that kind gets few of them.
    fn draw(input: &Input, seed: u32) -> Self {
        let neighbours = if input.neighbours.is_empty() { 2 } else { 40 };
        let weights: [u32; 11] = match input.kind {
            Kind::Bytes => [476, 20, 3, 0, 1, 1, 4, 0, 0, 7, 1],
            Kind::Case | Kind::Tools => [14, 4, 13, 7, 10, 4, 3, 8, neighbours, 5, 1],
            Kind::Generated => [56, 0, 0, 0, 0, 0, 0, 0, 0, 4, 4],
            Kind::Text => [20, 24, 8, 1, 10, 1, 0, 0, neighbours / 8, 3, 1],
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
        let (codec, codecs) = (target.codec().cloned(), registry.codecs().to_vec());
        let of_games = registry.games().flat_map(|game| game.limits());
        Self {
            codec,
            codecs,
            words: Words::new(registry, target),
            pinned,
            aims: Vec::new(),
            limits: limits::ALL.iter().chain(of_games).map(|&(value, _)| value as i64).collect(),
            donors: Donors::default(),
        }
    }

    /// Makes it favour these numbers, as values and as sizes, and these words.
    pub(super) fn aim_at(&mut self, numbers: &BTreeSet<i64>, literals: &BTreeSet<String>) {
        self.aims = numbers.iter().copied().collect();
        let literals = || literals.iter().map(|literal| literal.clone().into_bytes());
        let spelt = numbers.iter().map(|number| number.to_string().into_bytes());
        let stored = numbers.iter().map(|number| {
            let width = (number.checked_ilog2().unwrap_or(0) as usize / 8 + 1).next_power_of_two();
            number.to_le_bytes()[..width].to_vec()
        });
        self.words.favour(
            &Vec::from_iter(literals().chain(spelt)),
            &Vec::from_iter(literals().chain(stored)),
        );
    }

    /// A mod with some of its files changed, and perhaps with a generated file in place of its own.
    pub(super) fn vary_mod(&self, original: &Input, dice: &mut Dice<'_>) -> Input {
        let generated = self
            .codec
            .as_ref()
            .filter(|_| dice.one_in(2))
            .and_then(|codec| fresh(dice).to_case(codec));
        let mut input =
            generated.map_or_else(|| original.clone(), |file| placed_like(file, original));
        for mutation in
            [Mutation::Structure, Mutation::Number, Mutation::Neighbours, Mutation::Neighbours]
        {
            input = self.apply(self.codec.as_ref(), mutation, &input, dice).unwrap_or(input);
        }
        input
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
        // Only `tools` reaches lint and the graph, and only `case` every law, so they often swap.
        if self.pinned.is_none() && (seed >> 20).is_multiple_of(8) {
            input.kind = match input.kind {
                Kind::Case => Kind::Tools,
                Kind::Tools => Kind::Case,
                other => other,
            };
        }
        let mutation = match self.pinned {
            Some(pinned) if pinned != input.kind && self.codec.is_some() => Mutation::Kind,
            _ => Mutation::draw(&input, seed),
        };
        if mutation != Mutation::Bytes {
            let entropy = choices(seed);
            // A panic here would be blamed on the wrong input. The target meets it soon enough.
            let changed = panics::catch(|| {
                self.apply(self.codec.as_ref(), mutation, &input, &mut Dice::new(&entropy))
            });
            let is_new_file = matches!(mutation, Mutation::Kind | Mutation::Fresh);
            let most = LARGEST_REPEATS.max(input.repeated_size() + ROOM[0]);
            let fits = |changed: &Input| is_new_file || changed.repeated_size() <= most;
            let packed = changed.ok().flatten().filter(fits).map(|changed| changed.pack());
            if let Some(packed) = packed.filter(|packed| packed.len() <= room && packed != data) {
                return packed;
            }
        }
        let neighbour = (seed >> 8) as usize % input.neighbours.len().max(1);
        let bytes = match (mutation, input.neighbours.get_mut(neighbour)) {
            (Mutation::Scenario, _) if !input.scenario.is_empty() => &mut input.scenario,
            (Mutation::Neighbours, Some(neighbour)) => &mut neighbour.file.body.literal,
            _ => &mut input.body.literal,
        };
        let len = bytes.len();
        bytes.resize((len + GROWTH.min(room.saturating_sub(data.len()))).max(1), 0);
        let len = raw(bytes, len);
        bytes.truncate(len);
        let mut packed = input.pack();
        packed.truncate(room);
        packed
    }

    /// Changes a file of the format `codec`, or text. It gives nothing where bytes must do.
    fn apply(
        &self,
        codec: Option<&Codec>,
        mutation: Mutation,
        input: &Input,
        dice: &mut Dice<'_>,
    ) -> Option<Input> {
        let is_text = input.kind == Kind::Text || codec.is_none();
        let structural =
            [Mutation::Structure, Mutation::Extremes, Mutation::Number, Mutation::Size];
        // A file that is text has spellings which its listing cannot ask for.
        let is_ascii = input.body.literal.is_ascii();
        let as_text = mutation != Mutation::Extremes && dice.one_in(4) && is_ascii;
        if structural.contains(&mutation) && !is_text && !as_text {
            return Some(input.with_body(&self.change_listing(codec?, mutation, input, dice)?));
        }
        let mut next = input.clone();
        let literal = &mut next.body.literal;
        let donor = |dice: &mut Dice<'_>| {
            let other = dice.one_in(2).then(|| self.donors.text_like(&input.path, dice));
            other.flatten().unwrap_or(&input.body.literal)
        };
        match mutation {
            Mutation::Bytes => return None,
            Mutation::Extremes => (0..dice.range(2..=12))
                .try_for_each(|_| text_edits::replace_number(literal, self.number(dice), dice))?,
            Mutation::Word if (is_text || is_ascii) && dice.one_in(2) => {
                text_edits::swap_lexeme(literal, donor(dice), dice)?;
            }
            Mutation::Word if is_text => self.words.replace_token(literal, dice),
            Mutation::Word => self.words.splice(literal, dice),
            Mutation::Structure => *literal = text_edits::change_lines(literal, donor(dice), dice),
            Mutation::Number => text_edits::replace_number(literal, self.number(dice), dice)?,
            Mutation::Size => text_edits::lengthen_token(literal, self.size(dice), dice)?,
            Mutation::Options => self.change_options(&mut next, dice)?,
            Mutation::Scenario => next.set_scenario(&self.other_scenario(input, dice)?),
            Mutation::Neighbours => next = self.change_mod(next, dice)?,
            Mutation::Kind => next = self.convert(input, dice)?,
            Mutation::Fresh => next = self.convert(&fresh(dice), dice)?,
        }
        Some(next)
    }

    fn change_listing(
        &self,
        codec: &Codec,
        mutation: Mutation,
        input: &Input,
        dice: &mut Dice<'_>,
    ) -> Option<Vec<u8>> {
        let (bytes, options) = (input.bytes(), &input.options);
        match mutation {
            Mutation::Number => mutate::set_number(codec, &bytes, options, self.number(dice), dice),
            Mutation::Size => {
                let (size, room) = (self.size(dice), ROOM[usize::from(dice.one_in(6))]);
                mutate::stretch(codec, &bytes, options, size, room, dice)
            }
            Mutation::Extremes if !input.body.literal.is_ascii() && dice.one_in(2) => {
                let tree = codec.decode(&bytes, options).ok()?.tree(Site::alone());
                Some(fields::with_extremes(&bytes, &tree, dice))
            }
            Mutation::Extremes => {
                let listing = codec.decode(&bytes, options).ok()?.listing(Site::alone());
                let lines = listing.lines().skip_while(|line| line.starts_with("//!"));
                let change =
                    dice.pick(&[text_edits::with_extremes, text_edits::with_extreme_start]);
                let listing = change(&lines.collect::<Vec<_>>().join("\n"), dice);
                Some(codec.parse(&listing, options).ok()?.encode())
            }
            _ => Some(mutate::mutate(codec, &bytes, options, dice)),
        }
    }

    /// Changes or drops a neighbour, or gives a file that has none those of a seed.
    fn change_mod(&self, mut input: Input, dice: &mut Dice<'_>) -> Option<Input> {
        if input.neighbours.is_empty() {
            return Some(placed_like(input, self.donors.any_mod(dice)?));
        }
        let index = dice.below(input.neighbours.len());
        let Neighbour { format, file } = &mut input.neighbours[index];
        let codec = self.codecs.iter().find(|codec| codec.name() == *format);
        match dice.below(12) {
            0 => _ = input.neighbours.remove(index),
            1 => return None,
            // Names hold ids too.
            2 => {
                let mut path = file.path.clone().into_bytes();
                let digits: Vec<_> =
                    (0..path.len()).filter(|&i| path[i].is_ascii_digit()).collect();
                path[*digits.get(dice.below(digits.len()))?] = dice.range(b'0'..=b'9');
                let copy = Neighbour {
                    format: format.clone(),
                    file: Input { path: String::from_utf8(path).ok()?, ..file.clone() },
                };
                let is_free = input.path != copy.file.path
                    && input.neighbours.iter().all(|other| other.file.path != copy.file.path);
                (is_free && input.neighbours.len() < NEIGHBOURS)
                    .then(|| input.neighbours.push(copy))?;
            }
            _ => {
                use Mutation::{Extremes, Number, Size, Structure, Word};
                let mutation = *dice.pick(&[
                    Number, Number, Extremes, Structure, Structure, Word, Word, Word, Size,
                ]);
                *file = self.apply(codec, mutation, file, dice)?;
            }
        }
        Some(input)
    }

    /// A number that is worth trying as a value.
    fn number(&self, dice: &mut Dice<'_>) -> i64 {
        match dice.below(8) {
            0..=2 if !self.aims.is_empty() => {
                let aim = dice.pick(&self.aims).wrapping_add(*dice.pick(&[0, 0, 1, -1]));
                if dice.one_in(8) { aim.wrapping_neg() } else { aim }
            }
            0 | 3 | 4 => dice.range(0..=20),
            1 | 5 => dice.range(-2..=300),
            2 if dice.one_in(2) => self.stated_limit(dice),
            _ => {
                let edge = 1_i64 << dice.pick(&[7, 8, 8, 15, 15, 16, 16, 24, 31, 32]);
                *dice.pick(&[edge, edge - 1, edge + 1, -edge, -1])
            }
        }
    }

    /// A number that is worth trying as a length or a count.
    fn size(&self, dice: &mut Dice<'_>) -> usize {
        let size = match dice.below(8) {
            0..=3 if !self.aims.is_empty() => {
                dice.pick(&self.aims).wrapping_add(dice.range(-1..=2))
            }
            4 if dice.one_in(2) => self.stated_limit(dice),
            _ => 0,
        };
        if (4..=LARGEST_SIZE).contains(&size) { size as usize } else { mutate::boundary_size(dice) }
    }

    /// A limit that the manual states, or a number beside it.
    fn stated_limit(&self, dice: &mut Dice<'_>) -> i64 {
        dice.pick(&self.limits) + dice.range(-1..=1)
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
            let neighbours = if kind == Kind::Bytes { Vec::new() } else { case.neighbours };
            return Some(Input { kind, neighbours, ..case });
        }
        let bytes = case.bytes();
        let document = codec.decode(&bytes, &case.options).ok()?;
        let is_in_mod = dice.one_in(3);
        let tree = (is_in_mod && !dice.one_in(3)).then(|| document.tree(Site::alone()));
        let part = tree.and_then(|tree| {
            let keys = tree.nodes.into_iter().filter_map(|node| node.key);
            let names: Vec<_> = keys.chain(tree.survey.programs).collect();
            document.select(names.get(dice.below(names.len()))?).ok()
        });
        let document = part.unwrap_or(document);
        let text = if dice.one_in(3) { document.json() } else { document.listing(Site::alone()) };
        let listing = Input::new(kind, text.as_bytes());
        Some(if is_in_mod { beside_its_file(listing, case.clone(), codec) } else { listing })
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

    fn other_scenario(&self, input: &Input, dice: &mut Dice<'_>) -> Option<Scenario> {
        let codec = self.codec.as_ref().filter(|codec| codec.info().runs != Runs::Nothing)?;
        let with_keys_of = |mut other: Scenario| {
            other.override_with(&input.scenario());
            other
        };
        match dice.below(12) {
            0 => Some(fresh(dice).to_case(codec)?.scenario()),
            8 => Some(with_keys_of(fresh(dice).to_case(codec)?.scenario())),
            9 => Some(with_keys_of(self.donors.any_scenario(dice)?)),
            // A program compares its operands with what it is given, so the two should meet.
            10 | 11 => {
                let tree = codec.decode(&input.bytes(), &input.options).ok()?.tree(Site::alone());
                let number = fields::any_number(&tree, dice)?;
                let mut scenario = input.scenario();
                for _ in 0..dice.range(0..=DONORS_AT_ONCE) {
                    scenario.override_with(&self.donors.any_scenario(dice).unwrap_or_default());
                }
                let number = number.wrapping_add(*dice.pick(&[0, 0, 1, -1]));
                scenarios::with_all_numbers(&scenario, number, &input.scenario())
            }
            1..=3 => scenarios::changed(&input.scenario(), self.number(dice), dice),
            4..=6 => {
                let bytes = input.bytes();
                let document = codec.decode(&bytes, &input.options).ok()?;
                let around =
                    |request: &Request<'_>| (world_of(&request.files), path_of(&request.files[0]));
                let around =
                    (!input.neighbours.is_empty()).then(|| input.ask(codec, &[], false, around));
                let site = around.as_ref().map_or(Site::alone(), |(world, path)| world.site(path));
                scenarios::answered(&document, &input.scenario(), site, dice)
            }
            _ => None,
        }
    }
}

/// A listing in the mod of the `file` that it is encoded to, or put into.
fn beside_its_file(listing: Input, mut file: Input, codec: &Codec) -> Input {
    file.path = file.path_in_mod(codec).into_owned();
    let (path, mut neighbours) =
        (file.path.clone() + LISTING_SUFFIX, std::mem::take(&mut file.neighbours));
    neighbours.push(Neighbour { format: codec.name().to_owned(), file });
    Input { path, neighbours, ..listing }
}

/// `file` in the place that `model` has in its mod.
fn placed_like(file: Input, model: &Input) -> Input {
    Input { path: model.path.clone(), neighbours: model.neighbours.clone(), ..file }
}

/// The dice of one mutation. Making all that [`Dice::entropy`] gives would take longer than many runs.
fn choices(seed: u32) -> Vec<u8> {
    let mut state = u64::from(seed) << 1 | 1;
    let mut words = [[0; 4]; 64];
    for word in &mut words {
        state = state.wrapping_mul(0xD134_2543_DE82_EF95).wrapping_add(1);
        *word = ((state >> 32) as u32).to_le_bytes();
    }
    words.as_flattened().to_vec()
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
    const LIMIT: usize = 4096;

    /// The inputs that a chain of mutations makes from an empty one, with no blind changes.
    fn chain(registry: &Registry, name: &str, pinned: Option<Kind>) -> impl Iterator<Item = Input> {
        let mutator = Mutator::new(registry, &Target::find(registry, name).unwrap(), pinned);
        (0..2000_u32).scan(Vec::new(), move |data, step| {
            *data = mutator.mutate(data, LIMIT, step.wrapping_mul(7919), &mut |_, len| len);
            assert!(data.len() <= LIMIT);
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
    fn strings_grow_to_just_past_a_number_in_the_change() {
        let registry = opproof_core::registry();
        let (codec, target) = (
            registry.find("zanzarah-aed").unwrap(),
            Target::find(&registry, "zanzarah-aed").unwrap(),
        );
        let mut mutator = Mutator::new(&registry, &target, None);
        mutator.aim_at(&BTreeSet::from([1200]), &BTreeSet::new());
        let file = codec.parse(r#"ModelFilename_Body "a""#, &Default::default()).unwrap().encode();
        let seed = Input::new(Kind::Case, &file).pack();
        let grows = |index| {
            Input::unpack(&mutator.mutate(&seed, LIMIT, index, &mut |_, len| len)).bytes().len()
                == file.len() + 1200
        };
        assert!((0..3000).any(grows));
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
