//! Contest C++ is written for GCC's library. A Mac's `c++` is Apple's clang, which has another.

use judge_model::Error;

use super::remedies::how_to_get;

const OWN_HEADERS: [&str; 6] = [
    "bits/stdc++.h",
    "bits/extc++.h",
    "ext/pb_ds/assoc_container.hpp",
    "ext/pb_ds/tree_policy.hpp",
    "ext/pb_ds/priority_queue.hpp",
    "ext/rope",
];

pub fn is_apple_clang(version: &str) -> bool {
    version.contains("Apple clang") || version.contains("Apple LLVM")
}

/// The newest `g++-N` on PATH, as Homebrew names it.
pub fn newest_gcc() -> Option<String> {
    let folders = Vec::from_iter(std::env::split_paths(&std::env::var_os("PATH")?));
    let entries = folders.iter().flat_map(|folder| folder.read_dir()).flatten().flatten();
    let numbers = entries.filter_map(|entry| {
        let number = entry.file_name().to_str()?.strip_prefix("g++-")?.parse::<u32>().ok()?;
        judge_process::is_executable(&entry.path()).then_some(number)
    });
    Some(format!("g++-{}", numbers.max()?))
}

pub fn remedy() -> String {
    let get = how_to_get("cpp").unwrap_or_default();
    format!("for GCC, {get}; it then takes the place of Apple's clang, or CXX can name it")
}

/// The compiler's fault and not the source's, if clang `said` that it lacks one of GCC's headers.
pub fn missing_header(said: &str) -> Option<Error> {
    let is_missing = |name: &&str| said.contains(&format!("error: '{name}' file not found"));
    let name = OWN_HEADERS.into_iter().find(is_missing)?;
    Some(Error::new(format!("this C++ compiler has no <{name}>, which is GCC's")).help(remedy()))
}
