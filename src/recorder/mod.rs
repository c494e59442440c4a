//! The library calls behind every door: the command line, MCP and the hooks.

mod briefing;
mod change;
mod ci;
mod deepen;
mod deferred;
mod evidence;
mod examine;
pub mod exchange;
mod hooks;
mod notes;
mod pending;
mod publish;
mod pulls;
mod push;
mod read;
mod record;
mod recovery;
mod redact;
pub mod run;
mod share;
mod state;
mod unfetched;
mod work;
mod write;

use std::path::Path;
use std::rc::Rc;

pub use change::Revision;
pub use ci::Base;
pub use deferred::GitEvent;
pub use evidence::Measured;
pub use examine::Trouble;
pub use publish::{Choice, Outlook};
pub use push::{Prospect, Push, PushVerdict, PushedRef};
pub use read::{Filter, Version};
pub use record::Wrapup;
pub use recovery::Damage;
pub use state::StateChange;
pub use write::{Draft, Written, required};

use crate::entry::Via;
use crate::error::Result;
use crate::git::{Head, Repo};
use crate::history::History;
use crate::render::Lang;
use crate::render::standing::Standing;
use crate::store::Store;

/// A repository's memory, as seen from its HEAD. It is cheap to open, and is opened anew for each command or event.
pub struct Recorder {
    history: History,
    via: Option<Via>,
}

impl Recorder {
    pub fn open(dir: &Path) -> Result<Self> {
        Self::of(Rc::new(Repo::discover(dir)?))
    }

    pub fn of(repo: Rc<Repo>) -> Result<Self> {
        let mut head = repo.head()?;
        // What is written at a conflict belongs to the branch being rebased.
        head.branch = head.branch.or_else(|| repo.rebasing_branch());
        let recorder = Self { history: History::at(Rc::new(Store::open(repo)?), head)?, via: None };
        recorder.try_to_finish_deferred();
        Ok(recorder)
    }

    /// The same memory, seen from another commit.
    pub fn at_head(&self, head: Head) -> Result<Self> {
        Ok(Self { history: self.history.at_head(head)?, via: self.via.clone() })
    }

    /// Says who is writing, for the header of each new entry.
    pub fn via(self, via: Via) -> Self {
        Self { via: Some(via), ..self }
    }

    pub fn repo(&self) -> &Repo {
        self.history.repo()
    }

    pub fn store(&self) -> &Store {
        self.history.store()
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn head(&self) -> Head {
        self.history.head()
    }

    /// Runs many queries at the price of one lock. `queries` must wait for nothing: no child, pipe or person.
    pub fn reading<T>(&self, queries: impl FnOnce() -> Result<T>) -> Result<T> {
        self.store().db().read(queries)
    }

    pub fn lang(&self) -> Lang {
        Lang::of(self.repo())
    }

    pub fn threshold(&self) -> Result<usize> {
        self.store().team().threshold(self.repo())
    }

    /// The STATE here, its health and its lag. It never scans the work tree.
    pub fn standing(&self) -> Result<Standing> {
        self.reading(|| self.read_standing())
    }

    fn read_standing(&self) -> Result<Standing> {
        let states = self.history.states()?;
        let record = states.first().and_then(|state| state.header.record);
        let lag = (!states.is_empty()).then(|| self.history.lag(None)).transpose()?;
        let threshold = self.threshold()?;
        let stale = lag.as_ref().filter(|lag| lag.count >= threshold);
        Ok(Standing {
            may_lack_entries: stale.map_or(Ok(false), |lag| self.may_lack_entries(lag))?,
            record: record.map(|id| self.item(id)).transpose()?.flatten().filter(|record| record.status.is_live()),
            lag,
            threshold,
            states,
        })
    }
}
