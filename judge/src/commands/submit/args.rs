//! The arguments of `submit`.

use std::path::PathBuf;
use std::time::Duration;

use judge_model::parse_time;

use crate::commands::choose::OneProblem;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub which: OneProblem,
    /// The online judge [default: the one at the problem's url]
    #[arg(long, value_name = "JUDGE")]
    pub to: Option<String>,
    /// Send this file, in any language, instead of the problem's own solution
    #[arg(long, value_name = "FILE")]
    pub solution: Option<PathBuf>,
    /// Do not ask before sending. The problem must then be named
    #[arg(short, long, requires = "id")]
    pub yes: bool,
    /// Send even if a case fails, there are none, or the contest has ended
    #[arg(long)]
    pub force: bool,
    /// Send even if a case has no answer, so long as none fails
    #[arg(long)]
    pub allow_unchecked: bool,
    /// The problem has many right answers and no checker: send even if an output differs
    #[arg(long)]
    pub many_answers: bool,
    /// Judge the file and show where it would go, but contact nobody
    #[arg(long)]
    pub dry_run: bool,
    /// Use the clipboard, even for an online judge that has a better route
    #[arg(long)]
    pub paste: bool,
    /// The contest on Kattis, DOMjudge or Codeforces [default: by the url, or SUBMITCONTEST]
    #[arg(long, value_name = "NAME")]
    pub contest: Option<String>,
    /// The problem's id on Kattis or CSES, or its letter on DOMjudge or Codeforces [default: by the url, or ID]
    #[arg(long, value_name = "NAME")]
    pub problem: Option<String>,
    /// What the online judge calls the language [default: by its row in the table of online judges]
    #[arg(long, value_name = "NAME")]
    pub language: Option<String>,
    /// How long to wait for the verdict [default: 5min], or for cph-submit [default: 30s]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    pub wait: Option<Duration>,
    /// The port on localhost where cph-submit asks [default: 27121]
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
}
