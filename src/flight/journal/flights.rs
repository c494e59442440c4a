//! A repository's flights on disk: one private folder each, with a lock, a state and a journal.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use chrono::Utc;

use super::client::Client;
use super::locked::{self, Locked};
use super::work::Work;
use crate::entry::Key;
use crate::error::{Error, Result};
use crate::flight::journal::{self, Logged, What};
use crate::flight::{State, digest, keep_latest, one_by_prefix};
use crate::git::Repo;
use crate::hosts::environment;

const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 3600);
const MOST_KEPT: usize = 200;
const STATE: &str = "state.json";

#[derive(Clone, Debug)]
pub struct Flights {
    root: PathBuf,
    worktree: PathBuf,
}

impl Flights {
    pub fn of(repo: &Repo) -> Self {
        let worktree = repo.root().unwrap_or(repo.git_dir());
        Self {
            root: repo.private_dir().join("journal"),
            worktree: worktree.canonicalize().unwrap_or(worktree.to_owned()),
        }
    }

    /// The private folder that all of the repository's flights share.
    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn worktree(&self) -> &Path {
        &self.worktree
    }

    /// This worktree's own file of that name. Its hash is one that no new build changes.
    pub fn file_of_worktree(&self, name: &str) -> PathBuf {
        self.root.join(format!("{name}-{:016x}", Key::quick(self.worktree.as_os_str().as_encoded_bytes())))
    }

    /// An absolute path as the work tree names it. `None` outside the work tree, and inside its git dir.
    pub fn relative(&self, path: &Path) -> Option<String> {
        // The host may know the project by a symbolic link, and the file may not exist.
        let real =
            || path.ancestors().find_map(|dir| Some(dir.canonicalize().ok()?.join(path.strip_prefix(dir).ok()?)));
        let inside = match path.strip_prefix(&self.worktree) {
            Ok(inside) => inside.to_owned(),
            Err(_) => real()?.strip_prefix(&self.worktree).ok()?.to_owned(),
        };
        let parts: Vec<_> = inside.iter().map(|part| part.to_string_lossy()).collect();
        (parts.first()? != ".git").then(|| parts.join("/"))
    }

    /// A session id comes from outside, so one that is no plain file name is replaced by its digest.
    pub fn id_for(session: &str) -> String {
        let plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
        let usable = (1..=80).contains(&session.len()) && session.bytes().all(plain);
        if usable { session.to_owned() } else { format!("{:016x}", digest(session)) }
    }

    fn dir(&self, session: &str) -> PathBuf {
        self.root.join("flights").join(Self::id_for(session))
    }

    /// Waits until no other process has the flight, and begins it if it is new.
    pub fn lock(&self, session: &str) -> Result<Flight> {
        Ok(self.flight(session, Locked::open(&self.dir(session).join(STATE))?))
    }

    /// For callers that would rather skip an update than wait.
    pub fn try_lock(&self, session: &str) -> Result<Flight> {
        Ok(self.flight(session, Locked::try_open(&self.dir(session).join(STATE))?))
    }

    fn flight(&self, session: &str, (file, state): (Locked, Option<State>)) -> Flight {
        let dir = self.dir(session);
        let is_new = state.is_none();
        // If the state was damaged, the journal still has the work.
        let state = state.unwrap_or_else(|| {
            let (journal, now) = (journal::read(&dir), Utc::now());
            State {
                id: Self::id_for(session),
                worktree: self.worktree.clone(),
                started: journal.first().map_or(now, |line| line.at),
                updated: now,
                turn: journal.last().map_or(0, |line| line.turn),
                work: Work::of(&journal),
                ..State::default()
            }
        });
        Flight { state, is_new, dir, file, unwritten: Vec::new() }
    }

    pub fn has(&self, session: &str) -> bool {
        self.dir(session).exists()
    }

    /// Reads without locking.
    pub fn get(&self, session: &str) -> Option<State> {
        locked::peek(&self.dir(session).join(STATE))
    }

    pub fn history(&self, session: &str) -> Vec<Logged> {
        journal::read(&self.dir(session))
    }

    fn folders(&self) -> impl Iterator<Item = PathBuf> + use<> {
        fs::read_dir(self.root.join("flights")).into_iter().flatten().flatten().map(|entry| entry.path())
    }

    /// The flights of every worktree, the most recently active first.
    pub fn all(&self) -> Vec<State> {
        let mut flights: Vec<State> = self.folders().filter_map(|dir| locked::peek(&dir.join(STATE))).collect();
        flights.sort_by_key(|flight| std::cmp::Reverse(flight.updated));
        flights
    }

    /// This worktree's flights, the most recently active first.
    pub fn here(&self) -> Vec<State> {
        self.all().into_iter().filter(|flight| flight.worktree == self.worktree).collect()
    }

