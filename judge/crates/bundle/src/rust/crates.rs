//! Makes one text of all the libraries that a solution may use, and keeps it in the cache with its
//! graph. That takes seconds for a large library, so it must not depend on what an edit changes.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::ops::Range;
use std::path::Path;

use judge_model::text::escape;
use judge_model::{Error, FileContext, Input, Inputs, Result};
use serde::{Deserialize, Serialize};

use super::inline::{self, Role, inline};
use super::join::{self, Hoisted, Link};
use super::leftovers::{self, Leftover};
use super::licence::notice;
use super::modernise::modernise;
use super::package::{Dependency, Library, Package, Packages};
use super::prune::{Graph, Prunable};
use super::source::{Lexed, Source};
use crate::builds::Builds;

/// All that the libraries' text takes from the solution and the online judge.
#[derive(Serialize)]
pub struct Surroundings<'a> {
    pub packages: &'a Packages,
    pub offered: BTreeSet<usize>,
    /// The packages that the solution names, each with the name of its module.
    pub named: BTreeMap<usize, String>,
    /// The solution's [`join::lasting_macros`].
    pub captors: BTreeSet<String>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Summary {
    pub crates: Vec<Crate>,
    /// The online judge's crates that the text names.
    pub staying: Vec<Dependency>,
    pub hoisted: Hoisted,
    pub leftovers: Vec<Leftover>,
}

#[derive(Serialize, Deserialize)]
pub struct Crate {
    pub package: usize,
    pub module: String,
    /// Of the module.
    pub bytes: Range<usize>,
    pub exports: BTreeSet<String>,
    pub notice: String,
}

pub struct Crates {
    pub summary: Summary,
    pub graph: Graph,
}

impl Crates {
    pub fn load(surroundings: &Surroundings, builds: &dyn Builds) -> Result<Self> {
        let key = serde_json::to_string(surroundings).map_err(|it| Error::new(it.to_string()))?;
        let entry = builds.cached(&key, &mut |entry| {
            let mut maker = Maker {
                surroundings,
                summary: Summary::default(),
                text: String::new(),
                inputs: Inputs::new(),
            };
            surroundings.named.keys().try_for_each(|&id| maker.add(id).map(drop))?;
            maker.save(entry)
        })?;
        let read = |name| fs::read_to_string(entry.join(name)).on("read", &entry.join(name));
        let summary =
            serde_json::from_str(&read("summary")?).map_err(Into::into).on("read", &entry)?;
        Ok(Self { summary, graph: Graph::new(read("text")?, read("graph")?) })
    }

    pub fn of(&self, package: usize) -> Option<&Crate> {
        self.summary.crates.iter().find(|it| it.package == package)
    }
}

impl Crate {
    pub fn link(&self, name: &str) -> Link {
        Link { name: name.to_owned(), module: self.module.clone(), exports: self.exports.clone() }
    }
}

/// Those of `dependencies` whose names are in `source`.
pub fn named_in(
    source: &Lexed,
    dependencies: impl IntoIterator<Item = Dependency>,
) -> Vec<Dependency> {
    let is_named = |it: &Dependency| source.idents(&source.all()).any(|(_, word)| word == it.name);
    dependencies.into_iter().filter(is_named).collect()
}

struct Maker<'a> {
    surroundings: &'a Surroundings<'a>,
    summary: Summary,
    text: String,
    inputs: Inputs,
}

