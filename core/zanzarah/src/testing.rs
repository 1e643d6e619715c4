//! A small game for the tests of this module.

use opproof_base::{MemoryFiles, World};
pub(crate) use opproof_testing::real;

opproof_testing::helpers!(crate::register);

pub(super) const NPCS: &str = "/game/Data/_fb0x05.fbs";
pub(super) const SCENE: &str = "/game/Resources/Worlds/sc_0007.scn";
pub(super) const SCRIPT: &str = "/game/Data/test.zzs";

/// A listing in which `;` stands for a line end.
pub(super) fn lines(text: &str) -> String {
    text.replace(';', "\n")
}

pub(super) fn script(text: &str) -> Vec<u8> {
    assemble("zanzarah-script", &lines(text)).0
}

pub(super) fn table(number: u8, rows: &str) -> Vec<u8> {
    assemble("zanzarah-fbs", &format!("//! opproof 1 zanzarah-fbs table={number}\n{}", lines(rows)))
        .0
}

/// The listing of an NPC with these Trigger, Init, Update, Win and Lose scripts.
pub(super) fn npc(uid: &str, [trigger, init, update, win, lose]: [&str; 5]) -> String {
    format!(
        "row {uid} {{; reference 11; script trigger {{;{trigger};}}; script init {{;{init};}};
         script update {{;{update};}}; script win {{;{win};}}; script lose {{;{lose};}};
         string someone; }};"
    )
}

/// A scene with these triggers. Each gives its id and its own fields, and lies at the origin.
pub(super) fn scene(triggers: &[&str]) -> Vec<u8> {
    let line = |fields| format!("trigger {fields} shape=point direction=0,0,1 position=0,0,0\n");
    let lines: String = triggers.iter().map(line).collect();
    assemble("zanzarah-scn", &format!("Triggers {{\n{lines}}}")).0
}

/// Every table but that of the NPCs, and the actor `guard`.
///
/// Fairy 5 is of water and 6 of fire. Item 00000013 is card 4, and spell 00000012 is card 7.
pub(super) fn game() -> MemoryFiles {
    let fairy = |uid: &str, element: i32, id: i32| {
        format!(
            "row {uid} {{; string guard; reference 11; integer {element}; integer {}; }};",
            id << 16
        )
    };
    let actor = "AnimationFilename_Body old.ska Talk0\nAnimationFilename_Body talk.ska Talk0\n\
                 AnimationFilename_Wings flap.ska Run";
    MemoryFiles::default()
        .with("/game/Data/_fb0x01.fbs", table(1, &(fairy("10", 3, 5) + &fairy("20", 9, 6))))
        .with("/game/Data/_FB0X02.FBS", table(2, "row 11 {; string Name; }"))
        .with(
            "/game/Data/_fb0x03.fbs",
            table(3, "row 12 {; reference 11; integer 0; integer 0x70100; }"),
        )
        .with("/game/Data/_fb0x04.fbs", table(4, "row 13 {; reference 11; integer 0x40000; }"))
        .with("/game/Data/_fb0x06.fbs", table(6, "row 15 {; string Hello; integer 0x14; }"))
        .with("/game/Resources/Models/ActorsEx/Guard.AED", assemble("zanzarah-aed", actor).0)
}

pub(super) fn world(files: MemoryFiles) -> World {
    World::new(files, "/game")
}
