//! Tests of the real binary on Windows, or under Wine, with a real Windows program: `player.c`.

#![cfg(windows)]

#[allow(dead_code)]
#[path = "../cli/fixture.rs"]
mod fixture;

mod files;
mod player;
mod tools;
mod verdicts;
