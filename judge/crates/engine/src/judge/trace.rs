//! Reads the report of a sanitizer, or the trace of Python or Java, for a cause and the user's line.

use std::path::{Path, PathBuf};

use judge_model::text::{self, shown};
use judge_process::RealPath;

type Place = (PathBuf, usize);

/// What went wrong, and the places that led there, innermost first.
type Trace = (String, Vec<Place>);

/// The cause and its place, and below that the line of `sources` itself.
pub fn cause(stderr: &str, sources: &[PathBuf]) -> Option<String> {
    let (what, (file, line)) = find(stderr, sources)?;
    let quoted = source_line(&file, line).unwrap_or_default();
    Some(format!("{} at {}:{line}{quoted}", text::clip(what.as_bytes(), 200), shown(&file)))
}

/// With a line break before it.
pub fn source_line(file: &Path, line: usize) -> Option<String> {
    // A program names the file, and must not have the judge show what the sandbox hides.
    if judge_process::is_confined() && !judge_load::is_code(&file.real_path().ok()?) {
        return None;
    }
    let source = std::fs::read(file).ok()?;
    let text = text::lines(&source).nth(line.checked_sub(1)?)?.trim_ascii();
    Some(format!("\n{line} | {}", text::clip(text, text::WIDTH)))
}

fn find(stderr: &str, sources: &[PathBuf]) -> Option<(String, Place)> {
    let lines = &Vec::from_iter(stderr.lines());
    [sanitizer, python, java].into_iter().find_map(|read| {
        let (what, places) = read(lines, sources)?;
        // A header or module beside the sources counts only if none of them is on the stack.
        let own = places.iter().find(|place| sources.contains(&place.0)).or(places.first());
        Some((what, own?.clone()))
    })
}

/// The file in a folder of `sources` that `frame` names, and the number that follows `joint`.
fn place(frame: &str, joint: &str, sources: &[PathBuf]) -> Option<Place> {
    let slashed = |path: &Path| String::from_utf8_lossy(&text::slashed(path)).into_owned();
    let frame = slashed(frame.as_ref());
    sources.iter().filter_map(|source| source.parent()).find_map(|folder| {
        let (_, rest) = frame.split_once(&slashed(&folder.join("")))?;
        let (name, rest) = rest.split_once(joint)?;
        Some((folder.join(name), number(rest)?))
    })
}

