//! Telling whether a ref of ours is damaged, and reading what is left of one that is.

use std::collections::HashSet;

use super::{Oid, Repo};
use crate::error::{ErrorKind, Result};

/// What a ref that should name a commit was found to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RefState {
    Absent,
    At(Oid),
    /// Its file makes no sense, or its commit or that commit's tree is gone. Such a ref makes `git fetch` fail.
    Broken,
}

impl RefState {
    pub fn commit(self) -> Option<Oid> {
        if let Self::At(commit) = self { Some(commit) } else { None }
    }
}

/// The files of a commit that can still be read.
#[derive(Default)]
pub struct Salvaged {
    pub files: Vec<(String, Oid)>,
    /// Some file or folder could not be read.
    pub has_gaps: bool,
}

impl Repo {
    /// Tells whether a ref is absent, readable or broken. It looks at the tip alone, so it is cheap enough for every
    /// command.
    pub fn ref_state(&self, name: &str) -> Result<RefState> {
        let Some(target) = self.target_unless_malformed(name)? else { return Ok(RefState::Broken) };
        let Some(tip) = target else { return Ok(RefState::Absent) };
        if self.intact_tips.borrow().contains(&tip) {
            return Ok(RefState::At(tip));
        }
        match self.try_commit(tip) {
            // A treeless clone fetches a tree only when it is asked for.
            Ok(Some(commit)) if self.gix.has_object(commit.tree.0) || self.is_partial() => {
                self.intact_tips.borrow_mut().push(tip);
                Ok(RefState::At(tip))
            }
            Err(error) if error.kind == ErrorKind::ReadOnly => Err(error),
            // gix can miss an object while `git gc` is moving it, so git has the last word.
            _ => {
                let found = self.git().args(["cat-file", "-e", &format!("{tip}^{{tree}}")]).output()?.status.success();
                Ok(if found { RefState::At(tip) } else { RefState::Broken })
            }
        }
    }

    /// Whether every object that the commit and its ancestors need is there.
    pub fn is_complete(&self, commit: Oid) -> Result<bool> {
        let walk = ["rev-list", "--objects", "--quiet", "--missing=allow-promisor", &commit.to_string(), "--"];
        Ok(self.git().args(walk).output()?.status.success())
    }

    /// Lists the files of a commit, skipping whatever is missing or unreadable.
    pub fn salvage(&self, commit: Oid) -> Salvaged {
        let Ok(commit) = self.commit(commit) else { return Salvaged { has_gaps: true, ..Salvaged::default() } };
        let (mut found, mut seen) = (Salvaged::default(), HashSet::new());
        let mut folders = vec![(String::new(), commit.tree.0)];
        while let Some((folder, id)) = folders.pop() {
            let Ok(tree) = self.gix.find_tree(id) else {
                found.has_gaps = true;
                continue;
            };
            for entry in tree.iter().flatten() {
                let (path, id) = (format!("{folder}{}", entry.filename()), entry.object_id());
                if entry.mode().is_tree() {
                    // A folder that recurs is read once, so that a few trees cannot pose as billions of files.
                    folders.extend(seen.insert(id).then(|| (path + "/", id)));
                } else if self.size_of(id.into()).is_ok_and(|size| size.is_some()) {
                    found.files.push((path, id.into()));
                } else {
                    found.has_gaps = true;
                }
            }
        }
        found
    }
}
