//! The keys in which `init` keeps its options in git's config.

use crate::git::Repo;

pub const AGENTS: &str = "flightwake.agents";
pub const LANG: &str = crate::messages::Lang::SETTING;
pub const PRIVATE: &str = "flightwake.private";
pub const STATUSLINE: &str = "flightwake.statusline";
pub const WITH: &str = "flightwake.with";

/// The key and value that make `git log` show our notes. The value is a pattern, because git warns about a plain ref
/// name until the first note is written.
pub const DISPLAY_REF: (&str, &str) = ("notes.displayRef", "refs/notes/flightwake*");

/// Whether `init` or `doctor --fix` has run in this clone.
pub fn is_installed(repo: &Repo) -> bool {
    repo.config(AGENTS).is_some() || repo.config_all(DISPLAY_REF.0).iter().any(|value| value == DISPLAY_REF.1)
}
