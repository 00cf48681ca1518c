//! Walks the folders of `generators.yaml`, and names their cases as BAPCtools does.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use judge_model::text::escape;
use judge_model::{Error, Result, Warnings};

use crate::yaml::Node;

const MOST_CASES: usize = 100_000;
/// BAPCtools' own bound on `count`.
const MOST_COUNTED: usize = 100;
/// In the order in which their cases are numbered.
const TOP_FOLDERS: [&str; 12] = [
    "sample",
    "secret",
    "invalid_output",
    "invalid_outputs",
    "invalid_answer",
    "invalid_answers",
    "invalid_input",
    "invalid_inputs",
    "valid_output",
    "valid_outputs",
    "testing_tool_test",
    "fuzz",
];
/// Any one of these makes a map a case, and not a folder.
const CASE_KEYS: [&str; 15] = [
    "copy",
    "generate",
    "count",
    "match",
    "in",
    "ans",
    "out",
    "in.statement",
    "ans.statement",
    "in.download",
    "ans.download",
    "interaction",
    "yaml",
    "hint",
    "desc",
];
const FOLDER_KEYS: [&str; 4] = ["data", "include", "test_group.yaml", "testdata.yaml"];
const INHERITED_KEYS: [&str; 4] = ["solution", "random_salt", "retries", "visualizer"];
const ROOT_KEYS: [&str; 4] = ["generators", "version", "parallel", "gitignore_generated"];

/// How one case is made. Folders that include the case share it.
pub struct Entry {
    /// A command, or a map of `CASE_KEYS`.
    pub node: Node,
    /// The value of `{count}`, if it has a `count`.
    pub count: Option<i64>,
    /// The folders around it, from the root.
    folders: Rc<[Node]>,
}

impl Entry {
    /// The nearest value of one of `INHERITED_KEYS`, which may be null.
    pub fn inherited(&self, key: &str) -> Option<Node> {
        let mut nodes = [&self.node].into_iter().chain(self.folders.iter().rev());
        nodes.find(|node| node.has(key)).map(|node| node.get(key))
    }

    /// A sample may be for the statement alone.
    pub fn has_input(&self) -> bool {
        !self.node.is_map()
            || ["generate", "copy", "in"].iter().any(|key| self.node.get(key).is_set())
    }
}

#[derive(Default)]
pub struct Tree {
    /// By their path below `data/`.
    pub cases: BTreeMap<String, Rc<Entry>>,
    /// The group files, by folder. One that is null removes the file.
    pub groups: BTreeMap<String, Node>,
    /// The paths of the cases and folders that have each key, for `include`.
    keys: HashMap<String, Vec<String>>,
    numbered: usize,
    width: usize,
}

pub fn read(file: &Node, warnings: &mut Warnings) -> Result<Tree> {
    // Other keys at the top may hold anchors.
    file.check_keys(&[FOLDER_KEYS, INHERITED_KEYS, ROOT_KEYS].concat(), warnings)?;
    refuse_other_keys(&file.get("data"), &TOP_FOLDERS)?;
    let mut tree = Tree { width: numbered_in(file)?.to_string().len(), ..Tree::default() };
    tree.folder("", file, &[])?;
    Ok(tree)
}

impl Tree {
    pub fn count(&self, folder: &str) -> usize {
        self.below(folder).filter(|(_, entry)| entry.has_input()).count()
    }

    fn below(&self, folder: &str) -> impl Iterator<Item = (&String, &Rc<Entry>)> {
        // `0` follows `/`.
        self.cases.range(format!("{folder}/")..format!("{folder}0"))
    }

    fn folder(&mut self, path: &str, node: &Node, around: &[Node]) -> Result<()> {
        let folders: Rc<[Node]> = around.iter().chain([node]).cloned().collect();
        let inside =
            |name: &str| if path.is_empty() { name.to_owned() } else { format!("{path}/{name}") };
        for key in ["testdata.yaml", "test_group.yaml"].into_iter().filter(|key| node.has(key)) {
            self.groups.insert(path.to_owned(), node.get(key));
        }
        let included = self.included(&node.get("include"))?;

        let (is_numbered, mut children) = (node.get("data").is_list(), children(node)?);
        if path.is_empty() {
            children.sort_by_key(|(key, _)| TOP_FOLDERS.iter().position(|top| top == key));
        }
        let folder_width = children.iter().filter(|(_, it)| !is_case(it)).count().to_string().len();
        let mut folders_seen = 0;
        for (key, child) in children {
            let is_name =
                !key.contains('/') && !key.starts_with('.') && (is_numbered || !key.is_empty());
            if !is_name {
                return Err(child.place(Error::new("this is not a name for a case or a folder")));
            }
            let name = |number: usize, width: usize| match key.as_str() {
                _ if !is_numbered => inside(&key),
                "" => inside(&format!("{number:0width$}")),
                _ => inside(&format!("{number:0width$}-{key}")),
            };
            if !is_case(&child) {
                refuse_other_keys(&child, &[FOLDER_KEYS, INHERITED_KEYS].concat())?;
                folders_seen += 1;
                let name = name(folders_seen, folder_width);
                self.keys.entry(key.clone()).or_default().push(name.clone());
                self.folder(&name, &child, &folders)?;
                continue;
            }
            if child.is_map() {
                refuse_other_keys(&child, &[&CASE_KEYS[..], &INHERITED_KEYS].concat())?;
            }
            for (count, suffix) in counts(&child)? {
                self.numbered += usize::from(is_numbered);
                let name = name(self.numbered, self.width) + &suffix;
                self.keys.entry(key.clone()).or_default().push(name.clone());
                self.add(
                    name,
                    Rc::new(Entry { node: child.clone(), count, folders: folders.clone() }),
                )?;
            }
        }
        included.into_iter().try_for_each(|(name, entry)| self.add(inside(&name), entry))
    }

