//! Which files make up a program, and where it starts.

use std::fs;
use std::path::{Path, PathBuf};

use judge_model::text::shown;
use judge_model::{Error, FileContext, Files, Result};
use walkdir::WalkDir;

use super::languages::{Languages, Row, visible_files};

pub struct SourceFiles {
    /// The folder that the files' names count from.
    pub base: PathBuf,
    /// All that the program may read at build time.
    pub files: Vec<PathBuf>,
    /// Those that are handed to the compiler.
    pub sources: Vec<PathBuf>,
    pub main: PathBuf,
}

impl SourceFiles {
    pub fn new(program: &Files, row: &Row, languages: &Languages) -> Result<Self> {
        let path = &program.path;
        // Python 2 shares its extension with Python 3.
        let in_language = |file: &Path| {
            languages
                .of_file(file)
                .is_some_and(|own| row.name.trim_end_matches('2') == own.name.trim_end_matches('2'))
        };
        if !path.is_dir() {
            let base = path.parent().unwrap_or(path).to_owned();
            let mut files = vec![path.clone()];
            if row.track_flags.is_empty() {
                add_mentioned_neighbours(&mut files, &base, in_language);
            }
            return Ok(Self { base, files, sources: vec![path.clone()], main: path.clone() });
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

    /// Whether a Python program may import modules from places that only running it would tell.
    pub fn reaches_out(&self) -> bool {
        let reaches = |line: &str| {
            ["sys.path", "addsitedir", "importlib", "runpy"].iter().any(|way| line.contains(way))
                || (line.contains("from sys import") && line.contains("path"))
        };
        let mut texts = self.sources.iter().filter_map(|file| fs::read(file).ok());
        texts.any(|text| String::from_utf8_lossy(&text).lines().any(reaches))
    }

    /// Copies the files into `to`, and describes the copy.
    pub fn copy(&self, to: &Path) -> Result<Self> {
        for file in &self.files {
            copy_file(file, &to.join(file.strip_prefix(&self.base).unwrap_or(file)))?;
        }
        Ok(self.moved(to))
    }

    pub fn moved(&self, to: &Path) -> Self {
        let moved = |file: &PathBuf| to.join(file.strip_prefix(&self.base).unwrap_or(file));
        Self {
            base: to.to_owned(),
            files: self.files.iter().map(moved).collect(),
            sources: self.sources.iter().map(moved).collect(),
            main: moved(&self.main),
        }
    }
}

pub fn copy_file(from: &Path, to: &Path) -> Result<()> {
    if let Some(folder) = to.parent() {
        fs::create_dir_all(folder).on("create", folder)?;
    }
    fs::copy(from, to).map(drop).on("copy", from)
}

pub fn list(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// Where no compiler lists what a file imports, any module beside it that it names may be one.
fn add_mentioned_neighbours(
    files: &mut Vec<PathBuf>,
    folder: &Path,
    in_language: impl Fn(&Path) -> bool,
) {
    let mut neighbours: Vec<PathBuf> = list(folder).filter(|path| *path != files[0]).collect();
    neighbours.sort();
    let mut next = 0;
    while let Some(file) = files.get(next) {
        let text = String::from_utf8_lossy(&fs::read(file).unwrap_or_default()).into_owned();
        let words: Vec<&str> = text.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        let mentioned = |path: &mut PathBuf| {
            path.file_stem().is_some_and(|stem| words.iter().any(|word| stem == *word))
        };
        for path in neighbours.extract_if(.., mentioned) {
            // Not deeper, or the judge's own copies below `target` would count.
            let inner = WalkDir::new(&path).follow_links(true).max_depth(3);
            if inner.into_iter().flatten().any(|entry| in_language(entry.path())) {
                let below = visible_files(&path).unwrap_or_default();
                files.extend(below.into_iter().filter(|file| in_language(file)));
            }
        }
        next += 1;
    }
}

/// javac wants a public class in a file of its own name; online judges rename the file to suit.
pub fn public_class(source: &Path) -> Option<String> {
    let text = String::from_utf8_lossy(&fs::read(source).ok()?).into_owned();
    text.lines().find_map(|line| {
        let rest =
            line.strip_prefix("public ")?.trim_start_matches("final ").strip_prefix("class ")?;
        Some(rest.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next()?.to_owned())
    })
}

/// The compiled class that has a `main` method. Of several, the one named like `main_file`.
pub fn main_class(out: &Path, main_file: &Path) -> String {
    let stem = main_file.file_stem().unwrap_or_default();
    let has_main = |file: &PathBuf| {
        let bytes = fs::read(file).unwrap_or_default();
        // Entries of the constant pool: a tag, a length and the text.
        let constants: [&[u8]; 2] = [b"\x01\x00\x04main", b"([Ljava/lang/String;)V"];
        constants.iter().all(|constant| memchr::memmem::find(&bytes, constant).is_some())
    };
    let mut classes = visible_files(out).unwrap_or_default();
    classes.retain(|file| file.extension().is_some_and(|extension| extension == "class"));
    let best = classes.iter().max_by_key(|file| {
        (has_main(file), file.file_stem() == Some(stem), file.ends_with("Main.class"))
    });
    let name = best
        .and_then(|file| file.strip_prefix(out).ok())
        .map_or(stem.into(), |file| file.with_extension(""));
    name.to_string_lossy().replace('/', ".")
}
