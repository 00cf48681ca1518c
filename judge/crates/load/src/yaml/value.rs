//! YAML text becomes values as it does in PyYAML, which the formats' own tools use. That is YAML
//! 1.1: `100_000` is a number, `no` is false, `<<` merges, and of two equal keys the last counts.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use judge_model::text::escape;
use judge_model::{Error, Result};
use yaml_rust2::Event;
use yaml_rust2::parser::Parser;
use yaml_rust2::scanner::TScalarStyle;

const DEEPEST: usize = 64;
/// A text counts as one more for each 64 bytes, which is what a value takes in memory.
const MOST_VALUES: usize = 500_000;

#[derive(Debug, Clone, Default)]
pub enum Value {
    #[default]
    Null,
    /// Without quotes, so it may be a number or a truth.
    Plain(Rc<str>),
    Text(Rc<str>),
    List(Rc<[Value]>),
    Map(Rc<[(String, Value)]>),
}

impl Value {
    pub fn get(&self, key: &str) -> Option<&Self> {
        let Self::Map(entries) = self else { return None };
        entries.iter().find(|(own, _)| own == key).map(|(_, value)| value)
    }

    /// A number is given in decimal.
    pub fn text(&self) -> Option<String> {
        match self {
            Self::Plain(text) if matches!(&**text, "True" | "TRUE" | "False" | "FALSE") => {
                Some(text.to_lowercase())
            }
            Self::Plain(text) => Some(decimal(text).unwrap_or_else(|| text.to_string())),
            Self::Text(text) => Some(text.to_string()),
            _ => None,
        }
    }

    pub fn truth(&self) -> Option<bool> {
        let Self::Plain(text) = self else { return None };
        match text.to_lowercase().as_str() {
            "true" | "yes" | "on" => Some(true),
            "false" | "no" | "off" => Some(false),
            _ => None,
        }
    }

    pub fn map_texts(&self, change: &dyn Fn(&str) -> String) -> Self {
        match self {
            Self::Null => Self::Null,
            Self::Plain(text) => Self::Plain(change(text).into()),
            Self::Text(text) => Self::Text(change(text).into()),
            Self::List(items) => Self::List(items.iter().map(|it| it.map_texts(change)).collect()),
            Self::Map(entries) => Self::Map(
                entries.iter().map(|(key, it)| (key.clone(), it.map_texts(change))).collect(),
            ),
        }
    }
}

/// The number that `text` is, if it is an integer or has a point.
fn decimal(text: &str) -> Option<String> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    if !unsigned.starts_with(|first: char| first.is_ascii_digit()) {
        return None;
    }
    let digits = unsigned.replace('_', "");
    let read = |digits: &str, radix| {
        u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))
    };
    let number = match digits.as_bytes() {
        _ if digits.contains('.') => {
            return digits.parse::<f64>().ok().map(|_| text.replace('_', ""));
        }
        [b'0', b'x', ..] => read(&digits[2..], 16)?,
        [b'0', b'b', ..] => read(&digits[2..], 2)?,
        [b'0', ..] => read(&digits, 8)?,
        // As in `1:30`.
        _ => {
            let mut parts = digits.split(':');
            let first = read(parts.next()?, 10)?;
            parts.try_fold(first, |sum, part| {
                sum.checked_mul(60)?
                    .checked_add(read(part, 10).filter(|it| *it < 60 && part.len() < 3)?)
            })?
        }
    };
    Some(format!("{}{number}", if text.starts_with('-') && number > 0 { "-" } else { "" }))
}

