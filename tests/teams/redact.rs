use crate::support::assert_has;
use crate::team::{Team, push};

#[test]
fn redacted_text_is_unreachable_everywhere_and_an_old_clone_cannot_bring_it_back() {
    for transport in ["ref", "branch"] {
        let team = Team::new();
        team.remote.git(&["config", "--global", "core.logAllRefUpdates", "always"]);
        team.remote.git(&["config", "core.logAllRefUpdates", "false"]);
        team.remote.git(&["config", "--global", "flightwake.transport", transport]);
        let a = team.member("a");
        let id = a.id(&["decide", "Client OOPS", "--why", "w"]);
        a.ok(&["revise", &id, "--why", "OOPS again"]);
        a.decide("Innocent");
        a.ok(&["sync"]);
        a.ok(&["search", "OOPS"]);
        let old = team.member("old");
        old.ok(&["revise", &id, "--revisit", "OOPS, unseen"]);

        assert_has(&a.fw(&["redact", &id]).fails(1), "--yes");
        assert_has(&a.ok(&["redact", &id, "--yes"]), "rotate");
        assert!(!a.holds("OOPS") && !team.remote.holds("OOPS"), "{transport}");

        old.work("more");
        old.record("From the old clone");
        push(&old);
        old.ok(&["sync", "--all"]);
        assert!(!old.holds("OOPS") && !team.remote.holds("OOPS"), "{transport}");
        let fresh = team.member("fresh");
        assert_eq!(fresh.titles(&["--kind", "decision,record"]), ["From the old clone", "Innocent"]);
        assert_eq!(
            (&fresh.json(&["show", &id])["title"], fresh.status_of(&id)),
            (&"[redacted]".into(), "retired".into())
        );
        a.git(&["fsck"]);
    }
}

#[test]
fn redacting_a_record_clears_what_later_states_carried_and_keeps_the_rest() {
    let a = Team::new().member("a");
    a.ok(&["record", "-m", "First", "--doing", "older work"]);
    a.work("one");
    let id = a.id(&["record", "-m", "OOPS", "--state", "OOPS here", "--doing", "call OOPS", "--next", "OOPS next"]);
    a.work("two");
    a.ok(&["record", "-m", "Third", "--doing", "newer work", "--done", "call"]);
    assert_has(&a.ok(&["redact", &id, "--yes"]), "never published");
    assert!(!a.holds("OOPS"));
    assert_eq!((&a.json(&["state"])["doing"], a.lag()), (&serde_json::json!(["older work", "newer work"]), Some(0)));
    assert_eq!(a.titles(&["--kind", "record"]), ["Third", "[redacted]", "First"]);
    a.ok(&["revise", &id, "Said safely"]);
    assert_eq!(a.json(&["show", &id])["title"], "Said safely");
}

#[test]
fn with_the_remote_away_it_is_erased_here_and_sync_finishes_the_job() {
    let team = Team::new();
    let a = team.member("a");
    let id = a.id(&["remember", "OOPS"]);
    a.decide("Innocent");
    a.ok(&["sync"]);
    a.git(&["remote", "set-url", "origin", "/nonexistent"]);
    assert_has(&a.fw(&["redact", &id, "--yes"]).fails(1), "the remote still has it");
    assert!(!a.holds("OOPS"));
    a.git(&["remote", "set-url", "origin", &team.remote.url()]);
    a.ok(&["sync"]);
    assert!(!a.holds("OOPS") && !team.remote.holds("OOPS"));
    assert_eq!(team.member("fresh").titles(&[]), ["Innocent"]);
}

#[test]
fn redacted_text_leaves_the_flights_files_here_and_in_a_teammates_clone() {
    let team = Team::new();
    let a = team.member("a");
    let text = "Never touch OOPS, the box that the client's \"billing\" runs on";
    let id = a.id(&["rule", "add", text, "--why", "OOPS pays", "--command", "ssh"]);
    a.ok(&["sync"]);
    let b = team.member("b");
    let copies = |repo: &crate::support::Repo| repo.run("grep", &["-rli", "OOPS", ".git/flightwake"], b"").stdout;
    for repo in [&a, &b] {
        let cut = format!("echo {} {text}", "padding ".repeat(22));
        for (event, command) in [("PreToolUse", "ssh box"), ("PostToolUse", &cut), ("PostToolUse", "make innocent")] {
            let payload = serde_json::json!({"hook_event_name": event, "session_id": "s", "cwd": repo.path,
                "tool_name": "Bash", "tool_input": {"command": command}, "tool_response": {}});
            repo.fw_stdin(&["hook", "agent"], payload.to_string()).ok();
        }
        repo.ok(&["checkpoint", "save", "--pending", text, "--pending", "Water the plants"]);
        assert_has(&copies(repo), "journal.jsonl");
        assert_has(&copies(repo), "checkpoints");
    }
    a.ok(&["redact", &id, "--yes"]);
    b.ok(&["sync"]);
    for repo in [&a, &b] {
        assert_eq!(copies(repo), "");
        assert_has(&repo.ok(&["report"]), "[redacted]");
        assert_has(&repo.ok(&["coldstart"]), "Water the plants");
    }
}
