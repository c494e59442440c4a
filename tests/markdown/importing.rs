//! Folders that people wrote by hand.

use crate::support::{Repo, World, assert_has, assert_lacks};
use crate::{DECISIONS, STATE, TRAPS};

const TABLE: &str = "# 決策日誌\n\n| 日期 | 決策 | 為什麼 | 重評條件 |\n|---|---|---|---|\n| 2025-11-03 | Poll the table | 最簡單 | — |\n";
const TRAP: &str =
    "---\nname: cold-cache\nstatus: active\ndiscovered: 2025-11-04\n---\n\n**Symptom**: slow\n**Root cause**: cold\n";
const RECORD: &str =
    "---\nrecord_id: 251104-queue\ndate: 2025-11-04\ntests: 9 passed\n---\n\n# Build the queue\n\n**TL;DR**: Built.\n";
const STANDING: &str = "---\nupdated: 2025-11-04\nlatest_record: records/251104-queue.md\nhealth: green\n---\n\n\
                        # Where we are\n\nThe queue works.\n\n# In progress\n\n- [ ] retries\n";

/// Commits the folder a file at a time, and returns the commits.
fn commit_folder(repo: &Repo) -> [String; 4] {
    [(DECISIONS, TABLE), (TRAPS, TRAP), (".flightwake/records/251104-queue.md", RECORD), (STATE, STANDING)]
        .map(|(path, text)| repo.commit(path, text, "Write it down"))
}

#[test]
fn each_entry_keeps_its_date_and_the_commit_that_brought_it_in() {
    let repo = World::new().repo("a");
    let [decided, trapped, recorded, _] = commit_folder(&repo);
    repo.edit(
        DECISIONS,
        "| 2025-11-03 | Poll",
        "| 2025-11-09 | Listen | 快 | |\n| 2025-11-03 | [superseded→2025-11-09] Poll",
    );
    let overturned = repo.commit(DECISIONS, &repo.read(DECISIONS), "Overturn");
    repo.work("more");

    assert_eq!(repo.at("src").ok(&["import"]), "imported 1 state, 1 record, 2 decisions and 1 trap\n");
    let on = |commit: &str| repo.titles(&["--all", "--commit", commit]);
    assert_eq!(
        [on(&decided), on(&trapped), on(&recorded), on(&overturned)],
        [["Poll the table"], ["cold-cache"], ["Build the queue"], ["Listen"]]
    );
    assert_eq!(repo.titles(&["--kind", "decision"]), ["Listen"]);
    assert_has(repo.field("cold-cache", "time").as_str().unwrap(), "2025-11-04");
    assert_eq!(repo.lag(), Some(2));
    assert_has(&repo.ok(&["coldstart"]), "9 passed");
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}

#[test]
fn an_uncommitted_state_has_no_lag_and_needs_no_commit() {
    let world = World::new();
    let (repo, unborn) = (world.repo("a"), world.init("b", &[]));
    commit_folder(&repo);
    repo.work("more");
    for repo in [repo, unborn] {
        repo.write(STATE, STANDING.replace("works", "flies"));
        repo.ok(&["import"]);
        assert_eq!((repo.state().as_deref(), repo.lag()), (Some("The queue flies."), Some(0)));
    }
}

#[test]
fn two_clones_and_two_imports_give_the_same_ids() {
    let world = World::new();
    let a = world.repo("a");
    commit_folder(&a);
    let b = world.clone_of(&a, "b", &["-c", "core.autocrlf=true"]).skewed(86_400);
    a.ok(&["import"]);
    b.ok(&["import"]);
    assert_eq!(a.listing(), b.listing());
    a.assert_import_adds_nothing(".flightwake");
}

#[test]
fn later_edits_by_hand_are_revisions_and_an_old_folder_undoes_none() {
    let repo = World::new().repo("a");
    commit_folder(&repo);
    repo.ok(&["import"]);
    repo.ok(&["revise", "cold-cache", "--cause", "evicted"]);
    repo.edit(TRAPS, "slow", "very slow");
    repo.edit(STATE, "- [ ] retries", "- [ ] metrics");
    assert_eq!(repo.ok(&["import"]), "imported 1 state and 1 edit\n");
    assert_eq!([repo.field("cold-cache", "symptom"), repo.field("cold-cache", "cause")], ["very slow", "evicted"]);
    assert_lacks(&repo.ok(&["coldstart"]), "retries");

    repo.ok(&["revise", "cold-cache", "--symptom", "stalls"]);
    repo.assert_import_adds_nothing(".flightwake");
    repo.git(&["checkout", "."]);
    repo.assert_import_adds_nothing(".flightwake");
}

#[test]
fn a_superseded_trap_needs_no_successor_and_can_be_restored() {
    let repo = World::new().repo("a");
    repo.write(TRAPS, TRAP.replace("active", "superseded  # a false alarm"));
    repo.ok(&["import"]);
    assert_eq!(repo.status_of("cold-cache"), "superseded");
    repo.ok(&["restore", "cold-cache"]);
    repo.assert_import_adds_nothing(".flightwake");
}

#[test]
fn a_subject_is_the_same_however_its_accents_and_spaces_are_spelled() {
    let world = World::new();
    let ids = [("a", "Caf\u{e9} first"), ("b", "Cafe\u{301}\u{a0}first")].map(|(name, subject)| {
        let repo = world.repo(name);
        repo.write(DECISIONS, TABLE.replace("Poll the table", subject));
        repo.ok(&["import"]);
        repo.listing()[0][0].clone()
    });
    assert_eq!(ids[0], ids[1]);
}

