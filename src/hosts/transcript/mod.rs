//! Streaming readers for the hosts' transcripts.
//!
//! The formats are internal and change without notice, so a line that is unknown, cut or huge is skipped. Memory is
//! bounded by the longest line that is read, and a [`Cursor`] lets the next read begin where this one ended.

mod claude;
mod codex;
mod find;
mod gemini;
mod model;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use chrono::DateTime;
pub(super) use codex::exit_code as codex_exit_code;
pub use find::{find, of_session};

use super::Host;
use crate::error::{Context, Result};
use crate::hosts::digest;
use crate::hosts::event::Call;
pub use model::{Cursor, Item, Line, Reader, Usage, Want};

const LONGEST_LINE: u64 = 16 << 20;
/// How far back a hook looks.
const TAIL: u64 = 1 << 20;
/// How many turns a rewind can undo, and how many calls can await their results.
const REMEMBERED: usize = 64;

/// Reads from `cursor` to the last whole line, and moves it there. A file that has shrunk is read from its start.
pub fn read(host: Host, path: &Path, cursor: &mut Cursor, want: Want, sink: &mut dyn FnMut(Line)) -> Result<()> {
    let read_line = match host {
        Host::Claude => claude::read_line,
        Host::Codex => codex::read_line,
        Host::Gemini => gemini::read_line,
        // Its transcripts hold no results, usage or times, and their format is not documented.
        Host::Cursor => return Ok(()),
    };
    let (mut file, length) = open(path).context(|| format!("cannot read {}", path.display()))?;
    if length < cursor.offset {
        *cursor = Cursor::default();
    }
    let resume = cursor.offset;
    let mut at = cursor.unanswered.take().unwrap_or(resume);
    if want == Want::Gauges {
        at = at.max(length.saturating_sub(TAIL));
    }
    file.seek(SeekFrom::Start(at))?;
    let mut lines = BufReader::with_capacity((length.saturating_sub(at) as usize).clamp(1, 256 << 10), file);
    if at > resume {
        at += lines.skip_until(b'\n')? as u64;
    }

    let cwd = if host == Host::Gemini { find::gemini_project(path) } else { None };
    let mut reading =
        Reading { cursor, want, sink, cwd, model: None, at, replaying: false, unanswered: VecDeque::new() };
    let mut line = Vec::new();
    loop {
        line.clear();
        let mut size = lines.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)? as u64;
        reading.replaying = reading.at < resume;
        if line.ends_with(b"\n") {
            let text = str::from_utf8(&line).map_or_else(|_| String::from_utf8_lossy(&line), Into::into);
            let understood = read_line(&mut reading, text.trim_start_matches('\u{feff}')).is_ok();
            reading.cursor.skipped += u64::from(!understood && !reading.replaying);
        } else if size == LONGEST_LINE {
            size += lines.skip_until(b'\n')? as u64;
            reading.cursor.skipped += u64::from(!reading.replaying);
        } else {
            break;
        }
        reading.at += size;
    }
    reading.cursor.offset = reading.at;
    reading.cursor.unanswered = reading.unanswered.front().map(|(at, _)| *at);
    Ok(())
}

/// The agent's last reply, if it is near the end of the file.
pub(super) fn last_reply(host: Host, path: &Path) -> Option<String> {
    let mut cursor = Cursor { offset: path.metadata().ok()?.len().saturating_sub(64 << 10), ..Cursor::default() };
    let mut last = None;
    let mut keep = |line: Line| {
        if let Item::Reply(text) = line.item {
            last = Some(text);
        }
    };
    read(host, path, &mut cursor, Want::Everything, &mut keep).ok().and(last)
}

/// Opens only a regular file, since opening a pipe would hang the hook.
fn open(path: &Path) -> std::io::Result<(File, u64)> {
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(std::io::Error::other("not a file"));
    }
    Ok((File::open(path)?, metadata.len()))
}

/// Gemini CLI has no turn ids, so its hooks and its transcript agree on a turn by the prompt's text.
pub(super) fn turn_named_by(prompt: &str) -> String {
    format!("{:x}", digest(prompt))
}

/// One pass over one file.
struct Reading<'a> {
    cursor: &'a mut Cursor,
    want: Want,
    sink: &'a mut dyn FnMut(Line),
    cwd: Option<PathBuf>,
    model: Option<String>,
    /// Where the current line starts.
    at: u64,
    /// The line was read before, and is read again only for the calls that it makes.
    replaying: bool,
    unanswered: VecDeque<(u64, Call)>,
}

/// When a line was written, and its id.
#[derive(Clone, Copy)]
struct Mark<'a> {
    time: Option<&'a str>,
    key: Option<&'a str>,
}

impl Reading<'_> {
    fn wants_everything(&self) -> bool {
        self.want == Want::Everything
    }

    fn give(&mut self, mark: Mark<'_>, item: Item) {
        if !self.replaying {
            let time = mark.time.and_then(|time| DateTime::parse_from_rfc3339(time).ok()).map(|time| time.to_utc());
            (self.sink)(Line { time, key: mark.key.map(str::to_owned), item });
        }
    }

    fn announce(&mut self, mark: Mark<'_>, id: &str, cwd: Option<PathBuf>) {
        if !std::mem::replace(&mut self.cursor.announced, true) {
            self.give(Mark { key: None, ..mark }, Item::Session { id: id.to_owned(), cwd });
        }
    }

    fn reply(&mut self, mark: Mark<'_>, text: String) {
        if !text.trim().is_empty() {
            self.give(mark, Item::Reply(text));
        }
    }

    /// Opens a turn that a later rewind would name by `handle`.
    fn prompt(&mut self, mark: Mark<'_>, text: &str, turn: String, handle: u64) {
        self.unanswered.clear();
        if !self.replaying {
            remember(&mut self.cursor.turns, (turn.clone(), handle));
            self.give(mark, Item::Prompt { text: text.to_owned(), turn });
        }
    }

    /// Undoes the turn that `handle` names, and every later one.
    fn rewind_to(&mut self, mark: Mark<'_>, handle: u64) {
        if let Some(first) = self.cursor.turns.iter().position(|(_, known)| *known == handle) {
            self.rewind_from(mark, first);
        }
    }

    fn rewind_from(&mut self, mark: Mark<'_>, first: usize) {
        if !self.replaying {
            let undone = self.cursor.turns.drain(first..).map(|(turn, _)| turn).collect();
            self.give(mark, Item::Rewound(undone));
        }
    }

    fn first_time(&mut self, what: u64) -> bool {
        let first = !self.cursor.given.contains(&what);
        if first {
            remember(&mut self.cursor.given, what);
        }
        first
    }

    /// Hosts repeat a response's usage on several lines, so only what is new is given.
    fn usage(&mut self, mark: Mark<'_>, response: u64, mut usage: Usage) {
        if self.replaying || usage.context == 0 {
            return;
        }
        let (latest, counted) = self.cursor.response;
        if latest == response && usage.output <= counted {
            return;
        }
        self.cursor.response = (response, usage.output);
        if latest == response {
            (usage.input, usage.output) = (0, usage.output - counted);
        }
        self.give(mark, Item::Usage(usage));
    }
}

fn remember<T>(recent: &mut VecDeque<T>, new: T) {
    if recent.len() >= REMEMBERED {
        recent.pop_front();
    }
    recent.push_back(new);
}
