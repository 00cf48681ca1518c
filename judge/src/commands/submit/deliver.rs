//! Shows what goes where, asks, and sends it by the online judge's route.

use std::io::{self, IsTerminal};
use std::time::Duration;

use judge_model::text::{escape, shown};
use judge_model::{Bytes, Error, Result, Route, Status, Warnings};
use judge_remote::client::{self, Client, Overview};
use judge_remote::clipboard::{self, Copied};
use judge_remote::extension::{self, Parcel};
use judge_remote::judges::{self, Domjudge, Kattis};
use judge_remote::{Destination, Handover};

use super::args::Args;
use super::rehearse::Candidate;
use crate::commands::ask::confirm;
use crate::report;

const WAIT_FOR_VERDICT: Duration = Duration::from_secs(300);
const WAIT_FOR_EXTENSION: Duration = Duration::from_secs(30);

pub struct Delivery<'a> {
    pub args: &'a Args,
    pub to: &'a Destination,
    pub candidate: &'a Candidate,
}

impl Delivery<'_> {
    pub fn run(&self) -> Result<Status> {
        let (to, file, mut warnings) = (self.to, &self.candidate.file, Warnings::new());
        let outcome = match to.judge.route {
            Route::Paste => self.paste(),
            Route::Extension => Parcel::new(to, file).and_then(|parcel| self.hand_over(parcel)),
            Route::Domjudge => Domjudge::new(to).and_then(|mut client| self.upload(&mut client)),
            Route::Kattis => Kattis::new(to, file, &mut warnings).and_then(|mut client| {
                warnings.iter().for_each(|warning| report::warn(warning));
                self.upload(&mut client)
            }),
        };
        match outcome {
            // The file can be tried without an account.
            Err(error) if self.args.dry_run => {
                report::warn(&format!("it could not be sent as things are: {error}"));
                self.show(vec![("To", to.judge.name.clone())])?;
                Ok(Status::Passed)
            }
            // Even after Ctrl-C, the user must learn whether the file went.
            Err(error) if judge_process::interrupted() => {
                report::error(&error);
                Ok(Status::Interrupted)
            }
            outcome => outcome,
        }
    }

    /// False for a dry run, which ends here.
    fn show(&self, overview: Overview) -> Result<bool> {
        let file = &self.candidate.file;
        let edition = file.edition.map(|year| format!(", edition {year}")).unwrap_or_default();
        let size = Bytes(file.content.len() as u64);
        let about = [
            ("Solution", self.candidate.origin.to_string()),
            ("File", format!("{} ({size}{edition})", shown(&file.path))),
        ];
        let line = |(label, value): (&str, String)| format!("  {label:<10} {}\n", escape(value));
        let lines: String = about.into_iter().chain(overview).map(line).collect();
        report::print(&format!("\n{lines}\n"))?;
        if self.args.dry_run {
            report::print("Dry run: nothing was sent.\n")?;
        }
        Ok(!self.args.dry_run)
    }

    /// Shows the overview and asks. False for a dry run; a no is an error.
    fn agreed(&self, overview: Overview) -> Result<bool> {
        if !self.show(overview)? {
            return Ok(false);
        }
        let unsent = |error: Error| error.at("nothing was sent");
        if self.args.yes || confirm("Submit it? [y/N]").map_err(unsent)? {
            return Ok(true);
        }
        let error = unsent(Error::new("the answer was not yes"));
        Err(if io::stdin().is_terminal() { error } else { error.help("in a script, give --yes") })
    }

    fn upload(&self, client: &mut dyn Client) -> Result<Status> {
        let file = &self.candidate.file;
        if !self.args.dry_run {
            client.look_up(file).map_err(|error| error.at("nothing was submitted"))?;
        }
        if !self.agreed(client.overview())? {
            return Ok(Status::Passed);
        }
        let receipt = client::send(client, file)?;
        report::print(&format!("Submitted: {}\n", receipt.link))?;
        let patience = self.args.wait.unwrap_or(WAIT_FOR_VERDICT);
        let mut spinner = report::Spinner::default();
        let site = client::follow(client, &receipt, patience, &mut |news| spinner.show(news))?;
        spinner.conclude(site.is_accepted, &site.verdict, site.details.as_deref())?;
        Ok(if site.is_accepted { Status::Passed } else { Status::Failed })
    }

    fn hand_over(&self, parcel: Parcel) -> Result<Status> {
        if self.agreed(parcel.overview.clone())? {
            let handover = Handover::start(&parcel, self.args.port.unwrap_or(extension::PORT))?;
            report::note(&format!("Waiting for cph-submit on localhost:{}…", handover.port));
            handover.finish(self.args.wait.unwrap_or(WAIT_FOR_EXTENSION))?;
            report::print("Handed to cph-submit. The verdict is shown only in your browser.\n")?;
        }
        Ok(Status::Passed)
    }

    fn paste(&self) -> Result<Status> {
        let file = &self.candidate.file;
        let page = self.to.page.as_deref().map(judges::submit_page);
        // A number that only the extension understands would not help the user to choose.
        let language = self
            .to
            .language_of(file)
            .filter(|name| self.args.language.is_some() || name.parse::<u32>().is_err());
        let mut overview = vec![("To", "the clipboard, for you to paste".to_owned())];
        overview.extend(page.clone().map(|page| ("Page", page)));
        overview.push(("Language", language.unwrap_or(&file.language).to_owned()));
        if !self.show(overview)? {
            return Ok(Status::Passed);
        }
        let path = shown(&file.path);
        let outcome = match str::from_utf8(&file.content).map(clipboard::copy) {
            Ok(Copied::Yes) => "The file is on the clipboard.".to_owned(),
            Ok(Copied::AskedTerminal) => {
                format!("Asked the terminal to copy the file. If it has not, copy {path} yourself.")
            }
            Ok(Copied::No) => format!(
                "No clipboard tool worked (wl-copy, xclip, xsel, pbcopy): copy {path} yourself."
            ),
            Err(_) => format!("The file is not UTF-8, which a clipboard needs: upload {path}."),
        };
        let place = page.map_or("the problem's page".to_owned(), escape);
        report::print(&format!("{outcome}\nIt is not submitted yet. Submit it at {place}\n"))?;
        Ok(Status::Passed)
    }
}
