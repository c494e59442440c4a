//! Decides which item each parsed entry belongs to. An id comment names it. Without one, the id is derived from the
//! parts that edits leave alone:
//!
//! | Kind | Known by |
//! |---|---|
//! | trap | its name |
//! | record, handoff | its file's name |
//! | decision, discard, fact, rule | its date and subject |
//! | STATE | all of its text, since an edited STATE is a new one |

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use crate::entry::{Field, Id, Key, Kind};
use crate::git::Oid;
use crate::markdown::id_comment::IdComment;
use crate::markdown::layout;
use crate::markdown::normalize::{checksum, to_nfc};
use crate::markdown::read::ParsedEntry;

/// A parsed entry, with the id of the item that it belongs to.
pub(crate) struct Identified<'f> {
    pub id: Id,
    pub parsed: &'f ParsedEntry,
    /// `None` if the entry has no id comment, or has one that was copied from another entry.
    pub id_comment: Option<&'f IdComment>,
    pub checksum: Key,
}

impl Identified<'_> {
    /// Whether its text is as export wrote it.
    pub(crate) fn is_as_exported(&self) -> bool {
        let ParsedEntry { kind, date, latest_record, .. } = self.parsed;
        // A STATE with only a new date or record still counts as edited.
        let is_restated = |id_comment: &IdComment| {
            *date != Some(id_comment.time.date_naive())
                || latest_record.as_ref().map(|name| Key::of([name])) != id_comment.record
        };
        self.id_comment.is_some_and(|id_comment| {
            id_comment.checksum == self.checksum && !(*kind == Kind::State && is_restated(id_comment))
        })
    }

    pub(crate) fn title(&self) -> &str {
        self.parsed.content.get(Field::Title).unwrap_or_default()
    }

    /// The id that the entry has when no id comment gives one.
    pub(crate) fn derived_id(&self) -> Id {
        let ParsedEntry { kind, file, date, latest_record, .. } = self.parsed;
        let date = date.map(|date| date.to_string()).unwrap_or_default();
        let plain = |name: &str| to_nfc(name).split_whitespace().collect::<Vec<_>>().join(" ");
        match kind {
            Kind::Trap => Oid::digest([kind.name(), &plain(self.title())]),
            Kind::Record | Kind::Handoff => Oid::digest([kind.name(), &plain(layout::stem(file))]),
            Kind::State => {
                let from = self.id_comment.map(|id_comment| id_comment.id.to_string()).unwrap_or_default();
                self.with_checksum(Oid::digest([
                    kind.name(),
                    &date,
                    latest_record.as_deref().unwrap_or_default(),
                    &from,
                ]))
            }
            _ => Oid::digest([kind.name(), &date, &plain(self.title())]),
        }
    }

    /// The id of the revision that gives this entry the text with this checksum.
    pub(crate) fn revision_id(&self, checksum: Key) -> Id {
        self.change_id(&checksum.0.to_be_bytes())
    }

    /// The id of the change that gives this file's entry its status.
    pub(crate) fn status_id(&self) -> Id {
        self.change_id(self.parsed.status.to_string().as_bytes())
    }

    fn change_id(&self, what: &[u8]) -> Id {
        Oid::digest([
            self.id.as_bytes(),
            self.id_comment.map(IdComment::to_string).unwrap_or_default().as_bytes(),
            what,
        ])
    }

    fn with_checksum(&self, id: Id) -> Id {
        Oid::digest([id.as_bytes(), &self.checksum.0.to_be_bytes()])
    }
}

/// Gives each entry its id, in the order of the files. Exact duplicates count once.
pub(crate) fn identify(entries: &[ParsedEntry]) -> Vec<Identified<'_>> {
    let (mut marked, mut unmarked) = (BTreeMap::<Id, Vec<Identified>>::new(), Vec::new());
    for parsed in entries {
        let mut found = Identified {
            id: Oid::digest([""]),
            parsed,
            id_comment: parsed.id_comment.as_ref(),
            checksum: checksum(&parsed.content),
        };
        found.id = match found.id_comment {
            Some(id_comment) if parsed.kind != Kind::State || found.is_as_exported() => id_comment.id,
            _ => found.derived_id(),
        };
        if found.id_comment.is_some() { marked.entry(found.id).or_default().push(found) } else { unmarked.push(found) }
    }
    let mut all = Vec::with_capacity(entries.len());
    for mut sharing in marked.into_values() {
        sharing.sort_by_key(|found| {
            (!found.is_as_exported(), Reverse((found.id_comment.map(IdComment::updated), found.parsed.line)))
        });
        let mut sharing = sharing.into_iter();
        let Some(mut kept) = sharing.next() else { continue };
        // People copy an entry to start another, and merges keep both sides' versions of a row.
        for other in sharing.filter(|other| !other.is_as_exported()) {
            if kept.is_as_exported() && other.title() == kept.title() && other.parsed.file == kept.parsed.file {
                kept = other;
            } else {
                let copy = Identified { id_comment: None, ..other };
                unmarked.push(Identified { id: copy.derived_id(), ..copy });
            }
        }
        all.push(kept);
    }
    // When entries derive the same id, the oldest keeps it, so that adding a later one does not change it.
    unmarked.sort_by_key(|found| (found.parsed.date, Reverse(found.parsed.line)));
    let mut taken: HashSet<_> = all.iter().map(|found| found.id).collect();
    let mut texts: HashSet<_> = all.iter().map(|found| found.with_checksum(found.id)).collect();
    for found in unmarked {
        let by_text = found.with_checksum(found.id);
        if texts.insert(by_text) {
            all.push(Identified { id: if taken.insert(found.id) { found.id } else { by_text }, ..found });
        }
    }
    all.sort_by_key(|found| (&found.parsed.file, found.parsed.line));
    all
}
