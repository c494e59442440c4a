//! Carbon copies: in cruise mode, an untracked file is copied before the agent overwrites or deletes it.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::PathBuf;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::copyable;
use crate::entry::secrets;
use crate::error::{Context, Error, Result};
use crate::flight::Flights;
use crate::flight::prefix::one_by_prefix;
use crate::flight::private_file::{self, KEPT_FOR};
use crate::git::Repo;

pub(crate) const LARGEST: u64 = 8 << 20;
const MOST_BYTES: u64 = 128 << 20;
const MOST_COPIES: usize = 500;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Carbon {
    pub id: String,
    /// From the root of `worktree`.
    pub path: String,
    pub worktree: PathBuf,
    pub bytes: u64,
    pub at: DateTime<Utc>,
}

pub(crate) struct Carbons<'a> {
    repo: &'a Repo,
    dir: PathBuf,
    worktree: PathBuf,
}

impl<'a> Carbons<'a> {
    pub(crate) fn of(repo: &'a Repo) -> Self {
        let flights = Flights::of(repo);
        Self { repo, dir: flights.root().join("carbon"), worktree: flights.worktree().into() }
    }

    fn index(&self) -> PathBuf {
        self.dir.join("index.json")
    }

    /// The newest first.
    pub(crate) fn list(&self) -> Vec<Carbon> {
        private_file::peek(&self.index()).unwrap_or_default()
    }

    /// By a prefix of its id, or the newest copy of a path.
    pub(crate) fn find(&self, name: &str) -> Result<Carbon> {
        let path = self.repo.path_from_root(name).ok();
        let of_path =
            self.list().into_iter().find(|copy| Some(&copy.path) == path.as_ref() && copy.worktree == self.worktree);
        of_path.map_or_else(|| one_by_prefix(self.list(), |copy| &copy.id, name, "copy", "carbon list"), Ok)
    }

    pub(crate) fn bytes(&self, copy: &Carbon) -> Result<Vec<u8>> {
        fs::read(self.dir.join(&copy.id)).context(|| format!("cannot read the copy of {}", copy.path))
    }

    /// Copies the file unless git tracks it or it may hold a credential.
    pub(crate) fn keep_untracked(&self, path: &str) -> Result<Option<Carbon>> {
        if !self.worktree.join(path).is_file() || self.repo.gix().index_or_empty()?.entry_by_path(path.into()).is_some()
        {
            return Ok(None);
        }
        self.keep(path)
    }

    fn keep(&self, path: &str) -> Result<Option<Carbon>> {
        let bytes = copyable::read(&self.worktree, path, LARGEST);
        let Some(bytes) = bytes.filter(|bytes| secrets::find(&String::from_utf8_lossy(bytes)).is_empty()) else {
            return Ok(None);
        };
        let id =
            self.repo.hash_blob(&[self.worktree.join(path).as_os_str().as_encoded_bytes(), &bytes].concat())?.short();
        let copy = Carbon {
            id,
            path: path.into(),
            worktree: self.worktree.clone(),
            bytes: bytes.len() as u64,
            at: Utc::now(),
        };
        private_file::open_private(&self.dir.join(&copy.id), OpenOptions::new().write(true))?.write_all(&bytes)?;
        private_file::update(&self.index(), |copies: &mut Vec<Carbon>| {
            copies.retain(|known| known.id != copy.id);
            copies.insert(0, copy.clone());
            let mut total = 0;
            let within_bounds = copies.iter().take(MOST_COPIES).take_while(|known| {
                total += known.bytes;
                total <= MOST_BYTES && copy.at - known.at < KEPT_FOR
            });
            let kept = within_bounds.count();
            copies.drain(kept..).for_each(|old| _ = fs::remove_file(self.dir.join(old.id)));
        })?;
        Ok(Some(copy))
    }

    /// Puts a copy back in this worktree. What it replaces is copied first, and that copy is returned.
    pub(crate) fn restore(&self, copy: &Carbon) -> Result<Option<Carbon>> {
        let (bytes, file) = (self.bytes(copy)?, self.worktree.join(&copy.path));
        if fs::read(&file).is_ok_and(|present| present == bytes) {
            return Ok(None);
        }
        let replaced = self.keep(&copy.path)?;
        if replaced.is_none() && file.symlink_metadata().is_ok() {
            return Err(Error::new(format!("what is now at {} cannot be copied, so it was not replaced", copy.path))
                .hint(format!("git flightwake carbon show {} > ANOTHER-FILE", copy.id)));
        }
        file.parent().map(fs::create_dir_all).transpose()?;
        fs::write(&file, bytes).context(|| format!("cannot write {}", copy.path))?;
        Ok(replaced)
    }
}
