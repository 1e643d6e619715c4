//! Holds a crate's files to an order of layers, with no cycle among them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::visit::{self, Visit};
use walkdir::WalkDir;

/// The path of a module below its crate's root, such as `["model", "object"]`.
type Module = Vec<String>;

/// The layers of a game. A module imports only from its own layer and from earlier ones.
pub const GAME: &[&[&str]] = &[
    &["limits"],
    &["tables"],
    &["model"],
    &["install"],
    &["listing", "generate"],
    &["emulator", "flow"],
    &["lint"],
    &["formats", "api"],
];

/// Checks the crate whose manifest is in `folder`. Each top-level module must be in one of the
/// `layers`. Tests may import anything.
#[track_caller]
pub fn check(folder: &str, layers: &[&[&str]]) {
    let source = Path::new(folder).join("src");
    let mut files = Vec::new();
    for entry in WalkDir::new(&source).sort_by_file_name() {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|extension| extension == "rs") {
            let name = path.strip_prefix(&source).unwrap().to_string_lossy().replace('\\', "/");
            files.push((name, std::fs::read_to_string(&path).unwrap()));
        }
    }
    assert!(!files.is_empty(), "{} holds no code", source.display());
    let problems = problems(&files, layers);
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

fn problems(files: &[(String, String)], layers: &[&[&str]]) -> Vec<String> {
    let imports = import_graph(files);
    let layer = |module: &Module| layers.iter().position(|names| names.contains(&&*module[0]));
    let mut problems = Vec::new();
    for (module, imported) in imports.iter().filter(|(module, _)| !module.is_empty()) {
        let name = module.join("::");
        let Some(own_layer) = layer(module) else {
            problems.push(format!("{name} is in no layer"));
            continue;
        };
        for other in imported.iter().filter(|o| !o.is_empty() && layer(o) > Some(own_layer)) {
            problems.push(format!("{name} imports from a later layer: {}", other.join("::")));
        }
        if let Some(cycle) = path_between(&imports, module, module, &mut BTreeSet::new()) {
            problems.push(format!("import cycle: {name} -> {cycle}"));
        }
    }
    problems
}

/// For each file that is no test, the files that define what it names.
fn import_graph(files: &[(String, String)]) -> BTreeMap<Module, BTreeSet<Module>> {
    let mut modules = BTreeMap::new();
    for (name, text) in files {
        let steps = name.trim_end_matches(".rs").split('/');
        let module: Module =
            steps.filter(|step| !["mod", "lib"].contains(step)).map(str::to_owned).collect();
        let mut names = Names::default();
        names.visit_file(&syn::parse_file(text).unwrap_or_else(|error| panic!("{name}: {error}")));
        modules.insert(module, names);
    }
    let mut tests = Vec::new();
    for (parent, names) in &modules {
        tests.extend(names.test_modules.iter().map(|name| child(parent, name)));
    }
    modules.retain(|module, _| !tests.iter().any(|test| module.starts_with(test)));

    let imports_of = |module: &Module, names: &Names| {
        let defining = names.used.iter().map(|path| defining_module(&modules, module, path, 0));
        defining.filter(|other| other != module).collect()
    };
    modules.iter().map(|(module, names)| (module.clone(), imports_of(module, names))).collect()
}

/// Follows `path` from the module `start`, through imports and re-exports, to the file that
/// defines the item. For an item of another crate, that is `start` itself.
fn defining_module(
    modules: &BTreeMap<Module, Names>,
    start: &Module,
    path: &[String],
    depth: usize,
) -> Module {
    let mut module = start.clone();
    for (index, step) in path.iter().enumerate() {
        match step.as_str() {
            "crate" => module.clear(),
            "super" => _ = module.pop(),
            "self" => {}
            name if modules.contains_key(&child(&module, name)) => module.push(name.to_owned()),
            name => {
                // `use itoa::itoa` would lead to itself for ever.
                let import = modules[&module].imported.get(name).filter(|_| depth < 8);
                let Some(import) = import else { return module };
                let whole = [import, &path[index + 1..]].concat();
                return defining_module(modules, &module, &whole, depth + 1);
            }
        }
    }
    module
}

fn child(parent: &Module, name: &str) -> Module {
    [parent.as_slice(), &[name.to_owned()]].concat()
}

