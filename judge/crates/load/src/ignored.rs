//! The kinds of file that are passed over. Letter case never counts.

use std::ffi::OsStr;
use std::path::Path;

/// What file managers, archivers and git add. It is not even unpacked from an archive.
pub fn is_system_file(name: &OsStr) -> bool {
    let name = name.as_encoded_bytes().to_ascii_lowercase();
    name.starts_with(b"._")
        || matches!(&name[..], b"__macosx" | b".ds_store" | b"thumbs.db" | b"desktop.ini" | b".git")
}

/// No part of a program's sources: hidden, or Python's compiled modules.
pub fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".") || name.eq_ignore_ascii_case("__pycache__")
}

/// Never a problem, a case or a program: one of the two kinds above, or an editor's backup.
pub fn is_clutter(name: &OsStr) -> bool {
    let lower = name.to_string_lossy().to_lowercase();
    matches!(lower.as_bytes(), [b'#'] | [b'#', .., b'#'] | [.., b'~'])
        || lower.ends_with(":zone.identifier")
        || has_extension(name.as_ref(), &["bak", "orig", "swp", "tmp"])
        || is_hidden(name)
        || is_system_file(name)
}

/// What people keep beside their cases.
pub fn is_case_note(path: &Path) -> bool {
    has_extension(path, &["md", "desc", "hint", "png", "svg", "yaml", "interaction"])
}

/// Statements, pictures and logs, on which no verdict depends.
pub fn is_document(path: &Path) -> bool {
    has_extension(path, &["md", "pdf", "tex", "png", "svg", "log", "lock"])
}

/// Lies beside programs without being one: a header, a note, settings, or a compiler's output.
pub fn is_support_file(path: &Path) -> bool {
    has_extension(path, &["h", "hpp", "md", "txt", "log", "yaml", "toml", "json", "template"])
        || has_extension(path, &["o", "class", "pyc", "dsym"])
}

/// What compiling by hand leaves in a workspace. In a package these may be programs: `.d` is D.
pub fn is_build_product(path: &Path) -> bool {
    has_extension(path, &["d", "jar", "exe"])
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

pub fn is_program(path: &Path) -> bool {
    !is_support_file(path) && !is_build_product(path)
}
