//! A bounded summary of a flight's journal, updated line by line. Checkpoints and records are drafted from it.

use serde::{Deserialize, Serialize};

use super::line::{Activity, Amendment, Commit, JournalLine, TestRun};
use crate::flight::analysis::check_command::Role;
use crate::flight::analysis::plan::{self, Plan};
use crate::flight::analysis::prose::{self, ReplySummary};
use crate::flight::bounded::{excerpt, keep_latest};
use crate::hosts::event::{Task, TaskChange, TaskStatus};

const MOST_FILES: usize = 50;
const MOST_COMMITS: usize = 50;
const MOST_RUNS: usize = 24;
pub(crate) const MOST_STEPS: usize = 30;

/// How far the work has come. This is what a checkpoint holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    pub task: Option<String>,
    /// The person's latest request, where that is not the task itself.
    pub request: Option<String>,
    /// The plan that the work follows. It may come from a prompt, so it never goes into an entry.
    #[serde(skip_serializing_if = "Plan::is_empty")]
    pub plan: Plan,
    pub step: Option<String>,
    pub done: Vec<String>,
    pub pending: Vec<String>,
    /// The latest first.
    pub files: Vec<String>,
    pub warnings: Vec<String>,
    pub context: Vec<String>,
    pub handoff: Option<String>,
    /// The latest test run.
    pub tests: Option<TestRun>,
}

impl From<Progress> for Amendment {
    fn from(progress: Progress) -> Self {
        Self {
            task: progress.task,
            step: progress.step,
            done: Some(progress.done),
            pending: Some(progress.pending),
            files: Some(progress.files),
            warnings: Some(progress.warnings),
            context: Some(progress.context),
            handoff: None,
        }
    }
}

/// The flight's progress, and what it has done since its last record.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Work {
    #[serde(rename = "draft")]
    progress: Progress,
    earlier_request: Option<String>,
    /// The host's task list.
    tasks: Vec<Task>,
    /// Whether an explicit checkpoint set `progress.pending`. If so, a reply's next steps add to it, not replace it.
    pending_given: bool,
    /// The turn in which an explicit checkpoint set the handoff note. That turn's reply does not replace the note.
    handoff_given: Option<u32>,
    /// Files edited, commits made and the latest run of each test command, since the last record.
    pub files: Vec<String>,
    pub commits: Vec<Commit>,
    pub tests: Vec<TestRun>,
    /// Whether an explicit checkpoint, as opposed to an automatic one, was saved since the last record.
    pub saved: bool,
    /// Whether a record covers all that was done, so that the next request opens a new task.
    pub recorded: bool,
}

impl Work {
    /// Summarises a whole journal. From a rewound turn only commits and records count, since git still has them.
    pub fn of(journal: &[JournalLine]) -> Self {
        let rewound =
            journal.iter().flat_map(|line| if let Activity::Rewound(turns) = &line.what { &turns[..] } else { &[] });
        let rewound: Vec<_> = rewound.collect();
        let mut work = Self::default();
        for line in journal {
            if !rewound.contains(&&line.turn) || matches!(line.what, Activity::Commit(_) | Activity::Recorded { .. }) {
                work.apply(line);
            }
        }
        work
    }

    pub fn apply(&mut self, line: &JournalLine) {
        match &line.what {
            Activity::Prompt(text) if !prose::is_acknowledgement(text) => {
                let text = Some(excerpt(text, 300));
                self.earlier_request.clone_from(&self.progress.request);
                if std::mem::take(&mut self.recorded) || self.progress.task.is_none() {
                    self.begin_task(text, Plan::default());
                } else if text != self.progress.task {
                    self.progress.request = text;
                }
            }
            // A later prompt's numbered list is more often answers or remarks than a new plan.
            Activity::Planned(plan) if self.progress.request.as_deref().is_none_or(plan::is_announced) => {
                self.progress.plan = plan.clone();
            }
            Activity::TookOver { task, plan } => {
                self.recorded = false;
                self.begin_task(Some(task.clone()), plan.clone());
            }
            Activity::Retracted => self.progress.request = self.earlier_request.take(),
            Activity::Edit(path) => {
                for files in [&mut self.files, &mut self.progress.files] {
                    files.retain(|known| known != path);
                    files.insert(0, path.clone());
                    files.truncate(MOST_FILES);
                }
                self.tests.iter_mut().for_each(|run| run.outdated = true);
                self.recorded = false;
            }
            Activity::Test(run) => {
                // Compare the tool too: when a line such as `lint && test` fails, each check has it as its command.
                let is_repeated = |known: &TestRun| known.command == run.command && known.check.tool == run.check.tool;
                self.tests.retain(|known| !is_repeated(known) && (known.passed || !run.mends(known)));
                if self.tests.len() >= MOST_RUNS {
                    // Drop passing runs first, since forgetting a failure could wrongly make health green.
                    let least = self.tests.iter().enumerate().min_by_key(|(_, run)| (!run.passed, !run.is_filtered()));
                    self.tests.remove(least.map_or(0, |(at, _)| at));
                }
                self.tests.push(run.clone());
            }
            Activity::Commit(commit) => {
                if let Some(amended) = self.commits.pop_if(|_| commit.amends) {
                    self.progress.done.retain(|step| *step != amended.subject);
                }
                self.finish(&commit.subject);
                keep_latest(&mut self.commits, commit.clone(), MOST_COMMITS);
            }
            Activity::Tasks(change) => self.change_tasks(change),
            Activity::Replied(reply) => self.take_reply(reply, line.turn),
            Activity::Saved(amendment) => self.amend(amendment.clone(), line.turn),
            Activity::Recorded { .. } => {
                (self.files, self.commits, self.saved, self.recorded) = (Vec::new(), Vec::new(), false, true);
                (self.progress.files, self.progress.done) = (Vec::new(), Vec::new());
            }
            _ => {}
        }
    }