#[test]
fn entries_that_share_a_name_are_all_kept() {
    let repo = World::new().repo("a");
    repo.write(TRAPS, [TRAP, &TRAP.replace("slow", "stale"), TRAP].join("\n"));
    assert_eq!(repo.ok(&["import"]), "imported 2 traps\n");
    repo.assert_import_adds_nothing(".flightwake");
}

#[test]
fn the_same_text_on_two_branches_holds_on_both() {
    let repo = World::new().repo("a");
    repo.git(&["switch", "-qc", "side"]);
    repo.commit(DECISIONS, TABLE, "Decide on the side");
    repo.ok(&["import"]);
    repo.git(&["switch", "-q", "main"]);
    repo.commit(DECISIONS, &format!("{TABLE}| 2025-11-05 | Retry | 穩 | |\n"), "Decide here");
    repo.ok(&["import"]);
    assert_eq!(repo.listing().iter().map(|row| &row[2]).collect::<Vec<_>>(), ["active", "active"]);
    repo.assert_import_adds_nothing(".flightwake");
}

#[test]
fn what_has_no_place_is_reported_by_file_and_line() {
    let repo = World::new().repo("a");
    repo.write(DECISIONS, format!("{TABLE}\nAsk ops first.\n"));
    repo.write(".flightwake/NOTES.md", "mine\n");
    let told = repo.fw(&["import"]).fails(0);
    assert_has(&told, "DECISIONS.md:7: text that belongs to no decision");
    assert_has(&told, "NOTES.md:1: not part of the layout");
    assert_eq!(repo.titles(&["--kind", "fact"]), ["Ask ops first."]);
}

#[test]
fn a_refusal_names_the_place_and_writes_nothing() {
    let token = format!("ghp_{}", "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6");
    let cases = [
        (format!("{TRAP}and\nuse {token}\n").into_bytes(), "TRAPS.md:10: the cause field holds"),
        (format!("{TRAP}{}", "long\n".repeat(300_000)).into_bytes(), "TRAPS.md:2: the trap is"),
        (format!("{TRAP}<<<<<<< HEAD\n").into_bytes(), "TRAPS.md: line 9 starts a merge conflict"),
        (b"\n\xa7\xa4\n".to_vec(), "TRAPS.md: line 2 is not UTF-8"),
    ];
    let repo = World::new().repo("a");
    repo.write(DECISIONS, TABLE);
    for (text, expected) in cases {
        repo.write(TRAPS, text);
        let error = repo.fw(&["import"]).fails(1);
        assert_has(&error, expected);
        assert_lacks(&error, &token);
        assert_eq!(repo.git(&["for-each-ref", "refs/flightwake"]), "");
    }
    assert_has(&repo.fw(&["import", "nowhere"]).fails(1), "there is no STATE.md");
}

#[test]
fn an_oversized_file_is_refused_unread() {
    let repo = World::new().repo("a");
    repo.write(STATE, "");
    std::fs::File::create(repo.path.join(STATE)).unwrap().set_len(17 << 20).unwrap();
    assert_has(&repo.fw(&["import"]).fails(1), "over the limit of 16 MiB");
}

#[test]
fn a_shallow_clone_is_refused_until_it_has_the_folder_s_history() {
    let repo = World::new().repo("a");
    commit_folder(&repo);
    (0..4).for_each(|n| drop(repo.work(&format!("x{n}"))));
    for depth in ["1", "6"] {
        let shallow = repo.world.clone_of(&repo, &format!("depth {depth}"), &["--depth", depth]);
        assert_has(&shallow.fw(&["import"]).fails(1), "git fetch --unshallow");
        assert_eq!(shallow.lag(), None);
        shallow.git(&["fetch", "-q", "--unshallow"]);
        shallow.ok(&["import"]);
        assert_eq!(shallow.lag(), Some(4));
    }
}

#[test]
fn the_commit_that_brings_in_an_imported_folder_is_no_lag_and_any_other_is() {
    for (path, text, lag) in [(STATE, STANDING, 1), ("code.txt", "code", 2)] {
        let repo = World::new().repo("a");
        repo.write(STATE, STANDING);
        repo.ok(&["import"]);
        repo.write(path, text);
        repo.git(&["add", path]);
        repo.git(&["commit", "-qm", "First"]);
        repo.work("more");
        repo.ok(&["import"]);
        assert_eq!(repo.lag(), Some(lag));
    }
}

#[test]
fn patterns_that_do_not_parse_are_kept_and_reported_with_their_lines() {
    let repo = World::new().repo("a");
    repo.write(TRAPS, TRAP.replace("status:", "error: 'failed (code'\npaths: ['src/{a']\nstatus:"));
    let said = repo.fw(&["import"]).stderr;
    assert_has(&said, "TRAPS.md:3: \"failed (code\" is not a usable regular expression");
    assert_has(&said, "TRAPS.md:4: the path field must be a glob");
    assert_eq!(repo.field("cold-cache", "error"), "failed (code");
}

#[test]
fn a_large_import_is_one_pack_that_git_accepts() {
    let world = World::new();
    for format in ["sha1", "sha256"] {
        let repo = world.init(format, &[&format!("--object-format={format}")]);
        let rows: String = (0..600).map(|n| format!("| 2025-11-03 | Use option {n} | it fits | |\n")).collect();
        repo.commit(DECISIONS, &rows, "Decide");
        assert_eq!(repo.ok(&["import"]), "imported 600 decisions\n");
        assert_has(&repo.git(&["count-objects", "-v"]), "packs: 1\n");
        repo.git(&["fsck", "--strict"]);
        std::fs::remove_dir_all(repo.path.join(".git/flightwake")).unwrap();
        repo.assert_import_adds_nothing(".flightwake");
    }
}
