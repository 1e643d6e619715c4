//! A decoded file of any format.

use crate::flow::Flow;
use crate::listing::{Head, Lister, ListerOutput, Mode, Source, Survey};
use crate::probe::Probe;
use crate::trace::{Run, Scenario, Start, Trace};
use crate::tree::Tree;
use crate::{Codec, Format, Options, Result, Site, options};

/// A decoded file, or a part of one.
pub struct Document<'a> {
    codec: Codec,
    value: Box<dyn AnyValue<'a> + 'a>,
    /// `None` for the defaults, since copying options takes as long as decoding a small file.
    options: Option<Box<Options>>,
    part: Option<String>,
    /// What is added to the offsets of a part's ops, so that they count in the whole file.
    part_shift: usize,
    size_hint: usize,
}

impl<'a> Document<'a> {
    #[inline(always)]
    pub(crate) fn new(
        codec: Codec,
        value: Box<dyn AnyValue<'a> + 'a>,
        options: &Options,
        part: Option<String>,
        size_hint: usize,
    ) -> Self {
        let options = options.sets_any().then(|| Box::new(options.clone()));
        Self { codec, value, options, part, part_shift: 0, size_hint }
    }

    /// The format that it was decoded or parsed as.
    pub fn codec(&self) -> &Codec {
        &self.codec
    }

    /// The options that it was read with.
    pub fn options(&self) -> &Options {
        self.options.as_deref().unwrap_or(&options::NONE)
    }

    /// The name of the part that it is, if it is no whole file.
    pub fn part(&self) -> Option<&str> {
        self.part.as_deref()
    }

    /// Its bytes, built from its fields.
    #[inline]
    pub fn encode(&self) -> Vec<u8> {
        let mut out = Vec::with_capacity(self.size_hint);
        self.value.encode(&mut out);
        out
    }

    /// Its listing. The files around `site` only add comments.
    pub fn listing(&self, site: Site<'_>) -> String {
        self.show(Mode::Text, site).text
    }

    /// Its JSON form, with its ops.
    pub fn json(&self) -> String {
        self.show(Mode::Json { with_ops: true }, Site::alone()).text
    }

    /// Writes it in the syntax of another tool, which must be one of its format's `exports`.
    pub fn export(&self, syntax: &str) -> Result<String> {
        let info = self.codec.info();
        if !info.exports.is_empty() && !info.exports.contains(&syntax) {
            let (syntax, known) = (crate::text::excerpt(syntax), info.exports.join(" or "));
            let message = format!("{} is written as {known}, not as `{syntax}`", info.name);
            return Err(crate::Error::new(crate::ErrorKind::Unsupported, 0, message));
        }
        self.value.export(syntax, self.options())
    }

    /// Its listing as keyed nodes with byte spans.
    pub fn tree(&self, site: Site<'_>) -> Tree {
        let ListerOutput { text, nodes, survey } = self.show(Mode::Tree, site);
        Tree { listing: text, nodes, survey }
    }

    /// As [`Document::tree`], but of the top-level blocks only those in `unfolded` have children.
    /// It holds their places in [`Tree::nodes`], sorted. The listing is complete all the same.
    ///
    /// A whole tree takes about a hundred times the memory of a dense file.
    pub fn folded_tree(&self, site: Site<'_>, unfolded: &[usize]) -> Tree {
        let ListerOutput { text, nodes, survey } =
            self.show_with(Mode::Tree, site, |lister| lister.fold_blocks_but(unfolded));
        Tree { listing: text, nodes, survey }
    }

    /// Its ops, opaque bytes, warnings and programs.
    pub fn survey(&self) -> Survey {
        self.show(Mode::Silent, Site::alone()).survey
    }

