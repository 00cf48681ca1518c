//! Reads the user's files and folders, less the clutter, and names what it finds.

use std::fs;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use judge_model::text::{self, escape, shown};
use judge_model::{Bytes, Error, FileContext, Result, Warnings};
use judge_process::RealPath;

use crate::cache::Tree;
use crate::ignored::is_clutter;

const LARGEST_TEXT: Bytes = Bytes::mib(16);
/// A few links can lead to one folder by billions of paths.
const MOST_LINKED_FOLDERS: usize = 10_000;

/// Reads a config or source file, however the editor saved it.
pub fn read_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let read = |file: fs::File| file.take(LARGEST_TEXT.0 + 1).read_to_end(&mut bytes);
    if fs::File::open(path).and_then(read).on("read", path)? as u64 > LARGEST_TEXT.0 {
        return Err(Error::new(format!("{} is larger than {LARGEST_TEXT}", shown(path)))
            .help("check that it is the settings or the source that you meant"));
    }
    text::of_file(path, &bytes)
}

/// As [`read_text`], for a file that need not be there. A broken link is still an error.
pub fn read_optional(path: &Path) -> Result<Option<String>> {
    path.symlink_metadata().is_ok().then(|| read_text(path)).transpose()
}

pub fn file_name(path: &Path) -> String {
    name_of(Path::new(path.file_name().unwrap_or_default()))
}

pub fn file_stem(path: &Path) -> String {
    name_of(Path::new(path.file_stem().unwrap_or_default()))
}

pub fn folders_in(folder: &Path) -> Result<impl Iterator<Item = PathBuf> + use<>> {
    Ok(list(folder)?.into_iter().filter_map(|(path, is_folder)| is_folder.then_some(path)))
}

/// A folder's entries in order, and whether each is a folder. A missing folder has none.
pub fn list(folder: &Path) -> Result<Vec<(PathBuf, bool)>> {
    let entries = match fs::read_dir(folder) {
        Err(cause) if cause.kind() == ErrorKind::NotFound && !folder.is_symlink() => {
            return Ok(Vec::new());
        }
        entries => entries.on("read", folder)?,
    };
    let mut listed = Vec::new();
    for entry in entries {
        let entry = entry.on("read", folder)?;
        if !is_clutter(&entry.file_name()) {
            let is_folder = entry
                .file_type()
                .is_ok_and(|kind| kind.is_dir() || (kind.is_symlink() && entry.path().is_dir()));
            listed.push((entry.path(), is_folder));
        }
    }
    listed.sort_by(|a, b| a.0.as_os_str().cmp(b.0.as_os_str()));
    Ok(listed)
}

pub enum Entry {
    Folder,
    /// Anything that is no folder, even a broken link.
    File,
    /// A link to a folder above it.
    Loop,
    Unreadable(Error),
    /// The walk has ended early.
    TooMany(Error),
}

/// `folder`, and all that lies at any depth in it, in the order of their paths. Follows links.
pub fn walk(folder: &Path) -> impl Iterator<Item = (PathBuf, Entry)> {
    let (mut pending, mut links) = (vec![(folder.to_owned(), true)], 0);
    std::iter::from_fn(move || {
        let (path, is_folder) = pending.pop()?;
        let is_link = is_folder && path.is_symlink();
        links += usize::from(is_link);
        let entry = if !is_folder {
            Entry::File
        } else if links > MOST_LINKED_FOLDERS {
            pending.clear();
            let cause = format!("its links lead to more than {MOST_LINKED_FOLDERS} folders");
            Entry::TooMany(Error::new(cause).help("remove those that repeat").at(shown(folder)))
        } else if is_link && leads_above(&path) {
            Entry::Loop
        } else {
            let listed = list(&path).map(|inner| pending.extend(inner.into_iter().rev()));
            listed.map_or_else(Entry::Unreadable, |()| Entry::Folder)
        };
        Some((path, entry))
    })
}

fn leads_above(link: &Path) -> bool {
    let Ok(target) = link.real_path() else { return false };
    // A folder can be the target only if it has the target's name, or is a link itself.
    let may_be = |above: &&Path| {
        above.file_name().is_none_or(|name| target.ends_with(name)) || above.is_symlink()
    };
    link.ancestors().skip(1).filter(may_be).any(|it| it.real_path().is_ok_and(|it| it == target))
}

/// The files that [`walk`] finds, by their paths from `folder`.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let file = |(path, entry): (PathBuf, Entry)| match entry {
        Entry::Folder => None,
        Entry::File => Some(Ok(relative(&path, folder).to_owned())),
        Entry::Loop => Some(Err(
            Error::new(format!("{} is a link that loops", shown(&path))).help("remove it")
        )),
        Entry::Unreadable(error) | Entry::TooMany(error) => Some(Err(error)),
    };
    walk(folder).filter_map(file).collect()
}

/// The content of a program: one file, or a folder of them.
pub fn read_tree(path: &Path) -> Result<Tree> {
    let (base, names) = match path.is_dir() {
        true => (path, files_in(path)?),
        false => (path.parent().unwrap_or(path), Vec::from_iter(path.file_name().map(Into::into))),
    };
    let read = |name: PathBuf| {
        let file = base.join(&name);
        Ok((name, fs::read(&file).on("read", &file)?))
    };
    names.into_iter().map(read).collect()
}

pub fn relative<'a>(path: &'a Path, folder: &Path) -> &'a Path {
    path.strip_prefix(folder).unwrap_or(path)
}

/// With `/` between its parts. Names that are not UTF-8 must stay distinct.
pub fn name_of(path: &Path) -> String {
    String::from_utf8(text::slashed(path)).unwrap_or_else(|error| escape(error.as_bytes()))
}

pub fn warn_of(files: &[PathBuf], complaint: &str, warnings: &mut Warnings) {
    const NAMED: usize = 10;
    warnings.extend(files.iter().take(NAMED).map(|file| format!("{} {complaint}", shown(file))));
    if files.len() > NAMED {
        warnings.push(format!("the same goes for {} more files", files.len() - NAMED));
    }
}
