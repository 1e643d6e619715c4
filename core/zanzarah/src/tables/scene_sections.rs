//! The sections of a scene. The decoder, the encoder, the listing and the generator read these rows.
//!
//! One real scene confirms the sizes of what it holds. The rest, and most names, follow zzio.

use opproof_base::{Behaviour, Row, Table};

use super::scene_layout::Condition::*;
use super::scene_layout::Storage::*;
use super::scene_layout::{Condition, Field, ListLayout, Role, SectionLayout, Storage};
use super::uid::TableId;
use super::values::Values;

pub(crate) static SCENE_SECTIONS: Table =
    Table::new("zanzarah-scene-sections", || (0..).zip(SECTION_LAYOUTS).map(describe).collect());

/// The kinds of trigger that matter to scripts.
pub(crate) const DOORWAY_TRIGGER: u32 = 0;
pub(crate) const NPC_TRIGGER: u32 = 3;
pub(crate) const CAMERA_TRIGGER: u32 = 4;
pub(crate) const WAYPOINT_TRIGGER: u32 = 5;
pub(crate) const WILD_FAIRY_TRIGGER: u32 = 8;
pub(crate) const ITEM_TRIGGER: u32 = 30;

/// The classes of the objects that the section `Scene` labels, with the sections that hold them.
pub(crate) const LABELLED_CLASSES: [(u32, &str); 3] =
    [(2, "FOModels_v4"), (3, "Models_v3"), (TRIGGER_CLASS, TRIGGERS)];
pub(crate) const TRIGGER_CLASS: u32 = 4;

pub(crate) const TRIGGERS: &str = "Triggers";
pub(crate) const LABELS: &str = "Scene";
pub(crate) const DATASET: &str = "Dataset";

/// How many rows, from the first on, the real scene holds. It has each once and in this order.
pub(crate) const USUAL_SECTIONS: usize = 20;

pub(crate) static SECTION_LAYOUTS: &[SectionLayout] = &[
    single("Version", "who saved the scene, and when", VERSION),
    single("Misc", "the world's geometry, its light and its fog", MISC),
    single("Backdrop", "the sky", &[required("file", Text)]),
    with_list("Lights", "lights", &[counted("light", LIGHT)]),
    with_list("FOModels_v4", "models that fade out with distance", &[counted("model", FO_MODEL)]),
    with_list("Models_v3", "models", &[counted("model", MODEL)]),
    with_list("DynamicModels", "its purpose is not known", &[counted("model", DYNAMIC_MODEL)]),
    with_list(
        TRIGGERS,
        "NPCs, waypoints, cameras, doorways and other places",
        &[counted("trigger", TRIGGER)],
    ),
    with_list("3DSamples_v2", "sounds at a place", &[counted("sample", SAMPLE_3D)]),
    with_list("2DSamples_v2", "sounds with no place", &[counted("sample", SAMPLE_2D)]),
    single("AmbientSound", "the background sound", &[required("value", U32)]),
    single("Music", "the music", &[required("value", U32)]),
    with_list("Effects_v2", "particle effects", &[counted("effect", EFFECT_V2)]),
    with_list(LABELS, "a label for each model and trigger", &[counted("object", LABEL)]),
    with_list(
        "VertexModifiers",
        "its purpose is not known",
        &[counted("modifier", VERTEX_MODIFIER)],
    ),
    with_list(
        "Behaviours",
        "what models do, such as being a door",
        &[counted("behaviour", BEHAVIOUR)],
    ),
    single(DATASET, "the scene's number, kind and name", DATASET_FIELDS),
    single("SceneOrigin", "the origin", &[required("position", VECTOR)]),
    with_list(
        "TextureProperties",
        "the sound of steps on each texture",
        &[counted("texture", TEXTURE)],
    ),
    SectionLayout {
        name: "WaypointSystem",
        summary: "a net of points, which scripts do not name",
        head: &[
            required("version", U32).usually(&[
                (6, ""),
                (1, ""),
                (2, ""),
                (3, ""),
                (4, ""),
                (5, ""),
            ]),
            optional("start_marker", U32).only(&[(0, "")]),
            unknown("unknown", Bytes(24)).when(AtLeast("version", 5)),
        ],
        lists: &[
            counted("point", POINT),
            ListLayout {
                condition: AtLeast("version", 2),
                ..counted("group", &[ID, optional("compatible", Ids)])
            },
            ListLayout {
                condition: AtLeast("version", 3),
                has_count: false,
                ..counted("visible", &[optional("points", Ids)])
            },
        ],
        end_marker: Some(0xFFFF),
    },
    with_list("3DSamples_v3", "sounds at a place", &[counted("sample", SAMPLE_3D)]),
    with_list("Effects", "particle effects, in their older layout", &[counted("effect", EFFECT)]),
    single("SoundProvider", "its purpose is not known", &[required("value", U32)]),
];

