//! Tells whether two shards are of the same run, by content. No path goes in, since machines
//! keep a workspace in different places.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use judge_load::Digest;
use judge_model::{Case, Fingerprint, Probe, Problem, Source};

use crate::build::Builder;
use crate::context::Context;
use crate::plan::{Job, Plan};
use crate::pool::Pool;

/// What goes into one hash: texts, and files by their content.
#[derive(Default)]
struct Entry {
    texts: Digest,
    files: Vec<PathBuf>,
}

type Entries = BTreeMap<String, Entry>;

/// Reads every source and test file once.
pub fn fingerprint(Plan { jobs, options, .. }: &Plan, context: Context) -> Fingerprint {
    let (builder, verifies) = (context.builder, jobs.iter().any(|job| job.inspects));
    let command = if verifies { "verify" } else { "run" };
    let mut entries = outline(command, jobs.iter().map(|job| &*job.problem));
    let flags = (options.fail_fast, options.profile, options.diagnose, options.repeat);
    entries.insert("--fail-fast, --debug, --repeat or --no-diagnose".to_owned(), Entry::of(flags));
    for job in jobs {
        let (problem, all) = (&job.problem, || job.solutions.iter());
        let programs = Entry::programs(all().map(|it| &it.solution.source), builder);
        let more = match verifies {
            false => vec![("solutions", programs)],
            true => vec![
                ("submissions", programs),
                ("expected verdicts", Entry::of(Vec::from_iter(all().map(|it| &it.rules)))),
                ("validators", Entry::programs(problem.validators.iter(), builder)),
                ("files that test the tools", Entry::probes(&problem.probes)),
                (
                    "names of the cases",
                    Entry::of(Vec::from_iter(problem.cases.iter().map(|it| &it.name))),
                ),
            ],
        };
        entries.extend(of_job(job, builder, more));
    }
    hashes(&entries, context.pool)
}

/// Where one of these differs, the rest does too, and says less.
const OUTLINE: [&str; 3] = ["the judge's version", "the command", "which problems are judged"];

fn outline<'a>(command: &str, problems: impl Iterator<Item = &'a Problem>) -> Entries {
    let ids: Vec<&str> = problems.map(|problem| problem.id.as_str()).collect();
    let entries = [Entry::of(env!("CARGO_PKG_VERSION")), Entry::of(command), Entry::of(ids)];
    OUTLINE.map(str::to_owned).into_iter().zip(entries).collect()
}

fn of_job(
    job: &Job,
    builder: &Builder,
    more: impl IntoIterator<Item = (&'static str, Entry)>,
) -> Entries {
    let (problem, judging) = (&job.problem, &job.problem.judging);
    let entries = [
        ("settings", Entry::settings(problem)),
        ("cases", Entry::cases(&job.cases)),
        ("tools", Entry::programs(judging.checkers.iter().chain(&judging.interactor), builder)),
    ];
    let name = |(what, entry)| (format!("the {what} of `{}`", problem.id), entry);
    entries.into_iter().chain(more).map(name).collect()
}

fn hashes(entries: &Entries, pool: &Pool) -> Fingerprint {
    let files: BTreeSet<&PathBuf> = entries.values().flat_map(|entry| &entry.files).collect();
    let contents: HashMap<&PathBuf, Option<String>> =
        pool.map(&Vec::from_iter(files), |&file| (file, content(file))).into_iter().collect();
    let hash = |entry: &Entry| {
        let mut digest = entry.texts.clone();
        for file in &entry.files {
            digest.part(contents[file].as_deref().unwrap_or_default());
        }
        digest.short()
    };
    entries.iter().map(|(name, entry)| (name.clone(), hash(entry))).collect()
}

/// The words for something in which two runs differ.
pub fn difference<'a>(a: &'a Fingerprint, b: &'a Fingerprint) -> Option<&'a str> {
    let mut names = OUTLINE.into_iter().chain(a.keys().chain(b.keys()).map(String::as_str));
    names.find(|name| a.get(*name) != b.get(*name))
}

/// A file that cannot be read is for the engine to report. A pipe must be left unread.
fn content(file: &Path) -> Option<String> {
    (file.is_file() && !judge_process::interrupted()).then(|| Digest::of_file(file).ok())?
}

impl Entry {
    fn of(value: impl std::fmt::Debug) -> Self {
        let mut entry = Self::default();
        entry.add(value);
        entry
    }

    fn add(&mut self, value: impl std::fmt::Debug) {
        self.texts.part(format!("{value:?}"));
    }

    fn settings(problem: &Problem) -> Self {
        let judging = &problem.judging;
        let mut entry = Self::of((problem.limits, problem.timing, &problem.scoring));
        entry.add((&judging.defaults, judging.protocol, judging.passes, judging.tool_limits));
        entry.add((judging.checkers.len(), judging.interactor.is_some()));
        entry
    }

    fn cases<'a>(cases: impl IntoIterator<Item = &'a Case>) -> Self {
        let mut entry = Self::default();
        for case in cases {
            let answer = case.answer.as_ref().map(|_| PathBuf::new());
            entry.add(Case { input: PathBuf::new(), answer, ..case.clone() });
            entry.files.extend([&case.input].into_iter().chain(&case.answer).cloned());
        }
        entry
    }

    fn probes(probes: &[Probe]) -> Self {
        let mut entry = Self::default();
        for probe in probes {
            let (case, output) = match probe {
                Probe::InvalidInput(case) => (case, None),
                Probe::InvalidOutput(case, output) | Probe::ValidOutput(case, output) => {
                    (case, Some(output.clone()))
                }
            };
            let Self { mut texts, files } = Self::cases([case]);
            entry.add((texts.short(), output.is_some(), matches!(probe, Probe::ValidOutput(..))));
            entry.files.extend(files.into_iter().chain(output));
        }
        entry
    }

    fn programs<'a>(sources: impl Iterator<Item = &'a Source>, builder: &Builder) -> Self {
        let mut entry = Self::default();
        for source in sources {
            entry.texts.part(Digest::of_inputs(&builder.inputs_of(source)));
        }
        entry
    }
}
