//! Where a flight's work stands: a bounded fold over its journal, from which checkpoints and records are drafted.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::{Logged, What};
use crate::flight::event::{Task, TaskChange, TaskStatus};
use crate::flight::signs::check_command::{Check, Role};
use crate::flight::signs::prose::{self, Closing};
use crate::flight::{excerpt, keep_latest};
use crate::git::Oid;

const MOST_FILES: usize = 50;
const MOST_COMMITS: usize = 50;
const MOST_RUNS: usize = 24;
pub const MOST_STEPS: usize = 30;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Commit {
    /// Unknown when only a transcript tells of the commit.
    pub id: Option<Oid>,
    pub subject: String,
    /// It takes the place of the commit before it.
    pub amends: bool,
}

/// A run of tests, or of another check such as a linter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TestRun {
    pub command: String,
    #[serde(default)]
    pub check: Check,
    /// Where it ran, relative to the root.
    #[serde(default)]
    pub directory: String,
    /// The test runner whose summary was seen, if that is known.
    #[serde(default)]
    pub runner: String,
    /// Whether a summary showed that tests ran. None if the output did not say.
    #[serde(default)]
    pub ran_tests: Option<bool>,
    pub passed: bool,
    pub exit: Option<i32>,
    /// The runner's own last word, such as `12 passed`.
    pub summary: Option<String>,
    pub millis: u64,
    /// When its shell line began. None if that is not known, or the line itself may have changed files before the run.
    #[serde(default)]
    pub began: Option<DateTime<Utc>>,
    pub ended: DateTime<Utc>,
    /// HEAD at the time.
    pub head: Option<Oid>,
    /// Whether the flight has edited a file since.
    pub outdated: bool,
}

impl TestRun {
    /// A command as it would be typed at the root.
    pub fn name_in(directory: &str, command: &str) -> String {
        if directory.is_empty() { command.to_owned() } else { format!("cd {directory} && {command}") }
    }

    pub fn is_filtered(&self) -> bool {
        !self.check.filters.is_empty() || self.check.is_subset || !self.directory.is_empty()
    }

    /// Whether this run passed later, and took in all that `failed` ran.
    pub fn mends(&self, failed: &Self) -> bool {
        let is_same_tool = self.check.tool == failed.check.tool && self.directory == failed.directory;
        // `make test` takes in `go test ./cart` if Go's summary shows in it. Two tasks may well be two suites.
        let is_direct = failed.check.role == Role::Runner
            || ["cargo check", "cargo build", "go build"].contains(&&*failed.check.tool);
        let program = failed.check.tool.split(' ').next().unwrap_or_default();
        let is_same_runner = !self.runner.is_empty() && (self.runner == failed.runner || self.runner == program);
        let takes_in = is_same_tool || is_direct && is_same_runner && !self.is_filtered();
        self.passed
            && self.ran_tests != Some(false)
            && self.ended >= failed.ended
            && takes_in
            && self.check.selects_all_of(&failed.check)
    }
}

/// The fields of a checkpoint that were given on purpose. Each replaces the drafted field, and that one alone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Amendment {
    pub task: Option<String>,
    pub step: Option<String>,
    pub done: Option<Vec<String>>,
    pub pending: Option<Vec<String>>,
    pub files: Option<Vec<String>>,
    pub warnings: Option<Vec<String>>,
    pub context: Option<Vec<String>>,
    pub handoff: Option<String>,
}

/// What a checkpoint holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Draft {
    pub task: Option<String>,
    /// The person's latest request, where that is not the task itself.
    pub request: Option<String>,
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

