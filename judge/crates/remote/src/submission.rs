//! What is sent, and where to.

use std::path::PathBuf;

use judge_model::{Error, OnlineJudge, Result, RustEdition};

/// The one file that an online judge gets.
pub struct SourceFile {
    pub content: Vec<u8>,
    /// A copy of `content`, alone in its folder and named as the online judge will see it.
    pub path: PathBuf,
    /// A row of the language table.
    pub language: String,
    pub edition: Option<RustEdition>,
    /// The class that started it here, for Java.
    pub class: Option<String>,
}

impl SourceFile {
    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The class that starts a Java or Kotlin program.
    pub fn main_class(&self) -> Option<String> {
        let stem = self.path.file_stem()?.to_str()?;
        let (first, rest) = stem.split_at_checked(1)?;
        match self.language.as_str() {
            "java" => self.class.clone(),
            "kotlin" => Some(format!("{}{}Kt", first.to_uppercase(), rest.replace('-', "_"))),
            _ => None,
        }
    }
}

/// What the user and the workspace say of where a file should go.
pub struct Destination {
    pub judge: OnlineJudge,
    /// The problem's id in the workspace.
    pub id: String,
    pub title: Option<String>,
    /// The problem's `url`, if that is on this online judge.
    pub page: Option<String>,
    /// What the user calls these on the online judge, by the flags of the same names.
    pub contest: Option<String>,
    pub problem: Option<String>,
    pub language: Option<String>,
    /// Whether to send to a contest that has ended.
    pub is_forced: bool,
}

impl Destination {
    /// What the online judge calls the language of `file`, if that is known.
    pub fn language_of(&self, file: &SourceFile) -> Option<&str> {
        let names = &self.judge.languages;
        let of_edition = file.edition.and_then(|edition| names.get(&format!("rust-{edition}")));
        self.language.as_ref().or(of_edition).or(names.get(&file.language)).map(String::as_str)
    }

    /// The row of the language table that the online judge takes a file in `own` for: the one that
    /// `--language` names, if that is known.
    pub fn row_for<'a>(&'a self, own: &'a str) -> Result<&'a str> {
        let Some(name) = &self.language else { return Ok(own) };
        let named = self.judge.languages.iter().filter(|(_, it)| *it == name);
        let rows = named.map(|(row, _)| if row.starts_with("rust-") { "rust" } else { row });
        match rows.min_by_key(|row| *row != own).unwrap_or(own) {
            row if (row == "rust") == (own == "rust") => Ok(row),
            row => Err(Error::new(format!("--language {name} is {row}, and the file is {own}"))
                .help("leave it out, or give another --solution")),
        }
    }

    pub fn required_language(&self, file: &SourceFile) -> Result<&str> {
        self.language_of(file).ok_or_else(|| {
            let (judge, language) = (&self.judge.name, &file.language);
            Error::new(format!("cannot tell what {judge} calls the language `{language}`")).help(
                format!("give --language, or set `{language}` under [judges.{judge}.languages] in judge.toml"),
            )
        })
    }
}
