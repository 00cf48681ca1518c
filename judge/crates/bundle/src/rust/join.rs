//! Makes one crate of many: each library becomes a module after the solution, and every name in
//! any of them keeps its meaning.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::edit::Edits;
use super::macros::{self, Definition};
use super::outline::{Module, Outline, find_attribute, imports, remove_imports};
use super::source::{Source, bytes, name};

/// Attributes of a library that a module cannot have, or that could reject what pruning leaves.
const DROPPED: [&str; 6] = ["crate_name", "crate_type", "deny", "forbid", "no_std", "warn"];

/// Attributes of a library that work only at the top of the file.
const HOISTED: [&str; 3] = ["feature", "recursion_limit", "type_length_limit"];

/// A crate that has become a module, as one of its users sees it.
pub struct Link {
    /// What that user calls the crate.
    pub name: String,
    pub module: String,
    /// Its macros.
    pub exports: BTreeSet<String>,
}

/// What the libraries need at the root of the file.
#[derive(Default, Serialize, Deserialize)]
pub struct Hoisted {
    /// Each after its name.
    attributes: BTreeMap<String, String>,
    /// Each after the name that it declares.
    extern_crates: BTreeMap<String, String>,
}

/// The name of the module for the crate that `solution` calls `name`.
pub fn module_name(solution: &Outline, name: &str) -> String {
    let mut module = name.to_owned();
    // `use dsu::dsu` would then declare a name twice, if both are modules.
    let root = &solution.modules[0];
    while root.declares(&module) || root.imported_as(&module).any(|it| it.path.len() > 1) {
        module += "_lib";
    }
    module
}

/// The macros of `solution` that are still in scope where the libraries follow.
pub fn lasting_macros(solution: &Source) -> BTreeSet<String> {
    let definitions = macros::definitions(solution).into_iter();
    definitions.filter(|it| it.scope.end == solution.text.len()).map(|it| it.name).collect()
}

/// The name under which a macro of a library is exported. Exports land at the root of the file,
/// where the plain name would clash with the solution's import of it.
pub fn export_name(module: &str, name: &str) -> String {
    format!("__{module}_{name}")
}

/// The text of the solution, for the top of the file.
pub fn solution(source: &Source, links: &[Link], hoisted: &Hoisted) -> String {
    let (part, mut edits) = (Crate::of(source, links, None), Edits::new(source));
    part.point_at_modules(&mut edits);
    part.import_macro_use(&mut edits);
    for (name, attribute) in &hoisted.attributes {
        if find_attribute(&source.file.attrs, name).is_none() {
            edits.add_crate_attribute(attribute);
        }
    }
    for (name, item) in &hoisted.extern_crates {
        if !part.root_extern_crates().any(|it| binding(it) == *name) {
            edits.append(&source.all(), item);
        }
    }
    edits.apply()
}

/// The body of `module`, which the library `source` becomes, and the macros that it exports.
/// `captors` are the solution's [`lasting_macros`].
pub fn library(
    source: &Source,
    module: &str,
    links: &[Link],
    captors: &BTreeSet<String>,
    hoisted: &mut Hoisted,
) -> (String, BTreeSet<String>) {
    let library = Library { part: Crate::of(source, links, Some(module)), module, captors };
    let mut edits = Edits::new(source);
    library.part.point_at_modules(&mut edits);
    let imported = library.part.import_macro_use(&mut edits);
    library.move_crate_paths(&mut edits);
    library.rename_exported_macros(&mut edits);
    library.redirect_macro_calls(&imported, &mut edits);
    library.hoist(&mut edits, hoisted);
    let exported = library.part.macros.iter().filter(|it| it.export.is_some());
    (edits.apply(), exported.map(|it| it.name.clone()).collect())
}

fn binding(item: &syn::ItemExternCrate) -> String {
    name(item.rename.as_ref().map_or(&item.ident, |(_, it)| it))
}

/// Whether `name` means something else than the crate of that name in `module`.
fn shadows(module: &Module, name: &str) -> bool {
    module.declares(name) || module.imported_as(name).any(|it| it.path[0] != name)
}

/// The solution or a library.
struct Crate<'a> {
    source: &'a Source,
    outline: Outline<'a>,
    macros: Vec<Definition>,
    links: &'a [Link],
    /// What it becomes, if it is a library.
    module: Option<&'a str>,
}

impl<'a> Crate<'a> {
    fn of(source: &'a Source, links: &'a [Link], module: Option<&'a str>) -> Self {
        Self {
            source,
            outline: Outline::of(source),
            macros: macros::definitions(source),
            links,
            module,
        }
    }

    fn defines_macro(&self, name: &str) -> bool {
        self.macros.iter().any(|it| it.name == name)
    }

    fn exports_macro(&self, name: &str) -> bool {
        self.macros.iter().any(|it| it.export.is_some() && it.name == name)
    }

