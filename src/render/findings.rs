//! The words for what has happened to the code that an item is about.

use crate::entry::text::short;
use crate::entry::{Finding, Item};
use crate::messages::{Lang, say};

/// A line has room for this many. `show` lists them all.
const SHOWN_IN_A_LINE: usize = 2;

/// A suffix for any line that shows the item, such as `` [`parse` was removed in 81c48c4a]``. Empty if nothing has
/// happened.
pub(crate) fn mark(item: &Item, lang: Lang) -> String {
    let shown: Vec<_> = item.findings.iter().take(SHOWN_IN_A_LINE).map(|finding| sentence(finding, lang)).collect();
    let more = if item.findings.len() > SHOWN_IN_A_LINE { "; …" } else { "" };
    if shown.is_empty() { String::new() } else { format!(" [{}{more}]", shown.join("; ")) }
}

pub(crate) fn sentence(finding: &Finding, lang: Lang) -> String {
    let quoted = |name: &str| format!("`{}`", short(name, 120));
    match finding {
        Finding::Renamed { old, new, .. } => {
            let (old, new) = (quoted(old), quoted(new));
            say!(lang, cited_renamed, old, new)
        }
        Finding::Moved { symbol, file, .. } => {
            let (name, file) = (quoted(symbol), quoted(file));
            say!(lang, cited_moved, name, file)
        }
        Finding::Gone { name, file, commit } => {
            let name = quoted(name);
            match (file.as_deref().map(quoted), commit.map(|commit| commit.short())) {
                (_, None) => say!(lang, cited_removed_uncommitted, name),
                (None, Some(commit)) => say!(lang, cited_removed, name, commit),
                (Some(file), Some(commit)) => say!(lang, cited_removed_from, name, file, commit),
            }
        }
        Finding::Reverted { commit } => {
            let commit = commit.short();
            say!(lang, commit_reverted, commit)
        }
    }
}
