//! The work tree's files as last seen, and a quick way to tell whether any of them has changed since.
//!
//! As in git's own index, a file whose size and times are unchanged is taken to be unchanged. Folders are watched the
//! same way, so git is asked for a listing only after a file has come or gone.

use std::fs::Metadata;
use std::hash::BuildHasher;
use std::path::Path;
use std::time::{Duration, SystemTime};

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::paths::{ancestors, file_name, join};
use super::resolve::{Files, ProjectLayout};
use crate::error::Result;
use crate::git::Repo;
use crate::outline::Language;

/// The stamp of a path that does not exist.
const MISSING: u64 = 1;
/// A stamp that never matches. It is stored for a file that has only just changed, because a second change within the
/// same clock tick would leave its times as they are.
const RACY: u64 = 0;

/// Tracked files, and untracked ones that are not ignored.
pub(crate) struct FileListing {
    pub files: FxHashSet<String>,
    folders: FxHashSet<String>,
}

impl FileListing {
    pub(crate) fn read(repo: &Repo, root: &Path) -> Result<Self> {
        let is_ours = |path: &String| !path.split('/').any(|part| part == "node_modules");
        // A symbolic link could lead out of the repository.
        let is_plain = |path: &String| root.join(path).symlink_metadata().is_ok_and(|found| found.is_file());
        let files: FxHashSet<_> = repo.unignored_files()?.into_iter().filter(is_ours).filter(is_plain).collect();
        let folders: FxHashSet<_> = files.iter().flat_map(|file| ancestors(file)).chain([""]).collect();
        Ok(Self { folders: folders.into_iter().map(String::from).collect(), files })
    }

    /// The files and folders to check for changes: sources, manifests, ignore files and every folder.
    pub(crate) fn watched(&self, root: &Path) -> Vec<String> {
        let matters = |path: &&String| {
            Language::of(path).is_some() || ProjectLayout::is_manifest(path) || file_name(path) == ".gitignore"
        };
        let mut watched: Vec<_> = self.files.iter().filter(matters).cloned().collect();
        let mut pending: Vec<_> = self.folders.iter().cloned().collect();
        // Git lists neither empty nor ignored folders. An empty one may gain files, so we look inside it; an unlisted
        // one that holds files must be ignored, so we do not.
        while let Some(folder) = pending.pop() {
            let entries = root.join(&folder).read_dir().into_iter().flatten().flatten();
            let (inner, files): (Vec<_>, Vec<_>) =
                entries.partition(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
            if self.folders.contains(&folder) || files.is_empty() {
                let inner = inner.iter().map(|entry| join(&folder, &entry.file_name().to_string_lossy()));
                pending.extend(inner.filter(|path| {
                    !self.folders.contains(path) && !matches!(file_name(path), ".git" | "node_modules")
                }));
            }
            watched.push(folder);
        }
        watched.sort_unstable();
        watched
    }
}

impl Files for FileListing {
    fn is_file(&self, path: &str) -> bool {
        self.files.contains(path)
    }

    fn is_folder(&self, path: &str) -> bool {
        self.folders.contains(path)
    }
}

/// Reads files directly from the work tree at the given root.
pub(crate) struct Disk<'a>(pub &'a Path);

impl Disk<'_> {
    fn find(&self, path: &str) -> Option<Metadata> {
        self.0.join(path).symlink_metadata().ok().filter(|_| !path.starts_with(".."))
    }

    pub(crate) fn read(&self, path: &str) -> Option<Vec<u8>> {
        self.find(path).filter(|found| found.is_file() && found.len() <= crate::outline::MAX_SOURCE_BYTES)?;
        std::fs::read(self.0.join(path)).ok()
    }

    pub(crate) fn text(&self, path: &str) -> Option<String> {
        self.read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
    }

    /// A number that changes when the file or folder does.
    pub(crate) fn stamp(&self, path: &str) -> u64 {
        self.find(path).map_or(MISSING, |found| stamp(&found))
    }

    /// The stamp to store for a path that is read at `since` or later: [`RACY`] if it was modified just before.
    pub(crate) fn stamp_unless_racy(&self, path: &str, since: SystemTime) -> u64 {
        let Some(found) = self.find(path) else { return MISSING };
        let modified = found.modified().unwrap_or(since);
        let in_whole_seconds =
            modified.duration_since(SystemTime::UNIX_EPOCH).is_ok_and(|time| time.subsec_nanos() == 0);
        let tick = Duration::from_millis(if in_whole_seconds { 2000 } else { 20 });
        if modified + tick > since && modified <= SystemTime::now() { RACY } else { stamp(&found) }
    }
}

impl Files for Disk<'_> {
    fn is_file(&self, path: &str) -> bool {
        self.find(path).is_some_and(|found| found.is_file())
    }

    fn is_folder(&self, path: &str) -> bool {
        self.find(path).is_some_and(|found| found.is_dir())
    }
}

/// Hashes a file's size and times. Bit 1 is set so that the result is never [`MISSING`] or [`RACY`].
fn stamp(found: &Metadata) -> u64 {
    #[cfg(unix)]
    let changed = {
        use std::os::unix::fs::MetadataExt;
        (found.ino(), found.ctime(), found.ctime_nsec())
    };
    #[cfg(not(unix))]
    let changed = found.created().ok();
    FxBuildHasher.hash_one((found.len(), found.modified().ok(), changed)) | 2
}
