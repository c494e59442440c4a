//! Matching a squash against the forge's pull request refs.
//!
//! A reviewer may add a commit on the forge, so that the squash matches no tip that was ever pushed from a clone. The
//! forge keeps the true tip under the pull request's head ref.

use crate::entry::Anchor;
use crate::error::Result;
use crate::git::Oid;
use crate::history::Subject;
use crate::recorder::base::Recorder;

const HEAD_REFS: [&str; 2] = ["refs/pull/*/head", "refs/merge-requests/*/head"];
/// The mark of a commit, or a pull request's tip, that has been looked into.
const TRIED: &str = "pull tried";
/// How many of the newest commits may be such a squash, and how many of the newest requests are fetched for them.
const RECENT: usize = 30;
const DEPTH: u32 = 250;

/// Looks up squashed branches in the forge's pull request refs.
pub(crate) struct PullRequests<'r> {
    recorder: &'r Recorder,
}

impl<'r> PullRequests<'r> {
    pub(crate) fn new(recorder: &'r Recorder) -> Self {
        Self { recorder }
    }

    /// Indexes and returns the anchors of the pull requests that link entries to commits here. It returns none if the
    /// forge has no such refs, or fails.
    pub(crate) fn pull_request_tips(&self) -> Vec<Anchor> {
        self.find_pull_request_tips().unwrap_or_default()
    }

    fn find_pull_request_tips(&self) -> Result<Vec<Anchor>> {
        let (store, history) = (self.recorder.store(), &self.recorder.history);
        let mut suspects = Vec::new();
        for commit in history.unexplained(RECENT)? {
            if !store.has_mark(TRIED, commit)? {
                suspects.push(self.recorder.repo().commit(commit)?);
            }
        }
        if suspects.is_empty() {
            return Ok(Vec::new());
        }
        let connection = self.recorder.connect(None)?;
        let number = |name: &str| name.rsplit('/').nth(1).and_then(|number| number.parse::<u64>().ok()).unwrap_or(0);
        let is_named = |number: u64| {
            suspects.iter().any(|c| {
                c.subject().ends_with(&format!("(#{number})")) || c.message.trim_end().ends_with(&format!("!{number}"))
            })
        };
        let mut requests = connection.list(&HEAD_REFS)?;
        requests.sort_by_cached_key(|(name, _)| std::cmp::Reverse((is_named(number(name)), number(name))));
        let named = requests.iter().filter(|(name, _)| is_named(number(name))).count();
        requests.truncate(if named == suspects.len() { named } else { RECENT });
        let mut missing = Vec::new();
        for (name, tip) in &requests {
            missing.extend(self.recorder.repo().try_commit(*tip)?.is_none().then(|| name.clone()));
        }
        if !missing.is_empty() {
            connection.fetch_code(&missing, Some(DEPTH))?;
            history.refresh()?;
        }
        let mut found = Vec::new();
        for (_, tip) in requests {
            found.extend(self.linking_anchor(tip)?);
        }
        store.db().write(|| suspects.iter().try_for_each(|commit| store.mark(TRIED, commit.id).map(drop)))?;
        Ok(found)
    }

    fn linking_anchor(&self, tip: Oid) -> Result<Option<Anchor>> {
        let history = &self.recorder.history;
        if history.locate(tip)?.is_some() || !history.may_have_entries(tip)? {
            return Ok(None);
        }
        let anchor = Anchor { bound: false, ..history.describe(&Subject { commit: Some(tip), ..Subject::default() })? };
        history.consider(&anchor)?;
        Ok(history.locate(tip)?.map(|_| anchor))
    }
}
