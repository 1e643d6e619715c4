//! One input of a fuzz target, and how it is packed into the bytes that libFuzzer keeps.

use std::borrow::Cow;

use clap::ValueEnum;
use opproof_core::bytes::{Put, Reader};
use opproof_core::listing::Source;
use opproof_core::trace::Scenario;
use opproof_core::{Codec, Dice, Options, Setting, text};

use super::folded::Folded;

/// Bytes that do not start so are a plain file, so any file can be handed to a target.
const MAGIC: &[u8] = b"\xFFfuzz1";

/// What the body of an input is, and what it is put through.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
#[non_exhaustive]
pub enum Kind {
    /// A file through the decoder and the encoder only, which is fastest
    Bytes,
    /// A file and a scenario through every law
    #[default]
    Case,
    /// A file through the tree, the control flow, its parts and lint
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
        let (options, scenario) = (self.options.clone(), self.scenario.clone());
        Self { kind: self.kind, options, scenario, body: Folded::new(body) }
    }

    pub(super) fn bytes(&self) -> Cow<'_, [u8]> {
        self.body.unfold()
    }

    /// Its scenario. Text that is none counts as the default.
    pub(super) fn scenario(&self) -> Scenario {
        let text = std::str::from_utf8(&self.scenario).unwrap_or_default();
        Scenario::parse(text).unwrap_or_default()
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
                let made = codec.generate(&mut Dice::new(&body));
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
        let Options { origin, entries, table, code_page, command_rows, .. } = &self.options;
        let mut out = Vec::with_capacity(self.body.literal.len() + self.scenario.len() + 64);
        out.put(MAGIC);
        out.push(self.kind as u8);
        put_numbers(&mut out, origin.as_slice());
        put_numbers(&mut out, entries);
        out.put_sized(table.as_slice());
        out.put_sized(code_page.map(|page| page.to_string()).unwrap_or_default().as_bytes());
        out.put_sized(command_rows.join("\n").as_bytes());
        out.put_sized(&self.scenario);
        put_numbers(&mut out, self.body.repeats.as_flattened());
        out.put(&self.body.literal);
        out
    }

    /// The input that any bytes stand for.
    pub(super) fn unpack(data: &[u8]) -> Self {
        let packed = data.strip_prefix(MAGIC).and_then(|data| Self::read(data).ok());
        packed.unwrap_or_else(|| Self::new(Kind::Case, data))
    }

    fn read(data: &[u8]) -> opproof_core::Result<Self> {
        let mut reader = Reader::new(data);
        let kind = Kind::value_variants().get(usize::from(reader.u8("the kind")?)).copied();
        let mut section = || reader.sized("a section");
        let as_text = |bytes| std::str::from_utf8(bytes).ok().filter(|text| !text.is_empty());
        let mut options = Options::default();
        options.origin = numbers(section()?).next();
        options.entries = numbers(section()?).collect();
        options.table = section()?.first().copied();
        options.code_page = as_text(section()?).and_then(|label| label.parse().ok());
        let rows = as_text(section()?).unwrap_or_default().split(['\r', '\n']);
        options.command_rows = rows.filter(|row| !row.trim().is_empty()).map(Into::into).collect();
        let scenario = section()?.to_vec();
        let repeats = numbers(section()?).collect::<Vec<_>>().as_chunks().0.to_vec();
        let body = Folded { literal: reader.rest().to_vec(), repeats };
        Ok(Self { kind: kind.unwrap_or_default(), options, scenario, body })
    }
}

fn put_numbers(out: &mut Vec<u8>, numbers: &[u32]) {
    out.put_len(size_of_val(numbers));
    numbers.iter().for_each(|&number| out.put_u32(number));
}

fn numbers(bytes: &[u8]) -> impl Iterator<Item = u32> {
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes)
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
    fn other_bytes_are_a_plain_file() {
        for data in [&b""[..], b"abc", b"\xFFfuzz1\x00\xFF"] {
            assert_eq!(Input::unpack(data), Input::new(Kind::Case, data));
        }
    }
}
