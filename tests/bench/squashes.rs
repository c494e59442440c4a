//! Real merges of public projects, replayed as squashes: is each record found on its squash, and nowhere else?
//!
//! `FLIGHTWAKE_REPLAY` lists local repositories, as PATH lists folders. They are only read. The rules:
//!
//! - Of each, the latest [`MERGES`] two-parent merges on HEAD's first-parent line are taken, in one history. One that
//!   changes nothing is not counted, since its squash would be empty.
//! - The main line is rebuilt with each merge as a squash: the merge's tree, one parent, another author and subject.
//!   Branches keep their trees, authors and subjects, and start from the rebuilt line, as in a team that squashes.
//! - One record is written on each branch's tip, with main at the commit before its squash. No hook runs, and the
//!   author keeps the earlier branches.
//! - The judge has the log and the rebuilt main line, but no commit of a branch and no pull request's ref.
//!
//! The target is judged on all merges. A last row has those that git makes with no conflict, as a forge's button must.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;
use std::path::Path;

use crate::harness::{Bench, skipped};
use crate::support::{Repo, World};

const MERGES: usize = 150;
const LOG: &str = "refs/flightwake/log";

/// A merge, and the commits that stand for it in the rebuilt history.
struct Squash {
    merge: String,
    tip: String,
    before: String,
    commit: String,
    had_conflicts: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Recognised,
    Unlinked,
    Wrong,
}

pub fn run(bench: &Bench) {
    let Some(sources) = std::env::var_os("FLIGHTWAKE_REPLAY") else {
        return skipped("Merges replayed as squashes", "FLIGHTWAKE_REPLAY names no repositories");
    };
    let mut all = Vec::new();
    for (number, source) in std::env::split_paths(&sources).enumerate() {
        let source = source.canonicalize().unwrap();
        let (head, replayed) = replay(&bench.world, number, &source);
        print_row(&format!("{} at {head:.12}", source.display()), &replayed, false);
        all.extend(replayed);
    }
    print_row("Merges replayed as squashes", &all, true);
    all.retain(|(squash, _)| !squash.had_conflicts);
    print_row("Those with no conflict", &all, false);
}

fn print_row(label: &str, replayed: &[(Squash, Outcome)], has_target: bool) {
    let count = |outcome| replayed.iter().filter(|pair| pair.1 == outcome).count();
    let (total, recognised, wrong) = (replayed.len(), count(Outcome::Recognised), count(Outcome::Wrong));
    let share = 100.0 * recognised as f64 / total as f64;
    let verdict = if total >= 300 && share >= 98.0 && wrong == 0 { "met" } else { "**missed**" };
    let target = if has_target { format!("≥ 98% of ≥ 300, none wrong: {verdict}") } else { String::new() };
    println!("| {label} | {recognised} recognised, {wrong} wrong | {total} merges | {share:.1}% | {target} |");
}

/// Returns the source's head with each merge's outcome, and names each fault on standard error.
fn replay(world: &World, number: usize, source: &Path) -> (String, Vec<(Squash, Outcome)>) {
    let author = world.dir(&format!("replay-{number}"));
    author.git(&["clone", "-q", "--shared", "--bare", source.to_str().unwrap(), "source.git"]);
    let original = author.at("source.git");
    let author = world.init(&format!("replay-{number}/author"), &[]);
    author.write(".git/objects/info/alternates", original.path.join("objects").to_str().unwrap());
    let head = original.head();
    let (base, squashes) = rebuild(&author, &head);

    let mut records = Vec::new();
    for (at, squash) in squashes.iter().enumerate() {
        author.git(&["checkout", "-qf", "-b", &format!("topic-{at}"), &squash.tip]);
        author.git(&["update-ref", "refs/heads/main", &squash.before]);
        records.push(author.record(&format!("Topic {at}")));
    }

    let judge = world.init(&format!("replay-{number}/judge"), &["--bare"]);
    judge.git(&[
        "fetch",
        "-q",
        "--no-tags",
        &author.url(),
        "refs/replay/main:refs/heads/main",
        &format!("{LOG}:{LOG}"),
    ]);
    let tips: String = squashes.iter().map(|squash| format!("{}\n", squash.tip)).collect();
    let present = judge.run("git", &["cat-file", "--batch-check"], tips.as_bytes()).ok();
    assert!(present.lines().all(|line| line.ends_with("missing")), "the judge has a branch's commit");

    let places = places(&judge, &base);
    let judged = squashes.into_iter().zip(&records).map(|(squash, record)| {
        let outcome = match places.get(record).map(Vec::as_slice) {
            Some([only]) if *only == squash.commit => Outcome::Recognised,
            Some(_) => Outcome::Wrong,
            None => Outcome::Unlinked,
        };
        if outcome != Outcome::Recognised {
            let fault = if outcome == Outcome::Wrong { "linked wrongly" } else { "not recognised" };
            eprintln!("{fault}: {} in {}", squash.merge, source.display());
        }
        (squash, outcome)
    });
    (head, judged.collect())
}

