//! Which problem ids cargo and the common file systems accept.

use judge_model::text::escape;
use judge_model::{Error, Result, windows};

/// Cargo has folders of these names beside the binaries, and refuses the whole workspace.
pub const CARGO_FOLDERS: [&str; 4] = ["build", "deps", "examples", "incremental"];
/// Cargo and rustc add to the name, and a file's name has at most 255 bytes.
const LONGEST: usize = 100;

pub fn check_id(id: &str) -> Result<()> {
    let lower = id.to_lowercase();
    let allowed = |c: char| c.is_alphanumeric() || c == '-' || c == '_';
    let (cause, better) = if id.is_empty() || id.len() > LONGEST {
        (format!("it must have 1 to {LONGEST} bytes"), "problem-a".to_owned())
    } else if !id.chars().all(allowed) || id.starts_with('-') {
        let parts: Vec<&str> =
            id.split(|c| !allowed(c) || c == '-').filter(|part| !part.is_empty()).collect();
        let better = if parts.is_empty() { "problem-a".to_owned() } else { parts.join("-") };
        ("it may hold only letters, digits, `_` and, after the start, `-`".to_owned(), better)
    } else if CARGO_FOLDERS.contains(&lower.as_str()) {
        ("cargo keeps that name for a folder of its own".to_owned(), format!("{id}-1"))
    } else if ["judge", "solutions"].contains(&lower.as_str()) {
        ("a package of the workspace has that name".to_owned(), format!("{id}-1"))
    } else if windows::is_device(id) {
        ("Windows keeps that name for a device".to_owned(), format!("{id}-1"))
    } else {
        return Ok(());
    };
    Err(Error::new(format!("`{}` cannot be a problem id: {cause}", escape(id)))
        .help(format!("try `{better}`")))
}