impl Maker<'_> {
    /// Adds the library of a package after those that it names. Gives its index among the crates.
    fn add(&mut self, id: usize) -> Result<usize> {
        if let Some(index) = self.summary.crates.iter().position(|it| it.package == id) {
            return Ok(index);
        }
        let Surroundings { packages, offered, named, captors } = self.surroundings;
        let package = &packages.0[id];
        let library = package.library.as_ref().ok_or_else(|| {
            Error::new(format!("the package `{}` has no library", package.name))
                .help("remove it from Cargo.toml")
        })?;
        let (source, trouble) = match self.read(package, library) {
            Ok(source) => (source, None),
            // Perhaps only code that will be dropped uses it.
            Err(error) if !named.contains_key(&id) => {
                (Source::reparse(String::new())?, Some(error))
            }
            Err(error) => return Err(error),
        };
        let edition = package.edition.parse()?;
        let source = source.edited(|it| modernise(it, edition))?;

        let mut links = Vec::new();
        for dependency in named_in(&source, package.dependencies.clone()) {
            if packages.stays(&dependency, offered) {
                self.summary.staying.push(dependency);
            } else {
                let index = self.add(dependency.package)?;
                links.push(self.summary.crates[index].link(&dependency.name));
            }
        }
        let mut module = named.get(&id).cloned().unwrap_or_else(|| format!("__{}", library.name));
        while self.summary.crates.iter().any(|it| it.module == module) {
            module += "_";
        }
        let (body, exports) =
            join::library(&source, &module, &links, captors, &mut self.summary.hoisted);

        // Another library may offer this one as a part of itself.
        let visibility = if id == 0 { "" } else { "pub " };
        let lints = if id == 0 { "dead_code, unused_imports, unused_macros" } else { "warnings" };
        // The library runs to the end of the file, so indenting it would only cost bytes.
        let (start, body) = (self.text.len(), body.trim_start_matches('\n').trim_end());
        self.text += &format!("#[allow({lints})]\n{visibility}mod {module} {{\n{body}\n}}");
        let bytes = start..self.text.len();
        self.text += "\n\n";
        if let Some(Error { message, help }) = trouble {
            let cause =
                format!("the crate `{}` cannot be inlined: {message}", escape(&package.name));
            self.summary.leftovers.push(Leftover {
                at: start,
                cause,
                remedy: help.unwrap_or_default(),
            });
        }
        let is_foreign = id != 0 && !library.is_procedural;
        let notice = if is_foreign { notice(package, &mut self.inputs) } else { String::new() };
        self.summary.crates.push(Crate { package: id, module, bytes, exports, notice });
        Ok(self.summary.crates.len() - 1)
    }

    fn read(&mut self, package: &Package, library: &Library) -> Result<Source> {
        if !library.is_procedural {
            return Ok(inline(&library.root, package, Role::Library, &mut self.inputs)?.source);
        }
        // Stand-ins, which can be imported but not used. Pruning tells which of them are needed.
        self.inputs.push(Input::File(library.root.clone()));
        let source = Lexed::new(inline::read(&library.root)?)?;
        let names = source.idents(&source.all()).filter_map(|(index, word)| match word {
            _ if source.before(index, 2) != "#" => None,
            "proc_macro_derive" => Some(index + 2),
            "proc_macro" | "proc_macro_attribute" => {
                (index..source.tokens.len()).find(|&it| source.before(it, 1) == "fn")
            }
            _ => None,
        });
        let names: BTreeSet<_> = names.map(|index| source.word(index)).collect();
        Source::reparse(
            names
                .iter()
                .map(|it| {
                    format!("#[macro_export] macro_rules! {it} {{ (@procedural) => {{}} }}\n")
                })
                .collect(),
        )
    }

    fn save(mut self, entry: &Path) -> Result<Inputs> {
        let source = Source::reparse(self.text)?;
        for Crate { package, bytes, .. } in &self.summary.crates {
            let Package { name, build_script, .. } = &self.surroundings.packages.0[*package];
            let scripted = build_script.as_ref().map(|_| name.as_str());
            self.summary.leftovers.extend(leftovers::local_references(&source, bytes, scripted));
            if let Some(script) = build_script {
                self.inputs.push(Input::File(script.clone()));
                let script = inline::read(script)?;
                self.summary
                    .leftovers
                    .extend(leftovers::script_conditions(&source, bytes, &script, name));
            }
        }
        let summary =
            serde_json::to_string(&self.summary).map_err(Into::into).on("write to", entry)?;
        let graph = Graph::encode(&source, Prunable::All);
        for (name, text) in [("summary", &summary), ("text", &source.text), ("graph", &graph)] {
            fs::write(entry.join(name), text).on("write to", entry)?;
        }
        self.inputs.sort();
        self.inputs.dedup();
        Ok(self.inputs)
    }
}
