//! `tour`: a scripted story, run with the real commands in a scratch repository.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::commands::{Context, DONE, Outcome};
use crate::error::{Error, Result};
use crate::render::terminal::{BOLD, DIM, paint};

/// Run the real commands through a short story, in a scratch repository
#[derive(clap::Args)]
pub(crate) struct Args {}

enum Step {
    Say(&'static str),
    /// Writes a file, and commits it with this subject.
    Commit(&'static str, &'static str, &'static str),
    /// A `git` command line, and the exit code that the story expects.
    Run(&'static str, i32),
}

use Step::{Commit, Run, Say};

const STORY: &[Step] = &[
    Say("A small job queue, with one commit. Set it up:"),
    Commit("queue.sh", "run_jobs() { :; }\n", "Start the job queue"),
    Run("git flightwake init --agents none", 0),
    Say("Write down a choice as you make it. The next commit takes it along."),
    Run(
        "git flightwake decide 'Retry a job three times' --why 'The mail server drops one call in ten' --instead-of 'Retry for ever'",
        0,
    ),
    Commit("retry.sh", "MAX_TRIES=3\n", "Retry failed jobs"),
    Say("Something bites. A trap keeps it for whoever touches that file next."),
    Run(
        "git flightwake trap retry-sends-twice --symptom 'A customer got the same mail twice' --cause 'retry.sh repeats a job that timed out after it was sent' --fix 'Give each job a key, and check it before sending'",
        0,
    ),
    Commit("keys.sh", "job_key() { echo \"$1\"; }\n", "Give each job a key"),
    Say("Wrap up. Green is a claim that needs evidence, so --verify runs a command and keeps the result."),
    Run(
        "git flightwake record -m 'Jobs retry safely' --state 'Retries work; nothing reports a job that gave up' --doing 'Report dead jobs' --next 'Start in retry.sh' --verify 'git grep -q MAX_TRIES'",
        0,
    ),
    Say("Plain git now shows the why, and the work tree has no file of ours."),
    Run("git log -2", 0),
    Say("Three commits go by with no record. The hook says so once, and `check` fails, as it would in CI."),
    Commit("dead.sh", "dead_jobs() { :; }\n", "List dead jobs"),
    Commit("alert.sh", "alert() { :; }\n", "Alert on a dead job"),
    Commit("purge.sh", "purge() { :; }\n", "Purge dead jobs after a week"),
    Run("git flightwake check", 1),
    Say("A fresh session starts from the brief alone."),
    Run("git flightwake coldstart", 0),
    Say("Months later, ask why a line is as it is."),
    Run("git flightwake why retry.sh:1", 0),
];

pub(crate) fn run(_args: &Args, context: &Context) -> Outcome {
    let scratch = ScratchRepo::new()?;
    let mut out = context.sink(false);
    let mut steps = Vec::new();
    for step in STORY {
        let (line, code) = match *step {
            Say(text) if !context.json => {
                writeln!(out, "\n{}", paint(DIM, format!("# {text}")))?;
                continue;
            }
            Say(_) => continue,
            Commit(path, content, subject) => {
                std::fs::write(scratch.repo.join(path), content)?;
                scratch.run(&format!("git add {path}"), 0)?;
                (format!("git commit -q -m '{subject}'"), 0)
            }
            Run(line, code) => (line.to_owned(), code),
        };
        let printed = scratch.run(&line, code)?;
        if !context.json {
            write!(out, "{}\n{printed}", paint(BOLD, format!("$ {line}")))?;
            out.flush()?;
        }
        steps.push(serde_json::json!({"command": line, "output": printed}));
    }
    drop(out);
    context.show(
        || serde_json::json!({"repository": scratch.repo, "steps": steps}),
        || format!("\nThe repository is yours to explore or delete: {}\n", scratch.repo.display()),
    )?;
    DONE
}

/// A repository that none of the user's git settings, hooks or variables reach.
struct ScratchRepo {
    repo: PathBuf,
}

impl ScratchRepo {
    fn new() -> Result<Self> {
        let scratch = Self { repo: tempfile::Builder::new().prefix("flightwake-tour-").tempdir()?.keep() };
        scratch.run("git init -q --initial-branch=main", 0)?;
        scratch.run("git config user.name Tour", 0)?;
        scratch.run("git config user.email tour@example.com", 0)?;
        Ok(scratch)
    }

    /// Runs a command line that starts with `git`, and returns its output and then its errors.
    fn run(&self, line: &str, expected: i32) -> Result<String> {
        let words = shlex::split(line).unwrap_or_default();
        // The tour runs the very lines that it prints, as the reader's shell would, but always with this executable.
        let (program, args) = match words[1].as_str() {
            "flightwake" => (std::env::current_exe()?, &words[2..]),
            _ => (words[0].clone().into(), &words[1..]),
        };
        let output = isolate(Command::new(program).args(args).current_dir(&self.repo).stdin(Stdio::null()), &self.repo)
            .output()?;
        let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        if output.status.code() != Some(expected) {
            return Err(
                Error::new(format!("`{line}` failed: {printed}")).hint(format!("look in {}", self.repo.display()))
            );
        }
        Ok(printed)
    }
}

fn isolate<'c>(command: &'c mut Command, repo: &Path) -> &'c mut Command {
    let is_inherited = |name: &str| {
        ["PATH", "SYSTEMROOT", "TMPDIR", "TEMP", "TMP", "TZ", "GIT_EXEC_PATH"].contains(&name.to_uppercase().as_str())
    };
    command.env_clear().envs(std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_inherited)));
    command.env("HOME", repo.join(".git")).env("GIT_CONFIG_NOSYSTEM", "1")
}
