//! The baseline: FBS tables, AED files and ToEE objects as a user of binrw would declare them.
//!
//! They keep every byte, as ours do, and use binrw's fast paths (counted vectors of plain numbers).

use std::io::{Cursor, Read, Seek};
use std::sync::LazyLock;

use binrw::{BinRead, BinResult, BinWrite, Endian, VecArgs, binrw};

/// Decodes and encodes.
pub(crate) fn round_trip<T>(bytes: &[u8]) -> BinResult<Vec<u8>>
where
    T: for<'a> BinRead<Args<'a> = ()> + for<'a> BinWrite<Args<'a> = ()>,
{
    let mut out = Cursor::new(Vec::with_capacity(bytes.len()));
    T::read_le(&mut Cursor::new(bytes))?.write_le(&mut out)?;
    Ok(out.into_inner())
}

#[binrw]
struct Sized {
    #[bw(calc = bytes.len() as u32)]
    len: u32,
    #[br(count = len)]
    bytes: Vec<u8>,
}

#[binrw]
pub(crate) struct Table {
    #[bw(calc = rows.len() as u32)]
    count: u32,
    #[br(count = count)]
    rows: Vec<Row>,
    #[br(parse_with = rest)]
    trailing: Vec<u8>,
}

#[binrw]
struct Row {
    uid: u32,
    #[bw(calc = cells.len() as u32)]
    count: u32,
    #[br(count = count)]
    cells: Vec<Cell>,
}

/// The type is read once and picks the variant, so that binrw never has to try one and go back.
#[binrw]
struct Cell {
    kind: u32,
    column: u32,
    #[bw(calc = payload.size())]
    size: u32,
    #[br(args(kind, size))]
    payload: Payload,
}

