//! JUnit XML, for CI: a suite for each solution, and a test for each case. From `verify`, a suite
//! for each problem, and a test for each submission and each other thing that is checked.

use std::fmt::Write as _;
use std::time::Duration;

use judge_model::{
    CaseResult, Finding, Report, Severity, Standing, Subject, SubjectResults, Verdict, Verification,
};

use super::console::unpainted;
use super::{failure, human, markup, scores, verification};

struct Suite {
    name: String,
    tests: Vec<Test>,
}

struct Test {
    name: String,
    time: Duration,
    outcome: Outcome,
    /// Shown as the test's stderr.
    remarks: Vec<String>,
}

enum Outcome {
    Passed,
    Skipped,
    Fault(Fault),
}

struct Fault {
    /// The judge could not do its job, which JUnit calls an error and not a failure.
    is_error: bool,
    kind: String,
    message: String,
    evidence: String,
}

pub fn render(report: &Report) -> String {
    let mut suites: Vec<Suite> = match report.verifications.is_empty() {
        true => report.by_subject().map(suite).collect(),
        false => report.verifications.iter().map(|it| verified(report, it)).collect(),
    };
    if report.summary.interrupted {
        // CI reads only the file, and must not take half a run for a pass.
        let message = "the run was interrupted".to_owned();
        let (kind, evidence) = ("interrupted".to_owned(), String::new());
        let fault = Fault { is_error: true, kind, message, evidence };
        let tests = vec![Test::new("finished", Outcome::Fault(fault))];
        suites.push(Suite { name: "judge".to_owned(), tests });
    }

    let mut xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n".to_owned();
    let all = totals(suites.iter().flat_map(|suite| &suite.tests));
    _ = writeln!(xml, "<testsuites name=\"judge\" {all}>");
    for suite in &suites {
        let name = markup::line(&suite.name);
        _ = writeln!(xml, "  <testsuite name=\"{name}\" {}>", totals(suite.tests.iter()));
        suite.tests.iter().for_each(|test| test.write(&mut xml, &name));
        xml += "  </testsuite>\n";
    }
    xml + "</testsuites>\n"
}

fn suite((subject, results): SubjectResults) -> Suite {
    let mut tests: Vec<Test> = results.iter().map(|result| test(subject, result)).collect();
    // A compiler's message is long, so only the first case carries it.
    if let Some(message) = &subject.build_message
        && let Some(Outcome::Fault(fault)) = tests.first_mut().map(|test| &mut test.outcome)
    {
        fault.evidence.clone_from(message);
    }
    // The report does not know the names of the cases that did not run.
    let unrun = 1..=subject.cases.saturating_sub(results.len());
    tests.extend(unrun.map(|number| Test::new(&format!("not run ({number})"), Outcome::Skipped)));
    tests.extend(score(subject));
    Suite { name: format!("{}: {}", subject.problem, subject.solution), tests }
}

fn score(subject: &Subject) -> Option<Test> {
    let remarks = scores::lines(subject);
    let outcome = match (subject.score.as_ref()?.points, subject.partial_score()) {
        (None, _) => Outcome::Skipped,
        (_, None) => Outcome::Passed,
        (_, Some(score)) => Outcome::Fault(Fault {
            is_error: false,
            kind: "score".to_owned(),
            message: format!("it scores {score}"),
            evidence: remarks.join("\n"),
        }),
    };
    Some(Test { remarks, ..Test::new("(score)", outcome) })
}

