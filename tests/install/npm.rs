//! Replacing the npm package. Its files here are invented text in the same shapes.

use super::support::{assert_has, assert_lacks};
use super::*;

const DECISIONS: &str = "# DECISIONS\n\n| Date | Decision | Why | Revisit when |\n|---|---|---|---|\n| 2025-03-01 | Use tabs | They fit | Never |\n";

fn npm_install(repo: &Repo, instructions: &str, settings: &str) {
    let command = |name: &str| format!("node \"$CLAUDE_PROJECT_DIR/.flightwake/hooks/{name}.mjs\"");
    let handler = |command: &str| serde_json::json!({"type": "command", "command": command});
    let hooks = serde_json::json!({"Stop": [{"hooks": [handler("mine"), handler(&command("state-check"))]}]});
    let claude = serde_json::json!({"hooks": hooks, "statusLine": handler(&command("statusline"))});
    repo.write(settings, format!("{claude:#}\n"));
    repo.write(
        instructions,
        "# Mine\n\n<!-- flightwake:begin v0.14.0 lang=zh-TW -->\nold words\n<!-- flightwake:end -->\n\nMore.\n",
    );
    repo.write(".claude/skills/fw-record/SKILL.md", "---\nname: fw-record\n---\nEdit `.flightwake/STATE.md`.\n");
    repo.write(".flightwake/DECISIONS.md", DECISIONS);
    repo.write(".flightwake/hooks/state-check.mjs", "// old\n");
}

#[test]
fn init_replaces_its_parts_imports_its_records_and_uninstall_puts_it_back() {
    let repo = alone();
    npm_install(&repo, "CLAUDE.md", ".claude/settings.json");
    repo.write(
        ".github/workflows/ci.yml",
        "steps:\n  - run: node .flightwake/hooks/state-check.mjs --ci --threshold=5\n",
    );
    repo.git(&["add", "."]);
    repo.git(&["commit", "-qm", "Use flightwake"]);
    let before = snapshot(&repo.path);

    let printed = repo.ok(&["init"]);
    assert_has(&printed, "imported 1 decision");
    assert_has(&printed, ".github/workflows/ci.yml:2");
    assert_has(&printed, "git flightwake check --ci --threshold 5");
    assert_eq!(repo.titles(&["--kind", "decision"]), ["Use tabs"]);
    assert_eq!(repo.git(&["status", "--porcelain", ".flightwake", ".github"]), "");
    let settings = json_in(&repo, ".claude/settings.json");
    assert_lacks(&settings.to_string(), ".mjs");
    assert_eq!(settings["hooks"]["Stop"][0]["hooks"][0]["command"], "mine");
    assert_has(settings["statusLine"]["command"].as_str().unwrap(), "flightwake statusline");
    let instructions = repo.read("CLAUDE.md");
    assert!(
        instructions.starts_with("# Mine\n\n<!-- flightwake:begin -->\n") && instructions.ends_with("-->\n\nMore.\n")
    );
    assert_has(&instructions, "工作階段");
    assert_has(&repo.read(".claude/skills/fw-record/SKILL.md"), "git flightwake record");

    repo.ok(&["init"]);
    repo.ok(&["uninstall"]);
    assert_unchanged(&repo.path, &before);
}

#[test]
fn its_parts_go_even_from_a_host_that_is_not_asked_for() {
    let repo = alone();
    npm_install(&repo, "CLAUDE.md", ".claude/settings.json");
    let before = snapshot(&repo.path);
    repo.ok(&["init", "--agents", "codex"]);
    assert_eq!(repo.read("CLAUDE.md"), "# Mine\n\nMore.\n");
    assert_lacks(&repo.read(".claude/settings.json"), "flightwake");
    assert!(!exists(&repo, ".claude/skills"));
    repo.ok(&["uninstall"]);
    assert_unchanged(&repo.path, &before);
}

#[test]
fn later_edits_to_its_folder_are_in_the_brief_until_imported() {
    let repo = alone();
    repo.write(".flightwake/DECISIONS.md", DECISIONS);
    repo.ok(&["init"]);
    assert_lacks(&session_brief(&repo), "git flightwake import");
    repo.write(".flightwake/DECISIONS.md", format!("{DECISIONS}| 2025-03-02 | Use spaces | They align | Never |\n"));
    assert_has(&session_brief(&repo), "git flightwake import");
    assert_has(&repo.ok(&["doctor"]), "git flightwake import");
    repo.ok(&["import"]);
    assert_lacks(&session_brief(&repo), "git flightwake import");
}

#[test]
fn records_that_git_ignores_stay_private() {
    for (file, patterns) in [
        (".git/info/exclude", "# flightwake:begin v0.14.0\n.flightwake/\n# flightwake:end\n"),
        (".gitignore", ".flightwake/*\n"),
        ("../home/.config/git/ignore", ".flightwake\n"),
    ] {
        let (repo, remote) = cloned();
        npm_install(&repo, "CLAUDE.local.md", ".claude/settings.local.json");
        repo.write(file, patterns);
        assert_has(&repo.ok(&["init"]), "private too");
        assert_eq!(repo.git(&["status", "--porcelain"]).replace("?? .gitignore", ""), "");
        repo.work("x");
        repo.git(&["push", "-q"]);
        repo.fw(&["sync"]);
        assert_eq!(remote.git(&["for-each-ref", "--format=%(refname)"]), "refs/heads/main");
        repo.ok(&["uninstall"]);
        assert_eq!(repo.read(file), patterns);
    }
}

#[test]
fn ignoring_an_export_later_does_not_make_a_shared_installation_private() {
    let (repo, remote) = cloned();
    repo.ok(&["init"]);
    repo.decide("Share");
    repo.ok(&["export"]);
    repo.write(".gitignore", ".flightwake/\n");
    repo.ok(&["update"]);
    repo.ok(&["doctor", "--fix"]);
    assert_hooks_work(&repo, &remote, "x");
}
