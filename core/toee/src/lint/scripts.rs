//! Checks that Python takes each script, test and effect, and that handlers fit their calls.

use std::collections::{BTreeMap, HashSet};

use super::census::{Census, User};
use super::code::Code;
use super::rules::{HANDLER_ARGUMENTS, PYTHON_SYNTAX, UNIMPORTABLE_SCRIPT};
use crate::install::{Meaning, Names, ScriptFile};
use crate::model::dialog::Field;
use crate::python::ast::{Function, Span};
use crate::python::line_at;
use crate::tables::event::San;
use opproof_base::game::{Place, Report, Severity};
use opproof_base::{Error, ErrorKind};

pub(super) fn check(census: &Census<'_>, report: &mut Report) {
    for code in &census.code {
        if let Err(error) = code.body() {
            report_syntax(code, error, report);
        }
    }
    let scripts = census.code.iter().filter(|code| code.field.is_none());
    let scripts = scripts.filter_map(|code| Some((code, code.script.as_deref()?)));
    scripts.clone().for_each(|(_, script)| check_name(script, report));
    let scripts: Vec<_> = scripts.filter(|(_, script)| script.id().is_some()).collect();
    check_arguments(census, &scripts, report);
}

fn report_syntax(code: &Code<'_>, error: &Error, report: &mut Report) {
    if error.kind() == ErrorKind::Limit {
        let file = code.install.world.show(code.path());
        return report.note(format!("Python in {file} was not checked: {}", error.message()));
    }
    let outline = code.script.as_ref().and_then(|script| script.source(code.install.world));
    let (line, outcome) = match &code.field {
        Some(part) if part.field == Field::Test => (0, "this reply is never offered"),
        Some(_) => (0, "this part of the effect does not run"),
        None => (
            outline.map_or(0, |outline| line_at(&outline.bytes, error.offset())),
            "nothing in this file runs",
        ),
    };
    let place = code.place(Span { start: error.offset(), end: error.offset(), line });
    report.add(&PYTHON_SYNTAX, place, format!("{}; {outcome}", error.message()));
}

/// Python takes a dot in the name of a module for the way into a package.
fn check_name(script: &ScriptFile, report: &mut Report) {
    let name = script.name();
    if name.matches('.').count() > 1 && (script.id().is_some() || is_spell(&name)) {
        let place = Place::new(&script.path, 0, "the script's name");
        let message = format!("{name} cannot be imported, as it has a dot before `.py`");
        report.add(&UNIMPORTABLE_SCRIPT, place, message);
    }
}

/// Whether the game imports a file for a spell: its name starts with `Spell` and three digits.
fn is_spell(name: &str) -> bool {
    name.as_bytes().split_at_checked("spell".len()).is_some_and(|(start, rest)| {
        let has_number = rest.get(..3).is_some_and(|digits| digits.iter().all(u8::is_ascii_digit));
        start.eq_ignore_ascii_case(b"spell") && has_number
    })
}

fn check_arguments(census: &Census<'_>, scripts: &[(&Code<'_>, &ScriptFile)], report: &mut Report) {
    let running = census.uses.iter().filter(|used| used.user != User::Prototype { heirs: 0 });
    let running: HashSet<_> = running.map(|used| (used.attachment.script, used.san)).collect();
    // A function that several scripts import is reported once.
    let mut reported = BTreeMap::new();
    for (code, script) in scripts {
        let mut names = Names::new(code.install.world, code.install.scripts());
        for san in San::all() {
            let Meaning::Function(file, function) = names.global(script, san.name()) else {
                continue;
            };
            let Some(message) = misfit(function, san) else { continue };
            let location = format!("line {}, {san}", function.span.line);
            let place = Place::new(&file.path, function.span.start, location);
            let index = *reported.entry(place.clone()).or_insert_with(|| {
                report.add(&HANDLER_ARGUMENTS, place, message).severity = Severity::Warning;
                report.findings.len() - 1
            });
            if script.id().is_some_and(|id| running.contains(&(id, san))) {
                report.findings[index].severity = Severity::Error;
            }
        }
    }
}

/// Why the engine's call of a handler fails, if it does.
fn misfit(function: &Function, san: San) -> Option<String> {
    let arguments = san.unusual_arguments().unwrap_or("attachee,triggerer");
    let given = arguments.split(',').count();
    let required = function.parameters.iter().filter(|parameter| parameter.default.is_none());
    let taken = required.count().max(function.parameters.len().min(given));
    let plural = if taken == 1 { "" } else { "s" };
    let arguments = arguments.replace(',', ", ");
    (!function.takes(given))
        .then(|| format!("{san} takes {taken} argument{plural}, and gets {given}: {arguments}"))
}