fn verified(report: &Report, verification: &Verification) -> Suite {
    let entries = report.entries(&verification.problem);
    let test = |name: &str, concerns: &dyn Fn(&Finding) -> bool| {
        let findings = verification.conclusion.findings.iter().filter(|finding| concerns(finding));
        let (warnings, faults): (Vec<_>, Vec<_>) =
            findings.partition(|finding| finding.severity == Severity::Warning);
        let in_full = |it: &&Finding| {
            format!("{}\n{}", it.message, unpainted(&verification::evidence(it, &entries)))
        };
        let outcome = faults.first().map_or(Outcome::Passed, |first| {
            Outcome::Fault(Fault {
                is_error: first.severity == Severity::Trouble,
                kind: "verify".to_owned(),
                message: first.message.lines().next().unwrap_or_default().to_owned(),
                evidence: faults.iter().map(in_full).collect(),
            })
        });
        let remarks = warnings.iter().map(|it| format!("warning: {}", it.message)).collect();
        Test { remarks, ..Test::new(name, outcome) }
    };
    let mut whole = test("(inputs and checker)", &|finding| finding.solution.is_none());
    whole.remarks.extend(
        verification::facts(verification, &entries)
            .iter()
            .map(|(label, text)| format!("{label}: {text}")),
    );
    let mut tests = vec![whole];
    for (subject, results) in &entries {
        let name = &subject.solution;
        let mut test = test(name, &|finding| finding.solution.as_ref() == Some(name));
        if matches!(test.outcome, Outcome::Passed)
            && verification.standing(name) == Standing::Undecided
        {
            test.outcome = Outcome::Skipped;
        }
        test.time = results.iter().fold(Duration::ZERO, |sum, it| sum.saturating_add(it.cpu));
        test.remarks.extend(scores::lines(subject));
        tests.push(test);
        if !subject.not_run.is_empty() {
            let mut remarks = vec![format!("not run: {}", human::list(&subject.not_run))];
            let unchecked = verification::savings::unchecked(verification, subject);
            remarks.extend(unchecked.map(|text| format!("it {text}")));
            tests.push(Test {
                remarks,
                ..Test::new(&format!("{name} (not run)"), Outcome::Skipped)
            });
        }
    }
    Suite { name: verification.problem.clone(), tests }
}

fn test(subject: &Subject, result: &CaseResult) -> Test {
    let fault = || Fault {
        is_error: result.verdict == Verdict::JudgeError,
        kind: result.verdict.to_string(),
        message: result.headline(),
        evidence: unpainted(&failure::describe(result, subject.rerun.as_deref())),
    };
    let outcome = if result.passed() { Outcome::Passed } else { Outcome::Fault(fault()) };
    let mut remarks = result.warnings.clone();
    remarks.extend(result.reused.then(|| "reused from an earlier run".to_owned()));
    Test { time: result.cpu, remarks, ..Test::new(&result.case, outcome) }
}

/// The attributes that count a list of tests.
fn totals<'a>(tests: impl Iterator<Item = &'a Test>) -> String {
    let (mut all, mut failures, mut errors, mut skipped) = (0, 0, 0, 0);
    let mut time = Duration::ZERO;
    for test in tests {
        all += 1;
        time = time.saturating_add(test.time);
        match test.outcome {
            Outcome::Passed => {}
            Outcome::Skipped => skipped += 1,
            Outcome::Fault(Fault { is_error: false, .. }) => failures += 1,
            Outcome::Fault(_) => errors += 1,
        }
    }
    format!(
        r#"tests="{all}" failures="{failures}" errors="{errors}" skipped="{skipped}" time="{:.3}""#,
        time.as_secs_f64()
    )
}

impl Test {
    fn new(name: &str, outcome: Outcome) -> Self {
        Self { name: name.to_owned(), time: Duration::ZERO, outcome, remarks: Vec::new() }
    }

    /// `class` is escaped already.
    fn write(&self, xml: &mut String, class: &str) {
        let (name, time) = (markup::line(&self.name), self.time.as_secs_f64());
        _ = write!(xml, r#"    <testcase classname="{class}" name="{name}" time="{time:.3}">"#);
        match &self.outcome {
            Outcome::Passed => {}
            Outcome::Skipped => *xml += "<skipped/>",
            Outcome::Fault(Fault { is_error, kind, message, evidence }) => {
                let tag = if *is_error { "error" } else { "failure" };
                let (kind, message) = (markup::line(kind), markup::line(message));
                let evidence = markup::lines(evidence);
                _ = write!(xml, r#"<{tag} type="{kind}" message="{message}">{evidence}</{tag}>"#);
            }
        }
        if !self.remarks.is_empty() {
            _ = write!(xml, "<system-err>{}</system-err>", markup::lines(&self.remarks.join("\n")));
        }
        *xml += "</testcase>\n";
    }
}
