//! Finds the row or the trigger that a person means by a name.

use opproof_base::text::{excerpt, nearest};
use opproof_base::trace::Start;
use opproof_base::{Error, Options, Result, Site};

use super::library::Library;
use crate::model::{Row, Scene, Table, part_error, trigger_id};
use crate::tables::{Slot, TRIGGERS, TableId, Uid};

/// How many of several matches a message lists.
const LISTED_MATCHES: usize = 8;

/// Turns `NAME` or `NAME/slot` into `UID` or `UID/slot`. A UID that the table has stays as it is.
pub(crate) fn resolve_row(
    table: &Table<'_>,
    part: &str,
    options: &Options,
    site: Site<'_>,
) -> Result<String> {
    let start = part.split('/').next().and_then(Uid::from_text);
    if start.is_some_and(|uid| table.row(uid).is_some()) {
        return Ok(part.to_owned());
    }
    let library = Library::new(site, options);
    let with_slot = part.rsplit_once('/').filter(|(_, slot)| Slot::from_name(slot).is_some());
    let name = with_slot.map_or(part, |(name, _)| name);
    let names_of =
        |row: &Row<'_>| row.table(options).map(|id| library.names_of(row, id)).unwrap_or_default();
    let is_meant = |row: &&Row<'_>| names_of(row).iter().any(|known| same_name(known, name));
    let mut uids: Vec<_> = table.rows.iter().filter(is_meant).map(|row| row.uid).collect();
    uids.sort();
    uids.dedup();
    match uids[..] {
        [uid] => Ok(format!("{uid}{}", &part[name.len()..])),
        // The table has its own message for a UID that it lacks.
        [] if start.is_some() => Ok(part.to_owned()),
        [] => {
            let hint = match nearest(name, table.rows.iter().flat_map(names_of)) {
                Some(near) => format!("; did you mean `{}`?", excerpt(&near)),
                None if library.has_table(TableId::Texts) => String::new(),
                None => "; names are in _fb0x02.fbs, so give its folder with --database".to_owned(),
            };
            Err(part_error(format!("no row has the UID or the name `{}`{hint}", excerpt(name))))
        }
        _ => Err(ambiguous("rows", name, &uids)),
    }
}

/// The row that a scenario selects, as `UID` or `UID/slot`.
pub(crate) fn selected_row(table: &Table<'_>, start: &Start<'_>) -> Result<Option<String>> {
    start
        .scenario
        .part()
        .map(|part| resolve_row(table, part, start.options, start.site))
        .transpose()
}

/// The id of the trigger that a person means by its id, its label, or the UID or name of its NPC.
pub(crate) fn resolve_trigger(scene: &Scene<'_>, part: &str, library: &Library<'_>) -> Result<u32> {
    let triggers = || scene.items_of(TRIGGERS).map(|(_, trigger)| trigger);
    if let Some(id) = trigger_id(part).filter(|&id| triggers().any(|t| t.number("id") == Some(id)))
    {
        return Ok(id);
    }
    let is_meant = |npc: Uid| {
        let names =
            library.row(TableId::Npcs, npc).map(|row| library.names_of(&row, TableId::Npcs));
        // A short number is a trigger's id, so a UID needs all its digits here.
        same_name(&npc.to_string(), part)
            || names.iter().flatten().any(|name| same_name(name, part))
    };
    let placing = triggers().filter(|trigger| trigger.number("npc").map(Uid).is_some_and(is_meant));
    let labelled = scene
        .trigger_labels()
        .filter(|(_, label)| same_name(&library.code_page().lossy(label), part));
    let mut ids: Vec<_> =
        placing.filter_map(|t| t.number("id")).chain(labelled.map(|(id, _)| id)).collect();
    ids.sort();
    ids.dedup();
    match ids[..] {
        [id] => Ok(id),
        [] => Err(part_error(format!(
            "no trigger has the id, the label or the NPC `{}`",
            excerpt(part)
        ))),
        _ => Err(ambiguous("triggers", part, &ids)),
    }
}

fn same_name(known: &str, typed: &str) -> bool {
    known.trim().to_lowercase() == typed.trim().to_lowercase()
}

fn ambiguous(plural: &str, name: &str, keys: &[impl ToString]) -> Error {
    let listed: Vec<_> = keys.iter().take(LISTED_MATCHES).map(ToString::to_string).collect();
    let more = if keys.len() > listed.len() { ", ..." } else { "" };
    let (count, name, listed) = (keys.len(), excerpt(name), listed.join(", "));
    part_error(format!("{count} {plural} go by `{name}`; select one of {listed}{more}"))
}
