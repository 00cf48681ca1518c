//! Makes cases of a spec's extreme inputs.

use std::path::Path;

use judge_model::{Case, Result, Step, Warnings};

use super::case;
use crate::context::Context;
use crate::spec::SpecFile;
use crate::tools::Tools;

/// A case in `folder` for each extreme, named `extreme-NAME`. A spec may allow more than the
/// problem's validator does, so one that is refused is only left out.
pub fn cases(
    spec: &SpecFile,
    tools: &Tools,
    folder: &Path,
    context: Context,
    warnings: &mut Warnings,
) -> Result<Vec<Case>> {
    let (mut worker, mut cases) = (context.worker()?, Vec::new());
    for extreme in spec.spec.extremes() {
        context.cancel.check()?;
        let extreme = extreme?;
        let name = format!("extreme-{}", extreme.name);
        let case =
            case::with_input(name.clone(), folder.join(format!("{name}.in")), &extreme.input)?;
        match tools.validate(&mut worker.launcher, &case).map_err(|error| error.at(&name))? {
            Some(complaint) => warnings.push(format!("{name} is left out: {complaint}")),
            None => cases.push(case::answered(case, tools, &mut worker.launcher)?),
        }
        context.step(Step::SeedDone);
    }
    Ok(cases)
}
