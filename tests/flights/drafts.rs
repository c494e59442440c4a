use serde_json::json;

use crate::session::{Session, use_tool};
use crate::support::{Repo, World, assert_has, assert_lacks};

fn tested() -> (Repo, Session) {
    let repo = World::new().repo("a");
    repo.commit(".gitignore", "target\n", "Ignore builds");
    let session = Session::working(&repo, "s", "Fix the parser for Acme Ltd");
    repo.write("parser.rs", "fixed");
    session.edit("parser.rs");
    session.ran("cargo test", 0, "test result: ok. 3 passed; 0 failed");
    // File times come from a clock that may lag by one tick of the kernel.
    std::thread::sleep(std::time::Duration::from_millis(20));
    (repo, session)
}

#[test]
fn a_record_with_no_arguments_drafts_itself_and_its_evidence_is_of_this_tree() {
    let (repo, session) = tested();
    repo.write("target/ignored", "x");
    repo.git(&["add", "-A"]);
    repo.git(&["commit", "-qm", "Parse dates"]);
    session.ran("git commit -m 'Parse dates'", 0, "");
    session.todos(&[("Parse times", "pending")]);
    let record = repo.json(&["show", &session.repo.id(&["record"])]);
    assert_eq!((&record["title"], &record["health"]), (&json!("Parse dates"), &json!("green")));
    assert_eq!((&record["next"], &record["verify"]), (&json!(["Parse times"]), &json!("cargo test")));
    let log = repo.git(&["grep", "-h", "", "refs/flightwake/log"]);
    assert_has(&log, &repo.git(&["rev-parse", "HEAD^{tree}"]));
    assert_lacks(&log, "Acme");
}

#[test]
fn a_test_that_passed_before_the_last_change_is_no_evidence_whoever_made_it() {
    let changes: [fn(&Repo, &Session); 5] = [
        |_, session| _ = session.edit("parser.rs"),
        |repo, _| repo.write("parser.rs", "broken"),
        |repo, _| repo.write("new/file.rs", "x"),
        |repo, _| _ = repo.git(&["rm", "-q", "README.md"]),
        |repo, _| _ = repo.git(&["mv", "README.md", "README.txt"]),
    ];
    for change in changes {
        let (repo, session) = tested();
        change(&repo, &session);
        assert_has(&session.repo.fw(&["record", "-m", "Fixed", "--health", "green"]).fails(1), "needs evidence");
        assert_has(&session.repo.fw(&["record", "-m", "Fixed"]).stderr, "before the last change");
        assert_eq!(repo.json(&["status"])["health"], "yellow");
    }
}

#[test]
fn one_suite_that_fails_is_not_hidden_by_another_that_passes() {
    let (repo, session) = tested();
    session.ran("npm test 2>&1 | tail", 0, "Tests: 1 failed, 4 passed");
    session.ran("cargo test", 0, "");
    assert_has(&use_tool(&session.repo, "record", json!({"summary": "Half fixed"})).unwrap(), "`npm test` failed");
    assert_eq!(repo.json(&["status"])["health"], "red");
}

#[test]
fn a_failure_is_mended_by_a_wider_run_and_not_by_one_whose_name_begins_alike() {
    for (failed, passed, health) in [
        ("pytest a/b.py", "pytest a", "green"),
        ("pytest a", "pytest", "green"),
        ("npm run test:e2e", "npm run test", "red"),
    ] {
        let (repo, session) = tested();
        session.ran(failed, 1, "1 failed");
        session.ran(passed, 0, "3 passed");
        session.repo.ok(&["record", "-m", "Fixed"]);
        assert_eq!(repo.json(&["status"])["health"], health, "{failed}");
    }
}

#[test]
fn drafted_next_steps_keep_those_on_record_and_given_ones_replace_them() {
    let (repo, session) = tested();
    repo.ok(&["state", "set", "--next", "Ship it"]);
    session.todos(&[("Parse times", "pending")]);
    session.repo.ok(&["record", "-m", "Dates"]);
    assert_eq!(repo.json(&["state"])["next"], json!(["Parse times", "Ship it"]));
    session.repo.ok(&["record", "-m", "More", "--next", "Rest"]);
    assert_eq!(repo.json(&["state"])["next"], json!(["Rest"]));
}

#[test]
fn a_handoff_drafts_its_steps_files_and_tests() {
    let (repo, session) = tested();
    session.todos(&[("Parse dates", "completed"), ("Parse times", "pending")]);
    let handoff =
        repo.json(&["show", &session.repo.id(&["handoff", "--scope", "Parsing", "--done-when", "Times parse"])]);
    assert_eq!((&handoff["next"], &handoff["done"]), (&json!(["Parse times"]), &json!(["Parse dates"])));
    assert_eq!((&handoff["file"], &handoff["tests"]), (&json!(["parser.rs"]), &json!("`cargo test` passed")));
}

#[test]
fn tests_of_another_project_are_no_evidence() {
    let repo = World::new().repo("a");
    let session = Session::working(&repo, "s", "Fix the parser");
    session.ran("cd ../other && cargo test", 0, "test result: ok. 3 passed; 0 failed");
    session.repo.ok(&["record", "-m", "Fixed"]);
    assert_eq!(repo.json(&["status"])["health"], "yellow");
}

#[test]
fn a_subagents_edits_are_the_flights_and_its_task_list_is_not() {
    let (_, session) = tested();
    session.todos(&[("Parse times", "pending")]);
    let todos = json!({"todos": [{"content": "Look around", "status": "pending"}]});
    for (tool, input) in [("TodoWrite", todos), ("Edit", json!({"file_path": "lexer.rs"}))] {
        session.send("PostToolUse", json!({"agent_id": "x", "tool_name": tool, "tool_input": input}));
    }
    let draft = session.repo.json(&["checkpoint"]);
    assert_eq!((&draft["pending"], &draft["files"][0]), (&json!(["Parse times"]), &json!("lexer.rs")));
}

#[test]
fn a_finished_step_closes_its_namesake_on_record_and_no_step_that_merely_has_its_words() {
    let (repo, session) = tested();
    repo.ok(&["state", "set", "--next", "Fix the login", "--next", "Parse dates"]);
    session.todos(&[("fix", "completed"), ("parse dates", "completed"), ("Ship it", "pending")]);
    session.repo.ok(&["record", "-m", "Dates"]);
    assert_eq!(repo.json(&["state"])["next"], json!(["Ship it", "Fix the login"]));
}
