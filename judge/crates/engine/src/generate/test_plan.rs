//! Makes the cases of `[[tests]]` that are missing or out of date.

use std::collections::HashSet;
use std::path::Path;

use judge_load::Digest;
use judge_load::store::{Made, PlannedCases, Presence};
use judge_model::text::escape;
use judge_model::{Case, Error, FileContext, Problem, Result, Source, Step, TestSet};
use judge_process::{Launcher, Scratch};
use judge_spec::Size;

use super::case;
use crate::build::Profile;
use crate::context::Context;
use crate::spec::SpecFile;
use crate::tools::{self, Sources, Tool, Tools};

/// What became of the cases, by name.
#[derive(Default)]
pub struct Changes {
    pub added: Vec<String>,
    pub updated: Vec<String>,
    pub unchanged: Vec<String>,
    /// The plan made them, and no longer has them.
    pub removed: Vec<String>,
    /// Left alone, because they were changed since they were made.
    pub edited: Vec<String>,
    /// Left alone, because the plan did not make them.
    pub foreign: Vec<String>,
    pub unanswered: Vec<String>,
}

/// All is made before any is saved, so that a failing tool changes nothing.
pub fn update(
    problem: &Problem,
    sources: Sources,
    store: &mut PlannedCases,
    context: Context,
) -> Result<Changes> {
    let sets = &problem.test_plan;
    let generators: Vec<Source> =
        sets.iter().map(|it| generator_of(it, problem, &sources)).collect::<Result<_>>()?;
    let programs = generators.iter().filter(|it| !it.is_spec());
    let targets = Vec::from_iter(programs.map(|it| (it.clone(), Profile::Release)));
    let (tools, built) =
        Sources { generator: None, ..sources }.build(problem, &targets, context)?;
    let (mut built, mut makers) = (built.into_iter(), Vec::new());
    for (set, source) in sets.iter().zip(&generators) {
        let program = (!source.is_spec()).then(|| built.next().expect("every target has a result"));
        let program = program.map(|it| Tool::new("generator", source, it, problem)).transpose()?;
        makers.push(Maker::new(set, source, program, problem, context)?);
    }
    let reference = tools.reference.as_ref().and_then(|it| digest(&it.source, context));

    let (mut changes, mut wanted, mut names) = (Changes::default(), Vec::new(), HashSet::new());
    for maker in &makers {
        for number in 1..=maker.set.count {
            context.cancel.check()?;
            let (name, place) = (format!("{}/{number}", maker.set.name), wanted.len());
            names.insert(name.clone());
            match store.presence(&name)? {
                Presence::Edited => changes.edited.push(name),
                Presence::Foreign => changes.foreign.push(name),
                Presence::Missing => wanted.push(Wanted { name, place, number, maker, old: None }),
                Presence::Intact(case, made) => {
                    wanted.push(Wanted { name, place, number, maker, old: Some((*case, made)) })
                }
            }
        }
    }
    let scratch = Scratch::new()?;
    let made = context.each(&wanted, |worker, it| {
        let made = it.make(&tools, &reference, &mut worker.launcher, scratch.path());
        context.step(Step::SeedDone);
        made.map_err(|error| error.at(format!("case {}", escape(&it.name))))
    })?;

    let saved = (|| {
        for (wanted, (case, made)) in wanted.iter().zip(made) {
            changes.unanswered.extend(case.answer.is_none().then(|| case.name.clone()));
            match (store.put(&case, made)?, &wanted.old) {
                (true, None) => changes.added.push(case.name),
                (true, Some(_)) => changes.updated.push(case.name),
                (false, _) => changes.unchanged.push(case.name),
            }
        }
        for name in Vec::from_iter(store.names().filter(|it| !names.contains(*it)).cloned()) {
            changes.removed.extend(store.remove(&name)?.then_some(name));
        }
        Ok(())
    })();
    store.save_record().and(saved).map(|()| changes)
}

/// Its own, or else the spec if it has only `bounds`, or else the problem's.
fn generator_of(set: &TestSet, problem: &Problem, sources: &Sources) -> Result<Source> {
    let place = format!("tests `{}`", escape(&set.name));
    let source = match set.generator.as_ref().and_then(Source::path) {
        Some(path) => judge_load::existing("generator", path).map_err(|it| it.at(&place))?,
        None if set.args.is_empty() && !set.bounds.is_empty() => {
            SpecFile::of(problem, &format!("the `bounds` of {place}"))?.source
        }
        None => sources.generator.clone().ok_or_else(|| tools::no_generator(problem).at(&place))?,
    };
    if source.is_spec() && !set.args.is_empty() {
        return Err(Error::new(format!("{place}: a spec takes no `args`"))
            .help("name a `generator`, or narrow the spec with `bounds`"));
    }
    Ok(source)
}

/// Of what a tool is made of, the same on every machine.
fn digest(source: &Source, context: Context) -> Option<String> {
    match source.path().filter(|_| source.is_spec()) {
        Some(path) => Digest::of_file(path).ok(),
        None => Digest::of_inputs(&context.builder.inputs_of(source)),
    }
}

