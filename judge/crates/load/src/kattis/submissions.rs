//! `submissions/`: what each is expected to get, by its folder, by `submissions.yaml`, or by
//! DOMjudge's `@EXPECTED_RESULTS@`.

use std::collections::BTreeSet;
use std::path::Path;

use judge_model::names::glob;
use judge_model::text::escape;
use judge_model::{
    Bytes, Case, Error, ExpectedScore, Files, Problem, Result, Rule, RuleBasis, Scope, Solution,
    Source, Submission, TimingRole, Verdict, Verdicts, Warnings,
};

use super::metadata::Metadata;
use super::programs::{admit, is_binary, program, programs_in};
use super::verdicts::{KattisVersion, folder_rule, verdicts_named};
use crate::cache::Cache;
use crate::files::{file_name, name_of, read_tree, relative};
use crate::yaml::Node;

const LARGEST_PATTERN: Bytes = Bytes::kib(256);
const RULE_KEYS: [&str; 5] = ["permitted", "required", "score", "message", "use_for_time_limit"];
const OTHER_KEYS: [&str; 4] = ["language", "entrypoint", "authors", "model_solution"];

/// Adds the submissions to `problem`, which has its cases and terms.
pub fn add(
    problem: &mut Problem,
    root: &Path,
    metadata: &Metadata,
    cache: &Cache,
    warnings: &mut Warnings,
) -> Result<()> {
    let base = root.join("submissions");
    let patterns = Node::read(&base.join("submissions.yaml"))?.entries()?;
    let expanded = patterns.iter().map(|(key, node)| Pattern::new(key, node));
    let expanded = expanded.collect::<Result<Vec<_>>>()?;
    let mut unused: Vec<&String> = patterns.iter().map(|(pattern, _)| pattern).collect();
    for folder in programs_in(&base)?.into_iter().filter(|path| path.is_dir()) {
        let verdict = file_name(&folder);
        for path in programs_in(&folder)? {
            let name = name_of(relative(&path, &base));
            if is_binary(&path) {
                let warning =
                    format!("{} is not run: it is a compiled program, not a source", escape(&name));
                problem.unverifiable.push(warning);
                continue;
            }
            let mut rules = Vec::from_iter(default_rule(&verdict, &path, metadata.version));
            if metadata.version == KattisVersion::Legacy && problem.scoring.is_some() {
                let by_score = rules.iter_mut().filter(|rule| rule.score.is_some());
                by_score.for_each(|rule| rule.basis = RuleBasis::Overall);
            }
            let has_default = !rules.is_empty();
            let (mut language, mut entry) = (None, None);
            for ((pattern, node), _) in
                patterns.iter().zip(&expanded).filter(|(_, it)| it.matches(&name))
            {
                unused.retain(|other| *other != pattern);
                language = node.get("language").text()?.or(language);
                entry = node.get("entrypoint").text()?.or(entry);
                // The bare name of a folder changes its default; any other pattern adds to it.
                if *pattern == verdict && has_default {
                    rules[0] = rule(node, rules[0].clone())?;
                } else if RULE_KEYS.iter().any(|key| node.get(key).is_set()) {
                    rules.push(rule(node, Rule::default())?);
                }
                rules.extend(scoped_rules(node, &problem.cases, warnings)?);
            }
            let files = program(metadata.constants.apply(&path, cache)?, language.as_deref());
            match admit(&Source::Files(Files { entry, ..files }), &problem.terms, cache) {
                Ok(source) => problem
                    .submissions
                    .push(Submission { solution: Solution { name, source }, rules }),
                Err(error) => problem.unverifiable.push(error.message),
            }
        }
    }
    let rules = problem.submissions.iter().flat_map(|submission| &submission.rules);
    let sought = BTreeSet::from_iter(rules.filter_map(|rule| rule.message.clone()));
    problem.judging.sought_messages = Vec::from_iter(sought);
    let idle = unused
        .iter()
        .map(|it| format!("`{}` in submissions.yaml matches no submission", escape(it)));
    warnings.extend(idle);
    Ok(())
}

fn default_rule(folder: &str, path: &Path, version: KattisVersion) -> Option<Rule> {
    const TAGS: [&str; 2] = ["@EXPECTED_RESULTS@:", "@EXPECTED_SCORE@:"];
    let by_folder = folder_rule(folder, version);
    if by_folder.is_some() && version == KattisVersion::Current {
        return by_folder;
    }
    let tagged = read_tree(path).unwrap_or_default().values().find_map(|text| {
        let text = String::from_utf8_lossy(text).to_uppercase();
        let (_, rest) = TAGS.iter().find_map(|tag| text.split_once(tag))?;
        Some(rest.lines().next()?.trim_end().trim_end_matches("*/").to_owned())
    });
    match tagged.and_then(|results| domjudge_rule(&results)) {
        // The folder's own rule says more than a tag that only repeats it.
        Some(rule) if by_folder.is_none() || Some(&rule) != domjudge_rule(folder).as_ref() => {
            Some(rule)
        }
        _ => by_folder.or_else(|| domjudge_rule(folder)),
    }
}

