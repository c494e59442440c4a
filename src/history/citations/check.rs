//! Putting an item's findings on it. The last answer is kept for each item, so a second look from the same commit reads
//! one row, and a look from a later commit reads only the cited files that have changed.

use serde::{Deserialize, Serialize};

use super::citation::{Citation, mark_of_path};
use super::follow::NEXT_COMMITS;
use super::resolve::Writings;
use crate::entry::mentions::{self, Mentions};
use crate::entry::{Field, Finding, Id, Item, Key, Kind, Stored, glob};
use crate::error::Result;
use crate::git::Oid;
use crate::history::{Effort, History};

/// An item's citations as last seen from `head`.
#[derive(Serialize, Deserialize)]
struct Checked {
    head: Oid,
    /// A hash of the item's text and commit.
    version: Key,
    /// The item's commit, or its copy, in the history of `head`.
    located: Option<Oid>,
    /// The effort that was spent, if more might find another citation.
    limited_by: Option<Effort>,
    /// Whether one of the next commits may bring something that it cites.
    is_awaiting: bool,
    citations: Vec<Citation>,
}

impl History {
    /// Sets how far to look for the symbols of older and imported entries.
    pub fn set_effort(&self, effort: Effort) {
        self.effort.set(effort);
    }

    /// Adds to an item what has happened to the files and symbols that it cites. Call it once for an item, before its
    /// carried text is filled in.
    pub(in crate::history) fn check_citations(&self, item: &mut Item, entries: &[Stored]) -> Result<()> {
        let citations = self.followed_citations(item, entries)?;
        let mut findings = Vec::new();
        for citation in &citations {
            let (was, now) = (&citation.origin.path, &citation.current().path);
            if citation.trail.removed.is_none() {
                if citation.is_glob && was != now {
                    item.moved_paths.push([now, &glob::tidy(&citation.name)[was.len()..]].concat());
                } else if was != now && item.is_about(was) && !item.is_about(now) {
                    item.moved_paths.push(now.clone());
                }
                if !citation.is_glob && !item.cited_files.contains(now) {
                    item.cited_files.push(now.clone());
                }
            }
            // Once a file's new name is given, it goes without saying that its symbols moved with it.
            let is_its_file =
                |it: &Citation| it.origin.symbol.is_none() && it.origin.path == *was && it.current().path == *now;
            let finding = citation.finding();
            let is_implied = matches!(finding, Some(Finding::Moved { .. })) && citations.iter().any(is_its_file);
            findings.extend(finding.filter(|_| !is_implied));
        }
        for finding in findings {
            if !item.findings.contains(&finding) && self.is_worth_saying(&finding, item, entries)? {
                item.findings.push(finding);
            }
        }
        item.findings.sort_by_key(|finding| !finding.is_doubt());
        Ok(())
    }

    /// Adds to a STATE, as [`Self::states`] gives it, the findings of its own text and of the text that it carries.
    pub fn check_state(&self, state: &mut Item) -> Result<()> {
        let mut owners: Vec<_> = state.carried.origins.iter().map(|origin| origin.id).chain([state.id]).collect();
        owners.sort();
        owners.dedup();
        let named = mentions::of(&state.content);
        let is_named = |name: &String| named.symbols.contains(name) || named.files.iter().any(|it| name.ends_with(it));
        let own_entries = self.store.entries_about(state.id)?;
        for id in owners {
            let entries = self.store.entries_about(id)?;
            let Some(mut owner) = self.fold(id, &entries)? else { continue };
            self.check_citations(&mut owner, &entries)?;
            for finding in owner.findings {
                let is_new = !state.findings.contains(&finding) && !finding.is_answered(state.id, &own_entries);
                if is_new && finding.subject().is_some_and(is_named) {
                    state.findings.push(finding);
                }
            }
        }
        state.findings.sort_by_key(|finding| !finding.is_doubt());
        Ok(())
    }

    /// The items that may be about a file: by their globs, under its present or a former name, or because a symbol that
    /// they cite has moved there. [`Item::is_about`] tells which of them are. At most `limit` come from each name.
    pub fn maybe_about(&self, path: &str, limit: usize) -> Result<Vec<Id>> {
        let mut ids = Vec::new();
        for name in self.names_of(path)?.into_iter().chain(self.donors_of(path)) {
            ids.extend(self.store.naming_path(&name, limit)?);
        }
        ids.extend(self.memo.marked(&moved_mark(path))?.into_iter().take(limit));
        let mut seen = std::collections::HashSet::new();
        ids.retain(|&id| seen.insert(id));
        Ok(ids)
    }

    /// The items that may have a file among their [`Item::cited_files`]. An entry that does not store what it cites is
    /// among them once it has been read.
    pub fn maybe_citing(&self, path: &str) -> Result<Vec<Id>> {
        let marked = self.names_of(path)?.into_iter().map(|name| self.memo.marked(&mark_of_path(&name)));
        let mut ids = marked.collect::<Result<Vec<_>>>()?.concat();
        ids.sort();
        ids.dedup();
        Ok(ids)
    }

