//! Keeps the dependency graph in SQLite and updates it when files change. Outlines are keyed by blob id and shared by
//! all worktrees; definitions and links are stored for each worktree.

use std::hash::{BuildHasher, Hash, Hasher};
use std::num::NonZero;
use std::path::Path;
use std::time::SystemTime;

use rusqlite::{Connection, OptionalExtension, params};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHasher};

use super::links;
use super::names::{NameResolver, SourceFile};
use super::resolve::ProjectLayout;
use super::work_tree::{Disk, FileListing};
use crate::error::Result;
use crate::git::{Oid, Repo};
use crate::outline::{Language, Outline};
use crate::store::Progress;

/// Returns the row id of a worktree's graph, unless there is none or a watched path has changed since it was stored.
pub(crate) fn id_if_fresh(db: &Connection, root: &Path) -> Result<Option<i64>> {
    let sql = "SELECT id, watched, stamps FROM trees WHERE root = ?";
    let stored: Option<(i64, String, Vec<u8>)> =
        db.query_row(sql, [root.to_string_lossy()], |row| row.try_into()).optional()?;
    let Some((worktree, watched, stamps)) = stored else { return Ok(None) };
    let disk = Disk(root);
    let mut pairs = watched.split('\0').zip(stamps.as_chunks().0);
    Ok(pairs.all(|(path, &stamp)| disk.stamp(path) == u64::from_le_bytes(stamp)).then_some(worktree))
}

/// A source file as the `files` table has it.
#[derive(Clone, Copy)]
struct StoredFile {
    blob: Oid,
    stamp: i64,
    /// A hash of the rows that it has in `definitions` and `links`.
    links_hash: i64,
}

/// Brings a worktree's graph up to date, inside the caller's transaction.
pub(crate) fn refresh(db: &Connection, repo: &Repo, root: &Path) -> Result<i64> {
    let (started, disk) = (SystemTime::now(), Disk(root));
    let listing = FileListing::read(repo, root)?;
    let watched = listing.watched(root);
    let stamps: Vec<_> = watched.iter().map(|path| disk.stamp_unless_racy(path, started)).collect();
    let layout = ProjectLayout::read(
        watched.iter().map(String::as_str).filter(|path| ProjectLayout::is_manifest(path)),
        &|path| disk.text(path),
    );

    let sql = "INSERT INTO trees (root, shape) VALUES (?, 0) ON CONFLICT DO UPDATE SET id = id RETURNING id, shape";
    let (worktree, old_interface_hash): (i64, i64) =
        db.query_row(sql, [root.to_string_lossy()], |row| row.try_into())?;
    let mut before: FxHashMap<String, StoredFile> = db
        .prepare("SELECT path, blob, stamp, linked FROM files WHERE tree = ?")?
        .query_map([worktree], |row| {
            Ok((row.get(0)?, StoredFile { blob: row.get(1)?, stamp: row.get(2)?, links_hash: row.get(3)? }))
        })?
        .collect::<Result<_, _>>()?;

    let (mut files, mut progress) = (Vec::new(), Progress::new("Reading source files"));
    for (path, &stamp) in watched.iter().zip(&stamps).filter(|(path, _)| listing.files.contains(*path)) {
        let Some(language) = Language::of(path) else { continue };
        let old = before.remove(path);
        let blob = match old {
            Some(old) if old.stamp == stamp as i64 && stamp != 0 => old.blob,
            _ => repo.hash_blob(&disk.read(path).unwrap_or_default())?,
        };
        files.push(CurrentFile { path, language, old, blob, stamp: stamp as i64 });
        progress.step();
    }
    drop(progress);
    before.keys().try_for_each(|gone| delete_file_rows(db, worktree, gone))?;
    parse_new(db, repo, &disk, &mut files)?;
    let mut sources: Vec<_> = files.iter().map(|file| file.source(db)).collect::<Result<_>>()?;

    // An edit that leaves every name and import as it was can change no other file's links.
    let layout_json = serde_json::to_string(&layout)?;
    let interface_hash = interface_hash(&listing, &layout_json, &sources);
    let is_stale =
        |file: &CurrentFile| interface_hash != old_interface_hash || file.old.is_none_or(|old| old.blob != file.blob);
    let mut progress = Progress::new("Following imports");
    for (file, source) in files.iter().zip(&mut sources).filter(|(file, _)| is_stale(file)) {
        source.outline.mentions = file.stored(db, "SELECT mentions FROM outlines WHERE blob = ? AND language = ?")?;
    }
    let names = NameResolver::new(&sources, &listing, &layout);
    for (index, file) in files.iter().enumerate() {
        if is_stale(file) || file.old.is_some_and(|old| old.stamp != file.stamp) {
            let links_hash = if is_stale(file) {
                file.store_links(db, worktree, &names, index)?
            } else {
                file.old.map_or(0, |old| old.links_hash)
            };
            db.prepare_cached("REPLACE INTO files VALUES (?, ?, ?, ?, ?)")?
                .execute(params![worktree, file.path, file.blob, file.stamp, links_hash])?;
            progress.step();
        }
    }
    let stamps: Vec<_> = stamps.iter().flat_map(|stamp| stamp.to_le_bytes()).collect();
    db.execute(
        "UPDATE trees SET shape = ?, layout = ?, watched = ?, stamps = ? WHERE id = ?",
        params![interface_hash, layout_json, watched.join("\0"), stamps, worktree],
    )?;
    prune(db, files.len())?;
    Ok(worktree)
}

