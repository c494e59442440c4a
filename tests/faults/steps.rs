//! Finds the system calls by which a command changes anything, and kills it before each in turn.

use std::collections::HashMap;

use crate::support::{BINARY, Output, Repo, START};

/// Those that change a file, tell someone something, or start a `git`.
const CALLS: &str = concat!(
    "/^(open(at)?|creat|p?write(64|v)?|f?truncate|rename(at2?)?|(un|sym)?link(at)?|(mk|rm)dir(at)?|f?chmod(at)?|",
    "clone3?|v?fork)$"
);

/// The `nth` use of a system call.
#[derive(Clone, Copy)]
struct Step<'t> {
    call: &'t str,
    nth: usize,
    line: &'t str,
}

/// Runs `args` from the world as it is now, once to the end and then killed at each step, and `check`s what is left.
/// `check` is told whether the command had said that it was done. The world is then put back.
///
/// Of SQLite's many writes in a row, only the last is a step, unless `FLIGHTWAKE_KILLS` is `all`.
pub fn kill_at_each(repo: &Repo, args: &[&str], check: impl Fn(bool)) {
    let (world, copy) = (repo.world.dir(""), tempfile::tempdir().unwrap());
    let copy = copy.path().to_str().unwrap();
    world.run("cp", &["-a", ".", copy], b"").ok();
    let put_back = || world.run("sh", &["-c", r#"rm -rf ./* && cp -a "$0"/. ."#, copy], b"").ok();
    let whole = traced(repo, &["-e", &format!("trace={CALLS}")], args);
    assert_eq!(whole.code, 0, "{whole:?}");
    check(true);

    let mut steps = steps_in(&whole.stderr);
    assert!(steps.len() > 10, "{whole:?}");
    if !std::env::var("FLIGHTWAKE_KILLS").is_ok_and(|which| which == "all") {
        steps.dedup_by(|next, last| {
            let is_in_a_row = [last.call, next.call] == ["pwrite64"; 2];
            if is_in_a_row {
                *last = *next;
            }
            is_in_a_row
        });
    }
    for (run, Step { call, nth, line }) in steps.iter().enumerate() {
        put_back();
        println!("{}, step {} of {}: {line}", args[0], run + 1, steps.len());
        let options = ["-e", &format!("trace={call}"), "-e", &format!("inject={call}:signal=KILL:when={nth}")];
        let killed = traced(repo, &options, args);
        assert!(killed.stderr.contains("killed by SIGKILL"), "{killed:?}");
        check(!killed.stdout.is_empty());
    }
    put_back();
}

fn traced(repo: &Repo, options: &[&str], args: &[&str]) -> Output {
    // At the same time, it writes the same objects into the same folders.
    let date = format!("{} +0000", START + 100);
    let repo = repo.with_env("GIT_AUTHOR_DATE", &date).with_env("GIT_COMMITTER_DATE", &date);
    // A `git` that it leaves running inherits the third descriptor, and so is waited for.
    repo.run("sh", &[&["-c", r#"exec strace -y "$@" 3>&1"#, "sh"], options, &[BINARY], args].concat(), b"")
}

fn steps_in(trace: &str) -> Vec<Step<'_>> {
    let (mut counts, mut steps) = (HashMap::new(), Vec::new());
    for line in trace.lines() {
        let Some((call, _)) = line.split_once('(').filter(|(call, _)| !call.contains(' ')) else { continue };
        let nth = *counts.entry(call).and_modify(|count| *count += 1).or_insert(1);
        let only_opens = call.starts_with("open") && !line.contains("O_CREAT") && !line.contains("O_TRUNC");
        if !only_opens && !line.contains(") = -1 ") {
            steps.push(Step { call, nth, line });
        }
    }
    steps
}
