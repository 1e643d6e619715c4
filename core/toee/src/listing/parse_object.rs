//! Reading the listing of an object. Its lines may come in any order.

use std::collections::{BTreeMap, BTreeSet};

use super::object::SPELL_WORDS;
use super::spelling::{parse_bytes, parse_i32, parse_signed_32, parse_signed_64};
use crate::model::attachment::Attachment;
use crate::model::float::Float;
use crate::model::object::array::{Array, check_words};
use crate::model::object::elements::Element;
use crate::model::object::id::{ObjectId, Target};
use crate::model::object::{Entry, Object, Value};
use crate::tables::event::San;
use crate::tables::field::{Field, ObjectType};
use crate::tables::storage::{ElementKind, Storage};
use opproof_base::listing::{Line, Parser, Token};
use opproof_base::{Error, ErrorKind, Result};

/// What the lines of an object's block have said so far.
struct Draft {
    object_type: ObjectType,
    prototype: Option<ObjectId>,
    id: Option<ObjectId>,
    stray_bits: BTreeSet<u32>,
    entries: BTreeMap<Field, Entry>,
    /// The attachments that stand outside the script array's block, with their offsets.
    loose: Vec<(San, Attachment, usize)>,
}

impl Object {
    /// Reads an `object` line and its block.
    pub(crate) fn parse<'t>(listing: &mut Parser<'t>, line: &mut Line<'t>) -> Result<Self> {
        let object_type = ObjectType::parse(line.arg("an object type")?)?;
        let count = line.named("field_count").map(|token| token.int()).transpose()?;
        let (stray_bits, entries, loose) = Default::default();
        let mut draft =
            Draft { object_type, prototype: None, id: None, stray_bits, entries, loose };
        listing.block(line, |listing, line| draft.take(listing, line))?;

        let no_prototype = || line.error(ErrorKind::Syntax, "this object needs a `proto` line");
        let mut object = Self {
            object_type,
            prototype: draft.prototype.ok_or_else(no_prototype)?,
            id: draft.id.unwrap_or_default(),
            wrong_count: None,
            stray_bits: draft.stray_bits.into_iter().collect(),
            entries: draft.entries.into_values().collect(),
        };
        attach_loose(&mut object, draft.loose)?;
        count.into_iter().for_each(|count| object.keep_count(count));
        Ok(object)
    }
}

impl Draft {
    fn take<'t>(&mut self, listing: &mut Parser<'t>, line: &mut Line<'t>) -> Result<()> {
        let is_repeated = match line.name() {
            "proto" => self.prototype.replace(parse_prototype(line)?).is_some(),
            "id" => self.id.replace(parse_own_id(line)?).is_some(),
            "stray_bit" => !self.stray_bits.insert(parse_stray_bit(self.object_type, line)?),
            name => {
                if let Some(san) = San::named(name) {
                    self.loose.push((san, Attachment::parse(line)?, line.offset()));
                    return Ok(());
                }
                let field = self.field_of(line)?;
                self.entries.insert(field, Entry::parse(field, listing, line)?).is_some()
            }
        };
        if is_repeated {
            return Err(repeated(line.offset(), line.name()));
        }
        Ok(())
    }

    fn field_of(&self, line: &Line<'_>) -> Result<Field> {
        let field = Field::named(line.name()).ok_or_else(|| {
            let names = Field::all().map(Field::name).chain(San::all().map(San::name));
            line.unknown("field", names.chain(["proto", "id", "stray_bit"]))
        })?;
        self.object_type.check_owns(field, line.offset()).map(|()| field)
    }
}

/// Moves the attachments that stand outside the script array's block into the array.
fn attach_loose(object: &mut Object, loose: Vec<(San, Attachment, usize)>) -> Result<()> {
    for (san, attachment, offset) in loose {
        let mut taken = object.own_scripts().into_iter().flat_map(|array| array.elements);
        if taken.any(|(index, ..)| index == san.number()) {
            return Err(repeated(offset, san.name()));
        }
        object.attach(san, Some(attachment)).map_err(|error| error.at(offset))?;
    }
    Ok(())
}

fn repeated(offset: usize, what: &str) -> Error {
    Error::new(ErrorKind::Mismatch, offset, format!("`{what}` is given twice"))
}

fn parse_prototype(line: &mut Line<'_>) -> Result<ObjectId> {
    let number = line.arg("a prototype number")?.int()?;
    let target = Target::Prototype { number, tail: parse_bytes("tail", line)? };
    Ok(ObjectId::new(target, parse_bytes("junk", line)?))
}

fn parse_own_id(line: &mut Line<'_>) -> Result<ObjectId> {
    let token = line.arg("an id")?;
    let id = ObjectId::parse(token, line)?;
    match id.target() {
        Target::Null { .. } | Target::Permanent(_) => Ok(id),
        _ => Err(token.expected("`null` or a GUID")),
    }
}

