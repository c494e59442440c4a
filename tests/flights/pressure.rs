use serde_json::json;

use crate::session::{Session, context};
use crate::support::{World, assert_has};

fn at(session: &Session, tokens: u64) -> String {
    session.fills(tokens);
    let window = json!({"context_window_size": 200_000});
    context(
        &session.send(
            "PostToolUse",
            json!({"tool_name": "Glob", "tool_use_id": tokens.to_string(), "context_window": window}),
        ),
    )
}

#[test]
fn each_mark_is_said_once_a_cycle() {
    let repo = World::new().repo("a");
    let session = Session::working(&repo, "s", "Fix carts");
    assert_eq!(at(&session, 100_000), "");
    assert_has(&at(&session, 149_000), "start nothing long");
    assert_eq!(at(&session, 150_000), "");
    assert_has(&at(&session, 159_000), "Last call");
    assert_eq!(at(&session, 160_000), "");
    assert_has(&session.repo.ok(&["checkpoint"]), "95%");

    // The transcript lags, and gives one more reading from before the compaction.
    session.start("compact");
    session.fills(161_000);
    session.transcribe(&json!({"type": "system", "subtype": "compact_boundary", "uuid": "b"}));
    assert_eq!(session.prompt("Go on"), "");
    repo.git(&["config", "flightwake.earlyMark", "50"]);
    assert_has(&at(&session, 90_000), "no hurry");
    assert_has(&at(&session, 159_500), "Last call");
}

#[test]
fn the_marks_follow_the_users_own_compaction_setting() {
    let repo = World::new().repo("a");
    repo.write(".claude/settings.json", r#"{"autoCompactWindow": "100k"}"#);
    let session = Session::working(&repo, "s", "Fix carts");
    assert_eq!(at(&session, 40_000), "");
    assert_has(&at(&session, 61_000), "Last call");
}
