//! Decodes a file, checks its size, and hands it to the parser for its kind of entry.

use super::parsed::{ParsedEntry, ParsedFiles};
use super::{detector, document, table, traps};
use crate::entry::{Content, Field, Kind, MAX_BYTES};
use crate::error::{Error, Result};
use crate::markdown::layout;
use crate::markdown::syntax::lines::{self, Line};

/// Enough for 100,000 traps.
pub(super) const MAX_LINES: usize = 4_000_000;

/// The largest file that is read for entries of this kind.
pub fn size_limit(kind: Kind) -> usize {
    if layout::COLLECTION_FILES.iter().any(|&(many, _)| many == kind) { 256 * MAX_BYTES } else { 16 * MAX_BYTES }
}

/// A file's text, with Unix line ends and no terminal colours. It is UTF-8, or UTF-16 with a byte order mark.
pub fn decode(bytes: &[u8]) -> Result<String> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if let Some(at) = text.find(|c| c == '\0' || (malformed && c == char::REPLACEMENT_CHARACTER)) {
        let line = text[..at].matches('\n').count() + 1;
        return Err(Error::new(format!("line {line} is not UTF-8 text")).hint("save the file as UTF-8"));
    }
    Ok(without_colours(&text).replace("\r\n", "\n").replace('\r', "\n"))
}

/// Removes only complete colour codes. A terminal's parser would also swallow the text after a stray escape.
fn without_colours(text: &str) -> String {
    let mut parts = text.split("\x1b[");
    let first = parts.next().unwrap_or_default();
    let rest = parts.flat_map(|part| {
        let after = part.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';').strip_prefix('m');
        after.map_or(["\x1b[", part], |after| ["", after])
    });
    [first].into_iter().chain(rest).collect()
}

/// Decodes and parses a file that holds exactly one entry, as `-F` and the editor give it.
pub fn saved_entry(kind: Kind, bytes: &[u8]) -> Result<Content> {
    if bytes.len() > size_limit(Kind::Record) || memchr::memchr2_iter(b'\n', b'\r', bytes).count() > MAX_BYTES {
        return Err(Error::new(format!("the text is over the limit of {} MiB for an entry", MAX_BYTES >> 20)));
    }
    entry(kind, &decode(bytes)?)
}

/// The content of one whole entry. Plain text is read like a commit message.
pub fn entry(kind: Kind, text: &str) -> Result<Content> {
    let (lines, mut output) = (checked_lines(text)?, ParsedFiles::default());
    let is_tabled = matches!(kind, Kind::Decision | Kind::Discard | Kind::Fact | Kind::Rule);
    let first = lines.iter().find(|line| !line.text.is_empty() && line.heading().is_none());
    if is_tabled && first.is_some_and(|line| line.text.starts_with('|')) {
        table::read(kind, "", &lines, &mut output);
        match &output.entries[..] {
            [only] if only.kind == kind && only.date.is_some() => return Ok(only.content.clone()),
            rows if rows.iter().filter(|row| row.date.is_some()).count() > 1 => return Err(several(kind)),
            _ => {}
        }
    }
    if kind == Kind::Trap {
        traps::read("", &lines, &mut output);
        if output.entries.iter().filter(|parsed| parsed.kind == kind).count() > 1 {
            return Err(several(kind));
        }
    }
    let mut parsed = ParsedEntry::new(kind, "", &Line { number: 1, text: "", fenced: false });
    if !document::read(&lines, &mut parsed, &mut output) {
        parsed.place_plain_text();
    }
    if kind == Kind::Rule {
        detector::move_to_fields(&mut parsed.content);
    }
    Ok(parsed.content)
}

fn several(kind: Kind) -> Error {
    Error::new(format!("the text holds more than one {kind}"))
        .hint("read a whole folder with: git flightwake import DIR")
}

/// Splits text into lines, refusing text that is too large or has a merge conflict.
fn checked_lines(text: &str) -> Result<Vec<Line<'_>>> {
    for (at, line) in text.split('\n').enumerate() {
        if at == MAX_LINES {
            return Err(Error::new(format!("it is over the limit of {MAX_LINES} lines")));
        }
        if line.len() > size_limit(Kind::Record) {
            return Err(Error::new(format!(
                "line {} is over the limit of {} MiB for an entry",
                at + 1,
                MAX_BYTES >> 20
            )));
        }
    }
    let lines = lines::without_boilerplate(text);
    match lines.iter().find(|line| line.outside_fence().is_some_and(lines::is_conflict_marker)) {
        Some(line) => Err(Error::new(format!("line {} starts a merge conflict", line.number))
            .hint("resolve it, keeping the entries of both sides")),
        None => Ok(lines),
    }
}

/// Reads one file of the layout, given its path from the folder.
pub fn add_file(output: &mut ParsedFiles, kind: Kind, file: &str, text: &str) -> Result<()> {
    let lines = checked_lines(text)?;
    match kind {
        Kind::State | Kind::Record | Kind::Handoff => add_document(output, kind, file, &lines),
        Kind::Trap => traps::read(file, &lines, output),
        _ => table::read(kind, file, &lines, output),
    }
    Ok(())
}

/// Reads a STATE, record or handoff. A template that was never filled in is skipped.
fn add_document(output: &mut ParsedFiles, kind: Kind, file: &str, lines: &[Line]) {
    let mut parsed = ParsedEntry::new(kind, file, &Line { number: 1, text: "", fenced: false });
    document::read(lines, &mut parsed, output);
    if parsed.id_comment.is_none() {
        let is_template = lines.iter().any(|line| line.text.contains("{{"));
        let says_something = |(field, text): (Field, &str)| match field {
            Field::Health | Field::Meta => !is_template,
            _ => text.lines().any(|line| !(line.is_empty() || is_template && lines::heading(line).is_some())),
        };
        if !parsed.content.values().any(says_something) {
            return;
        }
        if kind == Kind::State && parsed.content.get(Field::Health).is_none() {
            output.notice(file, 1, "there is no `health:` in the front matter");
        }
        if kind == Kind::State { parsed.tidy_state() } else { parsed.name_by_file() }
    }
    output.keep(parsed);
}
