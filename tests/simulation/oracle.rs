//! Decides which text a remote must, may and must not have, from plain git and the moves that were made.
//!
//! Each commit adds a file that holds a unique word such as `work-7x`, which survives every rewrite.
//! Each entry holds a unique word such as `text-8x`.

use std::collections::BTreeSet;

use crate::shell::Shell;

pub type Words = BTreeSet<String>;

/// Every word in `text` that is made of this prefix, a number and an `x`.
pub fn words(text: &str, prefix: &str) -> Words {
    let numbers = text.split(prefix).skip(1).filter_map(|rest| rest.split_once('x')?.0.parse::<u32>().ok());
    numbers.map(|number| format!("{prefix}{number}x")).collect()
}

#[derive(Clone, Debug)]
pub struct Commit {
    pub id: String,
    pub parent: String,
    pub work: Words,
    pub is_pick: bool,
}

pub fn commits(shell: &Shell, dir: &str, revisions: &str) -> Vec<Commit> {
    let log =
        shell.read(dir, &format!("git log --no-notes --no-renames --cc --format='%x01%H %P %n%b' {revisions} --"));
    let parse = |text: &str| {
        let mut ids = text.split(' ').map(str::to_owned);
        let added: String = text.lines().filter(|line| line.starts_with('+')).collect();
        Commit {
            id: ids.next().unwrap(),
            parent: ids.next().unwrap_or_default(),
            work: words(&added, "work-"),
            is_pick: text.contains("cherry picked from"),
        }
    };
    log.split('\x01').skip(1).map(parse).collect()
}

#[derive(Default)]
pub struct Remote {
    /// The commits on its branches now.
    pub commits: Vec<Commit>,
    /// Every commit that it ever had or was sent.
    pub sent: Vec<Commit>,
    /// Its branches now, as "name commit".
    pub branches: Words,
    /// The name of every branch that it ever had or was sent.
    pub sent_branches: Words,
}

#[derive(Clone, Debug)]
pub enum Work {
    Commit(Commit),
    /// A branch with no commit of its own, and the commit that it starts from.
    EmptyBranch(String, Commit),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Decision,
    Discard,
    Trap,
    Record,
    Revision,
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Eq, Ord)]
pub enum Verdict {
    MustNot,
    May,
    Must,
}

#[derive(Debug)]
pub struct Entry {
    pub text: String,
    pub kind: Kind,
    /// The git directory of the clone that wrote it.
    pub author: String,
    /// What its work could be. With none it must stay, and with several the rules leave the choice open.
    pub candidates: Vec<Work>,
    /// The worktree whose next commit can take it.
    pub waits_in: Option<String>,
    /// The branch whose first commit it waits for.
    pub empty_branch: Option<String>,
    pub uncommitted: Words,
    /// The commit and the branch that it was written on.
    pub written_on: (String, String),
    /// The commits that any remote had been sent before it was written. They are not rewrites of its commit.
    pub older_commits: Words,
    /// Whether another repository has a copy, which may never learn that a later commit took it.
    pub shared: bool,
    /// Whether the rules leave it open that it has any work at all.
    pub doubtful: bool,
    pub revises: Option<usize>,
    /// Whether a commit was made while its uncommitted work was in the stash.
    pub is_stashed: bool,
}

#[derive(Default)]
pub struct Oracle {
    pub entries: Vec<Entry>,
    /// Work that was cherry-picked away from the rest of its branch.
    pub picked: Words,
    /// Whether a branch has since been deleted or rewritten, so that the pick may be all that is left of that work.
    pub pick_may_be_the_work: bool,
}

impl Oracle {
    /// Moves the entries that a new commit takes. `ordinary` is false for an amend, a rebase, a merge or a pick.
    pub fn committed(&mut self, author: &str, worktree: &str, branch: &str, commit: &Commit, ordinary: bool) {
        for entry in self.entries.iter_mut().filter(|entry| entry.author == author) {
            let first_on_branch = entry.empty_branch.take_if(|name| name == branch).is_some();
            let waiting = entry.waits_in.as_deref() == Some(worktree);
            let needs_its_work = entry.kind == Kind::Record || entry.is_stashed;
            let taken = waiting && (!needs_its_work || !entry.uncommitted.is_disjoint(&commit.work));
            if !taken && !first_on_branch {
                continue;
            }
            // Only these kinds know which files were uncommitted when they were written.
            let has_its_work =
                !matches!(entry.kind, Kind::Trap | Kind::Discard) && !entry.uncommitted.is_disjoint(&commit.work);
            // An entry of a branch with no commit belongs to that branch, so another branch's commit need not take it.
            let follows = entry.candidates.iter().all(|work| match work {
                Work::Commit(base) => base.id == commit.parent,
                Work::EmptyBranch(_, base) => base.id == commit.parent && (first_on_branch || has_its_work),
            });
            let is_in_its_history = || has_its_work || entry.written_on == (commit.parent.clone(), branch.to_owned());
            let follows = follows && (!entry.candidates.is_empty() || is_in_its_history());
            // The rules do not say whether a rewrite, or a commit elsewhere in history, is the "next commit", nor
            // whether a commit takes a revision of committed work. Then the old work and the new commit are candidates.
            let certain =
                ordinary && follows && (first_on_branch || entry.kind != Kind::Revision || entry.candidates.is_empty());
            entry.doubtful |= !certain && entry.candidates.is_empty();
            if certain && !entry.shared && !entry.doubtful {
                entry.candidates.clear();
            }
            entry.candidates.push(Work::Commit(commit.clone()));
            if taken && certain {
                entry.waits_in = None;
                entry.empty_branch = None;
            }
        }
    }

