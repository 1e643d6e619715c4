//! Object types, and the fields that each of them owns.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use super::field_rows::FIELD_ROWS;
use super::former::present_name;
use super::storage::Storage;
use opproof_base::listing::Token;
use opproof_base::{Behaviour, Error, ErrorKind, Op, Result, Row, Table};

/// One of the 17 types of object.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ObjectType(u8);

/// A row of the field table, by its bit. Rows are in the order of their bits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Field(u16);

/// The indices of fields that types own together.
type Group = RangeInclusive<u16>;

const COMMON: Group = 1..=86;
const ITEM: Group = 152..=185;
const CRITTER: Group = 284..=337;

/// Each type's name, and its groups after the common one.
static TYPES: [(&str, &[Group]); 17] = [
    ("portal", &[89..=100]),
    ("container", &[103..=119]),
    ("scenery", &[122..=132]),
    ("projectile", &[135..=149]),
    ("weapon", &[ITEM, 188..=207]),
    ("ammo", &[ITEM, 210..=217]),
    ("armor", &[ITEM, 220..=227]),
    ("money", &[ITEM, 230..=239]),
    ("food", &[ITEM, 242..=246]),
    ("scroll", &[ITEM, 249..=253]),
    ("key", &[ITEM, 256..=260]),
    ("written", &[ITEM, 263..=270]),
    ("generic", &[ITEM, 277..=281]),
    ("pc", &[CRITTER, 340..=351]),
    ("npc", &[CRITTER, 354..=396]),
    ("trap", &[399..=403]),
    ("bag", &[ITEM, 273..=274]),
];

/// The most words of a field bitmap.
pub(crate) const WORDS: usize = 13;

/// The row and the storage of each bit that stands for a field.
static BY_BIT: [(u16, Storage); 32 * WORDS] = {
    let (mut by_bit, mut row) = ([(0, Storage::I32); 32 * WORDS], 0);
    while row < FIELD_ROWS.len() {
        let (index, _, storage) = FIELD_ROWS[row];
        by_bit[index as usize - 1] = (row as u16, storage);
        row += 1;
    }
    by_bit
};

pub(crate) static FIELDS: Table = Table::new("toee-fields", || {
    let row = |field: Field| {
        let mut row = Row::new(field.name(), field.index().into(), Behaviour::Data);
        row.layout = field.storage().name().to_owned();
        row.summary = format!("bit {}, of {}", field.bit(), field.owners());
        row
    };
    Field::all().map(row).collect()
});

impl ObjectType {
    pub(crate) const PORTAL: Self = Self(0);
    pub(crate) const PC: Self = Self(13);
    pub(crate) const NPC: Self = Self(14);
    pub(crate) const TRAP: Self = Self(15);

    /// Its number, which scripts know as `obj_t_npc` and the like.
    pub(crate) fn code(self) -> i64 {
        self.0.into()
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> + Clone {
        (0..TYPES.len() as u8).map(Self)
    }

    pub(crate) fn from_number(number: u32) -> Option<Self> {
        ((number as usize) < TYPES.len()).then_some(Self(number as u8))
    }

    /// Each type has a thousand prototype numbers.
    pub(crate) fn of_prototype(number: u32) -> Option<Self> {
        Self::from_number(number / 1000)
    }

    pub(crate) fn parse(token: Token<'_>) -> Result<Self> {
        Ok(Self(token.choose("object type", Self::all().map(Self::name))? as u8))
    }

    pub(crate) fn number(self) -> u32 {
        self.0.into()
    }

    pub(crate) fn name(self) -> &'static str {
        TYPES[usize::from(self.0)].0
    }

    /// The length of its field bitmap, which a file does not store.
    pub(crate) fn words(self) -> usize {
        let last_index = self.groups().last().map_or(1, |group| *group.end());
        usize::from(last_index - 1) / 32 + 1
    }

    pub(crate) fn owns(self, field: Field) -> bool {
        let holds = |group: &Group| group.contains(&field.index());
        holds(&COMMON) || self.groups().iter().any(holds)
    }

