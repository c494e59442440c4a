//! `sync`: fetching the team's entries, and publishing those whose work is public.

use std::io::IsTerminal;
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::Recorder;
use crate::entry::{Content, Entry, Kind, Stored};
use crate::error::{Error, Result};
use crate::git::Head;
use crate::git::transfer::Line;
use crate::history::{History, WANTED};
use crate::store::remote::is_private;
use crate::store::sync::fetch_visitor;
use crate::store::{Scope, Store};

/// How long the remote may take when a person is waiting for their push, and when nobody is at a terminal.
pub(super) const HOOK_PATIENCE: Duration = Duration::from_secs(10);
const UNATTENDED_PATIENCE: Duration = Duration::from_secs(120);

/// Which held entries to publish.
#[derive(Clone, Debug, Default)]
pub enum Choice {
    /// Those whose work is on the remote.
    #[default]
    Ready,
    /// Those too, and these items on purpose.
    Named(Vec<String>),
    All,
}

#[derive(Clone, Debug, Default)]
pub struct Synced {
    /// How many entries were new here.
    pub fetched: usize,
    pub published: Vec<Stored>,
}

impl Recorder {
    /// The way to `remote`, giving up after `flightwake.timeout` seconds or else after `patience`.
    pub(super) fn line_to<'a>(&'a self, remote: &'a str, patience: Option<Duration>) -> Result<Line<'a>> {
        let unattended = || (!std::io::stderr().is_terminal()).then_some(UNATTENDED_PATIENCE);
        let set =
            self.repo().config_number("flightwake.timeout")?.map(|seconds| Duration::from_secs(seconds.min(86_400)));
        Ok(Line {
            repo: self.repo(),
            remote,
            until: set.or(patience).or_else(unattended).map(|patience| Instant::now() + patience),
        })
    }

    pub(super) fn line(&self, patience: Option<Duration>) -> Result<Line<'_>> {
        self.line_to(&self.store().required_remote()?.name, patience)
    }

    /// Brings the remote's entries into the local log and the notes. Returns how many are new.
    pub fn fetch(&self) -> Result<usize> {
        let before = self.store().count_entries()?;
        self.fetch_logs()?;
        self.settle()?;
        Ok(self.store().count_entries()?.saturating_sub(before))
    }

    /// Fetches the log, and whatever else a partial clone needs to place its entries.
    pub(super) fn fetch_logs(&self) -> Result<()> {
        self.store().fetch(&self.line(None)?)?;
        self.fetch_wanted()
    }

    pub(super) fn fetch_wanted(&self) -> Result<()> {
        self.history.refresh()?;
        self.store().fetch_objects(&self.line(None)?, &self.store().marked(WANTED)?)?;
        self.history.refresh()
    }

    /// Takes what was fetched into the local log, and brings the notes up to date. It uses no network.
    pub fn settle(&self) -> Result<()> {
        // Both make commits, and reading needs neither.
        if self.repo().author().is_ok() {
            self.store().adopt(false)?;
            self.history.refresh()?;
            self.update_notes()?;
        }
        Ok(())
    }

    /// The held entries that `choice` would publish, as far as is known without asking the remote.
    pub fn leaving(&self, choice: &Choice) -> Result<Vec<Stored>> {
        if is_private(self.repo())? {
            return match choice {
                Choice::Ready => Ok(Vec::new()),
                _ => Err(Error::new("this clone is private, so it publishes nothing")
                    .hint("to change that: git config flightwake.private false")),
            };
        }
        self.history.refresh()?;
        let held = self.store().held()?;
        let mut named = Vec::new();
        match choice {
            Choice::All => return Ok(held),
            Choice::Ready => {}
            Choice::Named(names) => {
                for name in names {
                    named.extend(self.with_partner(&self.find(name)?)?.iter().map(|item| item.id));
                }
            }
        }
        let is_named = |entry: &Stored| named.contains(&entry.header.target.unwrap_or(entry.id()));
        let (mut going, rest): (Vec<_>, Vec<_>) = held.into_iter().partition(is_named);
        let public = self.history.on_remote(&rest)?;
        going.extend(self.history.travelling(rest, &public)?);
        Ok(going)
    }

    /// How many entries wait only for a `sync`, since their work is on the remote.
    pub fn ready(&self) -> Result<usize> {
        if self.store().remote().is_none() || self.unpublished()? == 0 {
            return Ok(0);
        }
        Ok(self.leaving(&Choice::Ready)?.iter().filter(|entry| !entry.header.kind.is_bookkeeping()).count())
    }

    pub fn sync(&self, choice: &Choice) -> Result<Synced> {
        let (store, remote) = (self.store(), self.store().required_remote()?);
        let before = store.count_entries()?;
        self.fetch_logs()?;
        let mut synced = Synced { fetched: store.count_entries()?.saturating_sub(before), ..Synced::default() };
        if self.repo().author().is_ok() {
            let mut pushed = Vec::new();
            for (tip, _) in self.history.branch_tips()?.into_iter().filter(|(_, is_local)| *is_local) {
                let commit = self.repo().resolve(&remote.tracking(tip.branch.as_deref().unwrap_or_default()))?;
                pushed.extend(commit.map(|_| Head { commit, ..tip }));
            }
            self.describe_tips(&pushed)?;
            let found =
                self.pull_request_tips().into_iter().map(|anchor| self.entry(Kind::Tip, Content::default(), anchor));
            self.append(&found.collect::<Result<Vec<_>>>()?)?;
        }
        if is_private(self.repo())? {
            self.leaving(choice)?;
        } else {
            synced.published = store.publish(&self.line(None)?, &|| self.leaving(choice), true)?;
        }
        self.settle()?;
        store.scrub()?;
        Ok(synced)
    }

    /// Writes a tip entry for each branch that needs one to be known again after a squash.
    pub(super) fn describe_tips(&self, tips: &[Head]) -> Result<()> {
        let mut entries = Vec::new();
        for tip in tips {
            if let Some(anchor) = self.reading(|| self.history.undescribed_tip(tip))? {
                entries.push(self.entry(Kind::Tip, Content::default(), anchor)?);
            }
        }
        self.append(&entries).map(drop)
    }

    /// The entries of the log at `url` that are on commits merged here: in HEAD, or in the remote's main line.
    pub fn merged_from(&self, url: &str) -> Result<Vec<Stored>> {
        let no_log = || Error::new(format!("{url} has no log")).hint("ask its owner to run `git flightwake sync`");
        let visitor = fetch_visitor(&self.line_to(url, None)?)?.ok_or_else(no_log)?;
        let store =
            Store::open_in(self.store().shared_repo(), Scope { visitor: Some(visitor), published_only: false })?;
        let history = History::at(Rc::new(store), self.head())?;
        let merged = [self.head().commit, history.trunk_on_remote()?].map(|commit| Head { commit, branch: None });
        let mut visiting = history.store().visiting()?;
        // A stranger may add to the log, and may not erase from it.
        visiting.retain(|entry| entry.header.kind != Kind::Redact && !entry.header.anchor.guest);
        history.travelling(visiting, &history.public(merged)?)
    }

    /// Takes entries from another log into this one, under the same ids.
    pub fn take(&self, entries: &[Stored]) -> Result<()> {
        self.append(&entries.iter().map(|stored| stored.entry.clone()).collect::<Vec<Entry>>()).map(drop)
    }
}
