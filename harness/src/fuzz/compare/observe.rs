//! Writes down what a user can see of an input, so that two versions can be compared.
//!
//! This file is also compiled against the merge base, under the rules that `wire.rs` gives.

use std::fmt::{self, Display, Write};
use std::path::{Path, PathBuf};

use super::api::game::{Mod, ModFile, Report};
use super::api::trace::{self, Answers, Question, Scenario, Trace};
use super::api::tree::{Node, Tree};
use super::api::{Codec, Document, Error, MemoryFiles, Registry, Runs, Setting, Site, World, text};
use super::observe_newer as newer;
use super::wire::{Answer, Aspect, File, NOWHERE, Request};

/// The step budget of a trace. Endless loops are common here, and reach nothing new after a while.
pub(crate) const STEPS: usize = 400;
/// How many programs or members of one container are looked at.
pub(super) const PARTS: usize = 6;
/// The folder in memory that the files of a request lie in.
const ROOT: &str = "/mod";
pub(super) const NO_PLACE: usize = NOWHERE as usize;
/// A listing in a mod has the path of the file that it is encoded to, and this suffix.
pub(crate) const LISTING_SUFFIX: &str = ".listing";

/// The answer to a request, or nothing if `registry` lacks its format. A request with no file is
/// answered with one byte, which says whether the newer aspects are observed.
pub(crate) fn observe(registry: &Registry, request: &Request<'_>) -> Vec<u8> {
    let Some(file) = request.files.first() else { return vec![newer::IS_PRESENT.into()] };
    let Some(codec) = codec_of(registry, file) else { return Vec::new() };
    let mut observer = Observer { request, file, out: Answer::default() };
    if observer.wants(Aspect::Rows) {
        observer.rows(codec);
    } else if observer.wants(Aspect::Generate) {
        newer::generated(&mut observer, codec);
    } else if codec.is_suite() {
        observer.vectors(codec);
    } else if observer.wants(Aspect::Parse) {
        observer.parse(codec);
        if observer.wants(Aspect::Encode) {
            newer::encoded(&mut observer, codec);
        }
    } else {
        observer.file(registry, codec);
    }
    observer.out.0
}

