//! What each online judge does with a source file: `table.toml`, as `judge.toml` changes it.

use std::collections::BTreeMap;

use judge_model::{Error, OnlineJudge, OnlineJudgeSettings, Problem, Result, Route, suggestion};

pub struct OnlineJudges(BTreeMap<String, OnlineJudge>);

impl OnlineJudges {
    /// The built-in judges, with the `[judges.NAME]` tables of `judge.toml` laid over them.
    pub fn new(overrides: &BTreeMap<String, OnlineJudgeSettings>) -> Self {
        let mut built_in: BTreeMap<String, OnlineJudgeSettings> =
            toml::from_str(include_str!("table.toml")).expect("the built-in table is valid");
        // Where DOMjudge's own client looks for the site.
        built_in.entry("domjudge".to_owned()).or_default().url =
            std::env::var("SUBMITBASEURL").ok().filter(|url| !url.is_empty());
        let mut judges = BTreeMap::new();
        for (name, row) in built_in.into_iter().chain(overrides.clone()) {
            let name = name.to_lowercase();
            let new = || OnlineJudge { name: name.clone(), ..OnlineJudge::plain() };
            let judge = judges.remove(&name).unwrap_or_else(new);
            judges.insert(name, judge.overlay(row));
        }
        Self(judges)
    }

    pub fn named(&self, name: &str) -> Result<&OnlineJudge> {
        self.0.get(&name.to_lowercase()).ok_or_else(|| {
            Error::new(format!("no online judge is called `{name}`"))
                .help(suggestion(name, self.0.keys().map(String::as_str)))
        })
    }

    /// The one at the problem's `url`, or else the one that its `online-judge` names.
    pub fn of(&self, problem: &Problem) -> Result<Option<&OnlineJudge>> {
        let at_url = problem.url.as_deref().and_then(|url| self.for_url(url));
        let (None, Some(name)) = (at_url, &problem.online_judge) else { return Ok(at_url) };
        let judge = self.named(name).map_err(|error| error.at(format_args!("`{}`", problem.id)))?;
        // The user's one DOMjudge may have a row of its own.
        let is_located = |it: &&OnlineJudge| it.route == Route::Domjudge && it.url.is_some();
        Ok(Some(match self.0.values().filter(is_located).collect::<Vec<_>>()[..] {
            [only] if judge.name == "domjudge" && problem.url.is_none() => only,
            _ => judge,
        }))
    }

    /// The online judge at the host of `url`, or at the nearest domain above it.
    pub fn for_url(&self, url: &str) -> Option<&OnlineJudge> {
        let known = self.0.values().filter_map(|judge| Some((judge.distance(url)?, judge)));
        known.min_by_key(|(distance, _)| *distance).map(|(_, judge)| judge)
    }
}
