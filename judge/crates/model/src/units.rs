//! Sizes, times and tolerances, as people type them and as the judge prints them.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, de};

use super::{Error, Result};

#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Bytes(pub u64);

impl Bytes {
    pub const fn kib(count: u64) -> Self {
        Self(count.saturating_mul(1 << 10))
    }

    pub const fn mib(count: u64) -> Self {
        Self(count.saturating_mul(1 << 20))
    }

    /// Rounded up, so that a figure over a limit never reads as equal to it.
    pub const fn as_kib(self) -> u64 {
        self.0.div_ceil(1 << 10)
    }
}

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (unit, name) = match self.0 {
            0..1024 => (1, "B"),
            1024..0x10_0000 => (1 << 10, "KiB"),
            _ => (1 << 20, "MiB"),
        };
        if self.0.is_multiple_of(unit) {
            f.pad(&format!("{} {name}", self.0 / unit))
        } else {
            f.pad(&format!("{:.1} {name}", self.0 as f64 / unit as f64))
        }
    }
}

impl FromStr for Bytes {
    type Err = Error;

    /// MB and KB mean MiB and KiB, as on online judges. A bare number is in MiB.
    fn from_str(text: &str) -> Result<Self> {
        let invalid = || {
            Error::new(format!("`{text}` is not a size"))
                .help("write a positive number and a unit, such as \"256MiB\" or \"32768 KB\"")
        };
        let (number, unit) = split_unit(text).ok_or_else(invalid)?;
        let singular = unit.strip_suffix('s').filter(|word| word.ends_with("byte"));
        let shift = match singular.unwrap_or(&unit) {
            "" if number > 8192.0 => {
                return Err(Error::new(format!("`{text}` has no unit, and is too large for MiB"))
                    .help(format!("did you mean \"{number}KiB\" or \"{number}B\"?")));
            }
            "b" | "byte" => 0,
            "k" | "kb" | "kib" | "kilobyte" | "kibibyte" => 10,
            "" | "m" | "mb" | "mib" | "megabyte" | "mebibyte" => 20,
            "g" | "gb" | "gib" | "gigabyte" | "gibibyte" => 30,
            _ => return Err(invalid()),
        };
        let bytes = number * (1u64 << shift) as f64;
        if !(1.0..1e15).contains(&bytes) {
            return Err(invalid());
        }
        Ok(Self(bytes as u64))
    }
}

/// Reads a time limit. A bare number is in seconds.
pub fn parse_time(text: &str) -> Result<Duration> {
    let invalid = || {
        Error::new(format!("`{text}` is not a time from 1 ms to 24 hours"))
            .help("write a number and a unit, such as \"1.5s\" or \"500ms\"")
    };
    let (number, unit) = split_unit(text).ok_or_else(invalid)?;
    let millis = match unit.as_str() {
        "" if number >= 100.0 => {
            return Err(Error::new(format!("`{text}` has no unit, and would be {number} seconds"))
                .help(format!("did you mean \"{number}ms\"? If not, write \"{number}s\"")));
        }
        "ms" | "msec" | "millisecond" | "milliseconds" => number,
        "" | "s" | "sec" | "secs" | "second" | "seconds" | "秒" => number * 1e3,
        "min" | "minute" | "minutes" => number * 60e3,
        _ => return Err(invalid()),
    };
    if !(1.0..=86_400e3).contains(&millis) {
        return Err(invalid());
    }
    Ok(Duration::from_micros((millis * 1e3).round() as u64))
}

fn split_unit(text: &str) -> Option<(f64, String)> {
    let text = text.trim();
    let end = text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
    Some((text[..end].parse().ok()?, text[end..].trim().to_lowercase()))
}

