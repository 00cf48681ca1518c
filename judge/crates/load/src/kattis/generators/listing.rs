//! Turns the entries of `generators.yaml` into cases, and a recipe for the files that they lack.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use judge_model::text::{escape, shown};
use judge_model::{
    Case, Error, FileContext, Files, Generation, Invocation, Recipe, Result, Source, Terms,
};
use judge_process::RealPath;

use super::command;
use super::tree::{Entry, Tree};
use crate::cache::{self, Cache};
use crate::files::{file_name, name_of, relative};
use crate::kattis::metadata::Metadata;
use crate::kattis::programs::{admit, is_binary, program, programs_in};
use crate::manifest::below;
use crate::yaml::Node;

/// What `{name}` stands for.
const STEM: &str = "testcase";
const MOST_RETRIES: f64 = 10_000.0;

#[derive(Clone, Copy)]
pub struct Package<'a> {
    pub root: &'a Path,
    pub metadata: &'a Metadata,
    pub terms: &'a Terms,
    pub cache: &'a Cache,
}

#[derive(Default)]
pub struct Listing {
    /// By name, each with its own settings.
    pub cases: BTreeMap<String, (Case, Node)>,
    pub groups: BTreeMap<String, Node>,
    pub recipe: Recipe,
    /// What is listed but not made, a sentence each.
    pub skipped: Vec<String>,
}

impl Listing {
    pub fn new(tree: &Tree, file: &Node, package: Package) -> Result<Self> {
        let fill = |text: &str| package.fill(text);
        let groups = tree.groups.iter().map(|(name, node)| (name.clone(), node.map_texts(&fill)));
        let listing = Self { groups: groups.collect(), ..Self::default() };
        let mut reader = Reader { package, file, listing, programs: HashMap::new() };
        for (name, entry) in tree.cases.iter().filter(|(_, entry)| entry.has_input()) {
            reader.add(name, entry)?;
        }
        Ok(reader.listing)
    }
}

impl Package<'_> {
    fn fill(&self, text: &str) -> String {
        String::from_utf8_lossy(&self.metadata.constants.fill(text.as_bytes())).into_owned()
    }

    /// A name counts from `generators/`, or with a `/` from the package's folder.
    fn path(&self, name: &str) -> Result<PathBuf> {
        match name.strip_prefix('/') {
            Some(name) => below(self.root, name),
            None => below(self.root, &format!("generators/{name}")),
        }
    }
}

struct Reader<'a> {
    package: Package<'a>,
    file: &'a Node,
    listing: Listing,
    /// By the name that the file gives them. The default solution's is empty.
    programs: HashMap<String, Source>,
}

