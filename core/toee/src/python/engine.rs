//! The names that a script has without defining them: Python's builtins, and the engine's module
//! `toee`.

use std::collections::BTreeMap;
use std::iter::repeat;
use std::sync::LazyLock;

use crate::tables::event::San;

/// The builtins of Python 2.7, with those that `site` adds.
const BUILTINS: &str = "None True False Ellipsis NotImplemented __debug__ __import__ abs all any \
    apply basestring bin bool buffer bytearray bytes callable chr classmethod cmp coerce compile \
    complex copyright credits delattr dict dir divmod enumerate eval execfile exit file filter \
    float format frozenset getattr globals hasattr hash help hex id input int intern isinstance \
    issubclass iter len license list locals long map max memoryview min next object oct open ord \
    pow print property quit range raw_input reduce reload repr reversed round set setattr slice \
    sorted staticmethod str sum super tuple type unichr unicode vars xrange zip";

/// Each class of exception, with those directly below it.
const EXCEPTIONS: [(&str, &str); 15] = [
    ("", "BaseException"),
    ("BaseException", "Exception GeneratorExit KeyboardInterrupt SystemExit"),
    ("Exception", "StandardError StopIteration Warning"),
    (
        "StandardError",
        "ArithmeticError AssertionError AttributeError BufferError EOFError EnvironmentError \
         ImportError LookupError MemoryError NameError ReferenceError RuntimeError SyntaxError \
         SystemError TypeError ValueError",
    ),
    ("ArithmeticError", "FloatingPointError OverflowError ZeroDivisionError"),
    ("EnvironmentError", "IOError OSError"),
    ("OSError", "WindowsError"),
    ("LookupError", "IndexError KeyError"),
    ("NameError", "UnboundLocalError"),
    ("RuntimeError", "NotImplementedError"),
    ("SyntaxError", "IndentationError"),
    ("IndentationError", "TabError"),
    ("ValueError", "UnicodeError"),
    ("UnicodeError", "UnicodeDecodeError UnicodeEncodeError UnicodeTranslateError"),
    (
        "Warning",
        "BytesWarning DeprecationWarning FutureWarning ImportWarning PendingDeprecationWarning \
         RuntimeWarning SyntaxWarning UnicodeWarning UserWarning",
    ),
];

/// What `toee` holds beside its constants.
const OBJECTS: &str = "game anyone OBJ_HANDLE_NULL PyObjHandle dice_new PySpellStore PyBonusList \
    PyDamagePacket PyModifierSpec";

/// The states of a quest, from 0.
pub(crate) const QUEST_STATES: [&str; 7] =
    ["unknown", "mentioned", "accepted", "achieved", "completed", "other", "botched"];

/// Runs of constants that count up: their prefix, the first number, and the rest of each name.
const NUMBERED: [(&str, i64, &str); 14] = [
    ("", 0, "SKIP_DEFAULT RUN_DEFAULT"),
    ("", 0, "false true"),
    ("", 0, "TRUE_NEUTRAL LAWFUL_NEUTRAL CHAOTIC_NEUTRAL"),
    ("", 4, "NEUTRAL_GOOD LAWFUL_GOOD CHAOTIC_GOOD"),
    ("", 8, "NEUTRAL_EVIL LAWFUL_EVIL CHAOTIC_EVIL"),
    ("ALIGNMENT_", 0, "NEUTRAL LAWFUL CHAOTIC"),
    ("ALIGNMENT_", 4, "GOOD"),
    ("ALIGNMENT_", 8, "EVIL"),
    ("gender_", 0, "female male"),
    ("race_", 0, "human dwarf elf gnome halfelf halforc halfling"),
    ("stat_", 0, "strength dexterity constitution intelligence wisdom charisma level"),
    ("stat_", 230, "race"),
    ("stat_", 232, "gender"),
    (
        "obj_t_",
        0,
        "portal container scenery projectile weapon ammo armor money food scroll key written \
         generic pc npc trap bag",
    ),
];

/// How the names of the engine's other constants start, up to their first underscore.
const FAMILIES: &str = "AEC AI AIFS ALIGNMENT ANIM ARMOR AiFlag BM CDF CRITTER D20 D20A D20ACT \
    D20ADF D20CAF D20DAP D20DT D20STD D20TC DAMAGE DEITY EK ES ET FEAT MODE OBJECT OBJFADE OCF \
    OCOF OF OIF OLC ONF OPF OSF OTF OWF PQF Q RADIAL RDF RE S SCF SLEEP SORT STANDPOINT STAT TAG \
    TBSF TERRAIN TFV TP aoe aura bonus dragon feat follower heritage mat mc race scs skill sp \
    spell stat tf worldmap wt";

/// The same for families whose first word is common in the scripts' own names.
const LONGER_FAMILIES: [&str; 4] = ["obj_f_", "item_wear_", "base_attack_", "domain_special"];

