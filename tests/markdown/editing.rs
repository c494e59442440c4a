//! Edits to an export, and exports that have grown old.

use crate::support::{Repo, World, assert_has, assert_lacks};
use crate::{DECISIONS, STATE, TRAPS};

/// A repository with an exported decision, and that decision's id.
fn exported() -> (Repo, String) {
    let repo = World::new().repo("a");
    let id = repo.decide("Poll the table");
    repo.ok(&["export"]);
    (repo, id)
}

#[test]
fn an_edit_revises_only_what_was_edited() {
    let (repo, id) = exported();
    repo.ok(&["revise", &id, "--why", "revised meanwhile"]);
    repo.edit(DECISIONS, "Poll the table", "Poll the queue");
    assert_eq!(repo.ok(&["import"]), "imported 1 edit\n");
    assert_eq!([repo.field(&id, "title"), repo.field(&id, "why")], ["Poll the queue", "revised meanwhile"]);

    repo.edit(DECISIONS, "Poll the queue | it fits", "Poll the table | edited again");
    repo.ok(&["import"]);
    assert_eq!([repo.field(&id, "title"), repo.field(&id, "why")], ["Poll the table", "edited again"]);

    repo.ok(&["revise", &id, "--why", "the last word"]);
    repo.assert_import_adds_nothing(".flightwake");
}

#[test]
fn an_unimported_edit_is_never_overwritten_even_with_no_index() {
    let (repo, _) = exported();
    repo.edit(DECISIONS, "it fits", "my words");
    std::fs::remove_dir_all(repo.path.join(".git/flightwake")).unwrap();
    assert_has(&repo.fw(&["export"]).fails(1), "not imported: DECISIONS.md:7");
    let checked = repo.fw(&["export", "--check"]);
    assert_has(&checked.stdout, "-| 2026-01-01 | Poll the table | my words");
    checked.fails(1);
    assert_has(&repo.read(DECISIONS), "my words");

    repo.ok(&["import"]);
    repo.ok(&["export"]);
    assert_eq!(repo.ok(&["export", "--check"]), "");
    assert_has(&repo.read(DECISIONS), "my words");
}

#[test]
fn an_old_export_undoes_nothing_and_is_overwritten() {
    let (repo, id) = exported();
    repo.record("First");
    repo.ok(&["export"]);
    repo.ok(&["revise", &id, "--why", "newer"]);
    repo.ok(&["retire", &id]);
    repo.record("Second");
    repo.assert_import_adds_nothing(".flightwake");
    assert_has(&repo.fw(&["export", "--check"]).fails(1), "out of date");
    repo.ok(&["export"]);
    assert_has(&repo.read(DECISIONS), "[retired] Poll the table | newer");
    assert_has(&repo.read(STATE), "After: Second");
}

#[test]
fn a_status_edit_retires_restores_and_supersedes_any_number_of_times() {
    let (repo, id) = exported();
    for (from, to, status) in [("Poll", "[retired] Poll", "retired"), ("[retired] ", "", "active")].repeat(2) {
        repo.edit(DECISIONS, from, to);
        repo.ok(&["import"]);
        assert_eq!(repo.status_of(&id), status);
        repo.ok(&["export"]);
    }
    let old = repo.id(&["trap", "old", "--symptom", "a", "--cause", "b"]);
    let new = repo.id(&["trap", "new", "--symptom", "c", "--cause", "d"]);
    repo.ok(&["export"]);
    repo.edit(TRAPS, "name: old\nstatus: active", "name: old\nstatus: superseded\nsuperseded_by: new");
    repo.ok(&["import"]);
    assert_eq!([repo.field(&old, "status"), repo.field(&old, "superseded_by")], ["superseded", &new]);
}

#[test]
fn an_edited_state_follows_the_one_that_was_exported() {
    let repo = World::new().repo("a");
    repo.ok(&["record", "-m", "Begin", "--state", "Started", "--doing", "alpha", "--verify", "true"]);
    repo.ok(&["export"]);
    for (from, to) in [("alpha", "beta"), ("beta", "gamma")] {
        repo.edit(STATE, &format!("- [ ] {from}"), &format!("- [ ] {to}"));
        assert_eq!(repo.ok(&["import"]), "imported 1 state\n");
        let state = repo.ok(&["state"]);
        assert_has(&state, to);
        assert_lacks(&state, from);
    }
    assert_has(&repo.ok(&["status"]), "measured");
    repo.record("Go on");
    repo.assert_import_adds_nothing(".flightwake");
}

#[test]
fn a_state_that_only_names_a_new_record_is_a_new_state() {
    let repo = World::new().repo("a");
    repo.ok(&["state", "set", "--state", "Steady"]);
    repo.ok(&["export"]);
    repo.write(".flightwake/records/260101-more.md", "---\ntests: 3 passed\n---\n# More\n");
    repo.edit(STATE, "latest_record: none", "latest_record: records/260101-more.md");
    repo.work("more");
    assert_eq!(repo.ok(&["import"]), "imported 1 state and 1 record\n");
    assert_eq!(repo.lag(), Some(0));
    repo.ok(&["export"]);
    repo.assert_import_adds_nothing(".flightwake");
}

