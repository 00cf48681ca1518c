//! Follows `#include` as the compiler does, and writes out the headers that the online judge lacks.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use judge_model::text::{self, escape, shown};
use judge_model::{Error, FileContext, OnlineJudge, Result};
use judge_process::RealPath;

use super::lines::{Line, lines};
use crate::joined::{Joined, Part};
use crate::notice::is_notice;

/// As GCC has it.
const DEEPEST: usize = 200;
const MOST_BYTES: usize = 16 << 20;

/// The one library that is inlined even from among the system's headers.
const ATCODER: &str = "atcoder/";
const SYSTEM_FOLDERS: [&str; 3] = ["/usr/local/include", "/opt/homebrew/include", "/usr/include"];

/// The `text` of `solution` with its headers, which are looked for beside it and in `folders`.
pub fn inline_headers(
    solution: &Path,
    text: &[u8],
    folders: &[PathBuf],
    judge: &OnlineJudge,
    minify: bool,
) -> Result<Joined> {
    let own = folders.iter().map(PathBuf::as_path);
    let own = own.filter(|it| !SYSTEM_FOLDERS.iter().any(|system| it.starts_with(system)));
    let mut inliner = Inliner {
        folders: solution.parent().into_iter().chain(own).collect(),
        judge,
        minify,
        joined: Joined::default(),
        branches: Vec::new(),
        branch_count: 0,
        guarded: HashMap::new(),
        depth: 0,
        bytes_read: 0,
    };
    inliner.write(solution, text, &lines(text), None)?;
    Ok(inliner.joined)
}

struct Inliner<'a> {
    folders: Vec<&'a Path>,
    judge: &'a OnlineJudge,
    minify: bool,
    joined: Joined,
    /// The open branches of `#if`, outermost first, each with its condition.
    branches: Vec<(usize, String)>,
    branch_count: usize,
    guarded: HashMap<PathBuf, Guarded>,
    depth: usize,
    bytes_read: usize,
}

/// A header that counts only once.
struct Guarded {
    number: usize,
    /// For each copy, the innermost branch around it.
    copies: Vec<Option<usize>>,
}

