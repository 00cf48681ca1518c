//! The cases that `gen --plan` has made, which alone it may replace or remove.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use judge_model::text::shown;
use judge_model::{Case, Error, FileContext, Result};
use serde::{Deserialize, Serialize};

use super::cases::CaseFolder;
use super::file::{commit, replace};
use super::inputs::Data;
use crate::Digest;

/// What the record holds of one case: digests of its files, and of all that each was made from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Made {
    pub input: String,
    pub generator: Option<String>,
    pub answer: Option<String>,
    pub reference: Option<String>,
}

/// What lies under a name of the plan.
pub enum Presence {
    Missing,
    /// As it was made, though its answer may have been removed.
    Intact(Box<Case>, Made),
    Edited,
    /// Someone else put it there.
    Foreign,
}

/// A test folder with its record, locked against other judges.
pub struct PlannedCases {
    folder: PathBuf,
    record_file: PathBuf,
    record: BTreeMap<String, Made>,
    /// By name in lower case, because some file systems ignore it.
    existing: BTreeMap<String, Case>,
    lock: CaseFolder,
}

impl PlannedCases {
    /// `known` are the problem's cases, for the flat pairs among them.
    pub fn lock(folder: &Path, record_file: &Path, known: &[Case]) -> Result<Self> {
        let lock = CaseFolder::lock(folder, known)?;
        let text = if record_file.exists() { crate::read_text(record_file)? } else { "{}".into() };
        let damaged = |error: Error| {
            error.at(shown(record_file)).help("restore it, or remove it and the cases of the plan")
        };
        let record: BTreeMap<String, Made> =
            serde_json::from_str(&text).map_err(|cause| damaged(Error::new(cause.to_string())))?;
        record.keys().try_for_each(|name| super::cases::check_name(name)).map_err(damaged)?;
        let flat = known.iter().filter(|case| !case.input.starts_with(folder)).cloned();
        let cases = crate::cases_in(folder, &mut Vec::new())?.into_iter().chain(flat);
        let existing = cases.map(|case| (case.name.to_lowercase(), case)).collect();
        Ok(Self {
            folder: folder.to_owned(),
            record_file: record_file.to_owned(),
            record,
            existing,
            lock,
        })
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.record.keys()
    }

    fn path(&self, name: &str, extension: &str) -> PathBuf {
        self.folder.join(format!("{name}.{extension}"))
    }

    pub fn presence(&self, name: &str) -> Result<Presence> {
        let [input, answer, other] = ["in", "out", "ans"].map(|it| self.path(name, it));
        let exists = |path: &Path| path.symlink_metadata().is_ok();
        let case = self.existing.get(&name.to_lowercase());
        if case.is_none() && ![&input, &answer, &other].into_iter().any(|it| exists(it)) {
            return Ok(Presence::Missing);
        }
        let Some(made) = self.record.get(name) else { return Ok(Presence::Foreign) };
        let is_edited = |path: &Path, digest: Option<&String>| -> Result<bool> {
            Ok(exists(path) && (path.is_symlink() || Some(&Self::digest(path)?) != digest))
        };
        if case.is_some_and(|case| case.input != input)
            || exists(&other)
            || is_edited(&input, Some(&made.input))?
            || is_edited(&answer, made.answer.as_ref())?
        {
            return Ok(Presence::Edited);
        }
        Ok(case.map_or(Presence::Missing, |case| {
            Presence::Intact(Box::new(case.clone()), made.clone())
        }))
    }

    pub fn digest(file: &Path) -> Result<String> {
        Digest::of_file(file).on("read", file)
    }

    /// Puts the files of `case` under its name, unless the user has been there meanwhile.
    /// Says whether any file changed.
    pub fn put(&mut self, case: &Case, made: Made) -> Result<bool> {
        let name = &case.name;
        self.lock.refuse_links(name)?;
        let is_same = match self.presence(name)? {
            Presence::Edited | Presence::Foreign => return Ok(false),
            Presence::Missing => false,
            Presence::Intact(old, was) => {
                was.input == made.input
                    && was.answer.filter(|_| old.answer.is_some()) == made.answer
            }
        };
        if !is_same {
            let answer =
                case.answer.as_deref().map(|it| Data::File(it).stage(&self.path(name, "out")));
            let mut staged = Vec::from_iter(answer.transpose()?);
            staged.push(Data::File(&case.input).stage(&self.path(name, "in"))?);
            self.remove_files(name)?;
            commit(staged)?;
        }
        self.record.insert(name.clone(), made);
        Ok(!is_same)
    }

    /// Forgets a case, and removes it if it is as it was made. Says whether it did.
    pub fn remove(&mut self, name: &str) -> Result<bool> {
        self.lock.refuse_links(name)?;
        let presence = self.presence(name)?;
        if matches!(presence, Presence::Intact(..) | Presence::Missing) {
            self.remove_files(name)?;
        }
        self.record.remove(name);
        Ok(matches!(presence, Presence::Intact(..)))
    }

    /// The input makes it a case, so that goes first.
    fn remove_files(&self, name: &str) -> Result<()> {
        let files = ["in", "out"].map(|extension| self.path(name, extension));
        let mut present = files.iter().filter(|it| it.exists());
        present.try_for_each(|it| judge_process::patiently(|| fs::remove_file(it)).on("remove", it))
    }

    /// Until this is called, what was put counts as the user's, and is safe.
    pub fn save_record(&self) -> Result<()> {
        let text = serde_json::to_string_pretty(&self.record).expect("its keys are text") + "\n";
        match fs::read(&self.record_file) {
            Ok(old) if old == text.as_bytes() => Ok(()),
            _ => replace(&self.record_file, text.as_bytes()),
        }
    }
}
