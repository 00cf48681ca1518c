//! How far an online judge has come, and what it ruled.

use std::io::IsTerminal;

use indicatif::ProgressBar;
use judge_model::Result;
use judge_model::text::{clip, escape, excerpt};

use super::console::{GREEN, RED, note, paint, print};
use super::progress::animated;

const LINES_SHOWN: usize = 60;

/// One live line on a terminal, and a line for each change elsewhere.
#[derive(Default)]
pub struct Spinner(Option<ProgressBar>);

impl Spinner {
    pub fn show(&mut self, text: &str) {
        if !std::io::stderr().is_terminal() {
            return note(&escape(text));
        }
        let spinner = self.0.get_or_insert_with(|| animated(ProgressBar::new_spinner()));
        spinner.set_message(escape(text));
    }

    pub fn conclude(self, is_accepted: bool, verdict: &str, details: Option<&str>) -> Result<()> {
        drop(self.0);
        let style = if is_accepted { GREEN } else { RED };
        let details = details.unwrap_or_default().replace('\t', "    ");
        let lines = excerpt(details.as_bytes(), details.len() as u64, LINES_SHOWN);
        let lines: String = lines.iter().map(|line| format!("    {line}\n")).collect();
        print(&format!("{}\n{lines}", paint(style.bold(), clip(verdict.as_bytes(), 200))))
    }
}
