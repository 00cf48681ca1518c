//! The command line: one file a subcommand, each taking arguments and giving an exit status.

mod add;
mod ask;
mod bundle;
mod choose;
mod cli;
mod completions;
mod doctor;
mod editor;
mod engine;
mod exec;
mod export;
mod extremes;
mod flags;
mod generate;
mod groups;
mod import;
mod import_package;
mod init;
mod listen;
mod merge;
mod new;
mod rank;
mod rerun;
mod run;
mod sandbox;
mod select;
mod skeleton;
mod slurm;
mod spec;
mod split;
mod stress;
mod submit;
mod verify;
mod watch;

pub use cli::main;
