//! A checkpoint keeps a pasted plan, and takes its task from what "carry on" refers to.

use serde_json::json;

use crate::session::Session;
use crate::support::{Repo, World, assert_has, assert_lacks};

fn plan() -> String {
    let background = "It is slow and tangled. ".repeat(16);
    format!(
        "Carry out this plan:\n# Split the importer\n{background}\n## Steps\n1. Extract the reader\n2. Cache rows\n\nThe plan is in docs/split.md"
    )
}

fn handoff(repo: &Repo, scope: &str) -> String {
    repo.id(&["handoff", "--scope", scope, "--done-when", "tests pass", "--next", "Open bounds.py"])
}

#[test]
fn a_plan_survives_later_prompts_a_compaction_and_a_takeover_but_enters_no_record() {
    let repo = World::new().repo("a");
    let session = Session::working(&repo, "s", &plan());
    session.prompt(&format!("{}\n1. Yes\n2. The second", "About your questions. ".repeat(20)));
    let line = "- Plan: docs/split.md; Extract the reader; Cache rows";
    assert_has(&session.start("compact"), line);
    session.repo.ok(&["checkpoint"]);
    session.send("SessionEnd", json!({"reason": "exit"}));

    let next = Session::working(&repo, "next", "pick up where we left off");
    assert_has(&next.start("compact"), line);
    next.repo.record("Split it");
    assert!(!repo.ok(&["state"]).contains("Cache rows"));
    next.prompt("Now fix the exporter");
    assert_lacks(&next.start("compact"), "Cache rows");
}

#[test]
fn carrying_on_takes_the_task_from_the_open_handoff() {
    for prompt in ["carry on", "OK, let's keep going", "Continue from the handoff.", "請繼續", "続きからお願いします"]
    {
        let repo = World::new().repo("a");
        let id = handoff(&repo, "Add the bounds");
        let saved = Session::working(&repo, "s", prompt).repo.json(&["checkpoint"]);
        assert_eq!(saved["task"], format!("Add the bounds [{}]", &id[..8]), "{prompt}");
        assert_eq!((&saved["plan"]["steps"], &saved["pending"]), (&json!(["Open bounds.py"]), &json!([])));
    }
}

#[test]
fn a_named_handoff_is_taken_and_a_greeting_or_a_new_request_takes_none() {
    let repo = World::new().repo("a");
    let older = handoff(&repo, "Older work");
    handoff(&repo, "Newer work");
    let task = |id, prompt: &str| Session::working(&repo, id, prompt).repo.json(&["checkpoint"])["task"].clone();
    assert_eq!(task("a", "hello"), json!(null));
    assert_eq!(task("b", "Continue the audit of refunds"), "Continue the audit of refunds");
    assert_has(task("c", &format!("continue with handoff {}", &older[..8])).as_str().unwrap(), "Older work");
}
