//! A log that is deleted, emptied, rewound, left dangling or filtered: it is noticed, and comes back.

use crate::support::{Repo, World, assert_has, assert_lacks};
use crate::team::{Team, branch, push};

const LOG: &str = "refs/flightwake/log";
const COPY: &str = ".git/flightwake/unpublished.jsonl";
const FIX: &str = "doctor --fix";
const NO_OBJECT: &str = "1234567890123456789012345678901234567890\n";

/// A clone with one published decision, and one that is held back on a branch.
fn clone_with_two_decisions(team: &Team) -> Repo {
    let repo = team.member("a");
    repo.work("shared");
    repo.decide("Published");
    push(&repo);
    branch(&repo, "private");
    repo.work("own");
    repo.decide("Held back");
    repo
}

fn remove_object(repo: &Repo, revision: &str) {
    let id = repo.git(&["rev-parse", revision]);
    std::fs::remove_file(repo.path.join(".git/objects").join(&id[..2]).join(&id[2..])).unwrap();
}

fn delete_all_our_refs(repo: &Repo) {
    for name in repo.git(&["for-each-ref", "--format=%(refname)", "refs/flightwake", "refs/notes"]).lines() {
        repo.git(&["update-ref", "-d", name]);
    }
    repo.git(&["gc", "-q", "--prune=now"]);
}

#[test]
fn each_kind_of_loss_is_reported_outlasts_a_write_and_is_mended() {
    let losses: [fn(&Repo); 7] = [
        |repo| drop(repo.git(&["update-ref", "-d", LOG])),
        |repo| drop(repo.git(&["update-ref", LOG, "refs/flightwake/log^"])),
        |repo| repo.write(".git/refs/flightwake/log", ""),
        |repo| repo.write(".git/refs/flightwake/log", NO_OBJECT),
        |repo| remove_object(repo, LOG),
        |repo| remove_object(repo, "refs/flightwake/log^{tree}"),
        delete_all_our_refs,
    ];
    for lose in losses {
        let team = Team::new();
        let repo = clone_with_two_decisions(&team);
        lose(&repo);
        assert_has(&repo.fw(&["status"]).stderr, FIX);
        assert_has(&repo.ok(&["coldstart"]), FIX);
        repo.decide("Written after");
        assert_has(&repo.fw(&["log"]).stderr, FIX);
        assert_eq!(repo.fw(&["doctor"]).code, 1);

        repo.ok(&["doctor", "--fix"]);
        assert_eq!(repo.titles(&[]), ["Written after", "Held back", "Published"]);
        assert_lacks(&repo.fw(&["log"]).stderr, FIX);
        repo.git(&["fetch", "-q"]);
        repo.git(&["fsck"]);
        repo.ok(&["sync"]);
        assert!(!team.remote_has("Held back"));
    }
}

#[test]
fn a_missing_folder_or_blob_is_found_by_doctor_and_written_again() {
    for is_blob in [true, false] {
        let repo = World::new().repo("r");
        repo.ok(&["init", "--agents", "none"]);
        let id = repo.decide("Only here");
        remove_object(&repo, if is_blob { &id } else { "refs/flightwake/log:decision" });
        assert_has(&repo.fw(&["doctor"]).stdout, "refs/flightwake/log is damaged");
        repo.ok(&["doctor", "--fix"]);
        assert_has(&repo.git(&["grep", "Only here", LOG]), "Only here");
        repo.git(&["fsck"]);
    }
}

#[test]
fn the_loss_of_a_log_that_was_all_published_is_reported_too() {
    let team = Team::new();
    let repo = team.member("a");
    repo.decide("Published");
    repo.ok(&["sync"]);
    delete_all_our_refs(&repo);
    repo.decide("Written after");
    assert_has(&repo.fw(&["log"]).stderr, FIX);
    repo.ok(&["doctor", "--fix"]);
    assert_eq!(repo.titles(&[]), ["Written after", "Published"]);
}

#[test]
fn any_other_ref_of_ours_that_breaks_is_reported_and_mended() {
    for content in ["", NO_OBJECT] {
        let team = Team::new();
        let repo = clone_with_two_decisions(&team);
        let names = repo.git(&["for-each-ref", "--format=%(refname)", "refs/flightwake", "refs/notes"]);
        for name in names.lines().filter(|&name| name != LOG) {
            repo.write(&format!(".git/{name}"), content);
            assert_has(&repo.fw(&["log"]).stderr, name);
            repo.ok(&["doctor", "--fix"]);
            repo.git(&["fetch", "-q"]);
            assert_eq!(repo.titles(&[]), ["Held back", "Published"]);
        }
    }
}

#[test]
fn the_copy_has_what_is_unpublished_and_nothing_else() {
    let team = Team::new();
    let repo = clone_with_two_decisions(&team);
    assert_has(&repo.read(COPY), "Held back");
    assert_lacks(&repo.read(COPY), "Published");

    // A clone from before there was a copy gets one, and a line that was cut short spoils no other.
    repo.run("rm", &[COPY, ".git/flightwake/compared"], b"").ok();
    repo.ok(&["status"]);
    repo.write(COPY, repo.read(COPY) + "\n{\"blob\":\"12");
    let secret = repo.decide("Regretted");
    repo.ok(&["redact", &secret, "--yes"]);
    assert!(!repo.holds("Regretted"));
    repo.git(&["update-ref", "-d", LOG]);
    repo.ok(&["doctor", "--fix"]);
    assert_eq!(repo.titles(&[]), ["Held back", "Published"]);

    repo.write(".git/refs/flightwake/log", "");
    repo.ok(&["uninstall", "--purge", "--yes"]);
    assert!(!repo.holds("Held back"));
}

#[test]
fn a_tombstone_that_arrives_reaches_the_copy() {
    let team = Team::new();
    let (a, b) = (team.member("a"), team.member("b"));
    let id = a.decide("Shared");
    a.ok(&["sync"]);
    b.ok(&["sync"]);
    branch(&b, "private");
    b.work("own");
    b.ok(&["revise", &id, "Repeats the secret"]);
    assert_has(&b.read(COPY), "Repeats the secret");
    a.ok(&["redact", &id, "--yes"]);
    b.ok(&["sync"]);
    assert_lacks(&b.read(COPY), "Repeats the secret");
    assert_lacks(&b.fw(&["log"]).stderr, FIX);
}

/// This does by hand what `git filter-repo` does, so that the test needs only git.
#[test]
fn after_a_filter_entries_come_back_only_with_consent_and_follow_the_commit_map() {
    let repo = World::new().repo("r");
    repo.ok(&["init", "--agents", "none"]);
    branch(&repo, "topic");
    let old = repo.work("secret");
    let id = repo.decide("Survives");
    let unlike =
        repo.with_env("GIT_AUTHOR_NAME", "Renamed").git(&["commit-tree", "-p", "HEAD^", "-m", "Other", "HEAD^^{tree}"]);
    repo.git(&["reset", "-q", "--hard", &unlike]);
    repo.git(&["reflog", "expire", "--expire=now", "--all"]);
    delete_all_our_refs(&repo);
    repo.write(".git/filter-repo/commit-map", format!("old new\n{old} {unlike}\n"));

    let refusal = repo.fw(&["doctor", "--fix"]).fails(1);
    assert_has(&refusal, "still has the text");
    assert_has(&refusal, "--yes");
    assert!(repo.titles(&["--all"]).is_empty());
    repo.ok(&["doctor", "--fix", "--yes"]);
    assert_eq!(repo.status_of(&id), "active");
    assert_has(&repo.note("HEAD"), "Survives");
    repo.ok(&["doctor", "--fix"]);
}