const VECTOR: Storage = Floats(3);
const COLOR: Storage = Bytes(4);
const ID: Field = Field::new("id", U32, Role::Key);
const FILE: Field = required("file", Text);
const POSITION: Field = required("position", VECTOR);
const DIRECTION: Field = required("direction", VECTOR);
const YES_OR_NO: Values = &[(0, "no"), (1, "yes")];

const VERSION: &[Field] = &[
    required("author", Text),
    required("country", U32).usually(&[(0, ""), (1, "")]),
    required("build_type", U32).usually(&[(0, ""), (1, "")]),
    unknown("unknown1", U32),
    required("build", U32),
    required("date", Text),
    required("time", Text),
    required("year", U32),
    unknown("unknown2", U32),
];

const HAS_FOG: Condition = NoneOf("fog", &[0]);
const MISC: &[Field] = &[
    required("world", Text),
    required("world_folder", Text),
    required("texture_folder", Text),
    required("ambient_light", Floats(4)),
    unknown("unknown1", VECTOR),
    unknown("unknown2", VECTOR),
    required("clear_color", COLOR),
    required("fog", U8).usually(&[
        (0, "none"),
        (1, "linear"),
        (2, "exponential"),
        (3, "exponential2"),
    ]),
    required("fog_color", COLOR).when(HAS_FOG),
    required("fog_distance", Floats(1)).when(HAS_FOG),
    required("fog_density", Floats(1)),
    required("far_clip", Floats(1)),
];

const LIGHT: &[Field] = &[
    ID,
    required("kind", I32).usually(&[
        (1, "directional"),
        (2, "ambient"),
        (128, "point"),
        (129, "spot"),
    ]),
    required("color", Floats(4)),
    required("flags", U32).usually(&[(1, ""), (2, ""), (3, "")]),
    required("radius", Floats(1)).when(OneOf("kind", &[128, 129])),
    POSITION.when(OneOf("kind", &[1, 128, 129])),
    DIRECTION.when(OneOf("kind", &[1, 129])),
];

const FO_MODEL: &[Field] = &[
    ID,
    FILE,
    POSITION,
    DIRECTION,
    required("fade_out", Floats(2)),
    required("surface", Floats(3)),
    required("color", COLOR),
    optional("detail_level", U8),
    padding("unused", U8),
    optional("render_type", I32),
    optional("cached", U8).usually(YES_OR_NO),
    required("wiggle", I32),
];

const MODEL: &[Field] = &[
    ID,
    FILE,
    POSITION,
    DIRECTION,
    required("surface", Floats(3)),
    required("color", COLOR),
    optional("cached", U8).usually(YES_OR_NO),
    required("wiggle", I32),
    optional("visual_only", U8).usually(YES_OR_NO),
];

/// It ends in three records of one layout, whose fields start with `a_`, `b_` and `c_` here.
#[rustfmt::skip]
const DYNAMIC_MODEL: &[Field] = &[
    ID, unknown("unknown1", U32), unknown("unknown2", U32), POSITION, DIRECTION,
    unknown("unknown3", Floats(2)), unknown("unknown4", VECTOR),
    unknown("unknown5", U32), unknown("unknown6", U32),

    unknown("a_floats", Floats(7)), unknown("a_flag", U8), unknown("a_color", COLOR),
    unknown("a_word", U32), optional("a_text1", Text), optional("a_text2", Text),

    unknown("b_floats", Floats(7)), unknown("b_flag", U8), unknown("b_color", COLOR),
    unknown("b_word", U32), optional("b_text1", Text), optional("b_text2", Text),

    unknown("c_floats", Floats(7)), unknown("c_flag", U8), unknown("c_color", COLOR),
    unknown("c_word", U32), optional("c_text1", Text), optional("c_text2", Text),
];

