//! Reads `problem.xml`, with errors that give the line.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use judge_model::text::{escape, shown};
use judge_model::{Error, Files, Result, Source};
use roxmltree::Node;

use crate::manifest::{below, unsupported};

/// An element of the `problem.xml` in `root`.
#[derive(Clone, Copy)]
pub struct Element<'a> {
    pub node: Node<'a, 'a>,
    pub root: &'a Path,
}

impl<'a> Element<'a> {
    /// The elements at a path such as `assets/solutions/solution`.
    pub fn all(self, path: &str) -> Vec<Self> {
        path.split('/').fold(vec![self], |found, name| {
            let children = found.iter().flat_map(|parent| parent.node.children());
            children
                .filter(|node| node.has_tag_name(name))
                .map(|node| Self { node, ..self })
                .collect()
        })
    }

    pub fn first(self, path: &str) -> Option<Self> {
        self.all(path).first().copied()
    }

    pub fn required(self, path: &str) -> Result<Self> {
        self.first(path).ok_or_else(|| self.fault(format!("there is no <{path}> in this element")))
    }

    /// An empty attribute counts as absent.
    pub fn attribute(self, name: &str) -> Option<&'a str> {
        self.node.attribute(name).filter(|value| !value.is_empty())
    }

    fn text(self) -> &'a str {
        self.node.text().unwrap_or_default().trim()
    }

    pub fn number<N: FromStr>(self) -> Result<N> {
        self.text()
            .parse()
            .map_err(|_| self.fault(format!("`{}` is not a usable number", escape(self.text()))))
    }

    pub fn points(self) -> Result<Option<f64>> {
        let parse = |text: &str| {
            let points = text.parse().ok().filter(|points| (0.0..=1e9).contains(points));
            points
                .ok_or_else(|| self.fault(format!("`{}` is not a number of points", escape(text))))
        };
        self.attribute("points").map(parse).transpose()
    }

    /// The file of test `number` by the child `pattern`, which holds text such as `tests/%02d`.
    pub fn numbered(self, pattern: &str, number: usize) -> Result<PathBuf> {
        let pattern = self.required(pattern)?;
        let filled = pattern.text().split_once('%').and_then(|(start, rest)| {
            let (width, end) = rest.split_once('d')?;
            let width = if width.is_empty() { 0 } else { width.parse::<u8>().ok()?.into() };
            Some(format!("{start}{number:0width$}{end}"))
        });
        pattern.path(&filled.ok_or_else(|| pattern.fault("the pattern has no `%d`"))?)
    }

    pub fn path(self, path: &str) -> Result<PathBuf> {
        below(self.root, path).map_err(|error| error.at(self.place()))
    }

    /// The program that the child `source` describes.
    pub fn program(self) -> Result<Source> {
        let source = self.required("source")?;
        let path = source.attribute("path").ok_or_else(|| source.fault("it has no path"))?;
        let kind = source.attribute("type").unwrap_or_default();
        // Such as `cpp.g++17` and `cpp.gcc13-64-winlibs-g++20`.
        let standard =
            kind.rsplit_once("g++").map(|(_, year)| if year == "23" { "2b" } else { year });
        let standard = standard.filter(|year| ["11", "14", "17", "20", "2b"].contains(year));
        Ok(Source::Files(Files {
            path: source.path(path)?,
            language: match kind {
                "python.2" | "python.pypy2" => Some("python2".to_owned()),
                _ => kind.starts_with("python.pypy3").then(|| "pypy".to_owned()),
            },
            include: vec![self.root.join("files")],
            flags: Vec::from_iter(standard.map(|year| format!("-std=gnu++{year}"))),
            ..Files::default()
        }))
    }

    fn place(self) -> String {
        let line = self.node.document().text_pos_at(self.node.range().start).row;
        format!("{}:{line}", shown(&self.root.join("problem.xml")))
    }

    pub fn fault(self, cause: impl Into<String>) -> Error {
        Error::new(cause)
            .help("correct it, or download the package from Polygon again")
            .at(self.place())
    }

    pub fn unsupported(self, feature: impl std::fmt::Display) -> Error {
        unsupported(feature, Path::new(&self.place()))
    }
}
