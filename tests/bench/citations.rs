//! What checking citations costs, on the real project that `FLIGHTWAKE_PROJECT` names.
//!
//! Two clones get the same 1,000 entries at a commit 1,000 commits old. In one, each entry names a file and a function
//! of the project. In the other the names are spelt backwards and given as plain words, so that nothing is cited.

use crate::harness::{Bench, Case, Target, Timing, report, skipped, time};
use crate::support::Repo;

const ENTRIES: usize = 1000;
const PULLED: usize = 1000;
const INDEX: &str = ".git/flightwake";

pub fn run(bench: &Bench) {
    let Ok(source) = std::env::var("FLIGHTWAKE_PROJECT") else {
        return skipped("Checking citations", "FLIGHTWAKE_PROJECT is not set");
    };
    let [plain, citing] = [false, true].map(|cites| pulled_clone(bench, &source, cites));
    let brief = |label: &str, repo| Case::fw(label, repo, &["coldstart"]);
    let [without, with] = time(30, [brief("with no citations", &plain), brief("`coldstart`, warm", &citing)]);
    report_extra(&with, &without, 5.0);

    let [without, with] = time(
        10,
        [
            brief("with no citations", &plain).after(|_| forget_the_pull(&plain)),
            brief("`coldstart` after 1,000 commits", &citing).after(|_| forget_the_pull(&citing)),
        ],
    );
    report_extra(&with, &without, 100.0);

    let review = Case::fw("`review` after 1,000 commits", &citing, &["review", "--json"]);
    let [review] = time(5, [review.after(|_| forget_the_pull(&citing))]);
    report(&review, &Timing { label: "a second".into(), millis: 1000.0 }, Target::AtMost(1.0));
}

fn report_extra(with: &Timing, without: &Timing, most: f64) {
    let extra = with.millis - without.millis;
    let verdict = if extra <= most { "met" } else { "**missed**" };
    println!(
        "| {} | {:.2} ms | {}, {:.2} ms | {extra:+.1} ms | ≤ +{most} ms: {verdict} |",
        with.label, with.millis, without.label, without.millis
    );
}

/// A clone at the project's head, with a copy of the index from before the pull.
fn pulled_clone(bench: &Bench, source: &str, cites: bool) -> Repo {
    let repo = bench.world.dir(&format!("citations-{cites}"));
    repo.git(&["clone", "-q", "--shared", source, "."]);
    repo.git(&["remote", "remove", "origin"]);
    let head = repo.head();
    let line = repo.git(&["rev-list", "--first-parent", &format!("-{}", PULLED + 1), "HEAD"]);
    let line: Vec<_> = line.lines().collect();
    let distance = |old: &str| repo.git(&["rev-list", "--count", &format!("{old}..{head}")]).parse::<usize>().unwrap();
    let old = line[line.partition_point(|old| distance(old) < PULLED).min(line.len() - 1)];
    repo.git(&["checkout", "-qfB", "main", old]);

    let definition = r"^([a-z][a-z_ ]* \*?|[[:space:]]*(def|fn|func|function) )[a-z]+_[a-z_]+\(.*[^;]$";
    let found = repo.git(&["grep", "-IE", definition]);
    let found: Vec<_> = found.lines().filter_map(|line| line.split('(').next()?.split_once(':')).collect();
    for (at, (file, start)) in (0..ENTRIES).map(|at| (at, found[at * found.len() / ENTRIES])) {
        let name = start.rsplit([' ', '*']).next().unwrap();
        let backwards: String = name.replace('_', " ").chars().rev().collect();
        let text = if cites { format!("`{name}` in {file}") } else { backwards } + &format!(" must stay {at}");
        repo.ok(&if at % 2 == 0 { vec!["remember", &text] } else { vec!["discard", &text, "--why", "slow"] });
    }
    repo.ok(&["coldstart"]);
    repo.run("cp", &["-a", INDEX, ".git/before-the-pull"], b"").ok();
    repo.git(&["checkout", "-qfB", "main", &head]);
    // Files of the index's own second are compared in full by each `git status`.
    std::thread::sleep(std::time::Duration::from_secs(1));
    repo.git(&["status", "--short"]);
    repo
}

fn forget_the_pull(repo: &Repo) {
    std::fs::remove_dir_all(repo.path.join(INDEX)).unwrap();
    repo.run("cp", &["-a", ".git/before-the-pull", INDEX], b"").ok();
}
