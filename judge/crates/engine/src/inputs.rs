//! What a verdict depends on, beside its programs.

use std::hash::Hash;

use judge_load::Digest;
use judge_model::{Case, Input, Inputs, Limits, Probe, Problem};

pub fn value(value: impl Hash) -> Input {
    Input::Value(Digest::of(value))
}

/// For a value with floats, which have no `Hash`. JSON gives each its own digits.
pub fn stored(stored: impl serde::Serialize) -> Input {
    serde_json::to_vec(&stored).map_or(Input::Unknown, value)
}

pub fn of_settings(problem: &Problem, limits: Limits) -> Inputs {
    let judging = &problem.judging;
    let tools = (judging.checkers.len(), judging.interactor.is_some(), judging.tool_limits);
    let rules =
        (limits, &judging.defaults, judging.protocol, judging.passes, tools, &judging.files);
    let reading = (judging.pc_scale, &judging.sought_messages);
    vec![
        value((rules, reading)),
        stored((problem.timing, &problem.scoring)),
        value(problem.objective),
    ]
}

pub fn of_case(Case { name, input, answer, files, settings }: &Case) -> Inputs {
    let mut inputs = vec![value((name, settings, answer.is_some(), files.is_some()))];
    inputs.extend([input].into_iter().chain(answer).cloned().map(Input::File));
    inputs.extend(files.clone().map(Input::Folder));
    inputs
}

pub fn of_probe(probe: &Probe) -> Inputs {
    let (case, output) = match probe {
        Probe::InvalidInput(case) => (case, None),
        Probe::InvalidOutput(case, output) | Probe::ValidOutput(case, output) => {
            (case, Some(Input::File(output.clone())))
        }
    };
    of_case(case).into_iter().chain(output).chain([value(std::mem::discriminant(probe))]).collect()
}
