//! A competitive-programming harness: arguments in, reports out. `docs/architecture.md` maps the rest.

#![forbid(unsafe_code)]

mod commands;
mod report;

fn main() {
    judge_process::serve_if_launcher();
    judge_engine::build::serve_if_precompiler();
    judge_engine::doctor::serve_if_misbehaving();
    judge_process::allow_many_files();
    // Unoptimised code is so scattered that each stage would page most of it in again.
    if !cfg!(unoptimised) {
        judge_process::start_small();
    }
    let status = commands::main();
    judge_process::die_if_terminated();
    std::process::exit(status as i32);
}
