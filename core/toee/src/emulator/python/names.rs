//! Looking names up, and binding them.

use super::interpreter::{Eval, Interpreter};
use super::value::{Id, LevelKind, OpenKind, Value};
use crate::python::ast::Name;
use crate::python::engine;
use crate::tables::python::function_row;

/// The builtins that are modelled and have no row: types for `isinstance`, and `print` as a function.
const OTHER_BUILTINS: [&str; 4] = ["object", "basestring", "unicode", "print"];

impl Interpreter<'_, '_, '_> {
    pub(super) fn load(&mut self, name: &Name) -> Eval {
        let environment = self.environment.clone();
        for (outwards, level) in environment.levels.iter().rev().enumerate() {
            if let Some(value) = self.heap().namespaces[level.names].names.get(name) {
                return self.usable(value.clone());
            }
            match &level.kind {
                LevelKind::Function(code) if code.scope.is_global(name) => break,
                LevelKind::Function(code) if code.scope.is_local(name) => {
                    let class = if outwards == 0 { "UnboundLocalError" } else { "NameError" };
                    return Err(self.error(class, format!("`{name}` is read before it is set")));
                }
                LevelKind::Function(code) if code.scope.is_open => {
                    if let Some(value) = self.imported_name(level.names, name) {
                        return self.usable(value);
                    }
                }
                _ => {}
            }
        }
        self.load_global(name)
    }

    fn load_global(&mut self, name: &Name) -> Eval {
        let globals = self.environment.globals;
        let own = self.heap().namespaces[globals].names.get(name).cloned();
        match own.or_else(|| builtin(name)).or_else(|| self.imported_name(globals, name)) {
            Some(value) => self.usable(value),
            None => {
                if self.heap().namespaces[globals].lacks_utilities {
                    self.turn.log.note(
                        "no layer has utilities.py, which could define a name that is taken as \
                         undefined; --scripts adds the base game's",
                    );
                }
                Err(self.error("NameError", format!("`{name}` is not defined")))
            }
        }
    }

    /// A name of a module, whether it is its own or one that is not copied into it.
    pub(crate) fn member(&self, namespace: Id, name: &Name) -> Option<Value> {
        let own = self.heap().namespaces[namespace].names.get(name).cloned();
        own.or_else(|| self.imported_name(namespace, name))
    }

    /// A name from the engine, or from a module whose names are not known.
    fn imported_name(&self, namespace: Id, name: &Name) -> Option<Value> {
        let namespace = &self.heap().namespaces[namespace];
        if let Some(value) = namespace.has_engine.then(|| Self::engine_name(name)).flatten() {
            return Some(value);
        }
        // Dialogs often use a handler's parameters by mistake, and no module defines those.
        let may_be_absent =
            namespace.absent.is_some() && !matches!(&**name, "attachee" | "triggerer");
        if may_be_absent || (namespace.lacks_utilities && engine::is_utility(name)) {
            return Some(Value::open(name.clone(), OpenKind::Absent));
        }
        let library = namespace.library.as_ref()?;
        Some(Value::Unmodelled(format!("`{name}` of Python's module `{library}`").into()))
    }

    pub(crate) fn usable(&self, value: Value) -> Eval {
        match value {
            Value::Unmodelled(why) => Err(self.unmodelled(&*why)),
            value => Ok(value),
        }
    }

    pub(super) fn store(&mut self, name: &Name, value: Value) {
        let namespace = self.namespace_of(name);
        self.heap_mut().bind(namespace, name.clone(), value);
    }

    pub(super) fn unbind(&mut self, name: &Name) -> Eval<()> {
        let namespace = self.namespace_of(name);
        if self.heap_mut().namespaces.get_mut(namespace).names.remove(name).is_some() {
            return Ok(());
        }
        if self.imported_name(namespace, name).is_some() {
            return Err(self.unmodelled(format!("deleting the imported name `{name}`")));
        }
        let is_local = namespace != self.environment.globals
            && matches!(
                self.environment.levels.last().map(|l| &l.kind),
                Some(LevelKind::Function(_))
            );
        let class = if is_local { "UnboundLocalError" } else { "NameError" };
        Err(self.error(class, format!("`{name}` is not defined")))
    }

    /// The namespace that an assignment to `name` writes to.
    pub(super) fn namespace_of(&self, name: &str) -> Id {
        let local = self.environment.levels.last().filter(|level| match &level.kind {
            LevelKind::Function(code) => !code.scope.is_global(name),
            LevelKind::Hidden { globals } => !globals.iter().any(|global| **global == *name),
            LevelKind::Generator => true,
        });
        local.map_or(self.environment.globals, |level| level.names)
    }
}

fn builtin(name: &str) -> Option<Value> {
    let modelled = (function_row(name).and_then(|op| op.name().strip_prefix("builtin.")))
        .or_else(|| OTHER_BUILTINS.into_iter().find(|known| *known == name))
        .or_else(|| engine::exception(name).map(|(class, _)| class));
    match name {
        "None" => Some(Value::None),
        "True" => Some(Value::Bool(true)),
        "False" | "__debug__" => Some(Value::Bool(false)),
        _ if modelled.is_some() => modelled.map(Value::Builtin),
        _ if engine::is_builtin(name)
            || ["__file__", "__doc__", "__builtins__"].contains(&name) =>
        {
            Some(Value::Unmodelled(format!("the builtin `{name}`").into()))
        }
        _ => None,
    }
}
