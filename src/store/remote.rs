//! The one remote that entries go to, and the names of the refs that concern it.

use crate::error::Result;
use crate::git::Repo;

/// The local log: a commit whose tree has one file for each entry.
pub(crate) const LOG_REF: &str = "refs/flightwake/log";
/// The git notes that list each commit's items.
pub(crate) const NOTES_REF: &str = "refs/notes/flightwake";
/// The names that a main line usually has, most likely first.
pub(crate) const MAIN_LINE_NAMES: [&str; 4] = ["main", "master", "trunk", "develop"];
/// The branch that carries the log on a server that takes only branches.
pub(crate) const LOG_BRANCH: &str = "flightwake-log";

#[derive(Clone, Debug)]
pub struct Remote {
    pub name: String,
}

impl Remote {
    /// `flightwake.remote`, else the clone's own: `origin`, or what `clone --origin` called it.
    pub fn of(repo: &Repo) -> Result<Option<Self>> {
        let names = repo.remote_names();
        let chosen = match repo.config("flightwake.remote") {
            Some(name) => Some(name),
            None if names.iter().any(|name| name == "origin") => Some("origin".to_owned()),
            None if names.len() <= 1 => names.into_iter().next(),
            None => cloned_from(repo, &names)?,
        };
        Ok(chosen.map(|name| Self { name }))
    }

    /// A glob, so that `git fetch` does not fail while the remote has no log.
    pub fn fetch_refspec(&self) -> String {
        format!("+refs/flightwake/*:refs/flightwake/remotes/{}/*", self.name)
    }

    pub fn fetched_ref(&self) -> String {
        format!("refs/flightwake/remotes/{}/log", self.name)
    }

    pub fn fetched_branch(&self) -> String {
        self.tracking(LOG_BRANCH)
    }

    pub fn published_ref(&self) -> String {
        format!("refs/flightwake/published/{}", self.name)
    }

    pub fn tracking(&self, branch: &str) -> String {
        format!("refs/remotes/{}/{branch}", self.name)
    }
}

/// Guesses which remote this was cloned from: the first in the config that has a `refs/remotes/<name>/HEAD`, which
/// `git clone` creates.
fn cloned_from(repo: &Repo, names: &[String]) -> Result<Option<String>> {
    let config = repo.gix().config_snapshot();
    let sections = config.plumbing().sections_by_name("remote").into_iter().flatten();
    for name in sections.filter_map(|section| section.header().subsection_name().map(ToString::to_string)) {
        if names.contains(&name) && repo.symbolic(&format!("refs/remotes/{name}/HEAD"))?.is_some() {
            return Ok(Some(name));
        }
    }
    Ok(None)
}

/// Whether `init --private` asked that nothing be published.
pub(crate) fn is_private(repo: &Repo) -> Result<bool> {
    Ok(repo.config_bool("flightwake.private")?.unwrap_or(false))
}

/// The branches that may be the main line when the remote does not say, most likely first.
pub(crate) fn main_line_candidates(repo: &Repo) -> impl Iterator<Item = String> {
    MAIN_LINE_NAMES.map(str::to_owned).into_iter().chain(repo.config("init.defaultBranch"))
}
