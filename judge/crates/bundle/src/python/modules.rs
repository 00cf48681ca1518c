//! Finds the modules of the user's own that a solution imports, and puts them at its top.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use judge_model::text::{self, shown};
use judge_model::{FileContext, Result};

use super::tokens::{Statement, imports, split};
use crate::joined::{Joined, Part};
use crate::notice::is_notice;

struct Module {
    text: String,
    /// Where its own modules are, if it is a package.
    folder: Option<PathBuf>,
    cause: String,
}

/// The `bytes` of `solution` with the modules that lie beside it, in `folders`, or where it points `sys.path`.
pub fn inline_modules(
    solution: &Path,
    bytes: &[u8],
    folders: &[PathBuf],
    minify: bool,
) -> Result<Joined> {
    let content = bytes.to_vec();
    let roots = solution.parent().into_iter().map(Path::to_owned).chain(folders.to_vec());
    let mut finder = Finder { roots: roots.collect(), ..Finder::default() };
    finder.unread.push((
        solution.to_owned(),
        String::new(),
        String::from_utf8_lossy(&content).into(),
    ));
    while let Some((file, package, text)) = finder.unread.pop() {
        finder.follow(&file, &package, &text)?;
    }
    let mut joined = Joined { content, warnings: finder.warnings, ..Joined::default() };
    if finder.modules.is_empty() {
        return Ok(joined);
    }

    let mut table = format!("{}_bundle({{\n", include_str!("importer.py"));
    for (name, Module { text, folder, cause }) in finder.modules {
        let text = if minify { without_comments(&text) } else { text };
        let text = text.replace('\\', "\\\\").replace("'''", "\\'\\'\\'");
        let is_package = if folder.is_some() { "True" } else { "False" };
        table += &format!("\"{name}\": ({is_package}, '''\\\n{}\n'''),\n", text.trim_end());
        joined.parts.push(Part { name, size: text.len(), cause });
    }
    let text = text::of_file(solution, bytes)?;
    let (opening, rest) = text.split_at(opening_end(&text));
    let gap = if opening.is_empty() || opening.ends_with('\n') { "" } else { "\n" };
    joined.content = format!("{opening}{gap}{table}}})\n{}", rest.trim_start_matches(' ')).into();
    Ok(joined)
}

#[derive(Default)]
struct Finder {
    roots: Vec<PathBuf>,
    modules: BTreeMap<String, Module>,
    /// Each with the package that its relative imports count from, and its text.
    unread: Vec<(PathBuf, String, String)>,
    warnings: Vec<String>,
}

impl Finder {
    fn follow(&mut self, file: &Path, package: &str, text: &str) -> Result<()> {
        for Statement { tokens, .. } in split(text).0 {
            if let ["sys", ".", "path", ".", "append" | "insert", arguments @ ..] = &tokens[..] {
                match added_folder(file, arguments) {
                    Some(folder) if arguments.starts_with(&["(", "0"]) => {
                        self.roots.insert(0, folder)
                    }
                    Some(folder) => self.roots.push(folder),
                    None => self.warnings.push(format!(
                        "{}: cannot tell which folder it adds to `sys.path`, so no module is \
                         bundled from there; list the folder in PYTHONPATH",
                        shown(file)
                    )),
                }
            }
            for name in imports(&tokens) {
                let relative = name.trim_start_matches('.');
                let mut path: Vec<&str> = Vec::new();
                if let Some(up) = (name.len() - relative.len()).checked_sub(1) {
                    path.extend(package.split_terminator('.'));
                    path.truncate(path.len().saturating_sub(up));
                }
                path.extend(relative.split('.'));
                self.import(&path, file)?;
            }
        }
        Ok(())
    }