impl Inliner<'_> {
    fn read(&mut self, file: &Path) -> Result<Vec<u8>> {
        let bytes = fs::read(file).on("read", file)?;
        self.bytes_read += bytes.len() + 1;
        if self.depth > DEEPEST || self.bytes_read > MOST_BYTES {
            let limits = format!("{DEEPEST} levels or {} MiB", MOST_BYTES >> 20);
            return Err(Error::new(format!("{}: the headers go past {limits}", shown(file)))
                .help("give each header a `#pragma once`"));
        }
        Ok(text::decoded(&bytes).on("read", file)?.into_owned())
    }

    /// `guard` is the line that opens an include guard, which is no branch.
    fn write(
        &mut self,
        file: &Path,
        text: &[u8],
        all: &[Line],
        guard: Option<usize>,
    ) -> Result<()> {
        let (is_header, outer) = (self.depth > 0, self.branches.len());
        let first_code = all.iter().find(|line| !line.code.is_empty());
        let opening = first_code.map_or(0, |line| line.bytes.start);
        let kept_whole =
            if is_notice(&String::from_utf8_lossy(&text[..opening])) { opening } else { 0 };
        for (index, line) in all.iter().enumerate() {
            let directive = line.directive().filter(|_| guard != Some(index));
            let mut rewritten = None;
            match directive {
                Some(("include", header)) if self.include(file, header)? => continue,
                Some(("pragma", "once")) if is_header => continue,
                Some((
                    name @ ("if" | "ifdef" | "ifndef" | "elif" | "else" | "elifdef" | "elifndef"),
                    condition,
                )) => {
                    if name.starts_with('e') && self.branches.len() > outer {
                        self.branches.pop();
                    }
                    let settled = self.with_atcoder_present(file, condition);
                    rewritten = (settled != condition).then(|| format!("#{name} {settled}\n"));
                    self.branch_count += 1;
                    self.branches.push((self.branch_count, settled));
                }
                Some(("endif", _)) if self.branches.len() > outer => drop(self.branches.pop()),
                _ => {}
            }
            let content = &mut self.joined.content;
            if let Some(rewritten) = rewritten {
                content.extend(rewritten.bytes());
            } else if !(is_header && self.minify) || line.bytes.start < kept_whole {
                content.extend(&text[line.bytes.clone()]);
            } else if !line.code.is_empty() {
                content.extend(line.code.iter().chain(b"\n"));
            }
        }
        Ok(())
    }

    /// Templates ask whether `atcoder/` exists before they include it. Once it is inlined, it does.
    fn with_atcoder_present(&self, file: &Path, condition: &str) -> String {
        let mut pieces = condition.split("__has_include");
        let mut settled = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let call = piece.trim_start().strip_prefix('(').and_then(|it| it.split_once(')'));
            let is_inlined = |header: &str| {
                self.find(file, header.trim())
                    .is_some_and(|(name, _)| name.starts_with(ATCODER) && !self.site_has(name))
            };
            match call.filter(|(header, _)| is_inlined(header)) {
                Some((_, rest)) => settled.extend(["1", rest]),
                None => settled.extend(["__has_include", piece]),
            }
        }
        settled
    }

    /// Says whether the line that includes `header` has been dealt with.
    fn include(&mut self, from: &Path, header: &str) -> Result<bool> {
        let Some((name, file)) = self.find(from, header) else { return Ok(false) };
        if self.site_has(name) {
            return Ok(false);
        }
        // Such a header, often one for debugging, is meant to be absent on the online judge.
        let is_optional = |it: &str| it.contains("__has_include") && it.contains(header);
        if self.branches.iter().any(|(_, condition)| is_optional(condition)) {
            return Ok(false);
        }

        // A copy in another branch may be skipped by the compiler, so only one around here counts.
        let identity = file.real_path().on("read", &file)?;
        let is_open = |copy: &Option<usize>| {
            copy.is_none_or(|copy| self.branches.iter().any(|(open, _)| *open == copy))
        };
        if self.guarded.get(&identity).is_some_and(|it| it.copies.iter().any(is_open)) {
            return Ok(true);
        }
        self.depth += 1;
        let text = self.read(&file)?;
        let lines = lines(&text);
        let guard = include_guard(&lines);
        let has_pragma = lines.iter().any(|line| line.directive() == Some(("pragma", "once")));
        let mut own_guard = None;
        if has_pragma || guard.is_some() {
            let new = Guarded { number: self.guarded.len(), copies: Vec::new() };
            let guarded = self.guarded.entry(identity).or_insert(new);
            guarded.copies.push(self.branches.last().map(|(branch, _)| *branch));
            let may_repeat = guarded.copies[0].is_some();
            own_guard = (guard.is_none() && may_repeat).then_some(guarded.number);
        }

        let (start, inner_parts) = (self.joined.content.len(), self.joined.parts.len());
        if !self.minify {
            self.push(&format!("// {}\n", escape(header)));
        }
        if let Some(number) = own_guard {
            self.push(&format!("#ifndef BUNDLED_{number}\n#define BUNDLED_{number}\n"));
        }
        self.write(&file, &text, &lines, guard)?;
        if !self.joined.content.ends_with(b"\n") {
            self.push("\n");
        }
        if own_guard.is_some() {
            self.push("#endif\n");
        }
        self.depth -= 1;
        let inner: usize = self.joined.parts[inner_parts..].iter().map(|it| it.size).sum();
        let size = self.joined.content.len() - start - inner;
        let cause = format!("included by {}", shown(from));
        self.joined.parts.push(Part { name: escape(name), size, cause });
        Ok(true)
    }

    fn push(&mut self, text: &str) {
        self.joined.content.extend(text.bytes());
    }

    /// The name within the quotes or angle brackets of `header`, and its file.
    fn find<'h>(&self, from: &Path, header: &'h str) -> Option<(&'h str, PathBuf)> {
        let (name, beside) = match header.strip_prefix('"') {
            Some(rest) => (rest.split_once('"')?.0, from.parent()),
            None => (header.strip_prefix('<')?.split_once('>')?.0, None),
        };
        let system = SYSTEM_FOLDERS.iter().map(Path::new).filter(|_| name.starts_with(ATCODER));
        let folders = beside.into_iter().chain(self.folders.iter().copied()).chain(system);
        Some((name, folders.map(|folder| folder.join(name)).find(|file| file.is_file())?))
    }

    /// `bits/` is the compiler's own, although users keep copies of it.
    fn site_has(&self, name: &str) -> bool {
        let top = name.split('/').next().unwrap_or(name);
        top == "bits" || self.judge.headers.iter().any(|it| it == top)
    }
}

/// The index of the `#ifndef X` before a `#define X`, if its `#endif` ends the file.
fn include_guard(lines: &[Line]) -> Option<usize> {
    let is_code =
        |line: &Line| !line.code.is_empty() && line.directive() != Some(("pragma", "once"));
    let mut code = lines.iter().enumerate().filter(|(_, line)| is_code(line));
    let (first, line) = code.next()?;
    let name = match line.directive()? {
        ("ifndef", name) => name,
        ("if", condition) => condition.strip_prefix("!defined")?.trim_matches([' ', '(', ')']),
        _ => return None,
    };
    let ("define", definition) = code.next()?.1.directive()? else { return None };
    let mut depth = 1;
    for (_, line) in code {
        match line.directive().map_or("", |(name, _)| name) {
            _ if depth == 0 => return None,
            "if" | "ifdef" | "ifndef" => depth += 1,
            "else" | "elif" if depth == 1 => return None,
            "endif" => depth -= 1,
            _ => {}
        }
    }
    (definition.split_whitespace().next() == Some(name)).then_some(first)
}
