//! What a later version wrote is kept, and shown as far as it is understood.

use serde_json::json;

use crate::support::{Repo, World, assert_has, assert_lacks};
use crate::team::{Team, branch, push};

/// Adds an entry with unknown keys at every depth and an unknown field between known ones. Returns its id.
fn plant(repo: &Repo, kind: &str, title: &str) -> String {
    repo.decide("Starts the log");
    let anchor = json!({"later": 1, "trunk": true, "commits": [{"id": repo.head(), "who": "1", "later": 2}]});
    let header = json!({"format": 2, "later": {"a": [3]}, "kind": kind, "time": "2026-06-01T12:00:00Z", "author": "Ana", "anchor": anchor});
    let text =
        format!("{header}\n\n## title\n{title}\n\n## status\nOne, \"two\"\nlines\n\n## status\nOther\n\n## why\nOld\n");
    let id = repo.run("git", &["hash-object", "--stdin"], text.as_bytes()).ok().trim().to_owned();
    repo.plant(&[(format!("{kind}/{}/{}.md", &id[..2], &id[2..]), text.into_bytes())]);
    id
}

#[test]
fn unknown_fields_and_keys_survive_a_revision_and_a_trip_through_markdown() {
    for kind in ["decision", "trap", "record"] {
        let world = World::new();
        let (repo, other) = (world.repo("r"), world.repo("other"));
        let id = plant(&repo, kind, "Before");
        repo.ok(&["revise", &id, "After", "--revisit", "In May"]);
        repo.ok(&["export"]);
        assert_has(&repo.ok(&["import"]), "othing new");
        other.ok(&["import", repo.path.join(".flightwake").to_str().unwrap()]);
        for repo in [&repo, &other] {
            let shown = repo.json(&["show", &id]);
            assert_eq!([&shown["title"], &shown["status"], &shown["revisit"]], ["After", "active", "In May"]);
            assert_eq!(shown["unknown"], json!({"status": ["One, \"two\"\nlines", "Other"]}), "{kind}");
            repo.git(&["grep", "-F", r#""later":{"a":[3]}"#, "refs/flightwake/log"]);
        }
    }
}

#[test]
fn an_unknown_kind_is_listed_and_can_be_redacted() {
    let repo = World::new().repo("r");
    let id = plant(&repo, "wish", "OOPS");
    let listed = repo.fw(&["log"]);
    assert_eq!(listed.stderr, "");
    assert_has(&listed.stdout, "wish     OOPS");
    repo.ok(&["redact", &id, "--yes"]);
    assert!(!repo.holds("OOPS"));
}

#[test]
fn an_unknown_change_changes_nothing() {
    let repo = World::new().repo("r");
    let id = repo.decide("Stands");
    let header = json!({"format": 2, "kind": "cheer", "time": "2030-01-01T00:00:00Z", "author": "Ana", "target": id});
    repo.plant(&[("cheer/a.md".into(), format!("{header}\n\n## title\nHurrah\n").into_bytes())]);
    assert_eq!((repo.status_of(&id), repo.titles(&[])), ("active".into(), vec!["Stands".to_owned()]));
}

#[test]
fn an_entry_taken_from_a_fork_keeps_its_bytes() {
    let team = Team::new();
    let (fork, upstream) = (team.member("fork"), team.member("upstream"));
    let ids = ["decision", "wish"].map(|kind| plant(&fork, kind, "From the fork"));
    upstream.ok(&["sync", "--from", &fork.url()]);
    let log = upstream.git(&["ls-tree", "-r", "refs/flightwake/log"]);
    ids.iter().for_each(|id| assert_has(&log, id));
}

#[test]
fn a_proposed_item_says_why() {
    let a = Team::new().member("a");
    branch(&a, "topic");
    a.work("one");
    let id = a.decide("On the branch");
    push(&a);
    assert_lacks(&a.json(&["show", &id]).to_string(), "reason");
    a.git(&["checkout", "-q", "main"]);
    let shown = a.json(&["show", &id]);
    assert_eq!([&shown["status"], &shown["reason"]], ["proposed", "not in this history"]);
}
