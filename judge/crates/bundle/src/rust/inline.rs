//! Turns a crate of many files into one text, by the compiler's own rules for finding them.

use std::fs;
use std::path::{Path, PathBuf};

use judge_model::text::shown;
use judge_model::{Error, FileContext, Input, Inputs, Result, RustEdition};
use judge_process::RealPath;
use syn::visit::{self, Visit};
use syn::{Attribute, Expr, Item, ItemMod, Meta};

use super::cfg::{self, Features};
use super::edit::Edits;
use super::examples::remove_examples;
use super::modernise::make_parsable;
use super::outline::{attributes, find_attribute};
use super::package::Package;
use super::source::{Lexed, Source, bytes, margin_at, name};

const DEEPEST_FILES: usize = 32;
/// A file counts each time that it is included, so that a few cannot double each other for ever.
const MOST_FILES: usize = 2000;

/// A crate as one text.
pub struct Inlined {
    pub source: Source,
    /// The modules at its root that came from files of their own.
    pub file_modules: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Solution,
    Library,
}

/// Inlines the modules and included files of the crate at `root`. Each path that this looks at is
/// added to `inputs`, even if it fails.
pub fn inline(root: &Path, package: &Package, role: Role, inputs: &mut Inputs) -> Result<Inlined> {
    let mut inliner = Inliner {
        package: &package.folder,
        features: &package.features,
        edition: package.edition.parse()?,
        role,
        inputs,
        open_files: Vec::new(),
        expanded: 0,
    };
    inliner.is_file(root);
    let written = inliner.load(root)?;
    let file_modules = written.file.items.iter().filter_map(|item| match item {
        Item::Mod(module) if module.content.is_none() => Some(name(&module.ident)),
        _ => None,
    });
    let file_modules = file_modules.collect();
    let text = inliner.expand(root, &written, folder_of(root), "")?;
    let source = if text == written.text { written } else { parse(root, text)? };
    Ok(Inlined { source, file_modules })
}

struct Inliner<'a> {
    package: &'a Path,
    features: &'a Features,
    edition: RustEdition,
    role: Role,
    inputs: &'a mut Inputs,
    /// The files being expanded, outermost first.
    open_files: Vec<PathBuf>,
    expanded: usize,
}

impl Inliner<'_> {
    fn load(&self, file: &Path) -> Result<Source> {
        parse(file, make_parsable(read(file)?, self.edition))
    }

    fn is_file(&mut self, file: &Path) -> bool {
        self.inputs.push(Input::File(file.to_owned()));
        file.is_file()
    }

    /// Expands `source`, the text of `file`, whose own modules are in the folder `modules`, and
    /// puts `margin` before its lines.
    fn expand(
        &mut self,
        file: &Path,
        source: &Source,
        modules: PathBuf,
        margin: &str,
    ) -> Result<String> {
        let identity = file.real_path().unwrap_or_else(|_| file.to_owned());
        if self.open_files.contains(&identity) {
            return Err(Error::new(format!("{}: includes itself", shown(file)))
                .help("break the circle of `mod` and `include!` that leads back to it"));
        }
        if self.open_files.len() >= DEEPEST_FILES {
            return Err(
                Error::too_deep("modules and included files", DEEPEST_FILES).at(shown(file))
            );
        }
        self.expanded += 1;
        if self.expanded > MOST_FILES {
            return Err(Error::new(format!(
                "{}: the crate has over {MOST_FILES} files",
                shown(file)
            ))
            .help("include each file once"));
        }
        let mut edits = Edits::new(source);
        cfg::settle(source, self.features, &mut edits);
        if self.role == Role::Library {
            remove_examples(source, &mut edits);
        }
        let text = match edits.apply() {
            text if margin.is_empty() => text,
            text if text == source.text => source.indented(margin),
            text => Lexed::new(text)?.indented(margin),
        };
        let is_work =
            |word| matches!(word, "mod" | "doc" | "include" | "include_str" | "include_bytes");
        if !source.idents(&source.all()).any(|(_, word)| is_work(word)) {
            return Ok(text);
        }
        let settled = parse(file, text)?;

        self.open_files.push(identity);
        let mut expansion = Expansion {
            inliner: self,
            file,
            source: &settled,
            edits: Edits::new(&settled),
            modules,
            path_base: folder_of(file),
            item_calls: Vec::new(),
            outcome: Ok(()),
        };
        expansion.visit_file(&settled.file);
        expansion.include_files()?;
        expansion.outcome?;
        let text = expansion.edits.apply();
        self.open_files.pop();
        Ok(text)
    }
}

