//! A whole folder that appears at once, or not at all.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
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
        let mut builder = tempfile::Builder::new();
        builder.prefix(".judge-").permissions(fs::Permissions::from_mode(0o777));
        Ok(Self { hidden: builder.tempdir_in(parent).on("write", path)?, path: path.to_owned() })
    }

    /// The copy can be written to even if `from` cannot, and executed if `from` can.
    pub fn copy(&self, from: &Path, name: impl AsRef<Path>) -> Result<()> {
        let file = File::open(from).on("read", from)?;
        let mode = file.metadata().on("read", from)?.permissions().mode();
        self.create(name.as_ref(), file, if mode & 0o100 == 0 { 0o666 } else { 0o777 })
    }

    pub fn write(&self, name: &str, text: &str) -> Result<()> {
        self.create(name.as_ref(), text.as_bytes(), 0o666)
    }

    fn create(&self, name: &Path, mut content: impl io::Read, mode: u32) -> Result<()> {
        let path = self.hidden.path().join(name);
        let mut create = || {
            fs::create_dir_all(path.parent().unwrap_or(&path))?;
            let mut file = File::options().write(true).create_new(true).mode(mode).open(&path)?;
            io::copy(&mut content, &mut file).map(drop)
        };
        create().on("write", &self.path.join(name))
    }

    /// Gives each folder its name, which at most an empty folder may have. If one fails, those
    /// before it are taken back.
    pub fn commit_all(folders: &[Self]) -> Result<()> {
        for (index, folder) in folders.iter().enumerate() {
            let Err(cause) = fs::rename(&folder.hidden, &folder.path) else { continue };
            folders[..index].iter().for_each(|done| _ = fs::rename(&done.path, &done.hidden));
            return match cause.kind() {
                io::ErrorKind::DirectoryNotEmpty => Err(super::taken(&folder.path)),
                _ => Err(cause).on("write", &folder.path),
            };
        }
        Ok(())
    }
}
