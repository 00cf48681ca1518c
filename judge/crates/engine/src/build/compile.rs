//! Builds a source file or folder by its row of the language table, or by its own scripts.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use judge_load::{Cache, Digest};
use judge_model::text::{self, shown};
use judge_model::{
    Argument, Error, FileContext, Files, Input, Inputs, Libraries, Program, Result, Source, Time,
};
use judge_process::{BuildFailure, Cancel, Ending, Execution, Launcher, Limit};

use super::builder::{Builder, Built, Profile};
use super::languages::{Row, Values, visible_files};
use super::rules;
use super::scripts::{as_it_is, first_line, has_scripts, is_shell, script};
use super::sources::{self, SourceFiles};
use crate::pool::Pool;

/// Variables that change what a compiler reads.
const SEARCH_PATHS: [&str; 5] =
    ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "CLASSPATH"];

pub struct Compilation<'a> {
    pub builder: &'a Builder,
    pub program: &'a Files,
    pub profile: Profile,
    /// For Rust only.
    pub libraries: Option<&'a Result<Libraries, BuildFailure>>,
    pub pool: &'a Pool,
    pub cancel: &'a Cancel,
}

impl Compilation<'_> {
    pub fn build(&self) -> Built {
        let path = &self.program.path;
        if has_scripts(path) {
            return self.by_scripts();
        }
        let Some(row) = self.builder.languages.of(self.program)? else {
            return Ok(as_it_is(path)?);
        };
        match (self.by_row(row), self.libraries) {
            // A file that does not use the library builds without it.
            (Err(BuildFailure::Rejected(own)), Some(Err(of_library)))
                if own.contains("`solutions`") =>
            {
                Err(of_library.clone())
            }
            (built, _) => built,
        }
    }

    fn by_row(&self, row: &Row) -> Built {
        let files = SourceFiles::new(self.program, row, &self.builder.languages)?;
        let libraries = self.libraries.and_then(|libraries| libraries.as_ref().ok());
        let mut flags: Vec<OsString> =
            row.track_flags.iter().chain(&self.program.flags).map(Into::into).collect();
        if self.profile == Profile::Debug {
            flags.extend(row.debug_flags.iter().map(Into::into));
        }
        let mut searched = Vec::new();
        if matches!(row.name.as_str(), "c" | "cpp") {
            let folders =
                [&files.base].into_iter().chain(&self.program.include).chain(&self.builder.include);
            searched.extend(folders.cloned());
        }
        flags.extend(searched.iter().flat_map(|folder| ["-I".into(), folder.into()]));
        flags.extend(libraries.into_iter().flat_map(Libraries::arguments));

        // A new header can answer a `__has_include`, of which compilers report nothing.
        let mut headers: Vec<_> =
            searched.iter().flat_map(|folder| sources::list(folder)).collect();
        headers.retain(|file| file.extension().is_some_and(|end| end == "h" || end == "hpp"));
        headers.sort();

        let version = self.version(row)?;
        let compiler = row.build.first().map(|it| self.locate(it, row)).transpose()?;
        let compiler = compiler.and_then(|it| it.metadata().ok());
        let compiler = compiler.map(|about| (about.len(), about.modified().ok()));
        let steps = (&row.build, &row.run, &flags, &files.main, version, compiler, headers);
        let mut known = vec![Input::Value(Digest::of(steps))];
        known.extend(libraries.into_iter().flat_map(|it| it.inputs.iter().cloned()));
        known.extend(SEARCH_PATHS.map(|name| Input::Variable(name.to_owned())));
        let out = self.cached(known, &files, |out| {
            let rules = self.compile(row, &files, &flags, out)?;
            Ok(rules::inputs(if row.track_flags.is_empty() { "" } else { &rules }, &searched))
        })?;

        let in_place = row.is_interpreted() && files.reaches_out();
        let files = if row.is_interpreted() && !in_place { files.moved(&out) } else { files };
        let class = match &self.program.entry {
            _ if !row.uses_class() => String::new(),
            Some(entry) => entry.clone(),
            None => sources::main_class(&out, &files.main),
        };
        let values =
            Values { main: &files.main, sources: &files.sources, out: &out, class: &class };
        let mut arguments = Vec::new();
        for word in &row.run[1..] {
            let sized = word.contains("{memory}") || word.contains("{stack}");
            let argument = |word: OsString| match word.to_str() {
                Some(word) if sized => Argument::Sized(word.to_owned()),
                _ => Argument::Fixed(word),
            };
            arguments.extend(values.expand(word).into_iter().map(argument));
        }
        let executable = self.locate(&values.expand(&row.run[0])[0], row)?;
        let beside = self.program.beside.clone();
        let start = Digest::of((&row.run, files.main.file_name(), &class, version));
        let mut inputs = vec![Input::Value(start), Input::Folder(out)];
        inputs.extend(beside.clone().map(Input::Folder));
        // Only Python's ways of finding a module are known.
        let is_known = row.name.starts_with("python") && std::env::var_os("PYTHONPATH").is_none();
        inputs.extend((in_place || (row.is_interpreted() && !is_known)).then_some(Input::Unknown));
        Ok(Program { executable, arguments, folder: None, beside, inputs })
    }

    /// Returns what the compiler printed on stdout.
    fn compile(
        &self,
        row: &Row,
        files: &SourceFiles,
        flags: &[OsString],
        out: &Path,
    ) -> Result<String, BuildFailure> {
        let copy;
        let mut used = files;
        if row.is_interpreted() {
            copy = files.copy(out)?;
            used = &copy;
        } else if let Some(class) = sources::public_class(&files.main)
            .filter(|_| row.name == "java" && files.sources.len() == 1)
        {
            let main = out.join(format!("{class}.java"));
            sources::copy_file(&files.main, &main)?;
            copy = SourceFiles {
                base: out.to_owned(),
                files: Vec::new(),
                sources: vec![main.clone()],
                main,
            };
            used = &copy;
        }
        let Some((compiler, words)) = row.build.split_first() else { return Ok(String::new()) };
        let values = Values { main: &used.main, sources: &used.sources, out, class: "" };
        let execution = self.builder.compiler(self.locate(compiler, row)?, row);
        self.run(&execution.args(words.iter().flat_map(|it| values.expand(it))).args(flags), out)
    }

    /// `build` runs in a copy of the folder, and then `run` is the program.
    fn by_scripts(&self) -> Built {
        let path = &self.program.path;
        let (base, main) = (path.clone(), path.join("run"));
        let files = SourceFiles { base, files: visible_files(path)?, sources: Vec::new(), main };
        let out = self.cached(Inputs::new(), &files, |out| {
            files.copy(out)?;
            // An archive may have lost the permission.
            let allow = |name| judge_process::make_executable(&out.join(name)).is_ok();
            if allow("build") {
                self.run(&self.builder.execution(&script(&out.join("build"))).in_folder(out), out)?;
            }
            let none = || format!("{}/build made no file named `run`", shown(path));
            if allow("run") { Ok(Inputs::new()) } else { Err(BuildFailure::Rejected(none())) }
        })?;
        // Nobody knows what the scripts read or start.
        let run = script(&out.join("run"));
        Ok(Program { inputs: vec![Input::Folder(out), Input::Unknown], ..run })
    }

    /// The cache entry for `files` and what else is `known` before the build.
    fn cached(
        &self,
        known: Inputs,
        files: &SourceFiles,
        make: impl FnOnce(&Path) -> Result<Inputs, BuildFailure>,
    ) -> Result<PathBuf, BuildFailure> {
        let mut key = Digest::default();
        for file in &files.files {
            key.part((file, Digest::of_file(file).on("read", file)?));
        }
        let key = key.part(Digest::of_inputs(&known)).short();
        Cache::new(self.builder.state()).entry(&key, |out| {
            let read = make(out)?;
            Ok(read.into_iter().chain(files.files.iter().cloned().map(Input::File)).collect())
        })
    }

    /// Returns what a compiler printed on stdout.
    fn run(&self, execution: &Execution, out: &Path) -> Result<String, BuildFailure> {
        let _slot = self.pool.slots().take(1);
        let (run, stdout) = Launcher::for_compilers(self.cancel)?.capture(execution)?;
        let stdout = String::from_utf8_lossy(&stdout).into_owned();
        match run.ending {
            Ending::Exited(0) => Ok(stdout),
            // The others are a wrapper script's, for a compiler that is missing or was killed.
            Ending::Exited(..126 | 255) => {
                let said = if run.stderr.size.0 > 0 { run.stderr.text() } else { stdout };
                let here = std::env::current_dir().ok().filter(|here| here.parent().is_some());
                let prefixes = [Some(out), here.as_deref()].into_iter().flatten();
                let mut said = prefixes
                    .fold(said, |said, folder| said.replace(&format!("{}/", folder.display()), ""));
                if said.contains("testlib.h: No such file")
                    || said.contains("'testlib.h' file not found")
                {
                    said.push_str("help: put testlib.h beside the source, or list its folder under `include` in judge.toml");
                }
                Err(BuildFailure::of_compiler(if said.is_empty() {
                    "the build failed without a message"
                } else {
                    &said
                }))
            }
            Ending::Killed(Limit::Cpu | Limit::Wall) => Err(BuildFailure::Rejected(format!(
                "the build took more than {}; `build-time-limit` in judge.toml sets that",
                Time(self.builder.time_limit)
            ))),
            _ => Err(Error::new(format!("the compiler {}", run.failure()))
                .at(shown(&self.program.path))
                .into()),
        }
    }

    fn version<'a>(&self, row: &'a Row) -> Result<Option<&'a str>> {
        let _slot = row.installed.get().is_none().then(|| self.pool.slots().take(1));
        self.builder.installed(row, self.cancel)
    }

    /// A `version` command that prints its own real path first has that path used instead.
    fn locate(&self, program: impl AsRef<Path>, row: &Row) -> Result<PathBuf> {
        let program = program.as_ref();
        let is_asked = row.version.first().is_some_and(|asked| program == Path::new(asked));
        let version = if is_asked { self.version(row)? } else { Some("") };
        let found = version.and_then(|version| {
            let real = version.lines().next().filter(|line| Path::new(line).is_absolute());
            real.and_then(judge_process::locate).or_else(|| judge_process::locate(program))
        });
        let needer = shown(&self.program.path);
        found.ok_or_else(|| {
            Error::new(format!("cannot find `{}`, which {needer} needs", shown(program)))
                .help(format!("install it, or change [languages.{}] in judge.toml", row.name))
        })
    }
}

