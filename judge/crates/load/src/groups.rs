//! The `[[groups]]` of `problem.toml`.

use std::collections::BTreeSet;

use judge_model::names::glob;
use judge_model::text::escape;
use judge_model::{Aggregation, Case, Error, Group, GroupBounds, Member, Result, suggestion};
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
    /// Such as `n <= 1000`, in the names of the spec.
    #[serde(default)]
    bounds: Vec<String>,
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
    if groups.is_empty() {
        return Ok(None);
    }
    let mut sorted: Vec<(&str, usize)> = cases.iter().map(|it| it.name.as_str()).zip(0..).collect();
    sorted.sort_unstable_by_key(|(name, _)| *name);
    let (mut members, mut earlier) = (Vec::new(), BTreeSet::new());
    for settings in groups {
        let group = settings.resolve(&earlier, &sorted);
        earlier.insert(settings.name.as_str());
        let place = format!("group `{}`", escape(&settings.name));
        members.push(Member::Group(group.map_err(|error| error.at(place))?));
    }
    Ok(Some(Group { members, ..Group::default() }))
}

impl GroupSettings {
    pub fn bounds(&self) -> Option<GroupBounds> {
        (!self.bounds.is_empty()).then(|| self.declared())
    }

    pub fn declared(&self) -> GroupBounds {
        GroupBounds {
            group: self.name.clone(),
            cases: self.patterns().to_vec(),
            bounds: self.bounds.clone(),
        }
    }

    fn patterns(&self) -> &[String] {
        self.cases.as_deref().unwrap_or(std::slice::from_ref(&self.name))
    }

    fn resolve(&self, earlier: &BTreeSet<&str>, cases: &[(&str, usize)]) -> Result<Group> {
        if self.name.is_empty() || earlier.contains(self.name.as_str()) {
            return Err(Error::new("the name is empty or taken").help("give each group its own"));
        }
        if !(0.0..=1e9).contains(&self.points) {
            return Err(Error::new(format!("it cannot be worth {} points", self.points))
                .help("give a number from 0 to 1e9"));
        }
        if let Some(name) = self.requires.iter().find(|name| !earlier.contains(name.as_str())) {
            let cause = format!("it requires `{}`, which is no group above it", escape(name));
            return Err(Error::new(cause).help(suggestion(name, earlier.iter().copied())));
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

    /// `cases` are the names, sorted, each with its place in the problem's order.
    fn pick(&self, cases: &[(&str, usize)]) -> Result<Vec<String>> {
        let patterns = self.patterns();
        let help = "set `cases` to a list of case names, folders, or patterns with * and ?";
        if patterns.is_empty() {
            return Err(Error::new("it has no cases").help(help));
        }
        let mut picked = BTreeSet::new();
        for pattern in patterns {
            let mut found = matching(pattern, cases);
            found.extend(matching(&format!("{pattern}/*"), cases));
            if found.is_empty() {
                return Err(Error::new(format!("no case matches `{}`", escape(pattern))).help(help));
            }
            picked.extend(found.into_iter().map(|(name, place)| (place, name)));
        }
        Ok(picked.into_iter().map(|(_, name)| name.to_owned()).collect())
    }
}

/// Tries only the names that start as `pattern` does, so a group costs no more than its own cases.
fn matching<'a>(pattern: &str, sorted: &[(&'a str, usize)]) -> Vec<(&'a str, usize)> {
    let start = pattern.split(['*', '?']).next().unwrap_or_default();
    let rest = sorted[sorted.partition_point(|(name, _)| *name < start)..].iter().copied();
    let alike =
        rest.take_while(|(name, _)| *name == start || start != pattern && name.starts_with(start));
    alike.filter(|(name, _)| glob(pattern, name)).collect()
}
