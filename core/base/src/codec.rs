//! A format with its types erased. This is the one place where that happens.

use std::marker::PhantomData;
use std::sync::Arc;

use crate::document::{AnyValue, Typed};
use crate::laws::{self, Violation};
use crate::listing::{Head, Parser, Source};
use crate::patch::Patcher;
use crate::{
    Assembled, Builtin, Dice, Document, Error, ErrorKind, Format, Info, Options, Result, Setting,
    Site, Stepper, Suite, Verdicts, mutate,
};

/// A registered format.
#[derive(Clone)]
pub struct Codec(Arc<Registered>);

struct Registered {
    info: Info,
    type_name: &'static str,
    kind: Kind,
}

enum Kind {
    Format(Box<dyn AnyFormat>),
    Suite {
        replay: fn(&[u8], Option<Stepper<'_>>, &mut Verdicts) -> Result<()>,
        step: fn(&serde_json::Value) -> Result<serde_json::Value>,
        generate: fn(&mut Dice<'_>) -> Vec<u8>,
    },
}

/// A generated file.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Generated {
    /// The whole file, as the encoder wrote it.
    pub bytes: Vec<u8>,
    /// How to decode and run it.
    pub setting: Setting,
    /// How its value broke the `value` law, if it did.
    pub violation: Option<Violation>,
}

impl Codec {
    /// Erases a format.
    pub fn of<F: Format>() -> Self {
        let kind = Kind::Format(Box::new(Erased::<F>(PhantomData)));
        Self(Arc::new(Registered { info: F::info(), type_name: std::any::type_name::<F>(), kind }))
    }

    /// Erases a format of expectations.
    pub fn of_suite<S: Suite>() -> Self {
        let kind = Kind::Suite { replay: S::replay, step: S::step, generate: S::generate };
        Self(Arc::new(Registered { info: S::info(), type_name: std::any::type_name::<S>(), kind }))
    }

    /// What the format says of itself.
    pub fn info(&self) -> &Info {
        &self.0.info
    }

    /// The format's name.
    pub fn name(&self) -> &'static str {
        self.0.info.name
    }

