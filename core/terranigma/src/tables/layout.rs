//! The operands of a command or a record: their types, and how their bytes are read and written.

use smallvec::SmallVec;

use super::address::{advance, in_bank};
use crate::limits;

/// The operands of one command or record in byte order, unsigned. An address is one number
/// whatever its byte order, a chain or a table has one for each word, and raw bytes one each.
pub(crate) type Values = SmallVec<[u32; 8]>;

/// A list of operands.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Layout(pub(crate) Vec<Operand>);

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Operand {
    pub(crate) name: String,
    pub(crate) kind: Kind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    /// A number of so many bytes.
    Unsigned(usize),
    Signed(usize),
    /// This many bytes whose layout is not known.
    Raw(usize),
    /// A flag word whose bit 15 means "set".
    Flag,
    /// A flag word whose bit 15 means "clear".
    AwaitedFlag,
    /// Flag words, joined by their bits 12 to 14.
    Chain,
    /// The flag words of a spawn list's jump, joined by their bits 11 to 14.
    ListChain,
    /// A 16-bit address in the bank of the command.
    Near(Pointee),
    /// A 24-bit address.
    Far(Pointee),
    /// A 24-bit address whose bank byte comes first.
    BankFirst(Pointee),
    /// A 16-bit target for each value from the last operand but one to the last.
    Cases,
    /// The 16-bit targets of a choice's options. Nothing in the bytes says how many there are.
    Options,
    /// A 24-bit address that is there only after the byte `$FF`.
    BaseTable,
    /// Six bytes that are there only if the top two bits of a spawn record's parameter are set.
    Extra,
}

/// What an address points at.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Pointee {
    /// Where this script may go next.
    Code,
    /// Code that runs later, or in another entity. A 16-bit 0 is "none".
    Entry,
    Text,
    Choices,
    Data,
    /// The header of a spawn list.
    List,
    /// A record of a spawn list.
    Record,
    /// A header of 5 bytes, and then code.
    Actor,
    /// A header of 3 bytes, and then code.
    ShortActor,
}

/// Why operands could not be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Unreadable {
    /// The command's length is not known.
    UnknownLength,
    /// There is no such command.
    Unusable,
    /// A switch's `high` lies below its `low`, so its length is not known.
    BackwardSwitch,
    /// A flag chain passes [`limits::CHAIN_WORDS`].
    LongChain,
    /// The bytes end inside it.
    CutOff,
}

/// The most options that a choice table is taken to have.
pub(crate) const MOST_OPTIONS: usize = 3;

/// Which of a spawn record's values is its parameter.
const PARAMETER: usize = 2;

const KINDS: [(&str, Kind); 27] = [
    ("u8", Kind::Unsigned(1)),
    ("u16", Kind::Unsigned(2)),
    ("u24", Kind::Unsigned(3)),
    ("s8", Kind::Signed(1)),
    ("s16", Kind::Signed(2)),
    ("flag", Kind::Flag),
    ("awaited_flag", Kind::AwaitedFlag),
    ("chain", Kind::Chain),
    ("code16", Kind::Near(Pointee::Code)),
    ("code24", Kind::Far(Pointee::Code)),
    ("entry16", Kind::Near(Pointee::Entry)),
    ("entry24", Kind::Far(Pointee::Entry)),
    ("text16", Kind::Near(Pointee::Text)),
    ("text24", Kind::Far(Pointee::Text)),
    ("text24b", Kind::BankFirst(Pointee::Text)),
    ("table16", Kind::Near(Pointee::Choices)),
    ("data16", Kind::Near(Pointee::Data)),
    ("data24", Kind::Far(Pointee::Data)),
    ("data24b", Kind::BankFirst(Pointee::Data)),
    ("cases", Kind::Cases),
    ("base_table", Kind::BaseTable),
    ("options", Kind::Options),
    ("list_chain", Kind::ListChain),
    ("list16", Kind::Near(Pointee::List)),
    ("record16", Kind::Near(Pointee::Record)),
    ("actor24", Kind::Far(Pointee::Actor)),
    ("short_actor24", Kind::Far(Pointee::ShortActor)),
];

/// How many of [`KINDS`] can be operands of a command. The rest belong to tables and records.
const COMMAND_KINDS: usize = 21;

impl Layout {
    /// This many bytes whose layout is not known.
    pub(crate) fn raw(len: usize) -> Self {
        let args = (len > 0).then(|| Operand { name: "args".into(), kind: Kind::Raw(len) });
        Self(args.into_iter().collect())
    }

