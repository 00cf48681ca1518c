//! Java's rules for names: what a source file must be called, and which class starts a program.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};

use judge_model::{FileContext, Input, Inputs, Result, text};

use super::languages::visible_files;
use super::sources::{SourceFiles, list};

/// What a source file declares at its top level.
#[derive(Debug, Default, PartialEq)]
struct Outline {
    package: PathBuf,
    classes: Vec<String>,
    public: Option<String>,
}

impl Outline {
    fn of_file(path: &Path) -> Self {
        let bytes = fs::read(path).unwrap_or_default();
        Self::of(&String::from_utf8_lossy(&text::decoded(&bytes).unwrap_or_default()))
    }

    fn of(source: &str) -> Self {
        let (mut outline, mut is_public) = (Self::default(), false);
        for pair in top_level_words(source).windows(2) {
            match pair[0] {
                "package" => outline.package = pair[1].split('.').collect(),
                "public" => is_public = true,
                "class" | "interface" | "enum" | "record" => {
                    outline.classes.push(pair[1].to_owned());
                    if std::mem::take(&mut is_public) {
                        outline.public.get_or_insert(pair[1].to_owned());
                    }
                }
                _ => {}
            }
        }
        outline
    }
}

/// The words outside all brackets, comments and literals. A dotted name is one word.
fn top_level_words(mut rest: &str) -> Vec<&str> {
    const SKIPPED: [[&str; 2]; 5] =
        [["//", "\n"], ["/*", "*/"], ["\"\"\"", "\"\"\""], ["\"", "\""], ["'", "'"]];
    let in_word = |c: char| c.is_alphanumeric() || "_$.".contains(c);
    let (mut words, mut depth) = (Vec::new(), 0);
    while let Some(first) = rest.chars().next() {
        if let Some([open, close]) = SKIPPED.into_iter().find(|[open, _]| rest.starts_with(open)) {
            let mut inside = rest[open.len()..].chars();
            while !inside.as_str().starts_with(close)
                && let Some(c) = inside.next()
            {
                if c == '\\' && first != '/' {
                    inside.next();
                }
            }
            rest = inside.as_str().strip_prefix(close).unwrap_or_default();
        } else if in_word(first) {
            let word;
            (word, rest) = rest.split_at(rest.find(|c| !in_word(c)).unwrap_or(rest.len()));
            words.extend((depth == 0).then_some(word));
        } else {
            depth += i64::from("{(".contains(first)) - i64::from("})".contains(first));
            rest = &rest[first.len_utf8()..];
        }
    }
    words
}

/// javac wants a public class in a file of its own name; online judges rename the file to suit.
pub fn public_class(source: &Path) -> Option<String> {
    Outline::of_file(source).public
}

/// The folder in which javac finds the classes that the program names.
pub fn source_root(files: &SourceFiles) -> PathBuf {
    let (package, folder) = (Outline::of_file(&files.main).package, files.main.parent());
    let above = folder.filter(|folder| folder.ends_with(&package));
    above.and_then(|it| it.ancestors().nth(package.iter().count())).unwrap_or(&files.base).into()
}

/// The sources as javac takes them. One that has a BOM or the wrong name is copied into `out`,
/// where javac looks first; so is a file beside the program, if it has a BOM.
pub fn acceptable(files: &SourceFiles, out: &Path) -> Result<SourceFiles> {
    let accept = |file: &PathBuf, is_own: bool| {
        let (bytes, outline) = (fs::read(file).on("read", file)?, Outline::of_file(file));
        let decoded = text::decoded(&bytes).on("read", file)?;
        let name = outline.public.filter(|_| is_own).map(|class| PathBuf::from(class + ".java"));
        let name = name.unwrap_or_else(|| file.file_name().unwrap_or_default().into());
        if file.ends_with(&name) && *decoded == *bytes {
            return Ok(file.clone());
        }
        let copy = out.join(outline.package).join(name);
        judge_load::store::replace(&copy, &decoded).map(|()| copy)
    };
    for file in list(&files.base).filter(|it| is_source(it) && !files.sources.contains(it)) {
        // If the program needs one that cannot be read, javac says so.
        _ = accept(&file, false);
    }
    let sources = files.sources.iter().map(|file| accept(file, true)).collect::<Result<_>>()?;
    Ok(SourceFiles { sources, main: accept(&files.main, true)?, ..files.clone() })
}

pub fn is_source(file: &Path) -> bool {
    file.extension().is_some_and(|end| end == "java") && file.is_file()
}

