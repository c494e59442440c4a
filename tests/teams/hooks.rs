use crate::support::{assert_has, assert_lacks};
use crate::team::{Team, branch, push};

#[test]
fn the_next_commit_takes_the_work_in_progress_on_whatever_branch() {
    let a = Team::new().member("a");
    a.decide("Recorded already");
    a.record("Clean");
    let decision = a.decide("Before its code");
    a.ok(&["remember", "A fact stays"]);
    branch(&a, "topic");
    a.work("code");
    a.work("later");
    assert_eq!(a.titles(&["--commit", "HEAD~1"]), ["Before its code"]);
    assert_has(&a.note("HEAD~1"), "Before its code");
    assert_lacks(&a.note("main"), "Before its code");
    a.git(&["checkout", "-q", "main"]);
    assert_eq!(a.status_of(&decision), "proposed");
}

#[test]
fn a_record_over_uncommitted_changes_covers_their_commit() {
    let a = Team::new().member("a");
    a.write("code.txt", "code\n");
    a.record("Ahead of the commit");
    a.work("code");
    assert_eq!(
        (a.lag(), a.titles(&["--commit", "HEAD", "--kind", "record"])),
        (Some(0), vec!["Ahead of the commit".to_owned()])
    );
    a.work("more");
    assert_eq!(a.lag(), Some(1));
}

#[test]
fn another_worktrees_commit_takes_nothing() {
    let team = Team::new();
    let a = team.member("a");
    a.git(&["worktree", "add", "-q", "-b", "side", "../side"]);
    a.decide("Mine");
    let side = team.world.dir("side");
    side.work("theirs");
    assert_eq!(side.note("HEAD"), "");
    a.work("mine");
    assert_has(&a.note("HEAD"), "Mine");
}

#[test]
fn a_commit_says_one_line_when_state_goes_stale_and_uses_no_network() {
    let team = Team::new();
    let a = team.member("a");
    a.record("x");
    let connections = team.count_connections(&a);
    let said = [1, 2, 3, 4].map(|n| a.try_git(&["commit", "-q", "--allow-empty", "-m", &n.to_string()]).fails(0));
    assert_eq!(said.each_ref().map(|text| text.lines().count()), [0, 0, 1, 0]);
    assert_has(&said[2], "git flightwake record");
    assert_eq!(connections(), 0);
}

#[test]
fn a_stale_push_is_warned_of_or_refused() {
    let team = Team::new();
    let a = team.member("a");
    a.record("Blocked");
    ["a", "b", "c"].iter().for_each(|name| drop(a.work(name)));
    assert_has(&a.try_git(&["-c", "flightwake.prePush=block", "push", "-q"]).fails(1), "refused");
    assert!(!team.remote_has("Blocked"));
    assert_has(&push(&a), "3 commits behind");
    assert_eq!(team.remote.head(), a.head());
}

#[test]
fn a_broken_store_fails_no_commit_and_doctor_shows_why() {
    let a = Team::new().member("a");
    a.record("x");
    a.git(&["config", "flightwake.threshold", "many"]);
    assert_eq!(a.try_git(&["commit", "-q", "--allow-empty", "-m", "x"]).fails(0), "");
    push(&a);
    assert_has(&a.fw(&["doctor"]).stdout, "flightwake.threshold");
}