#[binrw]
#[br(import(kind: u32, size: u32), return_unexpected_error)]
enum Payload {
    #[br(pre_assert((kind, size) == (1, 4)))]
    Integer(i32),
    #[br(pre_assert((kind, size) == (3, 8)))]
    Reference(u32, u32),
    #[br(pre_assert((kind, size) == (4, 1)))]
    Byte(u8),
    Bytes(#[br(count = size)] Vec<u8>),
}

impl Payload {
    fn size(&self) -> u32 {
        match self {
            Self::Integer(_) => 4,
            Self::Reference(..) => 8,
            Self::Byte(_) => 1,
            Self::Bytes(bytes) => bytes.len() as u32,
        }
    }
}

#[binrw]
pub(crate) struct Actor {
    #[br(assert(header.bytes == b"[ActorExDescriptionFile]"))]
    header: Sized,
    #[br(parse_with = binrw::helpers::until(|section: &Section| section.name.bytes == b"[EOS]"))]
    sections: Vec<Section>,
    #[br(parse_with = rest)]
    trailing: Vec<u8>,
}

#[binrw]
struct Section {
    name: Sized,
    #[br(if(name.bytes.starts_with(b"[ModelF") || name.bytes.starts_with(b"[AnimationF")))]
    file: Option<Sized>,
    #[br(if(!name.bytes.starts_with(b"[ModelF") && name.bytes != b"[EOS]"))]
    number: Option<i32>,
}

/// The words of the field bitmap, by object type.
const WORDS: [usize; 17] = [4, 4, 5, 5, 7, 7, 8, 8, 8, 8, 9, 9, 9, 11, 13, 13, 9];

#[derive(Clone, Copy, PartialEq)]
enum Storage {
    Word,
    Long,
    Id,
    Text,
    Array,
}

/// The storage of each bit of the field bitmap.
static STORAGE: LazyLock<Vec<Storage>> = LazyLock::new(|| {
    let mut storage = vec![Storage::Word; 13 * 32];
    let tables = opproof::core::registry().tables();
    for row in tables.iter().filter(|table| table.name() == "toee-fields").flat_map(|t| t.rows()) {
        storage[row.code as usize - 1] = match row.layout.as_str() {
            "i32" | "f32" => Storage::Word,
            "i64" => Storage::Long,
            "id" => Storage::Id,
            "string" => Storage::Text,
            _ => Storage::Array,
        };
    }
    storage
});

/// If `PLAIN`, the elements of its arrays stay plain bytes, which is less work than ours do.
#[binrw]
#[brw(magic = 0x77_u32)]
pub(crate) struct Object<const PLAIN: bool> {
    prototype: Id,
    id: Id,
    #[br(assert((kind as usize) < WORDS.len()))]
    kind: u32,
    count: u16,
    #[br(count = WORDS[kind as usize])]
    bitmap: Vec<u32>,
    #[br(parse_with = fields, args(&bitmap, count))]
    fields: Vec<Field<PLAIN>>,
}

#[binrw]
struct Id {
    kind: u16,
    junk: [u8; 6],
    body: [u8; 16],
}

#[binrw]
#[br(import(storage: Storage), return_unexpected_error)]
enum Field<const PLAIN: bool> {
    #[br(pre_assert(storage == Storage::Word))]
    Word(u32),
    Optional {
        presence: u8,
        #[br(if(presence != 0), args(storage))]
        value: Option<Value<PLAIN>>,
    },
}

#[binrw]
#[br(import(storage: Storage), return_unexpected_error)]
enum Value<const PLAIN: bool> {
    #[br(pre_assert(storage == Storage::Long))]
    Long(u64),
    #[br(pre_assert(storage == Storage::Array))]
    Array(Array<PLAIN>),
    #[br(pre_assert(storage == Storage::Id))]
    Id(Id),
    Text(Sized, u8),
}

#[binrw]
struct Array<const PLAIN: bool> {
    size: u32,
    count: u32,
    junk: u32,
    #[br(parse_with = elements, args(size, count as usize, PLAIN))]
    elements: Elements,
    #[bw(calc = bitmap.len() as u32)]
    words: u32,
    #[br(count = words)]
    bitmap: Vec<u32>,
}

#[derive(BinWrite)]
enum Elements {
    Bytes(Vec<u8>),
    Words(Vec<i32>),
    Longs(Vec<i64>),
    Ids(Vec<Id>),
    Scripts(Vec<Attachment>),
    Spells(Vec<[u32; 8]>),
}

#[binrw]
struct Attachment {
    flags: u32,
    counters: [u8; 4],
    script: i32,
}

/// A derived enum would try each kind in turn, and make an error for each that it passes.
#[binrw::parser(reader, endian)]
fn elements(size: u32, count: usize, is_plain: bool) -> BinResult<Elements> {
    if is_plain {
        let args = VecArgs { count: size as usize * count, inner: () };
        return Vec::read_options(reader, endian, args).map(Elements::Bytes);
    }
    let args = VecArgs { count, inner: () };
    match size {
        4 => Vec::read_options(reader, endian, args).map(Elements::Words),
        8 => Vec::read_options(reader, endian, args).map(Elements::Longs),
        12 => Vec::read_options(reader, endian, args).map(Elements::Scripts),
        24 => Vec::read_options(reader, endian, args).map(Elements::Ids),
        _ => Vec::read_options(reader, endian, args).map(Elements::Spells),
    }
}

#[binrw::parser(reader, endian)]
fn fields<const PLAIN: bool>(bitmap: &[u32], count: u16) -> BinResult<Vec<Field<PLAIN>>> {
    let mut fields = Vec::with_capacity(count.into());
    for (index, mut word) in bitmap.iter().copied().enumerate() {
        while word != 0 {
            let storage = STORAGE[index * 32 + word.trailing_zeros() as usize];
            fields.push(Field::read_options(reader, endian, (storage,))?);
            word &= word - 1;
        }
    }
    Ok(fields)
}

fn rest(reader: &mut (impl Read + Seek), _: Endian, (): ()) -> BinResult<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes)?;
    Ok(bytes)
}
