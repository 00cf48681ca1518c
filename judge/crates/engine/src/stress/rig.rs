//! Judges inputs that exist only in memory, by the same steps as `run` judges a case.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use judge_model::{Case, Error, FileContext, Result, Trial, Verdict};
use judge_process::{Cancel, Launcher};

use super::Stress;
use crate::judge::{Setup, Worker};

/// One worker, with the two files of the case that it is on.
pub struct Rig<'a> {
    stress: &'a Stress<'a>,
    worker: Worker,
    input: ReusedFile,
    answer: ReusedFile,
}

impl<'a> Rig<'a> {
    pub fn new(stress: &'a Stress<'a>, cancel: &Cancel) -> Result<Self> {
        let worker = Worker::new(cancel)?;
        let reused = |name| ReusedFile::new(worker.launcher.scratch().join(name));
        Ok(Self { stress, input: reused("stress.in")?, answer: reused("stress.out")?, worker })
    }

    pub fn launcher(&mut self) -> &mut Launcher {
        &mut self.worker.launcher
    }

    pub fn generate(&mut self, seed: u64) -> Result<Vec<u8>> {
        let _share = self.stress.cores.share();
        self.stress.generator.generate(&mut self.worker.launcher, seed)
    }

    /// Why `input` is invalid, if a validator says that it is.
    pub fn validate(&mut self, input: &[u8]) -> Result<Option<String>> {
        let _share = self.stress.cores.share();
        self.input.write(input)?;
        self.stress.tools.validate(&mut self.worker.launcher, &self.input.path)
    }

    /// A failure of the reference, the checker or the judge is an error.
    pub fn judge(&mut self, input: &[u8]) -> Result<Trial> {
        // No TLE vouches for another: any of them could become the find.
        self.run(&self.stress.setup, input, false)
    }

    /// As [`Rig::judge`], under other limits, and taking a clear TLE at its word.
    pub fn screen(&mut self, setup: &Setup, input: &[u8]) -> Result<Trial> {
        self.run(setup, input, true)
    }

    fn run(&mut self, setup: &Setup, input: &[u8], known_slow: bool) -> Result<Trial> {
        let Stress { tools, cores, .. } = self.stress;
        self.input.write(input)?;
        let mut case = Case { input: self.input.path.clone(), ..setup.problem.blank_case.clone() };
        let mut answer = None;
        if let Some(reference) = &tools.reference {
            let _share = cores.share();
            let printed = reference.answer(&mut self.worker.launcher, &case.input)?;
            self.answer.write(answer.insert(printed))?;
            case.answer = Some(self.answer.path.clone());
        }
        let result = cores.judge(&mut self.worker, setup, &case, &AtomicBool::new(known_slow));
        if result.verdict == Verdict::JudgeError {
            let mut lines = result.message.lines().map(str::to_owned);
            return Err(Error { message: lines.next().unwrap_or_default(), help: lines.next() });
        }
        Ok(Trial { input: input.to_owned(), answer, result })
    }
}

/// A file that stays open and is written over. Emptying it each time would make ext4 flush it.
struct ReusedFile {
    path: PathBuf,
    file: File,
    size: usize,
}

impl ReusedFile {
    fn new(path: PathBuf) -> Result<Self> {
        Ok(Self { file: File::create(&path).on("write", &path)?, path, size: 0 })
    }

    fn write(&mut self, content: &[u8]) -> Result<()> {
        let before = self.size;
        // Covers a write that fails halfway.
        self.size = before.max(content.len());
        self.file.write_all_at(content, 0).on("write", &self.path)?;
        if content.len() < before {
            self.file.set_len(content.len() as u64).on("write", &self.path)?;
            self.size = content.len();
        }
        Ok(())
    }
}
