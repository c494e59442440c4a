//! What a finished tool call adds to the journal. Hooks and transcripts both come through here, and are masked here.

use std::path::Path;

use chrono::{DateTime, Utc};

use super::event::{Action, Call, Outcome, Task, TaskChange};
use super::journal::What;
use super::journal::work::{Commit, MOST_STEPS, TestRun};
use super::signs::check_command::{Check, Role};
use super::signs::symptom::{self, Symptom};
use super::signs::test_run::{self, Declared, Verdict};
use super::{Flights, excerpt};
use crate::git::Oid;
use crate::guard::shell::{self, Script};

/// Paths are relative to the work tree, and those outside it are left out.
#[derive(Debug, Default)]
pub struct Facts {
    pub edited: Vec<String>,
    pub read: Vec<String>,
    pub ran: Option<Ran>,
    pub tasks: Option<TaskChange>,
}

#[derive(Debug)]
pub struct Ran {
    /// Masked, and cut short.
    pub command: String,
    pub script: Script,
    pub exit: Option<i32>,
    pub failed: bool,
    pub symptom: Option<Symptom>,
    /// The tests and other checks that it ran. Their directories are relative to the root.
    pub verdicts: Vec<Verdict>,
}

impl Ran {
    /// None if it ran no tests.
    pub fn tests_passed(&self) -> Option<bool> {
        tests_passed(&self.verdicts)
    }
}

/// More than this in one call is a bulk change, of which the first files say enough.
const MOST_PATHS: usize = 50;

impl Facts {
    /// `declared` gives the commands of `flightwake.check`.
    pub fn of(
        flights: &Flights,
        cwd: &Path,
        call: &Call,
        outcome: &Outcome,
        declared: impl FnOnce() -> Vec<Declared>,
    ) -> Self {
        let inside = |path: &Path| flights.relative(path).map(|path| excerpt(&path, 300));
        let mut facts = Self::default();
        match &call.action {
            Action::Shell { command } => {
                let script = shell::read(command);
                let file = |path: String| {
                    let path = Path::new(&shell::join(&cwd.to_string_lossy(), &path)).to_owned();
                    inside(&path).filter(|_| path.is_file())
                };
                // What a command prints is kept in a file to be read, and is no edit to the project.
                let is_log = |path: &String| path.ends_with(".log") || path.ends_with(".out");
                facts.edited =
                    script.written().filter(|path| !is_log(path)).take(MOST_PATHS).filter_map(file).collect();
                // Codex has no tool for reading, and uses `cat` and `sed`.
                let readers = script.commands.iter().filter(|command| {
                    matches!(command.program.as_str(), "cat" | "sed" | "head" | "tail" | "nl" | "bat" | "less")
                });
                let named = readers.flat_map(|one| one.args.iter().map(|arg| shell::join(&one.directory, arg)));
                facts.read = named.take(MOST_PATHS).filter_map(file).collect();
                let mut verdicts = test_run::of(command, &script, outcome, declared);
                // Another project's tests say nothing of this one.
                verdicts.retain_mut(|verdict| {
                    let directory = directory_of(flights, cwd, &verdict.directory);
                    directory.map(|directory| verdict.directory = directory).is_some()
                });
                let failed = outcome.failed || tests_passed(&verdicts) == Some(false);
                let symptom = failed.then(|| symptom::of(&outcome.output)).flatten();
                let command = excerpt(command, 200);
                facts.ran = Some(Ran { command, script, exit: outcome.exit, failed, symptom, verdicts });
            }
            _ if outcome.failed => {}
            Action::Edit { paths, .. } => {
                facts.edited = paths.iter().take(MOST_PATHS).filter_map(|path| inside(path)).collect()
            }
            Action::Read { path } => facts.read.extend(inside(path)),
            Action::Tasks(change) => facts.tasks = Some(masked(change)),
            Action::Other => {}
        }
        facts
    }

