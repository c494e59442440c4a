//! What is known of each tool, as data: its options, what it wraps, what it writes and what it costs.
//!
//! The built-in rows are in `tools/`, in sections headed `[program program …]`. A look-up scans only those
//! headings, so nothing is parsed for a tool that the command does not name. The book lists the directives.

mod arguments;
mod pattern;

use serde::{Deserialize, Serialize};

pub use arguments::Arguments;
pub use pattern::{Pattern, wildcard};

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

/// Asking any tool for help or a rehearsal does nothing.
const REHEARSAL: Pattern<'static> = Pattern("--help|-help|--dry-run|--dryrun|--dry_run|-dry-run|-[wW]hat[iI]f");

/// A reason for which a call costs points.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    Irreversible,
    Outward,
    Production,
    Dependency,
}

/// The first word of a row that is not a list of [`Kind`]s.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum Directive {
    /// Options that take a value; after a leading word, only once that subcommand has been seen.
    Values,
    /// `words` (`-abc` is one option), `caseless`, `plus` (`+x` is an option).
    Style,
    /// Costs nothing, whatever other rows say.
    Free,
    /// Changes nothing, unless a row charges it.
    Reads,
    /// Writes the operands after the pattern.
    Writes,
    /// Writes the first of those.
    WritesFirst,
    /// Writes its last operand.
    WritesLast,
    /// Writes the value of the option that opens the pattern.
    WritesOption,
    /// The words after the pattern are a command.
    Runs,
    /// The same, but the pattern's last word is that command's program.
    RunsNamed,
    /// The same as `runs`, on names that come from the input.
    RunsEach,
    /// The words from one of these options up to `;` or `+` are a command.
    RunsAfter,
    /// The words after the pattern, or else the input, are a shell script.
    Script,
    /// The value of the option that opens the pattern is a shell script.
    ScriptOption,
    /// Takes a script as `sh` does.
    Shell,
    /// Its arguments and input are SQL.
    Sql,
    /// Its arguments and input are code in which functions are called.
    Code,
    /// Each line of its input is a list of further arguments.
    Lines,
    /// What it wraps runs on another machine.
    Remote,
    /// For a person alone.
    Reserved,
}

/// The built-in rows, and those that the user has added.
#[derive(Clone, Debug, Default)]
pub struct Tariff {
    added: Vec<String>,
}

impl Tariff {
    /// Each added row is `DIRECTIVE PROGRAM PATTERN`. One that is not is ignored; [`Tariff::faults`] names it.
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

#[derive(Clone, Debug)]
enum Row<'a> {
    Charge(Vec<Kind>, Pattern<'a>),
    Fact(Directive, Pattern<'a>),
}

impl<'a> Row<'a> {
    fn new(head: &str, pattern: &'a str) -> Option<Self> {
        let pattern = Pattern(pattern);
        if let Ok(directive) = head.parse() {
            return Some(Self::Fact(directive, pattern));
        }
        let kinds = head.split(',').map(|kind| kind.parse().ok()).collect::<Option<_>>()?;
        Some(Self::Charge(kinds, pattern))
    }
}

/// The rows of one program.
#[derive(Clone, Debug)]
pub struct Tool<'a> {
    rows: Vec<Row<'a>>,
}

/// What the tariff says that one command does.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    pub kinds: Vec<Kind>,
    /// How many operands say what is done. The rest say what it is done to.
    pub verb_length: usize,
    /// The files that it writes, where the tariff knows them.
    pub written: Option<Vec<String>>,
    pub only_reads: bool,
    /// Like `echo` or `grep`, it only reads, and has no subcommand that does more: its arguments are mere text.
    pub is_plain_reader: bool,
    pub reserved: bool,
}

impl<'a> Tool<'a> {
    pub fn is_known(&self) -> bool {
        !self.rows.is_empty()
    }

    pub fn patterns(&self, wanted: Directive) -> impl Iterator<Item = Pattern<'a>> {
        self.rows.iter().filter_map(move |row| match row {
            Row::Fact(directive, pattern) if *directive == wanted => Some(*pattern),
            _ => None,
        })
    }

    pub fn matching(&self, directive: Directive, arguments: &Arguments) -> impl Iterator<Item = Pattern<'a>> {
        self.patterns(directive).filter(|pattern| pattern.matches(arguments))
    }

    pub fn is(&self, directive: Directive, arguments: &Arguments) -> bool {
        self.matching(directive, arguments).next().is_some()
    }

    pub fn is_free(&self, arguments: &Arguments) -> bool {
        REHEARSAL.matches(arguments) || self.is(Directive::Free, arguments)
    }

    pub fn effects(&self, arguments: &Arguments) -> Effects {
        if self.is_free(arguments) {
            return Effects { only_reads: true, ..Effects::default() };
        }
        let mut effects = Effects { written: self.written(arguments), ..Effects::default() };
        for row in &self.rows {
            if let Row::Charge(kinds, pattern) = row
                && pattern.matches(arguments)
            {
                effects.kinds.extend(kinds);
                effects.verb_length = effects.verb_length.max(pattern.leading_operands());
            }
        }
        effects.kinds.sort();
        effects.kinds.dedup();
        effects.reserved = self.is(Directive::Reserved, arguments);
        effects.only_reads =
            effects.kinds.is_empty() && effects.written.is_none() && self.is(Directive::Reads, arguments);
        effects.is_plain_reader = effects.only_reads && !self.rows.iter().any(|row| matches!(row, Row::Charge(..)));
        effects
    }

    fn written(&self, arguments: &Arguments) -> Option<Vec<String>> {
        let after = |pattern: Pattern| arguments.operands.get(pattern.leading_operands()..).unwrap_or_default();
        if let Some(pattern) = self.matching(Directive::WritesOption, arguments).next() {
            return Some(pattern.values(arguments).map(String::from).collect());
        }
        if let Some(pattern) = self.matching(Directive::WritesLast, arguments).next() {
            return Some(after(pattern).last().cloned().into_iter().collect());
        }
        if let Some(pattern) = self.matching(Directive::WritesFirst, arguments).next() {
            return Some(after(pattern).first().cloned().into_iter().collect());
        }
        self.matching(Directive::Writes, arguments).next().map(|pattern| after(pattern).to_vec())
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
        let tariff = Tariff::with_rows(vec!["outward shipit".into(), "costly shipit".into(), "outward".into()]);
        assert_eq!(tariff.faults().count(), 2);
        assert!(tariff.tool("shipit").is_known());
    }
}
