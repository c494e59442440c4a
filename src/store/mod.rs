//! The store: the log of entries, its notes, its index, and its exchange with the remote.
//!
//! The set of entries is the union of the local log and what was fetched. Only the log is truth: the index follows the
//! tips by difference whenever the store is opened, and the notes are rewritten from the index.

pub mod copy;
mod database;
mod destination;
pub mod faults;
pub mod files;
mod index;
mod log;
mod loss;
pub mod notes;
mod progress;
mod publish;
mod query;
pub mod remote;
pub mod repair;
pub mod sync;
pub mod team;

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::{Rc, Weak};

pub use database::{Database, discard_databases};
pub use destination::{Destination, Estimate, RemoteTip};
pub use progress::Progress;
pub use query::{Cue, Listed, Problem};

use self::remote::Remote;
use self::team::TeamSettings;
use crate::error::{Context, Result};
use crate::git::{Oid, Repo, WriteLock};

pub const LOG_REF: &str = "refs/flightwake/log";
pub const NOTES_REF: &str = "refs/notes/flightwake";

/// A log that the store reads. The index keeps, for each entry, a bit for each source that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Source {
    Local,
    /// What `git fetch` brought of the remote's log ref.
    Fetched,
    /// The same, for the branch transport.
    FetchedBranch,
    /// The remote's tip when we last saw it, kept where `fetch --prune` cannot remove it.
    Published,
    /// Someone else's log, read for one command.
    Visitor,
}

impl Source {
    const ALL: [Source; 5] = [Self::Local, Self::Fetched, Self::FetchedBranch, Self::Published, Self::Visitor];

    fn bit(self) -> u8 {
        1 << self as u8
    }
}

type Tips = [Option<Oid>; Source::ALL.len()];

/// Which logs to read. Any but the default has an index that lasts for one command only.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scope {
    /// Someone else's log, besides.
    pub visitor: Option<Oid>,
    /// Only what the remote has now.
    pub published_only: bool,
}

impl Scope {
    fn is_usual(self) -> bool {
        self.visitor.is_none() && !self.published_only
    }
}

pub struct Store {
    repo: Rc<Repo>,
    db: Database,
    remote: Option<Remote>,
    scope: Scope,
    tips: Cell<Tips>,
    lock: RefCell<Weak<WriteLock>>,
    landing: RefCell<log::Landing>,
    team: OnceCell<TeamSettings>,
}

impl Store {
    pub fn open(repo: Rc<Repo>) -> Result<Self> {
        Self::open_in(repo, Scope::default())
    }

    pub fn open_in(repo: Rc<Repo>, scope: Scope) -> Result<Self> {
        let remote = Remote::of(&repo)?;
        let db = Database::open(&repo, "index", index::SCHEMA)?;
        let (tips, lock, landing) = Default::default();
        let store = Self { repo, db, remote, scope, tips, lock, landing, team: OnceCell::new() };
        if !scope.is_usual() && store.read_tips()? != read_tips(&store.repo, store.remote.as_ref())? {
            store.db.detach()?;
        }
        store.refresh()?;
        Ok(store)
    }

    /// Uses these team settings in place of the work tree's.
    pub fn with_team(self, settings: TeamSettings) -> Self {
        Self { team: settings.into(), ..self }
    }

    /// The team settings, read on first use.
    pub fn team(&self) -> &TeamSettings {
        self.team.get_or_init(|| TeamSettings::of(&self.repo))
    }

    pub fn repo(&self) -> &Repo {
        &self.repo
    }

    pub fn shared_repo(&self) -> Rc<Repo> {
        Rc::clone(&self.repo)
    }

    pub fn db(&self) -> &Database {
        &self.db
    }

    pub fn remote(&self) -> Option<&Remote> {
        self.remote.as_ref()
    }

    /// Whether there is any log, local or fetched.
    pub fn exists(&self) -> bool {
        self.tips.get().iter().any(Option::is_some)
    }

