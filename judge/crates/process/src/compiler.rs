//! Why a build failed: the source, or the machine.

use judge_model::text::escape;
use judge_model::{Error, Source};

/// What a compiler says when the machine, and not the source, stops it.
const TROUBLES: [&str; 15] = [
    "No space left on device",
    "Disk quota exceeded",
    "Too many open files",
    "File size limit exceeded",
    "There is not enough space on the disk",
    "The paging file is too small",
    "error: linker `",
    "Killed signal terminated program",
    // No process or thread could be started, in the words of libc, Go, sh and the JVM.
    "Resource temporarily unavailable",
    "resource temporarily unavailable",
    "Cannot allocate memory",
    "failed to create new OS thread",
    "Cannot fork",
    "unable to create native thread",
    "pthread_create failed",
];

#[derive(Debug, Clone)]
pub enum BuildFailure {
    /// The compiler's message: the source is at fault.
    Rejected(String),
    /// No compiler, no disk space and the like.
    Trouble(Error),
}

impl From<Error> for BuildFailure {
    fn from(error: Error) -> Self {
        Self::Trouble(error)
    }
}

impl BuildFailure {
    /// Tells the machine's trouble from the source's in what a compiler said.
    pub fn of_compiler(message: &str) -> Self {
        let limits = "check disk space, `ulimit -u` and other limits, and the linker";
        // macOS has stubs in place of tools that are not installed, and a compiler may start one.
        let causes: [(&[&str], _); 3] = [
            (&TROUBLES, limits),
            (&["xcrun: error: ", "xcode-select: "], "run `xcode-select --install`"),
            (&["Unable to locate a Java Runtime"], "install a JDK"),
        ];
        // Quoted source lines hold a bar, and may hold any of these words.
        let said = message.lines().filter(|line| !line.contains(" | ")).find_map(|line| {
            let cause = causes.iter().find(|(signs, _)| signs.iter().any(|it| line.contains(it)));
            Some((line, cause?.1))
        });
        match said {
            Some((line, remedy)) => Self::Trouble(
                Error::new(format!("the compiler could not work: {}", escape(line.trim())))
                    .help(format!("the source is not at fault; {remedy}")),
            ),
            None => Self::Rejected(match crate::sandbox::sandbox_hint(message) {
                Some(hint) => format!("{}\nhelp: {hint}", shorten(message)),
                None => shorten(message),
            }),
        }
    }

    /// Whether a tool `said` that it ran out of something, and so may work another time.
    pub fn blames_the_machine(said: &str) -> bool {
        TROUBLES.iter().any(|trouble| said.contains(trouble))
    }

    /// As the judge's own error, for a tool that it cannot do without.
    pub fn into_error(self, role: &str, source: &Source) -> Error {
        match self {
            Self::Rejected(message) => {
                Error::new(format!("the {role} {source} does not build\n{message}"))
            }
            Self::Trouble(error) => error,
        }
    }
}

fn shorten(message: &str) -> String {
    const LINES: usize = 60;
    let lines: Vec<&str> = message.trim_end().lines().collect();
    let clip = |line: &&str| judge_model::text::clip(line.replace('\t', "    ").as_bytes(), 400);
    let mut kept: Vec<String> = lines.iter().take(LINES).map(clip).collect();
    if lines.len() > LINES {
        kept.push(format!("… and {} more lines", lines.len() - LINES));
    }
    kept.join("\n")
}
