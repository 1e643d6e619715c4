//! One input of a fuzz target, and how it is packed into the bytes that libFuzzer keeps.

use std::borrow::Cow;

use clap::ValueEnum;
use opproof_base::bytes::{Put, Reader};
use opproof_base::listing::Source;
use opproof_base::trace::Scenario;
use opproof_base::{Codec, Generated, Options, Setting, text};
use sha2::{Digest, Sha256};

use super::compare::observe_newer;
use super::compare::wire::{self, Aspect, File, Request};
use super::folded::Folded;

/// How a packed input starts. Other bytes are a plain file, so any file can be handed to a target.
const MAGIC: &[u8] = b"\xFFfuzz1";
/// How a file with a place in a mod starts. Each file's format, path and packed input follow.
const MOD_MAGIC: &[u8] = b"\xFFmod01";

/// What the body of an input is, and what it is put through.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
#[non_exhaustive]
pub enum Kind {
    /// A file through the decoder and the encoder only, which is fastest
    Bytes,
    /// A file and a scenario through every law
    #[default]
    Case,
    /// A file through the tree, the control flow, its parts, other answers, lint and the other commands
    Tools,
    /// The choices of the generator, whose file goes through every law
    Generated,
    /// A listing or its JSON through the parser, whose file goes through every law
    Text,
}

/// An input. For a target that is no format, only the body counts.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Input {
    pub(super) kind: Kind,
    pub(super) options: Options,
    /// The text of a scenario file.
    pub(super) scenario: Vec<u8>,
    pub(super) body: Folded,
    /// Its path in its mod, with `/` between folders. It is empty if its name does not matter.
    pub(super) path: String,
    /// The other files of its mod.
    pub(super) neighbours: Vec<Neighbour>,
}

/// A file beside the one that is fuzzed.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Neighbour {
    /// The name of its format, or nothing.
    pub(super) format: String,
    pub(super) file: Input,
}

impl Neighbour {
    /// Whether it is text that no format reads, such as a script or a table of names.
    pub(super) fn is_plain_text(&self) -> bool {
        self.format.is_empty() && !self.file.body.literal.contains(&0)
    }
}

impl Kind {
    /// Whether the body is a file of the format.
    pub(super) fn is_file(self) -> bool {
        matches!(self, Self::Bytes | Self::Case | Self::Tools)
    }
}

impl std::fmt::Display for Kind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl Input {
    pub(super) fn new(kind: Kind, body: &[u8]) -> Self {
        Self { kind, body: Folded::new(body), ..Self::default() }
    }

    pub(super) fn case(bytes: &[u8], setting: &Setting) -> Self {
        let mut input = Self { options: setting.options.clone(), ..Self::new(Kind::Case, bytes) };
        input.set_scenario(&setting.scenario);
        input
    }

    pub(super) fn with_kind(&self, kind: Kind) -> Self {
        Self { kind, ..self.clone() }
    }

    pub(super) fn with_body(&self, body: &[u8]) -> Self {
        let Self { kind, options, scenario, path, neighbours, body: _ } = self;
        let (options, scenario, body) = (options.clone(), scenario.clone(), Folded::new(body));
        Self {
            kind: *kind,
            options,
            scenario,
            body,
            path: path.clone(),
            neighbours: neighbours.clone(),
        }
    }

