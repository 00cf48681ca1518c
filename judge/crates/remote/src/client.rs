//! An online judge that takes uploads: one upload, never repeated, and then polls for its verdict.

use std::time::{Duration, Instant};

use judge_model::{Error, Result, Time};
use judge_process::Cancel;

use super::SourceFile;
use super::session::{Failure, Fate, Session};

const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);
/// Polls that may fail in a row, not counting those that say when to come back.
const MOST_FAILURES: usize = 6;

/// Labelled lines that tell the user where a file is going.
pub type Overview = Vec<(&'static str, String)>;

pub trait Client {
    fn session(&mut self) -> &mut Session;

    /// Asks the site for what the overview still lacks. This changes nothing there.
    fn look_up(&mut self, _file: &SourceFile) -> Result<()> {
        Ok(())
    }

    fn overview(&self) -> Overview;

    fn log_in(&mut self) -> Result<()> {
        Ok(())
    }

    fn upload(&mut self, file: &SourceFile) -> Result<Receipt, Failure>;

    fn poll(&mut self, receipt: &Receipt) -> Result<Poll, Failure>;

    /// The page that lists the user's submissions.
    fn submissions_page(&self) -> String;
}

pub struct Receipt {
    pub id: String,
    pub link: String,
}

pub enum Poll {
    Pending { progress: String, retry_after: Option<Duration> },
    Judged(SiteVerdict),
}

/// An online judge's verdict, in its own words.
pub struct SiteVerdict {
    pub is_accepted: bool,
    pub verdict: String,
    /// Such as the compiler's message.
    pub details: Option<String>,
}

/// A duplicate costs a penalty, so the error says whether the site may have the file already.
pub fn send(client: &mut dyn Client, file: &SourceFile) -> Result<Receipt> {
    let unsent = |error: Error| error.at("nothing was submitted");
    client.log_in().and_then(|()| Cancel::default().check()).map_err(unsent)?;
    client.upload(file).map_err(|failure| match failure.fate {
        Fate::Refused | Fate::Postponed => unsent(failure.error),
        Fate::Unknown => failure.error.at("the fate of the upload is unknown").help(format!(
            "it was not sent again, since a duplicate may cost a penalty; look at {} first",
            client.submissions_page()
        )),
    })
}

/// Polls for at most `timeout`, less often while nothing changes, and tells of each change.
pub fn follow(
    client: &mut dyn Client,
    receipt: &Receipt,
    timeout: Duration,
    tell: &mut dyn FnMut(&str),
) -> Result<SiteVerdict> {
    let deadline = Instant::now() + timeout;
    client.session().deadline = Some(deadline);
    let unfinished = |cause: &str| {
        Error::new(format!(
            "submission {} arrived, but its verdict is unknown: {cause}",
            receipt.id
        ))
        .help(format!("do not send it again; see {}", receipt.link))
    };
    let too_long = format!("none came within {}", Time(timeout));
    let (mut pause, mut failures, mut last) = (FIRST_PAUSE, 0, String::new());
    loop {
        let (news, retry_after) = match client.poll(receipt) {
            Ok(Poll::Judged(verdict)) => return Ok(verdict),
            Ok(Poll::Pending { progress, retry_after }) => {
                failures = 0;
                pause = if progress == last { pause } else { FIRST_PAUSE };
                (progress, retry_after)
            }
            Err(_) if Instant::now() >= deadline => return Err(unfinished(&too_long)),
            Err(Failure { error, fate, retry_after }) => {
                failures += usize::from(retry_after.is_none());
                if fate == Fate::Refused || failures == MOST_FAILURES || Cancel::default().is_set()
                {
                    return Err(unfinished(&error.message));
                }
                (format!("Still waiting: {}", error.message), retry_after)
            }
        };
        if news != last {
            tell(&news);
            last = news;
        }
        let left = deadline.saturating_duration_since(Instant::now());
        if let Some(wait) = retry_after.filter(|wait| *wait > left) {
            return Err(unfinished(&format!("the site asks for a pause of {}", Time(wait))));
        }
        sleep(pause.max(retry_after.unwrap_or_default()).min(left))
            .map_err(|error| unfinished(&error.message))?;
        if Instant::now() >= deadline {
            return Err(unfinished(&too_long));
        }
        pause = LONGEST_PAUSE.min(pause * 3 / 2);
    }
}

fn sleep(time: Duration) -> Result<()> {
    let end = Instant::now() + time;
    while let Some(left) = end.checked_duration_since(Instant::now()) {
        Cancel::default().check()?;
        std::thread::sleep(left.min(Duration::from_millis(20)));
    }
    Ok(())
}
