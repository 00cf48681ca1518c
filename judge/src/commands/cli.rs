//! Parses the command line, and hands it to its command.

use super::rank;
use std::ffi::OsString;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use judge_load::Workspace;
use judge_model::{Error, Status};

use super::{
    add, bundle, completions, doctor, exec, export, generate, groups, import, init, listen, merge,
    new, run, spec, stress, submit, verify, watch,
};
use crate::report;

/// Builds competitive-programming solutions and judges them against test cases.
#[derive(Parser)]
#[command(name = "judge", version, args_conflicts_with_subcommands = true)]
#[command(
    after_help = "Exit status: 0 all passed, 1 something did not pass, 2 the judge could not do its job, 130 Ctrl-C."
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    run: run::Command,
    /// Confine every program that is built or run (Linux)
    #[arg(long, global = true, overrides_with = "sandbox", help_heading = "Safety")]
    sandbox: bool,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Build and judge solutions (the default command)
    Run(Box<run::Command>),
    /// Run a solution on typed input or on one case, or in a debugger
    Exec(Box<exec::Args>),
    /// Make a workspace for your own contests
    Init(init::Args),
    /// Add a problem: a solution file and a folder of settings
    New(new::Args),
    /// Join the JSON reports of shards into that of the whole run
    Merge(merge::Args),
    /// Add one case, from files, from stdin or pasted
    Add(add::Args),
    /// Add the cases of a folder or zip, or a whole problem package
    Import(import::Args),
    /// Draft a problem's input.spec from its cases, or check it against them
    Spec(spec::Args),
    /// Add cases that a generator or a spec makes
    Gen(generate::Args),
    /// Take problems from the Competitive Companion browser extension
    Listen(listen::Args),
    /// Judge again whenever a solution, a case or a setting is saved
    Watch(Box<watch::Args>),
    /// Find an input that a solution fails on, shrink it and save it as a case
    Stress(Box<stress::Args>),
    /// Compare solutions case by case, by score or by time
    Rank(Box<rank::Args>),
    /// List the compilers, and prove that limits are measured and enforced here
    Doctor(doctor::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
    /// Print a solution as one file that compiles alone, for an online judge
    Bundle(bundle::Args),
    /// Test a problem: its inputs, its checker and the verdicts of its filed submissions
    Verify(Box<verify::Args>),
    /// Write a problem as a package for Kattis or DOMjudge, and verify that
    Export(export::Args),
    /// Judge the file that an online judge would get, send it, and follow the verdict
    Submit(submit::Args),
}

pub fn main() -> Status {
    let matches = groups::listed_by_job(Cli::command()).get_matches_from(arguments());
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    if cli.sandbox {
        super::sandbox::turn_on();
    }
    let outcome = match cli.command {
        None => run::main(&cli.run).map_err(|error| or_a_command(error, &cli.run)),
        Some(Command::Run(args)) => run::main(&args),
        Some(Command::Exec(args)) => exec::main(&args),
        Some(Command::Init(args)) => init::main(&args),
        Some(Command::New(args)) => new::main(&args),
        Some(Command::Merge(args)) => merge::main(&args),
        Some(Command::Add(args)) => add::main(&args),
        Some(Command::Import(args)) => import::main(&args),
        Some(Command::Spec(args)) => spec::main(&args),
        Some(Command::Gen(args)) => generate::main(&args),
        Some(Command::Listen(args)) => listen::main(&args),
        Some(Command::Watch(args)) => watch::main(*args),
        Some(Command::Stress(args)) => stress::main(&args),
        Some(Command::Rank(args)) => rank::main(&args),
        Some(Command::Doctor(args)) => doctor::main(&args),
        Some(Command::Completions(args)) => completions::main(&args, Cli::command()),
        Some(Command::Bundle(args)) => bundle::main(&args),
        Some(Command::Verify(args)) => verify::main(&args),
        Some(Command::Export(args)) => export::main(&args),
        Some(Command::Submit(args)) => submit::main(&args),
    };
    match outcome {
        Ok(status) => status,
        Err(_) if judge_process::interrupted() => Status::Interrupted,
        Err(error) => {
            report::error(&error);
            Status::Trouble
        }
    }
}

/// A workspace may be older than a command, and have a problem of that name, which then wins.
fn arguments() -> Vec<OsString> {
    let mut words: Vec<OsString> = std::env::args_os().collect();
    if let Some(name) =
        groups::NEWER.into_iter().find(|name| words.get(1).is_some_and(|it| it == name))
        && Workspace::find().is_ok_and(|it| it.is_some_and(|workspace| workspace.has(name)))
    {
        report::warn(&format!(
            "`{name}` is both a problem and a command, and the problem is judged; rename it to use the command"
        ));
        words.insert(1, "run".into());
    }
    words
}

/// A word that names no problem may be a command that is mistyped, or comes after a flag.
fn or_a_command(error: Error, run: &run::Command) -> Error {
    let Some(word) = run.args.selection.problems.first() else { return error };
    let is_problem = Workspace::find().map_or(true, |it| it.is_some_and(|it| it.has(word)));
    let distance = |name: &&str| strsim::osa_distance(name, word);
    let unknown = !is_problem && !std::path::Path::new(word).exists();
    match groups::commands().min_by_key(distance).filter(|name| unknown && distance(name) <= 1) {
        Some(name) => {
            let help = error.help.clone().unwrap_or_default();
            let hint = format!("for the command, write `judge {name}` and then its flags");
            error.help(format!("{help}\n  help: {hint}"))
        }
        None => error,
    }
}
