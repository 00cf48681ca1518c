//! Builds a source file or folder by its row of the language table, or by its own scripts.

use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use judge_load::Digest;
use judge_model::text::{self, shown};
use judge_model::{Argument, Error, FileContext, Files, Program, Result, Time};
use judge_process::{Budget, BuildFailure, Cancel, Ending, Execution, Launcher};

use super::freshness::{Inputs, Record};
use super::languages::{Row, Values};
use super::sources::{self, SourceFiles};
use super::{Builder, Built, Libraries, Profile, cache};

/// Headers here change only with the compiler, and are too many to hash on every run.
const SYSTEM_FOLDERS: [&str; 4] = ["/usr/include", "/usr/lib", "/Library", "/Applications"];
/// Variables that change what a compiler reads.
const SEARCH_PATHS: [&str; 5] =
    ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "CLASSPATH"];

pub struct Job<'a> {
    pub builder: &'a Builder,
    pub files: &'a Files,
    pub profile: Profile,
    /// For Rust only.
    pub libraries: Option<&'a Result<Libraries, BuildFailure>>,
    pub cancel: &'a Cancel,
}

impl Job<'_> {
    pub fn build(&self) -> Built {
        let path = &self.files.path;
        if has_scripts(path) {
            return self.by_scripts();
        }
        let Some(row) = self.builder.languages.of(self.files)? else { return Ok(as_it_is(path)?) };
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

    /// Why this machine cannot build or run the program, if that can be told without trying.
    pub fn lack(&self) -> Option<String> {
        let (path, line) = (&self.files.path, first_line(&self.files.path));
        let absent = |program: &str| format!("`{}` is not installed", text::escape(program));
        let missing =
            |program: &str| judge_process::locate(program).is_none().then(|| absent(program));
        match self.builder.languages.of(self.files) {
            _ if has_scripts(path) => None,
            // pyenv leaves a `python2` that only says so, which would read as the program's crash.
            Ok(Some(row)) if row.build.is_empty() && self.installed(row).is_ok_and(is_a_stub) => {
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

    fn by_row(&self, row: &Row) -> Built {
        let layout = SourceFiles::new(self.files, row, &self.builder.languages)?;
        let libraries = self.libraries.and_then(|libraries| libraries.as_ref().ok());
        let mut flags: Vec<OsString> =
            row.track_flags.iter().chain(&self.files.flags).map(Into::into).collect();
        if self.profile == Profile::Debug {
            flags.extend(row.debug_flags.iter().map(Into::into));
        }
        let mut searched = Vec::new();
        if matches!(row.name.as_str(), "c" | "cpp") {
            let folders =
                [&layout.base].into_iter().chain(&self.files.include).chain(&self.builder.include);
            searched.extend(folders.cloned());
        }
        flags.extend(searched.iter().flat_map(|folder| ["-I".into(), folder.into()]));
        flags.extend(libraries.into_iter().flat_map(Libraries::arguments));

        // A new header can answer a `__has_include`, of which compilers report nothing.
        let mut headers: Vec<_> =
            searched.iter().flat_map(|folder| sources::list(folder)).collect();
        headers.retain(|file| file.extension().is_some_and(|end| end == "h" || end == "hpp"));
        headers.sort();

        let installed = self.installed(row)?;
        let mut key = Digest::default();
        key.part(format!("{:?}", (&row.build, &row.run, &flags, &layout.main, installed, headers)));
        key.part(libraries.map_or("", |libraries| &libraries.digest));
        key.part(format!("{:?}", SEARCH_PATHS.map(std::env::var_os)));
        if let Some(compiler) = row.build.first() {
            let about = self.locate(compiler, row, installed)?.metadata().ok();
            key.part(format!("{:?}", about.map(|about| (about.len(), about.modified().ok()))));
        }
        let (out, digest) = self.cached(key, &layout.files, |out| {
            Ok(Inputs { searched, ..self.compile(row, &layout, &flags, out, installed)? })
        })?;

        let in_place = row.is_interpreted() && layout.reaches_out();
        let layout = if row.is_interpreted() && !in_place { layout.moved(&out) } else { layout };
        let class = match &self.files.entry {
            _ if !row.uses_class() => String::new(),
            Some(entry) => entry.clone(),
            None => sources::main_class(&out, &layout.main),
        };
        let values =
            Values { main: &layout.main, sources: &layout.sources, out: &out, class: &class };
        let mut arguments = Vec::new();
        for word in &row.run[1..] {
            let sized = word.contains("{memory}") || word.contains("{stack}");
            let argument = |word: OsString| match word.to_str() {
                Some(word) if sized => Argument::Sized(word.to_owned()),
                _ => Argument::Fixed(word),
            };
            arguments.extend(values.expand(word).into_iter().map(argument));
        }
        let executable =
            self.locate(&values.expand(&row.run[0])[0].to_string_lossy(), row, installed)?;
        let (main, beside) = (layout.main.file_name(), self.files.beside.clone());
        let attached_files =
            beside.as_ref().map(|it| cache::digest_of_tree(it).on("read", it)).transpose()?;
        let digest = Digest::default()
            .part(digest)
            .part(format!("{:?}", (&row.run, main, &class, installed)))
            .part(attached_files.unwrap_or_default())
            .finish();
        // Only Python's ways of finding a module are known.
        let is_known = row.name.starts_with("python") && std::env::var_os("PYTHONPATH").is_none();
        let is_opaque = in_place || (row.is_interpreted() && !is_known);
        Ok(Program { executable, arguments, folder: None, beside, digest: Some(digest), is_opaque })
    }

    /// Returns what the compiler says it read.
    fn compile(
        &self,
        row: &Row,
        layout: &SourceFiles,
        flags: &[OsString],
        out: &Path,
        installed: &str,
    ) -> Result<Inputs, BuildFailure> {
        let copy;
        let mut used = layout;
        if row.is_interpreted() {
            copy = layout.copy(out)?;
            used = &copy;
        } else if let Some(class) = sources::public_class(&layout.main)
            .filter(|_| row.name == "java" && layout.sources.len() == 1)
        {
            let main = out.join(format!("{class}.java"));
            sources::copy_file(&layout.main, &main)?;
            copy = SourceFiles {
                base: out.to_owned(),
                files: Vec::new(),
                sources: vec![main.clone()],
                main,
            };
            used = &copy;
        }
        let Some((compiler, words)) = row.build.split_first() else { return Ok(Inputs::default()) };
        let values = Values { main: &used.main, sources: &used.sources, out, class: "" };
        let execution = self.execution(self.locate(compiler, row, installed)?);
        let execution =
            execution.args(words.iter().flat_map(|word| values.expand(word))).args(flags);
        let rules = self.run(&execution, out)?;
        let mut read = Inputs::of_rules(if row.track_flags.is_empty() { "" } else { &rules });
        read.files.retain(|file| !SYSTEM_FOLDERS.iter().any(|folder| file.starts_with(folder)));
        Ok(read)
    }

    /// `build` runs in a copy of the folder, and then `run` is the program.
    fn by_scripts(&self) -> Built {
        let path = &self.files.path;
        let files = cache::files_below(path).on("read", path)?;
        let layout =
            SourceFiles { base: path.clone(), files, sources: Vec::new(), main: path.join("run") };
        let (out, digest) = self.cached(Digest::default(), &layout.files, |out| {
            layout.copy(out)?;
            // An archive may have lost the permission.
            let allow =
                |script: &Path| fs::set_permissions(script, fs::Permissions::from_mode(0o755));
            if allow(&out.join("build")).is_ok() {
                let build = Execution::new(
                    &script(&out.join("build")),
                    Budget::build(self.builder.time_limit),
                );
                self.run(&build.in_folder(out), out)?;
            }
            match allow(&out.join("run")) {
                Ok(()) => Ok(Inputs::default()),
                Err(_) => Err(BuildFailure::Rejected(format!(
                    "{}/build made no file named `run`",
                    shown(path)
                ))),
            }
        })?;
        // Nobody knows what the scripts read or start.
        Ok(Program { digest: Some(digest), is_opaque: true, ..script(&out.join("run")) })
    }

    /// The cache entry for `key` and the content of `files`, made by `make` if there is none.
    fn cached(
        &self,
        mut key: Digest,
        files: &[PathBuf],
        make: impl FnOnce(&Path) -> Result<Inputs, BuildFailure>,
    ) -> Result<(PathBuf, String), BuildFailure> {
        let (state, started) = (&self.builder.state, SystemTime::now());
        for file in files {
            key.part(file.as_os_str().as_encoded_bytes())
                .part(Digest::of_file(file).on("read", file)?);
        }
        let key = key.short();
        if let Some(found) = cache::find(state, &key) {
            return Ok(found);
        }
        let entry = cache::new_entry(state)?;
        let mut inputs = make(entry.path())?;
        inputs.files.extend_from_slice(files);
        let out = entry.keep();
        let digest = cache::digest_of_tree(&out).on("read", &out)?;
        Record::save(&cache::record_path(state, &key), &out, &digest, &inputs, started);
        Ok((out, digest))
    }

    fn execution(&self, executable: PathBuf) -> Execution {
        let execution =
            Execution::new(&Program::new(executable), Budget::build(self.builder.time_limit));
        // rustup picks the toolchain by the folder, and it must be the one that built the library.
        match self.builder.workspace.as_ref().filter(|_| self.libraries.is_some()) {
            Some(root) => execution.in_folder(root),
            None => execution,
        }
    }

    /// Returns what a compiler printed on stdout.
    fn run(&self, execution: &Execution, out: &Path) -> Result<String, BuildFailure> {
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
            Ending::Killed(judge_process::Limit::Cpu | judge_process::Limit::Wall) => {
                Err(BuildFailure::Rejected(format!(
                    "the build took more than {}; `build-time-limit` in judge.toml sets that",
                    Time(self.builder.time_limit)
                )))
            }
            _ => Err(Error::new(format!("the compiler {}", run.failure()))
                .at(shown(&self.files.path))
                .into()),
        }
    }

    fn installed<'a>(&self, row: &'a Row) -> Result<&'a str> {
        if let Some(text) = row.installed.get() {
            return Ok(text);
        }
        // A row whose compiler was changed may still name the old one here, so that is no error.
        let mut text = String::new();
        if let Some(program) = row.version.first().and_then(judge_process::locate) {
            let execution = self.execution(program).args(&row.version[1..]);
            let (run, stdout) = Launcher::for_compilers(self.cancel)?.capture(&execution)?;
            text = String::from_utf8_lossy(&stdout).into_owned() + &run.stderr.text();
        }
        Ok(row.installed.get_or_init(|| text))
    }

    /// A `version` command that prints its own real path first has that path used instead.
    fn locate(&self, program: &str, row: &Row, installed: &str) -> Result<PathBuf> {
        let real = installed
            .lines()
            .next()
            .filter(|line| line.starts_with('/') && row.version[0] == program);
        let found = real.and_then(judge_process::locate).or_else(|| judge_process::locate(program));
        let is_stub = is_a_stub(installed) && row.version[0] == program;
        found.filter(|_| !is_stub).ok_or_else(|| {
            Error::new(format!("cannot find `{program}`, which {} needs", shown(&self.files.path)))
                .help(format!("install it, or change [languages.{}] in judge.toml", row.name))
        })
    }
}

