//! BAPCtools' `generators/generators.yaml`, which lists cases that `data/` need not hold.

mod command;
mod listing;
mod tree;

use judge_model::{Result, Warnings};
use listing::Listing;

pub use listing::Package;

use super::data::DataFolder;
use crate::yaml::Node;

/// What the file lists, if `data` has fewer cases than that. BAPCtools has changed its numbering
/// over the years, so cases are counted and not matched by name.
///
/// Under `is_needed`, a file that cannot be followed is an error if cases are seen to be missing: a
/// solution would pass without them.
pub fn missing(
    package: Package,
    data: &DataFolder,
    is_needed: bool,
    warnings: &mut Warnings,
) -> Result<Option<Listing>> {
    let path = package.root.join("generators/generators.yaml");
    let file = match Node::read(&path) {
        Ok(file) if file.get("data").is_set() => file,
        Err(error) if is_needed && data.count("secret") == 0 => return Err(error),
        // Other tools have files of this name.
        _ => return Ok(None),
    };
    let mut noticed = Warnings::new();
    let listing = tree::read(&file, &mut noticed).and_then(|tree| {
        let is_short = |folder: &&str| data.count(folder) < tree.count(folder);
        ["sample", "secret"]
            .iter()
            .any(is_short)
            .then(|| Listing::new(&tree, &file, package))
            .transpose()
    });
    match listing {
        Ok(listing) => {
            warnings.extend(noticed.into_iter().filter(|_| listing.is_some()));
            Ok(listing)
        }
        Err(error)
            if is_needed
                && data.count("secret") < tree::least_count(&file.get("data").get("secret")) =>
        {
            Err(error.help("correct it, or make the cases with `bt generate` of BAPCtools first"))
        }
        Err(error) => {
            warnings.push(format!("{}; no cases are generated", error.message));
            Ok(None)
        }
    }
}
