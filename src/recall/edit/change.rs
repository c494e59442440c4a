//! The lines that an edit removes from one file and adds to it.

use std::collections::HashSet;

use crate::git::Repo;

/// The most lines of each side of a change that are looked at.
const MOST_LINES: usize = 100;

/// A file's text in the work tree, with Unix line ends. Empty if there is no such file.
pub(crate) fn work_tree_text(repo: &Repo, path: &str) -> String {
    String::from_utf8_lossy(&repo.work_tree_file(path)).trim_start_matches('\u{feff}').replace("\r\n", "\n")
}

/// One file's part of an edit. Lines are without their indentation.
#[derive(Debug, Default)]
pub(crate) struct Change<'a> {
    /// The file's text before the edit.
    pub before: &'a str,
    pub removed: Vec<&'a str>,
    pub added: Vec<&'a str>,
    /// The lines that open the blocks around the change, such as a function's signature.
    pub enclosing: Vec<&'a str>,
}

impl<'a> Change<'a> {
    /// `replaced` and `written` are as in [`crate::hosts::event::Action::Edit`].
    pub(crate) fn new(before: &'a str, replaced: Option<&'a str>, written: &'a str) -> Self {
        let lines = |text: &'a str| text.lines().map(str::trim).filter(|line| !line.is_empty());
        let (old, new) = (replaced.unwrap_or(before), written);
        let (old_lines, new_lines): (HashSet<_>, HashSet<_>) = (lines(old).collect(), lines(new).collect());
        // What is replaced may be part of a line, and a patch may be for other files too.
        let place = |piece: &str| before.find(piece).map(|at| before[..at].rfind('\n').map_or(0, |end| end + 1));
        let gone = lines(old).filter(|line| !new_lines.contains(line) && line.contains(char::is_alphanumeric));
        let starts: Vec<_> = gone.take(MOST_LINES).filter_map(place).collect();
        let start =
            replaced.filter(|old| !old.is_empty()).and_then(|old| place(old.trim())).or(starts.first().copied());
        Self {
            before,
            removed: starts.iter().filter_map(|&start| lines(&before[start..]).next()).collect(),
            added: lines(new).filter(|line| !old_lines.contains(line)).collect(),
            enclosing: start.map_or(Vec::new(), |start| enclosing_lines(before, start)),
        }
    }

    /// All the lines that say what the change is about.
    pub(crate) fn text(&self) -> String {
        [&self.removed[..], &self.enclosing, &self.added[..self.added.len().min(MOST_LINES)]].concat().join("\n")
    }
}

/// Each line above the one at `start` that is indented less than all in between.
pub(crate) fn enclosing_lines(text: &str, start: usize) -> Vec<&str> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let mut depth = text[start..].lines().next().map_or(0, indent);
    let mut found = Vec::new();
    for line in text[..start].lines().rev().filter(|line| line.trim_start().starts_with(char::is_alphabetic)) {
        if depth == 0 {
            break;
        }
        if indent(line) < depth {
            depth = indent(line);
            found.push(line.trim());
        }
    }
    found
}
