//! The `constants` of `problem.yaml`, which stand for `{{name}}` in programs and group files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use judge_model::Result;

use crate::cache::{Cache, Tree};
use crate::files::read_tree;
use crate::yaml::Node;

/// Each use is a copy, so a long one could turn a small file into gigabytes.
const LONGEST: usize = 1000;

/// By what stands between the braces.
#[derive(Default)]
pub struct Constants(HashMap<Vec<u8>, String>);

impl Constants {
    pub fn new(node: &Node) -> Result<Self> {
        let mut values = HashMap::new();
        for (name, constant) in node.entries()? {
            let variants = match constant.is_map() {
                true => constant.entries()?,
                false => vec![("value".to_owned(), constant)],
            };
            for (variant, value) in variants {
                let value =
                    (value.text()?.filter(|text| text.len() <= LONGEST)).ok_or_else(|| {
                        value.wrong(&format!("a number or text of up to {LONGEST} bytes"))
                    })?;
                if variant == "value" {
                    values.insert(name.clone().into(), value.clone());
                }
                values.insert(format!("{name}.{variant}").into(), value);
            }
        }
        Ok(Self(values))
    }

    /// A name that is no constant stays as it is.
    pub fn fill(&self, mut text: &[u8]) -> Vec<u8> {
        let mut filled = Vec::new();
        while let Some(start) = memchr::memmem::find(text, b"{{") {
            let rest = &text[start + 2..];
            let in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_.".contains(byte);
            let (name, after) = rest.split_at(rest.iter().take_while(in_name).count());
            filled.extend(&text[..start]);
            match self.0.get(name).zip(after.strip_prefix(b"}}")) {
                Some((value, after)) => {
                    filled.extend(value.bytes());
                    text = after;
                }
                None => {
                    filled.push(b'{');
                    text = &text[start + 1..];
                }
            }
        }
        [&filled, text].concat()
    }

    /// The file or folder at `path`, or a filled-in copy if it uses a constant.
    pub fn apply(&self, path: &Path, cache: &Cache) -> Result<PathBuf> {
        if self.0.is_empty() {
            return Ok(path.to_owned());
        }
        let tree = read_tree(path)?;
        let filled: Tree =
            tree.iter().map(|(name, text)| (name.clone(), self.fill(text))).collect();
        if filled == tree {
            return Ok(path.to_owned());
        }
        let name = Path::new(path.file_name().unwrap_or_default());
        let copy = cache.tree(name, &filled)?;
        Ok(if path.is_dir() { copy } else { copy.join(name) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn filling_in_agrees_with_plain_replacement() {
        let constants = Constants([(b"n".into(), "5".into()), (b"n.x".into(), "V".into())].into());
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            let pieces = ["{", "{{", "}", "}}", "n", ".x", "m", " "];
            let text: String = (0..rng.usize(0..12)).filter_map(|_| rng.choice(pieces)).collect();
            let expected = text.replace("{{n}}", "5").replace("{{n.x}}", "V");
            assert_eq!(constants.fill(text.as_bytes()), expected.as_bytes(), "{text}");
        }
    }
}
