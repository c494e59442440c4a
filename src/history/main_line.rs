//! The main line: the branch that other branches are merged into.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::History;
use super::ranges::Ranges;
use crate::error::Result;
use crate::git::Oid;
use crate::store::remote::{LOG_BRANCH, MAIN_LINE_NAMES, main_line_candidates};
use crate::store::{Destination, RemoteTip, files};

/// The remote's default branch, kept only where `refs/remotes/<remote>/HEAD` is missing or wrong.
#[derive(PartialEq, Serialize, Deserialize)]
struct ReportedMainLine(RemoteTip);

impl History {
    /// The remote's default branch, else the first of the usual names that exists.
    pub fn main_line_name(&self) -> Result<Option<String>> {
        if let Some(name) = self.reported_main_line().map(|tip| tip.name).or(self.tracked_main_line()?) {
            return Ok(Some(name));
        }
        let (repo, remote) = (self.repo(), self.store.remote());
        for name in main_line_candidates(repo) {
            let on_remote = remote.map(|remote| repo.resolve(&remote.tracking(&name))).transpose()?.flatten();
            if on_remote.is_some() || repo.resolve(&format!("refs/heads/{name}"))?.is_some() {
                return Ok(Some(name));
            }
        }
        Ok(None)
    }

    /// The branch that `refs/remotes/<remote>/HEAD` names, unless that was renamed or deleted and then pruned.
    fn tracked_main_line(&self) -> Result<Option<String>> {
        let Some(remote) = self.store.remote() else { return Ok(None) };
        let Some(target) = self.repo().symbolic(&remote.tracking("HEAD"))? else { return Ok(None) };
        let name = target.strip_prefix(&remote.tracking("")).filter(|&name| name != LOG_BRANCH);
        Ok(self.repo().resolve(&target)?.and(name.map(str::to_owned)))
    }

    fn reported_main_line_path(&self) -> PathBuf {
        self.repo().private_dir().join("main-line.json")
    }

    fn reported_main_line(&self) -> Option<RemoteTip> {
        let bytes = std::fs::read(self.reported_main_line_path()).ok()?;
        serde_json::from_slice(&bytes).ok().map(|ReportedMainLine(tip)| tip)
    }

    /// Learns the main line from the remote's own list of its branches, and the name of its default one.
    pub fn update_main_line(&self, origin: &Destination, tips: &[RemoteTip], default: Option<&str>) -> Result<()> {
        let named = |name: &str| tips.iter().find(|tip| tip.name == name).cloned();
        // In someone's working clone, HEAD is only the branch that they happen to be on.
        let names = match origin.url.is_work_tree {
            true => MAIN_LINE_NAMES.into_iter().chain(default).collect::<Vec<_>>(),
            false => default.into_iter().chain(MAIN_LINE_NAMES).collect(),
        };
        let (reported, tracked) =
            (names.into_iter().find_map(named), self.tracked_main_line()?.as_deref().and_then(named));
        // The user may have chosen another branch with `git remote set-head`.
        let may_be_chosen =
            !origin.url.is_work_tree && self.reported_main_line().is_none() && !self.store.had_another_remote();
        let reported = reported.filter(|tip| tracked.is_none_or(|tracked| tracked != *tip && !may_be_chosen));
        match reported {
            _ if reported == self.reported_main_line() => {}
            Some(tip) => {
                files::replace(&self.reported_main_line_path(), &serde_json::to_string(&ReportedMainLine(tip))?)?
            }
            None => std::fs::remove_file(self.reported_main_line_path())?,
        }
        Ok(())
    }

    /// The main line's tip on the remote: its tracking ref, or in a clone that has none, what the remote last said.
    pub fn main_line_on_remote(&self) -> Result<Option<Oid>> {
        let name =
            self.main_line_name()?.zip(self.store.remote()).map(|(main_line, remote)| remote.tracking(&main_line));
        let tracked = name.map_or(Ok(None), |name| self.repo().resolve(&name))?;
        Ok(tracked.or_else(|| self.reported_main_line().map(|tip| tip.commit)))
    }

    /// What the main line reaches on the remotes, or with none here.
    pub(super) fn main_line_reach(&self) -> Result<Ranges> {
        let (repo, Some(main_line)) = (self.repo(), self.main_line_name()?) else { return Ok(Ranges::default()) };
        let mut tips = Vec::from_iter(self.reported_main_line().map(|tip| tip.commit));
        for remote in repo.remote_names() {
            tips.extend(repo.resolve(&format!("refs/remotes/{remote}/{main_line}"))?);
        }
        let on_remotes = self.graph().reach_of(tips)?;
        if on_remotes.is_empty() {
            return self.graph().reach_of(repo.resolve(&format!("refs/heads/{main_line}"))?);
        }
        Ok(on_remotes)
    }
}
