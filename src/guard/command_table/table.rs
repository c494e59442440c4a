//! Finds a program's rows among the built-in ones and those from `flightwake.tariff`.
//!
//! The built-in rows are in `tools/`, in sections headed `[program program …]`. A look-up scans only those
//! headings, so nothing is parsed for a program that the command does not name.

use super::row::Row;
use super::tool::Tool;
use crate::error::{Error, Result};

const BUILT_IN: [&str; 8] = [
    include_str!("tools/shell.tariff"),
    include_str!("tools/files.tariff"),
    include_str!("tools/version-control.tariff"),
    include_str!("tools/packages.tariff"),
    include_str!("tools/containers.tariff"),
    include_str!("tools/cloud.tariff"),
    include_str!("tools/databases.tariff"),
    include_str!("tools/network.tariff"),
];

/// The built-in rows, and those that the user has added.
#[derive(Clone, Debug, Default)]
pub struct CommandTable {
    added: Vec<String>,
}

impl CommandTable {
    /// Each added row is `DIRECTIVE PROGRAM PATTERN`. One that is not is ignored; [`CommandTable::faults`] names it.
    pub fn with_rows(added: Vec<String>) -> Self {
        Self { added }
    }

    pub fn faults(&self) -> impl Iterator<Item = Error> {
        self.added.iter().filter_map(|row| added_row(row).err())
    }

    pub fn tool(&self, program: &str) -> Tool<'_> {
        let added = self.added.iter().filter_map(|row| added_row(row).ok());
        let mut rows: Vec<_> =
            added.filter(|(name, _)| name.eq_ignore_ascii_case(program)).map(|(_, row)| row).collect();
        for (_, body) in sections().filter(|(names, _)| names.split(' ').any(|name| name.eq_ignore_ascii_case(program)))
        {
            rows.extend(lines(body).filter_map(|(head, pattern)| Row::new(head, pattern)));
        }
        Tool { rows }
    }
}

/// Each section's heading, and the text from there to the end of its file.
fn sections() -> impl Iterator<Item = (&'static str, &'static str)> {
    BUILT_IN.into_iter().flat_map(|file| {
        memchr::memmem::find_iter(file.as_bytes(), b"\n[").filter_map(|at| file[at + 2..].split_once(']'))
    })
}

fn lines(body: &str) -> impl Iterator<Item = (&str, &str)> {
    let section = body.lines().take_while(|line| !line.starts_with('['));
    section.filter(|line| !line.is_empty() && !line.starts_with('#')).map(first_word)
}

fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace).unwrap_or((text, ""))
}

fn added_row(text: &str) -> Result<(&str, Row<'_>)> {
    let (head, rest) = first_word(text);
    let (program, pattern) = first_word(rest);
    match Row::new(head, pattern) {
        Some(row) if !program.is_empty() => Ok((program, row)),
        _ => Err(Error::new(format!("flightwake.tariff {text:?} is ignored: it is not `KIND PROGRAM [PATTERN]`"))
            .hint("write it like \"outward shipit deploy !--preview\"")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_row_is_understood() {
        for (names, body) in sections() {
            for (head, pattern) in lines(body) {
                assert!(Row::new(head, pattern).is_some(), "[{names}] {head} {pattern}");
            }
        }
    }

    #[test]
    fn an_added_row_that_makes_no_sense_is_named() {
        let table = CommandTable::with_rows(vec!["outward shipit".into(), "costly shipit".into(), "outward".into()]);
        assert_eq!(table.faults().count(), 2);
        assert!(table.tool("shipit").is_known());
    }
}
