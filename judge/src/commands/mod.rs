//! The command line: one file a subcommand, each taking arguments and giving an exit status.

mod add;
mod ask;
mod bundle;
mod completions;
mod flags;
mod generate;
mod import;
mod import_package;
mod init;
mod listen;
mod merge;
mod new;
mod package;
mod run;
mod select;
mod slurm;
mod split;
mod stress;
mod submit;
mod verify;
mod watch;

use clap::{CommandFactory, Parser, Subcommand};
use judge_engine::build::Builder;
use judge_load::Workspace;
use judge_model::text::escape;
use judge_model::{Error, Result, Status};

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
}

#[derive(Subcommand)]
enum Command {
    /// Build and judge solutions (the default command)
    Run(Box<run::Command>),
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
    /// Add cases that a generator makes from seeds
    Gen(generate::Args),
    /// Take problems from the Competitive Companion browser extension
    Listen(listen::Args),
    /// Judge again whenever a solution, a case or a setting is saved
    Watch(Box<run::Args>),
    /// Find an input that a solution fails on, shrink it and save it as a case
    Stress(Box<stress::Args>),
    /// Print a completion script for a shell
    Completions(completions::Args),
    /// Print a solution as one file that compiles alone, for an online judge
    Bundle(bundle::Args),
    /// Test a problem: its inputs, its checker and the verdicts of its filed submissions
    Verify(Box<verify::Args>),
    /// Judge the file that an online judge would get, send it, and follow the verdict
    Submit(submit::Args),
}

pub fn main() -> Status {
    let cli = Cli::parse();
    let outcome = match cli.command {
        None => run::main(&cli.run).map_err(|error| or_a_command(error, &cli.run)),
        Some(Command::Run(args)) => run::main(&args),
        Some(Command::Init(args)) => init::main(&args),
        Some(Command::New(args)) => new::main(&args),
        Some(Command::Merge(args)) => merge::main(&args),
        Some(Command::Add(args)) => add::main(&args),
        Some(Command::Import(args)) => import::main(&args),
        Some(Command::Gen(args)) => generate::main(&args),
        Some(Command::Listen(args)) => listen::main(&args),
        Some(Command::Watch(args)) => watch::main(*args),
        Some(Command::Stress(args)) => stress::main(&args),
        Some(Command::Completions(args)) => completions::main(&args),
        Some(Command::Bundle(args)) => bundle::main(&args),
        Some(Command::Verify(args)) => verify::main(&args),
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

/// A word that names no problem may be a command that is mistyped, or comes after a flag.
fn or_a_command(error: Error, run: &run::Command) -> Error {
    let Some(word) = run.args.selection.problems.first() else { return error };
    let unknown = error == Workspace::missing()
        || error.message == format!("there is no problem `{}`", escape(word));
    let commands = Cli::command();
    let distance = |name: &&str| strsim::osa_distance(name, word);
    let nearest = commands.get_subcommands().map(clap::Command::get_name).min_by_key(distance);
    match nearest.filter(|name| unknown && distance(name) <= 1) {
        Some(name) => {
            let help = error.help.clone().unwrap_or_default();
            error.help(format!(
                "{help}\n  help: for the command, write `judge {name}` and then its flags"
            ))
        }
        None => error,
    }
}

/// A builder with the workspace's settings, or with the defaults outside one.
fn builder(workspace: Option<&Workspace>) -> Result<Builder> {
    let Some(Workspace { root, config, .. }) = workspace else {
        return Builder::new(None, &Default::default());
    };
    let mut builder = Builder::new(Some(root), &config.languages)?;
    builder.include = config.include.iter().map(|folder| root.join(folder)).collect();
    builder.time_limit = config.build_time_limit.map_or(builder.time_limit, |limit| limit.0);
    Ok(builder)
}

/// How the user starts the judge, for commands that they are told to run.
fn own_name() -> &'static str {
    let under_cargo =
        std::env::var_os("CARGO_PKG_NAME").is_some_and(|name| name == env!("CARGO_PKG_NAME"));
    if under_cargo { "cargo run -p judge --" } else { "judge" }
}
