//! The line of a failed command's output that says what went wrong, and a key by which it is known again.

use crate::entry::text::ends;
use crate::flight::bounded::excerpt;
use crate::hosts::digest;
use crate::recall::error_lines::{self, Threshold};

#[derive(Clone, Debug, PartialEq)]
pub struct Symptom {
    /// Masked, and cut short.
    pub line: String,
    /// Equal for errors that differ only in directories, numbers and hashes. Identifiers count.
    pub key: u64,
    /// Whether it is a compiler error or a failed assertion. Seen only once, those are normal while work is in
    /// progress.
    pub is_routine: bool,
}

impl Symptom {
    pub fn names_something(&self) -> bool {
        self.line.contains(['`', '\'', '"'])
    }
}

/// A regular expression for a symptom's line that leaves out what varies, as its key does.
pub fn pattern(line: &str) -> String {
    let word = |word: &str| {
        let name = word.rsplit(['/', '\\']).next().unwrap_or(word);
        match name {
            _ if parts(name).any(varies) || name.contains('…') => r"\S*".to_owned(),
            _ if name != word => format!(r"\S*{}", regex::escape(name)),
            _ => regex::escape(word),
        }
    };
    line.split(' ').map(word).collect::<Vec<_>>().join(r"\s+")
}

fn parts(word: &str) -> impl Iterator<Item = &str> {
    word.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|part| !part.is_empty())
}

fn varies(part: &str) -> bool {
    part.starts_with(|c: char| c.is_ascii_digit())
        || part.len() >= 7 && part.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// `None` for a failure that names no error, such as a search that found nothing.
pub fn of(output: &str) -> Option<Symptom> {
    error_lines::cause(&masked(output), Threshold::Worded).map(from_line)
}

/// The symptoms of the first `limit` errors in an output.
pub fn all(output: &str, limit: usize) -> Vec<Symptom> {
    error_lines::all(&masked(output), Threshold::Worded).take(limit).map(from_line).collect()
}

/// A line may be the middle of a secret that spans several, so the whole is masked before one is chosen.
fn masked(output: &str) -> String {
    crate::entry::secrets::mask(&ends(output, 8_000)).to_string()
}

fn from_line(error: &str) -> Symptom {
    let line = excerpt(error.lines().next().unwrap_or_default(), 200);
    let words = line.split_whitespace().map(|word| word.rsplit(['/', '\\']).next().unwrap_or(word));
    let key = digest(words.flat_map(parts).filter(|part| !varies(part)).collect::<Vec<_>>());
    const ROUTINE: [&str; 9] =
        ["error[E", "error TS", ": error", "SyntaxError", "NameError", "ssert", "panicked at", "FAIL", ".go:"];
    let is_routine = ROUTINE.iter().any(|sign| line.contains(sign));
    Symptom { line, key, is_routine }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_is_the_same_in_another_directory_and_not_with_another_name() {
        let key = |output: &str| of(output).unwrap().key;
        let first = key("Compiling\nerror: cannot open /tmp/a1/db.lock (pid 41, build 3fa9c21e)\nmake: *** Error 1");
        assert_eq!(first, key("error: cannot open /var/b/db.lock (pid 977, build a0b1c2d3)"));
        assert_ne!(key("ImportError: No module named 'yaml'"), key("ImportError: No module named 'toml'"));
        let traceback = "Traceback (most recent call last):\n  raise error from cause\nKeyError: 'price_in_cents'";
        assert_eq!(of(traceback).unwrap().line, "KeyError: 'price_in_cents'");
        for line in ["connect ECONNREFUSED 127.0.0.1:5432", "linking failed: libz is too old", "TypeError: no 'id'"] {
            assert!(!of(line).unwrap().is_routine, "{line}");
        }
        assert_eq!(of("3 files differ\nmake: *** [all] Error 1"), None);
    }
}