impl Reader<'_> {
    fn add(&mut self, name: &str, entry: &Entry) -> Result<()> {
        let (node, Package { root, metadata, .. }) = (&entry.node, self.package);
        let short = if node.is_map() { None } else { node.text()? };
        let (command, copy) = match short.as_ref().map(|text| text.strip_suffix(".in")) {
            None => (node.get("generate").text()?, node.get("copy").text()?),
            Some(None) => (short.clone(), None),
            Some(Some(stem)) => (None, Some(stem.to_owned())),
        };
        let own = root.join("data").join(name);
        let stem = match &copy {
            Some(copy) => Some(self.package.path(copy).map_err(|error| node.place(error))?),
            // With no value, it only mentions a case in `data/`.
            None => (!node.is_set()).then(|| own.clone()),
        };
        let with_end =
            |stem: &Path, end: &str| stem.with_file_name(format!("{}.{end}", file_name(stem)));
        let copied =
            |end: &str| stem.as_ref().map(|stem| with_end(stem, end)).filter(|it| it.is_file());
        let [input, answer] = self.files(node, copied)?;

        let is_judged = name.starts_with("sample/") || name.starts_with("secret/");
        let generation = match (command, &input, &answer) {
            (Some(_), None, _) if !is_judged => {
                let place = escape(name);
                self.listing
                    .skipped
                    .push(format!("{place} is not generated: only samples and secret cases are"));
                return Ok(());
            }
            (Some(command), None, _) => Some(self.generation(entry, &command)?),
            (Some(_), Some(_), None) => {
                return Err(node.unsupported("`generate` beside an input that is given"));
            }
            (_, Some(_), _) => None,
            (None, None, _) => {
                let missing = with_end(stem.as_ref().unwrap_or(&own), "in");
                return Err(node.place(Error::new(format!("{} is missing", shown(&missing)))));
            }
        };
        self.listing.recipe.inputs.extend(generation.map(|it| (name.to_owned(), it)));
        if is_judged
            && answer.is_none()
            && !metadata.is("interactive")
            && !metadata.is("multi-pass")
        {
            let solution = self.solution(entry)?;
            self.listing.recipe.solutions.extend(solution.map(|it| (name.to_owned(), it)));
        }

        let settings = match (node.get("yaml"), copied("yaml")) {
            (given, Some(file)) if !given.is_set() => Node::read(&file)?,
            (given, _) if given.is_map() || !given.is_set() => given,
            (given, _) => {
                Node::parse(&given.text()?.unwrap_or_default(), shown(&with_end(&own, "yaml")))?
            }
        };
        let input = input.unwrap_or_else(|| with_end(&own, "in"));
        let case = Case { name: name.to_owned(), input, answer, ..Case::default() };
        self.listing.cases.insert(name.to_owned(), (case, settings));
        Ok(())
    }

    /// The input and the answer, where they are copied or written out. Any `.out` lies beside them.
    fn files(
        &self,
        node: &Node,
        copied: impl Fn(&str) -> Option<PathBuf>,
    ) -> Result<[Option<PathBuf>; 2]> {
        if ["in", "ans", "out"].iter().all(|end| !node.get(end).is_set()) {
            return Ok(["in", "ans"].map(copied));
        }
        let (mut files, name) = (cache::Tree::new(), |end| Path::new(STEM).with_extension(end));
        for end in ["in", "ans", "out"] {
            let content = match (node.get(end).verbatim()?.pop(), copied(end)) {
                _ if node.get(end).is_list() => return Err(node.get(end).wrong("text")),
                (Some(text), _) if text.is_empty() || text.ends_with('\n') => text.into_bytes(),
                (Some(text), _) => (text + "\n").into_bytes(),
                (None, Some(file)) => self.read(&file)?,
                (None, None) => continue,
            };
            files.insert(name(end), content);
        }
        let folder = self.package.cache.tree(Path::new("case"), &files)?;
        Ok(["in", "ans"].map(|end| files.contains_key(&name(end)).then(|| folder.join(name(end)))))
    }

    fn read(&self, file: &Path) -> Result<Vec<u8>> {
        if !file.real_path().on("read", file)?.starts_with(self.package.root) {
            return Err(Error::new(format!("{} leads outside the package", shown(file))));
        }
        fs::read(file).on("read", file)
    }

    fn generation(&mut self, entry: &Entry, command: &str) -> Result<Generation> {
        let (node, mut command) = (&entry.node, self.package.fill(command));
        if let Some(count) = entry.count {
            command = command.replace("{count}", &count.to_string());
        }
        let words = command::words(&command).filter(|words| !words.is_empty());
        let words = words.ok_or_else(|| node.wrong("a command with its quotes closed"))?;
        let fill = |word: &String| command::with_plain_seeds(&word.replace("{name}", STEM));
        let args: Vec<String> = words[1..].iter().map(fill).collect();

        let salt = entry.inherited("random_salt").map(|salt| salt.verbatim()).transpose()?;
        let seed =
            command::seed(&salt.unwrap_or_default().concat(), entry.count.unwrap_or(1), &command);
        let retries = entry.inherited("retries").map(|it| it.positive()).transpose()?.flatten();
        let retries = retries.unwrap_or(1.0).clamp(1.0, MOST_RETRIES) as u32;
        let generator = self.program(&words[0]).map_err(|error| node.place(error))?;
        Ok(Generation {
            pipeline: vec![Invocation { generator, args }],
            files: vec![format!("{STEM}.in")],
            stem: Some(STEM.to_owned()),
            seeds: Some(seed..seed + retries),
        })
    }

    fn solution(&mut self, entry: &Entry) -> Result<Option<Source>> {
        if let Some(node) = entry.inherited("solution") {
            return node
                .text()?
                .map(|name| self.program(&name).map_err(|it| node.place(it)))
                .transpose();
        }
        if !self.programs.contains_key("") {
            // BAPCtools takes any accepted one. These are in the languages that most machines have.
            let root = self.package.root;
            let is_rare = |path: &PathBuf| {
                !path.extension().is_some_and(|it| it == "cpp" || it == "c" || it == "py")
            };
            let accepted = programs_in(&root.join("submissions/accepted"))?.into_iter();
            let path =
                accepted.filter(|path| !is_binary(path)).min_by_key(is_rare).ok_or_else(|| {
                    entry.node.place(Error::new(
                        "it has no answer, and there is no `solution` and no accepted submission",
                    ))
                })?;
            let source = self.program(&format!("/{}", name_of(relative(&path, root))))?;
            self.programs.insert(String::new(), source);
        }
        Ok(self.programs.get("").cloned())
    }

    /// A generator, or a solution if `name` starts with `/`.
    fn program(&mut self, name: &str) -> Result<Source> {
        if let Some(source) = self.programs.get(name).filter(|_| !name.is_empty()) {
            return Ok(source.clone());
        }
        let Package { metadata, terms, cache, .. } = self.package;
        let existing = |name: &str| match self.package.path(name)? {
            path if path.exists() && !name.is_empty() => Ok(path),
            path => Err(Error::new(format!("{} is missing", shown(&path)))),
        };
        // The first of a generator's listed files starts it.
        let (mut listed, mut entry) = (cache::Tree::new(), None);
        for part in self.file.get("generators").get(name).verbatim()? {
            let path = existing(&part)?;
            entry.get_or_insert_with(|| file_name(&path));
            listed.insert(file_name(&path).into(), metadata.constants.fill(&self.read(&path)?));
        }
        let path = match entry {
            Some(_) => cache.tree(Path::new("generator"), &listed)?,
            None => metadata.constants.apply(&existing(name)?, cache)?,
        };
        // Python is PyPy for a generator too, and the order of a set depends on that.
        let included = if name.starts_with('/') { terms.included.clone() } else { BTreeMap::new() };
        let terms = Terms { included, wants_pypy: true, ..Terms::default() };
        let source =
            match admit(&Source::Files(Files { entry, ..program(path, None) }), &terms, cache)? {
                // It runs in the folder that it writes its files to.
                Source::Files(files) if !name.starts_with('/') => {
                    Source::Files(Files { beside: None, ..files })
                }
                source => source,
            };
        self.programs.insert(name.to_owned(), source.clone());
        Ok(source)
    }
}
