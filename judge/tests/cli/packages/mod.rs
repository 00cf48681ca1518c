//! Problem packages, a module a format. Their programs are shell scripts, which need no build.

mod finding;
mod generators;
mod importing;
mod kattis;
mod kattis_programs;
mod kattis_scoring;
mod kattis_tools;
mod library_checker;
mod limits;
mod polygon;

use std::fs::{self, File};
use std::io::Write;

use crate::fixture::{Contest, Outcome};

const SUM: &str = "read a b; echo $((a + b))";

impl Contest {
    /// The Kattis package `sum`, with a sample, a secret case and one accepted submission.
    fn with_kattis(&self, yaml: &str) -> &Self {
        self.write("sum/problem.yaml", yaml)
            .write("sum/.timelimit", "10")
            .kattis_case("sample/1", "1 2\n", "3\n")
            .kattis_case("secret/1", "20 22\n", "42\n")
            .write("sum/submissions/accepted/add.sh", SUM)
    }

    fn kattis_case(&self, name: &str, input: &str, answer: &str) -> &Self {
        self.write(format!("sum/data/{name}.in"), input)
            .write(format!("sum/data/{name}.ans"), answer)
    }

    /// Judges the script `body` on `sum`.
    fn attempt(&self, body: &str) -> Outcome {
        self.write("mine.sh", body).judge(&["run", "sum", "--solution", "mine.sh"])
    }

    /// Packs the files of `folder`, with `prefix` before each name and without permissions.
    fn pack(&self, folder: &str, prefix: &str, archive: &str) -> &Self {
        let mut zip = zip::ZipWriter::new(File::create(self.path(archive)).unwrap());
        for (name, content) in self.contents(folder) {
            zip.start_file(format!("{prefix}{name}"), zip::write::SimpleFileOptions::default())
                .unwrap();
            zip.write_all(&content).unwrap();
        }
        zip.finish().unwrap();
        self
    }

    fn contents(&self, folder: &str) -> Vec<(String, Vec<u8>)> {
        let read = |name: String| (name.clone(), fs::read(self.path(folder).join(name)).unwrap());
        self.files(folder).into_iter().map(read).collect()
    }

    fn remove(&self, name: &str) -> &Self {
        let path = self.path(name);
        if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }.unwrap();
        self
    }

    #[track_caller]
    fn edit(&self, name: &str, old: &str, new: &str) -> &Self {
        let text = self.read(name);
        assert!(text.contains(old), "no {old:?} in {name}");
        self.write(name, text.replace(old, new))
    }
}

impl Outcome {
    #[track_caller]
    fn scores(&self, points: f64) -> &Self {
        let json = self.json();
        assert_eq!(json["solutions"][0]["score"]["points"], points, "{}", self.stdout);
        self
    }
}
