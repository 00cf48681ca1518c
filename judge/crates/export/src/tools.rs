//! A validator's folder: the user's tools, and the scripts `build` and `run` that start them.
//!
//! BAPCtools and DOMjudge take no folder inside it. So every file lies at the top, and `build`
//! copies a tool of several files into a folder of its own.

use std::path::Path;

use judge_load::store::Content;
use judge_model::text::shown;
use judge_model::{Error, Files, Result, RustEdition, Source};

use crate::names::{self, Names};
use crate::package::{Package, Role, files_of};

/// A word that starts with it is a path from the validator's folder.
const HERE: &str = "{here}/";
/// The rows that need only what the format promises: `python3`, `cc` and `c++`.
const PROMISED: [&str; 3] = ["c", "cpp", "python"];

pub struct ToolFolder {
    path: String,
    build: Vec<String>,
    /// A shell function for each tool.
    functions: String,
    needs: Vec<String>,
}

/// What the placeholders of the language table stand for. Paths count from the validator's folder,
/// once `build` has copied the files.
#[derive(Default)]
struct Placed {
    out: String,
    main: String,
    sources: Vec<String>,
    class: String,
    edition: Option<RustEdition>,
}

impl Placed {
    fn expand(&self, template: &str) -> Vec<String> {
        let mut words = Vec::new();
        for word in judge_model::text::words(template).unwrap_or_default() {
            match (word.as_str(), self.edition) {
                ("{sources}", _) => {
                    words.extend(self.sources.iter().map(|it| format!("{HERE}{it}")))
                }
                (_, Some(year)) if word.starts_with("--edition=") => {
                    words.push(format!("--edition={year}"));
                }
                _ => words.push(
                    word.replace("{main}", &format!("{HERE}{}", self.main))
                        .replace("{program}", "{out}/program")
                        .replace("{out}", &format!("{HERE}{}", self.out))
                        .replace("{class}", &self.class)
                        .replace("{memory}", "1024")
                        .replace("{stack}", "256"),
                ),
            }
        }
        words
    }
}

impl ToolFolder {
    pub fn new(path: &str) -> Self {
        Self { path: path.into(), build: Vec::new(), functions: String::new(), needs: Vec::new() }
    }

    /// Makes `name` a command of `run`.
    pub fn add(&mut self, package: &mut Package, name: &str, source: &Source) -> Result<()> {
        let path = path_of(package, source)?;
        let language = language_of(package, source).filter(|_| !has_scripts(path));
        self.build.push(format!("mkdir -p {name}"));
        let Some(language) = language else { return self.add_script(package, name, path) };
        let table = judge_load::language_table(package.request.languages);
        let row = table.into_iter().find(|row| row.0 == language).unwrap_or_default().1;
        let [build, run] = [&row.build, &row.run].map(|it| it.clone().unwrap_or_default());
        let mut placed = Placed { out: name.to_owned(), ..Placed::default() };
        if run.contains("{class}") {
            placed.class = package.request.programs.class(source)?;
        }
        match one_file(package, source, &language)? {
            Some(file) => self.place_bundle(package, &file, &language, &mut placed)?,
            None => self.place_folder(package, source, &language, &mut placed)?,
        }
        let (mut build, run) = (placed.expand(&build), placed.expand(&run));
        if !PROMISED.contains(&language.as_str()) {
            let needs = [build.first(), run.first()].into_iter().flatten();
            self.needs.extend(needs.filter(|it| !it.starts_with(HERE)).cloned());
        }
        if !build.is_empty() {
            if let Source::Files(files) = source {
                build.extend(files.flags.iter().cloned());
            }
            self.build.push(command(&build, ""));
        }
        self.define(name, &run);
        Ok(())
    }

