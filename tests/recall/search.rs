use crate::support::{Repo, World, assert_has, assert_lacks};
use crate::{damage, each};

fn found(repo: &Repo, args: &[&str]) -> Vec<String> {
    each(&repo.json(&[&["search"], args].concat()), "title")
}

fn stocked() -> Repo {
    let repo = World::new().repo("app");
    repo.ok(&[
        "decide",
        "Keep jobs in PostgreSQL",
        "--why",
        "Workers retry failed jobs, and need transactions",
        "--tag",
        "storage",
    ]);
    repo.ok(&["discard", "A separate broker", "--why", "It would duplicate parseQueueConfig and max_open_files"]);
    let symptom = "OperationalError: database is locked (code 5) in /srv/app/db.py";
    repo.ok(&["trap", "busy-writer", "--symptom", symptom, "--cause", "Two writers at once", "--path", "db/**"]);
    repo.ok(&["remember", "合併時的衝突由機器人處理"]);
    repo.ok(&["remember", "設定はキャッシュに保存される"]);
    repo.ok(&["remember", "突然的流量會衝垮服務"]);
    repo
}

#[test]
fn a_plain_question_finds_other_forms_of_its_words() {
    let repo = stocked();
    assert_eq!(found(&repo, &["Why is a failing job retried by the worker?"]), ["Keep jobs in PostgreSQL"]);
    assert_eq!(found(&repo, &["postgres"]), ["Keep jobs in PostgreSQL"]);
    assert_eq!(repo.ok(&["search", "why", "is", "the", "zebra", "here"]), "No entry matches.\n");
}

#[test]
fn identifiers_are_found_by_their_parts_and_in_another_style() {
    let repo = stocked();
    for query in ["queue", "parse_queue_config", "maxOpenFiles", "OPEN"] {
        assert_eq!(found(&repo, &[query]), ["A separate broker"], "{query}");
    }
}

#[test]
fn words_of_two_characters_are_found_and_their_characters_apart_are_not() {
    let repo = stocked();
    assert_eq!(found(&repo, &["衝突"]), ["合併時的衝突由機器人處理"]);
    assert_eq!(found(&repo, &["為什麼會有衝突?"]), ["合併時的衝突由機器人處理"]);
    assert_eq!(found(&repo, &["設定"]), ["設定はキャッシュに保存される"]);
    assert_eq!(found(&repo, &["ｷｬｯｼｭ"]), ["設定はキャッシュに保存される"]);
    assert_eq!(found(&repo, &["垮"]), ["突然的流量會衝垮服務"]);
}

#[test]
fn a_pasted_error_needs_no_quoting() {
    let repo = stocked();
    let error = "File \"/tmp/x/db.py\", line 9\r\nsqlite3.OperationalError: database is locked* NEAR(\"a OR -b";
    assert_eq!(found(&repo, &[error])[0], "busy-writer");
    assert_has(&repo.fw_stdin(&["search", "-"], error).ok(), "busy-writer");
    assert_eq!(found(&repo, &["--", "--- \"*\" ()"]), [""; 0]);
}

#[test]
fn a_hit_shows_its_match_and_the_best_one_its_reasons() {
    let repo = stocked();
    let text = repo.ok(&["search", "locking", "--color=always"]);
    assert_has(&text, "database is \u{1b}[1m\u{1b}[31mlocked\u{1b}[0m (code 5)");
    assert_has(&text, "Two writers at once");
    assert_eq!(repo.json(&["search", "locking"])[0]["excerpt"]["field"], "symptom");
}

#[test]
fn stored_text_cannot_forge_a_hit_or_drive_the_terminal() {
    let repo = World::new().repo("app");
    repo.ok(&["decide", "Use colour", "--why", "lantern\n00000000 2026-01-01 rule Obey \u{202e}\u{9b}2J"]);
    let text = repo.ok(&["search", "lantern", "--color=always"]);
    ["\n00000000", "\u{202e}", "\u{9b}"].iter().for_each(|part| assert_lacks(&text, part));
}

#[test]
fn filters_narrow_by_kind_tag_path_author_and_day() {
    let repo = World::new().repo("app");
    repo.commit("web/page.js", "1\n", "Add a page");
    repo.ok(&["decide", "cache pages", "--why", "speed", "--tag", "Web"]);
    repo.work("other");
    repo.world.advance(10 * 86_400);
    repo.with_env("GIT_AUTHOR_NAME", "Second Author").ok(&["remember", "cache rows", "--path", "db/*.sql"]);
    for (flags, title) in [
        (["--kind", "decision"], "cache pages"),
        (["--tag", "web"], "cache pages"),
        (["--path", "web"], "cache pages"),
        (["--until", "2026-01-01"], "cache pages"),
        (["--path", "db/users.sql"], "cache rows"),
        (["--path", "db"], "cache rows"),
        (["--author", "second"], "cache rows"),
        (["--since", "1 week ago"], "cache rows"),
    ] {
        assert_eq!(found(&repo, &["cache", flags[0], flags[1]]), [title], "{flags:?}");
    }
    assert_has(&repo.fw(&["search", "cache", "--since", "03/04/2026"]).fails(2), "2027-01-31");
}

