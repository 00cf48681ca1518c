//! Gives a solution its input and takes its output, through streams or through named files.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use judge_model::text::LineEnds;
use judge_model::{Bytes, FileContext, NamedFiles, Result};
use judge_process::{Execution, RealPath, Run};

/// `execution` with `input` as its stdin or its input file, and with its output file to be kept.
/// Without an `input`, its stdin is left as it is.
pub fn connect(
    mut execution: Execution,
    files: &NamedFiles,
    input: Option<&Path>,
    scratch: &Path,
) -> Result<Execution> {
    // In the user's folder, cases would share their files, and overwrite the user's.
    if let Some(folder) = execution.folder.take_if(|_| files.any()) {
        let names = [&files.input, &files.output].map(|name| name.as_ref().map(OsString::from));
        for word in &mut execution.words[1..] {
            let path = folder.join(&word);
            if !word.is_empty() && !names.contains(&Some(word.clone())) && path.exists() {
                *word = path.into();
            }
        }
    }
    if let Some(name) = &files.output {
        execution.kept_files.push((name.into(), scratch.join("output-file")));
        // One byte more shows that the limit was broken.
        execution.budget.file_size = Some(Bytes(execution.budget.output.0.saturating_add(1)));
    }
    let Some(input) = input else { return Ok(execution) };
    let Some(name) = &files.input else { return Ok(execution.reading(input)) };
    let (folder, input) = (scratch.join("input-file"), input.real_path().on("read", input)?);
    _ = fs::remove_dir_all(&folder);
    fs::create_dir(&folder).on("create", &folder)?;
    // The launcher copies what the link leads to.
    judge_process::symlink(&input, folder.join(name)).on("write to", &folder)?;
    Ok(execution.with_files(Some(&folder)))
}

/// Whether the run left the output file, if it was to write one. Its size counts as printed, and
/// within the limit its content goes to `sink`.
pub fn collect(
    execution: &Execution,
    run: &mut Run,
    sink: &mut dyn FnMut(&[u8]) -> Result<()>,
) -> Result<bool> {
    let Some((_, path)) = execution.kept_files.first() else { return Ok(true) };
    let Ok(about) = path.metadata() else { return Ok(false) };
    if cfg!(windows) {
        return collect_text(path, execution.budget.output, run, sink).map(|()| true);
    }
    run.printed = run.printed.max(Bytes(about.len()));
    let (mut file, mut buffer) = (File::open(path).on("read", path)?, vec![0; 1 << 16]);
    while run.printed <= execution.budget.output
        && let count @ 1.. = file.read(&mut buffer).on("read", path)?
    {
        sink(&buffer[..count])?;
    }
    Ok(true)
}

/// With LF for CRLF, as from a pipe on Windows. The size is known only once it has been read.
fn collect_text(
    path: &Path,
    limit: Bytes,
    run: &mut Run,
    sink: &mut dyn FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    let (mut file, mut buffer) = (File::open(path).on("read", path)?, vec![0; 1 << 16]);
    let (mut ends, mut plain, mut size) = (LineEnds::default(), Vec::new(), Bytes(0));
    loop {
        let count = file.read(&mut buffer).on("read", path)?;
        match count {
            0 => ends.finish(&mut plain),
            _ => ends.push(&buffer[..count], &mut plain),
        }
        size.0 += plain.len() as u64;
        run.printed = run.printed.max(size);
        if run.printed > limit {
            return Ok(());
        }
        sink(&std::mem::take(&mut plain))?;
        if count == 0 {
            return Ok(());
        }
    }
}
