//! The comment that says whose an inlined crate is.

use std::fs;
use std::path::PathBuf;

use judge_model::text::escape;
use judge_model::{Input, Inputs};

use super::package::Package;

/// MIT and BSD ask to be copied, and are shorter than this. Apache and CC0 are only named.
const LONGEST_COPIED: usize = 2500;

/// A notice in a source file is not repeated here: it stays where it is.
pub fn notice(package: &Package, inputs: &mut Inputs) -> String {
    let mut texts = |prefixes: &[&str], declared: Option<&PathBuf>| -> Vec<String> {
        let files = files_called(package, prefixes).into_iter().chain(declared.cloned());
        let files = files.inspect(|file| inputs.push(Input::File(file.clone())));
        files.flat_map(fs::read).map(|it| String::from_utf8_lossy(&it).into_owned()).collect()
    };
    let mut licences = texts(
        &["LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "UNLICENSE"],
        package.licence_file.as_ref(),
    );
    licences.sort();
    licences.dedup();
    let (mut copied, long): (Vec<_>, Vec<_>) =
        licences.into_iter().partition(|it| it.len() <= LONGEST_COPIED);
    copied.extend(texts(&["NOTICE"], None));
    for text in &long {
        let is_claim =
            |it: &&str| it.starts_with("Copyright") && it.contains(|it: char| it.is_ascii_digit());
        let title = text.trim_start().lines().take(usize::from(package.licence.is_none()));
        copied.extend(title.chain(text.lines().map(str::trim).filter(is_claim)).map(str::to_owned));
    }

    let under = package.licence.as_ref().map_or(String::new(), |it| format!(", under {it}"));
    let heading = format!("{} {}{under}", package.name, package.version);
    let lines = [&heading].into_iter().chain(&copied).flat_map(|it| it.lines()).map(str::trim);
    lines
        .filter(|it| !it.is_empty())
        .map(|it| format!("// {}\n", escape(it.replace('\t', " "))))
        .collect()
}

/// Those of the package's folder or else, in a repository of several packages, of one above it.
fn files_called(package: &Package, prefixes: &[&str]) -> Vec<PathBuf> {
    let top = package.folder.ancestors().position(|it| it.join(".git").exists());
    let above = top.filter(|_| !package.is_from_registry).unwrap_or(0);
    for folder in package.folder.ancestors().take(above + 1) {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let is_wanted = |it: &fs::DirEntry| {
            let name = it.file_name().to_string_lossy().to_uppercase();
            prefixes.iter().any(|prefix| name.starts_with(prefix)) && it.path().is_file()
        };
        let mut files: Vec<_> = entries.filter(is_wanted).map(|it| it.path()).collect();
        if !files.is_empty() {
            files.sort();
            return files;
        }
    }
    Vec::new()
}
