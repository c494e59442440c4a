//! Notices when a person has changed what the agent wrote.
//!
//! A copy of each file is kept as the agent left it. A difference is attributed to a person only if it arose while none
//! of the agent's commands ran, and nothing else explains it. A false correction would teach a wrong rule, so none is
//! recorded in a doubtful case.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::copyable;
use crate::entry::secrets;
use crate::error::{Error, Result};
use crate::flight::bounded::{excerpt, keep_latest};
use crate::flight::hook_run::HookRun;
use crate::flight::prefix::one_by_prefix;
use crate::flight::state::Watched;
use crate::flight::{FlightState, Flights, private_file};
use crate::git::{Oid, Repo};
use crate::hosts::digest;

const LARGEST: u64 = 512 << 10;
const MOST_WATCHED: usize = 32;
const MOST_CORRECTIONS: usize = 200;
const MOST_COPIES: usize = 500;
const MOST_DIFF_LINES: usize = 24;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Correction {
    pub id: String,
    pub path: String,
    /// From what the agent wrote to what the person made of it. Masked, and cut short.
    pub diff: String,
    pub flight: String,
    /// The turn in which the agent wrote what was corrected.
    pub turn: u32,
    pub at: DateTime<Utc>,
}

/// A change to show the agent.
pub(crate) struct Change {
    pub diff: String,
    pub by_a_person: bool,
}

pub(crate) struct Habits<'a> {
    repo: &'a Repo,
    flights: Flights,
}

impl<'a> Habits<'a> {
    pub(crate) fn of(repo: &'a Repo) -> Self {
        Self { repo, flights: Flights::of(repo) }
    }

    fn list_file(&self) -> PathBuf {
        self.flights.root().join("corrections.json")
    }

    fn copies(&self) -> PathBuf {
        self.flights.root().join("written")
    }

    fn copy_of(&self, path: &str) -> PathBuf {
        self.copies().join(format!("{:016x}", digest(self.flights.worktree().join(path))))
    }

    /// The oldest first.
    pub(crate) fn corrections(&self) -> Vec<Correction> {
        private_file::peek(&self.list_file()).unwrap_or_default()
    }

    pub(crate) fn find(&self, prefix: &str) -> Result<Correction> {
        one_by_prefix(self.corrections(), |correction| &correction.id, prefix, "correction", "habit list")
    }

    pub(crate) fn forget(&self, id: &str) -> Result<()> {
        private_file::update(&self.list_file(), |all: &mut Vec<Correction>| {
            all.retain(|correction| correction.id != id)
        })
    }

    /// Finds the corrections that a new rule cites. They must come from at least two turns, because several corrections
    /// to one turn's work may all be the same mistake.
    pub(crate) fn evidence(&self, prefixes: &[String]) -> Result<Vec<Correction>> {
        let cited: Vec<_> = prefixes.iter().map(|prefix| self.find(prefix)).collect::<Result<_>>()?;
        if cited.windows(2).all(|pair| (&pair[0].flight, pair[0].turn) == (&pair[1].flight, pair[1].turn)) {
            return Err(Error::new("a learned rule must cite two corrections from different turns")
                .hint("see them with `git flightwake habit list`, or state the rule with `git flightwake rule add`"));
        }
        Ok(cited)
    }

    /// A hash of the file's size and modification time, to notice a change without reading the file.
    fn stamp(&self, path: &str) -> u64 {
        digest(self.flights.worktree().join(path).metadata().ok().map(|about| (about.len(), about.modified().ok())))
    }

    /// The file's current text, with secrets masked so that they never reach a copy.
    fn text(&self, path: &str) -> Option<String> {
        let text = String::from_utf8(copyable::read(self.flights.worktree(), path, LARGEST)?).ok()?;
        Some(secrets::mask(&text.trim_start_matches('\u{feff}').replace("\r\n", "\n")).into_owned())
    }

