//! One run of one solution on one case, from opening the files to the result.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};

use judge_check::{Capture, Content, TestFile};
use judge_load::Digest;
use judge_model::{
    Bytes, Case, CaseResult, Details, Error, FileContext, Problem, Program, Protocol, Result,
    Verdict, text,
};
use judge_process::{Budget, Cancel, Ending, Execution, Launcher, Party, Run};

use super::{Options, reasons, score, verdict};
use crate::build::Profile;
use crate::checker::{Call, Role, Ruling};

/// A problem with its programs built.
#[derive(Clone)]
pub struct Setup<'a> {
    pub problem: &'a Problem,
    pub solution: Program,
    pub checkers: Vec<Program>,
    pub interactor: Option<Program>,
    /// Add hints to a failure.
    pub diagnose: bool,
    /// Keep the stderr of a pass too.
    pub show_stderr: bool,
}

impl<'a> Setup<'a> {
    /// `programs` are the solution, then the problem's checkers, then its interactor.
    pub fn new(problem: &'a Problem, mut programs: Vec<Program>, options: Options) -> Self {
        Self {
            problem,
            interactor: problem.judging.interactor.as_ref().and_then(|_| programs.pop()),
            solution: programs.remove(0),
            checkers: programs,
            diagnose: options.diagnose,
            show_stderr: options.profile == Profile::Debug,
        }
    }
}

/// Judges one case at a time.
pub struct Worker {
    pub launcher: Launcher,
    /// For an interactor, started when the first one is needed.
    partner: Option<Launcher>,
    cancel: Cancel,
    /// If set, takes in every byte that solutions print.
    pub printed: Option<Digest>,
}

/// One pass of a case.
struct Pass<'a> {
    setup: &'a Setup<'a>,
    case: &'a Case,
    input: &'a TestFile,
    answer: Option<&'a TestFile>,
    call: Call<'a>,
    output_limit: Bytes,
}

/// What was seen in a pass.
struct Seen {
    run: Run,
    ruling: Option<Ruling>,
    rejected_first: bool,
    hints: Vec<String>,
    details: Details,
}

impl Worker {
    pub fn new(cancel: &Cancel) -> Result<Self> {
        Ok(Self {
            launcher: Launcher::new(cancel)?,
            partner: None,
            cancel: cancel.clone(),
            printed: None,
        })
    }

    pub fn cancelled(&self) -> bool {
        self.cancel.is_set()
    }

    /// The judge's own trouble is JE. So is a cancelled run, which the caller must drop.
    pub fn judge(&mut self, setup: &Setup, case: &Case) -> CaseResult {
        self.try_judge(setup, case).unwrap_or_else(|error| trouble(&case.name, &error))
    }