/// The solution's verdict as a whole is one of `results`, which are separated by commas.
fn domjudge_rule(results: &str) -> Option<Rule> {
    let mut verdicts = Vec::new();
    for result in results.split(',') {
        verdicts.extend(match result.trim().to_lowercase().replace('-', "_").as_str() {
            "correct" | "accepted" => &[Verdict::Accepted],
            "wrong_answer" | "no_output" => &[Verdict::WrongAnswer],
            "timelimit" | "time_limit_exceeded" => &[Verdict::TimeLimit],
            "run_error" | "run_time_error" => verdicts_named("RTE")?,
            "output_limit" => &[Verdict::OutputLimit],
            "compiler_error" | "compile_error" => &[Verdict::CompileError],
            _ => return None,
        });
    }
    Some(match verdicts[..] {
        [Verdict::Accepted] => Rule::accepted(),
        _ => Rule { timing: TimingRole::Neither, ..Rule::new(&verdicts, &[]) },
    })
}

/// `base`, changed by the keys that `node` sets.
fn rule(node: &Node, base: Rule) -> Result<Rule> {
    let score = node.get("score");
    let ends = score.items().iter().map(Node::number).collect::<Result<Vec<_>>>()?;
    let score = match ends[..] {
        [] => base.score,
        [Some(exact)] => Some(ExpectedScore::Between(exact, exact)),
        [Some(low), Some(high)] if low <= high => Some(ExpectedScore::Between(low, high)),
        _ => return Err(score.wrong("a number, or a list of a lower and a higher one")),
    };
    let roles = [
        ("false", TimingRole::Neither),
        ("true", TimingRole::Implied),
        ("lower", TimingRole::Lower),
        ("upper", TimingRole::Upper),
    ];
    Ok(Rule {
        permitted: verdicts(&node.get("permitted"))?.unwrap_or(base.permitted),
        required: verdicts(&node.get("required"))?.unwrap_or(base.required),
        message: node.get("message").text()?.or(base.message),
        timing: node.get("use_for_time_limit").choice(&roles)?.unwrap_or(base.timing),
        score,
        ..base
    })
}

fn verdicts(node: &Node) -> Result<Option<Verdicts>> {
    let mut verdicts = Verdicts::new();
    for name in node.words()? {
        let unknown = || node.place(Error::unknown("verdict", &name, ["AC", "WA", "TLE", "RTE"]));
        verdicts.extend(verdicts_named(&name).ok_or_else(unknown)?);
    }
    Ok(node.is_set().then_some(verdicts))
}

/// The rules under keys such as `secret/small`.
fn scoped_rules(node: &Node, cases: &[Case], warnings: &mut Warnings) -> Result<Vec<Rule>> {
    let known = || RULE_KEYS.into_iter().chain(OTHER_KEYS);
    let mut rules = Vec::new();
    for (pattern, inner) in
        node.entries()?.into_iter().filter(|(key, _)| !known().any(|it| it == key))
    {
        if !inner.is_map() {
            return Err(node.place(Error::unknown("key", &pattern, known())));
        }
        inner.check_keys(&RULE_KEYS, warnings)?;
        let (names, expanded) =
            (cases.iter().map(|case| &case.name), Pattern::new(&pattern, &inner)?);
        let cases: Vec<String> = names.filter(|name| expanded.matches(name)).cloned().collect();
        if cases.is_empty() {
            warnings.push(inner.place(Error::new("no case matches this")).message);
            continue;
        }
        let scope = Some(Scope { name: pattern, cases });
        rules.push(rule(&inner, Rule { scope, ..Rule::default() })?);
    }
    Ok(rules)
}

/// A key of `submissions.yaml`, as the patterns that its `{a,b}` stand for.
struct Pattern(Vec<String>);

impl Pattern {
    /// `node` is its value, for the place of an error.
    fn new(key: &str, node: &Node) -> Result<Self> {
        let (mut plain, mut pending, mut size) = (Vec::new(), vec![key.to_owned()], 0);
        while let Some(next) = pending.pop() {
            // The innermost braces go first, so that they may nest.
            let braces =
                next.split_once('}').and_then(|(start, end)| Some((start.rsplit_once('{')?, end)));
            let Some(((start, choices), end)) = braces else {
                plain.push(next);
                continue;
            };
            for choice in choices.split(',') {
                size += 1 + start.len() + choice.len() + end.len();
                if size > LARGEST_PATTERN.0 as usize {
                    let cause =
                        format!("with its braces written out, it is over {LARGEST_PATTERN}");
                    return Err(
                        node.place(Error::new(cause).help("use * in place of some of them"))
                    );
                }
                pending.push(format!("{start}{}{end}", choice.trim()));
            }
        }
        Ok(Self(plain))
    }

    /// Whether it matches `path` or a folder above it. A `*` stays within one name.
    fn matches(&self, path: &str) -> bool {
        self.0.iter().any(|pattern| {
            let (mut wanted, mut parts) =
                (pattern.trim_end_matches('/').split('/'), path.split('/'));
            wanted.all(|wanted| parts.next().is_some_and(|part| glob(wanted, part)))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_matches_whole_names_and_what_lies_below_them() {
        let node = Node::parse("", String::new()).unwrap();
        let matches = |pattern, path| Pattern::new(pattern, &node).unwrap().matches(path);
        for pattern in ["wa", "wa/*", "*/a.py", "wa/a.{cpp,py}", "{ac,w{a,b}}/a*", "wa/"] {
            assert!(matches(pattern, "wa/a.py"), "{pattern}");
        }
        for pattern in ["w", "a.py", "*.py", "wa/a", "wa/a.py/x", "wa/a.{c,cpp}", "wa/{a.py"] {
            assert!(!matches(pattern, "wa/a.py"), "{pattern}");
        }
    }
}
