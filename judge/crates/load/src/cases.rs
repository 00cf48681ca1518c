//! Finds the files of a test folder and pairs them into cases.

use std::path::{Path, PathBuf};

use judge_model::names::natural_key;
use judge_model::text::shown;
use judge_model::{Case, Error, FileContext, Result, Warnings};

use crate::Digest;
use crate::files::{Entry, name_of, relative, walk, warn_of};
use crate::ignored::{has_extension, is_case_note};

const INPUT: &[&str] = &["in"];
const ANSWER: &[&str] = &["out", "ans"];

/// A file, with the name of the case that it would belong to.
pub type Named = (String, PathBuf);

pub fn is_case_file(path: &Path) -> bool {
    has_extension(path, INPUT) || has_extension(path, ANSWER)
}

/// The cases at any depth below `folder`, in natural order.
pub fn cases_in(folder: &Path, warnings: &mut Warnings) -> Result<Vec<Case>> {
    let folder = std::path::absolute(folder).on("read", folder)?;
    if !folder.metadata().on("read", &folder)?.is_dir() {
        return Err(Error::new(format!("{} is not a folder", shown(&folder)))
            .help("give the folder that holds the cases"));
    }
    pair(named_files(&folder, warnings)?, warnings)
}

pub fn named_files(folder: &Path, warnings: &mut Warnings) -> Result<Vec<Named>> {
    let mut files = Vec::new();
    for (path, entry) in walk(folder) {
        let is_broken = || path.is_symlink() && !path.exists();
        match entry {
            Entry::Folder => {}
            Entry::TooMany(error) => return Err(error),
            Entry::Unreadable(error) if !is_broken() => return Err(error),
            // A case with a broken link stays a case, and gets JE.
            _ if is_case_file(&path) || (matches!(entry, Entry::File) && !is_broken()) => {
                files.push((name_of(&relative(&path, folder).with_extension("")), path));
            }
            _ => warnings.push(format!(
                "{} is a link that loops or leads nowhere; it is skipped",
                shown(&path)
            )),
        }
    }
    Ok(files)
}

/// The cases that `files` make, in natural order.
pub fn pair(mut files: Vec<Named>, warnings: &mut Warnings) -> Result<Vec<Case>> {
    files.sort_by_cached_key(|(name, _)| natural_key(name));
    let (mut cases, mut orphans, mut unknown) = (Vec::new(), Vec::new(), Vec::new());
    for files in files.chunk_by(|a, b| a.0 == b.0) {
        let (name, mut inputs, mut answers) = (files[0].0.clone(), Vec::new(), Vec::new());
        for (_, path) in files {
            match path.clone() {
                path if has_extension(&path, INPUT) => inputs.push(path),
                path if has_extension(&path, ANSWER) => answers.push(path),
                path => unknown.extend(Some(path).filter(|path| !is_case_note(path))),
            }
        }
        match one_of(inputs)? {
            Some(input) => {
                cases.push(Case { name, input, answer: one_of(answers)?, ..Case::default() })
            }
            None => orphans.extend(answers),
        }
    }
    warn_of(&orphans, "has no input file (.in), so it is not a case", warnings);
    warn_of(&unknown, "is skipped: a case's files end in .in, and .out or .ans", warnings);
    Ok(cases)
}

/// Two files for one purpose must agree, or nobody knows which is meant.
fn one_of(files: Vec<PathBuf>) -> Result<Option<PathBuf>> {
    let digest = |file: &Path| Digest::of_file(file).on("read", file);
    for (first, second) in files.iter().zip(files.iter().skip(1)) {
        if digest(first)? != digest(second)? {
            let (first, second) = (shown(first), shown(second));
            return Err(Error::new(format!("{first} and {second} belong to one case, and differ"))
                .help("remove the one that is wrong"));
        }
    }
    Ok(files.into_iter().next())
}