/// The work on one file.
struct Expansion<'a, 'b> {
    inliner: &'a mut Inliner<'b>,
    file: &'a Path,
    source: &'a Source,
    edits: Edits<'a>,
    /// Where `mod x;` looks, at the place being visited.
    modules: PathBuf,
    /// What `#[path]` is relative to, at the place being visited.
    path_base: PathBuf,
    /// Where the macro calls that stand for items start.
    item_calls: Vec<usize>,
    outcome: Result<()>,
}

impl Visit<'_> for Expansion<'_, '_> {
    fn visit_item(&mut self, item: &Item) {
        match item {
            _ if self.outcome.is_err() => {}
            Item::Mod(module) => {
                if let Err(error) = self.expand_module(module) {
                    self.outcome = Err(error);
                }
            }
            Item::Macro(call) => self.item_calls.push(bytes(&call.mac).start),
            _ => visit::visit_item(self, item),
        }
    }

    fn visit_attribute(&mut self, attribute: &Attribute) {
        // `#[doc = include_str!("README.md")]` would bring in a page that nobody reads there.
        if let Meta::NameValue(pair) = &attribute.meta
            && pair.path.is_ident("doc")
            && matches!(pair.value, Expr::Macro(_))
        {
            self.edits.remove(bytes(attribute));
        }
    }
}

impl Expansion<'_, '_> {
    fn expand_module(&mut self, module: &ItemMod) -> Result<()> {
        let chosen = self.take_path(module)?.map(|it| self.path_base.join(it));
        let folder = self.modules.join(name(&module.ident));
        let Some(semicolon) = &module.semi else {
            let outer = (self.modules.clone(), self.path_base.clone());
            self.modules = chosen.unwrap_or(folder);
            self.path_base = self.modules.clone();
            visit::visit_item_mod(self, module);
            (self.modules, self.path_base) = outer;
            return Ok(());
        };

        let (file, folder) = match chosen {
            Some(file) => (file.clone(), folder_of(&file)),
            None => (self.module_file(module, &folder)?, folder),
        };
        if !self.inliner.is_file(&file) {
            if find_attribute(&module.attrs, "cfg").is_none() {
                let cause = format!("has no file: {} is missing", shown(&file));
                let remedy = "create the file, or remove the declaration";
                return Err(self.module_error(module, &cause).help(remedy));
            }
            // The compiler needs the file only if the condition holds.
            let body = " { compile_error!(\"this module has no file\"); }";
            self.edits.replace(bytes(semicolon), body);
            return Ok(());
        }
        let written = self.inliner.load(&file)?;
        if cfg::is_left_out(&written.file.attrs, self.inliner.features) {
            self.edits.remove_item(bytes(module));
            return Ok(());
        }
        let margin = margin_at(&self.source.text, bytes(&module.mod_token).start);
        let body = self.inliner.expand(&file, &written, folder, &format!("{margin}    "))?;
        self.edits.replace(bytes(semicolon), format!(" {{\n{body}\n{margin}}}"));
        Ok(())
    }

    /// The file of a module whose own modules would be in `folder`.
    fn module_file(&mut self, module: &ItemMod, folder: &Path) -> Result<PathBuf> {
        let (beside, inside) = (folder.with_extension("rs"), folder.join("mod.rs"));
        let found = [&beside, &inside].map(|file| self.inliner.is_file(file));
        if found == [true, true] {
            let cause = format!("is both {} and {}", shown(&beside), shown(&inside));
            return Err(self.module_error(module, &cause).help("remove one of them"));
        }
        Ok(if found[1] { inside } else { beside })
    }

    /// The `#[path]` that applies to `module`. Those attributes are removed.
    fn take_path(&mut self, module: &ItemMod) -> Result<Option<String>> {
        let mut chosen = None;
        for attribute in &module.attrs {
            let is_path = |meta: &&Meta| meta.path().is_ident("path");
            let mut path = Some(&attribute.meta).filter(is_path);
            let mut arguments = Vec::new();
            if attribute.path().is_ident("cfg_attr") {
                arguments = cfg::arguments(&attribute.meta);
            }
            if let Some(inner) = arguments.iter().skip(1).find(is_path) {
                let Some(applies) = cfg::evaluate(&arguments[0], self.inliner.features) else {
                    let cause = "has a `path` that depends on the online judge's compiler";
                    let remedy = "declare the module once for each file, each under a `#[cfg]`";
                    return Err(self.module_error(module, cause).help(remedy));
                };
                path = Some(inner).filter(|_| applies);
            } else if path.is_none() {
                continue;
            }
            chosen = chosen.or(path.and_then(cfg::string_value));
            if arguments.len() <= 2 {
                self.edits.remove(bytes(attribute));
            }
        }
        Ok(chosen)
    }

    fn module_error(&self, module: &ItemMod, cause: &str) -> Error {
        let file = shown(self.file);
        Error::new(format!("{file}: module `{}` {cause}", module.ident))
    }

