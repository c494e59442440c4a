//! `git pull origin main` fetches one branch and ignores the configured refspecs, so it brings commits without the
//! entries that record them. This tells when that may be why STATE looks stale.

use super::Recorder;
use crate::error::Result;
use crate::git::Oid;
use crate::history::Lag;
use crate::store::LOG_REF;
use crate::store::remote::LOG_BRANCH;

/// How far back the reflog is searched for the commits that were made here.
const RECENT_MOVES: usize = 500;

impl Recorder {
    /// Whether a commit that counts as lag came with the last fetch, and the log was fetched neither then nor since.
    pub fn may_lack_entries(&self, lag: &Lag) -> Result<bool> {
        let path = self.repo().git_dir().join("FETCH_HEAD");
        let (Some(_), Ok(fetched_at)) = (self.store().remote(), path.metadata().and_then(|file| file.modified()))
        else {
            return Ok(false);
        };
        if self.store().last_asked_remote().is_some_and(|asked| asked > fetched_at) {
            return Ok(false);
        }
        let fetched = std::fs::read_to_string(path).unwrap_or_default();
        if [LOG_REF, LOG_BRANCH].iter().any(|log| fetched.contains(&format!("'{log}'"))) {
            return Ok(false);
        }
        let merged = fetched.lines().filter(|line| !line.contains("\tnot-for-merge\t"));
        let tips: Vec<Oid> = merged.filter_map(|line| line.split('\t').next()?.parse().ok()).collect();
        let moves = self.repo().recent_moves("HEAD", RECENT_MOVES);
        let was_made_here =
            |commit: Oid| moves.iter().any(|step| step.to == commit && (step.is_commit() || step.is_replay()));
        let theirs: Vec<_> = lag.commits.iter().copied().filter(|&commit| !was_made_here(commit)).collect();
        self.history.reaches_any(&tips, &theirs)
    }
}
