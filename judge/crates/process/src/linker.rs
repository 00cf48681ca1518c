//! macOS holds the limit on a stack to 64 MiB, but lets the linker give a program up to 512 MiB.

/// What `cc` must be told as it links a program, on a Mac.
pub fn stack_link_flag() -> Option<&'static str> {
    // For the tests, with a stand-in linker.
    let is_imitated =
        cfg!(feature = "posix-backend") && std::env::var_os("JUDGE_LINK_AS_MACOS").is_some();
    (cfg!(target_os = "macos") || is_imitated).then_some("-Wl,-stack_size,0x20000000")
}