    /// The Rust path of the type that implements it, which tells where its code lies.
    pub fn type_name(&self) -> &'static str {
        self.0.type_name
    }

    /// Whether its files hold expectations, which are replayed and have no listing.
    pub fn is_suite(&self) -> bool {
        matches!(self.0.kind, Kind::Suite { .. })
    }

    /// Reads bytes.
    #[inline(always)]
    pub fn decode<'a>(&self, bytes: &'a [u8], options: &Options) -> Result<Document<'a>> {
        let (codec, value) = (self.clone(), self.format()?.decode(bytes, options)?);
        Ok(Document::new(codec, value, options, None, bytes.len()))
    }

    /// Reads a listing or the JSON of one. Its head overrides `options`, and may be absent.
    pub fn parse(&self, text: &str, options: &Options) -> Result<Document<'static>> {
        self.parse_source(&Source::read(text)?, options)
    }

    /// Reads a listing whose head has been looked at already.
    pub fn parse_source(
        &self,
        source: &Source<'_>,
        options: &Options,
    ) -> Result<Document<'static>> {
        let (format, options) = (self.format()?, self.options_of(source.head(), options)?);
        let (value, _) =
            source.parse(&options, Site::alone(), |parser| format.parse(parser, &options))?;
        Ok(Document::new(self.clone(), value, &options, source.head().part.clone(), 0))
    }

    /// Puts the listing of a part into the bytes of a container, and returns the new bytes.
    pub fn insert(
        &self,
        container: &[u8],
        part: &Source<'_>,
        options: &Options,
    ) -> Result<Vec<u8>> {
        Ok(self.assemble(part, Some(container), options, Site::alone())?.bytes)
    }

    /// Encodes a listing for a file at `site`, or puts it as a part into a `container`. Unlike
    /// [`Codec::parse`] and [`Codec::insert`], it lets the listing add to the files around `site`.
    pub fn assemble(
        &self,
        source: &Source<'_>,
        container: Option<&[u8]>,
        options: &Options,
        site: Site<'_>,
    ) -> Result<Assembled> {
        let options = self.options_of(source.head(), options)?;
        let container = match (container, source.head().part.as_deref()) {
            (Some(bytes), Some(part)) => Some((bytes, part)),
            (Some(_), None) => {
                let cause = "this listing is a whole file; make a part with --select";
                return Err(Error::new(ErrorKind::Part, 0, cause));
            }
            (None, Some(part)) => {
                let part = crate::text::excerpt(part);
                let cause = format!("this is only the part `{part}`; put it back with --into FILE");
                return Err(Error::new(ErrorKind::Part, 0, cause));
            }
            (None, None) => None,
        };
        self.format()?.assemble(source, container, &options, site)
    }

    /// Makes a valid file, and checks its value against the `value` law.
    pub fn generate(&self, dice: &mut Dice<'_>) -> Generated {
        let mut setting = Setting::default();
        let (bytes, violation) = match &self.0.kind {
            Kind::Format(format) => format.generate(dice, &mut setting),
            Kind::Suite { generate, .. } => (generate(dice), None),
        };
        Generated { bytes, setting, violation }
    }

    /// As [`Codec::generate`], but laid out as the game's own files are, if the format can do that.
    pub fn generate_game_like(&self, dice: &mut Dice<'_>) -> Option<Generated> {
        self.format().ok()?.generate_game_like(dice)
    }

    /// The generated case number `index` of a `seed`, as `opproof generate` writes it.
    ///
    /// Every eighth has its numbers at boundaries, and one length or count stretched to one.
    pub fn generate_case(&self, seed: u64, index: u64) -> Generated {
        /// How much longer the listing of a stretched case may get, in bytes.
        const ROOM: usize = 70_000;
        let entropy = Dice::entropy(seed, index);
        if index % 8 != 7 {
            return self.generate(&mut Dice::new(&entropy));
        }
        let (own, for_generator) = entropy.split_at(64);
        let mut made = self.generate(&mut Dice::seeking_boundaries(for_generator));
        let (dice, Setting { options, scenario }) = (&mut Dice::new(own), &made.setting);
        let size = mutate::boundary_size(dice);
        // Stretching can rename the part that the scenario runs.
        let keeps_its_part = |bytes: &Vec<u8>| match (scenario.part(), self.decode(bytes, options))
        {
            (Some(_), Ok(document)) => document.start(scenario, Site::alone()).is_ok(),
            _ => true,
        };
        let stretched = mutate::stretch(self, &made.bytes, options, size, ROOM, dice);
        if let Some(bytes) = stretched.filter(keeps_its_part) {
            made.bytes = bytes;
        }
        made
    }

    /// Runs a file of expectations, on our own emulator or through a `stepper`.
    pub fn replay(&self, bytes: &[u8], stepper: Option<Stepper<'_>>) -> Result<Verdicts> {
        let Kind::Suite { replay, .. } = &self.0.kind else { return Err(self.lacks("vectors")) };
        let mut verdicts = Verdicts::default();
        replay(bytes, stepper, &mut verdicts)?;
        Ok(verdicts)
    }

    /// Runs one step from a state as a vector has it.
    pub fn step(&self, initial: &serde_json::Value) -> Result<serde_json::Value> {
        let Kind::Suite { step, .. } = &self.0.kind else { return Err(self.lacks("vectors")) };
        step(initial)
    }

    /// The options that a file's name implies.
    pub fn options_from_name(&self, name: &str) -> Options {
        let mut options = Options::default();
        if let Ok(format) = self.format() {
            format.options_from_name(&name.to_lowercase(), &mut options);
        }
        options
    }

    /// Two versions of a file that list only what differs. See [`Format::decode_changes`].
    pub fn decode_changes<'a>(
        &self,
        versions: [&'a [u8]; 2],
        options: &Options,
    ) -> Option<[Document<'a>; 2]> {
        let values = self.format().ok()?.decode_changes(versions, options)?;
        Some(values.map(|value| Document::new(self.clone(), value, options, None, 0)))
    }

    /// Where a change seems to bring code that is not decoded. See [`Format::hooks`].
    pub fn hooks(&self, old: &[u8], new: &[u8], options: &Options) -> Vec<u32> {
        self.format().map(|format| format.hooks(old, new, options)).unwrap_or_default()
    }

    /// Mends the checksum that a file holds of itself.
    pub fn fix_checksum(&self, file: &mut [u8]) -> Result<()> {
        self.format()?.fix_checksum(file)
    }

    /// How to apply and make its files, if they are patches.
    pub fn patcher(&self) -> Option<&'static dyn Patcher> {
        self.format().ok()?.patcher()
    }

    /// The programs that are built into the game.
    pub fn builtins(&self) -> Vec<Builtin> {
        self.format().map(AnyFormat::builtins).unwrap_or_default()
    }

    /// Byte strings that a fuzzer should try.
    pub fn dictionary(&self) -> Vec<Vec<u8>> {
        self.format().map(AnyFormat::dictionary).unwrap_or_default()
    }

    pub(crate) fn options_of(&self, head: &Head, given: &Options) -> Result<Options> {
        if let Some(named) = head.format.as_deref().filter(|&named| named != self.name()) {
            let message =
                format!("the listing is {}, not {}", crate::text::excerpt(named), self.name());
            return Err(Error::new(ErrorKind::Unsupported, 0, message));
        }
        let mut options = given.clone();
        options.override_with(&head.options);
        Ok(options)
    }

    #[inline]
    fn format(&self) -> Result<&dyn AnyFormat> {
        match &self.0.kind {
            Kind::Format(format) => Ok(&**format),
            Kind::Suite { .. } => Err(self.lacks("listing: replay it with `conformance`")),
        }
    }

    fn lacks(&self, capability: &str) -> Error {
        Error::new(ErrorKind::Unsupported, 0, format!("{} has no {capability}", self.name()))
    }
}

