//! `import` and `export`: the exchange between the log and a folder of Markdown.
//!
//! One question serves both: what does the folder say that the log has never heard? Import writes that, and export
//! refuses while there is any. The answer comes from the files and the log alone, never from the index or a clock.

mod deletions;
mod export;
mod first_commit;
mod folder;
mod identity;
mod import;
mod origins;
mod plan;
mod restating;

use std::path::PathBuf;

pub use export::{Exported, FileChange, Unimported};
pub use import::Imported;

use super::Recorder;
use crate::entry::{Item, Kind};
use crate::error::{Error, Result};
use crate::git::Oid;

/// Where flightwake keeps its Markdown, from the root of the work tree.
pub const FOLDER: &str = ".flightwake";

impl Recorder {
    /// The folder that `import` and `export` use when none is named.
    pub fn markdown_folder(&self) -> Result<PathBuf> {
        let root = self.repo().root().ok_or_else(|| Error::new("there is no work tree here").hint("name a folder"))?;
        let dir: PathBuf = root.join(FOLDER).components().collect();
        // Anyone who can commit can make it a link.
        if dir.is_symlink()
            && !dir.canonicalize().is_ok_and(|real| root.canonicalize().is_ok_and(|root| real.starts_with(root)))
        {
            return Err(Error::new(format!("{FOLDER} is a link to a place outside the repository"))
                .hint("if you mean that place, name it on the command line"));
        }
        Ok(dir)
    }

    /// Whether `.flightwake/` says anything that is not in the log, or cannot be read.
    ///
    /// It lists the folder, and reads the files only if their sizes or times have changed since it last looked.
    pub fn has_unimported_edits(&self) -> bool {
        let Some(dir) = self.markdown_folder().ok().filter(|dir| dir.is_dir()) else { return false };
        let Ok(listing) = folder::Listing::of(&dir) else { return true };
        // What is imported stays imported, but an edit is pending only until the log changes.
        let clean = listing.stamp();
        let dirty = Oid::digest([clean.as_bytes(), self.store().version().as_bytes()]);
        let memo = self.repo().private_dir().join("folder");
        match std::fs::read_to_string(&memo).ok().and_then(|stamp| stamp.parse::<Oid>().ok()) {
            Some(stamp) if stamp == clean || stamp == dirty => stamp == dirty,
            _ => {
                let pending = listing.read().and_then(|folder| Ok(!self.plan(&folder)?.is_empty())).unwrap_or(true);
                // Where the git dir is read-only, the files are read each time.
                let _ = crate::git::sharing::write(&memo, if pending { dirty } else { clean }.to_string());
                pending
            }
        }
    }

    /// Every item of a kind, whatever its status and wherever it holds.
    fn every_item(&self, kind: Kind) -> Result<Vec<Item>> {
        let store = self.store();
        let listed = [store.newest(kind, true, usize::MAX)?, store.newest(kind, false, usize::MAX)?].concat();
        listed.into_iter().filter_map(|listed| self.item(listed.id).transpose()).collect()
    }

    /// What is proposed on another branch stays as private as that branch, and is in no export.
    pub fn holds_here(&self, item: &Item) -> Result<bool> {
        Ok(!item.kind().follows_history() || self.history().holds(item.anchor(), item.kind())?)
    }
}
