//! Chooses the observed test run that is evidence for the current work tree, and decides whether it justifies green
//! health.
//!
//! A hook has no time to hash the tree after each run. Instead a run counts only if nothing has changed since it ended:
//! the journal has no later edit, and no file has a later timestamp. The current work tree is then the one it ran on.
//! A file that changed during the run also disqualifies it, unless the run itself may have written that file.

use std::fs::Metadata;
use std::path::Path;
use std::time::SystemTime;

use crate::entry::Run;
use crate::error::Result;
use crate::flight::analysis::check_command::Role;
use crate::flight::analysis::test_run::Declared;
use crate::flight::journal::{TestRun, Work};
use crate::git::Repo;
use crate::messages::{Lang, say};
use crate::recorder::{Measured, Recorder};
use crate::store::team::{self, Key};

/// Returns a run that fails on the current code if there is one. Otherwise returns the most complete run that passed,
/// with what it lacks for green.
pub(crate) fn observed(recorder: &Recorder, work: &Work) -> Result<Option<Measured>> {
    let mut current: Vec<_> = work.tests.iter().filter(|run| !run.outdated).collect();
    let Some(oldest) = current.first() else { return Ok(None) };
    let files = file_times(recorder.repo(), oldest)?;
    current.retain(|run| !files.iter().any(|file| file.outdates(run, &work.files)));
    let team = recorder.store().team();
    let declared = Declared::all_in(&team.all(recorder.repo(), Key::Check));
    let declared: Vec<_> = declared.iter().map(|it| TestRun::name_in(&it.directory, &it.command)).collect();
    let runs = Runs { all: &work.tests, current, declared, lang: recorder.lang() };
    let Some(run) = runs.failure().or_else(|| runs.best_pass()) else { return Ok(None) };
    let unreadable = (team.is_unreadable() && runs.declared.is_empty()).then(|| {
        let file = team::FILE;
        say!(runs.lang, test_report_unreadable, file)
    });
    let exit = if run.passed { 0 } else { run.exit.filter(|&exit| exit != 0).unwrap_or(1) };
    Ok(Some(Measured {
        command: run.command.clone(),
        run: Run { exit, millis: run.millis },
        output: run.summary.clone().unwrap_or_default(),
        tree: recorder.contents_hash()?,
        missing: unreadable.or_else(|| runs.missing(run)).filter(|_| run.passed),
    }))
}

struct Runs<'a> {
    /// The latest run of each command, oldest first.
    all: &'a [TestRun],
    /// The runs made since the code last changed.
    current: Vec<&'a TestRun>,
    /// The commands of `flightwake.check`.
    declared: Vec<String>,
    lang: Lang,
}

impl Runs<'_> {
    fn is_declared(&self, run: &TestRun) -> bool {
        self.declared.contains(&run.command)
    }

    fn is_test(&self, run: &TestRun) -> bool {
        run.check.role != Role::Lint || self.is_declared(run)
    }

    fn pass_of(&self, command: &str) -> Option<&TestRun> {
        self.current.iter().copied().find(|run| run.passed && run.command == command)
    }

    /// A failure counts until a later run that includes it has passed. The project's declared check includes
    /// everything.
    fn still_fails(&self, failed: &TestRun) -> bool {
        let passed_since = |command: &String| self.pass_of(command).is_some_and(|run| run.ended > failed.ended);
        let is_overruled = !self.declared.is_empty() && self.declared.iter().all(passed_since);
        !failed.passed && !is_overruled && !self.all.iter().any(|run| run.mends(failed))
    }

    fn failure(&self) -> Option<&TestRun> {
        self.current.iter().copied().rfind(|run| self.is_test(run) && self.still_fails(run))
    }

    fn best_pass(&self) -> Option<&TestRun> {
        let passes = self.current.iter().copied().filter(|run| run.passed && self.is_test(run));
        passes.max_by_key(|run| (self.is_declared(run), run.ran_tests == Some(true), !run.is_filtered()))
    }

    /// Why `best` is not enough for green, if it is not.
    fn missing(&self, best: &TestRun) -> Option<String> {
        let lang = self.lang;
        if let Some(command) = self.declared.iter().find(|command| self.pass_of(command).is_none()) {
            return Some(say!(lang, project_check_not_passed, command));
        }
        if let Some(TestRun { command, .. }) = self.all.iter().rfind(|run| self.still_fails(run)) {
            return Some(say!(lang, check_still_failing, command));
        }
        let is_declared = !self.declared.is_empty();
        if best.ran_tests == Some(false) || best.ran_tests.is_none() && !is_declared {
            return Some(say!(lang, no_test_ran));
        }
        (best.is_filtered() && !is_declared).then(|| say!(lang, only_some_tests_ran))
    }
}

/// When a file was last changed, added or removed.
struct FileTime {
    path: String,
    is_tracked: bool,
    changed: SystemTime,
}

impl FileTime {
    /// Whether this file changed too late for `run` to have tested it. `edited` are the files that the agent edited.
    fn outdates(&self, run: &TestRun, edited: &[String]) -> bool {
        // A task, such as `make test`, may generate any file. A test runner that is called directly writes only lock
        // files, snapshots and untracked files.
        let is_generated = [".lock", ".sum", ".snap", "-lock.json"].iter().any(|ending| self.path.ends_with(ending));
        let is_source =
            edited.contains(&self.path) || run.check.role == Role::Runner && self.is_tracked && !is_generated;
        self.changed > SystemTime::from(run.began.filter(|_| is_source).unwrap_or(run.ended))
    }
}

/// The files that git does not ignore, with those of submodules and those removed since a run.
fn file_times(repo: &Repo, since: &TestRun) -> Result<Vec<FileTime>> {
    let Some(root) = repo.root() else {
        return Ok(vec![FileTime { path: String::new(), is_tracked: true, changed: SystemTime::now() }]);
    };
    let tracked = repo.tracked_files_with_submodules()?;
    let mut others = repo.untracked_files()?;
    if let Some(head) = since.head {
        // The index no longer lists what `git rm` or a checkout took away. A submodule that moved is listed here too.
        others.extend(repo.files_changed_in_index(head)?);
    }
    let timed = |name: &str, is_tracked: bool| {
        // For a deleted file, the time of its folder shows when it was removed.
        let file = root.join(name).ancestors().find_map(|path: &Path| path.symlink_metadata().ok())?;
        Some(FileTime { path: name.to_owned(), is_tracked: is_tracked && !file.is_dir(), changed: change_time(&file) })
    };
    let tracked = tracked.iter().filter_map(|name| timed(name, true));
    Ok(tracked.chain(others.iter().filter_map(|name| timed(name, false))).collect())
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
