//! The reminders at an edit, a command and a failure, which must stay flat as entries and commits grow.

use serde_json::{Value, json};

use crate::fixture::{BUSY_FILE, busy_line};
use crate::harness::{Bench, Case, Target, report, time};
use crate::support::Repo;

const ROUNDS: usize = 100;

/// Each round is a new session, so that nothing has been said before.
fn case<'a>(label: &str, repo: &'a Repo, event: &'a str, fields: impl Fn(usize) -> Value + 'a) -> Case<'a> {
    let name = label.to_owned();
    Case::fw(label, repo, &["hook", "agent", "--host", "claude"]).stdin(move |round| {
        let mut payload = fields(round);
        payload["hook_event_name"] = event.into();
        payload["session_id"] = format!("{}-{round}", name.len()).into();
        payload["cwd"] = json!(repo.path);
        payload.to_string()
    })
}

fn edit(round: usize) -> Value {
    let line = busy_line(round * 7 % 1000);
    let input = json!({"file_path": BUSY_FILE, "old_string": line, "new_string": line.replace('=', "= retry() +")});
    json!({"tool_name": "Edit", "tool_input": input})
}

/// One error that a trap has, and one that none has.
fn failure(round: usize) -> Value {
    let errors = format!("error: worker {} lost its lease\nerror: cannot reach the mirror", round % 100 + 1);
    let error = format!("Exit code 1\n{}{errors}", "Compiling a crate\n".repeat(100));
    json!({"tool_name": "Bash", "tool_input": {"command": "make"}, "error": error})
}

pub fn run(bench: &Bench) {
    let repo = bench.busy_file(10_000, 1000);
    // This fills the index of words.
    repo.ok(&["search", "retry"]);
    let label = "An edit to a file with 1,000 commits, 10,000 entries";
    let [git, at_edit] = time(ROUNDS, [Case::rev_parse(&repo), case(label, &repo, "PreToolUse", edit)]);
    report(&at_edit, &git, Target::AtMost(5.0));

    let (few, many) = (bench.traps(100), bench.traps(10_000));
    let command = |_| json!({"tool_name": "Bash", "tool_input": {"command": "make deploy"}});
    let [few_failure, many_failure, few_command, many_command] = time(
        ROUNDS,
        [
            case("A failure, 100 traps", &few, "PostToolUseFailure", failure),
            case("A failure, 10,000 traps", &many, "PostToolUseFailure", failure),
            case("Before a command, 100 traps", &few, "PreToolUse", command),
            case("Before a command, 10,000 traps", &many, "PreToolUse", command),
        ],
    );
    report(&many_failure, &few_failure, Target::AtMost(1.5));
    report(&many_command, &few_command, Target::AtMost(1.5));
}
