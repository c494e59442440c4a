//! Fetch and push, through the user's own `git`, so that their credentials, proxies and ssh settings apply.

use std::time::Instant;

use super::child::Git;
use super::{Oid, Repo};
use crate::error::{Error, Result};

/// Set for our own push, so that a hook which runs in spite of `--no-verify` does not enter itself.
pub const PUBLISHING: &str = "FLIGHTWAKE_PUBLISHING";

/// A way to a remote.
pub struct Line<'r> {
    pub repo: &'r Repo,
    /// A remote's name, or a URL.
    pub remote: &'r str,
    /// When to give up. With none, git may wait for ever, and may prompt.
    pub until: Option<Instant>,
}

pub enum Pushed {
    Done,
    /// The ref was not where we expected it.
    LostRace,
    Refused(String),
}

impl Line<'_> {
    fn git(&self) -> Git {
        let git = self.repo.git().env(PUBLISHING, "1");
        match self.until {
            Some(until) => git.deadline(until.saturating_duration_since(Instant::now())),
            None => git,
        }
    }

    /// Fetches these refspecs and touches nothing else: no tag, no submodule, not even `FETCH_HEAD`.
    fn fetch_with(&self, flags: &[&str], refspecs: &[String]) -> Result<()> {
        let quietly = [
            "--quiet",
            "--no-tags",
            "--no-prune-tags",
            "--no-write-fetch-head",
            "--no-recurse-submodules",
            "--no-auto-gc",
        ];
        let mut git = self.git().args(["fetch", "--stdin", "--refmap="]).args(quietly).args(flags);
        git = git.args(["--end-of-options", self.remote]).input(refspecs.join("\n") + "\n");
        git.text().map(drop)
    }

    /// Fetches logs whole, even into a partial clone. A ref that the remote no longer has is removed here too.
    pub fn fetch_logs(&self, refspecs: &[String]) -> Result<()> {
        self.fetch_with(&["--prune", "--no-filter"], refspecs)
    }

    /// Fetches code. In a shallow clone `depth` commits of it, or with none all that there is.
    pub fn fetch_code(&self, refspecs: &[String], depth: Option<u32>) -> Result<()> {
        let depth = depth.map_or_else(|| "--unshallow".to_owned(), |depth| format!("--depth={depth}"));
        let flags =
            if self.repo.shallow_boundary()?.is_empty() { vec!["--no-prune"] } else { vec!["--no-prune", &depth] };
        self.fetch_with(&flags, refspecs)
    }

    /// Fetches objects that a partial clone left out, as git does when it needs one.
    pub fn fetch_objects(&self, objects: &[Oid]) -> Result<()> {
        let wanted: String = objects.iter().map(|object| format!("{object}\n")).collect();
        let flags = [
            "--quiet",
            "--no-tags",
            "--no-write-fetch-head",
            "--no-recurse-submodules",
            "--filter=blob:none",
            "--stdin",
        ];
        let git = self.git().args(["-c", "fetch.negotiationAlgorithm=noop", "fetch"]).args(flags);
        git.args(["--end-of-options", self.remote]).input(wanted).text().map(drop)
    }

    /// The remote's refs that match any of the patterns.
    pub fn list(&self, patterns: &[&str]) -> Result<Vec<(String, Oid)>> {
        let listed = self.git().args(["ls-remote", "--end-of-options", self.remote]).args(patterns).text()?;
        Ok(listed
            .lines()
            .filter_map(|line| line.split_once('\t'))
            .filter_map(|(id, name)| Some((name.to_owned(), id.parse().ok()?)))
            .collect())
    }

    /// Moves the remote's ref to `new`, only if it is at `old`.
    pub fn push(&self, name: &str, old: Option<Oid>, new: Oid) -> Result<Pushed> {
        let lease = format!("--force-with-lease={name}:{}", old.map(|old| old.to_string()).unwrap_or_default());
        let output = self
            .git()
            .args(["-c", &format!("remote.{}.mirror=false", self.remote), "push", "--porcelain", "--no-verify"])
            .args(["--no-follow-tags", "--recurse-submodules=no", "--no-force-if-includes", &lease])
            .args(["--end-of-options", self.remote, &format!("{new}:{name}")])
            .output()?;
        if output.status.success() {
            return Ok(Pushed::Done);
        }
        let (verdicts, complaint) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
        let Some(reason) =
            verdicts.lines().find(|line| line.starts_with('!')).and_then(|line| line.rsplit('\t').next())
        else {
            return Err(Error::new(complaint.lines().next().unwrap_or("git push failed")));
        };
        let races = [
            "stale info",
            "failed to update ref",
            "cannot lock",
            "failed to lock",
            "incorrect old value",
            "already exists",
        ];
        Ok(if races.iter().any(|race| reason.contains(race)) {
            Pushed::LostRace
        } else {
            Pushed::Refused(reason.to_owned())
        })
    }
}
