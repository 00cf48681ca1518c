//! `judge add`: adds one case, from files, from stdin or pasted at a prompt.

use std::fs;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use judge_engine::plan::{self, Job, Request};
use judge_engine::tools::{GivenTools, Sources, Tools};
use judge_load::Workspace;
use judge_load::store::{CaseFolder, Data, Name, Saved};
use judge_model::text::{self, escape, flag, shown};
use judge_model::{Case, Error, FileContext, Problem, Result, Source, Status};
use judge_process::Launcher;

use super::ask::confirm;
use super::choose::OneProblem;
use super::engine::Engine;
use super::rerun;
use crate::report;

/// A terminal drops, without a word, whatever a pasted line holds beyond this.
const LONGEST_PASTED_LINE: usize = 4095;
const LINES_SHOWN: usize = 40;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    problem: OneProblem,
    /// What to call the case [default: the first free number]
    #[arg(long, value_name = "N")]
    name: Option<String>,
    /// The input; `-` is stdin [default: stdin, with a prompt on a terminal]
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// The answer; `-` is stdin [default: pasted, or else what the problem's reference prints]
    #[arg(long, value_name = "FILE", group = "origin")]
    answer: Option<PathBuf>,
    /// Take the answer from this program
    #[arg(long, value_name = "FILE", group = "origin")]
    reference: Option<PathBuf>,
    /// Take the answer from the solution under test, after showing it
    #[arg(long, group = "origin")]
    from_solution: bool,
    /// Exits 0 if the input on its stdin is valid [default: the problem's validator, else its spec]
    #[arg(long, value_name = "FILE")]
    validator: Option<PathBuf>,
}

pub fn main(args: &Args) -> Result<Status> {
    let workspace = Workspace::require()?;
    let id = args.problem.choose(&workspace)?.id;
    let engine = Engine::new(Some(&workspace), None)?;
    let (job, context) = (&engine.job(&Request::growing(&workspace, &id))?, engine.context());
    let problem = &*job.problem;
    let folder = workspace.test_folder(&id);
    let name = args.name.as_deref().map(|name| name.strip_suffix(".in").unwrap_or(name));
    let name = name.map_or(Name::Numbered(""), Name::Exactly);
    // Whatever can be refused is refused before anything is pasted.
    let free_name = CaseFolder::lock(&folder, &problem.cases)?.free_name(name)?;
    let mut sources = args.sources(job, &engine)?;
    let (mut input, mut answer) = args.read()?;

    judge_process::catch_interrupts();
    sources.reference.take_if(|_| answer.is_some());
    if sources.reference.is_some() || sources.can_validate(problem) {
        let (mut tools, _) = sources.build(problem, &[], context)?;
        if let Some(reference) = tools.reference.as_mut().filter(|_| args.from_solution) {
            reference.role = "solution";
        }
        let launcher = &mut context.worker()?.launcher;
        let case =
            Case { name: free_name, input: launcher.scratch().join("input"), ..Case::default() };
        input = validated(input, &tools, launcher, &case)?;
        answer = args.ask(&tools, launcher, &case)?.or(answer);
    }

    context.cancel.check()?;
    let mut tests = CaseFolder::lock(&folder, &problem.cases)?;
    tell(problem, &tests.save(name, Data::Bytes(&input), answer.as_deref().map(Data::Bytes))?)?;
    Ok(Status::Passed)
}

impl Args {
    /// The validators, and the program that gives the answer if the user does not.
    fn sources(&self, job: &Job, engine: &Engine) -> Result<Sources> {
        let (reference, validator) = (self.reference.clone(), self.validator.clone());
        let sources = GivenTools { generator: None, reference, validator }.sources(job)?;
        let reference = if self.from_solution {
            Some(own_solution(&job.problem, engine)?)
        } else {
            sources.reference
        };
        Ok(Sources { generator: None, reference, ..sources })
    }

    /// The input, and the answer if the user gives one.
    fn read(&self) -> Result<(Vec<u8>, Option<Vec<u8>>)> {
        let stdin = Path::new("-");
        let input_path = self.input.as_deref().unwrap_or(stdin);
        let pasting = input_path == stdin && io::stdin().is_terminal();
        if input_path == stdin && self.answer.as_deref() == Some(stdin) && !pasting {
            return Err(Error::new("the input and the answer cannot both come from stdin")
                .help("give one of them as a file"));
        }
        let read = |what: &str, path: &Path| {
            let bytes =
                if path == stdin { read_stdin(what)? } else { fs::read(path).on("read", path)? };
            text::decoded(&bytes).on("decode", path)?;
            Ok(bytes)
        };
        let input = read("the input", input_path)?;
        if input.is_empty() && input_path == stdin {
            return Err(Error::new("there was no input on stdin")
                .help("pipe it in, or give --input FILE, which may be an empty file"));
        }
        let answer = match &self.answer {
            Some(path) => Some(read("the answer", path)?),
            None if pasting && self.reference.is_none() && !self.from_solution => {
                Some(read("the answer, if you have it", stdin)?)
                    .filter(|answer| !answer.trim_ascii().is_empty())
            }
            None => None,
        };
        Ok((input, answer))
    }