    fn is_worth_saying(&self, finding: &Finding, item: &Item, entries: &[Stored]) -> Result<bool> {
        let Finding::Gone { commit: Some(commit), .. } = finding else { return Ok(true) };
        Ok(match item.kind() {
            _ if finding.is_answered(item.id, entries) => false,
            _ if is_about_a_removal(item)
                && self.incarnations(*commit)?.iter().any(|&it| Some(it) == item.anchor().commit()) =>
            {
                false
            }
            // Removing what an entry forbids is obeying it.
            _ if is_a_prohibition(item) => false,
            // A record tells of the past, and stays true.
            Kind::Record => false,
            // What these say is often the reason for the revert.
            Kind::Trap | Kind::Discard => !self.is_a_revert(*commit)?,
            _ => true,
        })
    }

    /// The item's citations, each followed to the head.
    pub(super) fn followed_citations(&self, item: &Item, entries: &[Stored]) -> Result<Vec<Citation>> {
        let Some(head) = self.head.commit else { return Ok(Vec::new()) };
        let version = version_of(item, entries);
        let is_enough = |known: &Checked| known.limited_by.is_none_or(|spent| spent >= self.effort.get());
        let known = self.memo.get::<Checked>(item.id)?.filter(|it| it.version == version && is_enough(it));
        let known = match known {
            Some(known) if known.head == head => return Ok(known.citations),
            known => known,
        };
        let named = if item.kind() == Kind::Record { Mentions::default() } else { mentions::of(&item.content) };
        if named.is_empty() && item.content.all(Field::Path).is_empty() {
            return Ok(Vec::new());
        }
        let writings = Writings::of(item, entries);
        let located = item.anchor().commit().map(|commit| self.locate(commit)).transpose()?.flatten();
        let mut checked = match known.filter(|known| known.located == located && !known.is_awaiting) {
            Some(known) => Checked { head, ..known },
            None => {
                // A shallow or partial clone may lack what is needed. It then says nothing.
                let Ok(resolved) = self.citations_of(item, &named, &writings, head) else { return Ok(Vec::new()) };
                let limited_by = resolved.is_incomplete.then(|| self.effort.get());
                Checked {
                    head,
                    version,
                    located,
                    limited_by,
                    is_awaiting: resolved.is_awaiting,
                    citations: resolved.citations,
                }
            }
        };
        for citation in &mut checked.citations {
            let (is_first_check, before) = (citation.seen.is_none(), citation.current().path.clone());
            self.update(citation, writings.with_name(&citation.name), head).ok();
            let now = &citation.current().path;
            if !citation.is_glob && (is_first_check || before != *now) {
                self.memo.mark(mark_of_path(now), item.id);
            }
            if before != *now {
                self.memo.mark(moved_mark(now), item.id);
            }
            let is_nowhere = citation.trail.commits().next().is_none() && citation.seen == Some([None, None]);
            checked.is_awaiting |= is_first_check && is_nowhere;
        }
        checked.is_awaiting =
            checked.is_awaiting && located.is_some() && self.next_commits(writings.own)?.len() < NEXT_COMMITS;
        self.memo.set(item.id, &checked)?;
        Ok(checked.citations)
    }
}

/// Whether the item may have been written to take away what it names. Its own commit doing so then casts no doubt.
fn is_about_a_removal(item: &Item) -> bool {
    const STEMS: [&str; 14] = [
        "remov",
        "drop",
        "delet",
        "replac",
        "retir",
        "inlin",
        "stop ",
        "no longer",
        "移除",
        "删除",
        "刪除",
        "取代",
        "削除",
        "廃止",
    ];
    let title = item.title().to_lowercase();
    item.kind() == Kind::Discard || (item.kind() == Kind::Decision && STEMS.iter().any(|stem| title.contains(stem)))
}

fn version_of(item: &Item, entries: &[Stored]) -> Key {
    let blobs = entries.iter().map(|entry| entry.blob).chain(item.anchor().commit());
    let text = item.content.values().map(|(_, text)| Key::quick(text.as_bytes()));
    Key(blobs.map(|id| Key::quick(id.as_bytes())).chain(text).fold(0, u64::wrapping_add))
}

/// The mark of the items that something has been followed to this path for.
fn moved_mark(path: &str) -> String {
    format!("moved to {path}")
}

fn is_a_prohibition(item: &Item) -> bool {
    let title = item.title().to_lowercase();
    let forbids = ["never ", "do not ", "don't "].iter().any(|start| title.starts_with(start));
    forbids
        && ["commit", "call", "use", "add", "import"]
            .iter()
            .any(|verb| title.split(' ').take(3).any(|word| word == *verb))
}
