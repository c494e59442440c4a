//! Version 0.1 shares a remote with this one. `.ci/steps/previous-version.sh` builds it and runs these tests.

use std::path::PathBuf;

use serde_json::json;

use crate::support::{Repo, assert_has};
use crate::team::{Team, push};

/// A clone whose commands and git hooks are those of version 0.1.
struct OldClone {
    repo: Repo,
    binary: PathBuf,
}

impl OldClone {
    fn of(team: &Team) -> Self {
        let binary = PathBuf::from(std::env::var_os("FLIGHTWAKE_0_1").expect("FLIGHTWAKE_0_1 names a build of 0.1"));
        let path = format!("{}:{}", binary.parent().unwrap().display(), std::env::var("PATH").unwrap());
        let old = Self { repo: team.plain("old", &[]).with_env("PATH", path), binary };
        assert_has(&old.run(&["--version"]), "0.1.0");
        old.run(&["init", "--agents", "none"]);
        old
    }

    /// What a command that must succeed printed, on both streams.
    fn run(&self, args: &[&str]) -> String {
        let output = self.repo.run(self.binary.to_str().unwrap(), args, b"");
        output.stderr.clone() + &output.ok()
    }

    fn write(&self, args: &[&str]) -> String {
        self.run(args).split_whitespace().last().unwrap().to_owned()
    }
}

#[test]
#[ignore = "needs a build of version 0.1"]
fn version_0_1_destroys_nothing_and_never_brings_redacted_text_back() {
    let team = Team::new();
    let (new, old) = (team.member("new"), OldClone::of(&team));
    let log = || team.remote.git(&["ls-tree", "-r", "refs/flightwake/log"]);
    let old_record = old.write(&["record", "-m", "Old", "--doing", "OOPS job"]);
    old.run(&["state", "set", "Said by 0.1", "--doing", "Old job"]);
    let old_mistake = old.write(&["remember", "SLIP"]);
    old.run(&["sync"]);
    new.ok(&["sync"]);
    let fact = new.id(&["remember", "OOPS fact"]);
    new.ok(&["revise", &old_mistake, "SLIP again"]);
    new.decide("New decision");
    new.ok(&["record", "-m", "New", "--doing", "New job"]);
    new.ok(&["sync"]);

    let before = log();
    old.run(&["sync"]);
    assert_has(&old.run(&["log"]), "upgrade");
    old.repo.work("one");
    old.run(&["decide", "Old decision", "--why", "w"]);
    push(&old.repo);
    assert_has(&old.repo.run(old.binary.to_str().unwrap(), &["doctor", "--fix"], b"").stdout, "upgrade");
    old.run(&["sync", "--all"]);
    let after = log();
    before.lines().for_each(|entry| assert_has(&after, entry));

    new.git(&["pull", "-q"]);
    for id in [&fact, &old_record] {
        new.ok(&["redact", id, "--yes"]);
    }
    old.repo.work("two");
    old.run(&["remember", "Written before the tombstones arrived"]);
    push(&old.repo);
    old.run(&["sync", "--all"]);
    assert!(!team.remote.holds("OOPS") && !old.repo.holds("OOPS"));

    // Version 0.1 cannot see a revision in format 2, so this version erases it when it sees the tombstone.
    old.run(&["redact", &old_mistake, "--yes"]);
    new.ok(&["sync"]);
    old.run(&["sync", "--all"]);
    new.ok(&["sync"]);
    assert!(!team.remote.holds("SLIP") && !team.remote.holds("OOPS"));

    let fresh = team.member("fresh");
    let mut decisions = fresh.titles(&["--kind", "decision"]);
    decisions.sort();
    assert_eq!(decisions, ["New decision", "Old decision"]);
    let state = fresh.json(&["state"]);
    assert_eq!((&state["state"], &state["doing"]), (&json!("Said by 0.1"), &json!(["Old job", "New job"])));
}

#[test]
#[ignore = "needs a build of version 0.1"]
fn both_versions_import_a_folder_under_the_same_ids() {
    let team = Team::new();
    let (new, old) = (team.member("new"), OldClone::of(&team));
    for repo in [&new, &old.repo] {
        repo.write(
            ".flightwake/DECISIONS.md",
            "| Date | Decision | Why |\n|---|---|---|\n| 2026-03-01 | Tabs | Fit |\n",
        );
        repo.write(".flightwake/STATE.md", "---\nupdated: 2026-03-02\nhealth: red\n---\n# Where we are\nStuck\n");
    }
    new.ok(&["import"]);
    old.run(&["import"]);
    let ids = |repo: &Repo| Vec::from_iter(repo.json(&["log"]).as_array().unwrap().iter().map(|it| it["id"].clone()));
    assert_eq!((ids(&new).len(), ids(&new)), (2, ids(&old.repo)));
}
