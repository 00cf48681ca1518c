//! `judge init`: makes a workspace with the library and no problems, or adopts Cargo packages.

use std::path::{Path, PathBuf};

use judge_load::{Extensions, Repository, store};
use judge_model::text::{quote, shown, typed};
use judge_model::{FileContext, Result, Status, count};
use judge_process::RealPath;

use crate::report;

/// Where each file goes, and what it holds. The library's files are copies of `solutions/src`,
/// which `.ci/lint` keeps equal: a crate ships nothing from outside its folder, and drops a folder
/// that holds a `Cargo.toml`.
const FILES: [(&str, &str); 11] = [
    ("Cargo.toml", include_str!("../../templates/workspace.toml")),
    ("solutions/Cargo.toml", include_str!("../../templates/solutions.toml")),
    ("solutions/src/lib.rs", include_str!("../../templates/library/lib.rs")),
    ("solutions/src/grid.rs", include_str!("../../templates/library/grid.rs")),
    ("solutions/src/input.rs", include_str!("../../templates/library/input.rs")),
    ("solutions/src/jury.rs", include_str!("../../templates/library/jury.rs")),
    ("solutions/src/output.rs", include_str!("../../templates/library/output.rs")),
    ("solutions/src/print.rs", include_str!("../../templates/library/print.rs")),
    ("solutions/src/random.rs", include_str!("../../templates/library/random.rs")),
    ("solutions/src/scan.rs", include_str!("../../templates/library/scan.rs")),
    ("solutions/src/strict.rs", include_str!("../../templates/library/strict.rs")),
];

/// Written only where the folder has none of its own.
const OPTIONAL_FILES: [(&str, &str); 2] = [
    (".gitignore", "/target\n"),
    (".gitattributes", "# Git must not convert the line ends of test data.\ntestdata/** -text\n"),
];

#[derive(clap::Args)]
pub struct Args {
    /// The folder to make it in. If it holds Cargo packages, each binary becomes a problem
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
    /// The language of new solutions, such as cpp or python [default: rust]
    #[arg(long, value_name = "NAME")]
    lang: Option<String>,
}

pub fn main(args: &Args) -> Result<Status> {
    let mut config = include_str!("../../templates/judge.toml").to_owned();
    if let Some(language) = &args.lang {
        Extensions::new(&Default::default()).of(language)?;
        config = config.replace("# language = \"cpp\"", &format!("language = \"{language}\""));
    }
    let root = std::path::absolute(&args.folder).on("read", &args.folder)?;
    let root = root.real_path().unwrap_or(root);
    let found = Repository::find(&root, &[".".into()]);
    let has_packages = found.packages().next().is_some()
        || ["Cargo.toml", "compete.toml"].iter().any(|name| root.join(name).is_file());
    // One that `init` made is refused below.
    let is_ours = ["judge.toml", "solutions/src/strict.rs"].iter().any(|it| root.join(it).exists());
    if has_packages && !is_ours {
        return adopt(&args.folder, &found, &config);
    }
    let place = |&(name, content): &(&str, &'static str)| (args.folder.join(name), content);
    let mut files = Vec::from_iter(OPTIONAL_FILES.iter().map(place));
    files.retain(|(path, _)| path.symlink_metadata().is_err());
    files.splice(..0, FILES.iter().map(place));
    files.push((args.folder.join("judge.toml"), &config));
    store::create_all(&files)?;
    for name in ["solutions/src/bin", "problems", "testdata"] {
        let folder = args.folder.join(name);
        std::fs::create_dir_all(&folder).on("create", &folder)?;
    }
    let folder = shown(&args.folder);
    let next = format!("  cd {}\n  judge new a", quote(typed(&args.folder)));
    let listen = "or, to take problems from the browser:\n  judge watch --listen";
    report::print(&format!("Made a workspace in {folder}. Next:\n{next}\n{listen}\n"))?;
    Ok(Status::Passed)
}

fn adopt(folder: &Path, found: &Repository, config: &str) -> Result<Status> {
    let key = "# Each binary of a Cargo package in these folders, at any depth, is a problem.\nadopt = [\".\"]";
    let file = folder.join("judge.toml");
    store::create_all(&[(file.clone(), format!("{key}\n\n{config}"))])?;
    found.warnings.iter().for_each(|warning| report::warn(warning));
    let next = match found.problems.keys().next() {
        Some(id) => format!("judge run {}", quote(id)),
        None => "judge new a".to_owned(),
    };
    report::print(&format!(
        "Adopted {} with {}, and made only {}. Next:\n  cd {}\n  {next}\n",
        count(found.packages().count(), "package"),
        count(found.problems.len(), "problem"),
        shown(&file),
        quote(typed(folder)),
    ))?;
    Ok(Status::Passed)
}
