//! The rules between scenes and scripts: who is placed, and what their scripts name there.

use std::collections::{HashMap, HashSet};

use opproof_base::game::{ModFile, Place, Report, Severity};

use super::links::Links;
use super::rules::*;
use super::walk;
use super::walk::PlacedScript;
use crate::install::{Marker, SceneOutline, Scenes};
use crate::model::{Instruction, Program, Row, Scene, Table};
use crate::tables::{Command, TableId, Uid, camera_number};

/// One of the game's own scenes places this NPC, which its table lacks.
const LOST_NPC: Uid = Uid(0x9718_2704);

/// For each NPC row, the scenes in which its scripts can run.
pub(super) type Homes<'s> = HashMap<Uid, Vec<&'s SceneOutline>>;

/// Something that a line names in the NPC's scene.
struct Mention {
    marker: Marker,
    /// Whether the command is known to fail without it.
    is_needed: bool,
}

pub(super) fn check_triggers(
    scene: &Scene<'_>,
    file: &ModFile,
    links: &Links<'_>,
    report: &mut Report,
) {
    let mut ids = HashSet::new();
    for (trigger, place) in walk::triggers(scene, file) {
        let id = trigger.number("id").unwrap_or_default();
        if !ids.insert(id) {
            report.add(
                &DUPLICATE_TRIGGER,
                place.clone(),
                format!("an earlier trigger has the id {id}"),
            );
        }
        let Some(npc) = trigger.number("npc").map(Uid) else { continue };
        if let Some(table) = links.lacking(npc, &[TableId::Npcs], report) {
            let message =
                format!("trigger {id} places the NPC {npc}, which {} lacks", table.file_name());
            let finding = report.add(&MISSING_NPC, place, message);
            if npc == LOST_NPC {
                finding.severity = Severity::Warning;
            }
        }
    }
}

/// The scenes that place each row, or that place a row which can change to it.
pub(super) fn homes<'s>(table: &Table<'_>, scenes: &'s Scenes) -> Homes<'s> {
    let mut homes = Homes::new();
    if scenes.is_empty() {
        return homes;
    }
    let successors: HashMap<_, _> =
        table.rows.iter().rev().map(|row| (row.uid, next_rows(row))).collect();
    let placed =
        table.rows.iter().flat_map(|row| scenes.placing(row.uid).map(|scene| (row.uid, scene)));
    let (mut open, mut seen) = (placed.collect::<Vec<_>>(), HashSet::new());
    while let Some((uid, scene)) = open.pop() {
        if seen.insert((uid, &scene.name)) {
            homes.entry(uid).or_default().push(scene);
            open.extend(successors.get(&uid).into_iter().flatten().map(|&next| (next, scene)));
        }
    }
    homes.values_mut().for_each(|scenes| scenes.sort_by_key(|scene| &scene.name));
    homes
}

/// The rows that the changeDatabase commands of a row name.
fn next_rows(row: &Row<'_>) -> Vec<Uid> {
    let mut next = Vec::new();
    for (slot, script) in row.scripts() {
        next.extend(
            Program::new("", slot, script).all(Command::ChangeDatabase).map(|change| change.uid(0)),
        );
    }
    next
}

/// Checks what a script names in its NPC's `homes`, and in the scenes that it gives by number.
pub(super) fn check_script(
    script: &PlacedScript,
    homes: &[&SceneOutline],
    scenes: &Scenes,
    report: &mut Report,
) {
    for line in script.program.instructions.iter().filter(|line| line.flaw.is_none()) {
        let is_elsewhere = line.is(Command::SetNpcModifier) && line.int(0) >= 0;
        let elsewhere =
            is_elsewhere.then(|| scenes.numbered(line.int(0)).filter(|scene| scene.has_triggers));
        let homes = elsewhere.as_ref().map_or(homes, Option::as_slice);
        for mention in mentions(line).into_iter().flatten() {
            if homes.is_empty() && script.is_in_table {
                report.note("triggers, waypoints and cameras are checked only in the scenes at hand: give the game's with --scenes");
            }
            check_mention(&mention, homes, || script.place_of(line), report);
        }
    }
}

fn check_mention(
    mention: &Mention,
    homes: &[&SceneOutline],
    place: impl FnOnce() -> Place,
    report: &mut Report,
) {
    let has_it = |scene: &SceneOutline| match mention.marker {
        Marker::Waypoint(number) if !mention.is_needed => {
            scene.has(mention.marker) || scene.has(Marker::WaypointTrigger(number))
        }
        marker => scene.has(marker),
    };
    let mut lacking = homes.iter().filter(|scene| !has_it(scene));
    let Some(first) = lacking.next() else { return };
    let others = lacking.count();
    let (rule, what) = match mention.marker {
        Marker::Trigger(id) => (&MISSING_TRIGGER, format!("trigger {id}")),
        Marker::Waypoint(number) | Marker::WaypointTrigger(number) => {
            (&MISSING_WAYPOINT, format!("waypoint {number}"))
        }
        Marker::WaypointGroup(group) => (&MISSING_WAYPOINT, format!("waypoint in group {group}")),
        Marker::Camera(number) => (&MISSING_CAMERA, format!("camera {number}")),
    };
    let more = match others {
        0 => String::new(),
        1 => ", nor has 1 other scene of this NPC".to_owned(),
        _ => format!(", nor have {others} other scenes of this NPC"),
    };
    let finding = report.add(rule, place(), format!("{} has no {what}{more}", first.name));
    // An NPC of several scenes may run this line in only one of them.
    if !mention.is_needed || others + 1 < homes.len() {
        finding.severity = Severity::Warning;
    }
}

/// What a line names in a scene. A negative number names nothing: it stands for the NPC's own
/// trigger, the player's place or no waypoint.
fn mentions(line: &Instruction) -> [Option<Mention>; 2] {
    use Command::*;
    let [first, second, third] = line.ints();
    let mention = |marker: fn(i32) -> Marker, number: i32, is_needed| {
        (number >= 0).then(|| Mention { marker: marker(number), is_needed })
    };
    let Some(command) = line.command.filter(|command| line.count >= command.needed_arguments())
    else {
        return [None, None];
    };
    let only = match command {
        ChangeWaypoint => {
            return [
                mention(Marker::Waypoint, first, false),
                mention(Marker::Waypoint, second, true),
            ];
        }
        IfCloseToWaypoint => mention(Marker::Waypoint, first, false),
        MoveSystem => mention(Marker::WaypointGroup, second, false),
        SetCamera => camera_number(first).and_then(|number| mention(Marker::Camera, number, true)),
        DeployNpcAtTrigger | IfTriggerIsActive | RemoveNpcAtTrigger => {
            mention(Marker::Trigger, first, true)
        }
        LookAtTrigger | SetNpcModifier => mention(Marker::Trigger, second, true),
        // That these name a trigger by its id is only likely.
        IfTriggerIsEnabled => mention(Marker::Trigger, first, false),
        StartEffect | DeploySound => mention(Marker::Trigger, second, false),
        ModifyTrigger | CreateDynamicItems => mention(Marker::Trigger, third, false),
        _ => None,
    };
    [only, None]
}
