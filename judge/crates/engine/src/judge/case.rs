//! One run of one solution on one case, from opening the files to the result.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};

use judge_check::{Capture, Content, TestFile};
use judge_load::Digest;
use judge_model::{
    Bytes, Case, CaseResult, Details, Error, FileContext, Mode, Program, Protocol, Reason, Result,
    Verdict, text,
};
use judge_process::{Cancel, Ending, Execution, Party, Run};

use super::setup::{Setup, Solver};
use super::{file_hints, reasons, tester, trace, verdict};
use crate::checker::{Call, Role, Ruling};
use crate::launchers::Lent;
use crate::named_files;
use crate::pool::Pool;

/// What a runtime may need beside its heap, least first.
const RUNTIME_MIB: [u64; 3] = [44, 64, 96];
/// The JVM's rows start with this much.
const SMALLEST_HEAP: Bytes = Bytes::mib(20);

/// Judges one case at a time.
pub struct Worker<'a> {
    pub pool: &'a Pool,
    pub launcher: Lent<'a>,
    /// If set, takes in every byte that solutions print.
    pub printed: Option<Digest>,
    /// A TLE stands even if it does not happen again.
    pub is_strict: bool,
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

/// What a pass rests on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Basis {
    /// The output matches the answer.
    Answer,
    /// Only the word of a checker or interactor.
    Tool,
    /// The word of a checker that was given no answer, and that cannot do with every answer.
    NoAnswer,
    /// The word of an interactor that wrote nothing, although there is an answer to compare with.
    NothingWritten,
}

/// What was seen in a pass.
struct Seen {
    basis: Basis,
    run: Run,
    /// What ran, outside a dialogue.
    execution: Option<Execution>,
    ruling: Option<Ruling>,
    rejected_first: bool,
    hints: Vec<String>,
    tolerance: Option<f64>,
    details: Details,
}

impl<'a> Worker<'a> {
    pub fn new(pool: &'a Pool, cancel: &Cancel) -> Result<Self> {
        Ok(Self { pool, launcher: pool.launcher(cancel)?, printed: None, is_strict: false })
    }

    /// The result, and what it rests on if it is a pass.
    ///
    /// A runtime whose heap may grow to the limit collects its garbage too late, since it needs
    /// memory of its own too. So an MLE stands only if a heap that leaves room for that fails.
    pub(super) fn judge_once(&mut self, setup: &Setup, case: &Case) -> Result<(CaseResult, Basis)> {
        let printed = self.printed.clone();
        let first = self.try_judge(setup, case)?;
        let (Verdict::MemoryLimit, Solver::Program(program)) = (first.0.verdict, &setup.solver)
        else {
            return Ok(first);
        };
        let heaps = RUNTIME_MIB.map(|own| setup.limits.memory.0.saturating_sub(own << 20));
        let heaps = heaps.into_iter().map(Bytes).filter(|heap| *heap >= SMALLEST_HEAP);
        for smaller in heaps.filter_map(|heap| program.with_heap(heap)) {
            self.printed.clone_from(&printed);
            let setup = Setup { solver: Solver::Program(smaller), ..setup.clone() };
            let (result, basis) = self.try_judge(&setup, case)?;
            // A thread that dies of a full heap leaves the JVM's exit status at 0.
            let mut said = result.details.iter().flat_map(|details| &details.stderr);
            let is_full = said.any(|line| line.contains("OutOfMemoryError"));
            match result.verdict {
                Verdict::MemoryLimit => {}
                Verdict::Accepted | Verdict::Unchecked | Verdict::WrongAnswer if !is_full => {
                    return Ok((result, basis));
                }
                _ => break,
            }
        }
        Ok(first)
    }

