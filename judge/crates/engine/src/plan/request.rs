//! What the user asked for.

use std::path::PathBuf;

use judge_load::{Settings, Workspace};
use judge_model::Solution;

use super::job::Options;

pub struct Request<'a> {
    pub workspace: Option<&'a Workspace>,
    pub problems: Problems,
    /// Only the cases that these pick, if there are any.
    pub patterns: Vec<String>,
    /// The folder to take the cases from.
    pub tests: Option<PathBuf>,
    pub solutions: Solutions,
    pub settings: Settings,
    pub options: Options,
}

pub enum Problems {
    /// Ids and paths of packages; none is all. It is an error if they have no cases.
    Named(Vec<String>),
    /// A problem of the workspace, which may have no cases yet.
    One(String),
    /// As `One`, for a command that adds cases: a group may still lack its own.
    Growing(String),
}

pub enum Solutions {
    Own,
    Given(Solution),
    /// For `verify`: the problem's own and those filed with it. Patterns pick among them.
    Filed(Vec<String>),
    None,
}

impl<'a> Request<'a> {
    /// One problem to add cases to.
    pub fn growing(workspace: &'a Workspace, id: &str) -> Self {
        Self { problems: Problems::Growing(id.to_owned()), ..Self::one(workspace, id) }
    }

    /// One problem as it is, with no solution.
    pub fn one(workspace: &'a Workspace, id: &str) -> Self {
        Self {
            workspace: Some(workspace),
            problems: Problems::One(id.to_owned()),
            patterns: Vec::new(),
            tests: None,
            solutions: Solutions::None,
            settings: Settings::default(),
            options: Options::default(),
        }
    }
}
