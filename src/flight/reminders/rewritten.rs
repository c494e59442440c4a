//! Notices that the code which a trap describes has largely been replaced.

use std::collections::HashSet;

use crate::entry::text::one_line;
use crate::entry::{Field, Item, Kind, glob};
use crate::hosts::digest;
use crate::recorder::Recorder;

/// Returns one of the trap's files that has lost more than half of its lines since the trap was last written or
/// revised.
pub(crate) fn rewritten_file(recorder: &Recorder, trap: &Item, touched: &[String]) -> Option<String> {
    if trap.kind() != Kind::Trap {
        return None;
    }
    let repo = recorder.repo();
    let then = recorder.versions(trap.id).ok()?.last()?.entry.header.anchor.commit()?;
    let then = repo.try_commit(recorder.history().locate(then).ok()?.unwrap_or(then)).ok()??;
    let now = repo.commit(recorder.head().commit?).ok().filter(|now| now.tree != then.tree)?;
    let lines = |blob| {
        let bytes =
            repo.size_of(blob).ok()?.filter(|&size| size < 256 << 10).and_then(|_| repo.try_blob(blob).ok()?)?;
        let lines = bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty());
        Some(lines.map(digest).collect::<HashSet<_>>())
    };
    let is_rewritten = |path: &&String| {
        let compare = || {
            let old = repo.tree_entry(then.tree, path).ok()??;
            let Some(new) = repo.tree_entry(now.tree, path).ok()? else { return Some(true) };
            let (old, new) = (lines(Some(old).filter(|&old| old != new)?)?, lines(new)?);
            Some(old.intersection(&new).count() * 2 < old.len())
        };
        compare().unwrap_or(false)
    };
    // A trap that names a folder or a pattern is judged by the file at hand.
    let globs = trap.content.all(Field::Path);
    let at_hand = touched.iter().filter(|path| globs.iter().any(|own| glob::matches(own, path)));
    at_hand.chain(globs).take(4).find(is_rewritten).map(|path| one_line(path))
}
