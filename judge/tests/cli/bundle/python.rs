//! Python: the user's modules are carried in the file.

use crate::fixture::{Contest, Outcome, installed};

/// Checks that the bundle of `a.py` prints, alone, what that prints among its modules.
fn bundled(files: &[(&str, &str)], flags: &[&str]) -> String {
    let (contest, alone) = (Contest::workspace(), Contest::new());
    contest.write("problems/a/problem.toml", "");
    files.iter().for_each(|(name, text)| _ = contest.write(name, text));
    let arguments = [&["bundle", "a", "--solution", "src/a.py"], flags].concat();
    let bundle = contest.run(&arguments).exits(0).stdout.clone();
    let printed = |place: &Contest| {
        Outcome::of(place.program("python3").arg("src/a.py")).exits(0).stdout.clone()
    };
    assert_eq!(printed(alone.write("src/a.py", &bundle)), printed(&contest), "{bundle}");
    bundle
}

#[test]
fn modules_and_packages_are_imported_as_they_were() {
    if !installed("python3") {
        return;
    }
    let solution = "#!/usr/bin/env python3\n'''Doc.'''\nfrom __future__ import annotations\n\
        import math, near as n\nfrom pack import *\ndef main():\n    from plain.inner import X\n    \
        print(__doc__, n.TEXT, listed.Y, X, math.e)\nmain()\n";
    let near =
        "print('once')\nTEXT = '''é\\n\\\\''' + \"'\"\nif __name__ == '__main__': print('no')";
    let bundle = bundled(
        &[
            ("src/a.py", solution),
            ("src/near.py", near),
            ("src/pack/__init__.py", "__all__ = ['listed']\nimport near"),
            ("src/pack/listed.py", "from .sub.leaf import Y"),
            ("src/pack/sub/__init__.py", ""),
            ("src/pack/sub/leaf.py", "from .. import base\nY = base.Z"),
            ("src/pack/base.py", "Z = 3"),
            ("src/plain/inner.py", "X = 4"),
            ("src/spare.py", "UNUSED = 1"),
        ],
        &[],
    );
    assert!(bundle.starts_with("#!") && !bundle.contains("UNUSED"), "{bundle}");
}

#[test]
fn a_folder_that_is_added_to_the_path_is_searched_and_minify_drops_comments() {
    if !installed("python3") {
        return;
    }
    let solution = "import sys, pathlib\n\
        sys.path.append(str(pathlib.Path(__file__).parent.parent / 'lib'))\n\
        import far  # Mine.\nprint(far.X)";
    let far = "# Wordy.\nX = '# kept'  # Wordy.\nif X:\n    # Wordy.\n    X += '!'\n";
    let bundle = bundled(&[("src/a.py", solution), ("lib/far.py", far)], &["--minify"]);
    assert!(bundle.contains("Mine") && !bundle.contains("Wordy"), "{bundle}");
}

#[test]
fn a_solution_with_no_modules_is_its_own_bundle() {
    if installed("python3") {
        assert_eq!(bundled(&[("src/a.py", "import sys\nprint(1)")], &[]), "import sys\nprint(1)");
    }
}