fn parse_stray_bit(object_type: ObjectType, line: &mut Line<'_>) -> Result<u32> {
    let token = line.arg("a bit number")?;
    let bit: u32 = token.int()?;
    if bit as usize >= 32 * object_type.words() || object_type.field_at(bit).is_some() {
        return Err(token.expected("a bit of the bitmap that stands for no field"));
    }
    Ok(bit)
}

impl Entry {
    fn parse<'t>(field: Field, listing: &mut Parser<'t>, line: &mut Line<'t>) -> Result<Self> {
        let storage = field.storage();
        let presence =
            if storage.has_presence() { line.named_or("presence", 1, Token::int)? } else { 1 };
        let value = match storage {
            _ if presence == 0 => Value::Absent,
            // Flags have no sign, and JSON gives them in decimal.
            Storage::I32 if field.holds_flags() => Value::I32(parse_i32(&line.arg("a number")?)?),
            Storage::I32 => Value::I32(parse_signed_32(&line.arg("a number")?, line)?),
            Storage::F32 => Value::F32(Float::parse(&line.arg("a number")?)?),
            Storage::I64 if field == Field::LOCATION => {
                let (x, y): (u32, u32) = (line.required("x")?.int()?, line.required("y")?.int()?);
                Value::I64((u64::from(y) << 32 | u64::from(x)) as i64)
            }
            Storage::I64 => Value::I64(parse_signed_64(&line.arg("a number")?, line)?),
            Storage::Id => {
                let token = line.arg("an id")?;
                Value::id(ObjectId::parse(token, line)?, token.offset())?
            }
            Storage::Text => Value::Text(
                line.arg("a text")?.text()?,
                line.named_or("terminator", 0, Token::int)?,
            ),
            Storage::Array(of) => Value::Array(Array::parse(of, listing, line)?),
        };
        Ok(Self { field, presence, value })
    }
}

impl Array {
    fn parse<'t>(of: ElementKind, listing: &mut Parser<'t>, line: &mut Line<'t>) -> Result<Self> {
        let (junk, mut elements) = (parse_bytes("junk", line)?, BTreeMap::new());
        let mut add = |index: u32, element, offset| {
            check_words(index as usize / 32 + 1, offset)?;
            let san = San::from_number(index).filter(|_| of == ElementKind::Script);
            match (elements.insert(index, element), san) {
                (None, _) => Ok(()),
                (Some(_), Some(san)) => Err(repeated(offset, san.name())),
                (Some(_), None) => Err(repeated(offset, &format!("element {index}"))),
            }
        };
        if of.is_number() {
            parse_numbers(of, line, add)?;
        } else {
            listing.block(line, |_, line| {
                let index = parse_index(of, line)?;
                add(index, Element::parse(of, line)?, line.offset())
            })?;
        }
        let mut array = Self::new(of, junk, &elements);
        let words = line.named_or("words", array.usual_words(), |token| {
            let words = token.int()?;
            check_words(words, token.offset()).map(|()| words)
        })?;
        array.words = words.max(array.needed_words());
        Ok(array)
    }
}

/// Reads the numbers on an array's line. `at=` gives their indices, or else they count from 0.
fn parse_numbers(
    of: ElementKind,
    line: &mut Line<'_>,
    mut add: impl FnMut(u32, Element, usize) -> Result<()>,
) -> Result<()> {
    let at = line.named("at");
    let mut indices = at.iter().flat_map(Token::list);
    let mut next = 0;
    while let Some(token) = line.optional_arg() {
        let index = indices.next().map_or(Ok(next), |index| index.int())?;
        add(index, Element::number(of, &token, line)?, token.offset())?;
        next = index + 1;
    }
    match indices.next() {
        Some(spare) => Err(spare.error(ErrorKind::Mismatch, "this index has no number")),
        None => Ok(()),
    }
}

fn parse_index(of: ElementKind, line: &mut Line<'_>) -> Result<u32> {
    if line.name() == "element" {
        return line.arg("an index")?.int();
    }
    if of != ElementKind::Script {
        return Err(line.unknown("line", ["element"]));
    }
    let unknown = || line.unknown("event", San::all().map(San::name));
    San::named(line.name()).map(San::number).ok_or_else(unknown)
}

impl Element {
    fn parse(of: ElementKind, line: &mut Line<'_>) -> Result<Self> {
        Ok(match of {
            ElementKind::I32 | ElementKind::I64 => Self::number(of, &line.arg("a number")?, line)?,
            ElementKind::Id => Self::Id(ObjectId::parse(line.arg("an id")?, line)?),
            ElementKind::Script => Self::Script(Attachment::parse(line)?),
            ElementKind::Spell => {
                let mut words = [0; 8];
                for (word, name) in words.iter_mut().zip(SPELL_WORDS) {
                    *word = line.named_or(name, 0, Token::int)?;
                }
                Self::Spell(words)
            }
        })
    }

    fn number(of: ElementKind, token: &Token<'_>, line: &mut Line<'_>) -> Result<Self> {
        if of == ElementKind::I32 {
            parse_signed_32(token, line).map(Self::I32)
        } else {
            parse_signed_64(token, line).map(Self::I64)
        }
    }
}
