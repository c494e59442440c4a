//! Entries and evidence that are written over uncommitted work.

use crate::support::{Repo, World, assert_has, assert_lacks};
use crate::team::{Team, branch, push, without_hooks};

fn is_published(team: &Team, text: &str) -> bool {
    team.remote.git(&["cat-file", "--batch-all-objects", "--batch"]).contains(text)
}

fn stage(repo: &Repo, path: &str) {
    repo.write(path, "new work");
    repo.git(&["add", path]);
}

#[test]
fn the_writer_says_that_a_decision_waits_only_where_there_is_a_remote() {
    for (repo, is_said) in [(Team::new().member("a"), true), (World::new().repo("alone"), false)] {
        repo.write("notes.tmp", "stray");
        let said = repo.fw(&["decide", "Use Postgres", "--why", "joins"]).stderr;
        assert_eq!(said.contains("waits for your next commit; `git flightwake sync "), is_said, "{said}");
    }
}

#[test]
fn a_record_releases_a_decision_only_while_its_stray_file_is_all_that_is_uncommitted() {
    let cases = [
        ("true", true),
        ("rm notes.tmp; echo x >other.tmp", false),
        ("echo more >>app", false),
        ("echo more >>app; git stash -q", false),
        ("git switch -qc other", false),
    ];
    for (between, is_released) in cases {
        let team = Team::new();
        let a = team.member("a");
        a.commit("app", "code\n", "Add the app");
        a.write("notes.tmp", "stray");
        a.decide("Use POSTGRES");
        a.run("sh", &["-c", between], b"").ok();
        a.record("Wrapped up");
        push(&a);
        assert_eq!(is_published(&team, "POSTGRES"), is_released, "{between}");
    }
}

#[test]
fn a_decision_over_stashed_work_waits_for_that_work() {
    for has_hooks in [true, false] {
        let team = Team::new();
        let a = team.member("a");
        stage(&a, "deal");
        a.decide("Acquire HUSH");
        a.git(&["stash", "-q"]);
        branch(&a, "hotfix");
        if has_hooks {
            a.work("fix")
        } else {
            without_hooks(&a).work("fix")
        };
        push(&a);
        a.git(&["stash", "pop", "-q"]);
        a.ok(&["sync"]);
        assert!(!is_published(&team, "HUSH"));
        a.git(&["commit", "-qam", "Make the deal"]);
        push(&a);
        assert!(is_published(&team, "HUSH"));
    }
}

#[test]
fn a_revision_over_uncommitted_work_leaves_with_that_work_and_holds_only_there() {
    let team = Team::new();
    let a = team.member("a");
    let id = a.decide("Use MySQL");
    a.work("one");
    push(&a);
    stage(&a, "deal");
    assert_has(&a.fw(&["revise", &id, "--why", "HUSH needs it"]).stderr, "waits for your next commit");
    a.ok(&["sync"]);
    branch(&a, "acquisition");
    a.git(&["commit", "-qm", "Make the deal"]);
    a.ok(&["sync"]);
    assert!(!is_published(&team, "HUSH"));
    push(&a);
    assert!(is_published(&team, "HUSH"));
    assert_lacks(&a.ok(&["status"]), "held back");
    assert_has(&a.ok(&["show", &id]), "HUSH");
    a.git(&["switch", "-q", "main"]);
    assert_lacks(&a.ok(&["coldstart"]), "HUSH");
}

/// Whether the evidence is outdated, and whether it is said to be about uncommitted changes.
fn evidence(repo: &Repo) -> (bool, bool) {
    let is_said = repo.ok(&["status"]).contains("with uncommitted changes");
    (repo.json(&["status"])["evidence_outdated"] == true, is_said)
}

#[test]
fn evidence_for_an_uncommitted_fix_is_outdated_wherever_the_fix_is_not() {
    for write in [&["record", "-m", "Fixed"][..], &["state", "set"]] {
        let team = Team::new();
        let a = team.member("a");
        a.commit("app", "broken", "Add the app");
        a.write("app", "ok");
        a.ok(&[write, &["--verify", "grep -q ok app"]].concat());
        push(&a);
        assert_eq!(evidence(&a), (false, true));
        let b = team.member("b");
        b.ok(&["sync"]);
        assert_eq!(evidence(&b), (true, true));
        b.ok(&["state", "set", "--next", "Review"]);
        assert_eq!(evidence(&b), (true, true));
        a.git(&["commit", "-qam", "Fix the app"]);
        assert_eq!(evidence(&a), (false, false));
    }
}

#[test]
fn a_stray_file_does_not_outdate_evidence_but_a_commit_of_other_code_does() {
    for (then, is_outdated) in [("", false), ("git add app new", false), ("git add new", true)] {
        let team = Team::new();
        let a = team.member("a");
        a.commit("app", "first", "Add the app");
        a.write("notes.tmp", "stray");
        if !then.is_empty() {
            a.write("app", "second");
            a.write("new", "file");
        }
        a.ok(&["record", "-m", "Done", "--verify", "true"]);
        if !then.is_empty() {
            a.run("sh", &["-c", &format!("{then} && git commit -qm More")], b"").ok();
        }
        push(&a);
        let b = team.member("b");
        b.ok(&["sync"]);
        assert_eq!(evidence(&b), (is_outdated, true), "{then}");
    }
}
