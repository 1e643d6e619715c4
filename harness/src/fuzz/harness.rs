//! The side of a fuzz target that lives inside libFuzzer's process.

use std::cell::{OnceCell, RefCell};
use std::collections::HashSet;
use std::env;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::Path;
use std::time::Instant;

use anyhow::{Result, anyhow};
use clap::ValueEnum;
use opproof_base::laws::Outcome;
use opproof_base::{Op, Registry};

use super::check::Checker;
use super::compare::{Brief, Recorder};
use super::focus::Focus;
use super::input::{Input, Kind};
use super::mutator::Mutator;
use super::parents::{Parents, is_turn_of_bytes};
use super::sweep::Sweep;
use super::{Host, Target};

/// Names the target in place of the program's own, so that one program serves for all.
pub(super) const TARGET_VARIABLE: &str = "OPPROOF_FUZZ_TARGET";
/// Names the only [`Kind`] of input to make.
pub(super) const KIND_VARIABLE: &str = "OPPROOF_FUZZ_KIND";
/// Names a file to which each input is written before it runs.
pub(super) const COPY_VARIABLE: &str = "OPPROOF_FUZZ_COPY";
/// Names the file of a [`Brief`], if a change is being fuzzed.
pub(super) const BRIEF_VARIABLE: &str = "OPPROOF_FUZZ_BRIEF";

// The starts of the lines by which the log tells the campaign of something seen for the first time.
pub(super) const DECODED: &str = "opproof: decoded ";
pub(super) const TRACED: &str = "opproof: traced ";
pub(super) const REACHED: &str = "opproof: reached ";
pub(super) const REWORDED: &str = "opproof: reworded ";
pub(super) const COMPARES: &str = "opproof: compares";

/// The body and the mutator of one fuzz target.
pub struct Harness<'r> {
    checker: Checker<'r>,
    mutator: Mutator,
    /// The rows that were logged, and whether as traced, if a campaign reads the log.
    logged: Option<HashSet<(bool, *const opproof_base::Row)>>,
    copy: Option<File>,
    recorder: Option<Recorder<'r>>,
    /// The program, and the blocks of the changed lines in it.
    watched: Option<(&'r dyn Host, Vec<u32>)>,
    focus: Focus,
    /// The blocks that lie near the changed lines, and the inputs that reach them.
    nearby: (Vec<u32>, Focus),
    parents: RefCell<Parents>,
    sweep: RefCell<Sweep>,
    /// The watched blocks that ran while an input was made, as those of a generator do.
    reached_by_mutator: RefCell<HashSet<u32>>,
    first_mutation: OnceCell<Instant>,
    /// Whether the kind `bytes` gets turns of its own. A comparison needs the time for the others.
    favours_bytes: bool,
}

impl<'r> Harness<'r> {
    /// The harness of a target, which makes inputs of one kind or of all.
    pub fn new(registry: &'r Registry, target: Target, kind: Option<Kind>) -> Self {
        Self {
            mutator: Mutator::new(registry, &target, kind),
            checker: Checker::new(registry, target),
            logged: None,
            copy: None,
            recorder: None,
            watched: None,
            focus: Focus::default(),
            nearby: Default::default(),
            parents: RefCell::default(),
            sweep: RefCell::default(),
            reached_by_mutator: RefCell::default(),
            first_mutation: OnceCell::new(),
            favours_bytes: false,
        }
    }

    /// The harness of the target called `name`, or of the one that a campaign asks for.
    pub fn from_environment(registry: &'r Registry, name: &str) -> Result<Self> {
        let asked = env::var(TARGET_VARIABLE).ok();
        let target = Target::find(registry, asked.as_deref().unwrap_or(name))?;
        let kind = env::var(KIND_VARIABLE).ok().map(|kind| Kind::from_str(&kind, true));
        let kind = kind.transpose().map_err(|cause| anyhow!("{KIND_VARIABLE}: {cause}"))?;
        let (logged, copy) = (asked.map(|_| HashSet::new()), env::var_os(COPY_VARIABLE));
        Ok(Self {
            logged,
            favours_bytes: kind.is_none() && target.codec().is_some(),
            copy: copy.map(File::create).transpose()?,
            ..Self::new(registry, target, kind)
        })
    }

    /// Makes it compare with the base and watch the changed lines, if a campaign asks for that.
    pub fn hosted_by(mut self, host: &'r dyn Host) -> Result<Self> {
        let Some(path) = env::var_os(BRIEF_VARIABLE) else { return Ok(self) };
        let (brief, registry) = (Brief::read(Path::new(&path))?, self.checker.registry);
        if let Some(codec) = self.checker.target.codec() {
            self.recorder = Recorder::new(registry, codec, &brief, host)?;
        }
        self.recorder.iter().for_each(|_| eprintln!("{COMPARES}"));
        self.checker.observes = self.recorder.is_none();
        self.favours_bytes &= self.recorder.is_none();
        self.mutator.aim_at(&brief.wording.numbers, &brief.wording.literals);
        let watches = !brief.watched.is_empty() || !brief.nearby.is_empty();
        (self.watched, self.nearby.0) = (watches.then_some((host, brief.watched)), brief.nearby);
        // Tables are built once, before the first input.
        self.log_blocks_outside_runs();
        Ok(self)
    }

    /// Whether libFuzzer should learn the operands of the comparisons in the run of this input.
    ///
    /// Reporting them takes a third of the time of a long run, and libFuzzer keeps only the last
    /// few. So it gets those of the decoder alone, and of one in eight other runs.
    pub fn wants_comparisons(&self, data: &[u8]) -> bool {
        Input::kind_of(data) == Kind::Bytes || crc32fast::hash(data).is_multiple_of(8)
    }

