//! An entry says how it was written.

use serde_json::{Value, json};

use crate::support::{Repo, World, assert_has};

fn newest_via(repo: &Repo) -> Value {
    repo.json(&["log"])[0]["via"].clone()
}

#[test]
fn a_command_says_whose_shell_it_ran_in() {
    let repo = World::new().repo("r");
    repo.decide("By hand");
    assert_eq!(newest_via(&repo), json!({"by": "person", "unattended": false}));
    repo.with_env("GEMINI_CLI", "1").decide("Watched");
    assert_eq!(newest_via(&repo), json!({"by": "gemini", "unattended": false}));
    let id = repo.with_env("CODEX_THREAD_ID", "t").with_env("FLIGHTWAKE_AUTONOMY", "nightly").record("Alone");
    assert_eq!(repo.json(&["state"])["via"], json!({"by": "codex", "unattended": true}));
    assert_has(&repo.ok(&["show", &id]), "codex, unattended");
}

#[test]
fn an_mcp_call_is_never_a_persons_and_takes_its_flights_host() {
    let repo = World::new().repo("r");
    let decide = |session: &str| {
        let client =
            json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}});
        let call =
            json!({"name": "decide", "arguments": {"what": session, "why": "w"}, "_meta": {"sessionId": session}});
        let messages = [
            json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": client}),
            json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
            json!({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": call}),
        ];
        repo.fw_stdin(&["mcp"], messages.map(|message| format!("{message}\n")).concat()).ok();
        newest_via(&repo)
    };
    assert_eq!(decide("unknown"), json!({"by": "agent", "unattended": false}));
    let start = json!({"hook_event_name": "SessionStart", "session_id": "s", "cwd": repo.path, "source": "startup"});
    repo.with_env("FLIGHTWAKE_AUTONOMY", "nightly")
        .fw_stdin(&["hook", "agent", "--host", "claude"], start.to_string())
        .ok();
    assert_eq!(decide("s"), json!({"by": "claude", "unattended": true}));
}
