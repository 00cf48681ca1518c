//! A whole folder that appears at once, or not at all.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use judge_model::{FileContext, Result};
use tempfile::TempDir;

/// It is filled under a hidden name beside where it belongs, and removed unless it is committed.
pub struct StagedFolder {
    hidden: TempDir,
    path: PathBuf,
}

impl StagedFolder {
    pub fn new(path: &Path) -> Result<Self> {
        let parent = path.parent().unwrap_or(path);
        fs::create_dir_all(parent).on("create", parent)?;
        let hidden = tempfile::Builder::new().prefix(".judge-").tempdir_in(parent);
        Ok(Self { hidden: hidden.on("write", path)?, path: path.to_owned() })
    }

    /// The copy can be written to even if `from` cannot, and executed if `from` can.
    pub fn copy(&self, from: &Path, name: impl AsRef<Path>) -> Result<()> {
        let file = File::open(from).on("read", from)?;
        self.create(name.as_ref(), file, judge_process::is_executable(from))
    }

    pub fn write(&self, name: &str, text: &str) -> Result<()> {
        self.create(name.as_ref(), text.as_bytes(), false)
    }

    fn create(&self, name: &Path, mut content: impl io::Read, executable: bool) -> Result<()> {
        let path = self.hidden.path().join(name);
        let mut create = || {
            fs::create_dir_all(path.parent().unwrap_or(&path))?;
            io::copy(&mut content, &mut File::create_new(&path)?)?;
            if executable { judge_process::make_executable(&path) } else { Ok(()) }
        };
        create().on("write", &self.path.join(name))
    }

    fn commit(&self) -> io::Result<()> {
        // Windows puts no folder in the place of another, even an empty one.
        if cfg!(windows) && self.path.is_dir() {
            fs::remove_dir(&self.path)?;
        }
        judge_process::patiently(|| fs::rename(&self.hidden, &self.path))
    }

    /// Gives each folder its name, which at most an empty folder may have. If one fails, those
    /// before it are taken back.
    pub fn commit_all(folders: &[Self]) -> Result<()> {
        for (index, folder) in folders.iter().enumerate() {
            let Err(cause) = folder.commit() else { continue };
            folders[..index].iter().for_each(|done| _ = fs::rename(&done.path, &done.hidden));
            return match cause.kind() {
                io::ErrorKind::DirectoryNotEmpty => Err(super::file::taken(&folder.path)),
                _ => Err(cause).on("write", &folder.path),
            };
        }
        Ok(())
    }
}
