//! Asks `git ls-files` for the work tree's files.

use super::Repo;
use crate::error::Result;

impl Repo {
    /// The paths of tracked files, and of untracked ones that are not ignored. A tracked file may have been deleted.
    pub fn unignored_files(&self) -> Result<Vec<String>> {
        let printed = self.git().args(["ls-files", "-z", "--cached", "--others", "--exclude-standard"]).text()?;
        Ok(printed.split_terminator('\0').map(String::from).collect())
    }
}
