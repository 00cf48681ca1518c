//! `problem.yaml`, and the two files with which DOMjudge adds to it.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use judge_model::text::{self, escape, shown};
use judge_model::{Bytes, Error, Limits, Result, Time, Timing, Warnings, ini, parse_time};

use super::constants::Constants;
use super::verdicts::KattisVersion;
use crate::files::read_optional;
use crate::manifest::unsupported;
use crate::yaml::Node;

const INI: &str = "domjudge-problem.ini";

const KEYS: [&str; 22] = [
    "ans_is_output",
    "problem_format_version",
    "type",
    "name",
    "uuid",
    "version",
    "author",
    "credits",
    "source",
    "source_url",
    "license",
    "rights_owner",
    "embargo_until",
    "limits",
    "keywords",
    "languages",
    "allow_file_writing",
    "constants",
    "validation",
    "validator_flags",
    "grading",
    "scoring",
];
const LIMITS: [&str; 14] = [
    "time_limit",
    "time_resolution",
    "time_multipliers",
    "time_multiplier",
    "time_safety_margin",
    "memory",
    "output",
    "code",
    "compilation_time",
    "compilation_memory",
    "validation_time",
    "validation_memory",
    "validation_output",
    "validation_passes",
];
const TYPES: [&str; 8] = [
    "pass-fail",
    "scoring",
    "interactive",
    "multi-pass",
    "submit-answer",
    "default",
    "custom",
    "score",
];

pub struct Metadata {
    pub yaml: Node,
    pub version: KattisVersion,
    pub constants: Constants,
    /// The words of `type` and of `validation`.
    kinds: Vec<String>,
    ini: BTreeMap<String, String>,
}

impl Metadata {
    pub fn read(root: &Path, warnings: &mut Warnings) -> Result<Self> {
        let yaml = Node::read(&root.join("problem.yaml"))?;
        let versions = [
            ("legacy", KattisVersion::Legacy),
            ("legacy-icpc", KattisVersion::Legacy),
            ("2023-07", KattisVersion::Current),
            ("2023-07-draft", KattisVersion::Current),
            ("2025-09", KattisVersion::Current),
            ("2025-09-draft", KattisVersion::Current),
        ];
        let version = yaml.get("problem_format_version").choice(&versions)?;
        yaml.check_keys(&KEYS, warnings)?;
        yaml.get("limits").check_keys(&LIMITS, warnings)?;
        let multipliers = yaml.get("limits").get("time_multipliers");
        multipliers.check_keys(&["ac_to_time_limit", "time_limit_to_tle"], warnings)?;

        let mut kinds = Vec::new();
        for node in [yaml.get("type"), yaml.get("validation")] {
            for word in words_or_switches(&node)? {
                match word.as_str() {
                    "submit-answer" => return Err(node.unsupported("the type `submit-answer`")),
                    word if !TYPES.contains(&word) => {
                        return Err(node.place(Error::unknown("value", word, TYPES)));
                    }
                    _ => kinds.push(word),
                }
            }
        }
        let metadata = Self {
            version: version.unwrap_or(KattisVersion::Legacy),
            constants: Constants::new(&yaml.get("constants"))?,
            ini: read_ini(&root.join(INI))?,
            kinds,
            yaml,
        };
        // These name a program on the DOMjudge server, unless the package brings its own.
        let keys = [("special_compare", "custom"), ("special_run", "interactive")];
        let on_server =
            |(key, kind): &(&str, &str)| metadata.ini.contains_key(*key) && !metadata.is(kind);
        match keys.into_iter().find(on_server) {
            Some((key, _)) => Err(unsupported(format!("`{key}`"), &root.join(INI))),
            None => Ok(metadata),
        }
    }

    pub fn is(&self, kind: &str) -> bool {
        self.kinds.iter().any(|own| own == kind)
    }

    pub fn title(&self) -> Result<Option<String>> {
        let mut name = self.yaml.get("name");
        if name.is_map() {
            let first = name.entries()?.into_iter().next().map(|(_, first)| first);
            name = first.into_iter().fold(name.get("en"), Node::or);
        }
        Ok(name.text()?.or(self.ini.get("name").cloned()))
    }

    /// The output validator's arguments that come before those of a group.
    pub fn validator_flags(&self) -> Result<Vec<String>> {
        let flags = self.yaml.get("validator_flags");
        match self.ini.get("special_compare_args").filter(|_| !flags.is_set()) {
            Some(flags) => Ok(flags.split_whitespace().map(str::to_owned).collect()),
            None => flags.words(),
        }
    }

