//! What one line of a journal can say.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::entry::Id;
use crate::flight::analysis::check_command::{Check, Role};
use crate::flight::analysis::plan::{OPENING_CHARS, Plan};
use crate::flight::analysis::prose::ReplySummary;
use crate::flight::bounded::excerpt;
use crate::git::Oid;
use crate::guard::Finding;
use crate::hosts::event::{Source, TaskChange};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct JournalLine {
    pub at: DateTime<Utc>,
    pub turn: u32,
    pub what: Activity,
}

/// Something that happened in a flight. Paths are relative to the work tree.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Activity {
    Started(Source),
    Prompt(String),
    /// The last prompt had a plan in it, or named one's file.
    Planned(Plan),
    /// The flight took up a task from the log, or from another checkpoint.
    TookOver {
        task: String,
        plan: Plan,
    },
    /// The last prompt was not the person's, but a hook's reason for blocking a stop.
    Retracted,
    Edit(String),
    /// A shell command. `error` is the line of its output that best explains a failure.
    Command {
        command: String,
        exit: Option<i32>,
        failed: bool,
        error: Option<String>,
    },
    Test(TestRun),
    Commit(Commit),
    Tasks(TaskChange),
    Replied(ReplySummary),
    Compaction {
        tokens: Option<u64>,
    },
    /// An explicit checkpoint, with the fields that were given.
    Saved(Amendment),
    /// A record was written, which covers the work so far.
    Recorded {
        id: Id,
    },
    Finding(Finding),
    /// These turns were undone.
    Rewound(Vec<u32>),
    Ended,
}

impl Activity {
    /// What the journal keeps of a prompt: its opening, and any plan in it.
    pub fn of_prompt(text: &str) -> Vec<Self> {
        let plan = Some(Plan::in_prompt(text)).filter(|plan| !plan.is_empty());
        [Self::Prompt(excerpt(text, OPENING_CHARS))].into_iter().chain(plan.map(Self::Planned)).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Commit {
    /// Unknown when only a transcript tells of the commit.
    pub id: Option<Oid>,
    pub subject: String,
    /// Whether it amends the commit before it.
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
    /// The runner's summary line, such as `12 passed`.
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

    /// Whether this run passed after `failed`, and included everything that `failed` ran.
    pub fn mends(&self, failed: &Self) -> bool {
        let is_same_tool = self.check.tool == failed.check.tool && self.directory == failed.directory;
        // `make test` includes `go test ./cart` if Go's summary appears in its output. Two different tasks may be two
        // different suites, so this applies only to a direct run.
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

/// The fields of a checkpoint that were given explicitly. Each replaces only the observed field of the same name.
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