/// The commits of main that each record is on. The history up to `base` counts as one place.
fn places(judge: &Repo, base: &str) -> HashMap<String, Vec<String>> {
    let commits = judge.git(&["rev-list", &format!("{base}..main")]);
    let ranges = commits.lines().map(|commit| (commit, format!("{commit}^!"))).chain([(base, base.to_owned())]);
    let mut places = HashMap::<_, Vec<_>>::new();
    for (place, range) in ranges {
        for record in judge.json(&["log", "--all", "--kind", "record", &range]).as_array().unwrap() {
            places.entry(record["id"].as_str().unwrap().to_owned()).or_default().push(place.to_owned());
        }
    }
    places
}

/// Writes the squashed main line to `refs/replay/main`. Returns the last commit that is unchanged, and the squashes.
fn rebuild(repo: &Repo, head: &str) -> (String, Vec<Squash>) {
    let line = repo.git(&["rev-list", "--first-parent", "--parents", head]);
    let line: Vec<Vec<_>> = line.lines().map(|commit| commit.split(' ').collect()).collect();
    let merges: Vec<_> = line.iter().filter(|commit| commit.len() == 3).take(MERGES).collect();
    let base = merges.last().expect("the repository has no merges")[1];
    let on_line: HashSet<_> = line.iter().map(|commit| commit[0]).collect();

    let format = "--format=%H%x00%T%x00%P%x00%an <%ae> %at%x00%ct%x00%s";
    let commits = repo.git(&["log", "--topo-order", "--reverse", format, &format!("{base}..{head}")]);
    let (mut stream, mut marks) = (String::new(), HashMap::new());
    for commit in commits.lines() {
        let fields: Vec<_> = commit.split('\0').collect();
        let [id, tree, parents, author, time, subject] = fields[..] else { panic!("{commit}") };
        let mut parents: Vec<_> = parents.split_whitespace().collect();
        let (mut author, mut subject) = (author.to_owned(), subject.to_owned());
        let mark = marks.len() + 1;
        if on_line.contains(id) && parents.len() > 1 {
            parents.truncate(1);
            (author, subject) = (format!("Forge <forge@example.com> {time}"), format!("Squash (#{mark})"));
        }
        let branch = if on_line.contains(id) { "refs/replay/main" } else { "refs/replay/branch" };
        writeln!(stream, "reset {branch}\ncommit {branch}\nmark :{mark}\nauthor {author} +0000").unwrap();
        writeln!(stream, "committer Replay <replay@example.com> {time} +0000").unwrap();
        writeln!(stream, "data {}\n{subject}", subject.len()).unwrap();
        for (at, &parent) in parents.iter().enumerate() {
            let parent = marks.get(parent).map_or_else(|| parent.to_owned(), |mark| format!(":{mark}"));
            writeln!(stream, "{} {parent}", if at == 0 { "from" } else { "merge" }).unwrap();
        }
        writeln!(stream, "M 040000 {tree} \"\"\n").unwrap();
        marks.insert(id, mark);
    }
    repo.run("git", &["fast-import", "--quiet", "--export-marks=.git/marks"], stream.as_bytes()).ok();

    let exported = repo.read(".git/marks");
    let ids: HashMap<usize, _> =
        exported.lines().filter_map(|line| line[1..].split_once(' ')).map(|(n, id)| (n.parse().unwrap(), id)).collect();
    let rebuilt = |id: &str| marks.get(id).map_or(id, |mark| ids[mark]).to_owned();
    let squashes = merges.iter().rev().filter(|ids| repo.try_git(&["diff", "--quiet", ids[1], ids[0]]).code == 1);
    let squashes = squashes.map(|ids| Squash {
        merge: ids[0].to_owned(),
        tip: rebuilt(ids[2]),
        before: rebuilt(ids[1]),
        commit: rebuilt(ids[0]),
        had_conflicts: repo.try_git(&["merge-tree", "--write-tree", ids[1], ids[2]]).code != 0,
    });
    (base.to_owned(), squashes.collect())
}
