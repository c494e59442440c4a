use std::path::{Path, PathBuf};

use serde_json::json;

use crate::session::{Session, faults};
use crate::support::{World, assert_has, assert_lacks};

fn everything_in(dir: &Path) -> Vec<PathBuf> {
    let inside = std::fs::read_dir(dir).into_iter().flatten().flat_map(|entry| everything_in(&entry.unwrap().path()));
    inside.chain([dir.to_owned()]).collect()
}

#[test]
fn two_hundred_ordinary_calls_add_no_text_and_no_candidates() {
    let repo = World::new().repo("a");
    repo.record("Begun");
    repo.ok(&["trap", "t", "--symptom", "`db is locked`", "--cause", "c", "--path", "db/**"]);
    let session = Session::working(&repo, "s", "Tidy the shop's modules");
    let call = |n: usize| match n % 5 {
        0 => session.read(&format!("src/m{n}.rs")),
        1 | 2 => session.edit(&format!("src/m{}.rs", n % 7)),
        3 => session.ran("rg -n 'error' src && git status", 0, "src/a.rs:1: error: not found"),
        _ => session.ran("cargo test", 0, "test result: ok. 3 passed; 0 failed"),
    };
    assert_eq!((0..200).map(call).collect::<String>(), "");
    assert_eq!(session.stop("Tidied."), None);
    assert_eq!(repo.json(&["candidate", "list"]), json!([]));
    assert_eq!(faults(&repo), "");
}

#[test]
fn eight_flights_with_parallel_calls_lose_no_event() {
    let repo = World::new().repo("a");
    std::thread::scope(|scope| {
        for (flight, lane) in (0..8).flat_map(|flight| [(flight, 0), (flight, 1)]) {
            let session = Session::new(&repo, &format!("flight-{flight}"));
            let edit = move |n| json!({"tool_name": "Edit", "tool_input": {"file_path": format!("{lane}-{n}")}, "tool_use_id": format!("{lane}-{n}")});
            scope.spawn(move || (0..10).for_each(|n| _ = session.send("PostToolUse", edit(n))));
        }
    });
    for flight in 0..8 {
        let report = repo.json(&["report", "--flight", &format!("flight-{flight}")]);
        assert_eq!((report["files"].as_object().unwrap().len(), &report["flight"]["calls"]), (20, &json!(20)));
    }
}

#[test]
fn the_journal_is_private_and_holds_no_secret() {
    let repo = World::new().repo("a");
    let token = format!("ghp_{}", "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6");
    let padding = "x ".repeat(85);
    let session = Session::working(&repo, "s", &format!("From now on always use {token} to deploy"));
    session.ran(&format!("deploy {padding} {token}"), 1, &format!("error: {token} is invalid"));
    session.todos(&[(&format!("Rotate {token}"), "pending")]);
    session.stop(&format!("Next: revoke {token}"));
    session.repo.ok(&["checkpoint", "--warning", &token]);
    for path in everything_in(&repo.path.join(".git/flightwake/journal")) {
        assert_lacks(&std::fs::read_to_string(&path).unwrap_or_default(), &token[..12]);
        #[cfg(unix)]
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o077, 0, "{path:?}");
    }
}

#[test]
fn a_damaged_state_is_rebuilt_from_the_journal_and_a_cut_line_costs_only_itself() {
    let repo = World::new().repo("a");
    let session = Session::working(&repo, "s", "Fix carts");
    session.edit("one.rs");
    let journal = ".git/flightwake/journal/flights/s/journal.jsonl";
    repo.write(journal, repo.read(journal) + "\n{\"at\":\"20");
    session.edit("two.rs");
    repo.write(".git/flightwake/journal/flights/s/state.json", "{\"id\":\u{0}");
    assert_has(&session.start("resume"), "Files: two.rs; one.rs");
}

#[test]
fn old_flights_are_forgotten() {
    let repo = World::new().repo("a");
    Session::working(&repo, "old", "Fix carts").end();
    let state = std::fs::File::open(repo.path.join(".git/flightwake/journal/flights/old/state.json")).unwrap();
    state.set_modified(std::time::SystemTime::now() - std::time::Duration::from_secs(31 * 24 * 3600)).unwrap();
    Session::working(&repo, "new", "Fix taxes");
    assert_has(&repo.fw(&["report", "--flight", "old"]).fails(1), "no flight has the id");
}

#[test]
fn a_report_gives_what_was_measured_and_names_what_was_not() {
    let repo = World::new().repo("a");
    let session = Session::working(&repo, "s", "Fix carts");
    session.ran("pytest", 1, "KeyError: `<img src=x>` is missing\n1 failed");
    session.edit("cart.py");
    repo.work("cart");
    session.start("compact");
    let report = session.repo.ok(&["report"]);
    for part in [
        "`Add cart`",
        "`cart.py` × 1",
        "`pytest` failed, before the last edit",
        "`KeyError: '<img src=x>' is missing` × 1",
        "tokens: there is no transcript",
    ] {
        assert_has(&report, part);
    }
}
