//! Makes scenes from the layouts of their sections.

use std::convert::Infallible;

use opproof_base::Dice;

use super::values::{Style, random_text, random_uid};
use crate::model::{FieldValue, Record, Scene, SceneEnd, SceneSection, blank_label};
use crate::tables::{
    Field, LABELLED_CLASSES, LABELS, Role, SECTION_LAYOUTS, Storage, TRIGGERS, USUAL_SECTIONS,
    section_kind,
};

/// Words at which a reader is most likely to go wrong. As floats, they include NaN and -0.
const EXTREME_WORDS: [u32; 7] = [0, 1, 0x7F80_0000, 0x7FFF_FFFF, 0x8000_0000, UNSET, u32::MAX];
/// What the game's editor leaves in memory that it has not set.
const UNSET: u32 = 0xCDCD_CDCD;

/// A scene with any sections in any order, which may end in an unknown one.
pub(crate) fn any<'a>(dice: &mut Dice<'_>) -> Scene<'a> {
    let mut draft = SceneDraft { dice, style: Style::Any, last_id: 0 };
    let count = draft.dice.range(0..=8);
    let sections = (0..count).map(|_| draft.any_section()).collect();
    let end = match dice.below(12) {
        11 => SceneEnd::Unknown([b"\x08\0\0\0[Models]", &dice.bytes(0..=16)[..]].concat().into()),
        10 => SceneEnd::Marker { trailing: dice.bytes(1..=8).into() },
        _ => SceneEnd::default(),
    };
    Scene { sections, end, removals: Vec::new() }
}

/// A scene with the sections of the real one in their order, and a label for each object.
pub(crate) fn game_like<'a>(dice: &mut Dice<'_>) -> Scene<'a> {
    let mut draft = SceneDraft { dice, style: Style::GameLike, last_id: 0 };
    let sections = (0..USUAL_SECTIONS).map(|kind| draft.section(kind)).collect();
    let mut scene = Scene { sections, ..Scene::default() };
    let labels_of = |(class, section)| {
        let ids = scene.items_of(section).filter_map(|(_, object)| object.number("id"));
        ids.map(move |id| blank_label(id, class))
    };
    let labels =
        SceneSection::of_items(LABELS, LABELLED_CLASSES.into_iter().flat_map(labels_of).collect());
    // The usual sections stand in the order of their kinds.
    let position = labels.kind;
    scene.sections[position] = labels;
    scene
}

struct SceneDraft<'d, 'e> {
    dice: &'d mut Dice<'e>,
    style: Style,
    /// Ids count up, so that no two items have the same one.
    last_id: u32,
}

impl SceneDraft<'_, '_> {
    fn any_section<'a>(&mut self) -> SceneSection<'a> {
        // Triggers are what scripts, lint and `--select` work on, so they come most often.
        let triggers = section_kind(TRIGGERS.as_bytes()).filter(|_| self.dice.one_in(4));
        let kind = triggers.unwrap_or_else(|| self.dice.below(SECTION_LAYOUTS.len()));
        self.section(kind)
    }

    fn section<'a>(&mut self, kind: usize) -> SceneSection<'a> {
        let layout = &SECTION_LAYOUTS[kind];
        let head = self.record(layout.head, &Record::default());
        let mut lists: Vec<Vec<_>> = Vec::new();
        for list in layout.lists {
            let count = if !head.meets(list.condition, &head) {
                0
            } else if list.has_count {
                self.dice.range(0..=if layout.name == TRIGGERS { 8 } else { 3 })
            } else {
                lists.first().map_or(0, Vec::len)
            };
            lists.push((0..count).map(|_| self.record(list.fields, &head)).collect());
        }
        SceneSection { kind, head, lists }
    }

    fn record<'a>(&mut self, fields: &'static [Field], head: &Record<'_>) -> Record<'a> {
        let Ok(record) = Record::build::<Infallible>(fields, head, |field| Ok(self.value(field)));
        record
    }

    fn value<'a>(&mut self, field: &Field) -> FieldValue<'a> {
        match field.storage {
            Storage::U8 => FieldValue::Number(self.number(field) & 0xFF),
            Storage::U32 | Storage::I32 => FieldValue::Number(self.number(field)),
            Storage::RowOf(table) => FieldValue::Number(random_uid(self.dice, table).0),
            Storage::Floats(count) => FieldValue::Words((0..count).map(|_| self.float()).collect()),
            Storage::Ids => FieldValue::Words(self.dice.list(0..=3, |dice| dice.range(0..=9))),
            Storage::Text if self.style.oddity(self.dice, 64) => {
                FieldValue::Bytes(vec![b'a'; self.dice.range(255..=256)].into())
            }
            Storage::Text => FieldValue::Bytes(random_text(self.dice, self.style).into()),
            Storage::Bytes(count) if field.role == Role::Padding => {
                FieldValue::Bytes(vec![UNSET as u8; count].into())
            }
            Storage::Bytes(count) => FieldValue::Bytes(self.dice.bytes(count..=count).into()),
        }
    }

    fn number(&mut self, field: &Field) -> u32 {
        if !field.is_closed && self.style.oddity(self.dice, 8) {
            return *self.dice.pick(&EXTREME_WORDS);
        }
        match field.values {
            _ if field.role == Role::Key => {
                self.last_id += self.dice.range(1..=3);
                self.last_id
            }
            [] => self.dice.range(0..=9),
            // The first value is the one that the real scene has.
            [(first, _), ..]
                if self.style == Style::GameLike && ["version", "size"].contains(&field.name) =>
            {
                *first as u32
            }
            values => self.dice.pick(values).0 as u32,
        }
    }

    fn float(&mut self) -> u32 {
        if self.style.oddity(self.dice, 16) {
            return if self.dice.one_in(2) {
                self.dice.u32()
            } else {
                *self.dice.pick(&EXTREME_WORDS)
            };
        }
        (f32::from(self.dice.u8() as i8) / 4.0).to_bits()
    }
}
