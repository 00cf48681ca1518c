//! Chooses the cases and the solutions of each problem.

use std::collections::BTreeSet;

use judge_model::text::{escape, shown};
use judge_model::{Case, Error, Problem, Result, Warnings, names};

use super::job::{Extent, Job, Plan, PlannedSolution};
use super::request::{Problems, Request, Solutions};
use super::{package, problems, time_limit};
use crate::context::Context;
use crate::generate;
use crate::verify::submissions;

/// A plan but for the time limits that must be derived. That takes long, so it waits until it is
/// known which jobs are this machine's.
#[must_use]
pub struct Draft(pub Plan);

impl Draft {
    /// It has at least one job. The warnings are there after an error too.
    pub fn new(request: &Request, context: Context, warnings: &mut Warnings) -> Result<Self> {
        let mut problems = problems::load(request, context.builder, warnings)?;
        let filed = matches!(request.solutions, Solutions::Filed(_));
        let mut wanted = BTreeSet::new();
        if let Solutions::Filed(patterns) = &request.solutions {
            for (problem, _) in &mut problems {
                package::admit_own(problem, request.workspace, context.builder)?;
            }
            let all: Vec<_> = problems.iter().flat_map(|(it, _)| submissions(it)).collect();
            let all = Vec::from_iter(all.iter().map(|it| it.solution.name.as_str()));
            wanted = names::select("submission", patterns, &all, false)?;
        }
        let all = problems.iter().flat_map(|(it, _)| &it.cases).map(|case| case.name.as_str());
        let picked = names::select("case", &request.patterns, &Vec::from_iter(all), true)?;
        let is_picked = |case: &&Case| picked.is_empty() || picked.contains(&case.name);

        let mut none = Error::new("no problem has both such a case and such a submission")
            .help("leave out --case or --submission");
        let mut jobs = Vec::new();
        for (mut problem, argument) in problems {
            let cases: Vec<Case> = problem.cases.iter().filter(is_picked).cloned().collect();
            if cases.is_empty() && matches!(request.problems, Problems::Named(_)) {
                continue;
            }
            let mut solutions = solutions(request, &problem, context)?;
            solutions.retain(|it| wanted.is_empty() || wanted.contains(&it.solution.name));
            match (&request.solutions, &request.problems) {
                _ if !solutions.is_empty() => {}
                _ if !wanted.is_empty() => continue,
                (Solutions::Own, Problems::Named(names)) if names.is_empty() => {
                    none = unsolved(request, &problem.id);
                    warnings.push(none.message.clone());
                    continue;
                }
                (Solutions::Own, _) => return Err(unsolved(request, &problem.id)),
                _ => {}
            }
            let cases = generate::package::cases(&mut problem, cases, context)?;
            let mut answers =
                problem.cases.iter().chain(&cases).filter_map(|it| it.answer.as_deref());
            judge_process::hide_answers(&mut answers)?;
            jobs.push(Job { argument, solutions, inspects: filed, ..Job::new(problem, cases) });
        }
        let mut solutions =
            jobs.iter().flat_map(|job| &job.solutions).map(|it| &it.solution.source);
        let stand_in = solutions.find_map(|source| context.builder.stand_in(source));
        warnings.extend(stand_in.map(str::to_owned));
        let mut options = request.options;
        // Only a table shows how slow the slow ones are.
        if filed && options.extent == Extent::Every {
            options.extent = Extent::Table;
        }
        let plan = Plan { jobs, options, shard: None };
        if plan.jobs.is_empty() { Err(none) } else { Ok(Self(plan)) }
    }

    pub fn finish(mut self, context: Context) -> Result<Plan> {
        let jobs = self.0.jobs.iter_mut().filter(|job| !job.solutions.is_empty());
        time_limit::set(jobs.collect(), self.0.options, context)?;
        Ok(self.0)
    }
}

fn solutions(
    request: &Request,
    problem: &Problem,
    context: Context,
) -> Result<Vec<PlannedSolution>> {
    let one = match &request.solutions {
        Solutions::Own => problem.solution.clone().or_else(|| {
            let accepted = problem.submissions.iter().filter(|it| it.must_pass());
            let mut accepted = accepted.map(|it| &it.solution);
            accepted.find(|it| context.builder.lack(&it.source).is_none()).cloned()
        }),
        Solutions::Given(solution) => Some(solution.clone()),
        Solutions::None => None,
        Solutions::Filed(_) => {
            let planned = submissions(problem)
                .into_iter()
                .map(|it| PlannedSolution { rules: it.rules, ..it.solution.into() });
            return Ok(planned.collect());
        }
    };
    one.into_iter().map(|it| Ok(package::admit(it, problem, context.builder)?.into())).collect()
}

fn unsolved(request: &Request, id: &str) -> Error {
    let help = match request.workspace.filter(|workspace| workspace.has(id)) {
        Some(it) => format!("write {}, or give --solution FILE", shown(&it.solution_path(id))),
        None => "give --solution FILE".to_owned(),
    };
    let verb = if matches!(request.problems, Problems::One(_)) { "test" } else { "judge" };
    Error::new(format!("`{}` has no solution to {verb}", escape(id))).help(help)
}
