//! The notes: on each commit, one readable line for each item on it. They are derived, and never published.
//!
//! Lines that are not ours are someone's own, and are kept above ours.

use gix::note::plumbing::State;

use super::{NOTES_REF, Progress, Store};
use crate::entry::{Field, Item, Kind, text};
use crate::error::Result;
use crate::git::Oid;

/// The mark of a commit whose note may be out of date.
pub const DUE: &str = "note due";
/// A note lists the newest items only, so that a write stays cheap however many share a commit.
pub const MAX_LINES: usize = 200;
pub const MORE: &str = "and older entries: git flightwake log --commit ";

pub(super) fn line(item: &Item) -> String {
    let reason = |field| item.content.get(field).map(|reason| format!("{} — {reason}", item.title()));
    let said = match item.kind() {
        Kind::State => item.content.health().map(|health| format!("health {health}")),
        Kind::Trap => reason(Field::Symptom),
        _ => reason(Field::Why),
    };
    format!("{} {}: {}", item.kind(), item.id.short(), text::short(said.as_deref().unwrap_or(item.title()), 300))
}

fn is_ours(line: &[u8]) -> bool {
    let start = String::from_utf8_lossy(line);
    let kind_and_id = start.split_once(':').and_then(|(start, _)| start.split_once(' '));
    start.starts_with(MORE)
        || kind_and_id.is_some_and(|(kind, id)| {
            kind.parse().is_ok_and(Kind::is_item) && id.len() == 8 && id.bytes().all(|byte| byte.is_ascii_hexdigit())
        })
}

impl Store {
    /// Whether the notes are other than we left them: deleted, broken, or changed with `git notes`.
    pub fn notes_were_touched(&self) -> Result<bool> {
        Ok(self.repo.resolve(NOTES_REF).ok() != Some(self.db.meta("notes")?))
    }

    pub fn has_notes_due(&self) -> Result<bool> {
        Ok(self.db.value::<u8>("SELECT 1 FROM marks WHERE mark = ?", [DUE])?.is_some())
    }

    /// Gives each commit the lines that `lines_of` returns, and says how many notes changed. With `forget`, the
    /// notes' past is dropped even if none did.
    pub fn write_notes(
        &self,
        commits: &[Oid],
        lines_of: &dyn Fn(Oid) -> Result<Vec<String>>,
        forget: bool,
    ) -> Result<usize> {
        let lock = self.lock()?;
        loop {
            let tip = self.repo.resolve(NOTES_REF)?;
            let batch = self.repo.batch();
            let mut notes = State::new(self.notes_tree(tip)?.0, &batch)?;
            let (mut changed, mut progress) = (0, Progress::new("Writing notes"));
            for &commit in commits.iter().filter(|commit| commit.0.kind() == self.repo.gix().object_hash()) {
                progress.step();
                if let Some(note) = self.new_note(&mut notes, commit, &lines_of(commit)?)? {
                    let blob = if note.is_empty() { None } else { Some(batch.blob(&note)?.0) };
                    notes.edit(commit.0, blob, &batch)?;
                    changed += 1;
                }
            }
            let mut new_tip = tip;
            if changed > 0 || (forget && tip.is_some()) {
                let parent = tip.filter(|_| !forget);
                let commit =
                    batch.commit(notes.write(&batch)?.into(), parent, "chore(flightwake): update notes", false)?;
                batch.save()?;
                self.require_landed()?;
                if !self.repo.swap_ref(&lock, NOTES_REF, tip, commit, false)? {
                    continue;
                }
                new_tip = Some(commit);
            }
            self.db.write(|| self.db.set_meta("notes", new_tip))?;
            return Ok(changed);
        }
    }

    /// How many of the commits' notes differ from the lines that `lines_of` returns.
    pub fn count_stale_notes(&self, commits: &[Oid], lines_of: &dyn Fn(Oid) -> Result<Vec<String>>) -> Result<usize> {
        let mut notes = State::new(self.notes_tree(self.repo.resolve(NOTES_REF)?)?.0, &self.repo.batch())?;
        let mut stale = 0;
        for &commit in commits.iter().filter(|commit| commit.0.kind() == self.repo.gix().object_hash()) {
            stale += usize::from(self.new_note(&mut notes, commit, &lines_of(commit)?)?.is_some());
        }
        Ok(stale)
    }

    fn notes_tree(&self, tip: Option<Oid>) -> Result<Oid> {
        Ok(self.tree_of(tip)?.unwrap_or(self.repo.gix().object_hash().empty_tree().into()))
    }

    /// The commit's note with `lines` in place of our old ones; none if that is what it says already.
    fn new_note(&self, notes: &mut State, commit: Oid, lines: &[String]) -> Result<Option<Vec<u8>>> {
        let old = notes.get(&commit.0, &self.repo.batch())?.map(|blob| self.repo.try_blob(blob.into())).transpose()?;
        let old = old.flatten().unwrap_or_default();
        let theirs: Vec<u8> =
            old.split_inclusive(|&b| b == b'\n').filter(|line| !is_ours(line)).flatten().copied().collect();
        let blank_start = theirs.iter().take_while(|&&byte| byte == b'\n').count();
        let theirs = theirs[blank_start..].trim_ascii_end();
        let ours = lines.join("\n");
        let parts: Vec<_> = [theirs, ours.as_bytes()].into_iter().filter(|part| !part.is_empty()).collect();
        let mut note = parts.join(&b"\n\n"[..]);
        note.extend((!note.is_empty()).then_some(b'\n'));
        Ok((note != old).then_some(note))
    }
}