    /// Adds each package on the way to `path`, and then the module, as far as they are the user's.
    fn import(&mut self, path: &[&str], from: &Path) -> Result<()> {
        let mut folders = self.roots.clone();
        // A folder with no `__init__.py` counts only if a module is found in it.
        let mut plain_folders = Vec::new();
        for (index, &segment) in path.iter().enumerate() {
            let name = path[..=index].join(".");
            if let Some(known) = self.modules.get(&name) {
                folders = Vec::from_iter(known.folder.clone());
                continue;
            }
            if segment == "*" && index > 0 {
                return self.import_all(&path[..index], from);
            }
            let places = folders.iter().map(|folder| folder.join(segment));
            let mut files =
                places.clone().flat_map(|it| [it.join("__init__.py"), it.with_extension("py")]);
            let module = |text, folder| Module {
                text,
                folder,
                cause: format!("imported by {}", shown(from)),
            };
            let Some(file) = files.find(|file| file.is_file()) else {
                folders = places.filter(|place| place.is_dir()).collect();
                plain_folders.push((name, module(String::new(), folders.first().cloned())));
                continue;
            };
            let text = text::of_file(&file, &fs::read(&file).on("read", &file)?)?;
            let folder =
                file.parent().filter(|_| file.ends_with("__init__.py")).map(Path::to_owned);
            let package = if folder.is_some() { name.clone() } else { path[..index].join(".") };
            folders = Vec::from_iter(folder.clone());
            self.modules
                .extend(plain_folders.drain(..).chain([(name, module(text.clone(), folder))]));
            self.unread.push((file, package, text));
        }
        Ok(())
    }

    /// `from package import *` imports the modules that the package lists in `__all__`.
    fn import_all(&mut self, package: &[&str], from: &Path) -> Result<()> {
        let text = self.modules.get(&package.join(".")).map_or(String::new(), |it| it.text.clone());
        for list in split(&text).0.iter().filter(|it| it.tokens[0] == "__all__") {
            for name in list.tokens.iter().filter_map(|it| literal(it)).filter(|&it| it != "*") {
                self.import(&[package, &[name]].concat(), from)?;
            }
        }
        Ok(())
    }
}

fn literal(token: &str) -> Option<&str> {
    token.starts_with(['"', '\'']).then(|| token.trim_matches(['"', '\'']))
}

/// The folder that the usual ways of writing one mean: literals, after so many steps up from
/// `__file__`.
fn added_folder(file: &Path, arguments: &[&str]) -> Option<PathBuf> {
    let steps = arguments.iter().enumerate().map(|(index, &token)| match token {
        "dirname" | "parent" => 1,
        "parents" => arguments
            .get(index + 2)
            .and_then(|it| it.parse::<u8>().ok())
            .map_or(0, |n| usize::from(n) + 1),
        _ => 0,
    });
    let literals: Vec<_> = arguments.iter().filter_map(|it| literal(it)).collect();
    let from_file = arguments.contains(&"__file__");
    let mut folder = file.ancestors().nth(steps.sum::<usize>().max(1))?.to_owned();
    folder
        .extend(literals.iter().map(|it| if from_file { it.trim_start_matches('/') } else { it }));
    ((from_file || !literals.is_empty()) && folder.is_dir()).then_some(folder)
}

/// The end of what must come first: a `#!` line, an encoding, the docstring and `__future__`.
fn opening_end(text: &str) -> usize {
    let comments = text.split_inclusive('\n').take_while(|line| line.starts_with('#'));
    let must_lead = |statement: &&Statement| match statement.tokens[..] {
        ["from", "__future__", ..] => true,
        [only] | ["r", only] => literal(only).is_some(),
        _ => false,
    };
    let last = split(text).0.iter().take_while(must_lead).last().map(|it| it.end);
    last.unwrap_or_else(|| comments.map(str::len).sum())
}

/// Indentation has a meaning here, so only the comments go.
fn without_comments(text: &str) -> String {
    let opening: usize =
        text.split_inclusive('\n').take_while(|it| it.starts_with('#')).map(str::len).sum();
    let mut done = if is_notice(&text[..opening]) { opening } else { 0 };
    let mut result = text[..done].to_owned();
    for comment in split(text).1 {
        // Since Python 3.12 an f-string may hold its own quote, and then `#` may be in a string.
        let line = text[..comment.start].rsplit('\n').next().unwrap_or_default();
        if comment.start >= done && !line.contains('{') {
            let code = text[done..comment.start].trim_end_matches([' ', '\t']);
            result += code.strip_suffix('\n').unwrap_or(code);
            done = comment.end;
        }
    }
    result + &text[done..]
}
