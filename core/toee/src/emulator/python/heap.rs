//! What Python keeps between events: the imported modules, and all that they hold.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use super::dict::Dict;
use super::value::{Id, Namespace, Object, Value};
use crate::python::ast::Name;

/// A copy shares each object with the original until one of them writes to it.
#[derive(Debug, Clone, Default)]
pub(crate) struct Heap {
    /// The items of lists and tuples.
    pub(crate) sequences: Arena<Vec<Value>>,
    pub(crate) dicts: Arena<Dict>,
    pub(crate) objects: Arena<Object>,
    pub(crate) namespaces: Arena<Namespace>,
    /// The modules by their names in lower case.
    modules: Rc<BTreeMap<String, Value>>,
    /// What scripts have stored in the game's objects, by the Python that reads it.
    written: BTreeMap<Name, Value>,
    /// Whether those two maps may hold something that was made since the last sweep.
    roots_changed: bool,
    /// How many values it holds, and held at the last sweep.
    pub(crate) size: usize,
    swept_size: usize,
    digest: Cell<Option<u64>>,
}

#[derive(Debug, Clone)]
pub(crate) struct Arena<T> {
    /// The items that were there at the last sweep. Copies of the heap share the whole list.
    old: Rc<Vec<Rc<T>>>,
    new: Vec<Rc<T>>,
    /// Whether an old item may refer to a new one.
    changed: bool,
}

impl Heap {
    pub(crate) fn module(&self, name: &str) -> Option<&Value> {
        self.modules.get(&name.to_ascii_lowercase())
    }

    pub(super) fn set_module(&mut self, name: &str, module: Option<Value>) {
        self.roots_changed = true;
        let modules = Rc::make_mut(&mut self.modules);
        match module {
            Some(module) => modules.insert(name.to_ascii_lowercase(), module),
            None => modules.remove(&name.to_ascii_lowercase()),
        };
    }

    pub(crate) fn written(&self, name: &str) -> Option<&Value> {
        self.written.get(name)
    }

    pub(crate) fn write(&mut self, name: Name, value: Value) {
        self.roots_changed |= value.is_in_heap();
        self.written.insert(name, value);
    }

    pub(crate) fn bind(&mut self, namespace: Id, name: Name, value: Value) {
        let changed =
            self.namespaces.changed || (value.is_in_heap() && self.namespaces.is_old(namespace));
        self.namespaces.get_mut(namespace).names.insert(name, value);
        self.namespaces.changed = changed;
        if self.namespaces.is_old(namespace) {
            self.digest.set(None);
        }
    }

    /// The work of hashing it, which is next to none unless it has changed.
    pub(crate) fn hashing_cost(&self) -> usize {
        self.written.len() + if self.digest.get().is_some() { 0 } else { self.size / 4 }
    }

    /// Frees all that was made since the last sweep, unless something older may refer to it. No
    /// code may be running. Without this, a conversation could never come back to the same state.
    pub(crate) fn sweep(&mut self) {
        let keeps = std::mem::take(&mut self.roots_changed)
            || self.sequences.changed
            || self.dicts.changed
            || self.objects.changed
            || self.namespaces.changed;
        self.sequences.sweep(keeps);
        self.dicts.sweep(keeps);
        self.objects.sweep(keeps);
        self.namespaces.sweep(keeps);
        if keeps {
            self.swept_size = self.size;
            self.digest.set(None);
        }
        self.size = self.swept_size;
    }
}

impl Hash for Heap {
    /// The explorer hashes a state at every turn, and most turns leave the heap as it was.
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let digest = self.digest.get().unwrap_or_else(|| {
            let mut whole = DefaultHasher::new();
            (&self.sequences.old, &self.dicts.old, &self.objects.old).hash(&mut whole);
            (&self.namespaces.old, &self.modules).hash(&mut whole);
            whole.finish()
        });
        self.digest.set(Some(digest));
        (digest, &self.written).hash(hasher);
    }
}

impl<T: Clone> Arena<T> {
    pub(crate) fn add(&mut self, item: T) -> Id {
        self.new.push(Rc::new(item));
        self.old.len() + self.new.len() - 1
    }

    /// The item as it is now. Later changes do not show in it.
    pub(crate) fn get(&self, id: Id) -> Rc<T> {
        Rc::clone(self.shared(id))
    }

    pub(crate) fn get_mut(&mut self, id: Id) -> &mut T {
        self.changed |= self.is_old(id);
        Rc::make_mut(match id.checked_sub(self.old.len()) {
            Some(place) => &mut self.new[place],
            None => &mut Rc::make_mut(&mut self.old)[id],
        })
    }

    fn shared(&self, id: Id) -> &Rc<T> {
        self.old.get(id).unwrap_or_else(|| &self.new[id - self.old.len()])
    }

    fn is_old(&self, id: Id) -> bool {
        id < self.old.len()
    }

    fn sweep(&mut self, keeps: bool) {
        if keeps {
            Rc::make_mut(&mut self.old).append(&mut self.new);
        }
        self.new = Vec::new();
        self.changed = false;
    }
}

impl<T> Default for Arena<T> {
    fn default() -> Self {
        Self { old: Rc::default(), new: Vec::new(), changed: false }
    }
}

impl<T: Clone> std::ops::Index<Id> for Arena<T> {
    type Output = T;

    fn index(&self, id: Id) -> &T {
        self.shared(id)
    }
}
