//! Tests of the real binary, a module a command or subject.

mod fixture;
mod terminal;

mod add;
mod building;
mod bundle;
mod checkers;
mod choosing;
mod environment;
mod events;
mod evidence;
mod explanations;
mod files;
mod generate;
mod import;
mod languages;
mod own_language;
mod packages;
mod passes;
mod planning;
mod released;
mod remote;
mod reports;
mod round;
mod scaffold;
mod scoring;
mod shards;
mod signals;
mod slurm;
mod staleness;
mod stress;
mod trouble;
mod verify;
mod watch;
mod zoo;
