//! What depends on what in the work tree, by each language's own rules for imports.
//!
//! Each file is read once into an [`outline`]. [`resolve`] turns module names into files, [`names`] follows names
//! through them, and [`links`] gathers what one file takes from another. [`cache`] stores the result, and [`graph`]
//! and [`notice`] answer from it.

mod cache;
mod graph;
mod links;
mod names;
mod notice;
pub mod outline;
mod paths;
mod resolve;
mod snapshot;

use std::path::PathBuf;

pub use graph::{Definition, Impact, Map, Neighbour, Reference, Risk, Test};
pub use links::Use;

use self::graph::Graph;
use super::with_database;
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::recorder::Recorder;

const NAME: &str = "deps";
const SCHEMA: &str = include_str!("schema.sql");

/// Where a symbol is defined and used or, given a file as typed, what that defines and imports.
pub fn map(repo: &Repo, symbol_or_file: &str) -> Result<Map> {
    let root = root(repo)?;
    let file = repo
        .path_from_root(symbol_or_file)
        .ok()
        .filter(|path| outline::Language::of(path).is_some() && root.join(path).is_file());
    ask(repo, |graph| file.as_ref().map_or_else(|| graph.symbol(symbol_or_file), |path| graph.file(path)))
}

/// What depends on the file at `path`, from the root.
pub fn impact(recorder: &Recorder, path: &str) -> Result<Impact> {
    let repo = recorder.repo();
    let file = root(repo)?.join(path);
    if !file.is_file() {
        let problem = if file.is_dir() { "is a folder" } else { "is not in the work tree" };
        return Err(Error::new(format!("'{path}' {problem}")).hint("name a source file; `git ls-files` lists them"));
    }
    let (impact, was_read) = ask(repo, |graph| Ok((graph.impact(path)?, graph.has(path)?)))?;
    // "Nothing depends on it" would be a guess.
    if impact.dependents.is_empty() && !was_read {
        let reads = "deps reads Rust, Python, JavaScript, TypeScript and Go files that git does not ignore";
        return Err(Error::new(format!("cannot tell what depends on '{path}': {reads}"))
            .hint("search for its name with `git grep`"));
    }
    Ok(Impact { traps: super::why::traps(recorder.history(), path)?, ..impact })
}

/// Brings the cache up to date, so that [`notice`] has something to go by.
pub fn refresh(repo: &Repo) -> Result<()> {
    ask(repo, |_| Ok(()))
}

/// At most one line about an edit that puts the text `written` in the file at `path`, from the root.
pub fn notice(repo: &Repo, path: &str, written: &str, is_first_edit: bool) -> Result<Option<String>> {
    let is_cached = || repo.private_dir().join(format!("{NAME}.db")).exists();
    let statements = notice::import_statements(written);
    let may_speak = outline::Language::of(path).is_some() && (is_first_edit || !statements.is_empty());
    if !may_speak || !is_cached() {
        return Ok(None);
    }
    let root = &root(repo)?;
    with_database(repo, NAME, SCHEMA, |db| {
        let db = db.connection();
        // A hook does not wait for a refresh to end.
        db.busy_timeout(std::time::Duration::ZERO)?;
        match notice::undefined_import(&db, root, path, &statements)? {
            None if is_first_edit => notice::widely_used(&db, root, path),
            line => Ok(line),
        }
    })
}

/// In the one spelling under which its graph is stored.
fn root(repo: &Repo) -> Result<PathBuf> {
    let bare = || Error::new("deps reads the work tree, and this repository is bare").hint("run it in a worktree");
    Ok(repo.root().ok_or_else(bare)?.canonicalize()?)
}

fn ask<T>(repo: &Repo, question: impl Fn(&Graph) -> Result<T>) -> Result<T> {
    let root = &root(repo)?;
    with_database(repo, NAME, SCHEMA, |db| {
        let tree = match cache::current(&db.connection(), root)? {
            Some(tree) => tree,
            None => db.write(|| cache::refresh(&db.connection(), repo, root))?,
        };
        db.read(|| question(&Graph { db: &db.connection(), tree }))
    })
}
