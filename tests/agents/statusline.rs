use serde_json::json;

use crate::session::Session;
use crate::support::{Repo, World, assert_has};

fn line(repo: &Repo, tokens: u64) -> String {
    let context =
        json!({"context_window_size": 200_000, "used_percentage": 99, "current_usage": {"input_tokens": tokens}});
    let input = json!({"session_id": "s", "workspace": {"current_dir": repo.path}, "context_window": context});
    repo.world.dir("home").with_env("NO_COLOR", "1").fw_stdin(&["statusline"], input.to_string()).ok()
}

#[test]
fn it_names_a_command_only_when_one_is_due() {
    let repo = World::new().repo("a");
    assert_eq!(line(&repo, 0), "✈ no STATE\n");
    repo.ok(&["record", "-m", "Begun", "--verify", "true"]);
    assert_eq!(line(&repo, 42_000), "✈ green · lag 0 · context 25%\n");
    assert_eq!(line(&repo, 160_000), "✈ green · lag 0 · context 95% → /compact\n");
    (0..3).for_each(|n| _ = repo.work(&n.to_string()));
    assert_eq!(line(&repo, 42_000), "✈ green · lag 3 · context 25% → /fw-record\n");
    let share_only = json!({"context_window": {"context_window_size": 200_000, "used_percentage": 21}});
    assert_has(&repo.fw_stdin(&["statusline"], share_only.to_string()).ok(), "context 25%");
    assert_has(&repo.fw_stdin(&["statusline"], "garbage").ok(), "lag 3");
}

#[test]
fn its_reading_reaches_the_flight() {
    let repo = World::new().repo("a");
    let session = Session::working(&repo, "s", "Fix carts");
    line(&repo, 160_000);
    assert_has(&session.read("a.rs"), "Last call: context is 95%");
}
