//! Lays out a problem as a package: Kattis's of 2025-09, or the older one that DOMjudge imports.
//!
//! Each file here fills one part of the package, and refuses what the format cannot say of it.

mod data;
mod groups;
mod input_validators;
mod latex;
mod metadata;
mod names;
mod output_validator;
mod package;
mod sections;
mod statement;
mod submissions;
mod tools;
mod yaml;

use std::path::Path;

use judge_load::store::{self, Entries};
use judge_model::{Result, Warnings};
pub use package::{Bundled, Format, Programs, Request, Role};

/// The files of the package that is to be written at `path`.
pub fn lay_out(request: &Request, path: &Path, warnings: &mut Warnings) -> Result<Entries> {
    let mut package = package::Package { request, entries: Entries::new(), warnings };
    // What can be refused comes before what takes long.
    metadata::check(&package)?;
    let folders = groups::folders(&mut package)?;
    let comparison = output_validator::choose(&package)?;
    let bounds = input_validators::bounds(&package)?;
    data::add(&mut package, &folders, &comparison)?;
    let languages = statement::add(&mut package)?;
    metadata::add(&mut package, &comparison, &languages)?;
    input_validators::add(&mut package, &bounds)?;
    output_validator::add(&mut package, &comparison)?;
    submissions::add(&mut package, groups::best(&folders))?;

    let name = if store::is_zip(path) { path.file_stem() } else { path.file_name() };
    let name = name.unwrap_or_default().to_string_lossy();
    if request.format == Format::Domjudge {
        return Ok(package.entries);
    }
    if !name.bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit()) {
        package.warn("Kattis takes only a-z and 0-9 in the name of a package");
    }
    // Kattis's archive holds the folder; DOMjudge's holds its files.
    let top = if store::is_zip(path) { format!("{}/", names::plain(&name)) } else { String::new() };
    Ok(package.entries.into_iter().map(|(name, content)| (top.clone() + &name, content)).collect())
}