pub fn documents(text: &str, file: &str) -> Result<Vec<Value>> {
    check_size(text, file)?;
    let fault = |cause: &str, line: usize| {
        Error::new(format!("this is not YAML: {}", escape(cause)))
            .help("check the indentation and the quotes")
            .at(format_args!("{file}:{line}"))
    };
    let mut parser = Parser::new_from_str(text);
    // The items so far, and for each open list or map its anchor and the items of the one around it.
    let (mut items, mut open, mut anchors) = (Vec::new(), Vec::new(), HashMap::new());
    loop {
        let (event, marker) =
            parser.next_token().map_err(|it| fault(it.info(), it.marker().line()))?;
        let (value, anchor) = match event {
            Event::StreamEnd => return Ok(items),
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                open.push((anchor, std::mem::take(&mut items)));
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let (anchor, around) = open.pop().unwrap_or_default();
                let own = std::mem::replace(&mut items, around);
                match event {
                    Event::SequenceEnd => (Value::List(own.into()), anchor),
                    _ => (map(&own).map_err(|cause| fault(cause, marker.line()))?, anchor),
                }
            }
            Event::Scalar(text, style, anchor, tag) => {
                let is_text =
                    style != TScalarStyle::Plain || tag.is_some_and(|tag| tag.suffix == "str");
                match text.as_str() {
                    text if is_text => (Value::Text(text.into()), anchor),
                    "" | "~" | "null" | "Null" | "NULL" => (Value::Null, anchor),
                    text => (Value::Plain(text.into()), anchor),
                }
            }
            Event::Alias(anchor) => (anchors.get(&anchor).cloned().unwrap_or_default(), 0),
            _ => continue,
        };
        if anchor != 0 {
            anchors.insert(anchor, value.clone());
        }
        items.push(value);
    }
}

/// From keys and values in turn. A key stays as it was written.
fn map(items: &[Value]) -> Result<Value, &'static str> {
    let (mut merged, mut own) = (Vec::new(), Vec::new());
    for [key, value] in items.as_chunks::<2>().0 {
        match key {
            Value::Plain(key) if &**key == "<<" => {
                let maps =
                    if let Value::List(maps) = value { maps } else { std::slice::from_ref(value) };
                for map in maps.iter().rev() {
                    let Value::Map(entries) = map else { return Err("`<<` merges only maps") };
                    merged.extend(entries.iter().cloned());
                }
            }
            Value::Plain(key) | Value::Text(key) => own.push((key.to_string(), value.clone())),
            Value::Null => own.push((String::new(), value.clone())),
            _ => return Err("a key is a list or a map"),
        }
    }
    let (mut entries, mut places) = (Vec::new(), HashMap::new());
    for (key, value) in merged.into_iter().chain(own) {
        let place = *places.entry(key.clone()).or_insert(entries.len());
        match entries.get_mut(place) {
            Some(entry) => *entry = (key, value),
            None => entries.push((key, value)),
        }
    }
    Ok(Value::Map(entries.into()))
}

/// Whoever reads the values recurses, and goes through an anchor's value again for each alias. So
/// the events are counted first. A syntax error is left for the second pass to report.
fn check_size(text: &str, file: &str) -> Result<()> {
    let mut parser = Parser::new_from_str(text);
    // Of each open list or map: its anchor, the count when it opened, and the height of its items.
    let mut open: Vec<(usize, usize, usize)> = Vec::new();
    let (mut anchors, mut count, mut copies) = (BTreeMap::new(), 0, 0);
    while let Ok((event, marker)) = parser.next_token() {
        let before = count;
        // The value that this event completes, if any.
        let (anchor, start, height) = match event {
            Event::StreamEnd => break,
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                open.push((anchor, count, 0));
                count += 1;
                (0, before, 0)
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let (anchor, start, height) = open.pop().unwrap_or_default();
                (anchor, start, height + 1)
            }
            Event::Scalar(text, _, anchor, _) => {
                count += 1 + text.len() / 64;
                (anchor, before, 0)
            }
            Event::Alias(anchor) => {
                let (size, height) = anchors.get(&anchor).copied().unwrap_or((1, 0));
                count += size;
                (0, before, height)
            }
            _ => continue,
        };
        if anchor != 0 {
            anchors.insert(anchor, (count - start, height));
            copies += count - start;
        }
        if let Some((.., tallest)) = open.last_mut() {
            *tallest = height.max(*tallest);
        }
        let error = if open.len() + height > DEEPEST {
            Error::too_deep("lists and maps", DEEPEST)
        } else if count + copies > MOST_VALUES {
            Error::new(format!("with its aliases written out, it has over {MOST_VALUES} values"))
                .help("shorten it, or use fewer aliases within aliases")
        } else {
            continue;
        };
        return Err(error.at(format_args!("{file}:{}", marker.line())));
    }
    Ok(())
}
