//! The skeletons that `new --with` writes. Each fits the built-in templates, which echo a number.
//!
//! One that gives answers or verdicts fails until a marked line is deleted, so it passes nothing.

use judge_load::Workspace;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Tool {
    Brute,
    Generator,
    Validator,
    Checker,
    Interactor,
}

/// The stem of a tool's file, the module of the library that it uses, and its text: in Rust with
/// that module, in Rust without, in C++ and in Python.
macro_rules! row {
    ($stem:literal, $module:literal) => {
        row!($stem, $module, "kit/" ".rs", "rust/" ".rs", "cpp/" ".cpp", "python/" ".py")
    };
    ($stem:literal, $module:literal, $($folder:literal $end:literal),*) => {
        ($stem, $module, [$(include_str!(concat!("../../templates/skeletons/", $folder, $stem, $end))),*])
    };
}

impl Tool {
    /// The file's name and text, for a problem that is solved in `language`.
    pub fn skeleton(self, language: &str, workspace: &Workspace) -> (String, &'static str) {
        let (stem, module, [kit, rust, cpp, python]) = match self {
            Self::Brute => row!("brute", "scan"),
            Self::Generator => row!("generator", "random"),
            Self::Validator => row!("validator", "strict"),
            Self::Checker => row!("checker", "jury"),
            Self::Interactor => row!("interactor", "jury"),
        };
        let (extension, text) = match language {
            "c" | "cpp" => ("cpp", cpp),
            "python" | "pypy" | "python2" => ("py", python),
            _ if workspace.has_module(module) => ("rs", kit),
            _ => ("rs", rust),
        };
        (format!("{stem}.{extension}"), text)
    }
}