    fn root_extern_crates(&self) -> impl Iterator<Item = &'a syn::ItemExternCrate> {
        let all = self.outline.extern_crates.iter().copied();
        all.filter(|it| self.outline.module_at(bytes(it).start) == 0)
    }

    /// The module that the crate which `item` declares has become.
    fn module_of(&self, item: &syn::ItemExternCrate) -> Option<&'a str> {
        let link = self.links.iter().find(|link| item.ident == link.name);
        link.map(|it| it.module.as_str()).or(self.module.filter(|_| item.ident == "self"))
    }

    /// A crate's name works everywhere, a module's only in its parent: spells out the path.
    fn point_at_modules(&self, edits: &mut Edits) {
        let (source, outline) = (self.source, &self.outline);
        let is_file_root = |at| self.module.is_none() && outline.module_at(at) == 0;

        let mut modules: BTreeMap<_, _> =
            self.links.iter().map(|it| (it.name.clone(), it.module.as_str())).collect();
        for item in &outline.extern_crates {
            let Some(module) = self.module_of(item) else { continue };
            let (alias, whole) = (binding(item), bytes(item));
            if alias == module && is_file_root(whole.start) {
                edits.remove(whole);
            } else {
                let declaration = bytes(&item.extern_token).start..whole.end;
                edits.replace(declaration, format!("use crate::{module} as {alias};"));
                find_attribute(&item.attrs, "macro_use")
                    .into_iter()
                    .for_each(|it| edits.remove(bytes(it)));
            }
            modules.insert(alias, module);
        }
        if modules.is_empty() {
            return;
        }
        let uses: Vec<_> = outline.uses.iter().map(|it| (bytes(it), *it, imports(it))).collect();
        for (_, item, imports) in uses.iter().filter(|(bytes, ..)| is_file_root(bytes.start)) {
            let is_module = |name: &String| modules.get(name) == Some(&name.as_str());
            let itself = imports
                .iter()
                .filter(|it| matches!(&it.path[..], [only] if is_module(only) && it.binds(only)));
            remove_imports(item, &Vec::from_iter(itself.map(|it| it.bytes.clone())), edits);
        }

        for (index, word) in source.idents(&source.all()) {
            let Some(&module) = modules.get(word) else { continue };
            let token = source.tokens[index].range.clone();
            let mut rename = String::new();
            let starts_path = match uses.iter().find(|(bytes, ..)| bytes.contains(&token.start)) {
                Some((.., imports)) => {
                    let is_alone = !matches!(source.word(index + 1), "::" | "as");
                    if is_alone && word != module {
                        rename = format!(" as {word}");
                    }
                    imports.iter().any(|it| it.path_start == token.start)
                }
                None => source.word(index + 1) == "::" && source.word(index + 2) != "<",
            };
            let is_absolute = source.starts_absolute_path(index);
            let in_macro = macros::around(&self.macros, token.start).is_some();
            let dollar = if in_macro { "$" } else { "" };
            let path = format!("{dollar}crate::{module}{rename}");
            if starts_path && is_absolute {
                // The space keeps `x:::name` and `use::name` apart from the new first word.
                let colons = source.tokens[index - 1].range.start;
                let is_spaced = source.text[..colons].ends_with([' ', '\n', '(', '<', '&']);
                let space = if is_spaced { "" } else { " " };
                edits.replace(colons..token.end, format!("{space}{path}"));
            } else if starts_path && source.is_bare(index) {
                let is_shadowed = shadows(&outline.modules[outline.module_at(token.start)], word);
                let works = word == module && is_file_root(token.start) && !in_macro;
                if !is_shadowed && !works {
                    edits.replace(token, path);
                }
            }
        }
    }

    /// Does the work of `#[macro_use] extern crate`: imports the macros wherever they are called.
    /// Gives the first byte of each such call.
    fn import_macro_use(&self, edits: &mut Edits) -> BTreeSet<usize> {
        let is_wanted = |link: &&Link| {
            let mut declarations = self.outline.extern_crates.iter();
            declarations
                .any(|it| it.ident == link.name && find_attribute(&it.attrs, "macro_use").is_some())
        };
        let links: Vec<_> = self.links.iter().filter(is_wanted).collect();
        let (mut calls, mut needed) = (BTreeSet::new(), BTreeSet::new());
        for (at, name) in self.source.bare_calls().take_while(|_| !links.is_empty()) {
            let Some(Link { module, .. }) = links.iter().rfind(|it| it.exports.contains(name))
            else {
                continue;
            };
            let around = macros::around(&self.macros, at);
            if macros::in_scope(&self.macros, name, at).is_some()
                || around.is_some_and(|it| it.calls_at_root)
            {
                continue;
            }
            calls.insert(at);
            match (around, self.module) {
                (Some(_), _) => edits.insert(at, format!("$crate::{module}::")),
                (None, Some(_)) => edits.insert(at, format!("crate::{module}::")),
                (None, None) => drop(needed.insert((self.outline.module_at(at), module, name))),
            }
        }
        for (caller, module, name) in needed {
            let caller = &self.outline.modules[caller];
            if !caller.imports(name) {
                let import = format!("use crate::{} as {name};", export_name(module, name));
                edits.append(&caller.body, &import);
            }
        }
        calls
    }
}

