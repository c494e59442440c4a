//! Creating files and folders with the permissions that `core.sharedRepository` asks for.
//!
//! A shared repository is registered when it is opened. After that these functions need only a path, and a path
//! outside any shared git dir gets the usual permissions.

use std::collections::BTreeMap;
use std::fs::{self, File, OpenOptions};
use std::io::{ErrorKind, Result, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use gix_fs::{SharedPermissions, set_shared_repository_permissions};

static SHARED_GIT_DIRS: Mutex<BTreeMap<PathBuf, SharedPermissions>> = Mutex::new(BTreeMap::new());

pub(super) fn register(git_dir: &Path, permissions: SharedPermissions) {
    if permissions != SharedPermissions::Umask {
        SHARED_GIT_DIRS.lock().unwrap_or_else(PoisonError::into_inner).insert(git_dir.to_owned(), permissions);
    }
}

/// Gives a file or folder, and the folders between it and its git dir, the shared permissions. Only an owner can change
/// permissions, so what belongs to someone else stays as it is.
pub(crate) fn share(path: &Path) {
    let git_dirs = SHARED_GIT_DIRS.lock().unwrap_or_else(PoisonError::into_inner);
    let Some((git_dir, &permissions)) = git_dirs.iter().find(|(git_dir, _)| path.starts_with(git_dir)) else { return };
    for path in path.ancestors().take_while(|path| path != git_dir) {
        set_shared_repository_permissions(path, permissions).ok();
    }
}

pub(crate) fn create_folders(path: &Path) -> Result<()> {
    fs::create_dir_all(path)?;
    share(path);
    Ok(())
}

/// Opens a file for writing, creating it and its folders if need be.
pub(crate) fn open(path: &Path, options: &mut OpenOptions) -> Result<File> {
    let file = match (options.create(true).open(path), path.parent()) {
        (Err(error), Some(folder)) if error.kind() == ErrorKind::NotFound => {
            create_folders(folder)?;
            options.open(path)?
        }
        (opened, _) => opened?,
    };
    share(path);
    Ok(file)
}

/// As [`fs::write`], creating the file's folders if need be.
pub(crate) fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    open(path, File::options().write(true).truncate(true))?.write_all(bytes.as_ref())
}
