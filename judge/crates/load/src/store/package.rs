//! A problem package that appears whole, as a folder or a zip archive, or not at all.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Cursor, Read, Write};
use std::path::{Path, PathBuf};

use judge_model::text::{self, shown};
use judge_model::{Error, FileContext, Result};
use tempfile::TempDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::file::taken;
use crate::ignored::has_extension;

/// By their paths in the package, with `/` between names.
pub type Entries = BTreeMap<String, Content>;

#[derive(Clone)]
pub enum Content {
    Bytes(Vec<u8>),
    /// It can be executed.
    Script(Vec<u8>),
    Copy(PathBuf),
    /// The file as a solution gets it: in UTF-8, with no byte order mark.
    Decoded(PathBuf),
}

impl From<String> for Content {
    fn from(text: String) -> Self {
        Self::Bytes(text.into_bytes())
    }
}

impl Content {
    fn open(&self) -> Result<Box<dyn Read + '_>> {
        Ok(match self {
            Self::Bytes(bytes) | Self::Script(bytes) => Box::new(bytes.as_slice()),
            Self::Copy(path) => Box::new(BufReader::new(File::open(path).on("read", path)?)),
            Self::Decoded(path) => {
                let bytes = fs::read(path).on("read", path)?;
                Box::new(Cursor::new(text::decoded(&bytes).on("decode", path)?.into_owned()))
            }
        })
    }

    fn is_executable(&self) -> bool {
        match self {
            Self::Script(_) => true,
            Self::Copy(path) => judge_process::is_executable(path),
            Self::Bytes(_) | Self::Decoded(_) => false,
        }
    }
}

pub fn is_zip(path: &Path) -> bool {
    has_extension(path, &["zip", "kpp"])
}

/// It is written in a hidden folder beside where it belongs, and removed unless it is committed.
pub struct StagedPackage {
    _hidden: TempDir,
    /// Where it can be read meanwhile, under its final name.
    pub draft: PathBuf,
    path: PathBuf,
}

impl StagedPackage {
    /// Refuses a `path` that holds anything. An empty folder can become the package.
    pub fn check(path: &Path) -> Result<()> {
        let is_empty = || fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_none());
        match path.symlink_metadata() {
            Ok(about) if !about.is_dir() || is_zip(path) || !is_empty() => Err(taken(path)),
            _ if path.file_name().is_none() => {
                Err(Error::new(format!("{} gives the package no name", shown(path)))
                    .help("end the path in the name of a new folder or zip archive"))
            }
            _ => Ok(()),
        }
    }

    pub fn new(path: &Path, entries: &Entries) -> Result<Self> {
        Self::check(path)?;
        let whole = std::path::absolute(path).on("write", path)?;
        let parent = whole.parent().unwrap_or(&whole);
        fs::create_dir_all(parent).on("create", parent)?;
        let hidden = tempfile::Builder::new().prefix(".judge-").tempdir_in(parent);
        let hidden = hidden.on("write", path)?;
        let draft = hidden.path().join(path.file_name().unwrap_or_default());
        let staged = Self { _hidden: hidden, draft, path: path.to_owned() };
        if is_zip(path) { staged.pack(entries) } else { staged.fill(entries) }?;
        Ok(staged)
    }

    fn fill(&self, entries: &Entries) -> Result<()> {
        for (name, content) in entries {
            let (path, mut reader) = (self.draft.join(name), content.open()?);
            let mut create = || {
                fs::create_dir_all(path.parent().unwrap_or(&path))?;
                io::copy(&mut reader, &mut File::create_new(&path)?)?;
                if content.is_executable() { judge_process::make_executable(&path) } else { Ok(()) }
            };
            create().on("write", &self.path.join(name))?;
        }
        Ok(())
    }

    fn pack(&self, entries: &Entries) -> Result<()> {
        let file = File::create_new(&self.draft).on("write", &self.path)?;
        let (mut zip, mut folders) = (ZipWriter::new(BufWriter::new(file)), BTreeSet::new());
        for (name, content) in entries {
            let mut reader = content.open()?;
            let mut add = || {
                // DOMjudge finds a submission of several files by the entry of its folder.
                for (end, _) in name.match_indices('/') {
                    if folders.insert(&name[..end]) {
                        zip.add_directory(&name[..end], SimpleFileOptions::default())?;
                    }
                }
                let mode = if content.is_executable() { 0o755 } else { 0o644 };
                zip.start_file(name, SimpleFileOptions::default().unix_permissions(mode))?;
                io::copy(&mut reader, &mut zip)
            };
            add().on("write", &self.path)?;
        }
        zip.finish().map_err(io::Error::from).and_then(|mut it| it.flush()).on("write", &self.path)
    }

    pub fn commit(self) -> Result<()> {
        Self::check(&self.path)?;
        // A link is refused if the name has been taken meanwhile. Not every file system has links.
        let moved = match is_zip(&self.path).then(|| fs::hard_link(&self.draft, &self.path)) {
            Some(Ok(())) => Ok(()),
            Some(Err(cause)) if cause.kind() == io::ErrorKind::AlreadyExists => Err(cause),
            _ => {
                _ = fs::remove_dir(&self.path);
                fs::rename(&self.draft, &self.path)
            }
        };
        moved.on("write", &self.path)
    }
}
