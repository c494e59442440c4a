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
    assert_eq!((fresh.state().unwrap(), fresh.lag()), ("After: Lower".to_owned(), Some(1)));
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
