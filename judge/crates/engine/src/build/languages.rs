//! The language table: which row a program is in, and what the row's commands expand to.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use judge_model::{Error, FileContext, Files, Language, Result, suggestion, text};

use super::scripts::first_line;

const PLACEHOLDERS: [&str; 7] = ["main", "sources", "out", "program", "class", "memory", "stack"];

pub struct Languages(Vec<Row>);

/// A language with its commands split into words.
#[derive(Clone)]
pub struct Row {
    pub name: String,
    pub extensions: Vec<String>,
    pub build: Vec<String>,
    pub debug_flags: Vec<String>,
    pub sanitizer_flags: Vec<String>,
    pub debugger_flags: Vec<String>,
    pub track_flags: Vec<String>,
    pub reads_only_sources: bool,
    pub run: Vec<String>,
    pub version: Vec<String>,
    /// What `version` printed, asked once. `None` for a stub that says that it is not installed.
    pub installed: OnceLock<Option<String>>,
    /// How that stub ended, and what it said.
    pub complaint: OnceLock<String>,
    /// Whether `version` is ours, and so known to succeed wherever the compiler works.
    pub has_built_in_version: bool,
    pub chooser: Chooser,
    /// The same row with GCC, if the system's compiler is Apple's clang.
    pub with_gcc: OnceLock<Option<Box<Row>>>,
}

/// Who picked a row's compiler.
#[derive(Clone, Copy, PartialEq)]
pub enum Chooser {
    Table,
    Variable(&'static str),
    Settings,
}

impl Languages {
    pub fn new(changes: &BTreeMap<String, Language>) -> Result<Self> {
        let row = |(name, language): (String, Language)| {
            Row::new(&name, language, changes.get(&name))
                .map_err(|error| error.at(format_args!("judge.toml: [languages.{name}]")))?
                .by_variable()
        };
        judge_load::language_table(changes).into_iter().map(row).collect::<Result<_>>().map(Self)
    }

    pub fn rows(&self) -> &[Row] {
        &self.0
    }

    /// What the rows start, other than what they have built.
    pub fn programs(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flat_map(|row| row.programs().chain(row.version.first().map(String::as_str)))
    }

    pub fn build_command(&self, language: &str) -> &[String] {
        self.0.iter().find(|row| row.name == language).map_or(&[], |row| &row.build)
    }

    /// The row that was asked for, or else the one that most of the files are in.
    pub fn of(&self, files: &Files) -> Result<Option<&Row>> {
        if let Some(name) = &files.language {
            let unknown = || {
                Error::new(format!("there is no language `{name}`"))
                    .help(suggestion(name, self.0.iter().map(|row| row.name.as_str())))
            };
            return self.named(name).map(Some).ok_or_else(unknown);
        }
        let paths = visible_files(&files.path)?;
        let rows: Vec<&Row> = paths.iter().filter_map(|path| self.of_file(path)).collect();
        let share = |row: &&Row| {
            (rows.iter().filter(|other| other.name == row.name).count(), row.name == "cpp")
        };
        let names_pypy = |path: &PathBuf| {
            let line = first_line(path);
            line.starts_with("#!") && line.contains("pypy")
        };
        Ok(match rows.iter().copied().max_by_key(share) {
            Some(row) if row.name == "python" && paths.iter().any(names_pypy) => self.named("pypy"),
            row => row,
        })
    }

    pub fn named(&self, name: &str) -> Option<&Row> {
        self.0.iter().find(|row| row.name == name)
    }

    /// `.C` is C++ and `.c` is C, so an exact match comes first.
    pub fn of_file(&self, path: &Path) -> Option<&Row> {
        let extension = path.extension()?.to_str()?;
        let with = |extension: &str| {
            self.0.iter().find(|row| row.extensions.iter().any(|own| own == extension))
        };
        with(extension).or_else(|| with(&extension.to_lowercase()))
    }
}

impl Row {
    fn new(name: &str, language: Language, change: Option<&Language>) -> Result<Self> {
        let words = |command: Option<String>| {
            let command = command.unwrap_or_default();
            for (name, _) in command.split('{').skip(1).filter_map(|rest| rest.split_once('}')) {
                let is_name =
                    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_lowercase());
                if is_name && !PLACEHOLDERS.contains(&name) {
                    return Err(Error::new(format!("unknown placeholder `{{{name}}}`"))
                        .help(suggestion(name, PLACEHOLDERS)));
                }
            }
            text::words(&command).ok_or_else(|| {
                Error::new(format!("`{command}` has an unclosed quote")).help("close it")
            })
        };
        let extensions = language.extensions.unwrap_or_default();
        let row = Self {
            name: name.to_owned(),
            extensions: extensions
                .iter()
                .map(|extension| extension.trim_start_matches('.').to_owned())
                .collect(),
            build: words(language.build)?,
            debug_flags: words(language.debug_flags)?,
            sanitizer_flags: words(language.sanitizer_flags)?,
            debugger_flags: words(language.debugger_flags)?,
            track_flags: words(language.track_flags)?,
            reads_only_sources: language.reads_only_sources.unwrap_or_default(),
            run: words(language.run)?,
            version: words(language.version)?,
            installed: OnceLock::new(),
            complaint: OnceLock::new(),
            has_built_in_version: change.is_none_or(|it| it.version.is_none()),
            chooser: match change {
                Some(Language { build: Some(_), .. }) => Chooser::Settings,
                _ => Chooser::Table,
            },
            with_gcc: OnceLock::new(),
        };
        if row.extensions.is_empty() || row.run.is_empty() {
            return Err(Error::new("a new language needs `extensions` and `run`")
                .help("for example, extensions = [\"rb\"] and run = \"ruby {main}\""));
        }
        Ok(row)
    }

