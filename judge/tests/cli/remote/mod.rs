//! `listen` and `submit`, against stand-ins on loopback for the browser and the online judges.

pub mod browser;
mod contestant;
mod domjudge;
mod extension;
mod kattis;
pub mod listen;
mod network;
mod rehearsal;
mod stand_in;
mod submit;
