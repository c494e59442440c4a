//! Carbon copies and habits.

use serde_json::json;

use crate::session::Session;
use crate::support::{Repo, World, assert_has, assert_lacks};

fn listed(repo: &Repo, command: &str, key: &str) -> Vec<String> {
    let all = repo.json(&[command, "list"]);
    all.as_array().unwrap().iter().map(|one| one[key].as_str().unwrap().to_owned()).collect()
}

fn cruising() -> (Repo, Session) {
    let repo = World::new().repo("a");
    repo.ok(&["mode", "cruise"]);
    (repo.clone(), Session::attended(&repo))
}

#[test]
fn an_overwritten_picture_comes_back_byte_for_byte() {
    let (repo, agent) = cruising();
    let picture = b"\x89PNG\r\n\x1a\n\x1b[31m\0\xff";
    repo.write("art/draft.png", picture);
    agent.write("art/draft.png", "lost").is_silence();
    let id = &listed(&repo, "carbon", "id")[0];
    assert_eq!(repo.command(crate::support::BINARY).args(["carbon", "show", id]).output().unwrap().stdout, picture);
    repo.ok(&["carbon", "restore", &id[..5]]);
    assert_eq!(std::fs::read(repo.path.join("art/draft.png")).unwrap(), picture);
    assert_eq!(repo.ok(&["carbon", "show", "art/draft.png"]), "lost");
}

#[test]
fn carbon_keeps_only_untracked_drafts_in_cruise_and_never_a_credential() {
    let (repo, agent) = cruising();
    for name in ["tokenizer.js", "secrets.yml", ".env", "gone.md", "late.md", "../outside.md"] {
        repo.write(name, "draft");
    }
    repo.write("notes.md", format!("ghp_{}", "aB3dE5gH7jK9".repeat(3)));
    #[cfg(unix)]
    std::os::unix::fs::symlink(".env", repo.path.join("link.md")).unwrap();
    for name in ["README.md", "tokenizer.js", "secrets.yml", ".env", "notes.md", "link.md", "new.md", "../outside.md"] {
        agent.announce_write(name);
    }
    agent.announce("rm gone.md");
    repo.ok(&["mode", "strike"]);
    agent.announce_write("late.md");
    assert_eq!(listed(&repo, "carbon", "path"), ["gone.md", "tokenizer.js"]);
}

const WRITTEN: &str = "use b;\nuse a;\nfn one() { log(\"failed\"); }\n";
const CORRECTED: &str = "use b;\nuse a;\nfn one() { return Err(Failed); }\n";

fn having_written() -> (Repo, Session) {
    let repo = World::new().repo("a");
    repo.commit("a.rs", "fn old() {}\n", "Add a");
    let agent = Session::attended(&repo);
    agent.answer_to_prompt("Write it");
    agent.write("a.rs", WRITTEN);
    (repo, agent)
}

#[test]
fn a_persons_correction_is_shown_once_before_the_agent_writes_there_again() {
    let (repo, agent) = having_written();
    agent.answer_to_stop();
    repo.write("a.rs", CORRECTED);
    agent.answer_to_prompt("Go on").is_silence();
    agent.announce("cargo build").is_silence();
    agent.finish("cargo build", "");
    let said = agent.before("Read", json!({"file_path": repo.path.join("a.rs")})).context;
    ["a person corrected", "-fn one() { log(", "+fn one() { return Err"]
        .iter()
        .for_each(|part| assert_has(&said, part));
    agent.write("a.rs", "next").is_silence();
    assert_eq!(listed(&repo, "habit", "path"), ["a.rs"]);
}

#[test]
fn a_correction_that_the_person_committed_still_counts() {
    let (repo, agent) = having_written();
    repo.commit("a.rs", CORRECTED, "Return the error");
    assert_has(&agent.announce_write("a.rs").context, "a person corrected");
}

#[test]
fn shell_edits_formatters_checkouts_and_line_endings_are_no_correction() {
    let changes: [fn(&Repo, &Session); 8] = [
        |repo, agent| {
            ["./short", "./long"].iter().for_each(|command| _ = agent.announce(command));
            agent.finish("./short", "");
            repo.write("a.rs", CORRECTED);
            agent.announce("ls");
            agent.finish("./long", "");
        },
        |repo, agent| {
            agent.announce_write("a.rs");
            repo.write("a.rs", CORRECTED);
            agent.announce_write("beside.rs");
            agent.after("Write", json!({"file_path": repo.path.join("a.rs"), "content": CORRECTED}), "");
        },
        |repo, agent| {
            agent.announce("./rewrite-all");
            repo.write("a.rs", CORRECTED);
            agent.finish("./rewrite-all", "");
        },
        |repo, agent| {
            agent.announce("./interrupted");
            repo.write("a.rs", CORRECTED);
            agent.answer_to_stop();
        },
        |repo, _| repo.write("a.rs", "use a;\nuse b;\n\nfn one() {\n    log('failed')\n}\n"),
        |repo, _| repo.write("a.rs", WRITTEN.replace('\n', "\r\n")),
        |repo, _| _ = repo.git(&["checkout", "a.rs"]),
        |repo, _| {
            repo.git(&["stash", "-q"]);
            repo.git(&["switch", "-qc", "other"]);
            repo.commit("a.rs", "fn other() {}\n", "Other");
            repo.git(&["switch", "-qc", "third"]);
        },
    ];
    for change in changes {
        let (repo, agent) = having_written();
        change(&repo, &agent);
        agent.announce_write("a.rs").is_silence();
        assert!(listed(&repo, "habit", "id").is_empty());
    }
}

#[test]
fn a_change_between_sessions_or_beside_another_agent_is_shown_and_blamed_on_nobody() {
    for asked in ["first", "second"] {
        let (repo, _first) = having_written();
        Session::unannounced(&repo, "second").start("startup");
        repo.write("a.rs", CORRECTED);
        let said = Session::unannounced(&repo, asked).announce_write("a.rs").context;
        assert_has(&said, "+fn one() { return Err");
        assert_lacks(&said, "person");
        assert!(listed(&repo, "habit", "id").is_empty());
    }
}

#[test]
fn a_learned_rule_must_cite_corrections_from_two_turns() {
    let (repo, agent) = having_written();
    agent.write("b.rs", WRITTEN);
    ["a.rs", "b.rs"].iter().for_each(|path| repo.write(path, CORRECTED));
    agent.answer_to_prompt("Now c");
    agent.write("c.rs", WRITTEN);
    repo.write("c.rs", CORRECTED);
    agent.answer_to_prompt("Go on");
    let ids = listed(&repo, "habit", "id");
    let learn =
        |first: &str, second: &str| repo.fw(&["habit", "learn", "Return errors", "--from", first, "--from", second]);
    assert_has(&learn(&ids[1], &ids[2]).fails(1), "different turns");
    assert_has(&learn(&ids[0], &ids[0]).fails(1), "different turns");
    assert_has(&learn(&ids[0], "nothing").fails(1), "no correction has the id");
    learn(&ids[0], &ids[1]).ok();
    assert_has(&repo.ok(&["rule", "list"]), &ids[1]);
    repo.ok(&["habit", "forget", &ids[0]]);
    assert_eq!(listed(&repo, "habit", "id"), ids[1..]);
}
