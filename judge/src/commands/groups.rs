//! The commands by job, as `--help` lists them.

use clap::Command;

const GROUPS: [(&str, &[&str]); 5] = [
    ("Start", &["init", "new", "listen", "doctor", "completions"]),
    ("Judge", &["run", "exec", "watch", "stress", "rank", "merge"]),
    ("Add cases", &["add", "import", "spec", "gen"]),
    ("Submit", &["bundle", "submit"]),
    ("Set problems", &["verify", "export"]),
];

/// The commands that the first release did not have.
pub const NEWER: [&str; 5] = ["exec", "spec", "rank", "doctor", "export"];

pub fn commands() -> impl Iterator<Item = &'static str> {
    GROUPS.into_iter().flat_map(|(_, names)| names).copied()
}

/// clap has one heading for all commands, so its list is hidden and this one put in its place.
pub fn listed_by_job(judge: Command) -> Command {
    let (header, literal) = (judge.get_styles().get_header(), judge.get_styles().get_literal());
    let mut list = String::new();
    for (job, names) in GROUPS {
        list += &format!("{header}{job}:{header:#}\n");
        for name in names {
            let about = judge.find_subcommand(name).and_then(Command::get_about);
            list += &format!("  {literal}{name:<11}{literal:#}  {}\n", about.expect("it exists"));
        }
        list.push('\n');
    }
    let template =
        format!("{{about}}\n\n{{usage-heading}} {{usage}}\n\n{list}{{all-args}}{{after-help}}");
    let judge =
        commands().fold(judge, |judge, name| judge.mut_subcommand(name, |it| it.hide(true)));
    judge
        .help_template(template)
        .override_usage("judge [OPTIONS] [PROBLEM|PATH]...\n       judge <COMMAND>")
}
