//! The screen of `watch`: a contest's problems with their verdicts, one result in full, and keys.

use std::collections::HashMap;

use judge_model::text::escape;
use judge_model::{Error, Event, Report};

use super::console::{self, BOLD, DIM, YELLOW, captured, paint, unpainted};
use super::reporter::{Format, Reporter};
use super::{human, rows};

#[derive(Default)]
pub struct Board {
    /// The problems in view, in order.
    pub contest: Vec<String>,
    pub chosen: Option<String>,
    /// The chosen problem's title, and the flags that it is judged with.
    pub subtitle: String,
    /// Shown while there is no problem.
    pub welcome: String,
    /// News that belongs to no result.
    pub notice: String,
    /// Each key, and what it does.
    pub keys: Vec<(&'static str, &'static str)>,
    cards: HashMap<String, Card>,
    /// How many rows of the result are above the screen, and how many were last on it.
    scrolled: usize,
    page: usize,
}

/// What is known of one problem since it was last saved.
#[derive(Default)]
struct Card {
    /// Its verdict, or why it has none.
    mark: Option<String>,
    text: String,
    /// While it is being judged.
    reporter: Option<Reporter>,
    stage: String,
    judged: usize,
}

impl Board {
    pub fn choose(&mut self, id: &str) {
        if self.chosen.replace(id.to_owned()).is_none_or(|before| before != id) {
            self.scrolled = 0;
        }
    }

    pub fn scroll(&mut self, rows: isize) {
        self.scrolled = self.scrolled.saturating_add_signed(rows);
    }

    pub fn turn(&mut self, pages: isize) {
        self.scroll(pages * self.page.saturating_sub(1).max(1) as isize);
    }

    /// Forgets a result: it is about files that are gone.
    pub fn clear(&mut self, id: &str) {
        self.cards.remove(id);
        if self.chosen.as_deref() == Some(id) {
            self.scrolled = 0;
        }
    }

    /// `arrival` is what was said when the problem came from the browser.
    pub fn untouched(&mut self, id: &str, arrival: &str) {
        let text = format!("{arrival}It is still the template. Save it, and it is judged.\n");
        self.cards
            .insert(id.to_owned(), Card { mark: Some(paint(DIM, "-")), text, ..Card::default() });
    }

    /// `said` is what planning printed.
    pub fn start(&mut self, id: &str, said: String, verbose: bool) {
        let (reporter, stage) = (Reporter::new(Format::Human).verbose(verbose), "building".into());
        let card = Card { text: said, reporter: Some(reporter), stage, ..Card::default() };
        self.cards.insert(id.to_owned(), card);
    }

    pub fn hear(&mut self, id: &str, event: Event) {
        let Some(card) = self.cards.get_mut(id) else { return };
        match &event {
            Event::Built { .. } => card.stage = "running".into(),
            Event::Result(_) => {
                card.judged += 1;
                card.stage = format!("running: {} done", card.judged);
            }
            Event::Judged { subject, results } => {
                card.mark = Some(human::verdict(subject, results, 0));
                card.stage = "looking for the cause".into();
            }
            _ => {}
        }
        card.text += &captured(|| card.reporter.as_ref().map(|it| it.hear(event))).1;
    }

    pub fn add(&mut self, id: &str, said: &str) {
        self.cards.get_mut(id).into_iter().for_each(|card| card.text += said);
    }

    pub fn finish(&mut self, id: &str, outcome: &Result<Report, Error>) {
        let Some(card) = self.cards.get_mut(id) else { return };
        let finish = || match outcome {
            Ok(report) => _ = card.reporter.take().map(|it| it.finish(report)),
            Err(error) => console::error(error),
        };
        card.text += &captured(finish).1;
        if outcome.is_err() {
            (card.mark, card.reporter) = (Some(paint(YELLOW.bold(), "error")), None);
        }
    }

    /// Exactly `height` rows. On a small screen, the result keeps at least half of them.
    pub fn rows(&mut self, width: usize, height: usize) -> Vec<String> {
        let share = (height / 6).max(1);
        let mut top = self.problems(width, share);
        top.push(self.heading(width));
        let keys = self.keys.iter().map(|(key, job)| format!("{} {job}", paint(BOLD, key)));
        let keys = rows::fill(&Vec::from_iter(keys), width).into_iter().map(|(row, _)| row);
        let mut bottom = Vec::from_iter(rows::wrap(&self.notice, width).take(share.max(2)));
        bottom.extend(keys.take(share.max(2)));
        self.page = height.saturating_sub(top.len() + bottom.len()).max(1);

        let mut all = [top, self.result(width), bottom].concat();
        all.resize(height, String::new());
        if console::has_colours() { all } else { all.iter().map(|row| unpainted(row)).collect() }
    }

    /// At most `most` rows, among them that of the chosen problem.
    fn problems(&self, width: usize, most: usize) -> Vec<String> {
        let prefix = self.contest.first().and_then(|id| Some(&id[..=id.rfind(['-', '_'])?]));
        let is_shared = |prefix: &&str| self.contest.iter().all(|id| id.starts_with(prefix));
        let skipped = prefix.filter(is_shared).map_or(0, str::len);
        let chosen = self.contest.iter().position(|id| Some(id) == self.chosen.as_ref());
        let item = |(at, id): (usize, &String)| {
            let key = if at < 9 { paint(DIM, format_args!("{} ", at + 1)) } else { String::new() };
            let mark = self.cards.get(id).and_then(|card| card.mark.as_deref()).unwrap_or("..");
            let name = escape(&id[skipped..]);
            match chosen == Some(at) {
                true => format!("[{key}{} {mark}]", paint(BOLD.underline(), name)),
                false => format!(" {key}{name} {mark} "),
            }
        };
        let rows = rows::fill(&Vec::from_iter(self.contest.iter().enumerate().map(item)), width);
        let mut passed = 0;
        let own = rows.iter().position(|(_, count)| {
            passed += count;
            passed > chosen.unwrap_or(0)
        });
        let first = own.unwrap_or(0).saturating_sub(most / 2).min(rows.len().saturating_sub(most));
        rows.into_iter().skip(first).take(most).map(|(row, _)| row).collect()
    }

    fn heading(&self, width: usize) -> String {
        let Some(id) = &self.chosen else { return paint(DIM, "─".repeat(width)) };
        let stage = self.cards.get(id).filter(|card| card.reporter.is_some());
        let stage = stage.map(|card| paint(YELLOW, format_args!(" ({})", card.stage)));
        let text = paint(BOLD, escape(id)) + &stage.unwrap_or_default() + &escape(&self.subtitle);
        let text = rows::cut(&text, width.saturating_sub(4));
        let rest = "─".repeat(width.saturating_sub(rows::width(&text) + 4));
        format!("{} {text} {}", paint(DIM, "──"), paint(DIM, rest))
    }

    /// Exactly a page.
    fn result(&mut self, width: usize) -> Vec<String> {
        let text = match &self.chosen {
            Some(id) => self.cards.get(id).map_or("", |card| &card.text),
            None => &self.welcome,
        };
        let length = rows::wrap(text, width).take(self.scrolled + self.page + 1).count();
        self.scrolled = self.scrolled.min(length.saturating_sub(self.page));
        let mut page = Vec::from_iter(rows::wrap(text, width).skip(self.scrolled).take(self.page));
        if let [_, .., last] = &mut page[..]
            && length > self.scrolled + self.page
        {
            *last = rows::cut(&paint(YELLOW, "more below: Down, Space"), width);
        }
        page.resize(self.page, String::new());
        page
    }
}
