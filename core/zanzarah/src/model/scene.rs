//! Scenes: named sections with no sizes, so each must be understood in order to find the next.

use std::borrow::Cow;

use opproof_base::bytes::{Put, Reader};
use opproof_base::text::excerpt;
use opproof_base::{Error, ErrorKind, Result};

use super::actor::END_MARKER;
use super::record::{FieldValue, Record};
use crate::tables::{
    Field, LABELS, ListLayout, SECTION_LAYOUTS, SectionLayout, TRIGGER_CLASS, section_kind,
};

pub(crate) const SCENE_HEADER: &[u8] = b"[Scenefile]";

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Scene<'a> {
    pub(crate) sections: Vec<SceneSection<'a>>,
    pub(crate) end: SceneEnd<'a>,
    /// The ids of the triggers that the listing of a part takes out of its container.
    pub(crate) removals: Vec<u32>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct SceneSection<'a> {
    /// An index into [`SECTION_LAYOUTS`].
    pub(crate) kind: usize,
    pub(crate) head: Record<'a>,
    /// The items of each list of its layout. A list that is not stored is empty.
    pub(crate) lists: Vec<Vec<Record<'a>>>,
}

/// What follows the last section that is understood.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum SceneEnd<'a> {
    /// The end marker, and any bytes after it.
    Marker { trailing: Cow<'a, [u8]> },
    /// A section whose layout is not known, and the rest of the file.
    Unknown(Cow<'a, [u8]>),
}

impl<'a> Scene<'a> {
    pub(crate) fn read(bytes: &'a [u8]) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        if reader.sized("the header")? != SCENE_HEADER {
            return Err(Error::new(ErrorKind::Signature, 0, "a scene starts with [Scenefile]"));
        }
        let mut sections = Vec::new();
        let end = loop {
            let rest = reader.rest();
            match SceneSection::read(&mut reader) {
                Ok(Some(section)) => sections.push(section),
                Ok(None) => break SceneEnd::Marker { trailing: reader.rest().into() },
                Err(error) if error.kind() == ErrorKind::Unsupported => {
                    break SceneEnd::Unknown(rest.into());
                }
                Err(error) => return Err(error),
            }
        };
        Ok(Self { sections, end, removals: Vec::new() })
    }

    pub(crate) fn encode(&self, out: &mut Vec<u8>) {
        out.put_sized(SCENE_HEADER);
        self.sections.iter().for_each(|section| section.encode(out));
        match &self.end {
            SceneEnd::Marker { trailing } => {
                out.put_sized(END_MARKER);
                out.put(trailing);
            }
            SceneEnd::Unknown(rest) => out.put(rest),
        }
    }

    /// The sections called `name`, with their file offsets.
    pub(crate) fn sections_named(
        &self,
        name: &str,
    ) -> impl Iterator<Item = (usize, &SceneSection<'a>)> {
        let mut end = 4 + SCENE_HEADER.len();
        self.sections.iter().filter_map(move |section| {
            let start = end;
            end += section.size();
            (section.layout().name == name).then_some((start, section))
        })
    }

    /// The items of the sections called `name`, which must have one list, with their file offsets.
    pub(crate) fn items_of(&self, name: &str) -> impl Iterator<Item = (usize, &Record<'a>)> {
        self.sections_named(name).flat_map(|(start, section)| {
            let mut end = start + section.name_size() + 4;
            section.lists.iter().flatten().map(move |item| {
                let start = end;
                end += item.size();
                (start, item)
            })
        })
    }

    /// The label of each trigger that has one, by the trigger's id.
    pub(crate) fn trigger_labels(&self) -> impl Iterator<Item = (u32, &[u8])> {
        self.items_of(LABELS).filter_map(|(_, object)| match object.get("label")? {
            FieldValue::Bytes(label) if !label.is_empty() => {
                Some((labelled_trigger(object)?, &**label))
            }
            _ => None,
        })
    }

    /// The names that sections start with, as files store them, for a fuzzer's dictionary.
    pub(crate) fn keywords() -> Vec<Vec<u8>> {
        let names = SECTION_LAYOUTS.iter().map(|layout| format!("[{}]", layout.name).into_bytes());
        let names = names.chain([SCENE_HEADER.to_vec(), END_MARKER.to_vec()]);
        names.map(|name| [&(name.len() as u32).to_le_bytes(), &name[..]].concat()).collect()
    }
}

impl Default for SceneEnd<'_> {
    fn default() -> Self {
        Self::Marker { trailing: Cow::default() }
    }
}

impl<'a> SceneSection<'a> {
    /// A section that is one list of `items`. `name` must be that of such a section.
    pub(crate) fn of_items(name: &str, items: Vec<Record<'a>>) -> Self {
        let kind = section_kind(name.as_bytes()).expect("callers name a section of the table");
        Self { kind, head: Record::default(), lists: vec![items] }
    }

