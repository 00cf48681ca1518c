//! Tests of the real binary, a module a command or subject. Their programs are shell scripts and
//! POSIX C, so Windows has tests of its own in `tests/windows/`.

#![cfg(unix)]

mod fixture;
mod terminal;

mod add;
mod adopting;
mod building;
mod bundle;
mod causes;
mod checkers;
mod choosing;
mod doctor;
mod environment;
mod events;
mod evidence;
mod exec;
mod explanations;
mod export;
mod files;
mod generate;
mod import;
mod languages;
mod macos;
mod named_files;
mod objective;
mod own_language;
mod packages;
mod passes;
mod planning;
mod precompiled;
mod rank;
mod released;
mod remote;
mod reports;
mod round;
mod sandbox;
mod scaffold;
mod scoring;
mod shards;
mod signals;
mod skeletons;
mod slurm;
mod specs;
mod staleness;
mod stress;
mod trouble;
mod unearned;
mod verify;
mod watch;
mod zoo;
