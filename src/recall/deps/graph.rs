//! Answers `deps map` and `deps impact` from one worktree's cached graph.

use std::collections::{BTreeMap, BTreeSet};

use rusqlite::{Connection, params};
use serde::Serialize;

use super::links::{UseKind, Uses};
use super::paths;
use crate::entry::Item;
use crate::error::Result;

/// How many similar names are suggested for a symbol that is not found.
const NEAR_NAMES: usize = 3;

#[derive(Debug, Serialize)]
pub(crate) struct SymbolDefinition {
    pub path: String,
    pub line: u32,
    /// `name`, or `Owner.name` for a member.
    pub name: String,
    pub kind: String,
    pub signature: String,
}

/// One place where a symbol is imported or used.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) struct SymbolReference {
    pub path: String,
    pub line: u32,
    pub kind: UseKind,
    /// The file of the definition that it refers to.
    pub defined_in: String,
}

/// A file at the other end of a link.
#[derive(Debug, Serialize)]
pub(crate) struct Neighbour {
    pub path: String,
    /// The line of the depending file that names the other.
    pub line: Option<u32>,
    pub names: Vec<String>,
    pub uses: usize,
}

/// The result of `deps map`.
#[derive(Debug, Default, Serialize)]
pub(crate) struct SymbolMap {
    pub definitions: Vec<SymbolDefinition>,
    pub references: Vec<SymbolReference>,
    /// For a file, the files that it depends on.
    pub imports: Vec<Neighbour>,
    /// When no definition is found, the names most like the one asked for.
    pub near: Vec<String>,
}

/// A test file that depends on the file in question.
#[derive(Debug, Serialize)]
pub(crate) struct AffectedTest {
    pub path: String,
    /// How many links away it is. 0 is a file's own test module.
    pub distance: u32,
}

/// How risky a change to a file is, judged by how widely it is used and whether any test reaches it.
#[derive(Clone, Copy, Debug, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum ChangeRisk {
    Low,
    Medium,
    High,
    Critical,
}

/// The result of `deps impact`.
#[derive(Debug, Serialize)]
pub(crate) struct Impact {
    pub path: String,
    pub risk: ChangeRisk,
    /// Files that name it, those that use it most first.
    pub dependents: Vec<Neighbour>,
    /// Files that use its names through a re-export.
    pub indirect: Vec<Neighbour>,
    /// How many files depend on it at any distance.
    pub reach: usize,
    /// Its names that other files use, each with the number of those files.
    pub exports: BTreeMap<String, usize>,
    pub tests: Vec<AffectedTest>,
    #[serde(skip)]
    pub traps: Vec<Item>,
}

pub(crate) struct DependencyGraph<'db> {
    pub db: &'db Connection,
    /// The worktree's row id in the `trees` table.
    pub worktree: i64,
}

