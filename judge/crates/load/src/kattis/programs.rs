//! A package's programs: their languages, and the files that are laid over a solution.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use judge_model::text::{self, shown};
use judge_model::{Bytes, Error, Files, Result, Source, Terms};

use crate::cache::Cache;
use crate::files::{file_name, files_in, list, read_tree};
use crate::ignored::is_support_file;

/// Kattis's code for a language, our row of the language table, and the extensions.
const LANGUAGES: [(&str, &str, &[&str]); 11] = [
    ("cpp", "cpp", &["cpp", "cc", "cxx", "c++", "C"]),
    ("c", "c", &["c"]),
    ("java", "java", &["java"]),
    ("kotlin", "kotlin", &["kt"]),
    ("python3", "python", &["py", "py3"]),
    ("python3", "pypy", &[]),
    ("python2", "python2", &["py2"]),
    ("rust", "rust", &["rs"]),
    ("go", "go", &["go"]),
    ("javascript", "javascript", &["js"]),
    ("csharp", "csharp", &["cs"]),
];

/// The programs that are directly in `folder`.
pub fn programs_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_program = |path: &PathBuf| {
        let name = file_name(path);
        !name.starts_with('-') && !name.eq_ignore_ascii_case("readme") && !is_support_file(path)
    };
    Ok(list(folder)?.into_iter().map(|(path, _)| path).filter(is_program).collect())
}

/// `code` is Kattis's name for the language, where the package states one.
pub fn program(path: PathBuf, code: Option<&str>) -> Files {
    let language = code.or_else(|| is_python2(&path).then_some("python2")).map(|code| {
        // `python3numpy` is CPython.
        let code = if code == "python3" { "pypy" } else { code };
        let code = code.trim_end_matches("gmp").trim_end_matches("numpy");
        LANGUAGES.iter().find(|row| row.0 == code).map_or(code, |row| row.1).to_owned()
    });
    with_cpp23(Files { path, language, ..Files::default() })
}

/// `files`, which find one another in the working folder.
pub fn with_own_files(files: Files) -> Files {
    Files { beside: files.path.is_dir().then(|| files.path.clone()), ..files }
}

fn with_cpp23(mut files: Files) -> Files {
    let names = if files.path.is_dir() {
        files_in(&files.path).unwrap_or_default()
    } else {
        vec![files.path.clone()]
    };
    let code = |name: &PathBuf| {
        let extension = name.extension()?.to_str()?;
        LANGUAGES.iter().find(|row| row.2.contains(&extension)).map(|row| row.0)
    };
    let codes = Vec::from_iter(names.iter().filter_map(code));
    let by_names = !codes.is_empty() && codes.iter().all(|code| *code == "cpp");
    if files.language.as_ref().map_or(by_names, |language| language == "cpp")
        && files.flags.is_empty()
    {
        // The name that older compilers know too.
        files.flags.push("-std=gnu++2b".to_owned());
    }
    files
}

/// Whether it is a compiled program, for Linux, macOS or Windows.
pub fn is_binary(path: &Path) -> bool {
    let mut start = Vec::new();
    _ = File::open(path).and_then(|file| file.take(64).read_to_end(&mut start));
    let marks: [&[u8]; 4] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ"];
    start.contains(&0) && marks.iter().any(|mark| start.starts_with(mark))
}

fn is_python2(path: &Path) -> bool {
    read_tree(path).unwrap_or_default().iter().any(|(name, text)| {
        let first = text::lines(text).next().unwrap_or_default();
        name.extension().is_some_and(|extension| extension == "py")
            && first.starts_with(b"#!")
            && memchr::memmem::find(first, b"python2").is_some()
    })
}

/// Kattis's code for the language of `files`. Of one that we do not know, the extension.
fn code_of(files: &Files) -> Result<String> {
    if let Some(language) = &files.language {
        let row = LANGUAGES.iter().find(|row| row.1 == language);
        return Ok(row.map_or(language.as_str(), |row| row.0).to_owned());
    }
    let names = if files.path.is_dir() { files_in(&files.path)? } else { vec![files.path.clone()] };
    let extensions: Vec<&str> =
        names.iter().filter_map(|name| name.extension()?.to_str()).collect();
    let row = LANGUAGES.iter().find(|row| extensions.iter().any(|own| row.2.contains(own)));
    Ok(row.map(|row| row.0).or(extensions.first().copied()).unwrap_or_default().to_owned())
}

/// A solution as a package takes it: in a language and of a size that it allows, and with its
/// included files.
pub fn admit(source: &Source, terms: &Terms, cache: &Cache) -> Result<Source> {
    let files = match source {
        _ if *terms == Terms::default() => return Ok(source.clone()),
        Source::Command(_) if terms.included.is_empty() && !terms.needs_grader => {
            return Ok(source.clone());
        }
        Source::Command(_) => {
            return Err(Error::new("the package adds files to each solution (include/, or a grader), which it cannot do to a command")
                .help("give the source with --solution FILE"));
        }
        Source::Binary { path, .. } => &Files { path: path.clone(), ..Files::default() },
        Source::Files(files) => files,
    };
    crate::check_links(&files.path)?;
    let (code, name) = (code_of(files)?, shown(&files.path));
    let is_known = LANGUAGES.iter().any(|row| row.0 == code);
    let allows =
        |allowed: &String| allowed.trim_end_matches("gmp").trim_end_matches("numpy") == code;
    if is_known && !terms.languages.is_empty() && !terms.languages.iter().any(allows) {
        return Err(Error::new(format!(
            "{name} is in {code}, which the package's `languages` does not allow"
        ))
        .help(format!("write it in {}", text::escape(terms.languages.join(" or ")))));
    }
    let mut tree = read_tree(&files.path)?;
    let size = Bytes(tree.values().map(|text| text.len() as u64).sum());
    if let Some(limit) = terms.code_limit.filter(|limit| size > *limit) {
        return Err(Error::new(format!(
            "{name} has {size}, and the package's `limits.code` allows {limit}"
        ))
        .help("shorten it"));
    }

    let files =
        &with_own_files(if terms.wants_cpp23 { with_cpp23(files.clone()) } else { files.clone() });
    let pypy = (terms.wants_pypy && code == "python3").then(|| "pypy".to_owned());
    let language = files.language.clone().or(pypy);
    let Some(folder) = terms.included.get(&code).or(terms.included.get("default")) else {
        if terms.needs_grader {
            return Err(Error::new(format!("{name} cannot be built: it needs a grader, and the package has none that can be used with {}", text::escape(&code)))
                .help("a grader is supported in C and C++"));
        }
        let is_files = matches!(source, Source::Files(_));
        return Ok(if is_files {
            Source::Files(Files { language, ..files.clone() })
        } else {
            source.clone()
        });
    };
    let included = read_tree(folder)?;
    let is_driver = |name: &PathBuf| {
        let stem = name.with_extension("").to_string_lossy().to_lowercase();
        stem == "main" || stem == "__main__"
    };
    let own_start = files.entry.clone().or_else(|| {
        // A class is found by its `main` method, not by its file.
        let by_file = files.path.is_file() && code != "java" && code != "kotlin";
        by_file.then(|| files.path.file_name()?.to_str().map(str::to_owned))?
    });
    let entry = own_start.filter(|_| !included.keys().any(is_driver));
    tree.extend(included);
    let path = cache.tree(Path::new("solution"), &tree)?;
    let language =
        language.or(LANGUAGES.iter().find(|row| row.0 == code).map(|row| row.1.to_owned()));
    Ok(Source::Files(with_own_files(Files { path, entry, language, ..files.clone() })))
}