#[test]
fn a_row_copied_with_its_mark_is_a_new_entry() {
    let (repo, id) = exported();
    let row = repo.read(DECISIONS).lines().last().unwrap().to_owned();
    repo.edit(DECISIONS, &row, &format!("{}\n{row}\n{row}", row.replace("Poll the table", "Retry twice")));
    assert_eq!(repo.ok(&["import"]), "imported 1 decision\n");
    assert_eq!(repo.field(&id, "title"), "Poll the table");
    repo.ok(&["export"]);
    assert_eq!(repo.titles(&[]).len(), 2);
}

#[test]
fn an_export_as_editors_and_formatters_save_it_is_no_edit() {
    let (repo, _) = exported();
    let text = repo.read(DECISIONS);
    let unmarked = format!("{} |\n", text.split(" <!-- fw ").next().unwrap());
    let saved = [format!("\u{feff}{}", text.replace('\n', "  \r\n")), text.replace(" | ", "    |   "), unmarked];
    for text in saved {
        repo.write(DECISIONS, text);
        repo.assert_import_adds_nothing(".flightwake");
    }
}

#[test]
fn another_repository_takes_newer_exports_and_not_older_ones() {
    let (a, id) = exported();
    let b = a.world.repo("b");
    for version in ["v1", "v2", "v3"] {
        a.ok(&["revise", &id, "--why", version]);
        a.ok(&["export", &format!("../{version}")]);
    }
    b.ok(&["import", "../v2"]);
    b.assert_import_adds_nothing("../v1");
    b.ok(&["import", "../v3"]);
    assert_eq!(b.field(&id, "why"), "v3");
    b.assert_import_adds_nothing("../v2");
}

#[test]
fn the_brief_s_question_is_answered_alike_with_and_without_its_memo() {
    let (repo, id) = exported();
    let asks = || {
        [(); 2].map(|()| {
            flightwake::internals::recorder::Recorder::open(&repo.path).unwrap().importer().has_unimported_edits()
        })
    };
    assert_eq!(asks(), [false; 2]);
    repo.ok(&["revise", &id, "--revisit", "next year"]);
    assert_eq!(asks(), [false; 2]);
    repo.edit(DECISIONS, "it fits", "my own words");
    assert_eq!(asks(), [true; 2]);
    repo.ok(&["import"]);
    assert_eq!(asks(), [false; 2]);
}

/// A green STATE, exported, and four commits after it.
fn exported_and_left_behind() -> Repo {
    let repo = World::new().repo("a");
    repo.ok(&["record", "-m", "Begin", "--next", "alpha", "--tests", "9 passed", "--health", "green"]);
    repo.ok(&["export"]);
    (0..4).for_each(|n| drop(repo.work(&format!("x{n}"))));
    repo
}

#[test]
fn an_edited_state_keeps_the_lag_and_leaves_its_evidence_outdated() {
    for is_committed in [false, true] {
        let repo = exported_and_left_behind();
        for (round, (from, to)) in (1..).zip([("alpha", "beta"), ("beta", "gamma")]) {
            repo.edit(STATE, from, to);
            if is_committed {
                repo.commit(STATE, &repo.read(STATE), "Reword");
            }
            repo.ok(&["import"]);
            assert_has(&repo.ok(&["state"]), to);
            assert_lacks(&repo.ok(&["state"]), from);
            assert_eq!(repo.lag(), Some(if is_committed { 4 + round } else { 4 }));
            assert_has(&repo.ok(&["status"]), "outdated");
            repo.assert_import_adds_nothing(".flightwake");
        }
    }
}

#[test]
fn a_new_record_in_an_edited_state_is_green_only_on_its_own_evidence() {
    for (front, health) in [("date: 2026-01-01", "yellow"), ("tests: 12 passed", "green")] {
        let repo = exported_and_left_behind();
        repo.write(".flightwake/records/260101-more.md", format!("---\n{front}\n---\n# More\n"));
        let text = repo.read(STATE);
        let latest = text.lines().find(|line| line.starts_with("latest_record")).unwrap();
        repo.edit(STATE, latest, "latest_record: records/260101-more.md");
        repo.ok(&["import"]);
        assert_eq!(repo.lag(), Some(0));
        repo.work("later");
        repo.edit(STATE, "alpha", "beta");
        repo.ok(&["import"]);
        assert_eq!((repo.lag(), &repo.json(&["status"])["health"]), (Some(1), &health.into()));
        assert_lacks(&repo.ok(&["status"]), "9 passed");
    }
}

#[test]
fn a_deleted_entry_is_an_edit_that_retires_it_once() {
    let (repo, decision) = exported();
    let trap = repo.id(&["trap", "cold", "--symptom", "a", "--cause", "b"]);
    repo.ok(&["export"]);
    let later = repo.decide("Written after the export");
    for (file, from) in [(DECISIONS, "| 2026"), (TRAPS, "---")] {
        repo.write(file, repo.read(file).split(from).next().unwrap());
    }
    assert_has(&repo.fw(&["export"]).fails(1), "is deleted");
    let imported = repo.fw(&["import"]);
    assert_has(&imported.stderr, "'Poll the table' was deleted");
    assert_eq!([&decision, &trap, &later].map(|id| repo.status_of(id)), ["retired", "retired", "active"]);
    repo.ok(&["restore", &decision]);
    repo.assert_import_adds_nothing(".flightwake");
    repo.ok(&["export"]);
    assert_has(&repo.read(DECISIONS), "| Poll the table");
}
