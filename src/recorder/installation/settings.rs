//! The keys in which `init` keeps its options in git's config.

use crate::git::Repo;

pub(crate) const AGENTS: &str = "flightwake.agents";
pub(crate) const LANG: &str = crate::messages::Lang::SETTING;
pub(crate) const PRIVATE: &str = "flightwake.private";
pub(crate) const STATUSLINE: &str = "flightwake.statusline";
pub(crate) const WITH: &str = "flightwake.with";

/// The key and value that make `git log` show our notes. The value is a pattern, because git warns about a plain ref
/// name until the first note is written.
pub(crate) const DISPLAY_REF: (&str, &str) = ("notes.displayRef", "refs/notes/flightwake*");

/// Whether `init` or `doctor --fix` has run in this clone.
pub(crate) fn is_installed(repo: &Repo) -> bool {
    repo.config(AGENTS).is_some() || repo.config_all(DISPLAY_REF.0).iter().any(|value| value == DISPLAY_REF.1)
}
