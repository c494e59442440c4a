//! Locks, signers, bad notes, other users and odd names: none may hold up git, or cost an entry.

use crate::support::{BINARY, Repo, World, assert_has};
use crate::team::{Team, push};

const NOTES: &str = "refs/notes/flightwake";

#[test]
#[cfg(unix)]
fn a_write_starts_no_signer() {
    let repo = World::new().repo("r");
    repo.write_script(".git/signer", "#!/bin/sh\ntouch \"$0.ran\"\nexit 1\n");
    repo.git(&["config", "gpg.program", repo.path.join(".git/signer").to_str().unwrap()]);
    repo.git(&["config", "commit.gpgSign", "true"]);
    repo.decide("Unsigned");
    assert!(!repo.path.join(".git/signer.ran").exists());
}

#[test]
fn a_note_stored_twice_is_joined_and_keeps_its_own_lines() {
    let team = Team::new();
    let repo = team.member("a");
    let head = repo.work("one");
    repo.decide("First");
    let plumb = |args: &[&str], input: String| repo.run("git", args, input.as_bytes()).ok().trim().to_owned();
    let blob = plumb(&["hash-object", "-w", "--stdin"], "By hand\n".into());
    let folder = plumb(&["mktree"], format!("100644 blob {blob}\t{}\n", &head[2..]));
    let tree = plumb(&["mktree"], format!("{}\n040000 tree {folder}\t{}\n", repo.git(&["ls-tree", NOTES]), &head[..2]));
    repo.git(&["update-ref", NOTES, &repo.git(&["commit-tree", "-m", "Mixed", &tree])]);

    repo.decide("Second");
    assert_eq!(push(&repo), "");
    assert_eq!(["By hand", "First", "Second"].map(|text| repo.note("HEAD").matches(text).count()), [1; 3]);
}

#[test]
fn notes_that_are_broken_locked_or_someone_elses_are_rebuilt() {
    let spoilers: [fn(&Repo); 4] = [
        |repo| repo.write(".git/refs/notes/flightwake", ""),
        |repo| repo.write(".git/refs/notes/flightwake", "1234567890123456789012345678901234567890\n"),
        |repo| drop(repo.run("touch", &["-t", "202001010000", ".git/refs/notes/flightwake.lock"], b"").ok()),
        |repo| {
            repo.git(&["notes", "--ref=theirs", "add", "-m", "decision 12345678: Theirs", "HEAD^"]);
            repo.git(&["fetch", "-q", ".", "+refs/notes/theirs:refs/notes/flightwake"]);
        },
    ];
    for spoil in spoilers {
        let team = Team::new();
        let repo = team.member("a");
        repo.work("one");
        repo.decide("First");
        spoil(&repo);
        repo.decide("Second");
        assert_eq!((repo.note("HEAD").lines().count(), repo.note("HEAD^").as_str()), (2, ""));
        assert_eq!(push(&repo), "");
        assert!(team.remote_has("Second"));
    }
}

#[test]
#[cfg(unix)]
fn a_safe_directory_may_be_given_on_the_command_line() {
    let repo = World::new().repo("r");
    repo.decide("Theirs");
    // Only root can give a repository away.
    if repo.run("chown", &["-R", "65534", "."], b"").code != 0 {
        return;
    }
    assert_has(&repo.run(BINARY, &["log"], b"").fails(1), "safe.directory");
    assert_has(&repo.try_git(&["-c", "safe.directory=/elsewhere", "flightwake", "log"]).fails(1), "safe.directory");
    let setting = format!("safe.directory={}", repo.path.display());
    assert_has(&repo.git(&["-c", &setting, "flightwake", "log"]), "Theirs");
}

#[test]
#[cfg(target_os = "linux")]
fn a_branch_name_need_not_be_utf8() {
    let repo = World::new().repo("r");
    repo.record("On main");
    repo.run("sh", &["-c", r#"git checkout -qb "$(printf 'caf\351')""#], b"").ok();
    assert_eq!(repo.state().as_deref(), Some("After: On main"));
    repo.record("On the branch");
    repo.work("one");
    repo.git(&["pack-refs", "--all"]);
    assert_eq!((repo.state().as_deref(), repo.lag()), (Some("After: On the branch"), Some(1)));
}
