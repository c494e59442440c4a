//! Squashes whose change is not simply their branch's.

use crate::support::Repo;
use crate::team::{Team, branch, lines, push};

/// A member on the pushed branch `lower`, which has a record.
fn with_lower_branch(team: &Team) -> Repo {
    let a = team.member("a");
    a.commit("shared.txt", &lines(&[]), "Add shared");
    push(&a);
    branch(&a, "lower");
    a.commit("shared.txt", &lines(&[(2, "ours")]), "Edit the top");
    a.work("one");
    a.record("Lower");
    push(&a);
    a
}

/// Builds `upper` on `lower`, merges main into it and squashes it. Returns a fresh clone.
fn after_upper_branch(team: &Team, a: &Repo) -> Repo {
    branch(a, "upper");
    a.work("two");
    a.git(&["pull", "-q", "--no-rebase", "--no-edit", "-Xtheirs", "origin", "main"]);
    a.record("Upper");
    push(a);
    team.squash("upper", "Upper (#2)");
    team.member("fresh")
}

fn records_on(repo: &Repo, commit: &str) -> Vec<String> {
    repo.titles(&["--commit", commit, "--kind", "record"])
}

#[test]
fn a_branch_squashed_past_recognition_is_not_linked_to_the_squash_of_one_built_on_it() {
    let team = Team::new();
    let a = with_lower_branch(&team);
    team.on_forge(|forge| {
        forge.git(&["merge", "-q", "--squash", "origin/lower"]);
        forge.commit("shared.txt", &lines(&[(2, "as the maintainer wants it")]), "Lower (#1)");
    });

    let fresh = after_upper_branch(&team, &a);
    assert_eq!(records_on(&fresh, "HEAD"), ["Upper"]);
    assert_eq!(fresh.state().unwrap(), "After: Upper");
}

#[test]
fn two_branches_squashed_as_one_are_both_linked_to_it() {
    let team = Team::new();
    let a = with_lower_branch(&team);
    team.on_forge(|forge| drop(forge.work("theirs")));

    assert_eq!(records_on(&after_upper_branch(&team, &a), "HEAD"), ["Upper", "Lower"]);
}

#[test]
fn a_squash_with_conflicts_is_known_by_the_list_that_git_puts_in_its_message() {
    let team = Team::new();
    let a = with_lower_branch(&team);
    a.work("after-the-record");
    push(&a);
    team.on_forge(|forge| {
        forge.commit("shared.txt", &lines(&[(2, "theirs")]), "Edit the same line");
        forge.try_git(&["merge", "-q", "--squash", "origin/lower"]).fails(1);
        forge.write("shared.txt", lines(&[(2, "neither")]));
        forge.git(&["commit", "-qa", "--no-edit"]);
    });
    team.remote.git(&["branch", "-qD", "lower"]);

    let fresh = team.member("fresh");
    assert_eq!(records_on(&fresh, "HEAD"), ["Lower"]);
    assert_eq!((fresh.state().unwrap(), fresh.lag()), ("After: Lower".to_owned(), Some(2)));
}

#[test]
fn a_squash_that_leaves_out_a_file_publishes_nothing_of_its_branch() {
    let team = Team::new();
    let a = team.member("a");
    branch(&a, "private");
    a.work("plan");
    a.decide("HUSH plan");
    a.work("typo");
    a.record("HUSH record");
    a.git(&["checkout", "-q", "main"]);
    a.git(&["merge", "-q", "--squash", "private"]);
    a.git(&["restore", "-SW", "plan.txt"]);
    a.git(&["commit", "-q", "--no-edit"]);
    push(&a);
    assert!(!team.remote_has("HUSH"));
    assert_eq!(a.state(), None);
}

#[test]
fn a_squash_with_work_done_after_the_record_keeps_the_state_and_is_lag() {
    for (later_work, lag) in [(0, 0), (2, 1)] {
        let team = Team::new();
        let a = team.member("a");
        branch(&a, "topic");
        a.work("one");
        a.work("two");
        a.ok(&["record", "-m", "Good", "--verify", "true"]);
        let state = a.state();
        (0..later_work).for_each(|n| drop(a.commit("one.txt", &format!("broken {n}"), "Break it")));
        push(&a);
        team.on_forge(|forge| drop(forge.work("unrelated")));
        team.squash("topic", "Squashed");
        a.git(&["checkout", "-q", "main"]);
        a.git(&["pull", "-q"]);
        for repo in [&a, &team.member("fresh")] {
            assert_eq!((repo.state(), repo.lag()), (state.clone(), Some(1 + lag)));
        }
    }
}

#[test]
fn a_rewrite_is_lag_only_if_it_adds_work_after_the_record() {
    fn fix_up(repo: &Repo) {
        repo.commit("one.txt", "changed", "fixup! One");
    }
    fn autosquash(repo: &Repo) {
        repo.with_env("GIT_SEQUENCE_EDITOR", "true").git(&["rebase", "-qi", "--autosquash", "main"]);
    }
    fn amend(repo: &Repo) {
        repo.write("two.txt", "changed");
        repo.git(&["commit", "-qa", "--amend", "--no-edit"]);
    }
    fn reword(repo: &Repo) {
        repo.git(&["commit", "-q", "--amend", "-m", "Reworded"]);
    }
    fn rebase(repo: &Repo) {
        repo.git(&["rebase", "-q", "main"]);
    }
    fn record(repo: &Repo) {
        repo.record("Done");
    }
    type Steps<'a> = &'a [fn(&Repo)];
    let cases: [(Steps<'_>, u64); 7] = [
        (&[record, reword, rebase], 0),
        (&[fix_up, record, autosquash], 0),
        (&[amend, record, rebase], 0),
        (&[record, amend], 1),
        (&[record, amend, rebase, reword], 1),
        (&[record, rebase, amend], 1),
        (&[record, fix_up, autosquash], 1),
    ];
    for (case, (steps, lag)) in cases.into_iter().enumerate() {
        let team = Team::new();
        let a = team.member("a");
        a.work("upstream");
        a.record("Upstream");
        push(&a);
        a.git(&["checkout", "-q", "-b", "topic", "main~1"]);
        a.commit("one.txt", "one", "One");
        a.commit("two.txt", "two", "Two");
        steps.iter().for_each(|step| step(&a));
        push(&a);
        let fresh = team.member_with("fresh", &["--branch", "topic"]);
        assert_eq!((a.lag(), fresh.lag()), (Some(lag), Some(lag)), "case {case}");
    }
}
