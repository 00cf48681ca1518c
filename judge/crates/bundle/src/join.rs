//! Makes one crate of two: the library becomes a module after the solution, and every name in
//! either keeps its meaning.

use std::collections::BTreeSet;

use judge_model::Result;

use super::edit::Edits;
use super::macros::{self, Definition};
use super::outline::{Outline, find_attribute, imports, remove_imports};
use super::source::{Source, bytes, name};

/// Attributes of the library that a module cannot have, or that could reject what pruning leaves.
const DROPPED: [&str; 6] = ["crate_name", "crate_type", "deny", "forbid", "no_std", "warn"];

/// Attributes of the library that work only at the top of the file.
const HOISTED: [&str; 3] = ["feature", "recursion_limit", "type_length_limit"];

/// Joins `solution` and `library`, the crate called `crate_name`. Also gives the module's name.
pub fn join(solution: &Source, library: &Source, crate_name: &str) -> Result<(Source, String)> {
    let solution = Crate::of(solution);
    let library = Crate::of(library);
    let mut module = crate_name.to_owned();
    while solution.outline.modules[0].declares(&module) {
        module += "_lib";
    }
    let joiner = Joiner { solution, library, crate_name, module: &module };

    let (mut front, mut back) = (joiner.solution.edits(), joiner.library.edits());
    joiner.point_at_library(&joiner.solution, &mut front);
    joiner.import_macro_use(&mut front);
    joiner.point_at_library(&joiner.library, &mut back);
    joiner.move_crate_paths(&mut back);
    joiner.rename_exported_macros(&mut back);
    joiner.redirect_macro_calls(&mut back);
    joiner.hoist(&mut back, &mut front);

    // The library runs to the end of the file, so indenting it would only cost bytes.
    let text = format!(
        "{}\n\n#[allow(dead_code, unused_imports, unused_macros)]\nmod {module} {{\n{}\n}}\n",
        front.apply().trim_start_matches('\n').trim_end(),
        back.apply().trim_start_matches('\n').trim_end(),
    );
    Ok((Source::reparse(text)?, module))
}

/// One of the two crates.
struct Crate<'a> {
    source: &'a Source,
    outline: Outline<'a>,
    macros: Vec<Definition>,
}

impl<'a> Crate<'a> {
    fn of(source: &'a Source) -> Self {
        Self { source, outline: Outline::of(source), macros: macros::definitions(source) }
    }

    fn edits(&self) -> Edits<'a> {
        Edits::new(self.source)
    }

    fn defines_macro(&self, name: &str) -> bool {
        self.macros.iter().any(|it| it.name == name)
    }

    fn exports_macro(&self, name: &str) -> bool {
        let mut exported = self.macros.iter().filter(|it| it.export.is_some());
        exported.any(|it| it.name == name)
    }
}

struct Joiner<'a> {
    solution: Crate<'a>,
    library: Crate<'a>,
    crate_name: &'a str,
    /// The name of the module that the library becomes.
    module: &'a str,
}

