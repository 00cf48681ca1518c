//! Which files are source code, and so which links the sandbox lets the judge follow. The judge
//! copies a program's files itself, so a link among them could fetch what the program may not read.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use judge_model::text::shown;
use judge_model::{Error, Result};
use judge_process::RealPath;
use walkdir::WalkDir;

use crate::ignored::has_extension;

/// The folders of a package that hold solutions, whose links may not lead to its cases.
const OF_SOLUTIONS: [&str; 4] = ["submissions", "include", "solutions", "sol"];
/// Nothing in these is given to a program.
const FOR_READERS: [&str; 5] =
    ["problem_statement", "statement", "statements", "attachments", "solution"];

/// A header of C or C++. One with no extension, such as `atcoder/all`, is known by its start.
pub fn is_header(file: &Path) -> bool {
    if file.extension().is_some() || !file.is_file() {
        return has_extension(file, &["h", "hh", "hpp", "hxx", "h++", "inc", "ipp", "tcc"]);
    }
    starts_with(file, &["#include", "#if", "#define", "#pragma", "//", "/*"])
}

fn starts_with(file: &Path, marks: &[&str]) -> bool {
    let mut start = Vec::new();
    _ = File::open(file).and_then(|file| file.take(8).read_to_end(&mut start));
    marks.iter().any(|mark| start.starts_with(mark.as_bytes()))
}

pub fn is_code(file: &Path) -> bool {
    has_extension(file, &["c", "cc", "cpp", "cxx", "c++", "rs", "go", "java", "kt", "cs"])
        || has_extension(
            file,
            &["py", "py2", "py3", "pypy", "js", "mjs", "cjs", "sh", "ctd", "viva"],
        )
        || is_header(file)
}

/// In the sandbox, refuses a program that is or holds a link to anything but code or its own files.
pub fn check_links(program: &Path) -> Result<()> {
    if !judge_process::is_confined() {
        return Ok(());
    }
    // An executable may go by another name.
    if program.is_file() && starts_with(program, &["\x7fELF"]) {
        return Ok(());
    }
    let above = program.parent().and_then(|it| it.real_path().ok()).unwrap_or_default();
    check(program, &above.join(program.file_name().unwrap_or_default()), &[])
}

/// The same for a package, whose `root` is its real path.
pub fn check_package_links(root: &Path) -> Result<()> {
    if !judge_process::is_confined() {
        return Ok(());
    }
    check(root, root, &FOR_READERS)?;
    OF_SOLUTIONS.map(|name| root.join(name)).iter().try_for_each(|it| check(it, it, &[]))
}

/// `real` is where `path` lies. Its folders named in `skipped` are not looked into.
fn check(path: &Path, real: &Path, skipped: &[&str]) -> Result<()> {
    let is_used = |entry: &walkdir::DirEntry| {
        entry.depth() != 1 || !skipped.iter().any(|name| entry.file_name() == *name)
    };
    let entries = WalkDir::new(path).follow_root_links(false).into_iter().filter_entry(is_used);
    for link in entries.flatten().filter(|entry| entry.path_is_symlink()) {
        let Ok(target) = link.path().real_path() else { continue };
        let is_own = target.strip_prefix(real).is_ok_and(|below| {
            !skipped.iter().any(|name| below.starts_with(name) && target.is_dir())
        });
        if !is_own && !holds_only_code(&target) {
            let (link, target) = (shown(link.path()), shown(&target));
            return Err(Error::new(format!(
                "{link} is a link to {target}, which the sandbox hides"
            ))
            .help("put a copy in place of the link"));
        }
    }
    Ok(())
}

fn holds_only_code(path: &Path) -> bool {
    WalkDir::new(path).follow_links(true).into_iter().all(|entry| {
        let real = entry.ok().and_then(|entry| entry.path().real_path().ok());
        real.is_some_and(|it| it.is_dir() || is_code(&it))
    })
}
