//! The reports of `rank`.

mod page;
mod plots;
mod text;
mod words;

use judge_engine::rank::Ranking;
use judge_model::Result;

use super::console::{print, print_plain};

#[derive(Debug, Clone, Copy, Default, clap::ValueEnum)]
pub enum RankFormat {
    #[default]
    Human,
    Json,
    Html,
}

/// `command` is the one that ranks the problem.
pub fn ranking(ranking: &Ranking, format: RankFormat, command: &str) -> Result<()> {
    match format {
        RankFormat::Human => print(&text::describe(ranking, command)),
        RankFormat::Json => {
            print_plain(&(serde_json::to_string_pretty(ranking).expect("every key is text") + "\n"))
        }
        RankFormat::Html => print_plain(&page::render(ranking)),
    }
}