    /// Refuses a field, named at `offset`, that it does not own.
    pub(crate) fn check_owns(self, field: Field, offset: usize) -> Result<()> {
        if self.owns(field) {
            return Ok(());
        }
        let (name, owners, this) = (field.name(), field.owners(), self.name());
        let message = format!("`{name}` is a field of {owners}, not of {this}");
        Err(Error::new(ErrorKind::Name, offset, message))
    }

    /// The field that a bit of its bitmap stands for, if it owns one there.
    pub(crate) fn field_at(self, bit: u32) -> Option<Field> {
        let word = self.full_bitmap().get(bit as usize / 32)?;
        (word >> (bit % 32) & 1 == 1).then_some(Field(bit as u16))
    }

    /// The bitmap of an object that sets every field.
    #[inline]
    pub(crate) fn full_bitmap(self) -> &'static [u32] {
        static BY_TYPE: LazyLock<[Vec<u32>; TYPES.len()]> = LazyLock::new(|| {
            std::array::from_fn(|number| {
                let owner = ObjectType(number as u8);
                let mut words = vec![0; owner.words()];
                let bits = Field::all().filter(|&field| owner.owns(field)).map(Field::bit);
                bits.for_each(|bit| words[bit as usize / 32] |= 1 << (bit % 32));
                words
            })
        });
        &BY_TYPE[usize::from(self.0)]
    }

    fn groups(self) -> &'static [Group] {
        TYPES[usize::from(self.0)].1
    }
}

impl Field {
    pub(crate) const LOCATION: Self = Self(0);
    pub(crate) const SCRIPTS: Self = Self(30);

    pub(crate) fn all() -> impl Iterator<Item = Self> + Clone {
        FIELD_ROWS.iter().map(|row| Self(row.0 - 1))
    }

    /// The field of a bit of some [`ObjectType::full_bitmap`].
    pub(crate) fn of_owned_bit(bit: u32) -> Self {
        Self(bit as u16)
    }

    /// The field called `name` in any letter case.
    pub(crate) fn named(name: &str) -> Option<Self> {
        static BY_NAME: LazyLock<HashMap<&str, Field>> =
            LazyLock::new(|| Field::all().map(|field| (field.name(), field)).collect());
        let in_any_case =
            || Self::all().find(|field| field.name().eq_ignore_ascii_case(present_name(name)));
        BY_NAME.get(name).copied().or_else(in_any_case)
    }

    pub(crate) fn name(self) -> &'static str {
        FIELD_ROWS[self.row()].1
    }

    pub(crate) fn storage(self) -> Storage {
        BY_BIT[usize::from(self.0)].1
    }

    pub(crate) fn bit(self) -> u32 {
        self.0.into()
    }

    pub(crate) fn op(self) -> Op {
        FIELDS.op(self.row())
    }

    /// Whether its number is a set of bits, which reads best in hex.
    pub(crate) fn holds_flags(self) -> bool {
        self.name().contains("_flags")
    }

    /// Whether its array packs larger records, whose layout is not known.
    pub(crate) fn packs_records(self) -> bool {
        matches!(self.name(), "obj_f_npc_waypoints_idx" | "obj_f_npc_standpoints")
    }

    /// The types that own it, for people.
    pub(crate) fn owners(self) -> String {
        if COMMON.contains(&self.index()) {
            return "every type".to_owned();
        }
        let owners = ObjectType::all().filter(|owner| owner.owns(self));
        owners.map(ObjectType::name).collect::<Vec<_>>().join(", ")
    }

    fn index(self) -> u16 {
        self.0 + 1
    }

    fn row(self) -> usize {
        BY_BIT[usize::from(self.0)].0.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bitmaps_have_the_documented_lengths() {
        let words: Vec<_> = ObjectType::all().map(ObjectType::words).collect();
        assert_eq!(words, [4, 4, 5, 5, 7, 7, 8, 8, 8, 8, 9, 9, 9, 11, 13, 13, 9]);
    }

    #[test]
    fn every_field_has_an_owner_that_finds_it_by_its_bit() {
        for field in Field::all() {
            let found = ObjectType::all().any(|owner| owner.field_at(field.bit()) == Some(field));
            assert!(found, "{}", field.name());
        }
        assert_eq!((Field::SCRIPTS.name(), Field::SCRIPTS.bit()), ("obj_f_scripts_idx", 30));
        assert_eq!(Field::LOCATION.name(), "obj_f_location");
    }
}
