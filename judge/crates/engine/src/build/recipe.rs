//! What a program is made of, found without building it.

use std::path::{Path, PathBuf};

use judge_model::{Files, Source};

use super::sources::SourceFiles;
use super::{Builder, cache};

/// The same wherever the workspace lies, and whatever has been built in it.
#[derive(Default)]
pub struct Recipe {
    /// The commands and flags.
    pub steps: Vec<String>,
    /// The sources, in a fixed order.
    pub files: Vec<PathBuf>,
}

impl Builder {
    pub fn recipe(&self, source: &Source) -> Recipe {
        let mut recipe = match source {
            Source::Binary { path, .. } => {
                Recipe { steps: Vec::new(), files: with_included(vec![path.clone()], &[]) }
            }
            Source::Files(files) => self.recipe_of_files(files),
            Source::Command(words) => recipe_of_command(words),
        };
        if let Some(root) = self.workspace.as_ref().filter(|_| self.is_rust(source)) {
            let library = with_included(vec![root.join("solutions/src/lib.rs")], &[]);
            recipe.files.extend(library);
            // Not the lock file, which the first build may write.
            recipe.files.extend(["Cargo.toml", "solutions/Cargo.toml"].map(|name| root.join(name)));
        }
        recipe
    }

    fn recipe_of_files(&self, program: &Files) -> Recipe {
        let row = self.languages.of(program).ok().flatten();
        let layout = row.and_then(|row| SourceFiles::new(program, row, &self.languages).ok());
        let mut files = match layout {
            Some(layout) => layout.files,
            None => cache::files_below(&program.path).unwrap_or_default(),
        };
        files.retain(|file| !file.iter().any(|folder| folder == "__pycache__"));
        let commands = row.into_iter().flat_map(|row| row.build.iter().chain(&row.run));
        let steps = commands.chain(&program.flags).chain(&program.entry).cloned().collect();
        Recipe {
            steps,
            files: with_included(files, &[&program.include[..], &self.include].concat()),
        }
    }
}

/// The program and the script that it is given count by content. Any further file may be one
/// that the command writes.
fn recipe_of_command(words: &[String]) -> Recipe {
    let mut recipe = Recipe::default();
    for (index, word) in words.iter().enumerate() {
        let may_be_file = if index == 0 { word.contains('/') } else { recipe.files.is_empty() };
        if may_be_file && Path::new(word).is_file() {
            recipe.files.push(word.into());
        } else {
            recipe.steps.push(word.clone());
        }
    }
    recipe
}

/// Adds the headers and modules that `files` name, beside themselves or in `folders`.
fn with_included(mut files: Vec<PathBuf>, folders: &[PathBuf]) -> Vec<PathBuf> {
    let mut next = 0;
    while let Some(file) = files.get(next).cloned() {
        next += 1;
        let bytes = if file.is_file() { std::fs::read(&file).unwrap_or_default() } else { vec![] };
        let own = [file.parent().unwrap_or(&file).to_owned(), file.with_extension("")];
        for name in String::from_utf8_lossy(&bytes).lines().flat_map(included) {
            let mut places = own.iter().chain(folders).map(|folder| folder.join(&name));
            // One name for each file, or `../here/a.h` would be found anew for ever.
            let found =
                places.find(|path| path.is_file()).and_then(|path| path.canonicalize().ok());
            files.extend(found.filter(|path| !files.contains(path)));
        }
    }
    files
}

/// The files that a line of C, C++ or Rust may bring in.
fn included(line: &str) -> Vec<String> {
    let module = line.split_once("mod ").and_then(|(_, rest)| rest.split_once(';'));
    let mut names =
        module.map_or(Vec::new(), |(name, _)| vec![format!("{name}.rs"), format!("{name}/mod.rs")]);
    if line.contains("include") || line.contains("#[path") {
        names.extend(line.split(['"', '<', '>']).skip(1).map(str::to_owned));
    }
    names
}