    /// The cases that `keys` stand for, by their last names.
    fn included(&self, keys: &Node) -> Result<Vec<(String, Rc<Entry>)>> {
        let mut included = Vec::new();
        let mut words = keys.verbatim()?;
        words.sort();
        words.dedup();
        for key in words {
            let [path] = self.keys.get(&key).map_or(&[][..], Vec::as_slice) else {
                let cause = format!(
                    "`{}` is not the key of exactly one case or folder above",
                    escape(&key)
                );
                return Err(keys.place(Error::new(cause)));
            };
            let cases = self.cases.get_key_value(path).into_iter().chain(self.below(path));
            let last_name = |path: &str| path.rsplit('/').next().unwrap_or(path).to_owned();
            included.extend(cases.map(|(path, entry)| (last_name(path), entry.clone())));
        }
        Ok(included)
    }

    fn add(&mut self, name: String, entry: Rc<Entry>) -> Result<()> {
        let cause = match self.cases.insert(name.clone(), entry.clone()) {
            Some(other) if !Rc::ptr_eq(&other, &entry) => {
                format!("two cases are named `{}`", escape(&name))
            }
            _ if self.cases.len() > MOST_CASES => format!("there are over {MOST_CASES} cases"),
            _ => return Ok(()),
        };
        Err(entry.node.place(Error::new(cause)))
    }
}

fn is_case(node: &Node) -> bool {
    !node.is_map() || CASE_KEYS.iter().any(|key| node.has(key))
}

/// A key that we do not know may change what is generated.
fn refuse_other_keys(node: &Node, known: &[&str]) -> Result<()> {
    match node.entries()?.iter().find(|(key, _)| !known.contains(&key.as_str())) {
        Some((key, _)) => Err(node.place(Error::unknown("key", key, known.iter().copied()))),
        None => Ok(()),
    }
}

/// In the order of a list, or else of their keys.
fn children(folder: &Node) -> Result<Vec<(String, Node)>> {
    let mut children = Vec::new();
    for item in folder.get("data").items() {
        let mut entries = item.entries()?;
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        children.extend(entries);
    }
    Ok(children)
}

/// How many cases get a number, which decides the width of each.
fn numbered_in(folder: &Node) -> Result<usize> {
    let is_numbered = folder.get("data").is_list();
    let count = |(_, child): &(String, Node)| match is_case(child) {
        true => Ok(if is_numbered { counts(child)?.len() } else { 0 }),
        false => numbered_in(child),
    };
    children(folder)?.iter().map(count).sum()
}

/// A lower bound on the cases of a folder, whatever is wrong with it.
pub fn least_count(folder: &Node) -> usize {
    let count = |(_, child): &(String, Node)| match is_case(child) {
        true => counts(child).map_or(1, |counts| counts.len()),
        false => least_count(child),
    };
    let entries =
        folder.get("data").items().into_iter().flat_map(|it| it.entries().unwrap_or_default());
    entries.map(|entry| count(&entry)).sum()
}

/// Each value of `{count}`, with what it adds to the case's name.
fn counts(case: &Node) -> Result<Vec<(Option<i64>, String)>> {
    let node = case.get("count");
    if !node.is_set() {
        return Ok(vec![(None, String::new())]);
    }
    let words = node.words()?;
    let values = || -> Option<Vec<i64>> {
        if node.is_list() {
            return words.iter().map(|word| word.parse().ok()).collect();
        }
        let [word] = &words[..] else { return None };
        let (first, last) = word.split_once("..=").unwrap_or(("1", word));
        Some((first.parse().ok()?..=last.parse().ok()?).take(MOST_COUNTED + 1).collect())
    };
    let values = values().filter(|values| (1..=MOST_COUNTED).contains(&values.len()));
    let values = values.ok_or_else(|| {
        node.wrong("a number, a list or a range such as 3..=7, of up to 100 cases")
    })?;
    let span =
        values.iter().max().zip(values.iter().min()).map(|(most, least)| most.abs_diff(*least));
    let widest = values.iter().map(|value| value.to_string().len()).max();
    let width = widest.filter(|_| span == Some(values.len() as u64 - 1)).unwrap_or(0);
    Ok(values.into_iter().map(|value| (Some(value), format!("-{value:0width$}"))).collect())
}
