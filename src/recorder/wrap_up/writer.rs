//! The [`StateWriter`], and what a caller gives it.

use crate::entry::{Content, Health, Run};
use crate::git::Oid;
use crate::recorder::base::Recorder;

/// How the next STATE differs from the current one. What it does not name is carried forward.
#[derive(Clone, Debug, Default)]
pub struct StateChange {
    /// Where we are.
    pub state: Option<String>,
    /// Replaces the next steps, unless empty.
    pub next: Vec<String>,
    /// Opens items.
    pub doing: Vec<String>,
    /// Closes open items, each by a part of its text, or handoffs by id.
    pub done: Vec<String>,
    /// Adds standing facts.
    pub facts: Vec<String>,
    pub health: Option<Health>,
    /// Stated evidence.
    pub tests: Option<String>,
    pub measured: Option<Measured>,
    /// The whole STATE, in place of what would be carried forward.
    pub replacement: Option<Content>,
}

impl StateChange {
    pub fn is_empty(&self) -> bool {
        [&self.next, &self.doing, &self.done, &self.facts].iter().all(|list| list.is_empty())
            && (&self.state, self.health, &self.tests, &self.replacement) == (&None, None, &None, &None)
            && self.measured.is_none()
    }

    pub(crate) fn has_evidence(&self) -> bool {
        self.measured.is_some() || self.tests.is_some()
    }
}

/// A command that was run, or seen to run, on known contents.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Measured {
    pub command: String,
    pub run: Run,
    /// Its last lines, with secrets masked.
    pub output: String,
    pub tree: Option<Oid>,
    /// Why a run that was seen to pass is not enough for green.
    #[serde(default)]
    pub missing: Option<String>,
}

/// Writes STATEs and records.
pub struct StateWriter<'r> {
    pub(super) recorder: &'r Recorder,
}

impl<'r> StateWriter<'r> {
    pub fn new(recorder: &'r Recorder) -> Self {
        Self { recorder }
    }
}
