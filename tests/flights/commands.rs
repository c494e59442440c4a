//! Traps that name a command. The commands here are only shown to the hook, never run.

use serde_json::{Value, json};

use crate::session::{Session, context, faults};
use crate::support::{Repo, World, assert_has, assert_lacks};

fn trap(repo: &Repo, name: &str, flags: &[&str]) {
    repo.ok(&[&["trap", name, "--symptom", "s", "--cause", "c", "--fix", &format!("mend {name}")], flags].concat());
}

fn before(session: &Session, command: &str) -> Value {
    session.send("PreToolUse", json!({"tool_name": "Bash", "tool_input": {"command": command}}))
}

/// Why the call was held; empty if it was not.
fn held(session: &Session, command: &str) -> String {
    before(session, command)["hookSpecificOutput"]["permissionDecisionReason"].as_str().unwrap_or_default().to_owned()
}

#[test]
fn a_prefix_is_found_wherever_the_shell_would_run_it_and_never_in_text() {
    let repo = World::new().repo("a");
    let prefixes =
        ["flash.py erase", ". ~/sdk/env.sh", "./scripts/pack.sh", "git fetch --prune", "STAGE=live make ship"];
    trap(&repo, "t", &prefixes.iter().flat_map(|prefix| ["--command", prefix]).collect::<Vec<_>>());
    let runs = [
        "flash.py erase --all",
        "cd fw && PORT=1 timeout 9 flash.py -p tty0 erase | tail",
        "bash -c 'make; python3 tools/flash.py erase'",
        "tool=flash.py; $tool erase",
        "source $HOME/sdk/env.sh",
        "sh scripts/pack.sh",
        "git -C sub fetch origin --prune",
        "export STAGE=live; make ship",
    ];
    let does_not = [
        "echo 'flash.py erase' # flash.py erase",
        "cat <<EOF\nflash.py erase\nEOF",
        "flash.py erased",
        "flash.py build erase",
        "flash.py erase --help",
        "cat scripts/pack.sh",
        "git fetch",
        "make ship",
    ];
    for (number, command) in runs.iter().chain(&does_not).enumerate() {
        let said = context(&before(&Session::new(&repo, &number.to_string()), command));
        assert_eq!(said.contains("mend t"), runs.contains(command), "{command}");
    }
    assert_eq!(faults(&repo), "");
}

#[test]
fn a_constraint_holds_the_first_call_of_each_flight_and_lets_the_repeat_through() {
    let repo = World::new().repo("a");
    let session = Session::working(&repo, "s", "Fix carts");
    assert_eq!(held(&session, "flash.py erase"), "");
    trap(&repo, "identity", &["--type", "constraint", "--command", "flash.py erase"]);
    assert_eq!(held(&session, "flash.py build"), "");
    assert_has(&held(&session, "flash.py erase"), "mend identity");
    assert_eq!(before(&session, "flash.py erase"), Value::Null);
    assert_eq!(held(&session, "flash.py erase --all"), "");
    assert_has(&held(&Session::new(&repo, "next"), "flash.py erase"), "mend identity");
    repo.ok(&["revise", "identity", "--command", "flash.py wipe", "--command", "flash.py burn"]);
    assert_eq!(held(&Session::new(&repo, "revised"), "flash.py erase"), "");
    assert_has(&held(&Session::new(&repo, "revised"), "flash.py burn"), "mend identity");
    repo.ok(&["retire", "identity"]);
    assert_eq!(before(&Session::new(&repo, "retired"), "flash.py wipe"), Value::Null);
}

#[test]
fn a_constraint_only_advises_in_cruise_and_in_a_melee() {
    let repo = World::new().repo("a");
    trap(&repo, "identity", &["--type", "constraint", "--command", "flash.py erase"]);
    let melee =
        ["melee", "enter", "--action", "Reflash", "--exit-route", "restore the backup", "--reading", "echo fine"];
    for command in [&["mode", "cruise"][..], &melee] {
        let session = Session::working(&repo, command[0], "Fix carts");
        session.repo.ok(command);
        assert_has(&context(&before(&session, "flash.py erase")), "mend identity");
        assert_eq!(held(&session, "flash.py erase -v"), "");
    }
}

#[test]
fn a_constraint_that_was_written_or_revised_unattended_holds_nothing() {
    let repo = World::new().repo("a");
    trap(&repo, "revised", &[]);
    let alone = Session::working(&repo.with_env("FLIGHTWAKE_AUTONOMY", "1"), "alone", "Fix carts");
    trap(&alone.repo, "written", &["--type", "constraint", "--command", "make"]);
    alone.repo.ok(&["revise", "revised", "--type", "constraint", "--command", "make"]);
    assert_eq!(held(&Session::new(&repo, "s"), "make"), "");
}

#[test]
fn commands_are_imported_and_exported() {
    let repo = World::new().repo("a");
    let front = "name: t\ncommands: [\"npm run migrate\", 'echo a, b']  # at release";
    repo.commit(".flightwake/TRAPS.md", &format!("---\n{front}\n---\n**Symptom**: s\n**Root cause**: c\n"), "Add");
    repo.ok(&["import"]);
    assert_has(&context(&before(&Session::new(&repo, "s"), "npm run migrate")), "- t");
    assert_has(&repo.ok(&["export", "-"]), "commands: [npm run migrate, \"echo a, b\"]");
}

#[test]
fn commands_that_an_older_version_kept_as_meta_work_and_can_be_revised() {
    let repo = World::new().repo("a");
    let trap =
        "---\nname: t\nmeta: 'commands: [\"npm run migrate\", psql] # two'\n---\n**Symptom**: s\n**Root cause**: c\n";
    repo.fw_stdin(&["trap", "-F", "-"], trap).ok();
    assert_has(&context(&before(&Session::new(&repo, "s"), "psql shop")), "- t");
    repo.ok(&["revise", "t", "--command", ""]);
    assert_lacks(&repo.ok(&["show", "t"]), "psql");
    assert_eq!(before(&Session::new(&repo, "next"), "psql shop"), Value::Null);
}
