//! Finds the items that explain a commit: those anchored to it, and the later record that covers it.

use std::collections::{HashMap, HashSet};

use super::by_path::{names_any, sort_by_usefulness};
use crate::entry::{Field, Id, Item, Kind};
use crate::error::Result;
use crate::git::{Commit, Oid};
use crate::history::History;

/// How many of the records written after a commit are checked for covering it.
const LATER_RECORDS: u32 = 24;
/// A project's first record has no start to its range. It is trusted to cover at most this many commits.
const FIRST_RECORD_COMMITS: u32 = 20;

/// Looks up items commit by commit, for one file.
pub(crate) struct CommitItems<'a> {
    history: &'a History,
    names: &'a [String],
    limit: usize,
    /// The commits that each record is about.
    ranges: HashMap<Id, HashSet<Oid>>,
}

impl<'a> CommitItems<'a> {
    /// `names` are the file's current and former paths.
    pub(crate) fn new(history: &'a History, names: &'a [String], limit: usize) -> Self {
        Self { history, names, limit, ranges: HashMap::new() }
    }

    /// The items anchored to a commit or to the commits that it was rewritten from, and the record that covers it.
    pub(crate) fn items_on(&mut self, commit: &Commit) -> Result<Vec<Item>> {
        let history = self.history;
        let incarnations = history.incarnations(commit.id)?;
        let mut items = Vec::new();
        for &incarnation in &incarnations {
            // Each record has a STATE beside it, which is skipped, so we ask for twice as many.
            for (listed, _) in
                history.store().anchored_to(incarnation, self.limit.saturating_add(1).saturating_mul(2))?
            {
                items.extend(history.resolved_item(listed.id)?.filter(|item| self.is_about_the_file(item, commit.id)));
            }
        }
        if !items.iter().any(|item| item.kind() == Kind::Record) {
            items.extend(self.later_record(commit, &incarnations)?);
        }
        sort_by_usefulness(&mut items);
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

    /// Finds the record whose range includes the commit. A record is anchored only to the last commit of its range.
    fn later_record(&mut self, commit: &Commit, incarnations: &[Oid]) -> Result<Option<Item>> {
        for id in self.history.store().records_since(commit.authored, LATER_RECORDS)? {
            if !self.ranges.contains_key(&id) {
                self.ranges.insert(id, self.range_of(id)?);
            }
            if incarnations.iter().any(|commit| self.ranges[&id].contains(commit)) {
                return self.history.resolved_item(id);
            }
        }
        Ok(None)
    }

    /// The commits that a record covers.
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
        // A range with no start goes back to the root commit. We believe that only of a short history.
        let count =
            record.content.all(Field::Meta).iter().find_map(|pair| pair.strip_prefix("commits: ")?.parse::<u32>().ok());
        if from.is_some() || (!range.contains("..") && count.is_some_and(|count| count <= FIRST_RECORD_COMMITS)) {
            commits.extend(self.history.commits_between(from.as_slice(), to.as_slice())?);
        }
        Ok(commits)
    }
}
