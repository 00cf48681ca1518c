//! What `verify` found of one problem.

use std::fmt::Write as _;

use judge_model::{Severity, Standing, Verification};

use super::row::SolutionRow;
use crate::report::{markup, verification};

pub fn write(page: &mut String, verification: &Verification, rows: &[SolutionRow]) {
    let entries = Vec::from_iter(rows.iter().map(|row| (row.subject, row.results)));
    let findings = verification.conclusion.findings.iter().map(|finding| {
        let class = if finding.severity == Severity::Warning { "hint" } else { "WA" };
        (class, verification::severity(finding), finding.message.clone())
    });
    let facts = verification::facts(verification, &entries)
        .into_iter()
        .map(|(label, text)| ("fact", label, text));
    *page += "<dl>\n";
    for (class, label, text) in findings.chain(facts) {
        let text = markup::lines(&text).replace('\n', "<br>");
        _ = writeln!(page, r#"<dt class="{class}">{label}</dt><dd>{text}</dd>"#);
    }
    *page += "</dl>\n";
}

/// Goes before a submission's name.
pub fn mark(row: &SolutionRow) -> &'static str {
    let name = &row.subject.solution;
    let is_partly = row.verification.is_some_and(|it| it.conclusion.unchecked.contains_key(name));
    match row.verification.map(|verification| verification.standing(name)) {
        None => "",
        Some(Standing::Met) if is_partly => {
            r#"<b class="AC" title="as filed, as far as run">✓*</b> "#
        }
        Some(Standing::Met) => r#"<b class="AC" title="as filed">✓</b> "#,
        Some(Standing::Undecided) => r#"<b class="hint" title="undecided">?</b> "#,
        Some(Standing::Broken) => r#"<b class="WA" title="not as filed">✗</b> "#,
    }
}
