//! How to get a compiler that this machine lacks.

use super::languages::{Chooser, Row};

/// Each package manager's program, and its command that installs.
const MANAGERS: [(&str, &str); 5] = [
    ("apt-get", "sudo apt install"),
    ("dnf", "sudo dnf install"),
    ("pacman", "sudo pacman -S"),
    ("brew", "brew install"),
    ("winget", "winget install"),
];
const WINLIBS: &str = "BrechtSanders.WinLibs.POSIX.UCRT";
const GCC: &str = match std::env::consts::OS.as_bytes() {
    b"windows" => "https://winlibs.com",
    b"macos" => "https://brew.sh",
    _ => "https://gcc.gnu.org",
};

/// A language, its package under each manager that has a good one, and where else to get it.
#[rustfmt::skip]
const PACKAGES: [(&str, [&str; 5], &str); 10] = [
    ("rust", [""; 5], "https://rustup.rs"),
    ("c", ["gcc", "gcc", "gcc", "", WINLIBS], GCC),
    ("cpp", ["g++", "gcc-c++", "gcc", "gcc", WINLIBS], GCC),
    ("python", ["python3", "python3", "python", "python", "Python.Python.3.13"], "https://python.org"),
    ("pypy", ["pypy3", "pypy3", "pypy3", "pypy3", ""], "https://pypy.org"),
    ("java", ["default-jdk", "java-devel", "jdk-openjdk", "--cask temurin", "Microsoft.OpenJDK.21"], "https://adoptium.net"),
    ("kotlin", ["", "", "kotlin", "kotlin", ""], "https://kotlinlang.org/docs/command-line.html"),
    ("go", ["golang-go", "golang", "go", "go", "GoLang.Go"], "https://go.dev/dl"),
    ("javascript", ["nodejs", "nodejs", "nodejs", "node", "OpenJS.NodeJS.LTS"], "https://nodejs.org"),
    ("csharp", ["mono-mcs", "mono-devel", "mono", "mono", "Mono.Mono"], "https://www.mono-project.com"),
];

/// What to do about a `program` that `row` needs.
pub fn for_missing(program: &str, row: &Row) -> String {
    let known = match row.chooser {
        Chooser::Variable(name) => return format!("install it, or change {name}"),
        Chooser::Table => how_to_get(if program == "java" { "java" } else { &row.name }),
        Chooser::Settings => None,
    };
    known.unwrap_or_else(|| format!("install it, or change [languages.{}] in judge.toml", row.name))
}

/// What to do to get a built-in language on this system, such as "run `brew install go`".
pub fn how_to_get(language: &str) -> Option<String> {
    if language == "c" && cfg!(target_os = "macos") {
        return Some("run `xcode-select --install`".to_owned());
    }
    let (_, packages, site) = PACKAGES.iter().find(|(name, ..)| *name == language)?;
    let mut offers = MANAGERS.iter().zip(packages).filter(|(_, package)| !package.is_empty());
    Some(match offers.find(|((manager, _), _)| judge_process::locate(manager).is_some()) {
        Some(((_, install), package)) => format!("run `{install} {package}`"),
        None => format!("see {site}"),
    })
}
