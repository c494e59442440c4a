//! What the reply to `record` asks about.

use serde_json::json;

use crate::session::use_tool;
use crate::support::{Repo, World, assert_has, assert_lacks};
use crate::{TIMES, TIMES_WITHOUT, assert_findings};

fn reply(repo: &Repo, flags: &[&str]) -> String {
    let output = repo.fw(&[&["record", "-m"], flags].concat());
    assert_eq!(output.code, 0);
    output.stderr
}

fn with_a_fact() -> (Repo, String) {
    let repo = World::new().repo("r");
    repo.commit("times.py", TIMES, "Add times");
    let id = repo.id(&["remember", "`parse_duration` only knows minutes"]);
    assert_eq!(reply(&repo, &["Add times"]), "");
    (repo, id[..8].to_owned())
}

#[test]
fn it_names_what_this_work_removed_and_nothing_for_a_mere_edit() {
    let (repo, id) = with_a_fact();
    repo.commit("times.py", &TIMES.replace("return 1", "return 2"), "Change another");
    assert_eq!(reply(&repo, &["Change another"]), "");
    repo.commit("times.py", TIMES_WITHOUT, "Drop it");
    let asked = reply(&repo, &["Drop it"]);
    assert_has(&asked, "`parse_duration` was removed");
    assert_has(&asked, &format!("`git flightwake retire {id}`"));
    repo.work("later");
    assert_eq!(reply(&repo, &["Something later"]), "");
}

#[test]
fn an_uncommitted_removal_is_asked_about_through_mcp_and_can_be_answered_at_once() {
    let (repo, id) = with_a_fact();
    repo.write("times.py", TIMES_WITHOUT);
    let asked = use_tool(&repo, "record", json!({"summary": "Drop it"})).unwrap();
    assert_has(&asked, &format!(r#"memory {{"op":"retire","id":["{id}"]}}"#));
    assert_has(&use_tool(&repo, "review", json!({"keep": [id]})).unwrap(), "Kept");
    repo.git(&["commit", "-qam", "Drop it"]);
    assert_findings(&repo, &[]);
}

#[test]
fn it_names_what_this_work_rewrote() {
    let (repo, id) = with_a_fact();
    let body = "unit = UNITS[text.lstrip(DIGITS)]\n    amount = float(text.rstrip(LETTERS))\n    return unit * amount";
    repo.commit("times.py", &TIMES.replace("return int(text[:-1]) * 60", body), "Know all units");
    let asked = reply(&repo, &["Know all units"]);
    assert_has(&asked, "`parse_duration` was rewritten");
    assert_has(&asked, &id);
}

#[test]
fn a_handoff_is_overtaken_by_its_work_and_not_by_other_work_or_by_progress() {
    let repo = World::new().repo("r");
    let plan = ["--scope", "Migrate billing to Stripe", "--done-when", "Refunds pass", "--next", "Port the webhooks"];
    let id = repo.id(&[&["handoff"], &plan[..]].concat());
    assert_eq!(reply(&repo, &["Fix a typo in the billing page"]), "");
    assert_eq!(reply(&repo, &["Begin migrating billing to Stripe", "--next", "Port the webhooks"]), "");
    assert_findings(&repo, &[]);
    assert_has(&reply(&repo, &["Migrated billing to Stripe"]), &format!("retire {}", &id[..8]));
    assert_findings(&repo, &[("overtaken", &id)]);
    repo.ok(&["review", "--keep", &id]);
    assert_findings(&repo, &[]);
    assert_lacks(&reply(&repo, &["Finish the Stripe billing move", "--done", &id]), &id[..8]);
}

#[test]
fn where_we_are_is_overtaken_only_while_it_is_carried_forward() {
    let repo = World::new().repo("r");
    let id = repo.id(&["state", "set", "The CSV exporter is half written. Releases are on hold."]);
    assert_eq!(reply(&repo, &["Bump dependencies"]), "");
    assert_has(&reply(&repo, &["Finish the CSV exporter"]), "state set");
    assert_findings(&repo, &[("overtaken", &id)]);
    repo.ok(&["review", "--keep", &id]);
    assert_findings(&repo, &[]);
    assert_has(&repo.state().unwrap(), "half written");
    assert_eq!(reply(&repo, &["Ship the CSV exporter", "--state", "The CSV exporter has shipped."]), "");
    for number in 0..10 {
        assert_eq!(reply(&repo, &[&format!("Chore {number}")]), "");
    }
    assert_has(&repo.ok(&["review"]), "at least 10 records");
}
