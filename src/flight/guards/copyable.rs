//! Which files `carbon` and `habit` may keep a private copy of.

use std::path::Path;

use crate::entry::secrets::is_credential_file;

/// The file's bytes, unless it is a link, is larger than `largest`, lies outside `root` or is named like a credential.
pub(crate) fn read(root: &Path, path: &str, largest: u64) -> Option<Vec<u8>> {
    let file = root.join(path);
    let plain = file.symlink_metadata().is_ok_and(|about| about.is_file() && about.len() <= largest);
    let inside = plain && file.canonicalize().ok()?.starts_with(root.canonicalize().ok()?);
    (inside && !is_credential_file(path)).then(|| std::fs::read(file).ok())?
}