    fn try_judge(&mut self, setup: &Setup, case: &Case) -> Result<CaseResult> {
        let judging = &setup.problem.judging;
        let [input_copy, answer_copy, output, feedback, next_input] =
            ["input", "answer", "output", "feedback", "next-input"]
                .map(|name| self.launcher.scratch().join(name));
        let has_tool = !setup.checkers.is_empty() || setup.interactor.is_some();
        let mut answer =
            case.answer.as_ref().map(|path| TestFile::open(path, &answer_copy)).transpose()?;
        if has_tool {
            answer = Some(answer.map_or_else(
                || TestFile::empty(&answer_copy),
                |file| file.without_bom(&answer_copy),
            )?);
        }
        if has_tool && judging.protocol == Protocol::Kattis {
            _ = fs::remove_dir_all(&feedback);
            fs::create_dir(&feedback).on("create", &feedback)?;
        }

        let mut source: &Path = &case.input;
        let mut earlier: Option<CaseResult> = None;
        let role = if setup.interactor.is_some() { Role::Interactor } else { Role::Checker };
        for number in 1..=judging.passes {
            let input = TestFile::open(source, &input_copy)?.without_bom(&input_copy)?;
            let call = Call {
                protocol: judging.protocol,
                limits: &judging.tool_limits,
                args: &case.checker_args,
                input: &input.path,
                output: &output,
                answer: answer.as_ref().map_or(&answer_copy, |answer| &answer.path),
                feedback: &feedback,
            };
            let output_limit = setup
                .problem
                .limits
                .output_for(answer.as_ref().map_or(Bytes(0), |answer| answer.size));
            let pass =
                Pass { setup, case, input: &input, answer: answer.as_ref(), call, output_limit };
            let seen = match &setup.interactor {
                Some(interactor) => self.interact(&pass, interactor)?,
                None => self.run(&pass)?,
            };
            let said = seen.run.printed.0 + seen.run.stderr.size.0;
            let mut result = pass.conclude(seen)?;
            if result.passed() && judging.protocol == Protocol::Kattis && said > output_limit.0 {
                result.warnings.push(format!(
                    "with stderr, which Kattis's 2025-09 format counts, the output is over {output_limit}"
                ));
            }
            if judging.passes > 1 && !result.passed() {
                result.add_hint(&format!("this was pass {number}"));
            }
            // Limits hold for each pass, so the worst pass speaks for the case.
            if let Some(earlier) = earlier {
                (result.cpu, result.wall) =
                    (result.cpu.max(earlier.cpu), result.wall.max(earlier.wall));
                result.memory = result.memory.max(earlier.memory);
            }
            match pass.call.next_pass().filter(|_| has_tool) {
                Some(next) if result.passed() => {
                    fs::rename(&next, &next_input).on("move", &next)?
                }
                Some(_) if result.verdict == Verdict::WrongAnswer => {
                    return Err(Error::new(format!(
                        "the {role} rejected the output, but wrote nextpass.in"
                    )));
                }
                _ => return score::settle(result, setup.problem),
            }
            (source, earlier) = (&next_input, Some(result));
        }
        Err(Error::new(format!(
            "the {role} asks for another pass, but the problem allows only {}",
            judging.passes
        ))
        .help("`passes` in problem.toml sets that"))
    }

    fn run(&mut self, pass: &Pass) -> Result<Seen> {
        let compared = pass.answer.filter(|_| pass.setup.checkers.is_empty());
        let mut capture = Capture::new(compared, pass.rules().mode, pass.call.output);
        let execution = pass.execution().reading(&pass.input.path);
        let run = self.launcher.stream(&execution, &mut |bytes| {
            self.printed.iter_mut().for_each(|digest| digest.update(bytes));
            capture.push(bytes)
        })?;
        let mut seen = Seen::new(run);
        if pass.fault(&seen.run).is_some() {
            if pass.setup.diagnose && capture.equals_answer() {
                seen.hints.push("the output was complete and right".to_owned());
            }
        } else if !pass.setup.checkers.is_empty() {
            capture.save()?;
            self.check(pass, &mut seen)?;
        } else if capture.equals_answer() {
            seen.ruling = Some(Ruling::Accepted(String::new()));
        } else if let Some(answer) = compared {
            pass.compare(capture.content(), answer, &mut seen)?;
        }
        if !matches!(seen.ruling, Some(Ruling::Accepted(_))) && seen.details.difference.is_none() {
            seen.details.output = capture.excerpt(6).on("read", pass.call.output)?;
        }
        Ok(seen)
    }

    fn check(&mut self, pass: &Pass, seen: &mut Seen) -> Result<()> {
        // The checker of several passes keeps state, so it cannot be asked twice.
        let answerless = pass.case.answer.is_none() && pass.setup.problem.judging.passes == 1;
        for checker in &pass.setup.checkers {
            let ruling = match answerless {
                true => pass.call.check_without_answer(&mut self.launcher, checker)?,
                false => Some(pass.call.check(&mut self.launcher, checker)?),
            };
            match ruling {
                Some(Ruling::Accepted(_)) if matches!(seen.ruling, Some(Ruling::Scored(..))) => {}
                Some(Ruling::Accepted(_) | Ruling::Scored(..)) => seen.ruling = ruling,
                Some(Ruling::Rejected(message)) => {
                    seen.ruling = Some(rejection(Role::Checker, &message));
                    break;
                }
                None => {
                    seen.ruling = None;
                    seen.hints.push("the checker needs the answer to decide".to_owned());
                    break;
                }
            }
        }
        Ok(())
    }

