//! Finds the files of a test folder and pairs them into cases.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use judge_model::text::{escape, shown};
use judge_model::{Case, Error, FileContext, Result, natural_order};
use walkdir::WalkDir;

use super::Warnings;
use crate::Digest;

/// What editors, archivers and file managers leave behind.
pub fn is_clutter(name: &OsStr) -> bool {
    let name = name.to_string_lossy().to_lowercase();
    name.starts_with('.')
        || (name.starts_with('#') && name.ends_with('#'))
        || ["~", ".bak", ".orig", ".swp", ".tmp", ":zone.identifier"]
            .iter()
            .any(|end| name.ends_with(end))
        || ["__macosx", "__pycache__", "thumbs.db", "desktop.ini"].contains(&name.as_str())
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Input,
    Answer,
    /// Notes that people keep beside their cases.
    Note,
    Unknown,
}

pub fn kind(path: &Path) -> Kind {
    match path.extension().map(OsStr::to_ascii_lowercase).as_deref().and_then(OsStr::to_str) {
        Some("in") => Kind::Input,
        Some("out" | "ans") => Kind::Answer,
        Some("md" | "desc" | "hint" | "png" | "svg" | "yaml" | "interaction") => Kind::Note,
        _ => Kind::Unknown,
    }
}

/// The cases at any depth below `folder`, in natural order.
pub fn cases_in(folder: &Path, warnings: &mut Warnings) -> Result<Vec<Case>> {
    let folder = std::path::absolute(folder).on("read", folder)?;
    if !folder.metadata().on("read", &folder)?.is_dir() {
        return Err(Error::new(format!("{} is not a folder", shown(&folder)))
            .help("give the folder that holds the cases"));
    }
    let mut files = Pairing::default();
    files.add_folder(&folder, warnings)?;
    files.cases(warnings)
}

/// Files by the name of the case that they belong to.
#[derive(Default)]
pub struct Pairing {
    named: BTreeMap<String, Vec<PathBuf>>,
    unknown: Vec<PathBuf>,
}

impl Pairing {
    pub fn add_folder(&mut self, folder: &Path, warnings: &mut Warnings) -> Result<()> {
        let walk = WalkDir::new(folder).min_depth(1).follow_links(true).into_iter();
        for entry in walk.filter_entry(|entry| !is_clutter(entry.file_name())) {
            let path = match entry {
                Ok(entry) if entry.file_type().is_dir() => continue,
                Ok(entry) => entry.into_path(),
                Err(error) => match error.path() {
                    Some(path) if path.file_name().is_some_and(is_clutter) => continue,
                    // A case with a broken link stays a case, and gets JE.
                    Some(path) if matches!(kind(path), Kind::Input | Kind::Answer) => {
                        path.to_owned()
                    }
                    Some(path)
                        if path.is_symlink()
                            && (error.loop_ancestor().is_some() || !path.exists()) =>
                    {
                        warnings.push(format!(
                            "{} is a link that loops or leads nowhere; it is skipped",
                            shown(path)
                        ));
                        continue;
                    }
                    path => {
                        let path = path.unwrap_or(folder).to_owned();
                        let cause =
                            error.into_io_error().unwrap_or(std::io::ErrorKind::Other.into());
                        return Err(cause).on("read", &path);
                    }
                },
            };
            let name = name_of(&path.strip_prefix(folder).unwrap_or(&path).with_extension(""));
            self.add(name, path);
        }
        Ok(())
    }

    pub fn add(&mut self, name: String, path: PathBuf) {
        match kind(&path) {
            Kind::Input | Kind::Answer => self.named.entry(name).or_default().push(path),
            Kind::Unknown => self.unknown.push(path),
            Kind::Note => {}
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.named.contains_key(name)
    }

    pub fn cases(mut self, warnings: &mut Warnings) -> Result<Vec<Case>> {
        let mut cases = Vec::new();
        let mut orphans = Vec::new();
        for (name, mut files) in self.named {
            files.sort();
            let (inputs, answers): (Vec<_>, Vec<_>) =
                files.into_iter().partition(|path| kind(path) == Kind::Input);
            match one_of(inputs)? {
                Some(input) => {
                    cases.push(Case { name, input, answer: one_of(answers)?, ..Case::default() })
                }
                None => orphans.extend(answers),
            }
        }
        self.unknown.sort();
        warn_of(&orphans, "has no input file (.in), so it is not a case", warnings);
        warn_of(&self.unknown, "is skipped: a case's files end in .in, and .out or .ans", warnings);
        cases.sort_by(|a, b| natural_order(&a.name, &b.name));
        Ok(cases)
    }
}

/// Names that are not UTF-8 must stay distinct.
pub fn name_of(path: &Path) -> String {
    path.to_str().map_or_else(|| escape(path.as_os_str().as_encoded_bytes()), str::to_owned)
}

pub fn warn_of(files: &[PathBuf], complaint: &str, warnings: &mut Warnings) {
    const NAMED: usize = 10;
    warnings.extend(files.iter().take(NAMED).map(|file| format!("{} {complaint}", shown(file))));
    if files.len() > NAMED {
        warnings.push(format!("the same goes for {} more files", files.len() - NAMED));
    }
}

/// Two files for one purpose must agree, or nobody knows which is meant.
fn one_of(files: Vec<PathBuf>) -> Result<Option<PathBuf>> {
    for pair in files.windows(2) {
        if Digest::of_file(&pair[0]).on("read", &pair[0])?
            != Digest::of_file(&pair[1]).on("read", &pair[1])?
        {
            return Err(Error::new(format!(
                "{} and {} belong to one case, and differ",
                shown(&pair[0]),
                shown(&pair[1])
            ))
            .help("remove the one that is wrong"));
        }
    }
    Ok(files.into_iter().next())
}
