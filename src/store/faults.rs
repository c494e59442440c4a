//! A log of the errors that hooks and background steps could not show, for `doctor` to report.

use std::path::PathBuf;

use crate::entry::secrets;
use crate::error::{Error, ErrorKind};
use crate::git::Repo;

const MAX_BYTES: u64 = 64 << 10;

fn path(repo: &Repo) -> PathBuf {
    repo.private_dir().join("faults")
}

/// Adds an error to the log, with secrets masked. It never fails.
pub(crate) fn note(repo: &Repo, hook: &str, message: &str) {
    let message: String = secrets::mask(message).replace(char::is_control, " ").chars().take(600).collect();
    let line = format!("{} {hook}: {message}\n", repo.now().format("%Y-%m-%d %H:%M"));
    let _ = super::files::append(&path(repo), &line, MAX_BYTES);
}

/// The logged errors, oldest first, one line each.
pub(crate) fn read(repo: &Repo) -> Vec<String> {
    std::fs::read_to_string(path(repo)).unwrap_or_default().lines().map(str::to_owned).collect()
}

pub(crate) fn clear(repo: &Repo) {
    let _ = std::fs::remove_file(path(repo));
}

/// Adds the hint to run `doctor --fix` to an error in reading the log's objects.
pub(super) fn suggest_repair(error: Error) -> Error {
    if error.kind == ErrorKind::Failed { error.hint("run `git flightwake doctor --fix`") } else { error }
}