const TRIGGER_KINDS: Values = &[
    (DOORWAY_TRIGGER as i32, "doorway"),
    (1, "player_start"),
    (NPC_TRIGGER as i32, "npc"),
    (CAMERA_TRIGGER as i32, "camera"),
    (WAYPOINT_TRIGGER as i32, "waypoint"),
    (WILD_FAIRY_TRIGGER as i32, "wild_fairy"),
    (26, "platform"),
    (ITEM_TRIGGER as i32, "item"),
];

/// Every trigger has four parameters. Each is named for what its kind makes of it, or else `pN`.
const TRIGGER: &[Field] = &[
    ID,
    required("shape", U32).only(&[(0, "box"), (1, "sphere"), (2, "point")]),
    optional("flag", U32).usually(&[(0, ""), (1, "")]),
    DIRECTION,
    required("kind", U32).usually(TRIGGER_KINDS),
    required("number", I32)
        .when(OneOf("kind", &[DOORWAY_TRIGGER, CAMERA_TRIGGER, WAYPOINT_TRIGGER])),
    required("npc", RowOf(TableId::Npcs)).when(OneOf("kind", &[NPC_TRIGGER, WILD_FAIRY_TRIGGER])),
    required("item", I32).when(OneOf("kind", &[ITEM_TRIGGER])),
    optional("p1", U32).when(NoneOf(
        "kind",
        &[
            DOORWAY_TRIGGER,
            NPC_TRIGGER,
            CAMERA_TRIGGER,
            WAYPOINT_TRIGGER,
            WILD_FAIRY_TRIGGER,
            ITEM_TRIGGER,
        ],
    )),
    required("to_doorway", I32).when(OneOf("kind", &[DOORWAY_TRIGGER])),
    required("modifier", I32).when(OneOf("kind", &[NPC_TRIGGER])),
    required("group", I32).when(OneOf("kind", &[WAYPOINT_TRIGGER])),
    optional("p2", U32).when(NoneOf("kind", &[DOORWAY_TRIGGER, NPC_TRIGGER, WAYPOINT_TRIGGER])),
    required("to_scene", I32).when(OneOf("kind", &[DOORWAY_TRIGGER])),
    required("chance", I32).when(OneOf("kind", &[WILD_FAIRY_TRIGGER])),
    optional("p3", U32).when(NoneOf("kind", &[DOORWAY_TRIGGER, WILD_FAIRY_TRIGGER])),
    required("wild_group", I32).when(OneOf("kind", &[WILD_FAIRY_TRIGGER])),
    optional("p4", U32).when(NoneOf("kind", &[WILD_FAIRY_TRIGGER])),
    optional("text", Text),
    POSITION,
    required("end", VECTOR).when(OneOf("shape", &[0])),
    required("radius", Floats(1)).when(OneOf("shape", &[1])),
];

const SAMPLE_3D: &[Field] = &[
    ID,
    FILE,
    POSITION,
    DIRECTION,
    required("up", VECTOR),
    required("distances", Floats(2)),
    required("volume", U32),
    required("loops", U32),
    required("falloff", U32),
];

const SAMPLE_2D: &[Field] =
    &[ID, FILE, required("volume", U32), required("loops", U32), unknown("unknown", U8)];

const EFFECT_KIND: Field = required("kind", I32).only(&[
    (1, "leaves"),
    (4, ""),
    (5, ""),
    (6, ""),
    (7, ""),
    (10, ""),
    (11, "snow"),
    (13, "combiner"),
]);

/// The two layouts of an effect differ only in what follows its kind.
macro_rules! effect {
    ($($after_kind:expr),*) => {
        &[
            ID,
            EFFECT_KIND,
            $($after_kind,)*
            required("parameter", U32).when(OneOf("kind", &[1, 4, 5, 6, 10, 11])),
            FILE.when(OneOf("kind", &[7, 13])),
            required("up", VECTOR).when(OneOf("kind", &[13])),
            DIRECTION.when(OneOf("kind", &[13])),
            POSITION.when(NoneOf("kind", &[11])),
            required("end", VECTOR).when(OneOf("kind", &[1, 5, 6, 10])),
            required("parameter", U32).when(OneOf("kind", &[13])),
        ]
    };
}

