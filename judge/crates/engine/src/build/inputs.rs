//! What a program is made of, found without building it. That is the same wherever the workspace
//! lies and whatever has been built in it, so shards and `watch` go by it. No build relies on it.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use judge_load::Digest;
use judge_model::{Input, Inputs, Source};
use judge_process::RealPath;

use super::builder::Builder;
use super::languages::visible_files;
use super::sources::SourceFiles;

impl Builder {
    pub fn inputs_of(&self, source: &Source) -> Inputs {
        let mut inputs = match source {
            Source::Binary { path, .. } => with_included(vec![path.clone()], &[]),
            Source::Files(program) => {
                let row = self.languages.of(program).ok().flatten();
                let found = row.and_then(|it| SourceFiles::new(program, it, &self.languages).ok());
                let files = found.map_or_else(|| visible_files(&program.path), |it| Ok(it.files));
                let base = program.path.ancestors().find(|it| it.is_dir()).map(Path::to_owned);
                let folders = [base.as_slice(), &program.include, &self.include].concat();
                let mut inputs = with_included(files.unwrap_or_default(), &folders);
                let steps = (row.map(|row| (&row.build, &row.run)), &program.flags, &program.entry);
                inputs.push(Input::Value(Digest::of(steps)));
                inputs.extend(program.beside.clone().map(Input::Folder));
                inputs
            }
            Source::Command(words) => of_command(words),
        };
        if let Some(package) = self.is_rust(source).then(|| self.package_of(source)).flatten() {
            inputs.extend(self.package_inputs(&package));
        }
        inputs
    }
}

/// The user's program, or else the script that an interpreter is given, counts by content. Any
/// further file may be one that the command writes.
fn of_command(words: &[String]) -> Inputs {
    let is_file = |at: usize| {
        (at > 0 || words[0].contains(std::path::is_separator)) && Path::new(&words[at]).is_file()
    };
    let mut inputs: Inputs = words.iter().map(|word| Input::Value(Digest::of(word))).collect();
    if let Some(at) = (0..words.len()).find(|&at| is_file(at)) {
        inputs[at] = Input::File(words[at].clone().into());
    }
    inputs
}

/// `files`, and the places, beside them or in `folders`, where the headers and modules that they
/// name are looked for.
pub fn with_included(mut files: Vec<PathBuf>, folders: &[PathBuf]) -> Inputs {
    let mut inputs: Inputs = files.iter().cloned().map(Input::File).collect();
    let mut next = 0;
    while let Some(file) = files.get(next).cloned() {
        next += 1;
        let bytes = if file.is_file() { std::fs::read(&file).unwrap_or_default() } else { vec![] };
        let own = [file.parent().unwrap_or(&file).to_owned(), file.with_extension("")];
        let (text, extension) = (String::from_utf8_lossy(&bytes), file.extension());
        let names = text.lines().flat_map(|line| included(line, extension.unwrap_or_default()));
        for name in BTreeSet::from_iter(names) {
            for place in own.iter().chain(folders).map(|folder| folder.join(&name)) {
                // One name for each file, or `../here/a.h` would be found anew for ever.
                let found = place.real_path().ok().filter(|path| path.is_file());
                inputs.push(Input::File(place));
                if let Some(path) = found {
                    files.extend((!files.contains(&path)).then_some(path));
                    break;
                }
            }
        }
    }
    inputs
}

/// The files that a line may bring in, by the `extension` of its own.
fn included(line: &str, extension: &OsStr) -> Vec<String> {
    let quoted = |marks: &'static [char]| line.split(marks).skip(1).step_by(2).map(str::to_owned);
    let words = || line.split(|c: char| !c.is_alphanumeric() && !"_.".contains(c));
    let mut names = Vec::new();
    match extension.to_str().unwrap_or_default() {
        "py" | "py2" | "py3" if words().any(|word| word == "import") => {
            let from = words().skip_while(|word| *word != "from").nth(1).unwrap_or_default();
            for word in words().filter(|word| !["", "import", "from", "as"].contains(word)) {
                for module in [word.to_owned(), format!("{from}.{word}")] {
                    let mut path = String::new();
                    for part in module.split('.').filter(|part| !part.is_empty()) {
                        path = format!("{path}{part}/");
                        names.push(format!("{}.py", path.trim_end_matches('/')));
                        names.push(format!("{path}__init__.py"));
                    }
                }
            }
        }
        "java" => {
            let class = |word: &str| {
                let end = word.split('.').position(|part| part.starts_with(char::is_uppercase))?;
                Some(Vec::from_iter(word.split('.').take(end + 1)).join("/") + ".java")
            };
            names.extend(words().filter_map(class));
        }
        "js" | "mjs" | "cjs" if line.contains("require") || line.contains("import") => {
            names.extend(quoted(&['"', '\'']).flat_map(|name| [format!("{name}.js"), name]));
        }
        _ => {
            if let Some((name, _)) = line.split_once("mod ").and_then(|it| it.1.split_once(';')) {
                names.extend([format!("{name}.rs"), format!("{name}/mod.rs")]);
            }
            if line.contains("include") || line.contains("#[path") {
                names.extend(quoted(&['"', '<', '>']));
            }
        }
    }
    // Such as /dev/stdin, which is no part of a program.
    names.retain(|name| !name.starts_with("/dev/"));
    names
}