/// A source file as it is on disk now, with its previous row if it has one.
struct CurrentFile<'a> {
    path: &'a str,
    language: Language,
    old: Option<StoredFile>,
    blob: Oid,
    stamp: i64,
}

impl CurrentFile<'_> {
    fn key(&self) -> (Oid, &'static str) {
        (self.blob, self.language.into())
    }

    fn stored<T: serde::de::DeserializeOwned>(&self, db: &Connection, sql: &str) -> Result<T> {
        let json: String = db.prepare_cached(sql)?.query_row(self.key(), |row| row.get(0))?;
        Ok(serde_json::from_str(&json)?)
    }

    /// Loads the file's outline without its mentions, which are large and only needed to relink it.
    fn source(&self, db: &Connection) -> Result<SourceFile> {
        let outline = self.stored(db, "SELECT outline FROM outlines WHERE blob = ? AND language = ?")?;
        Ok(SourceFile { path: self.path.into(), language: self.language, outline })
    }

    /// Stores the file's definitions and links unless they are as before, and returns their hash.
    fn store_links(&self, db: &Connection, worktree: i64, names: &NameResolver, index: usize) -> Result<i64> {
        let links = links::of_file(names, index);
        let links_hash = FxBuildHasher.hash_one((self.blob, &links)) as i64;
        if self.old.is_some_and(|old| old.links_hash == links_hash) {
            return Ok(links_hash);
        }
        delete_file_rows(db, worktree, self.path)?;
        let mut insert = db.prepare_cached("INSERT INTO definitions VALUES (?, ?, ?, ?, ?, ?, ?)")?;
        for item in &names.sources[index].outline.definitions {
            insert.execute(params![
                worktree,
                self.path,
                item.name,
                item.owner,
                item.kind,
                item.line,
                item.signature
            ])?;
        }
        let mut insert = db.prepare_cached("INSERT INTO links VALUES (?, ?, ?, ?, ?)")?;
        for (target, link) in links {
            insert.execute(params![worktree, self.path, target, link.line, serde_json::to_string(&link.uses)?])?;
        }
        Ok(links_hash)
    }
}

