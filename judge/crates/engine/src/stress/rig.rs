//! Judges inputs that exist only in memory, by the same steps as `run` judges a case.

use std::fs::File;
use std::io::{Seek, Write};
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use judge_model::{Case, CaseResult, Error, FileContext, Result, Trial, text};
use judge_process::{Cancel, Launcher};

use crate::context::Context;
use crate::judge::{Setup, Worker};
use crate::tools::{InputTool, Tools};

/// What the search and the shrinking both need.
pub struct Stress<'a> {
    pub setup: Setup<'a>,
    pub tools: &'a Tools<'a>,
    pub context: Context<'a>,
}

impl Stress<'_> {
    /// Judges an input that a user has saved, in the first form that the validators accept.
    pub fn judge_saved(&self, input: &[u8]) -> Result<Trial> {
        let mut rig = Rig::new(self, self.context.cancel)?;
        let Some(mut complaint) = rig.validate(input)? else { return rig.judge(input) };
        for form in [input, input.trim_ascii_end()].map(text::plain_lines) {
            let Some(remaining) = rig.validate(&form)? else { return rig.judge(&form) };
            complaint = remaining;
        }
        Err(Error::new(format!("the input is not valid: {complaint}"))
            .help(format!("correct the input, or the {}", self.tools.validator_noun())))
    }
}

/// One worker, with the two files of the case that it is on.
pub struct Rig<'a> {
    stress: &'a Stress<'a>,
    worker: Worker<'a>,
    input: ReusedFile,
    answer: ReusedFile,
}

impl<'a> Rig<'a> {
    pub fn new(stress: &'a Stress<'a>, cancel: &Cancel) -> Result<Self> {
        let worker = Worker::new(stress.context.pool, cancel)?;
        let reused = |name| ReusedFile::new(worker.launcher.scratch().join(name));
        Ok(Self { stress, input: reused("stress.in")?, answer: reused("stress.out")?, worker })
    }

    pub fn launcher(&mut self) -> &mut Launcher {
        &mut self.worker.launcher
    }

    pub fn generate(&mut self, generator: &InputTool, seed: u64) -> Result<Vec<u8>> {
        let _slot = self.worker.pool.slots().take(1);
        generator.generate(&mut self.worker.launcher, seed)
    }

    /// Why `input` is invalid, if a validator says that it is.
    pub fn validate(&mut self, input: &[u8]) -> Result<Option<String>> {
        let (_slot, case) = (self.worker.pool.slots().take(1), self.case(input)?);
        self.stress.tools.validate(&mut self.worker.launcher, &case)
    }

    /// A failure of the reference, the checker or the judge is an error.
    pub fn judge(&mut self, input: &[u8]) -> Result<Trial> {
        // Every TLE is confirmed by a second run, since any could be the one that is saved.
        self.run(&self.stress.setup, input, false)
    }

    /// As [`Rig::judge`], under other limits, and with no second run after a clear TLE.
    pub fn screen(&mut self, setup: &Setup, input: &[u8]) -> Result<Trial> {
        self.run(setup, input, true)
    }

    /// Runs `setup` on the input that was judged last, with no answer.
    pub fn run_again(&mut self, setup: &Setup) -> Result<CaseResult> {
        let case = Case { input: self.input.path.clone(), ..Case::default() };
        self.worker.confirm(setup, &case, &AtomicBool::new(true))
    }

    fn case(&mut self, input: &[u8]) -> Result<Case> {
        self.input.write(input)?;
        Ok(Case { input: self.input.path.clone(), ..Case::default() })
    }

    fn run(&mut self, setup: &Setup, input: &[u8], known_slow: bool) -> Result<Trial> {
        let (slot, mut case) = (self.worker.pool.slots().take(1), self.case(input)?);
        let answer = self.stress.tools.answer(&mut self.worker.launcher, &case)?;
        drop(slot);
        if let Some(answer) = &answer {
            self.answer.write(answer)?;
            case.answer = Some(self.answer.path.clone());
        }
        let result = self.worker.confirm(setup, &case, &AtomicBool::new(known_slow))?;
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
        self.file.rewind().and_then(|()| self.file.write_all(content)).on("write", &self.path)?;
        if content.len() < before {
            self.file.set_len(content.len() as u64).on("write", &self.path)?;
            self.size = content.len();
        }
        Ok(())
    }
}
