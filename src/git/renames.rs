//! Asks git which files were renamed.

use super::{Oid, Repo};
use crate::error::Result;

impl Repo {
    /// The old and new path of each file that was renamed between two commits. A partial clone would have to download
    /// blobs to compare them, so there only files that kept their content are found.
    pub fn renames_between(&self, old: Oid, new: Oid) -> Result<Vec<(String, String)>> {
        let likeness = if self.is_partial() { "-M100%" } else { "-M" };
        let diff = self.git().env("GIT_NO_LAZY_FETCH", "1").args(["diff-tree", "-r", "-z", "--name-status", likeness]);
        let printed =
            diff.args(["-l5000", "--no-rename-empty", "--diff-filter=R", &old.to_string(), &new.to_string()]).text()?;
        let words: Vec<_> = printed.split('\0').collect();
        Ok(words.as_chunks().0.iter().map(|&[_status, old, new]| (old.to_owned(), new.to_owned())).collect())
    }
}