    fn interact(&mut self, pass: &Pass, interactor: &Program) -> Result<Seen> {
        let partner = match &mut self.partner {
            Some(partner) => partner,
            None => self.partner.insert(Launcher::new(&self.cancel)?),
        };
        let (solution, protocol) = (pass.execution(), pass.call.protocol);
        let mut interactor = pass.call.execution(interactor);
        // It must outlast a solution that asks for ever, or says nothing, so that one gets its TLE.
        interactor.budget.cpu += solution.budget.cpu * 4;
        interactor.budget.wall = interactor.budget.cpu + solution.budget.wall * 2;
        TestFile::empty(pass.call.output)?;
        // From 7 up, a testlib interactor's status goes with a score.
        let scores = protocol == Protocol::Testlib && pass.setup.problem.scoring.is_some();
        let accepts = |ending| {
            crate::checker::accepts(protocol, ending)
                || (scores && matches!(ending, Ending::Exited(7..)))
        };
        let dialogue = judge_process::converse(
            (&mut self.launcher, &solution),
            (partner, &interactor),
            accepts,
        )?;

        let mut seen = Seen::new(dialogue.solution);
        seen.details.conversation = conversation(&dialogue.transcript);
        // What an interactor does after the solution has failed, a crash included, is a consequence.
        if dialogue.first == Party::Solution && pass.fault(&seen.run).is_some() {
            return Ok(seen);
        }
        match pass.call.ruling(Role::Interactor, &dialogue.interactor, &[])? {
            Ruling::Rejected(message) => {
                seen.ruling = Some(rejection(Role::Interactor, &message));
                seen.rejected_first = dialogue.first == Party::Interactor;
            }
            Ruling::Scored(_, message) if seen.run.ending == Ending::Dismissed => {
                seen.ruling = Some(rejection(Role::Interactor, &message));
                seen.rejected_first = true;
            }
            scored @ Ruling::Scored(..) if protocol == Protocol::Testlib => {
                seen.ruling = Some(scored)
            }
            accepted => {
                seen.ruling = Some(accepted);
                if pass.fault(&seen.run).is_none() {
                    self.check_interactor_output(pass, &mut seen)?;
                }
            }
        }
        Ok(seen)
    }

    /// A testlib interactor may leave the judging to a checker, through its output file.
    fn check_interactor_output(&mut self, pass: &Pass, seen: &mut Seen) -> Result<()> {
        if !pass.setup.checkers.is_empty() {
            return self.check(pass, seen);
        }
        let written = TestFile::open(pass.call.output, &self.launcher.scratch().join("decoded"))?;
        if let Some(answer) = pass.answer.filter(|answer| answer.size.0 > 0 && written.size.0 > 0) {
            pass.compare(written.content(), answer, seen)?;
            seen.hints.push(
                "there is no checker, so what the interactor wrote was compared with the answer"
                    .to_owned(),
            );
        }
        Ok(())
    }
}

impl Seen {
    fn new(run: Run) -> Self {
        Self {
            run,
            ruling: None,
            rejected_first: false,
            hints: Vec::new(),
            details: Details::default(),
        }
    }
}

