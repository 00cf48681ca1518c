//! Remembers, by content, what a build was made from.
//!
//! Cargo goes by modification time, so a source that is moved in with an older time (`mv`,
//! `cp -p`, unzip) counts as built already, and the old program would be judged.

use std::collections::BTreeSet;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use judge_load::{Digest, store};
use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
pub struct Record {
    /// What was built, and the digest of its content.
    pub product: PathBuf,
    pub digest: String,
    inputs: Vec<(PathBuf, String)>,
    /// Where a new file could be read in place of an input.
    absent: Vec<PathBuf>,
    variables: Vec<(String, String)>,
}

/// What a compiler read.
#[derive(Default)]
pub struct Inputs {
    pub files: Vec<PathBuf>,
    /// Of the environment, as by Rust's `option_env!`.
    pub variables: Vec<String>,
    /// The folders in which it looks for headers.
    pub searched: Vec<PathBuf>,
}

impl Inputs {
    pub fn of_rules(rules: &str) -> Self {
        let variable =
            |line: &str| Some(line.strip_prefix("# env-dep:")?.split('=').next()?.into());
        Self {
            files: prerequisites(rules),
            variables: rules.lines().filter_map(variable).collect(),
            searched: Vec::new(),
        }
    }
}

/// A digest, since the value may be a secret.
fn digest_of_variable(name: &str) -> String {
    Digest::default().part(format!("{:?}", std::env::var_os(name))).short()
}

impl Record {
    /// The record at `path`, if it can be read and every input is as it was.
    pub fn load_if_current(path: &Path) -> Option<Self> {
        let record: Self = serde_json::from_slice(&std::fs::read(path).ok()?).ok()?;
        let unchanged = |(input, digest): &(PathBuf, String)| {
            Digest::of_file(input).is_ok_and(|now| now == *digest)
        };
        let same = |(name, digest): &(String, String)| digest_of_variable(name) == *digest;
        let is_shadowed = record.absent.iter().any(|path| path.is_file());
        (!is_shadowed && record.inputs.iter().all(unchanged) && record.variables.iter().all(same))
            .then_some(record)
    }

    /// Records a build that began at `started`. If an input has changed since then, nobody knows
    /// which version the compiler saw; no record is kept, and the next run builds again.
    pub fn save(path: &Path, product: &Path, digest: &str, inputs: &Inputs, started: SystemTime) {
        let settled = |input: &PathBuf| {
            let digest = Digest::of_file(input).ok()?;
            let about = input.metadata().ok()?;
            let changed = Duration::new(about.ctime().try_into().ok()?, about.ctime_nsec() as u32);
            // What a build script wrote lies beside the record, and is always new.
            let generated = path.ancestors().nth(2).is_some_and(|state| input.starts_with(state));
            (generated || SystemTime::UNIX_EPOCH + changed <= started)
                .then(|| (input.clone(), digest))
        };
        let variables =
            inputs.variables.iter().map(|name| (name.clone(), digest_of_variable(name)));
        let (present, absent): (Vec<_>, _) =
            rivals(&inputs.files, &inputs.searched).into_iter().partition(|path| path.is_file());
        let inputs = inputs.files.iter().chain(&present).map(settled).collect::<Option<Vec<_>>>();
        let record = inputs.map(|inputs| Self {
            product: product.to_owned(),
            digest: digest.to_owned(),
            inputs,
            absent,
            variables: variables.collect(),
        });
        let json = record.and_then(|record| serde_json::to_vec(&record).ok());
        if json.is_none_or(|json| store::replace(path, &json).is_err()) {
            _ = std::fs::remove_file(path);
        }
    }
}

/// The other places where the compiler may have looked for what it found in a `searched` folder.
fn rivals(inputs: &[PathBuf], searched: &[PathBuf]) -> BTreeSet<PathBuf> {
    let beside = inputs.iter().filter_map(|input| input.parent());
    let folders: BTreeSet<&Path> = searched.iter().map(PathBuf::as_path).chain(beside).collect();
    let names = (inputs.iter())
        .flat_map(|input| searched.iter().filter_map(|folder| input.strip_prefix(folder).ok()));
    let places = names.flat_map(|name| folders.iter().map(move |folder| folder.join(name)));
    places.filter(|place| !inputs.contains(place)).collect()
}

/// The files that Makefile rules, as compilers write them, depend on.
pub fn prerequisites(rules: &str) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for rule in rules.replace("\\\n", " ").lines().filter(|line| !line.starts_with('#')) {
        let Some((_, list)) = rule.split_once(": ") else { continue };
        let list = list.replace("\\ ", "\0").replace("\\#", "#");
        for name in list.split(' ').filter(|name| !name.is_empty()) {
            let name = name.replace('\0', " ");
            // gcc doubles a dollar sign, and rustc does not.
            let plain = !name.contains("$$") || Path::new(&name).exists();
            files.push(PathBuf::from(if plain { name } else { name.replace("$$", "$") }));
        }
    }
    files.sort();
    files.dedup();
    files
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_give_their_prerequisites_with_spaces_restored() {
        let rules = "a.o: my\\ dir/a.c \\\n b\\#1.h\n\nb.h:\n# env-dep:X=a: b\n";
        assert_eq!(prerequisites(rules), ["b#1.h", "my dir/a.c"].map(PathBuf::from));
    }
}
