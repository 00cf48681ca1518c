//! Builds a source file or folder by its row of the language table, or by its own scripts.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use judge_load::{Cache, Digest};
use judge_model::text::shown;
use judge_model::{
    Access, Argument, Error, FileContext, Files, Input, Inputs, Libraries, Program, Result,
    Sanitizers, Source, Time,
};
use judge_process::{BuildFailure, Cancel, Ending, Execution, Limit};

use super::builder::{Builder, Built, Profile};
use super::header::Header;
use super::inputs::with_included;
use super::languages::{Row, Values, program_in, visible_files};
use super::scripts::{as_it_is, check_system, has_scripts, script};
use super::sources::{SourceFiles, list};
use super::{bytecode, flags, gnu, java, python, remedies, rules, warnings};
use crate::pool::Pool;

/// Among a program's flags, in any language: the online judge does not set `ONLINE_JUDGE`.
const UNSET: &str = "-UONLINE_JUDGE";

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
        judge_load::check_links(path)?;
        if has_scripts(path) {
            check_system(path)?;
            return self.by_scripts();
        }
        let Some(row) = self.builder.row(self.program)? else {
            return Ok(Program {
                access: self.builder.script_access(path).into(),
                ..as_it_is(path)?
            });
        };
        if row.name == "cpp" {
            // Asked here, where it waits for a slot.
            self.version(row)?;
        }
        match (self.by_row(self.builder.preferred(row, self.cancel)?), self.libraries) {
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
        let sanitizers = self.sanitizers(row)?;
        let debug = [
            (
                &row.debug_flags,
                matches!(self.profile, Profile::Debug | Profile::Unoptimised { debug: true }),
            ),
            (&row.sanitizer_flags, sanitizers == Sanitizers::On),
            (&row.debugger_flags, matches!(self.profile, Profile::Unoptimised { .. })),
        ];
        let debug =
            debug.into_iter().filter(|(_, is_added)| *is_added).flat_map(|(flags, _)| flags);
        let words = row.build.iter().chain(&self.program.flags).chain(debug.clone());
        let named = flags::named(words, self.builder.folder_for(row, &files.base).as_deref());
        let stack = row.stack_flag();
        let flags = row.track_flags.iter().chain(&stack).chain(&self.program.flags).chain(debug);
        let flags = self.kept(row, flags).map(|flag| self.native(flag)).collect::<Result<_>>()?;
        let access = self.builder.sources_access(self.program, row, &files, &named);
        let out = self.compile(row, &files, flags, &named, &access)?;
        let access = self.builder.run_access(row, &out, access, &named).into();

        let class = self.program.entry.clone().filter(|_| row.uses_class());
        let class = class.or_else(|| row.uses_class().then(|| java::main_class(&out, &files.main)));
        let values = Values {
            main: &files.main,
            sources: &files.sources,
            out: &out,
            class: class.as_deref().unwrap_or_default(),
        };
        let (words, mut arguments) = (Vec::from_iter(self.kept(row, &row.run[1..])), Vec::new());
        for word in &words {
            let sized = word.contains("{memory}") || word.contains("{stack}");
            let argument = |word: OsString| match word.to_str() {
                Some(word) if sized => Argument::Sized(word.to_owned()),
                _ => Argument::Fixed(word),
            };
            arguments.extend(values.expand(word).into_iter().map(argument));
        }
        let executable = self.locate(&values.expand(&row.run[0])[0], row)?;

        let unused_bytecode = bytecode::looking_in(&out).map(Argument::Fixed);
        let (beside, warnings) = (self.program.beside.clone(), warnings::load(&out));
        let start = Digest::of((&row.run[0], words, &class, self.version(row)?));
        let mut inputs = vec![Input::Value(start)];
        inputs.extend((!executable.starts_with(&out)).then(|| Input::Stamp(executable.clone())));
        inputs.extend([out].into_iter().chain(beside.clone()).map(Input::Folder));
        inputs.extend(flags::inputs(&flags::named(row.run.iter(), None)));
        // A shared library is read again when the program starts.
        inputs.extend(flags::inputs(&named));
        if row.is_interpreted() {
            inputs.extend(self.builder.inputs_of(&Source::Files(self.program.clone())));
            // As a rule, only running it would tell which modules and data it loads.
            inputs.extend(python::shadows(row, &files.files).unwrap_or(vec![Input::Unknown]));
        }
        if self.has_stale_bytecode(row, &executable, &inputs)? {
            arguments.splice(..0, unused_bytecode);
        }
        let (folder, sources) = (None, files.sources);
        Ok(Program {
            executable,
            arguments,
            folder,
            beside,
            class,
            inputs,
            sources,
            warnings,
            sanitizers,
            access,
        })
    }

    /// Windows has no empty file to include, so one in the cache stands in.
    fn native(&self, flag: &str) -> Result<String> {
        if cfg!(unix) || flag != "/dev/null" {
            return Ok(flag.to_owned());
        }
        let tree = [("empty.h".into(), Vec::new())].into();
        let folder = Cache::new(self.builder.state()).tree("empty".as_ref(), &tree)?;
        Ok(folder.join("empty.h").to_string_lossy().into_owned())
    }

    /// Under `--debug` an empty program tries them first, so that their failure is not the user's.
    fn sanitizers(&self, row: &Row) -> Result<Sanitizers> {
        match self.profile {
            _ if row.sanitizer_flags.is_empty() => return Ok(Sanitizers::Off),
            Profile::Release | Profile::Unoptimised { .. } => return Ok(Sanitizers::Off),
            Profile::Debug if row.is_c() => {}
            Profile::Debug | Profile::Sanitized => return Ok(Sanitizers::On),
        }
        let name = PathBuf::from(format!("empty.{}", row.extensions[0]));
        let tree = [(name.clone(), b"int main(void) { return 0; }\n".to_vec())].into();
        let program = &Files {
            path: Cache::new(self.builder.state()).tree("probe".as_ref(), &tree)?.join(name),
            flags: self.program.flags.iter().filter(|it| *it == "-static").cloned().collect(),
            ..Files::default()
        };
        let probe = Compilation { program, profile: Profile::Sanitized, ..*self }.by_row(row);
        let works = probe.is_ok_and(|probe| {
            let options = "detect_leaks=0:verify_asan_link_order=0";
            let execution = self.builder.execution(&probe).env("ASAN_OPTIONS", options);
            self.run(&execution, &program.path).is_ok()
        });
        self.cancel.check()?;
        Ok(if works { Sanitizers::On } else { Sanitizers::Missing })
    }

    fn has_stale_bytecode(&self, row: &Row, python: &Path, inputs: &[Input]) -> Result<bool> {
        // The sandbox hides bytecode.
        let may_see = row.starts_python() && !judge_process::is_confined();
        let kept = if may_see { bytecode::near(inputs) } else { Vec::new() };
        if kept.is_empty() {
            return Ok(false);
        }
        let execution = self.builder.execution(&Program::new(python));
        let execution = execution.args(["-ISB", "-c", bytecode::PRINT_STALE]).args(kept);
        let _slot = self.pool.slots().take(1);
        let (run, stale) = self.builder.capture(&execution, self.cancel)?;
        Ok(!run.succeeded() || !stale.is_empty())
    }

    /// `words`, less any that set `ONLINE_JUDGE` against the program's wish. C has its own flag.
    fn kept<'w>(
        &self,
        row: &Row,
        words: impl IntoIterator<Item = &'w String>,
    ) -> impl Iterator<Item = &'w String> {
        let unset = !row.is_c() && self.program.flags.iter().any(|flag| flag == UNSET);
        words.into_iter().filter(move |word| !(unset && word.contains("ONLINE_JUDGE")))
    }

    /// The folder with what the row's compiler made. `named` is what its flags lead to.
    fn compile(
        &self,
        row: &Row,
        files: &SourceFiles,
        own_flags: Vec<String>,
        named: &[PathBuf],
        access: &Access,
    ) -> Result<PathBuf, BuildFailure> {
        let Some((compiler, words)) = row.build.split_first() else {
            return self.cached(Inputs::new(), files, |_| Ok(Inputs::new()));
        };
        let (compiler, words) =
            (self.locate(compiler, row)?, Vec::from_iter(self.kept(row, words)));
        let mut flags = Vec::from_iter(own_flags.iter().map(OsString::from));
        let libraries = self.libraries.and_then(|libraries| libraries.as_ref().ok());
        flags.extend(libraries.into_iter().flat_map(Libraries::arguments));
        let source_root = (row.name == "java").then(|| java::source_root(files));
        let mut searched = Vec::from_iter(source_root.clone());
        if row.is_c() {
            searched.push(files.base.clone());
            searched.extend(self.program.include.iter().chain(&self.builder.include).cloned());
            flags.extend(searched.iter().flat_map(|folder| ["-I".into(), folder.into()]));
            searched.extend(named.iter().filter(|path| path.is_dir()).cloned());
        }
        // A new header can answer a `__has_include`, and a new class can hide an imported one.
        let is_header = |file: &Path| file.extension().is_some_and(|it| it == "h" || it == "hpp");
        let counts =
            |file: &PathBuf| if row.is_c() { is_header(file) } else { java::is_source(file) };
        let listed: BTreeSet<_> = searched.iter().flat_map(|it| list(it)).filter(counts).collect();

        let steps = Digest::of((&words, &flags, &files.main, self.version(row)?, listed));
        let mut known =
            vec![Input::Value(steps), Input::Environment, Input::Stamp(compiler.clone())];
        known.extend(flags::inputs(named));
        known.extend(libraries.into_iter().flat_map(|it| it.inputs.iter().cloned()));
        self.cached(known, files, |out| {
            let mut given = files.clone();
            if let Some(root) = &source_root {
                given = java::acceptable(files, out)?;
                let path = std::env::join_paths([out, root]).unwrap_or_else(|_| out.into());
                flags.extend(["-sourcepath".into(), path]);
            }
            let values = Values { main: &given.main, sources: &given.sources, out, class: "" };
            let folder = self.builder.folder_for(row, &files.base);
            let execution = self.builder.execution(&Program { folder, ..Program::new(&compiler) });
            let mut execution = execution.args(words.iter().flat_map(|word| values.expand(word)));
            execution.access.add(access.clone());
            let crates = libraries.into_iter().flat_map(Libraries::folders);
            let execution = self.with_go_cache(row, execution.may_read(crates).may_write(out))?;
            let header = (row.name == "cpp" && Header::suits(&files.sources, &searched))
                .then(|| self.header(row, &compiler, words.into_iter().chain(&own_flags), named));
            let (printed, said) =
                self.run_with(header.flatten(), execution, &flags, &searched, out)?;
            if program_in(out).is_file() {
                judge_process::reserve_stack(&program_in(out)).on("write to", out)?;
            }
            if row.is_c() {
                warnings::save(&said, out)?;
            }
            Ok(match &source_root {
                Some(root) => java::inputs(root, out),
                None if row.track_flags.is_empty() && row.reads_only_sources => Inputs::new(),
                None if row.track_flags.is_empty() => vec![Input::Unknown],
                None => {
                    let mut read = rules::inputs(&printed, &searched);
                    // No compiler reports the headers that it looked for in vain.
                    if row.is_c() {
                        read.extend(with_included(files.sources.clone(), &searched));
                    }
                    read
                }
            })
        })
    }

    /// The sandbox keeps Go from the user's own cache, and without one it builds its library anew.
    fn with_go_cache(&self, row: &Row, execution: Execution) -> Result<Execution> {
        if row.name != "go" || !judge_process::is_confined() {
            return Ok(execution);
        }
        let cache = self.builder.state().join("go");
        std::fs::create_dir_all(&cache).on("create", &cache)?;
        Ok(execution.env("GOCACHE", &cache).may_write(cache))
    }

    /// The precompiled header for a build with these `words`, if it may have one.
    fn header<'w>(
        &self,
        row: &Row,
        compiler: &Path,
        words: impl Iterator<Item = &'w String>,
        named: &[PathBuf],
    ) -> Option<Header> {
        let mut own = row
            .build
            .iter()
            .chain(&self.program.flags)
            .chain(&row.debug_flags)
            .chain(&row.sanitizer_flags);
        // These can put something before the first line of the source.
        let prepends = |word: &String| {
            ["-include", "-imacros", "--include", "--imacros", "@", "-Wp", "-X"]
                .iter()
                .any(|it| word.starts_with(it))
        };
        let is_seldom = matches!(self.profile, Profile::Unoptimised { .. });
        if row.track_flags.is_empty() || is_seldom || own.any(prepends) {
            return None;
        }
        let version = Input::Value(Digest::of(self.version(row).ok()?));
        let mut known = vec![version, Input::Environment, Input::Stamp(compiler.into())];
        known.extend(flags::inputs(named));
        Header::new(self.builder, compiler, words.cloned().collect(), &known)
    }

    /// As [`Self::run`], with `header` if that is made. If not, it is made for the next build.
    fn run_with(
        &self,
        header: Option<Header>,
        execution: Execution,
        flags: &[OsString],
        searched: &[PathBuf],
        out: &Path,
    ) -> Result<(String, String), BuildFailure> {
        let entry = header.as_ref().and_then(Header::find);
        if let Some(ready) = entry.as_ref().and_then(|entry| Header::ready(entry, searched)) {
            match self.run(&execution.clone().may_read(&entry).args(ready.flags).args(flags), out) {
                Ok((printed, said)) => return Ok((printed + "\n" + &ready.rules, said)),
                // MinGW's GCC may fail in any way on a header that it cannot load.
                Err(_) if cfg!(windows) => {}
                // Clang fails on a header that it cannot use, where GCC reads the text instead.
                Err(BuildFailure::Rejected(said))
                    if said.contains("PCH") || said.contains("precompiled header") => {}
                Err(failure) => return Err(failure),
            }
        }
        let built = self.run(&execution.args(flags), out);
        header
            .filter(|_| entry.is_none() && !self.cancel.is_set())
            .inspect(Header::make_in_background);
        built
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
            let is_built = allow("build");
            if is_built {
                let build = self.builder.execution(&script(&out.join("build")));
                self.run(&build.in_folder(out).may_write(out), out)?;
            }
            let none = || format!("{}/build made no file named `run`", shown(path));
            // Nobody knows what the scripts read or start.
            let read = Vec::from_iter(is_built.then_some(Input::Unknown));
            if allow("run") { Ok(read) } else { Err(BuildFailure::Rejected(none())) }
        })?;
        let run = script(&out.join("run"));
        // Its own files are those that `build` has left.
        let beside = self.program.beside.is_some().then(|| out.clone());
        let access = self.builder.script_access(&out).into();
        Ok(Program { beside, access, inputs: vec![Input::Folder(out), Input::Unknown], ..run })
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
            // What the key covers is listed too, in case it changes while the compiler works.
            let own = files.files.iter().cloned().map(Input::File);
            Ok(make(out)?.into_iter().chain(own).chain(known).collect())
        })
    }

    /// Returns what a compiler printed on stdout and on stderr.
    fn run(&self, execution: &Execution, out: &Path) -> Result<(String, String), BuildFailure> {
        let _slot = self.pool.slots().take(1);
        let _paused = self.pool.pause_background(self.cancel);
        let (run, stdout) = self.builder.capture(execution, self.cancel)?;
        let stdout = String::from_utf8_lossy(&stdout).into_owned();
        match run.ending {
            Ending::Exited(0) => Ok((stdout, run.stderr.text())),
            // The others are a wrapper script's, for a compiler that is missing or was killed.
            Ending::Exited(..126 | 255) => {
                let said = if run.stderr.size.0 > 0 { run.stderr.text() } else { stdout };
                if let Some(error) = gnu::missing_header(&said) {
                    return Err(error.at(shown(&self.program.path)).into());
                }
                let here = std::env::current_dir().ok().filter(|here| here.parent().is_some());
                let prefixes = [Some(out), here.as_deref()].into_iter().flatten();
                let mut said = prefixes.fold(said, |said, folder| {
                    said.replace(&format!("{}{MAIN_SEPARATOR}", folder.display()), "")
                });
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
            let name = shown(program);
            Error::new(match row.complaint.get().filter(|_| is_asked) {
                Some(said) => {
                    format!("cannot find a working `{name}`, which {needer} needs: it {said}")
                }
                None => format!("cannot find `{name}`, which {needer} needs"),
            })
            .help(remedies::for_missing(&name, row))
        })
    }
}
