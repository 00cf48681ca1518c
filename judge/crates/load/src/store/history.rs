//! A problem's earlier runs, each with its scores, its times and its source.
//!
//! A run is one file that appears whole under a number of its own, after the source files that it
//! names, and never changes. So neither a kill nor a second judge can spoil one, and there is no lock.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Component, Path, PathBuf};

use judge_model::text::{escape, shown};
use judge_model::{Error, FileContext, Objective, Result, ScoreValue, Verdict, Warnings};
use serde::{Deserialize, Serialize};

use super::file::{Staged, commit, create_all, replace};
use crate::Digest;
use crate::files::{file_stem, list};

pub struct RunHistory {
    folder: PathBuf,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct StoredRun {
    pub version: u32,
    /// From 1. The file's name holds it.
    #[serde(skip)]
    pub number: u32,
    /// Seconds since 1970.
    pub time: u64,
    pub solution: String,
    pub objective: Option<Objective>,
    /// A digest of the checkers and the interactor.
    pub tools: String,
    /// The one of `files` that the solution starts in.
    pub main: Option<String>,
    /// The SHA-256 of each source file, by its path.
    pub files: BTreeMap<String, String>,
    pub cases: Vec<StoredCase>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct StoredCase {
    pub case: String,
    /// A digest of the input, by which a case is known: its name may pass to another.
    pub input: String,
    pub verdict: Verdict,
    pub score: Option<ScoreValue>,
    /// Of each round.
    pub cpu_us: Vec<u64>,
}

/// The best score ever, by input.
#[derive(Clone, Serialize, Deserialize)]
pub struct Bests {
    version: u32,
    pub objective: Objective,
    /// The number, size and time of change of each file that these are the best of.
    runs: Vec<(u32, String)>,
    scores: HashMap<String, ScoreValue>,
}

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

impl Bests {
    pub fn new(objective: Objective) -> Self {
        Self { version: RunHistory::VERSION, objective, runs: Vec::new(), scores: HashMap::new() }
    }

    pub fn of(&self, input: &str) -> Option<&ScoreValue> {
        self.scores.get(input)
    }

    pub fn add(&mut self, cases: &[StoredCase]) {
        for case in cases {
            if let Some(score) = &case.score
                && self.of(&case.input).is_none_or(|best| self.objective.lead(score, best) > 0.0)
            {
                self.scores.insert(case.input.clone(), score.clone());
            }
        }
    }
}

impl RunHistory {
    pub const VERSION: u32 = 1;

    /// `name` is the problem's, as one part of a path.
    pub fn new(root: &Path, name: &str) -> Self {
        Self { folder: root.join(".judge/history").join(name) }
    }

    pub fn digest(content: &[u8]) -> String {
        let mut digest = Digest::default();
        digest.update(content);
        digest.finish()
    }

    fn numbers(&self) -> Result<Vec<u32>> {
        let files = list(&self.folder.join("runs"))?.into_iter();
        let mut numbers = Vec::from_iter(files.filter_map(|(it, _)| file_stem(&it).parse().ok()));
        numbers.sort_unstable();
        numbers.dedup();
        Ok(numbers)
    }

    fn path(&self, number: u32) -> PathBuf {
        self.folder.join(format!("runs/{number}.json"))
    }

    pub fn run(&self, number: u32) -> Result<StoredRun> {
        let path = self.path(number);
        let json = fs::read(&path).on("read", &path)?;
        let run = serde_json::from_slice::<StoredRun>(&json);
        let version = match &run {
            Ok(run) => Some(run.version),
            Err(_) => serde_json::from_slice(&json).ok().map(|it: Versioned| it.version),
        };
        if let Some(version) = version.filter(|it| *it != Self::VERSION) {
            return Err(Error::new(format!("{} is of version {version}", shown(&path)))
                .help("read it with the judge that wrote it"));
        }
        run.map(|run| StoredRun { number, ..run }).map_err(|cause| {
            Error::new(format!("{} is damaged: {cause}", shown(&path))).help("remove it")
        })
    }

    /// Oldest first. One that cannot be read is left out, with a warning.
    pub fn runs(&self, warnings: &mut Warnings) -> Result<Vec<StoredRun>> {
        let read = |number| self.run(number).map_err(|it| warnings.push(it.to_string())).ok();
        Ok(self.numbers()?.into_iter().filter_map(read).collect())
    }

    /// Reads only the runs that are new since the last call: `best.json` sums up the others.
    pub fn bests(&self, objective: Objective, warnings: &mut Warnings) -> Result<Bests> {
        let stamp = |number| {
            let about = self.path(number).metadata().ok();
            (number, Digest::of(about.map(|it| (it.len(), it.modified().ok()))))
        };
        let runs = Vec::from_iter(self.numbers()?.into_iter().map(stamp));
        let path = self.folder.join("best.json");
        let saved = fs::read(&path).ok().and_then(|json| serde_json::from_slice(&json).ok());
        let holds = |it: &Bests| {
            (it.version, it.objective) == (Self::VERSION, objective)
                && it.runs.iter().all(|run| runs.binary_search(run).is_ok())
        };
        let mut bests = saved.filter(holds).unwrap_or_else(|| Bests::new(objective));
        let known = bests.runs.len();
        for run in runs {
            if bests.runs[..known].binary_search(&run).is_ok() {
                continue;
            }
            match self.run(run.0) {
                Ok(stored) if stored.objective == Some(objective) => bests.add(&stored.cases),
                Ok(_) => {}
                Err(error) => {
                    warnings.push(error.to_string());
                    continue;
                }
            }
            bests.runs.push(run);
        }
        bests.runs.sort();
        // Losing it loses only time.
        if let Some(Ok(json)) = (bests.runs.len() > known).then(|| serde_json::to_vec(&bests)) {
            _ = replace(&path, &json);
        }
        Ok(bests)
    }

    /// Gives the run its number. `contents` are those of its files.
    pub fn add<'a>(
        &self,
        run: &StoredRun,
        contents: impl Iterator<Item = &'a Vec<u8>>,
    ) -> Result<u32> {
        for content in contents {
            let path = self.folder.join("files").join(Self::digest(content));
            if fs::read(&path).ok().as_ref() != Some(content) {
                replace(&path, content)?;
            }
        }
        let json = serde_json::to_vec(run).expect("every key in a run is text");
        loop {
            let last = self.numbers()?.last().copied().unwrap_or(0);
            let number = last.checked_add(1).ok_or_else(|| {
                Error::new(format!("no run can follow {}", shown(&self.path(last))))
                    .help("remove it")
            })?;
            let path = self.path(number);
            match commit(vec![Staged::new(&path, json.as_slice())?]) {
                // Another judge has taken the number.
                Err(_) if path.symlink_metadata().is_ok() => {}
                written => return written.map(|()| number),
            }
        }
    }

    /// The content of one of the run's files.
    pub fn file(&self, run: &StoredRun, name: &str) -> Result<Vec<u8>> {
        let is_inside = Path::new(name).components().all(|it| matches!(it, Component::Normal(_)));
        let is_hex = |digest: &&String| digest.bytes().all(|it| it.is_ascii_hexdigit());
        let read = |digest: &String| {
            let content = fs::read(self.folder.join("files").join(digest)).ok();
            content.filter(|content| is_inside && Self::digest(content) == *digest)
        };
        run.files.get(name).filter(is_hex).and_then(read).ok_or_else(|| {
            let (name, folder) = (escape(name), shown(&self.folder));
            Error::new(format!("`{name}` of run {} is lost or damaged in {folder}", run.number))
                .help("take another run")
        })
    }

    /// Writes all the run's files below `folder`, or none if one of them is there already.
    pub fn restore(&self, run: &StoredRun, folder: &Path) -> Result<()> {
        let files = run.files.keys().map(|name| Ok((folder.join(name), self.file(run, name)?)));
        create_all(&files.collect::<Result<Vec<_>>>()?)
    }
}