impl From<Draft> for Amendment {
    fn from(draft: Draft) -> Self {
        Self {
            task: draft.task,
            step: draft.step,
            done: Some(draft.done),
            pending: Some(draft.pending),
            files: Some(draft.files),
            warnings: Some(draft.warnings),
            context: Some(draft.context),
            handoff: None,
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Work {
    draft: Draft,
    earlier_request: Option<String>,
    /// The host's task list.
    tasks: Vec<Task>,
    /// Whether `draft.pending` was given on purpose, so that a reply's list adds to it and does not replace it.
    pending_given: bool,
    /// The turn in which the handoff note was given on purpose; that turn's reply does not replace it.
    handoff_given: Option<u32>,
    /// Files edited, commits made and the latest run of each test command, since the last record.
    pub files: Vec<String>,
    pub commits: Vec<Commit>,
    pub tests: Vec<TestRun>,
    /// Whether a checkpoint was saved on purpose since the last record.
    pub saved: bool,
    /// Whether a record covers all that was done, so that the next request opens a new task.
    pub recorded: bool,
}

impl Work {
    /// Folds a whole journal. Of a turn that was rewound only the commits count, since git still has them.
    pub fn of(journal: &[Logged]) -> Self {
        let rewound =
            journal.iter().flat_map(|line| if let What::Rewound(turns) = &line.what { &turns[..] } else { &[] });
        let rewound: Vec<_> = rewound.collect();
        let mut work = Self::default();
        for line in journal {
            if !rewound.contains(&&line.turn) || matches!(line.what, What::Commit(_) | What::Recorded { .. }) {
                work.apply(line);
            }
        }
        work
    }

    pub fn apply(&mut self, line: &Logged) {
        match &line.what {
            What::Prompt(text) if !prose::is_acknowledgement(text) => {
                let text = Some(excerpt(text, 300));
                self.earlier_request.clone_from(&self.draft.request);
                if std::mem::take(&mut self.recorded) || self.draft.task.is_none() {
                    (self.draft.task, self.draft.request) = (text, None);
                } else if text != self.draft.task {
                    self.draft.request = text;
                }
            }
            What::Retracted => self.draft.request = self.earlier_request.take(),
            What::Edit(path) => {
                for files in [&mut self.files, &mut self.draft.files] {
                    files.retain(|known| known != path);
                    files.insert(0, path.clone());
                    files.truncate(MOST_FILES);
                }
                self.tests.iter_mut().for_each(|run| run.outdated = true);
                self.recorded = false;
            }
            What::Test(run) => {
                // The checks of a chain that failed as a whole share one command.
                let is_repeated = |known: &TestRun| known.command == run.command && known.check.tool == run.check.tool;
                self.tests.retain(|known| !is_repeated(known) && (known.passed || !run.mends(known)));
                if self.tests.len() >= MOST_RUNS {
                    // A failure that is forgotten could no longer stand in the way of green, so others go first.
                    let least = self.tests.iter().enumerate().min_by_key(|(_, run)| (!run.passed, !run.is_filtered()));
                    self.tests.remove(least.map_or(0, |(at, _)| at));
                }
                self.tests.push(run.clone());
            }
            What::Commit(commit) => {
                if let Some(amended) = self.commits.pop_if(|_| commit.amends) {
                    self.draft.done.retain(|step| *step != amended.subject);
                }
                self.finish(&commit.subject);
                keep_latest(&mut self.commits, commit.clone(), MOST_COMMITS);
            }
            What::Tasks(change) => self.change_tasks(change),
            What::Replied(closing) => self.take_reply(closing, line.turn),
            What::Saved(amendment) => self.amend(amendment.clone(), line.turn),
            What::Recorded { .. } => {
                (self.files, self.commits, self.saved, self.recorded) = (Vec::new(), Vec::new(), false, true);
                (self.draft.files, self.draft.done) = (Vec::new(), Vec::new());
            }
            _ => {}
        }
    }

    fn finish(&mut self, step: &str) {
        let same = |other: &String| other.eq_ignore_ascii_case(step);
        self.draft.pending.retain(|other| !same(other));
        self.draft.step.take_if(|other| same(other));
        if !self.draft.done.iter().any(same) {
            keep_latest(&mut self.draft.done, step.to_owned(), 12);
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
                    self.draft.step = Some(task.subject.clone());
                    self.add_pending(task.subject);
                }
                TaskStatus::Pending if was.is_none() => self.add_pending(task.subject),
                TaskStatus::Pending => drop(self.draft.step.take_if(|step| *step == task.subject)),
                TaskStatus::Dropped => {}
            }
        }
        let open = |task: &Task| matches!(task.status, TaskStatus::Pending | TaskStatus::InProgress);
        for gone in before.iter().filter(|old| !self.tasks.iter().any(|task| task.subject == old.subject && open(task)))
        {
            self.draft.pending.retain(|step| *step != gone.subject);
            self.draft.step.take_if(|step| *step == gone.subject);
        }
        let started = self.tasks.iter().rfind(|task| task.status == TaskStatus::InProgress);
        self.draft.step = self.draft.step.take().or(started.map(|task| task.subject.clone()));
        if self.tasks.len() > MOST_STEPS {
            self.tasks.retain(open);
            self.tasks.truncate(MOST_STEPS);
        }
    }

    fn add_pending(&mut self, step: String) {
        if self.draft.pending.len() < MOST_STEPS
            && !self.draft.pending.iter().any(|known| known.eq_ignore_ascii_case(&step))
        {
            self.draft.pending.push(step);
        }
    }

    /// While the host's task list has open tasks it is the authority on them, and a reply is not.
    fn take_reply(&mut self, closing: &Closing, turn: u32) {
        if closing.note.is_some() && self.handoff_given != Some(turn) {
            self.draft.handoff.clone_from(&closing.note);
        }
        let listed = |step: &String| self.tasks.iter().any(|task| task.subject == *step);
        let steps = self.draft.pending.iter().chain(&self.draft.step);
        let closed: Vec<_> = steps.filter(|step| !listed(step) && closing.closes(step)).cloned().collect();
        let tracked = self.draft.pending.iter().any(listed);
        closed.iter().chain(&closing.done).for_each(|step| self.finish(step));
        if !tracked && !closing.next.is_empty() {
            if !self.pending_given {
                self.draft.pending.clear();
            }
            closing.next.iter().for_each(|step| self.add_pending(step.clone()));
        }
    }

    fn amend(&mut self, given: Amendment, turn: u32) {
        self.pending_given |= given.pending.is_some();
        self.handoff_given = given.handoff.as_ref().map(|_| turn).or(self.handoff_given);
        self.saved = true;
        self.recorded &= given.task.is_none();
        let draft = &mut self.draft;
        for (field, given) in
            [(&mut draft.task, given.task), (&mut draft.step, given.step), (&mut draft.handoff, given.handoff)]
        {
            if let Some(text) = given {
                *field = (!text.is_empty()).then_some(text);
            }
        }
        for (field, given) in [
            (&mut draft.done, given.done),
            (&mut draft.pending, given.pending),
            (&mut draft.files, given.files),
            (&mut draft.warnings, given.warnings),
            (&mut draft.context, given.context),
        ] {
            if let Some(list) = given {
                *field = list;
            }
        }
    }

    pub fn last_test(&self) -> Option<&TestRun> {
        self.tests.iter().rfind(|run| run.check.role != Role::Lint)
    }

    pub fn draft(&self) -> Draft {
        let mut draft = Draft { tests: self.last_test().cloned(), ..self.draft.clone() };
        draft.files.truncate(20);
        draft
    }

    /// Whether a successor would miss anything.
    pub fn is_unrecorded(&self) -> bool {
        self.saved
            || !self.files.is_empty()
            || !self.commits.is_empty()
            || !self.recorded && !self.draft.pending.is_empty()
    }
}