    fn place_bundle(
        &mut self,
        package: &mut Package,
        file: &Source,
        language: &str,
        placed: &mut Placed,
    ) -> Result<()> {
        let bundled = package.request.programs.bundle(file, language, Role::Tool)?;
        let extension = extension_of(path_of(package, file)?);
        let stored = format!("{}{extension}", placed.out);
        package.add(format!("{}/{stored}", self.path), Content::Bytes(bundled.content));
        placed.main.clone_from(&stored);
        // Java's file must be named after its class.
        if !placed.class.is_empty() {
            placed.main = format!("{}/{}{extension}", placed.out, placed.class);
            self.build.push(command(&["cp".to_owned(), stored, placed.main.clone()], ""));
        }
        (placed.sources, placed.edition) = (vec![placed.main.clone()], bundled.edition);
        Ok(())
    }

    fn place_folder(
        &mut self,
        package: &mut Package,
        source: &Source,
        language: &str,
        placed: &mut Placed,
    ) -> Result<()> {
        let folder = path_of(package, source)?;
        let mut sources = self.add_files(package, &placed.out, folder)?;
        sources.retain(|file| {
            let own = package.request.programs.language(&folder.join(file)).unwrap_or_default();
            own == language || (own == "python" && language.starts_with("py"))
        });
        let inside = |file: &String| format!("{}/{file}", placed.out);
        placed.main = main_of(source, &sources).or(sources.first()).map(inside).unwrap_or_default();
        placed.sources = sources.iter().map(inside).collect();
        Ok(())
    }

    /// Adds a program of ours, in C.
    pub fn add_c(&mut self, package: &mut Package, name: &str, text: String) {
        package.add(format!("{}/{name}.c", self.path), text);
        self.build.push(format!("cc -O2 {name}.c -o {name}"));
        self.define(name, &[format!("{HERE}{name}")]);
    }

    /// A script, or a folder with a `build` or a `run` of its own.
    fn add_script(&mut self, package: &mut Package, name: &str, path: &Path) -> Result<()> {
        let started = |script: &Path, place: String| {
            let mut words = interpreter_of(script);
            words.push(place);
            words
        };
        if path.is_file() {
            let file = format!("{name}{}", extension_of(path));
            let file = if file == name { file + ".script" } else { file };
            package.add(format!("{}/{file}", self.path), Content::Decoded(path.to_owned()));
            self.define(name, &started(path, format!("{HERE}{file}")));
            return Ok(());
        }
        self.add_files(package, name, path)?;
        let (build, run) = (path.join("build"), path.join("run"));
        if build.is_file() {
            let build = command(&started(&build, "./build".to_owned()), "");
            self.build.push(format!("(cd {name} && {build})"));
        }
        let place = format!("{HERE}{name}/run");
        self.define(name, &if build.is_file() { vec![place] } else { started(&run, place) });
        Ok(())
    }

    /// Gives their paths from `folder`.
    fn add_files(
        &mut self,
        package: &mut Package,
        name: &str,
        folder: &Path,
    ) -> Result<Vec<String>> {
        let (mut taken, mut all) = (Names::default(), Vec::new());
        for (below, file) in files_of(folder)? {
            let stem = Path::new(&below).with_extension("");
            let stem = taken.take(&format!("{name}-{}", stem.to_string_lossy()));
            let stored = stem + &extension_of(&file);
            if let Some((inner, _)) = below.rsplit_once('/') {
                self.build
                    .push(command(&["mkdir".into(), "-p".into(), format!("{name}/{inner}")], ""));
            }
            self.build.push(command(&["cp".into(), stored.clone(), format!("{name}/{below}")], ""));
            if ["build", "run"].contains(&below.as_str()) {
                self.build.push(format!("chmod +x {name}/{below}"));
            }
            package.add(format!("{}/{stored}", self.path), Content::Copy(file));
            all.push(below);
        }
        Ok(all)
    }

    fn define(&mut self, name: &str, words: &[String]) {
        self.functions += &format!("{name}() {{ {} \"$@\"; }}\n", command(words, "\"$here\"/"));
    }

