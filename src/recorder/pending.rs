//! Work in progress. A decision usually comes before its code, so the worktree's next commit takes it along.
//!
//! What waits is listed in a file in the worktree's own git dir, one entry a line, so that a commit with nothing to
//! take costs one failed `open`.

use std::path::PathBuf;

use super::Recorder;
use crate::entry::{Content, Entry, Id, Item, Kind, Stored};
use crate::error::Result;
use crate::git::{Oid, Repo};
use crate::store::{faults, files};

/// Only the newest are taken, so that a worktree with no hooks does not gather them for ever.
const MAX_BYTES: u64 = 256 << 10;

pub fn path(repo: &Repo) -> PathBuf {
    repo.git_dir().join("flightwake").join("pending")
}

/// What a commit does to an entry that waits.
enum Fate {
    Waits,
    Moves(Box<Item>),
    /// The entry stays, and rides with its branch once an anchor shows a commit there.
    StartsBranch,
    Stays,
}

struct Waiting {
    id: Id,
    /// It moves to the commit. Otherwise it belongs to a branch with no commit yet, whose first must be described.
    moves: bool,
    anchor: Option<Oid>,
}

impl Waiting {
    fn line(&self) -> String {
        format!(
            "{} {} {}\n",
            if self.moves { "moves" } else { "stays" },
            self.id,
            self.anchor.map(|commit| commit.to_string()).unwrap_or_default()
        )
    }

    fn parse(line: &str) -> Option<Self> {
        let mut words = line.split(' ');
        Some(Self {
            moves: words.next()? == "moves",
            id: words.next()?.parse().ok()?,
            anchor: words.next()?.parse().ok(),
        })
    }
}

impl Recorder {
    /// Lists what the next commit should take. The entries are safe already, so a failure here is only noted.
    pub(super) fn await_commit(&self, stored: &[Stored], items_move: bool) {
        let waiting = stored.iter().filter_map(|entry| {
            let moves = items_move && entry.header.kind.is_item();
            (moves || entry.header.anchor.bound)
                .then(|| Waiting { id: entry.id(), moves, anchor: entry.header.anchor.commit() }.line())
        });
        let (lines, path) = (waiting.collect::<String>(), path(self.repo()));
        if lines.is_empty() || self.repo().root().is_none() {
            return;
        }
        if let Err(error) = files::append(&path, &lines, MAX_BYTES) {
            faults::note(self.repo(), "work in progress", &error.to_string());
        }
    }

    /// After a record of committed work, what came before it stays where it is.
    pub(super) fn stop_awaiting_commit(&self) {
        let stays = self.waiting().into_iter().map(|waiting| Waiting { moves: false, ..waiting }).filter(|waiting| {
            self.store().settled(waiting.id).is_ok_and(|item| item.is_none_or(|item| item.anchor().bound))
        });
        if let Err(error) = self.keep_waiting(&stays.collect::<Vec<_>>()) {
            faults::note(self.repo(), "work in progress", &error.message);
        }
    }

    /// Gives HEAD, just committed, the entries that were written on its way.
    pub(super) fn attach_work_in_progress(&self) -> Result<()> {
        let Some(head) = self.head().commit else { return Ok(()) };
        let is_due = |waiting: &Waiting| self.fate(waiting, head).is_ok_and(|fate| !matches!(fate, Fate::Waits));
        if !self.reading(|| Ok(self.waiting().iter().any(is_due)))? {
            return Ok(());
        }
        let _turn = self.turn()?;
        let (entries, rest) = self.reading(|| self.sort_out_waiting(head))?;
        self.append(&entries)?;
        self.keep_waiting(&rest)
    }

    /// The entries that move what is due to `head`, and what goes on waiting.
    fn sort_out_waiting(&self, head: Oid) -> Result<(Vec<Entry>, Vec<Waiting>)> {
        let anchor = self.history.anchor_here(false)?;
        let (mut entries, mut rest, mut starts_branch) = (Vec::new(), Vec::new(), false);
        for waiting in self.waiting() {
            match self.fate(&waiting, head)? {
                Fate::Waits => rest.push(waiting),
                Fate::Moves(item) => {
                    entries.push(self.change(Kind::Link, &item, Content::default(), anchor.clone())?)
                }
                Fate::StartsBranch => starts_branch = true,
                Fate::Stays => {}
            }
        }
        if entries.is_empty() && starts_branch && self.history.has_early_entries(anchor.branch.as_deref())? {
            entries.push(self.entry(Kind::Tip, Content::default(), anchor)?);
        }
        Ok((entries, rest))
    }

    fn fate(&self, waiting: &Waiting, head: Oid) -> Result<Fate> {
        let item = self.store().settled(waiting.id)?;
        let change = if item.is_none() { self.store().entry(waiting.id)? } else { None };
        let Some(anchor) = item.as_ref().map(Item::anchor).or(change.as_ref().map(|change| &change.header.anchor))
        else {
            return Ok(Fate::Stays);
        };
        // An entry of a branch with no commit is as private as that branch, and waits for the branch's own.
        let is_elsewhere = anchor.bound
            && anchor.branch.is_some()
            && !self.history.was_written_on(anchor, self.head().branch.as_deref());
        let place = waiting.anchor.map(|commit| self.history.locate(commit)).transpose()?;
        if place == Some(None) || is_elsewhere {
            let branch = anchor.branch.as_ref().map(|branch| self.repo().resolve(&format!("refs/heads/{branch}")));
            return Ok(if branch.transpose()?.flatten().is_some() { Fate::Waits } else { Fate::Stays });
        }
        let is_unmoved = anchor.commit() == waiting.anchor;
        Ok(match (place.flatten(), item) {
            _ if waiting.anchor == Some(head) => Fate::Waits,
            // An amend has taken the work into the anchor's own copy.
            (Some(place), _) if place == head => Fate::Stays,
            _ if !waiting.moves => Fate::StartsBranch,
            (Some(place), _) if self.has_committed_between(place, head)? => Fate::StartsBranch,
            (_, Some(item)) if is_unmoved => Fate::Moves(Box::new(item)),
            _ => Fate::Stays,
        })
    }

    /// Whether this worktree made a commit between the two with its hooks off, as against pulling those of others.
    fn has_committed_between(&self, anchor: Oid, head: Oid) -> Result<bool> {
        let between = self.history.commits_between(&[anchor], &self.repo().commit(head)?.parents)?;
        let is_made_here = || {
            self.repo()
                .reflog("HEAD")
                .iter()
                .any(|step| step.message.starts_with("commit:") && between.contains(&step.to))
        };
        Ok(!between.is_empty() && is_made_here())
    }

    fn waiting(&self) -> Vec<Waiting> {
        std::fs::read_to_string(path(self.repo())).unwrap_or_default().lines().filter_map(Waiting::parse).collect()
    }

    fn keep_waiting(&self, waiting: &[Waiting]) -> Result<()> {
        let path = path(self.repo());
        match waiting {
            [] if path.exists() => std::fs::remove_file(path)?,
            [] => {}
            _ => std::fs::write(path, waiting.iter().map(Waiting::line).collect::<String>())?,
        }
        Ok(())
    }
}
