//! The hosts' transcripts, as `mine` takes them.

use std::path::PathBuf;

use crate::error::Result;
use crate::git::Repo;
use crate::hosts::event::Action;
use crate::hosts::transcript::{self, Cursor, Item, Line, Want};
use crate::recall::mine::{Event, Mine, Transcript, What};

/// The conversations that were held in any of the repository's worktrees.
pub fn of(repo: &Repo) -> Result<Mine<'_>> {
    let listing = repo.git().args(["worktree", "list", "--porcelain", "-z"]).text()?;
    // For a submodule, git lists its git dir in place of its work tree.
    let listed = listing.split('\0').filter_map(|line| line.strip_prefix("worktree ")).map(PathBuf::from);
    let roots: Vec<_> = listed.chain(repo.root().map(PathBuf::from)).collect();
    let transcripts = transcript::find(&roots).into_iter().map(|(host, path)| Transcript { host: host.into(), path });
    Ok(Mine { repo, transcripts: transcripts.collect(), roots, reader: read })
}

fn read(from: &Transcript, bookmark: &str, sink: &mut dyn FnMut(Event)) -> Result<String> {
    let mut cursor: Cursor = serde_json::from_str(bookmark).unwrap_or_default();
    transcript::read(
        from.host.parse()?,
        &from.path,
        &mut cursor,
        Want::Everything,
        &mut |Line { time, key, item }| {
            if let Some(what) = what(item) {
                sink(Event { time: time.map(|time| time.timestamp()), key, what });
            }
        },
    )?;
    Ok(serde_json::to_string(&cursor)?)
}

fn what(item: Item) -> Option<What> {
    Some(match item {
        Item::Session { id, .. } => What::Session { id },
        Item::Prompt { text, .. } => What::Prompt(text),
        Item::Reply(text) => What::Reply(text),
        Item::Tool(call, outcome) => match call.action {
            Action::Shell { command } => What::Command { command, output: outcome.output, failed: outcome.failed },
            Action::Edit { paths, written } if !outcome.failed => What::Edit { paths, written },
            _ => return None,
        },
        _ => return None,
    })
}
