//! The online judges. Each is a row of `table.toml`; one that takes uploads also has a file.

mod domjudge;
mod kattis;
mod pages;
mod table;

pub use domjudge::Domjudge;
pub use kattis::Kattis;
pub use pages::{contest, for_extension, other_page, problem_code, submit_page};
pub use table::OnlineJudges;
