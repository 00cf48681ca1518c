//! No source overflows the bundler's stack.

use super::Project;

/// What opens a level, what is innermost, and what closes a level.
const NESTINGS: [[&str; 3]; 10] = [
    ["(", "1", ")"],
    ["{", "1", "}"],
    ["{ mod m { const X: u8 = ", "1", "; } 1 }"],
    ["- ", "1", ""],
    ["1 + ", "1", ""],
    ["|a, b| ", "1", ""],
    ["|| ", "1", ""],
    ["return ", "1", ""],
    ["if a {} else ", "{}", ""],
    ["<A<u8, ", "u8", ">>::B"],
];

fn nested([open, inner, close]: [&str; 3], levels: usize) -> String {
    format!("const X: u8 = {}{inner}{};", open.repeat(levels), close.repeat(levels))
}

#[test]
fn source_that_nests_without_bound_is_refused() {
    for nesting in NESTINGS {
        let project = Project::new("", &nested(nesting, 20_000));
        project.is_refused(&[], "a.rs:1: this is nested too deeply");
    }
}

#[test]
fn source_just_within_the_limit_is_bundled() {
    let deep = [(0, 490), (1, 490), (3, 3900), (7, 3900)].map(|(at, n)| nested(NESTINGS[at], n));
    let table = format!("const T: &[u8] = &[{}];", "1 << 2, ".repeat(5000));
    let library = format!("pub fn one() -> u8 {{ 1 }}\n{}\n{table}", deep.join("\n"));
    Project::new(&library, "fn main() { print!(\"{}\", solutions::one()) }").prints("1");
}

#[test]
fn files_that_include_each_other_without_bound_are_refused() {
    for (levels, copies, cause) in [(99, 1, "more than 32 deep"), (30, 2, "over 2000 files")] {
        let mut project = Project::new("", "include!(\"../0.rs\"); fn main() {}");
        for level in 0..levels {
            let text = format!("include!(\"{}.rs\");\n", level + 1).repeat(copies);
            project = project.source(&format!("{level}.rs"), text);
        }
        project.is_refused(&[], cause);
    }
}
