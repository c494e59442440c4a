//! What git says of the work tree. These scan it, so `status`, `check` and the per-tool hooks never call them.

use serde::Serialize;

use super::{Oid, Repo};
use crate::error::Result;

#[derive(Clone, Debug, Serialize)]
pub struct Uncommitted {
    /// The two letters of `git status --short`, trimmed.
    pub status: String,
    pub path: String,
}

impl Repo {
    /// Changed and untracked files. A wholly untracked folder is one path, ending in a slash.
    pub fn uncommitted(&self) -> Result<Vec<Uncommitted>> {
        self.start_status()()
    }

    /// Starts git on [`Self::uncommitted`], and returns the call that waits for its answer.
    pub fn start_status(&self) -> impl FnOnce() -> Result<Vec<Uncommitted>> {
        let args = ["--no-optional-locks", "status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal"];
        let running = self.root().map(|_| self.git().args(args).start());
        move || {
            let printed = running.map(|running| running?.text()).transpose()?.unwrap_or_default();
            let lines = printed.split('\0').filter_map(|line| line.split_at_checked(3));
            Ok(lines
                .map(|(status, path)| Uncommitted { status: status.trim().to_owned(), path: path.to_owned() })
                .collect())
        }
    }

    /// The files in the index, from the root; none if there is no index that gix can read.
    pub fn tracked_files(&self) -> Vec<String> {
        let index = self.gix.try_index().ok().flatten();
        index.iter().flat_map(|index| index.entries().iter().map(|entry| entry.path(index).to_string())).collect()
    }

    /// The tree that committing everything would make. Its objects go to a scratch folder, so uncommitted text stays
    /// out of the repository, and the git dir may be read-only.
    pub fn worktree_hash(&self) -> Result<Oid> {
        let scratch = tempfile::tempdir()?;
        let index = scratch.path().join("index");
        if let Ok(original) = self.gix.index_path().metadata() {
            std::fs::copy(self.gix.index_path(), &index)?;
            // git tells a file that changed in the index's own second by the index's time.
            std::fs::File::options().write(true).open(&index)?.set_modified(original.modified()?)?;
        }
        let git = || {
            self.git()
                .env("GIT_INDEX_FILE", &index)
                .env("GIT_OBJECT_DIRECTORY", scratch.path())
                .env("GIT_ALTERNATE_OBJECT_DIRECTORIES", self.gix.objects.store_ref().path())
                .args(["-c", "core.splitIndex=false"])
        };
        // A nested repository with no commit makes `add` fail after it has added the rest.
        git().args(["add", "--all", "--ignore-errors"]).output()?;
        git().args(["write-tree", "--missing-ok"]).text()?.parse()
    }
}