    fn try_judge(&mut self, setup: &Setup, case: &Case) -> Result<(CaseResult, Basis)> {
        let judging = &setup.problem.judging;
        let [input_copy, answer_copy, output, feedback, next_input] =
            ["input", "answer", "output", "feedback", "next-input"]
                .map(|name| self.launcher.scratch().join(name));
        let has_tool = !setup.checkers.is_empty() || setup.interactor.is_some();
        let mut answer =
            case.answer.as_ref().map(|path| TestFile::open(path, &answer_copy)).transpose()?;
        // AtCoder's tools are given no answer.
        if has_tool && judging.protocol != Protocol::Ahc {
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
                limits: &setup.tool_limits,
                args: &setup.problem.settings_of(case).checker_args,
                input: &input.path,
                output: &output,
                answer: answer.as_ref().map_or(&answer_copy, |answer| &answer.path),
                feedback: &feedback,
                judging,
            };
            let output_limit =
                setup.limits.output_for(answer.as_ref().map_or(Bytes(0), |answer| answer.size));
            let pass =
                Pass { setup, case, input: &input, answer: answer.as_ref(), call, output_limit };
            let seen = match &setup.interactor {
                Some(tester) if judging.protocol == Protocol::Ahc => self.test(&pass, tester)?,
                Some(interactor) => self.interact(&pass, interactor)?,
                None => self.run(&pass)?,
            };
            let said = seen.run.printed.0 + seen.run.stderr.size.0;
            let (basis, mut result) = (seen.basis, pass.conclude(seen)?);
            if result.passed() && judging.protocol == Protocol::Kattis && said > output_limit.0 {
                result.warnings.push(format!(
                    "with stderr, which Kattis's 2025-09 format counts, the output is over {output_limit}"
                ));
            }
            result.warnings.extend(crate::checker::guessed_scale(result.score.as_ref(), judging));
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
                _ => return Ok((setup.worths.settle(result, setup.problem)?, basis)),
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
        // Only an exact match keeps every byte that was printed.
        let mode = if pass.setup.verbose { Mode::Exact } else { pass.rules().mode };
        let mut capture = Capture::new(compared, mode, pass.call.output);
        let mut seen = match &pass.setup.solver {
            Solver::Program(solution) => self.solve(pass, solution, &mut capture)?,
            Solver::File(file) => {
                let output = fs::read(file).on("read", file)?;
                capture.push(&output)?;
                Seen::new(Run::having_printed(Bytes(output.len() as u64)))
            }
        };
        if seen.ruling.is_some() || pass.fault(&seen.run).is_some() {
            if pass.setup.diagnose && seen.ruling.is_none() && capture.equals_answer() {
                seen.hints.push("the output was complete and right".to_owned());
            }
        } else if !pass.setup.checkers.is_empty() {
            capture.save()?;
            let answer = pass.answer.filter(|_| pass.case.answer.is_some());
            if answer.is_some_and(|answer| is_same(answer, pass.call.output, seen.run.printed)) {
                seen.basis = Basis::Answer;
            }
            self.check(pass, &mut seen)?;
        } else if capture.equals_answer() {
            seen.basis = Basis::Answer;
            seen.ruling = Some(Ruling::Accepted(String::new()));
        } else if let Some(answer) = compared {
            pass.compare(capture.content(), answer, &mut seen)?;
        }
        if !matches!(seen.ruling, Some(Ruling::Accepted(_))) && seen.details.difference.is_none() {
            let whole = if pass.setup.verbose { capture.content().whole(true) } else { Ok(None) };
            let output = whole.and_then(|all| all.map_or_else(|| capture.excerpt(6), Ok));
            seen.details.output = output.on("read", pass.call.output)?;
        }
        Ok(seen)
    }

    /// Runs the solution. The only ruling that this gives is on a missing output file.
    fn solve(&mut self, pass: &Pass, solution: &Program, capture: &mut Capture) -> Result<Seen> {
        let (files, input) = (&pass.setup.problem.judging.files, Some(&*pass.input.path));
        let execution = pass.execution(solution);
        let execution = named_files::connect(execution, files, input, self.launcher.scratch())?;
        let sink = &mut |bytes: &[u8]| {
            self.printed.iter_mut().for_each(|digest| digest.update(bytes));
            capture.push(bytes)
        };
        let mut seen = Seen::new(match files.output {
            Some(_) => self.launcher.run(&execution)?,
            None => self.launcher.stream(&execution, sink)?,
        });
        if !named_files::collect(&execution, &mut seen.run, sink)? {
            let name = files.output.as_deref().unwrap_or_default();
            seen.ruling = Some(Ruling::Rejected(format!("it wrote no file `{name}`")));
        }
        seen.execution = Some(execution);
        Ok(seen)
    }

