//! Ranked search over entries.

use std::collections::{HashMap, HashSet};

use super::text::index::{IndexWriter, Search};
use super::text::{Excerpt, Query};
use super::{Period, with_database};
use crate::entry::{Field, Id, Item, Kind, Status, fold, glob};
use crate::error::Result;
use crate::git::Oid;
use crate::history::History;
use crate::recorder::Recorder;
use crate::store::{Database, Progress};

const SCHEMA: &str =
    concat!("CREATE TABLE documents (number INTEGER PRIMARY KEY, item BLOB UNIQUE);", include_str!("text/schema.sql"));

/// Restricts a search. An item must pass every field that is set, by matching any one of its values.
#[derive(Clone, Debug, Default)]
pub struct SearchFilter {
    pub kinds: Vec<Kind>,
    pub tags: Vec<String>,
    /// Files, folders or globs, from the root.
    pub paths: Vec<String>,
    /// Part of a name or an address.
    pub author: Option<String>,
    pub period: Period,
}

/// An item that a search found.
#[derive(Debug)]
pub struct Hit {
    pub item: Item,
    pub score: f32,
    /// The field that best shows the match. `excerpt` is taken from it.
    pub field: Field,
    pub excerpt: Excerpt,
}

/// The best `limit` items. Earlier STATEs mostly repeat the current one, and are searched only if asked for by kind.
pub fn search(recorder: &Recorder, query: &str, filter: &SearchFilter, limit: usize) -> Result<Vec<Hit>> {
    let (history, query) = (recorder.history(), &Query::new(query));
    if query.is_empty() || limit == 0 || !history.store().exists() {
        return Ok(Vec::new());
    }
    with_database(history.repo(), "search", SCHEMA, |db| {
        recorder.reading(|| update_index(db, history))?;
        db.read(|| recorder.reading(|| best_hits(db, recorder, query, filter, limit)))
    })
}

fn best_hits(
    db: &Database,
    recorder: &Recorder,
    query: &Query,
    filter: &SearchFilter,
    limit: usize,
) -> Result<Vec<Hit>> {
    let (history, connection) = (recorder.history(), db.connection());
    let mut search = Search::new(&connection)?;
    if filter.kinds.is_empty() {
        let mut current = Vec::new();
        for state in history.states()? {
            current.extend(db.value::<u32>("SELECT number FROM documents WHERE item = ?", [state.id])?);
        }
        search.leave_out("kind", Kind::State.name(), &current)?;
    }
    filter.narrow(&mut search)?;
    let (mut hits, mut changed_files) = (Vec::<Hit>::new(), HashMap::new());
    // An item's status can only lower its score, so no later document can overtake the last hit.
    for (number, score) in search.rank(query)? {
        if hits.len() == limit && hits.last().is_some_and(|last| last.score >= score) {
            break;
        }
        let id: Option<Id> = db.value("SELECT item FROM documents WHERE number = ?", [number])?;
        if let Some(item) = id.map(|id| recorder.item(id)).transpose()?.flatten()
            && filter.accepts(recorder, &item, &mut changed_files)?
            && let Some(hit) = hit(item, score, query)
        {
            hits.insert(hits.partition_point(|better| better.score >= hit.score), hit);
            hits.truncate(limit);
        }
    }
    Ok(hits)
}

/// Builds the hit for an item. Returns `None` if the matching words are only in a revision that is not in force on this
/// branch.
fn hit(item: Item, score: f32, query: &Query) -> Option<Hit> {
    let status_weight = match item.status {
        Status::Active => 1.0,
        Status::Proposed => 0.9,
        Status::Superseded | Status::Retired => 0.6,
    };
    let excerpts = item.content.values().map(|(field, text)| (field, Excerpt::new(text, query), text));
    // The title is shown anyway, so any other field that matches tells more.
    let usefulness = |(_, excerpt, text): &(Field, Excerpt, &str)| (*text != item.title(), excerpt.distinct_terms);
    let (field, excerpt, _) = excerpts
        .filter(|(_, excerpt, _)| excerpt.distinct_terms > 0)
        .min_by_key(|found| std::cmp::Reverse(usefulness(found)))?;
    Some(Hit { score: score * status_weight, field, excerpt, item })
}

impl SearchFilter {
    fn narrow(&self, search: &mut Search) -> Result<()> {
        if !self.kinds.is_empty() {
            search.narrow("kind", |name| self.kinds.iter().any(|kind| kind.name() == name))?;
        }
        if !self.tags.is_empty() {
            search.narrow("tag", |tag| self.has_tag(tag))?;
        }
        if !self.paths.is_empty() {
            search.narrow("path", |path| path.is_empty() || self.has_path(path))?;
        }
        if let Some(part) = self.author.as_deref().map(str::to_lowercase) {
            search.narrow("author", |author| author.to_lowercase().contains(&part))?;
        }
        self.period.narrow(search)
    }

