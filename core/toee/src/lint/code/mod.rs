//! The Python of a mod: its scripts, and the tests and effects of its dialogs.

mod scopes;

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

pub(super) use scopes::Scopes;

use crate::install::{DialogFile, Install, ScriptFile, dialog_id};
use crate::model::dialog::{Field, LoadedLine};
use crate::python::ast::{Name, Node, Scope, Span, Stmt, StmtKind};
use crate::python::{parse_effect, parse_test};
use opproof_base::game::Place;
use opproof_base::{Error, Result};

/// The folders beside `scr/` from which TemplePlus imports Python.
const OTHER_FOLDERS: [&str; 6] = [
    "rules",
    "rules/char_class",
    "rules/d20_actions",
    "rules/races",
    "templeplus/lib",
    "templeplus/lib/templeplus",
];

/// What a test or an effect has without defining it.
const DIALOG_LOCALS: [&str; 3] = ["pc", "npc", "picked_line"];
const PICKED_OBJECT: &str = "picker_obj";

/// A script, a test, or one statement of an effect.
pub(super) struct Code<'a> {
    /// An index into the modules of the census.
    pub(super) module: usize,
    pub(super) install: Install<'a>,
    /// The script whose globals it sees, if that is at hand.
    pub(super) script: Option<Arc<ScriptFile>>,
    pub(super) field: Option<DialogField>,
}

pub(super) struct DialogField {
    pub(super) file: Arc<DialogFile>,
    /// The place of its line among the loaded ones.
    line: usize,
    pub(super) field: Field,
    /// The offset in the file of what was parsed.
    offset: usize,
    body: Result<Vec<Stmt>>,
    /// The engine's locals, and those of the whole effect.
    locals: Arc<HashSet<Name>>,
}

impl<'a> Code<'a> {
    /// All the scripts that the game can import from an install.
    pub(super) fn of_scripts(module: usize, install: &Install<'a>) -> Vec<Self> {
        let mut files: Vec<_> = install.scripts().files().cloned().collect();
        for folder in OTHER_FOLDERS.map(|folder| install.files_in(folder)) {
            let paths = folder.iter().filter(|(name, _)| name.ends_with(".py"));
            files.extend(paths.map(|(_, path)| Arc::new(ScriptFile::outside(path.clone()))));
        }
        let code =
            |file| Self { module, install: install.clone(), script: Some(file), field: None };
        files.into_iter().map(code).collect()
    }

    /// The tests and effects of the lines at these `places` of a dialog.
    pub(super) fn of_dialog(
        module: usize,
        install: &Install<'a>,
        file: &Arc<DialogFile>,
        places: impl Iterator<Item = usize>,
    ) -> Vec<Self> {
        let script = dialog_id(&file.path).and_then(|id| install.scripts().with_id(id).first());
        let code = |field| {
            let (install, script) = (install.clone(), script.cloned());
            Self { module, install, script, field: Some(field) }
        };
        places.flat_map(|place| DialogField::of_line(file, place)).map(code).collect()
    }

    pub(super) fn path(&self) -> &Path {
        match (&self.field, &self.script) {
            (Some(field), _) => &field.file.path,
            (None, Some(script)) => &script.path,
            (None, None) => Path::new(""),
        }
    }

    /// Its statements, or why Python refuses it. A file that cannot be read has none.
    pub(super) fn body(&self) -> Result<&[Stmt], &Error> {
        if let Some(field) = &self.field {
            return field.body.as_deref();
        }
        let outline = self.script.as_ref().and_then(|script| script.source(self.install.world));
        outline.map_or(Ok(&[]), |outline| outline.module.as_ref().map(|module| &module.body[..]))
    }

    /// Visits every node that runs, each before those within it.
    pub(super) fn visit<'c>(&'c self, visit: &mut dyn FnMut(Node<'c>, &Scopes<'c>)) {
        let locals = self.field.as_ref().map(|field| &*field.locals);
        let mut scopes = Scopes::new(&self.install, self.script.as_deref(), locals);
        scopes.visit_block(self.body().unwrap_or_default(), visit);
    }

    pub(super) fn place(&self, span: Span) -> Place {
        let Some(DialogField { file, line, field, offset, .. }) = &self.field else {
            return Place::new(self.path(), span.start, format!("line {}", span.line));
        };
        let mut place = line_place(file, &file.loaded.lines()[*line], offset + span.start);
        place.location += if *field == Field::Test { ", test" } else { ", effect" };
        place
    }
}

impl DialogField {
    fn of_line(file: &Arc<DialogFile>, place: usize) -> Vec<Self> {
        let line = &file.loaded.lines()[place];
        let mut locals: HashSet<Name> = DIALOG_LOCALS.map(Name::from).into();
        let part = |field, offset, body, locals: &Arc<_>| {
            let (file, locals) = (Arc::clone(file), Arc::clone(locals));
            Self { file, line: place, field, offset, body, locals }
        };
        let mut parts = Vec::new();
        if let Some(test) = line.test() {
            let body = parse_test(test)
                .map(|test| vec![Stmt { span: test.span, kind: StmtKind::Expr(test) }]);
            let mut locals = locals.clone();
            locals.extend(body.iter().flat_map(|body| Scope::of(body).locals));
            parts.push(part(Field::Test, line.offset_of(Field::Test), body, &Arc::new(locals)));
        }
        // The engine cuts an effect at every `;`, also inside quotes.
        let pieces = line.effect().into_iter().flat_map(|effect| effect.split(|&b| b == b';'));
        let pieces: Vec<_> = pieces.map(|piece| (piece.len(), parse_effect(piece))).collect();
        let bodies = pieces.iter().flat_map(|(_, body)| body);
        locals.extend(bodies.flat_map(|body| Scope::of(body).locals).chain([PICKED_OBJECT.into()]));
        let (locals, mut offset) = (Arc::new(locals), line.offset_of(Field::Effect));
        for (len, body) in pieces {
            if !body.as_ref().is_ok_and(Vec::is_empty) {
                parts.push(part(Field::Effect, offset, body, &locals));
            }
            offset += len + 1;
        }
        parts
    }
}

/// A place in a line of dialog, named by the line of text and by the key.
pub(super) fn line_place(file: &DialogFile, line: &LoadedLine, offset: usize) -> Place {
    let (text_line, kind) = (file.text_line(offset), line.speaker().op().name());
    Place::new(&file.path, offset, format!("line {text_line}, {kind} {}", line.key.value))
}