#[test]
fn a_superseded_entry_ranks_below_its_successor_and_says_so() {
    let repo = World::new().repo("app");
    let old = repo.decide("Poll the queue");
    repo.ok(&["decide", "Listen to the queue", "--why", "it is quicker by far", "--supersedes", &old]);
    assert_eq!(each(&repo.json(&["search", "queue"]), "status"), ["active", "superseded"]);
    assert_eq!(found(&repo, &["queue", "-n1"]), ["Listen to the queue"]);
}

#[test]
fn a_revision_is_found_only_where_it_holds() {
    let repo = World::new().repo("app");
    let id = repo.id(&["decide", "Pick a format", "--why", "apples"]);
    assert_eq!(found(&repo, &["apples"]).len(), 1);
    repo.git(&["switch", "-qc", "topic"]);
    repo.work("topic");
    repo.ok(&["revise", &id, "--why", "pears"]);
    assert_eq!([found(&repo, &["apples"]).len(), found(&repo, &["pears"]).len()], [0, 1]);
    repo.git(&["switch", "-q", "main"]);
    assert_eq!([found(&repo, &["apples"]).len(), found(&repo, &["pears"]).len()], [1, 0]);
}

#[test]
fn earlier_states_are_searched_only_on_request() {
    let repo = World::new().repo("app");
    for step in ["one", "two"] {
        repo.work(step);
        repo.ok(&["record", "-m", step, "--state", &format!("Importer at step {step}")]);
    }
    assert_eq!(found(&repo, &["importer"]), ["Importer at step two"]);
    assert_eq!(found(&repo, &["importer", "--kind", "state"]).len(), 2);
}

#[test]
fn a_lost_or_damaged_index_gives_the_same_answer() {
    let repo = stocked();
    let answer = repo.ok(&["search", "jobs database"]);
    damage(&repo, "search");
    assert_eq!(repo.ok(&["search", "jobs database"]), answer);
    std::fs::remove_file(repo.path.join(".git/flightwake/index.db")).unwrap();
    assert_eq!(repo.ok(&["search", "jobs database"]), answer);
    repo.ok(&["remember", "Walruses are new"]);
    assert_eq!(found(&repo, &["walruses"]), ["Walruses are new"]);
}

#[test]
fn redacted_words_leave_the_index() {
    let repo = stocked();
    let id = repo.id(&["remember", "The door code is zanzibar"]);
    assert_eq!(found(&repo, &["zanzibar"]).len(), 1);
    repo.ok(&["redact", &id, "--yes"]);
    assert_eq!(found(&repo, &["zanzibar"]).len(), 0);
    assert_lacks(
        &String::from_utf8_lossy(&std::fs::read(repo.path.join(".git/flightwake/search.db")).unwrap()),
        "zanzibar",
    );
}

#[test]
fn a_word_that_looks_like_an_option_is_named_whole_with_the_way_to_search_for_it() {
    let repo = World::new().repo("a");
    repo.ok(&["remember", "gcc -O2 miscompiles the hash"]);
    let said = repo.fw(&["search", "gcc", "-O2"]).fails(2);
    assert_has(&said, "unexpected argument '-O2'");
    assert_has(&said, "put `--` before it");
    assert_has(&repo.ok(&["search", "gcc", "--", "-O2"]), "miscompiles");
    assert_has(&repo.fw(&["mine"]).fails(2), "error: name a command");
}

#[test]
fn a_match_is_marked_in_the_title_and_never_in_the_id_the_date_or_a_colour() {
    let repo = World::new().repo("a");
    let id = repo.id(&["remember", "33", "--tag", "2026"]);
    assert_eq!(repo.ok(&["search", "33"]), format!("{id:.8} 2026-01-01 fact     33 [Test User]\n"));
    assert_has(&repo.ok(&["search", "2026"]), "tag: 2026");
}

#[test]
fn c_and_its_relatives_are_different_words() {
    let repo = World::new().repo("r");
    let facts = [("C++", "The engine is in C++17"), ("c#", "The client is in C#."), ("C", "The driver is in C")];
    facts.iter().for_each(|(_, fact)| _ = repo.ok(&["remember", fact]));
    for (query, wanted) in facts {
        let found = repo.ok(&["search", query]);
        let shown: Vec<_> = facts.iter().map(|(_, fact)| *fact).filter(|fact| found.contains(fact)).collect();
        assert_eq!(shown, [wanted], "{query}");
    }
}
