//! Makes one file of a solution and the code of the user's that it needs: Rust with its crates,
//! C and C++ with their headers, Python with its modules.

mod builds;
mod c;
mod joined;
mod notice;
mod python;
mod rust;

use std::fs;

pub use builds::{Builds, Built, Bundle, Request, Unbundled};
use joined::{Joined, fitted, too_large};
use judge_model::FileContext;
use judge_model::text::{self, shown};
use judge_process::Cancel;

/// A solution in a language that is not named here is its own bundle.
pub fn bundle(
    request: &Request,
    builds: &dyn Builds,
    cancel: &Cancel,
) -> Result<Bundle, Unbundled> {
    let &Request { path, language, judge, minify, .. } = request;
    if language == "rust" {
        return rust::bundle(request, builds, cancel);
    }
    let bytes = fs::read(path).on("read", path)?;
    let (written, folders) =
        (text::decoded(&bytes).on("read", path)?, builds.search_path(language));
    let joined = fitted(judge, minify, |minify| match language {
        "c" | "cpp" => c::inline_headers(path, &written, &folders, judge, minify),
        "python" | "pypy" => python::inline_modules(path, &written, &folders, minify),
        _ => Ok(Joined { content: written.to_vec(), ..Joined::default() }),
    });
    let Joined { content, parts, warnings } = joined.map_err(Unbundled::Unfit)?;
    let what = if parts.is_empty() { shown(path) } else { format!("{}: the bundle", shown(path)) };
    match too_large(judge, &what, &content, || parts) {
        Some(error) => Err(Unbundled::Unfit(error)),
        None => Ok(Bundle { content, built: None, warnings }),
    }
}
