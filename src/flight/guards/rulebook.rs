//! The rules in force, prepared for the pre-tool hook and kept in a file until one of them changes.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::entry::text::short;
use crate::entry::{Field, Id, Item, Kind, Status, Stored};
use crate::error::Result;
use crate::flight::{Flights, digest};
use crate::git::{Head, Oid, Repo};
use crate::guard::rulebook::Rulebook;
use crate::guard::rules::{Detector, Rule};
use crate::history::History;
use crate::recorder::Recorder;
use crate::store::{Store, files};

const VERSION: &str = env!("CARGO_PKG_VERSION");

pub struct Prepared {
    pub book: Rulebook,
    /// The ids of rules that are skipped because a pattern does not parse, separated by spaces.
    pub broken: String,
}

pub fn rule(item: &Item) -> Rule {
    Rule {
        id: item.id.short(),
        text: short(item.title(), 300),
        why: short(item.content.get(Field::Why).unwrap_or_default(), 200),
        author: short(item.author(), 40),
        detector: Detector::of(&item.content),
    }
}

/// What a rulebook was made from, so that it can outlive commits and entries that have nothing to do with rules.
#[derive(Serialize, Deserialize)]
struct Basis {
    /// A digest of the branch, and of every rule's place in the index.
    listing: u64,
    commit: Option<Oid>,
    /// The rules that further commits may change, each with a digest of how it stood.
    unsettled: Vec<(Id, u64)>,
}

impl Basis {
    fn still_holds(&self, history: &History, listing: u64) -> Result<bool> {
        if self.listing != listing || !self.commit.map_or(Ok(false), |commit| history.contains(commit))? {
            return Ok(false);
        }
        for &(id, stood) in &self.unsettled {
            if digest(in_force(history.item(id)?)) != stood {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn in_force(item: Option<Item>) -> Option<Rule> {
    item.filter(|item| item.status == Status::Active).as_ref().map(rule)
}

/// Whether all of these entries are in this history itself, and so in that of every commit on top of it.
fn are_settled(history: &History, entries: &[Stored]) -> Result<bool> {
    for anchor in entries.iter().map(|entry| &entry.header.anchor) {
        let is_here = anchor.commit().map_or(Ok(false), |commit| history.contains(commit))?;
        if !is_here || !history.holds(anchor, Kind::Rule)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The file is a line that names the log and HEAD, its [`Basis`], a line of broken ids, and then the rulebook.
pub fn prepared(repo: &Rc<Repo>, flights: &Flights, head: &Head) -> Result<Prepared> {
    let path = flights.file_of_worktree("rules");
    let key = format!("{VERSION} {} {head:?}", Store::version_of(repo)?);
    let kept = std::fs::read_to_string(&path).unwrap_or_default();
    let mut lines = kept.splitn(4, '\n');
    let [kept_key, basis, broken, book] = std::array::from_fn(|_| lines.next().unwrap_or_default());
    let kept = Prepared { book: Rulebook(book.into()), broken: broken.into() };
    if kept_key == key {
        return Ok(kept);
    }
    let recorder = Recorder::of(Rc::clone(repo))?;
    let basis = serde_json::from_str(basis).ok();
    let (basis, prepared) = recorder.store().db().read(|| renew(recorder.history(), basis, kept))?;
    let text =
        [&key, &serde_json::to_string(&basis)?, &prepared.broken, &prepared.book.0].map(String::as_str).join("\n");
    // It is only a cache, so a git dir that cannot be written costs time and nothing else.
    if let Ok(file) = files::draft(&path, &text, files::Mode::Private, flights.root()) {
        // Renaming over a file makes some file systems flush to disk.
        let _ = std::fs::remove_file(&path);
        let _ = file.persist(&path);
        crate::git::sharing::share(&path);
    }
    Ok(prepared)
}

/// Gives back what was `kept` if its basis still holds, and otherwise prepares every rule.
fn renew(history: &History, basis: Option<Basis>, kept: Prepared) -> Result<(Basis, Prepared)> {
    let (store, Head { commit, branch }) = (history.store(), history.head());
    let sql = "SELECT id, changed, live FROM items WHERE kind = 'rule' ORDER BY time DESC, id DESC";
    let listed: Vec<(Id, i64, bool)> = store.db().rows(sql, [], |row| row.try_into())?;
    let listing = digest((VERSION, store.generation()?, branch, &listed));
    if let Some(basis) = basis
        && basis.still_holds(history, listing)?
    {
        return Ok((Basis { commit, ..basis }, kept));
    }
    let (mut rules, mut unsettled) = (Vec::new(), Vec::new());
    for (id, ..) in listed {
        let entries = store.entries_about(id)?;
        let rule = in_force(history.fold(id, &entries)?);
        if !are_settled(history, &entries)? {
            unsettled.push((id, digest(&rule)));
        }
        rules.extend(rule);
    }
    let (rules, broken): (Vec<_>, Vec<_>) = rules.into_iter().partition(|rule| rule.detector.parses());
    let broken = broken.iter().map(|rule| rule.id.as_str()).collect::<Vec<_>>().join(" ");
    Ok((Basis { listing, commit, unsettled }, Prepared { book: Rulebook::new(&rules), broken }))
}