    /// Its path in its mod, also if it has none of its own.
    pub(super) fn path_in_mod(&self, codec: &Codec) -> Cow<'_, str> {
        match self.path.as_str() {
            "" => format!("file.{}", codec.info().extension).into(),
            path => path.into(),
        }
    }

    /// Calls `answer` with the request that asks for these aspects of it.
    pub(super) fn ask<T>(
        &self,
        codec: &Codec,
        aspects: &[Aspect],
        by_row: bool,
        answer: impl FnOnce(&Request<'_>) -> T,
    ) -> T {
        let path = self.path_in_mod(codec);
        let others =
            self.neighbours.iter().map(|other| (&*other.format, &*other.file.path, &other.file));
        let all = std::iter::once((codec.name(), &*path, self)).chain(others);
        let all: Vec<_> =
            all.map(|(format, path, input)| (format, path, input, input.bytes())).collect();
        let files = all.iter().map(|(format, path, input, bytes)| {
            let scenario = std::str::from_utf8(&input.scenario).unwrap_or_default();
            File { path, format, options: input.options.clone(), scenario, bytes }
        });
        answer(&Request { aspects: aspects.to_vec(), by_row, files: files.collect() })
    }

    /// Eight hex digits that tell it from other inputs.
    pub(super) fn digest(&self) -> String {
        crate::hex::encode(&Sha256::digest(self.pack())[..4])
    }

    /// The file that its body generates.
    pub(super) fn generate(&self, codec: &Codec) -> Generated {
        observe_newer::generate(codec, &self.bytes())
    }

    /// The bytes of its body and of its neighbours together.
    pub(super) fn size(&self) -> usize {
        self.bytes().len() + self.neighbours.iter().map(|other| other.file.size()).sum::<usize>()
    }

    /// The bytes that the repeats of its files stand for. This is quick, as it unfolds nothing.
    pub(super) fn repeated_size(&self) -> usize {
        let own: usize = self.body.repeats.iter().map(|&[_, len]| len as usize).sum();
        own + self.neighbours.iter().map(|other| other.file.repeated_size()).sum::<usize>()
    }

    pub(super) fn bytes(&self) -> Cow<'_, [u8]> {
        self.body.unfold()
    }

    /// Its scenario. Text that is none counts as the default.
    pub(super) fn scenario(&self) -> Scenario {
        let text = std::str::from_utf8(&self.scenario).unwrap_or_default();
        if text.is_empty() {
            Scenario::default()
        } else {
            Scenario::parse(text).unwrap_or_default()
        }
    }

    pub(super) fn set_scenario(&mut self, scenario: &Scenario) {
        self.scenario = toml::Table::from(scenario.clone()).to_string().into_bytes();
    }

    /// The file that it is, generates or parses to, as a case. This runs the format's code.
    pub(super) fn to_case(&self, codec: &Codec) -> Option<Self> {
        let body = self.bytes();
        match self.kind {
            Kind::Bytes | Kind::Case | Kind::Tools => Some(self.with_kind(Kind::Case)),
            Kind::Generated => {
                let made = self.generate(codec);
                Some(Self::case(&made.bytes, &made.setting))
            }
            Kind::Text => {
                let text = text::decode(&body).ok()?;
                let parsed = codec.parse_source(&Source::read(&text).ok()?, &self.options).ok()?;
                let options = parsed.options().clone();
                Some(Self { options, ..Self::new(Kind::Case, &parsed.encode()) })
            }
        }
    }

    pub(super) fn pack(&self) -> Vec<u8> {
        if self.path.is_empty() && self.neighbours.is_empty() {
            return self.pack_file();
        }
        let mut out = MOD_MAGIC.to_vec();
        let others = self.neighbours.iter().map(|other| (&*other.format, &other.file));
        for (format, file) in std::iter::once(("", self)).chain(others) {
            out.put_sized(format.as_bytes());
            out.put_sized(file.path.as_bytes());
            out.put_sized(&file.pack_file());
        }
        out
    }

    /// The input that any bytes stand for.
    pub(super) fn unpack(data: &[u8]) -> Self {
        let in_mod = || data.strip_prefix(MOD_MAGIC).and_then(Self::read_mod);
        Self::read_file(data).or_else(in_mod).unwrap_or_else(|| Self::new(Kind::Case, data))
    }

    /// The kind that `data` says it has. This is quick, as it unpacks nothing.
    pub(super) fn kind_of(data: &[u8]) -> Kind {
        let number = data.strip_prefix(MAGIC).and_then(<[u8]>::first);
        number
            .and_then(|&it| Kind::value_variants().get(usize::from(it)))
            .copied()
            .unwrap_or_default()
    }

    fn pack_file(&self) -> Vec<u8> {
        let mut out = Vec::with_capacity(self.body.literal.len() + self.scenario.len() + 64);
        out.put(MAGIC);
        out.push(self.kind as u8);
        wire::put_options(&mut out, &self.options);
        out.put_sized(&self.scenario);
        wire::put_numbers(&mut out, self.body.repeats.as_flattened());
        out.put(&self.body.literal);
        out
    }

    fn read_file(data: &[u8]) -> Option<Self> {
        let mut reader = Reader::new(data.strip_prefix(MAGIC)?);
        let kind = Kind::value_variants().get(usize::from(reader.u8("the kind").ok()?)).copied();
        let options = wire::read_options(&mut reader).ok()?;
        let scenario = reader.sized("the scenario").ok()?.to_vec();
        let repeats = wire::numbers(&mut reader).ok()?.as_chunks().0.to_vec();
        let body = Folded { literal: reader.rest().to_vec(), repeats };
        Some(Self { kind: kind.unwrap_or_default(), options, scenario, body, ..Self::default() })
    }

    fn read_mod(data: &[u8]) -> Option<Self> {
        let mut reader = Reader::new(data);
        let mut files = std::iter::from_fn(|| {
            let (format, path) = (wire::text(&mut reader).ok()?, wire::text(&mut reader).ok()?);
            let file =
                Self { path: path.to_owned(), ..Self::read_file(reader.sized("a file").ok()?)? };
            // A finding is saved by these paths, so none may lead out of its folder.
            let is_plain =
                |name: &str| !matches!(name, "" | "." | "..") && !name.contains([':', '\\']);
            (path.is_empty() || path.split('/').all(is_plain))
                .then(|| Neighbour { format: format.to_owned(), file })
        });
        let first = files.next()?.file;
        Some(Self {
            neighbours: files.filter(|other| !other.file.path.is_empty()).collect(),
            ..first
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_part_of_an_input_survives_packing() {
        let mut setting = Setting::default();
        setting.options.origin = Some(0x90_8000);
        setting.options.entries = vec![0x90_8010, 0x90_8020];
        setting.options.table = Some(5);
        setting.options.code_page = "cp1251".parse().ok();
        setting.options.command_rows = vec!["a\tb".into(), "c".into()];
        setting.scenario.set("npc.modifier", 3);
        for &kind in Kind::value_variants() {
            let input = Input::case(&[9; 5000], &setting).with_kind(kind);
            assert_eq!(Input::unpack(&input.pack()), input);
        }
    }

    #[test]
    fn a_mod_survives_packing_unless_a_path_leaves_its_folder() {
        let file = |path: &str| Input { path: path.into(), ..Input::new(Kind::Case, b"abc") };
        let beside = |path| Input {
            neighbours: vec![Neighbour { format: "other".into(), file: file(path) }],
            ..file("maps/a")
        };
        assert_eq!(Input::unpack(&beside("scr/b").pack()), beside("scr/b"));
        for path in ["../b", "/b", "c:b"] {
            assert_eq!(Input::unpack(&beside(path).pack()), file("maps/a"));
        }
    }

    #[test]
    fn other_bytes_are_a_plain_file() {
        for data in [&b""[..], b"abc", b"\xFFfuzz1\x00\xFF"] {
            assert_eq!(Input::unpack(data), Input::new(Kind::Case, data));
        }
    }
}
