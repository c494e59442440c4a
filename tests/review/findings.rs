//! Each finding, and how long "still true" silences it.

use serde_json::json;

use crate::session::{Session, use_tool};
use crate::support::{World, assert_has, assert_lacks};
use crate::{TIMES, TIMES_WITHOUT, assert_findings, trap};

const DAY: i64 = 86_400;

#[test]
fn still_true_reaches_the_team_and_lasts_until_something_else_goes() {
    let world = World::new();
    let remote = world.remote();
    let (ana, bo) = (world.clone_of(&remote, "ana", &[]), world.clone_of(&remote, "bo", &[]));
    ana.commit("times.py", TIMES, "Add times");
    ana.commit("zones.py", "def load_zones():\n    return []\n", "Add zones");
    let id = ana.id(&["remember", "`parse_duration` rounds down, unlike zones.py"]);
    assert_eq!(ana.ok(&["review"]), "Nothing to review.\n");
    assert_lacks(&ana.ok(&["coldstart"]), "flightwake review");

    let removal = ana.commit("times.py", TIMES_WITHOUT, "Drop it");
    assert_findings(&ana, &[("gone", &id)]);
    assert_has(&ana.ok(&["review"]), &format!("`parse_duration` was removed in {}", &removal[..8]));
    assert_has(&ana.ok(&["coldstart"]), "flightwake review");
    assert_has(&use_tool(&ana, "review", json!({})).unwrap(), r#"memory {"op":"retire""#);
    assert_has(&use_tool(&ana, "review", json!({"keep": id})).unwrap(), "Kept fact");
    assert_has(&ana.ok(&["show", "--history", &id]), "still true");
    ana.git(&["push", "-q"]);
    ana.ok(&["sync"]);
    bo.git(&["pull", "-q"]);
    bo.ok(&["sync"]);
    assert_eq!(bo.status_of(&id), "active");
    assert_findings(&bo, &[]);

    bo.git(&["rm", "-q", "zones.py"]);
    bo.git(&["commit", "-q", "-m", "Drop zones"]);
    assert_findings(&bo, &[("gone", &id)]);
}

#[test]
fn still_true_puts_a_reverted_decision_back_in_force() {
    let repo = World::new().repo("r");
    repo.work("queue");
    let id = repo.decide("Queue jobs in Postgres");
    repo.git(&["revert", "--no-edit", "HEAD"]);
    assert_findings(&repo, &[("reverted", &id)]);
    assert_eq!(repo.status_of(&id), "proposed");
    assert_has(&repo.ok(&["coldstart"]), "flightwake review");
    repo.ok(&["review", "--keep", &id, "--why", "it only shared the commit"]);
    assert_eq!(repo.status_of(&id), "active");
    assert_findings(&repo, &[]);
}

#[test]
fn a_similar_pair_is_raised_again_when_one_of_them_changes() {
    let repo = World::new().repo("r");
    repo.decide("Render invoices on the server");
    let older = repo.decide("Store sessions in Redis with a sliding expiry");
    assert_lacks(&repo.ok(&["coldstart"]), "flightwake review");
    let newer = repo.decide("Store sessions in Redis with a fixed expiry");
    assert_findings(&repo, &[("similar", &newer)]);
    assert_eq!(repo.json(&["review"])[0]["other"], older);
    assert_has(&repo.ok(&["coldstart"]), "flightwake review");
    repo.ok(&["review", "--keep", &older]);
    assert_findings(&repo, &[]);
    assert_lacks(&repo.ok(&["coldstart"]), "flightwake review");
    repo.ok(&["revise", &older, "--why", "it fits well"]);
    let action = repo.json(&["review"])[0]["action"].as_str().unwrap().to_owned();
    repo.ok(&action.split(' ').skip(2).collect::<Vec<_>>());
    assert_eq!(repo.status_of(&older), "superseded");
}

#[test]
fn a_trap_is_unreachable_with_nothing_to_match_and_old_when_long_suspected() {
    let repo = World::new().repo("r");
    let vague = trap(&repo, "vague", &["--confidence", "confirmed"]);
    let suspected = trap(&repo, "locks", &["--error", "database is locked"]);
    repo.id(&["trap", "quoted", "--symptom", "`no space left`", "--cause", "tmpfs", "--confidence", "probable"]);
    assert_findings(&repo, &[("unreachable", &vague)]);
    repo.world.advance(61 * DAY);
    assert_findings(&repo, &[("unreachable", &vague), ("old", &suspected)]);

    repo.fw(&["retire", &vague, "no-such-entry"]).fails(1);
    assert_eq!(repo.status_of(&vague), "active");
    assert_eq!(repo.json(&["retire", &vague, "locks"]).as_array().unwrap().len(), 2);
    assert_findings(&repo, &[]);
    assert_eq!([repo.status_of(&vague), repo.status_of(&suspected)], ["retired", "retired"]);
}

#[test]
fn sayings_are_counted_and_many_with_no_change_make_a_trap_old() {
    let repo = World::new().repo("r");
    let id = trap(&repo, "locks", &["--error", "database is locked", "--confidence", "confirmed"]);
    for session in 0..20 {
        assert_has(&Session::new(&repo, &format!("s{session}")).ran("make", 1, "database is locked"), "locks");
    }
    assert_findings(&repo, &[]);
    repo.world.advance(31 * DAY);
    Session::new(&repo, "later").start("startup");
    let found = repo.json(&["review"]);
    assert_eq!((&found[0]["finding"], &found[0]["said"]), (&json!("old"), &json!(21)));
    repo.ok(&["review", "--keep", &id]);
    assert_findings(&repo, &[]);
}

#[test]
fn import_takes_the_revisit_condition_from_retire_when() {
    let repo = World::new().repo("r");
    let text = "# Traps\n\n---\nname: cold\nretire_when: \"v2 ships\"\n---\n\n**Symptom**: slow\n**Cause**: cache\n";
    repo.commit(".flightwake/TRAPS.md", text, "Add traps");
    repo.ok(&["import"]);
    assert_eq!(repo.json(&["review"])[0]["revisit"], "v2 ships");
    assert_has(&repo.ok(&["review"]), "revisit: v2 ships");
}