fn is_a_stub(version: &str) -> bool {
    version.contains("command not found")
}

fn has_scripts(path: &Path) -> bool {
    ["build", "run"].iter().any(|script| path.join(script).is_file())
}

fn is_shell(path: &Path) -> bool {
    path.is_file() && path.extension().is_some_and(|extension| extension == "sh")
}

/// A file in no known language: a script or a finished executable.
fn as_it_is(path: &Path) -> Result<Program> {
    if judge_process::is_executable(path) || is_shell(path) || first_line(path).starts_with("#!") {
        return Ok(script(path));
    }
    Err(Error::new(format!("cannot tell which language {} is in", shown(path)))
        .help("use a known extension, add the language to judge.toml, or make the file executable"))
}

/// Starts a script through its interpreter, so that it needs no permission to execute.
fn script(path: &Path) -> Program {
    let line = first_line(path);
    let mut words = line.strip_prefix("#!").unwrap_or_default().split_whitespace();
    let interpreter = match words.next() {
        Some(interpreter) => interpreter,
        None if is_shell(path) => "/bin/sh",
        None if path.ends_with("build") || (path.ends_with("run") && !line.contains('\0')) => {
            "/bin/sh"
        }
        None => return Program::new(path),
    };
    let arguments = words.map(OsString::from).chain([path.into()]).map(Argument::Fixed).collect();
    Program { arguments, ..Program::new(interpreter) }
}

fn first_line(path: &Path) -> String {
    use std::io::Read;
    let mut start = Vec::new();
    _ = fs::File::open(path).and_then(|file| file.take(256).read_to_end(&mut start));
    String::from_utf8_lossy(text::lines(&start).next().unwrap_or_default()).into_owned()
}
