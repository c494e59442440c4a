//! An event cut down to what is stored of it, masked and classified. This needs no database, so it runs on every core.

use std::hash::BuildHasher;
use std::path::{Path, PathBuf};

use rustc_hash::FxBuildHasher;

use super::cues::{self, Kind};
use crate::entry::secrets::is_credential_file;
use crate::hosts::event::Action;
use crate::hosts::transcript::{Item, Line};

const PROSE_BYTES: usize = 6000;
/// Paragraphs are joined until a passage is this long, so that each passage is about one thing.
const PASSAGE_BYTES: usize = 400;
pub(crate) const PREVIEW_BYTES: usize = 200;
/// How much of a failed command's output is searched for the names of files.
const TRACE_BYTES: usize = 32 << 10;

pub(crate) struct Summary {
    pub time: Option<i64>,
    /// The same for an event and its copy in a forked session.
    pub hash: u64,
    pub gist: Content,
}

pub(crate) enum Content {
    Session(String),
    Prose {
        role: &'static str,
        passages: Vec<(Kind, String)>,
    },
    Command {
        command: String,
        kind: Kind,
        text: String,
        ending: Ending,
    },
    /// Each path from its worktree's root, with the text to store.
    Edits(Vec<(String, String)>),
}

pub(crate) enum Ending {
    Passed {
        prints_stored_text: bool,
    },
    /// It failed, and did not say why.
    Unexplained,
    /// `output` is not masked, and is never stored.
    Failed {
        error: String,
        output: String,
    },
}

/// `None` for a line that is not indexed. `roots` are the repository's worktrees.
pub(crate) fn summarize(Line { time, key, item }: Line, roots: &[PathBuf]) -> Option<Summary> {
    let hash = |role: &str, texts: &[&str]| FxBuildHasher.hash_one((&key, role, texts));
    let prose = |role, text: &str| (hash(role, &[text]), Content::Prose { role, passages: passages(text) });
    let (hash, gist) = match item {
        Item::Session { id, .. } => (hash("session", &[&id]), Content::Session(id)),
        Item::Prompt { text, .. } => prose("user", &text),
        Item::Reply(text) => prose("agent", &text),
        Item::Tool(call, outcome) => match call.action {
            Action::Shell { command } => (
                hash("command", &[&command, &outcome.output]),
                summarize_command(&command, &outcome.output, outcome.failed),
            ),
            Action::Edit { paths, written, .. } if !outcome.failed => {
                let edits = paths.iter().filter_map(|path| edit(path, &written, roots)).collect();
                (FxBuildHasher.hash_one((&key, &paths, &written)), Content::Edits(edits))
            }
            _ => return None,
        },
        Item::Usage(_) | Item::Compaction | Item::Rewound(_) => return None,
    };
    Some(Summary { time: time.map(|time| time.timestamp()), hash, gist })
}

fn passages(text: &str) -> Vec<(Kind, String)> {
    let text = cues::head(text.trim(), PROSE_BYTES);
    let (mut passages, mut rest) = (Vec::new(), text.as_str());
    while !rest.is_empty() {
        let from = rest.ceil_char_boundary(PASSAGE_BYTES);
        let (passage, after) = rest.split_at(rest[from..].find("\n\n").map_or(rest.len(), |length| from + length));
        passages.push((cues::kind_of(passage), passage.into()));
        rest = after.trim_start();
    }
    passages
}

fn summarize_command(command: &str, output: &str, failed: bool) -> Content {
    let prints_stored_text = cues::prints_stored_text(command);
    // A pipe hides the exit code of what comes before it.
    let error = (failed || (command.contains('|') && !prints_stored_text)).then(|| cues::error_line(output)).flatten();
    let command = cues::head(command.trim(), PREVIEW_BYTES);
    let shown = if prints_stored_text { String::new() } else { cues::head_and_tail(output.trim(), PREVIEW_BYTES) };
    let headline = error.as_deref().filter(|error| !shown.contains(error)).unwrap_or_default();
    let text = format!("$ {command}\n{headline}\n{shown}").trim_end().into();
    let kind = if error.is_some() || (failed && !prints_stored_text) { Kind::Error } else { Kind::Narration };
    let ending = match error {
        Some(error) => Ending::Failed { error, output: output[..output.floor_char_boundary(TRACE_BYTES)].into() },
        None if failed => Ending::Unexplained,
        None => Ending::Passed { prints_stored_text },
    };
    Content::Command { command, kind, text, ending }
}

fn edit(path: &Path, written: &str, roots: &[PathBuf]) -> Option<(String, String)> {
    // One worktree may lie inside another.
    let relative = |path: &Path| {
        let inside = roots.iter().filter_map(|root| path.strip_prefix(root).ok());
        Some(
            inside.min_by_key(|path| path.as_os_str().len())?.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"),
        )
    };
    // The session may have been started through a link.
    let path = relative(path).or_else(|| relative(&path.canonicalize().ok()?))?;
    // An index can spare a preview, so a word anywhere in the path is doubt enough.
    let is_private = is_credential_file(&path)
        || [".env", "secret", "credential", ".npmrc", ".netrc"].iter().any(|word| path.contains(word));
    let preview = if is_private { String::new() } else { cues::head(written.trim(), PREVIEW_BYTES) };
    let text = format!("{path}\n{preview}").trim_end().into();
    Some((path, text))
}
