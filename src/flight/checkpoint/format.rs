//! Formats checkpoints as text, for the brief, the `checkpoint` command and MCP.

use chrono::{TimeDelta, Utc};

use crate::entry::text::{clip, one_line, short};
use crate::flight::bounded::excerpt;
use crate::flight::checkpoint_file::Checkpoint;
use crate::flight::journal::{Progress, TestRun};
use crate::git::Repo;
use crate::messages::{Lang, say};

/// One line for each field that is not empty, the most important first.
pub(crate) fn progress_lines(progress: &Progress, lang: Lang) -> Vec<String> {
    let one = |text: &Option<String>| text.iter().cloned().collect::<Vec<_>>();
    let fields = [
        (lang.messages().checkpoint_task, one(&progress.task)),
        (lang.messages().checkpoint_request, one(&progress.request)),
        (lang.messages().checkpoint_step, one(&progress.step)),
        (lang.messages().checkpoint_pending, progress.pending.clone()),
        (lang.messages().checkpoint_plan, progress.plan.file.iter().chain(&progress.plan.steps).cloned().collect()),
        (lang.messages().checkpoint_warnings, progress.warnings.clone()),
        (lang.messages().checkpoint_context, progress.context.clone()),
        (lang.messages().checkpoint_handoff, one(&progress.handoff)),
        (lang.messages().checkpoint_files, progress.files.clone()),
        (lang.messages().checkpoint_done, progress.done.clone()),
        (lang.messages().checkpoint_tests, progress.tests.iter().map(|run| test_run(run, lang)).collect()),
    ];
    let filled = fields.into_iter().filter(|(_, values)| !values.is_empty());
    filled.map(|(label, values)| format!("- {}: {}", label, short(&values.join("; "), 1500))).collect()
}

pub(crate) fn test_run(run: &TestRun, lang: Lang) -> String {
    let command = &run.command;
    let result = if run.passed { lang.messages().test_passed } else { lang.messages().test_failed };
    if run.outdated {
        return say!(lang, test_before_last_edit, command, verdict = result);
    }
    format!("`{command}` {result}")
}

/// Who saved it, and how long ago.
pub(crate) fn origin(checkpoint: &Checkpoint, lang: Lang) -> String {
    let who = checkpoint.host.map_or(lang.messages().saved_by_hand, Into::into);
    format!("{who}, {}", age(Utc::now() - checkpoint.at, lang))
}

/// Such as "5 min ago".
pub(crate) fn age(elapsed: TimeDelta, lang: Lang) -> String {
    match (elapsed.num_minutes().max(0), elapsed.num_hours(), elapsed.num_days()) {
        (minutes @ ..120, ..) => say!(lang, minutes_ago, minutes),
        (_, hours @ ..48, _) => say!(lang, hours_ago, hours),
        (.., days) => say!(lang, days_ago, days),
    }
}

/// What has changed in the repository since a checkpoint.
#[derive(Debug, Default, serde::Serialize)]
pub(crate) struct Since {
    /// The newest ten, each as its id and subject.
    pub commits: Vec<String>,
    /// The branch now, if that is another.
    pub other_branch: Option<String>,
    /// HEAD no longer descends from the checkpoint's commit.
    pub diverged: bool,
    pub uncommitted: usize,
}

impl Since {
    pub(crate) fn of(repo: &Repo, checkpoint: &Checkpoint) -> Self {
        let head = repo.head().unwrap_or_default();
        let mut since = Self { uncommitted: repo.uncommitted().map_or(0, |files| files.len()), ..Self::default() };
        since.other_branch = (head.branch != checkpoint.branch).then(|| head.branch.unwrap_or("HEAD".into()));
        if head.commit != checkpoint.head {
            let subjects = repo.subjects_after(checkpoint.head, 10).unwrap_or_default();
            since.commits = subjects.iter().map(|line| excerpt(line, 100)).collect();
            since.diverged = checkpoint.head.is_some_and(|then| !repo.head_descends_from(then));
        }
        since
    }

    /// Empty if HEAD is where it was.
    pub(crate) fn lines(&self, checkpoint: &Checkpoint, lang: Lang) -> Vec<String> {
        let mut lines = Vec::new();
        if let Some(now) = &self.other_branch {
            let (then, now) = (one_line(checkpoint.branch.as_deref().unwrap_or("HEAD")), one_line(now));
            lines.push(say!(lang, checkpoint_other_branch, then, now));
        } else if self.diverged {
            lines.push(say!(lang, checkpoint_history_rewritten));
        }
        if !self.commits.is_empty() {
            let commits = self.commits.join("; ");
            lines.push(say!(lang, checkpoint_commits_since, commits));
        }
        lines
    }
}

/// The whole of a checkpoint, and what has changed since.
pub(crate) fn restored(checkpoint: &Checkpoint, since: &Since, lang: Lang) -> String {
    let (origin, count) = (origin(checkpoint, lang), since.uncommitted);
    let mut lines = vec![say!(lang, checkpoint_title, origin)];
    lines.extend(progress_lines(&checkpoint.progress, lang));
    let changes = since.lines(checkpoint, lang);
    if changes.is_empty() {
        lines.push(say!(lang, checkpoint_no_commits_since));
    }
    lines.extend(changes);
    lines.push(say!(lang, checkpoint_uncommitted_files, count));
    lines.join("\n")
}

/// One line for each checkpoint, with its number and the commits since.
pub(crate) fn listed(repo: &Repo, saved: &[Checkpoint], lang: Lang) -> String {
    if saved.is_empty() {
        return say!(lang, no_checkpoints);
    }
    let head = repo.head().unwrap_or_default().commit;
    let line = |(index, checkpoint): (usize, &Checkpoint)| {
        let how = if checkpoint.automatic { lang.messages().suffix_automatic } else { "" };
        let what =
            [&checkpoint.progress.task, &checkpoint.progress.step].into_iter().flatten().map(|text| clip(text, 60));
        let mut line =
            format!("{index:>2}  {} ({}{how})", what.collect::<Vec<_>>().join(" > "), origin(checkpoint, lang));
        if let Some(then) = checkpoint.head.filter(|&then| Some(then) != head) {
            let count = repo.count_commits_after(then).map_or("?".into(), |count| count.to_string());
            line += &say!(lang, suffix_commits_since, count);
        }
        line
    };
    saved.iter().enumerate().map(line).collect::<Vec<_>>().join("\n")
}

/// The confirmation of a save. It does not repeat the checkpoint, whose contents the caller already knows.
pub(crate) fn saved(checkpoint: &Checkpoint, fill: Option<u64>, lang: Lang) -> String {
    let (pending, files) = (checkpoint.progress.pending.len(), checkpoint.progress.files.len());
    let saved = say!(lang, checkpoint_saved, pending, files);
    let fill = match fill {
        Some(fill) => say!(lang, context_fill, fill),
        None => say!(lang, context_fill_unknown),
    };
    format!("{saved} {fill}")
}
