//! The man pages, without which git fails `git flightwake --help` before it starts us.

use std::path::PathBuf;

const PAGES: [&str; 2] = ["man1/git-flightwake.1", "man1/git-flightwake.1.gz"];

/// What to tell a user who has none where man looks: on MANPATH, or beside a folder on PATH.
pub fn advice() -> Option<String> {
    let listed = |name| std::env::split_paths(&std::env::var_os(name).unwrap_or_default()).collect::<Vec<_>>();
    let beside = |bin: PathBuf| ["../share/man", "../man"].map(|man| bin.join(man));
    let own = std::env::home_dir().map(|home| home.join(".local/share/man"));
    let mut folders = listed("PATH").into_iter().flat_map(beside).chain(listed("MANPATH")).chain(own);
    let is_installed = folders.any(|folder| PAGES.iter().any(|page| folder.join(page).exists()));
    (cfg!(unix) && !is_installed)
        .then(|| "`git flightwake --help` needs the man pages: run `git flightwake manual`, or use -h".to_owned())
}
