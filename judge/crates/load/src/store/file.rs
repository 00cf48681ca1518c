//! Files that appear whole and together, or not at all.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use judge_model::text::shown;
use judge_model::{Error, FileContext, Result};
use tempfile::NamedTempFile;

/// Creates all of `files`, in order, or none of them.
pub fn create_all(files: &[(PathBuf, impl AsRef<[u8]>)]) -> Result<()> {
    if let Some((path, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        return Err(taken(path));
    }
    let staged = files.iter().map(|(path, content)| Staged::new(path, content.as_ref()));
    commit(staged.collect::<Result<_>>()?)
}

/// A file that is written in full under a hidden name, beside where it belongs.
pub struct Staged {
    file: NamedTempFile,
    path: PathBuf,
}

impl Staged {
    pub fn new(path: &Path, mut content: impl Read) -> Result<Self> {
        let folder =
            path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        fs::create_dir_all(folder).on("create", folder)?;
        // The umask decides, as for any other file; `tempfile_in` would make it private.
        let file =
            tempfile::Builder::new().prefix(".judge-").make_in(folder, |it| File::create_new(it));
        let mut file = file.on("write", path)?;
        io::copy(&mut content, file.as_file_mut()).on("write", path)?;
        Ok(Self { file, path: path.to_owned() })
    }
}

/// Gives each file its name, in order. If one fails, those before it are taken back.
pub fn commit(files: Vec<Staged>) -> Result<()> {
    let mut created: Vec<PathBuf> = Vec::new();
    for Staged { file, path } in files {
        if let Err(failure) = file.persist_noclobber(&path) {
            created.iter().for_each(|path| _ = fs::remove_file(path));
            return match failure.error.kind() {
                io::ErrorKind::AlreadyExists => Err(taken(&path)),
                _ => Err(failure.error).on("write", &path),
            };
        }
        created.push(path);
    }
    Ok(())
}

/// Replaces one of the judge's own files, such as a cache entry. Never for a user's file.
pub fn replace(path: &Path, content: &[u8]) -> Result<()> {
    let staged = Staged::new(path, content)?;
    let mut hidden = staged.file.into_temp_path();
    judge_process::patiently(|| fs::rename(&hidden, path)).on("write", path)?;
    hidden.disable_cleanup(true);
    Ok(())
}

/// Makes a file that the judge has just created older than `time`.
pub fn date_before(path: &Path, time: SystemTime) -> Result<()> {
    let file = File::options().write(true).open(path);
    file.and_then(|it| it.set_modified(time - Duration::from_secs(1))).on("set the time of", path)
}

pub fn taken(path: &Path) -> Error {
    Error::new(format!("{} already exists", shown(path)))
        .help("nothing was written; choose another name, or move that file away")
}
