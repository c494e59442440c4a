//! The entries that a write or a sync shows as similar.

use serde_json::json;

use crate::session::use_tool;
use crate::support::{Repo, World, assert_has, assert_lacks};

const QUEUE: [&str; 4] = ["decide", "Queue jobs in Postgres", "--why", "Redis would be one more service to run"];
const OPPOSITE: [&str; 4] = ["decide", "Queue jobs in Redis", "--why", "Polling Postgres is slow"];

fn similar_titles(repo: &Repo, args: &[&str]) -> Vec<String> {
    let reply = repo.json(args);
    reply["similar"].as_array().unwrap().iter().map(|item| item["title"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_write_shows_the_entry_that_it_contradicts_and_the_command_that_settles_it() {
    let repo = World::new().repo("a");
    let old = repo.id(&QUEUE);
    let unrelated = repo.fw(&["decide", "Keep prices in cents", "--why", "Floats round"]);
    assert_eq!(unrelated.stderr, "");
    let output = repo.fw(&OPPOSITE);
    let new = output.stdout.split_whitespace().last().unwrap();
    assert_has(&output.stderr, &format!("{} decision Queue jobs in Postgres", &old[..new.len()]));
    assert_has(&output.stderr, &format!("git flightwake revise {new} --supersedes ID"));
    assert_lacks(&output.stderr, "prices");
    assert_eq!(repo.titles(&[]).len(), 3);

    repo.ok(&["revise", new, "--supersedes", &old]);
    let reply = repo.json(&["discard", "Queue jobs in Postgres or Redis", "--why", "Cron is enough"]);
    assert_eq!(reply["similar"], json!([{"id": repo.json(&["show", new])["id"], "title": "Queue jobs in Redis"}]));
}

#[test]
fn what_is_superseded_or_on_another_branch_is_not_shown() {
    let repo = World::new().repo("a");
    repo.git(&["switch", "-qc", "topic"]);
    repo.work("a");
    repo.ok(&QUEUE);
    repo.git(&["switch", "-q", "main"]);
    let reply = repo.json(&OPPOSITE);
    assert_eq!(reply["similar"], json!([]));
    let replacing = [&OPPOSITE[..], &["--supersedes", reply["id"].as_str().unwrap()]].concat();
    assert!(similar_titles(&repo, &replacing).is_empty());
}

#[test]
fn facts_rules_traps_and_chinese_are_compared_too() {
    let repo = World::new().repo("a");
    repo.ok(&["remember", "Staging resets on Mondays"]);
    assert_eq!(similar_titles(&repo, &["remember", "Staging resets on Fridays"]), ["Staging resets on Mondays"]);
    let rule = |text| similar_titles(&repo, &["rule", "add", text, "--why", "It loses invoices"]);
    assert!(rule("Never truncate the billing tables").is_empty());
    assert_eq!(rule("Truncate billing tables only at night"), ["Never truncate the billing tables"]);
    let trap = |name, fix| {
        similar_titles(
            &repo,
            &["trap", name, "--symptom", "Webpack runs out of heap", "--cause", "Source maps", "--fix", fix],
        )
    };
    assert!(trap("webpack-heap", "Raise the limit").is_empty());
    assert_eq!(trap("build-oom", "Turn them off"), ["webpack-heap"]);
    let decide = |what, why| similar_titles(&repo, &["decide", what, "--why", why]);
    assert!(decide("訂單金額一律以整數的分儲存", "浮點數會有捨入誤差").is_empty());
    assert!(decide("官網改用靜態頁面", "載入比較快").is_empty());
    assert_eq!(decide("金額改存浮點數", "報表不必再換算"), ["訂單金額一律以整數的分儲存"]);
}

#[test]
fn a_tool_says_it_in_terms_of_tools() {
    let repo = World::new().repo("a");
    repo.ok(&QUEUE);
    let said = use_tool(&repo, "decide", json!({"what": OPPOSITE[1], "why": OPPOSITE[3]})).unwrap();
    assert_has(&said, "decision Queue jobs in Postgres");
    assert_has(&said, "`memory`");
    assert_lacks(&said, "git flightwake");
}

#[test]
fn sync_shows_once_what_it_brought_that_is_like_an_entry_here() {
    let world = World::new();
    let remote = world.remote();
    let [ours, theirs] = ["a", "b"].map(|name| world.clone_of(&remote, name, &[]));
    let old = ours.json(&QUEUE)["id"].clone();
    let new = theirs.json(&OPPOSITE)["id"].clone();
    theirs.ok(&["decide", "Keep prices in cents", "--why", "Floats round"]);
    theirs.ok(&["sync"]);
    let pair = json!([{"id": new, "title": OPPOSITE[1], "older": {"id": old, "title": QUEUE[1]}}]);
    assert_eq!(ours.json(&["sync"])["similar"], pair);
    assert_eq!(ours.json(&["sync"])["similar"], json!([]));
    let said = theirs.fw(&["sync"]).stderr;
    [QUEUE[1], OPPOSITE[1], "--supersedes"].into_iter().for_each(|part| assert_has(&said, part));
}
