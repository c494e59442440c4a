//! The cells of a table row, and the status that may come before a title in one.

use super::keys;
use crate::entry::{Key, Status};

/// What people type in a cell to leave it empty.
pub(crate) const EMPTY_CELLS: [&str; 4] = ["—", "–", "-", "--"];

/// Past this many, the rest of a row is its last cell.
const MAX_CELLS: usize = 1000;

/// Splits a row into cells. A pipe inside a code span is text, unless splitting there too gives the `wanted` number of
/// cells.
pub(crate) fn cells(row: &str, wanted: usize) -> Vec<&str> {
    let row = row.trim().strip_prefix('|').unwrap_or(row.trim());
    let bytes = row.as_bytes();
    let pipes = memchr::memchr_iter(b'|', bytes).filter(|&at| at == 0 || bytes[at - 1] != b'\\');
    let pipes: Vec<_> = pipes.take(MAX_CELLS).collect();
    let cut = |pipes: &[usize]| {
        let starts = [0].into_iter().chain(pipes.iter().map(|at| at + 1));
        let mut cells: Vec<_> =
            starts.zip(pipes.iter().chain([&row.len()])).map(|(from, &to)| row[from..to].trim()).collect();
        cells.pop_if(|last| last.is_empty());
        cells
    };
    let ticks: Vec<_> = memchr::memchr_iter(b'`', bytes).filter(|&at| at == 0 || bytes[at - 1] != b'`').collect();
    let in_span = |at: &usize| {
        let before = ticks.partition_point(|tick| tick < at);
        before % 2 == 1 && before < ticks.len()
    };
    let (inside, outside): (Vec<usize>, Vec<usize>) = pipes.iter().partition(|at| in_span(at));
    let is_padded = |&at: &usize| row[..at].ends_with(' ') && row[at + 1..].starts_with(' ');
    let (all, careful) = (cut(&pipes), cut(&outside));
    if all.len() == wanted && inside.iter().all(is_padded) { all } else { careful }
}

/// Splits `[superseded→2026-09-30] title` into the status, what else the brackets hold, and the title.
pub(crate) fn status_prefix(cell: &str) -> Option<(Status, &str, &str)> {
    let opened = cell.trim_start_matches(['*', '~']);
    let (inside, title) = opened.strip_prefix(['[', '［', '【'])?.split_once([']', '］', '】'])?;
    let (word, note) = inside.split_at(inside.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(inside.len()));
    let status = keys::status_named(&word.to_lowercase()).filter(|&status| status != Status::Active)?;
    let note = note.trim_start_matches([' ', '→', '-', '>', '—', ':', '：']);
    let is_link = title.starts_with("(http");
    (!is_link).then(|| (status, note, title.strip_prefix(&cell[..cell.len() - opened.len()]).unwrap_or(title).trim()))
}

/// A hash of the part of an entry's first line that edits usually leave alone. It finds the commit that first added the
/// entry.
pub(crate) fn line_key(line: &str) -> Key {
    let line = line.trim_start_matches('\u{FEFF}').trim();
    match cells(line, 0)[..] {
        [date, title, ..] => Key::of([date, status_prefix(title).map_or(title, |(_, _, title)| title)]),
        _ => Key::of([line]),
    }
}
