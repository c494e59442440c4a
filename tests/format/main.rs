//! What an earlier version stored opens whole. Never rewrite these files: a new format gets a new pair.
//!
//! `format-1.bundle` is a remote with an entry of every kind, a redaction, and a branch that was squashed and deleted,
//! so that its stored fingerprints are compared too. `format-1.json` is what `log --all` said of it.
//! The pair for format 2 adds carried text, with a STATE that refers to one that was never published.

#[path = "../support/mod.rs"]
mod support;
#[allow(dead_code)]
#[path = "../teams/team.rs"]
mod team;

mod carrying;
mod mixed;
mod unknown;
mod via;

use serde_json::{Value, json};
use support::{Repo, World, assert_has};

/// Opens a frozen repository, and checks that each item still has every key and value that it had.
fn open_whole(bundle: &[u8], log: &str) -> Repo {
    let repo = World::new().init("r", &[]);
    repo.write(".git/stored.bundle", bundle);
    repo.git(&["fetch", "-q", "--update-head-ok", ".git/stored.bundle", "refs/*:refs/*"]);
    let output = repo.fw(&["log", "--all", "--json"]);
    assert_eq!(output.stderr, "");
    let found: Vec<Value> = serde_json::from_str(&output.ok()).unwrap();
    let expected: Vec<Value> = serde_json::from_str(log).unwrap();
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.iter().zip(&expected) {
        expected
            .as_object()
            .unwrap()
            .iter()
            .for_each(|(key, value)| assert_eq!(&found[key], value, "{key} of {expected}"));
    }
    repo.decide("Written by this version");
    assert_has(&repo.note("HEAD"), "Jobs retry");
    repo
}

#[test]
fn format_1_is_read_whole_and_can_be_added_to() {
    let repo = open_whole(include_bytes!("format-1.bundle"), include_str!("format-1.json"));
    // One commit is unrecorded, and the squash has work from after the record.
    assert_eq!((repo.state().unwrap(), repo.lag()), ("Retries work".into(), Some(2)));
}

#[test]
fn format_2_is_read_whole_and_can_be_added_to() {
    let repo = open_whole(include_bytes!("format-2.bundle"), include_str!("format-2.json"));
    let state = repo.json(&["state"]);
    assert_eq!((&state["state"], &state["doing"]), (&json!("Jobs have keys"), &json!(["Backfill", "Alerts"])));
    assert_eq!((&state["others"], repo.lag()), (&json!([]), Some(1)));
}
