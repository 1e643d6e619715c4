//! The files in an archive, without the marker before each and the tail after it.

use opproof_base::archive::{Member, ReadAt};
use opproof_base::{Options, Result};

use super::actor::Actor;
use super::archive::{ENTRY_TAIL, actor_name, read_directory, stem_before};
use super::scene::{Scene, SceneEnd};
use crate::tables::names;

const MARKER_BYTES: usize = 4;

pub(crate) fn archive_members(archive: &dyn ReadAt, options: &Options) -> Result<Vec<Member>> {
    let bytes = archive.read_at(0..archive.size())?;
    let mut members = Vec::new();
    for record in read_directory(&bytes)?.0 {
        let file = bytes[record.span.clone()].get(MARKER_BYTES..).unwrap_or_default();
        let tail = tail_length(record.path, file);
        let path = options.code_page.unwrap_or_default().lossy(record.path).replace('\\', "/");
        let mut member = Member::new(path, record.span.end - file.len()..record.span.end - tail);
        member.listed_as = actor_name(record.path).map(|_| names::ACTOR);
        members.push(member);
    }
    Ok(members)
}

/// Actors and scenes have an end marker. Of any other file only zzio's tail is cut: other tools cut
/// four more bytes, but keeping too many loses nothing.
fn tail_length(path: &[u8], file: &[u8]) -> usize {
    if let Some(Ok(actor)) = actor_name(path).map(|_| Actor::read(file)) {
        return actor.trailing.len();
    }
    match stem_before(b".scn", path).map(|_| Scene::read(file)) {
        Some(Ok(Scene { end: SceneEnd::Marker { trailing }, .. })) => trailing.len(),
        _ if file.ends_with(&ENTRY_TAIL) => ENTRY_TAIL.len(),
        _ => 0,
    }
}