    /// A record on a clean tree closes a stretch of work, so the next commit leaves earlier entries where they are.
    pub fn recorded_clean(&mut self, worktree: &str) {
        for entry in self.entries.iter_mut().filter(|entry| entry.waits_in.as_deref() == Some(worktree)) {
            if entry.candidates.is_empty() {
                // The work that this decision was about was thrown away. Nothing says that a commit still takes it.
                entry.doubtful = true;
            } else {
                entry.waits_in = None;
            }
        }
    }

    /// A record releases what waited on its branch only for untracked files that are all still there.
    pub fn recorded_over(&mut self, worktree: &str, branch: &str, untracked: &Words, work: &[Work]) {
        for entry in self.entries.iter_mut().filter(|entry| entry.waits_in.as_deref() == Some(worktree)) {
            let is_held = entry.candidates.is_empty() || entry.doubtful;
            if !is_held || entry.is_stashed || entry.uncommitted.is_empty() || !entry.uncommitted.is_subset(untracked) {
                continue;
            }
            // A branch of another name may be the same one, renamed.
            entry.doubtful |= entry.written_on.1 != branch;
            entry.candidates.extend_from_slice(work);
            if !entry.doubtful {
                entry.waits_in = None;
                entry.empty_branch = matches!(work, [Work::EmptyBranch(..)]).then(|| branch.to_owned());
            }
        }
    }

    /// The worktree's uncommitted work went into the stash, and a commit is about to be made without it.
    pub fn stashed(&mut self, worktree: &str) {
        for entry in self.entries.iter_mut().filter(|entry| entry.waits_in.as_deref() == Some(worktree)) {
            entry.is_stashed |= entry.candidates.is_empty();
            entry.doubtful |= !entry.is_stashed && !entry.uncommitted.is_empty();
        }
    }

    /// A branch was renamed, or with no new name, deleted or reset.
    pub fn branch_ended(&mut self, author: &str, name: &str, new_name: Option<&str>) {
        self.pick_may_be_the_work |= new_name.is_none() && !self.picked.is_empty();
        let on_branch = |entry: &&mut Entry| entry.author == author && entry.empty_branch.as_deref() == Some(name);
        for entry in self.entries.iter_mut().filter(on_branch) {
            entry.empty_branch = new_name.map(str::to_owned);
            let base = entry.candidates.iter().find_map(|work| match work {
                Work::EmptyBranch(_, base) => Some(base.clone()),
                Work::Commit(_) => None,
            });
            // Another clone cannot know that the branch ended. Nor is it said that a later commit must take the entry.
            entry.doubtful |= entry.shared || new_name.is_none();
            if !entry.shared && new_name.is_none() {
                entry.candidates.retain(|work| matches!(work, Work::Commit(_)));
            }
            entry.candidates.extend(new_name.zip(base).map(|(name, base)| Work::EmptyBranch(name.into(), base)));
        }
    }

    /// What `remote` should hold of an entry once the clone `publisher` has synced.
    pub fn verdict(&self, entry: &Entry, remote: &Remote, publisher: &str) -> Verdict {
        let each =
            || entry.candidates.iter().map(|work| self.work_verdict(entry, work, remote, entry.author == publisher));
        let own = match (each().min(), each().max()) {
            (_, None | Some(Verdict::MustNot)) => Verdict::MustNot,
            (Some(Verdict::Must), _) if !entry.doubtful => Verdict::Must,
            _ => Verdict::May,
        };
        entry.revises.map_or(own, |index| own.min(self.verdict(&self.entries[index], remote, publisher)))
    }

    fn work_verdict(&self, entry: &Entry, work: &Work, remote: &Remote, by_author: bool) -> Verdict {
        let (Work::Commit(commit) | Work::EmptyBranch(_, commit)) = work;
        let counts = |copy: &&Commit| !copy.is_pick || commit.is_pick || self.pick_may_be_the_work;
        let was_sent = |word: &String| remote.sent.iter().filter(counts).any(|copy| copy.work.contains(word));
        if !commit.work.iter().all(was_sent) {
            return Verdict::MustNot;
        }
        // Work that was sent but is on no branch now is only "may". So is a rewritten copy, for a clone that did
        // not write the entry and never saw the original, or where the copy could have come from a cherry-pick.
        let is_there = match work {
            Work::EmptyBranch(name, _) if !remote.sent_branches.contains(name) => return Verdict::MustNot,
            Work::EmptyBranch(name, _) => by_author && remote.branches.contains(&format!("{name} {}", commit.id)),
            Work::Commit(_) => {
                let copies_count = by_author && commit.work.is_disjoint(&self.picked);
                let is_rewrite =
                    |copy: &Commit| commit.work.is_subset(&copy.work) && !entry.older_commits.contains(&copy.id);
                remote.commits.iter().any(|copy| copy.id == commit.id || copies_count && is_rewrite(copy))
            }
        };
        if is_there { Verdict::Must } else { Verdict::May }
    }
}
