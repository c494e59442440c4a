use crate::each;
use crate::support::{Repo, World, assert_has};

const QUEUE: &str = "fn push() {}\nfn pop() {}\nfn peek() {}\n";

fn behind(repo: &Repo, place: &str) -> Vec<String> {
    each(&repo.json(&["why", place]), "title")
}

/// Lines 1 to 3 of `src/queue.rs` come from one decision, and line 4 from another.
fn with_two_decisions(repo: Repo) -> Repo {
    repo.commit("src/queue.rs", QUEUE, "Add a queue");
    repo.decide("Use a ring");
    repo.commit("src/queue.rs", &format!("{QUEUE}const LIMIT: u32 = 64;\n"), "Bound the queue");
    repo.decide("Bound it at 64");
    repo
}

#[test]
fn each_line_has_the_entries_of_its_own_commit() {
    let repo = with_two_decisions(World::new().repo("app"));
    assert_eq!(behind(&repo, "src/queue.rs:2"), ["Use a ring"]);
    assert_eq!(behind(&repo.at("src"), "queue.rs:4:7"), ["Bound it at 64"]);
    for place in ["src/queue.rs:3-4", "src/queue.rs", "src/", "."] {
        assert_eq!(behind(&repo, place), ["Bound it at 64", "Use a ring"], "{place}");
    }
    let text = repo.ok(&["why", "src/queue.rs:4"]);
    ["Bound the queue", "line 4", "why: it fits"].iter().for_each(|part| assert_has(&text, part));
}

#[test]
fn entries_follow_a_file_through_renames_and_indentation() {
    let repo = with_two_decisions(World::new().repo("app"));
    repo.ok(&[
        "trap",
        "full-ring",
        "--symptom",
        "push hangs",
        "--cause",
        "no room",
        "--path",
        "src/queue.rs",
        "--at",
        "HEAD~2",
    ]);
    for (old, new) in [("src/queue.rs", "src/ring é.rs"), ("src/ring é.rs", "src/buffer.rs")] {
        repo.git(&["mv", old, new]);
        repo.git(&["commit", "-qm", "Rename"]);
        assert_eq!(behind(&repo, &format!("{new}:1")), ["Use a ring", "full-ring"]);
    }
    repo.commit("src/buffer.rs", &format!("    {QUEUE}const LIMIT: u32 = 64;\nfn new() {{}}\n"), "Indent");
    assert_eq!(behind(&repo, "src/buffer.rs:1"), ["Use a ring", "full-ring"]);
    assert_eq!(behind(&repo, "src/buffer.rs:5"), ["full-ring"]);
}

#[test]
fn entries_survive_a_rebase_and_a_squash() {
    for squash in [false, true] {
        let repo = World::new().repo("app");
        repo.git(&["switch", "-qc", "topic"]);
        repo.commit("src/queue.rs", QUEUE, "Add a queue");
        repo.decide("Use a ring");
        repo.work("logo");
        repo.decide("Make the logo blue");
        repo.git(&["switch", "-q", "main"]);
        repo.work("meanwhile");
        if squash {
            repo.git(&["merge", "-q", "--squash", "topic"]);
            repo.git(&["commit", "-qm", "Queue and logo"]);
        } else {
            repo.git(&["rebase", "-q", "main", "topic"]);
            repo.git(&["switch", "-qC", "main"]);
        }
        repo.git(&["branch", "-qD", "topic"]);
        repo.git(&["reflog", "expire", "--expire=now", "--all"]);
        repo.git(&["gc", "-q", "--prune=now"]);
        assert_eq!(behind(&repo, "src/queue.rs:1"), ["Use a ring"], "squash: {squash}");
    }
}

#[test]
fn a_record_explains_every_commit_that_it_is_about() {
    let repo = World::new().repo("app");
    repo.work("first");
    repo.record("Set up");
    repo.commit("src/queue.rs", QUEUE, "Add a queue");
    repo.work("docs");
    repo.record("Built the queue");
    repo.work("later");
    assert_eq!(behind(&repo, "README.md"), ["Set up"]);
    assert_eq!(behind(&repo, "src/queue.rs:1"), ["Built the queue"]);
    assert_eq!(behind(&repo, "later.txt"), [""; 0]);
}

#[test]
fn a_superseded_decision_points_to_the_one_in_force() {
    let repo = World::new().repo("app");
    repo.commit("src/queue.rs", QUEUE, "Add a queue");
    let mut id = repo.decide("Use a ring");
    for (file, title) in [("a", "Use a list"), ("b", "Use a heap")] {
        repo.work(file);
        id = repo.id(&["decide", title, "--why", "better", "--supersedes", &id]);
    }
    let found = &repo.json(&["why", "src/queue.rs:1"])[0];
    assert_eq!((found["status"].as_str(), found["successor"]["id"].as_str()), (Some("superseded"), Some(&*id)));
    assert_has(&repo.ok(&["why", "src/queue.rs:1"]), &format!("now: {}", &id[..8]));
}

