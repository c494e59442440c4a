//! Writes this history's items as a folder of Markdown, unless that would overwrite edits that were not imported.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use serde::Serialize;

use super::folder::{Folder, Listing};
use super::items::{every_item, holds_here};
use super::plan::plan;
use crate::entry::text::one_line;
use crate::entry::{Id, Item, Kind};
use crate::error::{Context, Error, Result};
use crate::markdown;
use crate::recorder::Recorder;
use crate::store::Progress;

/// How many places a refusal names.
const PLACES_NAMED: usize = 5;

/// An export that is worked out and not yet written.
pub struct Exported {
    folder: Folder,
    pub changes: Vec<FileChange>,
    pub unimported: Vec<Unimported>,
}

#[derive(Debug, Serialize)]
pub struct FileChange {
    /// From the folder.
    pub path: String,
    /// The new text, or `None` to delete the file because all its entries belong to another branch.
    #[serde(skip)]
    pub text: Option<String>,
}

/// An entry that is new, edited or deleted in the folder.
#[derive(Debug, Serialize)]
pub struct Unimported {
    pub file: String,
    pub line: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deleted: Option<Id>,
}

/// Works out the Markdown files for the items that hold here.
pub struct Exporter<'r> {
    recorder: &'r Recorder,
}

impl<'r> Exporter<'r> {
    pub fn new(recorder: &'r Recorder) -> Self {
        Self { recorder }
    }

    /// The files of an export, by their paths from its folder. `lang` is a code such as `zh-TW`.
    pub fn markdown_files(&self, lang: &str) -> Result<BTreeMap<String, String>> {
        Ok(markdown::write::folder(&self.items_to_export()?, &HashMap::new(), lang))
    }

    /// Works out how the folder must change. Nothing is written until [`Exported::write`].
    pub fn export(&self, dir: &Path, lang: &str) -> Result<Exported> {
        Progress::during("Exporting", || self.work_out_export(dir, lang))
    }

    fn work_out_export(&self, dir: &Path, lang: &str) -> Result<Exported> {
        let mut folder = Listing::of(dir)?.read()?;
        let plan = plan(self.recorder, &folder)?;
        let entries = plan.steps.iter().map(|&(at, _)| plan.found[at].parsed);
        let edited = entries.map(|parsed| Unimported { file: parsed.file.clone(), line: parsed.line, deleted: None });
        let deleted = plan.deletions.iter().map(|gone| Unimported {
            file: gone.file.clone(),
            line: 1,
            deleted: Some(gone.item.id),
        });
        let unimported = edited.chain(deleted).collect();
        let records = plan.found.iter().filter(|found| matches!(found.parsed.kind, Kind::Record | Kind::Handoff));
        let mut present: HashMap<_, _> = records.map(|found| (found.id, found.parsed.file.clone())).collect();
        drop(plan);

        // Only files that export wrote are ever removed.
        let entries = std::mem::take(&mut folder.output.entries);
        let by_hand: HashSet<_> =
            entries.iter().filter(|parsed| parsed.id_comment.is_none()).map(|parsed| parsed.file.clone()).collect();
        let ours: HashSet<_> =
            entries.into_iter().map(|parsed| parsed.file).filter(|file| !by_hand.contains(file)).collect();
        let items = self.items_to_export()?;
        // A record's file name repeats its title, so a redacted record needs a new name.
        for item in items.iter().filter(|item| item.header.redacted) {
            if present.get(&item.id).is_some_and(|file| ours.contains(file)) {
                present.remove(&item.id);
            }
        }
        let files = markdown::write::folder(&items, &present, lang);
        let gone = folder.texts.keys().filter(|path| ours.contains(*path) && !files.contains_key(*path));
        let gone: Vec<_> = gone.map(|path| FileChange { path: path.clone(), text: None }).collect();
        let differing = files.into_iter().filter(|(path, text)| folder.texts.get(path) != Some(text));
        let changes = differing.map(|(path, text)| FileChange { path, text: Some(text) }).chain(gone).collect();
        Ok(Exported { folder, changes, unimported })
    }

    fn items_to_export(&self) -> Result<Vec<Item>> {
        self.recorder.reading(|| {
            let mut items = self.recorder.history().states()?;
            for kind in Kind::ITEMS.into_iter().filter(|&kind| kind != Kind::State) {
                for item in every_item(self.recorder, kind)? {
                    if holds_here(self.recorder, &item)? {
                        items.push(item);
                    }
                }
            }
            Ok(items)
        })
    }
}

impl Exported {
    /// What a file holds now.
    pub fn work_tree_text(&self, path: &str) -> Option<&str> {
        self.folder.texts.get(path).map(String::as_str)
    }

    /// The reason not to write, if the folder has edits that the log lacks.
    pub fn refusal(&self) -> Option<Error> {
        let named = self.unimported.iter().take(PLACES_NAMED).map(|edit| match edit.deleted {
            Some(id) => format!("{} ({} is deleted)", edit.file, id.short()),
            None => format!("{}:{}", edit.file, edit.line),
        });
        let more = self.unimported.len().checked_sub(PLACES_NAMED + 1).map(|over| format!("and {} more", over + 1));
        let places = one_line(&named.chain(more).collect::<Vec<_>>().join(", "));
        let dir = self.folder.dir.to_string_lossy();
        (!places.is_empty()).then(|| {
            Error::new(format!("{dir} has edits that are not imported: {places}"))
                .hint(format!("keep them: git flightwake import {}", shlex::try_quote(&dir).unwrap_or_default()))
                .hint("or drop them: delete those files, and export again")
        })
    }

    pub fn write(&self) -> Result<()> {
        if let Some(refusal) = self.refusal() {
            return Err(refusal);
        }
        self.changes.iter().try_for_each(|change| self.folder.check_writable(&change.path))?;
        let mut progress = Progress::new("Writing files");
        for FileChange { path, text } in &self.changes {
            progress.step();
            match text {
                Some(text) => self.folder.write(path, text)?,
                None => std::fs::remove_file(self.folder.dir.join(path)).context(|| format!("cannot remove {path}"))?,
            }
        }
        Ok(())
    }
}
