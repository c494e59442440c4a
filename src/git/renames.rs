//! Asks `git log` which files were renamed.

use super::{Oid, Repo};
use crate::error::Result;

/// One file that a commit renamed.
pub struct Rename {
    pub commit: Oid,
    pub old: String,
    pub new: String,
}

impl Repo {
    /// The renames in the history of `head`, back to the Unix time `since`, leaving out the history of `known`.
    ///
    /// A partial clone would have to download blobs to compare them. There git stops, and the list is incomplete.
    pub fn renames(&self, head: Oid, known: Option<Oid>, since: i64) -> Result<Vec<Rename>> {
        let output = self
            .git()
            .env("GIT_NO_LAZY_FETCH", "1")
            .args(["log", "--no-show-signature", "-z", "--format=%H", "--name-status"])
            .args(["-M", "--diff-filter=R", "--ignore-missing"])
            .args([head.to_string(), format!("--max-age={}", since.max(0))])
            .args(known.map(|known| format!("^{known}")))
            .args(["--"])
            .output()?;
        // Each commit's id is followed by a status, an old path and a new path for each of its renames.
        let printed = String::from_utf8_lossy(&output.stdout);
        let (mut words, mut commit, mut renames) = (printed.split('\0'), head, Vec::new());
        while let Some(word) = words.next() {
            match word.trim().parse() {
                Ok(id) => commit = id,
                Err(_) => {
                    let Some((old, new)) = words.next().zip(words.next()) else { break };
                    renames.push(Rename { commit, old: old.into(), new: new.into() });
                }
            }
        }
        Ok(renames)
    }

    /// The old and new path of each file that was renamed between two commits. A partial clone would have to download
    /// blobs to compare them, so there only files that kept their content are found.
    pub fn renames_between(&self, old: Oid, new: Oid) -> Result<Vec<(String, String)>> {
        let likeness = if self.is_partial() { "-M100%" } else { "-M" };
        let diff = self.git().env("GIT_NO_LAZY_FETCH", "1").args(["diff-tree", "-r", "-z", "--name-status", likeness]);
        let printed = diff.args(["-l5000", "--diff-filter=R", &old.to_string(), &new.to_string()]).text()?;
        let words: Vec<_> = printed.split('\0').collect();
        Ok(words.as_chunks().0.iter().map(|&[_status, old, new]| (old.to_owned(), new.to_owned())).collect())
    }
}