impl Pass<'_> {
    fn execution(&self) -> Execution {
        let budget = Budget::solution(&self.setup.problem.limits, self.output_limit);
        let execution = Execution::new(&self.setup.solution, budget);
        execution.args(&self.case.solution_args).with_files(self.case.files.as_ref())
    }

    fn fault(&self, run: &Run) -> Option<Verdict> {
        verdict::fault(run, &self.setup.problem.limits, self.output_limit)
    }

    fn rules(&self) -> judge_model::Comparison {
        self.case.comparison.unwrap_or(self.setup.problem.judging.comparison)
    }

    fn compare(&self, output: Content, answer_file: &TestFile, seen: &mut Seen) -> Result<()> {
        let rules = self.rules();
        let mut compare = || {
            let (output, answer) = (
                judge_check::view(output, &rules)?,
                judge_check::view(answer_file.content(), &rules)?,
            );
            let Some(at) = judge_check::first_mismatch(output, answer, &rules)? else {
                return Ok(Ruling::Accepted(String::new()));
            };
            let difference = judge_check::difference(output, answer, at, &rules)?;
            let headline = judge_check::headline(output, answer, at, &difference)?;
            seen.details.difference = Some(difference);
            if self.setup.diagnose {
                seen.hints = judge_check::hints(output, answer, at, &rules).unwrap_or_default();
            }
            Ok(Ruling::Rejected(headline))
        };
        seen.ruling = Some(compare().on("compare the output with", &answer_file.path)?);
        Ok(())
    }

    fn conclude(&self, mut seen: Seen) -> Result<CaseResult> {
        let (limits, run) = (&self.setup.problem.limits, &seen.run);
        let verdict = verdict::decide(
            run,
            limits,
            self.output_limit,
            seen.ruling.as_ref(),
            seen.rejected_first,
        );
        let score = match seen.ruling {
            Some(Ruling::Scored(given, _)) => Some(given),
            _ => None,
        };
        let message = match (verdict, seen.ruling) {
            (Verdict::Accepted, Some(Ruling::Accepted(message) | Ruling::Scored(_, message)))
            | (Verdict::WrongAnswer, Some(Ruling::Rejected(message))) => message,
            (Verdict::Unchecked, _) => {
                format!("there is no answer file: add {}", text::shown(&self.missing_answer()))
            }
            _ => reasons::headline(verdict, run, limits, self.output_limit),
        };
        let mut result = CaseResult {
            cpu: run.cpu,
            wall: run.wall,
            memory: run.memory,
            score,
            ..CaseResult::new(&self.case.name, verdict, message)
        };
        let stderr = || {
            if self.setup.show_stderr { run.stderr.lines(100, 100) } else { run.stderr.lines(4, 6) }
        };
        if result.passed() {
            if self.setup.show_stderr && run.stderr.size.0 > 0 {
                result.details().stderr = stderr();
            }
            return Ok(result);
        }
        if self.setup.diagnose {
            seen.hints.extend(reasons::hint(verdict, run, limits, self.setup.interactor.is_some()));
            if matches!(verdict, Verdict::WrongAnswer | Verdict::RuntimeError) {
                let start = self.input.content().head(1 << 14).on("read", &self.input.path)?;
                seen.hints.extend(reasons::input_trouble(&start).map(str::to_owned));
            }
        }
        seen.hints.iter().for_each(|hint| result.add_hint(hint));
        let input = self.input.content().excerpt(8).on("read", &self.input.path)?;
        *result.details() = Details { input, stderr: stderr(), ..seen.details };
        Ok(result)
    }

    fn missing_answer(&self) -> PathBuf {
        self.case.input.with_extension("out")
    }
}

pub fn trouble(case: &str, error: &Error) -> CaseResult {
    let mut result = CaseResult::new(case, Verdict::JudgeError, &error.message);
    error.help.iter().for_each(|help| result.add_hint(help));
    result
}

fn rejection(role: Role, message: &str) -> Ruling {
    Ruling::Rejected(match message {
        "" => format!("the {role} rejects it, and gives no reason"),
        _ => format!("the {role} says: {message}"),
    })
}

fn conversation(transcript: &VecDeque<(Party, Vec<u8>)>) -> Vec<String> {
    const LINES: usize = 10;
    let mut lines = Vec::new();
    for (party, said) in transcript {
        let arrow = if *party == Party::Solution { '>' } else { '<' };
        lines.extend(
            text::lines(said).map(|line| format!("{arrow} {}", text::clip(line, text::WIDTH))),
        );
    }
    lines.split_off(lines.len().saturating_sub(LINES))
}