    pub fn limit(&self, key: &str) -> Result<Option<f64>> {
        self.yaml.get("limits").get(key).positive()
    }

    fn size(&self, key: &str, default: f64) -> Result<Bytes> {
        Ok(Bytes((self.limit(key)?.unwrap_or(default) * f64::from(1 << 20)) as u64))
    }

    pub fn limits(&self, root: &Path) -> Result<(Limits, Timing)> {
        let time = self.time_limit(root)?;
        let limits = Limits {
            time: time.unwrap_or(Limits::default().time),
            memory: self.size("memory", 2048.0)?,
            output: Some(self.size("output", 8.0)?),
        };
        let keys = self.yaml.get("limits");
        let factor = |current, legacy| {
            keys.get("time_multipliers").get(current).or(keys.get(legacy)).positive()
        };
        let (accepted, slow) =
            if self.version == KattisVersion::Legacy { (5.0, 2.0) } else { (2.0, 1.5) };
        let timing = Timing {
            derived: time.is_none(),
            accepted_factor: factor("ac_to_time_limit", "time_multiplier")?.unwrap_or(accepted),
            slow_factor: factor("time_limit_to_tle", "time_safety_margin")?.unwrap_or(slow),
            resolution: Duration::from_secs_f64(self.limit("time_resolution")?.unwrap_or(1.0)),
        };
        Ok((limits, timing))
    }

    pub fn tool_limits(&self) -> Result<Limits> {
        Ok(Limits {
            time: Duration::from_secs_f64(self.limit("validation_time")?.unwrap_or(60.0)),
            memory: self.size("validation_memory", 2048.0)?,
            ..Limits::TOOL
        })
    }

    /// As DOMjudge has it: `problem.yaml`, or else the ini file, and `.timelimit` must agree.
    fn time_limit(&self, root: &Path) -> Result<Option<Duration>> {
        let seconds = |text: &str, path: &Path| {
            parse_time(&format!("{}s", text.trim())).map_err(|_| {
                let cause =
                    format!("`{}` is not a time limit", text::clip(text.trim().as_bytes(), 40));
                Error::new(cause).help("write a number of seconds, such as 2.5").at(shown(path))
            })
        };
        let in_ini = self.ini.get("timelimit");
        let in_ini = in_ini.map(|text| seconds(text, &root.join(INI)));
        let stated = self.limit("time_limit")?.map(Duration::from_secs_f64).or(in_ini.transpose()?);
        let path = root.join(".timelimit");
        let Some(text) = read_optional(&path)? else { return Ok(stated) };
        let in_file = seconds(&text, &path)?;
        match stated {
            Some(stated) if stated.abs_diff(in_file).as_micros() > 1 => Err(Error::new(format!(
                "{} gives a time limit of {}, but the package also states {}",
                shown(&path),
                Time(in_file),
                Time(stated)
            ))
            .help("make it agree with problem.yaml and domjudge-problem.ini, or remove it")),
            _ => Ok(Some(in_file)),
        }
    }
}

/// An early draft wrote `validation` as a map such as `interactive: true`.
fn words_or_switches(node: &Node) -> Result<Vec<String>> {
    if !node.is_map() {
        return node.words();
    }
    let mut words = Vec::new();
    for (word, switch) in node.entries()? {
        if switch.choice(&[("true", true), ("false", false)])? == Some(true) {
            words.push(if word == "scoring" { "score".to_owned() } else { word });
        }
    }
    Ok(words)
}

/// Keys without a value are left out.
fn read_ini(path: &Path) -> Result<BTreeMap<String, String>> {
    let text = read_optional(path)?.unwrap_or_default();
    let settings = ini::settings(&text, &['=']).map_err(|line| {
        let source = text.lines().nth(line - 1).unwrap_or_default().trim();
        Error::new(format!("`{}` sets nothing", escape(source)))
            .help("write `key = value`")
            .at(format_args!("{}:{line}", shown(path)))
    })?;
    let unquoted = |ini::Setting { key, value, .. }: ini::Setting| {
        let value = match value.chars().next()? {
            quote @ ('"' | '\'') => value[1..].split(quote).next()?,
            _ => value.split(';').next()?.trim(),
        };
        (!value.is_empty()).then(|| (key.to_owned(), value.to_owned()))
    };
    Ok(settings.into_iter().filter_map(unquoted).collect())
}