/// Parses, on every core, the blobs that have no outline yet.
fn parse_new(db: &Connection, repo: &Repo, disk: &Disk, files: &mut [CurrentFile]) -> Result<()> {
    let mut exists = db.prepare("SELECT 1 FROM outlines WHERE blob = ? AND language = ?")?;
    let mut insert = db.prepare("INSERT OR IGNORE INTO outlines VALUES (?, ?, ?, ?)")?;
    let mut new = Vec::new();
    for file in files.iter_mut().filter(|file| file.old.is_none_or(|old| old.blob != file.blob)) {
        if !exists.exists(file.key())? {
            new.push(file);
        }
    }
    let workers = std::thread::available_parallelism().map_or(1, NonZero::get).min(new.len());
    let queue = std::sync::Mutex::new(new.into_iter());
    let mut progress = Progress::new("Parsing source files");
    std::thread::scope(|scope| {
        let (sender, parsed) = std::sync::mpsc::sync_channel(workers);
        for sender in vec![sender; workers] {
            let next = || queue.lock().ok()?.next();
            scope.spawn(move || {
                std::iter::from_fn(next).try_for_each(|file| {
                    let bytes = disk.read(file.path).unwrap_or_default();
                    let outline = file.language.outline(&String::from_utf8_lossy(&bytes));
                    sender.send((file, bytes, outline)).ok()
                })
            });
        }
        parsed.into_iter().try_for_each(|(file, bytes, mut outline): (&mut CurrentFile, Vec<u8>, Outline)| {
            // The file may have changed again since it was hashed.
            file.blob = repo.hash_blob(&bytes)?;
            let mentions = serde_json::to_string(&std::mem::take(&mut outline.mentions))?;
            insert.execute(params![file.blob, file.key().1, serde_json::to_string(&outline)?, mentions])?;
            progress.step();
            Ok(())
        })
    })
}

/// Hashes everything outside a file that its links can depend on: the list of files, the manifests, and every file's
/// definitions and imports.
fn interface_hash(listing: &FileListing, layout: &str, sources: &[SourceFile]) -> i64 {
    let mut hasher = FxHasher::default();
    let paths = listing.files.iter().fold(0_u64, |sum, path| sum.wrapping_add(FxBuildHasher.hash_one(path)));
    (paths, layout).hash(&mut hasher);
    for SourceFile { path, outline, .. } in sources {
        (path, &outline.package).hash(&mut hasher);
        for item in &outline.definitions {
            (&item.name, &item.kind, &item.owner, &item.yields, &item.scope, &item.file, item.shares_macros)
                .hash(&mut hasher);
        }
        for import in &outline.imports {
            (&import.module, &import.item, &import.binding, &import.scope, import.outward).hash(&mut hasher);
        }
    }
    hasher.finish() as i64
}

fn delete_file_rows(db: &Connection, worktree: i64, path: &str) -> Result<()> {
    for (table, column) in [("files", "path"), ("definitions", "path"), ("links", "source")] {
        db.prepare_cached(&format!("DELETE FROM {table} WHERE tree = ? AND {column} = ?"))?
            .execute(params![worktree, path])?;
    }
    Ok(())
}

/// Deletes the graphs of worktrees that no longer exist. Keeps the newest `spare` unused outlines, because a switch of
/// branch may need them again.
fn prune(db: &Connection, spare: usize) -> Result<()> {
    let trees: Vec<(i64, String)> =
        db.prepare("SELECT id, root FROM trees")?.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?;
    for (worktree, _) in trees.iter().filter(|(_, root)| !Path::new(root).exists()) {
        for (table, column) in [("trees", "id"), ("files", "tree"), ("definitions", "tree"), ("links", "tree")] {
            db.execute(&format!("DELETE FROM {table} WHERE {column} = ?"), [worktree])?;
        }
    }
    db.execute(
        "DELETE FROM outlines WHERE rowid IN (
            SELECT rowid FROM outlines WHERE blob NOT IN (SELECT blob FROM files) ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
        [spare as i64],
    )?;
    Ok(())
}
