//! Generates a package's tests. Each is kept in the cache, under a hash of the
//! programs and the arguments that made it.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use judge_check::TestFile;
use judge_load::ignored::is_hidden;
use judge_load::{Cache, Digest};
use judge_model::text::{escape, quote, shown};
use judge_model::{
    Bytes, Case, Error, FileContext, Generation, Input, Invocation, Judging, Limits, NamedFiles,
    Probe, Problem, Program, Protocol, Recipe, Result, Source, Step,
};
use judge_process::{Budget, Ending, Execution, Launcher};

use crate::build::{BuildSpec, Profile};
use crate::checker::{Call, Role, Ruling};
use crate::context::Context;
use crate::tools::Tool;

/// The machine may be slower than the setter's, so these only stop a runaway.
const LIMITS: Limits = Limits {
    time: Duration::from_secs(120),
    memory: Bytes::mib(4096),
    output: Some(Bytes::mib(4096)),
};

/// `cases` with their files, which the problem's recipe makes if it has one.
pub fn cases(problem: &mut Problem, cases: Vec<Case>, context: Context) -> Result<Vec<Case>> {
    let Some(recipe) = problem.recipe.take() else { return Ok(cases) };
    let (cache, once) = (Cache::new(context.builder.state()), std::sync::Once::new());
    let on_work = &|| once.call_once(|| context.step(Step::GeneratingTests(problem.id.clone())));
    let interactor = problem.judging.interactor.as_ref();
    let mut tools = build(&cases, interactor, &recipe, context)?;
    for Tool { program, .. } in tools.values_mut() {
        for input in program.inputs.iter_mut().filter(|input| **input == Input::Unknown) {
            *input = within_reach(problem.package.as_deref());
        }
    }
    let files = &problem.judging.files;
    let maker = Maker { recipe: &recipe, files, tools, interactor, cache, context, on_work };
    let cases = context.each(&cases, |worker, case| {
        let place = format!("{}: case {}", escape(&problem.id), escape(&case.name));
        maker.case(&mut worker.launcher, case).map_err(|error| error.at(place))
    })?;
    for file in problem.probes.iter_mut().flat_map(Probe::files) {
        // One that cannot be read is for `verify` to report.
        if let Ok(converted) = maker.with_unix_lines(file) {
            *file = converted;
        }
    }
    Ok(cases)
}

/// Builds just the programs that `cases` need.
fn build(
    cases: &[Case],
    interactor: Option<&Source>,
    recipe: &Recipe,
    context: Context,
) -> Result<HashMap<Source, Tool>> {
    let generations = cases.iter().filter_map(|case| recipe.inputs.get(&case.name));
    let mut needed: Vec<(&str, &Source)> = Vec::new();
    for Invocation { generator, .. } in generations.flat_map(|it| &it.pipeline) {
        needed.extend(Some(("generator", generator)).filter(|it| !needed.contains(it)));
    }
    let unanswered = cases.iter().filter(|case| case.answer.is_none());
    for solution in unanswered.filter_map(|case| recipe.solution_of(&case.name)) {
        needed.extend(Some(("main solution", solution)).filter(|it| !needed.contains(it)));
        needed.extend(interactor.map(|it| ("interactor", it)).filter(|it| !needed.contains(it)));
    }
    let targets: Vec<BuildSpec> =
        needed.iter().map(|(_, it)| ((*it).clone(), Profile::Release)).collect();
    let built = context.build(&targets)?;
    let mut tools = HashMap::new();
    for ((role, source), built) in needed.into_iter().zip(built) {
        let program = built.map_err(|failure| failure.into_error(role, source))?;
        let tool = Tool { role, source: source.clone(), program, limits: LIMITS };
        tools.insert(source.clone(), tool);
    }
    Ok(tools)
}

struct Maker<'a> {
    recipe: &'a Recipe,
    files: &'a NamedFiles,
    tools: HashMap<Source, Tool>,
    interactor: Option<&'a Source>,
    cache: Cache,
    context: Context<'a>,
    /// Hears of each file that was not in the cache.
    on_work: &'a (dyn Fn() + Sync),
}