    /// The bytes that the operands take, unless that depends on their values.
    pub(crate) fn fixed_len(&self) -> Option<usize> {
        let len = |operand: &Operand| match operand.kind {
            Kind::Chain | Kind::Cases | Kind::BaseTable => None,
            kind => Some(kind.unit() * kind.count(&[])),
        };
        self.0.iter().map(len).sum()
    }

    /// Reads `name:type, ...`.
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let operand = |text: &str| {
            let (name, kind) = text.split_once(':').ok_or("an operand is written name:type")?;
            Ok::<_, String>(Operand {
                name: name.trim().to_owned(),
                kind: Kind::parse(kind.trim())?,
            })
        };
        let operands = text.split(',').filter(|text| !text.trim().is_empty()).map(operand);
        operands.collect::<Result<_, _>>().map(Self)
    }

    /// Reads operands whose bytes `byte` gives, counting from 0. Their `address` is needed only to
    /// see that a switch table stops short.
    pub(crate) fn read(
        &self,
        address: Option<u32>,
        byte: impl FnMut(usize) -> Option<u8>,
    ) -> Result<Values, Unreadable> {
        let mut reader = OperandReader { byte, position: 0, values: Values::new() };
        for operand in &self.0 {
            reader.read(operand.kind, address)?;
        }
        Ok(reader.values)
    }

    /// Appends the bytes of `values`.
    pub(crate) fn write(&self, values: &[u32], out: &mut Vec<u8>) {
        for (operand, values) in self.fields(values) {
            for value in values {
                let bytes = value.to_le_bytes();
                match operand.kind {
                    Kind::BankFirst(_) => out.extend([bytes[2], bytes[0], bytes[1]]),
                    kind => out.extend(&bytes[..kind.unit()]),
                }
            }
        }
    }

    /// How many bytes `values` take.
    pub(crate) fn len(&self, values: &[u32]) -> usize {
        self.fields(values).map(|(operand, values)| operand.kind.unit() * values.len()).sum()
    }

    /// How many targets a switch table lacks because it stops short.
    pub(crate) fn missing_cases(&self, values: &[u32]) -> usize {
        let has_cases = self.0.last().is_some_and(|operand| operand.kind == Kind::Cases);
        let cases = has_cases.then(|| self.fields(values).last()).flatten();
        cases.map_or(0, |(_, cases)| {
            Kind::Cases.count(&values[..values.len() - cases.len()]).saturating_sub(cases.len())
        })
    }

    /// Each operand with its share of `values`.
    pub(crate) fn fields<'s, 'v>(
        &'s self,
        values: &'v [u32],
    ) -> impl Iterator<Item = (&'s Operand, &'v [u32])> {
        let mut start = 0;
        self.0.iter().map(move |operand| {
            let (before, rest) = values.split_at(start);
            let count = match operand.kind {
                kind @ (Kind::Chain | Kind::ListChain) => {
                    rest.iter().take_while(|&&word| kind.continues(word)).count() + 1
                }
                Kind::Cases | Kind::Options => rest.len(),
                kind => kind.count(before),
            };
            let own = &rest[..count.min(rest.len())];
            start += own.len();
            (operand, own)
        })
    }
}

impl Kind {
    fn parse(name: &str) -> Result<Self, String> {
        match name.strip_prefix("raw").map(str::parse::<u8>) {
            Some(Ok(len @ 1..)) => Ok(Self::Raw(len.into())),
            _ if name == "extra" => Ok(Self::Extra),
            _ => KINDS.iter().find(|kind| kind.0 == name).map(|kind| kind.1).ok_or_else(|| {
                let known = KINDS[..COMMAND_KINDS].iter().map(|kind| kind.0);
                opproof_base::Error::unknown_name(0, "type", name, known).message().to_owned()
            }),
        }
    }

    /// Whether a command can have an operand of this type.
    pub(crate) fn suits_commands(self) -> bool {
        matches!(self, Self::Raw(_)) || KINDS[..COMMAND_KINDS].iter().any(|kind| kind.1 == self)
    }

    /// The bytes of each of its values.
    pub(crate) fn unit(self) -> usize {
        match self {
            Self::Unsigned(len) | Self::Signed(len) => len,
            Self::Raw(_) | Self::Extra => 1,
            Self::Flag | Self::AwaitedFlag | Self::Chain | Self::ListChain => 2,
            Self::Near(_) | Self::Cases | Self::Options => 2,
            Self::Far(_) | Self::BankFirst(_) | Self::BaseTable => 3,
        }
    }