    /// Runs one input.
    ///
    /// # Panics
    ///
    /// If the input breaks a law, as that is how libFuzzer learns of it.
    pub fn run(&mut self, data: &[u8]) {
        self.copy.iter().for_each(|file| _ = overwrite(file, data));
        let (input, started) = (Input::unpack(data), Instant::now());
        let outcome = self.checker.check(&input).unwrap_or_else(|violation| panic!("{violation}"));
        let known_before = self.rows_and_blocks_reached();
        outcome.iter().for_each(|outcome| self.log_rows(outcome));
        self.recorder.iter_mut().for_each(|recorder| recorder.compare(&input));
        self.parents.get_mut().note_run(data, started.elapsed());
        let may_concern_change = self.note_reach(data);
        if may_concern_change {
            self.recorder.iter_mut().for_each(|recorder| recorder.compare_cost(&input));
        }
        // libFuzzer runs all its seeds before it mutates any.
        let is_seed = self.first_mutation.get().is_none();
        if is_seed {
            self.mutator.donors.add(&input);
        }
        let is_new = is_seed || self.rows_and_blocks_reached() > known_before;
        if is_new && may_concern_change && self.sweeps(input.kind) {
            self.sweep.get_mut().add(data);
        }
    }

    fn rows_and_blocks_reached(&self) -> usize {
        self.logged.as_ref().map_or(0, HashSet::len) + self.focus.blocks_reached()
    }

    /// Whether inputs of this kind are swept. Those of `tools` are slow, and have to reach a change.
    fn sweeps(&self, kind: Kind) -> bool {
        match (kind, self.mutator.pinned) {
            (Kind::Case, None | Some(Kind::Case)) | (Kind::Generated, None) => true,
            (Kind::Tools, None | Some(Kind::Tools)) => self.watched.is_some(),
            _ => false,
        }
    }

    /// A changed copy of `data`, of at most `room` bytes. The same calls give the same changes,
    /// as long as no input has been slow and the harness is not from the environment.
    ///
    /// `raw` changes bytes blindly. It takes a buffer and the size in use, and gives the new size.
    pub fn mutate(
        &self,
        data: &[u8],
        room: usize,
        seed: u32,
        raw: &mut dyn FnMut(&mut [u8], usize) -> usize,
    ) -> Vec<u8> {
        let elapsed = self.first_mutation.get_or_init(Instant::now).elapsed();
        let wants_bytes = self.favours_bytes && is_turn_of_bytes(elapsed);
        let swept = if wants_bytes { None } else { self.swept(seed) };
        if let Some(swept) = swept.filter(|swept| swept.len() <= room) {
            self.parents.borrow_mut().child.clone_from(&swept);
            return swept;
        }
        let focus = if self.focus.is_empty() { &self.nearby.1 } else { &self.focus };
        let mut parents = self.parents.borrow_mut();
        let parent = focus.pick(seed).unwrap_or_else(|| match wants_bytes {
            true => parents.choose_bytes(data, seed),
            false => parents.choose(data, seed),
        });
        let parent = if parent.len() <= room { parent } else { data };
        let changed = self.mutator.mutate(parent, room, seed, raw);
        parents.child.clone_from(&changed);
        if seed.is_multiple_of(16) {
            self.log_blocks_outside_runs();
        }
        changed
    }

    /// For a quarter of all seeds, the next input of the sweep.
    fn swept(&self, seed: u32) -> Option<Vec<u8>> {
        let codec = self.checker.target.codec().filter(|_| seed % 4 == 1)?;
        Some(self.sweep.borrow_mut().next(codec, seed)?.pack())
    }

    /// Notes the watched blocks that an input has reached. Says whether it may concern the change.
    fn note_reach(&mut self, data: &[u8]) -> bool {
        let Some((host, blocks)) = &self.watched else { return true };
        let (reached, log) = (host.reached(blocks), |block| eprintln!("{REACHED}{block}"));
        self.focus.add(data, &reached, log);
        if self.focus.is_empty() {
            let (nearby, focus) = &mut self.nearby;
            focus.add(data, &host.reached(nearby), log);
        }
        blocks.is_empty() || !reached.is_empty()
    }

    fn log_blocks_outside_runs(&self) {
        let mut logged = self.reached_by_mutator.borrow_mut();
        let reached = self.watched.iter().flat_map(|(host, blocks)| host.reached(blocks));
        reached
            .filter(|&block| logged.insert(block))
            .for_each(|block| eprintln!("{REACHED}{block}"));
    }

    fn log_rows(&mut self, outcome: &Outcome) {
        let Some(logged) = &mut self.logged else { return };
        // Most steps repeat a row of a few steps ago, which is quicker to see here than in the set.
        let mut recent = [None; 32];
        let mut log = |ran: bool, op: Op| {
            if recent[op.index() % 32].replace((ran, op)) == Some((ran, op)) {
                return;
            }
            for op in std::iter::once(op).chain(op.table().carrier()) {
                if logged.insert((ran, op.row())) {
                    eprintln!("{}{op:?}", if ran { TRACED } else { DECODED });
                }
            }
        };
        outcome.survey.ops.iter().for_each(|&(op, _)| log(false, op));
        let steps = outcome.traces.iter().flatten().flat_map(|traced| &traced.trace.steps);
        steps.for_each(|step| log(true, step.op));
        outcome.verdicts.iter().flat_map(|all| &all.ran).for_each(|verdict| log(true, verdict.op));
    }
}

/// Emptying the file first would make some file systems flush it each time.
fn overwrite(mut file: &File, data: &[u8]) -> io::Result<()> {
    file.rewind()?;
    file.write_all(data)?;
    file.set_len(data.len() as u64)
}

impl std::fmt::Debug for Harness<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Harness").field(&self.checker.target.name()).finish()
    }
}
