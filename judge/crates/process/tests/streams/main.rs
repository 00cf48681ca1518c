//! Tests that need a pseudo-terminal and a shell, which Windows has not.

#[cfg(unix)]
mod unix;

fn main() {
    #[cfg(unix)]
    unix::main();
}