    /// Replaces `include!`, `include_str!` and `include_bytes!` by what they read. A call that
    /// cannot be followed stays, and is refused later unless it is pruned.
    fn include_files(&mut self) -> Result<()> {
        let source = self.source;
        let definitions = super::macros::definitions(source);
        for (index, word) in source.idents(&source.all()) {
            let ("include" | "include_str" | "include_bytes", Some(last)) =
                (word, source.call_end(index))
            else {
                continue;
            };
            let mut first = index;
            while matches!(source.before(first, 1), "::" | "std" | "core") {
                first -= 1;
            }
            let mut call = source.tokens[first].range.start..source.tokens[last].range.end;
            // In a macro, the path is relative to whichever file calls that macro.
            if definitions.iter().any(|it| it.body.contains(&call.start)) {
                continue;
            }
            let file = self.constant_text(index + 3..last);
            let file = file.map(|path| folder_of(self.file).join(path));
            let Some(file) = file.filter(|file| self.inliner.is_file(file)) else {
                continue;
            };
            let content = match word {
                "include_str" => format!("{:?}", read_verbatim(&file)?),
                "include_bytes" => {
                    let content = fs::read(&file).on("read", &file)?;
                    format!("b\"{}\"", content.escape_ascii())
                }
                _ if self.item_calls.contains(&call.start) => {
                    if source.word(last + 1) == ";" {
                        call.end = source.tokens[last + 1].range.end;
                    }
                    self.included_items(&file, call.start)?
                }
                _ => self.included_expression(&file)?,
            };
            self.edits.replace(call, content);
        }
        Ok(())
    }

    /// The items of `file`, to stand in for the call that starts at byte `call`.
    fn included_items(&mut self, file: &Path, call: usize) -> Result<String> {
        let written = self.inliner.load(file)?;
        let included = parse(file, self.inliner.expand(file, &written, folder_of(file), "")?)?;
        // A condition on the call covers every item that the call stands for.
        let mut conditions = String::new();
        let outline = super::outline::Outline::of(self.source);
        let mut siblings = outline.modules[outline.module_at(call)].items.iter();
        let item = siblings.find(|item| bytes(item).contains(&call));
        for attribute in item.map_or(&[][..], attributes) {
            conditions += &format!("{}\n", &self.source.text[bytes(attribute)]);
            self.edits.remove(bytes(attribute));
        }
        let mut edits = Edits::new(&included);
        for item in &included.file.items {
            edits.insert(bytes(item).start, &conditions);
        }
        Ok(edits.apply() + "\n")
    }

    fn included_expression(&mut self, file: &Path) -> Result<String> {
        const OPENING: &str = "const _: () = ";
        let written = parse(file, format!("{OPENING}({}\n);", read(file)?))?;
        let text = self.inliner.expand(file, &written, folder_of(file), "")?;
        Ok(text[OPENING.len()..text.len() - 1].to_owned())
    }

    /// The value of string literals, `concat!` and `env!("CARGO_MANIFEST_DIR")`, joined.
    fn constant_text(&self, mut tokens: std::ops::Range<usize>) -> Option<String> {
        let mut text = String::new();
        while let Some(index) = tokens.next() {
            match self.source.word(index) {
                "concat" | "!" | "(" | ")" | "," => {}
                "env" if self.source.word(index + 3) == "\"CARGO_MANIFEST_DIR\"" => {
                    text += std::path::absolute(self.inliner.package).ok()?.to_str()?;
                    tokens.start = index + 4;
                }
                literal => text += &syn::parse_str::<syn::LitStr>(literal).ok()?.value(),
            }
        }
        Some(text)
    }
}

/// Reads a source file as the compiler does: without a BOM or a shebang, and with CRLF as LF.
pub fn read(file: &Path) -> Result<String> {
    let text = read_verbatim(file)?.replace("\r\n", "\n");
    let text = text.strip_prefix('\u{feff}').unwrap_or(&text);
    let has_shebang = text.starts_with("#!") && !text[2..].trim_start().starts_with('[');
    let code_start = match text.find('\n') {
        _ if !has_shebang => 0,
        Some(newline) => newline,
        None => text.len(),
    };
    Ok(text[code_start..].to_owned())
}

fn read_verbatim(file: &Path) -> Result<String> {
    String::from_utf8(fs::read(file).on("read", file)?).map_err(|_| {
        Error::new(format!("{}: not UTF-8", shown(file))).help("save it as UTF-8, which Rust needs")
    })
}

fn parse(file: &Path, text: String) -> Result<Source> {
    Source::parse(text, &shown(file))
}

fn folder_of(file: &Path) -> PathBuf {
    file.parent().unwrap_or(Path::new("")).to_owned()
}
