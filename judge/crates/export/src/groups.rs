//! The folders of `data/`: which cases each holds, and how it scores.
//!
//! The format's groups do not nest, their cases are all worth the same, and only one that is all or
//! nothing can be required. So a group of ours may become several folders, and a case several files.

use std::collections::{BTreeMap, BTreeSet};

use judge_model::text::escape;
use judge_model::{Aggregation, Case, Error, Group, Member, Result, ScorePolicy, falls_short};

use crate::names;
use crate::package::Package;

pub struct Folder<'a> {
    /// From `data/`.
    pub path: String,
    /// The group of ours that its cases are in.
    pub group: Option<&'a str>,
    pub cases: Vec<&'a Case>,
    pub scoring: Option<Scoring>,
}

pub struct Scoring {
    /// `None` is no bound.
    pub best: Option<u64>,
    pub aggregation: Aggregation,
    /// The indices of earlier folders.
    pub requires: Vec<usize>,
}

impl<'a> Folder<'a> {
    fn plain(path: &str, cases: Vec<&'a Case>) -> Self {
        Self { path: path.to_owned(), group: None, cases, scoring: None }
    }

    /// What a pass scores here, unless it is all or nothing.
    pub fn worth(&self) -> Option<f64> {
        let Some(Scoring { best, aggregation, .. }) = &self.scoring else { return Some(0.0) };
        match aggregation {
            Aggregation::Sum => Some((*best)? as f64 / self.cases.len() as f64),
            Aggregation::Min => Some((*best)? as f64),
            _ => None,
        }
    }
}

/// The problem's best score, if it has one.
pub fn best(folders: &[Folder]) -> Option<u64> {
    folders.iter().find(|it| it.path == "secret")?.scoring.as_ref()?.best
}

/// Such as `sample`, `sample-1`, `example2` or `samples/a`.
pub fn is_sample(case: &Case) -> bool {
    let first = case.name.split('/').next().unwrap_or_default().to_lowercase();
    let word = first.trim_matches(|c: char| c.is_ascii_digit() || "-_. ".contains(c));
    ["sample", "samples", "example", "examples"].contains(&word)
}

pub fn folders<'a>(package: &mut Package<'a>) -> Result<Vec<Folder<'a>>> {
    let (problem, all) = (package.request.problem, package.request.cases);
    let (samples, mut secret): (Vec<_>, Vec<_>) = all.iter().partition(|case| is_sample(case));
    if samples.is_empty() {
        package.warn("no case is named like `sample` or `sample-1`, so the package has no samples");
    }
    let mut folders = Vec::new();
    match &problem.scoring {
        Some(root) => folders = scored(package, root)?,
        None if problem.objective.is_some() => {
            let scoring = Scoring { best: None, aggregation: Aggregation::Sum, requires: vec![] };
            let secret = Folder::plain("secret", all.iter().collect());
            folders.push(Folder { scoring: Some(scoring), ..secret });
        }
        None => {
            if secret.is_empty() {
                package.warn("every case is a sample, so the samples are the secret cases too");
                secret.clone_from(&samples);
            }
            folders.push(Folder::plain("secret", secret));
        }
    }
    folders.extend((!samples.is_empty()).then(|| Folder::plain("sample", samples)));
    Ok(folders)
}

fn scored<'a>(package: &Package<'a>, root: &'a Group) -> Result<Vec<Folder<'a>>> {
    let all = package.request.cases;
    let mut flat = Flattener {
        package,
        root,
        places: all.iter().zip(0..).map(|(case, at)| (case.name.as_str(), at)).collect(),
        folders: Vec::new(),
        gates: BTreeMap::new(),
    };
    flat.group(root, &[])?;
    let placed = flat.folders.iter().flat_map(|it| &it.cases).map(|case| case.name.as_str());
    let placed = BTreeSet::from_iter(placed);
    let left = all.iter().filter(|case| !placed.contains(case.name.as_str()) && !is_sample(case));
    let mut folders = flat.folders;
    let left = Folder::plain("ungrouped", left.collect());
    if !left.cases.is_empty() {
        let scoring = Scoring { best: Some(0), aggregation: Aggregation::Min, requires: vec![] };
        folders.push(Folder { scoring: Some(scoring), ..left });
    }
    let names = names::in_order(&Vec::from_iter(folders.iter().map(|it| it.path.as_str())));
    folders.iter_mut().zip(names).for_each(|(it, name)| it.path = format!("secret/{name}"));
    let best = Some(folders.iter().filter_map(|it| it.scoring.as_ref()?.best).sum());
    let scoring = Scoring { best, aggregation: Aggregation::Sum, requires: Vec::new() };
    folders.push(Folder { scoring: Some(scoring), ..Folder::plain("secret", Vec::new()) });
    Ok(folders)
}

struct Flattener<'a, 'b> {
    package: &'b Package<'a>,
    root: &'a Group,
    /// Of each case, by name.
    places: BTreeMap<&'a str, usize>,
    folders: Vec<Folder<'a>>,
    /// For a group, the folder that is passed exactly if the group is.
    gates: BTreeMap<&'a str, Option<usize>>,
}

