//! Runs a Kattis package's custom grader. What it says is kept in the solution's groups, so the
//! score still follows from the report alone.

use std::collections::HashMap;
use std::fs;

use judge_model::text::{clip, escape};
use judge_model::{CaseResult, Error, FileContext, Grade, Group, Member, Problem, Result};
use judge_process::Launcher;

use super::groups::{KATTIS_VERDICTS, ungraded};
use crate::build::Profile;
use crate::context::Context;
use crate::tools::Tool;

pub struct Grader(Tool);

impl Grader {
    /// The problem's grader, if it has one.
    pub fn build(problem: &Problem, context: Context) -> Result<Option<Self>> {
        let Some(source) = &problem.judging.grader else { return Ok(None) };
        let built = context.build(&[(source.clone(), Profile::Release)])?.remove(0);
        Ok(Some(Self(Tool::new("grader", source, built, problem)?)))
    }

    /// Grades every group that `results` decide, from the leaves up.
    pub fn grade(&self, root: &mut Group, results: &[CaseResult], context: Context) -> Result<()> {
        let _slot = context.pool.slots().take(1);
        let mut launcher = context.pool.launcher(context.cancel)?;
        loop {
            let mut inputs = ungraded(root, results);
            if inputs.is_empty() {
                return Ok(());
            }
            self.fill(root, &mut inputs, &mut launcher)?;
        }
    }

    fn fill(
        &self,
        group: &mut Group,
        inputs: &mut HashMap<String, String>,
        launcher: &mut Launcher,
    ) -> Result<()> {
        if let Some((input, grading)) = inputs.remove(&group.name).zip(group.grading.as_mut()) {
            let place = |error: Error| error.at(format_args!("data/{}", escape(&group.name)));
            grading.grade = Some(self.ask(launcher, &grading.args, input).map_err(place)?);
        }
        group.members.iter_mut().try_for_each(|member| match member {
            Member::Group(inner) => self.fill(inner, inputs, launcher),
            Member::Case { .. } => Ok(()),
        })
    }

    fn ask(&self, launcher: &mut Launcher, args: &[String], input: String) -> Result<Grade> {
        let (tool, file) = (&self.0, launcher.scratch().join("grader-input"));
        fs::write(&file, &input).on("write", &file)?;
        let output = tool.output(launcher, &tool.execution().args(args).reading(file))?;
        let said = String::from_utf8_lossy(&output);
        let grade = || {
            let [name, points] = Vec::from_iter(said.split_whitespace())[..] else { return None };
            let (_, verdict) = KATTIS_VERDICTS.into_iter().find(|(own, _)| *own == name)?;
            let points = judge_check::number::parse(points.as_bytes())?;
            Some(Grade { input, verdict, points })
        };
        grade().ok_or_else(|| {
            Error::new(format!("{tool} printed `{}`", clip(output.trim_ascii(), 60)))
                .help("it must print a verdict and a score, such as `AC 50`")
        })
    }
}