/// The constants of no family: the descriptors, domains and schools of spells.
const LOOSE_CONSTANTS: &str = "ACID AIR CHAOTIC COLD DARKNESS DEATH EARTH ELECTRICITY EVIL FEAR \
    FIRE FORCE GOOD LANGUAGE LAWFUL LIGHT MIND NONE SONIC TELEPORTATION WATER none air animal \
    chaos death destruction earth evil fire good healing knowledge law luck magic plant \
    protection special strength sun travel trickery war water Abjuration Calling Charm Compulsion \
    Conjuration Creation Divination Enchantment Evocation Figment Glamer Healing Illusion \
    Necromancy Pattern Phantasm Scrying Shadow Summoning Transmutation passed_by_spell";

/// The functions of the game's own `utilities`, which the engine gives every script.
const UTILITIES: &str = "party_transfer_to find_npc_near find_container_near group_average_level \
    group_wilderness_lore obj_percent_hp group_percent_hp group_pc_percent_hp \
    group_kobort_percent_hp create_item_in_inventory is_daytime is_safe_to_talk \
    start_game_with_quest start_game_with_botched_quest critter_is_unconscious obj_is_item \
    location_to_axis location_from_axis set_end_slides set_join_slides should_heal_hp_on \
    should_heal_disease_on should_heal_poison_on should_resurrect_on";

/// The modules of Python's library that scripts are likely to import.
const LIBRARY: &str = "ConfigParser StringIO __builtin__ __future__ abc array ast base64 binascii \
    bisect cPickle cStringIO cmath codecs collections commands contextlib copy csv ctypes \
    datetime decimal errno fnmatch fractions functools gc glob hashlib heapq imp importlib \
    inspect io itertools json logging marshal numbers operator os pickle platform pprint random \
    re sets shutil socket string struct subprocess sys tempfile textwrap thread threading time \
    traceback types urllib urllib2 uuid warnings weakref zlib";

/// The modules that TemplePlus supplies beside `toee`.
const OTHER_MODULES: &str = "char_editor d20 debug logbook roll_history templeplus tpactions tpai \
    tpdp tpgui";

/// Whether importing this module gives the names of `toee`.
pub(crate) fn is_own_module(name: &str) -> bool {
    matches!(name, "toee" | "templeplus.constants")
}

pub(crate) fn is_other_module(name: &str) -> bool {
    place_in(OTHER_MODULES, name.split('.').next().unwrap_or_default()).is_some()
}

pub(crate) fn is_library_module(name: &str) -> bool {
    place_in(LIBRARY, name.split('.').next().unwrap_or_default()).is_some()
}

pub(crate) fn is_utility(name: &str) -> bool {
    place_in(UTILITIES, name).is_some()
}

/// Whether `toee` is sure to have this name. Of the events it has only some.
pub(crate) fn is_sure_name(name: &str) -> bool {
    is_object(name) || (!name.starts_with("san_") && constant(name).is_some())
}

pub(crate) fn is_builtin(name: &str) -> bool {
    place_in(BUILTINS, name).is_some() || exception(name).is_some()
}

/// A built-in class of exception, and the one that it derives from, which is empty for the root.
pub(crate) fn exception(name: &str) -> Option<(&'static str, &'static str)> {
    static BASES: LazyLock<BTreeMap<&str, &str>> = LazyLock::new(|| {
        let with_base = |(base, derived): (_, &'static str)| derived.split(' ').zip(repeat(base));
        EXCEPTIONS.into_iter().flat_map(with_base).collect()
    });
    BASES.get_key_value(name).map(|(&known, &base)| (known, base))
}

/// Whether `toee` has an object, a function or a class of this name.
pub(crate) fn is_object(name: &str) -> bool {
    place_in(OBJECTS, name).is_some()
}

/// The number of one of the constants that scripts compute with.
pub(crate) fn constant(name: &str) -> Option<i64> {
    if let Some(state) = name.strip_prefix("qs_") {
        return QUEST_STATES.iter().position(|&known| known == state).map(|place| place as i64);
    }
    if name.starts_with("san_") {
        return San::all().find(|san| san.name() == name).map(|san| san.number().into());
    }
    let number = |&(prefix, first, names): &(&str, i64, &str)| {
        Some(first + place_in(names, name.strip_prefix(prefix)?)? as i64)
    };
    NUMBERED.iter().find_map(number)
}

/// Whether a name is spelt like one of the engine's 4,000 constants. They are not listed here, so
/// a misspelt one passes too.
pub(crate) fn looks_like_constant(name: &str) -> bool {
    constant(name).is_some()
        || name.split_once('_').is_some_and(|(family, _)| place_in(FAMILIES, family).is_some())
        || LONGER_FAMILIES.iter().any(|family| name.starts_with(family))
        || place_in(LOOSE_CONSTANTS, name).is_some()
}

/// The place of `name` among `names`, which have a space between each two.
fn place_in(names: &str, name: &str) -> Option<usize> {
    // Most names are in no list, and searching is much quicker than splitting.
    names.contains(name).then(|| names.split(' ').position(|known| known == name))?
}
