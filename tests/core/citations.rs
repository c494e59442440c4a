//! Entries whose files and symbols are renamed, moved or removed.

use serde_json::{Value, json};

use crate::support::{Repo, World, assert_has, assert_lacks};

const PARSE: &str =
    "def parse_duration(text):\n    number, unit = split(text)\n    return int(number) * SECONDS[unit]\n";
const OTHER: &str = "def other():\n    return 1\n";

fn with_parser() -> Repo {
    let repo = World::new().repo("a");
    repo.commit("src/time.py", &format!("{PARSE}\n{OTHER}"), "Add the parser");
    repo
}

fn findings(repo: &Repo, id: &str) -> Value {
    repo.json(&["show", id])["findings"].clone()
}

fn commit_all(repo: &Repo, subject: &str) -> String {
    repo.git(&["add", "-A"]);
    repo.git(&["commit", "-qm", subject]);
    repo.head()
}

#[test]
fn a_removed_symbol_is_named_with_its_commit_wherever_the_entry_is_shown() {
    let repo = with_parser();
    let id = repo.id(&["remember", "`parse_duration` takes whole seconds"]);
    repo.commit("src/time.py", &format!("{}\n{OTHER}", PARSE.replace("int(", "round(")), "Round");
    assert_eq!(findings(&repo, &id), Value::Null, "a change is no finding");

    let removal = repo.commit("src/time.py", &format!("# parse_duration was here\n{OTHER}"), "Drop it");
    (0..5).for_each(|n| drop(repo.work(&n.to_string())));
    assert_eq!(findings(&repo, &id), json!([{"finding": "gone", "name": "parse_duration", "commit": removal}]));
    for command in [&["log"][..], &["show", &id], &["search", "seconds"], &["coldstart"]] {
        assert_has(&repo.ok(command), &format!("`parse_duration` was removed in {removal:.8}"));
    }
    let page = repo.ok(&["export", "--html", "-"]);
    assert_has(&page, &format!("was removed in {removal:.8}"));
    repo.git(&["revert", "--no-edit", &removal]);
    assert_eq!(findings(&repo, &id), Value::Null);
}

#[test]
fn a_symbol_is_followed_to_another_file_and_another_name() {
    let repo = with_parser();
    let id = repo.id(&["remember", "`parse_duration` takes whole seconds", "--path", "src/time.py"]);
    repo.write("src/time.py", format!("from units import parse_duration\n{OTHER}"));
    repo.write("src/units.py", PARSE);
    commit_all(&repo, "Move it");
    assert_has(&repo.ok(&["log"]), "`parse_duration` is now in `src/units.py`");
    assert_eq!(repo.titles(&["--path", "src/units.py"]).len(), 1);

    repo.commit("src/units.py", &PARSE.replace("parse_duration", "to_seconds"), "Rename it");
    assert_has(&repo.ok(&["show", &id]), "`parse_duration` is now `to_seconds`");
}

#[test]
fn an_unrelated_function_in_its_place_is_no_rename() {
    let repo = with_parser();
    let id = repo.id(&["remember", "`parse_duration` takes whole seconds"]);
    repo.commit("src/time.py", &format!("def parse_colour(text):\n    return COLOURS.get(text)\n{OTHER}"), "Swap");
    assert_eq!(findings(&repo, &id)[0]["finding"], "gone");
}

#[test]
fn files_and_folders_are_followed_through_several_renames() {
    let repo = with_parser();
    repo.ok(&["remember", "File", "--path", "src/time.py"]);
    repo.ok(&["remember", "Glob", "--path", "src/*.py"]);
    repo.ok(&["remember", "In time.py only"]);
    repo.git(&["mv", "src", "lib"]);
    commit_all(&repo, "Move the folder");
    repo.git(&["mv", "lib/time.py", "lib/clock.py"]);
    commit_all(&repo, "Rename the file");
    repo.commit("lib/new.py", "x = 1\n", "Add another");

    let log = repo.ok(&["log"]);
    assert_eq!(log.matches("`src/time.py` is now `lib/clock.py`").count(), 2, "{log}");
    assert_has(&log, "`src` is now `lib`");
    assert_eq!(repo.titles(&["--path", "lib/clock.py"]).len(), 3);
    assert_eq!(repo.titles(&["--path", "lib/new.py"]), ["Glob"]);

    repo.git(&["rm", "-q", "lib/clock.py"]);
    let removal = commit_all(&repo, "Remove it");
    assert_has(&repo.ok(&["log"]), &format!("`src/time.py` was removed in {removal:.8}"));
}

#[test]
fn the_removal_is_the_merged_branchs_commit_and_not_the_merge() {
    let repo = with_parser();
    repo.git(&["branch", "side"]);
    repo.work("before");
    let id = repo.id(&["remember", "See src/time.py"]);
    repo.git(&["switch", "-q", "side"]);
    repo.git(&["rm", "-q", "src/time.py"]);
    let removal = commit_all(&repo, "Remove it");
    repo.work("later");
    repo.git(&["switch", "-q", "main"]);
    assert_eq!(findings(&repo, &id), Value::Null);
    repo.git(&["merge", "-q", "--no-ff", "side", "-m", "Merge"]);
    assert_eq!(findings(&repo, &id)[0]["commit"], removal);
}

