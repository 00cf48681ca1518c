//! Precompiles `bits/stdc++.h`, which is most of a C++ build, and says when that may be used.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use judge_load::{Cache, Digest};
use judge_model::{Error, FileContext, Input, Inputs, Program, Result};
use judge_process::{Budget, BuildFailure, Cancel, Ending, Execution, Launcher, RealPath};
use serde::{Deserialize, Serialize};

use super::builder::Builder;
use super::rules;
use crate::background::Background;

/// The first argument that makes the judge precompile. The second is a [`Header`].
const FLAG: &str = "--serve-as-precompiler";
const NAME: &str = "bits/stdc++.h";

/// The files of an entry: what a build includes, what the compiler then takes in its place, the
/// rules that say what that was made from, and the names by which those files can be included.
const WRAPPER: &str = "header.h";
const PRECOMPILED: &str = "header.h.gch";
const RULES: &str = "rules";
const NAMES: &str = "names";

/// The header for one compiler and its flags.
#[derive(Serialize, Deserialize)]
pub struct Header {
    state: OsString,
    key: String,
    compiler: OsString,
    words: Vec<String>,
    limit: Duration,
    /// In the sandbox, what the compiler may read.
    toolchains: Option<Vec<OsString>>,
}

/// A header that is made, and that a program may use.
pub struct Ready {
    /// They must come before any other `-include`.
    pub flags: [OsString; 2],
    /// What it was made from, which a build that uses it does not report.
    pub rules: String,
}

impl Header {
    /// `words` build a program. `known` is all else that decides what the compiler does. `None` if
    /// the header's own command cannot be told from those words.
    pub fn new(
        builder: &Builder,
        compiler: &Path,
        words: Vec<String>,
        known: &[Input],
    ) -> Option<Self> {
        let count =
            |wanted: &[&str]| words.iter().filter(|it| wanted.contains(&it.as_str())).count();
        let placeholders = words.iter().filter(|word| word.contains('{')).count();
        let is_plain =
            [count(&["{sources}", "{main}"]), count(&["{program}"]), placeholders] == [1, 1, 2];
        let key = Digest::of((NAME, &words, Digest::of_inputs(known)?));
        let (state, limit) = (builder.state().into(), builder.time_limit);
        let toolchains = judge_process::is_confined()
            .then(|| builder.toolchains().iter().map(OsString::from).collect());
        is_plain.then(|| Self { state, key, compiler: compiler.into(), words, limit, toolchains })
    }

    /// Whether including the header first changes nothing for these sources.
    pub fn suits(sources: &[PathBuf], searched: &[PathBuf]) -> bool {
        let starts =
            |file| fs::read(file).is_ok_and(|it| comes_first(&String::from_utf8_lossy(&it)));
        let beside = sources.iter().filter_map(|source| source.parent());
        let mut folders = searched.iter().map(PathBuf::as_path).chain(beside);
        sources.iter().all(starts) && !folders.any(|folder| folder.join(NAME).exists())
    }

    /// The entry in the cache, once a try to make it has finished.
    pub fn find(&self) -> Option<PathBuf> {
        Cache::new(self.state.as_ref()).find(&self.key)
    }

    /// `None` if it could not be made, or if a file in `searched` hides one that it holds.
    pub fn ready(entry: &Path, searched: &[PathBuf]) -> Option<Ready> {
        let [names, rules] = [NAMES, RULES].map(|name| fs::read_to_string(entry.join(name)).ok());
        let is_hidden = |name| searched.iter().any(|folder| folder.join(name).is_file());
        let flags = ["-include".into(), entry.join(WRAPPER).into()];
        (!names?.lines().any(is_hidden)).then_some(Ready { flags, rules: rules? })
    }

    pub fn make_in_background(&self) {
        let Ok(order) = serde_json::to_string(self) else { return };
        Background::new(self.state.as_ref()).start(&self.key, &[FLAG.as_ref(), order.as_ref()]);
    }

