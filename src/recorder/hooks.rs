//! What each git hook does. Only pre-push uses the network.

use super::Recorder;
use super::share::HOOK_PATIENCE;
use crate::entry::text::one_line;
use crate::entry::{Content, Kind, secrets};
use crate::error::{Error, Result};
use crate::git::{Head, Oid};
use crate::history::Subject;
use crate::render::standing::Standing;
use crate::say;
use crate::store::remote::{LOG_BRANCH, is_private};
use crate::store::{NOTES_REF, faults};

/// One ref of a push, as git tells the hook.
#[derive(Clone, Debug)]
pub struct PushedRef {
    /// A full name, or the expression that the user typed.
    pub local: String,
    /// None when the remote's ref is being deleted.
    pub object: Option<Oid>,
}

pub struct Push<'a> {
    /// A remote's name, or a URL.
    pub remote: &'a str,
    /// Empty when the remote has everything already.
    pub refs: Vec<PushedRef>,
    /// None where that cannot be told.
    pub is_dry_run: Option<bool>,
}

#[derive(Default)]
pub struct PushVerdict {
    pub refuse: bool,
    pub lines: Vec<String>,
}

impl Recorder {
    /// Returns the one line to say, when this commit has made STATE stale.
    pub fn after_commit(&self) -> Result<Option<String>> {
        if !self.store().exists() {
            return Ok(None);
        }
        self.attach_work_in_progress()?;
        self.follow_folder_commit()?;
        if self.store().has_notes_due()? {
            self.update_notes()?;
        }
        let lag = self.history.lag(None)?.count;
        if lag < self.threshold()? {
            return Ok(None);
        }
        let Some(state) = self.history.states()?.into_iter().next() else { return Ok(None) };
        let (db, key) = (self.store().db(), format!("reminded {}", self.head().branch.unwrap_or_default()));
        // post-rewrite has yet to say what an amended commit was.
        if db.meta(&key)? == Some(state.id) || self.was_amended() {
            return Ok(None);
        }
        db.write(|| db.set_meta(&key, state.id))?;
        Ok(Some(self.stale_line(lag, None)))
    }

    fn was_amended(&self) -> bool {
        self.repo().recent_moves("HEAD", 1).iter().any(|last| last.is_amend())
    }

    fn stale_line(&self, lag: usize, branch: Option<&str>) -> String {
        let on = branch.map(|branch| format!("{}: ", one_line(branch))).unwrap_or_default();
        say!(
            self.lang(),
            "{on}STATE is stale, {lag} commits behind; wrap up with `git flightwake record -m TEXT`",
            "{on}STATE 已落後 {lag} 個 commit;請用 `git flightwake record -m TEXT` 收尾",
            "{on}STATE 已落后 {lag} 个 commit;请用 `git flightwake record -m TEXT` 收尾",
            "{on}STATE が {lag} コミット遅れています。`git flightwake record -m TEXT` で締めてください"
        )
    }

    /// Writes down which commits became which, if an entry is on any of them.
    pub fn after_rewrite(&self, pairs: &[(Oid, Oid)]) -> Result<()> {
        let has_entries = !pairs.is_empty() && self.reading(|| self.has_entries_on(pairs))?;
        let head = self.head();
        if has_entries && head.commit.is_some() {
            let subject =
                Subject { commit: head.commit, branch: head.branch.as_deref(), covers: false, rewritten: pairs };
            let anchor = crate::entry::Anchor { bound: false, ..self.history.describe(&subject)? };
            self.append(&[self.entry(Kind::Tip, Content::default(), anchor)?])?;
        }
        // Only now is it known that an amend took the work that waited on the old commit.
        if self.was_amended() {
            self.attach_work_in_progress()?;
        }
        self.settle()
    }

    /// Whether the branch, or the old side of any pair, has an entry.
    fn has_entries_on(&self, pairs: &[(Oid, Oid)]) -> Result<bool> {
        for &(old, _) in pairs {
            for commit in self.history.incarnations(old)? {
                if self.history.is_anchor(commit)? {
                    return Ok(true);
                }
            }
        }
        self.history.has_early_entries(self.head().branch.as_deref())
    }

    /// After `merge --squash` the commit is yet to come, and no push may ever have described the branch.
    pub fn after_merge(&self, is_squash: bool) -> Result<()> {
        if is_squash && self.store().exists() {
            self.describe_local_branches()?;
        }
        self.settle()
    }

    pub(super) fn describe_local_branches(&self) -> Result<()> {
        let local = self.history.branch_tips()?.into_iter().filter(|(_, is_local)| *is_local);
        self.describe_tips(&local.map(|(tip, _)| tip).collect::<Vec<_>>())
    }