    /// The answer that the reference gives, if there is one.
    fn ask(&self, tools: &Tools, launcher: &mut Launcher, case: &Case) -> Result<Option<Vec<u8>>> {
        let Some(program) = &tools.reference else { return Ok(None) };
        let is_asked_for = self.from_solution || self.reference.is_some();
        let answer = match tools.answer(launcher, case) {
            Ok(answer) => answer.unwrap_or_default(),
            Err(error) if is_asked_for || judge_process::interrupted() => {
                return Err(error.help("nothing was written; give the answer with --answer FILE"));
            }
            // Nobody asked for this program, and a large input is worth having without it.
            Err(error) => {
                report::warn(&error.message);
                return Ok(None);
            }
        };
        if !self.from_solution {
            report::print(&format!("The answer is from {program}\n"))?;
            return Ok(Some(answer));
        }
        let lines = text::excerpt(&answer, answer.len() as u64, LINES_SHOWN);
        let lines: String = lines.iter().map(|line| format!("    {line}\n")).collect();
        let printed = if answer.is_empty() { " nothing" } else { ":" };
        report::print(&format!("The solution printed{printed}\n{lines}"))?;
        if io::stdin().is_terminal() && !confirm("Is that right? It becomes the answer. [y/N]")? {
            return Err(Error::new("the answer was declined, so nothing was written"));
        }
        Ok(Some(answer))
    }
}

/// `input` in the first form that the validators accept, which is also left in the case's file.
///
/// Browsers and editors add whitespace that nobody sees, and that a strict validator refuses.
fn validated(
    input: Vec<u8>,
    tools: &Tools,
    launcher: &mut Launcher,
    case: &Case,
) -> Result<Vec<u8>> {
    let path = &case.input;
    let mut complaint_of = |form: &[u8]| {
        fs::write(path, form).on("write", path)?;
        tools.validate(launcher, case)
    };
    let Some(mut complaint) = complaint_of(&input)? else { return Ok(input) };
    let decoded = text::decoded(&input).on("decode", path)?;
    // A blank last line may be meant, as an empty list, so it is the last thing to go.
    let mut forms = [&decoded, decoded.trim_ascii_end()].map(text::plain_lines).to_vec();
    forms.dedup();
    for form in forms.into_iter().filter(|form| **form != *decoded) {
        let Some(remaining) = complaint_of(&form)? else {
            report::warn(
                "the input was valid only after its line ends were tidied, so that form is used",
            );
            return Ok(form);
        };
        complaint = remaining;
    }
    let help = format!("nothing was written; correct the input, or the {}", tools.validator_noun());
    Err(Error::new(format!("the input is not valid: {complaint}")).help(help))
}

fn own_solution(problem: &Problem, engine: &Engine) -> Result<Source> {
    let cause = match &problem.solution {
        _ if problem.judging.interactor.is_some() => "is interactive",
        Some(own) => return Ok(plan::admit(own.clone(), problem, &engine.builder)?.source),
        None => "has no solution",
    };
    Err(Error::new(format!("`{}` {cause}", problem.id)).help("leave out --from-solution"))
}

fn read_stdin(what: &str) -> Result<Vec<u8>> {
    let pasting = io::stdin().is_terminal();
    if pasting {
        report::note(&format!("Paste {what}, then press Ctrl-D on an empty line:"));
    }
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes).map_err(|cause| Error::system("read stdin", cause))?;
    if !pasting {
        return Ok(bytes);
    }
    if text::lines(&bytes).any(|line| line.len() >= LONGEST_PASTED_LINE) {
        return Err(Error::new("a pasted line is so long that the terminal may have cut it")
            .help("nothing was written; save it to a file, and give --input or --answer"));
    }
    if bytes.last().is_some_and(|&last| last != b'\n') {
        bytes.push(b'\n');
        report::note("");
    }
    Ok(bytes)
}

fn tell(problem: &Problem, saved: &Saved) -> Result<()> {
    let case = saved.case();
    let (name, input) = (escape(&case.name), shown(&case.input));
    let answer = case.answer.as_deref().map(shown);
    let what = match (saved, answer) {
        (Saved::Conflict(_), Some(answer)) => {
            let cause =
                format!("this duplicates the input of case {name}, but with another answer");
            return Err(Error::new(cause).help(format!(
                "nothing was written; if {answer} is wrong, remove it and add again"
            )));
        }
        (Saved::Answered(_), Some(answer)) => {
            format!("Case {name} already had this input, and now has its answer: {answer}")
        }
        (Saved::New(_), Some(answer)) => format!("Added case {name}: {input} and {answer}"),
        (Saved::New(_), None) => format!("Added case {name}: {input}"),
        _ => format!("Nothing was added: this is a duplicate, and already case {name} ({input})"),
    };
    if case.answer.is_none() && problem.needs_answers() {
        let answer = shown(&case.input.with_extension("out"));
        report::warn(&format!("the case has no answer, so it is UNCHECKED until {answer} exists"));
    }
    report::warn_of_doubts(problem, [saved]);
    let command = rerun::command(Some("run"), Some(&problem.id)) + &flag("--case", &case.name);
    report::print(&format!("{what}\nJudge it with: {command}\n"))
}
