//! The rules in force, prepared for the pre-tool hook and kept in a file until the log or HEAD moves.

use std::io::Write;
use std::rc::Rc;

use crate::entry::text::{clip, one_line};
use crate::entry::{Field, Item, Kind};
use crate::error::Result;
use crate::flight::{Flights, digest};
use crate::git::{Head, Repo};
use crate::guard::rules::{Detector, Rule, Rulebook};
use crate::recorder::Recorder;
use crate::store::Store;

pub struct Prepared {
    pub book: Rulebook,
    /// The ids of rules that are skipped because a pattern does not parse, separated by spaces.
    pub broken: String,
}

pub fn rule(item: &Item) -> Rule {
    let shown = |text: &str, limit| clip(&one_line(text), limit).into_owned();
    Rule {
        id: item.id.short(),
        text: shown(item.title(), 300),
        why: shown(item.content.get(Field::Why).unwrap_or_default(), 200),
        author: shown(item.author(), 40),
        detector: Detector::of(&item.content),
    }
}

/// The file is a line that says what it was made from, a line of broken ids, and then the rulebook.
pub fn prepared(repo: &Rc<Repo>, flights: &Flights, head: &Head) -> Result<Prepared> {
    let path = flights.root().join(format!("rules-{:016x}", digest(flights.worktree())));
    let key = format!("{} {} {head:?}\n", env!("CARGO_PKG_VERSION"), Store::version_of(repo)?);
    let mut kept = std::fs::read_to_string(&path).unwrap_or_default();
    if let Some((broken, book)) = kept.strip_prefix(&key).and_then(|rest| rest.split_once('\n')) {
        let (broken, start) = (broken.to_owned(), kept.len() - book.len());
        kept.drain(..start);
        return Ok(Prepared { book: Rulebook(kept), broken });
    }
    let rules = Recorder::of(Rc::clone(repo))?.active(Kind::Rule)?;
    let (rules, broken): (Vec<_>, Vec<_>) = rules.iter().map(rule).partition(|rule| rule.detector.parses());
    let broken = broken.iter().map(|rule| rule.id.as_str()).collect::<Vec<_>>().join(" ");
    let book = Rulebook::new(&rules);
    // It is only a cache, so a git dir that cannot be written costs time and nothing else.
    if let Ok(mut file) = tempfile::NamedTempFile::new_in(flights.root())
        && file.write_all([&key, &broken, "\n", &book.0].concat().as_bytes()).is_ok()
    {
        // Renaming over a file makes some file systems flush to disk.
        let _ = std::fs::remove_file(&path);
        let _ = file.persist(&path);
    }
    Ok(Prepared { book, broken })
}
