//! Saves cases into a problem's test folder: whole pairs, under free names, each input once.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use judge_digest::Digest;
use judge_model::text::{self, escape, shown};
use judge_model::{Case, Error, FileContext, Result};
use judge_process::{Cancel, RealPath};
use walkdir::WalkDir;

use super::file::commit;
use super::inputs::{Data, InputIndex};
use crate::ignored::is_clutter;

/// Leaves room for a suffix and an extension in the 255 bytes of a file's name.
const LONGEST_NAME: usize = 200;

/// What to call a case. A `/` in a name makes a subfolder.
#[derive(Clone, Copy)]
pub enum Name<'a> {
    /// An error if it is taken.
    Exactly(&'a str),
    /// Gets `-2`, `-3` and so on if it is taken.
    Like(&'a str),
    /// This prefix, then the first free number from 1.
    Numbered(&'a str),
}

/// What came of saving a case, with the case that now holds its input.
#[derive(Debug, Clone)]
pub enum Saved {
    New(Case),
    /// The input was there without an answer, and has got this one.
    Answered(Case),
    /// The input was there already, so nothing was written.
    Duplicate(Case),
    /// The input was there already with another answer, which was kept.
    Conflict(Case),
}

impl Saved {
    pub fn case(&self) -> &Case {
        match self {
            Self::New(case)
            | Self::Answered(case)
            | Self::Duplicate(case)
            | Self::Conflict(case) => case,
        }
    }
}

/// A test folder, locked against other judges for as long as this lives: keep it briefly.
///
/// Call `process::catch_interrupts` first, so that Ctrl-C cannot end the judge inside a pair.
pub struct CaseFolder {
    folder: PathBuf,
    /// In lower case, because some file systems ignore it.
    taken: HashSet<String>,
    inputs: InputIndex,
    imported: InputIndex,
    /// For each prefix of a numbered name, the number below which all are taken.
    counters: HashMap<String, u64>,
    _lock: File,
}

impl CaseFolder {
    /// Makes `folder` if need be. `known` are the problem's cases, for the flat pairs among them.
    pub fn lock(folder: &Path, known: &[Case]) -> Result<Self> {
        fs::create_dir_all(folder).on("create", folder)?;
        let lock = lock_folder(folder)?;

        let mut cases = crate::cases_in(folder, &mut Vec::new())?;
        // An answer is written beside its input, and would be lost if that lies in the cache.
        let is_flat = |case: &Case| case.input.parent() == folder.parent();
        let others = known.iter().filter(|case| case.answer.is_some() || is_flat(case));
        cases.extend(others.filter(|case| !case.input.starts_with(folder)).cloned());
        let files = WalkDir::new(folder).follow_links(true).into_iter().flatten();
        let stems = files.filter(|entry| !entry.file_type().is_dir()).filter_map(|entry| {
            let stem = entry.path().strip_prefix(folder).ok()?.with_extension("");
            Some(crate::files::name_of(&stem).to_lowercase())
        });
        Ok(Self {
            folder: folder.to_owned(),
            taken: stems.chain(cases.iter().map(|case| case.name.to_lowercase())).collect(),
            inputs: InputIndex::new(cases),
            imported: InputIndex::default(),
            counters: HashMap::new(),
            _lock: lock,
        })
    }

    pub fn save(&mut self, name: Name, input: Data, answer: Option<Data>) -> Result<Saved> {
        let name = self.free_name(name)?;
        if let Some(existing) =
            self.inputs.find(input)?.and_then(|same_input| same_input.first_mut())
        {
            return complete(existing, answer);
        }
        let case = self.write(name, input, answer)?;
        self.inputs.add(case.clone());
        Ok(Saved::New(case))
    }

    /// As [`CaseFolder::save`], for one of a set. Subtasks share inputs, and one that lost its copy
    /// could be scored in full. So an old case stands for only one of the set, and not for one in
    /// another subfolder. Also says whether a new case repeats an input.
    pub fn import(
        &mut self,
        name: Name,
        input: Data,
        answer: Option<Data>,
    ) -> Result<(Saved, bool)> {
        let name = self.free_name(name)?;
        let subfolder = |name: &str| name.rsplit_once('/').map(|(folder, _)| folder.to_owned());
        let own = subfolder(&name);
        let same_input = self.inputs.find(input)?;
        let repeats = same_input.is_some();
        if let Some(same_input) = same_input
            && let Some(at) =
                same_input.iter().position(|it| own.is_none() || own == subfolder(&it.name))
        {
            return Ok((complete(&mut same_input.remove(at), answer)?, false));
        }
        let repeats = repeats || self.imported.find(input)?.is_some();
        let case = self.write(name, input, answer)?;
        self.imported.add(case.clone());
        Ok((Saved::New(case), repeats))
    }

    fn write(&mut self, name: String, input: Data, answer: Option<Data>) -> Result<Case> {
        let path = |extension| self.folder.join(format!("{name}.{extension}"));
        let (input_path, answer_path) = (path("in"), path("out"));
        // The input makes it a case, so that comes last.
        let mut staged = Vec::from_iter(answer.map(|data| data.stage(&answer_path)).transpose()?);
        staged.push(input.stage(&input_path)?);
        commit(staged)?;

        self.taken.insert(name.to_lowercase());
        let answer = answer.map(|_| answer_path);
        Ok(Case { name, input: input_path, answer, ..Case::default() })
    }

    /// The name that a new case would get.
    pub fn free_name(&mut self, name: Name) -> Result<String> {
        let is_free = |name: &str| !self.taken.contains(&name.to_lowercase());
        let name = match name {
            Name::Exactly(name) | Name::Like(name) if is_free(name) => name.to_owned(),
            Name::Exactly(name) => {
                let (name, folder) = (escape(name), shown(&self.folder));
                return Err(Error::new(format!("the name `{name}` is taken in {folder}"))
                    .help("nothing was written; choose another name, or give none"));
            }
            Name::Like(name) => {
                let mut number = 2;
                while !is_free(&format!("{name}-{number}")) {
                    number += 1;
                }
                format!("{name}-{number}")
            }
            Name::Numbered(prefix) => {
                let number = self.counters.entry(prefix.to_owned()).or_insert(1);
                while !is_free(&format!("{prefix}{number}")) {
                    *number += 1;
                }
                format!("{prefix}{number}")
            }
        };
        check_name(&name)?;
        self.refuse_links(&name).map(|()| name)
    }

    pub(super) fn refuse_links(&self, name: &str) -> Result<()> {
        let subfolders = Path::new(name).ancestors().skip(1).filter(|part| *part != Path::new(""));
        match subfolders.map(|part| self.folder.join(part)).find(|path| path.is_symlink()) {
            Some(link) => Err(Error::new(format!("{} is a link", shown(&link)))
                .help("no case is saved through a link; choose another name")),
            None => Ok(()),
        }
    }
}

fn lock_folder(folder: &Path) -> Result<File> {
    // Windows locks no folder, so a file in the cache stands for it.
    if cfg!(windows) {
        let name = Digest::of(folder.real_path().on("read", folder)?);
        let file = judge_process::cache_folder().join("locks").join(name);
        return crate::cache::lock(&file, &Cancel::default());
    }
    let lock = File::open(folder).on("read", folder)?;
    // Where the file system has no locks, a race still overwrites nothing: it is an error.
    _ = lock.lock();
    Ok(lock)
}

/// Refuses a name that would leave the test folder, or that no run would find.
pub fn check_name(name: &str) -> Result<()> {
    let cause = if name.split('/').any(|part| ["", ".", ".."].contains(&part)) {
        "no part of it may be empty, `.` or `..`"
    } else if name.contains(|c: char| c.is_control() || c == '\\') {
        "it holds a backslash or a control character"
    } else if name.split('/').any(|part| part.len() > LONGEST_NAME) {
        "it is too long"
    } else if format!("{name}.in").split('/').any(|part| is_clutter(part.as_ref())) {
        "it would be skipped as a hidden or backup file"
    } else if let Some(fault) =
        format!("{name}.in").split('/').find_map(judge_model::windows::name_fault)
    {
        fault
    } else {
        return Ok(());
    };
    Err(Error::new(format!("`{}` cannot name a case: {cause}", escape(name)))
        .help("use a name such as `big` or `edge/empty`"))
}

/// Deals with the answer that came with an input which `existing` already has.
fn complete(existing: &mut Case, answer: Option<Data>) -> Result<Saved> {
    match (answer, &existing.answer) {
        (Some(new), None) => {
            let path = existing.input.with_extension("out");
            commit(vec![new.stage(&path)?])?;
            existing.answer = Some(path);
            Ok(Saved::Answered(existing.clone()))
        }
        (Some(new), Some(old)) if !same_lines(&new.text()?, &Data::File(old).text()?) => {
            Ok(Saved::Conflict(existing.clone()))
        }
        _ => Ok(Saved::Duplicate(existing.clone())),
    }
}

fn same_lines(a: &[u8], b: &[u8]) -> bool {
    let lines = |bytes| text::lines(<[u8]>::trim_ascii_end(bytes)).map(<[u8]>::trim_ascii_end);
    lines(a).eq(lines(b))
}
