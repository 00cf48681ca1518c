//! Which cases a submission must still run on, given its results so far.
//!
//! A case is needed while it could change the submission's score or its standing. There are two
//! exceptions, which the conclusion lists as unchecked: a forbidden verdict is not looked for after
//! a TLE that is permitted, nor behind `on_reject: break`.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use judge_model::{CaseResult, ExpectedScore, Rule, RuleBasis, TimingRole, Verdict};

use super::range::slow_margin;
use super::rules::{covers, forbidden, forbids, timing_role, verdict_under};
use crate::plan::{Extent, Job};
use crate::score::{Prospect, prospect};

/// How many times the limit a slow run may take, unless the problem asks for a wider margin.
const PATIENCE: f64 = 2.0;

pub struct Needs<'a> {
    job: &'a Job,
    extent: Extent,
    /// Each with whether it covers each case.
    rules: Vec<(&'a Rule, Vec<bool>)>,
    results: Vec<CaseResult>,
    /// The index of each result's case.
    places: Vec<usize>,
    wanted: Vec<bool>,
    /// The cases that were stopped even with patience.
    stopped: Vec<usize>,
    /// For each case, its groups and rules. A second like failure among the same decides no more.
    kinds: Vec<Vec<usize>>,
    failures: HashSet<(Vec<usize>, Verdict, bool, bool)>,
}

impl<'a> Needs<'a> {
    pub fn new(job: &'a Job, rules: &'a [Rule], extent: Extent) -> Self {
        let names = || job.cases.iter().map(|case| &case.name);
        let rules = Vec::from_iter(
            rules.iter().map(|it| (it, names().map(covers(it)).collect::<Vec<_>>())),
        );
        let mut groups = HashMap::<&str, Vec<usize>>::new();
        for (number, group) in job.problem.scoring.iter().flat_map(|root| root.all()).enumerate() {
            group.cases().for_each(|(name, _)| groups.entry(name).or_default().push(number));
        }
        let kind = |(at, name): (usize, &String)| {
            let covered = rules.iter().map(|(_, covered)| usize::from(covered[at]));
            covered.chain(groups.remove(name.as_str()).unwrap_or_default()).collect()
        };
        let (kinds, wanted) =
            (names().enumerate().map(kind).collect(), vec![true; job.cases.len()]);
        let (results, places, stopped, failures) = Default::default();
        Self { job, extent, rules, results, places, wanted, stopped, kinds, failures }
    }

    pub fn wants(&self, at: usize) -> bool {
        self.wanted[at]
    }

    pub fn results(&self) -> &[CaseResult] {
        &self.results
    }

    pub fn permits(&self, at: usize, verdict: Verdict) -> bool {
        !self.rules.iter().any(|(rule, covered)| covered[at] && forbids(rule, verdict))
    }

    pub fn may_be_slow(&self) -> bool {
        let forbids_tle = |it: &Rule| it.scope.is_none() && forbids(it, Verdict::TimeLimit);
        self.extent == Extent::Needed && !self.rules.iter().any(|(rule, _)| forbids_tle(rule))
    }

    /// The longer limit for a case, while it matters how slow the submission is. A first TLE gets
    /// it too, since that costs less than to confirm one.
    pub fn patience(&self, at: usize) -> Option<Duration> {
        let is_open = |(rule, covered): &(&Rule, Vec<bool>)| {
            timing_role(rule) != TimingRole::Neither
                && covered[at]
                && !self.stopped.iter().any(|&other| covered[other])
        };
        let matters = self.stopped.is_empty() || self.rules.iter().any(is_open);
        let factor = self.job.problem.timing.slow_factor.clamp(PATIENCE, 100.0);
        (matters && self.extent != Extent::Distinct).then(|| self.job.limits.time.mul_f64(factor))
    }

    /// Takes the result of the next case that is wanted. True if fewer may be wanted now.
    pub fn hear(&mut self, at: usize, result: CaseResult) -> bool {
        self.stopped.extend(result.overrun.filter(|it| it.stopped).map(|_| at));
        let is_news = !result.passed() && {
            let (kind, is_slow) = (self.kinds[at].clone(), self.is_safely_slow(&result));
            self.failures.insert((kind, result.verdict, result.is_valid(), is_slow))
        };
        let ends_a_group = self.kinds.get(at + 1) != Some(&self.kinds[at]);
        self.places.push(at);
        self.results.push(result);
        let reconsiders =
            self.extent == Extent::Needed && (is_news || ends_a_group && !self.failures.is_empty());
        if reconsiders {
            let needed = self.needed();
            self.wanted.iter_mut().zip(needed).for_each(|(wanted, needed)| *wanted &= needed);
        }
        reconsiders
    }