/// What javac read below `root`: it compiles every source that it reads, and finds each by the name
/// of a class. A new file in the folder of a package could hide an imported class.
pub fn inputs(root: &Path, out: &Path) -> Inputs {
    let mut inputs = Inputs::new();
    for class in classes(out) {
        let source = root.join(class).with_extension("java");
        inputs.extend(source.parent().filter(|it| *it != root).map(|it| Input::Stamp(it.into())));
        inputs.push(Input::File(source));
    }
    inputs
}

/// The class files in `out`, by their paths from there.
fn classes(out: &Path) -> impl Iterator<Item = PathBuf> {
    let files = visible_files(out).unwrap_or_default().into_iter();
    let classes = files.filter(|file| file.extension().is_some_and(|end| end == "class"));
    classes.filter_map(move |file| file.strip_prefix(out).ok().map(Path::to_owned))
}

/// The compiled class that has a `main` method. Of several, one from `main_file` comes first: the
/// public one, then one named like the file or `Main`, then the first.
pub fn main_class(out: &Path, main_file: &Path) -> String {
    let (outline, stem) = (Outline::of_file(main_file), main_file.file_stem().unwrap_or_default());
    let best = classes(out).max_by_key(|file| {
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        let starts = has_main(&fs::read(out.join(file)).unwrap_or_default()) == Some(true);
        let place = outline.classes.iter().position(|it| name.split('$').next() == Some(it));
        let is_public = outline.public.as_deref() == Some(&name);
        (starts, place.is_some(), is_public, *name == *stem, name == "Main", Reverse(place))
    });
    let best = best.map_or(stem.into(), |file| file.with_extension(""));
    Vec::from_iter(best.iter().map(|part| part.to_string_lossy())).join(".")
}

/// Whether a class file declares a method that the JVM can start with.
fn has_main(mut bytes: &[u8]) -> Option<bool> {
    fn number(bytes: &mut &[u8], size: usize) -> Option<usize> {
        Some(bytes.split_off(..size)?.iter().fold(0, |sum, &byte| sum << 8 | usize::from(byte)))
    }
    let bytes = &mut bytes;
    bytes.split_off(..8)?;
    let (count, mut constants) = (number(bytes, 2)?, vec![&[][..]]);
    while constants.len() < count {
        let (size, slots) = match number(bytes, 1)? {
            1 => (number(bytes, 2)?, 1),
            5 | 6 => (8, 2),
            7 | 8 | 16 | 19 | 20 => (2, 1),
            15 => (3, 1),
            _ => (4, 1),
        };
        constants.extend(std::iter::repeat_n(bytes.split_off(..size)?, slots));
    }
    bytes.split_off(..6)?;
    let interfaces = number(bytes, 2)?;
    bytes.split_off(..2 * interfaces)?;
    // The fields and then the methods, which have one layout.
    for _ in 0..2 {
        for _ in 0..number(bytes, 2)? {
            let [_flags, name, kind] = [number(bytes, 2)?, number(bytes, 2)?, number(bytes, 2)?];
            let [name, kind] = [*constants.get(name)?, *constants.get(kind)?];
            if name == b"main" && matches!(kind, b"([Ljava/lang/String;)V" | b"()V") {
                return Some(true);
            }
            for _attribute in 0..number(bytes, 2)? {
                let size = number(bytes, 2).and(number(bytes, 4))?;
                bytes.split_off(..size)?;
            }
        }
    }
    Some(false)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_declarations_at_the_top_level_count() {
        let source = r#"package a.b; import x.record.Y; /* public class Old {} */ // public class C\
            @Of(Z.class) class A { public class In { char c = '}'; String s = "\"}", t = """
            "}"""; } } final public class Main {} enum E {}"#;
        let (classes, public) = (["A", "Main", "E"].map(String::from).into(), Some("Main".into()));
        assert_eq!(Outline::of(source), Outline { package: "a/b".into(), classes, public });
    }

    #[test]
    fn no_source_or_class_file_causes_a_panic() {
        let pieces =
            ["/*", "*/", "//", "\n", "\"", "'", "\\", "{", ")", "é", "class ", "\0", "\x01"];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let text: String = (0..30).filter_map(|_| random.choice(pieces)).collect();
            assert!(top_level_words(&text).iter().all(|word| text.contains(word)));
            assert_ne!(has_main(text.as_bytes()), Some(true));
        }
    }
}
