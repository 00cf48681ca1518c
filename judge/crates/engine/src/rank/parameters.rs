//! The numbers of each input, such as `n`, under the names that the spec gives them.

use std::fs;

use judge_model::text::{as_input, escape, shown};
use judge_model::{Error, Result, Source, Warnings, count};
use judge_spec::Spec;

use super::compare::Parameter;
use crate::context::Context;
use crate::plan::Job;

/// The one that is `named`, or else the first that varies. `None` if there is no such.
pub fn choose(
    job: &Job,
    named: Option<&str>,
    context: Context,
    warnings: &mut Warnings,
) -> Result<Option<Parameter>> {
    let Some(path) = job.problem.spec.as_ref().and_then(Source::path) else {
        let id = escape(&job.problem.id);
        let error = Error::new(format!("`{id}` has no input.spec, so --by knows no names"));
        return named.map_or(Ok(None), |_| Err(error.help("draft one with `judge spec`")));
    };
    let spec = Spec::parse(&judge_load::read_text(path)?, &shown(path))?;
    let names = spec.parameters();
    if let Some(name) = named.filter(|name| !names.contains(name)) {
        return Err(Error::unknown("parameter", name, names).at(shown(path)));
    }
    let rows = context.pool.map(&job.cases, |case| {
        let bytes = fs::read(&case.input).ok()?;
        spec.parameter_values(&mut &*as_input(&bytes).ok()?).ok()?.ok()
    });
    if let broken @ 1.. = rows.iter().filter(|row| row.is_none()).count() {
        warnings.push(format!(
            "the breakdown leaves out {} that {} does not allow; `judge spec` says why",
            count(broken, "case"),
            shown(path)
        ));
    }
    let mut all = names.iter().enumerate().map(|(at, name)| Parameter {
        name: (*name).to_owned(),
        values: rows.iter().map(|row| Some(row.as_ref()?[at])).collect(),
    });
    let varies = |it: &Parameter| {
        let mut values = it.values.iter().flatten();
        values.next().is_some_and(|first| values.any(|value| value != first))
    };
    Ok(all.find(|it| named.map_or_else(|| varies(it), |name| it.name == name)))
}