    /// A compiler that refuses leaves an entry too, so that it is not asked on every run.
    fn make(&self, out: &Path, cancel: &Cancel) -> Result<Inputs> {
        let write = |name, text: &str| fs::write(out.join(name), text).on("write to", out);
        write(WRAPPER, &format!("#include <{NAME}>\n"))?;
        let words = self.words.iter().flat_map(|word| match word.as_str() {
            "{sources}" | "{main}" => vec!["-x".into(), "c++-header".into(), out.join(WRAPPER)],
            "{program}" => vec![out.join(PRECOMPILED)],
            _ => vec![word.into()],
        });
        let execution = Execution::new(&Program::new(&self.compiler), Budget::build(self.limit));
        let execution = execution
            .args(words)
            .args(["-c", "-v"])
            .may_read(self.toolchains.iter().flatten())
            .may_write(out);
        let (run, printed) = Launcher::for_compilers(cancel)?.capture(&execution)?;
        let (printed, said) = (String::from_utf8_lossy(&printed), run.stderr.text());
        let mut inputs = rules::inputs(&printed, &[]);
        let is_made = run.succeeded() && !inputs.contains(&Input::Unknown);
        let Some(names) = names(&printed, &said, out).filter(|_| is_made) else {
            _ = fs::remove_file(out.join(PRECOMPILED));
            // A full disk or a kill may pass.
            return match (run.ending, BuildFailure::of_compiler(&said)) {
                (Ending::Exited(_), BuildFailure::Rejected(_)) => Ok(Inputs::new()),
                _ => Err(Error::new(format!("the compiler {}", run.failure()))),
            };
        };
        write(RULES, &printed)?;
        write(NAMES, &Vec::from_iter(names).join("\n"))?;
        inputs.push(Input::Stamp("/usr/local/include".into()));
        Ok(inputs)
    }
}

/// Never returns if this process was started to precompile.
pub fn serve_if_precompiler() {
    let mut words = std::env::args_os().skip(1);
    let order = words.next().filter(|first| first == FLAG).and_then(|_| words.next());
    let header = order.and_then(|it| serde_json::from_slice::<Header>(it.as_encoded_bytes()).ok());
    let Some(header) = header else { return };
    if header.toolchains.is_some() {
        judge_process::confine();
    }
    let state = Path::new(&header.state);
    Background::new(state).work(&header.key, |cancel| {
        Cache::new(state).entry(&header.key, |out| header.make(out, cancel)).map(drop)
    });
    std::process::exit(0);
}

/// The name of each file of `rules` below the folders that the compiler `said` it searches.
fn names(rules: &str, said: &str, out: &Path) -> Option<BTreeSet<String>> {
    let list = said.split_once("<...> search starts here:")?.1.split_once("End of search list")?.0;
    let given = list.lines().map(str::trim).filter(|line| !line.is_empty()).map(PathBuf::from);
    let folders = Vec::from_iter(given.flat_map(|it| it.real_path().into_iter().chain([it])));
    // libstdc++ only asks whether this one exists.
    let mut names = BTreeSet::from(["tbb/tbb.h".to_owned()]);
    for file in rules::prerequisites(rules).iter().filter(|it| it.is_file() && !it.starts_with(out))
    {
        let own =
            Vec::from_iter(folders.iter().filter_map(|it| file.strip_prefix(it).ok()?.to_str()));
        own.first()?;
        names.extend(own.into_iter().map(str::to_owned));
    }
    Some(names)
}

/// Whether only blanks and comments stand before the line that includes the header.
fn comes_first(source: &str) -> bool {
    let mut rest = source.strip_prefix('\u{feff}').unwrap_or(source);
    loop {
        rest = rest.trim_start_matches([' ', '\t', '\r', '\n']);
        let (comment, after) = match rest.get(..2) {
            Some("//") => rest.split_once(['\r', '\n']).unwrap_or_default(),
            Some("/*") => rest[2..].split_once("*/").unwrap_or_default(),
            _ => break,
        };
        // A backslash joins two lines, which can move the end of a comment.
        let joins = |line: &str| {
            let line = line.trim_end_matches(|c: char| c.is_whitespace() || c == '\0');
            let joined = line.strip_suffix('\\').or(line.strip_suffix("??/"));
            joined.is_some_and(|it| rest.starts_with("//") || it.ends_with('*'))
        };
        if comment.split(['\r', '\n']).any(joins) {
            return false;
        }
        rest = after;
    }
    let blank = [' ', '\t'];
    let named =
        rest.strip_prefix('#').and_then(|it| it.trim_start_matches(blank).strip_prefix("include"));
    let named = named.unwrap_or_default().trim_start_matches(blank);
    [format!("<{NAME}>"), format!("\"{NAME}\"")].iter().any(|name| named.starts_with(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_header_comes_first_only_after_blanks_and_whole_comments() {
        let after = |start: &str| comes_first(&format!("{start}#include <bits/stdc++.h>\nint a;"));
        for start in ["", "\u{feff}\r\n\t", "// é\r\n/* a\n \\\n*/ ", "/*/ #define A */\n"] {
            assert!(after(start), "{start:?}");
        }
        for start in [
            "#define A\n",
            "#pragma GCC optimize(3)\n",
            "#if 0\n",
            "int b;\n",
            "// ",
            "/* ",
            "// a \\ \r\n",
            "// a ??/\n",
            "// a\r#define A\n",
            "/* *\\\n/\n#define A\n/* */",
        ] {
            assert!(!after(start), "{start:?}");
        }
        assert!(comes_first("# include\"bits/stdc++.h\"") && !comes_first("#include <vector>"));
    }
}