    fn begin_task(&mut self, task: Option<String>, plan: Plan) {
        (self.progress.task, self.progress.request, self.progress.plan) = (task, None, plan);
    }

    fn finish(&mut self, step: &str) {
        let same = |other: &String| other.eq_ignore_ascii_case(step);
        self.progress.pending.retain(|other| !same(other));
        self.progress.step.take_if(|other| same(other));
        if !self.progress.done.iter().any(same) {
            keep_latest(&mut self.progress.done, step.to_owned(), 12);
        }
    }

    fn change_tasks(&mut self, change: &TaskChange) {
        let before = self.tasks.clone();
        match change {
            TaskChange::Replace(tasks) => self.tasks.clone_from(tasks),
            TaskChange::Set { id, subject, status } => match self.tasks.iter_mut().find(|task| task.id == *id) {
                Some(task) => {
                    task.subject = subject.as_ref().unwrap_or(&task.subject).clone();
                    task.status = status.unwrap_or(task.status);
                }
                None => self.tasks.extend(subject.clone().map(|subject| Task {
                    id: id.clone(),
                    subject,
                    status: status.unwrap_or(TaskStatus::Pending),
                })),
            },
        }
        for task in self.tasks.clone() {
            let was = before.iter().find(|old| old.subject == task.subject).map(|old| old.status);
            match task.status {
                status if was == Some(status) => {}
                TaskStatus::Completed => self.finish(&task.subject),
                TaskStatus::InProgress => {
                    self.progress.step = Some(task.subject.clone());
                    self.add_pending(task.subject);
                }
                TaskStatus::Pending if was.is_none() => self.add_pending(task.subject),
                TaskStatus::Pending => drop(self.progress.step.take_if(|step| *step == task.subject)),
                TaskStatus::Dropped => {}
            }
        }
        let open = |task: &Task| matches!(task.status, TaskStatus::Pending | TaskStatus::InProgress);
        for gone in before.iter().filter(|old| !self.tasks.iter().any(|task| task.subject == old.subject && open(task)))
        {
            self.progress.pending.retain(|step| *step != gone.subject);
            self.progress.step.take_if(|step| *step == gone.subject);
        }
        let started = self.tasks.iter().rfind(|task| task.status == TaskStatus::InProgress);
        self.progress.step = self.progress.step.take().or(started.map(|task| task.subject.clone()));
        if self.tasks.len() > MOST_STEPS {
            self.tasks.retain(open);
            self.tasks.truncate(MOST_STEPS);
        }
    }

    fn add_pending(&mut self, step: String) {
        if self.progress.pending.len() < MOST_STEPS
            && !self.progress.pending.iter().any(|known| known.eq_ignore_ascii_case(&step))
        {
            self.progress.pending.push(step);
        }
    }

    /// Applies the finished and next steps that a reply lists. Steps in the host's own task list are not overridden.
    fn take_reply(&mut self, reply: &ReplySummary, turn: u32) {
        if reply.note.is_some() && self.handoff_given != Some(turn) {
            self.progress.handoff.clone_from(&reply.note);
        }
        let listed = |step: &String| self.tasks.iter().any(|task| task.subject == *step);
        let steps = self.progress.pending.iter().chain(&self.progress.step);
        let closed: Vec<_> = steps.filter(|step| !listed(step) && reply.closes(step)).cloned().collect();
        let tracked = self.progress.pending.iter().any(listed);
        closed.iter().chain(&reply.done).for_each(|step| self.finish(step));
        if !tracked && !reply.next.is_empty() {
            if !self.pending_given {
                self.progress.pending.clear();
            }
            reply.next.iter().for_each(|step| self.add_pending(step.clone()));
        }
    }

    fn amend(&mut self, given: Amendment, turn: u32) {
        self.pending_given |= given.pending.is_some();
        self.handoff_given = given.handoff.as_ref().map(|_| turn).or(self.handoff_given);
        self.saved = true;
        self.recorded &= given.task.is_none();
        let progress = &mut self.progress;
        for (field, given) in
            [(&mut progress.task, given.task), (&mut progress.step, given.step), (&mut progress.handoff, given.handoff)]
        {
            if let Some(text) = given {
                *field = (!text.is_empty()).then_some(text);
            }
        }
        for (field, given) in [
            (&mut progress.done, given.done),
            (&mut progress.pending, given.pending),
            (&mut progress.files, given.files),
            (&mut progress.warnings, given.warnings),
            (&mut progress.context, given.context),
        ] {
            if let Some(list) = given {
                *field = list;
            }
        }
    }

    pub fn last_test(&self) -> Option<&TestRun> {
        self.tests.iter().rfind(|run| run.check.role != Role::Lint)
    }

    pub fn progress(&self) -> Progress {
        let mut progress = Progress { tests: self.last_test().cloned(), ..self.progress.clone() };
        progress.files.truncate(20);
        progress
    }

    /// Whether there is work that the next session would not learn of from the log.
    pub fn is_unrecorded(&self) -> bool {
        self.saved
            || !self.files.is_empty()
            || !self.commits.is_empty()
            || !self.recorded && !self.progress.pending.is_empty()
    }
}