#[test]
fn with_no_entry_it_says_so_and_shows_the_commit() {
    let repo = with_two_decisions(World::new().repo("app"));
    let commit = repo.commit("src/queue.rs", &format!("{QUEUE}const LIMIT: u32 = 128;\n"), "Raise the bound");
    let text = repo.ok(&["why", "src/queue.rs:4"]);
    ["No entry explains src/queue.rs:4.", &commit[..8], "Raise the bound"]
        .iter()
        .for_each(|part| assert_has(&text, part));
    assert_has(&repo.ok(&["why", "src/queue.rs:4", "--history"]), "Bound it at 64");
}

#[test]
fn uncommitted_and_deleted_code_is_answered_for() {
    let repo = with_two_decisions(World::new().repo("app"));
    repo.write("src/queue.rs", format!("// new\n{QUEUE}"));
    assert_has(&repo.ok(&["why", "src/queue.rs:1"]), "not committed yet");
    assert_eq!(behind(&repo, "src/queue.rs:4"), ["Use a ring"]);
    repo.write("src/new.rs", "1\n");
    assert_has(&repo.ok(&["why", "src/new.rs"]), "not committed yet");
    repo.git(&["rm", "-qf", "src/queue.rs"]);
    repo.git(&["commit", "-qm", "Drop the queue"]);
    assert_eq!(behind(&repo, "src/queue.rs"), ["Bound it at 64", "Use a ring"]);
}

#[test]
fn a_place_that_does_not_exist_is_refused_with_the_cause() {
    let repo = with_two_decisions(World::new().repo("app"));
    assert_has(&repo.fw(&["why", "src/queue.rs:99"]).fails(1), "ends at line 4");
    assert_has(&repo.fw(&["why", "src/queue.rs:4-2"]).fails(2), "names no lines");
    assert_has(&repo.fw(&["why", "src/nope.rs:1"]).fails(1), "neither the work tree nor its history");
    assert_has(&repo.fw(&["why", "../elsewhere"]).fails(1), "outside the repository");
}

#[test]
fn it_works_with_sha256_and_before_the_first_commit() {
    let repo = World::new().init("app", &["--object-format=sha256"]);
    repo.write("a.txt", "a\n");
    assert_eq!(behind(&repo, "a.txt:1"), [""; 0]);
    assert_eq!(behind(&with_two_decisions(repo), "src/queue.rs:4"), ["Bound it at 64"]);
}

#[test]
fn a_symbol_stands_for_the_lines_that_define_it() {
    let repo = World::new().repo("app");
    repo.commit("cart.py", "def total():\n    return 1\n", "Add a total");
    repo.decide("Sum once");
    repo.commit(
        "cart.py",
        "def total():\n    return 1\n\nclass Tax:\n    def rate(self):\n        return 2\n",
        "Add tax",
    );
    repo.decide("Flat levy");
    repo.commit(
        "led.c",
        "int blink(int n);\n\nstatic int blink(int n)\n{\n  return n;\n}\nint rate(void) {}\n",
        "Add C",
    );
    repo.decide("Busy wait");
    repo.work("later");
    repo.decide("Never call `blink` twice");
    assert_eq!(behind(&repo, "total"), ["Sum once"]);
    assert_eq!(behind(&repo, "Tax.rate"), ["Flat levy"]);
    assert_eq!(behind(&repo, "cart.py:rate"), ["Flat levy"]);
    assert_eq!(behind(&repo, "blink"), ["Never call `blink` twice", "Busy wait"]);
    assert_has(&repo.fw(&["why", "rate"]).fails(1), "why cart.py:5-6");
    assert_has(&repo.fw(&["why", "cart.py:nothing"]).fails(1), "no definition");
}

#[test]
fn for_one_line_the_rest_of_a_squash_is_left_out_and_what_is_about_the_line_comes_first() {
    let repo = World::new().repo("app");
    repo.git(&["switch", "-qc", "topic"]);
    let mut text = String::new();
    for (line, decision) in [("jitter = 3", "Add jitter"), ("n = 86399", "Stop short"), ("gzip = 9", "Always gzip")] {
        text += &format!("{line}\n");
        repo.commit("a.py", &text, line);
        repo.decide(decision);
    }
    repo.git(&["switch", "-q", "main"]);
    repo.git(&["merge", "-q", "--squash", "topic"]);
    repo.git(&["commit", "-qm", "All three"]);
    assert_eq!(behind(&repo, "a.py:2"), ["Stop short"]);
    repo.git(&["branch", "-qD", "topic"]);
    repo.git(&["reflog", "expire", "--expire=now", "--all"]);
    repo.git(&["gc", "-q", "--prune=now"]);
    assert_eq!(behind(&repo, "a.py:1"), ["Add jitter"]);
    repo.work("later");
    repo.ok(&["decide", "Keep n at 86399", "--why", "w", "--path", "a.py"]);
    assert_eq!(behind(&repo, "a.py:2")[0], "Keep n at 86399");
    assert!(repo.ok(&["why", "a.py:2"]).starts_with("About this code"));
}