    /// Updates the copy from the file. Returns the old and the new text if both exist.
    fn refresh(&self, path: &str) -> Result<Option<(String, String)>> {
        let (copy, text) = (self.copy_of(path), self.text(path));
        let old = fs::read_to_string(&copy).ok();
        if old != text {
            // A new file, because truncating one makes some file systems flush to disk.
            let _ = fs::remove_file(&copy);
            if let Some(text) = &text {
                private_file::open_private(&copy, OpenOptions::new().write(true))?.write_all(text.as_bytes())?;
            }
        }
        Ok(old.zip(text))
    }

    pub(crate) fn agent_wrote(&self, flight: &mut FlightState, path: &str, head: Option<Oid>) -> Result<()> {
        self.refresh(path)?;
        let watch = &mut flight.guards.watch;
        watch.files.retain(|file| file.path != path);
        keep_latest(
            &mut watch.files,
            Watched { path: path.into(), stamp: self.stamp(path), turn: flight.turn.number },
            MOST_WATCHED,
        );
        (watch.head, watch.looked) = (head, watch.looked.or(Some(flight.updated)));
        Ok(())
    }

    /// Records a correction for each watched file that a person has changed. A change made while one of the agent's
    /// commands was running counts as the agent's.
    pub(crate) fn check_for_changes(&self, flight: &mut FlightState, head: Option<Oid>) -> Result<()> {
        let since = flight.guards.watch.looked.replace(flight.updated);
        let mut changed = Vec::new();
        for file in &mut flight.guards.watch.files {
            let stamp = self.stamp(&file.path);
            if std::mem::replace(&mut file.stamp, stamp) != stamp {
                changed.push(file.clone());
            }
        }
        if flight.guards.watch.running > 0 {
            changed.iter().try_for_each(|file| self.refresh(&file.path).map(drop))?;
            flight.guards.watch.head = head;
            return Ok(());
        }
        // In an unattended flight, or with another agent at work, the change may not be a person's. The copy is left as
        // it is, so that the agent is still shown the difference.
        let others = || self.flights.here().iter().any(|other| other.id != flight.id && Some(other.updated) > since);
        if changed.is_empty() || flight.guards.autonomy.is_some() || others() {
            return Ok(());
        }
        let switched = head != flight.guards.watch.head
            && !self.repo.recent_moves("HEAD", 1).iter().any(|last| last.is_from_git_commit());
        for file in changed {
            let Some((old, new)) = self.refresh(&file.path)? else { continue };
            let checked_out =
                switched || flight.guards.watch.head.is_some_and(|head| self.is_as_in(head, &file.path, &new));
            if let Some(diff) = real_difference(&file.path, &old, &new).filter(|_| !checked_out) {
                self.record(flight, file, diff)?;
            }
        }
        Ok(())
    }

    fn is_as_in(&self, commit: Oid, path: &str, text: &str) -> bool {
        let blob =
            self.repo.gix().rev_parse_single(format!("{commit}:{path}").as_str()).ok().and_then(|id| id.object().ok());
        blob.is_some_and(|blob| {
            without_formatting(path, &secrets::mask(&String::from_utf8_lossy(&blob.data)))
                == without_formatting(path, text)
        })
    }

    fn record(&self, flight: &mut FlightState, Watched { path, turn, .. }: Watched, diff: String) -> Result<()> {
        let at = Utc::now();
        let id = format!("{:08x}", digest((&path, &diff, at)) as u32);
        keep_latest(&mut flight.guards.watch.unseen, (path.clone(), id.clone()), MOST_WATCHED);
        let correction = Correction { id, path, diff, flight: flight.id.clone(), turn, at };
        private_file::update(&self.list_file(), |all| keep_latest(all, correction, MOST_CORRECTIONS))
    }

