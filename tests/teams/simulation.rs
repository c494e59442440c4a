//! Five clones on skewed clocks write, rewrite, push and fetch at random. `FLIGHTWAKE_SEEDS=50` runs more seeds.

use std::collections::BTreeSet;

use crate::support::Repo;
use crate::team::{Team, push, without_hooks};

const STEPS: usize = 150;

struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound
    }
}

/// Each clone has a branch that it pushes, and one that it never does.
struct Member {
    repo: Repo,
    public: String,
    is_private: bool,
}

impl Member {
    fn switch(&mut self, is_private: bool) {
        self.is_private = is_private;
        self.repo.git(&["checkout", "-q", if is_private { "private" } else { &self.public }]);
    }
}

fn simulate(seed: u64) {
    let (team, mut random) = (Team::new(), Random(seed));
    let mut members: Vec<_> = (0..5)
        .map(|n| {
            let (repo, public) =
                (team.member(&format!("m{n}")).skewed([0, 86_400, -86_400, 40_000_000, -3600][n]), format!("topic{n}"));
            repo.git(&["branch", "private"]);
            repo.git(&["checkout", "-q", "-b", &public]);
            Member { repo, public, is_private: false }
        })
        .collect();
    let mut written = BTreeSet::new();
    for step in 0..STEPS {
        let member = &mut members[random.below(5)];
        let (repo, text) = (member.repo.clone(), format!("{} {step}", if member.is_private { "HUSH" } else { "open" }));
        let has_own_commit = repo.git(&["rev-list", "--count", "origin/main..HEAD"]) != "0";
        let rewriter = if random.below(2) == 0 { without_hooks(&repo) } else { repo.clone() };
        match random.below(14) {
            0 | 1 => drop(written.insert(repo.decide(&text))),
            2 => drop(written.insert(repo.record(&text))),
            3 => {
                let listed = repo.json(&["log", "--kind", "decision"]);
                if let Some(item) = listed
                    .get(random.below(4))
                    .filter(|item| member.is_private || item["title"].as_str().unwrap().starts_with("open"))
                {
                    repo.ok(&[["revise", "retire"][random.below(2)], item["id"].as_str().unwrap(), "--why", &text]);
                }
            }
            4..=6 => drop(repo.work(&format!("file{step}"))),
            7 if has_own_commit => drop(rewriter.git(&["commit", "-q", "--amend", "-m", &format!("Reworded {step}")])),
            8 => drop(rewriter.git(&["pull", "-q", "--rebase", "--prune", "origin", "main"])),
            9 | 10 if !member.is_private => drop(repo.git(&["push", "-q", "--force", "origin", "HEAD"])),
            11 if !member.is_private && has_own_commit => {
                repo.git(&["push", "-q", "--force", "origin", "HEAD"]);
                team.squash(&member.public, &format!("Squashed {step}"));
                repo.git(&["fetch", "-q", "--prune"]);
                member.public = format!("topic-{step}");
                repo.git(&["checkout", "-q", "--no-track", "-b", &member.public, "origin/main"]);
            }
            12 => member.switch(!member.is_private),
            _ => drop(repo.ok(&["sync"])),
        }
    }

    for member in &mut members {
        member.switch(false);
        member.repo.git(&["push", "-q", "--force", "origin", "HEAD"]);
        push(&member.repo);
        member.repo.ok(&["sync"]);
    }
    assert!(team.remote_has("open ") && !team.remote_has("HUSH"), "seed {seed}");
    for Member { repo, .. } in &members {
        let held = repo.json(&["sync", "--dry-run", "--all"]);
        let mut held_items = held["published"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|entry| ["decision", "record"].contains(&entry["kind"].as_str().unwrap()));
        assert!(held_items.all(|item| item["title"].as_str().unwrap().starts_with("HUSH")), "seed {seed}: {held}");
        repo.ok(&["sync", "--all"]);
    }

    let view = |repo: &Repo| {
        repo.ok(&["sync"]);
        repo.git(&["fetch", "-q", "--prune"]);
        repo.git(&["checkout", "-q", "--detach", "origin/main"]);
        (repo.json(&["log", "--all"]), repo.json(&["status"]))
    };
    let expected = view(&team.member("fresh"));
    let ids: BTreeSet<_> =
        expected.0.as_array().unwrap().iter().map(|item| item["id"].as_str().unwrap().to_owned()).collect();
    assert!(ids.is_superset(&written), "seed {seed}");
    for (n, member) in members.iter().enumerate() {
        let (log, status) = view(&member.repo);
        log.as_array()
            .unwrap()
            .iter()
            .zip(expected.0.as_array().unwrap())
            .for_each(|(own, fresh)| assert_eq!(own, fresh, "seed {seed}, clone {n}"));
        assert_eq!((log.as_array().unwrap().len(), status), (ids.len(), expected.1.clone()), "seed {seed}, clone {n}");
    }
}

#[test]
fn five_clones_converge_lose_nothing_and_leak_nothing() {
    (1..=std::env::var("FLIGHTWAKE_SEEDS").map_or(2, |count| count.parse().unwrap())).for_each(simulate);
}
