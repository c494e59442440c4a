//! Which item each parsed entry is: the one that its id comment names, or one named by what stays the same as it is edited.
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

pub struct Identified<'f> {
    pub id: Id,
    pub parsed: &'f ParsedEntry,
    /// None also for a parsed entry that was copied from another, mark and all.
    pub id_comment: Option<&'f IdComment>,
    pub checksum: Key,
}

impl Identified<'_> {
    /// Whether its text is as export wrote it.
    pub fn is_as_exported(&self) -> bool {
        let ParsedEntry { kind, date, latest_record, .. } = self.parsed;
        // A STATE that is only given a new date or record is still a new claim about where things stand.
        let is_restated = |id_comment: &IdComment| {
            *date != Some(id_comment.time.date_naive())
                || latest_record.as_ref().map(|name| Key::of([name])) != id_comment.record
        };
        self.id_comment.is_some_and(|id_comment| {
            id_comment.checksum == self.checksum && !(*kind == Kind::State && is_restated(id_comment))
        })
    }

    pub fn title(&self) -> &str {
        self.parsed.content.get(Field::Title).unwrap_or_default()
    }

    pub fn derived_id(&self) -> Id {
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

    /// The id of the revision that gives this file's entry the text with this sum.
    pub fn revision_id(&self, checksum: Key) -> Id {
        self.change_id(&checksum.0.to_be_bytes())
    }

    /// The id of the change that gives this file's entry its status.
    pub fn status_id(&self) -> Id {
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

/// One for each item, in the order of the files. An entry that is there twice counts once.
pub fn identify(entries: &[ParsedEntry]) -> Vec<Identified<'_>> {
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
    // Of those that share a name, the oldest has the plain id, so that a later one does not displace it.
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