impl Maker<'_> {
    fn case(&self, launcher: &mut Launcher, case: &Case) -> Result<Case> {
        let (input, written) = match self.recipe.inputs.get(&case.name) {
            Some(generation) => self.generate(launcher, generation)?,
            None => (case.input.clone(), None),
        };
        let input = self.with_unix_lines(&input)?;
        self.check_hash(&input, &format!("{}.in", case.name))?;
        let answer = match (case.answer.clone().or(written), self.recipe.solution_of(&case.name)) {
            (None, Some(solution)) => Some(self.solve(launcher, &self.tools[solution], &input)?),
            (answer, _) => answer,
        };
        let answer = answer.map(|answer| self.with_unix_lines(&answer)).transpose()?;
        answer
            .iter()
            .try_for_each(|answer| self.check_hash(answer, &format!("{}.out", case.name)))?;
        Ok(Case { input, answer, ..case.clone() })
    }

    /// The input, and the answer if the generator wrote that too.
    fn generate(
        &self,
        launcher: &mut Launcher,
        generation: &Generation,
    ) -> Result<(PathBuf, Option<PathBuf>)> {
        let mut folder = PathBuf::new();
        for (index, invocation) in generation.pipeline.iter().enumerate() {
            let piped = (index > 0).then(|| folder.join("input"));
            folder = self.invoke(launcher, invocation, generation.seeds.clone(), piped)?;
        }
        let last = generation.pipeline.last().expect("a generation has a generator");
        let tool = &self.tools[&last.generator];
        let (written, printed) = (folder.join("written"), folder.join("input"));
        let beside = |extension| {
            let file = written.join(generation.stem.as_ref()?).with_extension(extension);
            file.is_file().then_some(file)
        };
        // The case has been given its arguments already.
        let settings = beside("yaml").map(|file| judge_load::read_text(&file)).transpose()?;
        if settings.is_some_and(|text| text.contains("args") || text.contains("_flags")) {
            return Err(Error::new(format!(
                "{tool} writes the case's arguments, which is not supported"
            ))
            .help("give them under `yaml` in generators.yaml, or run `bt generate` first"));
        }

        let mut files = generation.files.iter().map(|name| written.join(name));
        if let Some(file) = files.find(|file| file.is_file()) {
            return Ok((file, beside("ans")));
        }
        let wrote_others = fs::read_dir(&written).on("read", &written)?.next().is_some();
        let is_silent = printed.metadata().on("read", &printed)?.len() == 0;
        match generation.files.first() {
            Some(name) if is_silent && generation.stem.is_some() => {
                Err(Error::new(format!("{tool} printed nothing, and wrote no {}", escape(name)))
                    .help("make it do one or the other"))
            }
            Some(name) if is_silent && wrote_others => {
                Err(Error::new(format!("{tool} wrote files, but none named `{}`", escape(name)))
                    .help("use a full package, which holds the tests"))
            }
            _ => Ok((printed, beside("ans"))),
        }
    }

    /// The folder with what a generator printed and wrote. One that writes several tests runs once
    /// for them all.
    fn invoke(
        &self,
        launcher: &mut Launcher,
        Invocation { generator, args }: &Invocation,
        seeds: Option<Range<u32>>,
        piped: Option<PathBuf>,
    ) -> Result<PathBuf> {
        let tool = &self.tools[generator];
        let mut key = key_of(&[tool])?;
        let piped_digest =
            piped.as_ref().map(|it| Digest::of_file(it).on("read", it)).transpose()?;
        key.part((args, &seeds, piped_digest));
        self.cache.folder(&mut key, |folder| {
            (self.on_work)();
            let (written, mut outcome) = (folder.join("written"), Ok(()));
            for seed in seeds.clone().unwrap_or(0..1) {
                let fill = |word: &String| match seeds {
                    Some(_) => word.replace("{seed}", &(seed % (1 << 31)).to_string()),
                    None => word.clone(),
                };
                let args: Vec<String> = args.iter().map(fill).collect();
                _ = fs::remove_dir_all(&written);
                fs::create_dir(&written).on("create", &written)?;
                let execution =
                    tool.execution().args(&args).in_folder(&written).may_write(&written);
                let execution = piped.iter().fold(execution, Execution::reading);
                let run = launcher.run(&execution.writing(folder.join("input")))?;
                let words: Vec<String> = args.iter().map(quote).collect();
                outcome = (tool.check(&run))
                    .map_err(|it| it.at(format_args!("with the arguments `{}`", words.join(" "))));
                if outcome.is_ok() || matches!(run.ending, Ending::Killed(_)) {
                    break;
                }
            }
            outcome
        })
    }

    fn solve(&self, launcher: &mut Launcher, solution: &Tool, input: &Path) -> Result<PathBuf> {
        let interactor = self.interactor.map(|source| &self.tools[source]);
        let mut key = key_of(&[solution].into_iter().chain(interactor).collect::<Vec<_>>())?;
        key.part((Digest::of_file(input).on("read", input)?, self.files));
        let folder = self.cache.folder(&mut key, |folder| {
            (self.on_work)();
            let (answer, copy) = (folder.join("answer"), launcher.scratch().join("solved"));
            let input = TestFile::open(input, &copy)?.without_bom(&copy)?;
            // A solution may recurse as deeply as its memory allows.
            let budget = Budget { stack: Some(Bytes::mib(1024)), ..Budget::tool(&LIMITS) };
            let execution = Execution { budget, ..solution.execution() };
            let Some(Tool { program, .. }) = interactor else {
                let mut file = File::create(&answer).on("write", &answer)?;
                let write = &mut |bytes: &[u8]| file.write_all(bytes).on("write", &answer);
                return solution.solve(launcher, execution, self.files, &input.path, write);
            };
            self.converse(launcher, (solution, &execution), program, &input.path, &answer)
        })?;
        Ok(folder.join("answer"))
    }

    /// The answer of an interactive test is what the interactor writes for the main solution.
    fn converse(
        &self,
        launcher: &mut Launcher,
        (solution, execution): (&Tool, &Execution),
        interactor: &Program,
        input: &Path,
        output: &Path,
    ) -> Result<()> {
        let (protocol, empty) = (Protocol::Testlib, &launcher.scratch().join("no-answer"));
        TestFile::empty(empty)?;
        let (limits, answer, feedback) = (&LIMITS, empty, empty);
        let judging = &Judging::default();
        let call = Call { protocol, limits, args: &[], input, output, answer, feedback, judging };
        File::create(output).on("write", output)?;
        let partner =
            (&mut *self.context.pool.launcher(self.context.cancel)?, &call.interaction(interactor));
        let dialogue = judge_process::converse((launcher, execution), partner, |_| true)?;
        match call.ruling(Role::Interactor, &dialogue.interactor, &[])? {
            Ruling::Rejected(why) => {
                Err(Error::new(format!("the interactor rejects {solution}: {why}")))
            }
            _ => solution.check(&dialogue.solution),
        }
    }

    /// `file`, or a copy with LF if it comes from Windows and its first line ends in CRLF.
    fn with_unix_lines(&self, file: &Path) -> Result<PathBuf> {
        let open = || File::open(file).map(BufReader::new);
        let mut line = Vec::new();
        if self.recipe.from_windows || cfg!(windows) {
            open().and_then(|mut lines| lines.read_until(b'\n', &mut line)).on("read", file)?;
        }
        if !line.ends_with(b"\r\n") {
            return Ok(file.to_owned());
        }
        let mut convert = |to: &Path| {
            let (mut from, mut to) = (open()?, BufWriter::new(File::create(to)?));
            line.clear();
            while from.read_until(b'\n', &mut line)? > 0 {
                match line.strip_suffix(b"\r\n") {
                    Some(text) => to.write_all(text).and_then(|()| to.write_all(b"\n"))?,
                    None => to.write_all(&line)?,
                }
                line.clear();
            }
            to.flush()
        };
        let mut key = Digest::default();
        key.part("LF").part(Digest::of_file(file).on("read", file)?);
        let fill = |folder: &Path| convert(&folder.join("text")).on("copy", file);
        Ok(self.cache.folder(&mut key, fill)?.join("text"))
    }

    fn check_hash(&self, file: &Path, name: &str) -> Result<()> {
        let Some((list, hashes)) = &self.recipe.hashes else { return Ok(()) };
        let found = Digest::of_file(file).on("read", file)?;
        if hashes.get(name).is_some_and(|listed| listed.eq_ignore_ascii_case(&found)) {
            return Ok(());
        }
        Err(Error::new(format!("{} does not have the hash that {} lists", escape(name), shown(list)))
            .help(format!(
                "the program that makes it has changed, or behaves otherwise with this compiler; see {}",
                shown(file)
            )))
    }
}

