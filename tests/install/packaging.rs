use super::support::{BINARY, assert_has, assert_lacks};
use super::*;

#[test]
fn the_plugin_in_this_repository_is_what_the_definitions_give() {
    for (path, text) in flightwake::internals::install::files().unwrap() {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("hooks").join(path);
        if std::env::var_os("FLIGHTWAKE_BLESS").is_some() {
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(&path, &text).unwrap();
        }
        let found = std::fs::read_to_string(&path).unwrap_or_default();
        assert_eq!(found, text, "{}: run this test with FLIGHTWAKE_BLESS=1 to write it", path.display());
    }
}

#[test]
fn man_pages_go_where_man_looks_for_a_program_on_path() {
    let prefix = World::new().dir("prefix");
    link(&prefix.at("bin"), "git-flightwake", BINARY);
    prefix.with_env("PATH", prefix.path.join("bin")).ok(&["manual"]);
    assert_has(&prefix.read("share/man/man1/git-flightwake.1"), "git\\-flightwake\\-record(1)");
    assert_has(&prefix.read("share/man/man1/git-flightwake-init.1"), "\\-\\-private");
}

#[test]
fn bash_completes_through_git_and_by_the_binary_s_name() {
    let dir = World::new().dir("a");
    dir.write("script", dir.ok(&["completions", "bash"]));
    let through_git =
        r#". ./script; COMP_WORDS=(git flightwake init --pri) COMP_CWORD=3; _git_flightwake; echo "${COMPREPLY[*]}""#;
    assert_eq!(dir.run("bash", &["-c", through_git], b"").ok(), "--private \n");
    assert_has(&dir.run("bash", &["-c", ". ./script; complete -p git-flightwake"], b"").ok(), "-F _gitflightwake");
    for shell in ["zsh", "fish", "powershell", "elvish"] {
        assert_has(&dir.ok(&["completions", shell]), "coldstart");
    }
}

/// A clone with no man pages in sight, whose `man` has none of ours and names any other that it is asked for.
fn without_pages() -> Repo {
    let repo = alone().without_env("MANPATH");
    repo.write_script("../tools/bin/man", "#!/bin/sh\ncase $* in *git-flightwake) exit 16 ;; esac\necho \"page $*\"\n");
    link(&repo, "../tools/bin/git-flightwake", BINARY);
    let git = repo.run("sh", &["-c", "command -v git"], b"").ok();
    link(&repo, "../tools/bin/git", git.trim());
    repo.with_env("PATH", format!("{}/tools/bin:/usr/bin:/bin", repo.world.path().display()))
}

#[test]
fn after_init_git_s_help_option_works_with_no_man_page_and_other_pages_are_as_before() {
    let repo = without_pages();
    let before = snapshot(&repo.path);
    assert_ne!(repo.try_git(&["flightwake", "--help"]).code, 0);
    assert_lacks(&repo.ok(&["init", "--agents", "none"]), "note:");
    assert_has(&repo.git(&["flightwake", "--help"]), "Usage: git flightwake");
    assert_has(&repo.git(&["help", "commit"]), "page git-commit");
    assert_lacks(&repo.ok(&["doctor"]), "warning");
    repo.ok(&["uninstall"]);
    assert_unchanged(&repo.path, &before);
}

#[test]
fn someone_with_a_man_viewer_of_their_own_keeps_it_and_is_told_of_the_pages() {
    let repo = without_pages();
    repo.git(&["config", "--global", "man.viewer", "woman"]);
    assert_has(&repo.ok(&["init", "--agents", "none"]), "git flightwake manual");
    assert_eq!(repo.git(&["config", "--get-all", "man.viewer"]), "woman");
    assert_has(&repo.ok(&["doctor"]), "git flightwake manual");
    repo.ok(&["manual", "../home/.local/share/man/man1"]);
    assert_lacks(&repo.ok(&["doctor"]), "git flightwake manual");
}