    /// What a person has changed in this file that the agent has not been shown.
    pub(crate) fn unseen(&self, flight: &mut FlightState, path: &str) -> Option<Change> {
        let ids = flight.guards.watch.unseen.extract_if(.., |(unseen, _)| unseen == path);
        let diffs: Vec<_> = ids.filter_map(|(_, id)| Some(self.find(&id).ok()?.diff)).collect();
        (!diffs.is_empty()).then(|| Change { diff: diffs.concat(), by_a_person: true })
    }

    /// Returns a change of unknown authorship: the file differs both from what an agent last wrote and from HEAD.
    pub(crate) fn unexplained(&self, flight: &FlightState, path: &str, head: Option<Oid>) -> Result<Option<Change>> {
        if flight.guards.watch.running > 0 || !self.copy_of(path).exists() {
            return Ok(None);
        }
        let Some((old, new)) = self.refresh(path)? else { return Ok(None) };
        let Some(diff) = real_difference(path, &old, &new) else { return Ok(None) };
        let committed = head.is_some_and(|head| self.is_as_in(head, path, &new));
        Ok((!committed).then_some(Change { diff, by_a_person: false }))
    }

    /// Deletes the copies that are old, or too many.
    pub(crate) fn prune(&self) {
        let files = fs::read_dir(self.copies()).into_iter().flatten().flatten();
        let copies = files.filter_map(|file| Some((file.metadata().ok()?.modified().ok()?, file.path())));
        for copy in private_file::expired(copies, MOST_COPIES, |_| false) {
            let _ = fs::remove_file(copy);
        }
    }
}

/// A diff, unless a formatter could have made the change.
fn real_difference(path: &str, old: &str, new: &str) -> Option<String> {
    if old == new || without_formatting(path, old) == without_formatting(path, new) {
        return None;
    }
    let diff = similar::TextDiff::configure().timeout(Duration::from_millis(50)).diff_lines(old, new);
    let diff = diff.unified_diff().context_radius(1).missing_newline_hint(false).to_string();
    let shown = diff.lines().take(MOST_DIFF_LINES).map(|line| {
        let text = line.get(1..).unwrap_or_default();
        let indent = text.chars().take_while(|blank| blank.is_whitespace()).count().min(16);
        format!("{}{}{}\n", line.get(..1).unwrap_or(" "), " ".repeat(indent), excerpt(text, 160))
    });
    Some(shown.chain(diff.lines().nth(MOST_DIFF_LINES).map(|_| "…\n".into())).collect())
}

/// The parts of a text that a formatter would not change: the sorted words of its imports, and the rest without
/// spacing, quotes or optional punctuation.
fn without_formatting(path: &str, text: &str) -> (Vec<String>, String) {
    let is_prose = [".md", ".txt", ".rst"].iter().any(|extension| path.ends_with(extension));
    let optional = if is_prose { "*_-" } else { ",;(){}'\"" };
    let is_import = |line: &&str| {
        !is_prose && ["use ", "pub use ", "import ", "from ", "#include"].iter().any(|word| line.starts_with(word))
    };
    let mut imports = Vec::new();
    let mut rest = String::new();
    let mut unclosed = 0;
    for line in text.lines() {
        if unclosed > 0 || is_import(&line.trim_start()) {
            unclosed = (unclosed + line.matches(['(', '{']).count()).saturating_sub(line.matches([')', '}']).count());
            imports.extend(
                line.split(|mark: char| !mark.is_alphanumeric()).filter(|word| !word.is_empty()).map(String::from),
            );
        } else {
            rest.extend(line.chars().filter(|mark| !mark.is_whitespace() && !optional.contains(*mark)));
        }
    }
    imports.sort();
    imports.dedup();
    (imports, rest)
}

/// Checks the files that the agent wrote for a person's corrections.
pub(super) fn look_at_files(hook: &mut HookRun<'_>) -> Result<()> {
    let state = &mut hook.flight.state;
    if state.guards.watch.is_empty() {
        Ok(())
    } else {
        Habits::of(&hook.repo).check_for_changes(state, hook.head.commit)
    }
}
