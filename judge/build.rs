//! Where the linker sets the size of the stack, the judge gets a deep one as solutions do: `doctor`
//! uses it as a solution.

fn main() {
    let target = |key| std::env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    let flag = match (target("OS").as_str(), target("ENV").as_str()) {
        ("macos", _) => Some("-Wl,-stack_size,0x20000000"),
        ("windows", "msvc") => Some("/STACK:268435456"),
        ("windows", _) => Some("-Wl,--stack,268435456"),
        _ => None,
    };
    if let Some(flag) = flag {
        println!("cargo::rustc-link-arg-bins={flag}");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
