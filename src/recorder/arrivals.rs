//! Tells the person, once, of each rule that arrives from the remote. The log passes no code review, so nobody would
//! otherwise see it.
//!
//! What this clone wrote or has announced is listed in a file, so that rebuilding the index repeats nothing.

use std::collections::HashSet;
use std::path::PathBuf;

use super::base::Recorder;
use crate::entry::text::short;
use crate::entry::{Field, Item, Kind, Stored, byline};
use crate::error::Result;
use crate::messages::say;
use crate::store::files;

/// The index's key for the number of the last entry about a rule that was looked at.
const LOOKED_AT: &str = "rules announced";
/// More than this many at once, as in a new clone, are counted and not listed.
const MOST_LISTED: usize = 10;

impl Recorder {
    /// A line for each rule that arrived, or was revised elsewhere, and has not been announced. It counts as announced
    /// from now on, so nothing is returned unless `is_person` says that a person will read it.
    pub fn announce_new_rules(&self, is_person: impl FnOnce() -> bool) -> Result<Option<String>> {
        let (store, db) = (self.store(), self.store().db());
        let looked_at: i64 = db.meta(LOOKED_AT)?.unwrap_or(0);
        let mut changed = store.rule_versions()?;
        changed.retain(|&(_, seq, _)| seq > looked_at);
        let Some(newest) = changed.iter().map(|&(_, seq, _)| seq).max() else { return Ok(None) };
        if !is_person() {
            return Ok(None);
        }
        let known = std::fs::read_to_string(self.known_rules_file()).unwrap_or_default();
        let known: HashSet<_> = known.lines().collect();
        let me = self.repo().author().map(|author| author.to_string()).unwrap_or_default();
        let (mut lines, mut arrived) = (Vec::new(), Vec::new());
        for (id, ..) in changed {
            let Some(rule) = store.folded(id)?.filter(|rule| rule.status.is_live()) else { continue };
            let mut new = Vec::new();
            for entry in store.entries_about(id)?.into_iter().filter(|entry| entry.id() == id || is_revision(entry)) {
                // Version 0.1 kept no list of what it wrote, and its entries have no `via`.
                let is_old_own = entry.header.via.is_none() && entry.header.author == me;
                if !is_old_own && !known.contains(&*entry.blob.to_string()) && store.is_published(entry.blob)? {
                    new.push(entry);
                }
            }
            lines.extend(self.announcement(&rule, &new));
            arrived.extend(new);
        }
        // Where nothing can be remembered, saying it at every command would be worse than waiting.
        if self.note_rules_as_known(&arrived).is_err() {
            return Ok(None);
        }
        db.write(|| db.set_meta(LOOKED_AT, newest)).ok();
        let count = lines.len().saturating_sub(MOST_LISTED);
        lines.truncate(MOST_LISTED);
        lines.extend((count > 0).then(|| say!(self.lang(), more_rules_arrived, count)));
        Ok((!lines.is_empty()).then(|| lines.join("\n")))
    }

    fn announcement(&self, rule: &Item, new: &[Stored]) -> Option<String> {
        let (lang, id) = (self.lang(), rule.id.short());
        let own_entry = new.iter().find(|entry| entry.id() == rule.id);
        let entry = own_entry.or(new.iter().max_by_key(|entry| entry.header.time))?;
        let author = byline::writer(&entry.header);
        let revised_title = entry.content.get(Field::Title).filter(|_| own_entry.is_none());
        let text = short(revised_title.unwrap_or(rule.title()), 200);
        let line = match own_entry {
            Some(_) => say!(lang, rule_arrived, id, author, text),
            None => say!(lang, rule_change_arrived, id, author, text),
        };
        let waits = rule.proposals.iter().any(|proposal| proposal.blob == entry.blob);
        Some(line + if waits { lang.messages().suffix_awaits_approval } else { "" })
    }

    /// Notes the rules and revisions of rules among entries that were just written here.
    pub(super) fn note_own_rules(&self, written: &[Stored]) -> Result<()> {
        let mut own = Vec::new();
        for entry in written.iter().filter(|entry| entry.header.original.is_none()) {
            let revised = entry.header.target.filter(|_| is_revision(entry)).map(|id| self.store().folded(id));
            if revised.transpose()?.flatten().map_or(entry.header.kind, |item| item.kind()) == Kind::Rule {
                own.push(entry.clone());
            }
        }
        self.note_rules_as_known(&own)
    }

    fn note_rules_as_known(&self, entries: &[Stored]) -> Result<()> {
        if !entries.is_empty() {
            let lines: String = entries.iter().map(|entry| format!("{}\n", entry.blob)).collect();
            files::append(&self.known_rules_file(), &lines, u64::MAX)?;
        }
        Ok(())
    }

    fn known_rules_file(&self) -> PathBuf {
        self.repo().private_dir().join("known-rules")
    }
}

fn is_revision(entry: &Stored) -> bool {
    entry.header.kind == Kind::Revise
}
