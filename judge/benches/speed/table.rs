//! Prints each figure as a row of a Markdown table, as soon as it is known.

use std::time::Duration;

pub struct Table {
    pub missed: bool,
}

impl Table {
    pub fn new() -> Self {
        println!("| Work | Time | Against | Result | Target |\n|---|--:|---|--:|---|");
        Self { missed: false }
    }

    /// `most` is the highest ratio that meets the target, if the row has one.
    pub fn ratio(&mut self, work: &str, time: Duration, base: (&str, Duration), most: Option<f64>) {
        let ratio = time.div_duration_f64(base.1);
        let target = most.map(|most| self.target(ratio <= most, format!("≤ {most:?}×")));
        row(work, time, base, ratio, &target.unwrap_or_default());
    }

    /// As [`Table::ratio`], for a target that is given as a rate.
    pub fn rate(&mut self, work: &str, time: Duration, base: (&str, Duration), least: f64) {
        let rate = base.1.div_duration_f64(time);
        row(work, time, base, rate, &self.target(rate >= least, format!("≥ {least:.1}× its rate")));
    }

    pub fn memory(&mut self, work: &str, mib: f64, bound: f64) {
        let target = self.target(mib < bound, format!("< {bound} MiB"));
        println!("| {work} | | | {mib:.1} MiB | {target} |");
    }

    fn target(&mut self, met: bool, text: String) -> String {
        self.missed |= !met;
        if met { text } else { text + " **missed**" }
    }
}

fn row(work: &str, time: Duration, (name, base): (&str, Duration), result: f64, target: &str) {
    let [time, base] = [time, base].map(|time| time.as_secs_f64() * 1e3);
    println!("| {work} | {time:.0} ms | {name}, {base:.0} ms | {result:.2}× | {target} |");
}
