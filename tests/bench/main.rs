//! The benchmark: whole processes, timed side by side. `cargo bench --test bench [AREA…]` prints Markdown tables.

mod agents;
mod citations;
mod doors;
mod fixture;
mod guards;
mod harness;
mod markdown;
mod npm;
mod project;
mod recall;
mod recorder;
mod reminders;
mod squashes;
#[path = "../support/mod.rs"]
mod support;
mod teams;

use harness::Bench;

type Area = (&'static str, fn(&Bench));

const AREAS: &[Area] = &[
    ("recorder", recorder::run),
    ("markdown", markdown::run),
    ("teams", teams::run),
    ("recall", recall::run),
    ("squashes", squashes::run),
    ("agents", agents::run),
    ("reminders", reminders::run),
    ("guards", guards::run),
    ("doors", doors::run),
    ("citations", citations::run),
    ("project", project::run),
];

fn main() {
    let chosen: Vec<_> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    let bench = Bench::default();
    for (name, run) in AREAS.iter().filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|chosen| chosen == name))
    {
        println!("\n## {name}\n\n| Case | Median | Against | Ratio | Target |\n|---|---|---|---|---|");
        run(&bench);
    }
}
