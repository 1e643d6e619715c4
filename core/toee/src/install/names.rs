//! Follows a name through a script's bindings and imports to what it stands for.

use std::collections::HashMap;
use std::path::Path;

use super::scripts::{ScriptFile, Scripts};
use crate::limits;
use crate::python::ast::Function;
use crate::python::{Bindings, Term, engine};
use crate::tables::event::San;
use opproof_base::World;

/// The engine's own module, which has no file.
pub(crate) const ENGINE_MODULE: &str = "toee";

/// Whether a file has a function.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Handler {
    Found,
    /// It could come from a module that is not at hand, or that Python refuses.
    Unverified,
    Missing,
}

#[derive(Debug, Clone)]
pub(crate) enum Meaning<'s> {
    Int(i64),
    /// A function, and the file that defines it.
    Function(&'s ScriptFile, &'s Function),
    /// A module, by the name under which a file imports it.
    Module(&'s ScriptFile, String),
    /// Something that is no number and cannot be called.
    Data,
    /// Something that only running the script would show.
    Unknown,
    /// Whatever a module that is not at hand makes of it, which may be nothing.
    Unverified,
    Undefined,
}

/// The meanings of globals, by their file and their name.
type Globals<'s> = HashMap<(&'s Path, String), Meaning<'s>>;

/// Resolves names, and remembers the results.
pub(crate) struct Names<'s> {
    world: &'s World,
    scripts: &'s Scripts,
    settled: Globals<'s>,
    /// What the search at hand has learnt. Inside a cycle of imports that holds only for this search.
    provisional: Globals<'s>,
    depth: usize,
}

impl Scripts {
    /// Looks for an event's handler in a file, and through its imports.
    pub(crate) fn handler(&self, world: &World, file: &ScriptFile, san: San) -> Handler {
        match Names::new(world, self).global(file, san.name()) {
            Meaning::Function(..) | Meaning::Unknown => Handler::Found,
            Meaning::Unverified => Handler::Unverified,
            Meaning::Int(_) | Meaning::Module(..) | Meaning::Data | Meaning::Undefined => {
                Handler::Missing
            }
        }
    }
}

impl<'s> Names<'s> {
    pub(crate) fn new(world: &'s World, scripts: &'s Scripts) -> Self {
        Self { world, scripts, settled: HashMap::new(), provisional: HashMap::new(), depth: 0 }
    }