    /// How many values it has after the values `before`: at least for a chain, at most for a table.
    pub(crate) fn count(self, before: &[u32]) -> usize {
        match (self, before) {
            (Self::Raw(len), _) => len,
            (Self::Cases, [.., low, high]) => (high + 1).saturating_sub(*low) as usize,
            (Self::Options, _) => MOST_OPTIONS,
            (Self::BaseTable, _) => usize::from(before.last() == Some(&0xFF)),
            (Self::Extra, _) if before.get(PARAMETER).is_some_and(|p| p & 0xC0 == 0xC0) => 6,
            (Self::Extra, _) => 0,
            _ => 1,
        }
    }

    /// Whether its values are flag words.
    pub(crate) fn is_flags(self) -> bool {
        matches!(self, Self::Flag | Self::AwaitedFlag | Self::Chain | Self::ListChain)
    }

    /// Whether another word of this chain follows `word`.
    pub(crate) fn continues(self, word: u32) -> bool {
        let joins = if self == Self::ListChain { 0x7800 } else { 0x7000 };
        word & 0x8000 == 0 && word & joins != 0
    }

    /// What its values point at, if they are addresses.
    pub(crate) fn pointee(self) -> Option<Pointee> {
        match self {
            Self::Near(pointee) | Self::Far(pointee) | Self::BankFirst(pointee) => Some(pointee),
            Self::Cases | Self::Options => Some(Pointee::Code),
            Self::BaseTable => Some(Pointee::Data),
            _ => None,
        }
    }

    /// The whole address that `value` names in a command at `beside`, if it names one.
    pub(crate) fn target(self, value: u32, beside: u32) -> Option<u32> {
        match (self.pointee()?, self.unit(), value) {
            (Pointee::Entry | Pointee::List, 2, 0) => None,
            (_, 2, _) => Some(in_bank(beside, value)),
            _ => Some(value),
        }
    }
}

/// Reads operands one after another from the bytes that `byte` gives.
struct OperandReader<F> {
    byte: F,
    position: usize,
    values: Values,
}

impl<F: FnMut(usize) -> Option<u8>> OperandReader<F> {
    fn read(&mut self, kind: Kind, address: Option<u32>) -> Result<(), Unreadable> {
        let count = kind.count(&self.values);
        match kind {
            Kind::Chain | Kind::ListChain => {
                for _ in 0..limits::CHAIN_WORDS {
                    if !kind.continues(self.value(kind)?) {
                        return Ok(());
                    }
                }
                Err(Unreadable::LongChain)
            }
            Kind::Cases if count == 0 => Err(Unreadable::BackwardSwitch),
            Kind::Cases => self.table(count, address),
            Kind::Options => match self.table(count, address) {
                Err(Unreadable::CutOff) => Ok(()),
                result => result,
            },
            _ => (0..count).try_for_each(|_| self.value(kind).map(drop)),
        }
    }

    /// Reads up to `count` targets. The table ends early where the code of one of them begins.
    fn table(&mut self, count: usize, address: Option<u32>) -> Result<(), Unreadable> {
        let mut end = self.position + 2 * count;
        while self.position + 2 <= end {
            let target = self.value(Kind::Cases)?;
            let here = address.map(|address| advance(address, self.position) & 0xFFFF);
            if let Some(ahead) = here.and_then(|here| target.checked_sub(here)) {
                end = end.min(self.position + ahead as usize);
            }
        }
        Ok(())
    }

    fn value(&mut self, kind: Kind) -> Result<u32, Unreadable> {
        let mut bytes = [0; 4];
        for (index, byte) in bytes[..kind.unit()].iter_mut().enumerate() {
            *byte = (self.byte)(self.position + index).ok_or(Unreadable::CutOff)?;
        }
        if let Kind::BankFirst(_) = kind {
            bytes[..3].rotate_left(1);
        }
        self.position += kind.unit();
        self.values.push(u32::from_le_bytes(bytes));
        Ok(u32::from_le_bytes(bytes))
    }
}

impl std::fmt::Display for Unreadable {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::UnknownLength => f.write_str("its length is not known"),
            Self::Unusable => f.write_str("the game has no such command"),
            Self::BackwardSwitch => {
                f.write_str("`high` is below `low`, so its length is not known")
            }
            Self::LongChain => {
                write!(f, "its flag chain is over the limit of {} words", limits::CHAIN_WORDS)
            }
            Self::CutOff => f.write_str("it is cut off"),
        }
    }
}
