//! Import and export, at one size and at ten times that size.

use crate::harness::{Bench, Case, Target, report, time};
use crate::support::{BINARY, Repo};

const SIZES: [usize; 2] = [10_000, 100_000];

/// Ten times the work, with a fifth to spare.
const LINEAR: Target = Target::AtMost(12.0);

pub fn run(bench: &Bench) {
    let first = |size: usize| {
        Case::new(format!("`import` of {size} decisions"), move |round| {
            let mut command = with_decisions(bench, &format!("import {size} {round}"), size).command(BINARY);
            command.arg("import");
            command
        })
    };
    let [few, many] = time(1, SIZES.map(first));
    report(&many, &few, LINEAR);

    let repos = SIZES.map(|size| with_decisions(bench, &format!("export {size}"), size));
    repos.iter().for_each(|repo| drop(repo.ok(&["import"])));
    for (label, args) in [("`import` again", &["import"]), ("`export`", &["export"])] {
        let [few, many] =
            time(3, [0, 1].map(|at| Case::fw(format!("{label}, {} decisions", SIZES[at]), &repos[at], args)));
        report(&many, &few, LINEAR);
    }
}

fn with_decisions(bench: &Bench, name: &str, count: usize) -> Repo {
    let row =
        |n: usize| format!("| 2025-{:02}-{:02} | Use option {n} | 最簡單: `a|b` {n} | — |\n", n % 12 + 1, n % 28 + 1);
    let repo = bench.world.repo(name);
    repo.commit(".flightwake/DECISIONS.md", &(0..count).map(row).collect::<String>(), "Decide");
    repo
}
