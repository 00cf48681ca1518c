//! Python trusts a `.pyc` file if its source has the size and time that it notes, or even without
//! looking. So the judge compares the code itself.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use judge_model::Input;

use super::sources::list;

/// Prints those of its arguments that this Python would take in place of a source that differs.
pub const PRINT_STALE: &str = "
import marshal, os, sys
for path in sys.argv[1:]:
    folder, name = os.path.split(path)
    stem, tag = name.split('.')[:2]
    source = os.path.join(os.path.dirname(folder), stem + '.py')
    if tag != sys.implementation.cache_tag or '.opt-' in name or not os.path.isfile(source):
        continue
    try:
        kept, text = open(path, 'rb').read(), open(source, 'rb').read()
        noted = (int(os.stat(source).st_mtime) % 2**32 + (len(text) << 32)).to_bytes(8, 'little')
        trusted = kept[4] == 1 or kept[8:16] == noted
        if trusted and marshal.loads(kept[16:]) != compile(text, source, 'exec'):
            print(ascii(path))
    except Exception:
        print(ascii(path))
";

/// The `.pyc` files for the folders that a program's `inputs` lie in.
pub fn near(inputs: &[Input]) -> Vec<PathBuf> {
    let is_a = |file: &Path, kind: &str| file.extension().is_some_and(|it| it == kind);
    let files = inputs.iter().filter(|input| matches!(input, Input::File(_)));
    let folders: BTreeSet<_> = files.filter_map(|input| input.path()?.parent()).collect();
    let kept = folders.iter().flat_map(|folder| list(&folder.join("__pycache__")));
    kept.filter(|file| is_a(file, "pyc")).collect()
}

/// The options that make Python look for bytecode in `folder`, which has none. The standard library
/// is then compiled anew too, so they are only for a program that needs them.
pub fn looking_in(folder: &Path) -> [OsString; 2] {
    let mut prefix = OsString::from("pycache_prefix=");
    prefix.push(folder);
    ["-X".into(), prefix]
}
