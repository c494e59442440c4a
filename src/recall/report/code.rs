//! Formats the results of `deps map` and `deps impact`.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::entries::headline;
use super::{Printable, count, or_else, section, short, some_of};
use crate::recall::deps::{Impact, Neighbour, SymbolDefinition, SymbolMap, SymbolReference, UseKind};
use crate::render::json;
use crate::render::terminal::{DIM, paint};

const MAX_LINES: usize = 30;

fn path_and_line(path: &str, line: Option<u32>) -> String {
    line.map_or_else(|| short(path, 200), |line| format!("{}:{line}", short(path, 200)))
}

fn neighbour(link: &Neighbour, line: Option<u32>) -> String {
    format!("{}  {}", path_and_line(&link.path, line), paint(DIM, some_of(&link.names, 4)))
}

impl Printable for SymbolMap {
    fn json(&self) -> Value {
        json!(self)
    }

    fn text(&self) -> String {
        let definition = |item: &SymbolDefinition| {
            format!(
                "{}  {} {}  {}",
                path_and_line(&item.path, Some(item.line)),
                item.kind,
                short(&item.name, 80),
                paint(DIM, short(&item.signature, 140))
            )
        };
        let has_namesakes = self.definitions.iter().any(|item| item.path != self.definitions[0].path);
        let files = |kinds: &[UseKind]| {
            let mut references: Vec<_> = self.references.iter().filter(|found| kinds.contains(&found.kind)).collect();
            references.sort_by_key(|found| (&found.defined_in, &found.path));
            let line = |same: &[&SymbolReference]| {
                let of = if has_namesakes {
                    paint(DIM, format!("  from {}", short(&same[0].defined_in, 200)))
                } else {
                    String::new()
                };
                // One line may both import a name and use it.
                let lines: BTreeSet<_> = same.iter().map(|found| found.line).collect();
                format!("{}:{}{of}", short(&same[0].path, 200), some_of(lines.iter().map(u32::to_string), 8))
            };
            references
                .chunk_by(|a, b| (&a.path, &a.defined_in) == (&b.path, &b.defined_in))
                .map(line)
                .collect::<Vec<_>>()
        };
        let text = [
            section("Definitions", self.definitions.iter().map(definition), 2 * MAX_LINES),
            section("Imported or used in", files(&[UseKind::Import, UseKind::Use]), MAX_LINES),
            section(
                "Possibly used in, where the receiver's type is not known",
                files(&[UseKind::Possible]),
                MAX_LINES / 3,
            ),
            section("Depends on", self.imports.iter().map(|link| neighbour(link, None)), MAX_LINES),
        ];
        let near =
            if self.near.is_empty() { String::new() } else { format!(" Similar names: {}.", some_of(&self.near, 3)) };
        or_else(text.concat(), &format!("No definition in Rust, Python, JavaScript, TypeScript or Go.{near}"))
    }
}

impl Printable for Impact {
    fn json(&self) -> Value {
        let mut value = json!(self);
        value["traps"] = self.traps.iter().map(json::item).collect();
        value
    }

    fn text(&self) -> String {
        let test = |test: &crate::recall::deps::AffectedTest| match test.distance {
            0 => format!("{}  {}", path_and_line(&test.path, None), paint(DIM, "its own")),
            1 => path_and_line(&test.path, None),
            distance => {
                format!("{}  {}", path_and_line(&test.path, None), paint(DIM, format!("{distance} links away")))
            }
        };
        let (path, direct) = (path_and_line(&self.path, None), count(self.dependents.len(), "direct dependent"));
        [
            format!("{path}: {direct}, {} at any distance; {} risk\n", self.reach, self.risk),
            section("Traps", self.traps.iter().map(headline), MAX_LINES / 3),
            section("Dependents", self.dependents.iter().map(|link| neighbour(link, link.line)), MAX_LINES),
            section("Through re-exports", self.indirect.iter().map(|link| neighbour(link, None)), MAX_LINES / 3),
            or_else(section("Tests", self.tests.iter().map(test), MAX_LINES / 3), "No test reaches it by imports."),
        ]
        .concat()
    }
}