#[test]
fn code_that_is_not_on_this_branch_yet_is_not_gone() {
    let repo = with_parser();
    repo.git(&["switch", "-qc", "feature"]);
    repo.commit("src/retry.py", "def retry_call():\n    pass\n", "Add retries");
    let id = repo.id(&["remember", "`retry_call` gives up", "--path", "src/retry.py"]);
    repo.git(&["switch", "-q", "main"]);
    repo.work("other");
    assert_eq!(findings(&repo, &id), Value::Null);

    repo.git(&["merge", "-q", "--no-ff", "feature", "-m", "Merge"]);
    repo.commit("src/retry.py", OTHER, "Drop retries");
    assert_eq!(findings(&repo, &id)[0]["name"], "retry_call");
}

#[test]
fn uncommitted_code_is_cited_and_its_file_is_not_named_in_the_log() {
    let repo = with_parser();
    repo.write("acquisition/offer.rb", "def best_offer\n  1\nend\n");
    let id = repo.id(&["remember", "`best_offer` rounds down"]);
    assert_eq!(findings(&repo, &id), Value::Null);
    let blob = repo.git(&["cat-file", "blob", &id]);
    assert_has(&blob, "\"cites\":[\"");
    assert_lacks(&blob, "acquisition");
    assert_lacks(&blob, "offer.rb");

    commit_all(&repo, "Add it");
    let removal = repo.commit("acquisition/offer.rb", "\n", "Drop it");
    assert_eq!(findings(&repo, &id)[0]["commit"], removal);
}

#[test]
fn an_entry_that_stores_no_citations_gets_them_from_its_commit() {
    let repo = with_parser();
    let old = repo.work("other");
    let removal = repo.commit("src/time.py", OTHER, "Drop it");
    let id = repo.id(&["remember", "`parse_duration` takes whole seconds", "--at", &old]);
    assert_lacks(&repo.git(&["cat-file", "blob", &id]), "cites");
    assert_eq!(findings(&repo, &id)[0]["commit"], removal);
}

#[test]
fn an_entry_about_a_removal_is_not_flagged_by_it() {
    let repo = with_parser();
    repo.ok(&["init", "--agents", "none"]);
    let decision = repo.decide("Drop `parse_duration`");
    let fact = repo.id(&["remember", "`parse_duration` takes whole seconds"]);
    let trap = repo.id(&["trap", "zero", "--symptom", "s", "--cause", "`parse_duration` returns 0"]);
    repo.commit("src/time.py", OTHER, "Drop it");
    assert_eq!(findings(&repo, &trap)[0]["finding"], "gone");
    assert_eq!(findings(&repo, &decision), Value::Null);
    assert_eq!(findings(&repo, &fact)[0]["finding"], "gone");
    repo.ok(&["revise", &fact, "--title", "`parse_duration` took whole seconds"]);
    assert_eq!(findings(&repo, &fact), Value::Null);
}

#[test]
fn in_a_language_that_is_not_parsed_a_symbol_is_a_word_in_the_file() {
    let repo = World::new().repo("a");
    repo.commit("ci.yml", "env:\r\n  RETRY_LIMIT: 3\r\n", "Add CI");
    let id = repo.id(&["remember", "RETRY_LIMIT in ci.yml must stay low"]);
    repo.commit("ci.yml", "env:\r\n  RETRY_LIMIT: 4\r\n", "Raise it");
    assert_eq!(findings(&repo, &id), Value::Null);
    let removal = repo.commit("ci.yml", "env:\r\n", "Drop it");
    assert_has(&repo.ok(&["log"]), &format!("`RETRY_LIMIT` was removed in {removal:.8}, from `ci.yml`"));
}

#[test]
fn a_shallow_clone_that_cannot_name_the_removal_says_nothing() {
    let world = World::new();
    let repo = world.repo("a");
    repo.commit("src/time.py", PARSE, "Add the parser");
    let id = repo.id(&["remember", "`parse_duration` is slow", "--path", "src/time.py"]);
    repo.git(&["rm", "-q", "src/time.py"]);
    commit_all(&repo, "Remove it");
    repo.work("later");
    let shallow = world.clone_of(&repo, "shallow", &["--depth", "1"]);
    shallow.git(&["fetch", "-q", "origin", "refs/flightwake/log:refs/flightwake/log"]);
    assert_eq!(findings(&shallow, &id), Value::Null);
}

#[test]
fn a_path_that_matches_nothing_draws_a_warning_with_the_nearest_names() {
    let repo = with_parser();
    let written = repo.fw(&["remember", "A fact", "--path", "src/tiem.py"]);
    assert_has(&written.stderr, "the path 'src/tiem.py' matches no file; the nearest: src/time.py");
    assert_eq!(repo.titles(&[]), ["A fact"]);
    repo.write("new/file.sql", "");
    for path in ["src", "*.py", "new/*.sql", "new/file.sql"] {
        assert_lacks(&repo.fw(&["remember", path, "--path", path]).stderr, "matches no file");
    }
}

#[test]
fn a_trap_that_moves_to_the_commit_that_renames_its_file_follows_the_file() {
    let repo = with_parser();
    repo.ok(&["init", "--agents", "none"]);
    repo.ok(&["trap", "sharp", "--symptom", "s", "--cause", "c", "--path", "src/time.py"]);
    repo.git(&["mv", "src/time.py", "clock.py"]);
    repo.git(&["commit", "-qm", "Move it"]);
    assert_eq!(repo.titles(&["--path", "clock.py"]), ["sharp"]);
}