fn number(text: &str) -> Option<usize> {
    text.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

fn sanitizer(lines: &[&str], sources: &[PathBuf]) -> Option<Trace> {
    const MARKS: [&str; 2] = [": runtime error: ", "ERROR: AddressSanitizer: "];
    let at = lines.iter().rposition(|line| MARKS.iter().any(|mark| line.contains(mark)))?;
    let what = match MARKS.map(|mark| lines[at].split_once(mark)) {
        [Some((_, what)), _] => undefined(what),
        [_, found] => match found?.1.split([' ', ':']).next()? {
            "ABRT" => aborted(&lines[at.saturating_sub(6)..at]),
            "SEGV" => "an invalid memory access".to_owned(),
            "FPE" => "an arithmetic error".to_owned(),
            kind if kind.contains("-buffer-") => format!("an access outside an array ({kind})"),
            kind => kind.to_owned(),
        },
    };
    // Later stacks say where the memory was allocated.
    let is_frame = |line: &&&str| line.trim_start().starts_with('#');
    let stack = lines[at..].iter().skip_while(|line| !is_frame(line)).take_while(is_frame);
    let frames = [&lines[at]].into_iter().chain(stack);
    Some((what, frames.filter_map(|frame| place(frame, ":", sources)).collect()))
}

fn undefined(what: &str) -> String {
    match what {
        _ if what.contains("with insufficient space") => "an access outside an array".to_owned(),
        _ if what.contains("end of a value-returning") => {
            "a missing `return` in the function".to_owned()
        }
        _ => what.to_owned(),
    }
}

/// Why the program called `abort`, by the lines that came `before` the report.
fn aborted(before: &[&str]) -> String {
    let after = |mark| before.iter().rev().find_map(|line| Some(line.split_once(mark)?.1));
    // libc++, which Apple's clang has, says in words what is wrong.
    if let Some((_, words)) = after(": assertion ").and_then(|it| it.split_once(" failed: ")) {
        return words.to_owned();
    }
    match (after("Assertion "), after("after throwing an instance of ")) {
        (Some("'__n < this->size()' failed." | "'__pos <= size()' failed."), _) => {
            "an index is past the end of a container".to_owned()
        }
        (Some("'!this->empty()' failed." | "'!empty()' failed."), _) => {
            "an element is taken from an empty container".to_owned()
        }
        (Some(condition), _) => format!("the assertion {}", condition.trim_end_matches('.')),
        (_, Some(kind)) => {
            let what = after("what():").map(|what| format!(": {}", what.trim()));
            format!("an uncaught {}{}", kind.trim_matches('\''), what.unwrap_or_default())
        }
        _ => "a call of `abort`".to_owned(),
    }
}

fn python(lines: &[&str], sources: &[PathBuf]) -> Option<Trace> {
    let start = lines.iter().rposition(|it| it.ends_with("Traceback (most recent call last):"))?;
    let end =
        start + 1 + lines[start + 1..].iter().position(|it| it.starts_with(char::is_alphabetic))?;
    let frames = lines[start..end].iter().rev().filter(|line| line.starts_with("  File \""));
    let places = frames.filter_map(|frame| place(frame, "\", line ", sources));
    Some((lines[end].to_owned(), places.collect()))
}

/// The last exception with a frame of the user's is the cause of those before it.
fn java(lines: &[&str], sources: &[PathBuf]) -> Option<Trace> {
    let place = |frame: &&str| {
        let (method, rest) = frame.split_once('(')?;
        let (name, line) = rest.split_once(':')?;
        // The runtime's own methods start with their module.
        let main = sources.first().filter(|_| !method.contains('/'))?;
        let named = sources.iter().find(|source| source.ends_with(name)).cloned();
        let beside = Some(main.with_file_name(name)).filter(|file| file.is_file());
        // A file that is not named after its public class was compiled as a copy that is.
        let copied = (sources.len() == 1 && main.extension() == Path::new(name).extension())
            .then(|| main.clone());
        Some((named.or(beside).or(copied)?, number(line)?))
    };
    lines.chunk_by(|_, next| next.starts_with("\tat ")).rev().find_map(|block| {
        let places = Vec::from_iter(block[1..].iter().filter_map(place));
        let what =
            block[0].split_once("Exception in thread \"").and_then(|it| it.1.split_once("\" "));
        let what = what.map_or(block[0], |it| it.1).trim_start_matches("Caused by: ");
        (!places.is_empty()).then(|| (what.trim_start_matches("java.lang.").to_owned(), places))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const REPORT: &str = "==7==ERROR: AddressSanitizer: heap-use-after-free on address 0x1
READ of size 4
    #0 0x1 in std::max(int) /usr/include/algo.h:5
    #1 0x2 in get() /my code/lib.h:9:2
    #2 0x3 in main /my code/a.cpp:14:3

freed by thread T0 here:
    #0 0x4 in main /my code/a.cpp:3";

    #[test]
    fn the_line_is_of_the_source_and_of_the_first_stack() {
        let sources = &["/my code/a.cpp".into()];
        let found = |report: &str| find(report, sources).map(|(_, place)| place);
        assert_eq!(found(REPORT), Some(("/my code/a.cpp".into(), 14)));
        assert_eq!(found(&REPORT.replace("a.cpp:14", "")), Some(("/my code/lib.h".into(), 9)));
        assert_eq!(found(&REPORT.replacen("/my code", "/usr", 2)), None);
    }

    #[test]
    fn an_assertion_of_libcxx_is_given_in_its_own_words() {
        let said =
            "/c++/v1/vector:1436: assertion __n < size() failed: vector[] index out of bounds";
        assert_eq!(aborted(&[said]), "vector[] index out of bounds");
    }

    #[test]
    fn any_jumble_of_reports_gives_a_place_of_the_users_or_none() {
        let pieces = "Traceback (most recent call last):|  File \"/my code/a.cpp\", line 2|\tat |Main.f(a.cpp:1)|\
            Assertion |: runtime error: |é|:|ERROR: AddressSanitizer: ABRT|\n|\n|\n";
        let pieces = Vec::from_iter(pieces.split('|').chain(REPORT.lines()));
        let mut random = fastrand::Rng::with_seed(12);
        for _ in 0..2000 {
            let text: String = (0..20).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let found = find(&text, &["/my code/a.cpp".into()]);
            assert!(found.is_none_or(|(_, (file, _))| file.starts_with("/my code")), "{text}");
        }
    }
}