    /// `head` is HEAD when the call ended.
    pub fn lines(&self, began: Option<DateTime<Utc>>, ended: DateTime<Utc>, head: Option<Oid>) -> Vec<What> {
        let mut lines: Vec<_> = self.edited.iter().cloned().map(What::Edit).collect();
        lines.extend(self.tasks.clone().map(What::Tasks));
        if let Some(Ran { command, exit, failed, symptom, verdicts, .. }) = &self.ran {
            let error = symptom.as_ref().map(|symptom| symptom.line.clone());
            lines.push(What::Command { command: command.clone(), exit: *exit, failed: *failed, error });
            let millis = began.map_or(0, |began| (ended - began).num_milliseconds().max(0) as u64);
            lines.extend(verdicts.iter().map(|verdict| {
                What::Test(TestRun {
                    command: TestRun::name_in(&verdict.directory, &verdict.command),
                    check: masked_check(&verdict.check),
                    directory: verdict.directory.clone(),
                    runner: verdict.runner.to_owned(),
                    ran_tests: verdict.ran_tests,
                    passed: verdict.passed,
                    exit: *exit,
                    summary: verdict.summary.clone(),
                    millis,
                    began: began.filter(|_| !verdict.writes_first),
                    ended,
                    head,
                    outdated: verdict.outdated,
                })
            }));
        }
        lines
    }

    /// The commits that the command line itself describes, for when git was not watched as it ran.
    pub fn described_commits(&self) -> Vec<Commit> {
        let commands = self.ran.iter().filter(|ran| ran.exit == Some(0)).flat_map(|ran| &ran.script.commands);
        let commits = commands.filter(|command| {
            command.program == "git" && command.arguments.operands.first().is_some_and(|verb| verb == "commit")
        });
        let described = commits.filter_map(|command| {
            let takes_message = |arg: &String| {
                arg == "--message" || !arg.starts_with("--") && arg.starts_with('-') && arg.ends_with('m')
            };
            let message = command.args.get(command.args.iter().position(takes_message)? + 1)?;
            let amends = command.args.iter().any(|arg| arg == "--amend");
            Some(Commit { id: None, subject: excerpt(message.lines().next()?, 160), amends })
        });
        described.collect()
    }
}

fn tests_passed(verdicts: &[Verdict]) -> Option<bool> {
    let tests = verdicts.iter().filter(|verdict| verdict.check.role != Role::Lint && verdict.ran_tests != Some(false));
    tests.map(|verdict| verdict.passed).min()
}

/// Where a command that went to `directory` ran, from the root. None if that is outside the work tree.
fn directory_of(flights: &Flights, cwd: &Path, directory: &str) -> Option<String> {
    let joined = shell::join(&cwd.to_string_lossy(), directory);
    // Some hosts report the directory that the command ended in.
    let has_moved = cwd.ends_with(directory) && !Path::new(&joined).exists();
    let file = flights.relative(&if has_moved { cwd } else { Path::new(&joined) }.join("any"))?;
    Some(excerpt(file.strip_suffix("any")?.trim_end_matches('/'), 200))
}

fn masked_check(check: &Check) -> Check {
    let mask = |words: &[String]| words.iter().take(20).map(|word| excerpt(word, 160)).collect();
    Check { tool: excerpt(&check.tool, 160), filters: mask(&check.filters), variants: mask(&check.variants), ..*check }
}

fn masked(change: &TaskChange) -> TaskChange {
    let mask = |text: &String| excerpt(text, 160);
    match change {
        TaskChange::Replace(tasks) => {
            let task = |task: &Task| Task { subject: mask(&task.subject), ..task.clone() };
            TaskChange::Replace(tasks.iter().take(4 * MOST_STEPS).map(task).collect())
        }
        TaskChange::Set { id, subject, status } => {
            TaskChange::Set { id: mask(id), subject: subject.as_ref().map(mask), status: *status }
        }
    }
}
