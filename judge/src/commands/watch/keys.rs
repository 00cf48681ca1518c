//! The keys of the screen, and what each asks for.

use std::ffi::OsString;

use judge_model::text::flag;

use crate::commands::run::Args;
use crate::commands::{rerun, sandbox};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    /// The problem at this place in the list.
    Choose(usize),
    Move(isize),
    Scroll(isize),
    Turn(isize),
    Rerun,
    Debug,
    Verbose,
    Edit,
    Run(Command),
    Quit,
}

/// Another command of the judge, which gets the terminal.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Command {
    Add,
    Stress,
    Submit,
    DryRun,
    ManyAnswers,
}

/// In the order of the legend, whose end a small screen may cut off.
const LETTERS: [(&str, &str, Action); 10] = [
    ("q", "quit", Action::Quit),
    ("r", "rerun", Action::Rerun),
    ("d", "debug", Action::Debug),
    ("v", "show all", Action::Verbose),
    ("a", "add case", Action::Run(Command::Add)),
    ("t", "stress", Action::Run(Command::Stress)),
    ("n", "dry run", Action::Run(Command::DryRun)),
    ("s", "submit", Action::Run(Command::Submit)),
    ("m", "submit --many-answers", Action::Run(Command::ManyAnswers)),
    ("e", "edit", Action::Edit),
];

pub fn legend() -> Vec<(&'static str, &'static str)> {
    [("1-9", "problem")].into_iter().chain(LETTERS.map(|(key, job, _)| (key, job))).collect()
}

/// What was typed. No letter of an unknown escape sequence is taken for a key.
pub fn actions(mut bytes: &[u8]) -> Vec<Action> {
    let mut actions = Vec::new();
    while !bytes.is_empty() {
        let length = match bytes {
            [0x1b, b'[' | b'O', rest @ ..] => {
                rest.iter().position(|byte| *byte >= b'@').map_or(bytes.len(), |end| end + 3)
            }
            [0x1b, next, ..] if *next != 0x1b => 2,
            _ => 1,
        };
        let key;
        (key, bytes) = bytes.split_at(length);
        actions.extend(action(key));
    }
    actions
}

fn action(key: &[u8]) -> Option<Action> {
    Some(match key {
        [digit @ b'1'..=b'9'] => Action::Choose(usize::from(digit - b'1')),
        [0x1b, _, b'A'] | b"k" => Action::Scroll(-1),
        [0x1b, _, b'B'] | b"j" => Action::Scroll(1),
        [0x1b, _, b'C'] | b"l" | b"\t" => Action::Move(1),
        [0x1b, _, b'D' | b'Z'] | b"h" => Action::Move(-1),
        b"\x1b[5~" | b"b" => Action::Turn(-1),
        b"\x1b[6~" | b" " => Action::Turn(1),
        _ => LETTERS.iter().find(|(letter, ..)| letter.as_bytes() == key)?.2,
    })
}

impl Command {
    /// Its arguments for the problem `id`, with those of `watch` that it shares, and the same as a
    /// line for a shell.
    pub fn arguments(self, id: &str, watch: &Args) -> (Vec<OsString>, String) {
        let selection = &watch.selection;
        let solution = ("--solution", selection.solution.clone().map(OsString::from));
        let (name, values, switches) = match self {
            Self::Add => ("add", vec![], vec![]),
            Self::Submit => ("submit", vec![solution], vec![]),
            Self::DryRun => ("submit", vec![solution], vec![("--dry-run", true)]),
            Self::ManyAnswers => ("submit", vec![solution], vec![("--many-answers", true)]),
            Self::Stress => {
                let command = ("--command", selection.command.clone().map(OsString::from));
                let jobs = ("--jobs", watch.workers.map(|jobs| jobs.to_string().into()));
                let values = [vec![solution, command, jobs], selection.settings.settings().flags()];
                let ignores_case = selection.settings.ignore_case.is_some();
                let switches = vec![("--debug", watch.debug), ("--ignore-case", ignores_case)];
                ("stress", values.concat(), switches)
            }
        };
        let (mut words, mut line) = (vec![name.into()], rerun::command(Some(name), Some(id)));
        for (name, value) in values.into_iter().filter_map(|(name, value)| Some((name, value?))) {
            line += &flag(name, &value);
            words.push([name.into(), value].join("=".as_ref()));
        }
        for (name, _) in switches.into_iter().filter(|(_, is_set)| *is_set) {
            line = format!("{line} {name}");
            words.push(name.into());
        }
        words.extend(judge_process::is_confined().then(|| sandbox::FLAG.into()));
        words.extend(["--".into(), id.into()]);
        (words, line)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arrows_count_in_both_forms_that_terminals_send() {
        let moves = [Action::Move(1), Action::Move(-1), Action::Choose(1), Action::Turn(1)];
        assert_eq!(actions(b"\x1b[C\x1bOD2\x1b[6~"), moves);
    }

    #[test]
    fn no_letter_of_another_key_submits_or_quits() {
        assert_eq!(actions(b"\x1bs\x1bOq\x1b[1;5s\x1b\x1b[15~r\x1b["), [Action::Rerun]);
    }
}
