//! The entries behind a piece of code: those on the commits that made it, and those that name its path.

mod place;
mod renames;

use std::collections::{HashMap, HashSet};

pub use place::{Place, Trace};

use crate::entry::{Field, Id, Item, Kind, Status, glob};
use crate::error::{Error, Result};
use crate::git::{Commit, Oid};
use crate::history::History;
use crate::store::Progress;

/// How many of the records written after a commit are asked whether they are about it.
const LATER_RECORDS: u32 = 24;
const FIRST_RECORD_COMMITS: u32 = 20;
const MAX_NAMING: usize = 2000;
const MAX_SUCCESSORS: usize = 32;

pub struct Answer {
    pub place: Place,
    /// Newest first.
    pub origins: Vec<Origin>,
    /// Whether some of the lines are in no commit yet.
    pub uncommitted: bool,
    /// Those found by commit, then those found by path.
    pub reasons: Vec<Reason>,
    /// Whether the limit left any out.
    pub more: bool,
}

pub struct Origin {
    pub commit: Commit,
    /// The runs of lines that it last changed, if those are known.
    pub lines: Vec<(u32, u32)>,
}

pub struct Reason {
    pub item: Item,
    /// The commit that it was found by; none if it was found by its path.
    pub commit: Option<Oid>,
    /// What has taken its place by now.
    pub successor: Option<Item>,
}

pub fn why(history: &History, trace: Trace, limit: usize) -> Result<Answer> {
    Progress::during("Tracing the code", || answer(history, trace, limit))
}

fn answer(history: &History, trace: Trace, limit: usize) -> Result<Answer> {
    let (repo, place) = (history.repo(), trace.place.clone());
    let names = renames::names_of(history, &place.path)?;
    let named = history.store().db().read(|| naming(history, &names, limit.saturating_add(1)))?;
    let blamed = trace.finish(repo, history.head().commit)?;
    if blamed.is_empty() && named.is_empty() && !repo.root().is_some_and(|root| root.join(&place.path).exists()) {
        return Err(Error::new(format!("'{}' is in neither the work tree nor its history", place.path))
            .hint("give a path from the current folder; `git ls-files` lists them"));
    }
    let uncommitted = blamed.iter().any(|(commit, _)| commit.is_none());
    let origins = blamed
        .into_iter()
        .filter_map(|(commit, lines)| Some(repo.commit(commit?).map(|commit| Origin { commit, lines })));
    let mut origins: Vec<_> = origins.collect::<Result<_>>()?;
    origins.sort_by_key(|origin| std::cmp::Reverse(origin.commit.committed));

    let mut finder = Finder { history, names: &names, limit, ranges: HashMap::new() };
    let mut found: Vec<(Item, Option<Oid>)> = Vec::new();
    let mut seen = HashSet::new();
    for Origin { commit, .. } in &origins {
        if found.len() <= limit {
            found.extend(
                history
                    .store()
                    .db()
                    .read(|| finder.on(commit))?
                    .into_iter()
                    .filter(|item| seen.insert(item.id))
                    .map(|item| (item, Some(commit.id))),
            );
        }
    }
    found.extend(named.into_iter().filter(|item| seen.insert(item.id)).map(|item| (item, None)));
    let more = found.len() > limit;
    // What warns of harm is the last thing to leave out.
    while found.len() > limit {
        let is_warning = |item: &Item| item.kind() == Kind::Trap && item.status.is_live();
        found.remove(found.iter().rposition(|(item, _)| !is_warning(item)).unwrap_or(found.len() - 1));
    }
    let reasons =
        found.into_iter().map(|(item, commit)| Ok(Reason { successor: successor(history, &item)?, item, commit }));
    Ok(Answer { place, origins, uncommitted, reasons: reasons.collect::<Result<_>>()?, more })
}

/// The live traps that name a path, or a former name of it.
pub fn traps(history: &History, path: &str) -> Result<Vec<Item>> {
    let names = renames::names_of(history, path)?;
    let mut items = history.store().db().read(|| naming(history, &names, usize::MAX))?;
    items.retain(|item| item.kind() == Kind::Trap && item.status.is_live());
    Ok(items)
}

/// Live items first, then by how much their kind explains, then the newest.
fn in_order(items: &mut [Item]) {
    let kinds = [Kind::Decision, Kind::Trap, Kind::Discard, Kind::Rule, Kind::Fact, Kind::Record, Kind::Handoff];
    items.sort_by_key(|item| {
        (
            !item.status.is_live(),
            kinds.iter().position(|&kind| kind == item.kind()),
            std::cmp::Reverse(item.header.time),
        )
    });
}

fn names_any(item: &Item, names: &[String]) -> bool {
    let globs = item.content.all(Field::Path).iter();
    globs.into_iter().any(|glob| names.iter().any(|name| glob::matches(glob, name) || glob::matches(name, glob)))
}