impl std::fmt::Debug for Codec {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}

trait AnyFormat: Send + Sync {
    fn decode<'a>(&self, bytes: &'a [u8], options: &Options) -> Result<Box<dyn AnyValue<'a> + 'a>>;
    fn parse(
        &self,
        parser: &mut Parser<'_>,
        options: &Options,
    ) -> Result<Box<dyn AnyValue<'static>>>;
    /// `container` is its bytes, and the name of the part that goes into it.
    fn assemble(
        &self,
        source: &Source<'_>,
        container: Option<(&[u8], &str)>,
        options: &Options,
        site: Site<'_>,
    ) -> Result<Assembled>;
    fn generate_game_like(&self, dice: &mut Dice<'_>) -> Option<Generated>;
    fn generate(&self, dice: &mut Dice<'_>, setting: &mut Setting) -> (Vec<u8>, Option<Violation>);
    fn options_from_name(&self, name: &str, options: &mut Options);
    fn decode_changes<'a>(
        &self,
        versions: [&'a [u8]; 2],
        options: &Options,
    ) -> Option<[Box<dyn AnyValue<'a> + 'a>; 2]>;
    fn hooks(&self, old: &[u8], new: &[u8], options: &Options) -> Vec<u32>;
    fn fix_checksum(&self, file: &mut [u8]) -> Result<()>;
    fn patcher(&self) -> Option<&'static dyn Patcher>;
    fn builtins(&self) -> Vec<Builtin>;
    fn dictionary(&self) -> Vec<Vec<u8>>;
}

struct Erased<F>(PhantomData<fn() -> F>);

impl<F: Format> AnyFormat for Erased<F> {
    fn decode<'a>(&self, bytes: &'a [u8], options: &Options) -> Result<Box<dyn AnyValue<'a> + 'a>> {
        Ok(Box::new(Typed::<F>(F::decode(bytes, options)?)))
    }

    fn parse(
        &self,
        parser: &mut Parser<'_>,
        options: &Options,
    ) -> Result<Box<dyn AnyValue<'static>>> {
        Ok(Box::new(Typed::<F>(F::parse(parser, options)?)))
    }

    fn assemble(
        &self,
        source: &Source<'_>,
        container: Option<(&[u8], &str)>,
        options: &Options,
        site: Site<'_>,
    ) -> Result<Assembled> {
        let (mut value, mut assembled) =
            source.parse(options, site, |parser| F::parse(parser, options))?;
        if let Some((bytes, part)) = container {
            let mut whole = F::decode(bytes, options).map_err(|e| e.within("the container"))?;
            F::insert(&mut whole, value, part, options)?;
            assembled.bytes.reserve(bytes.len());
            value = whole;
        }
        F::encode(&value, &mut assembled.bytes);
        Ok(assembled)
    }

    fn generate_game_like(&self, dice: &mut Dice<'_>) -> Option<Generated> {
        let (mut bytes, mut setting) = (Vec::new(), Setting::default());
        let violation = {
            let value = F::generate_game_like(dice, &mut setting)?;
            F::encode(&value, &mut bytes);
            laws::value::<F>(&value, &bytes, &setting.options).err()
        };
        Some(Generated { bytes, setting, violation })
    }

    fn generate(&self, dice: &mut Dice<'_>, setting: &mut Setting) -> (Vec<u8>, Option<Violation>) {
        let mut bytes = Vec::new();
        let violation = {
            let value = F::generate(dice, setting);
            F::encode(&value, &mut bytes);
            laws::value::<F>(&value, &bytes, &setting.options).err()
        };
        (bytes, violation)
    }

    fn options_from_name(&self, name: &str, options: &mut Options) {
        F::options_from_name(name, options);
    }

    fn decode_changes<'a>(
        &self,
        versions: [&'a [u8]; 2],
        options: &Options,
    ) -> Option<[Box<dyn AnyValue<'a> + 'a>; 2]> {
        let [old, new] = F::decode_changes(versions, options)?;
        Some([Box::new(Typed::<F>(old)), Box::new(Typed::<F>(new))])
    }

    fn hooks(&self, old: &[u8], new: &[u8], options: &Options) -> Vec<u32> {
        F::hooks(old, new, options)
    }

    fn fix_checksum(&self, file: &mut [u8]) -> Result<()> {
        F::fix_checksum(file)
    }

    fn patcher(&self) -> Option<&'static dyn Patcher> {
        F::patcher()
    }

    fn builtins(&self) -> Vec<Builtin> {
        F::builtins()
    }

    fn dictionary(&self) -> Vec<Vec<u8>> {
        F::dictionary()
    }
}