    pub fn before_push(&self, push: &Push<'_>) -> Result<PushVerdict> {
        if let Some(name) = self.leaking_ref(&push.refs)? {
            let line = format!(
                "push refused: {} holds entries that are private or held back; leave it out, and publish with `git flightwake sync`",
                one_line(name)
            );
            return Ok(PushVerdict { refuse: true, lines: vec![line] });
        }
        let mut verdict = PushVerdict::default();
        let tips = self.pushed_tips(&push.refs)?;
        let only_deletes = tips.is_empty() && !push.refs.is_empty();
        if !self.store().exists() || only_deletes {
            return Ok(verdict);
        }
        for tip in tips.iter().filter(|tip| tip.branch.is_some() || tip.commit == self.head().commit) {
            // A bad setting must not keep entries from travelling.
            let standing = self
                .from(tip.clone())?
                .standing()
                .inspect_err(|error| faults::note(self.repo(), "hook pre-push", &error.message));
            if let Some(standing) = standing.ok().filter(Standing::is_stale) {
                verdict.lines.push(self.stale_line(standing.lag_count().unwrap_or(0), tip.branch.as_deref()));
                verdict.refuse =
                    self.repo().config("flightwake.prePush").is_some_and(|mode| mode.eq_ignore_ascii_case("block"));
            }
        }
        if verdict.refuse {
            verdict
                .lines
                .push("push refused, as flightwake.prePush=block asks; `git push --no-verify` overrides it".to_owned());
        } else if push.is_dry_run != Some(true) && self.is_our_remote(push.remote) && !is_private(self.repo())? {
            // A push that might be a dry run makes nothing public.
            let tips = if push.is_dry_run.is_some() { tips } else { Vec::new() };
            if let Err(error) = self.publish_with(&tips) {
                faults::note(self.repo(), "hook pre-push", &error.to_string());
                let next = error.hints.first().map_or("run `git flightwake sync` later", String::as_str);
                verdict.lines.push(format!(
                    "warning: entries wait, unpublished: {}; {next}",
                    one_line(&secrets::mask(&error.message))
                ));
            }
        }
        Ok(verdict)
    }

    fn publish_with(&self, tips: &[Head]) -> Result<()> {
        self.describe_tips(tips)?;
        let choose = || {
            self.history.refresh()?;
            let held = self.store().held()?;
            if held.is_empty() {
                return Ok(held);
            }
            let public = self.history.on_remote(&held)?.and(self.history.public(tips.iter().cloned())?);
            self.history.travelling(held, &public)
        };
        self.store().publish(&self.line(Some(HOOK_PATIENCE))?, &choose, false)?;
        self.settle()
    }

    /// The first of our own refs in the push, if they hold anything that may not leave.
    fn leaking_ref<'p>(&self, refs: &'p [PushedRef]) -> Result<Option<&'p str>> {
        let tips = [self.repo().resolve(crate::store::LOG_REF)?, self.repo().resolve(NOTES_REF)?];
        let is_ours = |pushed: &&PushedRef| {
            pushed.object.is_some() && (pushed.local.starts_with("refs/flightwake/") || tips.contains(&pushed.object))
        };
        let Some(pushed) = refs.iter().find(is_ours) else { return Ok(None) };
        let holds_back =
            || Ok::<_, Error>(is_private(self.repo())? || self.unpublished()? > 0 || !self.store().held()?.is_empty());
        // An error would let the push through.
        Ok(holds_back().unwrap_or(true).then_some(&pushed.local))
    }

    /// The commits being pushed, each with its local branch if it has one.
    fn pushed_tips(&self, refs: &[PushedRef]) -> Result<Vec<Head>> {
        let is_code = |name: &str| {
            !name.starts_with("refs/flightwake/")
                && !name.starts_with("refs/notes/")
                && name.strip_prefix("refs/heads/") != Some(LOG_BRANCH)
        };
        let mut tips = Vec::new();
        for pushed in refs.iter().filter(|pushed| is_code(&pushed.local)) {
            let commit = pushed.object.and_then(|object| self.repo().peel_to_commit(object));
            let branch = match pushed.local.as_str() {
                "HEAD" | "@" => self.head().branch,
                name => name.strip_prefix("refs/heads/").map(str::to_owned),
            };
            tips.extend(commit.map(|_| Head { commit, branch }));
        }
        Ok(tips)
    }

    fn is_our_remote(&self, pushed_to: &str) -> bool {
        self.store().remote().is_some_and(|remote| {
            let urls = ["url", "pushurl"].map(|key| self.repo().config_all(&format!("remote.{}.{key}", remote.name)));
            remote.name == pushed_to || urls.iter().flatten().any(|url| url == pushed_to)
        })
    }
}
