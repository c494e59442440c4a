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
fn entries_from_before_a_branchs_first_commit_ride_with_it_through_a_rename_or_a_catch_up() {
    for (rename, catch_up) in [(true, false), (false, true), (true, true)] {
        let team = Team::new();
        let a = team.member("a");
        branch(&a, "placeholder");
        a.record("Planned");
        a.ok(&["handoff", "--scope", "Early", "--done-when", "d", "--next", "n"]);
        if rename {
            a.git(&["branch", "-m", "topic"]);
        }
        if catch_up {
            team.on_forge(|forge| drop(forge.work("theirs")));
            a.git(&["pull", "-q", "--rebase", "origin", "main"]);
        }
        assert_eq!(a.state().unwrap(), "After: Planned");
        a.work("one");
        push(&a);
        team.squash(if rename { "topic" } else { "placeholder" }, "Squashed");
        let brief = team.member("fresh").ok(&["coldstart"]);
        ["After: Planned", "Early"].iter().for_each(|part| assert_has(&brief, part));
    }
}

#[test]
fn a_branch_is_not_known_by_its_name_alone() {
    let team = Team::new();
    let (a, b) = (team.member("a"), team.member("b"));
    branch(&a, "wip");
    a.decide("HUSH abandoned");
    a.record("HUSH abandoned");
    a.git(&["checkout", "-q", "-b", "fix", "main"]);
    a.ok(&["remember", "HUSH on my own fix"]);
    a.git(&["branch", "-qD", "wip"]);
    branch(&b, "fix");
    b.work("theirs");
    b.record("Theirs");
    push(&b);

    a.git(&["fetch", "-q"]);
    a.git(&["checkout", "-q", "-b", "wip", "main"]);
    assert_eq!(a.state(), None);
    a.work("unrelated");
    push(&a);
    a.ok(&["sync"]);
    assert!(!team.remote_has("HUSH"));
}

#[test]
fn a_pull_or_a_rebase_conflict_does_not_strand_work_in_progress() {
    let team = Team::new();
    let a = team.member("a");
    a.decide("Before the pull");
    team.on_forge(|forge| drop(forge.work("theirs")));
    a.git(&["pull", "-q"]);
    branch(&a, "topic");
    a.commit("both.txt", "ours\n", "Ours");
    assert_has(&a.note("HEAD"), "Before the pull");

    team.on_forge(|forge| drop(forge.commit("both.txt", "theirs\n", "Theirs")));
    a.try_git(&["pull", "-q", "--rebase", "origin", "main"]).fails(1);
    let decision = a.decide("At the conflict");
    a.write("both.txt", "both\n");
    a.git(&["add", "."]);
    a.with_env("GIT_EDITOR", "true").git(&["rebase", "--continue"]);
    push(&a);
    assert!(team.remote_has("At the conflict"));
    a.git(&["checkout", "-q", "main"]);
    a.git(&["pull", "-q"]);
    assert_eq!(a.status_of(&decision), "proposed");
}

#[test]
fn the_brief_names_what_a_reset_took_out_of_force() {
    let a = Team::new().member("a");
    let decision = a.decide("Undone");
    a.work("one");
    a.git(&["reset", "-q", "--hard", "HEAD~1"]);
    a.work("other");
    assert_has(&a.ok(&["coldstart"]), &format!("left this branch: {}", &decision[..8]));
    a.ok(&["revise", &decision, "--at", "HEAD"]);
    assert_lacks(&a.ok(&["coldstart"]), "left this branch");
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