    /// Checks the item's current tags and paths, because the index also has those of its other revisions.
    fn accepts(&self, recorder: &Recorder, item: &Item, changed_files: &mut HashMap<Oid, Vec<String>>) -> Result<bool> {
        if !self.tags.is_empty() && !item.content.all(Field::Tag).iter().any(|tag| self.has_tag(tag)) {
            return Ok(false);
        }
        for path in &self.paths {
            if recorder.concerns(item, path, changed_files)? {
                return Ok(true);
            }
        }
        Ok(self.paths.is_empty())
    }

    fn has_tag(&self, tag: &str) -> bool {
        self.tags.iter().any(|wanted| wanted.to_lowercase() == tag.to_lowercase())
    }

    fn has_path(&self, path: &str) -> bool {
        self.paths.iter().any(|wanted| glob::matches(wanted, path) || glob::matches(path, wanted))
    }
}

fn is_path(field: Field) -> bool {
    matches!(field, Field::Path | Field::File)
}

/// Indexes the items that have changed since the last search.
fn update_index(db: &Database, history: &History) -> Result<()> {
    let store = history.store();
    let (generation, last) = (store.generation()?, store.last_seq()?);
    let indexed = || -> Result<Option<i64>> {
        let same = db.meta("generation")?.is_none_or(|known: i64| known == generation);
        Ok(Some(db.meta("seq")?.unwrap_or(0)).filter(|_| same))
    };
    if indexed()?.is_some_and(|seq| seq >= last) {
        return Ok(());
    }
    // When the store works on a private copy of its index, its entry numbers differ from the shared file's. Then our
    // index must be private too.
    if store.db().connection().path().is_none_or(str::is_empty) {
        db.detach()?;
    }
    if indexed()?.is_none() {
        db.reset()?;
    }
    db.write(|| {
        let (connection, from) = (db.connection(), indexed()?.unwrap_or(0));
        let (mut writer, mut progress) = (IndexWriter::new(&connection)?, Progress::new("Indexing words"));
        // Oldest first, since equal scores are ordered by number.
        for id in store.items_changed_after(from)? {
            progress.step();
            if let Some(number) = index_item(&mut writer, history, id)? {
                db.execute("REPLACE INTO documents VALUES (?, ?)", (number, id))?;
            }
            if writer.is_full() {
                writer.flush(&connection)?;
            }
        }
        writer.flush(&connection)?;
        db.set_meta("generation", generation)?;
        db.set_meta("seq", last.max(from))
    })
}

/// Indexes the text of every revision of an item, since which one is in force depends on the branch.
fn index_item(writer: &mut IndexWriter, history: &History, id: Id) -> Result<Option<u32>> {
    let entries = history.store().entries_about(id)?;
    let Some(first) = entries.iter().find(|entry| entry.id() == id) else { return Ok(None) };
    let versions = entries.iter().filter(|entry| entry.id() == id || entry.header.kind == Kind::Revise);
    let mut seen = HashSet::new();
    let with_references = if first.header.carries.is_empty() { None } else { fold(id, &entries, &|_, _| true) };
    let resolved = with_references.map(|item| history.resolve_anywhere(item)).transpose()?;
    let contents = versions.map(|entry| &entry.content).chain(resolved.iter().map(|item| &item.content));
    let values: Vec<_> = contents.flat_map(|content| content.values()).filter(|value| seen.insert(*value)).collect();

    let day = first.header.time.date_naive().to_string();
    let mut facets = vec![("kind", first.header.kind.name()), ("author", &first.header.author), ("day", &day)];
    facets.extend(values.iter().filter(|(field, _)| *field == Field::Tag).map(|(_, tag)| ("tag", *tag)));
    facets.extend(values.iter().filter(|(field, _)| is_path(*field)).map(|(_, path)| ("path", *path)));
    if facets.iter().all(|(name, _)| *name != "path") {
        facets.push(("path", ""));
    }
    let weighted = values.iter().filter_map(|&(field, text)| match field {
        Field::Title | Field::Tag => Some((text, 3)),
        Field::Symptom | Field::Error | Field::Scope => Some((text, 2)),
        Field::Type | Field::Confidence | Field::Health | Field::Deny | Field::Range => None,
        _ => Some((text, 1)),
    });
    Ok(Some(writer.add(weighted, &facets)))
}
