//! Which observed test run is evidence for the work tree as it is now.
//!
//! A hook has no time to hash the tree after each run. Instead a run counts only if nothing has changed since it ended:
//! no edit in the journal, and no file, whoever touched it, with a later time. Then today's tree is the one it ran on.

use std::fs::Metadata;
use std::path::Path;
use std::time::SystemTime;

use crate::entry::Run;
use crate::error::Result;
use crate::flight::journal::work::{TestRun, Work};
use crate::git::Repo;
use crate::recorder::{Measured, Recorder};

/// A failure outranks a later pass, unless that pass was of the same command, or of a wider one.
pub fn observed(recorder: &Recorder, work: &Work) -> Result<Option<Measured>> {
    let mut runs: Vec<_> = work.tests.iter().filter(|run| !run.outdated).collect();
    let Some(oldest) = runs.first() else { return Ok(None) };
    let changed = last_change(recorder.repo(), oldest)?;
    runs.retain(|run| changed <= SystemTime::from(run.ended));
    let is_mended = |failed: &TestRun| {
        runs.iter().any(|run| run.passed && run.ended > failed.ended && is_part_of(&failed.command, &run.command))
    };
    let Some(run) = runs.iter().rfind(|run| !run.passed && !is_mended(run)).or(runs.last()) else { return Ok(None) };
    let exit = if run.passed { 0 } else { run.exit.filter(|&exit| exit != 0).unwrap_or(1) };
    Ok(Some(Measured {
        command: run.command.clone(),
        run: Run { exit, millis: run.millis },
        output: run.summary.clone().unwrap_or_default(),
        tree: recorder.contents_hash()?,
    }))
}

/// `pytest tests/a.py::one` is a part of `pytest tests`, but `npm run test:e2e` is no part of `npm run test`.
fn is_part_of(command: &str, wider: &str) -> bool {
    let narrows = |rest: &str| rest.is_empty() || [" ", "/", "::"].iter().any(|joint| rest.starts_with(joint));
    command.strip_prefix(wider.trim_end_matches('/')).is_some_and(narrows)
}

/// When a file that git does not ignore was last changed, added or removed.
fn last_change(repo: &Repo, since: &TestRun) -> Result<SystemTime> {
    let Some(root) = repo.root() else { return Ok(SystemTime::now()) };
    let mut names = repo.git().args(["ls-files", "-z", "--cached", "--others", "--exclude-standard"]).text()?;
    if let Some(head) = since.head {
        // The index no longer lists what `git rm` or a checkout took away.
        let removed = ["diff-index", "-z", "--cached", "--name-only", "--diff-filter=D", &head.to_string()];
        names += &repo.git().args(removed).text()?;
    }
    // A file that is gone changed its folder as it went.
    let changed = |name: &str| root.join(name).ancestors().find_map(|path: &Path| path.symlink_metadata().ok());
    Ok(names
        .split_terminator('\0')
        .filter_map(changed)
        .map(|file| change_time(&file))
        .max()
        .unwrap_or(SystemTime::UNIX_EPOCH))
}

/// `mv` and `cp -p` keep a file's modification time, but not the time at which its inode changed.
#[cfg(unix)]
fn change_time(file: &Metadata) -> SystemTime {
    use std::os::unix::fs::MetadataExt;
    SystemTime::UNIX_EPOCH + std::time::Duration::new(file.ctime().max(0) as u64, file.ctime_nsec() as u32)
}

#[cfg(not(unix))]
fn change_time(file: &Metadata) -> SystemTime {
    file.modified().unwrap_or_else(|_| SystemTime::now())
}
