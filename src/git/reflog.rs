//! What the reflogs say of how a branch came to be where it is. They are local, and may be absent.

use super::{Oid, Repo};
use crate::error::Result;

/// One change to a ref.
pub struct Move {
    pub to: Oid,
    /// When, and by whom.
    pub stamp: String,
    pub message: String,
}

impl Repo {
    /// The message of the last change to a ref.
    pub fn last_reflog_message(&self, name: &str) -> Option<String> {
        if self.reftable {
            return self.git().args(["reflog", "show", "-1", "--format=%gs", name, "--"]).text().ok();
        }
        let mut buffer = [0; 4096];
        let mut lines = self.gix.refs.reflog_iter_rev(name, &mut buffer).ok()??;
        Some(lines.next()?.ok()?.message.to_string())
    }

    /// Oldest first.
    pub fn reflog(&self, name: &str) -> Vec<Move> {
        if self.reftable {
            let listed =
                self.git().args(["reflog", "show", "--date=unix", "--format=%H%x00%gd %ge%x00%gs", name, "--"]).text();
            let parse = |line: &str| {
                let mut parts = line.split('\0');
                let (to, stamp) = (parts.next()?.parse().ok()?, parts.next()?.split_once("@{")?.1.to_owned());
                Some(Move { to, stamp, message: parts.next()?.to_owned() })
            };
            return listed.unwrap_or_default().lines().rev().filter_map(parse).collect();
        }
        let mut buffer = Vec::new();
        let lines = self.gix.refs.reflog_iter(name, &mut buffer).ok().flatten().into_iter().flatten().flatten();
        let stamp = |who: gix::actor::SignatureRef<'_>| format!("{} {}", who.time, who.email);
        lines
            .map(|line| Move {
                to: line.new_oid().into(),
                stamp: stamp(line.signature),
                message: line.message.to_string(),
            })
            .collect()
    }

    /// The branch that a rebase under way will come back to.
    pub fn rebasing_branch(&self) -> Option<String> {
        let read = |folder: &str| std::fs::read_to_string(self.git_dir().join(folder).join("head-name")).ok();
        Some(read("rebase-merge").or_else(|| read("rebase-apply"))?.trim().strip_prefix("refs/heads/")?.to_owned())
    }

    /// Forgets where a ref has been, so that its old values keep nothing reachable.
    pub fn expire_reflog(&self, name: &str) -> Result<()> {
        if self.git().args(["reflog", "exists", name]).output()?.status.success() {
            self.git().args(["reflog", "expire", "--expire=all", name]).text()?;
        }
        Ok(())
    }
}