    /// With the compiler that `CC` or `CXX` names, unless the settings name one.
    fn by_variable(self) -> Result<Self> {
        let variable = match (self.name.as_str(), self.chooser) {
            ("c", Chooser::Table) => "CC",
            ("cpp", Chooser::Table) => "CXX",
            _ => return Ok(self),
        };
        let value = std::env::var_os(variable).unwrap_or_default();
        let value = value.to_string_lossy();
        // As for make, it may be several words, such as `ccache g++`.
        let is_path = Path::new(&*value).is_file();
        let words = if is_path { Some(vec![value.to_string()]) } else { text::words(&value) };
        let words = words.ok_or_else(|| {
            Error::new(format!("{variable} has an unclosed quote")).help("close it, or unset it")
        })?;
        if words.is_empty() {
            return Ok(self);
        }
        Ok(Self { chooser: Chooser::Variable(variable), ..self.with_compiler(&words) })
    }

    pub fn with_compiler(&self, words: &[String]) -> Self {
        let (installed, complaint, with_gcc) = Default::default();
        let mut row = Self { installed, complaint, with_gcc, ..self.clone() };
        row.build.splice(..1, words.iter().cloned());
        if row.has_built_in_version {
            row.version.splice(..1, words.iter().cloned());
        }
        row
    }

    /// The flag for a large stack, where the linker must give that and the build does not ask.
    pub fn stack_flag(&self) -> Option<String> {
        let flag = judge_process::stack_link_flag()?;
        // With neither of these, the compiler is not known to take GCC's flags.
        let is_known = !self.track_flags.is_empty() || !self.sanitizer_flags.is_empty();
        let asks = |word: &String| word.contains("stack_size");
        match self.name.as_str() {
            _ if !is_known || self.build.iter().any(asks) => None,
            "c" | "cpp" => Some(flag.to_owned()),
            "rust" => Some(format!("-Clink-arg={flag}")),
            _ => None,
        }
    }

    /// What must be installed: the compiler first, then the runtime.
    pub fn programs(&self) -> impl Iterator<Item = &str> {
        let first = [&self.build, &self.run].into_iter().filter_map(|words| words.first());
        first.map(String::as_str).filter(|word| !word.contains('{'))
    }

    pub fn starts_python(&self) -> bool {
        // Python 2 is another matter, and a row may start Python through another program.
        ["python", "pypy"].contains(&self.name.as_str())
            && self.run[0]
                .rsplit(std::path::is_separator)
                .next()
                .is_some_and(|name| name.starts_with("py"))
    }

    pub fn is_c(&self) -> bool {
        self.name == "c" || self.name == "cpp"
    }

    /// These share an extension.
    pub fn is_python(&self) -> bool {
        ["python", "python2", "pypy"].contains(&self.name.as_str())
    }

    /// It runs from its sources, where they lie.
    pub fn is_interpreted(&self) -> bool {
        self.run.iter().any(|word| word.contains("{main}") || word.contains("{sources}"))
    }

    pub fn uses_class(&self) -> bool {
        self.run.iter().any(|word| word.contains("{class}"))
    }
}

/// What the placeholders stand for in one build.
pub struct Values<'a> {
    pub main: &'a Path,
    pub sources: &'a [PathBuf],
    pub out: &'a Path,
    pub class: &'a str,
}

impl Values<'_> {
    /// Words are split before they are filled in, so a path with spaces stays one argument.
    pub fn expand(&self, word: &str) -> Vec<OsString> {
        if word == "{sources}" {
            return self.sources.iter().map(Into::into).collect();
        }
        let program = program_in(self.out);
        let values: [(&str, &OsStr); 4] = [
            ("{main}", self.main.as_ref()),
            ("{out}", self.out.as_ref()),
            ("{program}", program.as_ref()),
            ("{class}", self.class.as_ref()),
        ];
        let (mut filled, mut rest) = (OsString::new(), word);
        while let Some(first) = rest.chars().next() {
            let plain = &rest[..first.len_utf8()];
            let (name, value) = values
                .into_iter()
                .find(|(name, _)| rest.starts_with(name))
                .unwrap_or((plain, plain.as_ref()));
            filled.push(value);
            rest = &rest[name.len()..];
        }
        vec![filled]
    }
}

/// What `{program}` stands for.
pub fn program_in(out: &Path) -> PathBuf {
    out.join("program").with_extension(std::env::consts::EXE_EXTENSION)
}

/// The files of a program that is a file or a folder.
pub fn visible_files(path: &Path) -> Result<Vec<PathBuf>> {
    judge_load::files_below(path, |name| !judge_load::ignored::is_hidden(name)).on("read", path)
}