impl Joiner<'_> {
    /// The name under which a macro of the library is exported. Exports land at the root of the
    /// file, where the plain name would clash with the solution's import of it.
    fn export_name(&self, name: &str) -> String {
        format!("__{}_{name}", self.module)
    }

    fn is_library(&self, part: &Crate, item: &syn::ItemExternCrate) -> bool {
        let in_library = std::ptr::eq(part, &self.library);
        item.ident == if in_library { "self" } else { self.crate_name }
    }

    /// A crate's name works everywhere, a module's only in its parent: spells out the path.
    fn point_at_library(&self, part: &Crate, edits: &mut Edits) {
        let (source, outline, module) = (part.source, &part.outline, self.module);
        let is_file_root = |at| std::ptr::eq(part, &self.solution) && outline.module_at(at) == 0;

        let mut names = vec![self.crate_name.to_owned()];
        for item in &outline.extern_crates {
            if !self.is_library(part, item) {
                continue;
            }
            let alias = name(item.rename.as_ref().map_or(&item.ident, |(_, it)| it));
            let start = bytes(item).start;
            if alias == module && is_file_root(start) {
                edits.remove(bytes(item));
            } else {
                edits.replace(bytes(item), format!("use crate::{module} as {alias};"));
            }
            names.push(alias);
        }
        for item in outline.uses.iter().filter(|it| is_file_root(bytes(it).start)) {
            let itself = imports(item).into_iter();
            let itself = itself.filter(|it| it.path == [module] && it.binds(module));
            let itself: Vec<_> = itself.map(|import| import.bytes).collect();
            remove_imports(item, &itself, edits);
        }

        let all_imports: Vec<_> = outline.uses.iter().flat_map(|it| imports(it)).collect();
        for (index, word) in source.idents(&source.all()) {
            if !names.iter().any(|name| name == word) {
                continue;
            }
            let token = source.tokens[index].range.clone();
            let starts_path = match outline.uses.iter().any(|it| bytes(it).contains(&token.start)) {
                true => all_imports.iter().any(|it| it.path_start == token.start),
                false => source.word(index + 1) == "::",
            };
            let is_absolute = source.before(index, 1) == "::" && !source.continues_path(index);
            let in_macro = macros::around(&part.macros, token.start).is_some();
            let dollar = if in_macro { "$" } else { "" };
            let path = format!("{dollar}crate::{module}");
            if starts_path && is_absolute {
                // The space keeps `x:::name` and `use::name` apart from the new first word.
                let colons = source.tokens[index - 1].range.start;
                let is_spaced = source.text[..colons].ends_with([' ', '\n', '(', '<', '&']);
                let space = if is_spaced { "" } else { " " };
                edits.replace(colons..token.end, format!("{space}{path}"));
            } else if starts_path && source.is_bare(index) {
                let is_shadowed = outline.modules[outline.module_at(token.start)].declares(word);
                let works = word == module && is_file_root(token.start) && !in_macro;
                if !is_shadowed && !works {
                    edits.replace(token, path);
                }
            }
        }
    }

    /// Does the work of `#[macro_use] extern crate`: imports the macros wherever they are called.
    fn import_macro_use(&self, edits: &mut Edits) {
        let (solution, outline) = (&self.solution, &self.solution.outline);
        let wants_all = outline.extern_crates.iter().any(|item| {
            self.is_library(solution, item) && find_attribute(&item.attrs, "macro_use").is_some()
        });
        if !wants_all {
            return;
        }
        let mut needed = BTreeSet::new();
        for (at, name) in solution.source.bare_calls() {
            let is_own = macros::in_scope(&solution.macros, name, at).is_some();
            if is_own || !self.library.exports_macro(name) {
                continue;
            }
            match macros::around(&solution.macros, at) {
                Some(_) => edits.insert(at, format!("$crate::{}::", self.module)),
                None => drop(needed.insert((outline.module_at(at), name))),
            }
        }
        for (module, name) in needed {
            let module = &outline.modules[module];
            if !module.imports(name) {
                let import = format!("use crate::{} as {name};", self.export_name(name));
                edits.append(&module.body, &import);
            }
        }
    }

    /// Makes `crate` in the library mean the library's module.
    fn move_crate_paths(&self, edits: &mut Edits) {
        let (source, module) = (self.library.source, self.module);
        for (index, word) in source.idents(&source.all()) {
            let before = source.before(index, 1);
            if word != "crate" || before == "extern" {
                continue;
            }
            // Without its `$`, `crate` in a macro is the caller's, and that may be the solution.
            let around = macros::around(&self.library.macros, source.tokens[index].range.start);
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
        let library = &self.library;
        let mut offers = BTreeSet::new();
        for definition in &library.macros {
            let Some(export) = &definition.export else {
                continue;
            };
            let (written, name) = (&definition.name_bytes, self.export_name(&definition.name));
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
                let path = format!("crate::{} as {binding}", self.export_name(name));
                edits.replace(import.bytes, path);
            }
        }
    }

    /// Keeps the library's bare macro calls on the macros that they meant. An exported one has a
    /// new name, and the solution's macros, which now come first, must not capture the others.
    fn redirect_macro_calls(&self, edits: &mut Edits) {
        let (solution, library, module) = (&self.solution, &self.library, self.module);
        let solution_end = solution.source.text.len().saturating_sub(1);
        for (at, name) in library.source.bare_calls() {
            let around = macros::around(&library.macros, at);
            let meant = macros::in_scope(&library.macros, name, at);
            let is_captured = macros::in_scope(&solution.macros, name, solution_end).is_some();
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
        let outline = &self.library.outline;
        let module = outline.module_at(at);
        outline.modules[module].imports(name) || module == 0 && self.library.exports_macro(name)
    }

    /// Moves to the solution's root what has its effect only there.
    fn hoist(&self, library: &mut Edits, solution: &mut Edits) {
        let text = &self.library.source.text;
        for attribute in &self.library.outline.attributes {
            let path = attribute.path();
            if DROPPED.iter().any(|it| path.is_ident(it)) {
                library.remove(bytes(attribute));
            } else if let Some(hoisted) = HOISTED.iter().find(|it| path.is_ident(it)) {
                library.remove(bytes(attribute));
                if find_attribute(&self.solution.source.file.attrs, hoisted).is_none() {
                    solution.add_crate_attribute(&text[bytes(attribute)]);
                }
            }
        }
        for item in &self.library.outline.extern_crates {
            let is_at_root = self.library.outline.module_at(bytes(item).start) == 0;
            if !is_at_root || self.is_library(&self.library, item) {
                continue;
            }
            let mut declared = self.solution.outline.extern_crates.iter();
            if item.rename.is_some() || !declared.any(|it| it.ident == item.ident) {
                solution.append(&self.solution.source.all(), &text[bytes(item)]);
            }
            if let Some(attribute) = find_attribute(&item.attrs, "macro_use") {
                library.remove(bytes(attribute));
            }
        }
    }
}
