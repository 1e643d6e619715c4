//! The listing of an object.

use super::spelling::show_junk;
use crate::model::object::array::Array;
use crate::model::object::elements::Element;
use crate::model::object::id::ObjectId;
use crate::model::object::{Entry, Object, TYPE_OFFSET, Value};
use crate::tables::event::San;
use crate::tables::field::Field;
use opproof_base::listing::{Atom, Lister};

/// The words of a spell in an array. The last three are padding.
pub(crate) const SPELL_WORDS: [&str; 8] =
    ["spell", "class", "level", "state", "metamagic", "pad1", "pad2", "pad3"];

impl Object {
    /// Lists it as a block, which can be traced by the name `program` if that is given.
    pub(crate) fn show(&self, program: Option<usize>, out: &mut Lister<'_>) {
        let start = out.cursor();
        out.line("object").derived_field("version", 0..4).size(4);
        out.arg("type", self.object_type.name()).span(TYPE_OFFSET..TYPE_OFFSET + 4);
        let count = TYPE_OFFSET + 4..TYPE_OFFSET + 6;
        match self.wrong_count {
            Some(stored) => {
                out.named("field_count", stored).span(count.clone()).warn(format_args!(
                    "the field count is {stored}, but the bitmap marks {}",
                    self.set_bits()
                ))
            }
            None => out.derived_field("field_count", count.clone()),
        };
        out.derived_field("field bitmap", count.end..self.header_size());
        if let Some(guid) = self.guid() {
            out.key(guid);
        }
        if let Some(index) = program {
            out.program(index).comment(format_args!("#{index}"));
        }
        out.open();

        out.line("proto").arg("number", self.prototype()).span(8..12).derived_field("kind", 0..2);
        self.prototype.show_junk(0, out);
        out.size(ObjectId::SIZE).line("id");
        self.id.show(0, out);
        out.size(ObjectId::SIZE).seek(start + self.header_size());
        for &bit in &self.stray_bits {
            let byte = start + count.end + bit as usize / 8;
            out.line("stray_bit").key(bit).arg("bit", bit).file_span(byte..byte + 1);
            out.warn(format_args!(
                "bit {bit} stands for no field of a {}",
                self.object_type.name()
            ));
        }
        self.entries.iter().for_each(|entry| entry.show(out));
        out.close();
    }
}

impl Entry {
    fn show(&self, out: &mut Lister<'_>) {
        let (field, size) = (self.field, self.size());
        let end = out.cursor() + size;
        out.line(field.name()).about("field").key(field.name()).op(field.op());
        match &self.value {
            Value::Absent => _ = out.comment("no value, and none inherited"),
            Value::I32(bits) if field.holds_flags() => {
                out.arg("value", Atom::Hex((*bits as u32).into(), 8)).span(0..4);
            }
            Value::I32(value) => _ = out.arg("value", *value).span(0..4),
            Value::F32(value) => _ = out.arg("value", format_args!("{value}")).span(0..4),
            Value::I64(both) if field == Field::LOCATION => {
                out.named("x", *both as u32).span(1..5).named("y", (both >> 32) as u32).span(5..9);
            }
            Value::I64(bits) if field.holds_flags() => {
                out.arg("value", Atom::Hex(*bits as u64, 16)).span(1..9);
            }
            Value::I64(value) => _ = out.arg("value", *value).span(1..9),
            Value::Id(id) => id.show(1, out),
            Value::Text(text, end) => {
                out.derived_field("length", 1..5).arg("text", Atom::Text(text)).span(5..size - 1);
                out.named_if(*end != 0, "terminator", *end).span(size - 1..size);
                if *end != 0 {
                    out.warn(format_args!("{} does not end in NUL", field.name()));
                }
            }
            Value::Array(array) => array.show_line(field, out),
        }
        if field.storage().has_presence() {
            out.named_if(self.presence != 1, "presence", self.presence).span(0..1);
            if self.presence > 1 {
                out.warn(format_args!("the presence byte of {} is not 0 or 1", field.name()));
            }
        }
        match &self.value {
            Value::Array(array) if !array.fits_one_line() => array.show_block(end, out),
            _ => _ = out.size(size),
        }
    }
}

impl Array {
    /// Where the elements start in the bytes of a field, which begin with the presence byte.
    const ELEMENTS: usize = 1 + Self::HEAD_SIZE;

    /// Numbers stand on the field's line. Larger elements have a line each, in a block.
    fn fits_one_line(&self) -> bool {
        self.of().is_number()
    }

    fn show_line(&self, field: Field, out: &mut Lister<'_>) {
        let words = Self::ELEMENTS + self.len() * self.of().size();
        let bitmap = words + 4..words + 4 + 4 * self.words;
        out.derived_field("element size", 1..5).derived_field("element count", 5..9);
        if self.fits_one_line() {
            self.show_numbers(field, out);
        }
        if self.fits_one_line() && !self.is_dense() {
            let indices: Vec<_> = self.iter().map(|(index, _)| index.to_string()).collect();
            out.named("at", &*indices.join(",")).span(bitmap);
        } else {
            out.derived_field("index bitmap", bitmap);
        }
        out.named_if(self.words != self.usual_words(), "words", self.words);
        out.span(words..words + 4).spelling();
        show_junk("junk", &self.junk, 9, out);
    }

    fn show_numbers(&self, field: Field, out: &mut Lister<'_>) {
        let (size, is_opaque) = (self.of().size(), field.packs_records());
        for ((_, element), at) in self.iter().zip((Self::ELEMENTS..).step_by(size)) {
            match element {
                Element::I32(value) => out.arg("element", value).span(at..at + size),
                Element::I64(bits) if is_opaque => {
                    out.arg("element", Atom::Hex(bits as u64, 1)).opaque(at..at + size)
                }
                Element::I64(value) => out.arg("element", value).span(at..at + size),
                _ => continue,
            };
        }
    }

    fn show_block(&self, end: usize, out: &mut Lister<'_>) {
        out.size(Self::ELEMENTS).open();
        for (index, element) in self.iter() {
            match (element, San::from_number(index)) {
                (Element::Script(_), Some(san)) => {
                    out.line(san.name()).about("attachment").key(san).op(san.op())
                }
                _ => out.line("element").key(index).arg("index", index),
            };
            match element {
                Element::Id(id) => id.show(0, out),
                Element::Script(attachment) => {
                    attachment.show(0, out);
                    if index as usize >= San::COUNT {
                        out.warn(format_args!("no event has the number {index}"));
                    }
                }
                Element::Spell(words) => show_spell(words, out),
                Element::I32(_) | Element::I64(_) => {}
            }
            out.size(self.of().size());
        }
        out.seek(end);
        out.close();
    }
}

fn show_spell(words: [u32; 8], out: &mut Lister<'_>) {
    for ((name, word), at) in SPELL_WORDS.into_iter().zip(words).zip((0..).step_by(4)) {
        out.named_if(word != 0 || at == 0, name, word).span(at..at + 4);
        if name.starts_with("pad") {
            out.junk(at..at + 4);
        }
    }
}