    /// The flight that this process runs in. A person's own terminal is in none.
    ///
    /// Some hosts give a command no session id, and an MCP server's goes stale at `/clear`. Then the
    /// flight is the open one whose host is the nearest ancestor of this process.
    pub fn own(&self) -> Option<State> {
        let announced: Vec<_> = environment::sessions().filter_map(|(_, id)| self.get(&id)).collect();
        if announced.is_empty() && environment::sessions().next().is_some() {
            // A session whose hooks do not run, perhaps started by one whose hooks do.
            return None;
        }
        let open = announced.into_iter().filter(|flight| !flight.ended).max_by_key(|flight| flight.updated);
        open.or_else(|| {
            let mut open: Vec<_> = self.all().into_iter().filter(|flight| !flight.ended).collect();
            if open.is_empty() {
                return None;
            }
            // An editor that hosts an agent is also an ancestor of the person's terminal in it.
            let in_terminal = std::io::IsTerminal::is_terminal(&std::io::stdin());
            open.retain(|flight| !(in_terminal && flight.host.is_some_and(|host| host.quirks().is_editor)));
            let hosting = |ancestor: Client| open.iter().position(|flight| flight.client.as_ref() == Some(&ancestor));
            Client::ancestors().find_map(hosting).map(|index| open.swap_remove(index))
        })
    }

    /// The flight that a unique prefix of its id names.
    pub fn named(&self, prefix: &str) -> Result<State> {
        let by_prefix = || one_by_prefix(self.all(), |flight| &flight.id, prefix, "flight", "status --all");
        self.get(prefix).map_or_else(by_prefix, Ok)
    }

    /// The flight that a command is about: the one named, else its own, else this worktree's latest, a live one first.
    pub fn choose(&self, named: Option<&str>) -> Result<State> {
        if let Some(prefix) = named {
            return self.named(prefix);
        }
        let latest = || {
            let hosted = self.here().into_iter().filter(|flight| flight.host.is_some());
            hosted.min_by_key(|flight| !flight.is_live())
        };
        let none = || Error::new("no agent has flown in this worktree").hint("set one up with `git flightwake init`");
        self.own().or_else(latest).ok_or_else(none)
    }

    /// Forgets flights that are old, or too many. A live one is kept whatever the count.
    pub fn prune(&self) {
        let written = |dir: &Path| dir.join(STATE).metadata().or_else(|_| dir.metadata()).ok()?.modified().ok();
        let mut folders: Vec<(SystemTime, _)> = self.folders().filter_map(|dir| Some((written(&dir)?, dir))).collect();
        folders.sort_by(|a, b| b.cmp(a));
        for (rank, (written, dir)) in folders.into_iter().enumerate() {
            let live = || locked::peek(&dir.join(STATE)).is_some_and(|flight: State| flight.is_live());
            if written.elapsed().is_ok_and(|age| age > KEPT_FOR) || rank >= MOST_KEPT && !live() {
                let _ = fs::remove_dir_all(&dir);
            }
        }
    }
}

/// One flight, locked. Nothing is kept until [`Flight::save`].
pub struct Flight {
    pub state: State,
    pub is_new: bool,
    dir: PathBuf,
    file: Locked,
    unwritten: Vec<Logged>,
}

impl Flight {
    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// Adds to the journal. Any text in `what` must have been masked.
    pub fn log(&mut self, what: What) {
        let line = Logged { at: Utc::now(), turn: self.state.turn, what };
        self.state.work.apply(&line);
        self.unwritten.push(line);
    }

    /// The whole journal. This grows with the flight, so it is not for a hook's usual path.
    pub fn history(&self) -> Vec<Logged> {
        let mut lines = journal::read(&self.dir);
        lines.extend(self.unwritten.iter().cloned());
        lines
    }

    /// True once for each `key` in a flight, among the last 500.
    pub fn first_time(&mut self, key: impl std::hash::Hash) -> bool {
        let (key, said) = (digest(key), &mut self.state.said);
        let first = !said.contains(&key);
        if first {
            said.push_front(key);
            said.truncate(500);
        }
        first
    }

    /// Whether [`Self::first_time`] has been given this key.
    pub fn has_said(&self, key: impl std::hash::Hash) -> bool {
        self.state.said.contains(&digest(key))
    }

    /// As [`Self::first_time`], for sparing a look-up. These keys are many, so they are forgotten sooner and apart.
    pub fn first_look(&mut self, key: impl std::hash::Hash) -> bool {
        let (key, looked_up) = (digest(key), &mut self.state.looked_up);
        let first = !looked_up.contains(&key);
        if first {
            keep_latest(looked_up, key, 64);
        }
        first
    }

    pub fn save(&mut self) -> Result<()> {
        if !self.unwritten.is_empty() {
            journal::append(&self.dir, &std::mem::take(&mut self.unwritten))?;
        }
        self.file.save(&self.state)
    }
}