/// What makes the inputs of one `[[tests]]`.
struct Maker<'a> {
    set: &'a TestSet,
    program: Option<Tool>,
    /// Under the set's bounds. It generates if there is no program, and else checks its inputs.
    spec: Option<SpecFile>,
    digest: Option<String>,
}

impl<'a> Maker<'a> {
    fn new(
        set: &'a TestSet,
        source: &Source,
        program: Option<Tool>,
        problem: &Problem,
        context: Context,
    ) -> Result<Self> {
        let owner = format!("tests `{}`", escape(&set.name));
        let mut spec = match program {
            None => Some(SpecFile::read(source)?),
            Some(_) if set.bounds.is_empty() => None,
            Some(_) => Some(SpecFile::of(problem, &format!("the `bounds` of {owner}"))?),
        };
        if let Some(spec) = &mut spec {
            *spec = spec.tightened(&set.bounds, owner, problem)?;
        }
        Ok(Self { set, program, spec, digest: digest(source, context) })
    }
}

/// One case that the plan may write.
struct Wanted<'a> {
    name: String,
    /// Among all that are wanted.
    place: usize,
    /// In its set, from 1.
    number: u32,
    maker: &'a Maker<'a>,
    old: Option<(Case, Made)>,
}

impl Wanted<'_> {
    /// The case as it should be. Its files are in `folder`, or are the old ones where those will do.
    fn make(
        &self,
        tools: &Tools,
        reference: &Option<String>,
        launcher: &mut Launcher,
        folder: &Path,
    ) -> Result<(Case, Made)> {
        let (maker, path) = (self.maker, folder.join(format!("{}.in", self.place)));
        let groups = tools.problem.group_bounds.iter().filter(|it| it.covers(&self.name));
        let bounds = Vec::from_iter(groups.flat_map(|it| it.bounds.clone()));
        let recipe = |tool| Digest::of((tool, &maker.set.args, &maker.set.bounds, &bounds));
        let generator = maker.digest.as_ref().map(recipe);
        let old = self.old.as_ref();
        let (case, input) =
            match old.filter(|it| generator.is_some() && it.1.generator == generator) {
                Some((case, made)) => (case.clone(), made.input.clone()),
                None => {
                    let case = self.generate(&bounds, tools, launcher, &path)?;
                    (case, PlannedCases::digest(&path)?)
                }
            };

        // With no reference, an old answer stands for as long as its input does.
        let holds = |(case, made): &&(Case, Made)| {
            let is_current = reference.is_some() && made.reference == *reference;
            made.input == input
                && (tools.reference.is_none() || is_current && case.answer.is_some())
        };
        if let Some((old, made)) = old.filter(holds) {
            let answer = made.answer.clone().filter(|_| old.answer.is_some());
            return Ok((old.clone(), Made { generator, answer, ..made.clone() }));
        }
        let mut case = Case { answer: None, ..case };
        let help = "nothing was written; if it is too slow for this case, give --reference FILE";
        if let Some(answer) = tools.answer(launcher, &case).map_err(|error| error.help(help))? {
            let path = case.answer.insert(path.with_extension("out"));
            std::fs::write(&path, answer).on("write", path)?;
        }
        let answer = case.answer.as_deref().map(PlannedCases::digest).transpose()?;
        Ok((case, Made { input, generator, answer, reference: reference.clone() }))
    }

    /// `bounds` are those of the case's groups.
    fn generate(
        &self,
        bounds: &[String],
        tools: &Tools,
        launcher: &mut Launcher,
        path: &Path,
    ) -> Result<Case> {
        let (Maker { set, program, spec, .. }, seed) = (self.maker, self.seed());
        let (input, generator) = match (program, spec) {
            (Some(program), _) => {
                let input = program.generate(launcher, seed, &set.args)?;
                if self.number == 1 && program.generate(launcher, seed, &set.args)? != input {
                    return Err(case::unrepeatable(program));
                }
                (input, program.to_string())
            }
            (None, spec) => {
                let spec = spec.as_ref().expect("what has no program has a spec");
                let spec = spec.tightened(bounds, "its groups".to_owned(), tools.problem)?;
                let size = if self.number % 2 == 1 { Size::Largest } else { Size::Any };
                (spec.generate(seed, size)?, spec.to_string())
            }
        };
        let case = case::with_input(self.name.clone(), path.to_owned(), &input)?;
        let mut complaint = tools.validate(launcher, &case)?;
        if let (None, Some(_), Some(spec)) = (&complaint, program, spec) {
            complaint = spec.validate(path)?.err();
        }
        complaint.map_or(Ok(case), |it| Err(case::invalid(&it, &input, generator)))
    }

    /// It depends only on the case's name, in every release, and fits in a C `int`.
    fn seed(&self) -> u64 {
        let mix = |hash: u64, byte: u8| (hash * 131 + u64::from(byte)) % 100_003;
        self.maker.set.name.bytes().fold(0, mix) * 10_000 + u64::from(self.number)
    }
}