    /// One of its parts.
    pub fn select(&self, part: &str) -> Result<Document<'a>> {
        self.select_at(part, Site::alone())
    }

    /// As [`Document::select`], and the files around `site` can give the part a name.
    pub fn select_at(&self, part: &str, site: Site<'_>) -> Result<Document<'a>> {
        let part = &self.value.resolve_part(part, self.options(), site)?;
        let value = self.value.select(part, self.options())?;
        let part_shift = self.value.part_shift(part, self.options())?;
        let (codec, options) = (self.codec.clone(), self.options());
        Ok(Self { part_shift, ..Self::new(codec, value, options, Some(part.to_owned()), 0) })
    }

    /// Starts its emulator, on the part that the scenario selects.
    pub fn start<'v>(&'v self, scenario: &'v Scenario, site: Site<'v>) -> Result<Run<'v>> {
        self.value.start(&Start { options: self.options(), scenario, site })
    }

    /// Runs it to the end, with the answers of `scenario`.
    pub fn trace(&self, scenario: &Scenario, site: Site<'_>) -> Result<Trace> {
        let run = self.start(scenario, site)?;
        Ok(run.finish(&mut scenario.answers(), scenario.max_steps()))
    }

    /// The control flow of the part that the scenario selects.
    pub fn flow(&self, scenario: &Scenario, site: Site<'_>) -> Result<Flow> {
        self.value.flow(&Start { options: self.options(), scenario, site })
    }

    /// Runs the command handlers that it holds, and compares them with our model.
    pub fn probe(&self) -> Result<Probe> {
        self.value.probe()
    }

    /// Hands it over as small containers that hold all its content. Returns false if it cannot.
    pub fn pieces(&self, each: &mut dyn FnMut(Document<'_>)) -> bool {
        self.value.pieces(&mut |value| {
            each(Document::new(self.codec.clone(), value, self.options(), None, 0));
        })
    }

    pub(crate) fn show(&self, mode: Mode, site: Site<'_>) -> ListerOutput {
        self.show_with(mode, site, |_| {})
    }

    /// Its listing, which points into `file`, its own bytes, for long runs of plain bytes.
    pub(crate) fn show_abridged(&self, file: &[u8]) -> ListerOutput {
        self.show_with(Mode::Text, Site::alone(), |lister| lister.abridge(file))
    }

    /// Reads what [`Document::show_abridged`] wrote, and tells whether that has an equal value.
    pub(crate) fn parse_abridged(&self, text: &str, file: &[u8]) -> Result<(Self, bool)> {
        let source = Source::read(text)?.pointing_into(file);
        let options = &source.head().options;
        let (value, is_equal) = self.value.parse_alike(&source, options)?;
        Ok((Self::new(self.codec.clone(), value, options, None, file.len()), is_equal))
    }

    /// Puts the listing of one of its parts in that part's place.
    pub(crate) fn insert(&mut self, listing: &str) -> Result<()> {
        let source = Source::read(listing)?;
        let options = self.codec.options_of(source.head(), self.options())?;
        self.value.insert(&source, source.head().part.as_deref().unwrap_or_default(), &options)
    }

    fn show_with(
        &self,
        mode: Mode,
        site: Site<'_>,
        set_up: impl FnOnce(&mut Lister<'_>),
    ) -> ListerOutput {
        let head = Head::new(self.codec.info(), self.options(), self.part.clone());
        let mut lister = Lister::new(mode, &head, self.options(), site);
        set_up(&mut lister);
        self.value.show(&mut lister);
        lister.finish(self.part_shift)
    }
}

impl std::fmt::Debug for Document<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.listing(Site::alone()))
    }
}

type EachPiece<'e> = dyn for<'p> FnMut(Box<dyn AnyValue<'p> + 'p>) + 'e;

pub(crate) trait AnyValue<'a> {
    fn encode(&self, out: &mut Vec<u8>);
    fn show(&self, out: &mut Lister<'_>);
    /// Parses a value of the same type, and tells whether it is equal.
    fn parse_alike(
        &self,
        source: &Source<'_>,
        options: &Options,
    ) -> Result<(Box<dyn AnyValue<'a> + 'a>, bool)>;
    fn export(&self, syntax: &str, options: &Options) -> Result<String>;
    fn select(&self, part: &str, options: &Options) -> Result<Box<dyn AnyValue<'a> + 'a>>;
    fn insert(&mut self, source: &Source<'_>, part: &str, options: &Options) -> Result<()>;
    fn resolve_part(&self, part: &str, options: &Options, site: Site<'_>) -> Result<String>;
    fn part_shift(&self, part: &str, options: &Options) -> Result<usize>;
    fn pieces(&self, each: &mut EachPiece<'_>) -> bool;
    fn probe(&self) -> Result<Probe>;
    fn start<'v>(&'v self, start: &Start<'v>) -> Result<Run<'v>>;
    fn flow(&self, start: &Start<'_>) -> Result<Flow>;
}

pub(crate) struct Typed<'a, F: Format>(pub(crate) F::Value<'a>);

impl<'a, F: Format> AnyValue<'a> for Typed<'a, F> {
    fn encode(&self, out: &mut Vec<u8>) {
        F::encode(&self.0, out);
    }

    fn show(&self, out: &mut Lister<'_>) {
        F::show(&self.0, out);
    }

    fn parse_alike(
        &self,
        source: &Source<'_>,
        options: &Options,
    ) -> Result<(Box<dyn AnyValue<'a> + 'a>, bool)> {
        let (value, _) =
            source.parse(options, Site::alone(), |parser| F::parse(parser, options))?;
        let is_equal = value == self.0;
        Ok((Box::new(Typed::<F>(value)), is_equal))
    }

    fn export(&self, syntax: &str, options: &Options) -> Result<String> {
        F::export(&self.0, syntax, options)
    }

    fn select(&self, part: &str, options: &Options) -> Result<Box<dyn AnyValue<'a> + 'a>> {
        Ok(Box::new(Typed::<F>(F::select(&self.0, part, options)?)))
    }

    fn insert(&mut self, source: &Source<'_>, part: &str, options: &Options) -> Result<()> {
        let (edited, _) =
            source.parse(options, Site::alone(), |parser| F::parse(parser, options))?;
        F::insert(&mut self.0, edited, part, options)
    }

    fn resolve_part(&self, part: &str, options: &Options, site: Site<'_>) -> Result<String> {
        F::resolve_part(&self.0, part, options, site)
    }

    fn part_shift(&self, part: &str, options: &Options) -> Result<usize> {
        F::part_shift(&self.0, part, options)
    }

    fn pieces(&self, each: &mut EachPiece<'_>) -> bool {
        F::pieces(&self.0, &mut |piece| each(Box::new(Typed::<F>(piece))))
    }

    fn probe(&self) -> Result<Probe> {
        F::probe(&self.0)
    }

    fn start<'v>(&'v self, start: &Start<'v>) -> Result<Run<'v>> {
        F::start(&self.0, start)
    }

    fn flow(&self, start: &Start<'_>) -> Result<Flow> {
        F::flow(&self.0, start)
    }
}
