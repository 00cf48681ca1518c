//! A contest that has the program of `player.c` in it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::fixture::{Contest, Outcome};

pub const PLAYER: &str = r"my programs\player.exe";
pub const TESTS: &str = r"my tests\";

/// Wine has no compiler, so there `JUDGE_TEST_PLAYER` names a build that was made outside it.
static BUILT: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    let file = std::env::var_os("JUDGE_TEST_PLAYER").map(PathBuf::from).unwrap_or_else(|| {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/windows/player.c");
        let file = folder.path().join("player.exe");
        let built = Command::new("gcc").arg(source).arg("-o").arg(&file).status();
        assert!(built.expect("these tests need MinGW's gcc").success());
        file
    });
    std::fs::read(file).unwrap()
});

impl Contest {
    /// With one case, which asks for a sum.
    pub fn with_player() -> Self {
        let contest = Self::new();
        contest.cast(PLAYER).case("my tests/1", "1 2\n", "3\n");
        contest
    }

    /// Puts the player at `name`, which may be that of a part.
    pub fn cast(&self, name: &str) -> &Self {
        self.write(name, &*BUILT)
    }

    /// The judge on the player in `part`.
    pub fn playing(&self, part: &str, flags: &[&str]) -> Command {
        let mut command = self.command(&["--tests", TESTS, "--format", "json"]);
        command.args(["--command", &format!("\"{PLAYER}\" {part}")]).args(flags);
        // Under Wine on a busy machine, even a start can take seconds.
        if !flags.contains(&"--time-limit") {
            command.args(["--time-limit", "20s"]);
        }
        command
    }

    pub fn play(&self, part: &str, flags: &[&str]) -> Outcome {
        Outcome::of(&mut self.playing(part, flags))
    }
}

pub fn is_wine() -> bool {
    std::env::var_os("WINECONFIGDIR").is_some()
}
