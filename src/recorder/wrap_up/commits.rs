//! Choosing the commits and files that a record describes.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use super::writer::StateWriter;
use crate::entry::{Content, Field, secrets};
use crate::error::Result;
use crate::git::{Commit, Oid};

/// A record names the files of this many of its commits, and this many files.
const MAX_COMMITS: usize = 250;
const MAX_FILES: usize = 200;
/// How many uncovered commits are searched for its own, which a large pull may have buried.
const MAX_SEARCHED: usize = 2000;

impl StateWriter<'_> {
    /// The commits that a record tells of, newest first, and their number. They are those that no STATE has covered,
    /// less what is only in this history because it was pulled, or is older than the recorder.
    fn commits_to_record(&self, is_first: bool) -> Result<(Vec<Oid>, usize)> {
        let (repo, (uncovered, count)) = (self.recorder.repo(), self.recorder.history.uncovered(MAX_SEARCHED)?);
        let off_main_line = self.recorder.history.off_main_line(&uncovered)?;
        let (me, yesterday) = (repo.author()?.email, repo.now() - chrono::Duration::days(1));
        // An agent may commit here under a name of its own.
        let made_here = LazyCell::new(|| {
            let moves = repo.recent_moves("HEAD", MAX_SEARCHED).into_iter();
            moves.filter(|step| step.is_commit() || step.is_replay()).map(|step| step.to).collect::<BTreeSet<_>>()
        });
        let is_own = |commit: &Commit| {
            let is_mine = || commit.author.email.eq_ignore_ascii_case(&me) || made_here.contains(&commit.id);
            off_main_line.contains(&commit.id) || (!is_first || commit.committed > yesterday) && is_mine()
        };
        let read = uncovered.iter().map(|&commit| repo.commit(commit)).collect::<Result<Vec<_>>>()?;
        let own: Vec<_> = read.iter().filter(|it| it.parents.len() < 2 && is_own(it)).map(|it| it.id).collect();
        // With no work of its own, a record catches up on what others left unrecorded.
        let is_catching_up = own.is_empty() && !is_first && count <= MAX_COMMITS;
        let (mut commits, count) =
            if is_catching_up || read.iter().all(is_own) { (uncovered, count) } else { (own.clone(), own.len()) };
        commits.truncate(MAX_COMMITS);
        Ok((commits, count))
    }

    /// Fills in a record's commit range and files.
    pub(crate) fn describe_work(&self, content: &mut Content, uncommitted: &[String], is_first: bool) -> Result<()> {
        let (commits, count) = self.commits_to_record(is_first)?;
        let mut files: BTreeSet<_> = uncommitted.iter().cloned().collect();
        for &commit in &commits {
            if files.len() < MAX_FILES {
                files.extend(self.recorder.files_of(commit)?);
            }
        }
        if let (Some(newest), Some(&oldest), None) = (commits.first(), commits.last(), content.get(Field::Range)) {
            let from = self
                .recorder
                .repo()
                .commit(oldest)?
                .parents
                .first()
                .filter(|_| count == commits.len())
                .map(|parent| format!("{parent}.."));
            content.push(Field::Range, format!("{}{newest}", from.unwrap_or_default()));
            content.push(Field::Meta, format!("commits: {count}"));
        }
        content.set(Field::File, files.iter().take(MAX_FILES).map(|file| secrets::mask(file)));
        Ok(())
    }
}
