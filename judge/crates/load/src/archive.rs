//! Unpacks a zip archive into a scratch folder, and never writes or links outside of it.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Component, Path, PathBuf};

use judge_model::text::{escape, shown};
use judge_model::{Bytes, Error, FileContext, Result, windows};
use judge_process::RealPath;
use zip::ZipArchive;
use zip::result::ZipError;

use crate::ignored::{has_extension, is_system_file};

/// The most that an archive may unpack to.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub size: Bytes,
    pub entries: usize,
}

pub(super) const BOUNDS: Bounds = Bounds { size: Bytes::mib(16 << 10), entries: 200_000 };
const DEEPEST: usize = 64;
const LONGEST_LINK: u64 = 4096;

impl Bounds {
    /// Refuses `holder` if it holds too many entries or bytes.
    pub fn check(self, holder: &str, entries: usize, size: u64, help: &str) -> Result<()> {
        let bound = match (entries > self.entries, size > self.size.0) {
            (true, _) => format!("{} files", self.entries),
            (_, true) => self.size.to_string(),
            _ => return Ok(()),
        };
        Err(Error::new(format!("{holder} holds more than {bound}")).help(help))
    }
}

/// Whether `path` is a zip archive, by its extension or its first bytes.
pub fn is_archive(path: &Path) -> bool {
    let named = has_extension(path, &["zip", "kpp"]);
    let mut start = [0; 4];
    let mut read_start = || File::open(path).and_then(|mut file| file.read_exact(&mut start));
    path.is_file() && (named || (read_start().is_ok() && start == *b"PK\x03\x04"))
}

/// Unpacks `archive` into the empty folder `into`, which the caller removes after an error.
pub fn extract(archive: &Path, into: &Path) -> Result<()> {
    let file = File::open(archive).on("read", archive)?;
    unpack(file, into, BOUNDS).map_err(|error| error.at(shown(archive)))
}

fn unpack(file: File, into: &Path, bounds: Bounds) -> Result<()> {
    let mut zip = ZipArchive::new(BufReader::new(file)).map_err(unreadable)?;
    let entries = list(&mut zip, bounds)?;
    fs::create_dir_all(into).on("create", into)?;
    let mut links = Vec::new();
    for (index, name) in entries {
        let at_entry = |error: Error| error.at(escape(name.as_os_str().as_encoded_bytes()));
        let mut entry = zip.by_index(index).map_err(unreadable).map_err(at_entry)?;
        let path = into.join(&name);
        let folder = if entry.is_dir() { &path } else { path.parent().unwrap_or(into) };
        fs::create_dir_all(folder).map_err(unwritable).map_err(at_entry)?;
        if entry.is_symlink() {
            let mut target = Vec::new();
            let read = entry.take(LONGEST_LINK).read_to_end(&mut target);
            read.map_err(unwritable).map_err(at_entry)?;
            links.push((name, PathBuf::from(&*String::from_utf8_lossy(&target))));
        } else if !entry.is_dir() {
            let (size, mode) = (entry.size(), entry.unix_mode().unwrap_or(0));
            write(&mut entry, size, mode, &path).map_err(at_entry)?;
        }
    }
    // Links come last, when every folder exists, so nothing is ever written through one.
    link(into, &links)
}

/// The index and the path of each entry to unpack. Reads only the headers.
fn list(zip: &mut ZipArchive<BufReader<File>>, bounds: Bounds) -> Result<Vec<(usize, PathBuf)>> {
    let help = "if you trust it, unpack it yourself and give the folder";
    let (mut entries, mut size) = (Vec::new(), 0u64);
    let count = zip.len();
    for index in 0..count {
        let entry = zip.by_index_raw(index).map_err(unreadable)?;
        // Many tools write UTF-8 names without setting the flag that says so.
        let name = str::from_utf8(entry.name_raw()).unwrap_or(entry.name());
        let mut parts = name.split(['/', '\\']).filter(|part| ![".", ".."].contains(part));
        if let Some(fault) = parts.find_map(windows::name_fault) {
            return Err(Error::new(format!("cannot unpack `{}`: {fault}", escape(name)))
                .help("rename it in the archive"));
        }
        let path = inside(Path::new(&name.replace('\\', "/"))).ok_or_else(|| escapes(name))?;
        if path.as_os_str().is_empty() || path.iter().any(is_system_file) {
            continue;
        }
        if path.iter().count() > DEEPEST {
            return Err(Error::too_deep("its folders", DEEPEST));
        }
        size = size.saturating_add(entry.size());
        bounds.check("the archive", count, size, help)?;
        entries.push((index, path));
    }
    Ok(entries)
}

/// Writes no more than the `size` that the table of contents stated, and that was counted.
fn write(content: &mut impl Read, size: u64, mode: u32, path: &Path) -> Result<()> {
    let mut file = File::create_new(path).map_err(unwritable)?;
    if mode & 0o100 != 0 {
        judge_process::make_executable(path).map_err(unwritable)?;
    }
    let written = io::copy(&mut content.take(size), &mut file).map_err(unwritable)?;
    // Reading to the end is also what checks the CRC.
    if written < size || content.read(&mut [0]).map_err(unwritable)? > 0 {
        return Err(damaged("its size is not the one that the archive states"));
    }
    Ok(())
}