    /// There has been a failure.
    fn needed(&self) -> Vec<bool> {
        let (problem, cases) = (&*self.job.problem, &self.job.cases);
        let scored = self.rules.iter().filter(|(rule, _)| rule.score.is_some());
        let named = Vec::from_iter(scored.filter_map(|(it, _)| Some(&*it.scope.as_ref()?.name)));
        let Prospect { counting, cut_off } = (problem.scoring.as_ref())
            .map_or_else(Prospect::default, |root| prospect(root, &self.results, &named));
        let mut needed = Vec::from_iter(cases.iter().map(|case| {
            // That it has no answer shows only in a result. Under an objective, every case scores.
            (case.answer.is_none() && problem.needs_answers())
                || problem.objective.is_some()
                || counting.contains(case.name.as_str())
        }));
        if self.rules.iter().any(|(rule, covered)| self.is_broken(rule, covered)) {
            return needed;
        }

        let is_failure = |result: &CaseResult| result.is_conclusive() && !result.passed();
        let has_ended = problem.stops_at_failure && self.results.iter().any(is_failure);
        let mut watch = |covered: &[bool], is_awaited: bool, is_watched: bool| {
            for (at, case) in cases.iter().enumerate().filter(|(at, _)| covered[*at]) {
                let is_cut_off = has_ended || cut_off.contains(case.name.as_str());
                needed[at] |= is_awaited || is_watched && !is_cut_off;
            }
        };
        for (rule, covered) in &self.rules {
            let matters =
                forbidden(rule).next().is_some() || timing_role(rule) == TimingRole::Lower;
            let gives_up = !forbids(rule, Verdict::TimeLimit) && self.was_too_slow(covered);
            watch(covered, self.awaits(rule, covered), matters && !gives_up);
        }
        // Of one that is filed under nothing, the setter wants to see what it gets.
        if self.rules.is_empty() {
            let all = vec![true; cases.len()];
            watch(&all, false, !self.was_too_slow(&all));
        }
        let harder =
            self.rules.iter().filter_map(|(rule, covered)| self.harder_case(rule, covered));
        harder.for_each(|at| needed[at] = true);
        needed
    }

    fn within<'s>(&'s self, covered: &'s [bool]) -> impl Iterator<Item = &'s CaseResult> {
        let all = self.results.iter().zip(&self.places);
        all.filter(|(result, at)| covered[**at] && result.is_conclusive()).map(|(it, _)| it)
    }

    fn verdicts<'s>(
        &'s self,
        rule: &'s Rule,
        covered: &'s [bool],
    ) -> impl Iterator<Item = Verdict> {
        let has_groups = self.job.problem.scoring.is_some();
        self.within(covered).map(move |result| verdict_under(rule, result, has_groups))
    }

    fn is_broken(&self, rule: &Rule, covered: &[bool]) -> bool {
        // The root group may yet forgive it.
        let is_final = rule.basis != RuleBasis::Overall || self.job.problem.scoring.is_none();
        is_final && self.verdicts(rule, covered).any(|verdict| forbids(rule, verdict))
    }

    fn was_too_slow(&self, covered: &[bool]) -> bool {
        self.within(covered).any(|result| result.verdict == Verdict::TimeLimit)
    }

    /// Whether the rule asks for something that some case may yet show.
    fn awaits(&self, rule: &Rule, covered: &[bool]) -> bool {
        let any = |test: &dyn Fn(&CaseResult) -> bool| self.within(covered).any(test);
        let has_verdict = rule.required.is_empty()
            || self.verdicts(rule, covered).any(|verdict| rule.required.contains(&verdict));
        !has_verdict
            || rule.message.as_ref().is_some_and(|text| !any(&|it| it.message.contains(text)))
            || rule.score == Some(ExpectedScore::Full) && !any(&|it| !it.passed())
    }

    /// If the submission must be too slow, and is so only narrowly, the case most likely to show
    /// more: the largest, if that is clearly larger than those that were too slow.
    fn harder_case(&self, rule: &Rule, covered: &[bool]) -> Option<usize> {
        let is_shown = self.within(covered).any(|it| self.is_safely_slow(it));
        if timing_role(rule) != TimingRole::Upper || is_shown {
            return None;
        }
        let size = |at: usize| self.job.cases[at].input.metadata().map_or(0, |it| it.len());
        let slow = self.results.iter().zip(&self.places);
        let slow = slow.filter(|(it, at)| covered[**at] && it.verdict == Verdict::TimeLimit);
        let tried = slow.map(|(_, &at)| size(at)).max()?;
        let largest = (0..covered.len()).rev().filter(|&at| covered[at]).max_by_key(|&at| size(at));
        largest.filter(|&at| size(at) > tried + tried / 10 + 16)
    }

    fn is_safely_slow(&self, result: &CaseResult) -> bool {
        let safe = self.job.limits.time.as_secs_f64() * slow_margin(&self.job.problem.timing);
        result.overrun.is_some_and(|it| it.stopped || it.time.as_secs_f64() >= safe)
    }
}

#[cfg(test)]
#[path = "needs_tests.rs"]
mod tests;