/// The files as the formats see them.
pub(crate) fn world_of(files: &[File<'_>]) -> World {
    let add = |all: MemoryFiles, file: &File<'_>| all.with(path_of(file), file.bytes);
    let world = World::new(files.iter().fold(MemoryFiles::default(), add), ROOT);
    let tops = files.iter().filter_map(|file| file.path.split('/').next()?.strip_prefix('@'));
    let flags: std::collections::BTreeSet<_> = tops.collect();
    flags.iter().fold(world, |world, flag| world.with(flag, format!("{ROOT}/@{flag}")))
}

pub(crate) fn path_of(file: &File<'_>) -> PathBuf {
    Path::new(ROOT).join(file.path)
}

/// The scenario with its steps cut to [`STEPS`].
pub(crate) fn limited(mut scenario: Scenario) -> Scenario {
    scenario.set("max_steps", scenario.max_steps().min(STEPS) as i64);
    scenario
}

/// The length and a hash of bytes that are too many to show.
pub(crate) fn summary_of(bytes: &[u8]) -> String {
    let mix =
        |hash: u64, word: u64| (hash.rotate_left(23) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let (words, rest) = bytes.as_chunks();
    let hash = words.iter().fold(0, |hash, &word| mix(hash, u64::from_le_bytes(word)));
    let hash = rest.iter().fold(hash, |hash, &byte| mix(hash, byte.into()));
    format!("{} bytes, hash {hash:016x}", bytes.len())
}

fn codec_of<'r>(registry: &'r Registry, file: &File<'_>) -> Option<&'r Codec> {
    registry.codecs().iter().find(|codec| codec.name() == file.format)
}

fn scenario_of(file: &File<'_>) -> Scenario {
    let text = Some(file.scenario).filter(|text| !text.is_empty());
    limited(text.and_then(|text| Scenario::parse(text).ok()).unwrap_or_default())
}

/// Writes the answer to one request, whose first file is `file`.
pub(super) struct Observer<'a> {
    pub(super) request: &'a Request<'a>,
    pub(super) file: &'a File<'a>,
    pub(super) out: Answer,
}

impl Observer<'_> {
    pub(super) fn wants(&self, aspect: Aspect) -> bool {
        self.request.aspects.contains(&aspect)
    }

    fn rows(&mut self, codec: &Codec) {
        // An empty answer would say that the format is not known.
        self.out.add(Aspect::Decode, NO_PLACE, "", codec.name(), "");
        for table in &codec.info().tables {
            for row in table.rows() {
                let layout = format!("{} ({:?})", row.layout, row.behaviour);
                self.out.add(Aspect::Rows, row.code as usize, &row.name, layout, table.name());
            }
        }
    }

    fn vectors(&mut self, codec: &Codec) {
        let Some(verdicts) = self.verdict(Aspect::Decode, codec.replay(self.file.bytes, None))
        else {
            return;
        };
        for verdict in &verdicts.ran {
            let fact = format_args!("way {:?}, fails: {}", verdict.way, verdict.mismatch.is_some());
            let message = verdict.mismatch.as_deref().unwrap_or_default();
            self.out.add(Aspect::Trace, verdict.offset, verdict.op.name(), fact, message);
        }
        self.out.add(Aspect::Trace, NO_PLACE, "", format_args!("skipped {}", verdicts.skipped), "");
    }

    fn parse(&mut self, codec: &Codec) {
        let text = text::decode(self.file.bytes);
        let parsed = text.and_then(|text| codec.parse(&text, &self.file.options));
        let Some(parsed) = self.verdict(Aspect::Parse, parsed) else { return };
        let bytes = parsed.encode();
        self.out.add(Aspect::Parse, NO_PLACE, "", summary_of(&bytes), "");
        if let Some(file) = self.request.by_row.then(|| codec.decode(&bytes, parsed.options())) {
            file.iter().for_each(|file| self.lines(&file.tree(Site::alone())));
        }
    }

    pub(super) fn verdict<T>(&mut self, aspect: Aspect, result: Result<T, Error>) -> Option<T> {
        match &result {
            Ok(_) => self.out.add(aspect, NO_PLACE, "", "accepted", ""),
            Err(error) => self.refusal(aspect, error),
        }
        result.ok()
    }

    pub(super) fn refusal(&mut self, aspect: Aspect, error: &Error) {
        let (kind, offset) = (error.kind(), error.offset());
        let fact = format_args!("refused as {kind} at offset {offset}");
        self.out.add(aspect, offset, "", fact, error.message());
    }

    fn file(&mut self, registry: &Registry, codec: &Codec) {
        let decoded = codec.decode(self.file.bytes, &self.file.options);
        let document = self.verdict(Aspect::Decode, decoded);
        let (has_neighbours, path) = (self.request.files.len() > 1, path_of(self.file));
        let asks_games = self.wants(Aspect::Lint) || self.wants(Aspect::Xref);
        let world = (has_neighbours || asks_games).then(|| world_of(&self.request.files));
        if let Some(document) = &document {
            let around = world.as_ref().filter(|_| has_neighbours);
            self.document(document, around.map_or(Site::alone(), |world| world.site(&path)));
        }
        if let Some(world) = world.filter(|_| asks_games) {
            self.games(registry, &world);
        }
        newer::of_bytes(self, codec);
    }

    fn document(&mut self, document: &Document<'_>, site: Site<'_>) {
        let by_row = self.request.by_row;
        if self.wants(Aspect::Decode) {
            let is_kept = document.encode() == self.file.bytes;
            self.out.add(Aspect::Decode, NO_PLACE, "", format_args!("round trip: {is_kept}"), "");
        }
        let needs_tree =
            by_row || [Aspect::Tree, Aspect::Parts, Aspect::Diff].iter().any(|&a| self.wants(a));
        let tree = needs_tree.then(|| document.tree(site));
        match &tree {
            _ if !self.wants(Aspect::Listing) => {}
            Some(tree) if by_row => self.lines(tree),
            Some(tree) => self.out.add(Aspect::Listing, NO_PLACE, "", &tree.listing, ""),
            None => self.out.add(Aspect::Listing, NO_PLACE, "", document.listing(site), ""),
        }
        if self.wants(Aspect::Json) {
            self.text(Aspect::Json, &document.json());
        }
        if let Some(tree) = &tree {
            self.tree(document, tree);
        }
        newer::of_document(self, document, tree.as_ref());
        if self.request.aspects.iter().any(|a| (Aspect::Opaque..=Aspect::Flow).contains(a)) {
            let survey = tree.map_or_else(|| document.survey(), |tree| tree.survey);
            if self.wants(Aspect::Opaque) {
                let fact = format_args!("{} opaque bytes", survey.opaque_bytes);
                self.out.add(Aspect::Opaque, NO_PLACE, "", fact, "");
            }
            for warning in
                survey.warnings.iter().filter(|_| self.request.aspects.contains(&Aspect::Warnings))
            {
                let fact = format_args!("offset {}", warning.offset);
                self.out.add(Aspect::Warnings, warning.offset, "", fact, &warning.message);
            }
            self.programs(document, &survey.programs, site);
        }
    }

    pub(super) fn text(&mut self, aspect: Aspect, text: &str) {
        match self.request.by_row {
            true => text.lines().for_each(|line| self.out.add(aspect, NO_PLACE, "", line, "")),
            false => self.out.add(aspect, NO_PLACE, "", text, ""),
        }
    }

    /// A record for each line of a listing, whose comment is the message.
    fn lines(&mut self, tree: &Tree) {
        let lines: Vec<_> = tree.listing.lines().collect();
        let mut nodes: Vec<Option<&Node>> = vec![None; lines.len()];
        tree.walk(&mut |_, node| {
            if let Some(first) = nodes.get_mut(node.lines.start).filter(|_| !node.lines.is_empty())
            {
                *first = Some(node);
            }
        });
        for (line, node) in lines.into_iter().zip(nodes) {
            let indent = line.len() - line.trim_start().len();
            let code = indent + node.map_or(0, |node| node.text.len());
            let comment = line.get(code..).and_then(|rest| rest.find("// "));
            let (fact, message) = line.split_at(comment.map_or(line.len(), |start| code + start));
            let (at, row) = node.map_or((NO_PLACE, ""), |node| (node.span.start, row_of(node)));
            self.out.add(
                Aspect::Listing,
                at,
                row,
                fact.trim_end(),
                message.trim_start_matches("// "),
            );
        }
    }

    fn tree(&mut self, document: &Document<'_>, tree: &Tree) {
        if self.wants(Aspect::Tree) {
            tree.walk(&mut |_, node| {
                self.out.add(Aspect::Tree, node.span.start, row_of(node), Shape(node), &node.about);
            });
        }
        if self.wants(Aspect::Parts) {
            let keys = tree.nodes.iter().filter_map(|node| node.key.as_ref());
            for name in tree.survey.programs.iter().take(1).chain(keys.take(1)) {
                match document.select(name) {
                    Ok(part) => self.text(Aspect::Parts, &part.json()),
                    Err(error) => self.refusal(Aspect::Parts, &error),
                }
            }
        }
    }

    /// The traces and the control flow of the file, or of its first programs.
    fn programs(&mut self, document: &Document<'_>, programs: &[String], site: Site<'_>) {
        let mut scenario = scenario_of(self.file);
        match document.codec().info().runs {
            Runs::Programs if scenario.part().is_none() => {
                for name in programs.iter().take(PARTS) {
                    self.program(document, scenario.set("select", name.as_str()), site);
                }
            }
            // A file that does not run, such as a dialog, may still have a graph.
            Runs::Nothing => self.flow(document, &scenario, site),
            _ => self.program(document, &scenario, site),
        }
    }

    fn program(&mut self, document: &Document<'_>, scenario: &Scenario, site: Site<'_>) {
        if self.wants(Aspect::Trace) {
            self.trace(Aspect::Trace, document.trace(scenario, site));
        }
        for mut policy in [Policy::Last, Policy::Second] {
            if self.wants(Aspect::Paths) {
                let steps = scenario.max_steps().min(STEPS / 4);
                let run = document.start(scenario, site);
                self.trace(Aspect::Paths, run.map(|run| run.finish(&mut policy, steps)));
            }
        }
        self.flow(document, scenario, site);
    }

    fn flow(&mut self, document: &Document<'_>, scenario: &Scenario, site: Site<'_>) {
        match self.wants(Aspect::Flow).then(|| document.flow(scenario, site)) {
            Some(Ok(flow)) => {
                for node in &flow.nodes {
                    let row = node.text.split([' ', '.']).next().unwrap_or_default();
                    let fact = format_args!("{} {} -> {:?}", node.place(), node.text, node.next);
                    let note = node.note.as_deref().unwrap_or_default();
                    self.out.add(Aspect::Flow, node.at as usize, row, fact, note);
                }
                let (entries, is_cut) = (&flow.entries, flow.cut_short.is_some());
                let fact = format_args!("entries {entries:?}, cut short: {is_cut}");
                self.out.add(Aspect::Flow, NO_PLACE, "", fact, "");
            }
            Some(Err(error)) => {
                self.out.add(Aspect::Flow, NO_PLACE, "", error.kind(), error.message())
            }
            None => {}
        }
    }

    fn trace(&mut self, aspect: Aspect, trace: Result<Trace, Error>) {
        let trace = match trace {
            Ok(trace) => trace,
            Err(error) => return self.out.add(aspect, NO_PLACE, "", error.kind(), error.message()),
        };
        for step in &trace.steps {
            let (at, row) = (step.at as usize, step.op.name());
            match self.request.by_row {
                true => self.out.add(aspect, at, row, step, ""),
                false => self.out.add(aspect, at, row, Unpadded(step), ""),
            }
        }
        self.out.add(aspect, NO_PLACE, "", format_args!("end: {}", trace.end), &trace.reason);
        trace.notes.iter().for_each(|note| self.out.add(aspect, NO_PLACE, "", "note", note));
    }

    /// Lint and cross-references, by each game that one of the files belongs to.
    fn games(&mut self, registry: &Registry, world: &World) {
        let mod_file = |file: &File<'_>| {
            let mut setting = Setting::default();
            (setting.options, setting.scenario) = (file.options.clone(), scenario_of(file));
            Some(ModFile::new(path_of(file), codec_of(registry, file)?.name(), setting))
        };
        let mut all: Vec<_> = self.request.files.iter().filter_map(mod_file).collect();
        all.sort_by(|a, b| a.path.cmp(&b.path));
        let roots = [PathBuf::from(ROOT)];
        for game in registry.games() {
            let own = all.iter().filter(|file| super::has_format(game, file.format));
            let own: Vec<_> = own.cloned().collect();
            let (files, mut report) = (Mod::new(&own, &roots, world), Report::default());
            if !own.is_empty() && self.wants(Aspect::Lint) {
                game.lint(&files, &mut report);
                self.findings(report, world);
            }
            if !own.is_empty() && self.wants(Aspect::Xref) {
                let mut references = game.references(&files);
                references.sort();
                references.dedup();
                for used in &references {
                    let (path, offset) = (world.show(&used.place.path), used.place.offset);
                    let fact = format_args!(
                        "{} {} {} at {path}+{offset}",
                        used.role, used.kind, used.subject
                    );
                    self.out.add(Aspect::Xref, offset, used.kind, fact, &used.place.location);
                }
            }
        }
    }

    fn findings(&mut self, mut report: Report, world: &World) {
        report.findings.sort_by(|a, b| {
            (a.rule.name, &a.place, &a.message).cmp(&(b.rule.name, &b.place, &b.message))
        });
        for finding in &report.findings {
            let (rule, place) = (finding.rule.name, &finding.place);
            let (path, offset) = (world.show(&place.path), place.offset);
            let fact = format_args!("{:?} {rule} at {path}+{offset}", finding.severity);
            let message = format_args!("{}: {}", place.location, finding.message);
            self.out.add(Aspect::Lint, offset, rule, fact, message);
        }
        report
            .notes
            .iter()
            .for_each(|note| self.out.add(Aspect::Lint, NO_PLACE, "note", "note", note));
    }
}

