//! The log's exchange with the remote. Which entries may go is the caller's choice.
//!
//! Publishing builds one commit on the remote's tip. The local log then becomes that tip plus what is held back, so
//! the shared history is a straight line, and no local commit ever leaves.

use std::time::Duration;

use super::index::{ERASED, NOT_FETCHED};
use super::log::{local_commit, subject};
use super::remote::{LOG_BRANCH, Remote, Transport};
use super::{LOG_REF, NOTES_REF, Progress, Source, Store};
use crate::entry::Stored;
use crate::error::{Context, Error, Result};
use crate::git::Oid;
use crate::git::transfer::{Line, Pushed};

const MAX_TRIES: u32 = 30;

/// A path in a log's tree, and the blob to put there, or none to remove it.
type Edit = (String, Option<Oid>);

impl Transport {
    fn source(self) -> Source {
        match self {
            Self::Ref => Source::Fetched,
            Self::Branch => Source::FetchedBranch,
        }
    }
}

/// Refspecs for both transports. They are globs, so that a remote with no log is no error.
fn log_refspecs(for_ref: &str, for_branch: &str) -> [String; 2] {
    [format!("+{LOG_REF}*:{for_ref}*"), format!("+refs/heads/{LOG_BRANCH}*:{for_branch}*")]
}

/// The log at someone else's remote, if it has one. No ref is left behind.
pub fn fetch_visitor(line: &Line<'_>) -> Result<Option<Oid>> {
    let names = ["log", "branch"].map(|name| format!("refs/flightwake/visitor/{}/{name}", std::process::id()));
    line.fetch_logs(&log_refspecs(&names[0], &names[1])).context(|| format!("cannot fetch from {}", line.remote))?;
    let tip = line.repo.resolve(&names[0])?.or(line.repo.resolve(&names[1])?);
    names.iter().try_for_each(|name| line.repo.delete_ref(name))?;
    Ok(tip)
}

impl Store {
    pub fn required_remote(&self) -> Result<&Remote> {
        let names = self.repo.remote_names();
        match &self.remote {
            Some(remote) if names.contains(&remote.name) => Ok(remote),
            Some(remote) => {
                Err(Error::new(format!("flightwake.remote names '{}', and there is no such remote", remote.name))
                    .hint("git config flightwake.remote NAME"))
            }
            None if names.is_empty() => {
                Err(Error::new("this repository has no remote").hint("git remote add origin URL"))
            }
            None => Err(Error::new("there are several remotes, and none is origin")
                .hint("choose one: git config flightwake.remote NAME")),
        }
    }

    /// Whether the remote had a log when last asked.
    pub fn remote_has_log(&self) -> bool {
        self.tip(Source::Fetched).or(self.tip(Source::FetchedBranch)).is_some()
    }

    pub fn fetch(&self, line: &Line<'_>) -> Result<()> {
        let remote = self.required_remote()?;
        let refspecs = log_refspecs(&remote.fetched_ref(), &remote.fetched_branch());
        // Another fetch in this clone may hold the ref's lock, or have just moved it.
        let fetched = Progress::announcing("Fetching entries", || line.fetch_logs(&refspecs));
        let is_contended = fetched.as_ref().is_err_and(|error| error.message.contains(&remote.fetched_ref()));
        if is_contended { line.fetch_logs(&refspecs) } else { fetched }
            .context(|| format!("cannot fetch from {}", remote.name))?;
        self.refresh()?;
        std::fs::create_dir_all(self.repo.private_dir()).and_then(|()| std::fs::write(self.asked_marker(), ""))?;
        let left_out: Vec<_> =
            self.problems()?.into_iter().filter(|p| p.text.ends_with(NOT_FETCHED)).map(|p| p.blob).collect();
        self.fetch_objects(line, &left_out)
    }

    /// Fetches what a partial clone lacks, and reads everything again with it.
    pub fn fetch_objects(&self, line: &Line<'_>, objects: &[Oid]) -> Result<()> {
        if objects.is_empty() || !self.repo.is_partial() {
            return Ok(());
        }
        line.fetch_objects(objects).context(|| "cannot fetch what this partial clone lacks")?;
        self.db.reset()?;
        self.refresh()
    }

    /// The setting, or else the way that the team already uses.
    fn transport(&self) -> Result<Transport> {
        let is_on_branch = self.tip(Source::Fetched).is_none() && self.tip(Source::FetchedBranch).is_some();
        Ok(Transport::chosen(&self.repo)?.unwrap_or(if is_on_branch { Transport::Branch } else { Transport::Ref }))
    }

