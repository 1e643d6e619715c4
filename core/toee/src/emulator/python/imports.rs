//! Imports. A module is a file of the layers, the engine's `toee`, or one whose content is unknown.

use std::rc::Rc;
use std::sync::Arc;

use super::interpreter::{Abort, Eval, Interpreter, Logging};
use super::library;
use super::value::{Environment, Id, Namespace, Object, OpenKind, Value};
use crate::python::ast::{Alias, Name, Scope, Stmt, StmtKind};
use crate::python::{Program, engine, line_at};

const UTILITIES: &str = "utilities";

impl Interpreter<'_, '_, '_> {
    /// Imports a numbered script as the engine does, and gives its globals. With no program, any
    /// name may be among them.
    pub(crate) fn load_script(&mut self, program: Option<Arc<Program>>) -> Eval<Id> {
        let utilities = match self.turn.plan.module_named(UTILITIES) {
            Some(_) => Some(self.module(UTILITIES)?),
            None => None,
        };
        let module = match program {
            Some(program) if program.stem().contains('.') => {
                return Err(self.error("ImportError", "the name of the script has a second dot"));
            }
            Some(program) => match self.heap().module(program.stem()) {
                Some(module) => module.clone(),
                None => self.run_module(program.stem(), &program)?,
            },
            None => {
                let absent = Some("the script".into());
                self.new_module("", Namespace { absent, ..Namespace::default() })?
            }
        };
        let globals = self.names_of(&module)?;
        if !self.heap().namespaces[globals].is_completed {
            let added = utilities.map(|module| self.names_of(&module)).transpose()?;
            self.add_missing_names(globals, added)?;
        }
        Ok(globals)
    }

    /// The engine gives a script every name of `toee` and of `utilities` that it lacks.
    fn add_missing_names(&mut self, globals: Id, utilities: Option<Id>) -> Eval<()> {
        let added = utilities.map(|names| self.heap().namespaces.get(names));
        self.reserve(added.as_ref().map_or(0, |added| 2 * added.names.len()))?;
        let own = self.heap_mut().namespaces.get_mut(globals);
        (own.has_engine, own.is_completed, own.lacks_utilities) = (true, true, added.is_none());
        if let Some(added) = added {
            for (name, value) in &added.names {
                own.names.entry(name.clone()).or_insert_with(|| value.clone());
            }
            own.absent = own.absent.take().or(added.absent.clone());
        }
        Ok(())
    }

    pub(super) fn import(&mut self, alias: &Alias) -> Eval<()> {
        let (module, bound) = (self.imported(&alias.name)?, Name::from(alias.bound()));
        let value = match alias.alias {
            None if bound != alias.name => self.imported(&bound)?,
            _ => module,
        };
        self.store(&bound, value);
        Ok(())
    }

    pub(super) fn import_from(&mut self, module_name: &str, names: &[Alias]) -> Eval<()> {
        let module = self.imported(module_name)?;
        let source = self.names_of(&module)?;
        if names.is_empty() {
            return self.import_all(source);
        }
        for Alias { name, alias } in names {
            let inner = format!("{module_name}.{name}");
            let value = match self.member(source, name) {
                _ if self.turn.plan.module_named(&inner).is_some() => self.module(&inner)?,
                Some(value) => value,
                None => return Err(self.error("ImportError", format!("there is no `{inner}`"))),
            };
            self.store(alias.as_ref().unwrap_or(name), value);
        }
        Ok(())
    }

    fn import_all(&mut self, source: Id) -> Eval<()> {
        let (exported, target) = (self.heap().namespaces.get(source), self.namespace_of("*"));
        if let Some(listed) = exported.names.get("__all__") {
            for name in self.collect(listed)? {
                let name = Name::from(String::from_utf8_lossy(&self.string(&name)?));
                match self.member(source, &name) {
                    Some(value) => self.store(&name, value),
                    None => {
                        return Err(self.error("AttributeError", format!("there is no `{name}`")));
                    }
                }
            }
            return Ok(());
        }
        self.reserve(2 * exported.names.len())?;
        if exported.has_engine {
            self.spend(self.heap().namespaces[target].names.len())?;
        }
        let own = self.heap_mut().namespaces.get_mut(target);
        if exported.has_engine {
            own.has_engine = true;
            own.names.retain(|name, _| !engine::is_sure_name(name));
        }
        let public = exported.names.iter().filter(|(name, _)| !name.starts_with('_'));
        own.names.extend(public.map(|(name, value)| (name.clone(), value.clone())));
        own.lacks_utilities |= exported.lacks_utilities;
        own.absent = own.absent.take().or(exported.absent.clone());
        own.library = own.library.take().or(exported.library.clone());
        Ok(())
    }

    /// The module that the running code means by `name`. Python 2 looks in its own package first.
    fn imported(&mut self, name: &str) -> Eval {
        self.check_import_depth()?;
        let own = self.heap().namespaces[self.environment.globals].names.get("__package__");
        if let Some(Value::Str(package)) = own {
            let beside =
                format!("{}.{}", String::from_utf8_lossy(package), name.trim_start_matches('.'));
            if self.turn.plan.module_named(&beside).is_some() {
                return self.module(&beside);
            }
        }
        match name.starts_with('.') {
            true => Err(self.unmodelled(format!("the relative import of `{name}`"))),
            false => self.module(name),
        }
    }

    /// A module by its full name. It runs when it is first imported, after its package.
    fn module(&mut self, name: &str) -> Eval {
        if let Some(module) = self.heap().module(name) {
            return Ok(module.clone());
        }
        self.spend(name.len())?;
        let package = name.rsplit_once('.');
        let outer = package.map(|(outer, _)| self.deeper(|this| this.module(outer))).transpose()?;
        let module = match (self.heap().module(name), self.turn.plan.module_named(name)) {
            (Some(module), _) => module.clone(),
            (None, Some(program)) if !engine::is_own_module(name) => {
                self.run_module(name, &program)?
            }
            _ => self.stand_in(name).and_then(|names| self.new_module(name, names))?,
        };
        if let Some((outer, (_, last))) = outer.zip(package) {
            let names = self.names_of(&outer)?;
            self.heap_mut().bind(names, last.into(), module.clone());
        }
        Ok(module)
    }

    /// What is known of a module that is no file of the layers.
    fn stand_in(&mut self, name: &str) -> Eval<Namespace> {
        let mut module = Namespace::default();
        let plan = self.turn.plan;
        match name {
            "__main__" => {
                let globals = self.new_namespace(module)?;
                let utilities = self.heap().module(UTILITIES).map(|own| self.names_of(own));
                self.add_missing_names(globals, utilities.transpose()?)?;
                module = self.heap().namespaces[globals].clone();
            }
            _ if engine::is_own_module(name) => module.has_engine = true,
            "math" => module.names.extend(library::math()),
            _ if engine::is_library_module(name) => {
                module.library = Some(name.into());
                if name == "types" {
                    module.names.extend(library::types());
                }
                // Scripts add to the search path, which changes nothing in the game.
                if name == "sys" {
                    module.names.insert("path".into(), self.new_list(Vec::new())?);
                }
            }
            _ if engine::is_other_module(name) => module.absent = Some(name.into()),
            _ if name != UTILITIES
                && (plan.setup.all_scripts || plan.install.has_base_scripts())
                && !plan.install.scripts().has_package(name) =>
            {
                return Err(self.error("ImportError", format!("there is no module `{name}`")));
            }
            _ => module.absent = Some(name.into()),
        }
        Ok(module)
    }

    fn new_module(&mut self, name: &str, mut namespace: Namespace) -> Eval {
        if let Some(module) = self.heap().module(name) {
            return Ok(module.clone());
        }
        namespace.names.insert("__name__".into(), Value::text(name));
        let names = self.new_namespace(namespace)?;
        let module = self.new_object(Object::Module { name: name.into(), names })?;
        self.heap_mut().set_module(name, Some(module.clone()));
        Ok(module)
    }

    fn run_module(&mut self, name: &str, program: &Arc<Program>) -> Eval {
        if let Err(error) = &program.outline.module {
            let line = line_at(&program.outline.bytes, error.offset());
            return Err(self.refused(error).placed(&program.name, line));
        }
        let mut namespace = Namespace::default();
        let is_package = program.name.eq_ignore_ascii_case("__init__.py");
        let package = if is_package { Some(name) } else { name.rsplit_once('.').map(|(p, _)| p) };
        namespace.names.extend(package.map(|package| ("__package__".into(), Value::text(package))));
        let module = self.new_module(name, namespace)?;
        let environment = Environment::of_module(Arc::clone(program), self.names_of(&module)?);

        let logging = std::mem::replace(&mut self.logging, Logging::Import);
        let result = self.deeper(|this| {
            this.inside(Rc::new(environment), |this| {
                program.outline.body().iter().try_for_each(|statement| this.top_level(statement))
            })
        });
        self.logging = logging;
        if result.is_err() {
            self.heap_mut().set_module(name, None);
        }
        result.map(|()| module)
    }

    /// Runs a statement of a module. A definition outside the subset only ends the code that uses it.
    fn top_level(&mut self, statement: &Stmt) -> Eval<()> {
        let is_definition = match &statement.kind {
            StmtKind::Def { .. } | StmtKind::Class { .. } => true,
            StmtKind::Assign { targets, .. } => {
                targets.iter().all(|target| target.name().is_some())
            }
            _ => false,
        };
        match self.statement(statement) {
            Err(Abort::Unmodelled(incident)) if is_definition => {
                for name in Scope::of(std::slice::from_ref(statement)).locals {
                    let (file, line) = (&self.environment.program.name, statement.span.line);
                    self.turn.log.note(format!(
                        "`{name}` of {file}:{line} is left undefined, as this is not modelled: {}",
                        incident.text
                    ));
                    let why =
                        format!("`{name}`, whose definition at {file}:{line} is not modelled");
                    self.store(&name, Value::Unmodelled(why.into()));
                }
                Ok(())
            }
            result => result.map(drop),
        }
    }

    fn names_of(&self, module: &Value) -> Eval<Id> {
        match self.object(module).as_deref() {
            Some(Object::Module { names, .. }) => Ok(*names),
            _ => Err(self.unmodelled("a module that is none")),
        }
    }

    /// A name of a module. If the module is not at hand, scenario keys spell it with the module's.
    pub(super) fn module_attribute(&self, module: &Value, names: Id, name: &Name) -> Option<Value> {
        let is_own = self.heap().namespaces[names].names.contains_key(name);
        match self.member(names, name)? {
            Value::Open(open) if open.kind == OpenKind::Absent && !is_own => {
                Some(Value::open(format!("{}.{name}", self.describe(module)), OpenKind::Absent))
            }
            value => Some(value),
        }
    }
}
