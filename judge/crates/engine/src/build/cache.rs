//! Where built programs are kept. An entry is never changed once made, so one judge can run it
//! while another builds a newer version.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use judge_load::Digest;
use judge_model::{FileContext, Result};
use walkdir::WalkDir;

use super::freshness::Record;

/// An entry that nobody has used for this long is removed when another is made.
const KEPT: Duration = Duration::from_secs(3 * 24 * 3600);

pub fn record_path(state: &Path, key: &str) -> PathBuf {
    state.join("records").join(key)
}

/// The entry that `key` names and its digest, if its inputs are unchanged and it is undamaged.
pub fn find(state: &Path, key: &str) -> Option<(PathBuf, String)> {
    let record = Record::load_if_current(&record_path(state, key))?;
    let ours = record.product.starts_with(state);
    (ours && use_entry(&record.product, &record.digest)).then_some((record.product, record.digest))
}

fn use_entry(entry: &Path, digest: &str) -> bool {
    _ = File::open(entry).and_then(|folder| folder.set_modified(SystemTime::now()));
    digest_of_tree(entry).is_ok_and(|now| now == digest)
}

/// A new, empty entry, which is removed again unless it is kept.
pub fn new_entry(state: &Path) -> Result<tempfile::TempDir> {
    let programs = programs(state)?;
    tempfile::Builder::new().prefix("p").tempdir_in(&programs).on("write to", &programs)
}

fn programs(state: &Path) -> Result<PathBuf> {
    let programs = state.join("programs");
    fs::create_dir_all(&programs).on("create", &programs)?;
    for entry in fs::read_dir(&programs).into_iter().flatten().flatten() {
        let idle = entry
            .metadata()
            .and_then(|about| about.modified())
            .ok()
            .and_then(|time| time.elapsed().ok());
        if idle.is_some_and(|idle| idle > KEPT) {
            _ = fs::remove_dir_all(entry.path());
        }
    }
    Ok(programs)
}

/// Links an executable of cargo's, which the next build will replace, into an entry.
/// The caller holds the lock on cargo's folder.
pub fn pin(state: &Path, executable: &Path, digest: &str) -> Result<PathBuf> {
    let entry = state.join("programs").join(&digest[..24]);
    let pinned = entry.join(executable.file_name().unwrap_or_default());
    if Digest::of_file(&pinned).is_ok_and(|now| now == digest)
        && judge_process::is_executable(&pinned)
    {
        _ = File::open(&entry).and_then(|folder| folder.set_modified(SystemTime::now()));
        return Ok(pinned);
    }
    programs(state)?;
    fs::create_dir_all(&entry).on("create", &entry)?;
    _ = fs::remove_file(&pinned);
    fs::hard_link(executable, &pinned)
        .or_else(|_| fs::copy(executable, &pinned).map(drop))
        .on("write", &pinned)?;
    Ok(pinned)
}

/// Every file below `root` that is not hidden, in a fixed order.
pub fn files_below(root: &Path) -> io::Result<Vec<PathBuf>> {
    let visible = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut files = Vec::new();
    for entry in
        WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter().filter_entry(visible)
    {
        let entry = entry?;
        if entry.file_type().is_file() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

pub fn digest_of_tree(root: &Path) -> io::Result<String> {
    let mut digest = Digest::default();
    for file in files_below(root)? {
        let name = file.strip_prefix(root).unwrap_or(&file);
        digest.part(name.as_os_str().as_encoded_bytes()).part(Digest::of_file(&file)?);
    }
    Ok(digest.finish())
}
