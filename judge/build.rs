//! What the judge's own binary needs of the linker, and needs to know of its profile.

use std::env::var;

fn main() {
    let target = |key| var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    let is_unoptimised = var("OPT_LEVEL").is_ok_and(|level| level == "0");
    let flag = match (target("OS").as_str(), target("ENV").as_str()) {
        // `doctor` runs the judge as a solution, so it needs a solution's stack.
        ("macos", _) => Some("-Wl,-stack_size,0x20000000"),
        ("windows", "msvc") => Some("/STACK:268435456"),
        ("windows", _) => Some("-Wl,--stack,268435456"),
        // Or the loader patches 100,000 addresses, in the judge and again in each launcher.
        ("linux", "gnu") if is_unoptimised && !target("FEATURE").contains("crt-static") => {
            Some("-no-pie")
        }
        _ => None,
    };
    if let Some(flag) = flag {
        println!("cargo::rustc-link-arg-bins={flag}");
    }
    println!("cargo::rustc-check-cfg=cfg(unoptimised)");
    if is_unoptimised {
        println!("cargo::rustc-cfg=unoptimised");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