impl Builder {
    /// Why this machine cannot build or run the program, if that can be told without trying.
    pub fn lack(&self, source: &Source) -> Option<String> {
        let Source::Files(program) = source else { return None };
        let (path, line) = (&program.path, first_line(&program.path));
        let absent = |program: &str| format!("`{}` is not installed", text::escape(program));
        let missing =
            |program: &str| judge_process::locate(program).is_none().then(|| absent(program));
        match self.languages.of(program) {
            _ if has_scripts(path) => None,
            // pyenv leaves a `python2` that only says so, which would read as the program's crash.
            Ok(Some(row))
                if row.build.is_empty() && self.installed(row, &Cancel::default()) == Ok(None) =>
            {
                Some(absent(&row.run[0]))
            }
            Ok(Some(row)) => {
                let programs = [&row.build, &row.run].into_iter().filter_map(|words| words.first());
                programs.filter(|word| !word.contains('{')).find_map(|word| missing(word))
            }
            Ok(None) if line.starts_with("\x7fELF") || is_shell(path) => None,
            Ok(None) if line.starts_with("#!") => {
                let mut words = line[2..].split_whitespace();
                words
                    .find(|word| !word.ends_with("/env") && !word.starts_with('-'))
                    .and_then(missing)
            }
            _ => Some("its language is not in the table; judge.toml can add it".to_owned()),
        }
    }

    fn installed<'a>(&self, row: &'a Row, cancel: &Cancel) -> Result<Option<&'a str>> {
        if let Some(text) = row.installed.get() {
            return Ok(text.as_deref());
        }
        // A row whose compiler was changed may still name the old one here, so that is no error.
        let mut text = Some(String::new());
        if let Some(program) = row.version.first().and_then(judge_process::locate) {
            let execution = self.compiler(program, row).args(&row.version[1..]);
            let (run, stdout) = Launcher::for_compilers(cancel)?.capture(&execution)?;
            let said = String::from_utf8_lossy(&stdout).into_owned() + &run.stderr.text();
            text = (run.ending != Ending::Exited(127)).then_some(said);
        }
        Ok(row.installed.get_or_init(|| text).as_deref())
    }

    fn compiler(&self, executable: PathBuf, row: &Row) -> Execution {
        // rustup picks the toolchain by the folder, and it must be the one that built the library.
        let folder = self.workspace.clone().filter(|_| row.name == "rust");
        self.execution(&Program { folder, ..Program::new(executable) })
    }
}
