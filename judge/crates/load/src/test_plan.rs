//! The `[[tests]]` of `problem.toml`.

use std::collections::HashSet;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use judge_model::text::escape;
use judge_model::{Error, Result, Source, TestSet};
use serde::Deserialize;

use crate::store::check_name;

const MOST_CASES: u32 = 10_000;

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct TestSettings {
    name: String,
    count: Option<NonZeroU32>,
    generator: Option<PathBuf>,
    #[serde(default)]
    args: Vec<String>,
    #[serde(default)]
    bounds: Vec<String>,
}

/// Paths count from `folder`.
pub fn sets(tests: &[TestSettings], folder: &Path) -> Result<Vec<TestSet>> {
    let mut names = HashSet::new();
    let set = |it: &TestSettings| {
        let (name, count) = (&it.name, it.count.map_or(1, u32::from));
        let refuse = |error: Error| Err(error.at(format!("tests `{}`", escape(name))));
        if let Err(error) = check_name(&format!("{name}/1")) {
            return refuse(error);
        }
        // Some file systems ignore letter case.
        if !names.insert(name.to_lowercase()) {
            return refuse(Error::new("the name is taken").help("give each [[tests]] its own"));
        }
        if count > MOST_CASES {
            return refuse(Error::new(format!("`count` is over {MOST_CASES}")).help("lower it"));
        }
        Ok(TestSet {
            name: name.clone(),
            count,
            generator: it.generator.as_ref().map(|path| Source::file(folder.join(path))),
            args: it.args.clone(),
            bounds: it.bounds.clone(),
        })
    };
    tests.iter().map(set).collect()
}
