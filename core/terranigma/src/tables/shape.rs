//! What is laid out like a command but is no code: spawn lists, headers and tables.

use std::sync::LazyLock;

use super::layout::Layout;

/// A kind of record, header or table.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    /// A word of a table of maps.
    Map,
    /// The header of a spawn list.
    List,
    Spawn00,
    Spawn01,
    Spawn80,
    SpawnF0,
    JumpIf,
    SpawnFb,
    SpawnFd,
    SpawnFe,
    EndList,
    ActorHeader,
    ShortHeader,
    Choices,
}

const WITH_SPRITE: &str = "x:u8, y:u8, parameter:u8, actor:actor24, sprite:data24, extra:extra";

/// Each shape with its name, the first byte of a record, and the fields after it.
const SHAPES: [(Shape, &str, Option<u8>, &str); 14] = [
    (Shape::Map, "map", None, "list:list16"),
    (Shape::List, "list", None, "header:u16"),
    (Shape::Spawn00, "spawn_00", Some(0x00), WITH_SPRITE),
    (Shape::Spawn01, "spawn_01", Some(0x01), WITH_SPRITE),
    // Whether a header precedes this script is not known, so it is not followed.
    (Shape::Spawn80, "spawn_80", Some(0x80), "script:data24, sprite:data24"),
    (Shape::SpawnF0, "spawn_f0", Some(0xF0), "args:raw6"),
    (Shape::JumpIf, "jump_if", Some(0xFA), "flags:list_chain, target:record16"),
    (Shape::SpawnFb, "spawn_fb", Some(0xFB), "parameter:u8, actor:short_actor24"),
    (Shape::SpawnFd, "spawn_fd", Some(0xFD), "x:u8, y:u8, parameter:u8, actor:actor24"),
    (Shape::SpawnFe, "spawn_fe", Some(0xFE), "parameter:u8, actor:actor24"),
    (Shape::EndList, "end_list", Some(0xFF), ""),
    (Shape::ActorHeader, "actor_header", None, "pose:u8, flags_04:u16, flags_06:u16"),
    (Shape::ShortHeader, "short_header", None, "args:raw3"),
    (Shape::Choices, "choices", None, "cancel:code16, options:options"),
];

static LAYOUTS: LazyLock<[Layout; SHAPES.len()]> = LazyLock::new(|| {
    SHAPES.map(|(.., fields)| Layout::parse(fields).expect("the built-in layouts are well formed"))
});

impl Shape {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        SHAPES.iter().map(|row| row.0)
    }

    /// The record of a spawn list that starts with `tag`.
    pub(crate) fn of_record(tag: u8) -> Option<Self> {
        Self::all().find(|shape| shape.tag() == Some(tag))
    }

    pub(crate) fn name(self) -> &'static str {
        SHAPES[self as usize].1
    }

    /// Its first byte, if it is a record of a spawn list.
    pub(crate) fn tag(self) -> Option<u8> {
        SHAPES[self as usize].2
    }

    /// The fields after the tag.
    pub(crate) fn layout(self) -> &'static Layout {
        &LAYOUTS[self as usize]
    }
}