struct Library<'a> {
    part: Crate<'a>,
    module: &'a str,
    captors: &'a BTreeSet<String>,
}

impl Library<'_> {
    /// Makes `crate` in the library mean the library's module.
    fn move_crate_paths(&self, edits: &mut Edits) {
        let (source, module) = (self.part.source, self.module);
        for (index, word) in source.idents(&source.all()) {
            let before = source.before(index, 1);
            if word != "crate" || before == "extern" {
                continue;
            }
            // Without its `$`, `crate` in a macro is the caller's, and that may be the solution.
            let around = macros::around(&self.part.macros, source.tokens[index].range.start);
            if before != "$" && around.is_some_and(|it| it.export.is_some()) {
                continue;
            }
            // A wider `pub(crate)` would compile, but a method that the solution could not see
            // before would then win over one of its traits.
            let is_visibility = source.before(index, 2) == "pub" && source.word(index + 1) == ")";
            let prefix = if is_visibility { "in " } else { "" };
            edits.replace_token(index, format!("{prefix}crate::{module}"));
        }
    }

    /// Exports each macro under a name of its own, and offers it by its real name in the module.
    fn rename_exported_macros(&self, edits: &mut Edits) {
        let library = &self.part;
        let mut offers = BTreeSet::new();
        for definition in &library.macros {
            let Some(export) = &definition.export else {
                continue;
            };
            let (written, name) =
                (&definition.name_bytes, export_name(self.module, &definition.name));
            edits.replace(export.clone(), "#[macro_export]");
            edits.replace(written.clone(), &name);
            let written = &library.source.text[written.clone()];
            offers.insert(format!("pub use crate::{name} as {written};"));
        }
        if !offers.is_empty() {
            edits.append(&library.source.all(), &Vec::from_iter(offers).join("\n"));
        }

        // `pub use m;` below the definition finds it by its bare name too.
        for import in library.outline.uses.iter().flat_map(|it| imports(it)) {
            if let ([name], Some(binding)) = (import.path.as_slice(), &import.binding)
                && let Some(definition) = macros::in_scope(&library.macros, name, import.path_start)
                && definition.export.is_some()
            {
                let path = format!("crate::{} as {binding}", export_name(self.module, name));
                edits.replace(import.bytes, path);
            }
        }
    }

    /// Keeps the library's bare macro calls on the macros that they meant. An exported one has a
    /// new name, and the solution's macros, which now come first, must not capture the others.
    fn redirect_macro_calls(&self, imported: &BTreeSet<usize>, edits: &mut Edits) {
        let (library, module) = (&self.part, self.module);
        for (at, name) in library.source.bare_calls().filter(|(at, _)| !imported.contains(at)) {
            let around = macros::around(&library.macros, at);
            let meant = macros::in_scope(&library.macros, name, at);
            let is_captured = self.captors.contains(name);
            let prefix = match (around, meant) {
                (Some(caller), _) if caller.calls_at_root => format!("$crate::{module}::"),
                (_, Some(meant)) if meant.export.is_none() => continue,
                // Where the solution calls this macro, the name means what the solution says.
                (Some(caller), _) if caller.export.is_some() && is_captured => continue,
                (Some(_), _) if library.exports_macro(name) => format!("$crate::{module}::"),
                (None, Some(_)) => format!("crate::{module}::"),
                (Some(_), _) if library.defines_macro(name) => continue,
                _ if !is_captured => continue,
                _ if self.is_reached_by_path(name, at) => "self::".to_owned(),
                _ => "std::".to_owned(),
            };
            edits.insert(at, prefix);
        }
    }

    /// Whether the macro `name` is an item of the library's module around byte `at`.
    fn is_reached_by_path(&self, name: &str, at: usize) -> bool {
        let outline = &self.part.outline;
        let module = outline.module_at(at);
        outline.modules[module].imports(name) || module == 0 && self.part.exports_macro(name)
    }

    /// Takes out what has its effect only at the root of the file.
    fn hoist(&self, edits: &mut Edits, hoisted: &mut Hoisted) {
        let text = &self.part.source.text;
        for attribute in &self.part.outline.attributes {
            let path = attribute.path();
            if DROPPED.iter().any(|it| path.is_ident(it)) {
                edits.remove(bytes(attribute));
            } else if let Some(&name) = HOISTED.iter().find(|it| path.is_ident(it)) {
                edits.remove(bytes(attribute));
                hoisted.attributes.insert(name.to_owned(), text[bytes(attribute)].to_owned());
            }
        }
        for item in self.part.root_extern_crates().filter(|it| self.part.module_of(it).is_none()) {
            if binding(item) != "std" {
                hoisted.extern_crates.insert(binding(item), text[bytes(item)].to_owned());
            }
            if let Some(attribute) = find_attribute(&item.attrs, "macro_use") {
                edits.remove(bytes(attribute));
            }
        }
    }
}
