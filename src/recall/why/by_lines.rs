//! For a question about some lines, tells the items that are about them from those that are only near them.

use super::by_path::names_any;
use super::location::CodeLocation;
use crate::entry::{Field, Item, Kind};
use crate::error::Result;
use crate::git::Oid;
use crate::history::{History, LineProbe};
use crate::recall::code_words::{BEARS, CodeWords};
use crate::recall::edit::{enclosing_lines, work_tree_text};
use crate::store::Cue;

const ITEMS_FOR_A_SYMBOL: usize = 8;

/// The lines that were asked about.
pub(crate) struct Lines {
    lines: Vec<String>,
    /// Their words, and those of the lines that open the blocks around them.
    pub words: CodeWords,
}

impl Lines {
    /// None if the location has no lines, or its file cannot be read.
    pub(crate) fn read(history: &History, location: &CodeLocation) -> Option<Self> {
        let (first, last) = location.lines?;
        let text = Some(work_tree_text(history.repo(), &location.path)).filter(|text| !text.is_empty())?;
        let start = text.split_inclusive('\n').take(first as usize - 1).map(str::len).sum();
        let lines: Vec<_> = text[start..].lines().take((last - first) as usize + 1).collect();
        let words = CodeWords::new(&[lines.clone(), enclosing_lines(&text, start)].concat().join("\n"));
        let telling = lines.into_iter().filter(|line| line.contains(char::is_alphanumeric));
        Some(Self { lines: telling.map(String::from).collect(), words })
    }

    /// Of the items that were found on `commit`, leaves out those that a squash brought from commits which did not
    /// write these lines. Where the clone no longer has such a commit, the items' words decide, if any has the lines'.
    pub(crate) fn narrow_squash(
        &self,
        history: &History,
        names: &[String],
        commit: Oid,
        items: Vec<Item>,
    ) -> Result<Vec<Item>> {
        let lines: Vec<_> = self.lines.iter().map(String::as_str).collect();
        let mut probe = LineProbe::new(history.repo(), names, &lines);
        // Records and handoffs are about a whole stretch of work.
        let original = |item: &Item| {
            item.anchor().commit().filter(|&own| own != commit && !matches!(item.kind(), Kind::Record | Kind::Handoff))
        };
        if lines.is_empty() {
            return Ok(items);
        }
        let bears: Vec<_> =
            self.words.scores(&items.iter().collect::<Vec<_>>()).iter().map(|&it| it >= BEARS).collect();
        let is_one_commit = items.iter().filter_map(original).all(|own| Some(own) == items.iter().find_map(original));
        let mut kept = Vec::new();
        for (item, &has_its_words) in items.into_iter().zip(&bears) {
            let wrote_them = match original(&item) {
                None => true,
                Some(own) if history.repo().has_object(own) => {
                    (0..lines.len()).map(|line| probe.added(own, line)).collect::<Result<Vec<_>>>()?.contains(&true)
                }
                Some(_) => is_one_commit || !bears.contains(&true),
            };
            kept.extend((wrote_them || has_its_words).then_some(item));
        }
        Ok(kept)
    }

    /// The live items that name a symbol in the lines, and are about this file.
    pub(crate) fn items_naming_symbols(&self, history: &History, names: &[String]) -> Result<Vec<Item>> {
        let mut items = Vec::new();
        for id in history.store().cued(Cue::Symbol, self.words.symbols(), ITEMS_FOR_A_SYMBOL)? {
            let is_here = |item: &Item| match item.content.all(Field::Path) {
                [] => item.cited_files.iter().any(|file| names.contains(file)),
                _ => names_any(item, names),
            };
            items.extend(history.resolved_item(id)?.filter(|item| item.status.is_live() && is_here(item)));
        }
        Ok(items)
    }
}