/// Up to `limit` of the newest items of each kind that name one of the paths.
fn naming(history: &History, names: &[String], limit: usize) -> Result<Vec<Item>> {
    let store = history.store();
    let mut listed: Vec<(bool, i64, String, Id)> = Vec::new();
    for name in names {
        let mut ids = store.naming_path(name, MAX_NAMING)?;
        // A folder also has the entries that name something inside it.
        ids.extend(
            store.db().column::<Id>("SELECT item FROM paths WHERE fixed > ?1 || '/' AND fixed < ?1 || '0'", [name])?,
        );
        for id in ids {
            listed.extend(
                store.db().row("SELECT live, time, kind, id FROM items WHERE id = ?", [id], |row| row.try_into())?,
            );
        }
    }
    listed.sort_by(|a, b| b.cmp(a));
    listed.dedup();
    let (mut items, mut counts) = (Vec::new(), HashMap::new());
    for (.., kind, id) in listed {
        let count = counts.entry(kind).or_insert(0);
        let item = if *count < limit { history.item(id)? } else { None };
        if let Some(item) =
            item.filter(|item| item.kind() != Kind::State && item.status != Status::Retired && names_any(item, names))
        {
            *count += 1;
            items.push(item);
        }
    }
    in_order(&mut items);
    Ok(items)
}

fn successor(history: &History, item: &Item) -> Result<Option<Item>> {
    let mut latest: Option<Item> = None;
    for _ in 0..MAX_SUCCESSORS {
        let Some(next) =
            latest.as_ref().unwrap_or(item).superseded_by.map(|id| history.item(id)).transpose()?.flatten()
        else {
            break;
        };
        latest = Some(next);
    }
    Ok(latest)
}

struct Finder<'a> {
    history: &'a History,
    names: &'a [String],
    limit: usize,
    /// The commits that each record is about.
    ranges: HashMap<Id, HashSet<Oid>>,
}

impl Finder<'_> {
    /// The items on a commit, or on those that it is a rewrite of, and the record that tells of it.
    fn on(&mut self, commit: &Commit) -> Result<Vec<Item>> {
        let history = self.history;
        let incarnations = history.incarnations(commit.id)?;
        let mut items = Vec::new();
        for &incarnation in &incarnations {
            // A record comes with a STATE, so half of these may be passed over.
            for (listed, _) in
                history.store().anchored_to(incarnation, self.limit.saturating_add(1).saturating_mul(2))?
            {
                items.extend(history.item(listed.id)?.filter(|item| self.is_about_the_file(item, commit.id)));
            }
        }
        if !items.iter().any(|item| item.kind() == Kind::Record) {
            items.extend(self.later_record(commit, &incarnations)?);
        }
        in_order(&mut items);
        Ok(items)
    }

    fn is_about_the_file(&self, item: &Item, commit: Oid) -> bool {
        if item.kind() == Kind::State || !item.content.all(Field::Path).is_empty() {
            return item.kind() != Kind::State && names_any(item, self.names);
        }
        // A squash gathers a whole branch's entries, most of them from commits that never touched this file.
        let original =
            item.anchor().commits.first().filter(|print| print.id != commit && !item.kind().needs_whole_branch());
        let is_file = |name: &String| !self.history.repo().root().is_some_and(|root| root.join(name).is_dir());
        let change = original.and_then(|print| print.change.as_ref());
        change.is_none_or(|change| self.names.iter().any(|name| change.may_touch(name) || !is_file(name)))
    }

    /// A record is anchored to the last of the commits that it is about.
    fn later_record(&mut self, commit: &Commit, incarnations: &[Oid]) -> Result<Option<Item>> {
        let sql = "SELECT id FROM items WHERE kind = 'record' AND live = 1 AND time >= ? ORDER BY time LIMIT ?";
        for id in self.history.store().db().column(sql, (commit.authored.timestamp_micros(), LATER_RECORDS))? {
            if !self.ranges.contains_key(&id) {
                self.ranges.insert(id, self.range_of(id)?);
            }
            if incarnations.iter().any(|commit| self.ranges[&id].contains(commit)) {
                return self.history.item(id);
            }
        }
        Ok(None)
    }

    fn range_of(&self, record: Id) -> Result<HashSet<Oid>> {
        let Some(record) = self.history.store().folded(record)? else { return Ok(HashSet::new()) };
        let Some(range) = record.content.get(Field::Range) else { return Ok(HashSet::new()) };
        let (from, to) = range.split_once("..").unwrap_or(("", range));
        // After a rewrite the range's own commits may be gone, but the anchor lists those of its branch.
        let listed = record.anchor().commits.iter().map(|print| print.id);
        let mut commits: HashSet<_> =
            listed.take_while(|id| from.is_empty() || !id.to_string().starts_with(from)).collect();
        let [from, to] = [from, to].map(|end| {
            self.history.repo().commit_named(end).ok().filter(|_| end.bytes().all(|byte| byte.is_ascii_hexdigit()))
        });
        // A range with no start reaches the root. In an old repository its record cannot be about all of that.
        let count =
            record.content.all(Field::Meta).iter().find_map(|pair| pair.strip_prefix("commits: ")?.parse::<u32>().ok());
        if from.is_some() || (!range.contains("..") && count.is_some_and(|count| count <= FIRST_RECORD_COMMITS)) {
            commits.extend(self.history.commits_between(from.as_slice(), to.as_slice())?);
        }
        Ok(commits)
    }
}
