//! The files in an archive, without the marker before each and the tail after it.

use opproof_base::archive::{Member, ReadAt};
use opproof_base::{Options, Result};

use super::archive::{actor_name, read_actor, read_directory};
use crate::tables::names;

const MARKER_BYTES: usize = 4;

/// The end of an entry as zzio writes it. Other tools cut four more bytes, which we keep, since
/// bytes too many lose nothing.
const TAIL: [u8; 4] = [2, 2, 0, 0];

pub(crate) fn archive_members(archive: &dyn ReadAt, options: &Options) -> Result<Vec<Member>> {
    let bytes = archive.read_at(0..archive.size())?;
    let mut members = Vec::new();
    for record in read_directory(&bytes)?.0 {
        let (entry, is_actor) = (&bytes[record.span.clone()], actor_name(record.path).is_some());
        let file = entry.get(MARKER_BYTES..).unwrap_or_default();
        let tail = match is_actor.then(|| read_actor(entry)) {
            // An actor file says itself where it ends.
            Some(Ok((_, actor))) => actor.trailing.len(),
            _ if file.ends_with(&TAIL) => TAIL.len(),
            _ => 0,
        };
        let path = options.code_page.unwrap_or_default().lossy(record.path).replace('\\', "/");
        let mut member = Member::new(path, record.span.end - file.len()..record.span.end - tail);
        member.listed_as = is_actor.then_some(names::ACTOR);
        members.push(member);
    }
    Ok(members)
}