impl<'a> Flattener<'a, '_> {
    fn refusal(&self, group: &Group, what: &str) -> Error {
        let place = match group.name.as_str() {
            "" => String::new(),
            name => format!(", as in the group `{}`", escape(name)),
        };
        self.package.cannot_say(&format!("{what}{place}"))
    }

    /// `inherited` are the folders that the groups above it require.
    fn group(&mut self, group: &'a Group, inherited: &[usize]) -> Result<()> {
        if group.ignored {
            return Ok(());
        }
        if let Some(what) = unsayable(group) {
            let help =
                "its groups take the sum or the minimum of their cases, or are all or nothing";
            return Err(self.refusal(group, what).help(help));
        }
        let mut requires = inherited.to_vec();
        for name in &group.requires {
            requires.extend(self.gate(name)?);
        }
        let cases = Vec::from_iter(group.cases());
        let total = cases.iter().map(|(_, points)| points).sum();
        let least = cases.iter().map(|(_, points)| *points).reduce(f64::min).unwrap_or(0.0);
        let is_partial = !self.package.request.problem.needs_answers()
            && group.score_policy != ScorePolicy::Forbidden;
        match group.aggregation {
            _ if cases.is_empty() => {}
            Aggregation::Sum => {
                let mut worths = Vec::from_iter(cases.iter().map(|(_, points)| *points));
                worths.sort_by(f64::total_cmp);
                worths.dedup();
                for worth in worths {
                    let alike = cases.iter().filter(|(_, points)| *points == worth);
                    let alike = Vec::from_iter(alike.map(|(name, _)| *name));
                    let best = worth * alike.len() as f64;
                    self.add(group, &alike, Aggregation::Sum, best, &requires)?;
                }
            }
            aggregation => {
                let names = Vec::from_iter(cases.iter().map(|(name, _)| *name));
                if aggregation == Aggregation::Min && is_partial {
                    self.add(group, &names, aggregation, least, &requires)?;
                } else {
                    let is_min = aggregation == Aggregation::Min;
                    let best = if is_min { least } else { group.best.unwrap_or(total) };
                    let at = self.add(group, &names, Aggregation::PassFail, best, &requires)?;
                    if inherited.is_empty() {
                        self.gates.entry(&group.name).or_insert(Some(at));
                    }
                }
            }
        }
        for member in &group.members {
            if let Member::Group(inner) = member {
                self.group(inner, &requires)?;
            }
        }
        Ok(())
    }

    /// A group that is not all or nothing gets a second folder that is, and is worth nothing.
    fn gate(&mut self, name: &'a str) -> Result<Option<usize>> {
        let group = self.root.all().into_iter().find(|group| group.name == name);
        let Some(group) = group.filter(|_| !self.gates.contains_key(name)) else {
            return Ok(self.gates.get(name).copied().flatten());
        };
        // Groups may require each other in a circle.
        self.gates.insert(name, None);
        let mut requires = Vec::new();
        for name in &group.requires {
            requires.extend(self.gate(name)?);
        }
        let cases = group.all().into_iter().flat_map(Group::cases).map(|(name, _)| name);
        let at = self.add(group, &Vec::from_iter(cases), Aggregation::PassFail, 0.0, &requires)?;
        self.folders[at].path += "-passed";
        self.gates.insert(name, Some(at));
        Ok(Some(at))
    }

    fn add(
        &mut self,
        group: &'a Group,
        names: &[&str],
        aggregation: Aggregation,
        best: f64,
        requires: &[usize],
    ) -> Result<usize> {
        if best < 0.0 || falls_short(0.0, (best - best.round()).abs()) {
            return Err(self
                .refusal(group, &format!("a score of {best}, which is not a whole number"))
                .help("scale the points of all groups, so that each is whole"));
        }
        let places = BTreeSet::from_iter(names.iter().filter_map(|name| self.places.get(name)));
        let name = group.name.strip_prefix("secret/").unwrap_or(&group.name);
        self.folders.push(Folder {
            path: if name.is_empty() { "tests" } else { name }.to_owned(),
            group: Some(&group.name),
            cases: places.into_iter().map(|at| &self.package.request.cases[*at]).collect(),
            scoring: Some(Scoring {
                best: Some(best.round() as u64),
                aggregation,
                requires: requires.to_vec(),
            }),
        });
        Ok(self.folders.len() - 1)
    }
}

/// What an imported package may ask of a group, and the format has no word for.
fn unsayable(group: &Group) -> Option<&'static str> {
    let counts = |member: &&Member| !matches!(member, Member::Group(inner) if inner.ignored);
    let (members, cases) = (group.members.iter().filter(counts).count(), group.cases().count());
    let worths = BTreeSet::from_iter(group.cases().map(|(_, points)| points.to_bits()));
    let is_sum = group.aggregation == Aggregation::Sum;
    Some(match group.aggregation {
        _ if group.grading.is_some() => "a custom grader",
        _ if group.minimise => "a score of which less is better",
        _ if group.failed_score != 0.0 => "points for a case that fails",
        _ if group.score_policy == ScorePolicy::Required && cases > 0 => {
            "a group whose cases have no best score"
        }
        Aggregation::Average | Aggregation::Max => "the average or the maximum of scores",
        _ if is_sum && group.stops_at_failure && members > 1 => "a sum that stops at a failure",
        _ if !is_sum && members > cases => "groups in a group that does not add them up",
        Aggregation::Min if worths.len() > 1 => "the minimum of cases that differ in worth",
        _ => return None,
    })
}
