//! A STATE.md that was imported before it was committed. The commit that then brings it in is no lag.
//!
//! The STATE and its file are named in the worktree's own git dir, so that any other commit costs one failed `open`.

use std::path::PathBuf;

use crate::entry::{Content, Id, Kind};
use crate::error::Result;
use crate::git::Oid;
use crate::recorder::Recorder;

impl Recorder {
    fn uncommitted_state(&self) -> PathBuf {
        self.repo().git_dir().join("flightwake").join("uncommitted-state")
    }

    /// `path` is from the root.
    pub(super) fn await_folder_commit(&self, state: Id, path: &str) -> Result<()> {
        let memo = self.uncommitted_state();
        Ok(crate::git::sharing::write(&memo, format!("{state} {path}"))?)
    }

    /// Moves that STATE to the first commit after it, if the commit has its file.
    pub fn follow_folder_commit(&self) -> Result<()> {
        let Ok(memo) = std::fs::read_to_string(self.uncommitted_state()) else { return Ok(()) };
        let _lock = self.lock_for_write()?;
        let (history, lag) = (self.history(), self.history().lag(None)?);
        let Some(&first) = lag.commits.last() else { return Ok(()) };
        let (id, path) = memo.split_once(' ').unwrap_or_default();
        let Some(state) = history.states()?.into_iter().find(|state| id.parse().ok() == Some(state.id)) else {
            return Ok(std::fs::remove_file(self.uncommitted_state())?);
        };
        let file_in = |commit: Oid| self.repo().tree_entry(self.repo().commit(commit)?.tree, path);
        let parent = self.repo().commit(first)?.parents.first().copied();
        let (before, after) = (parent.map(file_in).transpose()?.flatten(), file_in(first)?);
        if lag.count == lag.commits.len() && after.is_some() && after != before {
            let is_head = Some(first) == self.head().commit;
            let anchor = if is_head { history.anchor_here(true)? } else { history.anchor_at(first)? };
            self.append(&[self.change(Kind::Link, &state, Content::default(), anchor)?])?;
        }
        Ok(std::fs::remove_file(self.uncommitted_state())?)
    }
}
