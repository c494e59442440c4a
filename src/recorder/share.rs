//! `sync`: fetching the team's entries, and publishing those whose work is public.

use std::io::IsTerminal;
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::publish::Publication;
use super::{Choice, Recorder};
use crate::entry::{Content, Entry, Kind, Stored};
use crate::error::{Error, Result};
use crate::git::Head;
use crate::git::transfer::RemoteConnection;
use crate::history::{History, WANTED};
use crate::store::sync::fetch_visitor;
use crate::store::{RemoteTip, Scope, Store, faults};

/// How long the remote may take when a person is waiting for their push, and when nobody is at a terminal.
pub(super) const HOOK_PATIENCE: Duration = Duration::from_secs(10);
const UNATTENDED_PATIENCE: Duration = Duration::from_secs(120);

#[derive(Clone, Debug, Default)]
pub struct Synced {
    /// How many entries were new here.
    pub fetched: usize,
    pub published: Vec<Stored>,
}

impl Recorder {
    /// The way to `remote`, giving up after `flightwake.timeout` seconds or else after `patience`.
    pub(super) fn connect_to<'a>(
        &'a self,
        remote: &'a str,
        patience: Option<Duration>,
    ) -> Result<RemoteConnection<'a>> {
        let unattended = || (!std::io::stderr().is_terminal()).then_some(UNATTENDED_PATIENCE);
        let set =
            self.repo().config_number("flightwake.timeout")?.map(|seconds| Duration::from_secs(seconds.min(86_400)));
        Ok(RemoteConnection {
            repo: self.repo(),
            remote,
            until: set.or(patience).or_else(unattended).map(|patience| Instant::now() + patience),
        })
    }

    pub(super) fn connect(&self, patience: Option<Duration>) -> Result<RemoteConnection<'_>> {
        self.connect_to(&self.store().required_remote()?.name, patience)
    }

    /// Brings the remote's entries into the local log and the notes. Returns how many are new.
    pub fn fetch(&self) -> Result<usize> {
        let before = self.store().count_entries()?;
        self.fetch_logs()?;
        self.learn_remote()?;
        self.merge_fetched_quietly();
        Ok(self.store().count_entries()?.saturating_sub(before))
    }

    /// Fetches the log, and whatever else a partial clone needs to place its entries.
    pub(super) fn fetch_logs(&self) -> Result<()> {
        self.store().fetch(&self.store().required_origin()?, &self.connect(None)?)?;
        for destination in self.store().destinations()?.iter().filter(|destination| !destination.is_fetched) {
            self.store().fetch(destination, &self.connect_to(destination.address(), None)?)?;
        }
        self.fetch_wanted()
    }

    /// Asks the remote for its branches, and fetches the history that this clone lacks to place the entries.
    pub(super) fn learn_remote(&self) -> Result<Vec<RemoteTip>> {
        let origin = self.store().required_origin()?;
        let tips = self.ask(&origin, &self.connect(None)?)?;
        if let Err(error) = self.fetch_history_for_entries() {
            faults::note(self.repo(), "fetching history", &error.message);
        }
        self.remember_answer(&origin, &tips)?;
        Ok(tips)
    }

    pub(super) fn fetch_wanted(&self) -> Result<()> {
        self.history.refresh()?;
        self.store().fetch_objects(&self.connect(None)?, &self.store().marked(WANTED)?)?;
        self.history.refresh()
    }

    /// Takes what was fetched into the local log, and brings the notes up to date. It uses no network.
    pub fn merge_fetched(&self) -> Result<()> {
        // Both make commits, and reading needs neither.
        if self.repo().author().is_ok() {
            self.store().adopt()?;
            self.history.refresh()?;
            self.update_notes()?;
        }
        Ok(())
    }

    /// As [`Self::merge_fetched`]. What it updates is derived, so its failure must not fail an exchange that has succeeded.
    pub(super) fn merge_fetched_quietly(&self) {
        if let Err(error) = self.merge_fetched() {
            faults::note(self.repo(), "notes", &error.message);
        }
    }

    pub fn sync(&self, choice: &Choice) -> Result<Synced> {
        let (store, is_private) = (self.store(), self.refuse_if_private(choice)?);
        let before = store.count_entries()?;
        self.fetch_logs()?;
        let mut synced = Synced { fetched: store.count_entries()?.saturating_sub(before), ..Synced::default() };
        let on_origin = self.learn_remote()?;
        if self.repo().author().is_ok() {
            store.hold_vanished()?;
            self.attach_overdue()?;
            self.describe_tips(&self.own_branches_among(&on_origin)?)?;
            let found =
                self.pull_request_tips().into_iter().map(|anchor| self.entry(Kind::Tip, Content::default(), anchor));
            self.append(&found.collect::<Result<Vec<_>>>()?)?;
        }
        // One destination that fails does not keep the entries from the others.
        let mut failure = None;
        for destination in store.destinations()?.iter().filter(|_| !is_private) {
            let publication =
                Publication::on_demand(self, destination, destination.is_fetched.then(|| on_origin.clone()));
            match publication.publish(&self.connect_to(destination.address(), None)?, choice) {
                Ok(published) => synced.published.extend(published),
                Err(error) => failure = failure.or(Some(error)),
            }
        }
        let mut seen = std::collections::HashSet::new();
        synced.published.retain(|entry| seen.insert(entry.blob));
        self.merge_fetched_quietly();
        store.scrub()?;
        failure.map_or(Ok(synced), Err)
    }

    /// The remote's tips of the local branches, where the local branch has that tip or takes its commits from there.
    fn own_branches_among(&self, tips: &[RemoteTip]) -> Result<Vec<Head>> {
        let mut own = Vec::new();
        for tip in tips.iter().filter(|tip| self.repo().has_object(tip.commit)) {
            if self.history.is_own_branch(tip)? {
                own.push(Head { commit: Some(tip.commit), branch: Some(tip.name.clone()) });
            }
        }
        Ok(own)
    }

    /// Writes the tip entries that these branches need: to pin their early entries, and to be known after a squash.
    pub(super) fn describe_tips(&self, tips: &[Head]) -> Result<()> {
        let mut entries = Vec::new();
        for tip in tips {
            let mut anchors = self.reading(|| self.history.pins_for(tip, true))?;
            if anchors.is_empty() {
                anchors.extend(self.reading(|| self.history.undescribed_tip(tip))?);
            }
            for anchor in anchors {
                entries.push(self.entry(Kind::Tip, Content::default(), anchor)?);
            }
        }
        self.append(&entries).map(drop)
    }

    /// The entries of the log at `url` that are on commits merged here: in HEAD, or in the remote's main line.
    pub fn merged_from(&self, url: &str) -> Result<Vec<Stored>> {
        let no_log = || Error::new(format!("{url} has no log")).hint("ask its owner to run `git flightwake sync`");
        let visitor = fetch_visitor(&self.connect_to(url, None)?)?.ok_or_else(no_log)?;
        let store =
            Store::open_in(self.store().shared_repo(), Scope { visitor: Some(visitor), published_only: false })?;
        let history = History::at(Rc::new(store), self.head())?;
        let merged = [self.head().commit, history.trunk_on_remote()?].map(|commit| Head { commit, branch: None });
        let mut visiting = history.store().visiting()?;
        // A stranger may add to the log, and may not erase from it.
        visiting.retain(|entry| entry.header.kind != Kind::Redact && !entry.header.anchor.guest);
        history.may_go(&visiting, &history.work_of(merged)?, None)
    }

    /// Takes entries from another log into this one, under the same ids.
    pub fn take(&self, entries: &[Stored]) -> Result<()> {
        self.append(&entries.iter().map(|stored| stored.entry.clone()).collect::<Vec<Entry>>()).map(drop)
    }
}
