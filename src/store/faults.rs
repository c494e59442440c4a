//! Errors that hooks swallowed, kept for `doctor`. Keeping one never fails its caller.

use std::io::Write;
use std::path::PathBuf;

use crate::entry::secrets;
use crate::git::Repo;

/// The file starts over at this size.
const MAX_BYTES: u64 = 64 << 10;

fn path(repo: &Repo) -> PathBuf {
    repo.private_dir().join("faults")
}

pub fn note(repo: &Repo, hook: &str, message: &str) {
    let message: String = secrets::mask(message).replace(char::is_control, " ").chars().take(600).collect();
    let line = format!("{} {hook}: {message}\n", repo.now().format("%Y-%m-%d %H:%M"));
    let is_full = path(repo).metadata().is_ok_and(|file| file.len() > MAX_BYTES);
    let _ = std::fs::create_dir_all(repo.private_dir())
        .and_then(|()| {
            std::fs::File::options().create(true).write(true).append(!is_full).truncate(is_full).open(path(repo))
        })
        .and_then(|mut file| file.write_all(line.as_bytes()));
}

/// Oldest first, one line each.
pub fn read(repo: &Repo) -> Vec<String> {
    std::fs::read_to_string(path(repo)).unwrap_or_default().lines().map(str::to_owned).collect()
}

pub fn clear(repo: &Repo) {
    let _ = std::fs::remove_file(path(repo));
}