impl DependencyGraph<'_> {
    fn definitions(&self, column: &str, value: &str) -> Result<Vec<SymbolDefinition>> {
        let sql = format!(
            "SELECT path, line, iif(owner = '', name, owner || '.' || name), kind, signature FROM definitions
             WHERE tree = ? AND {column} = ?"
        );
        let mut select = self.db.prepare_cached(&sql)?;
        let rows = select.query_map(params![self.worktree, value], |row| {
            let (path, line, name, kind, signature) = row.try_into()?;
            Ok(SymbolDefinition { path, line, name, kind, signature })
        })?;
        let mut found: Vec<_> = rows.collect::<Result<_, _>>()?;
        let order = |item: &SymbolDefinition| (paths::is_test(&item.path), item.path.clone(), item.line);
        found.sort_by_cached_key(order);
        Ok(found)
    }

    /// The links whose `near` column is `path` and whose JSON of uses contains `needle`, each with its `far` column.
    /// The columns are `source` and `target`, in either order.
    fn links(&self, [near, far]: [&str; 2], path: &str, needle: &str) -> Result<Vec<(String, Option<u32>, Uses)>> {
        let sql = format!("SELECT {far}, line, uses FROM links WHERE tree = ? AND {near} = ? AND instr(uses, ?)");
        let mut select = self.db.prepare_cached(&sql)?;
        let rows = select.query_and_then(params![self.worktree, path, needle], |row| {
            Ok((row.get(0)?, row.get(1)?, serde_json::from_str(row.get_ref(2)?.as_str()?)?))
        })?;
        rows.collect()
    }

    fn neighbours(&self, ends: [&str; 2], path: &str) -> Result<Vec<Neighbour>> {
        let links = self.links(ends, path, "{")?.into_iter().filter(|(other, ..)| other != path);
        let neighbour = |(path, line, mut uses): (_, _, Uses)| {
            uses.values_mut().for_each(|lines| lines.retain(|&(_, how)| how != UseKind::Possible));
            uses.retain(|_, lines| !lines.is_empty());
            Neighbour { path, line, uses: uses.values().map(BTreeSet::len).sum(), names: uses.into_keys().collect() }
        };
        let mut found: Vec<_> = links.map(neighbour).collect();
        found.sort_by(|a, b| b.uses.cmp(&a.uses).then_with(|| a.path.cmp(&b.path)));
        Ok(found)
    }

    /// Where a symbol is defined and used. It may be qualified by its type or module, as `Queue::push` or `jobs.run`.
    pub(crate) fn symbol(&self, symbol: &str) -> Result<SymbolMap> {
        let mut segments =
            symbol.trim().trim_end_matches(['(', ')', '!']).rsplit(['.', ':']).filter(|part| !part.is_empty());
        let name = segments.next().unwrap_or_default();
        let mut definitions = self.definitions("name", name)?;
        let all: BTreeSet<_> = definitions.iter().map(|item| item.name.clone()).collect();
        if let Some(qualifier) = segments.next().filter(|part| *part != "crate") {
            let is_module = |item: &SymbolDefinition| {
                item.name == name && item.path.split(['/', '.']).any(|part| part == qualifier)
            };
            definitions.retain(|item| item.name == format!("{qualifier}.{name}") || is_module(item));
        }
        let mut references = BTreeSet::new();
        for (path, name) in definitions.iter().map(|item| (&item.path, &item.name)).collect::<BTreeSet<_>>() {
            for (source, _, mut uses) in self.links(["target", "source"], path, &format!("\"{name}\""))? {
                let lines = uses.remove(name).into_iter().flatten();
                references.extend(lines.map(|(line, kind)| SymbolReference {
                    path: source.clone(),
                    line,
                    kind,
                    defined_in: path.clone(),
                }));
            }
        }
        let near = match (definitions.is_empty(), all.is_empty()) {
            (false, _) => Vec::new(),
            (true, false) => all.into_iter().take(NEAR_NAMES).collect(),
            (true, true) => self.names_like(name)?,
        };
        Ok(SymbolMap { definitions, references: references.into_iter().collect(), near, ..SymbolMap::default() })
    }

    fn names_like(&self, name: &str) -> Result<Vec<String>> {
        let mut select = self
            .db
            .prepare("SELECT DISTINCT name FROM definitions WHERE tree = ? AND abs(length(name) - length(?)) < 6")?;
        let names: Vec<String> =
            select.query_map(params![self.worktree, name], |row| row.get(0))?.collect::<Result<_, _>>()?;
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        Ok(similar::get_close_matches(name, &names, NEAR_NAMES, 0.7).into_iter().map(String::from).collect())
    }

    pub(crate) fn has(&self, path: &str) -> Result<bool> {
        Ok(self.db.prepare("SELECT 1 FROM files WHERE tree = ? AND path = ?")?.exists(params![self.worktree, path])?)
    }

    /// What a file defines and depends on.
    pub(crate) fn file(&self, path: &str) -> Result<SymbolMap> {
        let mut imports = self.neighbours(["source", "target"], path)?;
        imports.retain(|link| link.line.is_some());
        Ok(SymbolMap { definitions: self.definitions("path", path)?, imports, ..SymbolMap::default() })
    }

    pub(crate) fn impact(&self, path: &str) -> Result<Impact> {
        let (dependents, indirect): (Vec<_>, Vec<_>) =
            self.neighbours(["target", "source"], path)?.into_iter().partition(|link| link.line.is_some());
        let mut exports = BTreeMap::new();
        for name in dependents.iter().chain(&indirect).flat_map(|link| &link.names) {
            *exports.entry(name.clone()).or_default() += 1;
        }
        let distances = self.distances(path)?;
        let inline: BTreeSet<_> = self
            .definitions("name", "tests")?
            .into_iter()
            .filter(|item| item.kind == "module")
            .map(|item| item.path)
            .collect();
        let tests = distances.iter().filter(|(path, _)| paths::is_test(path) || inline.contains(*path));
        let tests = tests.filter(|(path, _)| !matches!(paths::file_name(path), "__init__.py" | "conftest.py"));
        let mut tests: Vec<_> = tests.map(|(path, &distance)| AffectedTest { path: path.clone(), distance }).collect();
        tests.sort_by_key(|test| test.distance);

        let users = || dependents.iter().chain(&indirect).filter(|link| !paths::is_test(&link.path));
        let above = |count: usize, steps: &[usize]| steps.iter().filter(|&&step| count > step).count();
        let points = above(users().count(), &[0, 5, 20])
            + above(users().map(|link| link.uses).sum(), &[20, 100])
            + usize::from(tests.is_empty() && !dependents.is_empty());
        let risk =
            [ChangeRisk::Low, ChangeRisk::Medium, ChangeRisk::High, ChangeRisk::Critical][above(points, &[1, 2, 4])];
        Ok(Impact {
            path: path.into(),
            risk,
            dependents,
            indirect,
            reach: distances.len() - 1,
            exports,
            tests,
            traps: Vec::new(),
        })
    }

    /// Every file that depends on `path`, directly or not, with how many links away it is. `path` itself is at 0.
    fn distances(&self, path: &str) -> Result<BTreeMap<String, u32>> {
        let mut select = self.db.prepare("SELECT source FROM links WHERE tree = ? AND target = ?")?;
        let mut distances = BTreeMap::from([(path.to_owned(), 0)]);
        let mut queue = std::collections::VecDeque::from([(path.to_owned(), 1)]);
        while let Some((target, distance)) = queue.pop_front() {
            let mut rows = select.query(params![self.worktree, target])?;
            while let Some(row) = rows.next()? {
                let source = row.get_ref(0)?.as_str()?;
                if !distances.contains_key(source) {
                    distances.insert(source.into(), distance);
                    queue.push_back((source.into(), distance + 1));
                }
            }
        }
        Ok(distances)
    }
}