/// Reads a `float-tolerance`.
pub fn parse_tolerance(text: &str) -> Result<f64> {
    match text.trim().parse::<f64>() {
        Ok(value) if (0.0..1.0).contains(&value) => Ok(value),
        Ok(value) if value >= 1.0 && value.is_finite() => {
            let meant =
                if value > 1.0 && value.log10().fract() == 0.0 { 1.0 / value } else { 1e-6 };
            Err(Error::new(format!("a tolerance of {text} would accept almost any number"))
                .help(format!("did you mean {meant:e}?")))
        }
        _ => Err(Error::new(format!("`{text}` is not a tolerance"))
            .help("write a number from 0 to below 1, such as 1e-6")),
    }
}

/// Deserialises a string or a number by the parser that reads the flag of the same name.
pub fn parsed<'de, D: Deserializer<'de>, T: FromStr<Err = Error>>(from: D) -> Result<T, D::Error> {
    // `invalid_value` keeps the cause and the remedy apart, where `custom` would join them.
    from.deserialize_any(AsText)?.parse().map_err(|Error { message, help }| match help {
        Some(help) => de::Error::invalid_value(de::Unexpected::Other(&message), &help.as_str()),
        None => de::Error::custom(message),
    })
}

struct AsText;

impl de::Visitor<'_> for AsText {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a number or text")
    }

    fn visit_str<E>(self, text: &str) -> Result<String, E> {
        Ok(text.to_owned())
    }

    fn visit_i64<E>(self, number: i64) -> Result<String, E> {
        Ok(number.to_string())
    }

    fn visit_f64<E>(self, number: f64) -> Result<String, E> {
        Ok(number.to_string())
    }
}

/// Prints a duration as `12 ms`, `1.5 s` or `2 s`.
pub struct Time(pub Duration);

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0.as_micros().div_ceil(1000) {
            millis @ 0..1000 => f.pad(&format!("{millis} ms")),
            millis => f.pad(&format!("{} s", millis.div_ceil(10) as f64 / 100.0)),
        }
    }
}

/// `1 case`, `2 cases`.
pub fn count<N: fmt::Display + PartialEq + From<u8>>(number: N, noun: &str) -> String {
    let ending = if number == N::from(1) { "" } else { "s" };
    format!("{number} {noun}{ending}")
}

/// Whole milliseconds, rounded up so that a time over a limit never reads as equal to it.
pub mod millis {
    use serde::{Deserialize, Deserializer, Serializer};
    use std::time::Duration;

    pub fn whole(time: Duration) -> u64 {
        time.as_micros().div_ceil(1000) as u64
    }

    pub fn serialize<S: Serializer>(time: &Duration, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_u64(whole(*time))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Duration, D::Error> {
        u64::deserialize(from).map(Duration::from_millis)
    }
}

pub(crate) mod kib {
    use super::Bytes;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(size: &Bytes, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_u64(size.as_kib())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Bytes, D::Error> {
        u64::deserialize(from).map(Bytes::kib)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn limits_read_as_people_type_them() {
        for (text, millis) in [("1", 1000), ("1.5s", 1500), ("1000 ms", 1000), ("2 Seconds", 2000)]
        {
            assert_eq!(parse_time(text), Ok(Duration::from_millis(millis)), "{text}");
        }
        for text in ["256", "256MB", "256 megabytes", "262144 KB", "0.25GiB", "268435456 bytes"] {
            assert_eq!(text.parse(), Ok(Bytes::mib(256)), "{text}");
        }
    }

    #[test]
    fn a_limit_that_could_be_misread_is_refused() {
        for text in ["", "0", "-1", "1,5s", "1,000 ms", "1e3", "1m", "nan", "1000", "1s 5"] {
            assert!(parse_time(text).is_err(), "{text}");
        }
        for text in ["", "0MB", "-1", "32768", "256s", "256ms", "1,024 MB", "9999999999GB"] {
            assert!(text.parse::<Bytes>().is_err(), "{text}");
        }
    }

    #[test]
    fn what_the_judge_prints_it_reads_back() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let time = Duration::from_millis(rng.u64(1..5000) * 10);
            assert_eq!(parse_time(&Time(time).to_string()), Ok(time));
            let size = Bytes(rng.u64(1..1024) << (10 * rng.u32(0..3)));
            assert_eq!(size.to_string().parse(), Ok(size));
        }
    }
}
