//! Finds, in an input of many tests, the one for which the first wrong line is printed. It changes
//! no verdict.
//!
//! A test may print any number of lines, and what looks like a test may be a query that depends on
//! those before it. So nothing is guessed: the solution is run on the first so many tests, which
//! shows where the output of each begins.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use judge_model::{Bytes, Case, CaseResult, SubTest, Verdict, text};

use super::case::Worker;
use super::setup::{Setup, Solver};
use crate::context::Context;
use crate::named_files;
use crate::spec::SpecFile;

/// As many failures as the report for people shows in full.
const SHOWN: usize = 2;
const LINES_SHOWN: usize = 12;
const LARGEST_FILE: Bytes = Bytes::mib(64);
/// No run is started after this, for one solution.
const TIME: Duration = Duration::from_secs(3);

pub fn add<'r>(
    setup: &Setup,
    cases: &[Case],
    results: impl Iterator<Item = &'r mut CaseResult>,
    context: Context,
) {
    let Some(source) = setup.problem.spec.as_ref().filter(|_| setup.diagnose) else { return };
    let judging = &setup.problem.judging;
    if judging.interactor.is_some() || judging.passes > 1 {
        return;
    }
    let wrong = results.filter(|it| it.verdict == Verdict::WrongAnswer);
    let mut wrong = wrong.take(if setup.verbose { usize::MAX } else { SHOWN }).peekable();
    let Some(Ok(spec)) = wrong.peek().map(|_| SpecFile::read(source)) else { return };
    let Ok(worker) = context.worker() else { return };
    let _slot = context.pool.slots().take(1);
    let mut finder = Finder { setup, worker, deadline: Instant::now() + TIME };
    for result in wrong {
        let case = cases.iter().find(|case| case.name == result.case);
        let Some((test, passes_alone)) = case.and_then(|it| finder.find(&spec, it, result)) else {
            continue;
        };
        if passes_alone {
            result.add_hint(&format!(
                "alone, sub-test {} gets its answer: is something left over from an earlier one?",
                test.number
            ));
        }
        result.details().sub_test = Some(test);
    }
}

struct Finder<'a> {
    setup: &'a Setup<'a>,
    worker: Worker<'a>,
    deadline: Instant,
}

impl Finder<'_> {
    /// The test, and whether the solution prints its answer when given nothing else.
    fn find(
        &mut self,
        spec: &SpecFile,
        case: &Case,
        result: &CaseResult,
    ) -> Option<(SubTest, bool)> {
        let difference = result.details.as_ref()?.difference.as_ref()?;
        let input = text::plain_lines(read(&case.input)?.trim_ascii_end());
        let tests = spec.spec.split(&input).ok().filter(|tests| tests.len() > 1)?;
        let (start, end) = (tests[0].bytes.start, tests[tests.len() - 1].bytes.end);
        let first = |count: usize| {
            let head = if start > 0 { format!("{count}\n") } else { String::new() };
            [head.as_bytes(), &input[start..tests[count - 1].bytes.end], &input[end..]].concat()
        };

        // The output is not kept, so it is made again, and must be wrong in the same way.
        let whole = self.output(case, &input)?;
        let file = self.worker.launcher.scratch().join("sub-test-output");
        fs::write(&file, &whole).ok()?;
        let again = Setup { solver: Solver::File(file), diagnose: false, ..self.setup.clone() };
        if self.worker.judge(&again, case).ok()?.details?.difference? != *difference {
            return None;
        }
        let (output, wrong) = (lines(&whole), usize::try_from(difference.line).ok()?);
        if wrong > output.len() {
            return None;
        }

        // So many tests, and the lines that they print: too few to hold the wrong one, and enough.
        let (mut before, mut through) = ((0, 0), (tests.len(), output.len()));
        for step in 0.. {
            let (gap, printed) = (through.0 - before.0, through.1 - before.1);
            let count = before.0
                + match gap {
                    1 => break,
                    // If all tests print as many lines, two of these end the search.
                    _ if step % 3 < 2 => ((wrong - before.1) * gap).div_ceil(printed).min(gap - 1),
                    _ => gap / 2,
                };
            let part = self.output(case, &first(count))?;
            let part = Some(lines(&part)).filter(|it| output.starts_with(it))?.len();
            *(if part < wrong { &mut before } else { &mut through }) = (count, part);
        }

        let (test, answer) = (&tests[before.0], read(case.answer.as_ref()?)?);
        let (answer, own) = (lines(&answer), &output[before.1..through.1]);
        let answer = answer_of(&answer, &output, before, through, tests.len());
        // Then the test before may have printed too little, and this one be right.
        if before.0 > 0 && answer.is_some_and(|it| it.ends_with(own)) {
            return None;
        }
        let passes_alone = before.0 > 0
            && answer.is_some_and(|it| {
                self.output(case, &test.input).is_some_and(|own| lines(&own) == it)
            });
        let count = if self.setup.verbose { usize::MAX } else { LINES_SHOWN };
        let excerpt = |bytes: &[u8]| text::excerpt(bytes, bytes.len() as u64, count);
        let test = SubTest {
            number: through.0,
            total: tests.len(),
            line: test.line,
            input: excerpt(&input[test.bytes.clone()]),
            answer: answer.map(|it| excerpt(&it.join(&b'\n'))),
            output: excerpt(&own.join(&b'\n')),
        };
        Some((test, passes_alone))
    }

    /// What the solution prints for `input`, if it ends well.
    fn output(&mut self, case: &Case, input: &[u8]) -> Option<Vec<u8>> {
        let (setup, launcher) = (self.setup, &mut self.worker.launcher);
        let (file, files) =
            (launcher.scratch().join("sub-test-input"), &setup.problem.judging.files);
        (Instant::now() < self.deadline).then(|| fs::write(&file, input))?.ok()?;
        let execution = setup.execution(setup.solver.program()?, case, LARGEST_FILE);
        let execution =
            named_files::connect(execution, files, Some(&file), launcher.scratch()).ok()?;
        let (mut run, mut output) = launcher.capture(&execution).ok()?;
        if files.output.is_some() {
            output.clear();
        }
        let is_written = named_files::collect(&execution, &mut run, &mut |bytes| {
            output.extend_from_slice(bytes);
            Ok(())
        });
        (is_written.ok()? && run.succeeded()).then_some(output)
    }
}

/// The lines of `answer` that belong to the test that ends `through`, where that is clear: all that
/// follows it is right, or else every test has as many lines.
fn answer_of<'a>(
    answer: &'a [&'a [u8]],
    output: &[&[u8]],
    before: (usize, usize),
    through: (usize, usize),
    tests: usize,
) -> Option<&'a [&'a [u8]]> {
    let (rest, each) = (&output[through.1..], through.1 - before.1);
    let is_even = [answer.len(), output.len()] == [each * tests; 2] && before.1 == each * before.0;
    match answer.ends_with(rest) {
        true => answer.get(before.1..answer.len() - rest.len()),
        false => is_even.then(|| &answer[before.1..through.1]),
    }
}

fn lines(bytes: &[u8]) -> Vec<&[u8]> {
    text::lines(bytes.trim_ascii_end()).map(<[u8]>::trim_ascii_end).collect()
}

fn read(file: &Path) -> Option<Vec<u8>> {
    file.metadata().ok().filter(|it| it.len() <= LARGEST_FILE.0)?;
    Some(text::decoded(&fs::read(file).ok()?).ok()?.into_owned())
}
