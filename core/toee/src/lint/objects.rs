//! Checks each placed object's prototype, name and GUID.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use super::base::is_plainly_incomplete;
use super::census::{Census, Module, OnMap};
use super::links::some_of;
use super::rules::{DUPLICATE_GUID, HIDDEN_ATTACHMENT, MISNAMED_OBJECT, UNKNOWN_PROTOTYPE};
use crate::install::Prototype;
use crate::model::object::{ID_OFFSET, PROTOTYPE_OFFSET};
use crate::model::owner::Placed;
use opproof_base::game::Report;

pub(super) fn check(census: &Census<'_>, report: &mut Report) {
    let (mut unchecked, is_incomplete) = (BTreeSet::new(), lacks_too_many(census));
    for module in &census.modules {
        for (object, placed) in module.objects() {
            let (prototypes, number) = (module.install.prototypes(), placed.prototype);
            match prototypes.get(number) {
                Some(prototype) => check_hidden(object, placed, prototype, report),
                None if prototypes.has_base && !is_incomplete => {
                    let place = object.place(object.owner.offset + PROTOTYPE_OFFSET);
                    let message = format!("no table has prototype {number}");
                    report.add(&UNKNOWN_PROTOTYPE, place, message).fold =
                        Some(format!("prototype {number}"));
                }
                None => _ = unchecked.insert(number),
            }
            check_name(object, placed, report);
        }
        check_guids(module, report);
    }
    if is_incomplete {
        report.note(format!(
            "the protos.tab at hand is plainly incomplete, so prototypes with no row were not \
             checked ({}); --game adds a whole game's folder",
            some_of(&unchecked)
        ));
    } else if !unchecked.is_empty() {
        report.note(format!(
            "prototypes with no row were not checked where no layer has a protos.tab ({}); \
             --protos adds the base game's",
            some_of(&unchecked)
        ));
    }
}

/// Whether so many prototypes have no row that the `protos.tab` at hand cannot be the whole one.
fn lacks_too_many(census: &Census<'_>) -> bool {
    let (mut in_use, mut missing) = (BTreeSet::new(), BTreeSet::new());
    for module in &census.modules {
        for (_, Placed { prototype, .. }) in module.objects() {
            let prototypes = module.install.prototypes();
            in_use.insert(prototype);
            if prototypes.has_base && prototypes.get(prototype).is_none() {
                missing.insert(prototype);
            }
        }
    }
    is_plainly_incomplete(missing.len(), in_use.len())
}

fn check_hidden(object: &OnMap<'_>, placed: Placed, prototype: &Prototype, report: &mut Report) {
    let Some(offset) = placed.array_offset else { return };
    let hidden = object.owner.hidden(&prototype.slots);
    let hidden: Vec<_> =
        hidden.map(|slot| format!("{} {}", slot.san, slot.attachment.script)).collect();
    if !hidden.is_empty() {
        let (hidden, number) = (hidden.join(", "), placed.prototype);
        let message = format!("this array hides {hidden} of prototype {number}");
        report.add(&HIDDEN_ATTACHMENT, object.place(offset), message).fold =
            Some(format!("prototype {number}"));
    }
}

fn check_name(object: &OnMap<'_>, placed: Placed, report: &mut Report) {
    if !object.is_whole_file {
        return;
    }
    let stem = object.file.file_stem().unwrap_or_default();
    let message = match placed.guid.map(|guid| guid.to_string()) {
        Some(name) if stem.eq_ignore_ascii_case(&name) => return,
        Some(name) => format!("this file should be called {name}.mob"),
        None => "this object has no GUID to name its file after".to_owned(),
    };
    report.add(&MISNAMED_OBJECT, object.place(ID_OFFSET), message);
}

fn check_guids(module: &Module<'_>, report: &mut Report) {
    let mut owners: HashMap<_, &Path> = HashMap::new();
    for (object, guid) in
        module.objects().filter_map(|(object, placed)| Some((object, placed.guid?)))
    {
        if let Some(first) = owners.get(&guid) {
            let first = module.install.world.show(first);
            let place = object.place(object.owner.offset + ID_OFFSET);
            report.add(&DUPLICATE_GUID, place, format!("an object in {first} has this GUID too"));
        } else {
            owners.insert(guid, object.file);
        }
    }
}