fn row_of(node: &Node) -> &str {
    node.op.map_or(&node.about, |op| op.name())
}

/// Answers every question in the same way, so that it does not matter how often one is asked.
enum Policy {
    Last,
    Second,
}

impl Answers for Policy {
    fn ask(&mut self, question: &Question<'_>) -> Option<trace::Answer> {
        let index = |len: usize| match self {
            Self::Last => len.saturating_sub(1),
            Self::Second => usize::from(len > 2),
        };
        match *question {
            Question::Next { options: all, .. } | Question::Fact { candidates: all, .. } => {
                all.get(index(all.len())).cloned()
            }
            Question::Draw { distinct, .. } => {
                distinct.get(index(distinct.len())).map(|&drawn| trace::Answer::Int(drawn.into()))
            }
            Question::Holds { .. } => Some(trace::Answer::Bool(index(2) == 1)),
            _ => None,
        }
    }
}

/// A step without its place and row, and without the cost of lining it up in columns.
struct Unpadded<'s>(&'s trace::Step);

impl Display for Unpadded<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let step = self.0;
        [&step.within, &*step.operands, step.way.unwrap_or_default()]
            .iter()
            .try_for_each(|text| f.write_str(text))?;
        f.write_char(if step.modelled || step.failed { '.' } else { '?' })?;
        step.events.iter().try_for_each(|event| event.fmt(f))
    }
}

/// What the tree knows of a node beside its text.
struct Shape<'n>(&'n Node);

impl Display for Shape<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Node { name, key, span, mark, fields, .. } = self.0;
        write!(f, "{name} {} {span:?} {mark:?}", key.as_deref().unwrap_or("-"))?;
        fields.iter().try_for_each(|field| {
            let meaning = field.meaning.as_deref().unwrap_or_default();
            write!(f, ", {} {:?} {:?} {meaning}", field.name, field.span, field.mark)
        })
    }
}
