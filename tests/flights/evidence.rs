//! When a test run that the flight saw is enough for green.

use crate::session::Session;
use crate::support::{Repo, World, assert_has, assert_lacks};

const PASSED: &str = "3 passed in 0.1s";
const FAILED: &str = "1 failed, 2 passed in 0.1s";

/// A command, its exit code and its output. `edit` stands for a change to a file.
type Step = (&'static str, i32, &'static str);
const EDIT: Step = ("edit", 0, "");

fn after(settings: &str, steps: &[Step]) -> Repo {
    let repo = World::new().repo("a");
    repo.commit(".flightwakeconfig", settings, "Share settings");
    let session = Session::working(&repo, "s", "Fix the cart");
    for &(command, exit, output) in steps {
        if command == EDIT.0 { drop(session.edit("README.md")) } else { drop(session.ran(command, exit, output)) }
    }
    session.repo.clone()
}

fn health_after(settings: &str, steps: &[Step]) -> String {
    let repo = after(settings, steps);
    repo.ok(&["record", "-m", "Fixed"]);
    repo.ok(&["coldstart"]).lines().find_map(|line| line.strip_prefix("Health: ")).unwrap().to_owned()
}

#[test]
fn with_no_declared_check_green_takes_all_the_tests_and_no_failure_left_standing() {
    let go = "ok  \tshop/cart\t0.1s";
    let cases: [(&[Step], &str, &str); 9] = [
        (&[("git status; pytest -q 2>&1 | tail -3", 0, PASSED)], "green", "`pytest -q` passed"),
        (&[("pytest", 0, PASSED), ("pytest -k cart", 0, PASSED)], "green", "`pytest` passed"),
        (&[("pytest -k cart", 0, PASSED)], "yellow", "only a part"),
        (&[("npm test", 0, "no tests yet")], "yellow", "no test that ran"),
        (&[("pytest", 1, FAILED), EDIT, ("pytest a.py", 0, PASSED)], "yellow", "`pytest` failed and"),
        (&[("mypy", 1, "Found 4 errors"), EDIT, ("pytest", 0, PASSED)], "yellow", "`mypy` failed and"),
        (&[("mypy a.py", 1, "Found 4 errors"), EDIT, ("mypy . && pytest", 0, PASSED)], "green", "`pytest`"),
        (&[("go test ./cart", 1, "FAIL"), EDIT, ("mise run test", 0, go)], "green", "`mise run test`"),
        (&[("go test ./cart", 0, go), ("mise run test", 1, "FAIL")], "red", "`mise run test` failed"),
    ];
    for (steps, health, reason) in cases {
        let line = health_after("", steps);
        assert!(line.starts_with(health) && line.contains(reason), "{steps:?}: {line}");
    }
}

#[test]
fn every_declared_check_must_pass_and_nothing_else_stands_in_for_one() {
    let settings = "[flightwake]\n\tcheck = ./gate --all && make lint\n";
    let cases: [(&[Step], &str, &str); 5] = [
        (&[("pytest", 0, PASSED)], "yellow", "`gate --all` has not passed"),
        (&[("./gate --all", 0, "")], "yellow", "`make lint` has not passed"),
        (&[("./gate --all", 0, ""), EDIT, ("make lint", 0, "")], "yellow", "`gate --all` has not passed"),
        (&[("pytest e2e", 1, FAILED), ("./gate --all && make lint", 0, "")], "green", "measured"),
        (&[("./gate --all", 0, ""), ("make lint", 2, "")], "red", "`make lint` failed"),
    ];
    for (steps, health, reason) in cases {
        let line = health_after(settings, steps);
        assert!(line.starts_with(health) && line.contains(reason), "{steps:?}: {line}");
    }
    let with_variable = "[flightwake]\ncheck = SLOW=1 pytest\n";
    assert_has(&health_after(with_variable, &[("pytest", 0, PASSED)]), "`SLOW=1 pytest` has not passed");
    assert_has(&health_after(with_variable, &[("SLOW=1 pytest | tail", 0, PASSED)]), "green");
    assert_has(&health_after("[flightwake", &[("pytest", 0, PASSED)]), "cannot be read");
}

#[test]
fn a_partial_run_becomes_green_only_on_someones_word() {
    let repo = after("", &[("pytest -k cart", 0, PASSED)]);
    assert_has(&repo.fw(&["record", "-m", "Fixed", "--health", "green"]).fails(1), "only a part");
    assert_has(&repo.fw(&["record", "-m", "Fixed"]).stderr, "Health is yellow");
    repo.ok(&["state", "set", "--next", "Ship it"]);
    assert_has(&repo.fw(&["state", "set", "--health", "green"]).fails(1), "only a part");
    repo.ok(&["record", "-m", "Fixed", "--tests", "CI passed", "--health", "green"]);
    assert_has(&repo.ok(&["status"]), "green (stated: CI passed)");
}