    /// What a name is in a file's own globals, leaving aside the engine's.
    pub(crate) fn global(&mut self, file: &'s ScriptFile, name: &str) -> Meaning<'s> {
        let key = (&*file.path, name.to_owned());
        if let Some(meaning) = self.settled.get(&key).or_else(|| self.provisional.get(&key)) {
            return meaning.clone();
        }
        let starts_search = self.provisional.is_empty();
        // Modules import each other, and a search that comes back here finds nothing new.
        self.provisional.insert(key.clone(), Meaning::Undefined);
        let meaning = self.deeper(|names| names.search(file, name));
        if starts_search {
            self.provisional = HashMap::new();
            self.settled.insert(key, meaning.clone());
        } else {
            self.provisional.insert(key, meaning.clone());
        }
        meaning
    }

    fn search(&mut self, file: &'s ScriptFile, name: &str) -> Meaning<'s> {
        let Some(outline) = file.source(self.world).filter(|outline| outline.module.is_ok()) else {
            return Meaning::Unverified;
        };
        match outline.globals.get(name) {
            Some(Term::Function(function)) => return Meaning::Function(file, function),
            Some(term) => {
                let is_import = matches!(term, Term::Imported { .. });
                return match self.value(Some(file), None, term) {
                    // The name is bound, even where what it is bound to cannot be found.
                    Meaning::Undefined if is_import => Meaning::Data,
                    Meaning::Undefined | Meaning::Unverified if !is_import => Meaning::Unknown,
                    meaning => meaning,
                };
            }
            None => {}
        }
        let mut verdict = if outline.is_open { Meaning::Unverified } else { Meaning::Undefined };
        let imports = outline.globals.star_imports.iter();
        for module in imports.filter(|module| &***module != ENGINE_MODULE) {
            let found = match self.scripts.imported_by(file, module) {
                Some(module) if module.source(self.world).is_none_or(|own| own.exports(name)) => {
                    self.global(module, name)
                }
                Some(_) => Meaning::Undefined,
                None if is_absent_from(module, name) => Meaning::Undefined,
                None => Meaning::Unverified,
            };
            match found {
                Meaning::Undefined => {}
                Meaning::Unverified => verdict = Meaning::Unverified,
                found => return found,
            }
        }
        verdict
    }

    /// The value of a term in a file, or in no file. `locals` hide the globals.
    pub(crate) fn value(
        &mut self,
        file: Option<&'s ScriptFile>,
        locals: Option<&Bindings>,
        term: &Term,
    ) -> Meaning<'s> {
        self.deeper(|names| match (term, file) {
            (Term::Int(value), _) => Meaning::Int(*value),
            (Term::Data, _) => Meaning::Data,
            (Term::Path(path), _) => {
                let Some((first, attributes)) = path.split_first() else { return Meaning::Unknown };
                let start = match locals.and_then(|locals| locals.get(first)) {
                    // Locals are not remembered, so one that rests on others is not followed.
                    Some(Term::Sum(_)) => Meaning::Unknown,
                    Some(term) => names.value(file, locals, term),
                    None => names.visible(file, first),
                };
                attributes.iter().fold(start, |value, attribute| match value {
                    Meaning::Module(importer, module) => names.member(importer, &module, attribute),
                    _ => Meaning::Unknown,
                })
            }
            (Term::Sum(terms), _) => {
                let add = |sum: i64, (sign, term): &(i64, Term)| {
                    let Meaning::Int(value) = names.value(file, locals, term) else {
                        return None;
                    };
                    sum.checked_add(value.checked_mul(*sign)?)
                };
                terms.iter().try_fold(0, add).map_or(Meaning::Unknown, Meaning::Int)
            }
            (Term::Module(module), Some(file)) => Meaning::Module(file, module.to_string()),
            (Term::Imported { module, name }, Some(file)) => names.member(file, module, name),
            _ => Meaning::Unknown,
        })
    }

    /// Whether the module that `importer` calls `module` is at hand, and surely lacks a name.
    pub(crate) fn lacks(&mut self, importer: &'s ScriptFile, module: &str, name: &str) -> bool {
        let Some(file) = self.scripts.imported_by(importer, module) else { return false };
        // A package also has the packages within it, which are not indexed.
        !file.name().eq_ignore_ascii_case("__init__.py")
            && matches!(self.member(importer, module, name), Meaning::Undefined)
            && (file.id().is_none() || matches!(self.visible(Some(file), name), Meaning::Undefined))
    }

    /// A global as running code sees it: TemplePlus adds the names of `toee` and `utilities`.
    fn visible(&mut self, file: Option<&'s ScriptFile>, name: &str) -> Meaning<'s> {
        let own = file.map_or(Meaning::Unverified, |file| self.global(file, name));
        if !matches!(own, Meaning::Undefined | Meaning::Unverified) {
            return own;
        }
        if let Some(value) = engine::constant(name) {
            return Meaning::Int(value);
        }
        match self.scripts.module("utilities").map(|utilities| self.global(utilities, name)) {
            Some(Meaning::Undefined) => own,
            Some(meaning) => meaning,
            None if is_absent_from("utilities", name) => own,
            None => Meaning::Unverified,
        }
    }

    /// A name in the module that `importer` calls `module`.
    fn member(&mut self, importer: &'s ScriptFile, module: &str, name: &str) -> Meaning<'s> {
        if module == ENGINE_MODULE {
            return engine::constant(name).map_or(Meaning::Unknown, Meaning::Int);
        }
        let inner = format!("{module}.{name}");
        if self.scripts.imported_by(importer, &inner).is_some() {
            return Meaning::Module(importer, inner);
        }
        let file = self.scripts.imported_by(importer, module);
        file.map_or(Meaning::Unverified, |file| self.global(file, name))
    }

    fn deeper(&mut self, resolve: impl FnOnce(&mut Self) -> Meaning<'s>) -> Meaning<'s> {
        if self.depth == limits::NAME_DEPTH {
            return Meaning::Unverified;
        }
        self.depth += 1;
        let meaning = resolve(self);
        self.depth -= 1;
        meaning
    }
}

/// Whether a module is known not to define a name, although it is not at hand. Nearly every script
/// imports these of the base game, and no public copy of them has a global that is named like the
/// parameters of a handler.
fn is_absent_from(module: &str, name: &str) -> bool {
    matches!(module, "utilities" | "scripts" | "combat_standard_routines" | "Co8")
        && matches!(name, "attachee" | "triggerer")
}