fn path_between<'g>(
    imports: &'g BTreeMap<Module, BTreeSet<Module>>,
    from: &Module,
    to: &Module,
    seen: &mut BTreeSet<&'g Module>,
) -> Option<String> {
    imports[from].iter().find_map(|next| {
        if next == to {
            return Some(next.join("::"));
        }
        let rest = if seen.insert(next) { path_between(imports, next, to, seen) } else { None };
        Some(format!("{} -> {}", next.join("::"), rest?))
    })
}

/// The paths in one file, outside its tests.
#[derive(Default)]
struct Names {
    /// What its code names, and what it imports for itself. A re-export is no use.
    used: Vec<Vec<String>>,
    /// The path behind each name that it imports or re-exports.
    imported: BTreeMap<String, Vec<String>>,
    test_modules: Vec<String>,
}

impl Names {
    fn import(&mut self, mut path: Vec<String>, tree: &syn::UseTree, is_used: bool) {
        let local_name = match tree {
            syn::UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.import(path, &step.tree, is_used);
            }
            syn::UseTree::Group(group) => {
                return group.items.iter().for_each(|one| self.import(path.clone(), one, is_used));
            }
            syn::UseTree::Name(item) if item.ident == "self" => path.last().cloned(),
            syn::UseTree::Name(item) => {
                path.push(item.ident.to_string());
                path.last().cloned()
            }
            syn::UseTree::Rename(item) => {
                path.push(item.ident.to_string());
                Some(item.rename.to_string())
            }
            syn::UseTree::Glob(_) => None,
        };
        self.imported.extend(local_name.map(|name| (name, path.clone())));
        self.used.extend(is_used.then_some(path));
    }
}

impl Visit<'_> for Names {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        if !is_for_tests(&item.attrs) {
            self.import(Vec::new(), &item.tree, matches!(item.vis, syn::Visibility::Inherited));
        }
    }

    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        if is_for_tests(&item.attrs) {
            self.test_modules.push(item.ident.to_string());
        } else {
            visit::visit_item_mod(self, item);
        }
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        let steps: Vec<_> = path.segments.iter().map(|step| step.ident.to_string()).collect();
        // A lone word in lower case is a variable, even where a module has its name.
        if steps.len() > 1 || steps[0].starts_with(char::is_uppercase) {
            self.used.push(steps);
        }
        visit::visit_path(self, path);
    }
}

fn is_for_tests(attributes: &[syn::Attribute]) -> bool {
    let condition = |attribute: &syn::Attribute| attribute.parse_args::<syn::Ident>().ok();
    attributes
        .iter()
        .filter(|a| a.path().is_ident("cfg"))
        .filter_map(condition)
        .any(|c| c == "test")
}

#[cfg(test)]
mod tests {
    fn problems(files: &[(&str, &str)]) -> Vec<String> {
        let files: Vec<_> = files.iter().map(|&(name, text)| (name.into(), text.into())).collect();
        super::problems(&files, &[&["low"], &["high"]])
    }

    #[test]
    fn imports_from_earlier_layers_and_in_tests_pass() {
        let low = "pub struct A; #[cfg(test)] mod tests { use crate::high::B; }";
        let files = [("lib.rs", ""), ("low.rs", low), ("high.rs", "use crate::low::A;")];
        assert_eq!(problems(&files), [""; 0]);
    }

    #[test]
    fn finds_an_import_from_a_later_layer_and_a_module_in_none() {
        let low = "fn f() { crate::high::g() }";
        let files = [("lib.rs", ""), ("low.rs", low), ("high.rs", ""), ("stray.rs", "")];
        assert_eq!(
            problems(&files),
            ["low imports from a later layer: high", "stray is in no layer"]
        );
    }

    #[test]
    fn finds_a_cycle_through_a_re_export() {
        let with = |second| {
            let parent = "pub use first::A; pub use second::B;";
            let first = ("low/first.rs", "use super::B;");
            problems(&[("lib.rs", ""), ("low/mod.rs", parent), first, ("low/second.rs", second)])
        };
        assert_eq!(with("pub struct B;"), [""; 0]);
        assert_eq!(
            with("use super::A;")[0],
            "import cycle: low::first -> low::second -> low::first"
        );
    }
}
