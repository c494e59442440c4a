use super::support::{assert_has, assert_lacks};
use super::*;

#[test]
fn it_proves_our_hooks_without_running_anyone_else_s() {
    let (repo, _remote) = cloned();
    for hook in HOOKS {
        repo.write_script(&format!(".git/hooks/{hook}"), "#!/bin/sh\ntouch ../theirs\n");
        repo.git(&["config", "hook.theirs.command", "touch ../theirs"]);
        repo.git(&["config", "--add", "hook.theirs.event", hook]);
    }
    for route in ["any", "files"] {
        repo.git(&["config", "flightwake.hooks", route]);
        repo.ok(&["init"]);
        assert_has(&repo.ok(&["doctor"]), &format!("seen to fire: {}", HOOKS.join(", ")));
        assert_eq!(repo.json(&["doctor"])["ok"], true);
        assert!(!exists(&repo, "../theirs"));
    }
}

#[test]
fn it_finds_and_mends_what_went_missing() {
    let (repo, remote) = cloned();
    repo.ok(&["init"]);
    assert_lacks(&session_brief(&repo), "hooks missing");
    repo.try_git(&["config", "--remove-section", "hook.flightwake-pre-push"]);
    repo.run("chmod", &["-x", ".git/hooks/pre-push"], b"");
    repo.git(&["config", "--unset", "remote.origin.fetch", "flightwake"]);
    std::fs::remove_file(repo.path.join(".codex/hooks.json")).unwrap();

    assert_has(&session_brief(&repo), "Git hooks missing (pre-push)");
    let broken = snapshot(&repo.path);
    let doctor = repo.fw(&["doctor"]);
    assert_eq!(doctor.code, 1);
    for part in ["did not fire: pre-push", "remote.origin.fetch", ".codex/hooks.json", "doctor --fix"] {
        assert_has(&doctor.stdout, part);
    }
    assert_unchanged(&repo.path, &broken);
    repo.ok(&["doctor", "--fix"]);
    assert_hooks_work(&repo, &remote, "x");
}

#[test]
fn it_says_when_the_remote_does_not_answer_and_init_goes_on_without_it() {
    let (repo, remote) = cloned();
    std::fs::remove_dir_all(&remote.path).unwrap();
    assert_has(&repo.ok(&["init"]), "git flightwake sync");
    let doctor = repo.fw(&["doctor"]);
    assert_eq!(doctor.code, 1);
    assert_has(&doctor.stdout, "the remote does not answer");
}

#[test]
fn it_shows_what_hooks_swallowed_until_that_is_cleared() {
    let repo = alone();
    repo.ok(&["init"]);
    repo.ok(&["hook", "post-commit-typo"]);
    assert_has(&repo.ok(&["doctor"]), "post-commit-typo");
    repo.ok(&["doctor", "--fix"]);
    assert_lacks(&repo.ok(&["doctor"]), "post-commit-typo");
}

#[test]
fn hooks_that_were_turned_off_stay_off() {
    let repo = alone();
    repo.git(&["config", "flightwake.hooks", "files"]);
    repo.git(&["config", "core.hooksPath", "/dev/null"]);
    assert_has(&repo.ok(&["init"]), "turns git hooks off");
    assert_has(&repo.fw(&["doctor", "--fix"]).stdout, "git config --unset core.hooksPath");
    assert_eq!(repo.git(&["config", "core.hooksPath"]), "/dev/null");
}

#[test]
fn fixing_a_fresh_clone_sets_up_git_alone_and_leaves_the_hosts_to_init() {
    let (repo, remote) = cloned();
    repo.commit("CLAUDE.md", "# Mine\n", "Instruct");
    repo.ok(&["doctor", "--fix"]);
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
    assert_hooks_work(&repo, &remote, "x");
    repo.ok(&["init"]);
    assert!(exists(&repo, ".claude/settings.json"));
}

#[test]
fn what_claude_code_saves_in_its_local_settings_is_neither_reported_nor_removed() {
    let repo = alone();
    repo.ok(&["init", "--agents", "claude"]);
    let saved = r#"{"enabledMcpjsonServers": ["flightwake"], "permissions": {"allow": ["mcp__flightwake__why"]}}"#;
    repo.write(".claude/settings.local.json", saved);
    assert_lacks(&repo.ok(&["doctor"]), "settings.local.json");
    repo.ok(&["update"]);
    assert_eq!(repo.read(".claude/settings.local.json"), saved);
}
