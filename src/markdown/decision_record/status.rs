//! Reads what a record says about its status, and about the records that it replaces or is replaced by.

use super::outline::Line;
use super::vocabulary::{RecordStatus, first_status, is_partial};

/// How one record names another.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum RecordName {
    /// A file's name, without its folder.
    File(String),
    Number(u64),
}

/// The status that the lines give. Records often list their history, as in `Accepted` and then `Superseded by 7`, so
/// a later clause that opens with a status overrides an earlier one.
pub(crate) fn status_of(lines: &[Line]) -> Option<RecordStatus> {
    let mut status = None;
    for line in lines {
        let is_partial = is_partial(&line.text);
        for clause in line.text.split([',', ';', '.', '(', '→', '—', '，', '；', '（']) {
            let Some((at, named)) = first_status(clause) else { continue };
            let before = clause[..at].to_lowercase();
            let mut words_before = before.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
            let opens_clause = !before.contains('§')
                && words_before.all(|word| ["now", "later", "then", "since", "but", "and"].contains(&word));
            status = match (status, named) {
                (None, RecordStatus::Superseded | RecordStatus::Deprecated) if is_partial => {
                    Some(RecordStatus::Accepted)
                }
                (None, _) if before.contains("supersedes") || before.contains("amends") => None,
                (None, RecordStatus::Accepted) if before.trim_end().ends_with("not") => Some(RecordStatus::Rejected),
                (None, _) => Some(named),
                (Some(RecordStatus::Pending), _) if opens_clause => Some(named),
                (Some(RecordStatus::Accepted), RecordStatus::Superseded | RecordStatus::Deprecated)
                    if opens_clause && !is_partial =>
                {
                    Some(named)
                }
                _ => status,
            };
        }
    }
    status
}

/// The records that a line links to, or else the one whose number it gives.
pub(crate) fn records_named(line: &Line) -> Vec<RecordName> {
    // Front matter is not Markdown, so its links are still in the text.
    let words = line.text.split([' ', '(', ')', '[', ']', ',', '`']);
    let targets = line.links.iter().map(String::as_str).chain(words);
    let names = targets.filter_map(|target| target.split('#').next()?.rsplit('/').next());
    let files: Vec<_> = names.filter(|name| name.ends_with(".md")).map(|name| RecordName::File(name.into())).collect();
    if !files.is_empty() || !line.links.is_empty() {
        return files;
    }
    let is_date = |word: &&str| word.matches(['-', '/']).count() >= 2 && word.starts_with(char::is_numeric);
    line.text
        .split(' ')
        .filter(|word| !is_date(word))
        .find_map(first_number)
        .map(RecordName::Number)
        .into_iter()
        .collect()
}

/// Whether a line such as `Supersedes ADR-7` is about whole records. Any other word, as in `ADR-7's second clause`, may
/// limit it to a part.
pub(crate) fn names_whole_records(line: &Line) -> bool {
    const HARMLESS: [&str; 9] =
        ["supersedes", "supercedes", "adr", "and", "entirely", "fully", "completely", "in", "full"];
    let outside_links = line.link_texts.iter().fold(line.text.clone(), |text, shown| text.replacen(shown, " ", 1));
    let prose = outside_links.split(' ').filter(|word| !word.contains(".md")).collect::<Vec<_>>().join(" ");
    let mut words = prose.split(|c: char| !c.is_alphabetic() && c != '§').filter(|word| !word.is_empty());
    words.all(|word| HARMLESS.contains(&word.to_lowercase().as_str()))
}

pub(crate) fn first_number(text: &str) -> Option<u64> {
    text.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty())?.parse().ok()
}
