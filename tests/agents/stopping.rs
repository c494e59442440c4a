use serde_json::json;

use crate::session::Session;
use crate::support::{Repo, World, assert_has};

fn commit_thrice(repo: &Repo, name: &str) {
    (0..3).for_each(|n| _ = repo.work(&format!("{name}{n}")));
}

#[test]
fn stop_blocks_once_for_each_head_while_the_flights_commits_are_unrecorded() {
    let repo = World::new().repo("a");
    repo.record("Begun");
    let session = Session::working(&repo, "s", "Add things");
    repo.work("first");
    assert_eq!(session.stop("One."), None);
    session.prompt("More");
    commit_thrice(&repo, "a");
    assert_has(&session.stop("Four.").unwrap(), "4 commits are not recorded");
    assert!(session.send("Stop", json!({"stop_hook_active": true})).is_null());
    assert_eq!(session.stop("Still four."), None);
    repo.work("fifth");
    assert!(session.send("Stop", json!({"stop_hook_active": true})).is_null());
    assert!(session.stop("Five.").is_some());
    repo.work("sixth");
    session.repo.record("Added things");
    assert_eq!(session.stop("Recorded."), None);
}

#[test]
fn the_commits_of_teammates_are_a_line_in_the_brief_and_never_a_block() {
    let world = World::new();
    let remote = world.remote();
    let (a, b) = (world.clone_of(&remote, "a", &[]), world.clone_of(&remote, "b", &[]));
    a.git(&["config", "flightwake.private", "true"]);
    a.record("Begun");
    commit_thrice(&a, "earlier");
    let session = Session::new(&a, "s");
    assert_has(&session.start("startup"), "Lag: 3 unrecorded commits");
    session.prompt("Catch up");
    commit_thrice(&b, "theirs");
    b.git(&["push", "-q"]);
    a.git(&["pull", "-q", "--rebase"]);
    session.ran("git pull --rebase", 0, "");
    assert_eq!(session.stop("Pulled."), None);
}

#[test]
fn commits_by_the_person_or_by_another_agent_are_not_this_flights() {
    let repo = World::new().repo("a");
    repo.record("Begun");
    let (reader, writer) = (Session::working(&repo, "reader", "Explain"), Session::working(&repo, "writer", "Add"));
    commit_thrice(&repo, "a");
    writer.ran("git commit -m x", 0, "");
    assert_eq!(reader.stop("Explained."), None);
    assert!(writer.stop("Added.").is_some());
    commit_thrice(&repo, "by-hand");
    reader.prompt("Explain more");
    assert_eq!(reader.stop("Explained again."), None);
}

#[test]
fn entries_left_unpublished_block_only_on_a_pushed_branch_and_only_their_writer() {
    let world = World::new();
    let repo = world.clone_of(&world.remote(), "a", &[]);
    repo.git(&["switch", "-qc", "topic"]);
    let session = Session::working(&repo, "s", "Add a thing");
    repo.work("thing");
    session.repo.record("Added a thing");
    assert_eq!(session.stop("Not pushed."), None);
    repo.git(&["push", "-qu", "origin", "topic"]);
    assert_has(&session.stop("Pushed.").unwrap(), "git flightwake sync");
    assert_eq!(session.stop("Pushed, I said."), None);
    assert_eq!(Session::working(&repo, "later", "Explain").stop("Explained."), None);
}

#[test]
fn a_first_session_is_asked_for_the_first_record_once_it_has_made_three_commits() {
    let repo = World::new().repo("a");
    commit_thrice(&repo, "old");
    let session = Session::working(&repo, "s", "Add things");
    repo.work("first");
    assert_eq!(session.stop("One."), None);
    session.prompt("More");
    commit_thrice(&repo, "a");
    assert_has(&session.stop("Four.").unwrap(), "4 commits are not recorded, and there is no STATE");
    assert_eq!(session.stop("Still four."), None);
}

#[test]
fn with_no_reflog_the_commits_of_a_command_that_commits_are_the_flights() {
    let repo = World::new().repo("a");
    repo.record("Begun");
    repo.git(&["config", "core.logAllRefUpdates", "false"]);
    std::fs::remove_dir_all(repo.path.join(".git/logs")).ok();
    let session = Session::working(&repo, "s", "Add things");
    commit_thrice(&repo, "pulled");
    session.ran("git pull", 0, "");
    assert_eq!(session.stop("Pulled."), None);
    session.prompt("Go on");
    let call = json!({"tool_name": "Bash", "tool_input": {"command": "git commit -am own"}, "tool_use_id": "own"});
    session.send("PreToolUse", call.clone());
    repo.work("own");
    session.send("PostToolUse", call);
    assert_has(&session.stop("Added.").unwrap(), "4 commits are not recorded");
}

#[test]
fn a_commit_is_the_flights_once_though_its_command_passes_through_the_old_head() {
    let world = World::new();
    let formats = if world.git_version() >= (2, 45) { &[&[][..], &["--ref-format=reftable"]][..] } else { &[&[][..]] };
    for (at, flags) in formats.iter().enumerate() {
        let repo = world.init(&format!("r{at}"), flags);
        repo.work("first");
        let session = Session::working(&repo, &format!("s{at}"), "Fix carts");
        let command =
            "git checkout -qb f && git commit -qm Carts --allow-empty && git checkout -q main && git merge -q f";
        let call = serde_json::json!({"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": "c"});
        session.send("PreToolUse", call.clone());
        repo.run("sh", &["-c", command], b"").ok();
        session.send("PostToolUse", call);
        session.ran("git commit", 1, "nothing to commit");
        let commits = repo.json(&["report"])["commits"].take();
        assert_eq!((&commits[0]["subject"], commits.get(1)), (&"Carts".into(), None), "{flags:?}");
    }
}