#[test]
fn evidence_is_refused_when_git_cannot_say_what_is_uncommitted() {
    let repo = World::new().repo("a");
    repo.git(&["config", "status.showUntrackedFiles", "bogus"]);
    assert_has(&repo.fw(&["record", "-m", "Fixed", "--tests", "all pass"]).fails(1), "git status");
    assert_has(&repo.fw(&["state", "set", "--tests", "all pass"]).fails(1), "git status");
    repo.record("A record with no evidence is still kept");
}

#[test]
fn an_imported_states_reason_for_its_health_is_in_the_brief() {
    for (comment, is_shown) in [("the migration is untested", true), ("green | yellow (unverified) | red", false)] {
        let repo = World::new().repo("a");
        let state = format!("---\nhealth: yellow # {comment}\n---\n\n# Where we are\n\nHalf way.\n");
        repo.commit(".flightwake/STATE.md", &state, "Keep notes");
        repo.ok(&["import"]);
        repo.ok(&["state", "set", "--next", "Ship it"]);
        (if is_shown { assert_has } else { assert_lacks })(&repo.ok(&["coldstart"]), comment);
    }
}

#[test]
fn a_failure_in_a_chain_or_in_any_programs_summary_stands_until_that_check_passes() {
    let (chain, mocha) = (("pytest && npm test", 137, "Killed"), ("npm test", 0, "  3 passing (4ms)"));
    let (e2e_fails, pytest) = (("./e2e.sh 2>&1 | tail", 0, FAILED), ("pytest", 0, PASSED));
    let cases: [(&[Step], &str); 7] = [
        (&[chain, mocha], "red"),
        (&[chain, EDIT, mocha], "yellow"),
        (&[chain, mocha, pytest], "green"),
        (&[e2e_fails, EDIT, pytest], "yellow"),
        (&[e2e_fails, ("./e2e.sh", 0, PASSED), pytest], "green"),
        (&[("./e2e.sh", 0, PASSED)], "yellow"),
        (&[("docker logs ci", 0, FAILED), ("sleep 1; cat ci.log", 0, FAILED), pytest], "green"),
    ];
    for (steps, health) in cases {
        let line = health_after("", steps);
        assert!(line.starts_with(health), "{steps:?}: {line}");
    }
}

#[test]
fn wrapper_options_and_variables_that_may_choose_tests_are_not_green() {
    let declared = "[flightwake]\ncheck = pytest\ncheck = ./ci.sh\n";
    for (settings, command, health) in [
        ("", "uv run --directory ../other pytest", "yellow"),
        ("", "uv run --package core pytest", "yellow"),
        ("", "export PYTEST_ADDOPTS=tests/a.py; pytest", "yellow"),
        ("", "cargo test -pcore", "yellow"),
        ("", "export CI=1 PYTEST_ADDOPTS=-q; uv run --frozen pytest", "green"),
        (declared, "./ci.sh && export PYTEST_ADDOPTS=--lf && pytest", "yellow"),
        (declared, "pytest && SKIP_TESTS=1 ./ci.sh", "yellow"),
        (declared, "pytest && NO_COLOR=1 ./ci.sh", "green"),
        ("[flightwake]\ncheck = uv run --package core pytest\n", "uv run --package core pytest", "green"),
    ] {
        let line = health_after(settings, &[(command, 0, PASSED)]);
        assert!(line.starts_with(health), "{command}: {line}");
    }
}

/// Lets the file system's clock, which is coarse, pass the present.
fn tick() {
    std::thread::sleep(std::time::Duration::from_millis(30));
}

#[test]
fn a_source_file_that_changes_during_a_run_outdates_it_and_a_lock_file_does_not() {
    for (file, health) in [("cart.py", "yellow"), ("uv.lock", "green")] {
        let repo = World::new().repo("a");
        repo.commit(file, "before", "Add a file");
        let session = Session::working(&repo, "s", "Fix the cart");
        let mut call = serde_json::json!({"tool_name": "Bash", "tool_input": {"command": "pytest"}});
        session.send("PreToolUse", call.clone());
        tick();
        repo.write(file, "after");
        call["tool_response"] = serde_json::json!({"stdout": PASSED, "stderr": "", "interrupted": false});
        session.send("PostToolUse", call);
        session.repo.ok(&["record", "-m", "Fixed"]);
        assert_eq!(repo.json(&["status"])["health"], health, "{file}");
    }
}

#[test]
fn a_change_in_a_submodule_outdates_a_run() {
    let world = World::new();
    let (library, repo) = (world.repo("library"), world.repo("a"));
    library.commit("src/a", "works", "Add a");
    repo.git(&["-c", "protocol.file.allow=always", "submodule", "add", "-q", &library.url(), "lib"]);
    repo.git(&["commit", "-qm", "Add the library"]);
    let session = Session::working(&repo, "s", "Fix the cart");
    session.ran("pytest", 0, PASSED);
    tick();
    repo.write("lib/src/a", "broken");
    session.repo.ok(&["record", "-m", "Fixed"]);
    assert_eq!(repo.json(&["status"])["health"], "yellow");
}