const EFFECT: &[Field] = effect!();
const EFFECT_V2: &[Field] = effect!(
    required("order", I32).usually(&[(0, "early"), (1, "solid"), (2, "late")]),
    unknown("unknown", Bytes(16))
);

const LABEL: &[Field] = &[
    optional("label", Text),
    required("id", U32),
    required("class", U32).usually(&[
        (2, "fo_model"),
        (3, "model"),
        (TRIGGER_CLASS as i32, "trigger"),
    ]),
];

const VERTEX_MODIFIER: &[Field] = &[
    ID,
    required("kind", U32).usually(&[(0, ""), (1, "")]),
    unknown("unknown1", VECTOR),
    required("color", COLOR),
    unknown("unknown2", VECTOR).when(OneOf("kind", &[1])),
    unknown("unknown3", U32),
    unknown("unknown4", U8),
];

/// The real scene has behaviour 900, and 919 and 920 are locked doors.
const BEHAVIOUR: &[Field] =
    &[required("kind", U32).usually(&[(900, ""), (919, ""), (920, "")]), required("model", U32)];

const DATASET_FIELDS: &[Field] = &[
    required("size", U32).only(&[(36, ""), (32, "")]),
    required("scene", U32),
    required("kind", U32).usually(&[(0, "overworld"), (1, "arena"), (2, "multiplayer_arena")]),
    required("name", RowOf(TableId::Texts)),
    unknown("unknown1", Bytes(2)),
    padding("padding1", Bytes(2)),
    optional("interior", U32).usually(YES_OR_NO),
    optional("can_change_deck", U8).usually(YES_OR_NO),
    padding("padding2", Bytes(3)),
    unknown("unknown2", U32),
    optional("hot", U32).usually(YES_OR_NO),
    unknown("unknown3", U32).usually(&[(0, ""), (1, "")]).when(OneOf("size", &[36])),
    optional("text1", Text),
    optional("text2", Text),
];

const TEXTURE: &[Field] = &[FILE, required("footstep", I32)];

const POINT: &[Field] = &[
    ID,
    required("group", U32).when(AtLeast("version", 4)),
    POSITION,
    optional("walkable", Ids),
    optional("jumpable", Ids),
];

/// The index of the section called `name`.
pub(crate) fn section_kind(name: &[u8]) -> Option<usize> {
    SECTION_LAYOUTS.iter().position(|layout| layout.name.as_bytes() == name)
}

const fn single(
    name: &'static str,
    summary: &'static str,
    head: &'static [Field],
) -> SectionLayout {
    SectionLayout { name, summary, head, lists: &[], end_marker: None }
}

const fn with_list(
    name: &'static str,
    summary: &'static str,
    lists: &'static [ListLayout],
) -> SectionLayout {
    SectionLayout { name, summary, head: &[], lists, end_marker: None }
}

const fn counted(item: &'static str, fields: &'static [Field]) -> ListLayout {
    ListLayout { item, fields, condition: Always, has_count: true }
}

const fn required(name: &'static str, storage: Storage) -> Field {
    Field::new(name, storage, Role::Required)
}

const fn optional(name: &'static str, storage: Storage) -> Field {
    Field::new(name, storage, Role::Optional)
}

const fn unknown(name: &'static str, storage: Storage) -> Field {
    Field::new(name, storage, Role::Unknown)
}

const fn padding(name: &'static str, storage: Storage) -> Field {
    Field::new(name, storage, Role::Padding)
}

/// A section as a row of the reference page.
fn describe((kind, layout): (u32, &SectionLayout)) -> Row {
    let fields = |fields: &[Field]| {
        let field = |field: &Field| format!("{}:{}{}", field.name, field.storage, field.condition);
        fields.iter().map(field).collect::<Vec<_>>().join(", ")
    };
    let list = |list: &ListLayout| {
        format!("each {}{}: {}", list.item, list.condition, fields(list.fields))
    };
    let head = (!layout.head.is_empty()).then(|| fields(layout.head));
    let mut row = Row::new(layout.name, kind, Behaviour::Data);
    row.layout =
        head.into_iter().chain(layout.lists.iter().map(list)).collect::<Vec<_>>().join("; ");
    row.summary = layout.summary.to_owned();
    row
}
