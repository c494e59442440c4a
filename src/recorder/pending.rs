//! Work in progress. A decision usually comes before its code, so the worktree's next commit takes it along.
//!
//! What waits is listed in a file in the worktree's own git dir, one entry a line, so that a commit with nothing to
//! take costs one failed `open`.

use std::io::Write;
use std::path::PathBuf;

use super::Recorder;
use crate::entry::{Content, Id, Kind, Stored};
use crate::error::Result;
use crate::git::{Oid, Repo};
use crate::store::faults;

/// Only the newest are taken, so that a worktree with no hooks does not gather them for ever.
const MAX_BYTES: u64 = 256 << 10;

pub fn path(repo: &Repo) -> PathBuf {
    repo.git_dir().join("flightwake").join("pending")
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
        let is_full = path.metadata().is_ok_and(|file| file.len() > MAX_BYTES);
        let appended = std::fs::create_dir_all(path.parent().unwrap_or(&path))
            .and_then(|()| {
                std::fs::File::options().create(true).write(true).append(!is_full).truncate(is_full).open(&path)
            })
            .and_then(|mut file| file.write_all(lines.as_bytes()));
        if let Err(error) = appended {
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
    pub fn attach_work_in_progress(&self) -> Result<usize> {
        let (Some(head), true) = (self.head().commit, path(self.repo()).exists()) else { return Ok(0) };
        let _turn = self.turn()?;
        let commit = self.repo().commit(head)?;
        let anchor = self.history.anchor_here(false)?;
        let (mut entries, mut rest, mut starts_branch) = (Vec::new(), Vec::new(), false);
        for waiting in self.waiting() {
            let place = waiting.anchor.map(|commit| self.history.locate(commit)).transpose()?;
            match place {
                // An amend has taken the work into the anchor's own copy.
                Some(Some(place)) if place == head => rest.extend((waiting.anchor == Some(head)).then_some(waiting)),
                Some(None) => rest.push(waiting),
                _ if self.belongs_elsewhere(waiting.id)? => rest.push(waiting),
                _ if !waiting.moves => starts_branch = true,
                // Commits that this worktree made with its hooks off have passed it by.
                Some(Some(place)) if !commit.parents.contains(&place) && self.has_own_commit_since(place, head)? => {}
                _ => {
                    let unmoved = |item: &crate::entry::Item| item.anchor().commit() == waiting.anchor;
                    if let Some(item) = self.store().settled(waiting.id)?.filter(unmoved) {
                        entries.push(self.change(Kind::Link, &item, Content::default(), anchor.clone())?);
                    }
                }
            }
        }
        let attached = entries.len();
        if entries.is_empty() && starts_branch && self.history.has_entries(&anchor)? {
            entries.push(self.entry(Kind::Tip, Content::default(), anchor)?);
        }
        self.append(&entries)?;
        self.keep_waiting(&rest)?;
        Ok(attached)
    }

    /// Whether the entry belongs to another branch that has no commit yet. It is as private as that branch, so it
    /// waits for that branch's own first commit.
    fn belongs_elsewhere(&self, id: Id) -> Result<bool> {
        let anchor = self.store().settled(id)?.map(|item| item.header.anchor).filter(|anchor| anchor.bound);
        let branch =
            anchor.and_then(|anchor| anchor.branch).filter(|branch| Some(branch) != self.head().branch.as_ref());
        branch.map_or(Ok(false), |branch| Ok(self.repo().resolve(&format!("refs/heads/{branch}"))?.is_some()))
    }

    /// Whether the user made a commit between the two, as against pulling those of others.
    fn has_own_commit_since(&self, anchor: Oid, head: Oid) -> Result<bool> {
        let (me, since) = (self.repo().author()?.email, self.history.commits_between(&[anchor], &[head])?);
        for &commit in since.iter().skip(1).take(100) {
            let commit = self.repo().commit(commit)?;
            if commit.author.email == me && commit.parents.len() == 1 {
                return Ok(true);
            }
        }
        Ok(false)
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
