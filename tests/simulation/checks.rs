//! The four invariants. A repository is read again only if its refs have changed.

use std::collections::BTreeMap;
use std::path::Path;

use crate::Figures;
use crate::oracle::{Oracle, Remote, Verdict, Words, commits, words};
use crate::shell::Shell;

pub const REMOTES: [&str; 2] = ["one.git", "two.git"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Invariant {
    NoTextWithoutItsWork,
    NoEntryLost,
    SyncPublishesAllThatIsReady,
    DryRunNamesAllThatLeaves,
}

#[derive(Default)]
pub struct Checks {
    pub oracle: Oracle,
    pub remotes: BTreeMap<&'static str, Remote>,
    pub figures: Figures,
    /// The first violation of each invariant.
    pub violations: BTreeMap<Invariant, String>,
    refs: BTreeMap<String, String>,
    /// The text in each repository's log.
    logs: BTreeMap<String, Words>,
    /// The text in any object of each remote, reachable or not.
    received: BTreeMap<&'static str, Words>,
}

/// The names and contents of all files at or under a path.
fn snapshot(path: &Path) -> String {
    match std::fs::read_dir(path) {
        Ok(children) => children.map(|child| snapshot(&child.unwrap().path())).collect(),
        Err(_) => format!("{} {}", path.display(), std::fs::read_to_string(path).unwrap_or_default()),
    }
}

/// The ids of the entries in a remote's log, apart from bookkeeping.
pub fn entry_ids(shell: &Shell, remote: &str) -> Words {
    let paths = shell.read(remote, "git ls-tree -r --name-only refs/flightwake/log");
    let entries = paths.lines().filter_map(|path| path.strip_suffix(".md")?.split_once('/'));
    entries.filter(|(kind, _)| !["link", "tip"].contains(kind)).map(|(_, id)| id.replace('/', "")).collect()
}

impl Checks {
    pub fn violated(&mut self, invariant: Invariant, detail: String) {
        self.violations.entry(invariant).or_insert(detail);
    }

    fn refs_changed(&mut self, shell: &Shell, git_dir: &str, refs: &str) -> bool {
        let key = format!("{git_dir}/{refs}");
        let now = snapshot(&shell.path(&key)) + &snapshot(&shell.path(git_dir).join("packed-refs"));
        self.refs.insert(key, now.clone()) != Some(now)
    }

    /// Checks that a repository's log still has all that it had, and all that was written there.
    fn check_log(&mut self, shell: &Shell, git_dir: &str) {
        let mut expected = self.logs.get(git_dir).cloned().unwrap_or_default();
        if self.refs_changed(shell, git_dir, "refs/flightwake") {
            let found = shell.read(git_dir, "git grep -h text- refs/flightwake/log");
            self.logs.insert(git_dir.into(), words(&found, "text-"));
        }
        for entry in &mut self.oracle.entries {
            if entry.author == git_dir {
                expected.insert(entry.text.clone());
            } else {
                entry.shared |= self.logs[git_dir].contains(&entry.text);
            }
        }
        if let Some(text) = expected.difference(&self.logs[git_dir]).next() {
            self.violated(Invariant::NoEntryLost, format!("{text} is gone from {git_dir}"));
        }
    }

    /// Checks for leaks and losses after the clone `mover`, which publishes to `push_urls`, has made a move.
    pub fn after_move(&mut self, shell: &Shell, mover: &str, push_urls: &[&str]) {
        self.check_log(shell, mover);
        for name in REMOTES {
            if !self.refs_changed(shell, name, "refs") {
                continue;
            }
            if self.refs_changed(shell, name, "refs/heads") {
                let remote = self.remotes.entry(name).or_default();
                remote.commits = commits(shell, name, "--branches");
                remote.sent.extend(remote.commits.clone());
                let branches =
                    shell.read(name, "git for-each-ref --format='%(refname:lstrip=2) %(objectname)' refs/heads");
                remote.branches = branches.lines().map(str::to_owned).collect();
                remote.sent_branches.extend(branches.split_whitespace().step_by(2).map(str::to_owned));
            }
            // A mirror push also sends tracking refs.
            if self.refs_changed(shell, name, "refs/remotes") {
                self.remotes.entry(name).or_default().sent.extend(commits(shell, name, "--remotes"));
            }
            self.check_log(shell, name);
            let received = words(&shell.read(name, "git cat-file --batch-all-objects --unordered --batch"), "text-");
            let before = self.received.insert(name, received.clone()).unwrap_or_default();
            let leaked = self.oracle.entries.iter().find(|entry| {
                let arrived = received.contains(&entry.text) && !before.contains(&entry.text);
                let forbidden = self.oracle.verdict(entry, &self.remotes[name], mover) == Verdict::MustNot;
                arrived && (forbidden || !push_urls.contains(&name))
            });
            if let Some(entry) = leaked {
                self.violated(Invariant::NoTextWithoutItsWork, format!("{} reached {name}: {entry:?}", entry.text));
            }
        }
    }

    /// Checks that a remote has every entry of `mover` whose work it has.
    pub fn after_sync(&mut self, mover: &str, remote: &str) {
        let mut missing = None;
        for entry in self.oracle.entries.iter().filter(|entry| self.logs[mover].contains(&entry.text)) {
            let verdict = self.oracle.verdict(entry, &self.remotes[remote], mover);
            self.figures.add(format!("verdict {verdict:?}"), 1);
            if verdict == Verdict::Must && !self.logs[remote].contains(&entry.text) {
                missing.get_or_insert(format!("{mover} kept {} from {remote}: {entry:?}", entry.text));
            }
        }
        if let Some(detail) = missing {
            self.violated(Invariant::SyncPublishesAllThatIsReady, detail);
        }
    }
}
