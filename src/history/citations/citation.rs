//! One citation, and what has become of it.

use serde::{Deserialize, Serialize};

use crate::entry::{Anchor, Cited, Finding};
use crate::git::Oid;

/// A file or folder, or a symbol in a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Place {
    pub path: String,
    pub symbol: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Citation {
    /// The glob or the word, as the item has it.
    pub name: String,
    /// Whether `name` is one of the item's globs.
    pub is_glob: bool,
    /// What it meant when it was written.
    pub origin: Place,
    pub trail: Trail,
    /// What the head had at the original and the current path when it was last checked.
    pub seen: Option<[Option<Oid>; 2]>,
}

/// What a history has done to a citation. It is empty if the citation is where it was, or was never there.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Trail {
    /// Each commit that moved or renamed it, and where to.
    pub moves: Vec<(Oid, Place)>,
    pub removed: Option<Oid>,
    /// Whether it is a word that its file uses without defining it.
    pub is_only_used: bool,
}

/// The entry that put a name in an item: the item's own, or a revision.
#[derive(Clone, Copy)]
pub(crate) struct Writing<'e> {
    pub anchor: &'e Anchor,
    /// Where it was written, if it has since moved to the commit that it waited for.
    pub first_anchor: Option<&'e Anchor>,
    pub cites: Option<&'e [Cited]>,
}

impl Writing<'_> {
    /// The entry as it was before it moved.
    pub(crate) fn unmoved(self) -> Option<Self> {
        Some(Self { anchor: self.first_anchor?, first_anchor: None, ..self })
    }
}

impl Trail {
    pub(crate) fn commits(&self) -> impl Iterator<Item = Oid> {
        self.moves.iter().map(|&(commit, _)| commit).chain(self.removed)
    }
}

impl Citation {
    pub(crate) fn new(name: &str, path: String, symbol: Option<&str>) -> Self {
        let origin = Place { path, symbol: symbol.map(str::to_owned) };
        Self { name: name.to_owned(), is_glob: false, origin, trail: Trail::default(), seen: None }
    }

    /// Where it is now, or was last.
    pub(crate) fn current(&self) -> &Place {
        self.trail.moves.last().map_or(&self.origin, |(_, place)| place)
    }

    /// The symbol's or file's name as the item knows it.
    pub(crate) fn subject(&self) -> &str {
        self.origin.symbol.as_deref().unwrap_or(&self.origin.path)
    }

    pub(crate) fn finding(&self) -> Option<Finding> {
        let (subject, now) = (self.subject().to_owned(), self.current());
        if let Some(commit) = self.trail.removed {
            let file = self.trail.is_only_used.then(|| now.path.clone());
            return Some(Finding::Gone { name: subject, file, commit: Some(commit) });
        }
        let &(commit, _) = self.trail.moves.last().filter(|_| *now != self.origin)?;
        Some(match &now.symbol {
            Some(symbol) if *symbol == subject => Finding::Moved { symbol: subject, file: now.path.clone(), commit },
            symbol => Finding::Renamed { old: subject, new: symbol.as_ref().unwrap_or(&now.path).clone(), commit },
        })
    }
}

/// The mark of the items that cite a file, given the hashes of its path's parts.
pub(crate) fn cited_mark(parts: impl IntoIterator<Item = u32>) -> String {
    format!("cited {:x}", parts.into_iter().fold(0_u64, |sum, part| sum.rotate_left(19) ^ u64::from(part)))
}

pub(crate) fn mark_of_path(path: &str) -> String {
    cited_mark(path.split('/').map(Cited::hash))
}
