//! Pairs the files of a downloaded test folder, whichever contest's convention names them.

mod luogu;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use judge_model::names::natural_key;
use judge_model::text::shown;
use judge_model::{Case, FileContext, Result, Warnings};

use crate::Digest;
use crate::archive::BOUNDS;
use crate::files::{Entry, file_name, name_of, relative, walk, warn_of};

const INPUT_WORDS: [&str; 4] = ["in", "input", "inputs", "inp"];
/// The first wins where a case has two: beside a `.ans`, a `.out` is some program's output.
const ANSWER_WORDS: [&str; 9] =
    ["ans", "answer", "answers", "expected", "sol", "ok", "out", "output", "outputs"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Input,
    /// With its place in [`ANSWER_WORDS`].
    Answer(usize),
}

/// Reads a path as a role and the name of a case.
type Naming = fn(&str) -> Option<(Role, String)>;

/// Each takes the whole pairs that it sees, and leaves the other files to the next.
const NAMINGS: [Naming; 4] = [by_extension, polygon, by_folder, by_word];

/// What a downloaded test folder holds.
pub struct Download {
    /// In natural order, named by their paths less the folders that all share.
    pub cases: Vec<Case>,
    /// The limits that came with them, as lines of `problem.toml`.
    pub limits: String,
}

/// An input with no answer is left out, unless `answers_optional` or no input has one.
pub fn foreign_cases(
    folder: &Path,
    answers_optional: bool,
    warnings: &mut Warnings,
) -> Result<Download> {
    let mut files = candidates(folder, warnings)?;
    let mut cases = Vec::new();
    for naming in NAMINGS {
        for fold in [str::to_owned, str::to_lowercase] {
            cases.extend(take_pairs(folder, &mut files, naming, fold, warnings));
        }
    }

    let limits = take_limits(folder, &mut files, &cases, warnings);
    let keeps_inputs = answers_optional || cases.is_empty();
    let (mut inputs, mut answers, mut others) = (Vec::new(), Vec::new(), Vec::new());
    for file in files {
        // A heuristic contest has only the folder `in`, so that may be the one that was given.
        let by_own_folder = || by_folder(&format!("{}/{}", file_name(folder), name_of(&file)));
        let is_text = file.extension().is_some_and(|it| it == "txt") && answers_optional;
        let named = NAMINGS.iter().find_map(|naming| naming(&name_of(&file)));
        match named.or_else(|| by_own_folder().filter(|_| is_text)) {
            Some((Role::Input, name)) if keeps_inputs => {
                cases.push(Case { name, input: folder.join(file), ..Case::default() });
            }
            Some((Role::Input, _)) => inputs.push(file),
            Some((Role::Answer(_), _)) => answers.push(file),
            None => others.push(file),
        }
    }
    warn_of(&inputs, "is skipped: no answer pairs with it", warnings);
    warn_of(&answers, "is skipped: no input pairs with it", warnings);
    warn_of(&others, "is skipped: it is not named like an input or an answer", warnings);

    warn_of_several_problems(folder, &cases, warnings);
    drop_shared_folders(&mut cases);
    cases.sort_by_cached_key(|case| natural_key(&case.name));
    Ok(Download { cases, limits })
}

/// Takes Luogu's config from `files`. Other judges use its name too, so one that does not fit is skipped.
fn take_limits(
    folder: &Path,
    files: &mut BTreeSet<PathBuf>,
    cases: &[Case],
    warnings: &mut Warnings,
) -> String {
    let input = cases.first().and_then(|case| case.input.strip_prefix(folder).ok());
    let Some(config) = input.and_then(|input| files.take(&input.with_file_name(luogu::CONFIG)))
    else {
        return String::new();
    };
    luogu::limits(&folder.join(&config), cases, warnings).unwrap_or_else(|error| {
        warnings.push(format!("{} is skipped: {}", shown(&config), error.message));
        String::new()
    })
}

/// Kattis keeps such files in folders beside `sample` and `secret`.
fn tests_a_validator(file: &Path) -> bool {
    let folders = ["invalid_input", "invalid_inputs", "invalid_output", "valid_output"];
    file.iter().any(|part| folders.iter().any(|folder| part == *folder))
}

/// The tests of a whole contest would pass for the groups of one problem.
fn warn_of_several_problems(folder: &Path, cases: &[Case], warnings: &mut Warnings) {
    let holders: BTreeSet<&Path> = (cases.iter())
        .filter_map(|case| case.input.strip_prefix(folder).ok()?.parent())
        .filter(|inputs| inputs.ends_with("in"))
        .filter_map(Path::parent)
        .collect();
    if let [first, second, ..] = Vec::from_iter(holders)[..] {
        warnings.push(format!(
            "{}/ and {}/ each have an in/ folder; if they are two problems, import each alone",
            shown(first),
            shown(second)
        ));
    }
}

/// The files below `folder` that may belong to a case, by their paths from it.
fn candidates(folder: &Path, warnings: &mut Warnings) -> Result<BTreeSet<PathBuf>> {
    folder.read_dir().on("read", folder)?;
    let help = "give the folder that holds only the cases, or import them in parts";
    let (mut files, mut unreadable, mut self_tests) = (BTreeSet::new(), Vec::new(), Vec::new());
    let (holder, mut size) = (shown(folder), 0u64);
    for (seen, (path, entry)) in walk(folder).enumerate() {
        let name = relative(&path, folder).to_owned();
        match (entry, path.metadata().ok().filter(|about| about.is_file())) {
            (Entry::Folder, _) => {}
            (Entry::TooMany(error), _) => return Err(error),
            (_, None) => unreadable.push(name),
            _ if tests_a_validator(&name) => self_tests.push(name),
            (_, Some(about)) => {
                size = size.saturating_add(about.len());
                files.insert(name);
            }
        }
        BOUNDS.check(&holder, seen, size, help)?;
    }
    warn_of(&unreadable, "is skipped: it cannot be read as a file", warnings);
    warn_of(&self_tests, "is skipped: it tests a validator, not a solution", warnings);
    Ok(files)
}

