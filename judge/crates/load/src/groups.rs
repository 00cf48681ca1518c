//! The `[[groups]]` of `problem.toml`.

use judge_model::text::{escape, glob};
use judge_model::{Aggregation, Case, Error, Group, Member, Result, suggestion};
use serde::Deserialize;

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct GroupSettings {
    name: String,
    points: f64,
    /// Patterns. The default is the folder that is named like the group.
    cases: Option<Vec<String>>,
    #[serde(default)]
    requires: Vec<String>,
    #[serde(default)]
    aggregation: Policy,
}

#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Policy {
    /// The worst case decides.
    #[default]
    Min,
    /// The cases share the points equally.
    Sum,
}

/// The root of the groups, if there are any.
pub fn tree(groups: &[GroupSettings], cases: &[Case]) -> Result<Option<Group>> {
    let mut members = Vec::new();
    for (index, settings) in groups.iter().enumerate() {
        let group = settings.resolve(&groups[..index], cases);
        let place = format!("group `{}`", escape(&settings.name));
        members.push(Member::Group(group.map_err(|error| error.at(place))?));
    }
    Ok((!members.is_empty()).then(|| Group { members, ..Group::default() }))
}

impl GroupSettings {
    fn resolve(&self, earlier: &[Self], cases: &[Case]) -> Result<Group> {
        let is_earlier = |name: &String| earlier.iter().any(|group| group.name == *name);
        if self.name.is_empty() || is_earlier(&self.name) {
            return Err(Error::new("the name is empty or taken").help("give each group its own"));
        }
        if !(0.0..=1e9).contains(&self.points) {
            return Err(Error::new(format!("it cannot be worth {} points", self.points))
                .help("give a number from 0 to 1e9"));
        }
        if let Some(name) = self.requires.iter().find(|name| !is_earlier(name)) {
            let known = earlier.iter().map(|group| group.name.as_str());
            let cause = format!("it requires `{}`, which is no group above it", escape(name));
            return Err(Error::new(cause).help(suggestion(name, known)));
        }

        let names = self.pick(cases)?;
        let (aggregation, points) = match self.aggregation {
            Policy::Min => (Aggregation::Min, self.points),
            Policy::Sum => (Aggregation::Sum, self.points / names.len() as f64),
        };
        Ok(Group {
            name: self.name.clone(),
            members: names.into_iter().map(|name| Member::Case { name, points }).collect(),
            aggregation,
            best: Some(self.points),
            requires: self.requires.clone(),
            ..Group::default()
        })
    }

    fn pick(&self, cases: &[Case]) -> Result<Vec<String>> {
        let patterns = self.cases.as_deref().unwrap_or(std::slice::from_ref(&self.name));
        let picks =
            |pattern: &str, name: &str| glob(pattern, name) || glob(&format!("{pattern}/*"), name);
        let names = || cases.iter().map(|case| case.name.as_str());
        let help = "set `cases` to a list of case names, folders, or patterns with * and ?";
        if patterns.is_empty() {
            return Err(Error::new("it has no cases").help(help));
        }
        if let Some(idle) = patterns.iter().find(|p| !names().any(|name| picks(p, name))) {
            return Err(Error::new(format!("no case matches `{}`", escape(idle))).help(help));
        }
        let picked = names().filter(|name| patterns.iter().any(|pattern| picks(pattern, name)));
        Ok(picked.map(str::to_owned).collect())
    }
}