fn link(root: &Path, links: &[(PathBuf, PathBuf)]) -> Result<()> {
    let leaves = |name: &Path| escapes(&name.to_string_lossy());
    for (name, target) in links {
        inside(&name.with_file_name("").join(target)).ok_or_else(|| leaves(name))?;
        judge_process::symlink(target, root.join(name))
            .map_err(|cause| unwritable(cause).at(escape(name.as_os_str().as_encoded_bytes())))?;
    }
    // A chain of links can leave the folder although no single one seems to.
    let real_root = root.real_path().on("read", root)?;
    for (name, _) in links {
        if root.join(name).real_path().is_ok_and(|real| !real.starts_with(&real_root)) {
            return Err(leaves(name));
        }
    }
    Ok(())
}

/// `path` without `.` and `..`, if it stays below the folder that it counts from.
pub fn inside(path: &Path) -> Option<PathBuf> {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            // On Windows, a part such as `C:x` would take the place of all before it.
            Component::Normal(name) if windows::name_fault(&name.to_string_lossy()).is_none() => {
                plain.push(name)
            }
            Component::CurDir => {}
            Component::ParentDir if plain.pop() => {}
            _ => return None,
        }
    }
    Some(plain)
}

fn escapes(name: &str) -> Error {
    Error::new(format!("`{}` leads outside the archive", escape(name)))
        .help("pack it again with relative paths, and with copies in place of such links")
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("not a sound zip archive: {cause}")).help("download or pack it again")
}

fn unreadable(cause: ZipError) -> Error {
    match cause {
        ZipError::Io(_) | ZipError::InvalidArchive(_) => damaged(cause),
        _ => Error::new(format!("cannot unpack it: {cause}")).help(
            "only plain and deflated entries are read; unpack it yourself and give the folder",
        ),
    }
}

fn unwritable(cause: io::Error) -> Error {
    match cause.kind() {
        io::ErrorKind::AlreadyExists | io::ErrorKind::NotADirectory => {
            damaged("two entries have this name")
        }
        _ if cause.raw_os_error().is_none() => damaged(cause),
        _ => Error::system("unpack it", cause),
    }
}

#[cfg(test)]
mod tests {
    use std::io::{Cursor, Seek, Write};

    use zip::write::SimpleFileOptions;

    use super::*;

    /// A content that starts with `->` makes a link.
    fn packed(entries: &[(&str, &str)]) -> Vec<u8> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, content) in entries {
            let options = SimpleFileOptions::default();
            if let Some(target) = content.strip_prefix("->") {
                zip.add_symlink(*name, target, options).unwrap();
            } else {
                zip.start_file(*name, options).unwrap();
                zip.write_all(content.as_bytes()).unwrap();
            }
        }
        zip.finish().unwrap().into_inner()
    }

    /// Unpacks into `inner/` of a new folder, and checks that nothing appears beside that.
    fn unpacked(bytes: &[u8], bounds: Bounds) -> (tempfile::TempDir, Result<()>) {
        let (folder, mut file) = (tempfile::tempdir().unwrap(), tempfile::tempfile().unwrap());
        file.write_all(bytes).unwrap();
        file.rewind().unwrap();
        let result = unpack(file, &folder.path().join("inner"), bounds);
        assert!(folder.path().read_dir().unwrap().all(|own| own.unwrap().file_name() == "inner"));
        (folder, result)
    }

    #[test]
    fn files_and_inner_links_are_unpacked_and_system_files_are_not() {
        let entries =
            [("a\\1.in", "1"), ("b/2.in", "->../a/1.in"), ("__MACOSX/a", ""), ("a/._1.in", "")];
        let (folder, result) = unpacked(&packed(&entries), BOUNDS);
        result.unwrap();
        let root = folder.path().join("inner");
        assert_eq!(fs::read_to_string(root.join("b/2.in")).unwrap(), "1");
        assert!(!root.join("__MACOSX").exists() && !root.join("a/._1.in").exists());
    }

    #[test]
    fn no_path_or_link_leads_outside() {
        let archives: [&[(&str, &str)]; 5] = [
            &[("../out", "x")],
            &[("a/../../out", "x")],
            &[("up", "->.."), ("up/out", "x")],
            &[("a/b", "->../..")],
            &[("a/here", "->.."), ("up", "->a/here/..")],
        ];
        for entries in archives {
            let error = unpacked(&packed(entries), BOUNDS).1.unwrap_err();
            let is_unmade = cfg!(windows) && error.message.contains("a link to a folder");
            assert!(is_unmade || error.message.contains("leads outside"), "{entries:?}: {error}");
        }
    }

    #[test]
    fn an_archive_past_a_bound_is_refused_before_anything_is_written() {
        let bytes = packed(&[("a", "12345"), ("b", "67890")]);
        for bounds in [Bounds { size: Bytes(9), ..BOUNDS }, Bounds { entries: 1, ..BOUNDS }] {
            let (folder, result) = unpacked(&bytes, bounds);
            assert!(result.unwrap_err().message.contains("holds more than"));
            assert!(!folder.path().join("inner").exists());
        }
    }

    #[test]
    fn an_entry_that_understates_its_size_is_not_inflated_past_it() {
        let mut bytes = packed(&[("a", &"x".repeat(100_000))]);
        for (header, offset) in [(b"PK\x03\x04", 22), (b"PK\x01\x02", 24)] {
            let size = memchr::memmem::find(&bytes, header).unwrap() + offset;
            bytes[size..size + 4].copy_from_slice(&10u32.to_le_bytes());
        }
        let (folder, result) = unpacked(&bytes, BOUNDS);
        assert!(result.unwrap_err().message.contains("not a sound zip"));
        assert!(folder.path().join("inner/a").metadata().unwrap().len() <= 10);
    }
}
