//! Ids that tell a local branch from another that has had its name.
//!
//! They are kept in git's config, as `branch.<name>.flightwake`, because git moves that section when the branch is
//! renamed and removes it when the branch is deleted. `git checkout -B` reuses a name and keeps the section, so each id
//! also notes when the reflog last showed the branch being started, and ends if the reflog shows a later start.

use super::{Oid, Repo};
use crate::error::Result;

pub(crate) const BRANCH_ID_KEY: &str = "flightwake";

impl Repo {
    /// The ids that the branch has now, oldest first.
    pub fn branch_ids(&self, branch: &str) -> Vec<u64> {
        let values = self.config_all(&format!("branch.{branch}.{BRANCH_ID_KEY}"));
        let latest_start = if values.is_empty() { None } else { self.latest_start(branch) };
        let read = |value: &String| {
            let (id, start) = value.split_once(' ').unwrap_or((value, ""));
            // An expired reflog shows no start, and so contradicts nothing.
            u64::from_str_radix(id, 16).ok().filter(|_| latest_start.as_deref().is_none_or(|latest| latest == start))
        };
        values.iter().filter_map(read).collect()
    }

    /// Gives the branch one more id. [`Self::branch_ids`] returns it once the repository is opened again.
    pub fn add_branch_id(&self, branch: &str, id: u64) -> Result<()> {
        let value = format!("{id:016x} {}", self.latest_start(branch).unwrap_or_default());
        let key = format!("branch.{branch}.{BRANCH_ID_KEY}");
        self.git().args(["config", "--local", "--add", &key, value.trim_end()]).text().map(drop)
    }

    /// The local branches that have, or had, an id.
    pub fn branches_with_ids(&self) -> Vec<String> {
        let config = self.gix.config_snapshot();
        let sections = config.plumbing().sections_by_name("branch").into_iter().flatten();
        let with_ids = sections.filter(|section| section.contains_value_name(BRANCH_ID_KEY));
        with_ids.filter_map(|section| section.header().subsection_name().map(ToString::to_string)).collect()
    }

    /// A short hash of the reflog's last line that created the branch or reset it to another commit.
    fn latest_start(&self, branch: &str) -> Option<String> {
        let moves = self.reflog(&format!("refs/heads/{branch}"));
        let is_start = |at: &usize| {
            let has_moved = *at == 0 || moves[at - 1].to != moves[*at].to;
            moves[*at].message.starts_with("branch: Created") || (moves[*at].is_branch_reset() && has_moved)
        };
        let start = &moves[(0..moves.len()).rfind(is_start)?];
        Some(Oid::digest([start.to.as_bytes(), start.stamp.as_bytes()]).short())
    }
}
