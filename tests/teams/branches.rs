//! Telling one branch from another, finding the main line, and clones that have only part of the history.

use crate::support::{Repo, assert_has, assert_lacks};
use crate::team::{Team, branch, push, without_hooks};

/// Writes before the branch's first commit, runs `between`, commits and pushes.
fn early_entries_arrive(team: &Team, repo: &Repo, name: &str, between: &[&str]) {
    repo.decide(&format!("Decided on {name}"));
    repo.ok(&["handoff", "--scope", &format!("Handed off on {name}"), "--done-when", "d", "--next", "n"]);
    repo.git(between);
    repo.work(name);
    let brief = repo.ok(&["coldstart"]);
    push(repo);
    for text in [format!("Decided on {name}"), format!("Handed off on {name}")] {
        assert_has(&brief, &text);
        assert!(team.remote_has(&text), "{text}");
    }
}

#[test]
fn a_branch_is_known_without_its_reflog() {
    let team = Team::new();
    let a = team.member("a");
    branch(&a, "expired");
    early_entries_arrive(&team, &a, "expired", &["reflog", "expire", "--expire=now", "--all"]);
    a.git(&["switch", "-q", "--orphan", "pages"]);
    early_entries_arrive(&team, &a, "pages", &["status"]);
    a.git(&["-c", "core.logAllRefUpdates=false", "switch", "-qc", "unlogged", "main"]);
    early_entries_arrive(&team, &a, "renamed", &["branch", "-m", "renamed"]);

    let bare = team.member_with("bare.git", &["--bare"]);
    bare.git(&["worktree", "add", "-q", "-b", "linked", "../linked"]);
    early_entries_arrive(&team, &team.world.dir("linked"), "linked", &["status"]);
}

#[test]
fn a_name_that_is_put_to_another_use_takes_no_entries_along() {
    let reuses: [&[&str]; 2] = [&["checkout", "-q", "-B", "work", "main"], &["reset", "-q", "--hard", "main"]];
    for (reuse, has_hooks) in [(reuses[0], true), (reuses[0], false), (reuses[1], true)] {
        let team = Team::new();
        let a = team.member("a");
        branch(&a, "work");
        a.record("HUSH plan");
        if has_hooks { a.clone() } else { without_hooks(&a) }.work("first");
        a.git(&["branch", "kept"]);
        a.git(reuse);
        a.ok(&["remember", "The second use"]);
        a.work("second");
        push(&a);
        a.ok(&["sync"]);
        assert!(team.remote_has("The second use") && !team.remote_has("HUSH"), "{reuse:?} {has_hooks}");
        if has_hooks {
            assert_eq!(a.state(), None);
            a.git(&["push", "-q", "origin", "kept"]);
            assert!(team.remote_has("HUSH plan"));
        }
    }
}

#[test]
fn the_main_line_is_found_again_after_a_rename() {
    for (new_name, prunes) in [("trunk", true), ("production", true), ("production", false)] {
        let team = Team::new();
        let a = team.member("a");
        team.remote.git(&["branch", "-m", "main", new_name]);
        a.git(&["branch", "-m", "main", new_name]);
        a.git(&["fetch", "-q", if prunes { "--prune" } else { "--no-prune" }]);
        a.work("moved-on");
        push(&a);
        if new_name != "trunk" {
            a.ok(&["sync"]);
        }
        branch(&a, "topic");
        a.work("one");
        a.work("two");
        let decision = a.decide("Merged");
        push(&a);
        a.git(&["checkout", "-q", new_name]);
        a.work("other");
        let forge = without_hooks(&a);
        forge.git(&["merge", "-q", "--squash", "topic"]);
        forge.git(&["commit", "-q", "-m", "Squashed"]);
        assert_eq!(a.status_of(&decision), "active", "{new_name} {prunes}");
    }
}

/// A main line with a squashed branch and a merged one, beside an open and an abandoned branch, all long ago.
fn team_with_history() -> Team {
    let team = Team::new();
    let a = team.member("a");
    a.decide("IN on main");
    a.work("old");
    push(&a);
    for name in ["squashed", "merged", "open", "abandoned"] {
        a.git(&["checkout", "-q", "-b", name, "main"]);
        a.work(&format!("{name}-1"));
        a.work(&format!("{name}-2"));
        let mark = if name.ends_with("shed") || name == "merged" { "IN" } else { "OUT" };
        a.decide(&format!("{mark} {name}"));
        a.ok(&["record", "-m", "Done", "--doing", &format!("{mark} item of {name}")]);
        push(&a);
    }
    a.git(&["checkout", "-q", "main"]);
    a.work("proposal");
    a.decide("OUT written on main and pushed as a request");
    a.git(&["push", "-q", "origin", "main:request"]);
    team.remote.git(&["branch", "-qD", "abandoned"]);
    team.on_forge(|forge| drop(forge.git(&["merge", "-q", "--no-ff", "origin/merged"])));
    team.squash("squashed", "Squashed");
    for name in ["later", "latest"] {
        team.world.advance(3 * 86_400);
        team.on_forge(|forge| drop(forge.work(name)));
    }
    team
}

#[test]
fn a_shallow_clone_has_in_force_what_a_full_one_has_and_stays_shallow() {
    let team = team_with_history();
    let (full, shallow) = (team.member("full"), team.member_with("shallow", &["--depth", "1"]));
    let brief = shallow.ok(&["coldstart"]);
    ["IN on main", "IN squashed", "IN merged", "IN item of merged"].iter().for_each(|part| assert_has(&brief, part));
    assert_lacks(&brief, "OUT");
    assert_eq!(shallow.json(&["log"]), full.json(&["log"]));

    assert_eq!(
        shallow.git(&["rev-list", "--count", "--all", "--not", "--glob=refs/flightwake", "--glob=refs/notes"]),
        "1"
    );
    shallow.git(&["fsck", "--no-dangling"]);
    shallow.work("new");
    shallow.record("From the shallow clone");
    push(&shallow);
    full.git(&["pull", "-q"]);
    assert_lacks(&full.ok(&["coldstart"]), "OUT");

    shallow.git(&["gc", "-q", "--prune=now"]);
    shallow.ok(&["sync"]);
    assert_lacks(&shallow.ok(&["coldstart"]), "OUT");
    shallow.git(&["fetch", "-q", "--unshallow"]);
    assert_eq!(shallow.json(&["log"]), full.json(&["log"]));
}

#[test]
fn a_clone_of_one_branch_knows_that_it_is_not_the_main_line() {
    for flags in [&["--single-branch"][..], &["--depth", "1"]] {
        let team = team_with_history();
        let sandbox = team.member_with("sandbox", &[flags, &["--branch", "open"]].concat());
        let brief = sandbox.ok(&["coldstart"]);
        ["IN on main", "OUT open"].iter().for_each(|part| assert_has(&brief, part));
        ["IN merged", "abandoned", "request"].iter().for_each(|part| assert_lacks(&brief, part));

        sandbox.work("open-3");
        sandbox.record("From the sandbox");
        push(&sandbox);
        team.squash("open", "Squashed too");
        assert_eq!(team.member("fresh").state().unwrap(), "After: From the sandbox", "{flags:?}");
    }
}
