//! The statement, in the form that the package needs.

use std::path::{Path, PathBuf};

use judge_load::store::Content;
use judge_model::text::{escape, shown};
use judge_model::{Case, Result};

use crate::groups::is_sample;
use crate::package::{Package, files_of};
use crate::sections::{self, Parts};
use crate::{latex, names};

/// Gives the languages of the statements.
pub fn add(package: &mut Package) -> Result<Vec<String>> {
    let problem = package.request.problem;
    let folder = problem.settings_file.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
    let kinds: &[_] =
        if package.is_kattis() { &["md", "tex", "pdf"] } else { &["pdf", "html", "md"] };
    let file = |kind: &str| folder.join(format!("statement.{kind}"));
    let imported = imported(package)?;
    match kinds.iter().find(|kind| file(kind).is_file()) {
        Some(&"md") => markdown(package, &judge_load::read_text(&file("md"))?, folder),
        Some(kind) if package.is_kattis() => {
            package.add(format!("statement/problem.en.{kind}"), Content::Copy(file(kind)));
            if *kind == "tex" {
                add_pictures(package, "statement", &judge_load::read_text(&file(kind))?, folder);
            }
        }
        Some(kind) => package.add(format!("problem.{kind}"), Content::Copy(file(kind))),
        None if !imported.is_empty() => return Ok(copy(package, imported)),
        None => {
            let file = shown(&file("md"));
            package.warn(format!("there is no {file}, so the statement is only a title"));
            let link = problem.url.iter().map(|url| format!("[{url}]({url})\n"));
            markdown(package, &String::from_iter(link), folder);
        }
    }
    Ok(vec!["en".to_owned()])
}

/// The files of the statement of the package that the problem was imported from, by their new
/// names, if the format can use them.
fn imported(package: &Package) -> Result<Vec<(String, PathBuf)>> {
    let root = package.request.problem.package.iter();
    let mut folders =
        root.flat_map(|it| ["statement", "problem_statement"].map(|name| it.join(name)));
    let Some(folder) = folders.find(|it| it.is_dir()) else { return Ok(Vec::new()) };
    let mut files = files_of(&folder)?;
    for (name, _) in &mut files {
        if let "problem.tex" | "problem.pdf" | "problem.md" = name.as_str() {
            name.insert_str("problem".len(), ".en");
        }
    }
    let is_usable =
        |name: &str| language_of(name).is_some() && (package.is_kattis() || name.ends_with(".pdf"));
    if !package.is_kattis() {
        files.retain(|(name, _)| is_usable(name));
        files.sort_by_key(|(name, _)| language_of(name) != Some("en"));
    }
    Ok(if files.iter().any(|(name, _)| is_usable(name)) { files } else { Vec::new() })
}

fn language_of(name: &str) -> Option<&str> {
    let (language, kind) = name.strip_prefix("problem.")?.split_once('.')?;
    ["md", "tex", "pdf"].contains(&kind).then_some(language)
}

fn copy(package: &mut Package, mut files: Vec<(String, PathBuf)>) -> Vec<String> {
    let languages = files.iter().filter_map(|(name, _)| language_of(name));
    let mut languages = Vec::from_iter(languages.map(str::to_owned));
    languages.dedup();
    if package.is_kattis() {
        for (name, file) in files {
            package.add(format!("statement/{name}"), Content::Copy(file));
        }
    } else {
        package.add("problem.pdf", Content::Copy(files.remove(0).1));
    }
    languages
}

fn markdown(package: &mut Package, text: &str, folder: &Path) {
    let problem = package.request.problem;
    let Parts { public, private, moved } = sections::split(text);
    if !moved.is_empty() {
        let fate = if package.is_kattis() { "goes to solution/" } else { "is left out" };
        let moved = escape(moved.join("` and `"));
        package.warn(format!("what the statement has under `{moved}` {fate}, away from the teams"));
    }
    if !package.is_kattis() {
        // DOMjudge shows plain text, HTML or PDF.
        let title = problem.title.as_deref().unwrap_or(&problem.id);
        return package.add("problem.txt", format!("# {title}\n\n{public}"));
    }
    if public.contains(".svg") {
        package.warn("a statement in LaTeX cannot show an SVG picture; use a PNG");
    }
    let body = latex::of_markdown(&without_samples(&public, package.request.cases));
    add_pictures(package, "statement", &body, folder);
    package.add("statement/problem.en.tex", format!("\\problemname{{}}\n\n{body}"));
    if !private.is_empty() {
        add_pictures(package, "solution", &private, folder);
        package.add("solution/solution.en.md", private);
    }
}

/// Drops a section that is only the files of samples, since Kattis shows those by itself.
fn without_samples(text: &str, cases: &[Case]) -> String {
    let samples = cases.iter().filter(|case| is_sample(case));
    let files = samples.flat_map(|case| case.answer.iter().chain([&case.input]));
    let files = Vec::from_iter(files.filter_map(|file| judge_load::read_text(file).ok()));
    let is_repeat = |section: &&str| {
        let mut parts = section.split_once('\n').unwrap_or_default().1.split("```").zip(0..);
        let is_file = |block: &str| files.iter().any(|it| Some(&**it) == block.strip_prefix('\n'));
        section.contains("```")
            && parts
                .all(|(part, at)| if at % 2 == 0 { part.trim().is_empty() } else { is_file(part) })
    };
    let mut sections = text.split("\n## ");
    let first = sections.next().into_iter();
    Vec::from_iter(first.chain(sections.filter(|section| !is_repeat(section)))).join("\n## ")
}

/// Adds the pictures in `folder` that `text` names.
fn add_pictures(package: &mut Package, place: &str, text: &str, folder: &Path) {
    for word in text.split(|c: char| c.is_whitespace() || "(){}<>\"'".contains(c)) {
        let name = word.trim_start_matches("./");
        let kind = name.rsplit_once('.').map(|(_, kind)| kind.to_lowercase());
        if kind.is_some_and(|kind| ["png", "jpg", "jpeg", "svg"].contains(&kind.as_str()))
            && folder.join(name).is_file()
        {
            if name.split('/').all(|part| names::plain(part) == part) {
                package.add(format!("{place}/{name}"), Content::Copy(folder.join(name)));
            } else {
                let name = escape(name);
                package.warn(format!(
                    "the picture {name} is left out: a package cannot have that path"
                ));
            }
        }
    }
}
