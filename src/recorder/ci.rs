//! Getting a fresh, shallow or partial checkout to where it gives the same answer as a full clone.
//! Nothing is written to the remote, and only what has been published counts.

use std::path::Path;
use std::rc::Rc;

use super::Recorder;
use crate::error::{Context, Error, Result};
use crate::git::{Oid, Repo};
use crate::history::History;
use crate::store::sync::fetch_visitor;
use crate::store::{Progress, Scope, Store};

/// How far a shallow clone is deepened at each step; the last takes all. The first are small because history fans
/// out: where branches are merged, a depth of 100 can be tens of thousands of commits.
const DEPTHS: [Option<u32>; 5] = [Some(6), Some(20), Some(100), Some(2000), None];

impl Recorder {
    /// Fetches what is needed to judge HEAD, against `base` if given, and with the log at `fork` besides the
    /// remote's own. Returns the recorder and the base's commit.
    pub fn for_ci(dir: &Path, base: Option<&str>, fork: Option<&str>) -> Result<(Self, Option<Oid>)> {
        let first = Self::open(dir)?;
        let has_remote = first.store().remote().is_some() || fork.is_none();
        if has_remote {
            first.store().fetch(&first.line(None)?)?;
        }
        let visitor = fork.map(|url| fetch_visitor(&first.line_to(url, None)?)).transpose()?.flatten();
        if visitor.is_none() && !first.store().remote_has_log() {
            return Err(Error::new("the remote has no flightwake log")
                .hint("in a clone that has entries, run `git flightwake sync`"));
        }
        let base = base.map(|name| first.fetch_base(name)).transpose()?;
        let open = || {
            let repo = Rc::new(Repo::discover(dir)?);
            let store = Store::open_in(Rc::clone(&repo), Scope { visitor, published_only: true })?;
            let recorder = Self { history: History::at(Rc::new(store), repo.head()?)? };
            if has_remote {
                recorder.fetch_wanted()?;
            }
            Ok::<_, Error>(recorder)
        };
        let mut recorder = open()?;
        for depth in DEPTHS {
            if recorder.history.is_deep_enough(base)? {
                break;
            }
            recorder.deepen(depth)?;
            recorder = open()?;
        }
        if !recorder.history.is_deep_enough(base)? {
            return Err(
                Error::new("this clone is too shallow, and the remote has no more").hint("check out with full history")
            );
        }
        if has_remote && recorder.history.lag(base)?.count > 0 {
            recorder.pull_request_tips();
        }
        Ok((recorder, base))
    }

    /// The commit that a revision is, fetching what the checkout lacks of it.
    fn fetch_base(&self, revision: &str) -> Result<Oid> {
        let (name, steps) = revision.split_at(revision.find(['~', '^']).unwrap_or(revision.len()));
        let revision = format!("{}{steps}", self.fetch_named(name)?);
        let find = || self.repo().commit_named(&revision);
        for depth in DEPTHS {
            if find().is_ok() || self.repo().shallow_boundary()?.is_empty() {
                break;
            }
            self.deepen(depth)?;
        }
        find()
    }

    fn deepen(&self, depth: Option<u32>) -> Result<()> {
        let boundary: Vec<_> = self.repo().shallow_boundary()?.iter().map(Oid::to_string).collect();
        Progress::announcing("Fetching more history", || self.line(None)?.fetch_code(&boundary, depth))
            .context(|| "cannot deepen this shallow clone")
    }

    /// A bare branch name means the remote's.
    fn fetch_named(&self, name: &str) -> Result<Oid> {
        let Some(remote) = self.store().remote() else { return self.repo().commit_named(name) };
        let branch = name.trim_start_matches("refs/heads/").trim_start_matches("refs/remotes/");
        let tracking = remote.tracking(branch.strip_prefix(&format!("{}/", remote.name)).unwrap_or(branch));
        if let Some(commit) =
            self.repo().resolve(&tracking)?.filter(|_| name != "HEAD").or_else(|| self.repo().commit_named(name).ok())
        {
            return Ok(commit);
        }
        let (refspec, local) = match name.parse::<Oid>() {
            Ok(commit) => (commit.to_string(), commit.to_string()),
            Err(_) => (format!("+refs/heads/{}:{tracking}", &tracking[remote.tracking("").len()..]), tracking),
        };
        let fetched =
            self.line(None)?.fetch_code(&[refspec], DEPTHS[0]).context(|| format!("cannot fetch the base '{name}'"));
        fetched.map_err(|error| error.hint("give --base a branch or a commit that the remote has"))?;
        self.repo().commit_named(&local)
    }
}