    /// Whether a log has ever come from the remote or gone to it.
    pub fn has_fetched(&self) -> bool {
        self.tips.get()[1..].iter().any(Option::is_some)
    }

    /// Whether the remote has been asked for its log, even if it had none.
    pub fn has_asked_remote(&self) -> bool {
        self.asked_marker().exists()
    }

    /// When `sync`, `init` or a push last fetched the remote's log.
    pub fn last_asked_remote(&self) -> Option<std::time::SystemTime> {
        self.asked_marker().metadata().ok()?.modified().ok()
    }

    fn asked_marker(&self) -> std::path::PathBuf {
        self.repo.private_dir().join("asked")
    }

    /// Changes whenever the set of entries may have.
    pub fn version(&self) -> Oid {
        version_of(&self.tips.get())
    }

    /// [`Self::version`], from the refs alone.
    pub fn version_of(repo: &Repo) -> Result<Oid> {
        Ok(version_of(&read_tips(repo, Remote::of(repo)?.as_ref())?))
    }

    /// Waits for the turn to write, and reads what earlier writers wrote. Nested calls share one turn.
    pub fn lock(&self) -> Result<Rc<WriteLock>> {
        if let Some(lock) = self.lock.borrow().upgrade() {
            return Ok(lock);
        }
        self.db.let_writers_in()?;
        let lock = Rc::new(self.repo.write_lock()?);
        self.lock.replace(Rc::downgrade(&lock));
        self.refresh()?;
        Ok(lock)
    }

    fn tip(&self, source: Source) -> Option<Oid> {
        self.tips.get()[source as usize]
    }

    fn read_tips(&self) -> Result<Tips> {
        let mut tips = read_tips(&self.repo, self.remote.as_ref())?;
        tips[Source::Local as usize] = self.landing_tip().or(tips[Source::Local as usize]);
        tips[Source::Visitor as usize] = self.scope.visitor;
        if self.scope.published_only {
            (tips[Source::Local as usize], tips[Source::Published as usize]) = (None, None);
        }
        Ok(tips)
    }

    fn tree_of(&self, tip: Option<Oid>) -> Result<Option<Oid>> {
        // gix can miss an object while `git gc` is moving it, and finds it at the next look.
        let commit = |tip| self.repo.commit(tip).or_else(|_| self.repo.commit(tip)).context(|| "cannot read the log");
        tip.map(|tip| Ok(commit(tip)?.tree)).transpose()
    }
}

/// A broken ref counts as absent, so that commands still work and can report it.
fn read_tips(repo: &Repo, remote: Option<&Remote>) -> Result<Tips> {
    let mut tips = Tips::default();
    tips[Source::Local as usize] = repo.ref_state(LOG_REF)?.commit();
    for (source, name) in remote.into_iter().flat_map(remote_refs) {
        tips[source as usize] = repo.ref_state(&name)?.commit();
    }
    Ok(tips)
}

fn remote_refs(remote: &Remote) -> [(Source, String); 3] {
    [
        (Source::Fetched, remote.fetched_ref()),
        (Source::FetchedBranch, remote.fetched_branch()),
        (Source::Published, remote.published_ref()),
    ]
}

fn version_of(tips: &Tips) -> Oid {
    Oid::digest(tips.iter().map(|tip| tip.as_ref().map_or(&[][..], Oid::as_bytes)))
}

/// Deletes every local trace: the log, its second copy, the notes, what was fetched, the index and the journal.
pub fn purge(repo: &Repo) -> Result<()> {
    let ours = repo.refs_under("refs/flightwake/")?.into_iter().map(|(name, _)| name);
    let fetched = Remote::of(repo)?.map(|remote| remote.fetched_branch());
    for name in ours.chain([LOG_REF, NOTES_REF].map(str::to_owned)).chain(fetched) {
        repo.remove_broken_ref(&name)?;
    }
    match std::fs::remove_dir_all(repo.private_dir()) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(()),
        removed => removed.context(|| format!("cannot remove {}", repo.private_dir().display())),
    }
}