/// Stands for what a script may load, since making its tests anew on each run is too slow: any file
/// of the package, or on the path for modules. If they cannot be listed, nothing is reused.
fn within_reach(package: Option<&Path>) -> Input {
    let paths = ["PYTHONPATH", "NODE_PATH"].into_iter().filter_map(std::env::var_os);
    let mut folders = Vec::from_iter(package.map(Path::to_owned));
    paths.for_each(|list| folders.extend(std::env::split_paths(&list)));
    let stamps = |folder: &PathBuf| {
        let files = judge_load::files_below(folder, |name| !is_hidden(name)).ok()?;
        Digest::of_inputs(&Vec::from_iter(files.into_iter().map(Input::Stamp)))
    };
    let all: Option<Vec<_>> = folders.iter().filter(|it| it.exists()).map(stamps).collect();
    Input::Value(all.map_or_else(|| Digest::of(SystemTime::now()), Digest::of))
}

fn key_of(tools: &[&Tool]) -> Result<Digest> {
    let mut key = Digest::default();
    for tool in tools {
        let unread = || Error::new(format!("cannot read {tool}")).help("check its permissions");
        let digests: Option<Vec<_>> = tool.program.inputs.iter().map(Digest::of_input).collect();
        key.part((tool.role, digests.ok_or_else(unread)?));
    }
    Ok(key)
}
