//! How an online judge builds a file that is not Rust: its language, flags, headers and class.

use std::fs;
use std::path::{Path, PathBuf};

use judge_bundle::Unbundled;
use judge_engine::build::{self, Builder};
use judge_load::{Digest, files_below, store};
use judge_model::text::shown;
use judge_model::{Error, FileContext, Files, OnlineJudge, Result, Source};

use crate::report;

/// `sent` as `judge` builds it in the row `language`. `origin` is the file that the user wrote.
pub fn files(
    sent: &Path,
    origin: &Path,
    language: &str,
    judge: &OnlineJudge,
    builder: &Builder,
) -> Result<Files, Unbundled> {
    let row = judge.runs_as.get(language).map_or(language, String::as_str);
    let mut files = Files {
        path: sent.to_owned(),
        flags: judge.language_flags.get(language).cloned().unwrap_or_default(),
        ..Files::default()
    };
    if builder.language(sent) != Some(row) {
        files.language = Some(row.to_owned());
        let source = Source::Files(files.clone());
        if let Some(lack) = builder.stand_in(&source).map(str::to_owned).or(builder.lack(&source)) {
            let judge = &judge.name;
            report::warn(&format!("{judge} runs it as {row}, which is not tried here: {lack}"));
            files.language = None;
        }
    }
    match (row, &judge.java_class) {
        ("cpp", _) => files.include.extend(headers(origin, judge, builder)?),
        ("java", Some(class)) => {
            if let Some(public) = build::public_class(sent).filter(|public| public != class) {
                let (judge, origin) = (&judge.name, shown(origin));
                let cause =
                    format!("{judge} compiles {class}.java, and the public class is {public}");
                let error = Error::new(cause).at(origin).help(format!("call it {class}"));
                return Err(Unbundled::Unfit(error));
            }
            files.entry = Some(class.clone());
        }
        _ => {}
    }
    Ok(files)
}

/// Folders that hold the user's copies of the site's headers, and none of the user's other headers.
fn headers(origin: &Path, judge: &OnlineJudge, builder: &Builder) -> Result<Vec<PathBuf>> {
    let mut folders = Vec::new();
    for name in &judge.headers {
        let searched = origin.parent().into_iter().chain(builder.include.iter().map(AsRef::as_ref));
        let Some(own) = searched.map(|it| it.join(name)).find(|it| it.is_dir()) else { continue };
        let (mut digest, mut contents) = (Digest::default(), Vec::new());
        for path in files_below(&own, |_| true).on("read", &own)? {
            let below = Path::new(name).join(path.strip_prefix(&own).unwrap_or(&path));
            let header = (below, fs::read(&path).on("read", &path)?);
            digest.part(&header);
            contents.push(header);
        }
        let folder = builder.state().join("submit").join(digest.short());
        for (path, content) in contents.iter().filter(|(path, _)| !folder.join(path).exists()) {
            store::replace(&folder.join(path), content)?;
        }
        folders.push(folder);
    }
    Ok(folders)
}