    fn check(&mut self, pass: &Pass, seen: &mut Seen) -> Result<()> {
        // The checker of several passes keeps state, so it cannot be asked twice.
        let answerless = pass.case.answer.is_none()
            && pass.setup.problem.judging.passes == 1
            && pass.call.protocol != Protocol::Ahc;
        for checker in &pass.setup.checkers {
            let ruling = match answerless {
                true => {
                    let (ruling, is_sure) =
                        pass.call.check_without_answer(&mut self.launcher, checker)?;
                    seen.basis = if is_sure { seen.basis } else { Basis::NoAnswer };
                    ruling
                }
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
        let (protocol, interactor) = (pass.call.protocol, pass.call.interaction(interactor));
        TestFile::empty(pass.call.output)?;
        let solution = match &pass.setup.solver {
            Solver::Program(solution) => pass.execution(solution),
            Solver::File(file) => {
                let run = self.launcher.run(&interactor.reading(file))?;
                return self.rule(pass, Seen::new(Run::having_printed(Bytes(0))), &run, false);
            }
        };
        let mut partner = self.pool.launcher(&self.launcher.cancel)?;
        // From 7 up, a testlib interactor's status goes with a score.
        let problem = pass.setup.problem;
        let scores = protocol == Protocol::Testlib
            && (problem.scoring.is_some() || problem.objective.is_some());
        let accepts = |ending| {
            crate::checker::accepts(protocol, ending)
                || (scores && matches!(ending, Ending::Exited(7..)))
        };
        let parties = ((&mut *self.launcher, &solution), (&mut *partner, &interactor));
        let dialogue = judge_process::converse(parties.0, parties.1, accepts);
        partner.is_sound = dialogue.is_ok();
        let dialogue = dialogue?;

        let mut seen = Seen::new(dialogue.solution);
        seen.details.conversation = conversation(&dialogue.transcript, pass.setup.show_dialogue);
        // What an interactor does after the solution has failed, a crash included, is a consequence.
        if dialogue.first == Party::Solution && pass.fault(&seen.run).is_some() {
            return Ok(seen);
        }
        self.rule(pass, seen, &dialogue.interactor, dialogue.first == Party::Interactor)
    }

    fn test(&mut self, pass: &Pass, tester: &Program) -> Result<Seen> {
        let solution = match &pass.setup.solver {
            Solver::Program(solution) => pass.execution(solution),
            Solver::File(file) => tester::replay(file, &pass.call),
        };
        let tested = tester::run(&mut self.launcher, tester, solution, &pass.call)?;
        let mut seen = Seen::new(tested.solution);
        if pass.fault(&seen.run).is_some() {
            let said = tested.tester.stderr.lines(1, 1).into_iter().next();
            seen.hints.extend(said.map(|said| format!("the interactor says: {said}")));
            return Ok(seen);
        }
        match pass.call.ruling(Role::Interactor, &tested.tester, &[])? {
            Ruling::Rejected(message) => seen.ruling = Some(rejection(Role::Interactor, &message)),
            scored => {
                seen.ruling = Some(scored);
                self.check(pass, &mut seen)?;
            }
        }
        Ok(seen)
    }

    /// Adds the ruling of an interactor, which may have ended `first`.
    fn rule(&mut self, pass: &Pass, mut seen: Seen, interactor: &Run, first: bool) -> Result<Seen> {
        match pass.call.ruling(Role::Interactor, interactor, &[])? {
            Ruling::Rejected(message) => {
                seen.ruling = Some(rejection(Role::Interactor, &message));
                seen.rejected_first = first;
            }
            Ruling::Scored(_, message) if seen.run.ending == Ending::Dismissed => {
                seen.ruling = Some(rejection(Role::Interactor, &message));
                seen.rejected_first = true;
            }
            scored @ Ruling::Scored(..) if pass.call.protocol == Protocol::Testlib => {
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
        let Some(answer) = pass.answer.filter(|answer| answer.size.0 > 0) else { return Ok(()) };
        if written.size.0 == 0 && pass.call.protocol == Protocol::Testlib {
            seen.basis = Basis::NothingWritten;
        } else if written.size.0 > 0 {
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
            basis: Basis::Tool,
            run,
            execution: None,
            ruling: None,
            rejected_first: false,
            hints: Vec::new(),
            tolerance: None,
            details: Details::default(),
        }
    }
}

impl Pass<'_> {
    fn execution(&self, solution: &Program) -> Execution {
        self.setup.execution(solution, self.case, self.output_limit)
    }

    fn fault(&self, run: &Run) -> Option<Verdict> {
        verdict::fault(run, &self.setup.limits, self.output_limit)
    }

    fn rules(&self) -> judge_model::Comparison {
        self.setup.problem.settings_of(self.case).comparison
    }

    fn compare(&self, output: Content, answer_file: &TestFile, seen: &mut Seen) -> Result<()> {
        let rules = self.rules();
        seen.basis = Basis::Answer;
        let mut compare = || {
            let (output, answer) = (
                judge_check::view(output, &rules)?,
                judge_check::view(answer_file.content(), &rules)?,
            );
            let Some(at) = judge_check::first_mismatch(output, answer, &rules)? else {
                return Ok(Ruling::Accepted(String::new()));
            };
            let mut difference = judge_check::difference(output, answer, at, &rules)?;
            let headline = judge_check::headline(output, answer, at, &difference)?;
            if self.setup.verbose {
                difference.diff =
                    judge_check::whole_diff(output, answer, &rules)?.unwrap_or(difference.diff);
            }
            seen.details.difference = Some(difference);
            if self.setup.diagnose {
                let file = self.setup.problem.settings_file.as_deref();
                let place = file.map(|it| format!(" in {}", text::shown(it))).unwrap_or_default();
                let hints = judge_check::hints(output, answer, at, &rules, &place);
                (seen.hints, seen.tolerance) = hints.unwrap_or_default();
            }
            Ok(Ruling::Rejected(headline))
        };
        seen.ruling = Some(compare().on("compare the output with", &answer_file.path)?);
        Ok(())
    }

    fn conclude(&self, mut seen: Seen) -> Result<CaseResult> {
        let (limits, run) = (&self.setup.limits, &seen.run);
        let verdict = verdict::decide(
            run,
            limits,
            self.output_limit,
            seen.ruling.as_ref(),
            seen.rejected_first,
        );
        let verdict = if self.setup.was_spared(run) { Verdict::TimeLimit } else { verdict };
        let score = match &seen.ruling {
            Some(Ruling::Scored(given, _)) => Some(given.clone()),
            _ => None,
        };
        let imprecise = seen.tolerance.map(|tolerance| Reason::Imprecise { tolerance });
        let reason = reasons::reason(verdict, run, limits).or(imprecise);
        let message = match (verdict, seen.ruling) {
            (Verdict::Accepted, Some(Ruling::Accepted(message) | Ruling::Scored(_, message)))
            | (Verdict::WrongAnswer, Some(Ruling::Rejected(message))) => message,
            (Verdict::Unchecked, _) => {
                format!("there is no answer file: add {}", text::shown(&self.missing_answer()))
            }
            _ => reasons::headline(verdict, reason.as_ref(), run, limits, self.output_limit),
        };
        let mut result = CaseResult {
            cpu: run.cpu,
            wall: run.wall,
            memory: run.memory,
            stderr_size: Some(run.stderr.size),
            overrun: self.setup.overrun(run).filter(|_| verdict == Verdict::TimeLimit),
            reason,
            score,
            ..CaseResult::new(&self.case.name, verdict, message)
        };
        let stderr = || {
            if self.setup.show_stderr || self.setup.verbose {
                run.stderr.lines(100, 100)
            } else {
                run.stderr.lines(4, 6)
            }
        };
        if result.passed() {
            result.warnings.extend(reasons::unchecked_limit(run));
            if self.setup.show_dialogue {
                result.details().conversation = seen.details.conversation;
            }
            if self.setup.show_stderr && run.stderr.size.0 > 0 {
                result.details().stderr = stderr();
            }
            return Ok(result);
        }
        let program = self.setup.solver.program().filter(|_| result.is_conclusive());
        if let Some(program) = program.filter(|_| self.setup.diagnose && result.is_diagnosable()) {
            let files = &self.setup.problem.judging.files;
            let of_files = |execution| file_hints::of(files, program, execution, run);
            seen.hints.extend(seen.execution.iter().flat_map(of_files));
            result.cause = trace::cause(&run.stderr.text(), &program.sources);
            seen.hints.extend(result.cause.clone());
        }
        seen.details.compiler_warnings = program.map(|it| it.warnings.clone()).unwrap_or_default();
        if self.setup.diagnose {
            seen.hints.extend(reasons::hint(verdict, run, limits, self.setup.interactor.is_some()));
            if matches!(verdict, Verdict::WrongAnswer | Verdict::RuntimeError) {
                let start = self.input.content().head(1 << 14).on("read", &self.input.path)?;
                seen.hints.extend(reasons::input_trouble(&start).map(str::to_owned));
            }
        }
        let refusal = run.sandbox_hint().filter(|_| verdict != Verdict::OutputLimit);
        seen.hints.extend(refusal.map(str::to_owned));
        seen.hints.iter().for_each(|hint| result.add_hint(hint));
        let input = self.input.content();
        let input = input
            .whole(self.setup.verbose)
            .and_then(|all| all.map_or_else(|| input.excerpt(8), Ok));
        let input = input.on("read", &self.input.path)?;
        *result.details() = Details { input, stderr: stderr(), ..seen.details };
        Ok(result)
    }

    fn missing_answer(&self) -> PathBuf {
        self.case.input.with_extension("out")
    }
}

/// Only a short output is worth a look: the control that this spares is run once.
fn is_same(answer: &TestFile, output: &Path, size: Bytes) -> bool {
    size == answer.size
        && size < Bytes::kib(64)
        && fs::read(&answer.path).ok() == fs::read(output).ok()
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

fn conversation(transcript: &VecDeque<(Party, Vec<u8>)>, all: bool) -> Vec<String> {
    let kept = if all { usize::MAX } else { 10 };
    let mut lines = Vec::new();
    for (party, said) in transcript {
        let arrow = if *party == Party::Solution { '>' } else { '<' };
        lines.extend(
            text::lines(said).map(|line| format!("{arrow} {}", text::clip(line, text::WIDTH))),
        );
    }
    lines.split_off(lines.len().saturating_sub(kept))
}