    /// Adds what `choose` returns to the remote's log, and returns that. After a lost race it fetches and chooses
    /// again. Only with `restore` does it put back entries that have vanished from there.
    pub fn publish(
        &self,
        line: &Line<'_>,
        choose: &dyn Fn() -> Result<Vec<Stored>>,
        restore: bool,
    ) -> Result<Vec<Stored>> {
        let remote = self.required_remote()?;
        let mut has_fetched = restore;
        for attempt in 0..MAX_TRIES {
            let transport = self.transport()?;
            let (source, going) = (transport.source(), choose()?);
            let (vanished, erased) = (self.vanished()?, self.erased_in(source)?);
            if going.is_empty() && erased.is_empty() && (vanished.is_empty() || !restore) {
                return Ok(going);
            }
            if !vanished.is_empty() && !restore {
                if std::mem::replace(&mut has_fetched, true) {
                    return Err(Error::new(format!("entries that were published have vanished from {}", remote.name))
                        .hint("if that was a mistake, `git flightwake sync` puts them back"));
                }
                self.fetch(line)?;
                continue;
            }
            let tip = self.tip(source);
            if transport == Transport::Branch && tip.is_none() && line.list(&["refs/heads/*"])?.is_empty() {
                // A server makes the first branch that it receives its default.
                return Err(Error::new(format!(
                    "{} has no branch yet, and the log must not be its first",
                    remote.name
                ))
                .hint("push your code, then run `git flightwake sync`"));
            }
            let restored = vanished
                .iter()
                .filter_map(|(_, blob)| self.entry(*blob.as_ref()?).transpose())
                .collect::<Result<Vec<_>>>()?;
            let batch = self.repo.batch();
            let parent = tip.filter(|_| erased.is_empty());
            let edits = going.iter().map(|entry| (entry.path(), Some(entry.blob))).chain(vanished).chain(erased);
            let commit = batch
                .commit(batch.tree(self.tree_of(tip)?, edits)?, parent, &subject("publish", &going), true)
                .map_err(|error| error.hint("once git can make that commit, run `git flightwake sync`"))?;
            batch.sync()?;
            match Progress::announcing("Publishing entries", || line.push(&transport.remote_ref(), tip, commit))
                .context(|| format!("cannot push to {}", remote.name))?
            {
                Pushed::Done => {
                    let name = if transport == Transport::Ref { remote.fetched_ref() } else { remote.fetched_branch() };
                    let lock = self.lock()?;
                    // If it has moved meanwhile, a fetch has brought this commit or a later one.
                    self.repo.swap_ref(&lock, &name, tip, commit, true)?;
                    self.refresh()?;
                    self.adopt(restore)?;
                    return Ok([going, restored].concat());
                }
                Pushed::LostRace => {
                    let jitter = u64::from(commit.as_bytes()[0]) * u64::from(attempt.min(8)) / 8;
                    std::thread::sleep(Duration::from_millis(jitter));
                    self.fetch(line)?;
                    has_fetched = true;
                }
                Pushed::Refused(reason) => {
                    // The team may use the branch, which this clone has not seen yet.
                    if !std::mem::replace(&mut has_fetched, true)
                        && self.fetch(line).is_ok()
                        && self.transport()? != transport
                    {
                        continue;
                    }
                    let refused = Error::new(format!("{} refused {}: {reason}", remote.name, transport.remote_ref()));
                    return Err(match transport {
                        Transport::Ref => {
                            refused.hint("if it takes only branches: git config flightwake.transport branch")
                        }
                        Transport::Branch => refused.hint(format!("ask for the right to push the branch {LOG_BRANCH}")),
                    });
                }
            }
        }
        Err(Error::new(format!("others kept publishing to {} first", remote.name))
            .hint("run `git flightwake sync` again"))
    }

    /// What the remote had when we last published, and no longer has.
    fn vanished(&self) -> Result<Vec<Edit>> {
        let source = self.transport()?.source();
        self.beyond(source, Source::Published, Source::Fetched.bit() | Source::FetchedBranch.bit())
    }

    /// The blobs that `other` has and `base` lacks, but for the erased and those in a source with one of `known`.
    fn beyond(&self, base: Source, other: Source, known: u8) -> Result<Vec<Edit>> {
        let mut edits = Vec::new();
        if self.tip(other).is_some() {
            self.db.read(|| {
                self.repo.each_changed_blob(
                    self.tree_of(self.tip(base))?,
                    self.tree_of(self.tip(other))?,
                    &mut |change| {
                        if let Some(blob) = change.new
                            && self.sources_of(blob)? & known == 0
                            && !self.has_mark(ERASED, blob)?
                        {
                            edits.push((change.path, Some(blob)));
                        }
                        Ok(())
                    },
                )
            })?;
        }
        Ok(edits)
    }

