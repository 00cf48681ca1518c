//! The environment of every program: the user's, less what would change a verdict.

use std::process::Command;

use crate::os;
use crate::scratch::temporary_folder;

/// These change how a runtime behaves. Those that say where things are, such as PYTHONPATH, stay.
const REMOVED: &str = "
    LANGUAGE POSIXLY_CORRECT GLIBC_TUNABLES MALLOC_CHECK_ MALLOC_PERTURB_
    RUST_BACKTRACE RUST_LIB_BACKTRACE RUST_MIN_STACK
    JAVA_TOOL_OPTIONS _JAVA_OPTIONS JDK_JAVA_OPTIONS JDK_JAVAC_OPTIONS
    PYTHONIOENCODING PYTHONUTF8 PYTHONOPTIMIZE PYTHONINSPECT PYTHONUNBUFFERED PYTHONWARNINGS
    PYTHONHASHSEED PYTHONINTMAXSTRDIGITS PYTHONSAFEPATH PYTHONDEVMODE PYTHONMALLOC
    PYTHONTRACEMALLOC PYTHONVERBOSE PYTHONBREAKPOINT PYTHON_COLORS FORCE_COLOR
    NODE_OPTIONS RUBYOPT PERL5OPT PERL_UNICODE MONO_ENV_OPTIONS MONO_GC_PARAMS
    GODEBUG GOGC GOMAXPROCS GOMEMLIMIT GOTRACEBACK";

pub fn fix(command: &mut Command) -> &mut Command {
    for name in REMOVED.split_whitespace() {
        command.env_remove(name);
    }
    // An empty or relative one would mean another folder to each program.
    if std::env::var_os("TMPDIR").is_some() {
        command.env("TMPDIR", temporary_folder());
    }
    // Python takes no encoding from the locale's variables there.
    if cfg!(windows) {
        command.env("PYTHONUTF8", "1");
    }
    command.env("LC_ALL", os::LOCALE).env("LANG", os::LOCALE).env("TZ", "UTC")
}