/// Takes from `files` the pairs whose names are equal after `fold`.
fn take_pairs(
    folder: &Path,
    files: &mut BTreeSet<PathBuf>,
    naming: Naming,
    fold: fn(&str) -> String,
    warnings: &mut Warnings,
) -> Vec<Case> {
    let mut groups: BTreeMap<String, Vec<(Role, String, PathBuf)>> = BTreeMap::new();
    for file in files.iter() {
        if let Some((role, name)) = naming(&name_of(file)) {
            groups.entry(fold(&name)).or_default().push((role, name, file.clone()));
        }
    }
    let digest = |file: &Path| Digest::of_file(&folder.join(file)).ok();
    let mut cases = Vec::new();
    for mut group in groups.into_values() {
        group.sort();
        // With two inputs, nobody knows which of them the answer is for.
        let [(Role::Input, name, input), (Role::Answer(_), _, answer), spare @ ..] = &group[..]
        else {
            continue;
        };
        for (.., other) in spare.iter().filter(|(.., other)| digest(other) != digest(answer)) {
            let (other, answer) = (shown(other), shown(answer));
            warnings.push(format!("{other} is skipped: the answer is {answer}, which differs"));
        }
        let (input, answer) = (folder.join(input), Some(folder.join(answer)));
        cases.push(Case { name: name.clone(), input, answer, ..Case::default() });
        group.iter().for_each(|(.., file)| _ = files.remove(file));
    }
    cases
}

fn role_of(word: &str) -> Option<Role> {
    let is_word = |known: &&str| word.eq_ignore_ascii_case(known);
    if INPUT_WORDS.iter().any(is_word) {
        return Some(Role::Input);
    }
    ANSWER_WORDS.iter().position(is_word).map(Role::Answer)
}

/// Windows adds `.txt` unasked, and some contests end every name in it.
fn without_txt(path: &str) -> &str {
    match path.rsplit_once('.') {
        Some((stem, extension)) if extension.eq_ignore_ascii_case("txt") => stem,
        _ => path,
    }
}

/// `1.in` with `1.out`, `1.ans` or `1.sol`: oj, Kattis, USACO, CSES, Luogu, IOI.
fn by_extension(path: &str) -> Option<(Role, String)> {
    let (name, extension) = without_txt(path).rsplit_once('.')?;
    Some((role_of(extension)?, name.to_owned()))
}

/// `01` with `01.a`.
fn polygon(path: &str) -> Option<(Role, String)> {
    if let Some(name) = path.strip_suffix(".a") {
        return Some((Role::Answer(0), name.to_owned()));
    }
    let mut parts = path.rsplit('/');
    let is_number = parts.next()?.bytes().all(|byte| byte.is_ascii_digit());
    // `out/01` is AtCoder's.
    let among_answers = parts.any(|folder| matches!(role_of(folder), Some(Role::Answer(_))));
    (is_number && !among_answers).then(|| (Role::Input, path.to_owned()))
}

/// `in/NAME` with `out/NAME`: AtCoder.
fn by_folder(path: &str) -> Option<(Role, String)> {
    let mut parts: Vec<&str> = without_txt(path).split('/').collect();
    let at = parts[..parts.len() - 1].iter().rposition(|folder| role_of(folder).is_some())?;
    Some((role_of(parts.remove(at))?, parts.join("/")))
}

/// A word of the file's name gives its role, in whichever folder: `in/a.in` (Library Checker),
/// `input/input0.txt` (CMS), `I.1` (old USACO) or `task.in.1`.
fn by_word(path: &str) -> Option<(Role, String)> {
    let path = by_folder(path).map_or_else(|| without_txt(path).to_owned(), |(_, rest)| rest);
    let (folder, file) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    let (role, before, after) = match file.split_once('.') {
        Some(("I" | "i", number)) if number.parse::<u64>().is_ok() => (Role::Input, "", number),
        Some(("O" | "o", number)) if number.parse::<u64>().is_ok() => (Role::Answer(0), "", number),
        _ => last_role_word(file)?,
    };
    // `input.cpp` is a program.
    if after.rsplit_once('.').is_some_and(|(_, end)| end.starts_with(char::is_alphabetic)) {
        return None;
    }
    let joints = ['.', '_', '-', ' '];
    let name = match before {
        "" => format!("{folder}{}", after.trim_start_matches(joints)),
        _ => format!("{folder}{}{after}", before.trim_end_matches(joints)),
    };
    Some((role, name.trim_end_matches('/').to_owned()))
}

/// The role that a run of letters gives, with the text before and after it.
fn last_role_word(file: &str) -> Option<(Role, &str, &str)> {
    let mut end = file.len();
    for run in
        file.as_bytes().chunk_by(|a, b| a.is_ascii_alphabetic() == b.is_ascii_alphabetic()).rev()
    {
        let start = end - run.len();
        if let Some(role) = role_of(&file[start..end]) {
            return Some((role, &file[..start], &file[end..]));
        }
        end = start;
    }
    None
}

fn drop_shared_folders(cases: &mut [Case]) {
    while let Some((folder, _)) = cases.first().and_then(|case| case.name.split_once('/')) {
        let prefix = format!("{folder}/");
        if !cases.iter().all(|case| case.name.starts_with(&prefix)) {
            return;
        }
        cases.iter_mut().for_each(|case| _ = case.name.drain(..prefix.len()));
    }
}