    /// The removals that clear a log of erased blobs.
    fn erased_in(&self, source: Source) -> Result<Vec<Edit>> {
        let sql = "SELECT blob FROM entries WHERE bytes IS NULL AND problem IS NULL AND sources & ?";
        let erased: Vec<Oid> = self.db.column(sql, [source.bit()])?;
        let mut edits = Vec::new();
        if !erased.is_empty() {
            self.repo.each_changed_blob(None, self.tree_of(self.tip(source))?, &mut |change| {
                edits.extend(change.new.filter(|blob| erased.contains(blob)).map(|_| (change.path, None)));
                Ok(())
            })?;
        }
        Ok(edits)
    }

    /// Makes the local log the remote's tip plus what is held back, so that it has all that was fetched. While
    /// entries are missing from the remote it waits, unless `despite_vanished`.
    pub fn adopt(&self, despite_vanished: bool) -> Result<()> {
        let source = self.transport()?.source();
        let is_done = || {
            self.tip(source).is_none()
                || (self.tip(source) == self.tip(Source::Published) && self.tip(Source::Local).is_some())
        };
        let (Some(remote), false) = (&self.remote, is_done()) else { return Ok(()) };
        let lock = self.lock()?;
        let Some(tip) = self.tip(source) else { return Ok(()) };
        if !self.erased_in(source)?.is_empty() || (!despite_vanished && !self.vanished()?.is_empty()) {
            return Ok(());
        }
        let was_erased = !self.erased_in(Source::Local)?.is_empty() || !self.erased_in(Source::Published)?.is_empty();
        let kept = [Source::Local, Source::Published].map(|other| self.beyond(source, other, source.bit()));
        let kept = kept.into_iter().collect::<Result<Vec<_>>>()?.concat();
        let mut local = tip;
        if !kept.is_empty() {
            let batch = self.repo.batch();
            local = local_commit(
                &batch,
                batch.tree(self.tree_of(Some(tip))?, kept)?,
                Some(tip),
                "chore(flightwake): hold back unpublished entries",
            )?;
            batch.sync()?;
        }
        if self.repo.swap_ref(&lock, LOG_REF, self.tip(Source::Local), local, true)? {
            self.repo.set_ref(&lock, &remote.published_ref(), tip)?;
        }
        if was_erased {
            self.forget_old_tips()?;
        }
        self.refresh()
    }

    /// Makes erased blobs unreachable from every ref of ours, whatever the remote still has.
    pub fn scrub(&self) -> Result<()> {
        let tainted = || -> Result<Vec<Source>> {
            let sources =
                Source::ALL.into_iter().map(|source| Ok((!self.erased_in(source)?.is_empty()).then_some(source)));
            sources.filter_map(Result::transpose).collect()
        };
        if tainted()?.is_empty() {
            return Ok(());
        }
        let lock = self.lock()?;
        let mut edits = self.erased_in(Source::Local)?;
        let tainted = tainted()?;
        for &source in &tainted {
            edits.extend(self.beyond(Source::Local, source, Source::Local.bit())?);
        }
        let batch = self.repo.batch();
        let tree = batch.tree(self.tree_of(self.tip(Source::Local))?, edits)?;
        let commit = local_commit(&batch, tree, None, "chore(flightwake): redact")?;
        batch.sync()?;
        self.repo.set_ref(&lock, LOG_REF, commit)?;
        for (source, name) in self.remote_refs() {
            if tainted.contains(&source) {
                self.repo.delete_ref(&name)?;
            }
        }
        self.forget_old_tips()?;
        self.refresh()
    }

    /// Whether the remote, as last fetched, still has a blob that a tombstone erases.
    pub fn remote_has_erased(&self) -> Result<bool> {
        Ok(!self.erased_in(self.transport()?.source())?.is_empty())
    }

    /// Whether any tombstone is known.
    pub fn has_erased(&self) -> Result<bool> {
        Ok(!self.marked(ERASED)?.is_empty())
    }

    /// Expires the reflogs through which an erased blob could still be reached.
    pub fn forget_old_tips(&self) -> Result<()> {
        let names = self.remote_refs().into_iter().map(|(_, name)| name).chain([LOG_REF, NOTES_REF].map(str::to_owned));
        names.into_iter().try_for_each(|name| self.repo.expire_reflog(&name))
    }

    fn remote_refs(&self) -> Vec<(Source, String)> {
        self.remote.iter().flat_map(super::remote_refs).collect()
    }
}
