//! What a shallow clone can tell of commits that are older than its history.

use super::History;
use crate::entry::Anchor;
use crate::error::Result;
use crate::git::Oid;

/// An entry of the main line that is this many seconds older than the boundary is taken to hold without a look.
const WORTH_CHECKING: i64 = 30 * 86_400;

impl History {
    /// When the newest commit at which this history is cut was made. None if the history is whole.
    pub fn boundary_time(&self) -> Option<i64> {
        self.view.borrow().boundary_time
    }

    /// The commits at which this history is cut.
    pub fn boundary_commits(&self) -> Result<Vec<Oid>> {
        let is_here = |commit: Oid| self.contains(commit).map(|is_here| is_here.then_some(commit)).transpose();
        self.repo().shallow_boundary()?.into_iter().filter_map(is_here).collect()
    }

    /// The boundary commits that the main line is not known to contain.
    pub fn boundary_off_main_line(&self) -> Result<Vec<Oid>> {
        Ok(self.off_main_line(&self.boundary_commits()?)?.into_iter().collect())
    }

    /// Whether the anchor's commit may be in the part of this history that the clone lacks.
    pub(super) fn may_be_beyond_boundary(&self, anchor: &Anchor) -> Result<bool> {
        let (Some(boundary), Some(commit)) = (self.boundary_time(), anchor.commit()) else { return Ok(false) };
        if anchor.committed.is_some_and(|committed| committed > boundary) {
            return Ok(false);
        }
        for &known in anchor.floors.iter().chain([&commit]) {
            if self.contains(known)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The time of the oldest anchor that only more history can place. Those of the main line are taken to hold, and so
    /// count only `with_recent_main_line`, if they are close to the boundary.
    pub fn oldest_beyond_boundary(&self, with_recent_main_line: bool) -> Result<Option<i64>> {
        let Some(boundary) = self.boundary_time() else { return Ok(None) };
        self.store.db().read(|| {
            let mut times = Vec::new();
            for json in self.store.db().column::<String>("SELECT json FROM anchors", [])? {
                let anchor: Anchor = serde_json::from_str(&json)?;
                let (Some(commit), Some(time)) = (anchor.commit(), anchor.committed) else { continue };
                let matters = !anchor.trunk || (with_recent_main_line && time > boundary - WORTH_CHECKING);
                if matters && self.may_be_beyond_boundary(&anchor)? && self.locate(commit)?.is_none() {
                    times.push(time);
                }
            }
            Ok(times.into_iter().min())
        })
    }
}
