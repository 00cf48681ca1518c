//! Which files make up a program, and where it starts.

use std::fs;
use std::path::{Path, PathBuf};

use judge_model::text::shown;
use judge_model::{Error, FileContext, Files, Result};

use super::languages::{Languages, Row, visible_files};

#[derive(Clone)]
pub struct SourceFiles {
    /// The folder that the files' names count from.
    pub base: PathBuf,
    /// The one file, or all that are in the folder.
    pub files: Vec<PathBuf>,
    /// Those that are handed to the compiler.
    pub sources: Vec<PathBuf>,
    pub main: PathBuf,
}

impl SourceFiles {
    pub fn new(program: &Files, row: &Row, languages: &Languages) -> Result<Self> {
        let path = &program.path;
        let in_language = |file: &Path| {
            let is_own = |own: &Row| own.name == row.name || (own.is_python() && row.is_python());
            languages.of_file(file).is_some_and(is_own)
        };
        if !path.is_dir() {
            let (base, files) = (path.parent().unwrap_or(path).to_owned(), vec![path.clone()]);
            return Ok(Self { base, sources: files.clone(), files, main: path.clone() });
        }
        let files = visible_files(path)?;
        let sources: Vec<PathBuf> =
            files.iter().filter(|file| in_language(file)).cloned().collect();
        let named = |name: &str| {
            let is_named = |file: &&PathBuf| {
                **file == path.join(name)
                    || file.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(name))
            };
            sources.iter().filter(is_named).min_by_key(|file| file.components().count())
        };
        let usual = || named("__main__").or(named("main")).or(named(path.file_name()?.to_str()?));
        let needs_main =
            [&row.build, &row.run].into_iter().flatten().any(|word| word.contains("{main}"));
        let only = sources.first().filter(|_| sources.len() == 1 || !needs_main);
        let main =
            program.entry.as_deref().and_then(named).or_else(usual).or(only).cloned().ok_or_else(
                || {
                    Error::new(format!(
                        "cannot tell which file starts the program in {}",
                        shown(path)
                    ))
                    .help(format!("name it main.{}", row.extensions[0]))
                },
            )?;
        Ok(Self { base: path.clone(), files, sources, main })
    }

    pub fn copy(&self, to: &Path) -> Result<()> {
        for file in &self.files {
            let copy = to.join(file.strip_prefix(&self.base).unwrap_or(file));
            let folder = copy.parent().unwrap_or(to);
            fs::create_dir_all(folder).on("create", folder)?;
            fs::copy(file, copy).on("copy", file)?;
        }
        Ok(())
    }
}

pub fn list(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}
