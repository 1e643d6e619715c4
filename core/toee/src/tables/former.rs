//! The names that fields and events had in earlier releases, which stored listings still use.

/// Each former name with the present one. Add a pair whenever a field or an event is renamed.
const FORMER_NAMES: &[(&str, &str)] = &[];

/// The present name of a field or an event that may be given by a former one, in any letter case.
pub(crate) fn present_name(name: &str) -> &str {
    let renamed = FORMER_NAMES.iter().find(|(former, _)| former.eq_ignore_ascii_case(name));
    renamed.map_or(name, |(_, present)| present)
}
