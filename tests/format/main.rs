//! What an earlier version stored opens whole. Never rewrite these files: a new format gets a new pair.
//!
//! `format-1.bundle` is a remote with an entry of every kind, a redaction, and a branch that was squashed and deleted,
//! so that its stored fingerprints are compared too. `format-1.json` is what `log --all` said of it.

#[path = "../support/mod.rs"]
mod support;
#[allow(dead_code)]
#[path = "../teams/team.rs"]
mod team;

mod carrying;
mod mixed;
mod unknown;
mod via;

use serde_json::Value;
use support::{World, assert_has};

#[test]
fn format_1_is_read_whole_and_can_be_added_to() {
    let repo = World::new().init("r", &[]);
    repo.write(".git/stored.bundle", include_bytes!("format-1.bundle"));
    repo.git(&["fetch", "-q", "--update-head-ok", ".git/stored.bundle", "refs/*:refs/*"]);
    let output = repo.fw(&["log", "--all", "--json"]);
    assert_eq!(output.stderr, "");
    let found: Vec<Value> = serde_json::from_str(&output.ok()).unwrap();
    let expected: Vec<Value> = serde_json::from_str(include_str!("format-1.json")).unwrap();
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.iter().zip(&expected) {
        expected
            .as_object()
            .unwrap()
            .iter()
            .for_each(|(key, value)| assert_eq!(&found[key], value, "{key} of {expected}"));
    }
    assert_eq!((repo.state().unwrap(), repo.lag()), ("Retries work".into(), Some(1)));
    repo.decide("Written by this version");
    assert_has(&repo.note("HEAD"), "Jobs retry");
}
