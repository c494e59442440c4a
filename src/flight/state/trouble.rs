//! Tracks errors until they are fixed, and files that are edited again and again while the tests keep failing.

use serde::{Deserialize, Serialize};

use crate::flight::analysis::symptom::Symptom;
use crate::flight::bounded::keep_latest;

/// After this many failing test runs, each following an edit to the same file, the agent is warned.
pub(crate) const LOOP_ROUNDS: u32 = 3;
/// A failure that takes more steps than this to go away has no fix that could be passed on.
const MOST_STEPS: usize = 6;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Trouble {
    open: Vec<Failure>,
    edited_since_tests: Vec<String>,
    rounds: Vec<(String, u32)>,
}

/// An error, and what has been done since it was last seen.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Failure {
    pub key: u64,
    pub line: String,
    pub command: String,
    routine: bool,
    seen: u32,
    pub edited: Vec<String>,
    pub ran: Vec<String>,
}

impl Trouble {
    pub fn failed(&mut self, command: &str, symptom: &Symptom) {
        let routine = symptom.is_routine;
        let seen = self.open.iter().find(|known| known.key == symptom.key).map_or(0, |known| known.seen) + 1;
        self.open.retain(|known| known.key != symptom.key && known.command != command);
        let (key, line, command) = (symptom.key, symptom.line.clone(), command.to_owned());
        keep_latest(&mut self.open, Failure { key, line, command, routine, seen, edited: vec![], ran: vec![] }, 4);
    }

    pub fn edited(&mut self, path: &str) {
        for list in self.open.iter_mut().map(|failure| &mut failure.edited).chain([&mut self.edited_since_tests]) {
            if !list.iter().any(|known| known == path) {
                keep_latest(list, path.to_owned(), MOST_STEPS + 1);
            }
        }
    }

    /// Notes a command that succeeded, and returns the failures that turn out to have been fixed.
    ///
    /// A command that passes with nothing done in between was flaky, and teaches no fix.
    pub fn succeeded(&mut self, command: &str, changes_things: impl FnOnce() -> bool) -> Vec<Failure> {
        // `FOO=1 make` and `make -j1` count as reruns of `make`, and what they add is the fix.
        let reruns = |failure: &mut Failure| format!(" {command} ").contains(&format!(" {} ", failure.command));
        let mut fixed: Vec<_> = self.open.extract_if(.., reruns).collect();
        for failure in fixed.iter_mut().filter(|failure| failure.command != command) {
            failure.ran.push(command.to_owned());
        }
        if !self.open.is_empty() && changes_things() {
            self.open.iter_mut().for_each(|failure| failure.ran.push(command.to_owned()));
        }
        let steps = |failure: &Failure| failure.edited.len() + failure.ran.len();
        self.open.retain(|failure| steps(failure) <= MOST_STEPS);
        fixed.retain(|failure| (1..=MOST_STEPS).contains(&steps(failure)) && (!failure.routine || failure.seen > 1));
        fixed
    }

    /// Notes a test run. Returns a file that has just reached [`LOOP_ROUNDS`] failing rounds, if there is one.
    pub fn tested(&mut self, passed: bool) -> Option<String> {
        let edited = std::mem::take(&mut self.edited_since_tests);
        if passed {
            self.rounds.clear();
            return None;
        }
        let mut looping = None;
        for path in edited {
            let known = self.rounds.iter().position(|(known, _)| *known == path);
            let rounds = known.map_or(0, |index| self.rounds.remove(index).1) + 1;
            looping = looping.or((rounds == LOOP_ROUNDS).then(|| path.clone()));
            keep_latest(&mut self.rounds, (path, rounds), 12);
        }
        looping
    }
}
