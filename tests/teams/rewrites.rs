use crate::support::{Repo, assert_has, assert_lacks};
use crate::team::{Team, branch, lines, push, without_hooks};

type Rewrite = (&'static str, fn(&Team, &Repo));

const REWRITES: [Rewrite; 7] = [
    ("amend", |_, repo| {
        repo.write("two.txt", "amended\n");
        repo.git(&["commit", "-qa", "--amend", "--no-edit"]);
    }),
    ("reword", |_, repo| drop(repo.git(&["commit", "-q", "--amend", "-m", "Reworded"]))),
    ("pull --rebase", |team, repo| {
        team.on_forge(|forge| drop(forge.with_env("GIT_AUTHOR_NAME", "dependabot[bot]").work("theirs")));
        repo.git(&["pull", "-q", "--rebase", "origin", "main"]);
    }),
    ("autosquash", |_, repo| {
        repo.commit("one.txt", "fixed\n", "fixup! Add one");
        autosquash(repo);
    }),
    ("autosquash of the recorded fixup onto a moved main", |team, repo| {
        repo.commit("one.txt", "fixed\n", "fixup! Add one");
        repo.record("Two commits");
        team.on_forge(|forge| drop(forge.with_env("GIT_AUTHOR_NAME", "dependabot[bot]").work("theirs")));
        repo.git(&["fetch", "-q"]);
        autosquash(repo);
    }),
    ("reset and commit again", |_, repo| {
        repo.git(&["reset", "-q", "--soft", "HEAD~2"]);
        repo.git(&["commit", "-q", "-m", "All in one"]);
    }),
    ("commit-tree", |_, repo| {
        let commit = repo.git(&["commit-tree", "-p", "HEAD~1", "-m", "By hand", "HEAD^{tree}"]);
        repo.git(&["update-ref", "HEAD", &commit]);
    }),
];

fn autosquash(repo: &Repo) {
    repo.with_env("GIT_SEQUENCE_EDITOR", "true").git(&["rebase", "-q", "-i", "--autosquash", "origin/main"]);
}

#[test]
fn entries_follow_a_rewrite_with_hooks_or_without() {
    for (has_hooks, on_branch) in [(true, true), (false, true), (true, false), (false, false)] {
        for (name, rewrite) in REWRITES {
            let (team, case) = (Team::new(), format!("{name}, hooks {has_hooks}, on a branch {on_branch}"));
            let repo = if has_hooks { team.member("a") } else { team.plain("a", &[]) };
            if on_branch {
                branch(&repo, "topic");
            }
            repo.work("one");
            let old = repo.work("two");
            let decision = repo.decide("Keep it");
            repo.record("Two commits");
            rewrite(&team, &repo);

            assert_ne!(repo.head(), old, "{case}");
            let lag = u64::from(matches!(name, "amend" | "autosquash"));
            assert_eq!((repo.state().as_deref(), repo.lag()), (Some("After: Two commits"), Some(lag)), "{case}");
            assert_eq!(repo.titles(&["--commit", "HEAD", "--kind", "decision"]), ["Keep it"], "{case}");
            assert_eq!(repo.status_of(&decision), "active", "{case}");
            if !has_hooks || name == "commit-tree" {
                repo.ok(&["remember", "A writer brings the notes up to date"]);
            }
            assert_eq!(repo.git(&["log", "--notes=flightwake"]).matches("Keep it").count(), 1, "{case}");
        }
    }
}

#[test]
fn the_hook_follows_rewrites_that_no_fingerprint_could() {
    let team = Team::new();
    let a = team.member("a");
    branch(&a, "topic");
    a.work("one");
    a.record("Drifting");
    for step in ["second", "third"] {
        a.git(&["rm", "-q", "*.txt"]);
        a.write(&format!("{step}.txt"), step);
        a.git(&["add", "."]);
        assert_eq!(a.try_git(&["commit", "-q", "--amend", "-m", step]).fails(0), "");
    }
    a.work("more");
    push(&a);
    team.squash("topic", "Squashed");
    let fresh = team.member("fresh");
    assert_eq!((fresh.state().unwrap(), fresh.lag()), ("After: Drifting".into(), Some(1)));
}

#[test]
fn a_squash_onto_a_moved_main_is_known_in_a_fresh_clone() {
    for adds_a_commit in [false, true] {
        let team = Team::new();
        let a = team.member("a");
        a.commit("shared.txt", &lines(&[]), "Add shared");
        a.record("Base");
        push(&a);
        branch(&a, "topic");
        let decision = a.decide("Edit the top");
        a.commit("shared.txt", &lines(&[(2, "ours")]), "Edit the top");
        let old = a.work("two");
        a.record("The topic");
        if adds_a_commit {
            a.work("three");
        }
        push(&a);
        team.on_forge(|forge| drop(forge.commit("shared.txt", &lines(&[(4, "theirs")]), "Edit beside it")));
        team.squash("topic", "The topic (#1)");

        let fresh = team.member("fresh");
        assert_ne!(fresh.try_git(&["cat-file", "-e", &old]).code, 0);
        assert_eq!((fresh.state().unwrap(), fresh.status_of(&decision)), ("After: The topic".into(), "active".into()));
        let unrecorded = ["HEAD", "HEAD~1"].map(|commit| fresh.git(&["rev-parse", commit]));
        assert_eq!(fresh.json(&["status"])["unrecorded"], serde_json::json!(unrecorded[usize::from(!adds_a_commit)..]));
        assert_eq!(["Edit the top", ": The topic"].map(|line| fresh.note("HEAD").matches(line).count()), [1, 1]);

        a.git(&["checkout", "-q", "main"]);
        a.git(&["pull", "-q", "--prune"]);
        assert_eq!(a.note("HEAD"), fresh.note("HEAD"));
    }
}

#[test]
fn a_local_squash_of_a_branch_that_went_on_after_its_record_is_known() {
    let a = Team::new().member("a");
    branch(&a, "topic");
    a.work("one");
    a.record("Local");
    a.work("two");
    a.git(&["checkout", "-q", "main"]);
    a.git(&["merge", "-q", "--squash", "topic"]);
    a.git(&["commit", "-q", "-m", "Squashed"]);
    a.git(&["branch", "-qD", "topic"]);
    assert_has(&a.note("HEAD"), "Local");
    assert_eq!(a.lag(), Some(1));
}

#[test]
fn a_rebase_merge_on_a_forge_is_known() {
    let team = Team::new();
    let a = team.member("a");
    branch(&a, "topic");
    a.decide("First step");
    a.work("one");
    a.work("two");
    a.record("Rebased");
    push(&a);
    team.on_forge(|forge| {
        forge.work("theirs");
        forge.git(&["cherry-pick", "origin/main..origin/topic"]);
    });
    team.remote.git(&["branch", "-qD", "topic"]);
    let fresh = team.member("fresh");
    assert_eq!((fresh.state().unwrap(), fresh.lag()), ("After: Rebased".into(), Some(1)));
    assert_has(&fresh.note("HEAD~1"), "First step");
    assert_lacks(&fresh.note("HEAD"), "First step");
}

#[test]
fn stacked_branches_are_known_as_each_is_squashed() {
    for upper_commits in [1, 2] {
        let team = Team::new();
        let a = team.member("a");
        for (name, count) in [("lower", 2), ("upper", upper_commits)] {
            branch(&a, name);
            (0..count).for_each(|n| drop(a.work(&format!("{name}{n}"))));
            a.record(name);
            push(&a);
        }
        for name in ["lower", "upper"] {
            team.squash(name, name);
            let fresh = team.member(&format!("after-{name}"));
            assert_eq!((fresh.state().unwrap(), fresh.lag()), (format!("After: {name}"), Some(0)));
            assert_eq!(fresh.titles(&["--commit", "HEAD", "--kind", "record"]), [name]);
        }
    }
}

#[test]
fn a_reviewers_commit_is_found_through_the_pull_requests_head() {
    let team = Team::new();
    let a = team.member("a");
    branch(&a, "topic");
    a.work("one");
    let record = a.record("Reviewed");
    push(&a);
    let reviewer = team.plain("reviewer", &["--branch", "topic"]);
    reviewer.commit("one.txt", "suggested\n", "Apply a suggestion");
    reviewer.git(&["push", "-q", "origin", "topic", "topic:refs/pull/7/head"]);
    team.squash("topic", "The topic (#7)");

    assert_eq!(team.plain("ci", &[]).json(&["check", "--ci"])["lag"], 1);
    let b = team.member("b");
    b.ok(&["sync"]);
    assert_eq!(b.status_of(&record), "active");
    team.remote.git(&["update-ref", "-d", "refs/pull/7/head"]);
    assert_eq!(team.member("later").lag(), Some(1));
}

#[test]
fn where_unsure_nothing_is_linked_until_a_person_does_it() {
    let team = Team::new();
    let a = team.member("a");
    branch(&a, "topic");
    a.work("one");
    let record = a.record("Unmatched");
    push(&a);
    team.on_forge(|forge| drop(forge.commit("one.txt", "something else\n", "Add one")));
    team.remote.git(&["branch", "-qD", "topic"]);
    let b = team.member("b");
    assert_eq!((b.status_of(&record).as_str(), b.lag()), ("proposed", None));
    assert_has(&b.fw(&["doctor"]).stdout, &format!("revise {} --at", &record[..8]));
    b.ok(&["revise", &record, "--at", "HEAD"]);
    assert_eq!((b.state().unwrap(), b.lag()), ("After: Unmatched".into(), Some(0)));
    assert_has(&b.note("HEAD"), "Unmatched");
}

#[test]
fn a_lone_cherry_pick_carries_the_notes_and_no_state() {
    for (on_branch, commits_before) in [(false, 0), (false, 1), (true, 0), (true, 1)] {
        let a = Team::new().member("a");
        a.record("Released");
        a.git(&["branch", "release"]);
        if on_branch {
            branch(&a, "topic");
        }
        (0..commits_before).for_each(|_| drop(a.work("feature")));
        let fix = a.work("fix");
        a.record("Fixed");
        a.git(&["checkout", "-q", "release"]);
        a.work("version");
        a.git(&["cherry-pick", "-x", &fix]);
        assert_has(&a.note("HEAD"), "Fixed");
        assert_eq!((a.state().unwrap(), a.lag()), ("After: Released".into(), Some(1)));
    }
}

#[test]
fn two_commits_with_one_author_second_and_subject_are_no_copies() {
    let team = Team::new();
    let a = team
        .member("a")
        .with_env("GIT_AUTHOR_DATE", "1767225600 +0000")
        .with_env("GIT_COMMITTER_DATE", "1767225600 +0000");
    a.record("Base");
    branch(&a, "private");
    a.commit("file.txt", "private\n", "wip");
    a.record("HUSH");
    a.write("file.txt", "amended\n");
    without_hooks(&a).git(&["commit", "-qa", "--amend", "--no-edit"]);
    assert_eq!((a.state().unwrap(), a.lag()), ("After: HUSH".into(), Some(1)));
    a.git(&["checkout", "-q", "main"]);
    a.commit("file.txt", "public\n", "wip");
    push(&a);
    assert_eq!((a.state().unwrap(), a.lag(), team.remote_has("HUSH")), ("After: Base".into(), Some(1), false));
}

#[test]
fn an_unmerged_branch_supersedes_and_retires_nothing_on_main() {
    let team = Team::new();
    let a = team.member("a");
    let (decision, rule) = (a.decide("Old way"), a.id(&["rule", "add", "Old rule", "--why", "w"]));
    a.record("Settled");
    a.ok(&["sync"]);
    branch(&a, "never");
    a.ok(&["decide", "New way", "--why", "w", "--supersedes", &decision]);
    a.ok(&["retire", &rule]);
    a.work("never");
    push(&a);
    let b = team.member("b");
    assert_eq!([b.status_of(&decision), b.status_of(&rule)], ["active"; 2]);
    assert_eq!(b.titles(&["--kind", "decision,rule"]), ["New way", "Old rule", "Old way"]);
    ["Old way", "Old rule"].iter().for_each(|title| assert_has(&b.ok(&["coldstart"]), title));
    b.git(&["merge", "-q", "origin/never"]);
    assert_eq!([b.status_of(&decision), b.status_of(&rule)], ["superseded", "retired"]);
}

#[test]
fn entries_stay_readable_when_their_commit_is_pruned() {
    let a = Team::new().member("a");
    branch(&a, "spike");
    let commit = a.work("spike");
    let ids = [a.decide("Gone"), a.record("Spiked")];
    a.git(&["checkout", "-q", "main"]);
    a.git(&["branch", "-qD", "spike"]);
    a.git(&["reflog", "expire", "--expire=now", "--all"]);
    a.git(&["gc", "-q", "--prune=now"]);
    assert_ne!(a.try_git(&["cat-file", "-e", &commit]).code, 0);
    assert_eq!(ids.each_ref().map(|id| a.status_of(id)), ["proposed"; 2]);
    a.work("on");
    a.record("Goes on");
    assert_has(&a.ok(&["log", "--all"]), "Gone");
}

#[test]
fn reverts_repeats_and_empty_commits_count_as_lag() {
    let a = without_hooks(&Team::new().member("a"));
    branch(&a, "topic");
    a.work("one");
    a.record("Once");
    a.git(&["commit", "-q", "--amend", "-m", "Reworded"]);
    a.work("two");
    a.git(&["revert", "--no-edit", "HEAD"]);
    a.git(&["commit", "-q", "--allow-empty", "-m", "Empty"]);
    a.git(&["revert", "--no-edit", "HEAD~3"]);
    assert_eq!(a.state(), None, "its commit was reverted");
    a.git(&["revert", "--no-edit", "HEAD"]);
    assert_eq!(a.lag(), Some(5));
    assert_eq!(a.titles(&["--commit", "HEAD"]), [""; 0]);
}

#[test]
fn an_amend_is_lag_although_an_earlier_rebase_crossed_a_change_to_the_same_file() {
    let repo = Team::new().member("a");
    let app = |top: &str, end: &str| format!("{top}\n{}{end}\n", "middle\n".repeat(20));
    repo.commit("app", &app("top", "end"), "Add the app");
    repo.git(&["switch", "-qc", "feature"]);
    repo.commit("app", &app("top", "feature"), "Add the feature");
    repo.record("Before the rebase");
    repo.git(&["switch", "-q", "main"]);
    repo.commit("app", &app("other", "end"), "Change the top");
    repo.git(&["switch", "-q", "feature"]);
    repo.git(&["rebase", "-q", "main"]);
    repo.record("After the rebase");
    repo.write("app", app("other", "broken"));
    repo.git(&["commit", "-qa", "--amend", "--no-edit"]);
    assert_eq!(repo.lag(), Some(1));
}
