//! A sync or a redaction is killed at moments spread over its whole run. `FLIGHTWAKE_KILLS` sets how many.

use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::redact::has;
use crate::support::{BINARY, Repo};
use crate::team::Team;

fn moments(whole: Duration) -> impl Iterator<Item = Duration> {
    let count = std::env::var("FLIGHTWAKE_KILLS").map_or(10, |count| count.parse().unwrap());
    (0..count).map(move |step| whole * step / count)
}

fn timed(repo: &Repo, args: &[&str]) -> Duration {
    let started = Instant::now();
    repo.ok(args);
    started.elapsed()
}

fn kill_after(repo: &Repo, args: &[&str], delay: Duration) {
    let mut child = repo.command(BINARY).args(args).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    std::thread::sleep(delay);
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn a_killed_sync_loses_nothing_and_the_next_finishes() {
    let team = Team::new();
    let (a, b) = (team.member("a"), team.member("b"));
    a.decide("timed");
    let mut written = 1;
    for delay in moments(timed(&a, &["sync"])) {
        b.decide("theirs");
        b.ok(&["sync"]);
        a.decide("ours");
        written += 2;
        kill_after(&a, &["sync"], delay);
        a.ok(&["sync"]);
        assert_eq!((a.titles(&[]).len(), &a.json(&["status"])["unpublished"]), (written, &0.into()));
    }
    assert_eq!(team.member("fresh").titles(&[]).len(), written);
    a.git(&["fsck"]);
}

#[test]
fn a_killed_redaction_loses_nothing_else_and_running_it_again_finishes() {
    let team = Team::new();
    let a = team.member("a");
    a.decide("Innocent");
    let regretted = || {
        let id = a.id(&["remember", "OOPS"]);
        a.ok(&["sync"]);
        id
    };
    for delay in moments(timed(&a, &["redact", &regretted(), "--yes"])) {
        let id = regretted();
        kill_after(&a, &["redact", &id, "--yes"], delay);
        assert_eq!(a.titles(&["--kind", "decision"]), ["Innocent"]);
        a.ok(&["redact", &id, "--yes"]);
        assert!(!has(&a, "OOPS") && !has(&team.remote, "OOPS"), "killed after {delay:?}");
    }
    assert_eq!(team.member("fresh").titles(&[]), ["Innocent"]);
}