    /// `body` is the rest of `run`, which finds its own folder in `$here`.
    pub fn finish(mut self, package: &mut Package, body: &str) {
        self.needs.sort();
        self.needs.dedup();
        if !self.needs.is_empty() {
            let needs = self.needs.join(" and ");
            package.add(format!("{}/README", self.path), format!("This needs {needs}.\n"));
            if self.path.starts_with("output") {
                package.warn(format!(
                    "the output validator needs {}, which the contest system may lack",
                    judge_model::text::escape(needs)
                ));
            }
        }
        let build = format!("set -e\ncd \"$(dirname \"$0\")\"\n{}\n", self.build.join("\n"));
        let run = format!("here=$(dirname \"$0\")\n{}{body}\n", self.functions);
        for (name, text) in [("build", build), ("run", run)] {
            let script = Content::Script(format!("#!/bin/sh\n{text}").into_bytes());
            package.add(format!("{}/{name}", self.path), script);
        }
    }
}

/// One line for a shell, with `here` for the validator's folder.
fn command(words: &[String], here: &str) -> String {
    let quote = |part: &str| match part {
        _ if part.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_./=+:,".contains(&it)) => {
            part.to_owned()
        }
        _ => format!("'{}'", part.replace('\'', "'\\''")),
    };
    let word = |word: &String| match word.as_str() {
        "" => "''".to_owned(),
        _ => Vec::from_iter(word.split(HERE).map(quote)).join(here),
    };
    Vec::from_iter(words.iter().map(word)).join(" ")
}

fn interpreter_of(script: &Path) -> Vec<String> {
    let text = judge_load::read_text(script).unwrap_or_default();
    let line = text.lines().next().and_then(|line| line.strip_prefix("#!"));
    line.unwrap_or("sh").split_whitespace().map(str::to_owned).collect()
}

pub fn has_scripts(path: &Path) -> bool {
    ["build", "run"].iter().any(|script| path.join(script).is_file())
}

/// With its dot, if it has one.
pub fn extension_of(file: &Path) -> String {
    match file.extension().map(|it| it.to_string_lossy()).as_deref() {
        None => String::new(),
        Some("pypy") => ".py".to_owned(),
        Some("c++") => ".cpp".to_owned(),
        Some(extension) => format!(".{}", names::plain(extension)),
    }
}

pub fn path_of<'a>(package: &Package, source: &'a Source) -> Result<&'a Path> {
    source.path().filter(|path| !judge_load::is_binary(path)).ok_or_else(|| {
        package
            .cannot_say(&format!("the compiled program {source}"))
            .help("give its source instead")
    })
}

pub fn language_of(package: &Package, source: &Source) -> Option<String> {
    match source {
        Source::Files(Files { language: Some(language), .. }) => Some(language.clone()),
        _ => package.request.programs.language(source.path()?),
    }
}

/// The file to bundle: `source`, or the start of a folder of Rust, which may use the library.
pub fn one_file(package: &Package, source: &Source, language: &str) -> Result<Option<Source>> {
    let path = path_of(package, source)?;
    if !path.is_dir() || language != "rust" {
        return Ok((!path.is_dir()).then(|| source.clone()));
    }
    let names = files_of(path)?.into_iter().map(|(name, _)| name);
    let names = Vec::from_iter(names.filter(|name| name.ends_with(".rs")));
    let main = main_of(source, &names).ok_or_else(|| {
        Error::new(format!("cannot tell which file starts the program in {}", shown(path)))
            .help("name it main.rs")
    })?;
    Ok(Some(Source::file(path.join(main))))
}

/// Which of `sources`, the files of the folder `source` that are in its language, starts it.
pub fn main_of<'a>(source: &Source, sources: &'a [String]) -> Option<&'a String> {
    let entry = if let Source::Files(files) = source { files.entry.as_deref() } else { None };
    let own = source.path().and_then(|path| path.file_name()?.to_str());
    let named = |name: &str| {
        let has_stem =
            |file| Path::new(file).file_stem().is_some_and(|it| it.eq_ignore_ascii_case(name));
        let all = sources.iter().filter(|file| *file == name || has_stem(*file));
        all.min_by_key(|file| file.matches('/').count())
    };
    let usual = [entry, Some("__main__"), Some("main"), own].into_iter().flatten().find_map(named);
    usual.or(sources.first().filter(|_| sources.len() == 1))
}