    pub(crate) fn layout(&self) -> &'static SectionLayout {
        &SECTION_LAYOUTS[self.kind]
    }

    /// The bytes of its name, with the length and the brackets.
    pub(crate) fn name_size(&self) -> usize {
        4 + self.layout().name.len() + 2
    }

    /// The lists that the file holds, with their layouts.
    pub(crate) fn stored_lists(
        &self,
    ) -> impl Iterator<Item = (&'static ListLayout, &[Record<'a>])> {
        let lists = self.layout().lists.iter().zip(self.lists.iter().map(Vec::as_slice));
        lists.filter(|(list, _)| self.head.meets(list.condition, &self.head))
    }

    fn size(&self) -> usize {
        let list_size = |(list, items): (&ListLayout, &[Record<'_>])| {
            4 * usize::from(list.has_count) + items.iter().map(Record::size).sum::<usize>()
        };
        let end = self.layout().end_marker.map_or(0, |_| 4);
        self.name_size()
            + self.head.size()
            + self.stored_lists().map(list_size).sum::<usize>()
            + end
    }

    /// The next section, or `None` at the end marker. One whose layout is not known is an error of
    /// the kind `Unsupported`.
    fn read(reader: &mut Reader<'a>) -> Result<Option<Self>> {
        let offset = reader.offset();
        let name = reader.sized("a section's name")?;
        if name == END_MARKER {
            return Ok(None);
        }
        let bare = name.strip_prefix(b"[").and_then(|name| name.strip_suffix(b"]"));
        let Some(kind) = bare.and_then(section_kind) else {
            let name = excerpt(&String::from_utf8_lossy(name));
            let message = format!("the section `{name}` is not known");
            return Err(Error::new(ErrorKind::Unsupported, offset, message));
        };
        let within =
            |error: Error| error.within(format_args!("section {}", SECTION_LAYOUTS[kind].name));
        Self::read_payload(reader, kind).map(Some).map_err(within)
    }

    fn read_payload(reader: &mut Reader<'a>, kind: usize) -> Result<Self> {
        let layout = &SECTION_LAYOUTS[kind];
        let head = Record::read(reader, layout.head, &Record::default())?;
        let mut lists: Vec<Vec<_>> = Vec::new();
        for list in layout.lists {
            let count = if !head.meets(list.condition, &head) {
                0
            } else if list.has_count {
                // Every item has at least four bytes.
                reader.count(4, "the number of items")?
            } else {
                lists.first().map_or(0, Vec::len)
            };
            let items = (0..count).map(|_| Record::read(reader, list.fields, &head));
            lists.push(items.collect::<Result<_>>()?);
        }
        if let Some(marker) = layout.end_marker
            && reader.u32("the end marker")? != marker
        {
            let message = format!("it does not end in {marker:#X}, so its layout is not known");
            return Err(Error::new(ErrorKind::Unsupported, reader.offset(), message));
        }
        Ok(Self { kind, head, lists })
    }

    fn encode(&self, out: &mut Vec<u8>) {
        let layout = self.layout();
        out.put_len(layout.name.len() + 2);
        ["[", layout.name, "]"].iter().for_each(|text| out.put(text.as_bytes()));
        self.head.encode(out);
        for (list, items) in self.stored_lists() {
            if list.has_count {
                out.put_len(items.len());
            }
            items.iter().for_each(|item| item.encode(out));
        }
        layout.end_marker.into_iter().for_each(|marker| out.put_u32(marker));
    }
}

/// Why the section at the start of `rest` is not understood. `None` if it is, or if it is cut off.
pub(crate) fn why_unknown(rest: &[u8]) -> Option<String> {
    let error = SceneSection::read(&mut Reader::new(rest)).err()?;
    (error.kind() == ErrorKind::Unsupported).then(|| error.message().to_owned())
}

/// The id of the trigger that an item of the section `Scene` labels, unless it labels a model.
pub(super) fn labelled_trigger(object: &Record<'_>) -> Option<u32> {
    object.number("id").filter(|_| object.number("class") == Some(TRIGGER_CLASS))
}

/// An item of the section `Scene` with an empty label.
pub(crate) fn blank_label<'a>(id: u32, class: u32) -> Record<'a> {
    let fields = SceneSection::of_items(LABELS, Vec::new()).layout().lists[0].fields;
    let value = |field: &'static Field| match field.name {
        "id" => (field, FieldValue::Number(id)),
        "class" => (field, FieldValue::Number(class)),
        _ => (field, FieldValue::zero(field.storage)),
    };
    Record(fields.iter().map(value).collect())
}
