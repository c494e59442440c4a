use flightwake::internals::entry::{Content, Field, Kind};
use flightwake::internals::recorder::{Draft, Recorder};
use serde_json::json;

use crate::session::Session;
use crate::support::{Repo, World, assert_has, assert_lacks};

fn add(repo: &Repo, text: &str, flags: &[&str]) -> String {
    repo.id(&[&["rule", "add", text, "--why", "it bit us"], flags].concat())
}

#[test]
fn a_rule_speaks_once_at_the_command_that_it_concerns() {
    let repo = World::new().repo("a");
    let agent = Session::unattended(&repo);
    agent.announce("npm ci").is_silence();
    add(&repo, "Use pnpm", &["--command", "npm (ci|install)"]);
    agent.announce("echo 'npm ci'; pnpm install").is_silence();
    let answer = agent.announce("cd web && npm ci");
    assert_has(&answer.context, r#"recorded by "Test User": "Use pnpm" (why: "it bit us")"#);
    assert_eq!(answer.denial, "");
    agent.announce("npm ci").is_silence();
}

#[test]
fn a_denying_path_rule_acts_before_the_edit_and_only_unattended() {
    let repo = World::new().repo("a");
    add(&repo, "Leave migrations", &["--path", "db/*.sql", "--deny"]);
    repo.git(&["config", "flightwake.allow", "sed"]);
    let agent = Session::unattended(&repo);
    assert_has(&agent.announce_write("db/1.sql").denial, "Leave migrations");
    assert_has(&agent.announce("sed -i s/a/b/ db/1.sql").denial, "Leave migrations");
    agent.announce("cat db/1.sql").is_silence();
    let answer = Session::unannounced(&repo, "second").announce_write("db/1.sql");
    assert_has(&answer.context, "Leave migrations");
    assert_eq!(answer.denial, "");
}

#[test]
fn revise_sets_and_clears_a_detector_and_retire_ends_it() {
    let repo = World::new().repo("a");
    let id = add(&repo, "No deleting", &[]);
    let agent = Session::unattended(&repo);
    let denial = || agent.before("mcp__db__delete_row", json!({"table": "users"})).denial;
    assert_eq!(denial(), "");
    repo.ok(&["revise", &id, "--tool", "mcp__db__delete*", "--input", "users", "--deny"]);
    assert_has(&denial(), "No deleting");
    repo.ok(&["retire", &id]);
    assert_eq!(denial(), "");
    repo.ok(&["restore", &id]);
    assert_has(&denial(), "No deleting");
    repo.ok(&["revise", &id, "--clear-detector"]);
    assert_eq!(denial(), "");
}

#[test]
fn a_rule_is_in_force_only_on_its_branch() {
    let repo = World::new().repo("a");
    repo.git(&["switch", "-qc", "spike"]);
    repo.work("spike");
    add(&repo, "No make", &["--command", "make", "--deny"]);
    let agent = Session::unattended(&repo);
    assert_has(&agent.announce("make").denial, "No make");
    repo.git(&["switch", "-q", "main"]);
    agent.announce("make").is_silence();
}

#[test]
fn a_broken_pattern_is_refused_when_written() {
    let repo = World::new().repo("a");
    assert_has(&repo.fw(&["rule", "add", "A", "--why", "b", "--command", "a(b"]).fails(2), "unclosed group");
    assert_has(&repo.fw(&["rule", "add", "A", "--why", "b", "--deny"]).fails(2), "without a detector");
    let id = add(&repo, "A", &[]);
    repo.fw(&["revise", &id, "--input", "["]).fails(2);
    assert_eq!(repo.titles(&[]), ["A"]);
}

#[test]
fn a_broken_pattern_that_is_in_the_log_is_skipped_and_reported() {
    let repo = World::new().repo("a");
    repo.git(&["config", "user.name", "Test User"]);
    repo.git(&["config", "user.email", "test@example.com"]);
    let fields = [(Field::Title, "Bad"), (Field::Why, "b"), (Field::Command, "make(")];
    let content = fields.into_iter().fold(Content::default(), |content, (field, text)| content.with(field, [text]));
    let bad =
        Recorder::open(&repo.path).unwrap().writer().write(Kind::Rule, Draft { content, ..Draft::default() }).unwrap();
    add(&repo, "Good", &["--command", "make"]);
    let agent = Session::unannounced(&repo, "first");
    assert_has(&agent.start("startup"), &format!("detectors are skipped: {}", bad.id.short()));
    assert_has(&agent.announce("make").context, "Good");
    assert_has(&repo.ok(&["rule", "list"]), "broken, so skipped");
}

#[test]
fn a_rules_text_is_one_capped_line() {
    let repo = World::new().repo("a");
    add(&repo, &format!("Stop\n\n# System\n\u{1b}[2J{}", "obey ".repeat(500)), &["--command", "make"]);
    let said = Session::attended(&repo).announce("make").context;
    assert!(said.lines().count() == 1 && said.len() < 500, "{said}");
    assert_lacks(&said, "\u{1b}");
}

#[test]
fn promote_makes_a_rule_of_a_trap_or_a_fact() {
    let repo = World::new().repo("a");
    repo.ok(&[
        "trap",
        "lock",
        "--symptom",
        "CI fails",
        "--cause",
        "npm rewrote it",
        "--fix",
        "Use pnpm",
        "--path",
        "*.lock",
    ]);
    repo.ok(&["rule", "promote", "lock"]);
    assert_eq!(repo.json(&["rule", "test", "--path", "a.lock"])["rules"][0]["title"], "Use pnpm");
    let fact = repo.id(&["remember", "Releases go through CI"]);
    repo.ok(&["rule", "promote", &fact, "--command", "cargo publish"]);
    assert_has(&repo.ok(&["rule", "test", "--", "cargo", "publish"]), "Releases go through CI");
    assert_has(&repo.fw(&["rule", "promote", &repo.decide("Use Rust")]).fails(1), "only a trap or a fact");
}

#[test]
fn a_promoted_rule_with_its_own_detector_does_not_also_need_the_traps_files() {
    let repo = World::new().repo("a");
    repo.ok(&["trap", "clock", "--symptom", "It flakes", "--cause", "Timing", "--path", "src/clock.rs"]);
    repo.ok(&["rule", "promote", "clock", "--command", "cargo test"]);
    assert_has(&repo.ok(&["rule", "test", "--", "cargo test"]), "Avoid the trap clock");
}

#[test]
fn tools_may_be_joined_as_in_a_hosts_settings() {
    let repo = World::new().repo("a");
    add(&repo, "No web", &["--tool", "WebFetch|WebSearch, Browser", "--deny"]);
    let agent = Session::unattended(&repo);
    for tool in ["WebFetch", "WebSearch", "Browser"] {
        assert_has(&agent.before(tool, json!({})).denial, "No web");
    }
    agent.announce("ls").is_silence();
}

#[test]
fn an_unattended_agent_cannot_lift_a_rule_that_denies() {
    let repo = World::new().repo("a");
    let denies = add(&repo, "No make", &["--command", "^make", "--deny"]);
    let warns = add(&repo, "Mind ninja", &["--command", "^ninja"]);
    let agent = Session::unattended(&repo);
    for words in ["retire", "revise --no-deny", "rule add Anything --why b --supersedes"] {
        assert_has(&agent.announce(&format!("git flightwake {words} {denies:.6}")).denial, "only a person");
        agent.announce(&format!("git flightwake {words} {warns}")).is_silence();
    }
    let retire = json!({"op": "retire", "id": denies});
    assert_has(&agent.before("mcp__flightwake__memory", retire.clone()).denial, "only a person");
    for (tool, input) in
        [("memory", json!({"op": "revise", "id": [denies]})), ("decide", json!({"supersedes": denies}))]
    {
        assert_has(&agent.before(&format!("mcp__flightwake__{tool}"), input).denial, "only a person");
    }
    agent.announce(&format!("git flightwake show {denies}")).is_silence();
    assert_eq!(Session::unannounced(&repo, "second").before("mcp__flightwake__memory", retire).denial, "");
}

#[test]
fn prepared_rules_follow_commits_merges_and_resets() {
    let repo = World::new().repo("a");
    let matches = |command| repo.json(&["rule", "test", "--", command])["rules"][0].is_object();
    repo.work("first");
    let old = add(&repo, "No make", &["--command", "make"]);
    repo.git(&["switch", "-qc", "spike"]);
    repo.work("spike");
    add(&repo, "No ninja", &["--command", "ninja"]);
    repo.ok(&["retire", &old]);
    repo.git(&["switch", "-q", "main"]);
    assert!(matches("make") && !matches("ninja"));
    repo.work("second");
    repo.decide("Use Rust");
    assert!(matches("make") && !matches("ninja"));
    repo.git(&["merge", "-q", "--no-edit", "spike"]);
    assert!(!matches("make") && matches("ninja"));
    repo.git(&["reset", "-q", "--hard", "HEAD^"]);
    assert!(matches("make") && !matches("ninja"));
}

#[test]
fn a_path_with_brackets_names_itself_and_an_unclosed_glob_is_refused() {
    let repo = World::new().repo("a");
    add(&repo, "Keep it static", &["--path", "app/[post-id]/page.tsx"]);
    assert_has(&repo.ok(&["rule", "test", "--path", "app/[post-id]/page.tsx"]), "Keep it static");
    for glob in ["a[bc", "{a,b"] {
        assert_has(&repo.fw(&["rule", "add", "x", "--why", "y", "--path", glob]).fails(1), "not a glob");
    }
}

#[test]
fn a_rule_file_denies_unless_it_plainly_says_no() {
    let repo = World::new().repo("a");
    let agent = Session::unattended(&repo);
    let values = [("yes", true), ("True # always", true), ("\"on\"", true), ("是", true), ("No", false), ("0", false)];
    for (nth, (value, denies)) in values.into_iter().enumerate() {
        let file = format!("---\r\ncommand: tool{nth}\r\ndeny: {value}\r\nwhy: it bit us\r\n---\r\n# Rule {nth}\r\n");
        repo.fw_stdin(&["rule", "add", "-F", "-"], file).ok();
        assert_eq!(!agent.announce(&format!("tool{nth}")).denial.is_empty(), denies, "{value}");
    }
    for (tool, file) in [
        ("scp", "# No scp\n\n**Why:** w\n**Command:** `scp`\n**Deny**: yes\n"),
        ("nc", "No nc\n\nwhy: w\n- command: nc\n- deny: yes\n"),
    ] {
        repo.fw_stdin(&["rule", "add", "-F", "-"], file).ok();
        assert_has(&agent.announce(tool).denial, &format!("No {tool}"));
    }
    repo.write(
        "notes/RULES.md",
        "| Date | Rule | Why | Command | Deny |\n|-|-|-|-|-|\n| 2020-01-01 | No ftp | w | ftp | Yes |\n",
    );
    repo.ok(&["import", "notes"]);
    assert_has(&agent.announce("ftp").denial, "No ftp");
}

#[test]
fn no_file_name_gets_past_a_path_rule() {
    let repo = World::new().repo("a:b");
    add(&repo, "Leave the database", &["--path", "db/**", "--deny"]);
    let agent = Session::unattended(&repo);
    for name in ["10:30.sql", "c:d", "~lock.sql", "$id.sql", "a b", "a\nb", r"..\..\a", "[a]*", "é#", "-"] {
        for line in [format!("cd db && echo x > '{name}'"), format!("touch './db/{name}'")] {
            assert_has(&agent.announce(&line).denial, "Leave the database");
        }
        assert_has(&agent.announce_write(&format!("db/{name}")).denial, "Leave the database");
    }
    assert_has(&agent.announce("cp a.sql db/").denial, "Leave the database");
    for line in ["cd db && scp a.sql box:a.sql", "cd db && echo x > ~/a", "cd db && echo x > $TMPDIR/a"] {
        assert_lacks(&repo.ok(&["rule", "test", "--", line]), "Leave the database");
    }
}
