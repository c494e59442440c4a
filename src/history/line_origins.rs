//! Finds the commits that added some lines to a file, by bisecting the history.
//!
//! `git blame` reads every version of a file, which a hook cannot afford. This reads about ten for a thousand commits.
//! A line that was removed and added again may be credited to either time.

use std::cell::RefCell;
use std::collections::HashMap;

use super::History;
use super::ranges::Ranges;
use crate::error::Result;
use crate::git::{Oid, Repo};

/// No further line is traced once this many versions of the file have been read.
const MOST_VERSIONS: usize = 20;
const MAX_FILE_BYTES: u64 = 512 << 10;

/// Says which of some lines a file had at a commit. Indentation is ignored.
pub(crate) struct LineProbe<'a> {
    repo: &'a Repo,
    /// The file's current and former paths.
    names: &'a [String],
    lines: &'a [&'a str],
    /// For each commit and blob that has been read, whether it has each line.
    known: HashMap<Oid, Vec<bool>>,
    commits_read: usize,
}

impl<'a> LineProbe<'a> {
    pub(crate) fn new(repo: &'a Repo, names: &'a [String], lines: &'a [&'a str]) -> Self {
        Self { repo, names, lines, known: HashMap::new(), commits_read: 0 }
    }

    /// Whether the commit has the line at this position in the list, and none of its parents has.
    pub(crate) fn added(&mut self, commit: Oid, line: usize) -> Result<bool> {
        let mut is_new = self.has(commit, line)?;
        for parent in self.repo.commit(commit)?.parents {
            is_new = is_new && !self.has(parent, line)?;
        }
        Ok(is_new)
    }

    fn has(&mut self, commit: Oid, line: usize) -> Result<bool> {
        if !self.known.contains_key(&commit) {
            self.commits_read += 1;
            let found = self.read(commit)?;
            self.known.insert(commit, found);
        }
        Ok(self.known[&commit].get(line) == Some(&true))
    }

    fn read(&mut self, commit: Oid) -> Result<Vec<bool>> {
        let Some(commit) = self.repo.try_commit(commit)? else { return Ok(Vec::new()) };
        let mut blobs = self.names.iter().filter_map(|name| self.repo.tree_entry(commit.tree, name).transpose());
        let Some(blob) = blobs.next().transpose()? else { return Ok(Vec::new()) };
        if !self.known.contains_key(&blob) {
            let is_small = self.repo.size_of(blob)?.is_some_and(|size| size <= MAX_FILE_BYTES);
            let bytes = if is_small { self.repo.try_blob(blob)?.unwrap_or_default() } else { Vec::new() };
            self.known.insert(blob, self.lines.iter().map(|line| has_line(&bytes, line.trim())).collect());
        }
        Ok(self.known[&blob].clone())
    }
}

fn has_line(text: &[u8], line: &str) -> bool {
    memchr::memmem::find_iter(text, line).any(|at| {
        let start = memchr::memrchr(b'\n', &text[..at]).map_or(0, |end| end + 1);
        let end = memchr::memchr(b'\n', &text[at..]).map_or(text.len(), |length| at + length);
        text[start..end].trim_ascii().len() == line.len()
    })
}

impl History {
    /// The commits of this history that added the lines to the file with these current and former paths. When the lines
    /// come from many commits, only those of the first few lines are found.
    pub fn commits_adding(&self, names: &[String], lines: &[&str]) -> Result<Vec<Oid>> {
        let (graph, Some(head)) = (self.graph(), self.head.commit) else { return Ok(Vec::new()) };
        let Some(tip) = graph.find(head)? else { return Ok(Vec::new()) };
        let (probe, mut found) = (RefCell::new(LineProbe::new(self.repo(), names, lines)), Vec::new());
        for line in 0..lines.len() {
            let has_line = |n| probe.borrow_mut().has(graph.oid(n)?, line);
            // Lines of one commit cost nothing more, since the same versions are asked for again.
            let has_time = probe.borrow().commits_read < MOST_VERSIONS;
            if has_time && has_line(tip)? {
                let commit = graph.oid(self.first_where(&Ranges::default(), tip, &has_line)?)?;
                found.extend(Some(commit).filter(|commit| !found.contains(commit)));
            }
        }
        Ok(found)
    }
}
